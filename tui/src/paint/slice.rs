//! A cut through the real blocks. Each block is two characters wide, which makes it square.

use borough_core::{Atlas, BlockPos, Chunk, ChunkPos, Shape};
use glam::{IVec2, IVec3};
use ratatui::layout::Rect;
use rustc_hash::FxHashMap;

use crate::ink::{AIR, HALF, Mark};
use crate::view::Kind;

/// More chunks than one row of the widest picture crosses.
const CHUNKS_KEPT: usize = 1024;

pub const LEGEND: &str = "# solid  _ slab  o glass  ~ water  : dirt  & leaves  / roof";

/// The marks of `area`, row by row, with the block at `column` and `y` in its middle.
pub(super) fn paint(atlas: &mut Atlas, kind: Kind, column: IVec2, y: i32, area: Rect) -> Vec<Mark> {
    let (right, down) = match kind {
        Kind::SliceX => (IVec3::Z, IVec3::NEG_Y),
        Kind::SliceY => (IVec3::X, IVec3::Z),
        Kind::SliceZ | Kind::Map => (IVec3::X, IVec3::NEG_Y),
    };
    let mut chunks: FxHashMap<ChunkPos, Chunk> = FxHashMap::default();
    let marks = area.positions().map(|at| {
        let across = (i32::from(at.x - area.x) - i32::from(area.width / 2)).div_euclid(2);
        let below = i32::from(at.y - area.y) - i32::from(area.height / 2);
        let position = BlockPos::from(IVec3::new(column.x, y, column.y) + right * across + down * below);
        if chunks.len() > CHUNKS_KEPT {
            chunks.clear();
        }
        let block = chunks.entry(position.chunk()).or_insert_with_key(|&at| atlas.chunk(at)).block(position);
        match block.shape() {
            Shape::Empty => AIR,
            Shape::Slab => Mark(if kind == Kind::SliceY { '_' } else { HALF }, block.colour()),
            _ => Mark(block.glyph(), block.colour()),
        }
    });
    marks.collect()
}
