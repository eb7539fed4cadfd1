//! The cars that an area has room for.

use borough_town::layout::{CrossSection, GroundKind, Landscaping, Layout, Lot, Street};
use borough_town::scenario::Parameters;

use crate::mapped_area::MappedArea;

/// Along kerbs, in garages and in car parks. A map says nothing of the first two.
pub(super) fn spaces(layout: &Layout, area: &MappedArea, p: &Parameters) -> f64 {
    let kerb = |street: &Street| {
        let crossings = street.crossings.iter().map(|at| {
            (at + CrossSection::CLEARWAY).min(street.lined.end) - (at - CrossSection::CLEARWAY).max(street.lined.start)
        });
        let parked = street.lined.end - street.lined.start - crossings.map(|lost| lost.max(0.0)).sum::<f64>();
        let sides = street.section.map_or(0, |section| section.parked_sides);
        f64::from(sides) * parked.max(0.0) * area.length_of(&street.points) / street.length()
    };
    let kerbs: f64 = layout.streets.iter().filter(|street| street.section.is_some()).map(|street| kerb(street)).sum();
    let landscapes =
        || layout.lots.iter().filter(|lot| area.contains(lot.middle)).filter_map(|lot| Lot::landscape(lot));
    let garages: f64 = landscapes().map(|landscape| f64::from(landscape.garages)).sum();
    let laid_out =
        landscapes().flat_map(|it| &it.patches).filter(|it| it.surface == Landscaping::CarPark).map(|it| &it.shape);
    let mapped =
        layout.grounds.iter().filter(|it| it.kind == GroundKind::CarPark && area.contains(it.shape.centroid()));
    let car_parks: f64 = laid_out.chain(mapped.map(|it| &it.shape)).map(|shape| shape.area()).sum();
    kerbs / p.parking_bay + garages + car_parks / p.car_park_area
}
