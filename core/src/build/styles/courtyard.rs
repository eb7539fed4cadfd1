//! Four wings of flats around a planted court.

use super::Commission;
use crate::build::painter::{Painter, Rhythm};
use crate::voxels::Block;

pub(super) fn paint(Commission { floors, palette, mut chance, .. }: Commission, paint: &mut Painter<'_>) {
    paint.shell(palette.stone, palette.town_wall, Block::PLANKS);
    paint.face(0..1, palette.stone);
    paint.corners(palette.trim);
    paint.band(1, palette.trim);
    paint.band(floors, palette.trim);
    paint.windows(0..1, Rhythm::Bays);
    paint.windows(1..floors, chance.pick(&[Rhythm::Alternate, Rhythm::Spaced]));
    if palette.is_wet {
        paint.mansard_roof(palette.roof);
    } else {
        paint.flat_roof(Block::SANDSTONE, palette.trim);
    }
    paint.stairs(Block::MASONRY);
    paint.doorway(palette.trim);
}
