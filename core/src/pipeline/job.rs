//! One piece of work, with all that it needs.

use std::sync::{Arc, Weak};
use std::time::Duration;

use crate::build::materialize;
use crate::city::Generator;
use crate::mesh::Mesh;
use crate::pace::Pace;
use crate::plan::{MegachunkPlan, Planned, Planning, PlanningKey};
use crate::space::ChunkPos;
use crate::voxels::{Chunk, Patch};

/// A kind of work that loading does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// Skeletons, neighbourhoods and megachunk plans.
    Plan,
    /// From a plan to blocks.
    Materialize,
    /// From blocks to quads, and handing them over.
    Mesh,
    /// Deciding what to do next.
    Schedule,
    /// Letting go of what has left the range.
    Free,
}

impl Stage {
    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        ["plan", "materialize", "mesh", "schedule", "free"][self as usize]
    }
}

pub(super) enum Work {
    Plan(Arc<Generator>, Planning),
    Materialize(Arc<MegachunkPlan>, ChunkPos, Option<Arc<Vec<Patch>>>),
    Mesh(ChunkPos, [Arc<Chunk>; 9]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Plan(PlanningKey),
    Materialize(ChunkPos),
    Mesh(ChunkPos),
}

pub(super) enum Output {
    Planned(Planned),
    Chunk(ChunkPos, Arc<Chunk>),
    Mesh(ChunkPos, Mesh),
}

impl Key {
    pub(super) fn stage(self) -> Stage {
        match self {
            Self::Plan(_) => Stage::Plan,
            Self::Materialize(_) => Stage::Materialize,
            Self::Mesh(_) => Stage::Mesh,
        }
    }
}

impl Work {
    pub(super) fn key(&self) -> Key {
        match self {
            Self::Plan(_, planning) => Key::Plan(planning.key()),
            Self::Materialize(_, at, _) => Key::Materialize(*at),
            Self::Mesh(at, _) => Key::Mesh(*at),
        }
    }

    pub(super) async fn run(self, pace: &Pace) -> Output {
        match self {
            Self::Plan(generator, planning) => Output::Planned(planning.run(&generator, pace).await),
            Self::Materialize(plan, at, patches) => {
                let mut chunk = materialize(&plan, at, pace).await;
                for &patch in patches.iter().flat_map(|patches| patches.iter()) {
                    chunk.apply(patch);
                    pace.spend(400 * (1 + usize::from(patch.to[1] - patch.from[1]) / 4)).await;
                }
                Output::Chunk(at, Arc::new(chunk))
            }
            Self::Mesh(at, chunks) => {
                Output::Mesh(at, Mesh::build(at, chunks.each_ref().map(|chunk| &**chunk), pace).await)
            }
        }
    }
}

/// Who asked for a piece of work, and whether they still want it.
#[derive(Clone)]
pub(super) struct Stamp {
    pub(super) key: Key,
    /// The wanted chunk that it was started for.
    pub(super) cause: ChunkPos,
    /// The scheduler holds the one strong end, and drops it when the scenario, the blocks or the range change.
    pub(super) wanted: Weak<()>,
}

impl Stamp {
    pub(super) fn is_current(&self) -> bool {
        self.wanted.strong_count() > 0
    }
}

pub(super) struct Job {
    pub(super) stamp: Stamp,
    pub(super) work: Work,
}

/// What an executor did in one turn.
pub(super) struct Turn {
    pub(super) stamp: Stamp,
    /// `None` if the job paused or was outdated.
    pub(super) output: Option<Output>,
    pub(super) spent: Duration,
}
