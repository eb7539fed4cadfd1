//! A town house in a row, with tall windows and a cornice.

use super::Spec;
use crate::build::painter::Painter;
use crate::layout::RoofShape;
use crate::voxels::Block;

pub(super) fn paint(Spec { floors, dress, palette, roof, .. }: Spec<'_>, paint: &mut Painter<'_>) {
    paint.shell(palette.stone, dress.wall, Block::PLANKS);
    if let Some(stone) = dress.accent {
        paint.face(0..1, stone);
    }
    paint.band(floors, palette.trim);
    paint.windows(0..floors, dress.rhythm);
    paint.roof(dress.wall);
    match dress.stack {
        Some(stair_head) if roof.shape == RoofShape::Flat => paint.stack(stair_head, 1, 1..3, dress.wall),
        Some(chimney) => paint.stack(chimney, 0, 1..6, Block::BROWN_BRICK),
        None => {}
    }
    paint.stairs(Block::PLANKS);
    paint.doorway(dress.joinery);
}
