//! What no cell can decide alone: which main roads exist, where streets may join them, how high they lie, and where
//! the schools and clinics stand. No district changes any of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, IVec2};
use petgraph::graphmap::UnGraphMap;
use petgraph::visit::{Bfs, Walker};

use super::cells::{CellPos, Edge};
use super::{City, Generator};
use crate::layout::{Grade, Profile, Street, StreetClass, Use};
use crate::pace::Pace;
use crate::scenario::Place;
use crate::space::{Bounds, Polyline, Purpose, Segment, indices};

/// About how far apart, in metres, the points lie at which streets may join a main road. Both sides use the same
/// points, so two junctions are either one crossroads or well apart.
const GATE_SPACING: f64 = 16.0;

pub(crate) struct Skeleton {
    pub(crate) city: City,
    pub(crate) grade: Arc<Grade>,
    pub(super) gate_spacing: f64,
    roads: BTreeMap<[i32; 4], Street>,
    /// Pinned places first, each with the cell that must find it a lot.
    places: Vec<(CellPos, Place)>,
}

impl Skeleton {
    pub(crate) async fn new(generator: &Generator, city: City, pace: &Pace) -> Self {
        let (p, frame) = (generator.parameters(), generator.cells.frame);
        let grade = Grade::new(generator, Bounds::around(city.centre, city.farthest() + 1.5 * frame.size), pace).await;
        let grade = Arc::new(grade);
        let mut roads = BTreeMap::new();
        for edge in joined_to_centre(generator, &city, buildable_edges(generator, &city, &grade, pace).await) {
            roads.insert(edge.key(), main_road(generator, edge, &grade));
            pace.spend(600).await;
        }
        let gate_spacing = if frame.is_grid { p.spacing / (p.spacing / GATE_SPACING).floor() } else { GATE_SPACING };
        let mut skeleton = Self { city, grade, gate_spacing, roads, places: Vec::new() };
        for place in pinned_places(generator, &city).chain(generated_places(generator, &city)) {
            skeleton.places.extend(skeleton.cell_for(generator, place.at).map(|cell| (cell, place)));
            pace.spend(2000).await;
        }
        skeleton
    }

    pub(super) fn road(&self, edge: Edge) -> Option<&Street> {
        self.roads.get(&edge.key())
    }

    pub(super) fn places_in(&self, cell: CellPos) -> impl Iterator<Item = Place> {
        self.places.iter().filter(move |(home, _)| *home == cell).map(|(_, place)| *place)
    }

    /// The cell that holds `point`, or the nearest one on a main road if no road reaches that.
    fn cell_for(&self, generator: &Generator, point: DVec2) -> Option<CellPos> {
        let cell = generator.cells.at(point);
        if generator.cells.outline(cell).1.into_iter().any(|edge| self.road(edge).is_some()) {
            return Some(cell);
        }
        let middles = self.roads.values().map(|road| road.points[0].midpoint(road.points[1]));
        let nearest = middles.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))?;
        Some(generator.cells.at(nearest.move_towards(point, 10.0)))
    }

    pub(crate) fn bytes(&self) -> usize {
        self.grade.bytes() + self.roads.len() * size_of::<Street>()
    }
}

/// The cell edges inside the city on which the land allows a main road.
async fn buildable_edges(generator: &Generator, city: &City, grade: &Grade, pace: &Pace) -> Vec<Edge> {
    let (p, reach) = (generator.parameters(), generator.cells.settlements.reach);
    let mut seen = BTreeMap::new();
    for cell in indices(city.corner - reach, city.corner + reach - 1) {
        for edge in generator.cells.outline(cell).1 {
            let is_central = edge.corners.contains(&city.corner);
            let within_reach = edge.corners.iter().all(|&corner| (corner - city.corner).abs().max_element() < reach);
            let is_in_town = within_reach && city.remoteness(edge.segment.at(0.5)) < 1.0;
            if (is_central || is_in_town) && !seen.contains_key(&edge.key()) {
                let fit = grade.fit(generator, Polyline(&[edge.segment.from, edge.segment.to]), pace).await;
                let fits = fit.wet <= p.max_bridge && fit.deepest_cut <= 3.0 * p.max_earthwork;
                seen.insert(edge.key(), (fits || is_central).then_some(edge));
            }
        }
        pace.spend(1000).await;
    }
    seen.into_values().flatten().collect()
}

