//! Where trips start and end. Between zones they are assigned; within one they take the quickest way to its junction.

use std::collections::BTreeMap;

use borough_space::Bounds;
use borough_space::work::Budget;
use borough_town::layout::{Permission, WayKind};
use glam::DVec2;

use crate::roads::{Link, NONE, RoadClass, Roads, Tree, Turns, Vehicle};

/// In metres: the side of a zone near the middle of the modelled ground, and how many times as wide one is farther out.
const FINE: f64 = 250.0;
const COARSE: f64 = 3.0;
/// The most fine zones along a side.
const FINE_ACROSS: f64 = 10.0;
/// The most gates that are zones. The others serve only the streets that nothing else does.
const MOST_GATES: usize = 48;
const LAST_RESORT: f64 = 1e5;

/// A junction that stands for the streets around it; or a gate, at which a road leaves the modelled ground.
pub struct Zone {
    pub at: DVec2,
    pub is_gate: bool,
    /// The states in which trips leave it, and those in which they come to it.
    pub leaving: Vec<u32>,
    pub arriving: Vec<u32>,
}

pub(super) struct Zones {
    pub(super) all: Vec<Zone>,
    /// The quickest ways from the nearest zone to each state, and from each state to the nearest zone.
    outward: Tree,
    inward: Tree,
    /// For each state, the zone that its way in `outward` starts from, or [`NONE`].
    owners: Vec<u32>,
}

/// Whether a link carries trips between zones. Drives, yards and private ways serve only what lies on them.
pub(super) fn is_a_through_way(roads: &Roads, link: Link) -> bool {
    let street = link.street(&roads.graph);
    let is_a_drive = roads.vehicle == Vehicle::Car
        && street.kind.is_some_and(|kind| !kind.usual().class.is_for_vehicles() || kind == WayKind::Service);
    roads.is_open(link) && !is_a_drive && !link.is_private(&roads.graph, roads.vehicle)
}

/// For each node, whether a road leaves the map or the modelled ground there.
pub(super) fn gates(roads: &Roads, ground: Bounds) -> Vec<bool> {
    let is_gate = |node: &borough_town::graph::Node| !ground.contains(node.at) || node.is_cut && node.edges.len() == 1;
    roads.graph.nodes.iter().map(is_gate).collect()
}

