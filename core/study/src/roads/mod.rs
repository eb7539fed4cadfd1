//! The street graph as vehicles use it: one-way streets, speeds, turns and their bans.

mod course;
mod link;
mod rules;
mod search;
mod side;
mod vehicle;

use std::sync::Arc;

use borough_space::Bounds;
use borough_space::work::Budget;
use borough_town::graph::StreetGraph;
use borough_town::layout::{Layout, Permission, WayKind};
use borough_town::planning::Town;
pub use course::{Course, Halt};
use glam::DVec2;
pub use link::Link;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Line};
use rustc_hash::FxHashMap;
pub use search::{NONE, Tree, Turn, Turns};
pub use side::driving_side;
pub use vehicle::{RoadClass, Vehicle, lanes_each_way};

/// The graph of all ways in `bounds` that any vehicle may use. The [`Roads`] of every vehicle share it, and so its links.
pub async fn graph_for_vehicles(layout: &Layout, bounds: Bounds, budget: &Budget) -> Arc<StreetGraph> {
    let ways = layout.streets.iter().chain(&layout.lines);
    let used = ways.filter(|way| Vehicle::any_may_use(way) && way.bounds().touches(bounds));
    StreetGraph::new(used.cloned().collect(), budget).await.into()
}

/// A street graph as one vehicle uses it.
pub struct Roads {
    pub graph: Arc<StreetGraph>,
    pub vehicle: Vehicle,
    /// For each link, the seconds that it takes when it is empty. They are infinite if it may not be used.
    pub seconds: Vec<f64>,
    pub turns: Turns,
    /// 1 for traffic on the right, and −1 for traffic on the left.
    pub side: f64,
    /// For each link, the state in which a trip starts on it.
    departures: Vec<u32>,
    /// The further states of those links that have any.
    copies: FxHashMap<usize, Vec<u32>>,
    /// The straight pieces of the edges that may be used.
    pieces: RTree<GeomWithData<Line<[f64; 2]>, usize>>,
}

/// A point of an edge.
#[derive(Clone, Copy)]
pub struct Foot {
    pub edge: usize,
    /// From 0 to 1, in the direction of the edge's street.
    pub share: f64,
    /// Metres to the point for which it was found.
    pub away: f64,
}

impl Foot {
    /// Each direction, with the share of that link which lies before it.
    pub fn links(self) -> [(Link, f64); 2] {
        let [along, against] = Link::both_ways(self.edge);
        [(along, self.share), (against, 1.0 - self.share)]
    }
}

impl Roads {
    pub async fn new(graph: Arc<StreetGraph>, vehicle: Vehicle, town: &Town, budget: &Budget) -> Self {
        let land = town.land();
        let cycling = town.scenario().parameters().cycle_speed;
        let mut seconds = vec![f64::INFINITY; 2 * graph.edges.len()];
        let mut pieces = Vec::new();
        for (place, edge) in graph.edges.iter().enumerate() {
            let street = graph.street_of(edge);
            let length = edge.along.end - edge.along.start;
            if vehicle.permission_on(street) == Permission::No {
                continue;
            }
            // A way is not built where the water under it is too deep.
            let heights = [0.0, 0.5, 1.0].map(|share| land.height_of(street, edge.along.start + share * length));
            let [Some(first), Some(_), Some(last)] = heights else { continue };
            let time = |rise: f64| length / vehicle.speed(street, rise / length.max(1.0), cycling);
            seconds[2 * place] = time(last - first);
            if vehicle.may_go_against(street) {
                seconds[2 * place + 1] = time(first - last);
            }
            let points = street.line().between(edge.along.clone());
            let straight = points.array_windows().filter(|[from, to]| from != to);
            pieces.extend(straight.map(|&[from, to]| GeomWithData::new(Line::new(from.into(), to.into()), place)));
            budget.spend(900).await;
        }
        let side = driving_side(town.scenario());
        let (turns, departures) = rules::turns_of(&graph, vehicle, &seconds, side, budget).await;
        let mut copies = FxHashMap::<usize, Vec<u32>>::default();
        for state in turns.states().skip(seconds.len()) {
            copies.entry(turns.link_of(state)).or_default().push(state);
        }
        budget.spend(200 * pieces.len()).await;
        Self { graph, vehicle, seconds, turns, side, departures, copies, pieces: RTree::bulk_load(pieces) }
    }

    pub fn is_open(&self, link: Link) -> bool {
        self.seconds[link.0].is_finite()
    }

    /// The state in which a trip starts on a link.
    pub fn departure(&self, link: Link) -> u32 {
        self.departures[link.0]
    }

    /// All the states of a link.
    pub fn states_of(&self, link: Link) -> impl Iterator<Item = u32> {
        std::iter::once(link.0 as u32).chain(self.copies.get(&link.0).into_iter().flatten().copied())
    }

