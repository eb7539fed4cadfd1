//! People and traffic, from the layout and the time. Nothing in the world knows of them, and nothing of them is stored.
//!
//! A `Plan` holds what the layout decides: each resident's walks, the lanes, the flows, the buses' runs, and the parking bays.
//! `Life` reads it at a moment, and sets each `Actor` on the blocks that are loaded. Where a walker is follows from the time.
//! So does each vehicle's `trip`, with its streets and its schedule. A `fleet` drives those near the viewer, so that they give way.

mod bays;
mod claims;
mod conflicts;
mod crossing_use;
mod crossings;
mod crowd;
mod driver;
mod fleet;
mod glide;
mod ground;
mod itinerary;
mod kerbs;
mod lane_choice;
mod lanes;
mod lights;
mod markings;
mod model;
mod network;
mod plan;
mod roster;
mod services;
mod sidestep;
mod signals;
mod signs;
mod steering;
mod stream;
mod streets;
mod traffic;
mod trip;
mod walker;

use std::sync::Arc;
use std::time::Duration;

use borough_space::Bounds;
use borough_space::work::{Budget, Clock, Task, finish};
use borough_town::planning::Town;
use borough_town::scenario::{Scenario, Transit};
use borough_voxels::world::World;
use crowd::Crowd;
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use ground::LoadedGround;
use model::TransportModel;
use plan::{Place, Plan};
use sidestep::Sidesteps;
use traffic::Traffic;

/// Metres inside the range over which actors fade.
const RIM: f64 = 24.0;

/// What an actor is drawn as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is what its name says")]
pub enum Figurine {
    Walker,
    Sitter,
    Cyclist,
    Car,
    Van,
    Bus,
    RedLight,
    GreenLight,
    /// A traffic light where the blocks have found no room for one.
    Signal,
    /// One of its three sections.
    Tram,
    /// The sign at a stop.
    Board,
    /// Of the number on a bus, and of the departures on a board.
    LargeDot,
    SmallDot,
}

/// A person, a vehicle, a sign, or the lamp that is on in a traffic light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Actor {
    /// What it is.
    pub figurine: Figurine,
    /// A hash that stays with it, and decides its build and its colours.
    pub id: u64,
    /// The middle of its foot.
    pub position: DVec3,
    /// The unit vector that it faces along.
    pub heading: Vec3,
    /// The metres that it has come, which move its legs. `None` for one that stands or is parked.
    pub travelled: Option<f32>,
    /// From 0 to 1, as it comes out of a door or into range.
    pub presence: f32,
}

/// Where and when actors are wanted.
#[derive(Clone, Copy, Debug)]
pub struct Sight {
    /// As (x, z).
    pub centre: DVec2,
    /// In metres, up to [`Sight::MAX_RANGE`].
    pub range: f64,
    /// The solar time, which decides how many are about.
    pub hour: f64,
    /// What moves them, and the timetable's clock. It runs at real speed, however fast the day passes.
    pub seconds: f64,
    /// Whether it stands alone, so that no work may be put off to the next frame.
    pub is_still: bool,
}

impl Sight {
    /// The farthest that a plan reaches from wherever it is in force.
    pub const MAX_RANGE: f64 = 400.0;

    /// The one that a picture of this hour has.
    pub fn still(centre: DVec2, range: f64, hour: f64) -> Self {
        Self { centre, range, hour, seconds: hour * 3600.0, is_still: true }
    }

    /// Whether those who were out in an earlier one go on. A leap of time is the player's doing, and the whole town may change with it.
    fn follows(&self, earlier: &Self) -> bool {
        /// In hours.
        const LEAP: f64 = 0.2;
        let has_leapt = (self.hour - earlier.hour).rem_euclid(24.0) > LEAP;
        !self.is_still && !has_leapt && (0.0..fleet::WARM_UP).contains(&(self.seconds - earlier.seconds))
    }

    /// Whether any of a vehicle may be in range that has a part at (x, z).
    fn may_see(&self, point: DVec2) -> bool {
        /// In metres: a tram.
        const LONGEST: f64 = 21.0;
        point.distance_squared(self.centre) < (self.range + LONGEST) * (self.range + LONGEST)
    }

    /// How much of something at `position` shows: 0 beyond the range.
    #[inline]
    fn presence_at(&self, position: DVec3) -> f32 {
        let squared = position.xz().distance_squared(self.centre);
        let inner = (self.range - RIM).max(0.0);
        if squared < inner * inner { 1.0 } else { ((self.range - squared.sqrt()) / RIM).clamp(0.0, 1.0) as f32 }
    }
}

/// The people and the traffic of a world.
#[derive(Default)]
pub struct Life {
    /// Open country has none.
    cast: Option<(Crowd, Traffic)>,
    sidesteps: Sidesteps,
    is_ready: bool,
    /// The walkers of this one are gathered unseen until they can take over without a blink.
    next: Option<Plan>,
    /// The agency's timetable, which no world keeps.
    transit: Option<Transit>,
    /// What the latest plan is for, whether or not it is ready.
    subject: Option<(Scenario, Place)>,
    planning: Option<Task<Option<Plan>>>,
    /// The edits that it has heard of, as a mark of the journal; and the drawing whose blocks it last stood on.
    edits: u64,
    staged: Option<Scenario>,
    last: Option<Sight>,
}

impl Life {
    /// One whose buses run to an agency's timetable.
    pub fn with_transit(transit: Option<Transit>) -> Self {
        Self { transit, ..Self::default() }
    }

