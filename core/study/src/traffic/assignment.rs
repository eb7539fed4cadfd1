//! Spreads trips over routes until nobody could save time by changing: user equilibrium, by gradient projection.

use borough_space::work::Budget;

use super::zones::Zone;
use crate::roads::{Tree, Turns};

/// A link takes its empty time × (1 + `DELAY` × (flow ÷ capacity)²), which is the BPR curve with values for town streets.
pub const DELAY: f64 = 0.8;
const MOST_ROUNDS: usize = 200;
/// Between two searches for new routes, trips are moved so many times among those that are known.
const SWEEPS: usize = 2;

/// The links, while trips move between them. Flows and capacities are in one unit.
pub(super) struct Loads<'a> {
    empty: &'a [f64],
    capacities: &'a [f64],
    pub(super) flows: Vec<f64>,
    pub(super) seconds: Vec<f64>,
    /// For each link: +1 if it is on the route that trips move to, and −1 if on the one that they leave.
    marks: Vec<i8>,
}

struct Route {
    links: Box<[u32]>,
    /// Those that its turns take.
    seconds: f64,
    flow: f64,
}

/// The trips from one zone to another.
struct Pair {
    to: usize,
    trips: f64,
    routes: Vec<Route>,
}

impl<'a> Loads<'a> {
    /// With the `flows` that are there whatever the routes. A link whose `empty` seconds are infinite takes no more.
    pub(super) fn new(empty: &'a [f64], capacities: &'a [f64], flows: Vec<f64>) -> Self {
        let mut loads = Self { empty, capacities, flows, seconds: empty.to_vec(), marks: vec![0; empty.len()] };
        for link in 0..empty.len() {
            loads.add(link, 0.0);
        }
        loads
    }

    /// Goes on until no more than the share `gap` of all time could be saved. Gives the share that is left.
    pub(super) async fn assign(
        &mut self,
        turns: &Turns,
        zones: &[Zone],
        trips: &[Vec<f64>],
        gap: f64,
        budget: &Budget,
    ) -> f64 {
        let pairs_of = |row: &Vec<f64>| -> Vec<Pair> {
            let wanted = row.iter().enumerate().filter(|(_, trips)| **trips > 0.0);
            wanted.map(|(to, &trips)| Pair { to, trips, routes: Vec::new() }).collect()
        };
        let mut all = trips.iter().map(pairs_of).collect::<Vec<Vec<Pair>>>();
        let mut tree = Tree::new(turns);
        let is_congested = self.capacities.iter().any(|capacity| capacity.is_finite());
        let mut left = 0.0;
        for round in 0..if is_congested { MOST_ROUNDS } else { 1 } {
            let mut spent = 0.0;
            let mut saved = 0.0;
            for (zone, pairs) in zones.iter().zip(&mut all).filter(|(_, pairs)| !pairs.is_empty()) {
                tree.search(turns, &self.seconds, zone.leaving.iter().map(|&it| (it, 0.0)), f64::INFINITY, budget)
                    .await;
                for pair in pairs.iter_mut() {
                    let [own, least] = self.offer_the_quickest(pair, &tree, turns, &zones[pair.to]);
                    spent += own;
                    saved += (own - least).max(0.0);
                    budget.spend(100 + 150 * pair.routes.len()).await;
                }
                self.balance(pairs, budget).await;
            }
            left = if spent > 0.0 { saved / spent } else { 0.0 };
            if round > 0 && left <= gap {
                break;
            }
            for sweep in 0..SWEEPS * all.len() {
                let origin = sweep % all.len();
                self.balance(&mut all[origin], budget).await;
            }
        }
        for pairs in all {
            budget.free(pairs, 50).await;
        }
        left
    }

    /// Makes the quickest route one of a pair's. Gives the seconds that its trips take in all, and would take on that route.
    fn offer_the_quickest(&self, pair: &mut Pair, tree: &Tree, turns: &Turns, to: &Zone) -> [f64; 2] {
        let seconds_by = |state: &u32| tree.seconds[*state as usize] + self.seconds[turns.link_of(*state)];
        let last = to.arriving.iter().min_by(|a, b| seconds_by(a).total_cmp(&seconds_by(b)));
        let Some(last) = last.filter(|last| seconds_by(last).is_finite()) else { return [0.0; 2] };
        let least = seconds_by(last);
        let mut spent = 0.0;
        let mut is_known = false;
        for route in &pair.routes {
            let seconds = self.seconds_of(route);
            spent += route.flow * seconds;
            is_known |= seconds < least + 1e-7;
        }
        if !is_known {
            let links: Box<[u32]> = tree.back_from(*last).map(|state| turns.link_of(state) as u32).collect();
            let driving: f64 = links.iter().map(|&link| self.seconds[link as usize]).sum();
            pair.routes.push(Route { links, seconds: least - driving, flow: 0.0 });
        }
        [spent, least * pair.trips]
    }

    async fn balance(&mut self, pairs: &mut [Pair], budget: &Budget) {
        for Pair { trips, routes, .. } in pairs {
            match &mut routes[..] {
                [] => {}
                [only] if only.flow == 0.0 => {
                    only.flow = *trips;
                    for &link in &only.links {
                        self.add(link as usize, *trips);
                    }
                    budget.spend(5 * only.links.len()).await;
                }
                [_] => {}
                _ => {
                    let seconds = routes.iter().map(|route| self.seconds_of(route)).enumerate();
                    let quickest = seconds.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(place, _)| place);
                    routes.swap(0, quickest);
                    let (best, others) = routes.split_at_mut(1);
                    for other in others.iter_mut() {
                        self.shift(other, &mut best[0]);
                    }
                    routes.retain(|route| route.flow > 0.0);
                    budget.spend(800 * routes.len()).await;
                }
            }
        }
    }

    /// Moves as many trips as would make two routes equally quick, by one step of Newton's method.
    fn shift(&mut self, from: &mut Route, to: &mut Route) {
        let links = || from.links.iter().chain(&to.links).map(|&link| link as usize);
        for &link in &from.links {
            self.marks[link as usize] -= 1;
        }
        for &link in &to.links {
            self.marks[link as usize] += 1;
        }
        let slope_of = |link: usize| {
            2.0 * DELAY * self.empty[link] * self.flows[link] / (self.capacities[link] * self.capacities[link])
        };
        let slope: f64 = links().filter(|&link| self.marks[link] != 0).map(slope_of).sum();
        let moved = ((self.seconds_of(from) - self.seconds_of(to)) / slope.max(1e-12)).clamp(0.0, from.flow);
        for link in links() {
            let mark = std::mem::take(&mut self.marks[link]);
            if mark != 0 {
                self.add(link, moved * f64::from(mark));
            }
        }
        from.flow -= moved;
        to.flow += moved;
    }

    fn seconds_of(&self, route: &Route) -> f64 {
        route.seconds + route.links.iter().map(|&link| self.seconds[link as usize]).sum::<f64>()
    }

    fn add(&mut self, link: usize, flow: f64) {
        self.flows[link] = (self.flows[link] + flow).max(0.0);
        let load = self.flows[link] / self.capacities[link];
        self.seconds[link] = self.empty[link] * (1.0 + DELAY * load * load);
    }
}
