//! The view that a real town is known by: its best-known building, from the square or the street that shows it best.

use borough_space::{Bounds, Segment, Window};
use borough_town::land::Land;
use borough_town::layout::{Building, GroundKind, Layout, Structure, WayKind};
use glam::DVec2;

/// How many of the best-known buildings are tried, and from how many places each.
const LANDMARKS: usize = 8;
const VIEWPOINTS: usize = 120;
/// In metres: the distance between places to stand, and the farthest from a landmark.
const STRIDE: f64 = 7.0;
const FARTHEST: f64 = 190.0;

/// A line from a place to stand to the landmark. `None` if the map has no well-known building that can be seen.
/// `to_sun` is a level unit vector. A side that the sun shines on is preferred.
pub(super) fn finest(town: &Layout, land: &Land, to_sun: DVec2) -> Option<Segment> {
    let mut landmarks: Vec<(f64, &Building)> =
        town.buildings().filter(|(_, it)| it.is_a_landmark()).map(|(_, it)| (presence(it), it)).collect();
    landmarks.sort_by(|a, b| b.0.total_cmp(&a.0));
    let views = landmarks.into_iter().take(LANDMARKS).filter_map(|(presence, landmark)| {
        let (merit, view) = best_view_of(landmark, town, land, to_sun)?;
        Some((presence * merit, view))
    });
    views.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, view)| view)
}

/// With its spires.
fn height(building: &Building) -> f64 {
    building.parts.iter().map(|part| part.top()).fold(0.0, f64::max)
}

/// Its fame, by how much there is to see of it.
fn presence(building: &Building) -> f64 {
    building.fame() * (height(building).min(90.0) * building.area().sqrt().min(70.0)).sqrt()
}

fn best_view_of(landmark: &Building, town: &Layout, land: &Land, to_sun: DVec2) -> Option<(f64, Segment)> {
    let tallest = landmark.parts.iter().max_by(|a, b| a.top().total_cmp(&b.top()))?;
    let aim = landmark.shape.centroid().lerp(landmark.ground_of(tallest).centroid(), 0.6);
    // From there it just fits into the picture.
    let ideal = (1.3 * height(landmark)).max(0.8 * landmark.bounds().size().max_element()).clamp(30.0, 0.7 * FARTHEST);
    let fit = |from: DVec2| {
        let share = from.distance(aim) / ideal;
        let light = 1.0 + 0.3 * (from - aim).normalize_or_zero().dot(to_sun);
        light * if share < 1.0 { share * share } else { 1.0 / share }
    };
    let mut places: Vec<(f64, DVec2)> =
        places_near(aim, town).into_iter().map(|(worth, from)| (worth * fit(from), from)).collect();
    places.sort_by(|a, b| b.0.total_cmp(&a.0));
    let near = |point: DVec2| point.distance(aim) < 1.5 * FARTHEST;
    let surroundings = Surroundings {
        landmark,
        others: town
            .buildings()
            .map(|(_, it)| it)
            .filter(|it| it.stands() && it.id != landmark.id && near(it.bounds().centre()))
            .collect(),
        props: town
            .props
            .iter()
            .map(|it| (it.column.as_dvec2() + 0.5, it.kind.is_a_tree()))
            .filter(|it| near(it.0))
            .collect(),
    };
    // Most of the best places may lie behind other houses, so those do not count toward the number that is tried.
    let views = places.into_iter().map(|(worth, from)| (worth, Segment::new(from, aim)));
    let open = views.filter(|(_, view)| surroundings.is_clear(*view)).take(VIEWPOINTS);
    open.map(|(worth, view)| (worth * surroundings.openness(view) * levelness(land, view), view))
        .max_by(|a, b| a.0.total_cmp(&b.0))
}

/// From 0 to 1. Ground that rises ahead fills the picture, and hides a landmark's foot.
fn levelness(land: &Land, view: Segment) -> f64 {
    /// The slope that halves it.
    const STEEP: f64 = 0.05;
    let rise = |share: f64| (land.height(view.at(share)) - land.height(view.from)) / (share * view.length());
    let steepness = [0.15, 0.3, 0.6].map(rise).into_iter().fold(0.0, f64::max) / STEEP;
    1.0 / (1.0 + steepness * steepness)
}

