//! What one building is made of, by its style and its climate.

use borough_space::{Rectangle, Rng};
use glam::DVec2;

use crate::land::Biome;
use crate::layout::{Material, Palette, Rhythm, RoofShape, Style};

pub(super) struct Materials {
    pub(super) wall: Material,
    pub(super) trim: Material,
    pub(super) fascia: Material,
    pub(super) rhythm: Option<Rhythm>,
    style: Style,
    palette: Palette,
    deck: Material,
}

impl Materials {
    pub(super) fn choose(style: Style, biome: Biome, rng: &mut Rng) -> Self {
        let palette = Palette::of(biome, rng);
        let wall = match style {
            Style::Cottage | Style::Villa => palette.rustic_wall,
            Style::Tower => palette.cladding,
            Style::Church => palette.stone,
            Style::Hall | Style::Station => rng.pick(&[Material::Sandstone, Material::Brick, Material::YellowBrick]),
            Style::Works => rng.pick(&[Material::Brick, Material::BrownBrick]),
            _ => palette.town_wall,
        };
        let trim = match wall {
            Material::Steel | Material::BluePanel | Material::Concrete => Material::Steel,
            _ if wall == palette.trim => Material::Masonry,
            _ => palette.trim,
        };
        let rhythms = style.facade().rhythms;
        let deck = if palette.is_wet {
            rng.pick(&[Material::Roofing, Material::Roofing, Material::Gravel, Material::Kerb])
        } else {
            Material::Sandstone
        };
        Self {
            wall,
            trim,
            fascia: palette.awning,
            rhythm: (!rhythms.is_empty()).then(|| rng.pick(rhythms)),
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

    pub(super) fn roofing(&self, shape: RoofShape) -> Material {
        match (shape, self.style) {
            (RoofShape::Flat, _) => self.deck,
            (RoofShape::Pyramidal | RoofShape::Dome, _) | (RoofShape::Round, Style::Station) => Material::Copper,
            (RoofShape::Mansard, _) | (_, Style::Works | Style::Station) => Material::Slate,
            _ => self.palette.roof,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Covering {
    pub(super) shape: RoofShape,
    /// The unit vector along its ridge, if that ends in gables. It has them against party walls in any case.
    pub(super) ridge: Option<DVec2>,
    /// From its eaves to its top, on the level, in metres; and its rise for each of them.
    pub(super) run: f64,
    pub(super) slope: f64,
}

impl Covering {
    pub(super) const FLAT: Self = Self { shape: RoofShape::Flat, ridge: None, run: 0.0, slope: 0.0 };

    /// One that spans a rectangle's shorter side.
    pub(super) fn over(ground: Rectangle, shape: RoofShape, slope: f64) -> Self {
        Self::along(ground, ground.width > ground.depth, shape, slope)
    }

    pub(super) fn along(ground: Rectangle, is_along_the_front: bool, shape: RoofShape, slope: f64) -> Self {
        let inward = ground.front.normal;
        let (ridge, span) = if is_along_the_front { (inward.perp(), ground.depth) } else { (inward, ground.width) };
        let ridge = matches!(shape, RoofShape::Gabled | RoofShape::Round).then_some(ridge);
        Self { shape, ridge, run: span / 2.0, slope }
    }
}
