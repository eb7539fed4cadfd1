//! The minutes between any points, by any mode.

use borough_space::Bounds;
use borough_space::work::{Budget, finish};
use borough_town::planning::Town;
use glam::DVec2;

use super::rides::Rides;
use super::routes::{Paths, Routes};
use super::walking::{Extras, Walks};
use crate::roads::{Foot, Roads, Tree, Vehicle, graph_for_vehicles};
use crate::transit::Timetable;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TravelMode {
    Walk,
    Cycle,
    Car,
    /// On foot and by public transport.
    Transit,
}

impl TravelMode {
    pub const ALL: [Self; 4] = [Self::Walk, Self::Cycle, Self::Car, Self::Transit];

    pub fn name(self) -> &'static str {
        match self {
            Self::Walk => "walk",
            Self::Cycle => "cycle",
            Self::Car => "car",
            Self::Transit => "transit",
        }
    }

    pub(super) fn vehicle(self) -> Option<Vehicle> {
        match self {
            Self::Cycle => Some(Vehicle::Bicycle),
            Self::Car => Some(Vehicle::Car),
            Self::Walk | Self::Transit => None,
        }
    }
}

/// The ways between some points, ready to be searched from each.
pub struct Travel {
    network: Network,
    points: Vec<DVec2>,
    /// In metres a minute.
    pace: f64,
}

/// With where each point joins it, unless that is far from any way.
enum Network {
    OnFoot { paths: Paths, nodes: Vec<Option<usize>>, rides: Option<Box<Rides>> },
    OnWheels { roads: Box<Roads>, feet: Vec<Option<Foot>> },
}

impl Travel {
    /// The most points.
    pub const MOST_POINTS: usize = 10_000;

    /// A way may use all of a real town. In a generated one it may swing out a quarter of the points' span, and 1,200 m.
    pub fn between(town: &mut Town, points: &[DVec2], mode: TravelMode, threads: usize) -> Self {
        let (own, scenario) = (Bounds::of(points), town.scenario().clone());
        let map = scenario.basemap().map(|map| map.location.mapped_bounds()).filter(|map| map.touches(own));
        let bounds = map.map_or(own.grown(1200.0 + own.size().max_element() / 4.0), |map| {
            map.union(scenario.known_ground().unwrap_or(map))
        });
        let pace = scenario.parameters().walking_pace;
        let network = finish(async |budget| {
            town.plan_ahead(bounds, |_| true, threads, budget).await;
            let layout = town.layout_of(bounds, |_| true, budget).await;
            if let Some(vehicle) = mode.vehicle() {
                let roads = Roads::new(graph_for_vehicles(&layout, bounds, budget).await, vehicle, town, budget).await;
                let is_joined = roads.joined_edges(false, budget).await;
                let feet = points.iter().map(|&point| foot_of(&roads, &is_joined, point)).collect();
                return Network::OnWheels { roads: roads.into(), feet };
            }
            let timetable = match mode {
                TravelMode::Transit => Some(Timetable::of(town, scenario.transit(), bounds, budget).await),
                _ => None,
            };
            let stops = timetable.iter().flat_map(|it| &it.stops).map(|stop| stop.at);
            let all: Vec<DVec2> = points.iter().copied().chain(stops).collect();
            let walks = Walks::through(&layout, town.land(), pace, Extras { stops: &[], points: &all }, budget).await;
            let paths = Paths::of(&walks, budget).await.between(walks.points.iter().flatten().copied(), budget).await;
            let (nodes, stops) = walks.points.split_at(points.len());
            let rides = match timetable {
                Some(timetable) => Some(Rides::new(timetable, stops.to_vec(), &paths, budget).await.into()),
                None => None,
            };
            Network::OnFoot { paths, nodes: nodes.to_vec(), rides }
        });
        Self { network, points: points.to_vec(), pace }
    }

    /// What it rides on, if it goes by public transport.
    pub fn timetable(&self) -> Option<&Timetable> {
        if let Network::OnFoot { rides: Some(rides), .. } = &self.network {
            Some(&rides.router.timetable)
        } else {
            None
        }
    }

    /// Whether the point at this place in the list is near enough to a way to be left.
    pub fn is_near_a_way(&self, point: usize) -> bool {
        match &self.network {
            Network::OnFoot { nodes, .. } => nodes[point].is_some(),
            Network::OnWheels { feet, .. } => feet[point].is_some(),
        }
    }

    /// From each of the points at these places in the list to every point, for somebody who sets out at a second of the
    /// day. `None` where no way leads.
    pub fn minutes_from(&self, origins: &[usize], departure: f64) -> Vec<Vec<Option<f64>>> {
        let rows = finish(async |budget| match &self.network {
            Network::OnFoot { paths, nodes, rides } => {
                on_foot(paths, nodes, rides.as_deref(), origins, departure, budget).await
            }
            Network::OnWheels { roads, feet } => on_wheels(roads, feet, self.pace, origins, budget).await,
        });
        let known = |(row, &from): (Vec<f64>, &usize)| {
            let is_there = |to: usize| to == from || self.points[to] == self.points[from] && self.is_near_a_way(from);
            let minutes = row.into_iter().enumerate().map(|(to, minutes)| if is_there(to) { 0.0 } else { minutes });
            minutes.map(|minutes| minutes.is_finite().then_some(minutes)).collect()
        };
        rows.into_iter().zip(origins).map(known).collect()
    }
}

/// Where somebody at a point gets onto the roads: on the very street that they stand on, or else on the nearest that leads anywhere.
pub(super) fn foot_of(roads: &Roads, is_joined: &[bool], point: DVec2) -> Option<Foot> {
    /// In metres.
    const ON_THE_WAY: f64 = 2.0;
    const NEAR: f64 = 300.0;
    const FARTHEST: f64 = 1000.0;
    (roads.nearest(point, ON_THE_WAY, |_| true))
        .or_else(|| roads.nearest(point, NEAR, |edge| is_joined[edge] && roads.can_be_stopped_on(edge)))
        .or_else(|| roads.nearest(point, FARTHEST, |edge| roads.can_be_stopped_on(edge)))
}

async fn on_foot(
    paths: &Paths,
    nodes: &[Option<usize>],
    rides: Option<&Rides>,
    origins: &[usize],
    departure: f64,
    budget: &Budget,
) -> Vec<Vec<f64>> {
    let (mut routes, mut rows) = (Routes::new(paths), Vec::new());
    for &origin in origins {
        routes.search(nodes[origin].map(|node| (node, 0.0)).as_slice(), f64::INFINITY, budget).await;
        if let Some(rides) = rides {
            rides.ride(&mut routes, departure, f64::INFINITY, budget).await;
        }
        rows.push(nodes.iter().map(|node| node.map_or(f64::INFINITY, |node| routes.minutes_to(node))).collect());
    }
    rows
}

/// The way to the road and from it is walked at `pace`.
async fn on_wheels(
    roads: &Roads,
    feet: &[Option<Foot>],
    pace: f64,
    origins: &[usize],
    budget: &Budget,
) -> Vec<Vec<f64>> {
    let (mut tree, mut rows) = (Tree::new(&roads.turns), Vec::new());
    for &origin in origins {
        let Some(start) = feet[origin] else {
            rows.push(vec![f64::INFINITY; feet.len()]);
            continue;
        };
        roads.search_from(&mut tree, &start.links(), f64::INFINITY, budget).await;
        let minutes = |end: Foot| roads.minutes_between(&tree, start, end) + (start.away + end.away) / pace;
        rows.push(feet.iter().map(|end| end.map_or(f64::INFINITY, minutes)).collect());
    }
    rows
}
