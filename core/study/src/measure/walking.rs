//! The street graph as walkers use it: with doors, parks and stops hung on its edges, ways across its squares, and the
//! minutes that each link takes.

use std::ops::Range;

use borough_space::work::Budget;
use borough_space::{Bounds, Region};
use borough_town::graph::{Anchor, StreetGraph};
use borough_town::land::Land;
use borough_town::layout::{GroundKind, Layout, Lot, Place, Street, Structure, Use};
use glam::DVec2;
use rustc_hash::FxHashMap;

use super::Plot;

/// The most metres between two nodes of a way, over which its slope is taken to be even.
const STRIDE: f64 = 20.0;
/// A park can be entered at a corner that is this near a street's edge, in metres.
const PARK_EDGE: f64 = 3.0;

/// How many times as long as on the level a slope takes, by Tobler's hiking function: the mean of there and back.
pub(super) fn slowing(slope: f64) -> f64 {
    let one_way = |slope: f64| libm::exp(3.5 * ((slope + 0.05).abs() - 0.05));
    one_way(slope).midpoint(one_way(-slope))
}

/// A node at which a destination is entered, and the minutes from there to it.
pub(super) type Entrance = (usize, f64);

/// A walk between two nodes, which takes as long either way.
pub(super) struct Link {
    pub(super) ends: [usize; 2],
    pub(super) minutes: f64,
    /// `None` across a square, or before a door.
    pub(super) stretch: Option<Stretch>,
}

/// A part of an edge of the street graph.
pub(super) struct Stretch {
    pub(super) edge: usize,
    /// In metres along the edge's street, from a link's first end to its second.
    pub(super) along: Range<f64>,
}

/// What a walk ends at.
#[derive(Clone, Copy, Debug)]
pub enum Goal {
    /// With the height of its floor.
    Door {
        at: DVec2,
        height: f64,
    },
    Park {
        entrance: DVec2,
        middle: DVec2,
    },
    /// A stop, or a shop that a map has only as a point.
    Place(DVec2),
}

#[derive(Default)]
pub(super) struct Walks {
    pub(super) graph: StreetGraph,
    /// Where each node lies. Those of the street graph come first, and keep their places.
    pub(super) nodes: Vec<DVec2>,
    /// Those along streets are in the order of the graph's edges.
    pub(super) links: Vec<Link>,
    /// For each of [`Plot::DESTINATIONS`], and then for stops.
    pub(super) entrances: [Vec<Entrance>; Self::STOPS + 1],
    /// By the id of their lot.
    pub(super) doors: FxHashMap<u64, usize>,
    /// What lies at each node where a destination is entered.
    pub(super) goals: FxHashMap<usize, Goal>,
    /// In metres a minute.
    speed: f64,
    /// For each street: its bounds, and until it is linked, the nodes that hang on it, each with its metres along it.
    bounds: Vec<Bounds>,
    hung: Vec<Vec<(f64, usize)>>,
}

impl Walks {
    const STOPS: usize = Plot::DESTINATIONS.len();

    pub(super) async fn through(layout: &Layout, land: &Land, speed: f64, stops: &[Place], budget: &Budget) -> Self {
        let graph = layout.graph(Street::is_walkable, budget).await;
        let (nodes, count) = (graph.nodes.iter().map(|node| node.at).collect(), graph.streets.len());
        let mut walks = Self { graph, nodes, speed, hung: vec![Vec::new(); count], ..Self::default() };
        for street in &walks.graph.streets {
            walks.bounds.push(street.bounds());
            budget.spend(50).await;
        }
        for lot in &layout.lots {
            walks.add_lot(lot);
            budget.spend(400 + if lot.purpose == Use::Park { 10 * count } else { 0 }).await;
        }
        for place in layout.places.iter().map(|place| &**place).filter(|place| !place.is_stop()).chain(stops) {
            walks.add_place(place);
            budget.spend(400).await;
        }
        for square in layout.grounds.iter().filter(|ground| ground.kind == GroundKind::Square) {
            walks.add_square(&square.shape);
            budget.spend(10 * count).await;
        }
        for street in walks.graph.in_order().to_vec() {
            budget
                .spend(500 + 150 * walks.hung[street].len() + 15 * walks.graph.streets[street].length() as usize)
                .await;
            walks.link_along(street, land);
        }
        walks
    }

