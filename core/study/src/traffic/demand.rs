//! How many trips go from each zone to each other in a day: a gravity model, with the rates of the keys `traffic.*`.

use borough_space::work::Budget;
use borough_town::layout::{Layout, Use};
use borough_town::scenario::Parameters;

use super::zones::{Zone, Zones};
use crate::roads::{Link, RoadClass, Roads, Tree, Vehicle};

/// A building is reached from a street within so many metres of its gate.
const FARTHEST_STREET: f64 = 400.0;
/// Metres from which on a trip has the full share of cars, and of bicycles. Shorter ones are more often walked.
const WORTH_A_CAR: f64 = 1500.0;
const WORTH_A_BICYCLE: f64 = 600.0;
/// Visits in a day to each piece of street, whoever lives there: by post, deliveries and the like; and by bicycle.
const ROUNDS: f64 = 2.0;
const STRAY_CYCLISTS: f64 = 0.2;

/// What makes and draws trips.
#[derive(Clone, Copy, Default)]
struct Occupancy {
    residents: f64,
    /// Jobs, the floor area of shops, and that of schools.
    pulls: [f64; 3],
}

impl Occupancy {
    fn add(&mut self, other: Self, share: f64) {
        self.residents += share * other.residents;
        for (own, pull) in self.pulls.iter_mut().zip(other.pulls) {
            *own += share * pull;
        }
    }
}

pub(super) struct Demand {
    /// Vehicles in a day, by the zone that they leave and the zone that they come to.
    pub(super) trips: Vec<Vec<f64>>,
    /// For each link, the vehicles that call on it in a day.
    pub(super) visits: Vec<f64>,
}

/// The parts of the model that every step reads.
struct DemandModel<'a> {
    zones: &'a [Zone],
    roads: &'a Roads,
    p: &'a Parameters,
    occupancies: Vec<Occupancy>,
    /// From each zone to each, on empty streets.
    minutes: Vec<Vec<f64>>,
    trips: Vec<Vec<f64>>,
    /// For each zone: the round trips of its residents, and those that its jobs, its shops and its schools draw.
    made: Vec<f64>,
    drawn: Vec<[f64; 3]>,
}

impl Demand {
    /// `through_ways` has the seconds of the links that trips between zones may use.
    pub(super) async fn of(
        layout: &Layout,
        roads: &Roads,
        zones: &Zones,
        through_ways: &[f64],
        p: &Parameters,
        budget: &Budget,
    ) -> Self {
        let on_links = occupancies(layout, roads, zones, p, budget).await;
        let count = zones.all.len();
        let mut model = DemandModel {
            zones: &zones.all,
            roads,
            p,
            occupancies: vec![Occupancy::default(); count],
            minutes: minutes_between(roads, &zones.all, through_ways, budget).await,
            trips: vec![vec![0.0; count]; count],
            made: vec![0.0; count],
            drawn: vec![[0.0; 3]; count],
        };
        let owned = || Link::all(&roads.graph).filter_map(|link| Some((link, zones.owner(roads, link)?)));
        for (link, zone) in owned() {
            model.occupancies[zone].add(on_links[link.0], 1.0);
        }
        for zone in 0..count {
            model.add_trips_of(zone);
            budget.spend(200 * count).await;
        }
        if roads.vehicle == Vehicle::Car {
            model.add_through_traffic();
        }
        let rounds = if roads.vehicle == Vehicle::Car { ROUNDS } else { STRAY_CYCLISTS };
        let is_visited = |link: Link| link.street(&roads.graph).kind != Some(borough_town::layout::WayKind::Motorway);
        let mut visits: Vec<f64> = Link::all(&roads.graph).map(|it| rounds / 2.0 * f64::from(is_visited(it))).collect();
        for (link, zone) in owned() {
            let own = on_links[link.0];
            let all = model.occupancies[zone];
            let part = |own: f64, all: f64, trips: f64| if own > 0.0 { trips * own / all } else { 0.0 };
            visits[link.0] += part(own.residents, all.residents, model.made[zone])
                + (0..3)
                    .map(|purpose| part(own.pulls[purpose], all.pulls[purpose], model.drawn[zone][purpose]))
                    .sum::<f64>();
        }
        Self { trips: model.trips, visits }
    }
}

