//! A cut through the real blocks.

use borough_core::{Atlas, BlockPos, Chunk, ChunkPos, Shape};
use rustc_hash::FxHashMap;

use crate::ink::{AIR, HALF, Mark};
use crate::view::{Cut, Kind, View};

/// More chunks than one row of the widest picture crosses.
const CHUNKS_KEPT: usize = 1024;

pub const LEGEND: &str = "# solid  _ slab  o glass  ~ water  : dirt  & leaves  / roof";

/// Row by row.
pub(super) fn paint(atlas: &mut Atlas, view: &View, cut: Cut) -> Vec<Mark> {
    let mut chunks: FxHashMap<ChunkPos, Chunk> = FxHashMap::default();
    let marks = cut.area.positions().map(|at| {
        let (point, position) = (cut.point(at), BlockPos::containing(cut.point(at)));
        if chunks.len() > CHUNKS_KEPT {
            chunks.clear();
        }
        let block = chunks.entry(position.chunk()).or_insert_with_key(|&at| atlas.chunk(at)).block(position);
        match block.shape() {
            Shape::Empty => AIR,
            Shape::Slab if view.kind == Kind::SliceY => Mark('_', block.colour()),
            Shape::Slab if view.scale == 1 => Mark(HALF, block.colour()),
            Shape::Slab if point.y - point.y.floor() > 0.5 => AIR,
            _ => Mark(block.glyph(), block.colour()),
        }
    });
    marks.collect()
}
