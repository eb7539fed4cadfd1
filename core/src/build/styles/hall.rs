//! A public building with pilasters: a brick school, a white clinic, or a town hall with its lantern tower.

use glam::DVec2;

use super::Commission;
use crate::build::painter::{Painter, Pitch, Rhythm};
use crate::build::palette::Palette;
use crate::scenario::Use;
use crate::voxels::Block;

pub(super) fn paint(Commission { floors, purpose, palette, .. }: Commission, paint: &mut Painter<'_>) {
    let (wall, pilaster, roof) = hall_materials(purpose, &palette);
    paint.shell(Block::MASONRY, wall, Block::PAVEMENT);
    paint.piers(pilaster);
    paint.band(floors, pilaster);
    paint.windows(0..floors, Rhythm::Bays);
    paint.hipped_roof(Pitch::Low, 7.0, roof);
    let (reach, height) = if purpose == Use::Civic { (2, 9) } else { (1, 6) };
    paint.stack(DVec2::ZERO, reach, 1..height, pilaster);
    paint.stack(DVec2::ZERO, reach - 1, height..height + 2, Block::LAMP);
    for (step, y) in (0..=reach).rev().zip(height + 2..) {
        paint.stack(DVec2::ZERO, step, y..y + 1 + i32::from(step == 0), roof);
    }
    paint.stairs(Block::MASONRY);
    paint.doorway(Block::TIMBER);
    paint.awning(roof);
}

/// Of its walls, its pilasters and its roof.
pub(in crate::build) fn hall_materials(purpose: Use, palette: &Palette) -> (Block, Block, Block) {
    match purpose {
        Use::School => (if palette.is_wet { Block::BRICK } else { Block::OCHRE }, palette.trim, palette.roof),
        Use::Clinic => (Block::BLUE, Block::WHITE, Block::SLATE),
        _ => (palette.stone, Block::WHITE, Block::COPPER),
    }
}
