//! When a platoon of vehicles passes each metre of its circuit. Every platoon follows the one before by one [`CYCLE`],
//! so each metre is busy at the same ticks of every cycle, and one word of bits says which. Wherever two bodies could
//! touch, their bits are kept apart. That holds in any shape of junction, and needs no state while driving.

use std::ops::Range;

use borough_space::work::Budget;
use borough_space::{Rng, Segment, indices};
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::bays::Bay;
use super::circuits::{Circuit, Mix};

/// Seconds after which every light and every lane repeats itself, and in one of its 64 ticks.
pub(super) const CYCLE: f64 = 40.0;
const TICK: f64 = CYCLE / 64.0;
/// Each vehicle of a platoon does what the one ahead did, so many metres behind it and so many seconds later.
pub(super) const SPACING: usize = 7;
pub(super) const REACTION: f64 = 1.0;
/// Metres that it takes to stop.
const BRAKING: usize = 14;
/// In m/s²: speeding up, slowing down, and sideways in a bend.
const ACCELERATION: f64 = 2.0;
const DECELERATION: f64 = 3.0;
const GRIP: f64 = 2.5;
/// Points of one circuit that are nearer than this along it are kept apart by the platoon's own spacing.
const OWN_LENGTH: usize = 24;

pub(super) struct Timetable {
    pub(super) circuit: Circuit,
    /// When the head of a platoon leaves each point, and then the first again, a whole number of cycles later.
    pub(super) times: Vec<f64>,
    /// The vehicles that a platoon has room for.
    pub(super) slots: usize,
    pub(super) lights: Vec<Light>,
    pub(super) rng: Rng,
}

pub(super) struct Light {
    /// Its post, at the height of the road.
    pub(super) at: DVec3,
    /// A bit for each tick of the cycle.
    green: u64,
}

impl Light {
    pub(super) fn is_green(&self, seconds: f64) -> bool {
        self.green & ticks(seconds..seconds) != 0
    }
}

fn ticks(seconds: Range<f64>) -> u64 {
    let [first, last] = [seconds.start, seconds.end].map(|it| (it / TICK).floor() as i64);
    (u64::MAX >> (63 - (last - first).min(63))).rotate_left(first.rem_euclid(64) as u32)
}

/// What a vehicle covers while its middle is at a point: so many points ahead and behind, and metres to each side.
#[derive(Clone, Copy)]
struct Body(usize, f64);

const CAR: Body = Body(2, 1.12);

impl Mix {
    fn bodies(self) -> &'static [Body] {
        match self {
            Self::Buses => &[Body(5, 1.55), CAR],
            Self::Cars | Self::Local => &[CAR],
            Self::Cyclists => &[Body(1, 0.45)],
        }
    }

    /// In metres a second.
    fn speed(self) -> f64 {
        match self {
            Self::Buses | Self::Cars => 9.0,
            Self::Local => 5.5,
            Self::Cyclists => 4.5,
        }
    }

    fn slots(self) -> usize {
        match self {
            Self::Buses | Self::Cars => 4,
            Self::Local | Self::Cyclists => 2,
        }
    }
}

/// A point of a circuit.
#[derive(Clone, Copy)]
struct Waypoint {
    circuit: u32,
    point: u32,
}

/// Every circuit's points, by where they lie.
struct Roads<'a> {
    circuits: &'a [Circuit],
    squares: FxHashMap<IVec2, Vec<Waypoint>>,
}

