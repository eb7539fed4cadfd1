//! How far one gets from any spot, as a map.

use borough_space::Bounds;
use borough_space::work::Budget;
use borough_town::planning::Town;
use borough_town::scenario::Transit;
use glam::{DVec2, IVec2};

use super::mode_network::{ModeNetwork, OnFoot, TravelMode};
use super::plots::WalkBand;
use super::routes::Routes;
use crate::roads::{Foot, Roads, Tree};

/// Half the side of a map in metres, and the steps in which its middle moves.
const HALF: f64 = 3200.0;
const STRIDE: f64 = 1000.0;
/// Ground that is farther than this many metres from any way is left blank.
const OFF_THE_WAYS: f64 = 70.0;
/// Nothing is searched beyond so many minutes.
const LONGEST: f64 = 45.0;

/// The ways around a place for one mode, ready to be searched from any spot.
pub struct Reach {
    pub mode: TravelMode,
    pub bounds: Bounds,
    network: ModeNetwork,
    /// On wheels, one every few metres of each edge.
    feet: Vec<Foot>,
    /// For each cell: the nearest node or foot, and the minutes on foot from that.
    nearest: Vec<Option<(u32, f32)>>,
    pace: f64,
}

/// The minutes to each cell, row by row from the north-west. They are infinite where one does not get, and NaN off the ways.
pub struct ReachMap {
    pub bounds: Bounds,
    pub minutes: Vec<f32>,
}

impl ReachMap {
    /// Cells along a side.
    pub const SIDE: usize = 512;
    /// From the shortest journeys to the longest that are shown.
    pub const BANDS: &[WalkBand] = &[
        WalkBand { minutes: 5.0, label: "up to 5 min", colour: [252, 232, 96] },
        WalkBand { minutes: 10.0, label: "10", colour: [246, 168, 64] },
        WalkBand { minutes: 15.0, label: "15", colour: [224, 96, 84] },
        WalkBand { minutes: 30.0, label: "30", colour: [150, 52, 140] },
        WalkBand { minutes: LONGEST, label: "45", colour: [56, 48, 132] },
    ];

    pub fn band_of(minutes: f32) -> Option<&'static WalkBand> {
        Self::BANDS.iter().find(|band| f64::from(minutes) <= band.minutes)
    }

    pub fn at(&self, point: DVec2) -> f32 {
        cell_of(self.bounds, point).map_or(f32::NAN, |cell| self.minutes[cell])
    }
}

fn cell_of(bounds: Bounds, point: DVec2) -> Option<usize> {
    let cell = ((point - bounds.min) / bounds.size() * ReachMap::SIDE as f64).floor().as_ivec2();
    place_of(cell)
}

fn place_of(cell: IVec2) -> Option<usize> {
    let side = ReachMap::SIDE as i32;
    (cell.min_element() >= 0 && cell.max_element() < side).then(|| (cell.y * side + cell.x) as usize)
}

impl Reach {
    /// The ground of the maps for a viewer at (x, z).
    pub fn bounds_at(point: DVec2) -> Bounds {
        Bounds::around((point / STRIDE).round() * STRIDE, HALF)
    }

    pub async fn new(
        town: &mut Town,
        transit: Option<&Transit>,
        bounds: Bounds,
        mode: TravelMode,
        budget: &Budget,
    ) -> Self {
        let pace = town.scenario().parameters().walking_pace;
        let network = ModeNetwork::new(town, transit, bounds, mode, None, budget).await;
        let (feet, points) = match &network {
            ModeNetwork::OnFoot(on_foot) => (Vec::new(), on_foot.walks.nodes.clone()),
            ModeNetwork::OnWheels(on_wheels) => feet_of(&on_wheels.roads, budget).await,
        };
        Self { mode, bounds, network, feet, nearest: nearest_of(&points, bounds, pace, budget).await, pace }
    }

    /// Whether it goes by public transport, and there is none.
    pub fn lacks_a_timetable(&self) -> bool {
        self.network.timetable().is_some_and(|timetable| timetable.stops.is_empty())
    }

