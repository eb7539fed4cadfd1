//! A row of blocks sorted into kinds by vector instructions, for meshing and lighting.

use wide::u8x16;

use super::Block;

/// One bit for each of 16 blocks.
#[derive(Clone, Copy)]
pub(crate) struct Kinds {
    /// Opaque in the lower half: cubes and slabs.
    pub low: u16,
    /// Opaque in the upper half: cubes.
    pub high: u16,
    pub(crate) glass: u16,
    pub water: u16,
    pub(crate) fitting: u16,
    /// What gives light.
    pub lamp: u16,
}

impl Kinds {
    /// Those of trees, as cubes or slabs. Their ids follow each other.
    #[inline(always)]
    pub(crate) fn leaves(blocks: [Block; 16]) -> u16 {
        let ids = u8x16::from(blocks.map(Block::id));
        let [first, last] = [Block::LEAVES, Block::BIRCH_LEAVES.slab()].map(|block| u8x16::splat(block.id()));
        ids.max(first).min(last).simd_eq(ids).to_bitmask() as u16
    }

    #[inline(always)]
    pub fn of(blocks: [Block; 16]) -> Self {
        let ids = u8x16::from(blocks.map(Block::id));
        let equal = |ids: u8x16, id: u8| ids.simd_eq(u8x16::splat(id)).to_bitmask() as u16;
        let [air, water, glass, lamp] =
            [Block::AIR, Block::WATER, Block::GLASS, Block::LAMP].map(|block| equal(ids, block.id()));
        let is_material = ids.min(u8x16::splat(Block::MATERIAL_IDS - 1)).simd_eq(ids).to_bitmask() as u16;
        let low = is_material & !(air | water | glass);
        // Odd ids are slabs, apart from the lamp's.
        let high = low & (equal(ids & u8x16::splat(1), 0) | lamp);
        Self { low, high, glass, water, fitting: !is_material, lamp: lamp | equal(ids, Block::LANTERN.id()) }
    }
}