/// What stands on each link. A building belongs to the nearest street that is served, half to each direction.
async fn occupancies(layout: &Layout, roads: &Roads, zones: &Zones, p: &Parameters, budget: &Budget) -> Vec<Occupancy> {
    let mut on_links = vec![Occupancy::default(); roads.seconds.len()];
    let served = |edge: usize| {
        Link::both_ways(edge)
            .into_iter()
            .filter(|&link| zones.serves(roads, link) && zones.owner(roads, link).is_some())
    };
    for (lot, _) in layout.buildings() {
        let pulls = [p.jobs_of(lot), lot.floor_area(Use::Shop), lot.floor_area(Use::School)];
        let own = Occupancy { residents: p.residents_of(lot), pulls };
        let is_of_use = |edge: usize| roads.can_be_stopped_on(edge) && served(edge).next().is_some();
        if let Some(foot) = roads.nearest(lot.gate(), FARTHEST_STREET, is_of_use) {
            for link in served(foot.edge) {
                on_links[link.0].add(own, 1.0 / served(foot.edge).count() as f64);
            }
        }
        budget.spend(2000).await;
    }
    on_links
}

async fn minutes_between(roads: &Roads, zones: &[Zone], seconds: &[f64], budget: &Budget) -> Vec<Vec<f64>> {
    let mut tree = Tree::new(&roads.turns);
    let mut rows = Vec::new();
    for (from, zone) in zones.iter().enumerate() {
        tree.search(&roads.turns, seconds, zone.leaving.iter().map(|&state| (state, 0.0)), f64::INFINITY, budget).await;
        let left = |&state: &u32| tree.seconds[state as usize] + seconds[roads.turns.link_of(state)];
        let minutes = |to: &Zone| to.arriving.iter().map(left).fold(f64::INFINITY, f64::min) / 60.0;
        rows.push(zones.iter().enumerate().map(|(to, it)| if to == from { 0.0 } else { minutes(it) }).collect());
    }
    rows
}

