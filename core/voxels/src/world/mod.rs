//! The simulation and the pipeline, joined: a world that loads itself around its player.

#[cfg(test)]
mod fine_tests;
mod journal;
mod landmark;
mod loading;
mod outlook;
mod setup;
#[cfg(test)]
mod shell_tests;
mod spawn;
#[cfg(test)]
mod tests;
mod view;

use std::sync::Arc;

use borough_space::work::VirtualClock;
use borough_space::{BlockPos, ChunkPos, MegachunkPos, WORLD_REACH};
use borough_town::scenario::Scenario;
use glam::{DVec2, DVec3, Vec3Swizzles};
pub(crate) use journal::Journal;
pub use loading::Loaded;
pub use setup::{Loading, Setup};
use view::BlockView;

use crate::atlas::Atlas;
use crate::blocks::{Block, Fill};
use crate::pipeline::{Demand, MeshChange, Scheduler};
use crate::plan::MegachunkPlan;
use crate::simulation::{
    Input, Inventory, Mode, Player, Shaft, Solver, State, Target, Terrain, Tick, has_a_shell_between, pick,
    room_beside_shells, way_past_shells,
};

/// A world with a player in it. [`World::step`] plays it, and [`World::load`] gives loading its share of each frame.
pub struct World {
    /// That of the last tick. The scheduler may already be loading another, for a tick that is waiting.
    scenario: Arc<Scenario>,
    scheduler: Scheduler,
    state: State,
    pub journal: Journal,
    /// The mark up to which it has been given out as news.
    told: u64,
    pub restored: Vec<Fill>,
    /// Changes to meshes that came about outside [`World::load`], for its next call.
    undelivered: Vec<MeshChange>,
}

/// What a save has to hear.
pub(crate) struct PendingChanges {
    /// With only the edits made since the last news.
    pub setup: Setup,
    /// The plans under those edits, which spares making them again.
    pub(crate) plans: Vec<Arc<MegachunkPlan>>,
}

impl World {
    /// A world in which nothing is loaded yet.
    pub fn new(setup: Setup, loading: Loading) -> Self {
        let mut scheduler = Scheduler::new(setup.atlas(), Demand::disc(0.0), loading.threads, loading.radius.is_some());
        let Setup { scenario, fills, mut player, spawn_near, inventory, solver, restored } = setup;
        if let Some(point) = spawn_near {
            player.position = spawn::near(&mut scheduler.atlas, point);
        }
        let state = State::new(player, inventory, solver);
        let journal = fills.into_iter().collect();
        let mut world = Self { scenario, scheduler, state, journal, told: 0, restored, undelivered: Vec::new() };
        world.set_ranges(loading);
        world
    }

    /// Changes how far meshes, light and the far view reach. The threads stay, and so does whether there are meshes.
    pub fn set_ranges(&mut self, loading: Loading) {
        let radius = loading.radius.unwrap_or(0.0).clamp(0.0, Loading::MAX_RADIUS);
        self.scheduler.set_ranges(
            radius,
            loading.light_reach,
            loading.fine,
            loading.far.clamp(0.0, Loading::MAX_FAR),
            loading.schedule,
        );
        self.centre_on(self.state.player.position.xz());
    }

    /// Plays one tick. If it needs a chunk that is not loaded, it leaves [`World::setup`] as it was and gives `None`:
    /// [`World::load`] then makes that chunk first, and the same input should be offered again.
    pub fn step(&mut self, input: &Input) -> Option<Tick> {
        let scenario = input.scenario.as_ref().unwrap_or(&self.scenario).clone();
        if *self.scheduler.atlas.scenario() != *scenario {
            // Restored chunks go with their scenario, wherever they lie.
            self.scheduler.set_atlas(self.setup().with_scenario(scenario.clone()).atlas(), self.restored.is_empty());
        }
        let view = self.view();
        let (state, tick) = self.state.after(input, scenario.parameters(), &view);
        let missing = view.missing();
        let is_whole = missing.is_empty();
        self.scheduler.set_urgent(missing);
        if !is_whole {
            return None;
        }
        if scenario != self.scenario {
            self.scenario = scenario;
            self.restored = Vec::new();
        }
        self.state = state;
        for fill in tick.changes() {
            self.journal.add(fill);
            self.scheduler.edit(fill);
        }
        self.centre_on(state.player.position.xz());
        Some(tick)
    }

    /// Plays one tick, waiting for any chunk that it needs.
    pub fn step_and_wait(&mut self, input: &Input) -> Tick {
        loop {
            if let Some(tick) = self.step(input) {
                return tick;
            }
            self.wait_for_urgent_chunks();
        }
    }

