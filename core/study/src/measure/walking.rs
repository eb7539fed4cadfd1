//! The ways that can be walked, as a graph whose edges are minutes.

use std::collections::BTreeMap;
use std::ops::Range;

use borough_space::work::Budget;
use borough_space::{Bounds, Region};
use borough_town::land::Land;
use borough_town::layout::{GroundKind, Layout, Lot, Place, Street, Structure, Use};
use glam::DVec2;
use petgraph::graph::{DiGraph, NodeIndex};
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

/// A way, and the distances along it at which other nodes join it.
struct Way<'a> {
    street: &'a Street,
    /// Its place among the layout's streets.
    index: usize,
    bounds: Bounds,
    stops: Vec<(f64, NodeIndex)>,
}

/// By their ids, and then in order: the pieces of a street that a drawing has cut share one.
type Ways<'a> = BTreeMap<(u64, usize), Way<'a>>;

/// The piece of a street that is nearest to `point`.
fn way_near<'a, 'b>(ways: &'b mut Ways<'a>, id: u64, point: DVec2) -> Option<&'b mut Way<'a>> {
    let pieces = ways.range_mut((id, 0)..=(id, usize::MAX)).map(|(_, way)| way);
    pieces.min_by(|a, b| a.street.distance_to(point).total_cmp(&b.street.distance_to(point)))
}

/// A part of a street between two nodes.
pub(super) struct Stretch {
    pub(super) street: u64,
    /// The place of its piece among the layout's streets.
    pub(super) piece: usize,
    /// In metres along the whole street.
    pub(super) along: Range<f64>,
    /// The index of its edge one way. The next edge leads back.
    pub(super) edge: usize,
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
    /// The first nodes stand for each of [`Plot::DESTINATIONS`], and then for stops: they have no place, and lead to all
    /// of their kind.
    pub(super) graph: DiGraph<DVec2, f64>,
    /// In the order of their streets' ids.
    pub(super) stretches: Vec<Stretch>,
    /// By the id of their node in the layout.
    ends: FxHashMap<u64, NodeIndex>,
    /// By the id of their lot.
    pub(super) doors: FxHashMap<u64, NodeIndex>,
    /// What lies at each node where a destination is entered.
    pub(super) goals: FxHashMap<NodeIndex, Goal>,
    /// In metres a minute.
    speed: f64,
}

impl Walks {
    /// The node that leads to every stop.
    pub(super) const STOPS: usize = Plot::DESTINATIONS.len();

    pub(super) async fn through(layout: &Layout, land: &Land, speed: f64, stops: &[Place], budget: &Budget) -> Self {
        let mut walks = Self { speed, ..Self::default() };
        for _ in 0..=Self::STOPS {
            walks.graph.add_node(DVec2::INFINITY);
        }
        let mut ways = Ways::new();
        for (index, street) in layout.streets.iter().enumerate().filter(|(_, street)| street.is_walkable) {
            ways.insert((street.id, ways.len()), Way { street, index, bounds: street.bounds(), stops: Vec::new() });
            budget.spend(200).await;
        }
        for street in &layout.streets {
            for meeting in &street.meetings {
                let node = walks.end_of(street, meeting.end);
                if let Some(way) = way_near(&mut ways, meeting.street, street.end_points()[meeting.end]) {
                    way.stops.extend(way.street.place_of(meeting).map(|along| (along, node)));
                }
            }
            budget.spend(200 * street.meetings.len()).await;
        }
        for lot in &layout.lots {
            walks.add_lot(lot, &mut ways);
            budget.spend(400 + if lot.purpose == Use::Park { 10 * ways.len() } else { 0 }).await;
        }
        for place in layout.places.iter().map(|place| &**place).filter(|place| !place.is_stop()).chain(stops) {
            walks.add_place(place, &mut ways);
            budget.spend(400).await;
        }
        for square in layout.grounds.iter().filter(|ground| ground.kind == GroundKind::Square) {
            walks.add_square(&square.shape, &mut ways);
            budget.spend(10 * ways.len()).await;
        }
        for way in ways.into_values() {
            budget.spend(500 + 150 * way.stops.len() + 15 * way.street.length() as usize).await;
            walks.add_way(way, land);
        }
        walks
    }

    /// The node that is nearest to any point, and the minutes that it takes to go straight there.
    pub(super) fn nearest(&self, point: DVec2) -> (usize, f64) {
        let away = |node: &NodeIndex| self.graph[*node].distance(point);
        let nearest = self.graph.node_indices().min_by(|a, b| away(a).total_cmp(&away(b))).unwrap_or_default();
        (nearest.index(), away(&nearest) / self.speed)
    }

    pub(super) fn len(&self) -> usize {
        self.graph.node_count()
    }

    /// A building is reached at its door, and a park at its gate or a corner.
    fn add_lot(&mut self, lot: &Lot, ways: &mut Ways<'_>) {
        let gate = self.stop_on(way_near(ways, lot.street, lot.gate()), lot.gate());
        let door = if lot.building.is_some() { self.graph.add_node(lot.path.to) } else { gate };
        self.connect(gate, door, lot.path.length() / self.speed);
        self.doors.insert(lot.id, door);
        let serves = |kind: Use| lot.purpose == kind || lot.floor_area(kind) > 0.0;
        for destination in (0..4).filter(|&index| serves(Plot::DESTINATIONS[index])).map(NodeIndex::new) {
            let goal = match &lot.building {
                Some(building) => Goal::Door { at: lot.path.to, height: building.floor_height(0) },
                None => Goal::Park { entrance: lot.gate(), middle: lot.middle },
            };
            self.enter(destination, door, 0.0, goal);
            if lot.building.is_none() {
                self.add_entrances(lot, destination, ways);
            }
        }
    }

