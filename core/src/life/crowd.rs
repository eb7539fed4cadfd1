//! The walkers who are out at a moment. Each is one departure on an itinerary: there, a stay, and home again.

use std::ops::Range;

use borough_space::{Bounds, Rng};
use borough_voxels::world::World;
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use rustc_hash::FxHashSet;

use super::ground::LoadedGround;
use super::itinerary::{Itinerary, Stay};
use super::steering::{Steering, Track};
use super::{Actor, Figurine, Sight, bustle};

/// Seconds in which every itinerary and every far walker is looked at once.
const ROUND: f64 = 1.0;
/// Metres beyond the range at which a walker counts as near.
const MARGIN: f64 = 30.0;
/// Columns that steering may look at for each second of play: about a quarter of a millisecond at 60 Hz.
const WORK: f64 = 90_000.0;
/// The shortest and the longest frame that it is granted for, in seconds.
const FRAMES: [f64; 2] = [1.0 / 60.0, 0.25];
/// Seconds over which a walker fades in after waiting for a way.
const RETURN: f64 = 0.7;
/// Metres over which a walker fades in a doorway, or where no way leads on.
const FADE: f32 = 0.9;
/// The slowest and the fastest walkers, beside the usual pace.
const PACES: [f64; 2] = [0.8, 1.2];

pub(super) struct Crowd {
    itineraries: Vec<Itinerary>,
    crossings: FxHashSet<IVec2>,
    /// For each itinerary, the first departure that has not been called up.
    uncalled: Vec<i64>,
    near: Vec<Walker>,
    far: Vec<Walker>,
    /// When and where the last sight was, and how much of the current round has been done.
    last: Option<(f64, DVec2)>,
    progress: f64,
}

struct Walker {
    itinerary: usize,
    /// Copied from it, so that most frames need not read it.
    length: f64,
    manner: Stay,
    id: u64,
    departure: f64,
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

impl Crowd {
    pub(super) fn new(itineraries: Vec<Itinerary>, crossings: FxHashSet<IVec2>) -> Self {
        let uncalled = vec![i64::MIN; itineraries.len()];
        Self { itineraries, crossings, uncalled, near: Vec::new(), far: Vec::new(), last: None, progress: 0.0 }
    }

    pub(super) fn forget_who_is_out(&mut self) {
        self.uncalled.fill(i64::MIN);
        self.near = Vec::new();
        self.far = Vec::new();
        self.last = None;
    }

    pub(super) fn forget_ground(&mut self, changed: Bounds) {
        /// Metres from a waypoint within which its stretches lie.
        const REACH: f64 = 60.0;
        for walker in &mut self.near {
            let start = walker.here.as_ref().and_then(|stretch| Some(stretch.track.as_ref()?.start));
            if start.is_none_or(|point| changed.distance_to(point.xz()) < REACH) {
                walker.here = None;
                walker.next = None;
            }
        }
    }

    pub(super) fn gather(&mut self, world: &World, sight: &Sight, actors: &mut Vec<Actor>) {
        let frame = self.last.map_or(0.0, |(seconds, _)| sight.seconds - seconds).clamp(FRAMES[0], FRAMES[1]);
        let work = if sight.is_still { usize::MAX } else { (WORK * frame) as usize };
        self.do_the_round(sight);
        let mut steering = Steering::new(LoadedGround::of(world), &self.crossings);
        for walker in &mut self.near {
            let itinerary = &self.itineraries[walker.itinerary];
            actors.extend(walker.actor(itinerary, sight, &mut steering, work).filter(|actor| actor.presence > 0.0));
        }
    }

    /// Does as much of it as the time and the distance since the last sight call for.
    fn do_the_round(&mut self, sight: &Sight) {
        let due = self.last.replace((sight.seconds, sight.centre)).map_or(1.0, |(seconds, centre)| {
            ((sight.seconds - seconds).abs() / ROUND + 3.0 * centre.distance(sight.centre) / MARGIN).min(1.0)
        });
        let from = self.progress;
        let to = self.progress + due;
        self.progress = to.fract();
        let share_of = |count: usize| {
            ((from * count as f64) as usize..(to * count as f64) as usize).take(count).map(move |it| it % count)
        };
        for index in share_of(self.itineraries.len()) {
            self.call_up(index, sight);
        }
        let Self { itineraries, near, far, .. } = self;
        let is_near = |walker: &Walker, margin: f64| {
            let itinerary = &itineraries[walker.itinerary];
            let before = itinerary.before(walker.distance(sight.seconds));
            Bounds::new(itinerary.point(before).xz(), itinerary.point(before + 1).xz()).distance_to(sight.centre)
                < sight.range + margin
        };
        let is_home = |walker: &Walker| sight.seconds > walker.departure + 2.0 * walker.walk + walker.stay;
        // From the back, so that a removal moves nobody who is still to be looked at.
        let backward = |count: usize| {
            let mut indices: Vec<usize> = share_of(count).collect();
            indices.sort_unstable();
            indices.into_iter().rev()
        };
        for index in backward(far.len()) {
            if is_home(&far[index]) || is_near(&far[index], MARGIN) {
                near.push(far.swap_remove(index));
            }
        }
        for index in backward(near.len()) {
            if is_home(&near[index]) {
                near.swap_remove(index);
            } else if !is_near(&near[index], 1.5 * MARGIN) {
                far.push(Walker { here: None, next: None, ..near.swap_remove(index) });
            }
        }
    }

