//! Traces: a [`Setup`] and the inputs that followed, as JSON Lines.

mod read;
mod recent;
mod redraw;
#[cfg(test)]
mod tests;
mod write;

use borough_space::document::InputError;
pub(crate) use read::read_fill;
pub use recent::RecentPlay;
pub use write::Recorder;
pub(crate) use write::{written_fills, written_header};

use crate::simulation::{Input, TICKS_PER_SECOND};
use crate::world::Setup;

/// The newest version of the trace format.
const VERSION: i32 = 3;

/// A recorded or hand-written game.
#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    /// How it starts.
    pub setup: Setup,
    /// What was odd about the file, though it could be read.
    pub warnings: Vec<String>,
    /// Each step's first input and its number of ticks.
    steps: Vec<(Input, u32)>,
}

impl Trace {
    /// The most ticks in a trace: 24 hours.
    pub const MAX_TICKS: u64 = 24 * 3600 * TICKS_PER_SECOND as u64;

    /// The number of ticks.
    pub fn ticks(&self) -> u64 {
        self.steps.iter().map(|(_, ticks)| u64::from(*ticks)).sum()
    }

    /// The tick that a replay stops after: the one that is asked for, where 0 is the start, or else its last.
    pub fn stop_at(&self, tick: Option<u64>) -> Result<u64, InputError> {
        let last = self.ticks();
        match tick.unwrap_or(last) {
            tick if tick > last => Err(InputError::new(format!("the trace has ticks 1 to {last}, not {tick}"))),
            tick => Ok(tick),
        }
    }

    /// The input of each tick.
    pub fn into_inputs(self) -> impl Iterator<Item = Input> {
        self.steps.into_iter().flat_map(|(first, ticks)| {
            let rest = first.continued();
            std::iter::once(first).chain(std::iter::repeat(rest)).take(ticks as usize)
        })
    }
}
