//! The walkers who are out at a moment.

use std::sync::Arc;

use borough_space::Bounds;
use borough_space::work::Budget;
use borough_voxels::world::World;
use glam::{DVec2, Vec3Swizzles};

use super::crossing_use::CrossingUse;
use super::glide::Glide;
use super::ground::LoadedGround;
use super::itinerary::Itinerary;
use super::model::TransportModel;
use super::steering::{Landmarks, Steering};
use super::walker::Walker;
use super::{Actor, Sight, bustle, fleet};

/// Seconds in which every itinerary and every far walker is looked at once.
const ROUND: f64 = 1.0;
/// Metres beyond the range at which a walker counts as near.
const MARGIN: f64 = 30.0;
/// Columns that steering may look at for each second of play: about a quarter of a millisecond at 60 Hz.
const WORK: f64 = 90_000.0;
/// The shortest and the longest frame that it is granted for, in seconds.
const FRAMES: [f64; 2] = [1.0 / 60.0, 0.25];
/// Departures that may be looked at for each second of play, until all who are out have been found: about 3 ms at 60 Hz.
const CALLS: f64 = 240_000.0;
/// Seconds in which the walkers then fade in, and after which most have their way.
const DAWNING: f64 = 0.7;
const SETTLING: f64 = 2.0;
/// Seconds before they leave home at which walkers are called up, so that drivers know of them in time.
const NOTICE: f64 = 12.0;
/// Seconds for which it is kept when they were on crossings: what vehicles play before a first frame, and some to spare.
const MEMORY: f64 = fleet::WARM_UP + 30.0;
/// With more walkers than this in a second, a crossing may not be free for a minute. They then let vehicles by in turns.
const CROWDED: f64 = 0.06;

pub(super) struct Crowd {
    itineraries: Vec<Itinerary>,
    landmarks: Landmarks,
    model: Arc<TransportModel>,
    /// For each of the model's crossings, the walkers in a second of the busiest hour.
    footfall: Vec<f64>,
    crossing_use: CrossingUse,
    /// For each itinerary, the first departure that has not been called up.
    uncalled: Vec<i64>,
    /// How many itineraries have been called up at all, and the last second at which that was not all of them.
    begun: usize,
    last_missed: f64,
    near: Vec<Near>,
    far: Vec<Walker>,
    /// When and where the last sight was, and how much of the current round has been done.
    last: Option<(f64, DVec2)>,
    progress: f64,
}

/// A walker who may be in sight. All that a frame seldom reads is boxed, so that thousands fit into the processor's cache.
struct Near {
    glide: Option<Glide>,
    walker: Box<Walker>,
}

impl From<Walker> for Near {
    fn from(walker: Walker) -> Self {
        Self { glide: None, walker: Box::new(walker) }
    }
}

impl Crowd {
    pub(super) async fn new(
        itineraries: Vec<Itinerary>,
        landmarks: Landmarks,
        model: Arc<TransportModel>,
        budget: &Budget,
    ) -> Self {
        let mut footfall = vec![0.0; model.crossings.all.len()];
        for itinerary in &itineraries {
            for passage in &itinerary.passages {
                footfall[passage.crossing as usize] += 2.0 / itinerary.headway;
            }
            budget.spend(50).await;
        }
        Self {
            uncalled: vec![i64::MIN; itineraries.len()],
            itineraries,
            landmarks,
            model,
            footfall,
            crossing_use: CrossingUse::default(),
            begun: 0,
            last_missed: f64::MIN,
            near: Vec::new(),
            far: Vec::new(),
            last: None,
            progress: 0.0,
        }
    }

    pub(super) fn forget_who_is_out(&mut self) {
        self.uncalled.fill(i64::MIN);
        self.begun = 0;
        self.last_missed = f64::MIN;
        self.near = Vec::new();
        self.far = Vec::new();
        self.crossing_use = CrossingUse::default();
        self.last = None;
    }

    pub(super) fn forget_ground(&mut self, changed: Bounds) {
        for Near { glide, walker } in &mut self.near {
            *glide = None;
            walker.forget_ground(changed);
        }
    }

    /// When walkers are on the crossings. `None` until all who are out have been found.
    pub(super) fn crossing_use(&self) -> Option<&CrossingUse> {
        (self.begun == self.itineraries.len()).then_some(&self.crossing_use)
    }

    /// Whether it has been gathered for so long that nobody who is in sight is still missing.
    pub(super) fn has_settled(&self, sight: &Sight) -> bool {
        self.crossing_use().is_some() && sight.seconds > self.last_missed + SETTLING
    }

