//! A trace that has been played once, so that any tick of it can be gone to at once.

use std::sync::Arc;

use borough_space::Face;
use glam::{DVec2, Vec3Swizzles};

use crate::atlas::Atlas;
use crate::blocks::Fill;
use crate::simulation::{Input, Tick};
use crate::trace::Trace;
use crate::world::{Loading, Setup, World};

/// Ticks from one still to the next. A seek plays up to this many, and plans the ground that they cross.
const STILL_EVERY: u64 = 30;

/// What is worth a mark on a timeline, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Event {
    /// The player met a wall or a ceiling, or landed.
    Contact,
    /// A block changed.
    Edit,
    /// Loading took more than its allowance. The index knows nothing of frames, so it has none of these itself.
    LateFrame,
}

/// The world after some tick, less its edits.
struct Still {
    setup: Setup,
    /// Its place among the archives.
    town: usize,
}

/// See the module.
pub struct SeekIndex {
    /// Each step's first tick, counted from 1, and its input.
    steps: Vec<(u64, Input)>,
    ticks: u64,
    stills: Vec<Still>,
    /// Every change to the blocks, those of the header first; and the tick of each.
    edits: Arc<[Fill]>,
    edit_ticks: Vec<u64>,
    /// The streets and lots that were planned on the way, which take far longer than blocks do. One for each scenario.
    archives: Vec<Atlas>,
    /// Each with its tick.
    pub events: Vec<(u64, Event)>,
}

impl SeekIndex {
    /// Plays all of `trace`.
    pub fn read(trace: &Trace) -> Self {
        let mut world = World::new(trace.setup.clone(), Loading::blocks_only(0));
        let mut steps = Vec::new();
        let mut stills = Vec::new();
        let mut archives = Vec::<Atlas>::new();
        let mut events = Vec::new();
        let mut edits = trace.setup.fills.clone();
        let mut edit_ticks = vec![0; trace.setup.fills.len()];
        let mut touched = vec![Face::Up];
        let mut ticks = 0;
        let mut take_a_still = |world: &World| {
            if archives.last().is_none_or(|archive| archive.scenario() != world.scenario()) {
                archives.push(Atlas::new(world.scenario().clone()));
            }
            if let Some(archive) = archives.last_mut() {
                archive.learn_from(world.planned());
            }
            stills.push(Still {
                setup: Setup { restored: world.restored.clone(), ..world.unedited_setup() },
                town: archives.len() - 1,
            });
        };
        take_a_still(&world);
        for input in trace.clone().into_inputs() {
            let tick = world.step_and_wait(&input);
            ticks = tick.number;
            if steps.last().is_none_or(|(_, last): &(u64, Input)| last.continued() != input) {
                steps.push((ticks, input));
            }
            edits.extend(tick.changes());
            let is_an_edit = edits.len() > edit_ticks.len();
            edit_ticks.resize(edits.len(), ticks);
            let before = std::mem::replace(&mut touched, tick.contacts.iter().map(|contact| contact.face).collect());
            let is_a_contact = touched.iter().any(|face| !before.contains(face));
            events.extend(
                is_an_edit.then_some(Event::Edit).or(is_a_contact.then_some(Event::Contact)).map(|it| (ticks, it)),
            );
            if ticks % STILL_EVERY == 0 {
                take_a_still(&world);
            }
        }
        Self { steps, ticks, stills, edits: edits.into(), edit_ticks, archives, events }
    }

    /// How many it has.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// That of a tick, counted from 1.
    pub fn input(&self, tick: u64) -> Input {
        match self.steps[..self.steps.partition_point(|(first, _)| *first <= tick)].last() {
            Some((first, input)) if *first == tick => input.clone(),
            step => step.map(|(_, input)| input.continued()).unwrap_or_default(),
        }
    }

    /// Every change to the blocks, and how many of them have been made after a tick.
    pub fn edits(&self, tick: u64) -> (&Arc<[Fill]>, usize) {
        (&self.edits, self.edit_ticks.partition_point(|&it| it <= tick))
    }

    /// Where the player has been up to a tick, twice a second.
    pub fn path(&self, tick: u64) -> impl DoubleEndedIterator<Item = DVec2> {
        self.stills[..=(tick.min(self.ticks) / STILL_EVERY) as usize]
            .iter()
            .map(|still| still.setup.player.position.xz())
    }

    /// The world after a tick, with what that tick did. At 0 it is the start.
    pub fn seek(&self, tick: u64, loading: Loading) -> (World, Option<Tick>) {
        let tick = tick.min(self.ticks);
        let index = tick.saturating_sub(1) / STILL_EVERY;
        let Still { setup, town } = &self.stills[index as usize];
        let from = index * STILL_EVERY;
        let mut world =
            World::new(Setup { fills: self.edits[..self.edits(from).1].to_vec(), ..setup.clone() }, loading);
        world.atlas().learn_from(&self.archives[*town]);
        let played = (from + 1..=tick).map(|number| Tick { number, ..world.step_and_wait(&self.input(number)) });
        let last = played.fold(None, |_, tick| Some(tick));
        (world, last)
    }
}

#[cfg(test)]
mod tests {
    use borough_space::BlockPos;

    use super::*;

    #[test]
    fn a_seek_gives_the_bits_and_the_blocks_that_playing_does_in_any_order() {
        let text = r#"{"version":2,"scenario":"flat","start":{"position":[0.5,64,0.5],"yaw":90},"fill":[{"from":[6,64,-3],"to":[6,66,3],"block":"stone"}]}
            {"ticks":100,"hold":["forward"]}
            {"ticks":40,"press":["break"],"hold":["jump"]}
            {"ticks":33,"scenario":"wilderness","teleport":[9,150,9]}
            {"ticks":1,"fill":[{"from":[0,200,0],"to":[1,200,1],"block":"brick"}]}"#;
        let trace = Trace::read(text.as_bytes()).unwrap();
        let seek_index = SeekIndex::read(&trace);
        let mut world = World::new(trace.setup.clone(), Loading::blocks_only(0));
        let played: Vec<_> = trace.into_inputs().map(|input| (world.step_and_wait(&input), world.setup())).collect();
        for tick in [174, 1, 101, 100, 30, 31, 141, 150, 60] {
            let (world, last) = seek_index.seek(tick, Loading::blocks_only(0));
            assert_eq!((last.unwrap(), world.setup()), played[tick as usize - 1]);
        }
        let wall =
            |tick| seek_index.seek(tick, Loading::blocks_only(0)).0.block_and_wait(BlockPos::new(6, 65, 0)).name();
        assert_eq!([0, 100, 101].map(wall), ["stone", "stone", "air"]);
        assert!(
            seek_index.events.contains(&(101, Event::Edit))
                && seek_index.events[0].1 == Event::Contact
                && seek_index.events[0].0 > 60
        );
    }
}
