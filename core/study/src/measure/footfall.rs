//! A model of how many residents walk along each street in a day. It knows nothing of workers or visitors.

use std::ops::Range;

use borough_space::work::{Budget, finish};
use borough_town::layout::{Place, Street};
use borough_town::planning::Town;
use borough_town::scenario::Area;

use super::residents::{Centre, Residents};
use super::routes::Routes;
use super::study::OUTREACH;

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
        let (start, end) = (piece.offset, piece.offset + piece.length());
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
        let graph = &residents.walks.graph;
        let counts = residents.walks.links.iter().zip(loads).filter_map(|(link, load)| {
            let stretch = link.stretch.as_ref()?;
            let street = graph.street_of(&graph.edges[stretch.edge]);
            let along = street.offset + stretch.along.start..street.offset + stretch.along.end;
            // Everybody comes home the same way.
            Some(Count { street: street.id, along, walkers: 2.0 * load })
        });
        Self { stops: residents.stops, counts: counts.collect() }
    }
}
