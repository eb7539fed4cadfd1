//! What one building is made of, by its style and its climate.

use super::design::Covering;
use crate::land::Biome;
use crate::layout::{Palette, Rhythm, RoofShape, Style};
use crate::space::Chance;
use crate::voxels::Block;

pub(super) struct Materials {
    pub(super) wall: Block,
    pub(super) trim: Block,
    pub(super) fascia: Block,
    pub(super) rhythm: Option<Rhythm>,
    style: Style,
    palette: Palette,
    deck: Block,
}

impl Materials {
    pub(super) fn choose(style: Style, biome: Biome, chance: &mut Chance) -> Self {
        let palette = Palette::of(biome, chance);
        let wall = match style {
            Style::Cottage | Style::Villa => palette.rustic_wall,
            Style::Tower => palette.cladding,
            Style::Church => palette.stone,
            Style::Hall | Style::Station => chance.pick(&[Block::SANDSTONE, Block::BRICK, Block::YELLOW_BRICK]),
            Style::Works => chance.pick(&[Block::BRICK, Block::BROWN_BRICK]),
            _ => palette.town_wall,
        };
        let trim = match wall {
            Block::STEEL | Block::BLUE_PANEL | Block::CONCRETE => Block::STEEL,
            _ if wall == palette.trim => Block::MASONRY,
            _ => palette.trim,
        };
        let rhythms = style.facade().rhythms;
        let deck = if palette.is_wet {
            chance.pick(&[Block::ROOFING, Block::ROOFING, Block::GRAVEL, Block::KERB])
        } else {
            Block::SANDSTONE
        };
        Self {
            wall,
            trim,
            fascia: palette.awning,
            rhythm: (!rhythms.is_empty()).then(|| chance.pick(rhythms)),
            style,
            palette,
            deck,
        }
    }

    /// Where it does not rain, only public buildings have pitched roofs.
    pub(super) fn adapted(&self, roof: Covering) -> Covering {
        let is_public = self.style.facade().is_hall || self.style == Style::Hall;
        if self.palette.is_wet || is_public { roof } else { Covering::FLAT }
    }

    pub(super) fn roofing(&self, shape: RoofShape) -> Block {
        match (shape, self.style) {
            (RoofShape::Flat, _) => self.deck,
            (RoofShape::Pyramidal | RoofShape::Dome, _) | (RoofShape::Round, Style::Station) => Block::COPPER,
            (RoofShape::Mansard, _) | (_, Style::Works | Style::Station) => Block::SLATE,
            _ => self.palette.roof,
        }
    }
}
