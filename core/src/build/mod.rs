//! From a plan to blocks: ground, then plants, then buildings. Each chunk paints its own part of whatever reaches into
//! it, so nothing is cut off at a border.

mod canvas;
mod painter;
mod palette;
mod plants;
mod styles;

use canvas::Canvas;

use crate::pace::{Pace, finish};
use crate::plan::{MegachunkPlan, Plant};
use crate::space::ChunkPos;
use crate::voxels::Chunk;

pub(crate) async fn materialize(plan: &MegachunkPlan, at: ChunkPos, pace: &Pace) -> Chunk {
    let reach = at.bounds().grown(Plant::RADIUS.into());
    let plants: Vec<&Plant> = plan.plants.iter().filter(|plant| reach.contains(plant.column.as_dvec2())).collect();
    let lots = plan.lots_built_in(at.bounds().grown(1.5));
    let buildings: Vec<_> = lots.filter_map(|lot| Some((lot.building.as_ref()?, lot.purpose))).collect();
    let tops = plants
        .iter()
        .map(|plant| plant.base + Plant::HEIGHT)
        .chain(buildings.iter().map(|(building, _)| building.summit()));
    let mut canvas = Canvas::with_ground(plan, at, tops.max().unwrap_or(0));
    pace.spend(5000).await;
    for plant in plants {
        plants::grow(plant, &mut canvas);
        pace.spend(400).await;
    }
    for (building, purpose) in buildings {
        styles::paint(building, purpose, &mut canvas);
        pace.spend(2500 + 300 * building.floors as usize).await;
    }
    canvas.into_chunk()
}

impl MegachunkPlan {
    /// The blocks of one of its chunks, without any edits. `None` if the chunk lies in another megachunk.
    pub fn chunk(&self, at: ChunkPos) -> Option<Chunk> {
        (at.megachunk() == self.position()).then(|| finish(async |pace| materialize(self, at, pace).await))
    }
}
