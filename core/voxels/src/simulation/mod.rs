//! The player at 60 ticks a second. `State::after` is a pure function from a state, an input and the blocks around to
//! the next state; nothing else changes the player or a block.

mod body;
mod clearance;
mod edited;
mod filling;
mod freeing;
mod input;
mod inventory;
mod lift;
mod movement;
mod pick;
mod player;
mod solver;
mod state;
#[cfg(test)]
mod tests;
mod water;

use borough_space::{BlockPos, ChunkPos};
pub(crate) use clearance::{room_beside_shells, way_past_shells};
pub use filling::MAX_FILLED;
pub use input::{Action, Actions, Input};
pub use inventory::{Inventory, Stack};
pub(crate) use lift::Shaft;
pub use pick::Target;
pub(crate) use pick::{has_a_shell_between, pick};
pub use player::{Mode, Player};
pub use solver::{Contact, ShellContact, Solver, Sweep};
pub(crate) use state::State;
pub use state::Tick;

use crate::blocks::{Block, Chunk, Cladding, Surface};

/// Ticks in one second of play.
pub const TICKS_PER_SECOND: u32 = 60;
/// The greatest speed along any axis, in m/s. A tick then reads at most 333 m of blocks.
pub(crate) const MAX_SPEED: f64 = 20_000.0;

/// The blocks that the simulation moves among.
pub(crate) trait Terrain {
    fn block(&self, at: BlockPos) -> Block;

    /// With the surface that decides what is solid there. A block that a shell stands for is air here.
    fn block_and_surface(&self, at: BlockPos) -> (Block, Option<Surface>) {
        (self.block(at), None)
    }

    /// The shells of a chunk.
    fn cladding(&self, _: ChunkPos) -> Option<&Cladding> {
        None
    }

    /// A copy of a chunk, if its walls are smooth.
    fn copy_of(&self, _: ChunkPos) -> Option<Chunk> {
        None
    }

    fn hides(&self, at: BlockPos) -> bool {
        self.cladding(at.chunk()).is_some_and(|cladding| cladding.hides(at))
    }
}
