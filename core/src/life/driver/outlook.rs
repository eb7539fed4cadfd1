//! How far a driver can expect to get. Those behind go by that, and so enter no junction that they could not leave.

use super::{Driver, GAP, Moment};
use crate::life::claims::Claims;

impl Driver {
    /// The metres that it can expect to go before it has to stand: behind whoever is ahead, at a crossing, at a busier road or at a stop.
    /// `room` is what it has left, if it is braking already.
    pub(super) fn outlook(&self, room: Option<f64>, claims: &Claims, moment: &Moment<'_>) -> f64 {
        /// In metres: how far it looks, and how near one must be to be what it brakes for.
        const FAR: f64 = 45.0;
        const CLOSE: f64 = 4.0;
        /// Seconds for which it is trusted to go on. A queue that creeps may stop at any moment.
        const TRUST: f64 = 9.0;
        /// In m/s: the least that is assumed on the way to a light.
        const SLOWEST: f64 = 5.0;
        let halt = self.halts.front().map_or(f64::INFINITY, |(metres, _)| metres - self.along);
        let most = halt.min(TRUST * (self.speed + 1.0));
        for (it, place) in self.path.range(self.held..).zip(self.held..) {
            let ahead = it.metres - self.along - self.half() - GAP;
            if ahead > room.map_or(FAR, |room| room + CLOSE) {
                break;
            }
            if let Some(leader) = claims.motion_on(it.spot) {
                // What is taken off keeps a ring of vehicles from cheering each other on.
                return (ahead + leader.outlook - 2.0).max(0.0).min(most);
            }
            let arrival = moment.seconds() + ahead / self.speed.max(SLOWEST);
            let needs_a_gap = || place >= self.booked && moment.streets.network.leaves_a_minor_road(it.spot);
            if moment.streets.conflicts.is_kept_clear[it.spot as usize]
                && (needs_a_gap() || self.must_wait_at(place, arrival, moment))
            {
                return ahead.min(most);
            }
        }
        room.map_or(most, |room| room.min(most))
    }
}
