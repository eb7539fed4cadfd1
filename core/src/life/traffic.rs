//! The vehicles and the traffic lights at a moment, read off their timetables and set on the loaded road.

use borough_space::{BlockPos, Bounds, Rng, lerp};
use borough_voxels::blocks::Block;
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use super::bays::Bay;
use super::circuits::Mix;
use super::ground::Ground;
use super::timetable::{CYCLE, Light, REACTION, SPACING, Timetable};
use super::{Actor, Figurine, Sight, bustle};

/// The share of a platoon's slots that are filled in the busiest hour.
const RUSH: f64 = 0.8;
/// One platoon in so many on a wide main road is led by a bus.
const BUS_EVERY: usize = 5;

pub(super) struct Traffic {
    lines: Vec<Route>,
    bays: Vec<(Bay, Probe<(f64, Vec3)>)>,
}

/// What the blocks have said of a place.
#[derive(Clone, Copy)]
enum Probe<T> {
    Unknown,
    Blocked,
    Found(T),
}

impl<T: Copy> Probe<T> {
    /// Asks once, when all that lies within a vehicle's length of `point` is loaded.
    #[inline]
    fn get(&mut self, ground: &Ground<'_>, point: DVec3, ask: impl FnOnce() -> Option<T>) -> Option<T> {
        if matches!(self, Self::Unknown) && ground.is_loaded(Bounds::around(point.xz(), 4.0)) {
            *self = ask().map_or(Self::Blocked, Self::Found);
        }
        if let Self::Found(found) = *self { Some(found) } else { None }
    }
}

struct Route {
    timetable: Timetable,
    bounds: Bounds,
    /// The height of the road at each point.
    road: Vec<Probe<f32>>,
    /// For each slot of each platoon. The hour changes it only out of sight.
    is_filled: Vec<Option<bool>>,
    /// The block that each light is.
    heads: Vec<Probe<(BlockPos, Block)>>,
}

impl Traffic {
    pub(super) fn new(timetables: Vec<Timetable>, bays: Vec<Bay>) -> Self {
        let line = |timetable: Timetable| Route {
            bounds: Bounds::of(&timetable.circuit.points.iter().map(|point| point.xz()).collect::<Vec<DVec2>>()),
            road: vec![Probe::Unknown; timetable.circuit.points.len()],
            is_filled: vec![None; timetable.platoons() * timetable.slots],
            heads: vec![Probe::Unknown; timetable.lights.len()],
            timetable,
        };
        Self {
            lines: timetables.into_iter().map(line).collect(),
            bays: bays.into_iter().map(|bay| (bay, Probe::Unknown)).collect(),
        }
    }

    pub(super) fn forget_who_is_out(&mut self) {
        self.lines.iter_mut().for_each(|line| line.is_filled.fill(None));
    }

    pub(super) fn forget_ground(&mut self, changed: Bounds) {
        let changed = changed.grown(4.0);
        for line in self.lines.iter_mut().filter(|line| line.bounds.touches(changed)) {
            line.road.fill(Probe::Unknown);
            line.heads.fill(Probe::Unknown);
        }
        self.bays.iter_mut().filter(|(bay, _)| changed.contains(bay.at.xz())).for_each(|(_, it)| *it = Probe::Unknown);
    }

    pub(super) fn gather(&mut self, ground: &Ground<'_>, sight: &Sight, actors: &mut Vec<Actor>) {
        for line in self.lines.iter_mut().filter(|line| line.bounds.distance_to(sight.centre) < sight.range) {
            for vehicle in 0..line.is_filled.len() {
                actors.extend(line.vehicle(vehicle, ground, sight));
            }
            for (light, head) in line.timetable.lights.iter().zip(&mut line.heads) {
                actors.extend(lamp(light, head, ground, sight));
            }
        }
        let is_in_range = |bay: &Bay| bay.at.xz().distance_squared(sight.centre) < sight.range * sight.range;
        for (bay, probe) in self.bays.iter_mut().filter(|(bay, _)| is_in_range(bay)) {
            actors.extend(probe.get(ground, bay.at, || parked(bay, ground)).map(|(height, heading)| Actor {
                figurine: if bay.id.is_multiple_of(9) { Figurine::Van } else { Figurine::Car },
                id: bay.id,
                position: bay.at.with_y(height),
                heading,
                travelled: None,
                presence: sight.presence_at(bay.at),
            }));
        }
    }
}

impl Timetable {
    fn platoons(&self) -> usize {
        (self.period() / CYCLE).round() as usize
    }

    fn period(&self) -> f64 {
        self.times[self.times.len() - 1] - self.times[0]
    }

    /// Metres round the circuit of a platoon's head.
    fn head_at(&self, seconds: f64) -> f64 {
        /// The most seconds that a metre takes. Any more are spent waiting at its end.
        const SLOWEST: f64 = 1.2;
        let time = self.times[0] + (seconds - self.times[0]).rem_euclid(self.period());
        let point = self.times.partition_point(|&it| it <= time).clamp(1, self.times.len() - 1) - 1;
        point as f64 + ((time - self.times[point]) / (self.times[point + 1] - self.times[point]).min(SLOWEST)).min(1.0)
    }

