//! A model of how many residents walk along each street in a day. It knows nothing of workers or visitors.

use std::collections::BTreeMap;

use glam::DVec2;
use petgraph::graph::NodeIndex;

use super::Plot;
use super::routes::{Entrance, Paths, Routes};
use super::study::OUTREACH;
use super::walking::{Stretch, Walks};
use crate::layout::{Layout, Place, Street, Style};
use crate::pace::{Pace, each, finish};
use crate::plan::{Atlas, bus_stops};
use crate::scenario::Area;
use crate::space::Purpose;

/// The shops in each square of this many metres are one centre, which is entered at the nearest of them.
const CENTRE: f64 = 200.0;
/// Centres are routed in this many batches whatever the threads, so that sums are taken in one order.
const BATCHES: usize = 16;

/// The walks that pass along the streets of an area. A street's count is the same in any area that holds it.
pub struct Footfall {
    /// The stops of buses, trams and trains that they lead to.
    pub stops: Vec<Place>,
    /// In the order of their streets' ids.
    counts: Vec<(Stretch, f64)>,
}

impl Footfall {
    /// Plans all the homes whose walks may pass through `area`, and all that those may lead to.
    pub fn of(atlas: &mut Atlas, area: &Area, threads: usize) -> Self {
        finish(async |pace| Self::paced(atlas, area, threads, pace).await)
    }

    /// Passers-by in a day, both ways together, as a mean over a piece that starts `along` metres along its street.
    pub fn on(&self, along: f64, piece: &Street) -> f64 {
        let (first, end) = (self.counts.partition_point(|(it, _)| it.street < piece.id), along + piece.length());
        let own = self.counts[first..].iter().take_while(|(it, _)| it.street == piece.id);
        let metres = own.map(|(it, count)| count * (it.along.end.min(end) - it.along.start.max(along)).max(0.0));
        metres.sum::<f64>() / piece.length().max(1e-9) + 0.0
    }

    async fn paced(atlas: &mut Atlas, area: &Area, threads: usize, pace: &Pace) -> Self {
        /// Metres beyond the area to which a piece of street that reaches into it may run.
        const OVERHANG: f64 = 200.0;
        let generator = atlas.generator().clone();
        let (p, reach) = (generator.parameters(), OUTREACH * generator.parameters().walking_pace);
        // A home up to one walk away chooses among the shops up to one walk from itself.
        let bounds = area.bounds().grown(2.0 * reach + OVERHANG);
        let is_in_reach =
            |site: DVec2| area.distance_to(site) < 2.0 * reach + OVERHANG + 1.1 * generator.cells.frame.size;
        atlas.plan_ahead(bounds, is_in_reach, threads, pace).await;
        let layout = atlas.layout_of(bounds, is_in_reach, pace).await;
        let mut stops = mapped_stops(&layout);
        if p.has_fittings {
            stops.extend(bus_stops(&layout, generator.chance(Purpose::Fittings)));
        }
        let walks = Walks::through(&layout, &generator.land, p.walking_pace, &stops, pace).await;
        let (paths, mut residents) = (Paths::of(&walks), vec![0.0; walks.len()]);
        layout.lots.iter().for_each(|lot| residents[walks.doors[&lot.id].index()] += Plot::new(lot, p).residents);

        let mut centres = BTreeMap::<[i32; 2], Vec<Entrance>>::new();
        for entrance in paths.entrances(0) {
            let square = (walks.graph[NodeIndex::new(entrance.0)] / CENTRE).floor().as_ivec2();
            centres.entry(square.to_array()).or_default().push(entrance);
        }
        let is_near = |square: &[i32; 2]| {
            area.distance_to((DVec2::from(square.map(f64::from)) + 0.5) * CENTRE) < reach + OVERHANG + CENTRE
        };
        let shopping = Shopping { paths: &paths, decay: p.shop_decay, threads };
        let choice = shopping.choice(centres.values().collect(), walks.len(), pace).await;
        let near = centres.iter().filter(|(square, _)| is_near(square)).map(|(_, shops)| shops).collect();
        let per_pull = |node: usize| p.shop_trips * residents[node] / choice[node];
        let mut loads = shopping.loads(near, per_pull, walks.graph.edge_count(), pace).await;

        let mut routes = Routes::new(&paths);
        for (trips, kind) in [p.school_trips, p.clinic_trips, p.park_trips, p.stop_trips].into_iter().zip(1..) {
            routes.search(&paths.entrances(kind), OUTREACH);
            routes.load(|node, _| trips * residents[node], &mut loads);
        }
        // Everybody comes home the same way.
        let counts = walks.stretches.into_iter().map(|stretch| {
            let walkers = 2.0 * (loads[stretch.edge] + loads[stretch.edge + 1]);
            (stretch, walkers)
        });
        Self { stops, counts: counts.collect() }
    }
}

/// Those of a map, and the gates of generated stations.
fn mapped_stops(layout: &Layout) -> Vec<Place> {
    let stations = layout.buildings().filter(|(_, it)| it.style == Style::Station && !it.is_mapped());
    let gates = stations.map(|(lot, _)| Place::stop(lot.gate(), lot.label.clone(), Some(lot.street)));
    layout.places.iter().filter(|place| place.is_stop()).map(|place| Place::clone(place)).chain(gates).collect()
}

/// Huff's model: a home's trips go to the centres in its reach, in proportion to their pull.
struct Shopping<'a> {
    paths: &'a Paths,
    decay: f64,
    threads: usize,
}

type Centres<'a> = Vec<&'a Vec<Entrance>>;

impl Shopping<'_> {
    fn pull(&self, shops: &[Entrance], minutes: f64) -> f64 {
        shops.len() as f64 * libm::exp2(-minutes / self.decay)
    }

    /// The sum of the pulls on each node.
    async fn choice(&self, centres: Centres<'_>, nodes: usize, pace: &Pace) -> Vec<f64> {
        let add = |routes: &Routes<'_>, shops: &[Entrance], sums: &mut [f64]| {
            routes.reached().for_each(|(node, minutes)| sums[node] += self.pull(shops, minutes));
        };
        self.summed(centres, nodes, add, pace).await
    }

    /// The trips over each edge, when each node makes so many `per_pull`.
    async fn loads(
        &self,
        centres: Centres<'_>,
        per_pull: impl Fn(usize) -> f64 + Sync,
        edges: usize,
        pace: &Pace,
    ) -> Vec<f64> {
        let add = |routes: &Routes<'_>, shops: &[Entrance], loads: &mut [f64]| {
            routes.load(|node, minutes| per_pull(node) * self.pull(shops, minutes), loads);
        };
        self.summed(centres, edges, add, pace).await
    }

    /// Searches from each centre, and lets `add` work on `length` sums.
    async fn summed(
        &self,
        centres: Centres<'_>,
        length: usize,
        add: impl Fn(&Routes<'_>, &[Entrance], &mut [f64]) + Sync,
        pace: &Pace,
    ) -> Vec<f64> {
        let batch = async |centres: &[&Vec<Entrance>], _: &Pace| {
            let (mut routes, mut sums) = (Routes::new(self.paths), vec![0.0; length]);
            for shops in centres {
                routes.search(shops, OUTREACH);
                add(&routes, shops, &mut sums);
            }
            sums
        };
        let (batches, mut total) = (centres.chunks(centres.len() / BATCHES + 1).collect(), vec![0.0; length]);
        for sums in each(batches, self.threads, pace, batch).await {
            total.iter_mut().zip(sums).for_each(|(total, sum)| *total += sum);
        }
        total
    }
}
