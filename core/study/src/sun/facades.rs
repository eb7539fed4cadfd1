//! Where each floor of each wall is sampled, and what the samples say of a building.

use std::ops::Range;
use std::sync::Arc;

use borough_space::Segment;
use borough_space::work::Budget;
use borough_town::land::Land;
use borough_town::layout::{Lot, Part, Style, Use};
use borough_town::shell::Heights;
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::skyline::Skyline;
use super::{SunDay, Sunlight};

/// The most metres between two stations of a wall.
const SPACING: f64 = 3.0;
/// Metres before a wall at which its column is taken, so that the steps of a slanting wall do not shade it.
const CLEAR: f64 = 1.25;
/// A wall of fewer metres has no window.
const NARROWEST: f64 = 1.0;

/// A place before a wall, with one probe halfway up each floor that is in the open there.
pub(super) struct Station {
    pub(super) column: IVec2,
    outward: DVec2,
    /// Metres from the wall to the middle of the column.
    gap: f64,
    /// The height of the probe of its wall's floor 0, and the metres from each to the next.
    lowest: f32,
    storey: f32,
    floors: Range<u32>,
    first_probe: usize,
}

impl Station {
    pub(super) fn probes(&self) -> Range<usize> {
        self.first_probe..self.first_probe + self.floors.len()
    }

    pub(super) fn heights(&self) -> impl Iterator<Item = f32> {
        self.floors.clone().map(|floor| self.lowest + self.storey * floor as f32)
    }

    /// The metres by which a ray from the wall to the sun has risen when it is as far out as the column. `None` if the sun
    /// is behind the wall.
    pub(super) fn climb_toward(&self, sun: DVec3) -> Option<f32> {
        /// The most metres that a grazing ray is followed for.
        const FARTHEST: f64 = 4.0;
        let facing = self.outward.dot(sun.xz());
        (facing > 0.0).then(|| (sun.y * (self.gap / facing).min(FARTHEST)) as f32)
    }
}

/// One floor of one wall, as far as it is in the open.
#[derive(Clone, Copy, Debug)]
pub struct Elevation {
    /// The middle of the wall, as (x, z).
    pub middle: DVec2,
    /// The way that it faces.
    pub outward: DVec2,
    /// Counted from 0 on the ground.
    pub floor: u32,
    /// In m².
    pub area: f64,
    /// The mean of its samples.
    pub hours: f64,
}

/// The sun on one building.
pub struct SunlitBuilding {
    /// Its lot.
    pub lot: Arc<Lot>,
    /// Wall by wall, from the ground up.
    pub elevations: Vec<Elevation>,
    /// The m² of its walls that are in the open, and of those that get [`Sunlight::WINDOW_HOURS`].
    pub(super) wall_area: f64,
    pub(super) sunny_wall_area: f64,
    /// Its dwellings, and those on floors whose best wall gets as much.
    pub(super) homes: f64,
    pub(super) sunny_homes: f64,
}

struct Wall {
    foot: Segment,
    /// The building's floor at which it starts, and how many it has.
    floors: Range<u32>,
    stations: Range<usize>,
}

#[derive(Default)]
pub(super) struct Probes {
    pub(super) stations: Vec<Station>,
    buildings: Vec<(Arc<Lot>, Vec<Wall>)>,
}

/// The building's floors that a part holds, and the metres that each takes.
fn floors_of(part: &Part) -> (Range<u32>, f64) {
    let count = part.floors.max(1) as u32;
    let storey = ((part.eaves - part.base) / f64::from(count)).max(0.1);
    let first = (part.base / storey.max(2.5)).round() as u32;
    (first..first + count, storey)
}

impl Probes {
    pub(super) async fn on(
        lots: impl Iterator<Item = &Arc<Lot>>,
        skyline: &Skyline,
        land: &Land,
        budget: &Budget,
    ) -> Self {
        let mut probes = Self::default();
        for lot in lots {
            let Some(building) = lot.building.as_ref().filter(|it| it.stands() && it.style != Style::Canopy) else {
                continue;
            };
            let mut walls = Vec::new();
            let before = probes.stations.len();
            let level = Heights::as_surveyed(building, land).level;
            for part in &building.parts {
                let ground = building.ground_of(part).clone().oriented();
                walls.extend(ground.sides().map(|foot| probes.along(foot, part, level, skyline)));
            }
            probes.buildings.push((lot.clone(), walls));
            budget.spend(500 + 80 * (probes.stations.len() - before)).await;
        }
        probes
    }

