//! The one shape of the far view: four walls under a ridge.

use borough_space::Face;
use glam::DVec2;

use super::{TilePos, height_units};
use crate::blocks::Block;

/// A building's wing or a tree, in world coordinates.
pub(super) struct Solid {
    /// The ridge runs along the first side.
    pub(super) corners: [DVec2; 4],
    /// Of the foot, the eaves and the ridge.
    pub(super) heights: [f32; 3],
    /// 0 for a ridge between gables, 1 for a pyramid.
    pub(super) hip: f32,
    pub(super) wall: Block,
    pub(super) roof: Block,
    /// The share of a wall's columns that have windows.
    pub(super) glazing: f32,
}

/// A building's wing or a tree, packed for a vertex shader to expand.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::NoUninit)]
#[repr(C)]
pub struct Prism {
    /// As (x, z) from its tile's corner, in 8,192ths of the tile's side, anticlockwise from above. The ridge runs along the first side.
    pub corners: [[i16; 2]; 4],
    /// Of its foot, its eaves and its ridge, in [`Tile::HEIGHT_UNIT`](super::Tile::HEIGHT_UNIT)s.
    pub heights: [u16; 3],
    /// From 0 for a ridge between gables to 256 for a pyramid.
    pub hip: u16,
    /// As sRGB, and then the share of the walls' columns that have windows.
    pub wall: [u8; 4],
    /// As sRGB, and a spare byte.
    pub roof: [u8; 4],
}

impl Prism {
    pub(super) fn new(tile: TilePos, solid: &Solid) -> Self {
        let placed = |corner: DVec2| (corner - tile.origin().as_dvec2()) * 8192.0 / f64::from(tile.side());
        let with = |[red, green, blue]: [u8; 3], share: f32| [red, green, blue, (share * 255.0) as u8];
        Self {
            corners: solid.corners.map(|corner| placed(corner).round().as_i16vec2().to_array()),
            heights: solid.heights.map(height_units),
            hip: (solid.hip * 256.0) as u16,
            wall: with(solid.wall.mean_colour(Face::North), solid.glazing),
            roof: with(solid.roof.mean_colour(Face::Up), 0.0),
        }
    }
}
