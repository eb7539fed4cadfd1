//! One section and its margin as rows of bits.

use crate::space::WORLD_HEIGHT;
use crate::voxels::{Block, Chunk, Kinds};

/// A section's side with one block of margin at each end.
const PADDED: usize = 18;

/// One bit for each block of a row that runs east. Bit 0 is the margin.
#[derive(Clone, Copy, Default)]
pub(super) struct Row {
    /// Opaque in the lower half: cubes and slabs.
    pub(super) low: u32,
    /// Opaque in the upper half: cubes.
    pub(super) high: u32,
    pub(super) glass: u32,
    pub(super) water: u32,
}

impl Row {
    fn of(block: Block) -> Self {
        let (low, glass, water) =
            (block.is_opaque().into(), (block == Block::GLASS).into(), (block == Block::WATER).into());
        Self { low, high: low & u32::from(!block.is_slab()), glass, water }
    }

    #[inline]
    fn new(west: Block, blocks: [Block; 16], east: Block) -> Self {
        let Kinds { low, high, glass, water, .. } = Kinds::of(blocks);
        let (west, east) = (Self::of(west), Self::of(east));
        let join = |west: u32, middle: u16, east: u32| west | u32::from(middle) << 1 | east << 17;
        Self {
            low: join(west.low, low, east.low),
            high: join(west.high, high, east.high),
            glass: join(west.glass, glass, east.glass),
            water: join(west.water, water, east.water),
        }
    }
}

/// Indexed by y and then z, each with 0 as the margin.
pub(super) struct Masks {
    pub(super) rows: [[Row; PADDED]; PADDED],
    pub(super) blocks: [[[Block; 16]; PADDED]; PADDED],
}

impl Masks {
    pub(super) fn new() -> Self {
        Self { rows: Default::default(), blocks: Default::default() }
    }

    pub(super) fn read(&mut self, chunks: [&Chunk; 9], section: usize) {
        for (layer, y) in (section as i32 * 16 - 1..).take(PADDED).enumerate() {
            if !(0..WORLD_HEIGHT).contains(&y) {
                let solid = if y < 0 { u32::MAX } else { 0 };
                self.rows[layer] = [Row { low: solid, high: solid, glass: 0, water: 0 }; PADDED];
                continue;
            }
            let layers = chunks.map(|chunk| chunk.layer(y as usize));
            for row in 0..PADDED {
                let (across, z) = (row.div_ceil(16) * 3, (row + 15) % 16);
                let blocks = layers[across + 1].row(z);
                self.blocks[layer][row] = blocks;
                self.rows[layer][row] = Row::new(layers[across].row(z)[15], blocks, layers[across + 2].row(z)[0]);
            }
        }
    }

    /// The opaque bits of one half-block row. Heights count half blocks from the bottom of the margin.
    #[inline]
    pub(super) fn half(&self, height: usize, z: usize) -> u32 {
        let row = &self.rows[height / 2][z];
        if height.is_multiple_of(2) { row.low } else { row.high }
    }
}
