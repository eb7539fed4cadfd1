//! The layers of one chunk that hold anything but stone or air, while they are painted.

use std::ops::Range;

use glam::IVec2;

use crate::plan::{Column, Cover, MegachunkPlan};
use crate::space::{CHUNK_SIDE, ChunkPos, WORLD_HEIGHT};
use crate::voxels::{Block, Chunk, LAYER, SECTION, Section};

/// Blocks of subsoil between the surface and the stone.
const SUBSOIL: i32 = 3;
/// Half blocks kept clear of leaves above a route.
const HEADROOM: i32 = 6;

/// Takes world coordinates, and ignores whatever lies outside its chunk.
pub(super) struct Canvas {
    pub(super) origin: IVec2,
    /// Whole sections.
    heights: Range<i32>,
    blocks: Vec<Block>,
    columns: [Column; LAYER],
}

impl Canvas {
    /// The chunk's ground and water, with room to paint up to `top`.
    pub(super) fn with_ground(plan: &MegachunkPlan, at: ChunkPos, top: i32) -> Self {
        let origin = at.origin();
        let columns: [Column; LAYER] =
            std::array::from_fn(|i| plan.column(origin + IVec2::new(i as i32 % 16, i as i32 / 16)));
        let surface_y = columns.map(|column| ((column.ground - 1) / 2) as u8);
        let lowest = (i32::from(surface_y.into_iter().min().unwrap_or(0)) - SUBSOIL).max(0);
        let highest = columns.iter().map(|column| (column.top() / 2).max(column.water.into())).max().unwrap_or(0);
        let heights = lowest / 16 * 16..(top.max(highest + 2) / 16 * 16 + 16).min(WORLD_HEIGHT);

        // One array for each quantity, so that a whole layer is decided by vector instructions.
        let surfaces = columns.map(|column| {
            let material = if column.is_bridge() { column.subsoil } else { column.surface };
            if column.ground % 2 == 1 && column.water == 0 { material.slab() } else { material }
        });
        let (subsoils, waters) = (columns.map(|column| column.subsoil), columns.map(|column| column.water));
        let subsoil_y = surface_y.map(|y| y.saturating_sub(SUBSOIL as u8));
        let mut blocks = vec![Block::STONE; (lowest - heights.start) as usize * LAYER];
        blocks.resize(heights.len() * LAYER, Block::AIR);
        for (layer, y) in blocks.as_chunks_mut::<LAYER>().0[(lowest - heights.start) as usize..]
            .iter_mut()
            .zip(lowest as u8..=highest as u8)
        {
            for i in 0..LAYER {
                let above = if y < waters[i] { Block::WATER } else { Block::AIR };
                let below = if y < subsoil_y[i] { Block::STONE } else { subsoils[i] };
                let other = if y < surface_y[i] { below } else { above };
                layer[i] = if y == surface_y[i] { surfaces[i] } else { other };
            }
        }
        let mut canvas = Self { origin, heights, blocks, columns };
        for (i, column) in
            columns.iter().enumerate().filter(|(_, column)| column.is_bridge() || column.topper != Block::AIR)
        {
            canvas.raise_deck_and_topper(origin + IVec2::new(i as i32 % 16, i as i32 / 16), column);
        }
        canvas
    }

    fn raise_deck_and_topper(&mut self, at: IVec2, column: &Column) {
        let top = column.top();
        if column.is_bridge() {
            let y = (top - 1) / 2;
            if column.surface != Block::PLANKS {
                self.set(at, y - 1, Block::MASONRY);
            }
            self.pile(at, y, top, column.surface);
        }
        if column.topper != Block::AIR {
            self.pile(at, top / 2, top + 2, column.topper);
        }
    }

    #[inline]
    pub(super) fn set(&mut self, column: IVec2, y: i32, block: Block) {
        self.fill(column, y..y + 1, block);
    }

    #[inline]
    pub(super) fn fill(&mut self, column: IVec2, ys: Range<i32>, block: Block) {
        if let Some(index) = self.index(column) {
            for y in ys.start.max(self.heights.start)..ys.end.min(self.heights.end) {
                self.blocks[(y - self.heights.start) as usize * LAYER + index] = block;
            }
        }
    }

    /// Fills from the block at `from` up to `top`, which is in half blocks and so may end in a slab.
    pub(super) fn pile(&mut self, column: IVec2, from: i32, top: i32, material: Block) {
        self.fill(column, from..top / 2, material);
        if top % 2 == 1 {
            self.set(column, top / 2, material.slab());
        }
    }

    /// Sets a block only in the air, and not where people walk.
    #[inline]
    pub(super) fn sprout(&mut self, column: IVec2, y: i32, block: Block) {
        if let Some(index) = self.index(column).filter(|_| self.heights.contains(&y)) {
            let (below, slot) =
                (&self.columns[index], &mut self.blocks[(y - self.heights.start) as usize * LAYER + index]);
            if *slot == Block::AIR && !(below.cover.is_route() && 2 * y < below.top() + HEADROOM) {
                *slot = block;
            }
        }
    }

    #[inline]
    fn index(&self, column: IVec2) -> Option<usize> {
        let local = (column - self.origin).as_uvec2();
        (local.max_element() < CHUNK_SIDE as u32).then(|| (local.y * 16 + local.x) as usize)
    }

    pub(super) fn into_chunk(self) -> Chunk {
        let (first, painted) = (self.heights.start as usize / 16, self.blocks.as_chunks::<SECTION>().0);
        let section = |index: usize| match index.checked_sub(first) {
            None => Section::Uniform(Block::STONE),
            Some(index) => painted.get(index).map_or(Section::Uniform(Block::AIR), Section::pack),
        };
        let is_built = |z: usize, x: usize| u16::from(self.columns[z * 16 + x].cover == Cover::Building);
        let built_on = std::array::from_fn(|z| (0..16).fold(0, |bits, x| bits | is_built(z, x) << x));
        Chunk { sections: std::array::from_fn(section), built_on }
    }
}
