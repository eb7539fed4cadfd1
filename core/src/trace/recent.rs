//! The last half minute of play, kept so that a glitch just seen can be saved as a trace.

use std::collections::VecDeque;
use std::io::{self, Write};

use super::Recorder;
use crate::simulation::{Input, TICKS_PER_SECOND};
use crate::world::{Setup, World};

const SECONDS: usize = 30;

/// Each of the last 30 whole seconds and the one under way, as the setup at its start and its inputs.
pub struct RecentPlay(VecDeque<(Setup, Vec<Input>)>);

impl RecentPlay {
    /// Starts from where `world` is now.
    pub fn new(world: &World) -> Self {
        Self([(world.setup(), Vec::new())].into())
    }

    /// Adds the input that `world` has just played.
    pub fn push(&mut self, input: &Input, world: &World) {
        let Some((_, inputs)) = self.0.back_mut() else { return };
        inputs.push(input.clone());
        if inputs.len() == TICKS_PER_SECOND as usize {
            self.0.push_back((world.setup(), Vec::new()));
        }
        if self.0.len() > SECONDS + 1 {
            self.0.pop_front();
        }
    }

    /// Writes a trace that ends where the world is now.
    pub fn write(&self, file: impl Write) -> io::Result<()> {
        let mut recorder = Recorder::new(file, &self.0[0].0)?;
        self.0.iter().flat_map(|(_, inputs)| inputs).try_for_each(|input| recorder.push(input))?;
        recorder.finish().map(drop)
    }
}
