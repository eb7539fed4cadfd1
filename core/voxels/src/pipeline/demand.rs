//! Which chunks are wanted, in what order, and which may be kept.

use std::sync::Arc;

use borough_space::{CHUNK_SIDE, ChunkPos, indices};
use glam::{DVec2, IVec2};

use super::Order;

/// Chunks kept beyond the wanted ones: the ring that meshes read, and two more so that pacing to and fro loads nothing twice.
const SLACK: f64 = 3.5;

#[derive(Clone)]
pub(crate) struct Demand {
    pub centre: ChunkPos,
    /// Steps from the centre, for a viewer who faces east.
    steps: Arc<[IVec2]>,
    /// A unit step along the grid, which turns them all.
    facing: IVec2,
    /// The longest step.
    radius: f64,
}

impl Demand {
    fn listed(centre: ChunkPos, steps: Vec<IVec2>) -> Self {
        let radius = steps.iter().map(|step| step.as_dvec2().length()).fold(0.0, f64::max);
        Self { centre, steps: steps.into(), facing: IVec2::X, radius }
    }

    /// These chunks in this order, around their middle.
    pub(super) fn of_chunks(chunks: impl Iterator<Item = ChunkPos>) -> Self {
        let mut steps: Vec<IVec2> = chunks.map(|at| IVec2::new(at.x, at.z)).collect();
        let [min, max] = [IVec2::min, IVec2::max].map(|pick| steps.iter().copied().reduce(pick).unwrap_or_default());
        let middle = (min + max + 1) / 2;
        for step in &mut steps {
            *step -= middle;
        }
        Self::listed(ChunkPos::new(middle.x, middle.y), steps)
    }

    /// The chunks within `radius` metres.
    pub(crate) fn disc(radius: f64) -> Self {
        Self::disc_in(Order::default(), radius)
    }

    pub(crate) fn disc_in(order: Order, radius: f64) -> Self {
        let chunks = radius / f64::from(CHUNK_SIDE);
        let reach = IVec2::splat(chunks as i32);
        let mut steps: Vec<IVec2> = indices(-reach, reach).filter(|step| step.as_dvec2().length() <= chunks).collect();
        steps.sort_by_cached_key(|step| {
            ((7.0 * step.as_dvec2().length() - order.favour() * f64::from(step.x)) * 64.0) as i64
        });
        Self::listed(ChunkPos::new(0, 0), steps)
    }

    /// The same disc around another viewer, or `None` if that changes nothing.
    pub(crate) fn moved(&self, point: DVec2, heading: DVec2) -> Option<Self> {
        let along_x = heading.x.abs() > heading.y.abs();
        let facing = (heading.signum() * if along_x { DVec2::X } else { DVec2::Y }).as_ivec2();
        let centre = ChunkPos::containing(point);
        ((centre, facing) != (self.centre, self.facing)).then(|| Self { centre, facing, ..self.clone() })
    }

    /// In metres.
    pub fn radius(&self) -> f64 {
        self.radius * f64::from(CHUNK_SIDE)
    }

    pub(super) fn len(&self) -> usize {
        self.steps.len()
    }

    pub(super) fn get(&self, index: usize) -> ChunkPos {
        let step = self.facing.rotate(self.steps[index]);
        ChunkPos::new(self.centre.x + step.x, self.centre.z + step.y)
    }

    /// Metres from the centre beyond which nothing is kept.
    pub(super) fn reach(&self) -> f64 {
        (self.radius + SLACK) * f64::from(CHUNK_SIDE)
    }

    /// Whether a chunk is in the square that reaches so many chunks from the centre.
    pub(super) fn is_within(&self, reach: Option<i32>, chunk: ChunkPos) -> bool {
        reach.is_some_and(|reach| self.centre.steps_to(chunk) <= reach)
    }

    /// In metres, from middle to middle.
    pub(super) fn distance_to(&self, chunk: ChunkPos) -> f64 {
        chunk.bounds().centre().distance(self.centre.bounds().centre())
    }

    pub(super) fn keeps(&self, chunk: ChunkPos) -> bool {
        self.step_to(chunk).length_squared() <= (self.radius + SLACK) * (self.radius + SLACK)
    }

    /// Whether a chunk is in the disc itself. What is kept around that is never made again.
    pub(super) fn wants(&self, chunk: ChunkPos) -> bool {
        self.step_to(chunk).length() <= self.radius
    }

    fn step_to(&self, chunk: ChunkPos) -> DVec2 {
        IVec2::new(chunk.x - self.centre.x, chunk.z - self.centre.z).as_dvec2()
    }
}
