//! Where cities stand, and which cell edges carry the roads between them.

use borough_space::{Bounds, Polyline, Purpose, Rng, indices};
use glam::{DVec2, IVec2};

use super::frame::{ARMS, CellLattice, CellPos};
use crate::land::Land;
use crate::scenario::Parameters;

/// How far a city's edge swings in and out, as shares of its radius: twice around it, and three times.
const LOBES: [f64; 2] = [0.08, 0.06];

/// Metres that generated cities keep from a real town, and that country roads and trails do.
const CITY_DISTANCE: f64 = 4000.0;
pub(super) const WAY_DISTANCE: f64 = 600.0;

/// A square of cells that holds at most one city. The first city's is (0, 0).
pub(crate) type Slot = IVec2;

/// Where a city stands and how far it reaches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct City {
    /// Its central crossroads, as (x, z).
    pub centre: DVec2,
    /// The mean distance to its edge, in metres.
    pub radius: f64,
    pub slot: Slot,
    /// The lattice corner at the centre.
    pub(super) corner: IVec2,
    lobes: [DVec2; 2],
}

impl City {
    /// 0 at the centre, 1 on the city's edge, and more outside.
    pub fn remoteness(&self, point: DVec2) -> f64 {
        let (bearing, distance) = (point - self.centre).normalize_and_length();
        let twice = bearing.rotate(bearing);
        distance / (self.radius * (1.0 + twice.dot(self.lobes[0]) + twice.rotate(bearing).dot(self.lobes[1])))
    }

    pub fn farthest(&self) -> f64 {
        self.radius * (1.0 + LOBES[0] + LOBES[1])
    }
}

pub(crate) struct Settlements {
    frame: CellLattice,
    enabled: bool,
    radius: f64,
    /// Cells from a city's centre to the first one that none of its roads touches.
    pub(super) reach: i32,
    /// Cells along the side of a slot.
    pitch: i32,
    rng: Rng,
}

impl Settlements {
    pub(super) fn new(seed: u64, p: &Parameters, frame: CellLattice) -> Self {
        let reach =
            (p.city_radius * (1.0 + LOBES[0] + LOBES[1]) / frame.step.min_element() + 0.7).ceil().max(2.0) as i32;
        let pitch = (((2.0 * p.city_radius + p.city_gap) / frame.step.min_element()).round() as i32).max(2 * reach + 2);
        Self { frame, enabled: p.cities, radius: p.city_radius, reach, pitch, rng: Rng::new(seed, Purpose::Cities) }
    }

    pub(super) fn slot_of(&self, cell: CellPos) -> Slot {
        (cell + self.pitch / 2).div_euclid(IVec2::splat(self.pitch))
    }

    /// The lattice corner at which a slot's city stands, if the land lets it.
    fn corner(&self, slot: Slot) -> IVec2 {
        let play = if slot == Slot::ZERO { 0 } else { self.pitch / 2 - self.reach };
        let mut rng = self.rng.at(slot);
        slot * self.pitch + IVec2::new(rng.whole(-play..=play), rng.whole(-play..=play))
    }

    /// That corner, if a city there could reach `cell`. It reads no land, so it is cheap enough for every site.
    pub(super) fn centre_near(&self, cell: CellPos) -> Option<IVec2> {
        let corner = self.corner(self.slot_of(cell));
        let offset = cell - corner;
        (self.enabled && offset.min_element() >= -self.reach && offset.max_element() < self.reach).then_some(corner)
    }

    pub(super) fn city(&self, land: &Land, slot: Slot) -> Option<City> {
        let corner = self.corner(slot);
        let centre = self.frame.to_world(corner.as_dvec2());
        let mut rng = self.rng.at(slot).with(1);
        let lobes = LOBES.map(|size| DVec2::from_angle(rng.between(0.0, std::f64::consts::TAU)) * size);
        let is_first = slot == Slot::ZERO;
        let radius = self.radius * if is_first { 1.0 } else { rng.between(0.6, 1.0) };
        let is_good = |point: DVec2| {
            let sample = land.sample(point);
            sample.height > land.sea_level() + 0.5 && sample.height - sample.lowland < 2.0
        };
        let has_room = || {
            let around = indices(IVec2::NEG_ONE, IVec2::ONE).map(|step| centre + step.as_dvec2() * radius * 0.35);
            is_good(centre) && around.filter(|&point| is_good(point)).count() >= 7
        };
        let is_clear = !land.is_near_a_town(Bounds::around(centre, radius), CITY_DISTANCE);
        (self.enabled && is_clear && (is_first || has_room())).then_some(City { centre, radius, slot, corner, lobes })
    }

    /// Every city whose slot shares ground with `bounds`.
    pub(super) fn cities(&self, land: &Land, (first, last): (CellPos, CellPos)) -> Vec<City> {
        indices(self.slot_of(first), self.slot_of(last)).filter_map(|slot| self.city(land, slot)).collect()
    }

    /// The country roads that leave a slot's city and pass within `near`, which is in lattice steps.
    pub(super) fn routes(&self, land: &Land, slot: Slot, near: Bounds) -> Vec<Route> {
        let route_to = |arm: IVec2| {
            let first = slot.min(slot + arm);
            let second = slot.max(slot + arm);
            let route = Route::between(self.corner(first), self.corner(second), arm.x != 0);
            let is_near = route.legs().any(|leg| leg.touches(near));
            let joins_cities = || self.city(land, first).is_some() && self.city(land, second).is_some();
            (is_near && joins_cities() && self.is_passable(land, route)).then_some(route)
        };
        ARMS.into_iter().filter_map(route_to).collect()
    }

    /// Whether a route keeps off the open sea and the high mountains.
    fn is_passable(&self, land: &Land, route: Route) -> bool {
        const PROBES: f64 = 40.0;
        let points = route.0.map(|corner| self.frame.to_world(corner.as_dvec2()));
        let line = Polyline(&points);
        if line.segments().any(|leg| land.is_near_a_town(leg.bounds(), WAY_DISTANCE + self.frame.size)) {
            return false;
        }
        let probes = line.samples(line.length() / PROBES).map(|point| land.sample(point));
        probes.filter(|sample| land.is_flooded(sample.height) || sample.height - sample.lowland > 25.0).count() <= 5
    }
}

/// A way along the lattice from one city to the next: out, across, and on.
#[derive(Clone, Copy)]
pub(super) struct Route([IVec2; 4]);

impl Route {
    fn between(from: IVec2, to: IVec2, eastward: bool) -> Self {
        let halfway = (from + to).div_euclid(IVec2::splat(2));
        let turn = |end: IVec2| if eastward { end.with_x(halfway.x) } else { end.with_y(halfway.y) };
        Self([from, turn(from), turn(to), to])
    }

    pub(super) fn legs(self) -> impl Iterator<Item = Bounds> {
        (0..3).map(move |leg| Bounds::new(self.0[leg].as_dvec2(), self.0[leg + 1].as_dvec2()))
    }

    /// Whether it runs along the arm from a corner to the one beside it.
    pub(super) fn takes(self, corner: IVec2, arm: IVec2) -> bool {
        self.legs().any(|leg| leg.contains(corner.as_dvec2() + arm.as_dvec2() / 2.0))
    }
}
