//! Which turns a vehicle may take, and what each costs it.

use borough_space::work::Budget;
use borough_town::graph::StreetGraph;
use borough_town::layout::{OsmId, Permission, TurnBan, Via};
use petgraph::unionfind::UnionFind;

use super::link::Link;
use super::search::{Turn, Turns};
use super::vehicle::{RoadClass, Vehicle};

/// Seconds that are lost at a junction: by giving way, by turning to the kerb's side, by turning across the oncoming
/// traffic, and by turning back.
const GIVING_WAY: f32 = 3.0;
const NEAR_TURN: f32 = 3.0;
const FAR_TURN: f32 = 6.0;
const TURNING_BACK: f32 = 20.0;
/// The cosines beyond which a turn is straight on, and is back.
const STRAIGHT: f64 = 0.8;
const BACK: f64 = -0.8;
/// The most links between the two streets of a ban.
const LONGEST_VIA: usize = 40;

struct Builder<'a> {
    graph: &'a StreetGraph,
    links: Vec<u32>,
    onward: Vec<Vec<Turn>>,
}

/// The turns between the links that are open, and for each link the state in which a trip starts on it.
/// `side` is 1 for traffic on the right.
pub(super) async fn turns_of(
    graph: &StreetGraph,
    vehicle: Vehicle,
    seconds: &[f64],
    side: f64,
    budget: &Budget,
) -> (Turns, Vec<u32>) {
    let mut builder = Builder { graph, links: (0..seconds.len() as u32).collect(), onward: Vec::new() };
    let is_private = private_edges(graph, vehicle, seconds);
    for link in Link::all(graph) {
        builder.onward.push(if seconds[link.0].is_finite() {
            from(graph, link, vehicle, (seconds, &is_private), side)
        } else {
            Vec::new()
        });
        budget.spend(600).await;
    }
    if vehicle == Vehicle::Car {
        let bans = || Link::all(graph).flat_map(|link| link.street(graph).turn_bans.iter().map(move |ban| (link, ban)));
        // Those at a node first, so that the copies which the others make have them too.
        for is_at_a_node in [true, false] {
            for (link, ban) in bans().filter(|(_, ban)| matches!(ban.via, Via::Node(_)) == is_at_a_node) {
                builder.obey(link, ban);
            }
        }
    }
    let departures = builder.keep_out_of_private_ways(&is_private);
    budget.spend(100 * seconds.len()).await;
    (Turns::new(builder.links, &builder.onward), departures)
}

/// For each edge, whether it is private, or is one of a few public streets that only private ways lead to.
fn private_edges(graph: &StreetGraph, vehicle: Vehicle, seconds: &[f64]) -> Vec<bool> {
    /// Public streets of so many metres are a network of their own.
    const NETWORK: f64 = 1500.0;
    let links = || (0..graph.edges.len()).map(|edge| Link::both_ways(edge)[0]);
    let public = || links().filter(|link| seconds[link.0].is_finite() && !link.is_private(graph, vehicle));
    let mut pieces = UnionFind::<usize>::new(graph.nodes.len());
    let mut metres = vec![0.0; graph.nodes.len()];
    for [from, to] in public().map(|link| link.ends(graph)) {
        pieces.union(from, to);
    }
    for link in public() {
        let leaves_the_map = link.ends(graph).iter().any(|&node| graph.nodes[node].is_cut);
        metres[pieces.find_mut(link.ends(graph)[0])] += if leaves_the_map { NETWORK } else { link.length(graph) };
    }
    let least = metres.iter().copied().fold(0.0, f64::max).min(NETWORK);
    links().map(|link| link.is_private(graph, vehicle) || metres[pieces.find(link.ends(graph)[0])] < least).collect()
}

/// With each link's seconds, and whether each edge is private.
fn from(
    graph: &StreetGraph,
    link: Link,
    vehicle: Vehicle,
    (seconds, is_private): (&[f64], &[bool]),
    side: f64,
) -> Vec<Turn> {
    let node = link.ends(graph)[1];
    let is_barred = |link: Link, end: usize| vehicle.permission_by(link.access_at(graph, end)) == Permission::No;
    let is_open = |next: &Link| seconds[next.0].is_finite();
    let arms = || Link::leaving(graph, node).filter(|arm| is_open(arm) || is_open(&arm.reversed()));
    let is_a_junction = arms().count() > 2;
    let rank = |link: Link| RoadClass::of(link.street(graph)).daily;
    let gives_way = arms().any(|arm| rank(arm) > rank(link));
    let turn = |next: Link| {
        let before = link.heading(graph, 1);
        let after = next.heading(graph, 0);
        let turning = match before.dot(after) {
            ..BACK => TURNING_BACK,
            _ if !is_a_junction => return Turn { to: next.0 as u32, seconds: 0.0 },
            STRAIGHT.. => 0.0,
            _ if before.perp_dot(after) * side > 0.0 => NEAR_TURN,
            _ => FAR_TURN,
        };
        Turn { to: next.0 as u32, seconds: turning + if gives_way { GIVING_WAY } else { 0.0 } }
    };
    let may_pass = |next: &Link| *next != link.reversed() && !is_barred(link, 1) && !is_barred(*next, 0);
    let mut turns: Vec<Turn> = Link::leaving(graph, node).filter(is_open).filter(may_pass).map(turn).collect();
    // Only where no public way leads on does anybody turn round.
    let leads_on = turns.iter().any(|turn| !is_private[Link(turn.to as usize).edge()]);
    let is_inside = is_private[link.edge()] && !turns.is_empty();
    turns.extend(Some(link.reversed()).filter(|back| !leads_on && !is_inside && is_open(back)).map(turn));
    turns
}

