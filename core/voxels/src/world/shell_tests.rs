//! Smooth walls and roofs, as a player meets them.

use borough_space::{Bounds, Purpose, Rng, bearing};

use super::*;
use crate::blocks::Shape;
use crate::mesh::Mesh;
use crate::simulation::{Action, Tick};

/// The angle between the house and the grid.
const TURN: f64 = 30.0;

/// From the house's own metres, along it and across it, to the world's.
fn on_the_ground(x: f64, z: f64) -> DVec2 {
    DVec2::from_angle(TURN.to_radians()).rotate(DVec2::new(x, z))
}

fn at(x: f64, y: f64, z: f64) -> DVec3 {
    on_the_ground(x, z).extend(y).xzy()
}

/// A house of 60 × 12 m on level ground at y = 64, with its eaves at 70 and its door in the middle of its side at z = 0.
fn house(more: &str, solver: Solver) -> World {
    let polygon = [[0.0, 0.0], [60.0, 0.0], [60.0, 12.0], [0.0, 12.0]].map(|[x, z]| on_the_ground(x, z).to_array());
    let text =
        format!("version = 3\nbase = 'flat'\n{more}\n[[building]]\npolygon = {polygon:?}\nfloors = 2\nroof = 'gabled'");
    let mut setup = Setup { solver, ..Setup::new(Scenario::from_toml(text).unwrap()) };
    setup.inventory.is_creative = true;
    World::new(setup, Loading { fine: 64.0, ..Loading::meshes(32.0, 0) })
}

fn stand(world: &mut World, feet: DVec3, looking: DVec2) -> Tick {
    world.step_and_wait(&Input {
        teleport: Some(feet),
        yaw: Some(bearing(looking)),
        pitch: Some(0.0),
        ..Input::default()
    });
    (0..60).map(|_| world.step_and_wait(&Input::default())).last().unwrap()
}

fn walk(world: &mut World, ticks: usize) -> Vec<Tick> {
    (0..ticks).map(|_| world.step_and_wait(&Input::of([Action::Forward]))).collect()
}

/// The metres across the house.
fn across(feet: DVec3) -> f64 {
    on_the_ground(0.0, 1.0).dot(feet.xz())
}

#[test]
fn a_walker_pressed_along_a_slanting_wall_keeps_a_steady_speed_on_a_straight_line() {
    let [swept, points] = [Solver::Swept, Solver::Points].map(|solver| {
        let mut world = house("", solver);
        stand(&mut world, at(2.0, 65.0, 12.6), on_the_ground(1.0, -0.6));
        walk(&mut world, 360).split_off(60)
    });
    assert_eq!(swept, points);
    let strides: Vec<f64> =
        swept.array_windows().map(|[a, b]| a.player.position.xz().distance(b.player.position.xz())).collect();
    assert!(strides[0] > 0.05 && strides.iter().all(|stride| (stride / strides[0] - 1.0).abs() < 0.002), "{strides:?}");
    assert!(swept.iter().all(|tick| (across(tick.player.position) - across(swept[0].player.position)).abs() < 0.001));
    let wall = swept[100].contacts.iter().find_map(|contact| contact.shell).unwrap();
    assert!(
        wall.panel.kind == "wall" && wall.panel.building.is_some() && wall.normal.distance(at(0.0, 0.0, 1.0)) < 1e-5
    );
}

#[test]
fn with_walls_of_blocks_the_same_walker_is_caught() {
    let mut world = house("buildings.walls = 'blocks'", Solver::Swept);
    stand(&mut world, at(2.0, 65.0, 13.2), on_the_ground(1.0, -0.6));
    let ticks = walk(&mut world, 360);
    assert!(ticks.iter().flat_map(|tick| &tick.contacts).all(|contact| contact.shell.is_none()));
    assert!(
        ticks[60..].iter().any(|tick| (across(tick.player.position) - across(ticks[60].player.position)).abs() > 0.1)
            || ticks[359].player.velocity == DVec3::ZERO
    );
}

#[test]
fn a_pitched_roof_is_stood_on_and_walked_over() {
    let mut world = house("", Solver::Swept);
    // Between two chimneys.
    let resting = stand(&mut world, at(13.0, 76.0, 2.0), on_the_ground(0.0, 1.0));
    assert!(resting.grounded && (across(resting.player.position) - 2.0).abs() < 1e-5);
    let ticks = walk(&mut world, 110);
    let highest = ticks.iter().map(|tick| tick.player.position.y).fold(0.0, f64::max);
    let ridge = 64.0 + world.atlas().layout(Bounds::around(DVec2::ZERO, 80.0)).buildings().next().unwrap().1.top();
    assert!(
        ticks.iter().all(|tick| tick.grounded) && ridge > 73.0 && (highest - ridge).abs() < 0.05,
        "{highest}, {ridge}"
    );
    let end = ticks[109].player.position;
    assert!(across(end) > 8.0 && end.y < ridge - 1.0, "it goes down the far slope: {end}, {}", across(end));
}

