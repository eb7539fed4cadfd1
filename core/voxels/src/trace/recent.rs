//! The last half minute of play, kept so that a glitch just seen can be saved as a trace.

use std::collections::VecDeque;
use std::io::{self, Write};

use super::Recorder;
use crate::blocks::Fill;
use crate::simulation::{Input, TICKS_PER_SECOND};
use crate::world::{Journal, Setup, World};

const SECONDS: usize = 30;

/// Each of the last 30 whole seconds and the one under way.
pub struct RecentPlay {
    seconds: VecDeque<Second>,
    /// The edits from before the first of them.
    earlier: Journal,
    /// In the world's journal, where the last of them began.
    mark: u64,
}

struct Second {
    /// Without its fills.
    start: Setup,
    inputs: Vec<Input>,
    /// Known once it has ended.
    edits: Vec<Fill>,
}

impl RecentPlay {
    /// Starts from where `world` is now.
    pub fn new(world: &World) -> Self {
        let mut start = world.setup();
        let earlier = std::mem::take(&mut start.fills).into_iter().collect();
        let seconds = [Second { start, inputs: Vec::new(), edits: Vec::new() }].into();
        Self { seconds, earlier, mark: world.journal.mark() }
    }

    /// Adds the input that `world` has just played.
    pub fn push(&mut self, input: &Input, world: &World) {
        let Some(last) = self.seconds.back_mut() else { return };
        last.inputs.push(input.clone());
        if last.inputs.len() == TICKS_PER_SECOND as usize {
            last.edits = world.journal.since(std::mem::replace(&mut self.mark, world.journal.mark()));
            let start = Setup { restored: world.restored.clone(), ..world.unedited_setup() };
            self.seconds.push_back(Second { start, inputs: Vec::new(), edits: Vec::new() });
        }
        if self.seconds.len() > SECONDS + 1 {
            for fill in self.seconds.pop_front().into_iter().flat_map(|oldest| oldest.edits) {
                self.earlier.add(fill);
            }
        }
    }

    /// Writes a trace that ends where the world is now.
    pub fn write(&self, file: impl Write) -> io::Result<()> {
        let mut recorder =
            Recorder::new(file, &Setup { fills: self.earlier.since(0), ..self.seconds[0].start.clone() })?;
        for input in self.seconds.iter().flat_map(|second| &second.inputs) {
            recorder.push(input)?;
        }
        recorder.finish().map(drop)
    }
}
