//! Public transport, joined to the ways that lead to its stops.

use borough_space::work::Budget;

use super::routes::{Paths, Routes};
use super::walking::Entrance;
use crate::transit::{Router, Timetable};

/// The longest walk from one ride to the next, in minutes.
const LONGEST_CHANGE: f64 = 20.0;

pub(super) struct Rides {
    pub(super) router: Router,
    /// The node of each stop, unless it is far from any way.
    pub(super) nodes: Vec<Option<usize>>,
}

impl Rides {
    pub(super) async fn new(timetable: Timetable, nodes: Vec<Option<usize>>, paths: &Paths, budget: &Budget) -> Self {
        let mut is_called_at = vec![false; nodes.len()];
        for call in timetable.patterns.iter().flat_map(|it| it.calls()) {
            is_called_at[call.stop as usize] = true;
        }
        let nodes: Vec<Option<usize>> =
            nodes.into_iter().zip(is_called_at).map(|(node, is_used)| node.filter(|_| is_used)).collect();
        let used: Vec<(u32, usize)> = (0..).zip(&nodes).filter_map(|(stop, node)| Some((stop, (*node)?))).collect();
        let mut routes = Routes::new(paths);
        let mut walks = vec![Vec::new(); nodes.len()];
        for &(stop, node) in &used {
            routes.search(&[(node, 0.0)], LONGEST_CHANGE, budget).await;
            let seconds = used.iter().map(|&(to, node)| (to, 60.0 * routes.minutes_to(node)));
            walks[stop as usize] = seconds.filter(|(_, seconds)| seconds.is_finite()).collect();
            budget.spend(3 * used.len()).await;
        }
        Self { router: Router::new(timetable, walks), nodes }
    }

    /// For somebody who sets out at a second of the day and has `walked`: each stop that they can ride to within `longest`
    /// minutes, and the minutes to it.
    pub(super) fn alightings(&self, walked: &Routes<'_>, departure: f64, longest: f64) -> Vec<(usize, f64)> {
        let ready =
            self.nodes.iter().map(|node| node.map_or(f64::INFINITY, |node| departure + 60.0 * walked.minutes_to(node)));
        let arrivals = self.router.arrivals(ready.collect(), departure + 60.0 * longest);
        let minutes = arrivals.into_iter().map(|second| (second - departure) / 60.0).enumerate();
        minutes.filter(|(_, minutes)| minutes.is_finite()).collect()
    }

    /// Improves a search on foot by every ride, and the walk on from it.
    pub(super) async fn ride(&self, routes: &mut Routes<'_>, departure: f64, longest: f64, budget: &Budget) {
        let stops = self.alightings(routes, departure, longest);
        let entrances: Vec<Entrance> =
            stops.into_iter().filter_map(|(stop, minutes)| Some((self.nodes[stop]?, minutes))).collect();
        budget.spend(200 * self.nodes.len()).await;
        routes.improve(&entrances, longest, budget).await;
    }
}
