//! The flows and the timetable of the square kilometres around a viewer. Several plans in a row are made from one.

use borough_space::Bounds;
use borough_space::work::Budget;
use borough_study::roads::{Roads, Vehicle};
use borough_study::traffic::Traffic;
use borough_study::transit::Timetable;
use borough_town::planning::Town;
use borough_town::scenario::{Scenario, Transit};

pub(super) struct TransportModel {
    scenario: Scenario,
    pub(super) traffic: Traffic,
    pub(super) timetable: Timetable,
    /// On the graph of the traffic's own roads.
    pub(super) buses: Roads,
    pub(super) trams: Roads,
}

impl TransportModel {
    pub(super) async fn new(town: &mut Town, transit: Option<&Transit>, square: Bounds, budget: &Budget) -> Self {
        let traffic = Traffic::within(town, square, Traffic::ROUGH, 1, budget).await;
        let graph = &traffic.cars.roads.graph;
        Self {
            scenario: town.scenario().clone(),
            timetable: Timetable::of(town, transit, square, budget).await,
            buses: Roads::new(graph.clone(), Vehicle::Bus, town, budget).await,
            trams: Roads::new(graph.clone(), Vehicle::Tram, town, budget).await,
            traffic,
        }
    }

    pub(super) fn is_of(&self, scenario: &Scenario, square: Bounds) -> bool {
        self.traffic.inner == square && self.scenario == *scenario
    }
}
