//! The shape of a tree or of what a player has built, from afar: four walls under a ridge.

use borough_space::Face;
use glam::DVec2;

use super::{TilePos, height_units};
use crate::blocks::Block;

/// In world coordinates.
pub(super) struct Solid {
    /// The ridge runs along the first side.
    pub(super) corners: [DVec2; 4],
    /// Of the foot, the eaves and the ridge.
    pub(super) heights: [f32; 3],
    /// 0 for a ridge between gables, 1 for a pyramid.
    pub(super) hip: f32,
    pub(super) wall: Block,
    pub(super) roof: Block,
}

/// A tree or a player's build, packed for a vertex shader to expand.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::NoUninit)]
#[repr(C)]
pub struct Prism {
    /// As (x, z) from its tile's corner, in 8,192ths of the tile's side, anticlockwise from above. The ridge runs along the first side.
    pub corners: [[i16; 2]; 4],
    /// Of its foot, its eaves and its ridge, in [`Tile::HEIGHT_UNIT`](super::Tile::HEIGHT_UNIT)s.
    pub heights: [u16; 3],
    /// From 0 for a ridge between gables to 256 for a pyramid.
    pub hip: u16,
    /// As sRGB, and a spare byte.
    pub wall: [u8; 4],
    /// As sRGB, and a spare byte.
    pub roof: [u8; 4],
}

impl Prism {
    /// Only the crown of a tree ends in a point.
    pub fn is_a_tree(self) -> bool {
        self.hip == 256
    }

    pub(super) fn new(tile: TilePos, solid: &Solid) -> Self {
        let with = |[red, green, blue]: [u8; 3]| [red, green, blue, 0];
        Self {
            corners: solid.corners.map(|corner| tile.place(corner)),
            heights: solid.heights.map(height_units),
            hip: (solid.hip * 256.0) as u16,
            wall: with(solid.wall.mean_colour(Face::North)),
            roof: with(solid.roof.mean_colour(Face::Up)),
        }
    }
}
