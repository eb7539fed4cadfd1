//! Where to stand in a real town, and which way to look.

use glam::{DVec2, IVec2};

use crate::basemap::Basemap;
use crate::layout::{Building, GroundKind, Street, Structure, Style, WayKind};
use crate::space::{Bounds, Segment, indices};

/// How many stretches of street around the origin are looked along.
const CANDIDATES: usize = 160;
/// How far a view reaches, in metres.
const SIGHT: f64 = 220.0;
/// The rays of a view, as metres to the side for each metre ahead.
const FAN: [f64; 11] = [-1.3, -0.8, -0.55, -0.3, -0.12, 0.0, 0.12, 0.3, 0.55, 0.8, 1.3];

/// The stretch of street that is nearest to `point`, toward the middle of the town.
pub(super) fn nearest(town: &Basemap, point: DVec2) -> Option<Segment> {
    let (_, view) = stretches(town).min_by(|a, b| a.1.distance_to(point).total_cmp(&b.1.distance_to(point)))?;
    Some(if view.from.length() > view.to.length() { view } else { Segment::new(view.to, view.from) })
}

/// A line from a street or a square near the origin that has room around its start, and much to see along it.
pub(super) fn finest(town: &Basemap) -> Option<Segment> {
    /// What a name and a street of its own are each worth, in metres from the origin.
    const BONUS: f64 = 120.0;
    let cost = |(street, view): &(&Street, Segment)| {
        let is_grand = street.class.is_for_vehicles() || street.kind == Some(WayKind::Pedestrian);
        view.from.length() - BONUS * (f64::from(street.label.name.is_some()) + f64::from(is_grand))
    };
    let mut near: Vec<(&Street, Segment)> = stretches(town).filter(|(_, view)| view.length() > 8.0).collect();
    near.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    near.truncate(CANDIDATES);
    let around = near.iter().map(|(_, view)| view.bounds()).reduce(Bounds::union)?.grown(SIGHT);
    let buildings: Vec<&Building> =
        town.whole().buildings().map(|(_, building)| building).filter(|it| it.bounds().touches(around)).collect();
    let both_ways = near.iter().flat_map(|it| [it.1, Segment::new(it.1.to, it.1.from)].map(|view| (view, cost(it))));
    let squares = town.whole().grounds.iter().filter(|it| it.kind == GroundKind::Square && it.label.name.is_some());
    let middles =
        squares.map(|it| (it, it.shape.centroid())).filter(|(it, at)| it.shape.contains(*at) && around.contains(*at));
    let all_round = middles.flat_map(|(_, at)| {
        let aims = indices(IVec2::splat(-2), IVec2::splat(2)).filter(|aim| aim.abs().max_element() == 2);
        aims.map(move |aim| (Segment::new(at, at + aim.as_dvec2()), at.length() - 2.0 * BONUS))
    });
    let merits = both_ways.chain(all_round).map(|(view, cost)| (view, merit(view, &buildings) - cost / 4.0));
    merits.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(view, _)| view)
}

fn stretches(town: &Basemap) -> impl Iterator<Item = (&Street, Segment)> {
    let open = town.whole().streets.iter().filter(|it| it.is_walkable && it.structure == Structure::Ground);
    open.flat_map(|street| street.line().segments().map(move |view| (&**street, view)))
}

/// A wall counts for more the taller, nearer and grander it is, if it is far enough to be seen whole. A wall in one's face counts against.
fn merit(view: Segment, buildings: &[&Building]) -> f64 {
    /// Metres within which a wall straight ahead crowds the picture.
    const CROWDING: f64 = 45.0;
    let of_a_ray = |aside: &f64| {
        let ray =
            Segment::new(view.from, view.from + view.direction().rotate(DVec2::new(1.0, *aside).normalize()) * SIGHT);
        let near = buildings.iter().filter(|building| building.bounds().touches(ray.bounds()));
        let hits = near.flat_map(|it| it.shape.sides().filter_map(move |side| Some((ray.crossing(side)? * SIGHT, it))));
        let Some((distance, building)) = hits.min_by(|a, b| a.0.total_cmp(&b.0)) else { return 0.0 };
        let whole = if building.top() < distance { building.top() } else { 0.0 };
        let fame = if matches!(building.style, Style::Church | Style::Hall) { 2.0 } else { 1.0 };
        let room = CROWDING / (1.0 + 2.0 * aside.abs());
        fame * whole.min(90.0) * (1.0 - distance / SIGHT / 1.5) - 8.0 * (room - distance).max(0.0)
    };
    FAN.iter().map(of_a_ray).sum()
}
