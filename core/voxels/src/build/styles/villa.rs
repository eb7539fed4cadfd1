//! A taller house in a garden, with wide windows and a roof terrace.

use borough_town::layout::Material;

use super::Spec;
use crate::blocks::Block;
use crate::build::painter::Painter;

pub(super) fn paint(Spec { floors, dress, palette, .. }: Spec<'_>, paint: &mut Painter<'_>) {
    paint.shell(palette.stone, dress.wall, Material::Planks);
    paint.face(0..1, palette.stone);
    paint.windows(0..floors, dress.rhythm);
    paint.roof(palette.trim);
    paint.crown(3.0, 1..3, dress.wall);
    paint.crown(2.0, 3..4, Block::of(palette.roof).slab());
    paint.stairs(Material::Planks);
    paint.doorway(dress.joinery);
}