impl Roads<'_> {
    const SQUARE: f64 = 8.0;

    /// The spots at which a vehicle would touch something that lies within `radius` of a line.
    fn touching(
        &self,
        line: Segment,
        radius: f64,
        height: f64,
        is_wanted: impl Fn(Waypoint) -> bool,
    ) -> impl Iterator<Item = Waypoint> {
        /// In metres: half the longest body, and the least height of one road over another.
        const LONGEST: f64 = 6.6;
        const STOREY: f64 = 3.2;
        let (middle, reach) = (line.at(0.5), line.length() / 2.0 + radius);
        let [first, last] =
            [-1.0, 1.0].map(|way| ((middle + way * (reach + LONGEST)) / Self::SQUARE).floor().as_ivec2());
        let near = indices(first, last).filter_map(|square| self.squares.get(&square)).flatten().copied();
        near.filter(move |&spot| {
            let circuit = &self.circuits[spot.circuit as usize];
            let point = circuit.points[spot.point as usize];
            let touches = |&body: &Body| {
                point.xz().distance_squared(middle)
                    < (reach + body.0 as f64 + body.1) * (reach + body.0 as f64 + body.1)
                    && axis(circuit, spot.point as usize, body).gap_to(line) < radius + body.1
            };
            is_wanted(spot) && (point.y - height).abs() < STOREY && circuit.mix.bodies().iter().any(touches)
        })
    }
}

fn axis(Circuit { points, .. }: &Circuit, point: usize, Body(reach, _): Body) -> Segment {
    Segment::new(
        points[(point + points.len() - reach) % points.len()].xz(),
        points[(point + reach) % points.len()].xz(),
    )
}

/// For as many circuits as can be fitted in. Any of `bays` that a vehicle would touch is taken out.
pub(super) async fn of(mut circuits: Vec<Circuit>, bays: &mut Vec<Bay>, rng: Rng, budget: &Budget) -> Vec<Timetable> {
    circuits.retain(|circuit| circuit.points.len() > 3 * OWN_LENGTH);
    let mut roads = Roads { circuits: &circuits, squares: FxHashMap::default() };
    for (Circuit { points, .. }, circuit) in circuits.iter().zip(0..) {
        for (at, point) in points.iter().zip(0..) {
            roads
                .squares
                .entry((at.xz() / Roads::SQUARE).floor().as_ivec2())
                .or_default()
                .push(Waypoint { circuit, point });
        }
        budget.spend(20 * points.len()).await;
    }
    for bay in std::mem::take(bays) {
        let reach = bay.heading * Bay::HALF_AXIS;
        let line = Segment::new(bay.at.xz() - reach, bay.at.xz() + reach);
        bays.extend(roads.touching(line, Bay::RADIUS, bay.at.y, |_| true).next().is_none().then_some(bay));
        budget.spend(500).await;
    }

    let (mut busy, mut timetables): (Vec<Vec<u64>>, _) =
        (circuits.iter().map(|it| vec![0; it.points.len()]).collect(), Vec::new());
    for (index, circuit) in circuits.iter().enumerate() {
        let mut draft = Draft::new(&roads, index, budget).await;
        // Shorter platoons fit where longer ones do not, and another start may suit the lights better.
        let most = if circuit.turns_back { 1 } else { circuit.mix.slots() };
        for (slots, start) in (1..=most).rev().flat_map(|slots| (0..4).map(move |start| (slots, start))) {
            if let Some(first) = draft.fit(slots, start, &mut busy, budget).await {
                let (mut circuit, lights) = (circuit.clone(), draft.lights(&busy[index]));
                circuit.points.rotate_left(first);
                let rng = rng.at(circuit.points[0].xz().as_ivec2());
                timetables.push(Timetable { circuit, times: draft.times, slots, lights, rng });
                break;
            }
            busy[index].fill(0);
        }
    }
    timetables
}

/// One circuit while its times are looked for.
struct Draft<'a> {
    circuit: &'a Circuit,
    index: usize,
    /// For each point: the spots that it contests, whether nobody may wait on it, and the fastest that it is passed.
    rivals: Vec<Vec<Waypoint>>,
    is_kept_clear: Vec<bool>,
    limits: Vec<f64>,
    /// The point at each traffic light's crossing, with its post.
    signals: Vec<(usize, DVec2)>,
    /// From the point that the last try started at.
    times: Vec<f64>,
    speeds: Vec<f64>,
}

