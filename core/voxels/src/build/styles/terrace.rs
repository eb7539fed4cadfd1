//! A town house in a row, with tall windows and a cornice.

use borough_town::layout::{Material, RoofShape};

use super::Spec;
use crate::build::painter::Painter;

pub(super) fn paint(Spec { floors, dress, palette, roof, .. }: Spec<'_>, paint: &mut Painter<'_>) {
    paint.shell(palette.stone, dress.wall, Material::Planks);
    if let Some(stone) = dress.accent {
        paint.face(0..1, stone);
    }
    paint.band(floors, palette.trim);
    paint.windows(0..floors, dress.rhythm);
    paint.roof(dress.wall);
    match dress.stack {
        Some(stair_head) if roof.shape == RoofShape::Flat => paint.stack(stair_head, 1, 1..3, dress.wall),
        Some(chimney) => paint.stack(chimney, 0, 1..6, Material::BrownBrick),
        None => {}
    }
    paint.stairs(Material::Planks);
    paint.doorway(dress.joinery);
}
