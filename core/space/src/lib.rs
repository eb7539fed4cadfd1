//! What all of Borough is written in: positions, flat geometry, hashed randomness, pausable [`work`], and the reading of
//! [`document`]s. It knows nothing of towns.
//!
//! x is east, y up and z south. Flat geometry uses [`glam::DVec2`] in world metres, with z in its `y`.

#![allow(missing_docs, reason = "much is public only for the crates above it; `borough-core` lists what users need")]

mod bounds;
mod columns;
mod convex;
pub mod document;
mod field;
mod grid;
mod lattice;
mod line;
mod overlay;
mod polygon;
mod rectangle;
mod region;
mod rng;
pub mod stored;
mod tiled_lattice;
pub mod work;

pub use bounds::Bounds;
pub use columns::{Run, Window, column_at, sample_point};
pub use convex::{Convex, HalfPlane, cut_ring};
pub use field::Field;
use glam::{DVec2, IVec2};
pub use grid::{BlockPos, CHUNK_SIDE, ChunkPos, Face, MAX_HEIGHT, MEGACHUNK_SIDE, MegachunkPos, WORLD_REACH};
pub use lattice::Lattice;
pub use line::{Capsule, Polyline, Segment, encloses, turn};
pub use polygon::{HalfSpace, Polygon};
pub use rectangle::Rectangle;
pub use region::Region;
pub use rng::{Purpose, Rng};
pub use tiled_lattice::{TiledLattice, Tiling};

/// The steps to the four columns that share a side with one: east, south, west and north. Searches take them in this
/// order, so another would move doors and stairs.
pub const NEIGHBOURS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// Rises smoothly from 0 at `from` to 1 at `to`.
pub fn smoothstep(from: f64, to: f64, value: f64) -> f64 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The value that lies the share `t` of the way from `from` to `to`.
#[inline]
pub fn lerp(from: f64, to: f64, t: f64) -> f64 {
    from + (to - from) * t
}

/// A height in metres as the nearest number of half blocks. Doors and the ground before them must round alike.
#[inline]
pub fn half_blocks(height: f32) -> u16 {
    (height * 2.0 + 0.5) as u16
}

/// Every index from `first` to `last`, both included, row by row.
pub fn indices(first: IVec2, last: IVec2) -> impl Iterator<Item = IVec2> {
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
}

/// The compass bearing in degrees of a direction (x, z), from −180 to 180. It is also the yaw that faces that way.
pub fn bearing(direction: DVec2) -> f64 {
    libm::atan2(direction.x, -direction.y).to_degrees()
}
