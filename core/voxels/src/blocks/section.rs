//! Cubes of 16³ blocks, and their level layers.

use super::Block;

/// Blocks in one level layer of a chunk, ordered by z and then x.
pub(crate) const LAYER: usize = 256;
/// Blocks in a section, ordered by layer.
pub(crate) const SECTION: usize = 16 * LAYER;

/// 16³ blocks. Equal blocks are always stored as `Uniform`, so equal sections are equal values.
#[derive(Clone, Debug, PartialEq)]
pub enum Section {
    Uniform(Block),
    Mixed(Box<[Block; SECTION]>),
}

impl Section {
    pub(crate) fn pack(blocks: Box<[Block; SECTION]>) -> Self {
        let ids: &[u8] = bytemuck::cast_slice(&blocks[..]);
        if ids[1..] == ids[..SECTION - 1] { Self::Uniform(blocks[0]) } else { Self::Mixed(blocks) }
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> Block {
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
    pub fn block(self, x: usize, z: usize) -> Block {
        match self {
            Self::Uniform(block) => block,
            Self::Mixed(blocks) => blocks[z * 16 + x],
        }
    }

    /// The 16 blocks that run south at a local x.
    #[inline(always)]
    pub fn column(self, x: usize) -> [Block; 16] {
        match self {
            Self::Uniform(block) => [block; 16],
            Self::Mixed(blocks) => std::array::from_fn(|z| blocks[z * 16 + x]),
        }
    }

    #[inline(always)]
    pub fn is_all(self, kind: Block) -> bool {
        match self {
            Self::Uniform(block) => block == kind,
            // Without an early exit, this becomes vector instructions.
            Self::Mixed(blocks) => blocks.iter().fold(true, |all, &block| all & (block == kind)),
        }
    }

    /// The 16 blocks that run east at a local z.
    #[inline]
    pub fn row(self, z: usize) -> [Block; 16] {
        match self {
            Self::Uniform(block) => [block; 16],
            Self::Mixed(blocks) => blocks.as_chunks().0[z],
        }
    }
}
