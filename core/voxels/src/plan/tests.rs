use std::collections::BTreeSet;

use borough_space::work::finish;
use borough_space::{BlockPos, Bounds, ChunkPos, MegachunkPos, indices};
use borough_town::ground::{APRON, Cover, GroundInputs, GroundTile, Plant, Species};
use borough_town::land::Biome;
use borough_town::layout::StreetClass;
use borough_town::scenario::Scenario;
use glam::{DVec2, IVec2};

use super::*;
use crate::atlas::Atlas;
use crate::blocks::Block;
use crate::rig::{columns_of, scenario};

fn block_at(atlas: &mut Atlas, at: BlockPos) -> Block {
    atlas.chunk(at.chunk()).block(at)
}

#[test]
fn every_column_belongs_to_its_exactly_nearest_site_though_the_flood_alone_errs() {
    let mut atlas =
        Atlas::new(scenario("wilderness", &["city.neighbourhood_size_m=120", "streets.orientation_deg=17"]));
    let mut flood_errors = 0;
    let mut columns = 0;
    for at in (-3..3).flat_map(|i| [MegachunkPos::new(i, 2 * i), MegachunkPos::new(7_800_000 + i, -7_800_000)]) {
        let plan = atlas.megachunk(at);
        let sites: Vec<DVec2> = atlas.neighbourhoods(at.bounds().grown(400.0)).map(|cell| cell.site).collect();
        for column in columns_of(at) {
            let point = column.as_dvec2() + 0.5;
            let nearest =
                *sites.iter().min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point))).unwrap();
            assert_eq!(plan.owner(column).site, nearest, "at {column}");
            flood_errors += usize::from(plan.flooded_site(MegachunkPlan::FLOOD_PASSES - 1, point) != Some(nearest));
            columns += 1;
        }
    }
    assert!((1..columns / 10).contains(&flood_errors), "{flood_errors} of {columns}");
}

#[test]
fn two_megachunks_agree_on_every_column_of_their_common_border() {
    for (preset, version) in ["default", "old-town", "village"].into_iter().flat_map(|it| [(it, 1), (it, 2)]) {
        let mut atlas = Atlas::new(scenario(preset, &["terrain.relief_m=70"]).with_generator(version).unwrap());
        let generator = atlas.generator().clone();
        for i in -8..8 {
            let at = MegachunkPos::new(i, i / 2);
            let mut seen = 0;
            let neighbourhoods = atlas.neighbourhoods(GroundTile::reads(&generator, at)).collect();
            let inputs = GroundInputs { at, neighbourhoods, projects: Vec::new() };
            let mut ground = finish(async |budget| GroundTile::new(&generator, &inputs, budget).await);
            if ground.sheet.has_fittings {
                finish(async |budget| ground.furnish(&generator, &mut Vec::new(), budget).await);
            }
            let GroundTile { sheet, flood, .. } = ground;
            for column in indices(sheet.origin, at.origin() + 127 + APRON) {
                let other = atlas.megachunk(MegachunkPos::containing(column.as_dvec2()));
                let mine = Column::of(sheet.get(column).unwrap());
                assert_eq!(flood.owner(column), other.owner(column).cell);
                // Generator 2 closes seams between lots from the columns on both sides, and a sheet's rim has only one side.
                let is_rim = column.cmpeq(sheet.origin).any() || column.cmpeq(at.origin() + 127 + APRON).any();
                assert!(is_rim && version > 1 || mine == other.column(column), "{preset} at {column}: {mine:?}");
                seen += usize::from(other.position() != at);
            }
            assert_eq!(seen, 136 * 136 - 128 * 128);
        }
    }
}

#[test]
fn roads_and_trails_are_unbroken_on_dry_land_and_keep_their_width_at_any_angle() {
    let mut atlas = Atlas::new(scenario("default", &["city.radius_m=400"]));
    let mut classes = BTreeSet::new();
    for street in atlas.layout(Bounds::around(DVec2::ZERO, 700.0)).streets {
        for along in (1..street.length() as i32).map(f64::from) {
            let (point, direction) = street.line().at(along);
            for point in [-1.0, 0.0, 1.0].map(|side| point + direction.perp() * side * (street.width / 2.0 - 0.75)) {
                let cover = atlas.megachunk(MegachunkPos::containing(point)).column(point.floor().as_ivec2()).cover;
                let is_right = match street.class {
                    StreetClass::Main | StreetClass::Local => cover == Cover::Carriageway,
                    _ => cover.is_route() || cover == Cover::Water && street.class == StreetClass::Trail,
                };
                assert!(is_right, "{:?} is {cover:?} at {point}", street.class);
            }
        }
        classes.insert(street.class);
    }
    assert!(classes.len() >= 4, "{classes:?}");
}