    /// What the next tick would do with another solver, if its chunks are loaded. It changes nothing.
    pub fn rehearse(&self, input: &Input, solver: Solver) -> Option<Tick> {
        let view = self.view();
        let (_, tick) = State { solver, ..self.state }.after(input, self.scenario.parameters(), &view);
        view.missing().is_empty().then_some(tick)
    }

    /// A loaded block whose solid part overlaps the player's box.
    pub fn block_in_the_player(&self) -> Option<BlockPos> {
        self.state.overlapped(self.scenario.parameters(), &self.view())
    }

    /// The least and the greatest corner of that box.
    pub fn player_box(&self) -> [DVec3; 2] {
        let feet = self.state.player.position;
        let p = self.scenario.parameters();
        let half = DVec3::new(p.player_width, 0.0, p.player_width) / 2.0;
        [feet - half, feet + half.with_y(p.player_height)]
    }

    /// The player now.
    pub fn player(&self) -> &Player {
        &self.state.player
    }

    /// What the player carries.
    pub fn inventory(&self) -> &Inventory {
        &self.state.inventory
    }

    /// The scenario of the last tick.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// What the place at (x, z) is called, as far as that is known yet.
    pub fn name_at(&self, point: DVec2) -> Option<String> {
        let plan = self.plan_at(point);
        let town = self.scenario().basemap().filter(|_| plan.is_none_or(|plan| !plan.is_redrawn(point)));
        town.and_then(|town| town.name_at(point)).or_else(|| plan?.name_at(point))
    }

    /// Its atlas, as far as loading has planned it.
    pub fn planned(&self) -> &Atlas {
        &self.scheduler.atlas
    }

    /// The plan that holds (x, z), if loading has made it.
    pub fn plan_at(&self, point: DVec2) -> Option<&Arc<MegachunkPlan>> {
        self.scheduler.atlas.planned(MegachunkPos::containing(point))
    }

    /// The plans under this world. What is planned through it is not planned again by loading. An edit to it shows
    /// only in its own [`Atlas::chunk`]: nothing but [`World::step`] changes the world.
    pub fn atlas(&mut self) -> &mut Atlas {
        &mut self.scheduler.atlas
    }

    /// From the feet to the eyes, in metres.
    pub fn eye_height(&self) -> f64 {
        State::eye_height(self.scenario.parameters())
    }

    /// The player's speed of flight, in m/s.
    pub fn fly_speed(&self) -> f64 {
        self.state.player.fly_speed.unwrap_or(self.scenario.parameters().fly_speed)
    }

    /// The setup from which a new world would go on exactly as this one does.
    pub fn setup(&self) -> Setup {
        Setup { fills: self.journal.since(0), restored: self.restored.clone(), ..self.unedited_setup() }
    }

    /// The feet's position on the open ground nearest to (x, z). This plans what it needs, which can take some frames' time.
    pub fn open_ground_near(&mut self, point: DVec2) -> DVec3 {
        spawn::near(&mut self.scheduler.atlas, point)
    }

    /// The yaw nearest to `yaw` in which no building stands close before somebody at (x, z).
    pub fn open_outlook(&mut self, from: DVec2, yaw: f64) -> f64 {
        const FAR_ENOUGH: u32 = 30;
        let turns = (0..=12).flat_map(|steps| [15.0, -15.0].map(|step| yaw + step * f64::from(steps)));
        let sight = |&yaw: &f64| {
            let heading = Player { yaw, ..Player::default() }.heading();
            std::cmp::Reverse(spawn::clear_sight(&mut self.scheduler.atlas, from, heading, FAR_ENOUGH))
        };
        turns.min_by_key(sight).unwrap_or(yaw).rem_euclid(360.0)
    }

    /// A block, if its chunk is loaded. In a room of a world with fittings, that takes the chunk's interiors too,
    /// which are made only near the player.
    pub fn block(&self, at: BlockPos) -> Option<Block> {
        self.scheduler.chunk(at.chunk()).filter(|chunk| !chunk.is_bare_at(at)).map(|chunk| chunk.block(at))
    }

    /// Whether the ground of a loaded block is smooth, and so lies only near the block's top.
    pub fn is_smooth(&self, at: BlockPos) -> bool {
        self.view().block_and_surface(at).1.is_some()
    }

    /// Whether a loaded block is hidden, since a smooth wall, roof or barrier is seen and touched in its place.
    pub fn is_behind_a_shell(&self, at: BlockPos) -> bool {
        self.view().hides(at)
    }

    /// The nearest place within half a metre of `feet` at which no shell is in a walker's way. It loads what it needs.
    pub fn room_beside_shells(&mut self, feet: DVec3) -> Option<DVec3> {
        let scenario = self.scenario.clone();
        self.when_loaded(|view| room_beside_shells(feet, scenario.parameters(), view))
    }

