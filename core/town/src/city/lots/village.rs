//! Detached houses here and there along the trails.

use borough_space::{Convex, Purpose, Rng, Segment};
use glam::DVec2;

use super::building::Design;
use crate::city::context::CellContext;
use crate::city::{Shortfall, Vacancy, Vacant, Zone};
use crate::layout::{Building, Footprint, Garden, Lot, Street, Style, Use};
use crate::scenario::Parameters;

/// The least garden around a house, in metres.
const GARDEN: f64 = 3.0;
/// Places tried for each house that is wanted.
const TRIES: usize = 3;

pub(in crate::city) async fn scatter_houses(context: &CellContext<'_>) -> (Vec<Lot>, Vec<Vacant>) {
    let mut rng = context.generator.rng(Purpose::Houses).at(context.cell);
    // Some cells are hamlets and some nearly empty. Those around the origin are always full.
    let is_central = (context.cell.as_dvec2() + 0.5).abs().max_element() < 1.0;
    let crowding = if is_central { 2.0 } else { 3.0 * rng.unit() * rng.unit().sqrt() };
    let wanted = (context.parameters.houses_per_km2 * crowding * context.shape.area() / 1e6 + rng.unit()) as usize;
    let trails: Vec<(Segment, &Street)> =
        context.shape.sides().zip(context.sides).filter_map(|(side, way)| Some((side, way.as_ref()?))).collect();
    let mut lots: Vec<Lot> = Vec::new();
    let mut vacant: Vec<Vacant> = Vec::new();
    for _ in 0..if trails.is_empty() { 0 } else { wanted * TRIES } {
        context.budget.spend(5000).await;
        let (side, trail) = rng.pick(&trails);
        let gate = side.at(rng.between(0.1, 0.9));
        let inward = side.direction().perp();
        let p = Zone::at(context, None, gate + inward * trail.half_width()).parameters;
        let sizes = p.house_min_size..=p.house_max_size;
        let size = DVec2::new(rng.whole(sizes.clone()).into(), rng.whole(sizes).into());
        // A square lot that holds the house at any angle to the trail.
        let margin = (p.gap / 2.0).max(GARDEN);
        let side_length = (size.max_element() + 1.1) * inward.abs().element_sum() + 2.0 * margin;
        let from_trail = trail.half_width() + (p.setback - margin).max(0.5);
        let shape = Convex::rectangle(gate + inward * from_trail, inward, side_length, side_length);
        let is_inside = shape.corners().iter().all(|&corner| context.shape.contains(corner));
        let clears_trails = trails
            .iter()
            .all(|(side, way)| shape.gap_to(*side) > way.half_width() + (p.setback - margin).max(0.5) - 0.01);
        if lots.len() == wanted
            || !is_inside
            || !clears_trails
            || lots.iter().flat_map(Lot::garden).any(|taken| taken.shape.overlaps(&shape))
        {
            continue;
        }
        let footprint = Footprint::on_the_grid(&shape.inset(margin), inward, size).ok_or(Vacancy::TooSmall.into());
        let id = context.id(Purpose::Houses, lots.len());
        match footprint.and_then(|footprint| house(context, &p, id, footprint, rng.with(1))) {
            Ok(building) => {
                let doorstep = building.doorstep();
                let id = context.id(Purpose::Lots, lots.len());
                let path = Segment::new(side.nearest(doorstep), doorstep);
                let garden = Garden { shape, grade: None, pond: None };
                lots.push(Lot { building: Some(building), ..Lot::with_garden(id, Use::Home, trail.id, path, garden) });
            }
            Err(reason) => vacant.push(Vacant::new(reason, shape)),
        }
    }
    (lots, vacant)
}

fn house(
    context: &CellContext<'_>,
    p: &Parameters,
    id: u64,
    footprint: Footprint,
    mut rng: Rng,
) -> Result<Building, Shortfall> {
    let land = &context.generator.land;
    let probes = footprint.shape.corners().iter().copied().chain([footprint.shape.middle()]);
    let (low, high) =
        probes.map(|at| land.height(at)).fold((f64::MAX, f64::MIN), |(low, high), h| (low.min(h), high.max(h)));
    if high - low > p.house_unevenness {
        return Err(Vacancy::TooSteep.measuring("the unevenness in metres", high - low, p.house_unevenness));
    }
    // The lower of two draws, since most houses are low.
    let floors = rng.whole(p.min_floors..=p.max_floors).min(rng.whole(p.min_floors..=p.max_floors + 1));
    let style = if floors >= p.villa_floors { Style::Villa } else { Style::Cottage };
    Design { id, style, purpose: Use::Home, floors, min_floors: p.min_floors, footprint, rng }
        .erect(context.generator, |at| land.height(at))
}
