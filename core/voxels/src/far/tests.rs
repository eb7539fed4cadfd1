use std::collections::BTreeMap;
use std::time::Duration;

use borough_space::work::VirtualClock;
use borough_space::{BlockPos, Face, indices};
use borough_town::scenario::Scenario;
use glam::DVec3;

use super::*;
use crate::atlas::Atlas;
use crate::blocks::Block;
use crate::pipeline::MeshChange;
use crate::rig::scenario;
use crate::simulation::{Input, Mode};
use crate::world::{Loading, Setup, World};

#[derive(Default)]
struct Shown(BTreeMap<TilePos, Tile>);

impl Shown {
    fn sink(&mut self) -> impl FnMut(MeshChange) {
        |change| {
            if let MeshChange::Tiles { gone, new } = change {
                assert!(gone.iter().all(|tile| self.0.remove(tile).is_some()));
                assert!(new.into_iter().all(|tile| self.0.insert(tile.position, tile).is_none()));
            }
        }
    }

    fn over(&self, point: DVec2) -> Vec<&Tile> {
        TilePos::containing(point, 0).lineage().filter_map(|tile| self.0.get(&tile)).collect()
    }
}

fn world(scenario: Scenario, far: f64, threads: usize) -> World {
    let mut setup = Setup::new(scenario);
    setup.player.mode = Mode::Fly;
    World::new(setup, Loading { far, ..Loading::meshes(32.0, threads) })
}

fn loaded(scenario: Scenario, far: f64) -> Shown {
    let mut shown = Shown::default();
    world(scenario, far, 2).load_all(shown.sink());
    shown
}

#[test]
fn while_loading_lags_behind_a_flight_and_a_new_scenario_shown_ground_has_exactly_one_tile() {
    let mut world = world(scenario("village", &[]), 2500.0, 0);
    let mut shown = Shown::default();
    let probes: Vec<DVec2> = indices(IVec2::splat(-9), IVec2::splat(9)).map(|at| at.as_dvec2() * 97.0).collect();
    world.load_all(shown.sink());
    let mut sides = std::collections::BTreeSet::new();
    for frame in 0..600 {
        let teleport = Some(DVec3::new(1100.0 * libm::sin(f64::from(frame) / 70.0), 200.0, 0.0));
        let scenario = (frame == 300).then(|| Arc::new(scenario("village", &[]).with_seed("2")));
        world.step_and_wait(&Input { teleport, scenario, ..Input::default() });
        world.load(&VirtualClock::default(), Duration::from_millis(2), shown.sink());
        assert!(probes.iter().all(|&point| shown.over(point).len() == 1), "in frame {frame}");
        sides.insert(shown.over(probes[0])[0].position.side());
    }
    assert!(sides.len() > 1, "the flight changed some levels");
}

#[test]
fn the_whole_horizon_is_there_before_the_first_far_building() {
    let mut world = world(Scenario::default(), 8000.0, 0);
    let mut shown = Shown::default();
    let rim: Vec<DVec2> = (0..64).map(|step| DVec2::from_angle(f64::from(step) / 10.0) * 7900.0).collect();
    let mut frames = 0;
    while !rim.iter().all(|&point| shown.over(point).len() == 1) {
        world.load(&VirtualClock::default(), Duration::from_millis(5), shown.sink());
        frames += 1;
    }
    assert!(frames < 60 && shown.0.values().all(|tile| tile.faces.is_empty()));
}

#[test]
fn each_doubling_of_the_distance_adds_about_as_many_tiles() {
    let [a, b, c] = [4000.0, 8000.0, 16_000.0].map(|far| loaded(scenario("flat", &[]), far).0.len());
    assert!(a < b && b - a < 60 && c - b < 60, "{a}, {b}, {c}");
}

