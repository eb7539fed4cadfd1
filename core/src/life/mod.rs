//! People and traffic, from the layout and the time. Nothing in the world knows of them, and nothing of them is stored.
//!
//! A `Plan` holds what the layout decides: each resident's walks, the lanes with their flows, the buses' runs, and the parking
//! bays. `Life` reads it at a moment, and sets each `Actor` on the blocks that are loaded. Walkers are a function of the time.
//! Vehicles are driven, in a `fleet` that starts from the flows and the timetable some seconds before the first frame.

mod bays;
mod claims;
mod conflicts;
mod crossings;
mod crowd;
mod driver;
mod fleet;
mod ground;
mod itinerary;
mod lanes;
mod model;
mod network;
mod plan;
mod services;
mod signs;
mod steering;
mod streets;
mod traffic;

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
use plan::Plan;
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
    cast: Option<(Crowd, Traffic)>,
    /// The agency's timetable, which no world keeps; and what the latest plan was made from.
    transit: Option<Transit>,
    model: Option<Arc<TransportModel>>,
    /// What the latest plan is for, whether or not it is ready.
    subject: Option<(Scenario, DVec2)>,
    planning: Option<Task<Plan>>,
    /// The edits that it has heard of, as a mark of the journal; and the drawing whose blocks it last stood on.
    edits: u64,
    staged: Option<Scenario>,
    /// The hour of the last sight.
    hour: f64,
}

impl Life {
    /// One whose buses run to an agency's timetable.
    pub fn with_transit(transit: Option<Transit>) -> Self {
        Self { transit, ..Self::default() }
    }

    /// Planned around `centre`, however long that takes.
    pub fn around(world: &World, centre: DVec2) -> Self {
        let mut town = Town::clone(world.planned());
        let centre = Plan::centre_for(centre);
        let mut life = Self {
            subject: Some((town.scenario().clone(), centre)),
            ..Self::with_transit(town.scenario().transit().cloned())
        };
        life.adopt(finish(async |budget| Plan::new(&mut town, life.transit.as_ref(), None, centre, budget).await));
        life
    }

    /// Works toward the plan for a viewer at `centre`: on a worker if it has any, and else for `allowance`.
    pub fn keep_up(&mut self, world: &World, centre: DVec2, has_workers: bool, clock: &dyn Clock, allowance: Duration) {
        let scenario = world.planned().scenario();
        let is_current =
            self.subject.as_ref().is_some_and(|(own, middle)| own == scenario && Plan::serves(*middle, centre));
        // A stroke is planned once, by loading.
        if !is_current && world.plan_at(centre).is_some() {
            let mut town = Town::clone(world.planned());
            let centre = Plan::centre_for(centre);
            self.subject = Some((scenario.clone(), centre));
            let transit = self.transit.clone();
            let model = self.model.clone();
            self.planning = Some(Task::start(has_workers, async move |budget: &Budget| {
                let plan = Plan::new(&mut town, transit.as_ref(), model, centre, budget).await;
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
        self.cast.is_some()
    }

    /// The line of the bus or the tram with this id, and where it goes.
    pub fn service_of(&self, id: u64) -> Option<[&str; 2]> {
        self.cast.as_ref()?.1.service_of(id)
    }

    /// Where the stops of the timetable lie, as far as it is planned.
    pub fn stops(&self) -> impl Iterator<Item = DVec2> {
        self.model.iter().flat_map(|model| &model.timetable.stops).map(|stop| stop.at)
    }

    /// Replaces `actors` with all who are in sight, and whose ground is loaded.
    pub fn gather(&mut self, world: &World, sight: Sight, actors: &mut Vec<Actor>) {
        /// A step of more hours than this is the player's doing, and the whole town may change with it.
        const LEAP: f64 = 0.2;

        actors.clear();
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
        }
        let passed = (sight.hour - std::mem::replace(&mut self.hour, sight.hour)).rem_euclid(24.0);
        if passed > LEAP || sight.is_still {
            crowd.forget_who_is_out();
            traffic.forget_who_is_out();
        }
        let ground = LoadedGround::of(world);
        let sight = Sight { range: sight.range.min(Sight::MAX_RANGE), ..sight };
        crowd.gather(world, &sight, actors);
        traffic.gather(&ground, &sight, actors);
    }

    fn adopt(&mut self, plan: Plan) {
        let crowd = Crowd::new(plan.itineraries, plan.crossings);
        let earlier = self.cast.take().map(|(_, traffic)| traffic);
        self.cast = Some((crowd, Traffic::new(plan.streets, plan.boards, plan.bays, earlier)));
        self.model = plan.model;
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
