//! One vehicle on its way: where it turns, how far ahead it may go, and so how fast it does.

mod booking;
mod route;

use std::collections::VecDeque;

use borough_space::Rng;

use super::Figurine;
use super::claims::{Claims, Motion, NOBODY};
use super::lanes::{BICYCLE, BUS, CAR, Track};
use super::streets::Streets;

/// Seconds from one step to the next.
pub(super) const TICK: f64 = 0.25;
/// In m/s².
const ACCELERATION: f64 = 2.0;
const BRAKING: f64 = 3.5;
/// In m/s: below the first a vehicle stands, and above the second it is on the move.
const STANDING: f64 = 0.3;
const WALKING: f64 = 1.5;
/// Metres that are left before the last spot that is held.
const GAP: f64 = 0.4;
/// Seconds of waiting after which a driver: asks for a gap; no longer waits for walkers, nor for room to swing out; and
/// is taken off the street, which ends a gridlock.
const IMPATIENT: f64 = 7.0;
const PUSHY: f64 = 20.0;
const STUCK: f64 = 150.0;
/// Seconds in which one fades, where it has to appear or vanish in view.
const FADING: f64 = 1.0;
/// The least and the most seconds that a bus stays at a stop, and its m/s while it is early.
const DWELL: [f64; 2] = [8.0, 45.0];
const DAWDLING: f64 = 6.5;

/// What a step reads besides the driver.
pub(super) struct Moment<'a> {
    pub(super) streets: &'a Streets,
    pub(super) tick: i64,
    /// For each road, whether anybody is driven on it; and for each crossing, whether walkers have the right of way.
    pub(super) is_near: &'a [bool],
    pub(super) is_in_use: &'a [bool],
}

impl Moment<'_> {
    pub(super) fn seconds(&self) -> f64 {
        self.tick as f64 * TICK
    }

    /// On the timetable's clock.
    pub(super) fn time_of_day(&self) -> f64 {
        self.seconds().rem_euclid(borough_town::feed::DAY.into())
    }
}

/// A spot, and what the driver's odometer reads there.
#[derive(Clone, Copy)]
pub(super) struct Waypoint {
    pub(super) spot: u32,
    pub(super) metres: f64,
}

/// The run that a bus or a tram makes.
pub(super) struct Duty {
    pub(super) service: usize,
    pub(super) run: usize,
    /// The place among the service's links of the last that is in the path.
    pub(super) link: usize,
    /// The metres along the service, less those of the odometer.
    pub(super) offset: f64,
    /// The stops in the path: the odometer at each, and the second at which it is to be left.
    pub(super) halts: VecDeque<(f64, f64)>,
    pub(super) dwelt: f64,
}

pub(super) struct Driver {
    pub(super) figurine: Figurine,
    pub(super) id: u64,
    pub(super) slot: u32,
    pub(super) track: Track,
    rng: Rng,
    /// From just behind it to well ahead.
    pub(super) path: VecDeque<Waypoint>,
    pub(super) next: Onward,
    /// So many of the path's waypoints are held, and so many booked.
    pub(super) held: usize,
    pub(super) booked: usize,
    /// The odometer of its middle, now and a tick ago.
    pub(super) along: f64,
    pub(super) before: f64,
    speed: f64,
    /// Seconds for which it has stood, and for which it has been there.
    waited: f64,
    age: f64,
    pub(super) duty: Option<Duty>,
}

/// What comes after the end of a path.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Onward {
    Undecided,
    Road(u32),
    Away,
}

impl Figurine {
    /// Half of a vehicle's length and of its width, in metres.
    pub(super) fn half_size(self) -> [f64; 2] {
        match self {
            Self::Tram => [10.2, BUS],
            Self::Bus => [5.25, BUS],
            Self::Cyclist => [0.9, BICYCLE],
            _ => [2.15, CAR],
        }
    }
}

impl Driver {
    /// With a share of a road's lane behind it. It has no claims yet.
    pub(super) fn new(
        figurine: Figurine,
        id: u64,
        (road, share): (u32, f64),
        duty: Option<Duty>,
        moment: &Moment<'_>,
    ) -> Self {
        let mut rng = Rng::new(id, borough_space::Purpose::Traffic);
        let track = match figurine {
            Figurine::Cyclist => Track::Cycle,
            Figurine::Car if rng.happens(0.5) => Track::Outer,
            _ => Track::Kerb,
        };
        let path = VecDeque::new();
        let next = Onward::Undecided;
        let mut driver = Self {
            figurine,
            id,
            slot: NOBODY,
            track,
            rng,
            path,
            next,
            held: 0,
            booked: 0,
            along: 0.0,
            before: 0.0,
            speed: 0.0,
            waited: 0.0,
            age: 0.0,
            duty,
        };
        driver.add_road(road, moment);
        let lane =
            &moment.streets.network.pieces[moment.streets.network.roads[road as usize].lanes[track as usize] as usize];
        driver.along = (share * lane.spots.len() as f64).max(driver.half() + 0.1);
        driver.before = driver.along;
        driver.plan(driver.along + driver.half() + 2.0, moment);
        let tail = driver.along - driver.half();
        driver.path.drain(..driver.path.partition_point(|it| it.metres <= tail).saturating_sub(1));
        if let Some(duty) = &mut driver.duty {
            duty.halts.retain(|(metres, _)| *metres > tail);
        }
        driver
    }

