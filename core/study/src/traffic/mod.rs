//! A model of the cars and the bicycles on each street in a day. It is no count.

mod assignment;
mod demand;
mod turning;
mod zones;

use std::sync::Arc;

pub use assignment::DELAY;
use assignment::Loads;
use borough_space::Bounds;
use borough_space::work::{Budget, finish};
use borough_town::graph::StreetGraph;
use borough_town::layout::{Layout, Street};
use borough_town::planning::Town;
use borough_town::scenario::Area;
use demand::Demand;
use glam::DVec2;
use rustc_hash::FxHashMap;
pub use zones::Zone;
use zones::Zones;

use crate::roads::{Link, RoadClass, Roads, Vehicle, graph_for_vehicles, lanes_each_way};

/// What every figure of traffic comes with.
pub const CAVEAT: &str = "Traffic is a model and not a count; its rates are the keys `traffic.*`.";
/// The modelled ground moves in steps of this many metres, so that areas near each other have the same flows.
const STRIDE: f64 = 1000.0;
/// Half the side of the least square whose flows are wanted, in metres.
const LEAST_HALF: f64 = 1250.0;

/// The cars and the bicycles around an area.
pub struct Traffic {
    /// The square whose flows are wanted. `traffic.reach_m` more is modelled on each side.
    pub inner: Bounds,
    pub cars: Flows,
    pub bicycles: Flows,
}

/// The flows of one kind of vehicle.
pub struct Flows {
    pub roads: Roads,
    /// For each link: the vehicles in a day, and those of them that keep within a zone.
    pub daily: Vec<f64>,
    pub local: Vec<f64>,
    /// For each link, the vehicles in a day that fill it in the busiest hour.
    pub capacities: Vec<f64>,
    /// For each link, the seconds that it takes when it is empty; infinite if trips between zones do not use it.
    pub through_ways: Vec<f64>,
    pub zones: Vec<Zone>,
    /// Vehicles in a day from each zone to each.
    pub trips: Vec<Vec<f64>>,
    /// The share of all time on the way that could still be saved by other routes.
    pub gap: f64,
    /// For each node, whether vehicles come into the model and leave it there.
    pub gates: Vec<bool>,
    /// The places of the edges, by their streets' ids.
    edges: FxHashMap<u64, Vec<usize>>,
}

impl Traffic {
    /// The [gap](Flows::gap) at which a figure is taken, and the one that is enough for what is only seen.
    pub const EXACT: f64 = 1e-5;
    pub const ROUGH: f64 = 3e-3;

    pub fn of(town: &mut Town, area: &Area, threads: usize) -> Self {
        finish(async |budget| Self::within(town, Self::square_for(area.bounds()), Self::EXACT, threads, budget).await)
    }

    /// The square whose flows are worked out for some ground.
    pub fn square_for(bounds: Bounds) -> Bounds {
        let centre = (bounds.centre() / STRIDE).round() * STRIDE;
        let half = (bounds.max - centre).max(centre - bounds.min).max_element();
        Bounds::around(centre, LEAST_HALF * (half / LEAST_HALF).ceil().max(1.0))
    }

    /// The square that is modelled for a viewer at (x, z).
    pub fn square_at(point: DVec2) -> Bounds {
        Self::square_for(Bounds::around(point, 0.0))
    }

    pub async fn within(town: &mut Town, inner: Bounds, gap: f64, threads: usize, budget: &Budget) -> Self {
        let ground = inner.grown(town.scenario().parameters().traffic_reach);
        town.plan_ahead(ground, |_| true, threads, budget).await;
        let mut layout = town.layout_of(ground, |_| true, budget).await;
        layout.lots.retain(|lot| ground.contains(lot.middle));
        let graph = graph_for_vehicles(&layout, ground, budget).await;
        let model = AssignmentInputs { town, layout: &layout, graph, inner, ground, gap };
        let cars = model.flows(Vehicle::Car, budget).await;
        let bicycles = model.flows(Vehicle::Bicycle, budget).await;
        layout.free(budget).await;
        Self { inner, cars, bicycles }
    }
}

/// What the flows of both vehicles are worked out from.
struct AssignmentInputs<'a> {
    town: &'a Town,
    layout: &'a Layout,
    graph: Arc<StreetGraph>,
    inner: Bounds,
    ground: Bounds,
    gap: f64,
}

impl AssignmentInputs<'_> {
    async fn flows(&self, vehicle: Vehicle, budget: &Budget) -> Flows {
        let graph = &*self.graph;
        let p = self.town.scenario().parameters();
        let roads = Roads::new(self.graph.clone(), vehicle, self.town, budget).await;
        let gates = zones::gates(&roads, self.ground);
        let zones = Zones::new(&roads, self.inner, &gates, budget).await;
        let seconds =
            |link: Link| if zones::is_a_through_way(&roads, link) { roads.seconds[link.0] } else { f64::INFINITY };
        let through_ways: Vec<f64> = Link::all(graph).map(seconds).collect();
        let capacity = |link: Link| {
            let street = link.street(graph);
            let hourly = RoadClass::of(street).capacity * f64::from(lanes_each_way(street));
            if vehicle == Vehicle::Car { hourly / p.peak_share } else { f64::INFINITY }
        };
        let capacities: Vec<f64> = Link::all(graph).map(capacity).collect();
        budget.spend(100 * capacities.len()).await;

        let Demand { trips, visits } = Demand::of(self.layout, &roads, &zones, &through_ways, p, budget).await;
        let local = zones.local_flows(&roads, &visits);
        budget.spend(60 * local.len()).await;
        let mut loads = Loads::new(&through_ways, &capacities, local.clone());
        let gap = loads.assign(&roads.turns, &zones.all, &trips, self.gap, budget).await;
        let mut edges = FxHashMap::<u64, Vec<usize>>::default();
        for (place, edge) in graph.edges.iter().enumerate() {
            edges.entry(graph.street_of(edge).id).or_default().push(place);
        }
        Flows { daily: loads.flows, roads, local, capacities, through_ways, zones: zones.all, trips, gap, gates, edges }
    }
}

impl Flows {
    /// Vehicles in a day, both ways together, as a mean over a piece of a street.
    pub fn on(&self, piece: &Street) -> f64 {
        let graph = &self.roads.graph;
        let start = piece.offset;
        let end = piece.offset + piece.length();
        let vehicle_metres = |&place: &usize| {
            let edge = &graph.edges[place];
            let offset = graph.street_of(&graph.edges[place]).offset;
            let shared = (offset + edge.along.end).min(end) - (offset + edge.along.start).max(start);
            // Two pieces that only touch may overlap by a rounding.
            if shared > 1e-6 { self.on_edge(place) * shared } else { 0.0 }
        };
        self.edges.get(&piece.id).into_iter().flatten().map(vehicle_metres).sum::<f64>() / piece.length().max(1e-9)
            + 0.0
    }

    /// The same on an edge of its own graph.
    pub fn on_edge(&self, edge: usize) -> f64 {
        Link::both_ways(edge).iter().map(|link| self.daily[link.0]).sum()
    }
}
