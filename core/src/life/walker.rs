//! One departure on an itinerary: there, a stay, and home again, with its waits at kerbs.

use std::ops::Range;

use borough_space::{Bounds, Rng};
use glam::{DVec3, Vec3Swizzles};

use super::crossing_use::CrossingUse;
use super::glide::Glide;
use super::itinerary::{Itinerary, Stay};
use super::signals::{CYCLE, Phase};
use super::steering::{Footing, Steering, Track};
use super::{Actor, Figurine, Sight};

/// Seconds over which a walker fades in after waiting for a way.
const RETURN: f64 = 0.7;
/// Metres over which a walker fades in a doorway, or where no way leads on.
const FADE: f32 = 0.9;
/// The slowest and the fastest walkers, beside the usual pace.
const PACES: [f64; 2] = [0.8, 1.2];
/// The most seconds that one takes to set out when one may.
const REACTION: f64 = 1.5;
const NEVER: Range<f64> = f64::INFINITY..f64::INFINITY;

pub(super) struct Walker {
    pub(super) itinerary: usize,
    /// Both copied from it.
    length: f64,
    manner: Stay,
    id: u64,
    /// The second at which they left home, and all that they have waited since.
    pub(super) departure: f64,
    /// The seconds of their next wait, and those of the later ones from the last back.
    wait: Range<f64>,
    later_waits: Vec<Range<f64>>,
    /// In seconds: one way, and the stay.
    walk: f64,
    stay: f64,
    /// The stretch that they are on, and the one that they come to next.
    here: Option<Stride>,
    next: Option<Box<Stride>>,
    /// Whether they were nowhere to be seen just before this stretch.
    was_lost: bool,
    /// When they last went unseen, for want of loaded ground or of time to steer them.
    last_missed: f64,
}

/// From one waypoint that can be stood on to the next.
struct Stride {
    /// In metres from home.
    span: Range<f32>,
    /// `None` where no way leads.
    track: Option<Track>,
}

impl Walker {
    /// The departure with a number on the itinerary at a place among all.
    pub(super) fn new(place: usize, itinerary: &Itinerary, number: i64, mut rng: Rng) -> Self {
        let [shortest, longest] = stays(itinerary.stay);
        Self {
            itinerary: place,
            length: itinerary.length(),
            manner: itinerary.stay,
            id: rng.with(0).bits(),
            departure: (number as f64 + rng.unit()) * itinerary.headway,
            wait: NEVER,
            later_waits: Vec::new(),
            walk: itinerary.length() / (itinerary.speed * rng.between(PACES[0], PACES[1])),
            stay: rng.between(shortest, longest),
            here: None,
            next: None,
            was_lost: false,
            last_missed: f64::MIN,
        }
    }

    /// The most seconds for which anybody is out on an itinerary.
    pub(super) fn longest_on(itinerary: &Itinerary) -> f64 {
        let waits = (CYCLE + REACTION) * itinerary.passages.len() as f64;
        2.0 * (itinerary.length() / (itinerary.speed * PACES[0]) + waits) + stays(itinerary.stay)[1]
    }

