//! A high block over a glazed lobby: ribbon windows for offices, bays between piers for flats.

use borough_town::layout::{Material, Rhythm};
use glam::DVec2;

use super::Spec;
use crate::build::painter::Painter;

pub(super) fn paint(Spec { floors, dress, .. }: Spec<'_>, paint: &mut Painter<'_>) {
    paint.shell(Material::Masonry, dress.wall, Material::Concrete);
    if let Some(piers) = dress.accent {
        paint.piers(piers);
    }
    paint.windows(1..floors, dress.rhythm);
    paint.face(0..1, Material::Steel);
    paint.windows(0..1, Rhythm::Ribbon);
    paint.roof(dress.wall);
    paint.crown(dress.crown, 1..4, dress.wall);
    paint.crown(6.5, 4..6, Material::Concrete);
    if let Some(height) = dress.mast {
        paint.stack(DVec2::ZERO, 0, 1..height, Material::Steel);
    }
    paint.stairs(Material::Concrete);
    paint.doorway(dress.joinery);
}
