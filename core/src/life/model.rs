//! The flows, the timetable and the crossings of the square kilometres around a viewer. Several plans in a row are made from one.

use borough_space::work::Budget;
use borough_space::{Bounds, Purpose};
use borough_study::roads::{Roads, Vehicle};
use borough_study::traffic::Traffic;
use borough_study::transit::Timetable;
use borough_town::planning::Town;
use borough_town::scenario::{Scenario, Transit};

use super::crossings::Crossings;
use super::services::{self, Service};
use super::stream::Stream;

/// The places of the cars and of the bicycles, wherever there is something for each.
pub(super) const CARS: usize = 0;
pub(super) const BICYCLES: usize = 1;

pub(super) struct TransportModel {
    scenario: Scenario,
    pub(super) traffic: Traffic,
    pub(super) timetable: Timetable,
    /// On the graph of the traffic's own roads, as are all below.
    pub(super) buses: Roads,
    pub(super) crossings: Crossings,
    pub(super) streams: [Stream; 2],
    pub(super) services: Vec<Service>,
}

impl TransportModel {
    pub(super) async fn new(town: &mut Town, transit: Option<&Transit>, square: Bounds, budget: &Budget) -> Self {
        let traffic = Traffic::within(town, square, Traffic::ROUGH, 1, budget).await;
        let graph = &traffic.cars.roads.graph;
        let timetable = Timetable::of(town, transit, square, budget).await;
        let buses = Roads::new(graph.clone(), Vehicle::Bus, town, budget).await;
        let trams = Roads::new(graph.clone(), Vehicle::Tram, town, budget).await;
        let crossings = Crossings::of(&buses, town.land(), budget).await;
        let rng = town.generator().rng(Purpose::Traffic).at(square.centre().as_ivec2());
        let cars = Stream::new(&traffic.cars, &crossings, square, rng, budget).await;
        let bicycles = Stream::new(&traffic.bicycles, &crossings, square, rng, budget).await;
        let services = services::near(&timetable, &buses, &trams, square, budget).await;
        let scenario = town.scenario().clone();
        Self { scenario, traffic, timetable, buses, crossings, streams: [cars, bicycles], services }
    }

    pub(super) fn is_of(&self, scenario: &Scenario, square: Bounds) -> bool {
        self.traffic.inner == square && self.scenario == *scenario
    }
}