#[test]
fn every_tower_keeps_its_place_and_height_at_every_level() {
    let mut atlas = Atlas::new(scenario("towers", &[]));
    let cells: Vec<_> = atlas.neighbourhoods(Bounds::around(DVec2::splat(60.0), 70.0)).collect();
    let sketches: Vec<_> = cells
        .iter()
        .map(|cell| {
            Arc::new(borough_space::work::finish(async |budget| {
                Sketch::of(atlas.generator(), cell.clone(), &[], budget).await
            }))
        })
        .collect();
    let buildings = cells.iter().flat_map(|cell| &cell.lots).filter_map(|lot| lot.building.as_ref());
    let towers: Vec<_> = buildings.filter(|it| it.floors > 10 && it.bounds().min.cmpgt(DVec2::ZERO).all()).collect();
    assert!(towers.len() > 5);
    for level in 2..=TilePos::TOP {
        let position = TilePos::containing(DVec2::ZERO, level);
        let tile = borough_space::work::finish(async |budget| {
            Tile::new(atlas.generator(), position, &sketches, &[], &[], budget).await
        });
        for tower in towers.iter().filter(|tower| position.bounds().contains(tower.bounds().max)) {
            let stands_for_it = |face: &FarFace| {
                let middle = face.corners.iter().map(|at| DVec2::new(at[0].into(), at[1].into())).sum::<DVec2>() / 4.0;
                let top = f64::from(f32::from(face.heights[0]) * Tile::HEIGHT_UNIT);
                tower.contains(middle * f64::from(position.side()) / 8192.0)
                    && (top - tower.floor_height(tower.floors)).abs() < 0.6
            };
            assert!(tile.faces.iter().any(stands_for_it), "level {level}");
        }
    }
}

#[test]
fn far_ground_has_the_height_and_the_colour_of_the_blocks_that_replace_it() {
    for (preset, settings) in [("wilderness", &["terrain.plant_density=0"][..]), ("grid", &[])] {
        let shown = loaded(scenario(preset, settings), 300.0);
        let mut atlas = Atlas::new(scenario(preset, settings));
        let tile = shown.over(DVec2::ONE)[0];
        let alike = indices(IVec2::ZERO, IVec2::splat(31)).filter(|&cell| {
            let column = atlas.megachunk(borough_space::MegachunkPos::new(0, 0)).column(cell * 4);
            let height = f32::from(tile.heights[((cell.y + 1) * 35 + cell.x + 1) as usize]) * Tile::HEIGHT_UNIT;
            let chunk = atlas.chunk(BlockPos::new(cell.x * 4, 0, cell.y * 4).chunk());
            let mut blocks = (0..256).rev().map(|y| chunk.block(BlockPos::new(cell.x * 4, y, cell.y * 4)));
            let top = blocks.find(|&it| it != Block::AIR && it.glyph() != '&').unwrap();
            let pixel = tile.pixels[(cell.y * 4 * 128 + cell.x * 4) as usize];
            let is_its_colour = top.mean_colour(Face::Up).iter().zip(pixel).all(|(near, far)| near.abs_diff(far) < 25);
            is_its_colour && (f64::from(height) - column.height()).abs() < 1.5
        });
        let share = alike.count() as f64 / 1024.0;
        assert!(share > if preset == "grid" { 0.55 } else { 0.95 }, "{preset}: {share}");
    }
}

#[test]
fn a_tower_that_was_built_shows_from_afar_as_high_as_it_stands_and_a_few_blocks_do_not() {
    let mut world = world(scenario("flat", &[]), 2500.0, 0);
    let mut shown = Shown::default();
    world.load_all(shown.sink());
    let fill = |from: [i32; 3], to: [i32; 3], block| {
        crate::blocks::Fill::new(glam::IVec3::from(from).into(), glam::IVec3::from(to).into(), block)
    };
    let fills = [
        fill([4, 64, 4], [11, 149, 11], Block::STONE),
        fill([4, 130, 4], [11, 149, 11], Block::AIR),
        fill([20, 64, 4], [20, 66, 4], Block::STONE),
    ];
    world.step_and_wait(&Input { fills: fills.into(), ..Input::default() });
    for distance in [100.0, 1500.0] {
        world.step_and_wait(&Input { teleport: Some(DVec3::new(distance, 200.0, 0.0)), ..Input::default() });
        world.load_all(shown.sink());
        let prisms = &shown.over(DVec2::splat(8.0))[0].prisms;
        let heights = [64.0, 130.0, 130.0].map(height_units);
        assert!(!prisms.is_empty() && prisms.iter().all(|it| it.heights == heights), "from {distance} m: {prisms:?}");
    }
}
