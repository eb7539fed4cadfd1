//! Runs the pipeline over a disc of any size, tile by tile, and sums up what it made.

use std::collections::VecDeque;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use borough_space::work::Clock;
use borough_space::{Bounds, CHUNK_SIDE, ChunkPos, MEGACHUNK_SIDE, Purpose, Rng, indices};
use glam::{DVec2, IVec2};

use super::{Demand, MeshChange, Scheduler};
use crate::atlas::Atlas;
use crate::blocks::Chunk;

/// Chunks along the side of the widest tile. Memory depends on this, and not on the disc.
const WIDE_TILE: i32 = 32;

/// A request to generate every chunk whose middle lies in a disc, and the chunk at its centre.
#[derive(Clone, Debug)]
pub struct Generation {
    /// The middle of the disc, as (x, z).
    pub centre: DVec2,
    /// Its radius in metres.
    pub radius: f64,
    /// Worker threads; 0 uses the calling thread.
    pub threads: usize,
    /// Whether chunks are meshed too.
    pub meshes: bool,
    /// A seed for visiting chunks in a random order, which must change nothing.
    pub shuffle: Option<u64>,
}

/// What a [`Generation`] made.
#[derive(Clone, Debug, Default)]
pub struct Generated {
    /// Chunks in the disc.
    pub chunks: u64,
    /// Quads in their meshes.
    pub quads: u64,
    /// A hash of every block, by position.
    pub hash: u64,
    /// Time spent in planning, summed over threads.
    pub plan: Duration,
    /// Time spent in materializing.
    pub materialize: Duration,
    /// Time spent in meshing.
    pub mesh: Duration,
}

impl Generation {
    /// Blocks and meshes of a disc, on the calling thread.
    pub fn new(centre: DVec2, radius: f64) -> Self {
        Self { centre, radius, threads: 0, meshes: true, shuffle: None }
    }

    /// Generates the disc of a scenario, or of an atlas with edits. `progress` hears each tile's share of the work as it is done.
    pub fn run(&self, world: impl Into<Atlas>, clock: &dyn Clock, mut progress: impl FnMut(f64)) -> Generated {
        let mut scheduler = Scheduler::new(world.into(), Demand::disc(0.0), self.threads, self.meshes);
        // The next row of tiles comes back past these neighbourhoods.
        scheduler.extra_vector_range = 1300.0;
        let mut shuffle = self.shuffle.map(|seed| Rng::new(seed, Purpose::Shuffle));
        let mut tiles = self.tiles();
        let mut made = Generated::default();
        if let Some(rng) = &mut shuffle {
            rng.shuffle(&mut tiles);
        }
        // Workers that finish one tile go on to the next, unless a shuffle has put that far away.
        let at_once = if self.threads > 0 && shuffle.is_none() { 2 } else { 1 };
        let mut to_come = tiles.iter().map(|&tile| self.chunks_of(tile, shuffle.as_mut()));
        let mut open: VecDeque<Vec<ChunkPos>> = to_come.by_ref().take(at_once).collect();
        let (sums, hashes) = mpsc::channel::<u64>();
        while let Some(first) = open.front() {
            scheduler.set_demand(Demand::of_chunks(open.iter().flatten().copied()));
            let mut count_quads = |change: MeshChange| {
                if let MeshChange::Ready(_, mesh) = change {
                    made.quads += mesh.quads().len() as u64;
                }
            };
            while scheduler.finished() < first.len() {
                scheduler.advance(clock, true, &mut count_quads);
            }
            let chunks: Vec<(ChunkPos, Arc<Chunk>)> =
                first.iter().filter_map(|&at| Some((at, scheduler.chunk(at)?.clone()))).collect();
            made.chunks += chunks.len() as u64;
            let sums = sums.clone();
            scheduler.executor.delegate(Box::new(move || {
                _ = sums.send(chunks.into_iter().map(|(at, chunk)| chunk.hash(at)).fold(0, u64::wrapping_add));
            }));
            open.pop_front();
            open.extend(to_come.next());
            progress(1.0 / tiles.len() as f64);
        }
        drop(sums);
        // A sum does not depend on the order of its terms.
        made.hash = hashes.into_iter().fold(0, u64::wrapping_add);
        [made.plan, made.materialize, made.mesh, ..] = scheduler.spent;
        made
    }

    /// Chunks along the side of a tile.
    ///
    /// Meshes need a rim of chunks around a tile, and workers need many jobs at once. Without either, a tile is one megachunk,
    /// whose blocks are then made and hashed while its plan is still in the processor's cache.
    fn tile_side(&self) -> i32 {
        if self.meshes || self.threads > 0 { WIDE_TILE } else { MEGACHUNK_SIDE / CHUNK_SIDE }
    }

    fn chunks_of(&self, tile: IVec2, shuffle: Option<&mut Rng>) -> Vec<ChunkPos> {
        let side = self.tile_side();
        let all = indices(tile * side, (tile + 1) * side - 1).map(|at| ChunkPos::new(at.x, at.y));
        let mut chunks: Vec<ChunkPos> = all.filter(|&at| self.includes(at)).collect();
        if let Some(rng) = shuffle {
            rng.shuffle(&mut chunks);
        }
        chunks
    }

    fn includes(&self, at: ChunkPos) -> bool {
        at.bounds().centre().distance(self.centre) <= self.radius || at == ChunkPos::containing(self.centre)
    }

    /// To and fro by wide tiles, so that each starts beside the last.
    fn tiles(&self) -> Vec<IVec2> {
        let side = self.tile_side();
        let Bounds { min, max } = Bounds::around(self.centre, self.radius);
        let [first, last] =
            [min, max].map(ChunkPos::containing).map(|at| IVec2::new(at.x, at.z).div_euclid(IVec2::splat(side)));
        let mut tiles: Vec<IVec2> = indices(first, last).collect();
        let ground = |tile: IVec2| {
            Bounds::new((tile * side * CHUNK_SIDE).as_dvec2(), ((tile + 1) * side * CHUNK_SIDE).as_dvec2())
        };
        tiles.retain(|&tile| ground(tile).distance_to(self.centre) <= self.radius);
        tiles.sort_by_key(|&tile| {
            let wide = (tile * side).div_euclid(IVec2::splat(WIDE_TILE));
            (wide.y, if wide.y % 2 == 0 { wide.x } else { -wide.x })
        });
        tiles
    }
}