impl Zones {
    /// `inner` is the part of the ground whose flows are wanted.
    pub(super) async fn new(roads: &Roads, inner: Bounds, gates: &[bool], budget: &Budget) -> Self {
        let graph = &*roads.graph;
        let is_joined = roads.joined_edges(true, budget).await;
        let arms = |node: usize| {
            Link::leaving(graph, node)
                .filter(|arm| [*arm, arm.reversed()].iter().any(|&it| is_a_through_way(roads, it)))
        };
        let class = |arm: Link| RoadClass::of(arm.street(graph)).daily;
        let fine = FINE * (inner.size().max_element() / FINE / FINE_ACROSS).ceil().max(1.0);
        let mut junctions = BTreeMap::<(bool, [i64; 2]), (f64, usize)>::new();
        let mut ends = Vec::new();
        for (place, node) in graph.nodes.iter().enumerate() {
            budget.spend(200).await;
            if gates[place] {
                ends.extend(arms(place).map(class).reduce(f64::max).map(|daily| (daily, place)));
                continue;
            }
            let may_stop = |arm: Link| is_joined[arm.edge()] && arm.street(graph).access.walk == Permission::Yes;
            if arms(place).count() < 2 || !arms(place).all(may_stop) {
                continue;
            }
            let side = if inner.contains(node.at) { fine } else { COARSE * fine };
            let cell = (node.at / side).floor();
            // A true junction on a greater road serves best, and then one near the middle.
            let off_centre = node.at.distance((cell + 0.5) * side) / side;
            let is_on_a_main_road = arms(place).any(|arm| class(arm) >= 1000.0);
            let merit = f64::from(arms(place).count() > 2) + 0.4 * f64::from(is_on_a_main_road) - off_centre;
            let best = junctions.entry((side == fine, cell.as_i64vec2().to_array())).or_insert((merit, place));
            if merit > best.0 {
                *best = (merit, place);
            }
        }
        ends.sort_by(|a, b| b.0.total_cmp(&a.0));
        let zone = |node: usize| Zone {
            at: graph.nodes[node].at,
            is_gate: gates[node],
            leaving: Link::leaving(graph, node).filter(|&it| roads.is_open(it)).map(|it| it.0 as u32).collect(),
            arriving: Link::leaving(graph, node)
                .map(Link::reversed)
                .filter(|&it| roads.is_open(it))
                .flat_map(|it| roads.states_of(it))
                .collect(),
        };
        let nodes = junctions.into_values().chain(ends.into_iter().take(MOST_GATES)).map(|(_, node)| node);
        let all: Vec<Zone> = nodes.map(zone).collect();

        let spare: Vec<Zone> = (0..gates.len()).filter(|&node| gates[node]).map(zone).collect();
        let search = async |turns: &Turns, states: fn(&Zone) -> &[u32]| {
            let inside = all.iter().filter(|it| !it.is_gate).flat_map(states).map(|&state| (state, 0.0));
            let starts = inside.chain(spare.iter().flat_map(states).map(|&state| (state, LAST_RESORT)));
            let mut tree = Tree::new(turns);
            tree.search(turns, &roads.seconds, starts, f64::INFINITY, budget).await;
            tree
        };
        let outward = search(&roads.turns, |zone| &zone.leaving).await;
        let inward = search(&roads.turns.reversed(), |zone| &zone.arriving).await;
        let mut owners = vec![NONE; roads.turns.states().len()];
        for (zone, number) in all.iter().zip(0..).filter(|(zone, _)| !zone.is_gate) {
            for &state in &zone.leaving {
                owners[state as usize] = number;
            }
        }
        for state in outward.reached.iter().map(|&state| state as usize).filter(|&it| outward.parents[it] != NONE) {
            owners[state] = owners[outward.parents[state] as usize];
        }
        Self { all, outward, inward, owners }
    }

    /// Whether a vehicle can come along a link, and go on from its end.
    pub(super) fn serves(&self, roads: &Roads, link: Link) -> bool {
        roads.arrival(&self.outward, link).is_some() && self.inward.seconds[roads.departure(link) as usize].is_finite()
    }

    /// The place of the zone that a link's trips belong to.
    pub(super) fn owner(&self, roads: &Roads, link: Link) -> Option<usize> {
        Some(self.owners[roads.arrival(&self.outward, link)? as usize]).filter(|&it| it != NONE).map(|it| it as usize)
    }

    /// The vehicles on each link, when so many visit each that is served: they come from a zone, drive along it, and go on to one.
    pub(super) fn local_flows(&self, roads: &Roads, visits: &[f64]) -> Vec<f64> {
        let mut flows = vec![0.0; visits.len()];
        let states = roads.turns.states().len();
        let mut coming = vec![0.0; states];
        let mut going = vec![0.0; states];
        for link in Link::all(&roads.graph).filter(|&link| self.serves(roads, link)) {
            if let Some(state) = roads.arrival(&self.outward, link) {
                coming[state as usize] += visits[link.0];
            }
            let next = self.inward.parents[roads.departure(link) as usize];
            if let Some(vehicles) = going.get_mut(next as usize) {
                *vehicles += visits[link.0];
            }
        }
        for (tree, mut vehicles) in [(&self.outward, coming), (&self.inward, going)] {
            for &state in tree.reached.iter().rev() {
                let own = vehicles[state as usize];
                flows[roads.turns.link_of(state)] += own;
                if let Some(before) = vehicles.get_mut(tree.parents[state as usize] as usize) {
                    *before += own;
                }
            }
        }
        flows
    }
}