    pub(super) fn half(&self) -> f64 {
        self.figurine.half_size()[0]
    }

    /// The odometer at the path's last spot.
    pub(super) fn end(&self) -> f64 {
        self.path.back().map_or(0.0, |last| last.metres)
    }

    /// Takes its place on the street at the speed that suits it, and says whether there was room.
    pub(super) fn enter(&mut self, slot: u32, claims: &mut Claims, moment: &Moment<'_>) -> bool {
        self.slot = slot;
        let limit = self.limit_ahead(moment);
        let room = self.reach_out(limit, claims, moment) - self.along;
        self.speed = limit.min(safe_speed(room));
        let fits = room >= 0.0 && self.along + self.half() < self.end();
        if !fits {
            self.leave(claims);
        }
        fits
    }

    pub(super) fn leave(&self, claims: &mut Claims) {
        for it in &self.path {
            claims.release(it.spot, self.slot);
        }
    }

    /// Says whether it is still there.
    pub(super) fn step(&mut self, claims: &mut Claims, moment: &Moment<'_>) -> bool {
        self.before = self.along;
        self.age += TICK;
        while self.path.get(1).is_some_and(|second| second.metres <= self.along - self.half()) {
            if let Some(it) = self.path.pop_front() {
                claims.release(it.spot, self.slot);
            }
            self.held = self.held.saturating_sub(1);
            self.booked = self.booked.saturating_sub(1);
        }
        // In a junction it may have to wait for walkers first.
        if self.waited > IMPATIENT && (self.waited > PUSHY + IMPATIENT || !self.is_in_a_junction(moment)) {
            self.give_up_its_booking(claims);
        }
        let wanted = (self.speed + ACCELERATION * TICK).min(self.limit_ahead(moment).max(self.speed - BRAKING * TICK));
        let room = (self.reach_out(wanted, claims, moment) - self.along).max(0.0);
        let speed = wanted.min(safe_speed(room)).min(room / TICK);
        self.speed = speed;
        self.along += speed * TICK;
        self.waited = if speed < STANDING { self.waited + TICK } else { 0.0 };
        claims.motions[self.slot as usize] = Motion {
            is_rolling: speed > WALKING && speed >= wanted - 0.01,
            is_held_up: self.waited > IMPATIENT && !self.is_in_a_junction(moment),
        };
        self.serve_a_stop(moment);
        self.along + self.half() < self.end() && self.waited < STUCK + FADING
    }

    /// From 0 to 1, as it comes onto the map or has to leave it.
    pub(super) fn presence(&self, along: f64) -> f64 {
        /// Metres over which it fades where its way ends.
        const LAST: f64 = 8.0;
        let to_go = if self.next == Onward::Away { (self.end() - along - self.half()) / LAST } else { 1.0 };
        (self.age / FADING).min(to_go).min((STUCK + FADING - self.waited) / FADING).clamp(0.0, 1.0)
    }

    fn serve_a_stop(&mut self, moment: &Moment<'_>) {
        let Some(duty) = &mut self.duty else { return };
        let Some(&(_, departure)) = duty.halts.front().filter(|(metres, _)| self.along > metres - 0.7) else { return };
        duty.dwelt += TICK;
        self.waited = 0.0;
        if duty.dwelt >= DWELL[1] || duty.dwelt >= DWELL[0] && moment.time_of_day() >= departure {
            duty.halts.pop_front();
            duty.dwelt = 0.0;
        }
    }

    /// The fastest that it may go now, for the street's limit and the bends ahead.
    fn limit_ahead(&self, moment: &Moment<'_>) -> f64 {
        let is_early = |duty: &Duty| {
            let due = moment.streets.services[duty.service].scheduled(duty.run, moment.time_of_day());
            due.is_some_and(|due| self.along + duty.offset > due + 30.0)
        };
        let mut squared: f64 = match (self.figurine, &self.duty) {
            // Some ride faster than others.
            (Figurine::Cyclist, _) => 16.0 + (self.id % 16) as f64,
            (_, Some(duty)) if is_early(duty) => DAWDLING * DAWDLING,
            _ => f64::MAX,
        };
        for Waypoint { spot, metres } in self.path.iter().filter(|it| it.metres > self.along - 1.5) {
            let braked = 2.0 * BRAKING * (metres - self.along - 1.0).max(0.0);
            if braked > squared {
                break;
            }
            let limit = f64::from(moment.streets.network.spots[*spot as usize].limit);
            squared = squared.min(limit * limit + braked);
        }
        squared.sqrt().min(40.0)
    }
}

/// The most m/s from which one can stop within so many metres, after going on for a tick.
fn safe_speed(metres: f64) -> f64 {
    (BRAKING * TICK * BRAKING * TICK + 2.0 * BRAKING * metres.max(0.0)).sqrt() - BRAKING * TICK
}
