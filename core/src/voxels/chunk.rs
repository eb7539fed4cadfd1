//! A column of sections.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Block, Patch};
use crate::space::{BlockPos, CHUNK_SIDE, ChunkPos, WORLD_HEIGHT};

/// Blocks in one level layer of a chunk, ordered by z and then x.
pub(crate) const LAYER: usize = 256;
/// Blocks in a section, ordered by layer.
pub(crate) const SECTION: usize = 16 * LAYER;

/// 16³ blocks. Equal blocks are always stored as `Uniform`, so equal sections are equal values.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Section {
    Uniform(Block),
    Mixed(Box<[Block; SECTION]>),
}

impl Section {
    pub(crate) fn pack(blocks: Box<[Block; SECTION]>) -> Self {
        let ids: &[u8] = bytemuck::cast_slice(&blocks[..]);
        if ids[1..] == ids[..SECTION - 1] { Self::Uniform(blocks[0]) } else { Self::Mixed(blocks) }
    }

    #[inline]
    fn get(&self, index: usize) -> Block {
        match self {
            Self::Uniform(block) => *block,
            Self::Mixed(blocks) => blocks[index],
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Layer<'a> {
    Uniform(Block),
    Mixed(&'a [Block; LAYER]),
}

impl Layer<'_> {
    #[inline(always)]
    pub(crate) fn block(self, x: usize, z: usize) -> Block {
        match self {
            Self::Uniform(block) => block,
            Self::Mixed(blocks) => blocks[z * 16 + x],
        }
    }

    /// The 16 blocks that run south at a local x.
    #[inline(always)]
    pub(crate) fn column(self, x: usize) -> [Block; 16] {
        match self {
            Self::Uniform(block) => [block; 16],
            Self::Mixed(blocks) => std::array::from_fn(|z| blocks[z * 16 + x]),
        }
    }

    #[inline(always)]
    pub(crate) fn is_all(self, kind: Block) -> bool {
        match self {
            Self::Uniform(block) => block == kind,
            // Without an early exit, this becomes vector instructions.
            Self::Mixed(blocks) => blocks.iter().fold(true, |all, &block| all & (block == kind)),
        }
    }

    /// The 16 blocks that run east at a local z.
    #[inline]
    pub(crate) fn row(self, z: usize) -> [Block; 16] {
        match self {
            Self::Uniform(block) => [block; 16],
            Self::Mixed(blocks) => blocks.as_chunks().0[z],
        }
    }
}

/// The blocks of one [`ChunkPos`].
#[derive(Clone, Debug, PartialEq)]
pub struct Chunk {
    pub(crate) sections: [Section; 16],
    /// For each z, a bit for each column that a planned building stands on.
    pub(crate) built_on: [u16; 16],
}

impl Chunk {
    /// The block at a position in this chunk, in world coordinates. Above the world is air, and below it stone.
    #[inline]
    pub fn block(&self, at: BlockPos) -> Block {
        match at.y {
            ..0 => Block::STONE,
            WORLD_HEIGHT.. => Block::AIR,
            y => {
                let (x, z) = (at.x.rem_euclid(CHUNK_SIDE), at.z.rem_euclid(CHUNK_SIDE));
                self.sections[y as usize / 16].get((y % 16 * 256 + z * 16 + x) as usize)
            }
        }
    }

    /// The blocks at one height.
    #[inline]
    pub(crate) fn layer(&self, y: usize) -> Layer<'_> {
        match &self.sections[y / 16] {
            Section::Uniform(block) => Layer::Uniform(*block),
            Section::Mixed(blocks) => Layer::Mixed(&blocks.as_chunks().0[y % 16]),
        }
    }

    pub(crate) fn apply(&mut self, patch: Patch) {
        let ([x0, y0, z0], [x1, y1, z1]) = (patch.from.map(usize::from), patch.to.map(usize::from));
        for index in y0 / 16..=y1 / 16 {
            let mut blocks = match std::mem::replace(&mut self.sections[index], Section::Uniform(Block::AIR)) {
                Section::Uniform(block) => Box::new([block; SECTION]),
                Section::Mixed(blocks) => blocks,
            };
            for y in y0.max(index * 16)..=y1.min(index * 16 + 15) {
                for z in z0..=z1 {
                    blocks[y % 16 * LAYER + z * 16..][x0..=x1].fill(patch.block);
                }
            }
            self.sections[index] = Section::pack(blocks);
        }
    }

    /// A hash of every block and of where the chunk lies.
    pub(crate) fn hash(&self, at: ChunkPos) -> u64 {
        let place = u64::from(at.x as u32) << 32 | u64::from(at.z as u32);
        self.sections.iter().fold(place, |hash, section| match section {
            Section::Uniform(block) => xxh3_64_with_seed(&[block.id()], hash),
            Section::Mixed(blocks) => xxh3_64_with_seed(bytemuck::cast_slice(&blocks[..]), hash),
        })
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>()
            + SECTION * self.sections.iter().filter(|section| matches!(section, Section::Mixed(_))).count()
    }

    #[cfg(test)]
    pub(crate) fn filled_with(block: Block) -> Self {
        Self { sections: std::array::from_fn(|_| Section::Uniform(block)), built_on: [0; 16] }
    }
}
