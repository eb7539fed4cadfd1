//! Where the rooms of a chunk are.

use std::ops::Range;

use borough_space::CHUNK_SIDE;
use glam::IVec2;

use super::LAYER;

/// For each column, by z and x, the y at which its rooms begin and the y at which they end.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Hollows([[u16; 2]; LAYER]);

impl Default for Hollows {
    fn default() -> Self {
        Self([[0; 2]; LAYER])
    }
}

impl Hollows {
    #[inline]
    pub fn set(&mut self, index: usize, heights: Range<i32>) {
        self.0[index] = [heights.start, heights.end].map(|y| y.max(0) as u16);
    }

    /// Of a column in the world, or in the chunk.
    #[inline]
    pub fn of(&self, column: IVec2) -> Range<i32> {
        let local = column & (CHUNK_SIDE - 1);
        let [start, end] = self.0[(local.y * CHUNK_SIDE + local.x) as usize];
        start.into()..end.into()
    }
}
