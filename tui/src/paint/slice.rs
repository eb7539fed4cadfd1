//! A cut through the real blocks, with the smooth shells over them.

use borough_core::{Atlas, BlockPos, Bounds, Chunk, ChunkPos, Shape};
use glam::{DVec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::ink::{AIR, HALF, Mark, Rgb};
use crate::view::{Cut, Kind, View};

/// More chunks than one row of the widest picture crosses.
const CHUNKS_KEPT: usize = 1024;

pub const LEGEND: &str = "# solid  _ slab  o glass  ~ water  : dirt  & leaves  / roof  |-\\/ smooth shell";
const SHELL: Rgb = [255, 214, 64];

/// Row by row.
pub(super) fn paint(atlas: &mut Atlas, view: &View, cut: Cut) -> Vec<Mark> {
    let mut chunks: FxHashMap<ChunkPos, Chunk> = FxHashMap::default();
    let has_shells = atlas.scenario().has_smooth_walls();
    let marks = cut.area.positions().map(|at| {
        let point = cut.point(at);
        let position = BlockPos::containing(cut.point(at));
        if chunks.len() > CHUNKS_KEPT {
            chunks.clear();
        }
        let mut near = ChunkPos::covering(Bounds::around(point.xz(), Chunk::SHELL_REACH)).filter(|_| has_shells);
        let [min, max] = [point - cut.half_a_cell(), point + cut.half_a_cell()];
        if let Some(normal) = near.find_map(|at| chunks.entry(at).or_insert_with(|| atlas.chunk(at)).shell_in(min, max))
        {
            return Mark(stroke_across(cut.on_screen(normal)), SHELL);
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

/// For a line whose normal points so far right and so far down.
fn stroke_across(normal: DVec2) -> char {
    /// The tangent of the angle within which a line counts as level or upright.
    const NEARLY: f64 = 0.4;
    match normal.abs() {
        size if size.y <= NEARLY * size.x => '|',
        size if size.x <= NEARLY * size.y => '-',
        _ if normal.x * normal.y > 0.0 => '/',
        _ => '\\',
    }
}
