//! The minutes between any points, by any mode.

use borough_space::Bounds;
use borough_space::work::{Budget, finish};
use borough_town::planning::Town;
use glam::DVec2;

use super::mode_network::{ModeNetwork, OnFoot, TravelMode};
use super::routes::Routes;
use crate::roads::{Foot, Roads, Tree};
use crate::transit::Timetable;

/// The ways between some points, ready to be searched from each.
pub struct Travel {
    network: ModeNetwork,
    /// Where each point joins the roads, if it goes on wheels and is near any.
    feet: Vec<Option<Foot>>,
    points: Vec<DVec2>,
    /// In metres a minute.
    pace: f64,
}

impl Travel {
    /// The most points.
    pub const MOST_POINTS: usize = 10_000;

    /// A way may use all of a real town. In a generated one it may swing out a quarter of the points' span, and 1,200 m.
    pub fn between(town: &mut Town, points: &[DVec2], mode: TravelMode, threads: usize) -> Self {
        let own = Bounds::of(points);
        let scenario = town.scenario().clone();
        let map = scenario.basemap().map(|map| map.location.mapped_bounds()).filter(|map| map.touches(own));
        let bounds = map.map_or(own.grown(1200.0 + own.size().max_element() / 4.0), |map| {
            map.union(scenario.known_ground().unwrap_or(map))
        });
        let pace = scenario.parameters().walking_pace;
        let network = finish(async |budget| {
            town.plan_ahead(bounds, |_| true, threads, budget).await;
            ModeNetwork::new(town, scenario.transit(), bounds, mode, Some(points), budget).await
        });
        let feet = match &network {
            ModeNetwork::OnFoot(_) => Vec::new(),
            ModeNetwork::OnWheels(on_wheels) => points.iter().map(|&point| on_wheels.foot_of(point)).collect(),
        };
        Self { network, feet, points: points.to_vec(), pace }
    }

    /// What it rides on, if it goes by public transport.
    pub fn timetable(&self) -> Option<&Timetable> {
        self.network.timetable()
    }

    /// Whether the point at this place in the list is near enough to a way to be left.
    pub fn is_near_a_way(&self, point: usize) -> bool {
        match &self.network {
            ModeNetwork::OnFoot(on_foot) => on_foot.walks.points[point].is_some(),
            ModeNetwork::OnWheels(_) => self.feet[point].is_some(),
        }
    }

    /// From each of the points at these places in the list to every point, for somebody who sets out at a second of the
    /// day. `None` where no way leads.
    pub fn minutes_from(&self, origins: &[usize], departure: f64) -> Vec<Vec<Option<f64>>> {
        let rows = finish(async |budget| match &self.network {
            ModeNetwork::OnFoot(ways) => on_foot(ways, self.points.len(), origins, departure, budget).await,
            ModeNetwork::OnWheels(ways) => on_wheels(&ways.roads, &self.feet, self.pace, origins, budget).await,
        });
        let known = |(row, &from): (Vec<f64>, &usize)| {
            let is_there = |to: usize| to == from || self.points[to] == self.points[from] && self.is_near_a_way(from);
            let minutes = row.into_iter().enumerate().map(|(to, minutes)| if is_there(to) { 0.0 } else { minutes });
            minutes.map(|minutes| minutes.is_finite().then_some(minutes)).collect()
        };
        rows.into_iter().zip(origins).map(known).collect()
    }
}

/// To each of the first `count` points of the walks.
async fn on_foot(ways: &OnFoot, count: usize, origins: &[usize], departure: f64, budget: &Budget) -> Vec<Vec<f64>> {
    let OnFoot { walks, paths, rides } = ways;
    let nodes = &walks.points[..count];
    let mut routes = Routes::new(paths);
    let mut rows = Vec::new();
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
    let mut tree = Tree::new(&roads.turns);
    let mut rows = Vec::new();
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
