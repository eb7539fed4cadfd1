//! A high block over a glazed lobby: ribbon windows for offices, bays between piers for flats.

use glam::DVec2;

use super::Spec;
use crate::build::painter::Painter;
use crate::layout::Rhythm;
use crate::voxels::Block;

pub(super) fn paint(Spec { floors, dress, .. }: Spec<'_>, paint: &mut Painter<'_>) {
    paint.shell(Block::MASONRY, dress.wall, Block::CONCRETE);
    if let Some(piers) = dress.accent {
        paint.piers(piers);
    }
    paint.windows(1..floors, dress.rhythm);
    paint.face(0..1, Block::STEEL);
    paint.windows(0..1, Rhythm::Ribbon);
    paint.roof(dress.wall);
    paint.crown(dress.crown, 1..4, dress.wall);
    paint.crown(6.5, 4..6, Block::CONCRETE);
    if let Some(height) = dress.mast {
        paint.stack(DVec2::ZERO, 0, 1..height, Block::STEEL);
    }
    paint.stairs(Block::CONCRETE);
    paint.doorway(dress.joinery);
}
