//! Blocks, their textures, and how they are stored.

mod block;
mod chunk;
mod edits;
mod texture;

pub use block::{Block, Shape};
pub use chunk::Chunk;
pub(crate) use chunk::{LAYER, SECTION, Section};
pub use edits::Fill;
pub(crate) use edits::{Edits, Patch};
pub use texture::{TEXTURE_SIDE, texture_layers};
