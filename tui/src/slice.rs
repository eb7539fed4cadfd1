//! A cut through the real blocks. Each block is two characters wide, which makes it square.

use borough_core::{Atlas, Block, BlockPos, Chunk, ChunkPos, Shape};
use glam::IVec3;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use rustc_hash::FxHashMap;

use crate::ink::{Ink, Mark};
use crate::view::Kind;

const AIR: Mark = Mark(' ', [176, 206, 236]);
/// Characters at the left for the coordinate of each row.
const GUTTER: u16 = 4;

pub const LEGEND: &str = "# solid  _ slab  o glass  ~ water  : dirt  & leaves  / roof";

/// `middle` is the block in the middle of `area`.
pub fn draw(atlas: &mut Atlas, kind: Kind, middle: IVec3, area: Rect, ink: Ink, buffer: &mut Buffer) {
    let (right, down) = match kind {
        Kind::SliceX => (IVec3::Z, IVec3::NEG_Y),
        Kind::SliceY => (IVec3::X, IVec3::Z),
        Kind::SliceZ | Kind::Map => (IVec3::X, IVec3::NEG_Y),
    };
    let mut chunks: FxHashMap<ChunkPos, Option<Chunk>> = FxHashMap::default();
    for at in area.positions() {
        let across = (i32::from(at.x - area.x) - i32::from(area.width / 2)).div_euclid(2);
        let position =
            BlockPos::from(middle + right * across + down * (i32::from(at.y - area.y) - i32::from(area.height / 2)));
        let chunk = chunks.entry(position.chunk()).or_insert_with_key(|&at| atlas.megachunk(at.megachunk()).chunk(at));
        let block = chunk.as_ref().map_or(Block::EMPTY, |chunk| chunk.block(position));
        match block.shape() {
            Shape::Empty => ink.put(&mut buffer[at], AIR),
            Shape::Slab if kind != Kind::SliceY => {
                let half = if ink.is_unicode { '▄' } else { '_' };
                buffer[at].set_char(half).set_fg(ink.colour(block.colour())).set_bg(ink.colour(AIR.1));
            }
            Shape::Slab => ink.put(&mut buffer[at], Mark('_', block.colour())),
            _ => ink.put(&mut buffer[at], Mark(block.glyph(), block.colour())),
        }
        // Only the rows of one chunk row are needed at a time.
        if chunks.len() > 1024 {
            chunks.clear();
        }
    }
    for row in area.rows().filter(|_| kind != Kind::SliceY && area.width > 3 * GUTTER) {
        let y = middle.y - i32::from(row.y - area.y) + i32::from(area.height / 2);
        buffer.set_stringn(row.x, row.y, format!("{y:3} "), GUTTER.into(), ratatui::style::Style::reset());
    }
}
