//! A low house in a garden, under a pitched roof with a chimney.

use super::Spec;
use crate::build::painter::Painter;
use crate::voxels::Block;

pub(super) fn paint(Spec { floors, dress, palette, .. }: Spec<'_>, paint: &mut Painter<'_>) {
    paint.shell(palette.stone, dress.wall, Block::PLANKS);
    if let Some(corners) = dress.accent {
        paint.corners(corners);
    }
    paint.windows(0..floors, dress.rhythm);
    paint.roof(dress.wall);
    if let Some(chimney) = dress.stack {
        paint.stack(chimney, 0, 1..3 + 2 * dress.pitch as i32, Block::BRICK);
    }
    paint.stairs(Block::PLANKS);
    paint.doorway(dress.joinery);
}
