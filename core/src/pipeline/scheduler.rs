//! Decides what to make next, and keeps what has been made.

use std::sync::Arc;
use std::time::Duration;

use glam::DVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::executor::{Executor, with_threads};
use super::horizon::Horizon;
use super::job::{Job, Key, Output, Stamp, Turn, Work};
use super::{ChunkState, Clock, Demand, MeshChange, Progress, Stage};
use crate::plan::{Atlas, Planned};
use crate::space::{ChunkPos, MegachunkPos};
use crate::voxels::{Chunk, Fill};

/// How far past the first unfinished chunk each worker may be fed: a frame's worth of jobs, since the scheduler may
/// not run again before the next frame.
const LOOKAHEAD: usize = 384;
/// The wanted list is searched again when fewer jobs than this are left for each worker.
const LOW_WATER: usize = 24;
/// Chunks looked at, and things freed, in one slice.
const SEARCH_SLICE: usize = 256;
const FREE_SLICE: usize = 24;
/// How much farther than plans their neighbourhoods are kept, in metres: a plan reads a little beyond its megachunk.
const VECTOR_MARGIN: f64 = 260.0;
/// Jobs of the far view that each worker is given at once. More would keep new chunks waiting behind them.
const FAR_JOBS: usize = 6;
/// While chunks are still wanted, the far view gets a third of the time that they do, and saves up at most this many seconds.
const FAR_CREDIT: f64 = 0.02;

/// Something that has left the range. Freeing takes time too, so it is done in slices.
enum Scrap {
    Plan(Planned),
    Chunk(Arc<Chunk>),
    Mesh(ChunkPos),
}

/// What the scheduler remembers of a mesh that it has handed over.
struct Shown {
    is_current: bool,
    bytes: usize,
}

pub(crate) struct Scheduler {
    pub(crate) atlas: Atlas,
    chunks: FxHashMap<ChunkPos, Arc<Chunk>>,
    meshes: FxHashMap<ChunkPos, Shown>,
    makes_meshes: bool,
    /// Chunks whose light is up to date, and how many chunks from the centre it is wanted.
    lit: FxHashSet<ChunkPos>,
    light_reach: Option<i32>,
    horizon: Horizon,
    far_credit: f64,
    executor: Box<dyn Executor>,
    /// The strong end of each running job's stamp, with the chunk that it is for.
    running: FxHashMap<Key, (Arc<()>, ChunkPos)>,
    /// Megachunks whose next steps are all running, until a step of planning ends.
    blocked: FxHashSet<MegachunkPos>,
    demand: Demand,
    /// Chunks that the simulation is waiting for. They come first, wherever they are.
    urgent: Vec<ChunkPos>,
    /// The meshes and the light that an edit has outdated, and that the next frame must show.
    edited: Vec<Key>,
    scraps: Vec<Scrap>,
    /// All wanted chunks before this index are finished.
    finished: usize,
    /// Where the search of the wanted list has got to, if one is under way.
    search: Option<usize>,
    /// Whether another search could find anything new.
    has_news: bool,
    must_evict: bool,
    /// Metres added to the range in which neighbourhoods are kept.
    pub(super) extra_vector_range: f64,
    /// Time spent in each of [`Stage::QUEUED`], on any thread.
    pub(crate) spent: [Duration; Stage::QUEUED.len()],
}

impl Scheduler {
    pub(crate) fn new(atlas: Atlas, demand: Demand, threads: usize, makes_meshes: bool) -> Self {
        Self::with_executor(atlas, demand, with_threads(threads), makes_meshes)
    }

    pub(super) fn with_executor(atlas: Atlas, demand: Demand, executor: Box<dyn Executor>, makes_meshes: bool) -> Self {
        let (lit, horizon, chunks, meshes, running, blocked, urgent, edited, scraps, spent) = Default::default();
        Self {
            atlas,
            lit,
            light_reach: None,
            horizon,
            far_credit: 0.0,
            chunks,
            meshes,
            makes_meshes,
            executor,
            running,
            blocked,
            demand,
            urgent,
            edited,
            scraps,
            finished: 0,
            search: None,
            has_news: true,
            must_evict: false,
            extra_vector_range: 0.0,
            spent,
        }
    }

    pub(crate) fn demand(&self) -> &Demand {
        &self.demand
    }

    pub(crate) fn set_demand(&mut self, demand: Demand) {
        self.demand = demand;
        self.must_evict = true;
        self.start_over();
    }

    pub(crate) fn set_ranges(&mut self, radius: f64, light_reach: Option<i32>, far: f64) {
        (self.light_reach, self.horizon.range) = (light_reach, [radius, far]);
        self.lit.clear();
        self.set_demand(Demand::disc(radius));
    }

