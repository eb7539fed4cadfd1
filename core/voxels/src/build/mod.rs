//! From a plan to blocks: ground, decks and tunnels, plants, buildings, interiors, then edits. Each chunk paints its own part of
//! whatever reaches into it, so nothing is cut off at a border.

mod canvas;
mod interior;
mod massed;
mod painter;
mod plants;
mod strata;
mod styles;
mod tiers;

use borough_space::work::Budget;
use borough_space::{ChunkPos, Purpose, Rng, Window, sample_point};
use borough_town::ground::Plant;
use borough_town::layout::{Building, Construction, Doorway};
use canvas::Canvas;
use glam::IVec2;
pub use interior::rooms;

use crate::blocks::{Block, Chunk, Patch};
use crate::plan::MegachunkPlan;

/// Whether a chunk is made with its buildings' interiors, which only a player nearby needs.
#[derive(Clone, Copy, PartialEq)]
pub enum Interiors {
    Bare,
    Furnished,
}

pub async fn materialize(
    plan: &MegachunkPlan,
    at: ChunkPos,
    interiors: Interiors,
    patches: &[Patch],
    budget: &Budget,
) -> Chunk {
    let reach = Window::over(at.bounds()).grown(Plant::RADIUS);
    let plants: Vec<&Plant> = plan.plants.iter().filter(|plant| reach.index(plant.column).is_some()).collect();
    let near = at.bounds().grown(1.5);
    let lots = plan.layout.buildings().filter(|(_, building)| building.bounds().touches(near));
    let buildings: Vec<_> = lots.map(|(lot, building)| (building, lot)).collect();
    let tops = plants
        .iter()
        .map(|plant| plant.base + Plant::HEIGHT)
        .chain(buildings.iter().map(|(building, _)| building.summit()))
        .chain(plan.tiers_in(at).iter().map(|tier| tier.top / 2 + 3));
    let mut canvas = Canvas::with_ground(plan, at, tops.max().unwrap_or(0));
    budget.spend(5000).await;
    for tiers in plan.tiers_in(at).chunks(128) {
        tiers.iter().for_each(|tier| tiers::build(tier, &mut canvas));
        budget.spend(40 * tiers.len()).await;
    }
    for plant in plants {
        plants::grow(plant, &mut canvas);
        budget.spend(400).await;
    }
    for &(building, lot) in &buildings {
        match &building.construction {
            Construction::Styled(styled) => {
                styles::paint(building, styled, lot.purpose, &mut canvas);
                if plan.has_fittings {
                    canvas.set(
                        styled.doorway.outside + styled.doorway.inward,
                        building.door.y + 1,
                        door_of(building, styled.doorway),
                    );
                }
            }
            Construction::Massed(massed) => {
                massed::paint(building, massed, plan.has_fittings, &mut canvas, budget).await;
                tiers::clear_foundations(plan.tiers_in(at), building, massed, &mut canvas);
                budget.spend(4 * plan.tiers_in(at).len()).await;
            }
        }
        budget.spend(2500 + 300 * building.floors.min(60) as usize).await;
    }
    let furnished = || buildings.iter().filter(|(it, _)| plan.has_fittings && it.bounds().touches(at.bounds()));
    for &(building, lot) in furnished().filter(|_| interiors == Interiors::Furnished) {
        let others: Vec<_> = furnished().filter(|(it, lot)| it.id != building.id && !lot.has_boundary()).collect();
        let is_taken = |column: IVec2| others.iter().any(|(it, _)| it.contains(sample_point(column)));
        interior::paint(building, lot.purpose, is_taken, &mut canvas, budget).await;
    }
    let bare = furnished().filter(|_| interiors == Interiors::Bare).map(|(it, _)| interior::heights(it));
    let mut chunk = canvas.into_chunk(bare.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default());
    chunk.surfaces = plan.surfaces_of(at);
    chunk.has_finery = chunk.surfaces.is_some() || plan.has_fittings && !buildings.is_empty();
    for &patch in patches {
        chunk.apply(patch);
        budget.spend(400 * (1 + usize::from(patch.to[1] - patch.from[1]) / 4)).await;
    }
    chunk
}

fn door_of(building: &Building, doorway: Doorway) -> Block {
    let doors = [Block::DOOR, Block::DOOR, Block::RED_DOOR, Block::GREEN_DOOR, Block::BLUE_DOOR];
    Rng::new(building.id, Purpose::Fittings).pick(&doors).facing(-doorway.inward.as_dvec2())
}
