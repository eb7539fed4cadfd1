//! The ways that one mode of travel may take.

use borough_space::Bounds;
use borough_space::work::Budget;
use borough_town::planning::Town;
use borough_town::scenario::Transit;
use glam::DVec2;

use super::rides::Rides;
use super::routes::Paths;
use super::walking::{Extras, Walks};
use crate::roads::{Foot, Roads, Vehicle, graph_for_vehicles};
use crate::transit::Timetable;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TravelMode {
    Walk,
    Cycle,
    Car,
    /// On foot and by public transport.
    Transit,
}

impl TravelMode {
    pub const ALL: [Self; 4] = [Self::Walk, Self::Cycle, Self::Car, Self::Transit];

    pub fn name(self) -> &'static str {
        match self {
            Self::Walk => "walk",
            Self::Cycle => "cycle",
            Self::Car => "car",
            Self::Transit => "transit",
        }
    }

    fn vehicle(self) -> Option<Vehicle> {
        match self {
            Self::Cycle => Some(Vehicle::Bicycle),
            Self::Car => Some(Vehicle::Car),
            Self::Walk | Self::Transit => None,
        }
    }
}

pub(super) enum ModeNetwork {
    OnFoot(Box<OnFoot>),
    OnWheels(Box<OnWheels>),
}

pub(super) struct OnFoot {
    /// Its points are the ends of the journeys, and then the stops.
    pub(super) walks: Walks,
    pub(super) paths: Paths,
    pub(super) rides: Option<Rides>,
}

pub(super) struct OnWheels {
    pub(super) roads: Roads,
    /// For each edge, whether it leads anywhere.
    is_joined: Vec<bool>,
}

impl ModeNetwork {
    /// Where the `ends` of all journeys are known, only the paths between them are kept, which makes a search quicker.
    pub(super) async fn new(
        town: &mut Town,
        transit: Option<&Transit>,
        bounds: Bounds,
        mode: TravelMode,
        ends: Option<&[DVec2]>,
        budget: &Budget,
    ) -> Self {
        let layout = town.layout_of(bounds, |_| true, budget).await;
        if let Some(vehicle) = mode.vehicle() {
            let roads = Roads::new(graph_for_vehicles(&layout, bounds, budget).await, vehicle, town, budget).await;
            layout.free(budget).await;
            return Self::OnWheels(OnWheels { is_joined: roads.joined_edges(false, budget).await, roads }.into());
        }
        let timetable = match mode {
            TravelMode::Transit => Some(Timetable::of(town, transit, bounds, budget).await),
            _ => None,
        };
        let mut points = ends.unwrap_or_default().to_vec();
        let first_stop = points.len();
        points.extend(timetable.iter().flat_map(|it| &it.stops).map(|stop| stop.at));
        let pace = town.scenario().parameters().walking_pace;
        let walks = Walks::through(&layout, town.land(), pace, Extras { stops: &[], points: &points }, budget).await;
        layout.free(budget).await;

        let all_paths = Paths::of(&walks, budget).await;
        let between_points = all_paths.between(walks.points.iter().flatten().copied(), budget).await;
        let mut rides = None;
        if let Some(timetable) = timetable {
            rides = Some(Rides::new(timetable, walks.points[first_stop..].to_vec(), &between_points, budget).await);
        }
        let paths = if ends.is_some() { between_points } else { all_paths };
        Self::OnFoot(OnFoot { walks, paths, rides }.into())
    }

    /// What it rides on, if it goes by public transport.
    pub(super) fn timetable(&self) -> Option<&Timetable> {
        let Self::OnFoot(on_foot) = self else { return None };
        on_foot.rides.as_ref().map(|rides| &rides.router.timetable)
    }
}

impl OnWheels {
    /// Where somebody at a point gets onto the roads: on the very street that they stand on, or else on the nearest that
    /// leads anywhere.
    pub(super) fn foot_of(&self, point: DVec2) -> Option<Foot> {
        /// In metres.
        const ON_THE_WAY: f64 = 2.0;
        const NEAR: f64 = 300.0;
        const FARTHEST: f64 = 1000.0;
        let roads = &self.roads;
        (roads.nearest(point, ON_THE_WAY, |_| true))
            .or_else(|| roads.nearest(point, NEAR, |edge| self.is_joined[edge] && roads.can_be_stopped_on(edge)))
            .or_else(|| roads.nearest(point, FARTHEST, |edge| roads.can_be_stopped_on(edge)))
    }
}
