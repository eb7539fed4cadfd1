//! What a building looks like from too far to tell its blocks apart.

use super::palette::Palette;
use super::styles::hall_materials;
use crate::city::{Building, Style};
use crate::scenario::Use;
use crate::voxels::Block;

/// The materials are the building's own. The roof is its style's most usual one.
pub(crate) struct Likeness {
    pub(crate) wall: Block,
    pub(crate) roof: Block,
    /// From the eaves to the ridge, in metres.
    pub(crate) rise: f32,
    /// 0 for a ridge between gables, 1 for a pyramid.
    pub(crate) hip: f32,
    /// The share of a wall's columns that have windows.
    pub(crate) glazing: f32,
}

impl Likeness {
    pub(crate) fn of(building: &Building, purpose: Use) -> Self {
        let palette = Palette::of(building.biome, &mut building.chance.clone());
        let flat = |wall, roof, glazing| Self { wall, roof, rise: 0.0, hip: 0.0, glazing };
        let pitched = |wall, rise, hip| Self { wall, roof: palette.roof, rise, hip, glazing: 0.4 };
        match building.style {
            Style::Cottage => pitched(palette.rustic_wall, 3.5, 0.0),
            Style::Villa => flat(palette.town_wall, Block::PAVEMENT, 0.55),
            Style::Tower => flat(palette.cladding, Block::ROOFING, if purpose == Use::Office { 0.95 } else { 0.66 }),
            Style::Hall => {
                let (wall, _, roof) = hall_materials(purpose, &palette);
                Self { roof, ..pitched(wall, 3.5, 0.5) }
            }
            _ if !palette.is_wet => flat(palette.town_wall, Block::SANDSTONE, 0.4),
            Style::Terrace => pitched(palette.town_wall, 3.0, 0.0),
            Style::Shop => pitched(palette.town_wall, 3.0, 0.8),
            Style::Courtyard => pitched(palette.town_wall, 4.0, 0.0),
        }
    }
}
