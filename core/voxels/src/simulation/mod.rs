//! The player at 60 ticks a second. `State::after` is a pure function from a state, an input and the blocks around to
//! the next state; nothing else changes the player or a block.

mod body;
mod filling;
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

use borough_space::BlockPos;
pub use filling::MAX_FILLED;
pub use input::{Action, Actions, Input};
pub use inventory::{Inventory, Stack};
pub(crate) use lift::Shaft;
pub use pick::Target;
pub(crate) use pick::pick;
pub use player::{Mode, Player};
pub use solver::{Contact, Solver, Sweep};
pub(crate) use state::State;
pub use state::Tick;

use crate::blocks::{Block, Surface};

/// Ticks in one second of play.
pub const TICKS_PER_SECOND: u32 = 60;
/// The greatest speed along any axis, in m/s. A tick then reads at most 333 m of blocks.
pub(crate) const MAX_SPEED: f64 = 20_000.0;

/// The blocks that the simulation moves among.
pub(crate) trait Terrain {
    fn block(&self, at: BlockPos) -> Block;

    /// With the surface that decides what is solid there.
    fn block_and_surface(&self, at: BlockPos) -> (Block, Option<Surface>) {
        (self.block(at), None)
    }
}