#[test]
fn nothing_leaves_a_closed_floor_at_ten_thousand_metres_a_second() {
    let mut world = house("terrain.fittings = false", Solver::Swept);
    let mut rng = Rng::new(1, Purpose::Shuffle);
    world.step_and_wait(&Input {
        teleport: Some(at(6.0, 67.6, 6.0)),
        fly_speed: Some(10_000.0),
        ..Input::of([Action::ToggleFly])
    });
    let mut shells = 0;
    for _ in 0..300 {
        let input = Input::of([Action::Forward, rng.pick(&[Action::Forward, Action::Jump])]);
        let tick = world.step_and_wait(&Input { yaw: Some(rng.between(0.0, 360.0)), ..input });
        let feet = tick.player.position;
        let along = on_the_ground(1.0, 0.0).dot(tick.player.position.xz());
        assert!((0.5..11.5).contains(&across(feet)) && (0.5..59.5).contains(&along) && feet.y < 68.2, "{feet}");
        assert_eq!(world.block_in_the_player(), None);
        shells += tick.contacts.iter().filter(|contact| contact.shell.is_some()).count();
    }
    assert!(shells > 200, "{shells}");
}

/// Each facet of the meshes that have changed.
fn facets(world: &mut World, meshes: &mut std::collections::BTreeMap<ChunkPos, Mesh>) -> Vec<[DVec3; 4]> {
    world.load_all(|change| {
        if let MeshChange::Ready(at, mesh) = change {
            meshes.insert(at, mesh);
        }
    });
    let placed = |at: ChunkPos, corner: DVec3| corner + at.origin().as_dvec2().extend(0.0).xzy();
    meshes
        .iter()
        .flat_map(|(&at, mesh)| mesh.facets().0.iter().map(move |it| it.corners().map(|corner| placed(at, corner))))
        .collect()
}

/// The metres along a ray to the nearest of some quadrilaterals.
fn nearest(quads: &[[DVec3; 4]], origin: DVec3, direction: DVec3) -> f64 {
    let meet = |[a, b, c]: [DVec3; 3]| {
        let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| (from - origin).cross(to - origin).dot(direction));
        let normal = (b - a).cross(c - a);
        (sides.iter().all(|&it| it >= 0.0) || sides.iter().all(|&it| it <= 0.0))
            .then(|| normal.dot(a - origin) / normal.dot(direction))
    };
    quads
        .iter()
        .flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]])
        .filter_map(meet)
        .filter(|&it| it > 0.0)
        .fold(f64::MAX, f64::min)
}

#[test]
fn picking_finds_the_wall_that_is_drawn_and_a_hidden_block_right_behind_it() {
    let mut world = house("", Solver::Swept);
    let mut rng = Rng::new(2, Purpose::Shuffle);
    stand(&mut world, at(12.0, 65.0, 16.0), DVec2::X);
    let drawn = facets(&mut world, &mut Default::default());
    for _ in 0..200 {
        let eye = at(12.0, 66.0, 16.0);
        let point = at(rng.between(9.0, 15.0), rng.between(65.0, 69.0), 12.0);
        let direction = (point - eye).normalize();
        let target = world.pick(eye, direction, 20.0).unwrap();
        // Glass lies behind its reveal, and a sill before it.
        assert!(
            (target.distance - eye.distance(point)).abs() < 1e-4
                && (nearest(&drawn, eye, direction) - target.distance).abs() < 0.35
        );
        assert!(
            world.is_behind_a_shell(target.position)
                && (glam::IVec3::from(target.position).as_dvec3() + 0.5).distance(point) < 1.5
        );
    }
}