    /// Works out how long they wait at each kerb, and notes when they are on each crossing after the second `since`.
    /// `turn_at` gives when a crossing may be stepped on, unless that is always.
    pub(super) fn time_crossings(
        &mut self,
        itinerary: &Itinerary,
        turn_at: impl Fn(u32) -> Option<Phase>,
        since: f64,
        crossing_use: &mut CrossingUse,
    ) {
        let pace = self.walk / self.length;
        let reaction = REACTION * (self.id % 64) as f64 / 64.0;
        let out = itinerary.passages.iter().map(|passage| (passage, 0));
        let back = itinerary.passages.iter().rev().map(|passage| (passage, 1));
        let mut departure = self.departure;
        let mut ahead = out.chain(back);
        while let Some((passage, way)) = ahead.next() {
            let seconds_to = |distance: f32| {
                let from_home = pace * f64::from(distance);
                [from_home, 2.0 * self.walk + self.stay - from_home][way]
            };
            let in_one_go = ahead.clone().take_while(|(next, way)| next.waits[*way].is_none()).map(|(next, _)| next);
            let turn = [passage].into_iter().chain(in_one_go).find_map(|it| turn_at(it.crossing));
            if let Some((kerb, turn)) = passage.waits[way].zip(turn) {
                let arrival = departure + seconds_to(kerb);
                let wait = turn.wait_at(arrival);
                if wait > 0.0 {
                    departure += wait + reaction;
                    self.later_waits.push(arrival..arrival + wait + reaction);
                }
            }
            let [start, end] = [way, 1 - way].map(|end| departure + seconds_to(passage.distances[end]));
            let asides = [passage.asides[way], passage.asides[1 - way]];
            if end > since {
                crossing_use.add(passage.crossing, asides.map(f64::from), start..end);
            }
        }
        self.later_waits.reverse();
        self.wait = self.later_waits.pop().unwrap_or(NEVER);
    }

    /// The seconds for which they have been out, without their waits. Time must not run back.
    fn seconds_out(&mut self, seconds: f64) -> f64 {
        while self.wait.end <= seconds {
            self.departure += self.wait.end - self.wait.start;
            self.wait = self.later_waits.pop().unwrap_or(NEVER);
        }
        seconds.min(self.wait.start) - self.departure
    }

    pub(super) fn is_home(&mut self, seconds: f64) -> bool {
        self.seconds_out(seconds) > 2.0 * self.walk + self.stay
    }

    /// Metres from the middle of a sight to about where they are.
    pub(super) fn away(&mut self, itinerary: &Itinerary, sight: &Sight) -> f64 {
        let out = self.seconds_out(sight.seconds);
        let before = itinerary.before(self.distance(out));
        Bounds::new(itinerary.point(before).xz(), itinerary.point(before + 1).xz()).distance_to(sight.centre)
    }

    /// Drops the stretches that they have found, if those may lie in `changed`.
    pub(super) fn forget_ground(&mut self, changed: Bounds) {
        /// Metres from a waypoint within which its stretches lie.
        const REACH: f64 = 60.0;
        let start = self.here.as_ref().and_then(|stretch| Some(stretch.track.as_ref()?.start));
        if start.is_none_or(|point| changed.distance_to(point.xz()) < REACH) {
            self.here = None;
            self.next = None;
        }
    }

    /// Metres from home after so many seconds out, which are 0 before they leave and after they are back.
    fn distance(&self, out: f64) -> f32 {
        let from_the_nearer_end = out.min(2.0 * self.walk + self.stay - out);
        ((from_the_nearer_end / self.walk).clamp(0.0, 1.0) * self.length) as f32
    }

