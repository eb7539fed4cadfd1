//! What the player changed: a sparse overlay on whatever the scenario generates.

use std::sync::Arc;

use borough_space::{BlockPos, Bounds, CHUNK_SIDE, ChunkPos, MAX_HEIGHT};
use glam::IVec3;
use rustc_hash::FxHashMap;

use super::Block;

/// A box of one block, with both corners included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fill {
    pub from: BlockPos,
    pub to: BlockPos,
    pub block: Block,
}

impl Fill {
    /// The box between any two opposite corners. What lies above or below the world is left out.
    pub fn new(a: BlockPos, b: BlockPos, block: Block) -> Self {
        let (a, b) = (IVec3::from(a), IVec3::from(b));
        Self { from: a.min(b).into(), to: a.max(b).into(), block }
    }

    /// What it is filled with.
    pub fn block(self) -> Block {
        self.block
    }

    /// The same box, moved.
    pub fn moved(self, by: IVec3) -> Self {
        Self { from: (IVec3::from(self.from) + by).into(), to: (IVec3::from(self.to) + by).into(), ..self }
    }

    /// How many blocks it covers.
    pub fn volume(self) -> u64 {
        let sides = (IVec3::from(self.to).as_i64vec3() - IVec3::from(self.from).as_i64vec3() + 1).as_u64vec3();
        sides.x.saturating_mul(sides.y).saturating_mul(sides.z)
    }

    /// Its least and its greatest block.
    pub fn corners(self) -> [BlockPos; 2] {
        [self.from, self.to]
    }

    /// Every block of it.
    pub fn positions(self) -> impl Iterator<Item = BlockPos> {
        let Self { from, to, .. } = self;
        let layer =
            move |y: i32| (from.z..=to.z).flat_map(move |z| (from.x..=to.x).map(move |x| BlockPos::new(x, y, z)));
        (from.y..=to.y).flat_map(layer)
    }

    /// The fewest rows along x that set these blocks, in this order.
    pub(crate) fn rows(blocks: impl Iterator<Item = (BlockPos, Block)>) -> Vec<Self> {
        let mut rows: Vec<Self> = Vec::new();
        for (at, block) in blocks {
            match rows.last_mut() {
                Some(row) if row.block == block && row.to == BlockPos::new(at.x - 1, at.y, at.z) => row.to = at,
                _ => rows.push(Self { from: at, to: at, block }),
            }
        }
        rows
    }

    /// Its part under a world's ceiling.
    pub(crate) fn below(self, ceiling: i32) -> Option<Self> {
        (self.from.y < ceiling).then_some(Self { to: BlockPos { y: self.to.y.min(ceiling - 1), ..self.to }, ..self })
    }

    /// Its part in each chunk that it touches.
    pub fn patches(self) -> impl Iterator<Item = (ChunkPos, Patch)> {
        let first = self.from.chunk();
        let last = self.to.chunk();
        let chunks = (first.z..=last.z).flat_map(move |z| (first.x..=last.x).map(move |x| ChunkPos::new(x, z)));
        chunks.filter(move |_| self.to.y >= 0 && self.from.y < MAX_HEIGHT).map(move |chunk| {
            let origin = IVec3::new(chunk.origin().x, 0, chunk.origin().y);
            let far_corner = IVec3::new(CHUNK_SIDE, MAX_HEIGHT, CHUNK_SIDE) - 1;
            let local =
                |at: BlockPos| (IVec3::from(at) - origin).clamp(IVec3::ZERO, far_corner).as_u16vec3().to_array();
            (chunk, Patch { from: local(self.from), to: local(self.to), block: self.block })
        })
    }
}

/// The part of a [`Fill`] inside one chunk, in that chunk's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Patch {
    pub from: [u16; 3],
    pub to: [u16; 3],
    pub block: Block,
}

impl Patch {
    pub(crate) fn in_the_world(self, chunk: ChunkPos) -> Fill {
        let corner = |[x, y, z]: [i32; 3]| BlockPos::new(chunk.origin().x + x, y, chunk.origin().y + z);
        Fill::new(corner(self.from.map(i32::from)), corner(self.to.map(i32::from)), self.block)
    }
}

/// Each chunk's patches, oldest first. They outlive the chunk.
#[derive(Default)]
pub struct Edits(FxHashMap<ChunkPos, Arc<Vec<Patch>>>);

impl Edits {
    pub fn add(&mut self, chunk: ChunkPos, patch: Patch) {
        let patches = Arc::make_mut(self.0.entry(chunk).or_default());
        patches.retain(|earlier| (earlier.from, earlier.to) != (patch.from, patch.to));
        patches.push(patch);
    }

    /// Adds what of `fill` lies under `ceiling`.
    pub(crate) fn lay(&mut self, fill: Fill, ceiling: i32) {
        for (at, patch) in fill.below(ceiling).into_iter().flat_map(Fill::patches) {
            self.add(at, patch);
        }
    }

    pub fn of(&self, chunk: ChunkPos) -> Option<Arc<Vec<Patch>>> {
        self.0.get(&chunk).cloned()
    }

    /// The edited chunks whose middles lie within `bounds`, in rows.
    pub fn within(&self, bounds: Bounds) -> Vec<(ChunkPos, Arc<Vec<Patch>>)> {
        let inside = self.0.iter().filter(|(chunk, _)| bounds.contains(chunk.bounds().centre()));
        let mut found: Vec<_> = inside.map(|(chunk, patches)| (*chunk, patches.clone())).collect();
        found.sort_by_key(|(chunk, _)| (chunk.z, chunk.x));
        found
    }
}
