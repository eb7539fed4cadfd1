//! A low house in a garden, under a pitched roof with a chimney.

use glam::DVec2;

use super::Commission;
use crate::build::painter::{Painter, Pitch, Rhythm};
use crate::voxels::Block;

pub(super) fn paint(Commission { floors, palette, mut chance, .. }: Commission, paint: &mut Painter<'_>) {
    paint.shell(palette.stone, palette.rustic_wall, Block::PLANKS);
    if chance.happens(0.5) {
        paint.corners(chance.pick(&[palette.trim, Block::TIMBER]));
    }
    paint.windows(0..floors, chance.pick(&[Rhythm::Spaced, Rhythm::Paired]));
    let pitch = if palette.is_wet && chance.happens(0.6) { Pitch::Steep } else { Pitch::Low };
    if chance.happens(if palette.is_wet { 0.2 } else { 0.7 }) {
        paint.hipped_roof(pitch, 8.0, palette.roof);
    } else {
        paint.gable_roof(chance.happens(0.7), pitch, palette.roof, palette.rustic_wall);
    }
    if palette.is_wet {
        paint.stack(DVec2::new(chance.pick(&[-2.0, 2.0]), 1.0), 0, 1..3 + 2 * pitch as i32, Block::BRICK);
    }
    paint.stairs(Block::PLANKS);
    paint.doorway(Block::TIMBER);
}
