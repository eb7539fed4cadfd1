//! Blocks and what is finer than they are, their textures, and how they are stored.

mod block;
mod chunk;
mod cladding;
mod edits;
mod hollows;
mod hull;
mod kinds;
mod section;
mod surface;
mod texture;

pub use block::fitting::Fitting;
pub(crate) use block::fitting::{Mounting, PARTITION_HALF};
pub(crate) use block::models::{Member, Motion};
pub use block::{Block, Shape};
pub use chunk::Chunk;
pub(crate) use cladding::{Beam, CELL, Cladding, FloorStrip, House, Span, Zone, beams, chimney_top, to_its_blocks};
pub use edits::Fill;
pub(crate) use edits::{Edits, Patch};
pub(crate) use hollows::Hollows;
pub use hull::Panel;
pub(crate) use hull::{Hull, METRE, Time, fixed, metres};
pub(crate) use kinds::Kinds;
pub(crate) use section::{LAYER, Layer, SECTION, Section};
pub use surface::Surface;
pub(crate) use surface::Surfaces;
pub(crate) use texture::layer_colour;
pub use texture::{TEXTURE_SIDE, texture_layers, with_mipmaps};