#[test]
fn breaking_a_wall_turns_one_panel_to_blocks_with_no_crack_and_undo_restores_it() {
    let mut world = house("", Solver::Swept);
    let mut meshes = Default::default();
    stand(&mut world, at(12.0, 65.0, 12.42), on_the_ground(0.0, -1.0));
    let before = facets(&mut world, &mut meshes);
    let target = world.target().unwrap();
    let broken = world.step_and_wait(&Input::of([Action::Break]));
    assert_eq!((broken.edit, world.block_in_the_player()), (Some((target.position, Block::AIR)), None));
    let hidden = |world: &World, y: i32| {
        let columns = (0..200).map(|step| BlockPos::containing(at(2.0 + 0.1 * f64::from(step), y.into(), 11.6)));
        columns
            .filter(|&it| world.block(it).unwrap().shape() == Shape::Cube)
            .map(|it| world.is_behind_a_shell(it))
            .collect::<Vec<bool>>()
    };
    let shown = hidden(&world, 66).iter().filter(|&&it| !it).count();
    assert!((5..60).contains(&shown) && hidden(&world, 67).iter().all(|&it| it), "{shown}");

    // With another block in the hole the panel stays blocks, and must be as tight as the wall was.
    world.step_and_wait(&Input {
        fills: vec![Fill::new(target.position, target.position, Block::STONE)],
        ..Input::default()
    });
    let after = facets(&mut world, &mut meshes);
    let mut rng = Rng::new(3, Purpose::Shuffle);
    for _ in 0..1500 {
        let [outside, inside] = [15.0, 10.4].map(|z| at(12.0 + rng.between(-4.0, 4.0), rng.between(64.6, 67.4), z));
        let direction = (inside - outside).normalize();
        let length = outside.distance(inside);
        let meets_a_block = || {
            (0..600)
                .map(|step| BlockPos::containing(outside.lerp(inside, f64::from(step) / 600.0)))
                .any(|it| world.block(it).unwrap().solid_halves() > 0 && !world.is_behind_a_shell(it))
        };
        assert!(nearest(&after, outside, direction) < length || meets_a_block(), "a crack from {outside} to {inside}");
    }
    world.step_and_wait(&Input { fills: broken.undo, ..Input::default() });
    assert!(after != before && facets(&mut world, &mut meshes) == before);
}

#[test]
fn a_tree_is_a_trunk_under_foliage_that_goes_with_its_blocks() {
    let scenario = Scenario::preset("wilderness").unwrap();
    let mut world = World::new(Setup::new(scenario), Loading { fine: 64.0, ..Loading::meshes(24.0, 0) });
    let plans = (0..6).map(|x| world.atlas().megachunk(borough_space::MegachunkPos::new(x, 0))).collect::<Vec<_>>();
    let is_amid_a_chunk = |column: glam::IVec2| (column & 15).min_element() > 3 && (column & 15).max_element() < 12;
    let tree = *plans
        .iter()
        .flat_map(|it| &it.plants)
        .find(|it| it.species.is_a_tree() && is_amid_a_chunk(it.column))
        .unwrap();
    let foot = tree.column.extend(tree.base).xzy();
    let home = ChunkPos::containing(tree.column.as_dvec2());
    let parts = |setup: Setup| {
        let mut world = World::new(setup, Loading { fine: 64.0, ..Loading::meshes(24.0, 0) });
        let mut found = [0; 3];
        world.centre_on(tree.column.as_dvec2());
        world.load_all(|change| {
            let MeshChange::Ready(at, mesh) = change else { return };
            let is_of = |layer: u8, block: Block| layer / 2 == block.layer(borough_space::Face::Up) / 2;
            let is_near =
                |it: &&crate::mesh::Facet| it.corners()[0].xz().distance((tree.column & 15).as_dvec2() + 0.5) < 1.2;
            let (facets, groups) = mesh.facets();
            if at == home {
                found[0] = facets.iter().filter(is_near).filter(|it| is_of(it.layer(), Block::LOG)).count();
                found[1] = facets[groups.foliage().start as usize..].iter().filter(is_near).count();
                let blocks = [Block::LOG, Block::LEAVES, Block::NEEDLES, Block::BIRCH_LEAVES];
                found[2] = mesh
                    .quads()
                    .iter()
                    .filter(|quad| {
                        blocks.iter().any(|it| {
                            [3, 4].map(|i| it.mean_colour(borough_space::Face::ALL[i])).contains(&quad.colour())
                        })
                    })
                    .count();
            }
        });
        found
    };
    let mut setup = world.setup();
    let [bark, clumps, cubes] = parts(setup.clone());
    assert!(bark >= 7 && clumps > 0 && cubes == 0, "{bark}, {clumps}, {cubes}");
    setup.fills.push(Fill::new(
        (foot - glam::IVec3::new(4, 0, 4)).into(),
        (foot + glam::IVec3::new(4, 15, 4)).into(),
        Block::AIR,
    ));
    assert_eq!(parts(setup), [0; 3]);
}
