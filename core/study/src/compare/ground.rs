//! The ground that a comparison looks at, beyond its own area.

use borough_space::Bounds;
use borough_town::scenario::Area;

use crate::model::Terrain;

/// Metres around a district in which its neighbours are shown, and their sun is counted.
const NEIGHBOURS: f64 = 100.0;

/// The ground that maps show.
pub fn surroundings(area: &Area, is_a_district: bool) -> Area {
    if is_a_district { square_around(area, NEIGHBOURS) } else { area.clone() }
}

pub(super) fn square_around(area: &Area, margin: f64) -> Area {
    let bounds = area.bounds().grown(margin);
    Area::Polygon(Bounds::around(bounds.centre(), bounds.size().max_element() / 2.0).corners().into())
}

pub(super) fn can_be_modelled(area: &Area) -> bool {
    area.bounds().size().max_element() <= Terrain::WIDEST + 2.0 * NEIGHBOURS
}
