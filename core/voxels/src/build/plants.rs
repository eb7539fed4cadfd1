//! The shape of each species.

use borough_space::indices;
use borough_town::ground::{Plant, Species};
use glam::IVec2;

use super::Canvas;
use crate::blocks::Block;

pub(super) fn grow(plant: &Plant, canvas: &mut Canvas) {
    let Plant { column, base, mut rng, .. } = *plant;
    match plant.species {
        Species::Oak => broadleaf(plant, rng.whole(3..=5), &[2.2, 3.2, 3.3, 2.7, 1.6], Block::LEAVES, canvas),
        Species::Birch => broadleaf(plant, rng.whole(4..=5), &[1.5, 2.3, 2.3, 1.9, 1.0], Block::BIRCH_LEAVES, canvas),
        Species::Cherry => broadleaf(plant, 3, &[2.2, 2.9, 2.3, 1.1], Block::BLOSSOM, canvas),
        Species::Spruce => {
            let tiers = &[3.0, 1.9, 2.7, 1.5, 2.2, 1.1, 1.5, 1.0, 0.0, 0.0][2 * rng.whole(0..=1) as usize..];
            broadleaf(plant, rng.whole(3..=4), tiers, Block::NEEDLES, canvas);
        }
        Species::Palm => {
            let top = base + rng.whole(6..=8);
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
            let height = rng.whole(2..=6);
            let way = rng.pick(&IVec2::AXES);
            canvas.fill(column, base..base + height, Block::CACTUS);
            for (side, y) in [(way, base + 2), (-way, base + 3)].into_iter().filter(|(_, y)| y + 2 < base + height) {
                for (out, up) in [(1, 0), (2, 0), (2, 1)] {
                    canvas.sprout(column + side * out, y + up, Block::CACTUS);
                }
            }
        }
        Species::Tuft(fixture) => canvas.set(column, base, fixture.into()),
        Species::OnAPost(sign) => on_a_post(plant, 2, sign.into(), canvas),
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

/// By a squared radius and a row's distance from the middle: a bit for each column of that disc, from the farthest west
/// that a plant reaches.
const DISCS: [[u16; 4]; 16] = {
    let mut discs = [[0; 4]; 16];
    let mut index = 0;
    while index < 16 * 4 {
        let squared = index / 4;
        let z = index % 4;
        if z * z <= squared {
            let half = usize::isqrt(squared - z * z);
            discs[squared][z] = ((1 << (2 * half + 1)) - 1) << (Plant::RADIUS as usize - half);
        }
        index += 1;
    }
    discs
};

/// A bare trunk under layers of leaves of these radii, ragged at their edges.
fn broadleaf(plant: &Plant, bare: i32, radii: &[f64], leaves: Block, canvas: &mut Canvas) {
    let crown = plant.base + bare;
    for (&radius, y) in radii.iter().zip(crown..) {
        let reach = radius as i32;
        let ragged = plant.rng.with(y as u64).bits();
        let bitten = if radius > 1.5 { radius - 0.6 } else { radius };
        let [kept, edge] = [bitten, radius].map(|radius| &DISCS[(radius * radius) as usize]);
        // Three in four of the leaves at the edge stay.
        let spared = ragged | ragged >> 1;
        for z in -reach..=reach {
            let row = z.unsigned_abs() as usize;
            let spared = (spared >> ((z + reach) * (2 * reach + 1))) as u16;
            let places = kept[row] | edge[row] & spared << (Plant::RADIUS - reach);
            canvas.sprout_row(plant.column + IVec2::new(-Plant::RADIUS, z), y, places, leaves);
        }
    }
    match (plant.is_slim, plant.species) {
        (false, _) => canvas.fill(plant.column, plant.base..crown + 1, Block::LOG),
        (true, Species::Birch) => canvas.fill(plant.column, plant.base..crown, Block::BIRCH_TRUNK),
        (true, _) => canvas.fill(plant.column, plant.base..crown, Block::TRUNK),
    }
}
