//! Where a new street may meet the town's main roads.

use borough_space::{Polyline, Region, turn};
use glam::DVec2;
use petgraph::unionfind::UnionFind;

use super::planar_graph::{Edge, NewStreet, PlanarGraph};
use super::street_spec::StreetSpec;
use crate::layout::{Street, StreetClass, WayKind};
use crate::scenario::Parameters;

/// Junctions within this many metres of each other are one.
const SAME: f64 = 4.0;
/// A street that may not carry cars to a main road becomes a walk of this many metres across.
const WALK_WIDTH: f64 = 6.0;
/// Streets of fewer metres than this in all can do without cars.
const CAR_FREE: f64 = 200.0;

/// Whether a way takes no new junction at all: a motorway, a slip road or a roundabout.
pub(super) fn is_a_fast_road(way: &Street) -> bool {
    /// In metres, and in radians.
    const WIDEST_RADIUS: f64 = 45.0;
    const LEAST_TURN: f64 = 0.4;
    // A map's roundabout is a one-way street that keeps turning.
    let turning: f64 = way.points.array_windows().map(|[a, b, c]| turn(b - a, c - b)).sum::<f64>().abs();
    let is_round =
        way.is_one_way && way.points.len() > 3 && turning > LEAST_TURN && way.length() < WIDEST_RADIUS * turning;
    way.class.is_for_vehicles() && (way.kind == Some(WayKind::Motorway) || way.is_link || is_round)
}

fn is_a_main_road(way: &Street) -> bool {
    !way.is_drawn && matches!(way.class, StreetClass::Main | StreetClass::Country)
}

/// A node at which a new street for vehicles meets a main or a fast road.
pub(super) struct Junction {
    node: usize,
    pub(super) at: DVec2,
    pub(super) is_on_a_fast_road: bool,
    /// The metres to the nearest junction that the main roads have already.
    from_an_old_one: f64,
}

impl Junction {
    /// A street is new if it is a line of the graph, or is drawn.
    pub(super) fn all_in(graph: &PlanarGraph) -> Vec<Self> {
        let is_new = |edge: &&Edge| graph.street_of(edge).is_none_or(|way| way.is_drawn);
        let arms = |node: usize| graph.edges_at(node).filter(|edge| graph.is_for_vehicles(edge));
        let is_on =
            |node: usize, test: fn(&Street) -> bool| arms(node).filter_map(|edge| graph.street_of(edge)).any(test);
        let nodes = (0..graph.nodes.len()).filter(|&node| is_on(node, is_a_main_road) || is_on(node, is_a_fast_road));
        let old: Vec<DVec2> = nodes
            .clone()
            .filter(|&node| arms(node).filter(|it| !is_new(it)).count() > 2)
            .map(|it| graph.nodes[it].at)
            .collect();
        let junction = |node: usize| {
            let at = graph.nodes[node].at;
            let from_an_old_one = old.iter().map(|old| old.distance(at)).fold(f64::INFINITY, f64::min);
            Self { node, at, is_on_a_fast_road: is_on(node, is_a_fast_road), from_an_old_one }
        };
        nodes.filter(|&node| arms(node).any(|edge| is_new(&edge))).map(junction).collect()
    }

    /// The metres to a junction that it is too near to, and its limit. `others` are the other new ones.
    pub(super) fn crowds(&self, others: &[DVec2], p: &Parameters) -> Option<[f64; 2]> {
        let new = others.iter().map(|other| [other.distance(self.at), p.junction_spacing]);
        new.chain([[self.from_an_old_one, p.junction_spacing / 4.0]])
            .find(|[metres, limit]| (SAME..*limit).contains(metres))
    }
}

/// Leaves few junctions on the main roads, and none on fast ones. The other streets that reach a main road become walks.
pub(super) fn limit_access(graph: &mut PlanarGraph, site: &Region, p: &Parameters) {
    let mut junctions = Junction::all_in(graph);
    let mut streets = graph.chains();
    streets.retain(|street| graph.lines[street.line].class.is_for_vehicles());
    // Those that the planner drew stay as they are.
    let is_laid_out = |junction: &Junction| streets.iter().any(|street| street.ends.contains(&junction.node));
    let mut kept: Vec<DVec2> = junctions.extract_if(.., |it| !is_laid_out(it)).map(|it| it.at).collect();
    let length_of = |street: &NewStreet| Polyline(&street.points).length();
    let arms =
        |junction: &Junction| streets.iter().filter(|it| it.ends.contains(&junction.node)).map(length_of).sum::<f64>();
    junctions.sort_by_cached_key(|it| (it.from_an_old_one > SAME, -arms(it) as i64));
    let mut closed: Vec<usize> = junctions.iter().map(|it| it.node).collect();

    // First come those that bring cars to streets that have none, then any that has room, and last those that must be.
    for round in 0..3 {
        for junction in junctions.iter().filter(|it| !it.is_on_a_fast_road) {
            let others: Vec<usize> = closed.iter().copied().filter(|&node| node != junction.node).collect();
            let served = |closed: &[usize]| {
                reached(graph, &streets, closed, site)
                    .iter()
                    .zip(&streets)
                    .filter(|it| *it.0)
                    .map(|it| length_of(it.1))
                    .sum::<f64>()
            };
            let has_room = junction.crowds(&kept, p).is_none();
            let gain = || served(&others) - served(&closed) - arms(junction);
            if others.len() < closed.len()
                && [has_room && gain() > 1.0, has_room, round == 2 && gain() > CAR_FREE][round]
            {
                closed = others;
                kept.push(junction.at);
            }
        }
    }
    let is_reached = reached(graph, &streets, &closed, site);
    let stranded: f64 = streets.iter().zip(&is_reached).filter(|it| !it.1).map(|it| length_of(it.0)).sum();
    let has_cars = is_reached.contains(&true);
    for (street, is_reached) in streets.iter().zip(is_reached) {
        if junctions.iter().any(|it| it.is_on_a_fast_road && street.ends.contains(&it.node)) {
            graph.remove(street);
        } else if street.ends.iter().any(|end| closed.contains(end)) || !is_reached && has_cars && stranded < CAR_FREE {
            let name = graph.lines[street.line].name.clone();
            graph.rebuild_as(street, StreetSpec::new(p, StreetClass::Path, Some(WALK_WIDTH), name));
        }
    }
}

/// For each new street, whether a car can get to it from the town without passing a `closed` node.
fn reached(graph: &PlanarGraph, streets: &[NewStreet], closed: &[usize], site: &Region) -> Vec<bool> {
    let town = graph.nodes.len();
    let is_open = |street: &NewStreet| !street.ends.iter().any(|end| closed.contains(end));
    let mut joined = UnionFind::<usize>::new(town + 1);
    for (edge, way) in graph
        .edges()
        .filter_map(|(_, edge)| Some((edge, graph.street_of(edge)?)))
        .filter(|it| it.1.class.is_for_vehicles())
    {
        joined.union(edge.ends[0], edge.ends[1]);
        if is_a_main_road(way) || !site.bounds().grown(10.0).contains(edge.segment.from) {
            joined.union(edge.ends[0], town);
        }
    }
    for street in streets.iter().filter(|street| is_open(street)) {
        joined.union(street.ends[0], street.ends[1]);
    }
    streets.iter().map(|street| is_open(street) && joined.equiv(street.ends[0], town)).collect()
}
