//! What stands in lines on the ground: fences, walls and hedges, the edges of bridges, retaining walls and quays.
//! Each is cut into short straight pieces that follow its true line, and each piece names the blocks that it stands for.

mod bridges;
mod cliffs;
mod edges;
mod fences;
mod retaining;

use std::ops::Range;

use borough_space::{Bounds, Segment, Window, column_at, sample_point};
pub use edges::edges;
pub use fences::{garden_fences, mapped_fences};
use glam::{DVec2, IVec2};
use smallvec::SmallVec;

use super::{Draft, Sheet};
use crate::layout::{FenceKind, Material};

/// The most metres in a piece.
const PIECE: f64 = 2.0;
/// From the middle of a column to beyond its corners, in metres.
const COLUMN_REACH: f64 = 0.72;

/// One straight piece.
#[derive(Clone, Debug)]
pub struct Barrier {
    pub kind: BarrierKind,
    /// A retaining wall has its higher ground to the `perp` of this line, and the edge of a bridge its deck.
    pub line: Segment,
    /// At each end: the y of the ground that it stands on or holds up, or of its deck.
    pub levels: [f64; 2],
    pub blocks: BarrierBlocks,
}

/// The blocks that a piece stands for, as columns and ys. A suburb has a hundred thousand pieces, so these are kept inline.
pub type BarrierBlocks = SmallVec<[(IVec2, Range<i32>); 4]>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BarrierKind {
    /// A fence, a wall or a hedge, with its height in metres, and at each end whether a gate hangs there.
    Fence { kind: FenceKind, material: Material, height: f64, gates: [bool; 2] },
    /// A beam with a railing, along a deck of this material.
    BridgeEdge { deck: Material },
    /// With the y of its foot, and what covers the ground above it.
    RetainingWall { foot: f64, cover: Material },
    /// Of a canopy, up to a y.
    Post { top: f64 },
}

impl Barrier {
    /// The metres from a line within which its columns lie.
    pub const COLUMN_REACH: f64 = COLUMN_REACH;

    /// The rectangle around all that it stands on or for.
    pub fn reach(&self) -> Bounds {
        self.line.bounds().grown(2.0 * COLUMN_REACH + 0.5)
    }
}

/// Equal pieces of the sides of a line, as far as they lie well within the sheet.
fn pieces<I: Iterator<Item = Segment>>(sides: I, sheet: &Sheet) -> impl Iterator<Item = Segment> + use<I> {
    let bounds = sheet.bounds().grown(-2.0);
    let cut = move |side: Segment| {
        let count = (side.length() / PIECE).ceil();
        let all = (0..count as u32)
            .map(move |index| Segment::new(side.at(f64::from(index) / count), side.at(f64::from(index + 1) / count)));
        all.filter(move |piece| bounds.contains(piece.at(0.5)))
    };
    sides.filter(move |side| side.bounds().touches(bounds)).flat_map(cut)
}

/// The columns beside a piece whose middles lie so many metres to its `perp`.
fn columns_beside(piece: Segment, depths: Range<f64>) -> impl Iterator<Item = IVec2> {
    depths_beside(piece, depths).map(|(column, _)| column)
}

/// The same, each with those metres.
#[inline]
fn depths_beside(piece: Segment, depths: Range<f64>) -> impl Iterator<Item = (IVec2, f64)> {
    let direction = piece.direction();
    let length = piece.length();
    let reach = direction.perp().abs() * depths.end.max(-depths.start);
    let Bounds { min, max } = piece.bounds();
    Window::sampled_in(Bounds { min: min - reach, max: max + reach }).columns().filter_map(move |column| {
        let offset = sample_point(column) - piece.from;
        let depth = direction.perp_dot(offset);
        ((0.0..length).contains(&direction.dot(offset)) & depths.contains(&depth)).then_some((column, depth))
    })
}

fn draft_at(sheet: &Sheet, point: DVec2) -> Option<&Draft> {
    sheet.get(column_at(point))
}
