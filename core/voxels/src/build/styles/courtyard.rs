//! Four wings of flats around a planted court.

use borough_town::layout::{Material, Rhythm};

use super::Spec;
use crate::build::painter::Painter;

pub(super) fn paint(Spec { floors, dress, palette, .. }: Spec<'_>, paint: &mut Painter<'_>) {
    paint.shell(palette.stone, dress.wall, Material::Planks);
    paint.face(0..1, palette.stone);
    paint.corners(palette.trim);
    paint.band(1, palette.trim);
    paint.band(floors, palette.trim);
    paint.windows(0..1, Rhythm::Bays);
    paint.windows(1..floors, dress.rhythm);
    paint.roof(palette.trim);
    paint.stairs(Material::Masonry);
    paint.doorway(dress.joinery);
}
