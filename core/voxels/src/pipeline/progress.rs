//! What loading tells those who wait for it.

use std::time::Duration;

use borough_space::ChunkPos;

use super::Stage;
use crate::far::{Tile, TilePos};
use crate::light::Light;
use crate::mesh::Mesh;

/// News for whoever draws the meshes.
#[derive(Debug)]
pub enum MeshChange {
    /// A chunk's mesh, which replaces any that it had.
    Ready(ChunkPos, Mesh),
    /// A chunk has left the range, or is outdated at its very edge.
    Dropped(ChunkPos),
    /// A chunk's light, which replaces any that it had. It is kept up to date while the chunk is within reach.
    Lit(ChunkPos, Light),
    /// Tiles of the far view that go, and those that come in the same frame.
    Tiles {
        /// No longer to be drawn.
        gone: Vec<TilePos>,
        /// They overlap none that remain.
        new: Vec<Tile>,
    },
}

/// How far one chunk has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChunkState {
    /// Nothing has been done for it.
    Absent,
    /// Its megachunk is planned.
    Planned,
    /// Its blocks exist.
    Materialized,
    /// It has a mesh, but of older blocks or another scenario.
    Outdated,
    /// Its mesh is up to date.
    Meshed,
}

/// A stretch of loading without a pause.
#[derive(Clone, Copy, Debug)]
pub struct Slice {
    /// What kind of work it was.
    pub stage: Stage,
    /// The chunk that it was for.
    pub chunk: ChunkPos,
    /// How long it held the calling thread.
    pub duration: Duration,
}

/// A stretch of loading on any thread, for a timeline.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    /// What was done, and for how long.
    pub slice: Slice,
    /// On the clock that loading was given.
    pub start: Duration,
    /// Counted from 0. `None` for the calling thread.
    pub worker: Option<usize>,
}

pub(crate) enum Progress {
    Worked(Stage, ChunkPos),
    /// Only the workers can move things on.
    Waiting,
    Done,
}