    /// The node that is nearest to any point, and the minutes that it takes to go straight there.
    pub(super) fn nearest(&self, point: DVec2) -> Option<Entrance> {
        let nodes = self.nodes.iter().map(|node| node.distance(point) / self.speed).enumerate();
        nodes.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// A building is reached at its door, and a park at its gate or a corner.
    fn add_lot(&mut self, lot: &Lot) {
        let gate = self.hang(self.graph.anchor(lot.street, lot.gate()), lot.gate());
        let door = if lot.building.is_some() { self.add_node(lot.path.to) } else { gate };
        self.link_straight([gate, door]);
        self.doors.insert(lot.id, door);
        let serves = |kind: Use| lot.purpose == kind || lot.floor_area(kind) > 0.0;
        for destination in (0..Self::STOPS).filter(|&index| serves(Plot::DESTINATIONS[index])) {
            let goal = match &lot.building {
                Some(building) => Goal::Door { at: lot.path.to, height: building.floor_height(0) },
                None => Goal::Park { entrance: lot.gate(), middle: lot.middle },
            };
            self.enter(destination, (door, 0.0), goal);
            if lot.building.is_none() {
                self.add_entrances(lot, destination);
            }
        }
    }

    /// Each entrance lies on one way alone, so that no walk that merely passes a park is any shorter for it.
    fn add_entrances(&mut self, park: &Lot, destination: usize) {
        for index in self.streets_near(park.bounds().grown(PARK_EDGE), |street| street.structure == Structure::Ground) {
            let (street, near) = (self.graph.streets[index].clone(), self.bounds[index].grown(PARK_EDGE));
            let corners = park.outline().iter().filter(|&&corner| near.contains(corner));
            let beside = corners.filter(|&&corner| street.distance_to(corner) <= PARK_EDGE);
            let through = street.points.iter().filter(|&&point| park.shape.contains(point));
            for &point in beside.chain(through) {
                let entrance = self.hang(Some(Anchor { street: index, along: street.line().nearest(point).0 }), point);
                self.enter(destination, (entrance, 0.0), Goal::Park { entrance: point, middle: park.middle });
            }
        }
    }

    fn add_place(&mut self, place: &Place) {
        let destination = Plot::DESTINATIONS.iter().position(|&kind| kind == place.purpose);
        let destination = destination.or(place.is_stop().then_some(Self::STOPS));
        if let Some((destination, anchor)) =
            destination.zip(place.street.and_then(|id| self.graph.anchor(id, place.at)))
        {
            let foot = self.graph.streets[anchor.street].line().nearest(place.at).1;
            let gate = self.hang(Some(anchor), foot);
            self.enter(destination, (gate, foot.distance(place.at) / self.speed), Goal::Place(place.at));
        }
    }

    fn enter(&mut self, destination: usize, entrance: Entrance, goal: Goal) {
        self.entrances[destination].push(entrance);
        self.goals.insert(entrance.0, goal);
    }

    /// A square is crossed in a straight line, between the ends of the ways that meet it.
    fn add_square(&mut self, square: &Region) {
        /// Metres outside a square at which a way still meets it.
        const EDGE: f64 = 0.5;
        /// The nearest other ends that each is joined to.
        const JOINED: usize = 12;
        let around = square.bounds().grown(EDGE);
        let near = self.streets_near(around, |street| !street.structure.is_off_the_ground());
        let ends = near.into_iter().flat_map(|street| self.graph.ends_of(street)).map(|node| (node, self.nodes[node]));
        let mut ends: Vec<(usize, DVec2)> =
            ends.filter(|&(_, at)| around.contains(at) && square.depth(at) > -EDGE).collect();
        ends.sort_by_key(|(node, _)| *node);
        ends.dedup();
        for (node, point) in ends.clone() {
            ends.sort_by(|a, b| a.1.distance(point).total_cmp(&b.1.distance(point)));
            let nearest = ends.iter().skip(1).take(JOINED);
            for &(other, _) in nearest.filter(|(_, there)| square.depth(point.midpoint(*there)) > -EDGE) {
                self.link_straight([node, other]);
            }
        }
    }

    fn streets_near(&self, bounds: Bounds, is_wanted: fn(&Street) -> bool) -> Vec<usize> {
        let near = (0..self.bounds.len()).filter(|&street| self.bounds[street].touches(bounds));
        near.filter(|&street| is_wanted(&self.graph.streets[street])).collect()
    }

    fn add_node(&mut self, at: DVec2) -> usize {
        self.nodes.push(at);
        self.nodes.len() - 1
    }

    /// A new node, which joins a street if it has an anchor.
    fn hang(&mut self, anchor: Option<Anchor>, at: DVec2) -> usize {
        let node = self.add_node(at);
        anchor.into_iter().for_each(|anchor| self.hung[anchor.street].push((anchor.along, node)));
        node
    }

    fn link_straight(&mut self, ends: [usize; 2]) {
        let minutes = self.nodes[ends[0]].distance(self.nodes[ends[1]]) / self.speed;
        self.links.extend((ends[0] != ends[1]).then_some(Link { ends, minutes, stretch: None }));
    }

    /// Links each node on a street to the next, wherever the street is built.
    fn link_along(&mut self, index: usize, land: &Land) {
        let (street, mut hung) = (self.graph.streets[index].clone(), std::mem::take(&mut self.hung[index]));
        let (length, edges) = (street.length(), self.graph.edges_of(index));
        let strides = (length / STRIDE).ceil();
        for along in (1..strides as u32).map(|stride| length * f64::from(stride) / strides) {
            hung.push((along, self.add_node(street.line().at(along).0)));
        }
        hung.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut hung = hung.into_iter().map(|(along, node)| (along.min(length), node)).peekable();
        let height_at = |along: f64| street.height_at(along, |point| land.height(point));
        let (mut start, mut from, mut from_height) = (0.0, self.graph.ends_of(index)[0], height_at(0.0));
        for edge in edges {
            let last = (self.graph.edges[edge].along.end, self.graph.edges[edge].ends[1]);
            for (end, to) in std::iter::from_fn(|| hung.next_if(|(along, _)| *along <= last.0)).chain([last]) {
                let (run, to_height) = (end - start, height_at(end));
                if let Some((low, high)) = from_height.zip(to_height) {
                    let minutes = run * slowing((high - low) / run.max(0.5)) / self.speed;
                    self.links.push(Link {
                        ends: [from, to],
                        minutes,
                        stretch: Some(Stretch { edge, along: start..end }),
                    });
                }
                start = end;
                from = to;
                from_height = to_height;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::slowing;

    #[test]
    fn a_slope_takes_the_mean_of_up_and_down() {
        assert!(slowing(0.0) == 1.0 && (slowing(0.1) - (1.419 + 1.0) / 2.0).abs() < 1e-3);
    }
}