    pub(super) fn gather(&mut self, world: &World, sight: &Sight, actors: &mut Vec<Actor>) {
        let frame = self.last.map_or(0.0, |(seconds, _)| sight.seconds - seconds).clamp(FRAMES[0], FRAMES[1]);
        let [work, mut calls] =
            [WORK, CALLS].map(|rate| if sight.is_still { usize::MAX } else { (rate * frame) as usize });
        while self.begun < self.itineraries.len() && calls > 0 {
            calls = calls.saturating_sub(1 + self.call_up(self.begun, sight));
            self.begun += 1;
            self.last_missed = if sight.is_still { f64::MIN } else { sight.seconds };
        }
        if self.crossing_use().is_none() {
            return;
        }
        self.do_the_round(sight);
        let dawn = ((sight.seconds - self.last_missed) / DAWNING).min(1.0) as f32;
        let mut steering = Steering::new(LoadedGround::of(world), &self.landmarks);
        for Near { glide, walker } in &mut self.near {
            if !glide.as_ref().is_some_and(|glide| glide.holds_at(sight)) {
                *glide = walker.glide(&self.itineraries[walker.itinerary], sight, &mut steering, work);
            }
            let actor = glide.as_ref().map(|glide| glide.actor_at(sight));
            let actor = actor.map(|actor| Actor { presence: actor.presence.min(dawn), ..actor });
            actors.extend(actor.filter(|actor| actor.presence > 0.0));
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
        if to >= 1.0 {
            self.crossing_use.forget_before(sight.seconds - MEMORY);
        }
        let share_of = |count: usize| {
            ((from * count as f64) as usize..(to * count as f64) as usize).take(count).map(move |it| it % count)
        };
        for index in share_of(self.itineraries.len()) {
            self.call_up(index, sight);
        }
        let Self { itineraries, near, far, .. } = self;
        let is_near = |walker: &mut Walker, margin: f64| {
            walker.away(&itineraries[walker.itinerary], sight) < sight.range + margin
        };
        // From the back, so that a removal moves nobody who is still to be looked at.
        let backward = |count: usize| {
            let mut indices: Vec<usize> = share_of(count).collect();
            indices.sort_unstable();
            indices.into_iter().rev()
        };
        for index in backward(far.len()) {
            if far[index].is_home(sight.seconds) || is_near(&mut far[index], MARGIN) {
                near.push(far.swap_remove(index).into());
            }
        }
        for index in backward(near.len()) {
            let Near { glide, walker } = &mut near[index];
            let is_in_range = |glide: &Glide| glide.actor.position.xz().distance(sight.centre) < sight.range;
            if glide.as_ref().is_some_and(|glide| glide.holds_at(sight) && is_in_range(glide)) {
                continue;
            }
            if walker.is_home(sight.seconds) {
                near.swap_remove(index);
            } else if !is_near(walker, 1.5 * MARGIN) {
                walker.forget_ground(Bounds::EVERYWHERE);
                far.push(*near.swap_remove(index).walker);
            }
        }
    }

    /// Whether somebody sets out is settled by the hour at which they are called up, so that nobody vanishes on the way.
    /// Gives the number of departures that it looked at.
    fn call_up(&mut self, index: usize, sight: &Sight) -> usize {
        let itinerary = &self.itineraries[index];
        if itinerary.bounds.distance_to(sight.centre) > sight.range + fleet::MARGIN {
            return 0;
        }
        let since = sight.seconds - MEMORY;
        let [first, last] = [since - Walker::longest_on(itinerary), sight.seconds + NOTICE]
            .map(|second| (second / itinerary.headway).floor() as i64);
        let uncalled = std::mem::replace(&mut self.uncalled[index], last + 1);
        let busy = bustle(sight.hour);
        let turn_at = |place: u32| {
            let crossing = &self.model.crossings.all[place as usize];
            (crossing.lights.is_some() || busy * self.footfall[place as usize] > CROWDED)
                .then_some(crossing.walkers_turn)
        };
        for number in first.max(uncalled)..=last {
            let mut rng = itinerary.rng.with(number as u64);
            if rng.happens(busy) {
                let mut walker = Walker::new(index, itinerary, number, rng);
                walker.time_crossings(itinerary, turn_at, since, &mut self.crossing_use);
                // One who is just leaving cannot wait for the round.
                if (walker.departure - sight.seconds).abs() < 3.0 * ROUND {
                    self.near.push(walker.into());
                } else if !walker.is_home(sight.seconds) {
                    self.far.push(walker);
                }
            }
        }
        (last + 1 - first.max(uncalled)).max(0) as usize
    }
}
