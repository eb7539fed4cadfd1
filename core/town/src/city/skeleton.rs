//! What no cell can decide alone: which main roads exist, how high they lie, and where
//! the schools and clinics stand. No district changes any of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use borough_space::work::Budget;
use borough_space::{Bounds, Polyline, Purpose, Segment, indices};
use glam::{DVec2, IVec2};
use petgraph::graphmap::UnGraphMap;
use petgraph::visit::{Bfs, Walker};

use super::amenities::{self, Amenity};
use super::cells::Edge;
use super::frame::CellPos;
use super::names::{self, Kind};
use super::{City, Generator};
use crate::layout::{EarthworkLimit, Grade, Label, Profile, Street, StreetClass};

pub struct Skeleton {
    pub city: City,
    pub grade: Arc<Grade>,
    roads: BTreeMap<[i32; 4], Street>,
    /// Pinned ones first, each with the cell that must find it a lot.
    amenities: Vec<(CellPos, Amenity)>,
}

impl Skeleton {
    pub async fn new(generator: &Generator, city: City, budget: &Budget) -> Self {
        let frame = generator.cells.frame;
        let grade =
            Grade::new(generator, Bounds::around(city.centre, city.farthest() + 1.5 * frame.size), budget).await;
        let grade = Arc::new(grade);
        let mut edges = buildable_edges(generator, &city, &grade, budget).await;
        if frame.is_continuous {
            edges = without_wet_junctions(generator, edges);
        }
        let mut roads = BTreeMap::new();
        for edge in joined_to_centre(generator, &city, edges, budget).await {
            roads.insert(edge.key(), main_road(generator, &city, edge, &grade));
            budget.spend(600).await;
        }
        let mut skeleton = Self { city, grade, roads, amenities: Vec::new() };
        for amenity in amenities::of(generator, &city) {
            skeleton.amenities.extend(skeleton.cell_for(generator, amenity.at).map(|cell| (cell, amenity)));
            budget.spend(2000).await;
        }
        skeleton
    }

    pub(super) fn road(&self, edge: Edge) -> Option<&Street> {
        self.roads.get(&edge.key())
    }

    pub fn roads(&self) -> impl Iterator<Item = &Street> {
        self.roads.values()
    }

    pub(super) fn amenities_in(&self, cell: CellPos) -> impl Iterator<Item = Amenity> {
        self.amenities.iter().filter(move |(home, _)| *home == cell).map(|(_, amenity)| *amenity)
    }

