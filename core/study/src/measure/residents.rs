//! Where residents live and what they walk to: the model behind footfall, and behind the walkers that one sees.

use std::collections::BTreeMap;

use borough_space::Purpose;
use borough_space::work::{Budget, each};
use borough_town::ground::bus_stops;
use borough_town::layout::{Layout, Place, Style};
use borough_town::planning::Town;
use borough_town::scenario::{Area, Parameters};
use glam::DVec2;

use super::Plot;
use super::routes::{Paths, Routes};
use super::study::OUTREACH;
use super::walking::{Entrance, Extras, Walks};

/// The shops in each square of this many metres are one centre, which is entered at the nearest of them.
const CENTRE: f64 = 200.0;
/// Centres are routed in this many batches whatever the threads, so that sums are taken in one order.
const BATCHES: usize = 16;
/// Metres beyond an area to which a piece of street that reaches into it may run.
const OVERHANG: f64 = 200.0;

/// A group of shops.
pub(super) struct Centre {
    /// Which square it is in.
    pub(super) square: [i32; 2],
    pub(super) shops: Vec<Entrance>,
    /// Whether a walk to it may pass through the area.
    pub(super) is_near: bool,
}

/// All the homes whose walks may pass through an area, and all that those may lead to.
pub struct Residents {
    pub layout: Layout,
    pub(super) stops: Vec<Place>,
    pub(super) walks: Walks,
    pub(super) paths: Paths,
    /// How many live at each node.
    pub(super) counts: Vec<f64>,
    pub(super) centres: Vec<Centre>,
    /// The sum of the centres' pulls on each node.
    choice: Vec<f64>,
    parameters: Parameters,
}

impl Residents {
    pub async fn around(town: &mut Town, area: &Area, threads: usize, budget: &Budget) -> Self {
        let generator = town.generator().clone();
        let p = generator.parameters();
        let reach = OUTREACH * generator.parameters().walking_pace;
        // A home up to one walk away chooses among the shops up to one walk from itself.
        let bounds = area.bounds().grown(2.0 * reach + OVERHANG);
        let is_in_reach =
            |site: DVec2| area.distance_to(site) < 2.0 * reach + OVERHANG + 1.1 * generator.cells.frame.size;
        town.plan_ahead(bounds, is_in_reach, threads, budget).await;
        // People who can be seen keep to the ways that are built.
        let layout = Layout { indoors: Vec::new(), ..town.layout_of(bounds, is_in_reach, budget).await };
        let mut stops = mapped_stops(&layout);
        if p.has_fittings {
            stops.extend(bus_stops(&layout, generator.rng(Purpose::Fittings)));
        }
        let walks =
            Walks::through(&layout, &generator.land, p.walking_pace, Extras { stops: &stops, points: &[] }, budget)
                .await;
        let paths = Paths::of(&walks, budget).await;
        let mut counts = vec![0.0; walks.nodes.len()];
        for lot in &layout.lots {
            counts[walks.doors[&lot.id]] += Plot::new(lot, p).residents;
            budget.spend(100).await;
        }

        let mut squares = BTreeMap::<[i32; 2], Vec<Entrance>>::new();
        for &entrance in &walks.entrances[0] {
            let square = (walks.nodes[entrance.0] / CENTRE).floor().as_ivec2();
            squares.entry(square.to_array()).or_default().push(entrance);
        }
        let centre = |(square, shops): ([i32; 2], Vec<Entrance>)| {
            let away = area.distance_to((DVec2::from(square.map(f64::from)) + 0.5) * CENTRE);
            Centre { square, shops, is_near: away < reach + OVERHANG + CENTRE }
        };
        let centres = squares.into_iter().map(centre).collect();
        let mut all = Self { layout, stops, walks, paths, counts, centres, choice: Vec::new(), parameters: p.clone() };

        let add_pulls = async |routes: &Routes<'_>, centre: &Centre, sums: &mut [f64], budget: &Budget| {
            for (node, minutes) in routes.reached().filter(|&(node, _)| all.counts[node] > 0.0) {
                sums[node] += all.pull(centre, minutes);
                budget.spend(30).await;
            }
        };
        all.choice = all.summed(all.centres.iter().collect(), all.walks.nodes.len(), add_pulls, threads, budget).await;
        all
    }

    /// Huff's model: a home's trips go to the centres in its reach, in proportion to their pull. Gives those in a day
    /// from a node that is so many minutes from `centre`.
    pub(super) fn trips_to_shops(&self, node: usize, centre: &Centre, minutes: f64) -> f64 {
        if self.counts[node] == 0.0 {
            return 0.0;
        }
        self.parameters.shop_trips * self.counts[node] / self.choice[node] * self.pull(centre, minutes)
    }

    /// For each kind of destination of which people take the nearest: the daily trips of a resident, and its entrances.
    pub(super) fn errands(&self) -> impl Iterator<Item = (f64, &Vec<Entrance>)> {
        let p = &self.parameters;
        let trips = [p.school_trips, p.clinic_trips, p.park_trips, p.stop_trips];
        trips.into_iter().zip(&self.walks.entrances[1..])
    }

    /// Searches from each centre, and lets `add` work on `length` sums.
    pub(super) async fn summed(
        &self,
        centres: Vec<&Centre>,
        length: usize,
        add: impl AsyncFn(&Routes<'_>, &Centre, &mut [f64], &Budget) + Sync,
        threads: usize,
        budget: &Budget,
    ) -> Vec<f64> {
        let batch = async |centres: &[&Centre], budget: &Budget| {
            let mut routes = Routes::new(&self.paths);
            let mut sums = vec![0.0; length];
            for centre in centres {
                routes.search(&centre.shops, OUTREACH, budget).await;
                add(&routes, centre, &mut sums, budget).await;
            }
            sums
        };
        let batches = centres.chunks(centres.len() / BATCHES + 1).collect();
        let mut total = vec![0.0; length];
        for sums in each(batches, threads, budget, batch).await {
            for (total, sum) in total.iter_mut().zip(sums) {
                *total += sum;
            }
            budget.spend(length).await;
        }
        total
    }

    fn pull(&self, centre: &Centre, minutes: f64) -> f64 {
        centre.shops.len() as f64 * libm::exp2(-minutes / self.parameters.shop_decay)
    }
}

/// Those that the layout lists, and the gate of each station's lot.
fn mapped_stops(layout: &Layout) -> Vec<Place> {
    let stations = layout.buildings().filter(|(lot, it)| it.style == Style::Station && lot.has_boundary());
    let gates = stations.map(|(lot, _)| Place::stop(lot.gate(), lot.label.clone(), Some(lot.street)));
    layout.places.iter().filter(|place| place.is_stop()).map(|place| Place::clone(place)).chain(gates).collect()
}
