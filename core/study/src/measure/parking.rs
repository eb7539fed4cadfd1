//! The cars that an area has room for.

use borough_town::layout::{GroundKind, Landscaping, Layout, Lot, Street};
use borough_town::scenario::Parameters;

use crate::mapped_area::MappedArea;

/// Along kerbs, in garages and in car parks. A map says nothing of the first two.
pub(super) fn spaces(layout: &Layout, area: &MappedArea, p: &Parameters) -> f64 {
    let kerb = |street: &Street| street.parked_length() * area.length_of(&street.points) / street.length();
    let kerbs: f64 = layout.streets.iter().filter(|street| street.section.is_some()).map(|street| kerb(street)).sum();
    let on_lots: f64 = layout.lots.iter().filter(|lot| area.contains(lot.middle)).map(|lot| spaces_on(lot, p)).sum();
    let mapped =
        layout.grounds.iter().filter(|it| it.kind == GroundKind::CarPark && area.contains(it.shape.centroid()));
    kerbs / p.parking_bay + on_lots + mapped.map(|it| it.shape.area()).sum::<f64>() / p.car_park_area
}

/// In its garages and its car parks.
pub(super) fn spaces_on(lot: &Lot, p: &Parameters) -> f64 {
    let Some(landscape) = lot.landscape() else { return 0.0 };
    let car_parks = landscape.patches.iter().filter(|it| it.surface == Landscaping::CarPark);
    f64::from(landscape.garages) + car_parks.map(|it| it.shape.area()).sum::<f64>() / p.car_park_area
}