    /// `level` is the y of the building's ground floor.
    fn along(&mut self, foot: Segment, part: &Part, level: f64, skyline: &Skyline) -> Wall {
        let (floors, storey) = floors_of(part);
        let first = self.stations.len();
        let outward = -foot.direction().perp();
        let lowest = level + part.base + storey / 2.0;
        let count = (foot.length() / SPACING).ceil();
        let inner = skyline.ground.window.grown(-2);
        for point in (0..count as u32).map(|index| foot.at((f64::from(index) + 0.5) / count)) {
            let column = (point + outward * CLEAR).floor().as_ivec2();
            let Some(covered) = inner.index(column).and(skyline.solid_top(column)) else { continue };
            let open = ((f64::from(covered) - lowest) / storey).ceil() as u32..floors.len() as u32;
            if !open.is_empty() {
                let gap = outward.dot(column.as_dvec2() + 0.5 - point);
                let lowest = lowest as f32;
                let storey = storey as f32;
                let first_probe = self.stations.last().map_or(0, |it| it.probes().end);
                self.stations.push(Station { column, outward, gap, lowest, storey, floors: open, first_probe });
            }
        }
        Wall { foot, floors, stations: first..self.stations.len() }
    }

    /// `lit` has the steps of sun of each probe.
    pub(super) async fn results(
        self,
        lit: &[u16],
        day: SunDay,
        dwelling_area: f64,
        budget: &Budget,
    ) -> Vec<SunlitBuilding> {
        let mut results = Vec::new();
        for (lot, walls) in self.buildings {
            let mut elevations = Vec::new();
            let mut sunny_wall_area = 0.0;
            let mut best = vec![0.0; walls.iter().map(|wall| wall.floors.end as usize).max().unwrap_or(0)];
            for Wall { foot, floors, stations } in walls {
                let stations = &self.stations[stations];
                let width = foot.length() / (foot.length() / SPACING).ceil();
                for (floor, own) in floors.zip(0..) {
                    let mut area = 0.0;
                    let mut sum = 0.0;
                    for station in stations.iter().filter(|station| station.floors.contains(&own)) {
                        let hours = day.hours(lit[station.first_probe + (own - station.floors.start) as usize]);
                        let patch = width * f64::from(station.storey);
                        area += patch;
                        sum += patch * f64::from(hours);
                        sunny_wall_area += if hours >= Sunlight::WINDOW_HOURS { patch } else { 0.0 };
                    }
                    if area > 0.0 {
                        let middle = foot.at(0.5);
                        let outward = stations[0].outward;
                        let hours = sum / area;
                        elevations.push(Elevation { middle, outward, floor, area, hours });
                        let best = &mut best[floor as usize];
                        *best = if foot.length() >= NARROWEST { hours.max(*best) } else { *best };
                    }
                }
            }
            budget.spend(500 + 60 * elevations.len()).await;
            let homes = lot.dwellings(dwelling_area);
            let wall_area = elevations.iter().map(|it| it.area).sum();
            let sunny_homes = homes * sunny_share(&lot, &best);
            results.push(SunlitBuilding { lot, elevations, wall_area, sunny_wall_area, homes, sunny_homes });
        }
        results
    }
}

/// The share of a lot's lived-in floor area on floors whose `best` wall gets enough sun.
fn sunny_share(lot: &Lot, best: &[f64]) -> f64 {
    let mut all = 0.0;
    let mut sunny = 0.0;
    for (building, part) in
        lot.building.iter().flat_map(|building| building.parts.iter().map(move |part| (building, part)))
    {
        let area = building.ground_of(part).area();
        for floor in floors_of(part).0.filter(|&floor| floor > 0 || lot.purpose != Use::Mixed) {
            all += area;
            sunny += if best[floor as usize] > f64::from(Sunlight::WINDOW_HOURS) - 1e-6 { area } else { 0.0 };
        }
    }
    if all > 0.0 { sunny / all } else { 0.0 }
}
