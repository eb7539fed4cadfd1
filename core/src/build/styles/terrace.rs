//! A town house in a row, with tall windows and a cornice.

use glam::DVec2;

use super::Commission;
use crate::build::painter::{Painter, Pitch, Rhythm};
use crate::voxels::Block;

pub(super) fn paint(Commission { floors, palette, mut chance, .. }: Commission, paint: &mut Painter<'_>) {
    paint.shell(palette.stone, palette.town_wall, Block::PLANKS);
    if floors > 2 && chance.happens(0.6) {
        paint.face(0..1, palette.stone);
    }
    paint.band(floors, palette.trim);
    paint.windows(0..floors, chance.pick(&[Rhythm::Alternate, Rhythm::Alternate, Rhythm::Spaced]));
    if !palette.is_wet && chance.happens(0.8) {
        paint.flat_roof(Block::SANDSTONE, palette.town_wall);
        paint.stack(chance.offset(2.0), 1, 1..3, palette.town_wall);
    } else {
        match chance.whole(0..=5) {
            0 => paint.mansard_roof(palette.roof),
            1 => paint.gable_roof(false, Pitch::Steep, palette.roof, palette.town_wall),
            _ => paint.gable_roof(true, Pitch::Low, palette.roof, palette.town_wall),
        }
        paint.stack(DVec2::new(chance.pick(&[-3.5, 3.5]), 0.0), 0, 1..6, Block::BROWN_BRICK);
    }
    paint.stairs(Block::PLANKS);
    paint.doorway(chance.pick(&[Block::TIMBER, palette.trim]));
}
