//! Sky and lamp light, by a flood fill of reach 15.
//!
//! The fill works on rows of bits, so that one step moves the light of a whole row of three chunks. Light stays out of
//! the quads, which it would split, and goes to the GPU as a volume.

mod rows;
#[cfg(test)]
mod tests;

use borough_space::work::Budget;
use borough_space::{BlockPos, CHUNK_SIDE};
use rows::{Rows, SIDE};

use crate::blocks::{Chunk, LAYER};

/// The level of the open sky and of a lamp. Each step away loses one, so that no light crosses a whole chunk.
const BRIGHTEST: u8 = 15;
/// The level of the lamps that every room of a planned building is taken to have.
const ROOM: u8 = 9;
/// Light is kept in multiples of this many layers, so that low ground needs only half the room of a whole world.
const LAYERS: usize = 256;

/// The light in each block of one chunk.
#[derive(Clone, PartialEq)]
pub struct Light(Vec<u8>);

impl Light {
    /// The byte of a block under the open sky, far from any lamp.
    pub const OPEN_SKY: u8 = BRIGHTEST << 4;

    /// Lights the middle one of nine chunks, which are given row by row from the north-west.
    pub(crate) async fn flood(chunks: [&Chunk; 9], budget: &Budget) -> Self {
        let rows = Rows::read(chunks, budget).await;
        let mut levels = vec![0; rows.heights.end * LAYER];
        levels.resize(rows.heights.end.next_multiple_of(LAYERS) * LAYER, Self::OPEN_SKY);
        let mut paint = |lit: &[u64], amount: u8| {
            for (layer, y) in lit.chunks(SIDE).zip(rows.heights.clone()) {
                for (row, z) in layer[16..32].iter().zip(0..).filter(|(row, _)| (**row >> 16) as u16 != 0) {
                    let blocks = levels[y * LAYER + z * 16..][..16].iter_mut().zip(16..);
                    for (level, x) in blocks {
                        *level += amount * (row >> x & 1) as u8;
                    }
                }
            }
        };
        // A block's level is the number of steps after which it is lit.
        for (mut lit, late, amount) in [(rows.sky.clone(), &[][..], 1 << 4), (rows.lamps.clone(), &rows.rooms[..], 1)] {
            let mut spare = lit.clone();
            for level in (1..=BRIGHTEST).rev() {
                if level == ROOM {
                    for (lit, late) in lit.iter_mut().zip(late) {
                        *lit |= late;
                    }
                }
                paint(&lit, amount);
                // Every other step also goes round a corner, which makes a pool of light nearly round.
                rows.spread(&lit, &mut spare, level % 2 == 0);
                std::mem::swap(&mut lit, &mut spare);
                budget.spend(3 * lit.len()).await;
            }
        }
        for (layer, y) in rows.clad_rooms.chunks(SIDE).zip(rows.heights.clone()) {
            for (row, z) in layer[16..32].iter().zip(0..).filter(|(row, _)| (**row >> 16) as u16 != 0) {
                for (both, x) in levels[y * LAYER + z * 16..][..16].iter_mut().zip(16..) {
                    *both = *both & 0xf0 | (*both & 15).max(ROOM * (row >> x & 1) as u8);
                }
            }
        }
        Self(levels)
    }

    /// One byte a block, ordered by y, z and x: the sky's level in its upper half and the lamps' in its lower.
    /// There are 256 layers, or 512 near anything that stands higher; above them is open sky.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// The levels of sky and lamp light, from 0 to 15, at a position in this chunk. Solid blocks hold none.
    pub fn at(&self, at: BlockPos) -> [u8; 2] {
        let [x, z] = [at.x, at.z].map(|along| along.rem_euclid(CHUNK_SIDE));
        let both = self.0.get(at.y.max(0) as usize * LAYER + (z * 16 + x) as usize).unwrap_or(&Self::OPEN_SKY);
        [both >> 4, both & 15]
    }
}

impl std::fmt::Debug for Light {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Light").finish_non_exhaustive()
    }
}
