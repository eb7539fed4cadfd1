//! A terrain as a tick's edit will leave it, for getting the player clear of that edit.

use borough_space::{BlockPos, ChunkPos};

use super::Terrain;
use crate::blocks::{Block, Chunk, Cladding, Fill, Surface};

pub(super) struct Edited<'a, T> {
    terrain: &'a T,
    at: BlockPos,
    block: Block,
    /// Where walls are smooth, an edit also turns panels and smooth ground to blocks. So these are edited copies of its chunks.
    chunks: Vec<(ChunkPos, Chunk)>,
}

impl<'a, T: Terrain> Edited<'a, T> {
    /// `flooded` is the air that water runs into besides.
    pub(super) fn new(terrain: &'a T, at: BlockPos, block: Block, flooded: &[BlockPos]) -> Self {
        let fills =
            [Fill::new(at, at, block)].into_iter().chain(flooded.iter().map(|&at| Fill::new(at, at, Block::WATER)));
        let mut chunks: Vec<(ChunkPos, Chunk)> = Vec::new();
        for (place, patch) in fills.flat_map(Fill::patches) {
            if chunks.iter().all(|(known, _)| *known != place) {
                chunks.extend(terrain.copy_of(place).map(|chunk| (place, chunk)));
            }
            for (_, chunk) in chunks.iter_mut().filter(|(known, _)| *known == place) {
                chunk.apply(patch);
            }
        }
        Self { terrain, at, block, chunks }
    }

    fn copy(&self, at: ChunkPos) -> Option<&Chunk> {
        self.chunks.iter().find(|(known, _)| *known == at).map(|(_, chunk)| chunk)
    }
}

/// It always reads the terrain too, which notes the interiors that a chunk lacks.
impl<T: Terrain> Terrain for Edited<'_, T> {
    fn block(&self, at: BlockPos) -> Block {
        let before = if at == self.at { self.block } else { self.terrain.block(at) };
        self.copy(at.chunk()).map_or(before, |chunk| chunk.block(at))
    }

    fn block_and_surface(&self, at: BlockPos) -> (Block, Option<Surface>) {
        let before = if at == self.at { (self.block, None) } else { self.terrain.block_and_surface(at) };
        self.copy(at.chunk()).map_or(before, |chunk| chunk.block_and_surface(at))
    }

    fn cladding(&self, at: ChunkPos) -> Option<&Cladding> {
        self.copy(at).map_or_else(|| self.terrain.cladding(at), |chunk| chunk.cladding.as_deref())
    }
}