    /// The points that lead a walker round any shells, between two places a stride apart. It loads what it needs.
    pub fn way_past_shells(&mut self, from: DVec3, to: DVec3) -> Option<Vec<DVec2>> {
        let scenario = self.scenario.clone();
        self.when_loaded(|view| way_past_shells(from, to, scenario.parameters(), view))
    }

    /// Whether the straight line between two points passes through a shell. It loads what it needs.
    pub fn has_a_shell_between(&mut self, from: DVec3, to: DVec3) -> bool {
        self.when_loaded(|view| has_a_shell_between(from, to, view))
    }

    fn when_loaded<T>(&mut self, read: impl Fn(&BlockView<'_>) -> T) -> T {
        loop {
            let view = self.view();
            let found = read(&view);
            let missing = view.missing();
            if missing.is_empty() {
                return found;
            }
            self.scheduler.set_urgent(missing);
            self.wait_for_urgent_chunks();
        }
    }

    /// Whether jumping and crouching would now work a lift.
    pub fn is_in_a_lift(&self) -> bool {
        self.state.player.mode == Mode::Walk && Shaft::around(self.state.player.position, &self.view()).is_some()
    }

    /// Whether a point lies in loaded water.
    pub fn is_under_water(&self, point: DVec3) -> bool {
        self.view().block(BlockPos::containing(point)) == Block::WATER
    }

    /// Whether a point lies within the shell of a building, or so near one that its doors stand open.
    pub fn is_indoors(&self, point: DVec3) -> bool {
        /// In metres.
        const DOORSTEP: f64 = 3.0;
        let plan = self.scheduler.atlas.planned(borough_space::MegachunkPos::containing(point.xz()));
        plan.into_iter().flat_map(|plan| &plan.houses).map(|house| house.building()).any(|building| {
            let is_near = building.bounds().grown(DOORSTEP).contains(point.xz()) && point.y < building.summit().into();
            is_near && (building.contains(point.xz()) || building.door_point().distance(point.xz()) < DOORSTEP)
        })
    }

    /// A block, after loading its chunk if need be.
    pub fn block_and_wait(&mut self, at: BlockPos) -> Block {
        loop {
            if let Some(block) = self.block(at) {
                return block;
            }
            self.scheduler.set_urgent(vec![at.chunk()]);
            self.wait_for_urgent_chunks();
        }
    }

    /// The fills that would make a box as it is now, after loading its chunks if need be.
    pub fn copy(&mut self, a: BlockPos, b: BlockPos) -> Vec<Fill> {
        Fill::rows(Fill::new(a, b, Block::AIR).positions().map(|at| (at, self.block_and_wait(at))))
    }

    /// The block that breaking would take.
    pub fn target(&self) -> Option<Target> {
        self.state.target(self.scenario.parameters(), &self.view())
    }

    /// The first loaded, solid block along any ray, such as one through a cursor, within `reach` metres.
    pub fn pick(&self, origin: DVec3, direction: DVec3, reach: f64) -> Option<Target> {
        let is_near = origin.abs().max_element() < 1.1 * f64::from(WORLD_REACH);
        is_near.then(|| pick(&self.view(), origin, direction, reach.min(8.0 * Loading::MAX_RADIUS))).flatten()
    }

    pub fn chunk(&self, at: ChunkPos) -> Option<&crate::blocks::Chunk> {
        self.scheduler.chunk(at).map(|chunk| &**chunk)
    }

    pub(crate) fn take_news(&mut self) -> PendingChanges {
        let fills = self.journal.since(std::mem::replace(&mut self.told, self.journal.mark()));
        let atlas = Some(&self.scheduler.atlas).filter(|atlas| *atlas.scenario() == *self.scenario);
        let plans = fills.iter().filter_map(|fill| atlas?.planned(fill.from.chunk().megachunk()).cloned());
        PendingChanges { plans: plans.collect(), setup: Setup { fills, ..self.unedited_setup() } }
    }

    pub(crate) fn unedited_setup(&self) -> Setup {
        let State { player, inventory, solver, .. } = self.state;
        let (fills, restored) = Default::default();
        Setup { scenario: self.scenario.clone(), fills, player, spawn_near: None, inventory, solver, restored }
    }

    fn wait_for_urgent_chunks(&mut self) {
        while !self.scheduler.has_urgent_chunks() {
            self.scheduler.advance(&VirtualClock::default(), true, &mut |change| self.undelivered.push(change));
        }
    }

    fn view(&self) -> BlockView<'_> {
        BlockView::new(&self.scheduler)
    }
}
