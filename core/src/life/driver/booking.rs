//! How far ahead a driver may go: what it holds, and the junctions that it books.

use std::ops::Range;

use super::{BRAKING, Driver, GAP, IMPATIENT, Moment, PUSHY, TICK, Waypoint};
use crate::life::claims::{Claim, Claims, GapRequest, NOBODY, touched};
use crate::life::conflicts::radius;

impl Driver {
    /// Holds as much of the way ahead as a speed needs and as is free. Gives the odometer at which it must stop.
    pub(super) fn reach_out(&mut self, speed: f64, claims: &mut Claims, moment: &Moment<'_>) -> f64 {
        let stopping = speed * speed / (2.0 * BRAKING) + 2.0 * speed * TICK;
        self.plan(self.along + self.half() + stopping + 40.0, moment);
        let halt = self.halts.front().map_or(f64::INFINITY, |(metres, _)| *metres);
        let wanted = (self.along + stopping).min(halt.max(self.along)) + self.half() + GAP + 1.6;
        while let Some(&Waypoint { spot, .. }) = self.path.get(self.held).filter(|it| it.metres < wanted) {
            let is_kept_clear = moment.streets.conflicts.is_kept_clear[spot as usize];
            // Two in a convoy share their bookings, so the other may have given this one up.
            let is_booked = self.held < self.booked && claims.bookings[spot as usize].driver != NOBODY;
            if is_kept_clear
                && (self.must_wait_at(self.held, moment.seconds(), moment) || !is_booked && !self.book(claims, moment))
            {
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

    /// Books the way from the first waypoint that is not held, through all that is kept clear, to where there is room to
    /// wait again. Says whether it could.
    fn book(&mut self, claims: &mut Claims, moment: &Moment<'_>) -> bool {
        let way = self.held..self.end_of_the_junction(moment);
        let may_go = !self.must_wait_before(way.clone(), moment)
            && self.has_room_beyond(way.clone(), claims, moment)
            && self.has_its_way_free(way.clone(), claims, moment)
            && !self.must_let_another_in(way.clone(), claims, moment);
        if may_go {
            for spot in self.spots_of(way.clone()) {
                claims.bookings[spot as usize] = self.claim_on(spot, moment);
            }
            self.booked = way.end;
        }
        may_go
    }

    fn spots_of(&self, way: Range<usize>) -> impl Iterator<Item = u32> {
        self.path.range(way).map(|it| it.spot)
    }

    fn ask_for(&self, spot: u32, claims: &mut Claims, moment: &Moment<'_>) {
        claims.wishes[spot as usize] = GapRequest { tick: moment.tick, waited: self.waited as f32 };
    }

    /// Whether whoever is ahead on a way will get past its end. If not, it may ask for the next gap there.
    fn has_room_beyond(&self, way: Range<usize>, claims: &mut Claims, moment: &Moment<'_>) -> bool {
        let leader = way.clone().find_map(|place| Some((place, claims.motion_on(self.path[place].spot)?.outlook)));
        let Some((tail, outlook)) = leader else { return true };
        if self.path[tail].metres + outlook >= self.path[way.end - 1].metres - 1.0 {
            return true;
        }
        let is_kept_clear = |&place: &usize| moment.streets.conflicts.is_kept_clear[self.path[place].spot as usize];
        // A leader who still waits before the exit must not be kept from it.
        let exit = way.rev().find(is_kept_clear).filter(|&exit| exit < tail || is_kept_clear(&tail));
        if let Some(exit) = exit.filter(|_| self.waited > IMPATIENT) {
            self.ask_for(self.path[exit].spot, claims, moment);
        }
        false
    }

    /// Whether nobody's claims touch a way, other than of those whom it follows and who follow it. If any do, it may ask for a gap.
    fn has_its_way_free(&self, way: Range<usize>, claims: &mut Claims, moment: &Moment<'_>) -> bool {
        let conflicts = &moment.streets.conflicts;
        let mut convoy: Vec<u32> = self.spots_of(way.clone()).map(|spot| claims.holds[spot as usize].driver).collect();
        convoy.extend(self.spots_of(0..way.start).map(|spot| claims.bookings[spot as usize].driver));
        convoy.dedup();
        let in_the_way = |spot: u32| {
            let claim = self.claim_on(spot, moment);
            let booked = touched(&claims.bookings, conflicts, spot, claim);
            let heading = |spot: u32| moment.streets.network.spots[spot as usize].heading;
            // One of the convoy that turns round would meet it head on.
            let is_another =
                |&(driver, theirs): &(u32, u32)| !convoy.contains(&driver) || heading(spot).dot(heading(theirs)) < 0.0;
            touched(&claims.holds, conflicts, spot, claim).chain(booked).find(is_another)
        };
        let Some((other, _)) = self.spots_of(way.clone()).find_map(in_the_way) else { return true };
        if self.waited > IMPATIENT && !claims.motions[other as usize].is_held_up {
            for spot in self.spots_of(way).filter(|&spot| conflicts.is_kept_clear[spot as usize]) {
                self.ask_for(spot, claims, moment);
            }
        }
        false
    }

    /// Whether one who has waited longer asks for some of a way. Whoever is stuck in a junction must get out of it first.
    fn must_let_another_in(&self, way: Range<usize>, claims: &Claims, moment: &Moment<'_>) -> bool {
        let has_waited_longer = |spot: u32| {
            let wish = claims.wishes[spot as usize];
            (0..=1).contains(&(moment.tick - wish.tick)) && f64::from(wish.waited) > self.waited
        };
        let is_wished_for = |spot: u32| {
            has_waited_longer(spot)
                || moment.streets.conflicts.rivals_of(spot).iter().any(|it| has_waited_longer(it.spot))
        };
        let blocks_a_junction = self.waited > IMPATIENT && self.is_in_a_junction(moment);
        !blocks_a_junction && self.spots_of(way).any(is_wished_for)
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
