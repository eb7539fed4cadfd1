//! The columns of a plan.

use std::sync::Arc;

use borough_space::work::Budget;
use borough_space::{CHUNK_SIDE, MEGACHUNK_SIDE};
use borough_town::ground::{APRON, Cover, Draft, SIDE, Sheet};
use borough_town::land::Biome;
use wide::u8x16;

use crate::blocks::{Block, LAYER};

/// The ground at one (x, z), before trees and buildings.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Column {
    /// What it is used for.
    pub cover: Cover,
    /// Its climate.
    pub biome: Biome,
    /// The material on top: of the bridge, if there is one.
    pub surface: Block,
    pub(crate) subsoil: Block,
    /// A hedge, crop or parapet that stands one metre high on the surface, or a fitting.
    pub(crate) topper: Block,
    /// The top of the solid ground, in half blocks.
    pub ground: u16,
    /// The top of a bridge, in half blocks, or 0.
    pub(crate) deck: u16,
    /// The top of the water, in blocks, or 0.
    pub water: u16,
}

impl Column {
    #[inline]
    pub fn of(draft: &Draft) -> Self {
        let ground = draft.ground_halves();
        let column = draft.column;
        Self {
            cover: column.cover,
            biome: column.biome,
            surface: column.surface.into(),
            subsoil: column.subsoil.into(),
            topper: column.topper.map_or(Block::AIR, Block::from),
            ground,
            deck: draft.deck_halves(),
            water: if 2 * column.water > ground { column.water } else { 0 },
        }
    }

    /// The height at which one stands: on the bridge, on the ground, or on the bed of the water.
    pub fn height(self) -> f64 {
        f64::from(self.top()) / 2.0
    }

    /// Whether it is carried on a bridge.
    pub fn is_bridge(self) -> bool {
        self.deck > 0
    }

    /// [`Column::height`] in half blocks.
    pub fn top(self) -> i32 {
        self.ground.max(self.deck).into()
    }
}

/// The columns of one chunk, by z and x. One array for each field lets vector instructions read them all.
pub(crate) struct Columns {
    pub(crate) covers: [Cover; LAYER],
    biomes: [Biome; LAYER],
    pub surfaces: [Block; LAYER],
    pub(crate) subsoils: [Block; LAYER],
    pub(crate) toppers: [Block; LAYER],
    pub grounds: [u16; LAYER],
    pub(crate) decks: [u16; LAYER],
    pub(crate) waters: [u16; LAYER],
    /// Whether any of them is tended or bridged.
    pub(super) is_worked: bool,
}

impl Columns {
    pub(super) const BLANK: Self = Self {
        covers: [Cover::Wild; LAYER],
        biomes: [Biome::Plains; LAYER],
        surfaces: [Block::AIR; LAYER],
        subsoils: [Block::AIR; LAYER],
        toppers: [Block::AIR; LAYER],
        grounds: [0; LAYER],
        decks: [0; LAYER],
        waters: [0; LAYER],
        is_worked: false,
    };

    /// Those of a sheet's megachunk: for each chunk, row by row.
    pub(super) async fn of(sheet: &Sheet, budget: &Budget) -> Vec<Arc<Self>> {
        let mut chunks = Vec::new();
        let own = &sheet.drafts[(APRON * SIDE) as usize..][..(MEGACHUNK_SIDE * SIDE) as usize];
        for band in own.chunks((CHUNK_SIDE * SIDE) as usize) {
            add_band(band, &mut chunks);
            budget.spend(3 * band.len()).await;
        }
        chunks
    }

    #[inline]
    pub fn get(&self, index: usize) -> Column {
        Column {
            cover: self.covers[index],
            biome: self.biomes[index],
            surface: self.surfaces[index],
            subsoil: self.subsoils[index],
            topper: self.toppers[index],
            ground: self.grounds[index],
            deck: self.decks[index],
            water: self.waters[index],
        }
    }

    #[inline]
    pub(super) fn set(
        &mut self,
        index: usize,
        Column { cover, biome, surface, subsoil, topper, ground, deck, water }: Column,
    ) {
        self.covers[index] = cover;
        self.biomes[index] = biome;
        self.surfaces[index] = surface;
        self.subsoils[index] = subsoil;
        self.toppers[index] = topper;
        self.grounds[index] = ground;
        self.decks[index] = deck;
        self.waters[index] = water;
    }

    /// For each z, a bit for each column whose cover passes `test`.
    #[inline]
    pub(crate) fn covered(&self, test: impl Fn(Cover) -> bool) -> [u16; 16] {
        let rows = self.covers.as_chunks::<16>().0;
        std::array::from_fn(|z| u8x16::from(rows[z].map(|cover| u8::from(test(cover)) << 7)).to_bitmask() as u16)
    }
}

/// Adds the chunks of 16 whole rows of a sheet. It reads them in the order in which they lie in memory.
fn add_band(band: &[Draft], chunks: &mut Vec<Arc<Columns>>) {
    let first = chunks.len();
    chunks.resize_with(first + (MEGACHUNK_SIDE / CHUNK_SIDE) as usize, || Arc::new(Columns::BLANK));
    let mut added: Vec<&mut Columns> = chunks[first..].iter_mut().filter_map(Arc::get_mut).collect();
    for (z, row) in (0..16).zip(band.chunks(SIDE as usize)) {
        for (columns, run) in added.iter_mut().zip(row[APRON as usize..].as_chunks::<16>().0) {
            for (x, draft) in run.iter().enumerate() {
                columns.set(z * 16 + x, Column::of(draft));
            }
            columns.is_worked = columns.is_worked || run.iter().any(Draft::is_worked);
        }
    }
}