    /// Whether an edge is part of one of the two roads through the centre.
    pub(super) fn is_high_street(&self, edge: Edge) -> bool {
        edge.axis().is_some_and(|axis| edge.corners[0][1 - axis] == self.city.corner[1 - axis])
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

    pub fn bytes(&self) -> usize {
        self.grade.bytes() + self.roads.len() * size_of::<Street>()
    }
}

/// The cell edges inside the city on which the land allows a main road.
async fn buildable_edges(generator: &Generator, city: &City, grade: &Grade, budget: &Budget) -> Vec<Edge> {
    let p = generator.parameters();
    let reach = generator.cells.settlements.reach;
    let mut seen = BTreeMap::new();
    for cell in indices(city.corner - reach, city.corner + reach - 1) {
        for edge in generator.cells.outline(cell).1 {
            let is_central = edge.corners.contains(&city.corner);
            let within_reach = edge.corners.iter().all(|&corner| (corner - city.corner).abs().max_element() < reach);
            let is_in_town = within_reach && city.remoteness(edge.segment.at(0.5)) < 1.0;
            if (is_central || is_in_town) && !seen.contains_key(&edge.key()) {
                let fit = grade.fit(generator, Polyline(&[edge.segment.from, edge.segment.to]), budget).await;
                let fits = fit.wet <= p.max_bridge && fit.deepest_cut <= 3.0 * p.max_earthwork;
                seen.insert(edge.key(), (fits || is_central).then_some(edge));
            }
        }
        budget.spend(1000).await;
    }
    seen.into_values().flatten().collect()
}

/// Drops the edges that cannot be reached from the centre, and bridges that end in the water.
async fn joined_to_centre(generator: &Generator, city: &City, edges: Vec<Edge>, budget: &Budget) -> Vec<Edge> {
    let node = |point: DVec2| point.to_array().map(f64::to_bits);
    let mut graph = UnGraphMap::<[u64; 2], ()>::new();
    for edge in &edges {
        graph.add_edge(node(edge.segment.from), node(edge.segment.to), ());
        budget.spend(200).await;
    }
    let centre = node(generator.cells.arm_ends(city.corner)[0]);
    let is_wet = |end: [u64; 2]| generator.land.is_flooded(generator.land.height(end.map(f64::from_bits).into()));
    let mut doubtful: Vec<[u64; 2]> = graph.nodes().collect();
    while let Some(end) = doubtful.pop() {
        if graph.neighbors(end).count() == 1 && !graph.contains_edge(end, centre) && is_wet(end) {
            doubtful.extend(graph.neighbors(end));
            graph.remove_node(end);
        }
        budget.spend(60).await;
    }
    let mut reached = rustc_hash::FxHashSet::default();
    for node in Bfs::new(&graph, centre).iter(&graph) {
        reached.insert(node);
        budget.spend(250).await;
    }
    let is_reached = |edge: &Edge| [edge.segment.from, edge.segment.to].iter().all(|&end| reached.contains(&node(end)));
    edges.into_iter().filter(is_reached).collect()
}

/// Lets only the straightest road cross a junction that would stand in the water. The others end at the shore.
fn without_wet_junctions(generator: &Generator, mut edges: Vec<Edge>) -> Vec<Edge> {
    /// In metres: the steps in which a shore is sought, how far short of it a road ends, and the shortest such road.
    const PROBE: f64 = 4.0;
    const SHORT_OF_THE_SHORE: f64 = 20.0;
    const SHORTEST: f64 = 50.0;
    let is_wet = |point: DVec2| generator.land.is_flooded(generator.land.height(point) - 0.3);
    let ends: Vec<DVec2> =
        edges.iter().flat_map(|it| [it.segment.from, it.segment.to]).filter(|&end| is_wet(end)).collect();
    for junction in ends {
        let far_end =
            |Segment { from, to }: Segment| (from == junction).then_some(to).or((to == junction).then_some(from));
        let arms: Vec<(usize, DVec2)> =
            edges.iter().enumerate().filter_map(|(i, it)| Some((i, far_end(it.segment)?))).collect();
        let pairs = arms.iter().flat_map(|a| arms.iter().map(move |b| [*a, *b]));
        let crookedness = |[(_, a), (_, b)]: &[(usize, DVec2); 2]| {
            (a - junction).normalize().dot((b - junction).normalize()) + f64::from(is_wet(*a) || is_wet(*b))
        };
        let Some(kept) = pairs.min_by(|a, b| crookedness(a).total_cmp(&crookedness(b))).filter(|_| arms.len() > 2)
        else {
            continue;
        };
        for &(index, start) in arms.iter().rev().filter(|arm| !kept.contains(arm)) {
            let shore = Polyline(&[start, junction]).samples(PROBE).find(|&point| is_wet(point)).unwrap_or(junction);
            let end = shore.move_towards(start, SHORT_OF_THE_SHORE);
            let segment = &mut edges[index].segment;
            *segment = if segment.from == start { Segment::new(start, end) } else { Segment::new(end, start) };
            if segment.length() < SHORTEST {
                edges.remove(index);
            }
        }
    }
    edges
}

fn main_road(generator: &Generator, city: &City, edge: Edge, grade: &Arc<Grade>) -> Street {
    /// Metres between crossings, where no grid says where they are.
    const CROSSING_SPACING: f64 = 100.0;
    let profile = Profile::graded(grade, EarthworkLimit::None);
    let p = generator.parameters();
    let frame = generator.cells.frame;
    let Segment { from, to } = edge.segment;
    let mut road =
        Street::in_town(generator.edge_id(edge), StreetClass::Main, vec![from, to], p.main_section(), profile);
    road.surface = p.paving.surface();
    road.label = Label::named(frame.is_continuous.then(|| road_name(generator, city, edge)));
    let length = road.length();
    let clear = road.half_width() + 1.5;
    if length > 3.0 * clear {
        road.lined = clear..length - clear;
        road.crossings = vec![clear, length - clear];
        // Where streets run on across it, there is a crossing on both sides of each.
        let pitch = edge.axis().map(|axis| p.grid_pitch()[axis]).filter(|_| frame.is_grid || frame.is_continuous);
        let gaps = match edge.axis() {
            Some(axis) if frame.is_continuous && !frame.is_grid => frame.blocks(p.grid_pitch())[axis].into(),
            _ => (length / pitch.unwrap_or(CROSSING_SPACING)).round(),
        };
        let beside = p.local_section().half_width() + 1.5;
        for middle in (1..gaps as i32).map(|i| length * f64::from(i) / gaps) {
            road.crossings.extend(if pitch.is_some() { vec![middle - beside, middle + beside] } else { vec![middle] });
        }
    }
    road
}

/// A road keeps its name through the whole city. Those that leave the centre are named after the town that lies that way.
fn road_name(generator: &Generator, city: &City, edge: Edge) -> String {
    let axis = edge.axis().unwrap_or(0);
    let from_centre = edge.corners[0] - city.corner;
    match from_centre[1 - axis] {
        0 if axis == 1 && (-1..=0).contains(&from_centre[axis]) => "High Street".into(),
        0 => {
            let outward = IVec2::AXES[axis] * if from_centre[axis] < 0 { -1 } else { 1 };
            format!("{} Road", generator.town_name(city.slot + outward))
        }
        line => {
            names::street(Kind::Road, generator.rng(Purpose::Names).at(city.slot).at(IVec2::new(axis as i32, line)))
        }
    }
}