impl<'a> Draft<'a> {
    async fn new(roads: &Roads<'a>, index: usize, budget: &Budget) -> Self {
        let circuit = &roads.circuits[index];
        let (points, count, mut rivals) = (&circuit.points, circuit.points.len(), Vec::new());
        for (point, at) in points.iter().enumerate() {
            let apart = |spot: Waypoint| point.abs_diff(spot.point as usize);
            let is_another =
                |spot: Waypoint| spot.circuit as usize != index || apart(spot).min(count - apart(spot)) > OWN_LENGTH;
            let touched = |&body: &Body| roads.touching(axis(circuit, point, body), body.1, at.y, is_another);
            rivals.push(circuit.mix.bodies().iter().flat_map(touched).collect::<Vec<Waypoint>>());
            budget.spend(800 * circuit.mix.bodies().len()).await;
        }
        let mut is_kept_clear: Vec<bool> = rivals.iter().map(|spots| !spots.is_empty()).collect();
        let (mut signals, reach) = (Vec::new(), circuit.mix.bodies()[0].0 + 2);
        for crossing in &circuit.crossings {
            let away = |point: usize| points[point].distance_squared(crossing.at);
            let nearest = (0..count).min_by(|&a, &b| away(a).total_cmp(&away(b))).unwrap_or(0);
            (count - reach..=count + reach).for_each(|step| is_kept_clear[(nearest + step) % count] = true);
            signals.extend(crossing.light.map(|post| (nearest, post)));
            budget.spend(2 * count).await;
        }
        let (times, speeds) = (vec![0.0; count + 1], vec![0.0; count + 1]);
        Self { circuit, index, rivals, is_kept_clear, limits: limits(circuit), signals, times, speeds }
    }

    /// Drives one platoon round, and marks the ticks that it takes. Gives the point that it started from.
    async fn fit(&mut self, slots: usize, start: usize, busy: &mut [Vec<u64>], budget: &Budget) -> Option<usize> {
        let (count, tail, delay) = (self.rivals.len(), (slots - 1) * SPACING, (slots - 1) as f64 * REACTION);
        let has_room =
            |point: usize| (0..tail + BRAKING + 2).all(|back| !self.is_kept_clear[(point + count - back) % count]);
        let mut stops: Vec<usize> =
            (0..count).filter(|&it| self.is_kept_clear[(it + 1) % count] && has_room(it)).collect();
        if !self.is_kept_clear.contains(&true) {
            stops.push(0);
        }
        let first = *stops.get(start * stops.len() / 4)?;
        stops.iter_mut().for_each(|stop| *stop = (*stop + count - first) % count);
        stops.sort_unstable();
        stops.push(count);
        let point = |step: usize| (first + step) % count;

        self.times[0] = start as f64 * CYCLE / 4.0;
        for &[from, to] in stops.array_windows() {
            let contested: Vec<usize> = (from..to).filter(|&step| self.is_kept_clear[point(step)]).collect();
            let barred = |busy: &[Vec<u64>], step: usize| {
                self.rivals[point(step)]
                    .iter()
                    .fold(0, |all, spot| all | busy[spot.circuit as usize][spot.point as usize])
            };
            let mut barred: Vec<u64> = contested.iter().map(|&step| barred(busy, step)).collect();
            if let Some(signal) =
                contested.iter().take(12).position(|&it| self.signals.iter().any(|(at, _)| *at == point(it)))
            {
                barred[signal] |= self.red_phase(point(contested[signal]));
            }
            let taken = |times: &[f64], step: usize, wait: f64| {
                ticks(times[step] + wait - TICK..times[step + tail + 1] + delay + wait + TICK / 2.0)
            };
            let is_free = |times: &[f64], wait: f64| {
                contested.iter().zip(&barred).all(|(&step, barred)| taken(times, step, wait) & barred == 0)
            };
            self.drive(first, from..to, from == 0);
            if from == 0 || !is_free(&self.times, 0.0) {
                self.stop_at(from);
                self.drive(first, from..to, true);
                let wait = (0..64).map(|tick| f64::from(tick) * TICK).find(|&wait| is_free(&self.times, wait))?;
                self.times[from..=to].iter_mut().for_each(|time| *time += wait);
            }
            contested.iter().for_each(|&step| busy[self.index][point(step)] = taken(&self.times, step, 0.0));
            budget.spend(150 * (to - from)).await;
        }
        self.stop_at(count);
        self.times[count] = self.times[0] + ((self.times[count] - self.times[0]) / CYCLE).ceil() * CYCLE;

        // Each platoon must be gone before the next comes, and a circuit may cross itself between two stops.
        let time = |step: usize| self.times[step % count] + (step / count) as f64 * (self.times[count] - self.times[0]);
        let length = tail + SPACING + 2 * self.circuit.mix.bodies()[0].0;
        let is_gone = (0..count).all(|step| time(step + length) + delay + REACTION < time(step) + CYCLE);
        let is_apart = |(own, rivals): (&u64, &Vec<Waypoint>)| {
            rivals.iter().all(|it| busy[it.circuit as usize][it.point as usize] & own == 0)
        };
        budget.spend(30 * count).await;
        (is_gone && busy[self.index].iter().zip(&self.rivals).all(is_apart)).then_some(first)
    }

