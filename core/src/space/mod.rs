//! Positions, flat geometry and hashed chance: the vocabulary of every later layer.
//!
//! x is east, y up and z south. Flat geometry uses [`glam::DVec2`] in world metres, with z in its `y`.

mod bounds;
mod convex;
mod field;
mod grid;
mod lattice;
mod line;
mod overlay;
mod rectangle;
mod region;
mod rng;
pub(crate) mod stored;

pub use bounds::Bounds;
pub(crate) use convex::{Convex, HalfPlane};
pub use field::Field;
use glam::IVec2;
pub use grid::{BlockPos, CHUNK_SIDE, ChunkPos, Face, MAX_HEIGHT, MEGACHUNK_SIDE, MegachunkPos, WORLD_REACH};
pub(crate) use lattice::Lattice;
pub(crate) use line::{Capsule, Polyline, Segment, encloses, turn};
pub(crate) use rectangle::Rectangle;
pub use region::Region;
pub(crate) use region::{Run, Window, sample_point};
pub(crate) use rng::{Purpose, Rng};

/// The steps to the four columns that share a side with one: east, south, west and north. Searches take them in this
/// order, so another would move doors and stairs.
pub(crate) const NEIGHBOURS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// Rises smoothly from 0 at `from` to 1 at `to`.
pub(crate) fn smoothstep(from: f64, to: f64, value: f64) -> f64 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The value that lies the share `t` of the way from `from` to `to`.
pub(crate) fn lerp(from: f64, to: f64, t: f64) -> f64 {
    from + (to - from) * t
}

/// A height in metres as the nearest number of half blocks. Doors and the ground before them must round alike.
pub(crate) fn half_blocks(height: f32) -> u16 {
    (height * 2.0 + 0.5) as u16
}

/// Every index from `first` to `last`, both included, row by row.
pub(crate) fn indices(first: IVec2, last: IVec2) -> impl Iterator<Item = IVec2> {
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
}
