//! Lets go of what has left the range.

use std::sync::Arc;

use borough_space::ChunkPos;

use super::{Scheduler, Shown};
use crate::atlas::Made;
use crate::blocks::Chunk;
use crate::pipeline::MeshChange;
use crate::pipeline::job::Key;

/// Things freed in one slice.
const FREE_SLICE: usize = 24;
/// How much farther than plans their neighbourhoods are kept, in metres: a plan reads a little beyond its megachunk.
const VECTOR_MARGIN: f64 = 260.0;

/// Something that has left the range. Freeing takes time too, so it is left to a worker or done in slices.
pub(super) enum Garbage {
    Plan(Made),
    Chunk(Arc<Chunk>),
    Mesh(ChunkPos),
}

impl Scheduler {
    pub(super) fn evict(&mut self) -> u64 {
        let units = 6 * (self.chunks.len() + self.meshes.len() + self.running.len()) as u64;
        let demand = &self.demand;
        let urgent = &self.urgent;
        let keeps = |at: ChunkPos| demand.keeps(at) || urgent.contains(&at);
        // Planning serves many chunks, so it goes on while any near the one that it was started for might want it.
        let centre = demand.centre.bounds().centre();
        let reach = demand.reach();
        let is_near = |at: ChunkPos| at.bounds().distance_to(centre) < reach + VECTOR_MARGIN;
        self.running.retain(|key, (_, cause)| match key {
            Key::Plan(_) => keeps(*cause) || is_near(*cause),
            Key::Materialize(_) | Key::Mesh(_) => keeps(*cause),
            Key::Light(at) => keeps(*at) && demand.is_within(self.light_reach, *at),
            Key::Sketch(_) | Key::Tile(_) => true,
        });
        self.lit.retain(|&at| demand.is_within(self.light_reach, at));
        self.garbage.extend(self.chunks.extract_if(|at, _| !keeps(*at)).map(|(_, chunk)| Garbage::Chunk(chunk)));
        // An outdated mesh stands in only until its successor comes, and none comes outside the wanted disc.
        let stays = |at: ChunkPos, mesh: &Shown| if mesh.is_current { demand.keeps(at) } else { demand.wants(at) };
        self.garbage.extend(self.meshes.extract_if(|at, mesh| !stays(*at, mesh)).map(|(at, _)| Garbage::Mesh(at)));
        let far = reach + VECTOR_MARGIN + self.extra_vector_range;
        self.garbage
            .extend(self.atlas.take_beyond(centre, [reach, far, far.max(self.horizon.range[1])]).map(Garbage::Plan));
        units
    }

    pub(super) fn free_garbage(&mut self, sink: &mut dyn FnMut(MeshChange)) -> u64 {
        let mut units = 0;
        if self.executor.workers() > 0 {
            let memory: Vec<Garbage> =
                self.garbage.extract_if(.., |garbage| !matches!(garbage, Garbage::Mesh(_))).collect();
            if !memory.is_empty() {
                self.executor.delegate(Box::new(|| drop(memory)));
            }
        }
        for _ in 0..FREE_SLICE {
            match self.garbage.pop() {
                // A neighbourhood is a thousand allocations, which is a slice by itself.
                Some(Garbage::Plan(planned)) => {
                    drop(planned);
                    return units + 20_000;
                }
                Some(Garbage::Chunk(chunk)) => drop(chunk),
                Some(Garbage::Mesh(at)) => sink(MeshChange::Dropped(at)),
                None => break,
            }
            units += 400;
        }
        units
    }
}
