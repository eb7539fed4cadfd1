//! What an export holds: all that reaches into its area, whole.

use borough_space::{Bounds, Region};
use borough_town::layout::Street;
use borough_town::scenario::Area;

pub(super) fn takes_bounds(area: &Area, around: Bounds) -> bool {
    match area {
        Area::Disc { centre, radius } => centre.clamp(around.min, around.max).distance(*centre) <= *radius,
        _ => area.bounds().touches(around),
    }
}

/// A disc goes by the rectangle around a shape.
pub(super) fn takes(area: &Area, shape: &Region) -> bool {
    if matches!(area, Area::Disc { .. }) { takes_bounds(area, shape.bounds()) } else { area.meets(shape) }
}

pub(super) fn takes_street(area: &Area, street: &Street) -> bool {
    match area {
        Area::Disc { centre, radius } => street.distance_to(*centre) <= *radius,
        _ => area.length_of(&street.points) > 0.0,
    }
}
