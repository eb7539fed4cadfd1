//! The walks that footfall sums up, one by one.

use borough_space::work::Budget;
use borough_space::{Rng, Segment};
use borough_town::layout::{Lot, Street};

use super::residents::Residents;
use super::routes::Routes;
use super::study::OUTREACH;
use super::walking::{Goal, Walks};

/// A walk that is taken less often in a day than this, or than so many for each resident of its home, is kept only now
/// and then, and stands for those that are not.
const RARE: f64 = 1.0;
const RARE_EACH: f64 = 0.02;
/// One that is taken more often than this is split, so that its walkers spread over equal routes and over a park.
const COMMON: f64 = 6.0;

/// From a home to a destination. Everybody comes back the same way.
pub struct Trip<'a> {
    pub home: &'a Lot,
    pub legs: Vec<Leg<'a>>,
    pub goal: Goal,
    pub per_day: f64,
    /// The same in every area that holds it.
    pub rng: Rng,
}

pub enum Leg<'a> {
    /// Between two distances along a street, in either order.
    Along { street: &'a Street, from: f64, to: f64 },
    /// A square, or the ground before a door.
    Across(Segment),
}

impl Residents {
    /// Gives a sample of trips whose expected sum on any street of the area is its footfall.
    pub async fn trips(&self, rng: Rng, budget: &Budget, mut visit: impl FnMut(Trip<'_>)) {
        let mut routes = Routes::new(&self.paths);
        for centre in self.centres.iter().filter(|centre| centre.is_near) {
            routes.search(&centre.shops, OUTREACH, budget).await;
            let per_day = |node: usize| self.trips_to_shops(node, centre, routes.minutes_to(node));
            self.sample(&routes, per_day, rng.at(centre.square.into()), budget, &mut visit).await;
        }
        for ((trips, entrances), kind) in self.errands().zip(0..) {
            routes.search(entrances, OUTREACH, budget).await;
            self.sample(&routes, |node| trips * self.counts[node], rng.with(0).with(kind), budget, &mut visit).await;
        }
    }

    /// Drops it in slices.
    pub async fn free(self, budget: &Budget) {
        self.layout.free(budget).await;
        self.walks.ways.graph.free(budget).await;
    }

    async fn sample(
        &self,
        routes: &Routes<'_>,
        per_day: impl Fn(usize) -> f64,
        rng: Rng,
        budget: &Budget,
        visit: &mut impl FnMut(Trip<'_>),
    ) {
        for home in &self.layout.lots {
            let node = self.walks.doors[&home.id];
            let mut rng = rng.with(home.id);
            budget.spend(30).await;
            if routes.minutes_to(node) > OUTREACH {
                continue;
            }
            let per_day = per_day(node);
            let least = RARE.max(RARE_EACH * self.counts[node]);
            if !rng.happens(per_day / least) {
                continue;
            }
            let parts = (per_day / COMMON).ceil();
            for rng in (0..parts as u64).map(|part| rng.with(part)) {
                let route = routes.follow(node, Some(rng));
                if let Some(&goal) = self.walks.goals.get(&route.last().map_or(node, |&(_, entrance)| entrance)) {
                    visit(Trip { home, legs: self.walks.legs(&route), goal, per_day: per_day.max(least) / parts, rng });
                }
                budget.spend(300 * route.len()).await;
            }
        }
    }
}

impl Walks {
    /// Of a route as [`Routes::follow`] gives it.
    fn legs(&self, route: &[(usize, usize)]) -> Vec<Leg<'_>> {
        let mut legs = Vec::new();
        for (link, is_forward) in route.iter().map(|&(link, to)| (&self.links[link], self.links[link].ends[1] == to)) {
            let ends = if is_forward { [0, 1] } else { [1, 0] };
            let Some(stretch) = &link.stretch else {
                let [from, to] = ends.map(|end| self.nodes[link.ends[end]]);
                legs.push(Leg::Across(Segment::new(from, to)));
                continue;
            };
            let street = self.ways.graph.street_of(&self.ways.graph.edges[stretch.edge]);
            let [from, to] = ends.map(|end| [stretch.along.start, stretch.along.end][end]);
            match legs.last_mut() {
                Some(Leg::Along { street: last, to: reached, .. }) if std::ptr::eq(*last, street) => *reached = to,
                _ => legs.push(Leg::Along { street, from, to }),
            }
        }
        legs
    }
}