    /// Streets that run east and west have one half of the cycle, and the others the rest.
    fn red_phase(&self, point: usize) -> u64 {
        let heading = axis(self.circuit, point, CAR).direction().abs();
        if heading.x > heading.y { u64::MAX << 32 } else { u64::MAX >> 32 }
    }

    fn drive(&mut self, first: usize, steps: Range<usize>, from_rest: bool) {
        let mut speed = if from_rest { 0.0 } else { self.speeds[steps.start] };
        for step in steps {
            let next =
                (speed * speed + 2.0 * ACCELERATION).sqrt().min(self.limits[(first + step + 1) % self.limits.len()]);
            self.times[step + 1] = self.times[step] + 1.0 / speed.midpoint(next);
            (self.speeds[step + 1], speed) = (next, next);
        }
    }

    /// Slows down over the metres before a step.
    fn stop_at(&mut self, stop: usize) {
        let speed = |step: usize| self.speeds[step].min((2.0 * DECELERATION * (stop - step) as f64).sqrt());
        for step in stop.saturating_sub(BRAKING)..stop {
            self.times[step + 1] = self.times[step] + 1.0 / speed(step).midpoint(speed(step + 1));
        }
    }

    /// Each is green from just before its platoon sets off until a while after it has passed.
    fn lights(&self, busy: &[u64]) -> Vec<Light> {
        let light = |&(point, post): &(usize, DVec2)| Light {
            at: DVec3::new(post.x, self.circuit.points[point].y, post.y),
            green: (0..12).fold(0, |green, shift| green | busy[point].rotate_right(4).rotate_left(shift)),
        };
        self.signals.iter().map(light).collect()
    }
}

/// The fastest that each point can be passed, for its own bend and those ahead.
fn limits(circuit: &Circuit) -> Vec<f64> {
    /// In m/s.
    const CRAWL: f64 = 3.0;
    let count = circuit.points.len();
    let in_its_bend = |point: usize| {
        let [behind, ahead] = [count - 2, 2].map(|step| axis(circuit, (point + step) % count, CAR).direction());
        (GRIP * 4.0 / behind.distance(ahead)).sqrt().clamp(CRAWL, circuit.mix.speed())
    };
    let mut limits: Vec<f64> = (0..count).map(in_its_bend).collect();
    for step in (0..count + BRAKING).rev() {
        let ahead = limits[(step + 1) % count];
        limits[step % count] = limits[step % count].min((ahead * ahead + 2.0 * ACCELERATION).sqrt());
    }
    limits
}