    pub(crate) fn set_urgent(&mut self, chunks: Vec<ChunkPos>) {
        self.has_news |= !chunks.is_empty();
        self.urgent = chunks;
    }

    /// Everything is made again. Old meshes stay with whoever draws them until new ones replace them.
    pub(crate) fn set_atlas(&mut self, atlas: Atlas) {
        let mut old = std::mem::replace(&mut self.atlas, atlas);
        self.scraps.extend(old.take_beyond(DVec2::ZERO, [f64::NEG_INFINITY; 3]).map(Scrap::Plan));
        self.scraps.extend(self.chunks.drain().map(|(_, chunk)| Scrap::Chunk(chunk)));
        self.meshes.values_mut().for_each(|mesh| mesh.is_current = false);
        self.running.clear();
        self.lit.clear();
        self.horizon.outdate();
        self.must_evict = true;
        self.start_over();
    }

    pub(crate) fn edit(&mut self, fill: Fill) {
        for (at, patch) in fill.patches() {
            self.atlas.edits.add(at, patch);
            // Light reaches into every neighbour. The chunk's own comes at once, or a new hole would be black.
            for other in at.with_neighbours() {
                self.running.remove(&Key::Light(other));
                if self.lit.remove(&other) && other == at {
                    self.edited.push(Key::Light(at));
                }
            }
            self.running.remove(&Key::Materialize(at));
            if let Some(chunk) = self.chunks.get_mut(&at) {
                Arc::make_mut(chunk).apply(patch);
            }
            // A mesh reads one block into each neighbour, diagonal ones included.
            let reaches =
                |step: i32, axis: usize| [patch.from[axis] == 0, true, patch.to[axis] == 15][(step + 1) as usize];
            for other in at
                .with_neighbours()
                .into_iter()
                .filter(|other| reaches(other.x - at.x, 0) && reaches(other.z - at.z, 2))
            {
                self.running.remove(&Key::Mesh(other));
                if let Some(mesh) = self.meshes.get_mut(&other).filter(|mesh| mesh.is_current) {
                    mesh.is_current = false;
                    self.edited.push(Key::Mesh(other));
                }
            }
        }
        self.start_over();
    }

    pub(crate) fn chunk(&self, at: ChunkPos) -> Option<&Chunk> {
        self.chunks.get(&at).map(|chunk| &**chunk)
    }

    pub(crate) fn state(&self, at: ChunkPos) -> ChunkState {
        match self.meshes.get(&at) {
            Some(mesh) if mesh.is_current => ChunkState::Meshed,
            Some(_) => ChunkState::Outdated,
            None if self.chunks.contains_key(&at) => ChunkState::Materialized,
            None if self.atlas.planned(at.megachunk()).is_some() => ChunkState::Planned,
            None => ChunkState::Absent,
        }
    }

    pub(crate) fn chunk_count(&self) -> usize {
        self.chunks.len()
    }

    /// About how much memory the plans, blocks and handed-over meshes hold.
    pub(crate) fn bytes(&self) -> usize {
        let meshes: usize = self.meshes.values().map(|mesh| mesh.bytes).sum();
        self.atlas.bytes()
            + self.horizon.bytes()
            + self.chunks.values().map(|chunk| chunk.bytes()).sum::<usize>()
            + meshes
    }

    pub(crate) fn queued(&self, stage: Stage) -> usize {
        self.running.keys().filter(|key| key.stage() == stage).count()
    }

    /// Whether an edit is still to be shown.
    pub(crate) fn owes_remesh(&self) -> bool {
        !self.edited.is_empty()
    }

    pub(crate) fn has_urgent_chunks(&self) -> bool {
        self.urgent.iter().all(|at| self.chunks.contains_key(at))
    }

    /// Does one short piece of work. With `wait`, it blocks for a worker's result when there is nothing else to do.
    pub(crate) fn advance(&mut self, clock: &dyn Clock, wait: bool, sink: &mut dyn FnMut(MeshChange)) -> Progress {
        let centre = self.demand.centre;
        if let Some(key @ (Key::Mesh(at) | Key::Light(at))) = self.edited.pop() {
            self.redo_now(key, clock, sink);
            return Progress::Worked(key.stage(), at);
        }
        if std::mem::take(&mut self.must_evict) {
            clock.charge(self.evict());
            self.horizon.follow(centre.bounds().centre()).into_iter().for_each(sink);
            return Progress::Worked(Stage::Free, centre);
        }
        if !self.scraps.is_empty() {
            clock.charge(self.free_scraps(sink));
            return Progress::Worked(Stage::Free, centre);
        }
        if self.search.is_none() && self.has_news && self.executor.outstanding() <= LOW_WATER * self.executor.workers()
        {
            (self.search, self.has_news) = (Some(self.finished), false);
        }
        if let Some(from) = self.search {
            clock.charge(self.search_from(from));
            return Progress::Worked(Stage::Schedule, centre);
        }
        match self.executor.turn(clock, wait) {
            Some(turn) => self.accept(turn, clock, sink),
            None if self.executor.outstanding() > 0 => Progress::Waiting,
            None => Progress::Done,
        }
    }

