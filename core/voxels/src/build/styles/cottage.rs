//! A low house in a garden, under a pitched roof with a chimney.

use borough_town::layout::Material;

use super::Spec;
use crate::build::painter::Painter;

pub(super) fn paint(Spec { floors, dress, palette, .. }: Spec<'_>, paint: &mut Painter<'_>) {
    paint.shell(palette.stone, dress.wall, Material::Planks);
    if let Some(corners) = dress.accent {
        paint.corners(corners);
    }
    paint.windows(0..floors, dress.rhythm);
    paint.roof(dress.wall);
    if let Some(chimney) = dress.stack {
        paint.stack(chimney, 0, 1..3 + 2 * dress.pitch as i32, Material::Brick);
    }
    paint.stairs(Material::Planks);
    paint.doorway(dress.joinery);
}
