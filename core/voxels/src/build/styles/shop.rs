//! A glazed shop front under an awning, with flats above.

use borough_town::layout::{Material, Rhythm, RoofShape};

use super::Spec;
use crate::build::painter::Painter;

pub(super) fn paint(Spec { floors, dress, palette, roof, .. }: Spec<'_>, paint: &mut Painter<'_>) {
    paint.shell(palette.stone, dress.wall, Material::Planks);
    paint.face(0..1, dress.joinery);
    paint.windows(0..1, Rhythm::Ribbon);
    paint.windows(1..floors, dress.rhythm);
    if roof.shape != RoofShape::Flat {
        paint.band(floors, palette.trim);
    }
    paint.roof(palette.trim);
    if let Some(plant) = dress.stack {
        paint.stack(plant, 1, 1..2, Material::Concrete);
    }
    paint.stairs(Material::Planks);
    paint.doorway(dress.joinery);
    paint.awning(palette.awning);
}
