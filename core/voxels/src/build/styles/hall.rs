//! A public building with pilasters: a brick school, a white clinic, or a town hall with its lantern tower.

use borough_town::layout::{Material, Use};
use glam::DVec2;

use super::Spec;
use crate::build::painter::Painter;

pub(super) fn paint(Spec { floors, purpose, dress, roof, .. }: Spec<'_>, paint: &mut Painter<'_>) {
    let pilaster = dress.accent.unwrap_or(dress.wall);
    paint.shell(Material::Masonry, dress.wall, Material::Pavement);
    paint.piers(pilaster);
    paint.band(floors, pilaster);
    paint.windows(0..floors, dress.rhythm);
    paint.roof(pilaster);
    let (reach, height) = if purpose == Use::Civic { (2, 9) } else { (1, 6) };
    paint.stack(DVec2::ZERO, reach, 1..height, pilaster);
    paint.stack(DVec2::ZERO, reach - 1, height..height + 2, Material::Lamp);
    for (step, y) in (0..=reach).rev().zip(height + 2..) {
        paint.stack(DVec2::ZERO, step, y..y + 1 + i32::from(step == 0), roof.material);
    }
    paint.stairs(Material::Masonry);
    paint.doorway(dress.joinery);
    paint.awning(roof.material);
}
