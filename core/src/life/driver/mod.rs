//! One vehicle on its way: where it turns, how far ahead it may go, and so how fast it does.

mod booking;
mod giving_way;
mod outlook;
mod route;

use std::collections::VecDeque;
use std::sync::Arc;

use super::Figurine;
use super::claims::{Claims, Motion, NOBODY};
use super::crossing_use::CrossingUse;
use super::lanes::{BICYCLE, BUS, CAR};
use super::model::BICYCLES;
use super::stream::CRUISE;
use super::streets::Streets;
use super::trip::Trip;

/// Seconds from one step to the next.
pub(super) const TICK: f64 = 0.25;
/// In m/s².
const ACCELERATION: f64 = 2.4;
const BRAKING: f64 = 4.2;
/// In m/s: below the first a vehicle stands, and above the second it is on the move.
const STANDING: f64 = 0.3;
const WALKING: f64 = 1.5;
/// Metres that are left before the last spot that is held.
const GAP: f64 = 0.4;
/// Seconds of waiting after which a driver: asks for a gap; no longer waits for the far side of a junction, nor for room to swing out; tries
/// other ways, which ends a gridlock; and is taken off the street.
const IMPATIENT: f64 = 7.0;
const PUSHY: f64 = 20.0;
const DESPERATE: f64 = 80.0;
const STUCK: f64 = 240.0;
/// Seconds in which one fades, where it has to appear or vanish in view.
pub(super) const FADING: f64 = 1.0;
/// The least and the most seconds that a bus stays at a stop.
const DWELL: [f64; 2] = [8.0, 45.0];

/// What a step reads besides the driver.
pub(super) struct Moment<'a> {
    pub(super) streets: &'a Streets,
    pub(super) tick: i64,
    /// For each road, whether anybody is driven on it.
    pub(super) is_near: &'a [bool],
    pub(super) walkers: &'a CrossingUse,
}

impl Moment<'_> {
    pub(super) fn seconds(&self) -> f64 {
        self.tick as f64 * TICK
    }
}

/// A spot, and what the driver's odometer reads there.
#[derive(Clone, Copy)]
pub(super) struct Waypoint {
    pub(super) spot: u32,
    pub(super) metres: f64,
}

/// How far a driver has got with its trip.
pub(super) struct Progress {
    pub(super) trip: Arc<Trip>,
    /// The place among the trip's links of the last that is in the path.
    pub(super) link: usize,
    /// The metres along the trip, less those of the odometer.
    pub(super) offset: f64,
}

pub(super) struct Driver {
    pub(super) figurine: Figurine,
    pub(super) id: u64,
    pub(super) slot: u32,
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
    /// `None` once the trip is over. It then drives on by the shares of the flows, until it is out of sight.
    pub(super) progress: Option<Progress>,
    /// The stops in the path: the odometer at each, and the second at which it is to be left.
    halts: VecDeque<(f64, f64)>,
    dwelt: f64,
}