    fn start_over(&mut self) {
        (self.finished, self.search, self.has_news) = (0, None, true);
        self.blocked.clear();
    }

    /// Starts what it can for the next wanted chunks, and gives the units of work that took.
    fn search_from(&mut self, from: usize) -> u64 {
        let mut units = 0;
        for at in self.urgent.clone() {
            self.has_chunk(at, at, &mut units);
        }
        let workers = self.executor.workers();
        for index in from..from + SEARCH_SLICE {
            let is_fed = if workers == 0 {
                self.executor.outstanding() > 0
            } else {
                index > self.finished + LOOKAHEAD * workers
            };
            if index == self.demand.len() || is_fed {
                self.search = None;
                self.pursue_horizon(&mut units);
                return units;
            }
            if self.pursue(self.demand.get(index), &mut units) && index == self.finished {
                self.finished += 1;
            }
            self.search = Some(index + 1);
        }
        units
    }

    /// Whether a wanted chunk is finished. If not, this starts every job toward it whose inputs exist.
    fn pursue(&mut self, at: ChunkPos, units: &mut u64) -> bool {
        *units += 20;
        if !self.makes_meshes {
            return self.has_chunk(at, at, units);
        }
        let mut is_finished = true;
        for key in [Key::Mesh(at), Key::Light(at)] {
            let is_due = self.is_due(key);
            is_finished &= !is_due;
            if is_due
                && !self.running.contains_key(&key)
                && at.with_neighbours().into_iter().filter(|&other| self.has_chunk(other, at, units)).count() == 9
            {
                self.work_on_blocks(key).into_iter().for_each(|work| self.start(work, at, units));
            }
        }
        is_finished
    }

    fn pursue_horizon(&mut self, units: &mut u64) {
        let has_its_turn = self.finished == self.demand.len() || self.far_credit > 0.0 && self.finished > 20;
        if self.horizon.has_tasks() && has_its_turn {
            let room = (FAR_JOBS * self.executor.workers()).max(1).saturating_sub(self.queued(Stage::Far));
            for work in self.horizon.next_jobs(&self.atlas, room, |key| self.running.contains_key(&key)) {
                self.start(work, self.demand.centre, units);
            }
        }
    }

    /// Whether a chunk's mesh or light is wanted and not up to date.
    fn is_due(&self, key: Key) -> bool {
        match key {
            Key::Mesh(at) => !self.meshes.get(&at).is_some_and(|mesh| mesh.is_current),
            Key::Light(at) => self.demand.is_within(self.light_reach, at) && !self.lit.contains(&at),
            _ => false,
        }
    }

    fn has_chunk(&mut self, at: ChunkPos, cause: ChunkPos, units: &mut u64) -> bool {
        *units += 20;
        if self.chunks.contains_key(&at) {
            return true;
        }
        if let Some(plan) = self.atlas.planned(at.megachunk()) {
            if !self.running.contains_key(&Key::Materialize(at)) {
                self.start(Work::Materialize(plan.clone(), at, self.atlas.edits.of(at)), at, units);
            }
        } else if self.blocked.insert(at.megachunk()) {
            *units += 10_000;
            for step in self.atlas.steps_toward(at.megachunk()) {
                if !self.running.contains_key(&Key::Plan(step.key())) {
                    self.start(Work::Plan(self.atlas.generator().clone(), step), cause, units);
                }
            }
        }
        false
    }

    /// A chunk's meshing or lighting, if all nine chunks that it reads are there.
    fn work_on_blocks(&self, key: Key) -> Option<Work> {
        let around = |at: ChunkPos| {
            let chunks: Option<Vec<Arc<Chunk>>> =
                at.with_neighbours().iter().map(|it| self.chunks.get(it).cloned()).collect();
            chunks?.try_into().ok()
        };
        match key {
            Key::Mesh(at) => Some(Work::Mesh(at, around(at)?)),
            Key::Light(at) => Some(Work::Light(at, around(at)?)),
            _ => None,
        }
    }

    fn start(&mut self, work: Work, cause: ChunkPos, units: &mut u64) {
        *units += 300;
        let wanted = Arc::new(());
        let stamp = Stamp { key: work.key(), cause, wanted: Arc::downgrade(&wanted) };
        self.running.insert(stamp.key, (wanted, cause));
        self.executor.submit(Job { stamp, work });
    }