/// Drops the edges that cannot be reached from the centre, and bridges that end in the water.
fn joined_to_centre(generator: &Generator, city: &City, edges: Vec<Edge>) -> Vec<Edge> {
    let node = |point: DVec2| point.to_array().map(f64::to_bits);
    let links = edges.iter().map(|edge| (node(edge.segment.from), node(edge.segment.to)));
    let mut graph: UnGraphMap<[u64; 2], ()> = links.collect();
    let centre = node(generator.cells.arm_ends(city.corner)[0]);
    let is_wet = |end: [u64; 2]| generator.land.is_flooded(generator.land.height(end.map(f64::from_bits).into()));
    let mut doubtful: Vec<[u64; 2]> = graph.nodes().collect();
    while let Some(end) = doubtful.pop() {
        if graph.neighbors(end).count() == 1 && !graph.contains_edge(end, centre) && is_wet(end) {
            doubtful.extend(graph.neighbors(end));
            graph.remove_node(end);
        }
    }
    let reached: rustc_hash::FxHashSet<[u64; 2]> = Bfs::new(&graph, centre).iter(&graph).collect();
    let is_reached = |edge: &Edge| [edge.segment.from, edge.segment.to].iter().all(|&end| reached.contains(&node(end)));
    edges.into_iter().filter(is_reached).collect()
}

fn main_road(generator: &Generator, edge: Edge, grade: &Arc<Grade>) -> Street {
    let profile = Profile::Graded { grade: grade.clone(), lift: Vec::new(), confine: None };
    let p = generator.parameters();
    let Segment { from, to } = edge.segment;
    let mut road = Street::new(generator.edge_id(edge), StreetClass::Main, vec![from, to], p.main_width, profile);
    road.pavement = p.pavement;
    road.surface = p.paving.surface();
    let (length, clear) = (road.length(), road.half_width() + 1.5);
    if length > 3.0 * clear {
        road.lined = clear..length - clear;
        road.crossings = vec![clear, length - clear];
        // In a grid there is a crossing on both sides of every junction; elsewhere, about every 100 m.
        let is_grid = generator.cells.frame.is_grid;
        let gaps = (length / if is_grid { p.spacing } else { 100.0 }).round();
        let beside = p.street_width / 2.0 + p.pavement + 1.5;
        for middle in (1..gaps as i32).map(|i| length * f64::from(i) / gaps) {
            road.crossings.extend(if is_grid { vec![middle - beside, middle + beside] } else { vec![middle] });
        }
    }
    road
}

fn pinned_places(generator: &Generator, city: &City) -> impl Iterator<Item = Place> {
    let slot_at = |point| generator.cells.settlements.slot_of(generator.cells.frame.square_at(point));
    generator.scenario.places.iter().copied().filter(move |place| slot_at(place.at) == city.slot)
}

/// A square and a hall at the centre, then each service on a jittered lattice that no street parameter moves.
fn generated_places(generator: &Generator, city: &City) -> impl Iterator<Item = Place> {
    let (p, ahead) = (generator.parameters(), generator.high_street(city));
    let at_the_centre = [
        Place { purpose: Use::Square, at: city.centre + ahead * 30.0 + ahead.perp() * 20.0 },
        Place { purpose: Use::Civic, at: city.centre + ahead * 32.0 - ahead.perp() * 20.0 },
    ];
    let services =
        [(Use::School, p.school_spacing), (Use::Clinic, p.clinic_spacing), (Use::Shop, p.school_spacing / 2.0)];
    let spread = services.into_iter().flat_map(move |(purpose, spacing)| {
        let chance = generator.chance(Purpose::Amenities).at(city.slot).with(purpose as u64);
        let reach = IVec2::splat((city.farthest() / spacing).ceil() as i32);
        let spot = move |index: IVec2| city.centre + (index.as_dvec2() + chance.at(index).offset(0.28)) * spacing;
        indices(-reach, reach).map(spot).filter(|&at| city.remoteness(at) < 0.92).map(move |at| Place { purpose, at })
    });
    at_the_centre.into_iter().chain(spread)
}
