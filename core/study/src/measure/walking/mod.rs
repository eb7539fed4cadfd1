//! The street graph as walkers use it: with doors, parks and stops hung on its edges, ways across its squares, and the
//! minutes that each link takes.

mod near;
mod obstacles;
mod parks;
mod squares;
mod ways;

use std::ops::Range;

use borough_space::work::Budget;
use borough_town::graph::Anchor;
use borough_town::land::Land;
use borough_town::layout::{Layout, Lot, Permission, Place, Setting, Use};
use glam::DVec2;
use obstacles::Obstacles;
use rustc_hash::FxHashMap;
use squares::Square;
use ways::Ways;

use super::Plot;

/// The most metres between two nodes of a way, over which its slope is taken to be even.
const STRIDE: f64 = 20.0;
/// A door on a scrap of path, or a park that no way leads into, is reached from a way up to this many metres off.
const DETOUR: f64 = 150.0;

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
    /// Whether it may be used only to reach what lies on it or behind it.
    pub(super) is_private: bool,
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
    pub(super) ways: Ways,
    /// Where each node lies. Those of the street graph come first, and keep their places.
    pub(super) nodes: Vec<DVec2>,
    pub(super) links: Vec<Link>,
    /// The places of those that cross a square.
    pub(super) across_squares: Range<usize>,
    /// For each of [`Plot::DESTINATIONS`], and then for stops.
    pub(super) entrances: [Vec<Entrance>; Self::STOPS + 1],
    /// By the id of their lot.
    pub(super) doors: FxHashMap<u64, usize>,
    /// What lies at each node where a destination is entered.
    pub(super) goals: FxHashMap<usize, Goal>,
    /// The node of each point that was asked for, unless it is far from any way.
    pub(super) points: Vec<Option<usize>>,
    /// In metres a minute.
    speed: f64,
    /// For each street, the nodes on it, each with its metres along it. Once it is linked, they are all there and in order.
    stations: Vec<Vec<(f64, usize)>>,
}

/// What is hung on the ways, besides a layout's own doors, places and parks.
#[derive(Default)]
pub(super) struct Extras<'a> {
    pub(super) stops: &'a [Place],
    pub(super) points: &'a [DVec2],
}

impl Walks {
    const STOPS: usize = Plot::DESTINATIONS.len();
    const PARKS: usize = Self::STOPS - 1;

    pub(super) async fn through(layout: &Layout, land: &Land, speed: f64, extras: Extras<'_>, budget: &Budget) -> Self {
        let mut ways = Ways::of(layout, budget).await;
        let obstacles = Obstacles::of(layout, budget).await;
        let squares = squares::all(layout, &ways, &obstacles, budget).await;
        if layout.backdrop.is_some() {
            ways.find_scraps(
                squares.iter().map(|it| it.entries.iter().map(|(anchor, _)| anchor.street).collect()),
                budget,
            )
            .await;
        }
        let nodes = ways.graph.nodes.iter().map(|node| node.at).collect();
        let stations = vec![Vec::new(); ways.graph.streets.len()];
        let mut walks = Self { ways, nodes, speed, stations, ..Self::default() };
        for lot in &layout.lots {
            walks.add_lot(lot);
            budget.spend(if lot.purpose == Use::Park { 2000 * lot.shape.corner_count() } else { 400 }).await;
        }
        for place in layout.places.iter().map(|place| &**place).filter(|place| !place.is_stop()).chain(extras.stops) {
            walks.add_place(place);
            budget.spend(400).await;
        }
        walks.points = extras.points.iter().map(|&point| walks.add_point(point)).collect();
        let first = walks.links.len();
        for square in &squares {
            walks.add_square(square, land, &obstacles, budget).await;
        }
        walks.across_squares = first..walks.links.len();
        for street in walks.ways.graph.in_order().to_vec() {
            budget
                .spend(
                    500 + 150 * walks.stations[street].len() + 15 * walks.ways.graph.streets[street].length() as usize,
                )
                .await;
            walks.link_along(street, land);
        }
        for park in layout.lots.iter().filter(|lot| lot.purpose == Use::Park) {
            walks.add_approaches(park, &obstacles, budget).await;
        }
        walks
    }