impl Builder<'_> {
    fn way_of(&self, state: u32) -> Option<i64> {
        let osm = Link(self.links[state as usize] as usize).street(self.graph).label.osm;
        if let Some(OsmId::Way(way)) = osm { Some(way) } else { None }
    }

    /// A new state that leads on as another does.
    fn copy(&mut self, state: u32) -> u32 {
        self.links.push(self.links[state as usize]);
        self.onward.push(self.onward[state as usize].clone());
        self.links.len() as u32 - 1
    }

    /// Leaves a state only the turns that pass a test.
    fn narrow(&mut self, state: u32, is_kept: impl Fn(&Self, u32) -> bool) {
        let kept = self.onward[state as usize].iter().copied().filter(|turn| is_kept(self, turn.to));
        self.onward[state as usize] = kept.collect();
    }

    fn obey(&mut self, from: Link, ban: &TurnBan) {
        let mut state = from.0 as u32;
        match &ban.via {
            Via::Node(node) if self.graph.nodes[from.ends(self.graph)[1]].osm == Some(OsmId::Node(*node)) => {}
            Via::Node(_) => return,
            Via::Ways(ways) => {
                // Whoever comes this way drives on copies of the links between, from which the turn is missing.
                let Some(between) = self.way_through(state, ways, ban.to) else { return };
                for next in between {
                    let copy = self.copy(next);
                    for it in self.onward[state as usize].iter_mut().filter(|it| it.to == next) {
                        it.to = copy;
                    }
                    self.narrow(state, |_, to| !ban.is_only || to == copy);
                    state = copy;
                }
            }
        }
        // A ban from a way to itself forbids turning round, and not going on.
        let is_to_itself = self.way_of(state) == Some(ban.to);
        let back = Link(self.links[state as usize] as usize).reversed().0 as u32;
        let is_meant = |builder: &Self, to: u32| {
            builder.way_of(to) == Some(ban.to) && (!is_to_itself || ban.is_only || builder.links[to as usize] == back)
        };
        // The way that is turned into may lie off the map.
        if self.onward[state as usize].iter().any(|turn| is_meant(self, turn.to)) {
            self.narrow(state, |builder, to| is_meant(builder, to) == ban.is_only);
        }
    }

    /// The states that lead from one, along some ways, to the start of another.
    fn way_through(&self, from: u32, ways: &[i64], to: i64) -> Option<Vec<u32>> {
        let mut tries = vec![vec![from]];
        while let Some(path) = tries.pop() {
            let onward = self.onward[path[path.len() - 1] as usize].iter().map(|turn| turn.to);
            if path.len() > 1 && onward.clone().any(|next| self.way_of(next) == Some(to)) {
                return Some(path[1..].to_vec());
            }
            let edge_of = |state: u32| Link(self.links[state as usize] as usize).edge();
            let is_new = |next: u32| path.len() <= LONGEST_VIA && path.iter().all(|&it| edge_of(it) != edge_of(next));
            let follows = |&next: &u32| self.way_of(next).is_some_and(|way| ways.contains(&way)) && is_new(next);
            tries.extend(onward.filter(follows).map(|next| [&path[..], &[next]].concat()));
        }
        None
    }

    /// Nobody who has turned into a private way comes out again. A trip that starts on one drives on copies, which do lead out.
    fn keep_out_of_private_ways(&mut self, private_edges: &[bool]) -> Vec<u32> {
        let is_private: Vec<bool> = self.links.iter().map(|&it| private_edges[Link(it as usize).edge()]).collect();
        let states = 0..is_private.len() as u32;
        let departures: Vec<u32> =
            states.clone().map(|it| if is_private[it as usize] { self.copy(it) } else { it }).collect();
        for state in states.filter(|&it| is_private[it as usize]) {
            let leaving = &mut self.onward[departures[state as usize] as usize];
            for turn in leaving.iter_mut() {
                turn.to = departures[turn.to as usize];
            }
            self.narrow(state, |_, to| is_private[to as usize]);
        }
        departures
    }
}
