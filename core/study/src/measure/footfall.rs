//! A model of how many residents walk along each street in a day. It knows nothing of workers or visitors.

use std::ops::Range;

use borough_space::Segment;
use borough_space::work::{Budget, finish};
use borough_town::layout::{Place, Street};
use borough_town::planning::Town;
use borough_town::scenario::Area;

use super::residents::{Centre, Residents};
use super::routes::Routes;
use super::study::OUTREACH;
use super::walking::Walks;

/// The walks that pass along the streets of an area. A street's count is the same in any area that holds it.
pub struct Footfall {
    /// The stops of buses, trams and trains that they lead to.
    pub stops: Vec<Place>,
    /// In the order of their streets' ids.
    counts: Vec<Count>,
}

struct Count {
    street: u64,
    /// In metres along the whole street.
    along: Range<f64>,
    walkers: f64,
}

impl Footfall {
    /// Plans all the homes whose walks may pass through `area`, and all that those may lead to.
    pub fn of(town: &mut Town, area: &Area, threads: usize) -> Self {
        finish(async |budget| Self::budgeted(town, area, threads, budget).await)
    }

    /// Passers-by in a day, both ways together, as a mean over a piece of a street.
    pub fn on(&self, piece: &Street) -> f64 {
        let start = piece.offset;
        let end = piece.offset + piece.length();
        let first = self.counts.partition_point(|count| count.street < piece.id);
        let own = self.counts[first..].iter().take_while(|count| count.street == piece.id);
        let metres = own.map(|it| it.walkers * (it.along.end.min(end) - it.along.start.max(start)).max(0.0));
        metres.sum::<f64>() / piece.length().max(1e-9) + 0.0
    }

    async fn budgeted(town: &mut Town, area: &Area, threads: usize, budget: &Budget) -> Self {
        let residents = Residents::around(town, area, threads, budget).await;
        let shop = async |routes: &Routes<'_>, centre: &Centre, loads: &mut [f64], budget: &Budget| {
            routes.load(|node, minutes| residents.trips_to_shops(node, centre, minutes), loads, budget).await;
        };
        let near = residents.centres.iter().filter(|centre| centre.is_near).collect();
        let mut loads = residents.summed(near, residents.walks.links.len(), shop, threads, budget).await;
        let mut routes = Routes::new(&residents.paths);
        for (trips, entrances) in residents.errands() {
            routes.search(entrances, OUTREACH, budget).await;
            routes.load(|node, _| trips * residents.counts[node], &mut loads, budget).await;
        }
        // Everybody comes home the same way.
        for load in &mut loads {
            *load *= 2.0;
        }
        let mut counts = counts_of(&residents.walks, &loads);
        counts.sort_by_key(|count| count.street);
        Self { stops: residents.stops, counts }
    }
}

/// Those who cross a square count for the way that runs through it beside them, if there is one.
fn counts_of(walks: &Walks, loads: &[f64]) -> Vec<Count> {
    /// In metres: the longest piece of a walk that goes to one way, and how far beside it that may run.
    const PIECE: f64 = 10.0;
    const BESIDE: f64 = 20.0;
    let graph = &walks.ways.graph;
    let mut counts = Vec::new();
    let mut add = |street: &Street, along: Range<f64>, walkers: f64| {
        counts.push(Count {
            street: street.id,
            along: street.offset + along.start..street.offset + along.end,
            walkers,
        });
    };
    for (index, (link, &walkers)) in
        walks.links.iter().zip(loads).enumerate().filter(|(_, (_, walkers))| **walkers > 0.0)
    {
        if let Some(stretch) = &link.stretch {
            add(graph.street_of(&graph.edges[stretch.edge]), stretch.along.clone(), walkers);
        } else if walks.across_squares.contains(&index) {
            let line = Segment::new(walks.nodes[link.ends[0]], walks.nodes[link.ends[1]]);
            let count = (line.length() / PIECE).ceil();
            for point in (0..count as u32).map(|piece| line.at((f64::from(piece) + 0.5) / count)) {
                let runs_beside = |_, street: &Street, _| {
                    let direction = street.line().at(street.line().nearest(point).0).1;
                    !street.structure.is_off_the_ground() && direction.dot(line.direction()).abs() > 0.7
                };
                if let Some((anchor, _)) = walks.ways.nearest(point, BESIDE, runs_beside) {
                    let half = line.length() / count / 2.0;
                    add(&graph.streets[anchor.street], anchor.along - half..anchor.along + half, walkers);
                }
            }
        }
    }
    counts
}
