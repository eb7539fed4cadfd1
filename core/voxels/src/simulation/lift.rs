//! Lifts. A shaft is a column of air with a lift's fitting at each floor, so a ride needs no state but the player's own.

use borough_space::BlockPos;
use glam::{DVec3, Vec3Swizzles};

use super::{Action, Actions, Terrain};
use crate::blocks::Block;

/// The most blocks from one stop to the next.
const FARTHEST_STOP: i32 = 8;
/// In m/s, and how many times faster sprinting makes it.
const SPEED: f64 = 3.0;
const EXPRESS: f64 = 4.0;

/// The stops around a player who is in a shaft, as heights of the feet.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Shaft {
    below: Option<f64>,
    above: Option<f64>,
    is_at_a_stop: bool,
}

impl Shaft {
    pub fn around(feet: DVec3, terrain: &impl Terrain) -> Option<Self> {
        let own = BlockPos::containing(feet);
        let next = |way: i32| {
            let blocks = (0..=FARTHEST_STOP).map(|step| BlockPos { y: own.y + way * step, ..own });
            let shaft = blocks
                .map(|at| (at, terrain.block(at).item()))
                .take_while(|(_, it)| [Block::AIR, Block::LIFT].contains(it));
            let mut stops = shaft.filter(|(_, it)| *it == Block::LIFT).map(|(at, _)| f64::from(at.y) + 0.5);
            stops.find(|stop| (stop - feet.y) * f64::from(way) > 0.0)
        };
        let is_in_a_car = terrain.block(own).item() == Block::LIFT;
        let below = next(-1);
        (is_in_a_car || below.is_some()).then(|| Self {
            below,
            above: next(1),
            is_at_a_stop: is_in_a_car && feet.y == f64::from(own.y) + 0.5,
        })
    }

    /// The velocity for a tick of `seconds`, unless the lift stands. Between two stops it goes on to the next.
    pub(super) fn ride(self, feet: DVec3, velocity: DVec3, actions: Actions, seconds: f64) -> Option<DVec3> {
        let wish = actions.axis(Action::Jump, Action::Crouch);
        let is_rising = if wish == 0.0 { velocity.y > 0.0 } else { wish > 0.0 };
        let (ahead, behind) = if is_rising { (self.above, self.below) } else { (self.below, self.above) };
        let stop = if self.is_at_a_stop { ahead.filter(|_| wish != 0.0) } else { ahead.or(behind) }?;
        // The rider is drawn to the middle, to clear the floors.
        let middle = feet.xz().floor() + 0.5;
        let most = DVec3::splat(SPEED).with_y(SPEED * if actions.has(Action::Sprint) { EXPRESS } else { 1.0 });
        Some(((DVec3::new(middle.x, stop, middle.y) - feet) / seconds).clamp(-most, most))
    }
}
