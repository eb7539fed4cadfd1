//! A glazed shop front under an awning, with flats above.

use super::Commission;
use crate::build::painter::{Painter, Pitch, Rhythm};
use crate::voxels::Block;

pub(super) fn paint(Commission { floors, palette, mut chance, .. }: Commission, paint: &mut Painter<'_>) {
    let joinery = chance.pick(&[Block::TIMBER, Block::STEEL, palette.trim]);
    paint.shell(palette.stone, palette.town_wall, Block::PLANKS);
    paint.face(0..1, joinery);
    paint.windows(0..1, Rhythm::Ribbon);
    paint.windows(1..floors, chance.pick(&[Rhythm::Alternate, Rhythm::Paired]));
    if palette.is_wet && floors > 1 && chance.happens(0.7) {
        paint.band(floors, palette.trim);
        paint.hipped_roof(Pitch::Low, 6.0, palette.roof);
    } else {
        paint.flat_roof(Block::ROOFING, palette.trim);
        paint.stack(chance.offset(2.0), 1, 1..2, Block::CONCRETE);
    }
    paint.stairs(Block::PLANKS);
    paint.doorway(joinery);
    paint.awning(palette.awning);
}
