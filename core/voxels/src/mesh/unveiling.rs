//! The blocks that are left to be meshed where shells stand for the others.

use std::borrow::Cow;

use borough_space::{BlockPos, CHUNK_SIDE, ChunkPos, indices};
use glam::IVec2;

use crate::blocks::{Block, Chunk};
use crate::plan::{Column, MegachunkPlan};

/// Copies of nine chunks without their hidden blocks, as far as the mesh of the middle one reads them. Unless the buildings
/// are open, their rooms go too.
pub(super) fn without_hidden_blocks<'a>(
    at: ChunkPos,
    chunks: [&'a Chunk; 9],
    plan: &MegachunkPlan,
    is_open: bool,
) -> [Cow<'a, Chunk>; 9] {
    let mut shown = chunks.map(Cow::Borrowed);
    for column in indices(IVec2::NEG_ONE, IVec2::splat(CHUNK_SIDE)) {
        let index = place_among_nine(column);
        let local = column & (CHUNK_SIDE - 1);
        let Some((cladding, span)) = chunks[index].cladding.as_ref().map(|it| (it, it.span(column))) else { continue };
        let rooms = if is_open && !span.rooms().is_empty() { span.rooms() } else { span.ys().end..span.ys().end };
        let is_beside_water = span.is_grounded && span.rooms().is_empty();
        let water = is_beside_water
            .then(|| lowest_ground_beside(at, chunks, plan, column))
            .flatten()
            .map_or(0, |(_, it)| it.water.into());
        for hidden in [span.ys().start..rooms.start, rooms.end..span.ys().end].into_iter().filter(|ys| !ys.is_empty()) {
            shown[index].to_mut().overwrite(local, hidden.clone(), Block::AIR);
            shown[index].to_mut().overwrite(local, hidden.start..hidden.end.min(water), Block::WATER);
        }
        for y in
            cladding.turned_in(column).iter().flat_map(|ys| ys.start.max(span.ys().start)..ys.end.min(span.ys().end))
        {
            let block = chunks[index].block(BlockPos::new(local.x, y, local.y));
            shown[index].to_mut().overwrite(local, y..y + 1, block);
        }
    }
    shown
}

/// For a column that counts from the corner of the middle chunk.
pub(super) fn place_among_nine(column: IVec2) -> usize {
    let place = (column + CHUNK_SIDE) / CHUNK_SIDE;
    (3 * place.y + place.x) as usize
}

/// Of the eight columns around one, the lowest on which no shell stands. One that shares a side with it comes first.
pub(super) fn lowest_ground_beside(
    at: ChunkPos,
    chunks: [&Chunk; 9],
    plan: &MegachunkPlan,
    column: IVec2,
) -> Option<(IVec2, Column)> {
    let is_open = |other: &IVec2| {
        chunks[place_among_nine(*other)].cladding.as_ref().is_none_or(|it| !it.span(*other).is_grounded)
    };
    let others = indices(column - 1, column + 1)
        .filter(is_open)
        .filter_map(|other| Some((other, plan.column_near(at.origin() + other)?)));
    others.min_by_key(|(other, it)| (other.distance_squared(column), it.ground))
}
