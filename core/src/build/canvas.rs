//! The layers of one chunk that hold anything but stone or air, while they are painted.

use std::ops::Range;

use glam::IVec2;
use multiversion::multiversion;

use crate::plan::{Column, Cover, MegachunkPlan};
use crate::space::{CHUNK_SIDE, ChunkPos, Window};
use crate::voxels::{Block, Chunk, LAYER, SECTION, Section};

/// Blocks of subsoil between the surface and the stone.
const SUBSOIL: i32 = 3;
/// Half blocks kept clear of leaves above a route.
const HEADROOM: i32 = 6;

/// Takes world coordinates, and ignores whatever lies outside its chunk.
pub(super) struct Canvas {
    pub(super) origin: IVec2,
    /// From the bottom of a section.
    heights: Range<i32>,
    sections: Vec<Box<[Block; SECTION]>>,
    columns: [Column; LAYER],
    /// For each z, a bit for each column that has a room.
    rooms: [u16; 16],
}

impl Canvas {
    /// The chunk's ground and water, with room to paint up to `top`.
    pub(super) fn with_ground(plan: &MegachunkPlan, at: ChunkPos, top: i32) -> Self {
        let origin = at.origin();
        let mut columns = [Column::default(); LAYER];
        for (row, z) in columns.chunks_mut(16).zip(0..) {
            row.copy_from_slice(&plan.columns_from(origin + IVec2::new(0, z))[..16]);
        }
        // One array for each quantity, so that a whole layer is decided by vector instructions.
        let (mut strata, mut highest) = (Strata::default(), 0);
        let surface_y = |column: &Column| (i32::from(column.ground) - 1) / 2;
        let tiers = plan.tiers_in(at);
        let floors = tiers.iter().map(|tier| tier.top / 2);
        let lowest = (columns.iter().map(surface_y).chain(floors).min().unwrap_or(0) - SUBSOIL).max(0);
        // A cliff of over 255 m within one chunk is cut off there, so that a layer is compared in bytes.
        let above_lowest = |y: i32| (y - lowest).clamp(0, u8::MAX.into()) as u8;
        for (i, column) in columns.iter().enumerate() {
            let material = if column.is_bridge() { column.subsoil } else { column.surface };
            strata.surfaces[i / 16][i % 16] =
                if column.ground % 2 == 1 && column.water == 0 { material.slab() } else { material };
            strata.subsoils[i / 16][i % 16] = column.subsoil;
            (strata.surface_y[i / 16][i % 16], strata.water_y[i / 16][i % 16]) =
                (above_lowest(surface_y(column)), above_lowest(column.water.into()));
            highest = highest.max(column.top() / 2).max(column.water.into());
        }
        let heights = lowest / 16 * 16..(top.max(highest + 2) / 16 * 16 + 16).min(plan.ceiling);
        let mut sections: Vec<_> = heights.clone().step_by(16).map(|_| Box::new([Block::AIR; SECTION])).collect();
        sections[0][..lowest as usize % 16 * LAYER].fill(Block::STONE);
        for y in lowest..=highest.min(lowest + i32::from(u8::MAX)) {
            lay(
                &strata,
                above_lowest(y),
                &mut sections[(y - heights.start) as usize / 16].as_chunks_mut().0[y as usize % 16],
            );
        }
        let mut canvas = Self { origin, heights, sections, columns, rooms: [0; 16] };
        for i in 0..LAYER {
            let column = canvas.columns[i];
            // Tiers build their own decks.
            if column.is_bridge() && tiers.is_empty() || column.topper != Block::AIR {
                canvas.raise_deck_and_topper(origin + IVec2::new(i as i32 % 16, i as i32 / 16), &column);
            }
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
        if column.topper.is_fitting() {
            self.set(at, (top + 1) / 2, column.topper);
        } else if column.topper != Block::AIR {
            self.pile(at, top / 2, top + 2, column.topper);
        }
    }

    pub(super) fn window(&self) -> Window {
        Window { first: self.origin, size: IVec2::splat(CHUNK_SIDE) }
    }

    /// The plan's column, if it is in the chunk.
    pub(super) fn column(&self, at: IVec2) -> Option<Column> {
        self.index(at).map(|index| self.columns[index])
    }

    #[inline]
    pub(super) fn note_a_room(&mut self, column: IVec2) {
        if let Some(index) = self.index(column) {
            self.rooms[index / 16] |= 1 << (index % 16);
        }
    }

    /// Air outside the chunk.
    pub(super) fn get(&self, column: IVec2, y: i32) -> Block {
        let index = self.index(column).filter(|_| self.heights.contains(&y));
        index.map_or(Block::AIR, |index| {
            self.sections[(y - self.heights.start) as usize / 16][(y as usize * LAYER + index) % SECTION]
        })
    }

    #[inline]
    pub(super) fn set(&mut self, column: IVec2, y: i32, block: Block) {
        self.fill(column, y..y + 1, block);
    }

    #[inline]
    pub(super) fn fill(&mut self, column: IVec2, ys: Range<i32>, block: Block) {
        if let Some(index) = self.index(column) {
            for y in ys.start.max(self.heights.start)..ys.end.min(self.heights.end) {
                *self.slot(index, y) = block;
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
            let below = self.columns[index];
            let (is_in_the_way, slot) = (below.cover.is_route() && 2 * y < below.top() + HEADROOM, self.slot(index, y));
            *slot = if *slot == Block::AIR && !is_in_the_way { block } else { *slot };
        }
    }

    #[inline]
    fn slot(&mut self, index: usize, y: i32) -> &mut Block {
        &mut self.sections[(y - self.heights.start) as usize / 16][(y as usize * LAYER + index) % SECTION]
    }

    #[inline]
    fn index(&self, column: IVec2) -> Option<usize> {
        let local = (column - self.origin).as_uvec2();
        (local.max_element() < CHUNK_SIDE as u32).then(|| (local.y * 16 + local.x) as usize)
    }

    pub(super) fn into_chunk(self) -> Chunk {
        let bedrock = std::iter::repeat_n(Section::Uniform(Block::STONE), self.heights.start as usize / 16);
        let is_built = |z: usize, x: usize| u16::from(self.columns[z * 16 + x].cover == Cover::Building);
        let built_on = std::array::from_fn(|z| (0..16).fold(0, |bits, x| bits | is_built(z, x) << x));
        let mut chunk = Chunk::new(bedrock.chain(self.sections.into_iter().map(Section::pack)), built_on);
        chunk.rooms = self.rooms;
        chunk
    }
}

/// What each column is made of, by z and x. Heights count from the lowest layer that is laid.
#[derive(Default)]
struct Strata {
    surfaces: [[Block; 16]; 16],
    subsoils: [[Block; 16]; 16],
    surface_y: [[u8; 16]; 16],
    water_y: [[u8; 16]; 16],
}

#[multiversion(targets("x86_64+avx2"))]
fn lay(strata: &Strata, y: u8, layer: &mut [Block; LAYER]) {
    for (i, block) in layer.iter_mut().enumerate() {
        let (surface, subsoil) = (strata.surfaces.as_flattened()[i], strata.subsoils.as_flattened()[i]);
        let surface_y = strata.surface_y.as_flattened()[i];
        let above = if y < strata.water_y.as_flattened()[i] { Block::WATER } else { Block::AIR };
        let below = if y < surface_y.saturating_sub(SUBSOIL as u8) { Block::STONE } else { subsoil };
        let other = if y < surface_y { below } else { above };
        *block = if y == surface_y { surface } else { other };
    }
}
