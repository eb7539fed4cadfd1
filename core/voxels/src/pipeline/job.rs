//! One piece of work, with all that it needs.

use std::sync::{Arc, Weak};

use borough_space::work::{Budget, Job};
use borough_space::{ChunkPos, work};
use borough_town::city::{CellPos, Generator, Neighbourhood, Project};
use borough_town::planning::{Planned, Planning};

use crate::atlas::{Made, Step, StepKey};
use crate::blocks::{Chunk, Patch};
use crate::build::{Interiors, materialize};
use crate::far::{Build, Sketch, Tile, TilePos};
use crate::light::Light;
use crate::mesh::{Fineness, Mesh, Rooms};
use crate::plan::MegachunkPlan;

/// A kind of work that loading does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    /// Skeletons, neighbourhoods, drawings and megachunk plans.
    Plan,
    /// From a plan to blocks.
    Materialize,
    /// From blocks to quads, and handing them over.
    Mesh,
    /// Flooding a chunk with sky and lamp light.
    Light,
    /// Sketches and tiles of the far view.
    Far,
    /// Deciding what to do next.
    Schedule,
    /// Letting go of what has left the range.
    Free,
}

impl Stage {
    /// The stages that run as jobs.
    pub const QUEUED: &[Self] = &[Self::Plan, Self::Materialize, Self::Mesh, Self::Light, Self::Far];

    /// Every stage, in the order of its discriminant.
    pub const ALL: [Self; 7] =
        [Self::Plan, Self::Materialize, Self::Mesh, Self::Light, Self::Far, Self::Schedule, Self::Free];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Plan => "plan",
            Self::Materialize => "materialize",
            Self::Mesh => "mesh",
            Self::Light => "light",
            Self::Far => "far",
            Self::Schedule => "schedule",
            Self::Free => "free",
        }
    }
}

pub(super) enum Work {
    Plan(Arc<Generator>, Step),
    Materialize(Arc<MegachunkPlan>, ChunkPos, Interiors, Option<Arc<Vec<Patch>>>),
    Mesh(ChunkPos, [Arc<Chunk>; 9], Fineness<Arc<MegachunkPlan>>, Rooms),
    Light(ChunkPos, [Arc<Chunk>; 9]),
    /// The first of some cells, and each one's plan or the step that makes it.
    Sketch(Arc<Generator>, CellPos, Vec<Result<Arc<Neighbourhood>, Planning>>, Vec<Arc<Project>>),
    /// Without sketches, the bare land.
    Tile(Arc<Generator>, TilePos, Option<Vec<Arc<Sketch>>>, Vec<Arc<Project>>, Vec<Build>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Plan(StepKey),
    Materialize(ChunkPos),
    Mesh(ChunkPos),
    Light(ChunkPos),
    Sketch(CellPos),
    Tile(TilePos),
}

pub(super) enum Output {
    Planned(Made),
    Chunk(ChunkPos, Arc<Chunk>),
    Mesh(ChunkPos, Mesh),
    Light(ChunkPos, Light),
    Sketches(Vec<Sketch>),
    /// And whether it was made with its sketches.
    Tile(Tile, bool),
}

impl Key {
    pub(super) fn stage(self) -> Stage {
        match self {
            Self::Plan(_) => Stage::Plan,
            Self::Materialize(_) => Stage::Materialize,
            Self::Mesh(_) => Stage::Mesh,
            Self::Light(_) => Stage::Light,
            Self::Sketch(_) | Self::Tile(_) => Stage::Far,
        }
    }
}

impl Work {
    pub(super) fn key(&self) -> Key {
        match self {
            Self::Plan(_, planning) => Key::Plan(planning.key()),
            Self::Materialize(_, at, ..) => Key::Materialize(*at),
            Self::Mesh(at, ..) => Key::Mesh(*at),
            Self::Light(at, _) => Key::Light(*at),
            Self::Sketch(_, first, ..) => Key::Sketch(*first),
            Self::Tile(_, at, ..) => Key::Tile(*at),
        }
    }
}

impl Job for Work {
    type Stamp = Stamp;
    type Output = Output;

    fn is_wanted(stamp: &Stamp) -> bool {
        stamp.is_current()
    }

    /// The rare stages are boxed, or every chunk's job would be as large as theirs.
    async fn run(self, budget: &Budget) -> Output {
        match self {
            Self::Plan(generator, planning) => Output::Planned(Box::pin(planning.run(&generator, budget)).await),
            Self::Materialize(plan, at, interiors, patches) => Output::Chunk(
                at,
                Arc::new(materialize(&plan, at, interiors, &patches.unwrap_or_default(), budget).await),
            ),
            Self::Light(at, chunks) => {
                Output::Light(at, Light::flood(chunks.each_ref().map(|chunk| &**chunk), budget).await)
            }
            Self::Sketch(generator, _, sources, projects) => {
                let mut sketches = Vec::new();
                for source in sources {
                    let planned = match source {
                        Ok(cell) => Planned::Neighbourhood(cell),
                        Err(step) => step.run(&generator, budget).await,
                    };
                    if let Planned::Neighbourhood(cell) = planned {
                        sketches.push(Box::pin(Sketch::of(&generator, cell, &projects, budget)).await);
                    }
                }
                Output::Sketches(sketches)
            }
            Self::Tile(generator, at, sketches, projects, builds) => Output::Tile(
                Box::pin(Tile::new(
                    &generator,
                    at,
                    sketches.as_deref().unwrap_or_default(),
                    &projects,
                    &builds,
                    budget,
                ))
                .await,
                sketches.is_some(),
            ),
            Self::Mesh(at, chunks, fineness, rooms) => Output::Mesh(
                at,
                Mesh::build(at, chunks.each_ref().map(|chunk| &**chunk), fineness.borrowed(), rooms, budget).await,
            ),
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

pub(super) type Turn = work::Turn<Work>;
