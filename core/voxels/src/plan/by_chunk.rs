//! Finds what lies near one chunk of a megachunk, without going through all that the megachunk has.

use borough_space::{Bounds, CHUNK_SIDE, ChunkPos, MEGACHUNK_SIDE, MegachunkPos, column_at};
use glam::IVec2;

/// Chunks along the side of a megachunk.
const SIDE: i32 = MEGACHUNK_SIDE / CHUNK_SIDE;
const CHUNKS: usize = (SIDE * SIDE) as usize;

/// For each chunk, the places in a list of the items that may touch it.
pub(super) struct ByChunk {
    /// Where each chunk's places start. Chunks go row by row.
    starts: [u32; CHUNKS + 1],
    places: Vec<u32>,
}

impl ByChunk {
    /// `reaches` has the ground that each item of the list takes.
    pub(super) fn new(at: MegachunkPos, reaches: impl Iterator<Item = Bounds>) -> Self {
        /// In metres. It lists an item that only touches a chunk's edge too.
        const MARGIN: f64 = 0.01;
        let chunk_of = |point| column_at((point - at.origin().as_dvec2()) / f64::from(CHUNK_SIDE));
        let mut pairs = Vec::with_capacity(2 * reaches.size_hint().0);
        let mut starts = [0; CHUNKS + 1];
        for (reach, place) in reaches.zip(0..) {
            let first = chunk_of(reach.min - MARGIN).max(IVec2::ZERO);
            let last = chunk_of(reach.max + MARGIN).min(IVec2::splat(SIDE - 1));
            for z in first.y..last.y + 1 {
                for x in first.x..last.x + 1 {
                    let chunk = (z * SIDE + x) as usize;
                    pairs.push((chunk, place));
                    starts[chunk + 1] += 1;
                }
            }
        }
        for chunk in 0..CHUNKS {
            starts[chunk + 1] += starts[chunk];
        }
        let mut next = starts;
        let mut places = vec![0; pairs.len()];
        for (chunk, place) in pairs {
            places[next[chunk] as usize] = place;
            next[chunk] += 1;
        }
        Self { starts, places }
    }

    /// Those of `items` that may touch a chunk, in their own order.
    pub(super) fn near<'a, T>(&'a self, chunk: ChunkPos, items: &'a [T]) -> impl Iterator<Item = &'a T> {
        let chunk = (chunk.z.rem_euclid(SIDE) * SIDE + chunk.x.rem_euclid(SIDE)) as usize;
        let places = &self.places[self.starts[chunk] as usize..self.starts[chunk + 1] as usize];
        places.iter().map(|&place| &items[place as usize])
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.places[..])
    }
}
