//! The layers of one chunk that hold anything but stone or air, while they are painted.

use std::ops::Range;
use std::sync::Arc;

use borough_space::{CHUNK_SIDE, ChunkPos, Window};
use borough_town::ground::Cover;
use glam::IVec2;

use super::cladding::Survey;
use super::strata::Strata;
use crate::blocks::{Block, Chunk, Hollows, LAYER, SECTION, Section};
use crate::plan::{Column, Columns, MegachunkPlan};

/// Half blocks kept clear of leaves above a route.
const HEADROOM: i32 = 6;

/// Takes world coordinates, and ignores whatever lies outside its chunk.
pub(super) struct Canvas {
    pub(super) origin: IVec2,
    /// From the bottom of a section.
    heights: Range<i32>,
    /// As far up as anything has been painted.
    sections: Vec<Box<[Block; SECTION]>>,
    columns: Arc<Columns>,
    /// For each z, a bit for each column that has a room.
    rooms: [u16; 16],
    /// The same for each column that people walk or drive on.
    routes: [u16; 16],
    hollows: Option<Box<Hollows>>,
    /// If its walls are smooth, and anything may have a shell.
    pub(super) survey: Option<Box<Survey>>,
}

impl Canvas {
    /// The chunk's ground and water, with room to paint up to `top`.
    pub(super) fn with_ground(plan: &MegachunkPlan, at: ChunkPos, top: i32) -> Self {
        let origin = at.origin();
        let columns = plan.columns_of(at);
        let tiers = plan.tiers_in(at);
        let strata = Strata::of(&columns, tiers.iter().map(|tier| tier.top / 2).min());
        let Strata { lowest, highest, .. } = strata;
        let heights = lowest / 16 * 16..(top.max(highest + 2) / 16 * 16 + 16).min(plan.ceiling);
        let mut sections: Vec<_> =
            (heights.start..=highest).step_by(16).map(|_| Box::new([Block::AIR; SECTION])).collect();
        sections[0][..lowest as usize % 16 * LAYER].fill(Block::STONE);
        for y in lowest..=highest.min(lowest + i32::from(u8::MAX)) {
            strata.lay(
                (y - lowest) as u8,
                &mut sections[(y - heights.start) as usize / 16].as_chunks_mut().0[y as usize % 16],
            );
        }
        let routes = columns.covered(Cover::is_route);
        let mut canvas =
            Self { origin, heights, sections, columns, rooms: [0; 16], routes, hollows: None, survey: None };
        if strata.has_more {
            for i in 0..LAYER {
                let column = canvas.columns.get(i);
                // Tiers build their own decks.
                if column.is_bridge() && tiers.is_empty() || column.topper != Block::AIR {
                    canvas.raise_deck_and_topper(origin + IVec2::new(i as i32 % 16, i as i32 / 16), &column);
                }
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
        self.index(at).map(|index| self.columns.get(index))
    }

    #[inline]
    pub(super) fn note_a_room(&mut self, column: IVec2, heights: Range<i32>) {
        if let Some(index) = self.index(column) {
            self.rooms[index / 16] |= 1 << (index % 16);
            if let Some(survey) = &mut self.survey {
                survey.note_rooms(index, heights.clone());
            }
            self.hollows.get_or_insert_with(Box::default).set(index, heights);
        }
    }

    /// Air outside the chunk.
    pub(super) fn get(&self, column: IVec2, y: i32) -> Block {
        let index = self.index(column).filter(|_| self.heights.contains(&y));
        let block = |index: usize| {
            Some(self.sections.get((y - self.heights.start) as usize / 16)?[(y as usize * LAYER + index) % SECTION])
        };
        index.and_then(block).unwrap_or(Block::AIR)
    }

    #[inline]
    pub(super) fn set(&mut self, column: IVec2, y: i32, block: Block) {
        self.fill(column, y..y + 1, block);
    }

    #[inline]
    pub(super) fn fill(&mut self, column: IVec2, ys: Range<i32>, block: Block) {
        if let Some(index) = self.index(column) {
            if let Some(survey) = &mut self.survey {
                survey.note(index, &ys);
            }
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
        self.sprout_row(column, y, 1, block);
    }

    /// The same eastward from `first`, in each column that has a bit of `places`.
    #[inline]
    pub(super) fn sprout_row(&mut self, first: IVec2, y: i32, places: u16, block: Block) {
        let local = first - self.origin;
        if !(0..CHUNK_SIDE).contains(&local.y) || local.x.abs() >= CHUNK_SIDE || !self.heights.contains(&y) {
            return;
        }
        let z = local.y as usize;
        let mut places = (u64::from(places) << (local.x + 16) >> 16) as u16;
        if places & self.routes[z] != 0 {
            let is_low = |x: &usize| 2 * y < self.columns.get(z * 16 + x).top() + HEADROOM;
            places &= !((0..16).filter(is_low).fold(0, |bits, x| bits | 1 << x) & self.routes[z]);
        }
        let row: &mut [Block; 16] = &mut self.section(y).as_chunks_mut().0[y as usize % 16 * 16 + z];
        // Without a branch, this becomes vector instructions.
        for (x, slot) in row.iter_mut().enumerate() {
            *slot = if (places & 1 << x != 0) & (*slot == Block::AIR) { block } else { *slot };
        }
    }

    #[inline]
    fn slot(&mut self, index: usize, y: i32) -> &mut Block {
        &mut self.section(y)[(y as usize * LAYER + index) % SECTION]
    }

    #[inline]
    fn section(&mut self, y: i32) -> &mut [Block; SECTION] {
        let index = (y - self.heights.start) as usize / 16;
        if index >= self.sections.len() {
            self.grow(index + 1);
        }
        &mut self.sections[index]
    }

    #[cold]
    fn grow(&mut self, count: usize) {
        self.sections.resize_with(count, || Box::new([Block::AIR; SECTION]));
    }

    #[inline]
    fn index(&self, column: IVec2) -> Option<usize> {
        let local = (column - self.origin).as_uvec2();
        (local.max_element() < CHUNK_SIDE as u32).then(|| (local.y * 16 + local.x) as usize)
    }

    /// `bare` is the heights at which its rooms lack their interiors.
    pub(super) fn into_chunk(self, bare: Range<i32>) -> Chunk {
        let bedrock = std::iter::repeat_n(Section::Uniform(Block::STONE), self.heights.start as usize / 16);
        let built_on = self.columns.covered(|cover| cover == Cover::Building);
        let mut chunk = Chunk::new(bedrock.chain(self.sections.into_iter().map(Section::pack)), built_on);
        chunk.rooms = self.rooms;
        chunk.hollows = (!bare.is_empty()).then(|| self.hollows.unwrap_or_default());
        chunk.bare = bare;
        chunk
    }
}