/// Each with its worth: a well-known square has the most, and a carriageway the least.
fn places_near(aim: DVec2, town: &Layout) -> Vec<(f64, DVec2)> {
    let near = Bounds::around(aim, FARTHEST);
    let mut places = Vec::new();
    for square in town.grounds.iter().filter(|it| it.can_be_crossed() && it.shape.bounds().touches(near)) {
        let is_named = square.kind == GroundKind::Square && square.label.name.is_some();
        let worth = if is_named { 2.0 + 0.3 * f64::from(square.fame) } else { 1.2 };
        let cells = Window::over(Bounds::new(near.min / STRIDE, near.max / STRIDE));
        let runs = square.shape.runs_of_cells(cells, STRIDE);
        places.extend(runs.iter().flat_map(|run| run.columns()).map(|cell| (worth, (cell.as_dvec2() + 0.5) * STRIDE)));
    }
    let streets = town.streets.iter().filter(|it| it.is_walkable() && it.structure == Structure::Ground);
    for street in streets.filter(|it| it.bounds().touches(near)) {
        let worth = match street.kind {
            Some(WayKind::Pedestrian) => 1.5,
            _ if street.class.is_for_vehicles() => 0.8,
            _ => 1.0,
        };
        places.extend(street.line().samples(STRIDE).map(|at| (worth, at)));
    }
    places.retain(|(_, at)| at.distance(aim) < FARTHEST);
    places
}

/// What may stand in the way of a landmark.
struct Surroundings<'a> {
    landmark: &'a Building,
    others: Vec<&'a Building>,
    /// Each with whether it is a tree.
    props: Vec<(DVec2, bool)>,
}

/// The metres along a ray to the first wall of a building.
fn distance_to(building: &Building, ray: Segment) -> Option<f64> {
    let sides = building.bounds().touches(ray.bounds()).then(|| building.shape.sides())?;
    sides.filter_map(|side| ray.crossing(side)).reduce(f64::min).map(|share| share * ray.length())
}

impl Surroundings<'_> {
    /// Whether a ray starts outside the landmark, and meets no other building before it.
    fn is_clear(&self, ray: Segment) -> bool {
        /// In metres. Nearer than this, one stands under its walls or in its court.
        const NEAREST: f64 = 18.0;
        let reach = distance_to(self.landmark, ray).unwrap_or(ray.length());
        let up_to_it = Segment::new(ray.from, ray.at(reach / ray.length()));
        reach > NEAREST
            && !self.landmark.contains(ray.from)
            && self.others.iter().all(|it| distance_to(it, up_to_it).is_none())
    }

    /// From 0 to 1: how little of the picture nearer walls, trees and posts take up.
    fn openness(&self, view: Segment) -> f64 {
        /// The rays of the picture, as metres to the side for each metre ahead.
        const FAN: [f64; 8] = [-0.9, -0.55, -0.3, -0.12, 0.12, 0.3, 0.55, 0.9];
        let free_share = |aside: f64| {
            let reach = view.length() * 0.7 / (1.0 + 2.0 * aside.abs());
            let ray = Segment::new(
                view.from,
                view.from + view.direction().rotate(DVec2::new(1.0, aside).normalize()) * reach,
            );
            let walls = self.others.iter().chain([&self.landmark]).filter_map(|it| distance_to(it, ray));
            walls.fold(reach, f64::min) / reach
        };
        let walls = FAN.map(free_share).iter().sum::<f64>() / FAN.len() as f64;
        let in_the_way = self.props.iter().filter(|&&(at, is_a_tree)| {
            let (ahead, room) = if is_a_tree { (30.0, 7.0) } else { (6.0, 2.5) };
            Segment::new(view.from, view.from + view.direction() * ahead).distance_to(at) < room
        });
        walls * walls * walls / (1.0 + 0.5 * in_the_way.count() as f64)
    }
}
