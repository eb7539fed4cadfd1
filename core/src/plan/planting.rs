//! Where trees and bushes grow, and where the lamps stand.

use glam::IVec2;

use super::Cover;
use super::sheet::{Draft, SIDE, Sheet, topsoil};
use crate::city::{Generator, Prop, PropKind};
use crate::land::Biome;
use crate::pace::Pace;
use crate::space::{Chance, Purpose, indices};
use crate::voxels::Block;

/// At most one plant grows in each square of this many metres.
const PITCH: i32 = 5;
/// No tree grows above this height.
const TREE_LINE: f32 = 175.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Species {
    Oak,
    Birch,
    Cherry,
    Spruce,
    Palm,
    Cactus,
    /// One or two blocks of this.
    Tuft(Block),
    /// Not a plant, but it stands in the same rows.
    Lamp,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Plant {
    pub(crate) column: IVec2,
    /// The lowest block that it takes, which replaces any slab of the ground.
    pub(crate) base: i32,
    pub(crate) species: Species,
    pub(crate) chance: Chance,
}

impl Plant {
    /// The farthest that any plant reaches from its column, and above its base.
    pub(crate) const RADIUS: i32 = 3;
    pub(crate) const HEIGHT: i32 = 15;

    fn on(draft: &Draft, column: IVec2, species: Species, chance: Chance) -> Self {
        Self { column, base: draft.finish().top() / 2, species, chance }
    }
}

pub(super) async fn plant(
    sheet: &Sheet,
    generator: &Generator,
    props: impl Iterator<Item = &Prop>,
    pace: &Pace,
) -> Vec<Plant> {
    let chance = generator.chance(Purpose::Plants);
    let mut plants = Vec::new();
    let pitch = IVec2::splat(PITCH);
    for square in indices(sheet.origin.div_euclid(pitch), (sheet.origin + SIDE).div_euclid(pitch)) {
        let mut chance = chance.at(square);
        let column = square * PITCH + IVec2::new(chance.whole(0..=PITCH - 2), chance.whole(0..=PITCH - 2));
        if let Some(draft) =
            sheet.get(column).filter(|draft| draft.clearance > 1.5 && draft.column.topper == Block::AIR)
        {
            let species = choose(generator, draft, column, &mut chance);
            plants.extend(species.map(|species| Plant::on(draft, column, species, chance)));
        }
        pace.spend(50).await;
    }
    for (prop, draft) in props.filter_map(|prop| Some((prop, sheet.get(prop.column)?))) {
        let species = match (prop.kind, draft.column.biome) {
            (PropKind::Lamp, _) => Species::Lamp,
            (PropKind::StreetTree, _) if draft.deck > 0.0 => continue,
            (PropKind::StreetTree, Biome::Desert) => Species::Palm,
            (PropKind::StreetTree, Biome::Plains) => Species::Birch,
            (PropKind::StreetTree, Biome::Taiga) => Species::Spruce,
        };
        if draft.column.cover == Cover::Pavement {
            plants.push(Plant::on(draft, prop.column, species, chance.at(prop.column)));
        }
    }
    plants
}

fn choose(generator: &Generator, draft: &Draft, column: IVec2, chance: &mut Chance) -> Option<Species> {
    use Species::{Birch, Cactus, Cherry, Oak, Palm, Spruce, Tuft};
    let (biome, draw) = (draft.column.biome, chance.unit());
    let is_wild =
        draft.column.cover == Cover::Wild && draft.column.surface == topsoil(biome) && draft.height < TREE_LINE;
    // The chance of a tree and of something small, and the kinds of each.
    let (tall, small, trees, tufts): (f64, f64, &[Species], &[Species]) = match (draft.column.cover, biome) {
        (Cover::Wild, _) if is_wild => {
            let density = generator.parameters().plant_density;
            let wooded = || generator.land.woodedness(column.as_dvec2());
            match biome {
                Biome::Desert => (0.025 * density, 0.05 * density, &[Cactus], &[Tuft(Block::SCRUB)]),
                Biome::Plains => {
                    let tufts = &[Tuft(Block::LEAVES), Tuft(Block::FLOWERS)];
                    ((0.012 + 0.5 * wooded()) * density, 0.025 * density, &[Oak, Oak, Birch], tufts)
                }
                Biome::Taiga => ((0.04 + 0.5 * wooded()) * density, 0.015 * density, &[Spruce], &[Tuft(Block::STONE)]),
            }
        }
        (Cover::Park | Cover::Garden, _) => {
            let tall = if draft.column.cover == Cover::Park { 0.3 } else { 0.16 };
            match biome {
                Biome::Desert => (tall * 0.8, 0.1, &[Palm], &[Tuft(Block::SCRUB), Tuft(Block::FLOWERS)]),
                Biome::Plains => {
                    (tall, 0.14, &[Oak, Oak, Birch, Birch, Cherry], &[Tuft(Block::FLOWERS), Tuft(Block::LEAVES)])
                }
                Biome::Taiga => (tall, 0.05, &[Spruce], &[Tuft(Block::NEEDLES)]),
            }
        }
        _ => return None,
    };
    if draw < tall && draft.clearance > 2.5 {
        Some(chance.pick(trees))
    } else {
        (draw > 1.0 - small).then(|| chance.pick(tufts))
    }
}