    fn accept(
        &mut self,
        Turn { stamp, output, spent }: Turn,
        clock: &dyn Clock,
        sink: &mut dyn FnMut(MeshChange),
    ) -> Progress {
        self.spent[stamp.key.stage() as usize] += spent;
        let earned = spent.as_secs_f64() * if stamp.key.stage() == Stage::Far { -1.0 } else { 1.0 / 3.0 };
        (self.far_credit, self.has_news) = ((self.far_credit + earned).clamp(-FAR_CREDIT, FAR_CREDIT), true);
        if let Some(output) = output.filter(|_| stamp.is_current()) {
            self.running.remove(&stamp.key);
            self.store(output, clock, sink);
        }
        Progress::Worked(stamp.key.stage(), stamp.cause)
    }

    fn store(&mut self, output: Output, clock: &dyn Clock, sink: &mut dyn FnMut(MeshChange)) {
        match output {
            Output::Planned(planned) => {
                self.atlas.insert(planned);
                self.blocked.clear();
            }
            Output::Chunk(at, chunk) => drop(self.chunks.insert(at, chunk)),
            Output::Mesh(at, mesh) => {
                let bytes = size_of_val(mesh.quads());
                self.meshes.insert(at, Shown { is_current: true, bytes });
                // What an upload costs.
                clock.charge(2000 + bytes as u64 / 4);
                sink(MeshChange::Ready(at, mesh));
            }
            Output::Light(at, light) => {
                self.lit.insert(at);
                sink(MeshChange::Lit(at, light));
            }
            Output::Sketches(sketches) => self.horizon.add_sketches(sketches),
            Output::Tile(tile, is_whole) => self.horizon.add_tile(tile, is_whole).into_iter().for_each(sink),
        }
    }

    /// Works on the calling thread, ahead of every queue, so that the next frame shows the edit.
    fn redo_now(&mut self, key: Key, clock: &dyn Clock, sink: &mut dyn FnMut(MeshChange)) {
        let mut inline = super::executor::Budgeted::default();
        if let Some(work) = self.work_on_blocks(key) {
            let wanted = Arc::new(());
            inline
                .submit(Job { stamp: Stamp { key, cause: self.demand.centre, wanted: Arc::downgrade(&wanted) }, work });
            while let Some(turn) = inline.turn(clock, true) {
                self.accept(turn, clock, sink);
            }
        }
    }

    fn evict(&mut self) -> u64 {
        let units = 6 * (self.chunks.len() + self.meshes.len() + self.running.len()) as u64;
        let (demand, urgent) = (&self.demand, &self.urgent);
        let keeps = |at: ChunkPos| demand.keeps(at) || urgent.contains(&at);
        // Planning serves many chunks, so it goes on while any near the one that it was started for might want it.
        let (centre, reach) = (demand.centre.bounds().centre(), demand.reach());
        let is_near = |at: ChunkPos| at.bounds().distance_to(centre) < reach + VECTOR_MARGIN;
        self.running.retain(|key, (_, cause)| match key {
            Key::Plan(_) => keeps(*cause) || is_near(*cause),
            Key::Materialize(_) | Key::Mesh(_) => keeps(*cause),
            Key::Light(at) => keeps(*at) && demand.is_within(self.light_reach, *at),
            Key::Sketch(_) | Key::Tile(_) => true,
        });
        self.lit.retain(|&at| demand.is_within(self.light_reach, at));
        self.scraps.extend(self.chunks.extract_if(|at, _| !keeps(*at)).map(|(_, chunk)| Scrap::Chunk(chunk)));
        self.scraps.extend(self.meshes.extract_if(|at, _| !demand.keeps(*at)).map(|(at, _)| Scrap::Mesh(at)));
        let far = reach + VECTOR_MARGIN + self.extra_vector_range;
        self.scraps
            .extend(self.atlas.take_beyond(centre, [reach, far, far.max(self.horizon.range[1])]).map(Scrap::Plan));
        units
    }

    fn free_scraps(&mut self, sink: &mut dyn FnMut(MeshChange)) -> u64 {
        let mut units = 0;
        for _ in 0..FREE_SLICE {
            match self.scraps.pop() {
                // A neighbourhood is a thousand allocations, which is a slice by itself.
                Some(Scrap::Plan(planned)) => {
                    drop(planned);
                    return units + 20_000;
                }
                Some(Scrap::Chunk(chunk)) => drop(chunk),
                Some(Scrap::Mesh(at)) => sink(MeshChange::Dropped(at)),
                None => break,
            }
            units += 400;
        }
        units
    }
}