    /// Whether somebody sets out is settled by the hour at which they are called up, so that nobody vanishes on the way.
    fn call_up(&mut self, index: usize, sight: &Sight) {
        let itinerary = &self.itineraries[index];
        if itinerary.bounds.distance_to(sight.centre) > sight.range + MARGIN {
            return;
        }
        let stays = match itinerary.stay {
            Stay::Indoors => [200.0, 900.0],
            Stay::Sitting => [400.0, 1400.0],
            Stay::Standing => [15.0, 60.0],
        };
        let longest = 2.0 * itinerary.length() / (itinerary.speed * PACES[0]) + stays[1];
        let [first, last] =
            [-longest, 2.0 * ROUND].map(|lead| ((sight.seconds + lead) / itinerary.headway).floor() as i64);
        let uncalled = std::mem::replace(&mut self.uncalled[index], last + 1);
        for number in first.max(uncalled)..=last {
            let mut rng: Rng = itinerary.rng.with(number as u64);
            if rng.happens(bustle(sight.hour)) {
                let walker = Walker {
                    itinerary: index,
                    length: itinerary.length(),
                    manner: itinerary.stay,
                    id: rng.with(0).bits(),
                    departure: (number as f64 + rng.unit()) * itinerary.headway,
                    walk: itinerary.length() / (itinerary.speed * rng.between(PACES[0], PACES[1])),
                    stay: rng.between(stays[0], stays[1]),
                    here: None,
                    next: None,
                    was_lost: false,
                    last_missed: f64::MIN,
                };
                // One who is just leaving cannot wait for the round.
                let is_leaving = (walker.departure - sight.seconds).abs() < 3.0 * ROUND;
                if is_leaving { self.near.push(walker) } else { self.far.push(walker) }
            }
        }
    }
}

impl Walker {
    /// Metres from home, which are 0 before they leave and after they are back.
    #[inline]
    fn distance(&self, seconds: f64) -> f32 {
        let out = seconds - self.departure;
        let from_the_nearer_end = out.min(2.0 * self.walk + self.stay - out);
        ((from_the_nearer_end / self.walk).clamp(0.0, 1.0) * self.length) as f32
    }

    /// No new way is looked for once `steering` has done so much `work`.
    #[inline]
    fn actor(
        &mut self,
        itinerary: &Itinerary,
        sight: &Sight,
        steering: &mut Steering<'_>,
        work: usize,
    ) -> Option<Actor> {
        /// Metres before the end of a stretch at which the next is looked for.
        const FORESIGHT: f32 = 4.0;
        let distance = self.distance(sight.seconds);
        let length = self.length as f32;
        let is_returning = sight.seconds > self.departure + self.walk + self.stay;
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
        let Stride { span, track } = self.here.as_mut()?;
        let [behind, ahead] = match [distance - span.start, span.end - distance] {
            [from_home, to_the_goal] if is_returning => [to_the_goal, from_home],
            outward => outward,
        };
        let beyond = if is_returning { span.start - 0.01 } else { span.end + 0.01 };
        if ahead < FORESIGHT && self.next.is_none() && (0.0..length).contains(&beyond) {
            self.next = stretch_at(beyond).map(Box::new);
        }

        let (position, outward) = track.as_mut()?.at((distance - span.start) / (span.end - span.start));
        let mut room = distance.min(if self.manner == Stay::Indoors { length - distance } else { FADE });
        if self.next.as_ref().is_some_and(|next| next.track.is_none()) {
            room = room.min(ahead);
        }
        if self.was_lost {
            room = room.min(behind);
        }
        let returned = if sight.is_still { 1.0 } else { ((sight.seconds - self.last_missed).abs() / RETURN).min(1.0) };
        let is_there = distance >= length;
        Some(Actor {
            figurine: if is_there && self.manner == Stay::Sitting { Figurine::Sitter } else { Figurine::Walker },
            id: self.id,
            position,
            heading: if is_returning || is_there { -outward } else { outward },
            travelled: (!is_there).then_some(distance),
            presence: sight.presence_at(position).min(room / FADE).min(returned as f32),
        })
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
