//! The minutes on foot between any points.

use borough_space::Bounds;
use borough_space::work::finish;
use borough_town::planning::Town;
use glam::DVec2;

use super::routes::{Paths, Routes};
use super::walking::{Extras, Walks};

/// The ways between some points, ready to be searched from each.
pub struct Travel {
    walks: Walks,
    paths: Paths,
}

impl Travel {
    /// The most points.
    pub const MOST_POINTS: usize = 10_000;

    /// A walk may use all of a real town. In a generated one it may swing out a quarter of the points' span, and 1,200 m.
    pub fn between(town: &mut Town, points: &[DVec2], threads: usize) -> Self {
        let own = Bounds::of(points);
        let map = town.scenario().basemap().map(|map| map.location.mapped_bounds()).filter(|map| map.touches(own));
        let bounds = map.map_or(own.grown(1200.0 + own.size().max_element() / 4.0), |map| {
            map.union(town.scenario().known_ground().unwrap_or(map))
        });
        finish(async |budget| {
            town.plan_ahead(bounds, |_| true, threads, budget).await;
            let (layout, pace) =
                (town.layout_of(bounds, |_| true, budget).await, town.scenario().parameters().walking_pace);
            let walks = Walks::through(&layout, town.land(), pace, Extras { stops: &[], points }, budget).await;
            Self { paths: Paths::of(&walks, budget).await, walks }
        })
    }

    /// Whether the point at this place in the list is near enough to a way to be walked from.
    pub fn is_near_a_way(&self, point: usize) -> bool {
        self.walks.points[point].is_some()
    }

    /// From the point at this place in the list to each. `None` where no way leads.
    pub fn minutes_from(&self, point: usize) -> Vec<Option<f64>> {
        let (mut routes, start) = (Routes::new(&self.paths), self.walks.points[point]);
        finish(async |budget| routes.search(start.map(|node| (node, 0.0)).as_slice(), f64::INFINITY, budget).await);
        let minutes = |(other, node): (usize, &Option<usize>)| match *node {
            _ if other == point => Some(0.0),
            Some(node) if start.is_some_and(|start| self.walks.nodes[start] == self.walks.nodes[node]) => Some(0.0),
            node => Some(routes.minutes_to(node?)).filter(|minutes| minutes.is_finite()),
        };
        self.walks.points.iter().enumerate().map(minutes).collect()
    }
}
