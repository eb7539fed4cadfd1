//! The shape of each species.

use glam::IVec2;

use super::Canvas;
use crate::plan::{Plant, Species};
use crate::space::{CHUNK_SIDE, indices};
use crate::voxels::Block;

pub(super) fn grow(plant: &Plant, canvas: &mut Canvas) {
    let Plant { column, base, mut chance, .. } = *plant;
    match plant.species {
        Species::Oak => broadleaf(plant, chance.whole(3..=5), &[2.2, 3.2, 3.3, 2.7, 1.6], Block::LEAVES, canvas),
        Species::Birch => {
            broadleaf(plant, chance.whole(4..=5), &[1.5, 2.3, 2.3, 1.9, 1.0], Block::BIRCH_LEAVES, canvas)
        }
        Species::Cherry => broadleaf(plant, 3, &[2.2, 2.9, 2.3, 1.1], Block::BLOSSOM, canvas),
        Species::Spruce => {
            let tiers = &[3.0, 1.9, 2.7, 1.5, 2.2, 1.1, 1.5, 1.0, 0.0, 0.0][2 * chance.whole(0..=1) as usize..];
            broadleaf(plant, chance.whole(3..=4), tiers, Block::NEEDLES, canvas);
        }
        Species::Palm => {
            let top = base + chance.whole(6..=8);
            canvas.fill(column, base..top, if plant.is_slim { Block::TRUNK } else { Block::LOG });
            canvas.sprout(column, top, Block::LEAVES);
            canvas.sprout(column, top + 1, Block::LEAVES.slab());
            for way in indices(IVec2::NEG_ONE, IVec2::ONE).filter(|&way| way != IVec2::ZERO) {
                let length = if way.x == 0 || way.y == 0 { 3 } else { 2 };
                for step in 1..=length {
                    let (y, frond) =
                        if step == length { (top - 1, Block::LEAVES) } else { (top, Block::LEAVES.slab()) };
                    canvas.sprout(column + way * step, y, frond);
                }
            }
        }
        Species::Cactus => {
            let (height, way) = (chance.whole(2..=6), chance.pick(&IVec2::AXES));
            canvas.fill(column, base..base + height, Block::CACTUS);
            for (side, y) in [(way, base + 2), (-way, base + 3)].into_iter().filter(|(_, y)| y + 2 < base + height) {
                for (out, up) in [(1, 0), (2, 0), (2, 1)] {
                    canvas.sprout(column + side * out, y + up, Block::CACTUS);
                }
            }
        }
        Species::Tuft(block) => canvas.set(column, base, block),
        Species::OnAPost(sign) => on_a_post(plant, 2, sign, canvas),
        Species::Lamp if plant.is_slim => on_a_post(plant, 4, Block::LANTERN, canvas),
        Species::Lamp => {
            canvas.fill(column, base..base + 4, Block::STEEL);
            canvas.set(column, base + 4, Block::LAMP);
            canvas.set(column, base + 5, Block::STEEL.slab());
        }
    }
}

fn on_a_post(plant: &Plant, height: i32, head: Block, canvas: &mut Canvas) {
    canvas.fill(plant.column, plant.base..plant.base + height, Block::POST);
    canvas.set(plant.column, plant.base + height, head);
}

/// A bare trunk under layers of leaves of these radii, ragged at their edges.
fn broadleaf(plant: &Plant, bare: i32, radii: &[f64], leaves: Block, canvas: &mut Canvas) {
    let crown = plant.base + bare;
    for (&radius, y) in radii.iter().zip(crown..) {
        let (reach, ragged) = (radius as i32, plant.chance.with(y as u64).bits());
        let bitten = if radius > 1.5 { radius - 0.6 } else { radius };
        let limits = [bitten, radius].map(|radius| (radius * radius) as i32);
        let corner = canvas.origin - plant.column;
        let (first, last) = (corner.max(IVec2::splat(-reach)), (corner + CHUNK_SIDE - 1).min(IVec2::splat(reach)));
        for z in first.y..last.y + 1 {
            for x in first.x..last.x + 1 {
                let bit = (z + reach) * (2 * reach + 1) + x + reach;
                let is_leaf = x * x + z * z <= limits[usize::from(ragged >> bit & 3 != 0)];
                // Air sprouts as nothing, which spares a branch that cannot be predicted.
                canvas.sprout(plant.column + IVec2::new(x, z), y, if is_leaf { leaves } else { Block::AIR });
            }
        }
    }
    match (plant.is_slim, plant.species) {
        (false, _) => canvas.fill(plant.column, plant.base..crown + 1, Block::LOG),
        (true, Species::Birch) => canvas.fill(plant.column, plant.base..crown, Block::BIRCH_TRUNK),
        (true, _) => canvas.fill(plant.column, plant.base..crown, Block::TRUNK),
    }
}
