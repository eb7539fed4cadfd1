//! From a plan to blocks: ground, decks and tunnels, plants, buildings, interiors, then edits. Each chunk paints its own part of
//! whatever reaches into it, so nothing is cut off at a border.

mod canvas;
mod cladding;
mod interior;
mod massed;
mod painter;
mod plants;
mod strata;
mod styles;
mod tiers;

use std::sync::Arc;

use borough_space::work::Budget;
use borough_space::{ChunkPos, Purpose, Rng, sample_point};
use borough_town::ground::Plant;
use borough_town::ground::barriers::{Barrier, BarrierKind};
use borough_town::layout::{Building, Construction, Doorway, FenceKind, Material};
use canvas::Canvas;
use cladding::Survey;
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
    let plants: Vec<&Plant> = plan.plants_in(at).collect();
    let buildings: Vec<_> = plan.buildings_in(at).collect();
    let barriers: Vec<&Barrier> = plan.barriers_in(at).collect();
    let tops = plants
        .iter()
        .map(|plant| plant.base + Plant::HEIGHT)
        .chain(buildings.iter().map(|(building, _)| building.summit()))
        .chain(barriers.iter().flat_map(|it| &it.blocks).map(|(_, ys)| ys.end))
        .chain(plan.tiers_in(at).iter().map(|tier| tier.top / 2 + 3));
    let mut canvas = Canvas::with_ground(plan, at, tops.max().unwrap_or(0));
    budget.spend(5000).await;
    for tiers in plan.tiers_in(at).chunks(128) {
        for tier in tiers {
            tiers::build(tier, &mut canvas);
        }
        budget.spend(40 * tiers.len()).await;
    }
    for plant in plants {
        plants::grow(plant, &mut canvas);
        budget.spend(400).await;
    }
    for barrier in &barriers {
        build_fence(barrier, plan, &mut canvas);
    }
    budget.spend(100 * barriers.len()).await;
    canvas.survey = (plan.has_smooth_walls && buildings.len() + barriers.len() > 0).then(|| Box::new(Survey::new()));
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
        if let Some(survey) = &mut canvas.survey {
            survey.end_building(building, plan, at);
        }
        budget.spend(2500 + 300 * building.floors.min(60) as usize).await;
    }
    let cladding = canvas.survey.take().and_then(|survey| survey.finish(plan, at));
    let furnished = || buildings.iter().filter(|(it, _)| plan.has_fittings && it.bounds().touches(at.bounds()));
    if interiors == Interiors::Furnished {
        for &(building, lot) in furnished() {
            let others: Vec<_> = furnished().filter(|(it, lot)| it.id != building.id && !lot.has_boundary()).collect();
            let is_taken = |column: IVec2| others.iter().any(|(it, _)| it.contains(sample_point(column)));
            interior::paint(building, lot.purpose, plan.has_smooth_walls, is_taken, &mut canvas, budget).await;
        }
    }
    let bare = furnished().filter(|_| interiors == Interiors::Bare).map(|(it, _)| interior::heights(it));
    let mut chunk = canvas.into_chunk(bare.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default());
    chunk.surfaces = plan.surfaces_of(at);
    chunk.cladding = cladding.map(Arc::new);
    chunk.has_finery =
        chunk.surfaces.is_some() || chunk.cladding.is_some() || plan.has_fittings && !buildings.is_empty();
    for &patch in patches {
        chunk.apply(patch);
        budget.spend(400 * (1 + usize::from(patch.to[1] - patch.from[1]) / 4)).await;
    }
    chunk
}

/// The blocks of a fence, wall or hedge. Those of any other barrier are part of the ground.
fn build_fence(barrier: &Barrier, plan: &MegachunkPlan, canvas: &mut Canvas) {
    let BarrierKind::Fence { kind, material, .. } = barrier.kind else { return };
    for (column, ys) in barrier.blocks.iter().cloned() {
        // A smooth one leaves the slab under it, since that carries the smooth ground.
        let is_on_a_slab = !plan.has_smooth_walls && canvas.get(column, ys.start - 1).is_slab();
        let solid = ys.start - i32::from(is_on_a_slab)..ys.end;
        match kind {
            FenceKind::Wall | FenceKind::Hedge => canvas.fill(column, solid, material.into()),
            _ if plan.has_fittings => {
                canvas.set(column, ys.start, if material == Material::Steel { Block::RAILING } else { Block::FENCE })
            }
            _ => canvas.fill(column, solid, Block::TIMBER),
        }
    }
}

fn door_of(building: &Building, doorway: Doorway) -> Block {
    let doors = [Block::DOOR, Block::DOOR, Block::RED_DOOR, Block::GREEN_DOOR, Block::BLUE_DOOR];
    Rng::new(building.id, Purpose::Fittings).pick(&doors).facing(-doorway.inward.as_dvec2())
}
