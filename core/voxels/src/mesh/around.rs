//! The chunk that is meshed and the eight around it. Columns count from the corner of the middle one.

use borough_space::{BlockPos, CHUNK_SIDE, Window};
use glam::IVec2;

use super::unveiling::place_among_nine;
use crate::blocks::{Block, Chunk, Surface};

/// Each side of a square: the way to its neighbour, its two corners, and the same two as that neighbour counts them.
pub(super) const SIDES: [(IVec2, [usize; 2], [usize; 2]); 4] = [
    (IVec2::NEG_X, [0, 2], [1, 3]),
    (IVec2::X, [1, 3], [0, 2]),
    (IVec2::NEG_Y, [0, 1], [2, 3]),
    (IVec2::Y, [2, 3], [0, 1]),
];

/// The middle chunk with a margin of one column.
const NEAR: Window = Window { first: IVec2::NEG_ONE, size: IVec2::splat(CHUNK_SIDE + 2) };

/// The surface of each column of [`NEAR`]. A mesh asks for each about ten times, and a chunk must look at its blocks to answer.
#[derive(Default)]
pub(super) struct SurfaceTable(Vec<Entry>);

#[derive(Clone, Copy)]
enum Entry {
    None,
    One(Surface),
    /// Only the chunk has them.
    Several,
}

impl SurfaceTable {
    pub(super) fn of(chunks: [&Chunk; 9]) -> Self {
        let entry = |column: IVec2| {
            let mut surfaces = chunks[place_among_nine(column)].surfaces_in(column);
            match surfaces.next() {
                None => Entry::None,
                Some(only) if surfaces.next().is_none() => Entry::One(only),
                Some(_) => Entry::Several,
            }
        };
        Self(NEAR.columns().map(entry).collect())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Around<'a> {
    /// Row by row from the north-west.
    pub(super) chunks: &'a [&'a Chunk; 9],
    /// It may be empty, which is only slower.
    pub(super) table: &'a SurfaceTable,
}

impl<'a> Around<'a> {
    #[inline]
    pub(super) fn chunk(self, column: IVec2) -> &'a Chunk {
        self.chunks[place_among_nine(column)]
    }

    #[inline]
    pub(super) fn block(self, column: IVec2, y: i32) -> Block {
        self.chunk(column).block(BlockPos::new(column.x, y, column.y))
    }

    #[inline]
    pub(super) fn surfaces_in(self, column: IVec2) -> impl Iterator<Item = Surface> {
        let (only, mut several) = match NEAR.index(column).and_then(|index| self.table.0.get(index)) {
            Some(Entry::None) => (None, None),
            Some(&Entry::One(surface)) => (Some(surface), None),
            Some(Entry::Several) | None => (None, Some(self.chunk(column).surfaces_in(column))),
        };
        only.into_iter().chain(std::iter::from_fn(move || several.as_mut()?.next()))
    }

    /// That of a column which lies at about the height of `other`.
    #[inline]
    pub(super) fn surface_beside(self, column: IVec2, other: Surface) -> Option<Surface> {
        self.surfaces_in(column).find(|surface| surface.top.abs_diff(other.top) <= 3)
    }

    /// Whether the smooth ground of a column goes on beyond one of its [`SIDES`], at least as high.
    #[inline]
    pub(super) fn runs_on(self, column: IVec2, surface: Surface, side: usize) -> bool {
        /// The units of a [`Surface`] by which the next may be lower: 4 mm, which leaves no gap that shows.
        const SLACK: i32 = 4;
        let (step, own, theirs) = SIDES[side];
        let level =
            |it: Surface, corner: usize| i32::from(it.top) * (Surface::UNIT / 2) + i32::from(it.corners[corner]);
        let is_as_high = |next: Surface| (0..2).all(|end| level(next, theirs[end]) >= level(surface, own[end]) - SLACK);
        self.surface_beside(column + step, surface).is_some_and(is_as_high)
    }

    /// Whether a smooth wall stands on the ground in a column.
    pub(super) fn has_a_shell_on(self, column: IVec2) -> bool {
        self.chunk(column)
            .cladding
            .as_ref()
            .is_some_and(|it| it.span(column).is_grounded && it.turned_in(column).is_empty())
    }

    /// What the ground of a column is made of, if it lies at about the height of `other`.
    pub(super) fn ground_beside(self, column: IVec2, other: Surface) -> Option<Block> {
        let is_ground = |&y: &i32| self.block(column, y).is_opaque() && self.block(column, y + 1).solid_halves() == 0;
        let in_steps = || [other.y(), other.y() - 1].into_iter().find(is_ground).map(|y| self.block(column, y));
        self.surface_beside(column, other).map(|surface| surface.block).or_else(in_steps).map(Block::cube)
    }
}
