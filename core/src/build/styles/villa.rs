//! A taller house in a garden, with wide windows and a roof terrace.

use super::Spec;
use crate::build::painter::Painter;
use crate::voxels::Block;

pub(super) fn paint(Spec { floors, dress, palette, .. }: Spec<'_>, paint: &mut Painter<'_>) {
    paint.shell(palette.stone, dress.wall, Block::PLANKS);
    paint.face(0..1, palette.stone);
    paint.windows(0..floors, dress.rhythm);
    paint.roof(palette.trim);
    paint.crown(3.0, 1..3, dress.wall);
    paint.crown(2.0, 3..4, palette.roof.slab());
    paint.stairs(Block::PLANKS);
    paint.doorway(dress.joinery);
}
