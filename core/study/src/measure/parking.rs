//! The cars that an area has room for.

use borough_town::layout::{GroundKind, Layout, Street};
use borough_town::scenario::Parameters;

use crate::mapped_area::MappedArea;

/// Along kerbs, in garages and in car parks. A map says nothing of the first two.
pub(super) fn spaces(layout: &Layout, area: &MappedArea, p: &Parameters) -> f64 {
    let kerb = |street: &Street| street.parked_length() * area.length_of(&street.points) / street.length();
    let kerbs: f64 = layout.streets.iter().filter(|street| street.section.is_some()).map(|street| kerb(street)).sum();
    let on_lots: f64 =
        layout.lots.iter().filter(|lot| area.contains(lot.middle)).map(|lot| lot.parking_spaces(p.car_park_area)).sum();
    let mapped =
        layout.grounds.iter().filter(|it| it.kind == GroundKind::CarPark && area.contains(it.shape.centroid()));
    kerbs / p.parking_bay + on_lots + mapped.map(|it| it.shape.area()).sum::<f64>() / p.car_park_area
}