    /// For somebody who sets out from (x, z) at a second of the day.
    pub async fn map(&self, from: DVec2, departure: f64, budget: &Budget) -> ReachMap {
        let minutes: Vec<f64> = match &self.network {
            ModeNetwork::OnFoot(on_foot) => {
                let OnFoot { walks, paths, rides } = &**on_foot;
                let mut routes = Routes::new(paths);
                routes.search(walks.nearest(from).as_slice(), LONGEST, budget).await;
                if let Some(rides) = rides {
                    rides.ride(&mut routes, departure, LONGEST, budget).await;
                }
                (0..walks.nodes.len()).map(|node| routes.minutes_to(node)).collect()
            }
            ModeNetwork::OnWheels(on_wheels) => match on_wheels.foot_of(from) {
                Some(start) => {
                    let roads = &on_wheels.roads;
                    let mut tree = Tree::new(&roads.turns);
                    roads.search_from(&mut tree, &start.links(), 60.0 * LONGEST, budget).await;
                    self.feet
                        .iter()
                        .map(|&end| roads.minutes_between(&tree, start, end) + start.away / self.pace)
                        .collect()
                }
                None => vec![f64::INFINITY; self.feet.len()],
            },
        };
        budget.spend(10 * minutes.len()).await;
        let in_cell = |nearest: &Option<(u32, f32)>| {
            nearest.map_or(f32::NAN, |(place, rest)| minutes[place as usize] as f32 + rest)
        };
        ReachMap { bounds: self.bounds, minutes: self.nearest.iter().map(in_cell).collect() }
    }
}

/// Every few metres of each edge that may be used, and where that is.
async fn feet_of(roads: &Roads, budget: &Budget) -> (Vec<Foot>, Vec<DVec2>) {
    /// In metres.
    const SPACING: f64 = 15.0;
    let mut feet = Vec::new();
    let mut points = Vec::new();
    for edge in 0..roads.graph.edges.len() {
        let [link, _] = crate::roads::Link::both_ways(edge);
        let length = link.length(&roads.graph);
        let count = if roads.is_open(link) { (length / SPACING).ceil() } else { 0.0 };
        for share in (0..count as u32).map(|step| (f64::from(step) + 0.5) / count) {
            feet.push(Foot { edge, share, away: 0.0 });
            points.push(link.at(&roads.graph, share * length).0);
        }
        budget.spend(20 + 60 * count as usize).await;
    }
    (feet, points)
}

/// For each cell, the nearest of some points. Each is handed on from cell to cell, in one pass down the map and one up.
async fn nearest_of(points: &[DVec2], bounds: Bounds, pace: f64, budget: &Budget) -> Vec<Option<(u32, f32)>> {
    let side = ReachMap::SIDE as i32;
    let mut nearest: Vec<Option<(u32, f32)>> = vec![None; ReachMap::SIDE * ReachMap::SIDE];
    let offer = |nearest: &mut [Option<(u32, f32)>], cell: usize, point: u32| {
        let middle = DVec2::new((cell % ReachMap::SIDE) as f64, (cell / ReachMap::SIDE) as f64) + 0.5;
        let away = points[point as usize].distance(bounds.min + middle * bounds.size() / f64::from(side));
        if away < OFF_THE_WAYS && nearest[cell].is_none_or(|(_, minutes)| ((away / pace) as f32) < minutes) {
            nearest[cell] = Some((point, (away / pace) as f32));
        }
    };
    for (&point, place) in points.iter().zip(0..) {
        if let Some(cell) = cell_of(bounds, point) {
            offer(&mut nearest, cell, place);
        }
        budget.spend(20).await;
    }
    for way in [1, -1] {
        let in_order = |step: i32| if way > 0 { step } else { side - 1 - step };
        for row in (0..side).map(in_order) {
            for cell in (0..side).map(|step| IVec2::new(in_order(step), row)) {
                for behind in [[-1, 0], [-1, -1], [0, -1], [1, -1]].map(|it| cell + IVec2::from(it) * way) {
                    if let Some((cell, (point, _))) = place_of(cell).zip(place_of(behind).and_then(|it| nearest[it])) {
                        offer(&mut nearest, cell, point);
                    }
                }
            }
            budget.spend(40 * ReachMap::SIDE).await;
        }
    }
    nearest
}
