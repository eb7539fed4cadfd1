//! Puts on the streets the trips that have come near, where nobody sees that.

use std::sync::Arc;

use glam::Vec3Swizzles;

use super::{Fleet, MARGIN, Sent};
use crate::life::claims::NOBODY;
use crate::life::driver::{Driver, Moment};
use crate::life::roster::PARTS;
use crate::life::trip::Trip;
use crate::life::{Sight, bustle};

/// Metres from one place that is tried to the next.
const STEP: f64 = 6.0;
/// The most metres behind its schedule at which a vehicle is put: one of a flow, and one of a timetable.
const LATEST: [f64; 2] = [150.0, 720.0];

impl Fleet {
    pub(super) fn send_those_due(&mut self, sight: &Sight, moment: &Moment<'_>) {
        let second = moment.seconds();
        let part = moment.tick.rem_euclid(PARTS as i64) as usize;
        if part == 0 {
            self.sent.retain(|_, sent| sent.ends > second);
        }
        let road_of = &moment.streets.network.road_of;
        let is_near = |link| road_of.get(&link).is_some_and(|&road| moment.is_near[road as usize]);
        let busy = bustle(sight.hour);
        let before = self.looked_at[part].replace(*sight).unwrap_or(*sight);
        for trip in self.roster.due(&moment.streets.model, second, part, is_near) {
            if let Some(reached) = (trip.threshold < busy).then(|| self.send(&trip, [sight, &before], moment)).flatten()
            {
                self.sent.insert(trip.id, Sent { reached, ends: trip.seconds().end });
            }
        }
    }

    /// Tries where it is due. If that is taken or in view, it starts farther back, and so is late. What was not in view `before`
    /// counts as unseen, so that a viewer who flies or leaps finds the streets in use.
    /// Gives what it has [`Sent::reached`], if that has changed.
    fn send(&mut self, trip: &Arc<Trip>, [sight, before]: [&Sight; 2], moment: &Moment<'_>) -> Option<f64> {
        let network = &moment.streets.network;
        let reached = self.sent.get(&trip.id).map_or(f64::MIN, |sent| sent.reached);
        if reached == f64::INFINITY {
            return None;
        }
        let due = trip.due_at(moment.seconds());
        let start = trip.driven().start;
        let latest = LATEST[usize::from(trip.service.is_some())];
        let mut is_missed = trip.service.is_none();
        for step in 0..=((due - start).min(latest) / STEP).ceil() as u32 {
            let metres = (due - STEP * f64::from(step)).max(start);
            let (link, share) = trip.link_at(metres);
            let road = network.road_of.get(&trip.links[link]).filter(|&&road| moment.is_near[road as usize]);
            let Some(&road) = road.filter(|_| !trip.is_out_of_service_at(metres)) else { break };
            let lane = network.roads[road as usize].lane_for(
                trip.figurine,
                trip.id,
                Some((trip, link)),
                &moment.streets.model,
            );
            let spot = network.spot_on(lane, share);
            let at = network.spots[spot as usize].at.xz();
            let is_unseen = moment.tick <= self.unseen_until || !sight.may_see(at) || !before.may_see(at);
            let may_appear = is_unseen || metres == start && cannot_start_unseen(trip, road, sight, moment);
            is_missed &= !may_appear;
            // Whoever starts in a junction has not waited for its turn there.
            let is_free = self.claims.holds[spot as usize].driver == NOBODY
                && (metres == start || !moment.streets.conflicts.is_kept_clear[spot as usize]);
            if may_appear
                && is_free
                && metres > reached
                && self.add(Driver::new(trip.clone(), link, (lane, share), moment), moment)
            {
                return Some(f64::INFINITY);
            }
        }
        // One that found no room on the way in must not turn up on the way out, where it would hold up those who did.
        is_missed.then_some(due + MARGIN)
    }
}

/// Whether a trip that starts on a road comes from beyond the map, or has to call at a stop before it is ever out of sight.
fn cannot_start_unseen(trip: &Trip, road: u32, sight: &Sight, moment: &Moment<'_>) -> bool {
    let graph = &moment.streets.model.buses.graph;
    let is_seen = |metres: f64| {
        let (place, share) = trip.link_at(metres);
        sight.may_see(trip.links[place].at(graph, share * trip.links[place].length(graph)).0)
    };
    match trip.halts.first() {
        Some(first) => {
            let places = (0..).map(|step| trip.driven().start + STEP * f64::from(step));
            places.take_while(|&metres| metres < first.departure.metres).all(is_seen)
        }
        None => trip.driven().start == 0.0 && moment.streets.network.roads[road as usize].starts_at_a_gate,
    }
}
