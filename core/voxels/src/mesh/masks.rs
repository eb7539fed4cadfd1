//! One section and its margin as rows of bits.

use std::ops::Range;

use borough_space::{CHUNK_SIDE, indices};
use glam::IVec2;
use multiversion::multiversion;

use super::around::{Around, SIDES};
use crate::blocks::{Block, Chunk, Cladding, Kinds, Layer};

/// A section's side with one block of margin at each end.
pub(super) const PADDED: usize = 18;

/// For each z, one bit for each block of the row that runs east. Row 0 and bit 0 are the margin.
/// Two spare rows let four be loaded at once from any z.
pub(super) type Rows = [u32; PADDED + 2];

/// Indexed by height, with the margin first. One list for each kind lets vector instructions take a whole layer.
pub(super) struct Masks {
    /// What is opaque in each half block: the lower half of a layer, then its upper half.
    pub(super) halves: [Rows; 2 * PADDED],
    pub(super) glass: [Rows; PADDED],
    pub(super) water: [Rows; PADDED],
    /// For each layer and z, a bit for each block whose faces something finer covers. It has no margin along x and z.
    pub(super) unseen: [[u16; 16]; PADDED],
    /// The layers that may have a face. Only they and the next on each side are read.
    pub(super) filled: Range<usize>,
}

impl Default for Masks {
    fn default() -> Self {
        Self {
            halves: [Rows::default(); 2 * PADDED],
            glass: Default::default(),
            water: Default::default(),
            unseen: Default::default(),
            filled: 0..0,
        }
    }
}

impl Masks {
    /// Those that are filled, and the next on each side.
    #[inline]
    pub(super) fn layers_read(&self) -> Range<usize> {
        if self.filled.is_empty() { 0..0 } else { self.filled.start - 1..self.filled.end + 1 }
    }

    /// Marks some blocks of a column as unseen, as far as they lie in `section`.
    pub(super) fn hide(&mut self, column: IVec2, ys: Range<i32>, section: usize) {
        let first = 16 * section as i32;
        for y in ys.start.max(first)..ys.end.min(first + 16) {
            self.unseen[(y + 1 - first) as usize][column.y as usize] |= 1 << column.x;
        }
    }
}

/// The blocks right under smooth ground that runs on to every side, or into a sealed building.
pub(super) fn covered_ground(around: Around<'_>, is_open: bool) -> Vec<(IVec2, Range<i32>)> {
    /// Blocks below a surface's bed that the steepest smooth slope can bare.
    const DEPTH: i32 = 2;
    let covered = |column: IVec2| {
        let surface = around.surfaces_in(column).next()?;
        let ys = surface.bed() / 2 - DEPTH..surface.y() + 1;
        let is_closed = |side: usize| {
            around.runs_on(column, surface, side) || !is_open && around.has_a_shell_on(column + SIDES[side].0)
        };
        let is_solid = (ys.start - 1..surface.y()).all(|y| around.block(column, y).is_opaque());
        (is_solid && (0..4).all(is_closed)).then_some((column, ys))
    };
    indices(IVec2::ZERO, IVec2::splat(15)).filter(|_| around.chunks[4].surfaces.is_some()).filter_map(covered).collect()
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
pub(super) fn read(masks: &mut Masks, chunks: [&Chunk; 9], section: usize) {
    let is_filled = |layer: &usize| !chunks[4].layer(section * 16 + layer - 1).is_all(Block::AIR);
    // A whole cube of any material is as good as stone, but only stone is common enough to look for.
    let is_buried = |layer: &usize| {
        let y = section * 16 + layer - 1;
        let is_stone = |chunk: usize, y: usize| chunks[chunk].layer(y).is_all(Block::STONE);
        is_stone(4, y + 1)
            && [1, 3, 4, 5, 7].into_iter().all(|chunk| is_stone(chunk, y))
            && is_stone(4, y.saturating_sub(1))
    };
    let top = (1..=16).rfind(is_filled).unwrap_or(0);
    masks.filled = (1..=top).find(|layer| !is_buried(layer)).unwrap_or(top + 1)..top + 1;
    for layer in masks.layers_read() {
        let [low, high, glass, water] = rows_at(chunks, section, layer, |blocks| {
            let Kinds { low, high, glass, water, .. } = Kinds::of(blocks);
            [low, high, glass, water]
        });
        masks.halves[2 * layer] = low;
        masks.halves[2 * layer + 1] = high;
        masks.glass[layer] = glass;
        masks.water[layer] = water;
    }
}

/// Empties the half blocks whose place a surface takes.
pub(super) fn leave_out_surfaces(masks: &mut Masks, around: Around<'_>, section: usize) {
    let first = 32 * section as i32 - 2;
    for column in indices(IVec2::NEG_ONE, IVec2::splat(16)) {
        for surface in around.surfaces_in(column) {
            for half in (surface.bed() - first).max(0)..(i32::from(surface.top) - first).min(2 * PADDED as i32) {
                masks.halves[half as usize][(column.y + 1) as usize] &= !(1 << (column.x + 1));
            }
        }
    }
}

/// One layer of a section with its margin, for each kind of block that `sort` tells apart in a row.
#[inline(always)]
pub(super) fn rows_at<const KINDS: usize>(
    chunks: [&Chunk; 9],
    section: usize,
    layer: usize,
    sort: impl Fn([Block; 16]) -> [u16; KINDS],
) -> [Rows; KINDS] {
    let y = (section * 16 + layer) as i32 - 1;
    let layers: [Layer<'_>; 9] =
        std::array::from_fn(|i| if y < 0 { Layer::Uniform(Block::STONE) } else { chunks[i].layer(y as usize) });
    let kinds = |blocks| sort(blocks).map(u32::from);
    let mut rows = [Rows::default(); KINDS];
    for (z, row) in [(0, layers[1].row(15)), (17, layers[7].row(0))] {
        for (rows, bits) in rows.iter_mut().zip(kinds(row)) {
            rows[z] = bits << 1;
        }
    }
    for z in 0..16 {
        for (rows, bits) in rows.iter_mut().zip(kinds(layers[4].row(z))) {
            rows[z + 1] = bits << 1;
        }
    }
    let west = kinds(layers[3].column(15));
    let east = kinds(layers[5].column(0));
    let corners = [layers[0].block(15, 15), layers[2].block(0, 15), layers[6].block(15, 0), layers[8].block(0, 0)];
    let corners = kinds(std::array::from_fn(|i| corners[i % 4]));
    for (kind, rows) in rows.iter_mut().enumerate() {
        for z in 0..16 {
            rows[z + 1] |= u32::from(west[kind] & 1 << z != 0) | u32::from(east[kind] & 1 << z != 0) << 17;
        }
        rows[0] |= corners[kind] & 1 | (corners[kind] & 2) << 16;
        rows[17] |= corners[kind] >> 2 & 1 | (corners[kind] & 8) << 14;
    }
    rows
}

/// Marks what lies under sealed buildings, where nobody can see it.
pub(super) fn hide_foundations(masks: &mut Masks, cladding: &Cladding, section: usize) {
    for column in indices(IVec2::ZERO, IVec2::splat(CHUNK_SIDE - 1)) {
        let span = cladding.span(column);
        if span.is_grounded && cladding.turned_in(column).is_empty() {
            masks.hide(column, span.ys().start - FOUNDATION..span.ys().start, section);
        }
    }
}

/// Blocks under a floor that a shell is sure to close in. A tunnel may lie deeper.
const FOUNDATION: i32 = 2;
