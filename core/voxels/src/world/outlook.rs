//! Where to stand in a town, and which way to look.

use borough_space::{Bounds, MegachunkPos, Segment, indices};
use borough_town::basemap::Basemap;
use borough_town::ground::Cover;
use borough_town::layout::{Building, GroundKind, Layout, Street, Structure, Style, WayKind};
use glam::{DVec2, IVec2};

use crate::atlas::Atlas;

/// How many stretches of street around the origin are looked along.
const CANDIDATES: usize = 160;
/// How far a view reaches, in metres.
const SIGHT: f64 = 220.0;
/// The rays of a view, as metres to the side for each metre ahead.
const FAN: [f64; 11] = [-1.3, -0.8, -0.55, -0.3, -0.12, 0.0, 0.12, 0.3, 0.55, 0.8, 1.3];

/// The stretch of street that is nearest to `point`, toward the middle of the town.
pub(super) fn nearest(town: &Basemap, point: DVec2) -> Option<Segment> {
    let within = |reach: f64| {
        let near = town.layout(Bounds::around(point, reach));
        let views = stretches(&near).map(|(_, view)| view).filter(|view| view.distance_to(point) < reach);
        views.min_by(|a, b| a.distance_to(point).total_cmp(&b.distance_to(point)))
    };
    let view = [100.0, 500.0, 3000.0].into_iter().find_map(within)?;
    Some(if view.from.length() > view.to.length() { view } else { Segment::new(view.to, view.from) })
}

/// A line toward it from its sunny side, for a town that has no streets.
pub(super) fn of_the_largest_building(town: &Layout, to_sun: DVec2) -> Option<Segment> {
    let (_, largest) = town.buildings().max_by(|a, b| a.1.floor_area().total_cmp(&b.1.floor_area()))?;
    let middle = largest.bounds().centre();
    let size = largest.bounds().size().length();
    Some(Segment::new(middle + to_sun.normalize_or(DVec2::Y) * (size + largest.top()), middle))
}

/// A line from a street or a square near `centre` that has room around its start, and much to see along it.
pub(super) fn finest(town: &Basemap, centre: DVec2) -> Option<Segment> {
    /// What a name and a street of its own are each worth, in metres from the centre.
    const BONUS: f64 = 120.0;
    let town = &town.layout(Bounds::around(centre, Basemap::HEART_REACH));
    let cost = |(street, view): &(&Street, Segment)| {
        let is_grand = street.class.is_for_vehicles() || street.kind == Some(WayKind::Pedestrian);
        view.from.distance(centre) - BONUS * (f64::from(street.label.name.is_some()) + f64::from(is_grand))
    };
    let mut near: Vec<(&Street, Segment)> = stretches(town).filter(|(_, view)| view.length() > 8.0).collect();
    near.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    near.truncate(CANDIDATES);
    let around = near.iter().map(|(_, view)| view.bounds()).reduce(Bounds::union)?.grown(SIGHT);
    let buildings: Vec<&Building> =
        town.buildings().map(|(_, building)| building).filter(|it| it.bounds().touches(around)).collect();
    let both_ways = near.iter().flat_map(|it| [it.1, Segment::new(it.1.to, it.1.from)].map(|view| (view, cost(it))));
    let squares = town.grounds.iter().filter(|it| it.kind == GroundKind::Square && it.label.name.is_some());
    let middles =
        squares.map(|it| (it, it.shape.centroid())).filter(|(it, at)| it.shape.contains(*at) && around.contains(*at));
    let all_round = middles.flat_map(|(_, at)| {
        let aims = indices(IVec2::splat(-2), IVec2::splat(2)).filter(|aim| aim.abs().max_element() == 2);
        aims.map(move |aim| (Segment::new(at, at + aim.as_dvec2()), at.distance(centre) - 2.0 * BONUS))
    });
    let merits = both_ways.chain(all_round).map(|(view, cost)| (view, merit(view, &buildings) - cost / 4.0));
    merits.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(view, _)| view)
}

/// The best line along a street near the centre of a generated city.
pub(super) fn finest_around(atlas: &mut Atlas, centre: DVec2) -> Option<Segment> {
    /// In metres: how far from the centre it may start, and the distance between the starts that are tried.
    const REACH: f64 = 110.0;
    const STRIDE: f64 = 20.0;
    let layout = atlas.layout(Bounds::around(centre, REACH));
    let buildings: Vec<&Building> = layout.buildings().map(|(_, building)| building).collect();
    let views = layout.streets.iter().filter(|street| street.pavement > 0.0).flat_map(|street| {
        let starts = (1..(street.length() / STRIDE) as u32).map(|index| street.line().at(f64::from(index) * STRIDE));
        starts.flat_map(|(at, ahead)| [ahead, -ahead].map(|ahead| Segment::new(at, at + ahead)))
    });
    let near = views.filter(|view| view.from.distance(centre) < REACH);
    let merits = near.map(|view| (view, merit(view, &buildings) - view.from.distance(centre) / 4.0));
    merits.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(view, _)| view)
}

/// A line along the middle of a street, moved to the place on either pavement nearby that has most room ahead of it.
pub(super) fn from_a_pavement(atlas: &mut Atlas, view: Segment) -> Segment {
    /// In metres: the stretch ahead that should be clear, and the room around that which is enough.
    const AHEAD: f64 = 5.0;
    const ROOM: f64 = 3.0;
    let plan = atlas.megachunk(MegachunkPos::containing(view.from));
    let ahead = view.direction();
    let mut streets = plan.layout.streets.iter().filter(|it| it.pavement > 0.0 && it.structure == Structure::Ground);
    let Some(street) = streets.find(|it| it.distance_to(view.from) < 0.1 - it.half_width()) else { return view };
    let aside = street.width / 2.0 + (street.pavement / 2.0).min(1.5);
    let places = [0.0, -3.0, 3.0, -6.0, 6.0, 9.0, 12.0].into_iter().flat_map(|along| [(along, aside), (along, -aside)]);
    let views = places.map(|(along, aside)| {
        let from = view.from + ahead * along + ahead.perp() * aside;
        // It turns a little toward the street.
        Segment::new(from, from + (ahead - ahead.perp() * 0.2 * aside.signum()) * AHEAD)
    });
    let mut room = |view: Segment| {
        let plan = atlas.megachunk(MegachunkPos::containing(view.from));
        let things = plan.plants.iter().map(|plant| view.distance_to(plant.column.as_dvec2() + 0.5));
        let walls = plan.layout.buildings().filter(|(_, it)| it.bounds().touches(view.bounds().grown(ROOM)));
        let least = things.chain(walls.map(|(_, it)| it.shape.gap_to(view))).fold(ROOM, f64::min);
        (plan.column(view.from.floor().as_ivec2()).cover == Cover::Pavement).then_some((least * 10.0) as i32)
    };
    let rooms = views.filter_map(|view| Some((view, room(view)?)));
    rooms.min_by_key(|(_, room)| -room).map_or(view, |(view, _)| view)
}

fn stretches(town: &Layout) -> impl Iterator<Item = (&Street, Segment)> {
    let open = town.streets.iter().filter(|it| it.is_walkable() && it.structure == Structure::Ground);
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
