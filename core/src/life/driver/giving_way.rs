//! When a driver waits for a red light, or for walkers.

use std::ops::Range;

use super::{Driver, Moment, PUSHY};

impl Driver {
    /// Whether a waypoint is a stop line or the edge of a crossing, at which somebody will be in the way, or a light is red
    /// at a second. Nobody stops who is over it already.
    pub(super) fn must_wait_at(&self, waypoint: usize, second: f64, moment: &Moment<'_>) -> bool {
        let markings = &moment.streets.markings;
        let line_at = |waypoint: usize| markings.stop_lines.get(&self.path[waypoint].spot);
        let strip_at = |waypoint: usize| markings.strips.get(&self.path[waypoint].spot);
        let before = waypoint.checked_sub(1);
        if let Some(line) = line_at(waypoint).filter(|_| before.and_then(line_at).is_none()) {
            let is_red = line.green.is_some_and(|green| !green.letting_in().is_on(second));
            return is_red || self.would_meet_walkers(line.crossing, waypoint, moment);
        }
        let edge = strip_at(waypoint).filter(|_| before.and_then(strip_at).is_none());
        edge.is_some_and(|strip| self.would_meet_walkers(strip.crossing, waypoint, moment))
    }

    /// Whether it must stay out of a junction, whose waypoints are `way`, for the crossings in it. It would else stand there in
    /// the way of others. Only where lights stop those others, or it has waited long, does it go in to wait at the far side.
    pub(super) fn must_wait_before(&self, way: Range<usize>, moment: &Moment<'_>) -> bool {
        /// A stop line within so many metres is at the near side.
        const NEAR_SIDE: f64 = 12.0;
        let far_side = self.path[way.start].metres + NEAR_SIDE;
        let lines = way.filter_map(|it| Some((it, moment.streets.markings.stop_lines.get(&self.path[it].spot)?)));
        lines.enumerate().any(|(count, (waypoint, line))| {
            let is_at_the_near_side = count == 0 && self.path[waypoint].metres < far_side;
            (is_at_the_near_side || line.green.is_none() && self.waited < PUSHY)
                && self.must_wait_at(waypoint, moment.seconds(), moment)
        })
    }

    /// Whether anybody will be on its part of a crossing, which lies just beyond a waypoint, while it passes.
    fn would_meet_walkers(&self, crossing: u32, waypoint: usize, moment: &Moment<'_>) -> bool {
        /// Waypoints from a stop line to beyond its crossing.
        const DEPTH: usize = 8;
        /// In m/s: the least that it makes once it has pulled away, and the most that it gains on the way.
        const SLOWEST: f64 = 2.5;
        const GAIN: f64 = 6.0;
        self.path.range(waypoint..).take(DEPTH).any(|it| {
            let strip = moment.streets.markings.strips.get(&it.spot).filter(|strip| strip.crossing == crossing);
            strip.is_some_and(|&strip| {
                let ahead = it.metres - self.along;
                let comes = (ahead - self.half()).max(0.0) / (self.speed + GAIN);
                let has_gone = 1.0 + (ahead + self.half()) / (0.7 * self.speed).max(SLOWEST);
                moment.walkers.is_walked_on(strip, moment.seconds() + comes..moment.seconds() + has_gone)
            })
        })
    }
}
