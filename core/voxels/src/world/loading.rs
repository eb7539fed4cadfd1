//! Loading's share of each frame, and how far it has come.

use std::time::Duration;

use borough_space::ChunkPos;
use borough_space::work::{Clock, VirtualClock};
use glam::{DVec2, Vec3Swizzles};

use super::World;
use crate::pipeline::{ChunkState, MeshChange, Progress, Slice, Span, Stage};

/// What one call of [`World::load`] did.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// How long it took.
    pub spent: Duration,
    /// Its longest stretch without a pause, if it did anything.
    pub longest: Option<Slice>,
    /// Whether everything that is wanted is now there.
    pub is_complete: bool,
    /// For each of [`Stage::ALL`]. They add up to `spent`.
    pub by_stage: [Duration; Stage::ALL.len()],
}

impl World {
    /// Loads for up to `allowance`, and hands each change of a mesh to `sink`, whose time counts too. Whatever the
    /// allowance, every edit is remeshed and at least one job moves on.
    pub fn load(&mut self, clock: &dyn Clock, allowance: Duration, mut sink: impl FnMut(MeshChange)) -> Loaded {
        /// The least time to leave for the next slice. Stages pause at about half of it.
        const SLICE_ROOM: Duration = Duration::from_micros(100);
        let start = clock.now();
        let centre = self.scheduler.demand().centre;
        let mut loaded =
            Loaded { spent: Duration::ZERO, longest: None, is_complete: false, by_stage: Default::default() };
        // Books all the time since the last slice.
        let book = |loaded: &mut Loaded, spans: &mut Option<Vec<Span>>, stage: Stage, chunk: ChunkPos| {
            let slice = Slice { stage, chunk, duration: clock.now() - start - loaded.spent };
            if let Some(spans) = spans.as_mut().filter(|_| !slice.duration.is_zero()) {
                spans.push(Span { slice, start: start + loaded.spent, worker: None });
            }
            loaded.spent += slice.duration;
            loaded.by_stage[stage as usize] += slice.duration;
            slice
        };
        self.undelivered.drain(..).for_each(&mut sink);
        book(&mut loaded, &mut self.scheduler.spans, Stage::Mesh, centre);
        let mut has_advanced = false;
        loop {
            let room = loaded
                .longest
                .map_or(SLICE_ROOM, |slice| slice.duration.clamp(SLICE_ROOM, SLICE_ROOM.max(allowance / 4)));
            if loaded.spent + room > allowance && has_advanced && !self.scheduler.owes_remesh() {
                return loaded;
            }
            let progress = self.scheduler.advance(clock, false, &mut sink);
            let Progress::Worked(stage, chunk) = progress else {
                // A thread may wake late, so waiting takes only the first half of the allowance.
                let left = (allowance / 2).saturating_sub(loaded.spent);
                let has_more = matches!(progress, Progress::Waiting) && !left.is_zero() && self.scheduler.linger(left);
                book(&mut loaded, &mut self.scheduler.spans, Stage::Schedule, centre);
                if has_more {
                    continue;
                }
                return Loaded { is_complete: matches!(progress, Progress::Done), ..loaded };
            };
            let slice = book(&mut loaded, &mut self.scheduler.spans, stage, chunk);
            has_advanced |= !matches!(stage, Stage::Schedule | Stage::Free);
            if loaded.longest.is_none_or(|longest| slice.duration > longest.duration) {
                loaded.longest = Some(slice);
            }
        }
    }

    /// Loads the whole disc, however long that takes.
    pub fn load_all(&mut self, mut sink: impl FnMut(MeshChange)) {
        self.undelivered.drain(..).for_each(&mut sink);
        while !matches!(self.scheduler.advance(&VirtualClock::default(), true, &mut sink), Progress::Done) {}
    }

    /// Centres the loaded disc on (x, z) until the next tick, for a camera that is away from the player.
    pub fn centre_on(&mut self, point: DVec2) {
        // The player stays in the inner half of the disc.
        let lead = self.state.player.velocity.xz() * self.scheduler.schedule.lead;
        let point = point + lead.clamp_length_max(self.scheduler.demand().radius() / 2.0);
        if let Some(demand) = self.scheduler.demand().moved(point, self.state.player.heading()) {
            self.scheduler.set_demand(demand);
        }
    }

    /// Every stretch of loading since the last call, which is what starts the record.
    pub fn take_spans(&mut self) -> Vec<Span> {
        self.scheduler.spans.replace(Vec::new()).unwrap_or_default()
    }

    /// How far a chunk has come through the pipeline.
    pub fn chunk_state(&self, at: ChunkPos) -> ChunkState {
        self.scheduler.state(at)
    }

    /// The number of chunks whose blocks are in memory.
    pub fn loaded_chunks(&self) -> usize {
        self.scheduler.chunk_count()
    }

    /// About how many bytes the plans, the blocks and the meshes that were handed over hold.
    pub fn loaded_bytes(&self) -> usize {
        self.scheduler.bytes()
    }

    /// How many jobs of a stage have been started and have not ended.
    pub fn queued(&self, stage: Stage) -> usize {
        self.scheduler.queued(stage)
    }
}