    /// A bus takes its own slot and the next.
    fn figurine(&self, platoon: usize, slot: usize, rng: &mut Rng) -> Option<Figurine> {
        let has_a_bus = self.circuit.mix == Mix::Buses && platoon.is_multiple_of(BUS_EVERY);
        match (self.circuit.mix, slot) {
            (_, 0) if has_a_bus => Some(Figurine::Bus),
            (_, 1) if has_a_bus => None,
            (Mix::Cyclists, _) => Some(Figurine::Cyclist),
            (Mix::Local, _) if rng.happens(0.45) => Some(Figurine::Cyclist),
            _ => Some(if rng.happens(0.14) { Figurine::Van } else { Figurine::Car }),
        }
    }
}

impl Route {
    fn vehicle(&mut self, number: usize, ground: &Ground<'_>, sight: &Sight) -> Option<Actor> {
        /// Metres by which a cyclist keeps nearer to the kerb than a car does.
        const TO_THE_KERB: f64 = 0.55;
        /// Points beyond its ends over which a vehicle fades where its road is blocked.
        const FADE: usize = 3;
        let Self { timetable, road, .. } = self;
        let (points, platoon, slot) = (&timetable.circuit.points, number / timetable.slots, number % timetable.slots);
        let head = timetable.head_at(sight.seconds - platoon as f64 * CYCLE - slot as f64 * REACTION);
        // Counted from the lap before, so that nothing behind it is negative.
        let along = head + (points.len() - slot * SPACING) as f64;
        let presence = sight.presence_at(points[along as usize % points.len()]);
        if presence == 0.0 {
            self.is_filled[number] = None;
            return None;
        }
        let mut rng = timetable.rng.with(number as u64);
        let figurine = timetable.figurine(platoon, slot, &mut rng)?;
        let is_wanted = rng.unit() < RUSH * bustle(sight.hour) * if figurine == Figurine::Bus { 2.0 } else { 1.0 };
        if !*self.is_filled[number].get_or_insert(is_wanted) {
            return None;
        }

        let is_on_a_track = timetable.circuit.mix == Mix::Cyclists;
        let mut height = |point: usize| {
            let [here, next] = [point, point + 1].map(|it| points[it % points.len()]);
            let aside = (next - here).xz().perp() * if is_on_a_track { 0.0 } else { 0.85 };
            road[point % points.len()].get(ground, here, || Some(ground.road(here.xz(), aside, here.y)? as f32))
        };
        let (axle, length): (f64, f64) = match figurine {
            Figurine::Bus => (4.6, 5.0),
            Figurine::Cyclist => (0.6, 1.0),
            _ => (1.5, 2.0),
        };
        let reach = length as usize + FADE;
        let blocked = (along as usize - reach..=along as usize + reach + 1).filter(|&point| height(point).is_none());
        let room = blocked.map(|point| (point as f64 - along).abs() - length - 1.0).fold(FADE as f64 - 1.0, f64::min);
        let mut on_the_road = |along: f64| {
            let (point, share) = (along as usize, along.fract());
            let at = points[point % points.len()].lerp(points[(point + 1) % points.len()], share);
            Some(at.with_y(lerp(height(point)?.into(), height(point + 1)?.into(), share)))
        };
        let (back, front) = (on_the_road(along - axle)?, on_the_road(along + axle)?);
        let (heading, mut position) = ((front - back).normalize(), back.midpoint(front));
        if figurine == Figurine::Cyclist && !is_on_a_track {
            position += heading.cross(DVec3::Y) * timetable.circuit.side * TO_THE_KERB;
        }
        (room > 0.0).then(|| Actor {
            figurine,
            id: rng.with(0).bits(),
            position,
            heading: heading.as_vec3(),
            travelled: Some(along as f32),
            presence: presence.min((room / (FADE as f64 - 1.0)) as f32),
        })
    }
}

/// The height and the heading of a car in a bay, if it has room there.
fn parked(bay: &Bay, ground: &Ground<'_>) -> Option<(f64, Vec3)> {
    /// Metres from the middle of a car to its bumpers.
    const HALF: f64 = 2.1;
    let road = |ahead: f64| ground.road(bay.at.xz() + bay.heading * ahead, bay.heading.perp() * 0.8, bay.at.y);
    let ([back, front], middle) =
        ([road(-HALF)?, road(HALF)?], road(-HALF / 2.0).and(road(HALF / 2.0)).and(road(0.0))?);
    let heading = DVec3::new(bay.heading.x, (front - back) / (2.0 * HALF), bay.heading.y);
    let is_even = (back.midpoint(front) - middle).abs() < 0.3 && heading.y.abs() < 0.25;
    is_even.then(|| (back.midpoint(front), heading.normalize().as_vec3()))
}

/// The lamp that is on, if a light does stand there.
fn lamp(light: &Light, head: &mut Probe<(BlockPos, Block)>, ground: &Ground<'_>, sight: &Sight) -> Option<Actor> {
    let presence = Some(sight.presence_at(light.at)).filter(|&it| it > 0.0)?;
    let above = (1..5).map(|up| BlockPos::containing(light.at + DVec3::Y * f64::from(up)));
    let find = || above.map(|at| (at, ground.block(at))).find(|(_, block)| block.item() == Block::TRAFFIC_LIGHT);
    let (at, block) = head.get(ground, light.at, find)?;
    Some(Actor {
        figurine: if light.is_green(sight.seconds) { Figurine::GreenLight } else { Figurine::RedLight },
        id: 0,
        position: glam::IVec3::from(at).as_dvec3() + DVec3::new(0.5, 0.0, 0.5),
        heading: DVec3::new(block.front().x, 0.0, block.front().y).as_vec3(),
        travelled: None,
        presence,
    })
}
