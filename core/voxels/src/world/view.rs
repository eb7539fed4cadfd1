//! The loaded blocks, as the simulation reads them.

use std::cell::RefCell;

use borough_space::{BlockPos, ChunkPos};

use crate::blocks::{Block, Chunk, Surface};
use crate::pipeline::Scheduler;
use crate::simulation::Terrain;

/// A missing chunk reads as air, and one that lacks its interiors as it is. Either is noted, so that the caller can
/// discard what it computed.
pub(super) struct View<'a> {
    scheduler: &'a Scheduler,
    ceiling: i32,
    missing: RefCell<Vec<ChunkPos>>,
}

impl<'a> View<'a> {
    pub(super) fn new(scheduler: &'a Scheduler) -> Self {
        Self { scheduler, ceiling: scheduler.atlas.scenario().ceiling(), missing: RefCell::default() }
    }

    /// The chunks that it would have needed.
    pub(super) fn missing(self) -> Vec<ChunkPos> {
        self.missing.into_inner()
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

impl Terrain for View<'_> {
    fn block(&self, at: BlockPos) -> Block {
        match at.y {
            ..0 => Block::STONE,
            y if y >= self.ceiling => Block::AIR,
            _ => self.chunk(at).map_or(Block::AIR, |chunk| chunk.block(at)),
        }
    }

    fn block_and_surface(&self, at: BlockPos) -> (Block, Option<Surface>) {
        match (0..self.ceiling).contains(&at.y).then(|| self.chunk(at)).flatten() {
            Some(chunk) => (chunk.block(at), chunk.surface(at)),
            None => (self.block(at), None),
        }
    }
}