    /// The node at which somebody at any point joins the ways, and the minutes that it takes to go straight there.
    pub(super) fn nearest(&self, point: DVec2) -> Option<Entrance> {
        let (anchor, _) = self.ways.start_near(point)?;
        let nodes =
            self.stations[anchor.street].iter().map(|&(_, node)| (node, self.nodes[node].distance(point) / self.speed));
        nodes.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// A building is reached at its door, and a park wherever a way leads into it.
    fn add_lot(&mut self, lot: &Lot) {
        let is_mapped = matches!(lot.setting, Setting::Mapped);
        let own = self.ways.graph.anchor(lot.street, lot.gate()).map(|anchor| (anchor, lot.gate()));
        let gate = match if is_mapped && lot.building.is_some() { self.unless_stranded(own, lot.path.to) } else { own }
        {
            Some((anchor, at)) => self.hang(anchor, at),
            None => self.add_node(lot.gate()),
        };
        let door = if lot.building.is_some() { self.add_node(lot.path.to) } else { gate };
        self.link_straight([gate, door]);
        self.doors.insert(lot.id, door);
        if lot.purpose == Use::Park {
            for (anchor, at) in parks::crossings(&lot.shape, &self.ways) {
                self.hang(anchor, at);
            }
            return;
        }
        let serves = |kind: Use| lot.purpose == kind || lot.floor_area(kind) > 0.0;
        for destination in (0..Self::PARKS).filter(|&index| serves(Plot::DESTINATIONS[index])) {
            let goal = lot
                .building
                .as_ref()
                .map_or(Goal::Place(lot.middle), |it| Goal::Door { at: lot.path.to, height: it.floor_height(0) });
            self.enter(destination, (door, 0.0), goal);
        }
    }

    /// A point's own way, unless that is gone or is a scrap, and a proper one is near.
    fn unless_stranded(&self, own: Option<(Anchor, DVec2)>, point: DVec2) -> Option<(Anchor, DVec2)> {
        let proper = own.filter(|(anchor, _)| !self.ways.is_scrap(anchor.street));
        proper.or_else(|| self.ways.nearest(point, DETOUR, |street, _, _| self.ways.is_on_the_ground(street))).or(own)
    }

    /// Each entrance is a dead end, so that no walk that merely passes a park is any shorter for it.
    async fn add_approaches(&mut self, park: &Lot, obstacles: &Obstacles<'_>, budget: &Budget) {
        let mut nodes = Vec::new();
        let mut approaches = Vec::new();
        for street in self.ways.around(park.bounds().grown(parks::BESIDE)) {
            let is_of_use = self.ways.is_on_the_ground(street) && !self.ways.is_scrap(street);
            nodes.extend(self.stations[street].iter().filter(|_| is_of_use).map(|&(_, node)| node));
        }
        nodes.sort_unstable();
        nodes.dedup();
        for node in nodes {
            approaches
                .extend(parks::approach(&park.shape, self.nodes[node], obstacles).map(|approach| (node, approach)));
            budget.spend(300 + 10 * park.shape.corner_count()).await;
        }
        // A public park has a gate somewhere, even if its map shows none. A way that crosses the fence has found one.
        let is_open =
            |(node, it): &(usize, parks::Approach)| !it.is_fenced_off || it.entrance.distance(self.nodes[*node]) < 0.01;
        let has_a_gate = approaches.iter().any(is_open);
        let mut entrances: Vec<(usize, DVec2)> =
            approaches.iter().filter(|it| !has_a_gate || is_open(it)).map(|(node, it)| (*node, it.entrance)).collect();
        if entrances.is_empty() {
            let nearest = self
                .nearest(park.middle)
                .and_then(|(node, _)| Some((node, parks::nearest_point(&park.shape, self.nodes[node])?)));
            entrances.extend(nearest.filter(|&(node, entrance)| entrance.distance(self.nodes[node]) < DETOUR));
        }
        for (node, entrance) in entrances {
            let end = self.add_node(entrance);
            self.link_straight([node, end]);
            self.enter(Self::PARKS, (end, 0.0), Goal::Park { entrance, middle: park.middle });
            if park.street == 0 {
                self.doors.insert(park.id, end);
            }
        }
    }

    fn add_place(&mut self, place: &Place) {
        let destination = Plot::DESTINATIONS.iter().position(|&kind| kind == place.purpose);
        let Some(destination) = destination.or(place.is_stop().then_some(Self::STOPS)) else { return };
        let own = place.street.and_then(|id| self.ways.graph.anchor(id, place.at));
        let own = own.map(|anchor| (anchor, self.ways.graph.streets[anchor.street].line().nearest(place.at).1));
        if let Some((anchor, foot)) = self.unless_stranded(own, place.at) {
            let gate = self.hang(anchor, foot);
            self.enter(destination, (gate, foot.distance(place.at) / self.speed), Goal::Place(place.at));
        }
    }

    fn add_point(&mut self, point: DVec2) -> Option<usize> {
        let (anchor, foot) = self.ways.start_near(point)?;
        let ends = [self.hang(anchor, foot), self.add_node(point)];
        self.link_straight(ends);
        Some(ends[1])
    }

    fn enter(&mut self, destination: usize, entrance: Entrance, goal: Goal) {
        self.entrances[destination].push(entrance);
        self.goals.insert(entrance.0, goal);
    }

    async fn add_square(&mut self, square: &Square, land: &Land, obstacles: &Obstacles<'_>, budget: &Budget) {
        let mut nodes: Vec<usize> = square.entries.iter().map(|&(anchor, at)| self.node_at(anchor, at)).collect();
        let doors = obstacles
            .lots_near(square.shape.bounds().grown(2.0))
            .into_iter()
            .filter_map(|lot| self.doors.get(&lot.id).copied());
        nodes.extend(
            doors.chain(self.points.iter().flatten().copied()).filter(|&node| square.shape.contains(self.nodes[node])),
        );
        nodes.sort_unstable();
        nodes.dedup();
        nodes.extend(square.corners().into_iter().map(|corner| self.add_node(corner)));
        let points: Vec<DVec2> = nodes.iter().map(|&node| self.nodes[node]).collect();
        let heights: Vec<f64> = points.iter().map(|&point| land.height(point) + land.lift(point)).collect();
        for [from, to] in square.sight_lines(&points, obstacles, budget).await {
            let minutes = self.minutes_for(points[from].distance(points[to]), heights[to] - heights[from]);
            self.links.push(Link {
                ends: [nodes[from], nodes[to]],
                minutes,
                is_private: square.is_private,
                stretch: None,
            });
        }
    }

    fn add_node(&mut self, at: DVec2) -> usize {
        self.nodes.push(at);
        self.nodes.len() - 1
    }

    /// A new node on a street.
    fn hang(&mut self, anchor: Anchor, at: DVec2) -> usize {
        let node = self.add_node(at);
        self.stations[anchor.street].push((anchor.along, node));
        node
    }

    /// The same, unless the street ends there.
    fn node_at(&mut self, anchor: Anchor, at: DVec2) -> usize {
        let end = self.ways.graph.ends_of(anchor.street).into_iter().find(|&end| self.nodes[end].distance(at) < 0.001);
        end.unwrap_or_else(|| self.hang(anchor, at))
    }

    fn link_straight(&mut self, ends: [usize; 2]) {
        let minutes = self.nodes[ends[0]].distance(self.nodes[ends[1]]) / self.speed;
        if ends[0] != ends[1] {
            self.links.push(Link { ends, minutes, is_private: false, stretch: None });
        }
    }

    fn minutes_for(&self, run: f64, rise: f64) -> f64 {
        run * slowing(rise / run.max(0.5)) / self.speed
    }

    /// The node at which a street ends: the graph's own, or one behind a gate there.
    fn behind_any_gate(&mut self, node: usize, walk: Permission) -> usize {
        if walk == Permission::Yes {
            return node;
        }
        let own = self.add_node(self.nodes[node]);
        if walk == Permission::Private {
            self.links.push(Link { ends: [node, own], minutes: 0.0, is_private: true, stretch: None });
        }
        own
    }

    /// Links each node on a street to the next, wherever the street is built.
    fn link_along(&mut self, index: usize, land: &Land) {
        let street = self.ways.graph.streets[index].clone();
        let mut stations = std::mem::take(&mut self.stations[index]);
        let length = street.length();
        let edges = self.ways.graph.edges_of(index);
        let strides = (length / STRIDE).ceil();
        for along in (1..strides as u32).map(|stride| length * f64::from(stride) / strides) {
            stations.push((along, self.add_node(street.line().at(along).0)));
        }
        stations.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut between = stations.into_iter().map(|(along, node)| (along.min(length), node)).peekable();
        let [first, last] =
            [0, 1].map(|end| self.behind_any_gate(self.ways.graph.ends_of(index)[end], street.ends[end].access.walk));
        let mut start = 0.0;
        let mut from = first;
        let mut from_height = land.height_of(&street, 0.0);
        self.stations[index].push((start, from));
        for edge in edges.clone() {
            let own = &self.ways.graph.edges[edge];
            let junction = (own.along.end, if edge + 1 == edges.end { last } else { own.ends[1] });
            for (end, to) in std::iter::from_fn(|| between.next_if(|(along, _)| *along <= junction.0)).chain([junction])
            {
                let to_height = land.height_of(&street, end);
                if let Some((low, high)) = from_height.zip(to_height) {
                    self.links.push(Link {
                        ends: [from, to],
                        minutes: self.minutes_for(end - start, high - low),
                        is_private: street.access.walk == Permission::Private,
                        stretch: Some(Stretch { edge, along: start..end }),
                    });
                }
                self.stations[index].push((end, to));
                start = end;
                from = to;
                from_height = to_height;
            }
        }
    }
}
