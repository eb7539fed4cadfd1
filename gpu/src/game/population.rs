//! The people and the traffic that a frame shows.

use std::time::Duration;

use borough_core::life::{Actor, Life, Sight};
use borough_core::town::scenario::Transit;
use borough_core::{Clock, World};

/// Seconds in which they all fade in, once they are planned.
const DAWNING: f64 = 1.0;

pub(super) struct Population {
    pub(super) life: Life,
    pub(super) actors: Vec<Actor>,
    /// When they were first seen, as [`Sight::seconds`].
    since: Option<f64>,
}

impl Population {
    pub(super) fn new(transit: Option<Transit>) -> Self {
        Self { life: Life::with_transit(transit), actors: Vec::new(), since: None }
    }

    /// Without workers, planning takes `allowance` of this frame.
    pub(super) fn advance(
        &mut self,
        world: &World,
        sight: Sight,
        has_workers: bool,
        clock: &dyn Clock,
        allowance: Duration,
    ) {
        self.life.keep_up(world, sight.centre, has_workers, clock, allowance);
        self.life.gather(world, sight, &mut self.actors);
        if self.life.is_ready() {
            let share = ((sight.seconds - *self.since.get_or_insert(sight.seconds)).abs() / DAWNING) as f32;
            for actor in self.actors.iter_mut().take_while(|_| share < 1.0) {
                actor.presence *= share;
            }
        }
    }
}