    /// The state of a link that a search has entered first, if it has.
    pub fn arrival(&self, tree: &Tree, link: Link) -> Option<u32> {
        let seconds = |state: &u32| tree.seconds[*state as usize];
        self.states_of(link).filter(|state| seconds(state).is_finite()).min_by(|a, b| seconds(a).total_cmp(&seconds(b)))
    }

    /// The nearest point within `reach` metres of an edge that passes `is_wanted`.
    pub fn nearest(&self, point: DVec2, reach: f64, is_wanted: impl Fn(usize) -> bool) -> Option<Foot> {
        let near = self.pieces.nearest_neighbor_iter_with_distance_2(point.into());
        let (piece, squared) =
            near.take_while(|(_, squared)| *squared <= reach * reach).find(|(it, _)| is_wanted(it.data))?;
        let edge = &self.graph.edges[piece.data];
        let (along, _) = self.graph.street_of(edge).line().nearest(piece.geom().nearest_point(&point.into()).into());
        let share = (along - edge.along.start) / (edge.along.end - edge.along.start).max(1e-9);
        Some(Foot { edge: piece.data, share: share.clamp(0.0, 1.0), away: squared.sqrt() })
    }

    /// Whether a trip can start or end on an edge: it is no motorway, bridge or tunnel.
    pub fn can_be_stopped_on(&self, edge: usize) -> bool {
        let street = self.graph.street_of(&self.graph.edges[edge]);
        !street.structure.is_off_the_ground() && street.kind != Some(WayKind::Motorway)
    }

    /// For each edge, whether one can both come to it and go from it: from and to the largest joined part of the network, or
    /// with `or_the_edge` the edge of the map.
    pub async fn joined_edges(&self, or_the_edge: bool, budget: &Budget) -> Vec<bool> {
        let turns =
            self.turns.states().flat_map(|state| self.turns.from(state).iter().map(move |turn| (state, turn.to)));
        let parts = kosaraju_scc(&DiGraph::<(), ()>::from_edges(turns));
        budget.spend(150 * self.turns.states().len()).await;
        let start = parts.iter().max_by_key(|part| part.len()).map(|part| (part[0].index() as u32, 0.0));
        let at_the_edge = |end: usize| {
            let links = Link::all(&self.graph).filter(move |link| self.graph.nodes[link.ends(&self.graph)[end]].is_cut);
            links.filter(|_| or_the_edge).map(|link| (link.0 as u32, 0.0)).chain(start)
        };
        let mut from_it = Tree::new(&self.turns);
        let mut to_it = Tree::new(&self.turns);
        from_it.search(&self.turns, &self.seconds, at_the_edge(0), f64::INFINITY, budget).await;
        to_it.search(&self.turns.reversed(), &self.seconds, at_the_edge(1), f64::INFINITY, budget).await;
        let can_come = |link: Link| self.arrival(&from_it, link).is_some();
        let can_go = |link: Link| to_it.seconds[self.departure(link) as usize].is_finite();
        let is_joined = |links: [Link; 2]| links.into_iter().any(can_come) && links.into_iter().any(can_go);
        (0..self.graph.edges.len()).map(|edge| is_joined(Link::both_ways(edge))).collect()
    }

    /// Searches from some links, of each of which a share lies behind, as far as `longest` seconds.
    pub async fn search_from(&self, tree: &mut Tree, starts: &[(Link, f64)], longest: f64, budget: &Budget) {
        let turns_off = |&(link, behind): &(Link, f64)| {
            let left = (1.0 - behind) * self.seconds[link.0];
            self.turns.from(self.departure(link)).iter().map(move |turn| (turn.to, left + f64::from(turn.seconds)))
        };
        let starts = starts.iter().filter(|(link, _)| self.is_open(*link)).flat_map(turns_off);
        tree.search(&self.turns, &self.seconds, starts, longest, budget).await;
    }

    /// From where a search has started to another point, in whichever direction is quicker.
    pub fn minutes_between(&self, tree: &Tree, start: Foot, end: Foot) -> f64 {
        let [along, against] = end.links().map(|it| self.seconds_to(tree, &start.links(), it));
        along.min(against) / 60.0
    }

    /// The seconds from the `starts` of a search to the point after a share of a link. They are infinite if no way leads there.
    pub fn seconds_to(&self, tree: &Tree, starts: &[(Link, f64)], (link, share): (Link, f64)) -> f64 {
        let ahead = starts.iter().find(|(start, behind)| *start == link && *behind <= share && self.is_open(link));
        let round = || Some(tree.seconds[self.arrival(tree, link)? as usize] + share * self.seconds[link.0]);
        ahead.map(|(_, behind)| (share - behind) * self.seconds[link.0]).or_else(round).unwrap_or(f64::INFINITY)
    }
}
