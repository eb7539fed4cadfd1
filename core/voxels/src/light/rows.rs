//! Nine chunks as rows of bits: where light starts, and where it may go.

use std::ops::Range;

use borough_space::work::Budget;

use crate::blocks::{Block, Chunk, Kinds, Section};

/// Bits in a row, and rows in a layer.
pub(super) const SIDE: usize = 48;

/// Each list has one row for each y of `heights` and each z.
pub(super) struct Rows {
    /// Below these is solid ground, and above them open sky.
    pub(super) heights: Range<usize>,
    /// Blocks that hold light: all but opaque cubes.
    open: Vec<u64>,
    /// Those that light also passes the bottom of, which leaves out slabs.
    clear: Vec<u64>,
    pub(super) sky: Vec<u64>,
    pub(super) lamps: Vec<u64>,
    /// The lit rooms whose light spreads, and those behind smooth walls. The windows of those are not where their glass blocks
    /// are, so their light stays in.
    pub(super) rooms: Vec<u64>,
    pub(super) clad_rooms: Vec<u64>,
}

impl Rows {
    pub(super) async fn read(chunks: [&Chunk; 9], budget: &Budget) -> Self {
        let differs =
            |index: &usize, usual| chunks.iter().any(|chunk| *chunk.section(*index) != Section::Uniform(usual));
        let count = chunks.iter().map(|chunk| chunk.section_count()).max().unwrap_or(0);
        let lowest = (0..count).find(|index| differs(index, Block::STONE)).unwrap_or(0);
        let highest = (lowest..count).rfind(|index| differs(index, Block::AIR)).unwrap_or(lowest);
        // A lamp on the highest roof still lights the air above it, but only one layer of that can touch a face.
        let heights = lowest * 16..(highest * 16 + 17).min(count * 16);
        let [open, clear, sky, lamps, rooms, clad_rooms] = std::array::from_fn(|_| vec![0; heights.len() * SIDE]);
        let mut rows = Self { heights: heights.clone(), open, clear, sky, lamps, rooms, clad_rooms };
        let is_clad = chunks.iter().any(|chunk| chunk.cladding.is_some());
        let mut daylight = [u64::MAX; SIDE];
        for y in heights.clone().rev() {
            let layers = chunks.map(|chunk| chunk.layer(y));
            for (z, daylight) in daylight.iter_mut().enumerate() {
                let index = (y - heights.start) * SIDE + z;
                let mut built = 0;
                let mut glass = 0;
                for (chunk, shift) in (z / 16 * 3..).zip([0, 16, 32]) {
                    let kinds = Kinds::of(layers[chunk].row(z % 16));
                    rows.open[index] |= u64::from(!kinds.high) << shift;
                    rows.clear[index] |= u64::from(!kinds.low) << shift;
                    rows.lamps[index] |= u64::from(kinds.lamp) << shift;
                    glass |= u64::from(kinds.glass) << shift;
                    built |= u64::from(chunks[chunk].built_on[z % 16]) << shift;
                }
                rows.sky[index] = *daylight & rows.open[index];
                let rooms = !*daylight & rows.open[index] & built;
                if is_clad {
                    rows.clad_rooms[index] = rooms & !glass
                } else {
                    rows.rooms[index] = rooms
                }
                *daylight &= rows.clear[index];
            }
            budget.spend(20 * SIDE).await;
        }
        rows
    }

    /// One step of the fill. Rows on the north and south rim are too far out to matter, and stay as they are.
    pub(super) fn spread(&self, lit: &[u64], next: &mut [u64], turns_corners: bool) {
        let last = lit.len() - SIDE;
        let corner = if turns_corners { u64::MAX } else { 0 };
        for start in (0..=last).step_by(SIDE) {
            let layer = |rows: &[u64], start: usize| -> [u64; SIDE] { std::array::from_fn(|z| rows[start + z]) };
            let lower = start.saturating_sub(SIDE);
            let upper = (start + SIDE).min(last);
            let [here, below, above] = [start, lower, upper].map(|start| layer(lit, start));
            let [open, floor, ceiling] =
                [layer(&self.open, start), layer(&self.clear, start), layer(&self.clear, upper)];
            let lamps_above = layer(&self.lamps, upper);
            for z in 1..SIDE - 1 {
                let across = (here[z - 1] | here[z + 1]) & open[z];
                let along = here[z] | across & corner;
                let upright = below[z] & floor[z] | above[z] & (ceiling[z] | lamps_above[z]);
                next[start + z] = here[z] | across | (along << 1 | along >> 1 | upright) & open[z];
            }
        }
    }
}
