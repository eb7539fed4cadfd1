//! What is finer than a block, as [`Facet`](super::Facet)s: smooth ground with its kerbs and markings, fittings, and the
//! trim of facades.
//! Positions count from the corner of the chunk that is meshed.

mod cell;
pub(super) mod facades;
pub(super) mod fittings;
pub(super) mod ground;
mod lettering;
mod markings;
mod piece;
mod polygon;
mod wall;
mod ways;

use borough_space::{BlockPos, CHUNK_SIDE};
use glam::IVec2;
pub use lettering::LETTER;
pub(super) use ways::Ways;

use crate::blocks::{Block, Chunk, Surface};

/// Nine chunks, row by row from the north-west.
#[derive(Clone, Copy)]
pub(super) struct Around<'a>(pub(super) [&'a Chunk; 9]);

impl<'a> Around<'a> {
    #[inline]
    pub(super) fn chunk(self, column: IVec2) -> &'a Chunk {
        let place = (column + CHUNK_SIDE) / CHUNK_SIDE;
        self.0[(3 * place.y + place.x) as usize]
    }

    #[inline]
    fn block(self, column: IVec2, y: i32) -> Block {
        self.chunk(column).block(BlockPos::new(column.x, y, column.y))
    }

    /// That of a column which lies at about the height of `other`.
    #[inline]
    fn surface_beside(self, column: IVec2, other: Surface) -> Option<Surface> {
        self.chunk(column).surfaces_in(column).find(|surface| surface.top.abs_diff(other.top) <= 3)
    }

    /// What the ground of a column is made of, if it lies at about the height of `other`.
    fn ground_beside(self, column: IVec2, other: Surface) -> Option<Block> {
        let is_ground = |&y: &i32| self.block(column, y).is_opaque() && self.block(column, y + 1).solid_halves() == 0;
        let in_steps = || [other.y(), other.y() - 1].into_iter().find(is_ground).map(|y| self.block(column, y));
        self.surface_beside(column, other).map(|surface| surface.block).or_else(in_steps).map(Block::cube)
    }
}
