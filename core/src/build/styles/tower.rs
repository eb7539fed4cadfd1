//! A high block over a glazed lobby: ribbon windows for offices, bays between piers for flats.

use glam::DVec2;

use super::Commission;
use crate::build::painter::{Painter, Rhythm};
use crate::scenario::Use;
use crate::voxels::Block;

pub(super) fn paint(Commission { floors, purpose, palette, mut chance }: Commission, paint: &mut Painter<'_>) {
    paint.shell(Block::MASONRY, palette.cladding, Block::CONCRETE);
    if purpose == Use::Office && chance.happens(0.7) {
        paint.windows(1..floors, Rhythm::Ribbon);
    } else {
        paint.piers(chance.pick(&[palette.cladding, palette.trim, Block::CONCRETE]));
        paint.windows(1..floors, Rhythm::Bays);
    }
    paint.face(0..1, Block::STEEL);
    paint.windows(0..1, Rhythm::Ribbon);
    paint.flat_roof(Block::ROOFING, palette.cladding);
    paint.crown(chance.between(3.0, 5.0), 1..4, palette.cladding);
    paint.crown(6.5, 4..6, Block::CONCRETE);
    if floors > 20 {
        paint.stack(DVec2::ZERO, 0, 1..chance.whole(9..=15), Block::STEEL);
    }
    paint.stairs(Block::CONCRETE);
    paint.doorway(Block::STEEL);
}