    /// It holds for no time at all while they turn, fade or lack their next stretch.
    /// No new way is looked for once `steering` has done so much `work`.
    pub(super) fn glide(
        &mut self,
        itinerary: &Itinerary,
        sight: &Sight,
        steering: &mut Steering<'_>,
        work: usize,
    ) -> Option<Glide> {
        /// Metres before the end of a stretch at which the next is looked for.
        const FORESIGHT: f32 = 4.0;
        let out = self.seconds_out(sight.seconds);
        let distance = self.distance(out);
        let length = self.length as f32;
        let is_returning = out > self.walk + self.stay;
        let mut stretch_at =
            |distance: f32| (steering.work < work).then(|| Stride::around(itinerary, distance, steering)).flatten();
        let holds = |stretch: &Stride| (stretch.span.start..=stretch.span.end).contains(&distance);
        if !self.here.as_ref().is_some_and(holds) {
            self.was_lost = self.here.take().is_some_and(|stretch| stretch.track.is_none());
            self.here = self.next.take().map(|next| *next).filter(holds).or_else(|| stretch_at(distance));
            if self.here.is_none() {
                self.last_missed = sight.seconds;
            }
        }
        let Stride { span, track } = self.here.as_ref()?;
        let [behind, ahead] = match [distance - span.start, span.end - distance] {
            [from_home, to_the_goal] if is_returning => [to_the_goal, from_home],
            outward => outward,
        };
        let beyond = if is_returning { span.start - 0.01 } else { span.end + 0.01 };
        let needs_the_next = ahead < FORESIGHT && (0.0..length).contains(&beyond);
        if needs_the_next && self.next.is_none() {
            self.next = stretch_at(beyond).map(Box::new);
        }

        let stretch = span.end - span.start;
        let Footing { position, heading, slope, even_for } = track.as_ref()?.at((distance - span.start) / stretch);
        let mut room = if self.manner == Stay::Indoors { distance.min(length - distance) } else { distance };
        if self.next.as_ref().is_some_and(|next| next.track.is_none()) {
            room = room.min(ahead);
        }
        if self.was_lost {
            room = room.min(behind);
        }
        let returned = if sight.is_still { 1.0 } else { ((sight.seconds - self.last_missed).abs() / RETURN).min(1.0) };
        let is_there = distance >= length;
        let actor = Actor {
            figurine: if is_there && self.manner == Stay::Sitting { Figurine::Sitter } else { Figurine::Walker },
            id: self.id,
            position,
            heading: if is_returning || is_there { -heading } else { heading },
            travelled: (!is_there && sight.seconds < self.wait.start).then_some(distance),
            presence: (room / FADE).min(returned as f32),
        };

        let speed = length / self.walk as f32;
        let even = even_for[usize::from(!is_returning)] * stretch;
        let (pace, lasts) = match self.standing_until(sight.seconds, out) {
            Some(second) => (0.0, second - sight.seconds),
            None if room < FADE + even || needs_the_next && self.next.is_none() => (0.0, 0.0),
            None => (
                if is_returning { -speed } else { speed },
                f64::from(even / speed).min(self.wait.start - sight.seconds),
            ),
        };
        let during = sight.seconds..sight.seconds + if returned < 1.0 { 0.0 } else { lasts };
        Some(Glide { during, actor, velocity: slope * pace / stretch, pace })
    }

    /// The second at which they go on, if they stand at one, after so many `out`.
    fn standing_until(&self, second: f64, out: f64) -> Option<f64> {
        if self.wait.contains(&second) {
            Some(self.wait.end)
        } else if out < 0.0 {
            Some(self.departure)
        } else {
            (self.walk..self.walk + self.stay).contains(&out).then_some(self.departure + self.walk + self.stay)
        }
    }
}

impl Stride {
    /// `None` until its ground is loaded. A waypoint that cannot be stood on is passed over.
    fn around(itinerary: &Itinerary, distance: f32, steering: &mut Steering<'_>) -> Option<Self> {
        let before = itinerary.before(distance);
        let last = itinerary.waypoints.len() - 1;
        let span = |from: usize, to: usize| itinerary.waypoints[from].distance..itinerary.waypoints[to].distance;
        if !steering.can_see(itinerary.point(before), itinerary.point(before + 1)) {
            return None;
        }
        let mut settled = |index: usize| -> Option<(usize, DVec3)> {
            let is_a_door = index == 0 || index == last && itinerary.stay == Stay::Indoors;
            Some((index, steering.settle(itinerary.point(index), is_a_door)?))
        };
        let from = (before.saturating_sub(1)..=before).rev().find_map(&mut settled);
        let to = (before + 1..=last.min(before + 2)).find_map(&mut settled);
        Some(match from.zip(to) {
            Some(((first, from), (last, to))) => Self { span: span(first, last), track: steering.track(from, to) },
            None => Self { span: span(before, before + 1), track: None },
        })
    }
}

/// The shortest and the longest, in seconds.
fn stays(manner: Stay) -> [f64; 2] {
    match manner {
        Stay::Indoors => [200.0, 900.0],
        Stay::Sitting => [400.0, 1400.0],
        Stay::Standing => [15.0, 60.0],
    }
}