    /// Each entrance lies on one way alone, so that no walk that merely passes a park is any shorter for it.
    fn add_entrances(&mut self, park: &Lot, destination: NodeIndex, ways: &mut Ways<'_>) {
        let around = park.bounds().grown(PARK_EDGE);
        for way in
            ways.values_mut().filter(|way| way.bounds.touches(around) && way.street.structure == Structure::Ground)
        {
            let (street, near) = (way.street, way.bounds.grown(PARK_EDGE));
            let corners = park.outline().iter().filter(|&&corner| near.contains(corner));
            let beside = corners.filter(|&&corner| street.distance_to(corner) <= PARK_EDGE);
            let through = street.points.iter().filter(|&&point| park.shape.contains(point));
            for &point in beside.chain(through) {
                let entrance = self.stop_on(Some(way), point);
                self.enter(destination, entrance, 0.0, Goal::Park { entrance: point, middle: park.middle });
            }
        }
    }

    fn add_place(&mut self, place: &Place, ways: &mut Ways<'_>) {
        let destination = Plot::DESTINATIONS.iter().position(|&kind| kind == place.purpose);
        let destination = destination.or(place.is_stop().then_some(Self::STOPS));
        if let Some((destination, way)) =
            destination.zip(place.street.and_then(|street| way_near(ways, street, place.at)))
        {
            let foot = way.street.line().nearest(place.at).1;
            let gate = self.stop_on(Some(way), foot);
            self.enter(NodeIndex::new(destination), gate, foot.distance(place.at) / self.speed, Goal::Place(place.at));
        }
    }

    fn enter(&mut self, destination: NodeIndex, entrance: NodeIndex, minutes: f64, goal: Goal) {
        self.graph.add_edge(destination, entrance, minutes);
        self.goals.insert(entrance, goal);
    }

    /// A square is crossed in a straight line, between the ends of the ways that meet it.
    fn add_square(&mut self, square: &Region, ways: &mut Ways<'_>) {
        /// Metres outside a square at which a way still meets it.
        const EDGE: f64 = 0.5;
        /// The nearest other ends that each is joined to.
        const JOINED: usize = 12;
        let around = square.bounds().grown(EDGE);
        let near = ways.values().filter(|way| way.bounds.touches(around) && !way.street.structure.is_off_the_ground());
        let mut ends: Vec<(NodeIndex, DVec2)> = Vec::new();
        for Way { street, .. } in near {
            for (end, point) in street.end_points().into_iter().enumerate() {
                if around.contains(point) && square.depth(point) > -EDGE {
                    ends.push((self.end_of(street, end), point));
                }
            }
        }
        ends.sort_by_key(|(node, _)| *node);
        ends.dedup();
        for (node, point) in ends.clone() {
            ends.sort_by(|a, b| a.1.distance(point).total_cmp(&b.1.distance(point)));
            for &(other, there) in
                ends.iter().skip(1).take(JOINED).filter(|(_, there)| square.depth(point.midpoint(*there)) > -EDGE)
            {
                self.connect(node, other, point.distance(there) / self.speed);
            }
        }
    }

    /// A new node, which joins `way` at its nearest point to `point`.
    fn stop_on(&mut self, way: Option<&mut Way<'_>>, point: DVec2) -> NodeIndex {
        let node = self.graph.add_node(point);
        if let Some(way) = way {
            way.stops.push((way.street.line().nearest(point).0, node));
        }
        node
    }

    fn add_way(&mut self, Way { street: way, index, mut stops, .. }: Way<'_>, land: &Land) {
        let length = way.length();
        stops.extend([(0.0, self.end_of(way, 0)), (length, self.end_of(way, 1))]);
        let strides = (length / STRIDE).ceil();
        for along in (1..strides as u32).map(|stride| length * f64::from(stride) / strides) {
            stops.push((along, self.graph.add_node(way.line().at(along).0)));
        }
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
        let heights: Vec<Option<f64>> =
            stops.iter().map(|&(along, _)| way.height_at(along, |point| land.height(point))).collect();
        for (pair, heights) in stops.windows(2).zip(heights.windows(2)) {
            if let [Some(from), Some(to)] = *heights {
                let (run, along) = (pair[1].0 - pair[0].0, way.offset + pair[0].0..way.offset + pair[1].0);
                self.stretches.push(Stretch { street: way.id, piece: index, along, edge: self.graph.edge_count() });
                self.connect(pair[0].1, pair[1].1, run * slowing((to - from) / run.max(0.5)) / self.speed);
            }
        }
    }

    fn end_of(&mut self, street: &Street, end: usize) -> NodeIndex {
        *self.ends.entry(street.ends[end].node).or_insert_with(|| self.graph.add_node(street.end_points()[end]))
    }

    fn connect(&mut self, a: NodeIndex, b: NodeIndex, minutes: f64) {
        self.graph.extend_with_edges([(a, b, minutes), (b, a, minutes)]);
    }
}