#[test]
fn a_building_on_the_corner_of_four_megachunks_has_all_its_floor_and_roof() {
    let mut atlas = Atlas::new(scenario("grid", &[]));
    let corners = indices(IVec2::splat(-3), IVec2::splat(3)).map(|index| (index * 128).as_dvec2());
    let on_a_corner = |corner: DVec2| {
        let plan = atlas.megachunk(MegachunkPos::containing(corner));
        let mut buildings = plan.lots().filter_map(|lot| lot.building.clone());
        buildings.find(|building| building.court().is_none() && building.shape.depth(corner) > 2.0)
    };
    let buildings: Vec<_> = corners.filter_map(on_a_corner).take(3).collect();
    assert_eq!(buildings.len(), 3);
    for building in buildings {
        let Bounds { min, max } = building.bounds();
        for column in
            indices(min.as_ivec2(), max.as_ivec2()).filter(|column| building.shape.depth(column.as_dvec2() + 0.5) > 0.1)
        {
            let chunk = atlas.chunk(ChunkPos::containing(column.as_dvec2()));
            let floor = building.door.y;
            let is_built = |y: i32| chunk.block(BlockPos::new(column.x, y, column.y)) != Block::AIR;
            // A wing may be lower than the rest, and a passage or a stairwell lies on the ground itself.
            assert!(is_built(floor) || is_built(floor - 1), "no floor at {column}");
            assert!((floor + 3..=building.summit()).any(is_built), "no roof at {column}");
        }
    }
}

#[test]
fn a_tree_beside_a_megachunk_border_has_leaves_on_both_sides() {
    let mut atlas = Atlas::new(scenario("flat", &["terrain.plant_density=1"]));
    let plans: Vec<_> = (0..8).map(|i| atlas.megachunk(MegachunkPos::new(0, i))).collect();
    let trees =
        plans.iter().flat_map(|plan| &plan.plants).filter(|plant| plant.species == Species::Oak && plant.column.x == 0);
    let crowned = |tree: &Plant| {
        (3..9).any(|up| block_at(&mut atlas, BlockPos::new(-2, tree.base + up, tree.column.y)) == Block::LEAVES)
    };
    let whole: Vec<bool> = trees.map(crowned).collect();
    assert!(whole.len() > 2 && !whole.contains(&false), "{whole:?}");
}

#[test]
fn each_biome_has_its_own_ground_and_plants_over_dirt_and_stone() {
    for (biome, thresholds, top, plant) in [
        (Biome::Desert, [-2.0, -1.9], Block::SAND, Block::CACTUS),
        (Biome::Plains, [-2.0, 2.0], Block::GRASS, Block::LEAVES),
        (Biome::Taiga, [1.9, 2.0], Block::SNOW, Block::NEEDLES),
    ] {
        let settings =
            [format!("biomes.taiga_below={}", thresholds[0]), format!("biomes.desert_above={}", thresholds[1])];
        let plan = Atlas::new(scenario("flat", &["terrain.plant_density=2", &settings[0], &settings[1]]))
            .megachunk(MegachunkPos::new(0, 0));
        let mut plants = BTreeSet::new();
        for at in ChunkPos::covering(plan.position().bounds().grown(-1.0)) {
            let chunk = finish(async |budget| {
                crate::build::materialize(&plan, at, crate::build::Interiors::Furnished, &[], budget).await
            });
            for column in indices(at.origin(), at.origin() + 15) {
                let block = |y| chunk.block(BlockPos::new(column.x, y, column.y));
                assert_eq!(
                    (plan.column(column).biome, [63, 62, 60, 59].map(block)),
                    (biome, [top, Block::DIRT, Block::DIRT, Block::STONE])
                );
                plants.extend(
                    (64..80).map(block).filter(|block| [Block::CACTUS, Block::LEAVES, Block::NEEDLES].contains(block)),
                );
            }
        }
        assert_eq!(plants, [plant].into());
    }
}

#[test]
fn a_district_changes_no_block_of_a_neighbourhood_that_it_does_not_touch() {
    const DISTRICT: &str = "[[district]]\nname = 'Station'\ncentre = [150, -150]\nradius_m = 60\nbuildings.max_floors = 20\n\
                            streets = { pattern = 'radial', spacing_m = 55, width_m = 16, pavement_m = 6 }";
    for base in ["grid", "old-town"] {
        let [mut plain, mut changed] = ["", DISTRICT]
            .map(|district| Atlas::new(Scenario::from_toml(format!("base = '{base}'\n{district}")).unwrap()));
        let touched: Vec<_> = changed
            .neighbourhoods(Bounds::around(DVec2::ZERO, 600.0))
            .filter(|cell| !cell.districts.is_empty())
            .collect();
        let mut differing = 0;
        for at in ChunkPos::covering(Bounds::around(DVec2::new(150.0, -150.0), 340.0)) {
            let [before, after] = [&mut plain, &mut changed].map(|atlas| atlas.chunk(at));
            let differs = |column: &IVec2| {
                (0..256).map(|y| BlockPos::new(column.x, y, column.y)).any(|at| before.block(at) != after.block(at))
            };
            for column in indices(at.origin(), at.origin() + 15).filter(|_| before != after).filter(differs) {
                assert!(
                    touched.iter().any(|cell| cell.shape.depth(column.as_dvec2() + 0.5) > -0.02),
                    "{base}: {column} changed"
                );
                differing += 1;
            }
        }
        assert!(differing > 10_000, "{base}: only {differing} columns changed");
    }
}
