//! Keeps what has been made, and moves loading on one slice at a time.

mod eviction;
mod search;

use std::sync::Arc;
use std::time::Duration;

use borough_space::work::{Clock, Executor, start_executor};
use borough_space::{Bounds, CHUNK_SIDE, ChunkPos, MegachunkPos};
use borough_town::shell::Shell;
use eviction::Garbage;
use glam::DVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::horizon::Horizon;
use super::job::{Key, Output, Stamp, Turn, Work};
use super::{ChunkState, Demand, MeshChange, Progress, Schedule, Slice, Span, Stage};
use crate::atlas::{Atlas, Made};
use crate::blocks::{CELL, Chunk, Fill};

/// The wanted list is searched again when fewer jobs than this are left for each worker.
const LOW_WATER: usize = 24;
/// While chunks are still wanted, the far view gets a third of the time that they do, and saves up at most this many seconds.
const FAR_CREDIT: f64 = 0.02;

/// What the scheduler remembers of a mesh that it has handed over.
struct Shown {
    is_current: bool,
    /// `None` if it is the same either way.
    is_fine: Option<bool>,
    bytes: usize,
}

pub(crate) struct Scheduler {
    pub atlas: Atlas,
    chunks: FxHashMap<ChunkPos, Arc<Chunk>>,
    meshes: FxHashMap<ChunkPos, Shown>,
    makes_meshes: bool,
    /// Chunks whose light is up to date, and how many chunks from the centre it is wanted.
    lit: FxHashSet<ChunkPos>,
    light_reach: Option<i32>,
    /// Metres from the centre within which meshes are fine.
    fine_reach: f64,
    horizon: Horizon,
    far_credit: f64,
    pub(super) executor: Box<dyn Executor<Work>>,
    /// The strong end of each running job's stamp, with the chunk that it is for.
    running: FxHashMap<Key, (Arc<()>, ChunkPos)>,
    /// Megachunks whose next steps are all running, until a step of planning ends.
    blocked: FxHashSet<MegachunkPos>,
    demand: Demand,
    /// Chunks that the simulation is waiting for. They come first, wherever they are.
    urgent: Vec<ChunkPos>,
    /// The meshes and the light that an edit has outdated, and that the next frame must show.
    edited: Vec<Key>,
    garbage: Vec<Garbage>,
    /// All wanted chunks before this index are finished.
    finished: usize,
    /// Where the search of the wanted list has got to, if one is under way.
    search: Option<usize>,
    /// Whether another search could find anything new.
    has_news: bool,
    must_evict: bool,
    /// Whether the picture still shows an earlier drawing or scenario anywhere.
    has_outdated_meshes: bool,
    /// Metres added to the range in which neighbourhoods are kept.
    pub(super) extra_vector_range: f64,
    /// Time spent in each of [`Stage::QUEUED`], on any thread.
    pub spent: [Duration; Stage::QUEUED.len()],
    pub(crate) schedule: Schedule,
    /// Kept only once somebody has asked for them.
    pub(crate) spans: Option<Vec<Span>>,
}

impl Scheduler {
    pub fn new(atlas: Atlas, demand: Demand, threads: usize, makes_meshes: bool) -> Self {
        Self::with_executor(atlas, demand, start_executor(threads), makes_meshes)
    }

