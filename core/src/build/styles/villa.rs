//! A taller house in a garden, with wide windows and a roof terrace.

use super::Commission;
use crate::build::painter::{Painter, Rhythm};
use crate::voxels::Block;

pub(super) fn paint(Commission { floors, palette, mut chance, .. }: Commission, paint: &mut Painter<'_>) {
    paint.shell(palette.stone, palette.town_wall, Block::PLANKS);
    paint.face(0..1, palette.stone);
    paint.windows(0..floors, chance.pick(&[Rhythm::Paired, Rhythm::Bays]));
    paint.flat_roof(Block::PAVEMENT, palette.trim);
    paint.crown(3.0, 1..3, palette.town_wall);
    paint.crown(2.0, 3..4, palette.roof.slab());
    paint.stairs(Block::PLANKS);
    paint.doorway(Block::TIMBER);
}
