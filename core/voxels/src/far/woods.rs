//! Trees from afar: the very ones that chunks will have, then clumps of them, then only their colour.

use borough_space::work::Budget;
use borough_space::{Purpose, indices};
use borough_town::city::Generator;
use borough_town::ground::{Flora, Plant, Species};
use glam::{DVec2, IVec2};

use super::ground::{Pixel, TileGround};
use super::prism::Solid;
use super::{Prism, Scenery};
use crate::blocks::Block;

/// The widest tile, in metres, on which each tree stands by itself, and on which clumps do.
const SINGLE: i32 = 256;
const CLUMPED: i32 = 1024;

pub(super) async fn grow(
    generator: &Generator,
    ground: &mut TileGround,
    sceneries: &[&Scenery],
    budget: &Budget,
) -> Vec<Prism> {
    let flora = |it: &Pixel| Flora::of(generator, it.cover, it.biome, it.surface, it.height, || it.wooded.into());
    let tile = ground.tile;
    let mut prisms = Vec::new();
    // Where trees stand, the tint is their shade.
    let strength = if tile.side() > CLUMPED { 1.7 } else { 0.5 };
    for row in ground.pixels.chunks_mut(1024) {
        for pixel in row {
            if let Some((trees, (_, leaves, _))) =
                flora(pixel).and_then(|it| Some((it.tall as f32, crown(it.trees[0])?)))
            {
                pixel.tint(if leaves == Block::LEAVES { Block::HEDGE } else { leaves }, (trees * strength).min(0.9));
            }
        }
        budget.spend(10_000).await;
    }
    if tile.side() > CLUMPED {
        return prisms;
    }
    let stride = (tile.side() / SINGLE).max(1);
    let mut plant = |column: IVec2, height: f32, species: Species, size: f64| {
        let Some((radius, leaves, heights)) = crown(species) else { return };
        let arm = DVec2::from_angle(f64::from(column.element_sum() % 7)) * radius * size;
        let corners = [arm, -arm.perp(), -arm, arm.perp()].map(|offset| column.as_dvec2() + 0.5 + offset);
        let solid = Solid { corners, heights: heights.map(|up| height + up), hip: 1.0, wall: leaves, roof: leaves };
        prisms.push(Prism::new(tile, &solid));
    };
    let pitch = IVec2::splat(Plant::PITCH * stride);
    let rng = generator.rng(Purpose::Plants);
    for square in indices(tile.origin().div_euclid(pitch), (tile.origin() + tile.side()).div_euclid(pitch)) {
        let (column, mut rng) = Plant::seedling(rng, square * stride);
        // A lone tree would look wrong at the size of a clump, so clumps keep to the woods.
        if let Some((pixel, flora)) = ground.at(column.as_dvec2()).and_then(|pixel| Some((pixel, flora(pixel)?)))
            && rng.unit() < flora.tall * if stride == 1 { 1.0 } else { (flora.tall * 3.0).min(1.0) }
        {
            plant(column, pixel.height, rng.pick(flora.trees), 0.25 + 0.75 * f64::from(stride));
        }
        budget.spend(50).await;
    }
    for trees in sceneries.iter().filter(|_| stride <= 2).flat_map(|scenery| scenery.trees.chunks(256)) {
        for (tree, pixel) in trees.iter().filter_map(|it| Some((it, ground.at(it.column.as_dvec2())?))) {
            plant(tree.column, pixel.height, Species::of(tree, pixel.biome), 1.0);
        }
        budget.spend(30 * trees.len()).await;
    }
    prisms
}

/// From a tree's middle to its corners, its leaves, and the heights of their bottom, their shoulder and their top.
fn crown(species: Species) -> Option<(f64, Block, [f32; 3])> {
    match species {
        Species::Oak => Some((3.9, Block::LEAVES, [2.5, 7.0, 9.5])),
        Species::Birch => Some((2.8, Block::BIRCH_LEAVES, [3.0, 8.0, 10.0])),
        Species::Cherry => Some((3.3, Block::BLOSSOM, [2.0, 5.0, 7.0])),
        Species::Spruce => Some((3.6, Block::NEEDLES, [2.0, 4.0, 13.0])),
        Species::Palm => Some((2.8, Block::LEAVES, [5.5, 7.0, 8.5])),
        Species::Cactus | Species::Tuft(_) | Species::OnAPost(_) | Species::Lamp => None,
    }
}