impl DemandModel<'_> {
    fn decay(&self, minutes: f64) -> f64 {
        libm::exp2(-minutes / self.p.trip_decay)
    }

    /// The vehicles that the roads at a gate usually bring in a day, or take away; and the part of them that passes through.
    fn usual_at(&self, gate: usize, is_coming: bool) -> (f64, f64) {
        let Zone { is_gate, leaving, arriving, .. } = &self.zones[gate];
        let states = if is_coming { leaving } else { arriving };
        let links = states.iter().filter(|&&state| *is_gate && (state as usize) < self.roads.seconds.len());
        let classes = links.map(|&link| RoadClass::of(Link(link as usize).street(&self.roads.graph)));
        classes
            .fold((0.0, 0.0), |(all, through), it| (all + it.daily / 2.0, through + it.through_share * it.daily / 2.0))
    }

    /// Those of its residents, and those of the people who come to its jobs from outside.
    fn add_trips_of(&mut self, home: usize) {
        let p = self.p;
        let Occupancy { residents, pulls } = self.occupancies[home];
        let is_by_car = self.roads.vehicle == Vehicle::Car;
        let (share, worth_it) = if is_by_car { (p.car_share, WORTH_A_CAR) } else { (p.cycle_share, WORTH_A_BICYCLE) };
        let rates = [p.work_trips, p.errand_trips, p.school_runs];
        let leaving = share * p.outside_share * residents * rates.iter().sum::<f64>();
        let coming = share * p.outside_share * pulls[0];
        let has_a_way_out = is_by_car && self.add_trips_outside(home, leaving + coming);
        if has_a_way_out {
            self.made[home] += leaving;
            self.drawn[home][0] += coming;
        }
        let staying = if has_a_way_out { 1.0 - p.outside_share } else { 1.0 };
        for (purpose, rate) in rates.into_iter().enumerate() {
            let there_and_back = |to: usize| self.minutes[home][to].midpoint(self.minutes[to][home]);
            let pulls: Vec<f64> = (0..self.zones.len())
                .map(|to| self.occupancies[to].pulls[purpose] * self.decay(there_and_back(to)))
                .collect();
            let sum: f64 = pulls.iter().sum();
            for (to, pull) in pulls.into_iter().enumerate().filter(|&(to, pull)| pull > 0.0 && to != home) {
                let far_enough = (self.zones[home].at.distance(self.zones[to].at) / worth_it).min(1.0);
                let trips = residents * rate * staying * share * far_enough * pull / sum;
                self.trips[home][to] += trips;
                self.trips[to][home] += trips;
                self.made[home] += trips;
                self.drawn[to][purpose] += trips;
            }
        }
    }

    /// Shares round trips among the gates, by the size of their roads. Says whether any lead both out and in.
    fn add_trips_outside(&mut self, zone: usize, trips: f64) -> bool {
        let weights = [false, true].map(|is_coming| {
            let minutes = |gate: usize| if is_coming { self.minutes[gate][zone] } else { self.minutes[zone][gate] };
            let weight = |gate: usize| self.usual_at(gate, is_coming).0 * self.decay(minutes(gate));
            (0..self.zones.len()).map(weight).collect::<Vec<f64>>()
        });
        let [going, coming] = [0, 1].map(|way| weights[way].iter().sum::<f64>());
        let has_a_way_out = going > 0.0 && coming > 0.0;
        if has_a_way_out {
            for (gate, (outward, inward)) in weights[0].iter().zip(&weights[1]).enumerate() {
                self.trips[zone][gate] += trips * outward / going;
                self.trips[gate][zone] += trips * inward / coming;
            }
        }
        has_a_way_out
    }

    /// From gate to gate, so that none has more than is usual for its roads.
    fn add_through_traffic(&mut self) {
        /// Gates that are nearer than this many metres are the two halves of one road, or soon meet outside.
        const APART: f64 = 150.0;
        /// A way that takes longer than one of so many metres a minute in a straight line is no way through.
        const SLOWEST: f64 = 150.0;
        let gates: Vec<usize> = (0..self.zones.len()).filter(|&it| self.zones[it].is_gate).collect();
        let usual = |gate: usize, is_coming: bool| self.p.through_ratio * self.usual_at(gate, is_coming).1;
        let first_guess = |from: usize, to: usize| {
            let apart = self.zones[from].at.distance(self.zones[to].at);
            let minutes = self.minutes[from][to];
            let leads_through = apart > APART && minutes * SLOWEST < apart;
            if leads_through { usual(from, true) * usual(to, false) * apart / minutes } else { 0.0 }
        };
        let mut table: Vec<Vec<f64>> =
            gates.iter().map(|&from| gates.iter().map(|&to| first_guess(from, to)).collect()).collect();
        // Rows and columns are scaled to their sums in turn, and at last only down.
        for most in [f64::MAX, f64::MAX, f64::MAX, f64::MAX, 1.0] {
            let scale = |wanted: f64, sum: f64| if sum > 0.0 { (wanted / sum).min(most) } else { 0.0 };
            for (row, &from) in table.iter_mut().zip(&gates) {
                let factor = scale(usual(from, true), row.iter().sum());
                for trips in row.iter_mut() {
                    *trips *= factor;
                }
            }
            for (column, &to) in gates.iter().enumerate() {
                let factor = scale(usual(to, false), table.iter().map(|row| row[column]).sum());
                for row in &mut table {
                    row[column] *= factor;
                }
            }
        }
        for (row, &from) in table.iter().zip(&gates) {
            for (trips, &to) in row.iter().zip(&gates) {
                self.trips[from][to] += trips;
            }
        }
    }
}
