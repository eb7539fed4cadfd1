//! How far ahead a driver may go: what it holds, and the junctions that it books.

use super::{BRAKING, Driver, GAP, IMPATIENT, Moment, PUSHY, TICK, Waypoint};
use crate::life::claims::{Claim, Claims, GapRequest, NOBODY, touched};
use crate::life::conflicts::radius;

impl Driver {
    /// Holds as much of the way ahead as a speed needs and as is free. Gives the odometer at which it must stop.
    pub(super) fn reach_out(&mut self, speed: f64, claims: &mut Claims, moment: &Moment<'_>) -> f64 {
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

    pub(super) fn is_in_a_junction(&self, moment: &Moment<'_>) -> bool {
        self.path.range(..self.held).any(|it| moment.streets.conflicts.is_kept_clear[it.spot as usize])
    }

    /// Two that each wait for the other's booking would never move. It must book again before it goes on.
    pub(super) fn give_up_its_booking(&mut self, claims: &mut Claims) {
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
}
