//! The loaded blocks, as the simulation reads them.

use std::cell::RefCell;

use borough_space::{BlockPos, ChunkPos};

use crate::blocks::{Block, Chunk, Cladding, Surface};
use crate::pipeline::Scheduler;
use crate::simulation::Terrain;

/// A missing chunk reads as air, and one that lacks its interiors as it is. Either is noted, so that the caller can
/// discard what it computed.
pub(super) struct BlockView<'a> {
    scheduler: &'a Scheduler,
    ceiling: i32,
    has_smooth_walls: bool,
    missing: RefCell<Vec<ChunkPos>>,
}

impl<'a> BlockView<'a> {
    pub(super) fn new(scheduler: &'a Scheduler) -> Self {
        let scenario = scheduler.atlas.scenario();
        Self {
            scheduler,
            ceiling: scenario.ceiling(),
            has_smooth_walls: scenario.has_smooth_walls(),
            missing: RefCell::default(),
        }
    }

    /// The chunks that it would have needed.
    pub(super) fn missing(self) -> Vec<ChunkPos> {
        self.missing.into_inner()
    }

    /// `None` if walls are blocks. A chunk without its interiors will do, as the world's floor is in no room.
    fn smooth_chunk(&self, at: ChunkPos) -> Option<&Chunk> {
        self.has_smooth_walls.then(|| self.chunk(BlockPos::new(at.origin().x, -1, at.origin().y)))?
    }

    fn chunk(&self, at: BlockPos) -> Option<&Chunk> {
        let chunk = self.scheduler.chunk(at.chunk());
        if chunk.is_none_or(|chunk| chunk.is_bare_at(at)) {
            let mut missing = self.missing.borrow_mut();
            if !missing.iter().rev().any(|&known| known == at.chunk()) {
                missing.push(at.chunk());
            }
        }
        chunk.map(|chunk| &**chunk)
    }
}

impl Terrain for BlockView<'_> {
    fn block(&self, at: BlockPos) -> Block {
        match at.y {
            ..0 => Block::STONE,
            y if y >= self.ceiling => Block::AIR,
            _ => self.chunk(at).map_or(Block::AIR, |chunk| chunk.block(at)),
        }
    }

    fn block_and_surface(&self, at: BlockPos) -> (Block, Option<Surface>) {
        match (0..self.ceiling).contains(&at.y).then(|| self.chunk(at)).flatten() {
            Some(chunk) => chunk.block_and_surface(at),
            None => (self.block(at), None),
        }
    }

    fn cladding(&self, at: ChunkPos) -> Option<&Cladding> {
        self.smooth_chunk(at)?.cladding.as_deref()
    }

    fn copy_of(&self, at: ChunkPos) -> Option<Chunk> {
        self.smooth_chunk(at).cloned()
    }
}