/// What comes after the end of a path.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Onward {
    Undecided,
    Turn(u32),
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
    /// On a lane of one of a trip's links, with a share of that behind it. It has no claims yet.
    pub(super) fn new(trip: Arc<Trip>, link: usize, (lane, share): (u32, f64), moment: &Moment<'_>) -> Self {
        let mut driver = Self {
            figurine: trip.figurine,
            id: trip.id,
            slot: NOBODY,
            path: VecDeque::new(),
            next: Onward::Undecided,
            held: 0,
            booked: 0,
            along: 0.0,
            before: 0.0,
            speed: 0.0,
            waited: 0.0,
            age: 0.0,
            progress: Some(Progress { trip, link, offset: 0.0 }),
            halts: VecDeque::new(),
            dwelt: 0.0,
        };
        driver.add_lane(None, lane, moment);
        driver.along = (share * driver.end()).max(driver.half() + 0.1);
        driver.before = driver.along;
        driver.plan(driver.along + driver.half() + 2.0, moment);
        let tail = driver.along - driver.half();
        driver.path.drain(..driver.path.partition_point(|it| it.metres <= tail).saturating_sub(1));
        driver.halts.retain(|(metres, _)| *metres > tail);
        driver
    }

    pub(super) fn half(&self) -> f64 {
        self.figurine.half_size()[0]
    }

    /// Its trip, and the metres along that which it has come.
    pub(super) fn on_its_trip(&self) -> Option<(&Trip, f64)> {
        self.progress.as_ref().map(|progress| (&*progress.trip, self.along + progress.offset))
    }

    /// The place of the service that a bus or a tram runs, up to its last stop.
    pub(super) fn service(&self) -> Option<usize> {
        self.on_its_trip().filter(|(trip, metres)| !trip.is_out_of_service_at(*metres))?.0.service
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
        if self.is_held_up(moment) {
            self.give_up_its_booking(claims);
        }
        if self.waited >= DESPERATE
            && self.waited % IMPATIENT == 0.0
            && !matches!(self.figurine, Figurine::Bus | Figurine::Tram)
        {
            self.give_up_its_booking(claims);
            self.give_up_its_trip(moment);
        }
        let wanted = (self.speed + ACCELERATION * TICK).min(self.limit_ahead(moment).max(self.speed - BRAKING * TICK));
        let room = (self.reach_out(wanted, claims, moment) - self.along).max(0.0);
        let speed = wanted.min(safe_speed(room)).min(room / TICK);
        self.speed = speed;
        self.along += speed * TICK;
        self.waited = if speed < STANDING { self.waited + TICK } else { 0.0 };
        claims.motions[self.slot as usize] = Motion {
            outlook: self.outlook((speed < wanted - 0.01).then_some(room - speed * TICK), claims, moment),
            is_held_up: self.is_held_up(moment),
        };
        self.serve_a_stop(moment);
        self.along + self.half() < self.end() && self.waited < STUCK + FADING
    }

    /// Whether it has stood for long. In a junction it is given longer, since it may have to wait for walkers there.
    fn is_held_up(&self, moment: &Moment<'_>) -> bool {
        self.waited > IMPATIENT && (self.waited > PUSHY + IMPATIENT || !self.is_in_a_junction(moment))
    }

    /// From 0 to 1, as it comes onto the map or has to leave it.
    pub(super) fn presence(&self, along: f64) -> f64 {
        /// Metres over which it fades where its way ends.
        const LAST: f64 = 8.0;
        let to_go = if self.next == Onward::Away { (self.end() - along - self.half()) / LAST } else { 1.0 };
        (self.age / FADING).min(to_go).min((STUCK + FADING - self.waited) / FADING).clamp(0.0, 1.0)
    }

    fn serve_a_stop(&mut self, moment: &Moment<'_>) {
        let Some(&(_, departure)) = self.halts.front().filter(|(metres, _)| self.along > metres - 0.7) else { return };
        self.dwelt += TICK;
        self.waited = 0.0;
        if self.dwelt >= DWELL[1] || self.dwelt >= DWELL[0] && moment.seconds() >= departure {
            self.halts.pop_front();
            self.dwelt = 0.0;
        }
    }

    /// The speed that keeps it to its trip's schedule. So whatever has held it up is soon forgotten.
    fn pace(&self, moment: &Moment<'_>) -> f64 {
        /// The least and the most, beside the usual speed; and the metres behind its schedule that would double that.
        const RANGE: [f64; 2] = [0.65, 1.25];
        const HASTE: f64 = 30.0;
        let Streets { network, model, .. } = moment.streets;
        let piece = self.path.front().map_or(0, |first| network.spots[first.spot as usize].piece);
        let road = &network.roads[network.pieces[piece as usize].road as usize];
        let usual = match self.figurine {
            Figurine::Cyclist => model.streams[BICYCLES].ways[road.link.0].speed.max(WALKING),
            _ => CRUISE * road.limit,
        };
        self.on_its_trip().map_or(usual, |(trip, metres)| {
            let behind = trip.due_at(moment.seconds() - TICK) - metres;
            usual * trip.pace * (1.0 + behind / HASTE).clamp(RANGE[0], RANGE[1])
        })
    }

    /// The fastest that it is to go now, for its schedule, the street's limit and the bends ahead.
    fn limit_ahead(&self, moment: &Moment<'_>) -> f64 {
        let pace = self.pace(moment);
        let mut squared = pace * pace;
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