    /// Planned around `centre`, however long that takes.
    pub fn around(world: &World, centre: DVec2) -> Self {
        let mut town = Town::clone(world.planned());
        let place = Place::of(centre);
        let mut life = Self {
            subject: Some((town.scenario().clone(), place)),
            ..Self::with_transit(town.scenario().transit().cloned())
        };
        life.adopt(finish(async |budget| Plan::new(&mut town, life.transit.as_ref(), None, place, budget).await));
        life
    }

    /// Works toward the plan for a viewer at `centre`: on a worker if it has any, and else for `allowance`.
    pub fn keep_up(&mut self, world: &World, centre: DVec2, has_workers: bool, clock: &dyn Clock, allowance: Duration) {
        let scenario = world.planned().scenario();
        let is_current = self.subject.as_ref().is_some_and(|(own, place)| own == scenario && place.serves(centre));
        // A stroke is planned once, by loading.
        if !is_current && world.plan_at(centre).is_some() {
            let mut town = Town::clone(world.planned());
            let place = Place::of(centre);
            self.subject = Some((scenario.clone(), place));
            let transit = self.transit.clone();
            let model = self.model().cloned();
            self.planning = Some(Task::start(has_workers, async move |budget: &Budget| {
                let plan = Plan::new(&mut town, transit.as_ref(), model, place, budget).await;
                town.free(budget).await;
                plan
            }));
        }
        if let Some(plan) = self.planning.as_mut().and_then(|planning| planning.advance(clock, allowance)) {
            self.planning = None;
            self.adopt(plan);
        }
    }

    /// Whether it has a plan to show.
    pub fn is_ready(&self) -> bool {
        self.is_ready
    }

    /// The line of the bus or the tram with this id, and where it goes. After its last stop it has none.
    pub fn service_of(&self, id: u64) -> Option<[&str; 2]> {
        self.cast.as_ref()?.1.service_of(id)
    }

    /// Where the stops of the timetable lie, as far as it is planned.
    pub fn stops(&self) -> impl Iterator<Item = DVec2> {
        self.model().into_iter().flat_map(|model| &model.timetable.stops).map(|stop| stop.at)
    }

    /// Replaces `actors` with all who are in sight, and whose ground is loaded.
    pub fn gather(&mut self, world: &World, sight: Sight, actors: &mut Vec<Actor>) {
        let sight = Sight { range: sight.range.min(Sight::MAX_RANGE), ..sight };
        let starts_anew = self.last.replace(sight).is_none_or(|last| !sight.follows(&last));
        if let Some(Plan { crowd, .. }) = self.next.as_mut().filter(|_| !starts_anew) {
            crowd.gather(world, &sight, actors);
        }
        actors.clear();
        if let Some(Plan { crowd, scene }) = self.next.take_if(|next| starts_anew || next.crowd.has_settled(&sight)) {
            // A viewer who has left the last plan far behind has none of its vehicles around.
            let earlier =
                self.cast.take().map(|(_, traffic)| traffic).filter(|it| it.streets.bounds.contains(sight.centre));
            self.cast = Some((crowd, Traffic::new(scene, earlier)));
        }
        let Some((crowd, traffic)) = &mut self.cast else { return };
        let edits = world.journal.since(std::mem::replace(&mut self.edits, world.journal.mark()));
        let built = edits.iter().map(|fill| fill.from.chunk().bounds().union(fill.to.chunk().bounds()));
        let mut changed = built.reduce(Bounds::union);
        if self.staged.as_ref() != Some(world.planned().scenario()) {
            self.staged = Some(world.planned().scenario().clone());
            changed = Some(Bounds::EVERYWHERE);
        }
        if let Some(bounds) = changed {
            crowd.forget_ground(bounds);
            traffic.forget_ground(bounds);
            if let Some(Plan { crowd, .. }) = &mut self.next {
                crowd.forget_ground(bounds);
            }
        }
        if starts_anew {
            crowd.forget_who_is_out();
            traffic.forget_who_is_out();
            self.sidesteps = Sidesteps::default();
        }
        let ground = LoadedGround::of(world);
        crowd.gather(world, &sight, actors);
        let sweeps = traffic.gather(&ground, &sight, crowd.crossing_use(), actors);
        self.sidesteps.apply(actors, &sweeps, &ground, &sight);
    }

    /// What the latest plan was made from.
    fn model(&self) -> Option<&Arc<TransportModel>> {
        let next = self.next.as_ref().map(|plan| &plan.scene.streets.model);
        next.or(self.cast.as_ref().map(|(_, traffic)| &traffic.streets.model))
    }

    fn adopt(&mut self, plan: Option<Plan>) {
        self.is_ready = true;
        self.next = None;
        match plan {
            Some(plan) if self.cast.is_some() => self.next = Some(plan),
            plan => self.cast = plan.map(|Plan { crowd, scene }| (crowd, Traffic::new(scene, None))),
        }
    }
}

/// How busy a town is, from 0 to 1, at each full hour. It is a guess at a working day.
const BUSTLE: [f64; 24] = [
    0.12, 0.06, 0.04, 0.03, 0.04, 0.1, 0.3, 0.7, 1.0, 0.85, 0.75, 0.8, 0.9, 0.85, 0.8, 0.85, 0.95, 1.0, 0.9, 0.7, 0.55,
    0.4, 0.3, 0.2,
];

fn bustle(hour: f64) -> f64 {
    borough_space::lerp(BUSTLE[hour as usize % 24], BUSTLE[(hour as usize + 1) % 24], hour.fract())
}
