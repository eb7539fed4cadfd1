//! Buildings as they are seen from afar: their rooms count as solid and their windows as opaque, so nothing is meshed
//! that only a look through a window would show.

use borough_space::{CHUNK_SIDE, Face, indices};
use glam::IVec2;

use super::around::Around;
use super::masks::{Masks, PADDED, Rows};
use super::{GROUPS, Groups};
use crate::blocks::Block;

/// Whether a mesh shows what lies inside buildings.
#[derive(Clone, Copy, PartialEq)]
pub enum Rooms {
    Open,
    /// Unless its chunk has its interiors or has been edited.
    Sealed,
}

/// Makes a section's rooms and glass opaque. The open rooms of a neighbour stay empty, and so get a far wall.
pub(super) fn fill_rooms(masks: &mut Masks, around: Around<'_>, section: usize) {
    // A column's bit is flipped in the layer where its rooms begin, and again where they end.
    let mut flips = [Rows::default(); PADDED + 1];
    let layer_of = |y: i32| (y + 1 - 16 * section as i32).clamp(0, PADDED as i32) as usize;
    for column in indices(IVec2::NEG_ONE, IVec2::splat(CHUNK_SIDE)) {
        let Some(hollows) = &around.chunk(column).hollows else { continue };
        let heights = hollows.of(column);
        for y in [heights.start, heights.end] {
            flips[layer_of(y)][(column.y + 1) as usize] ^= 1 << (column.x + 1);
        }
    }
    let mut rooms = Rows::default();
    for (layer, flips) in flips.iter().enumerate().take(PADDED) {
        for (z, row) in rooms.iter_mut().enumerate() {
            *row ^= flips[z];
            let solid = *row | std::mem::take(&mut masks.glass[layer][z]);
            masks.halves[2 * layer][z] |= solid;
            masks.halves[2 * layer + 1][z] |= solid;
        }
    }
}

/// Moves the windows to the opaque quads. The air of a room, as a doorway shows it, becomes a window too.
pub(super) fn shut_windows(groups: &mut Groups) {
    let (opaque, translucent) = groups.split_at_mut(GROUPS - 1);
    let is_water = |layer: u8| layer / 2 == Block::WATER.layer(Face::Up) / 2;
    for quad in translucent[0].extract_if(.., |quad| !is_water(quad.layer())) {
        let (face, ..) = quad.geometry();
        opaque[face as usize].push(quad.with_layer(Block::GLASS.layer(face)));
    }
}
