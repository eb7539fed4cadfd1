//! Where trees and bushes grow, and where the lamps stand.

use std::cell::LazyCell;

use borough_space::work::Budget;
use borough_space::{Bounds, Purpose, Region, Rng, sample_point};
use glam::{DVec2, IVec2};

use super::sheet::{ColumnMaterials, Draft, SIDE, Sheet, topsoil};
use super::{Cover, Facing, Fixture};
use crate::city::Generator;
use crate::land::{BATCH, Biome};
use crate::layout::{Layout, Material, Prop, PropKind};

/// No tree grows above this height.
const TREE_LINE: f32 = 175.0;
/// Nothing grows within this many metres of a building.
const FROM_A_WALL: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Species {
    Oak,
    Birch,
    Cherry,
    Spruce,
    Palm,
    Cactus,
    /// On the ground.
    Tuft(Fixture),
    /// Above head height.
    OnAPost(Fixture),
    /// Not a plant, but it stands in the same rows.
    Lamp,
}

impl Species {
    /// Whether it has a trunk and a crown of leaves.
    pub fn is_a_tree(self) -> bool {
        matches!(self, Self::Oak | Self::Birch | Self::Cherry | Self::Spruce | Self::Palm)
    }

    /// What a prop grows as.
    pub fn of(prop: &Prop, biome: Biome) -> Self {
        match prop.kind {
            PropKind::Lamp => Self::Lamp,
            PropKind::StreetTree => Self::along_streets(biome),
            PropKind::Broadleaf if prop.column.element_sum() % 3 == 0 => Self::Birch,
            PropKind::Broadleaf => Self::Oak,
            PropKind::Conifer => Self::Spruce,
            PropKind::Palm => Self::Palm,
            PropKind::Bench(toward) => Self::Tuft(Fixture::Bench(Facing::toward(toward.as_dvec2()))),
            PropKind::Fountain => Self::Tuft(Fixture::Fountain),
            PropKind::Monument => Self::Tuft(Fixture::Monument),
        }
    }

