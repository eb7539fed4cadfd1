//! The small rig that tests share.

use std::ops::Range;

use borough_space::{BlockPos, ChunkPos};
use borough_town::scenario::Scenario;
use glam::IVec3;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::blocks::{Block, Chunk, Fill};
use crate::mesh::Mesh;
use crate::simulation::Terrain;

/// The same cases in every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        max_shrink_iters: 64,
        ..Config::default()
    }
}

pub(crate) fn scenario(preset: &str, settings: &[&str]) -> Scenario {
    Scenario::preset(preset).unwrap().with_settings(settings).unwrap()
}

pub(crate) fn fill(from: [i32; 3], to: [i32; 3], block: Block) -> Fill {
    Fill::new(IVec3::from(from).into(), IVec3::from(to).into(), block)
}

/// Boxes of every shape and transparency, with their lowest corners in these ranges.
pub(crate) fn scattered_blocks(across: Range<i32>, up: Range<i32>) -> impl Strategy<Value = Vec<Fill>> {
    let kinds = [
        Block::STONE,
        Block::BRICK,
        Block::STONE.slab(),
        Block::GRASS.slab(),
        Block::GLASS,
        Block::WATER,
        Block::LAMP,
        Block::AIR,
    ];
    scattered(kinds.to_vec(), across, up)
}

pub(crate) fn scattered(kinds: Vec<Block>, across: Range<i32>, up: Range<i32>) -> impl Strategy<Value = Vec<Fill>> {
    let side = || prop_oneof![3 => 0..2, 1 => 0..9];
    let one = ([across.clone(), up, across], [side(), side(), side()], prop::sample::select(kinds));
    prop::collection::vec(
        one.prop_map(|(at, size, block)| fill(at, (IVec3::from(at) + IVec3::from(size)).into(), block)),
        1..120,
    )
}

/// A world of boxes in the air, over the world's floor.
#[derive(Clone, Debug)]
pub(crate) struct Blocks(Vec<Fill>);

impl Blocks {
    pub(crate) fn empty() -> Self {
        Self(Vec::new())
    }

    pub(crate) fn with(mut self, fills: impl IntoIterator<Item = Fill>) -> Self {
        self.0.extend(fills);
        self
    }

    pub(crate) fn get(&self, at: BlockPos) -> Block {
        let holds = |fill: &&Fill| IVec3::from(at).clamp(fill.from.into(), fill.to.into()) == at.into();
        match at.y {
            ..0 => Block::STONE,
            borough_space::MAX_HEIGHT.. => Block::AIR,
            _ => self.0.iter().rfind(holds).map_or(Block::AIR, |fill| fill.block),
        }
    }

    pub(crate) fn mesh(&self, at: ChunkPos) -> Mesh {
        let chunks = at.with_neighbours().map(|at| {
            let mut chunk = Chunk::filled_with(Block::AIR);
            for (_, patch) in self.0.iter().flat_map(|fill| fill.patches()).filter(|(home, _)| *home == at) {
                chunk.apply(patch);
            }
            chunk
        });
        Mesh::new(at, chunks.each_ref())
    }
}

impl Terrain for Blocks {
    fn block(&self, at: BlockPos) -> Block {
        self.get(at)
    }
}

pub(crate) fn columns_of(at: borough_space::MegachunkPos) -> impl Iterator<Item = glam::IVec2> {
    borough_space::indices(at.origin(), at.origin() + borough_space::MEGACHUNK_SIDE - 1)
}
