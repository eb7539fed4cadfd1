//! One vehicle on its way: where it turns, how far ahead it may go, and so how fast it does.

use std::collections::VecDeque;

use borough_space::Rng;
use glam::Vec3Swizzles;

use super::Figurine;
use super::claims::{Claim, Claims, GapRequest, Motion, NOBODY, touched};
use super::conflicts::radius;
use super::lanes::{BICYCLE, BUS, CAR, Track};
use super::network::Stream;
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

    /// Holds as much of the way ahead as a speed needs and as is free. Gives the odometer at which it must stop.
    fn reach_out(&mut self, speed: f64, claims: &mut Claims, moment: &Moment<'_>) -> f64 {
        let stopping = speed * speed / (2.0 * BRAKING) + 2.0 * speed * TICK;
        self.plan(self.along + self.half() + stopping + 40.0, moment);
        let halt = self.duty.as_ref().and_then(|duty| duty.halts.front()).map_or(f64::INFINITY, |(metres, _)| *metres);
        let wanted = (self.along + stopping).min(halt.max(self.along)) + self.half() + GAP + 1.6;
        while let Some(&Waypoint { spot, .. }) = self.path.get(self.held).filter(|it| it.metres < wanted) {
            let is_kept_clear = moment.streets.conflicts.is_kept_clear[spot as usize];
            // Two in a convoy share their bookings, so the other may have given this one up.
            let is_booked = self.held < self.booked && claims.bookings[spot as usize].driver != NOBODY;
            if is_kept_clear && (self.must_wait_at(self.held, moment) || !is_booked && !self.book(claims, moment)) {
                break;
            }
            let claim = self.claim_on(spot, moment);
            if touched(&claims.holds, &moment.streets.conflicts, spot, claim).next().is_some() {
                break;
            }
            claims.holds[spot as usize] = claim;
            self.held += 1;
        }
        match self.held.checked_sub(1) {
            _ if self.held == self.path.len() => halt,
            Some(last) => (self.path[last].metres - self.half() - GAP).min(halt.max(self.along)),
            None => f64::NEG_INFINITY,
        }
    }

    fn is_in_a_junction(&self, moment: &Moment<'_>) -> bool {
        self.path.range(..self.held).any(|it| moment.streets.conflicts.is_kept_clear[it.spot as usize])
    }

    /// Two that each wait for the other's booking would never move. It must book again before it goes on.
    fn give_up_its_booking(&mut self, claims: &mut Claims) {
        for it in self.path.range(self.held..self.booked.max(self.held)) {
            let booking = &mut claims.bookings[it.spot as usize];
            if booking.driver == self.slot {
                booking.driver = NOBODY;
            }
        }
        self.booked = 0;
    }

    fn claim_on(&self, spot: u32, moment: &Moment<'_>) -> Claim {
        let spot = &moment.streets.network.spots[spot as usize];
        Claim { driver: self.slot, radius: radius(spot, self.figurine.half_size()[1], self.waited < PUSHY) }
    }

    /// Whether a waypoint is a stop line at which a light is red or somebody is crossing. Nobody stops who is over it already.
    fn must_wait_at(&self, waypoint: usize, moment: &Moment<'_>) -> bool {
        let line_at = |waypoint: usize| moment.streets.crossings.stop_lines.get(&self.path[waypoint].spot);
        line_at(waypoint).filter(|_| waypoint == 0 || line_at(waypoint - 1).is_none()).is_some_and(|line| {
            let is_walked_on = moment.is_in_use.get(line.crossing as usize) == Some(&true) && self.waited < PUSHY;
            is_walked_on || line.phase.is_some_and(|phase| !phase.lets_in(moment.seconds()))
        })
    }

    /// Books the way from the first waypoint that is not held, through all that is kept clear, to where there is room to
    /// wait again. Says whether it could.
    fn book(&mut self, claims: &mut Claims, moment: &Moment<'_>) -> bool {
        let conflicts = &moment.streets.conflicts;
        let way = self.held..self.end_of_the_junction(moment);
        let first_line = way.clone().find(|&it| moment.streets.crossings.stop_lines.contains_key(&self.path[it].spot));
        if first_line.is_some_and(|it| {
            self.path[it].metres < self.path[way.start].metres + 12.0 && self.must_wait_at(it, moment)
        }) {
            return false;
        }
        let spots = || self.path.range(way.clone()).map(|it| it.spot);
        // It may follow whoever is on the same way, if they keep moving; and it goes before whoever follows it.
        let mut convoy: Vec<u32> = spots()
            .map(|spot| claims.holds[spot as usize].driver)
            .filter(|&it| it != NOBODY && it != self.slot)
            .collect();
        convoy.dedup();
        if convoy.iter().any(|&driver| !claims.motions[driver as usize].is_rolling) {
            return false;
        }
        convoy.extend(way.start.checked_sub(1).map(|last| claims.bookings[self.path[last].spot as usize].driver));
        let in_the_way = |spot: u32| {
            let claim = self.claim_on(spot, moment);
            let booked = touched(&claims.bookings, conflicts, spot, claim);
            touched(&claims.holds, conflicts, spot, claim).chain(booked).filter(|driver| !convoy.contains(driver))
        };
        let has_waited_longer = |spot: u32| {
            let wish = claims.wishes[spot as usize];
            (0..=1).contains(&(moment.tick - wish.tick)) && f64::from(wish.waited) > self.waited
        };
        let is_wished_for = |spot: u32| {
            has_waited_longer(spot) || conflicts.rivals_of(spot).iter().any(|it| has_waited_longer(it.spot))
        };
        if let Some(other) = spots().flat_map(in_the_way).next() {
            if self.waited > IMPATIENT && !claims.motions[other as usize].is_held_up {
                let wish = GapRequest { tick: moment.tick, waited: self.waited as f32 };
                for it in spots().filter(|&it| conflicts.is_kept_clear[it as usize]) {
                    claims.wishes[it as usize] = wish;
                }
            }
            return false;
        }
        let blocks_a_junction = self.waited > IMPATIENT && self.is_in_a_junction(moment);
        if !blocks_a_junction && spots().any(is_wished_for) {
            return false;
        }
        for spot in spots() {
            claims.bookings[spot as usize] = self.claim_on(spot, moment);
        }
        self.booked = way.end;
        true
    }

    /// The place of the waypoint after the first stretch beyond those that are held on which all of it could wait.
    fn end_of_the_junction(&mut self, moment: &Moment<'_>) -> usize {
        /// In metres. A longer tangle is booked in parts.
        const LONGEST: f64 = 150.0;
        let start = self.path[self.held].metres;
        let room = 2.0 * self.half() + GAP + 1.2;
        let mut last_kept_clear = start;
        for place in self.held.. {
            self.plan(self.path[place - usize::from(place == self.path.len())].metres + 5.0, moment);
            match self.path.get(place) {
                Some(it) if it.metres > last_kept_clear + room + 1.0 || it.metres > start + LONGEST => return place,
                Some(it) if moment.streets.conflicts.is_kept_clear[it.spot as usize] => last_kept_clear = it.metres,
                Some(_) => {}
                None => break,
            }
        }
        self.path.len()
    }

    /// Lengthens the path to an odometer, as far as the roads are near.
    fn plan(&mut self, metres: f64, moment: &Moment<'_>) {
        while self.end() < metres {
            if self.next == Onward::Undecided {
                self.next = self.choose(moment).map_or(Onward::Away, Onward::Road);
            }
            match self.next {
                Onward::Road(road) if moment.is_near[road as usize] => {
                    if let Some(duty) = &mut self.duty {
                        duty.link += 1;
                    }
                    self.add_road(road, moment);
                }
                _ => return,
            }
        }
    }

    fn last_piece(&self, moment: &Moment<'_>) -> Option<u32> {
        Some(moment.streets.network.spots[self.path.back()?.spot as usize].piece)
    }

    fn choose(&mut self, moment: &Moment<'_>) -> Option<u32> {
        let network = &moment.streets.network;
        let lane = self.last_piece(moment)?;
        let stream = if self.figurine == Figurine::Cyclist { Stream::Bicycles } else { Stream::Cars };
        let road = match &self.duty {
            Some(duty) => *network.road_of.get(moment.streets.services[duty.service].links.get(duty.link + 1)?)?,
            None => {
                let onward = &network.roads[network.pieces[lane as usize].road as usize].onward;
                let mut draw = self.rng.unit();
                let is_drawn = |(_, share): &&(Option<u32>, f64)| {
                    draw -= share;
                    draw <= 1e-9
                };
                onward[stream as usize].iter().find(is_drawn)?.0?
            }
        };
        network.turn_of.contains_key(&[lane, network.roads[road as usize].lanes[self.track as usize]]).then_some(road)
    }

    /// The turn into a road, its lane, and any stops on it.
    fn add_road(&mut self, road: u32, moment: &Moment<'_>) {
        let network = &moment.streets.network;
        let first = self.path.len();
        let lane = network.roads[road as usize].lanes[self.track as usize];
        let turn = self.last_piece(moment).and_then(|last| network.turn_of.get(&[last, lane]).copied());
        for spot in turn.into_iter().chain([lane]).flat_map(|piece| network.pieces[piece as usize].spots.clone()) {
            let metres =
                self.path.back().map_or(0.0, |last| last.metres + f64::from(network.spots[last.spot as usize].step));
            self.path.push_back(Waypoint { spot, metres });
        }
        self.next = Onward::Undecided;
        let end = self.end();
        let Some(duty) = &mut self.duty else { return };
        let service = &moment.streets.services[duty.service];
        duty.offset = service.starts[duty.link + 1] - end;
        for (stop, [_, departure]) in
            service.stops.iter().zip(&service.runs[duty.run]).filter(|(it, _)| it.link == duty.link)
        {
            let away = |it: &&Waypoint| network.spots[it.spot as usize].at.xz().distance_squared(stop.at);
            let nearest = self.path.range(first..).min_by(|a, b| away(a).total_cmp(&away(b)));
            duty.halts.extend(nearest.map(|it| (it.metres, f64::from(*departure))));
        }
        if service.starts[duty.link + 1] > service.driven().end {
            let last = service.driven().end - duty.offset;
            self.path.truncate(self.path.partition_point(|it| it.metres < last).max(first + 1));
            self.next = Onward::Away;
        }
    }
}

/// The most m/s from which one can stop within so many metres, after going on for a tick.
fn safe_speed(metres: f64) -> f64 {
    (BRAKING * TICK * BRAKING * TICK + 2.0 * BRAKING * metres.max(0.0)).sqrt() - BRAKING * TICK
}