    pub(super) fn with_executor(
        atlas: Atlas,
        demand: Demand,
        executor: Box<dyn Executor<Work>>,
        makes_meshes: bool,
    ) -> Self {
        Self {
            atlas,
            lit: FxHashSet::default(),
            light_reach: None,
            fine_reach: 0.0,
            horizon: Horizon::default(),
            far_credit: 0.0,
            chunks: FxHashMap::default(),
            meshes: FxHashMap::default(),
            makes_meshes,
            executor,
            running: FxHashMap::default(),
            blocked: FxHashSet::default(),
            demand,
            urgent: Vec::new(),
            edited: Vec::new(),
            garbage: Vec::new(),
            finished: 0,
            search: None,
            has_news: true,
            must_evict: false,
            has_outdated_meshes: false,
            extra_vector_range: 0.0,
            spent: Default::default(),
            schedule: Schedule::default(),
            spans: None,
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

    pub(crate) fn set_ranges(
        &mut self,
        radius: f64,
        light_reach: Option<i32>,
        fine_reach: f64,
        far: f64,
        schedule: Schedule,
    ) {
        self.schedule = schedule;
        self.light_reach = light_reach;
        self.fine_reach = fine_reach;
        self.horizon.range = [radius, far];
        self.lit.clear();
        self.set_demand(Demand::disc_in(schedule.order, radius));
    }

    pub(crate) fn set_urgent(&mut self, chunks: Vec<ChunkPos>) {
        self.has_news |= !chunks.is_empty();
        self.urgent = chunks;
    }

    /// All that differs is made again: everything, unless the two atlases differ only in their drawings.
    /// Old meshes stay with whoever draws them until new ones replace them.
    pub(crate) fn set_atlas(&mut self, atlas: Atlas, has_the_same_edits: bool) {
        let mut old = std::mem::replace(&mut self.atlas, atlas);
        let changed = if has_the_same_edits && self.atlas.succeed(&mut old) {
            self.atlas.take_outdated()
        } else {
            vec![Bounds::EVERYWHERE]
        };
        // What both atlases hold costs next to nothing to let go of.
        self.garbage
            .extend(old.take_beyond(DVec2::ZERO, [f64::NEG_INFINITY; 3]).filter(Made::is_unshared).map(Garbage::Plan));
        self.running.clear();
        self.outdate(&changed);
    }

    fn outdate(&mut self, changed: &[Bounds]) {
        let changed = &self.with_neighbouring_shells(changed)[..];
        let around = changed.iter().copied().fold(Bounds::of(&[]), Bounds::union);
        let is_within = |margin: f64, at: ChunkPos| {
            let near = at.bounds().grown(margin);
            near.touches(around) && changed.iter().any(|it| it.touches(near))
        };
        self.garbage
            .extend(self.chunks.extract_if(|at, _| is_within(0.0, *at)).map(|(_, chunk)| Garbage::Chunk(chunk)));
        // A mesh reads one block into each neighbour, and light comes from all over it.
        for (at, mesh) in &mut self.meshes {
            mesh.is_current &= !is_within(1.0, *at);
            self.has_outdated_meshes |= !mesh.is_current;
        }
        self.lit.retain(|at| !is_within(CHUNK_SIDE.into(), *at));
        self.running.retain(|key, _| key.stage() != Stage::Far);
        self.horizon.outdate(changed);
        self.must_evict = true;
        self.start_over();
    }

    /// Adds the ground of each building beside some changes, since its shell depends on what stands against it.
    fn with_neighbouring_shells(&self, changed: &[Bounds]) -> Vec<Bounds> {
        let mut all = changed.to_vec();
        for near in changed.iter().filter(|it| it.size().is_finite()).map(|it| it.grown(Shell::NEIGHBOURHOOD)) {
            let chunks = ChunkPos::covering(near).filter_map(|at| self.chunks.get(&at)?.cladding.as_ref());
            for bounds in
                chunks.flat_map(|it| &it.houses).map(|house| house.building().bounds()).filter(|it| it.touches(near))
            {
                if !all.contains(&bounds) {
                    all.push(bounds);
                }
            }
        }
        all
    }

    pub(crate) fn edit(&mut self, fill: Fill) {
        for (at, patch) in fill.patches() {
            self.atlas.edits.add(at, patch);
            self.horizon.note_edit(at);
            self.running
                .retain(|key, _| !matches!(key, Key::Tile(tile) if tile.bounds().contains(at.bounds().centre())));
            self.must_evict = true;
            // Light reaches into every neighbour. The chunk's own comes at once, or a new hole would be black.
            for other in at.with_neighbours() {
                self.running.remove(&Key::Light(other));
                if self.lit.remove(&other) && other == at {
                    self.edited.push(Key::Light(at));
                }
            }
            self.running.remove(&Key::Materialize(at));
            let mut has_shells = false;
            if let Some(chunk) = self.chunks.get_mut(&at) {
                has_shells = chunk.cladding.is_some();
                Arc::make_mut(chunk).apply(patch);
            }
            // A mesh reads one block into each neighbour, diagonal ones included. An edit turns whole panels, those beside it too.
            let spread = if has_shells { CELL as u16 } else { 0 };
            let reaches = |step: i32, axis: usize| {
                [patch.from[axis] <= spread, true, patch.to[axis] + spread >= 15][(step + 1) as usize]
            };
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

    pub fn chunk(&self, at: ChunkPos) -> Option<&Arc<Chunk>> {
        self.chunks.get(&at).filter(|_| !self.atlas.may_be_stale(at.bounds()))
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

    /// How many of the wanted chunks, from the first on, are known to be finished.
    pub(super) fn finished(&self) -> usize {
        self.finished
    }

    pub(crate) fn chunk_count(&self) -> usize {
        self.chunks.len()
    }

    /// About how much memory the plans, blocks and handed-over meshes hold.
    pub fn bytes(&self) -> usize {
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
        self.urgent.iter().all(|&at| self.chunk(at).is_some_and(|chunk| !chunk.is_bare()))
    }

    /// Does one short piece of work. With `wait`, it blocks for a worker's result when there is nothing else to do.
    pub fn advance(&mut self, clock: &dyn Clock, wait: bool, sink: &mut dyn FnMut(MeshChange)) -> Progress {
        let centre = self.demand.centre;
        let changed = self.atlas.take_outdated();
        if !changed.is_empty() {
            self.outdate(&changed);
        }
        if let Some(key @ (Key::Mesh(at) | Key::Light(at))) = self.edited.pop() {
            self.redo_now(key, clock, sink);
            return Progress::Worked(key.stage(), at);
        }
        if std::mem::take(&mut self.must_evict) {
            clock.charge(self.evict());
            self.horizon.follow(centre.bounds().centre()).into_iter().for_each(sink);
            return Progress::Worked(Stage::Free, centre);
        }
        if !self.garbage.is_empty() {
            clock.charge(self.free_garbage(sink));
            return Progress::Worked(Stage::Free, centre);
        }
        if self.search.is_none() && self.has_news && self.executor.outstanding() <= LOW_WATER * self.executor.workers()
        {
            // A search after every result would take longer than many workers do to make the next.
            if let Some(turn) = self.executor.turn(clock, false) {
                return self.accept(turn, clock, sink);
            }
            self.search = Some(self.finished);
            self.has_news = false;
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

    /// While the picture is outdated, waits a little for a worker's result, and says whether one has come. Each stage of a
    /// chunk would otherwise start a frame after the last one ended.
    pub(crate) fn linger(&mut self, most: Duration) -> bool {
        self.has_outdated_meshes && self.executor.wait_for_a_result(most)
    }

    fn start_over(&mut self) {
        self.finished = 0;
        self.search = None;
        self.has_news = true;
        self.blocked.clear();
    }

    fn accept(
        &mut self,
        Turn { stamp, output, spent, shift }: Turn,
        clock: &dyn Clock,
        sink: &mut dyn FnMut(MeshChange),
    ) -> Progress {
        self.spent[stamp.key.stage() as usize] += spent;
        if let Some((spans, (worker, start))) = self.spans.as_mut().zip(shift) {
            let slice = Slice { stage: stamp.key.stage(), chunk: stamp.cause, duration: spent };
            spans.push(Span { slice, start, worker: Some(worker) });
        }
        let earned = spent.as_secs_f64() * if stamp.key.stage() == Stage::Far { -1.0 } else { 1.0 / 3.0 };
        self.far_credit = (self.far_credit + earned).clamp(-FAR_CREDIT, FAR_CREDIT);
        self.has_news = true;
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
            Output::Chunk(at, chunk) => {
                if self.chunks.insert(at, chunk).is_some() {
                    self.show_interiors(at);
                }
            }
            Output::Mesh(at, mesh) => {
                let bytes = mesh.bytes();
                self.meshes.insert(at, Shown { is_current: true, is_fine: mesh.is_fine, bytes });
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

    /// Outdates the mesh of a chunk that was bare, and those whose rooms run on into it.
    fn show_interiors(&mut self, at: ChunkPos) {
        for other in at.with_neighbours().into_iter().filter(|other| other.x == at.x || other.z == at.z) {
            self.running.remove(&Key::Mesh(other));
            self.meshes.entry(other).and_modify(|mesh| mesh.is_current = false);
            self.must_evict |= !self.demand.wants(other);
        }
        self.start_over();
    }

    /// Works on the calling thread, ahead of every queue, so that the next frame shows the edit.
    fn redo_now(&mut self, key: Key, clock: &dyn Clock, sink: &mut dyn FnMut(MeshChange)) {
        let mut inline = start_executor(0);
        if let Some(work) = self.work_on_blocks(key) {
            let wanted = Arc::new(());
            inline.submit(Stamp { key, cause: self.demand.centre, wanted: Arc::downgrade(&wanted) }, work);
            while let Some(turn) = inline.turn(clock, true) {
                self.accept(turn, clock, sink);
            }
        }
    }
}