    fn along_streets(biome: Biome) -> Self {
        match biome {
            Biome::Desert => Self::Palm,
            Biome::Plains => Self::Birch,
            Biome::Taiga => Self::Spruce,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Plant {
    pub column: IVec2,
    /// The lowest block that it takes. That replaces any slab of the ground, unless it is a fitting.
    pub base: i32,
    /// Whether it stands on fittings, or is one.
    pub is_slim: bool,
    pub species: Species,
    pub rng: Rng,
}

impl Plant {
    /// The farthest that any plant reaches from its column, and above its base.
    pub const RADIUS: i32 = 3;
    pub const HEIGHT: i32 = 15;

    /// At most one grows in each square of this many metres.
    pub const PITCH: i32 = 5;

    /// The column of a square where one may grow, and the chance that decides what does.
    #[inline]
    pub fn seedling(plants: Rng, square: IVec2) -> (IVec2, Rng) {
        let mut rng = plants.at(square);
        (square * Self::PITCH + IVec2::new(rng.whole(0..=Self::PITCH - 2), rng.whole(0..=Self::PITCH - 2)), rng)
    }

    pub(super) fn on(draft: &Draft, column: IVec2, species: Species, rng: Rng, has_fittings: bool) -> Self {
        let is_slim = has_fittings && draft.is_tended && species != Species::Cactus;
        let species = match species {
            Species::Tuft(Fixture::Solid(Material::Flowers)) if is_slim => Species::Tuft(Fixture::Poppies),
            species => species,
        };
        let is_slim =
            if let Species::Tuft(fixture) = species { !matches!(fixture, Fixture::Solid(_)) } else { is_slim };
        let top = i32::from(draft.ground_halves().max(draft.deck_halves()));
        Self { column, base: (top + i32::from(is_slim)) / 2, is_slim, species, rng }
    }
}

pub(super) async fn plant(sheet: &Sheet, generator: &Generator, layout: &Layout, budget: &Budget) -> Vec<Plant> {
    let rng = generator.rng(Purpose::Plants);
    let has_fittings = sheet.has_fittings;
    let mut plants = Vec::new();
    let pitch = IVec2::splat(Plant::PITCH);
    // A convex lot's garden keeps its own distance from its walls.
    let buildings = layout.buildings().filter(|(lot, _)| lot.garden().is_none());
    let footprints: Vec<(Bounds, &Region)> =
        buildings.map(|(_, it)| (it.bounds().grown(FROM_A_WALL), &it.shape)).collect();
    let first = sheet.origin.div_euclid(pitch);
    let last = (sheet.origin + SIDE).div_euclid(pitch);
    let mut row: Vec<(IVec2, Rng)> = Vec::with_capacity(BATCH);
    for z in first.y..=last.y {
        row.clear();
        row.extend((first.x..last.x + 1).map(|x| Plant::seedling(rng, IVec2::new(x, z))));
        let places = || row.iter().map(|(column, _)| column.as_dvec2()).collect::<Vec<DVec2>>();
        let woods = LazyCell::new(|| generator.land.woodedness_along(&places()));
        for (index, &(column, mut rng)) in row.iter().enumerate() {
            let is_free = |draft: &&Draft| draft.clearance > 1.5 && draft.column.topper.is_none();
            let Some(draft) = sheet.get(column).filter(is_free) else { continue };
            let species =
                choose(generator, draft, || woods[index], &mut rng).filter(|_| !crowds_a_wall(&footprints, column));
            budget.spend(if species.is_some() { 3 * layout.lots.len() } else { 0 }).await;
            plants.extend(species.map(|species| Plant::on(draft, column, species, rng, has_fittings)));
        }
        budget.spend(50 * row.len()).await;
    }
    for (prop, draft) in layout.props.iter().filter_map(|prop| Some((prop, sheet.get(prop.column)?))) {
        let species = Species::of(prop, draft.column.biome);
        let cover = draft.column.cover;
        let species =
            match species {
                // Each part of a town has its own.
                Species::Birch if has_fittings && prop.kind == PropKind::StreetTree => rng
                    .at(prop.column >> 7)
                    .pick(&[Species::Birch, Species::Birch, Species::Oak, Species::Oak, Species::Cherry]),
                species => species,
            };
        let has_room = match prop.kind {
            PropKind::StreetTree => cover == Cover::Pavement && draft.deck == 0.0,
            PropKind::Lamp if layout.backdrop.is_none() => cover == Cover::Pavement,
            _ if matches!(species, Species::Tuft(_)) && !has_fittings => false,
            _ => !matches!(cover, Cover::Building | Cover::Water | Cover::Carriageway) && draft.deck == 0.0,
        };
        if has_room {
            plants.push(Plant::on(draft, prop.column, species, rng.at(prop.column), has_fittings));
        }
    }
    plants
}

const _: () = assert!(SIDE / Plant::PITCH + 2 <= BATCH as i32, "a row of seedlings is one batch of noise");

/// Each footprint has the rectangle within which it could be too near.
fn crowds_a_wall(footprints: &[(Bounds, &Region)], column: IVec2) -> bool {
    let point = sample_point(column);
    footprints.iter().any(|(near, shape)| near.contains(point) && shape.depth(point) > -FROM_A_WALL)
}

fn choose(generator: &Generator, draft: &Draft, wooded: impl Fn() -> f64, rng: &mut Rng) -> Option<Species> {
    let ColumnMaterials { cover, biome, surface, .. } = draft.column;
    let draw = rng.unit();
    let flora_at = |wooded: f64| Flora::of(generator, cover, biome, surface, draft.height, || wooded);
    let flora = flora_at(1.0)?;
    let sparsest = flora_at(0.0)?;
    // The noise of the woods is asked only where it can change the answer.
    let by_the_woods = || flora_at(wooded()).is_some_and(|it| draw < it.tall);
    if draft.clearance > 2.5 && (draw < sparsest.tall || draw < flora.tall && by_the_woods()) {
        Some(rng.pick(flora.trees))
    } else {
        (draw > 1.0 - flora.small).then(|| rng.pick(flora.tufts))
    }
}

/// The chance of a tree and of something small in one square, and the kinds of each.
pub struct Flora {
    pub tall: f64,
    small: f64,
    pub trees: &'static [Species],
    tufts: &'static [Species],
}

impl Flora {
    #[inline]
    pub fn of(
        generator: &Generator,
        cover: Cover,
        biome: Biome,
        surface: Material,
        height: f32,
        wooded: impl Fn() -> f64,
    ) -> Option<Self> {
        use Species::{Birch, Cactus, Cherry, Oak, Palm, Spruce, Tuft};
        let (tall, small, trees, tufts): (f64, f64, &[Species], &[Species]) = match (cover, biome) {
            (Cover::Wild, _) if surface == topsoil(biome) && height < TREE_LINE => {
                let density = generator.parameters().plant_density;
                match biome {
                    Biome::Desert => {
                        (0.025 * density, 0.05 * density, &[Cactus], &[Tuft(Fixture::Solid(Material::Scrub))])
                    }
                    Biome::Plains => {
                        let tufts = &[Tuft(Fixture::Solid(Material::Leaves)), Tuft(Fixture::Solid(Material::Flowers))];
                        ((0.012 + 0.5 * wooded()) * density, 0.025 * density, &[Oak, Oak, Birch], tufts)
                    }
                    Biome::Taiga => (
                        (0.04 + 0.5 * wooded()) * density,
                        0.015 * density,
                        &[Spruce],
                        &[Tuft(Fixture::Solid(Material::Stone))],
                    ),
                }
            }
            (Cover::Park | Cover::Garden, _) => {
                let tall = if cover == Cover::Park { 0.3 } else { 0.16 };
                match biome {
                    Biome::Desert => (
                        tall * 0.8,
                        0.1,
                        &[Palm],
                        &[Tuft(Fixture::Solid(Material::Scrub)), Tuft(Fixture::Solid(Material::Flowers))],
                    ),
                    Biome::Plains => (
                        tall,
                        0.14,
                        &[Oak, Oak, Birch, Birch, Cherry],
                        &[Tuft(Fixture::Solid(Material::Flowers)), Tuft(Fixture::Solid(Material::Leaves))],
                    ),
                    Biome::Taiga => (tall, 0.05, &[Spruce], &[Tuft(Fixture::Solid(Material::Needles))]),
                }
            }
            (Cover::Yard, _) => (0.03, 0.0, &[Oak, Oak, Birch, Birch, Cherry], &[]),
            (Cover::Wood, Biome::Desert) => (0.4, 0.05, &[Palm], &[Tuft(Fixture::Solid(Material::Scrub))]),
            (Cover::Wood, Biome::Taiga) => (0.6, 0.0, &[Spruce], &[]),
            (Cover::Wood, _) => (0.6, 0.05, &[Oak, Oak, Birch, Spruce], &[Tuft(Fixture::Solid(Material::Leaves))]),
            _ => return None,
        };
        Some(Self { tall, small, trees, tufts })
    }
}
