//! Smooth ground and fittings, as a player meets them.

use std::collections::BTreeMap;

use borough_space::{Face, Purpose, Rng, indices};
use borough_town::ground::Cover;

use super::*;
use crate::blocks::Shape;
use crate::mesh::Mesh;
use crate::simulation::{Action, Solver};

fn hilly(preset: &str, settings: &[&str]) -> Setup {
    let scenario = Scenario::preset(preset).unwrap();
    let usual = ["terrain.relief_m=80", "city.radius_m=250"];
    Setup::new(scenario.with_settings(&[&usual, settings].concat()).unwrap())
}

fn rest(world: &mut World) -> DVec3 {
    (0..40).map(|_| world.step_and_wait(&Input::default())).last().unwrap().player.position
}

#[test]
fn both_solvers_take_one_way_over_smooth_ground_and_a_ray_finds_it_under_the_feet() {
    let setup = hilly("old-town", &["terrain.fittings=false"]);
    let [mut swept, mut points] = [Solver::Swept, Solver::Points]
        .map(|solver| World::new(Setup { solver, ..setup.clone() }, Loading::blocks_only(0)));
    let mut rng = Rng::new(1, Purpose::Shuffle);
    let mut input = Input::default();
    let mut heights = Vec::new();
    for number in 0..6000 {
        if number % 50 == 0 {
            input = Input::of([
                Action::Forward,
                rng.pick(&[Action::Forward, Action::Sprint, Action::Crouch, Action::Jump]),
            ]);
            input.yaw = Some(rng.between(0.0, 360.0));
            let start = swept.open_ground_near(rng.offset(60.0));
            input.teleport = (number % 200 == 0).then_some(start);
        }
        let [tick, other] = [&mut swept, &mut points].map(|world| world.step_and_wait(&input));
        input.teleport = None;
        let feet = tick.player.position;
        let under = swept.pick(feet + DVec3::Y, DVec3::NEG_Y, 9.0).filter(|it| swept.is_smooth(it.position));
        // Among the slabs of houses the two may part.
        if tick.player != other.player {
            assert!(under.is_none(), "tick {number}: {:?} and {:?}", tick.contacts, other.contacts);
            points = World::new(Setup { solver: Solver::Points, ..swept.setup() }, Loading::blocks_only(0));
        }
        heights.extend(under.filter(|_| tick.grounded).map(|under| under.distance - 1.0));
    }
    assert!(heights.len() > 2000 && heights.iter().all(|&above| (-1e-5..0.6).contains(&above)));
    assert!(heights.iter().filter(|above| above.abs() < 0.02).count() > heights.len() * 8 / 10);
}

#[test]
fn a_kerb_has_its_true_height() {
    let mut world = World::new(hilly("grid", &["terrain.relief_m=0"]), Loading::blocks_only(0));
    let [middle, pavement] = [0.5, 7.5].map(|x| {
        world.step_and_wait(&Input { teleport: Some(DVec3::new(x, 65.0, 40.5)), ..Input::default() });
        rest(&mut world).y
    });
    assert!(pavement == 64.0 && (pavement - middle - 0.12).abs() < 0.002, "{middle}, {pavement}");
}

#[test]
fn building_on_smooth_ground_turns_its_column_into_blocks_until_that_is_undone() {
    let mut world = World::new(hilly("grid", &[]), Loading::blocks_only(0));
    let teleport = Some(world.open_ground_near(DVec2::new(1.5, 40.5)));
    world.step_and_wait(&Input { teleport, ..Input::default() });
    rest(&mut world);
    world.step_and_wait(&Input { pitch: Some(-35.0), ..Input::default() });
    let ground = world.target().unwrap();
    assert!(ground.face == Face::Up && world.is_smooth(ground.position));
    let (at, _) = world.step_and_wait(&Input::of([Action::Place])).edit.unwrap();
    assert!(!world.is_smooth(ground.position) && world.is_smooth(ground.position.beyond(Face::East)));

    let mut undone = world.setup();
    undone.fills.push(Fill::new(at, at, if at == ground.position { ground.block } else { Block::AIR }));
    let mut world = World::new(undone, Loading::blocks_only(0));
    rest(&mut world);
    assert_eq!(world.target(), Some(ground));
}

#[test]
fn a_fitting_faces_whoever_places_it_stops_a_walker_and_is_broken_into_its_item() {
    for (yaw, name) in [(0.0, "bench_south"), (80.0, "bench_west"), (200.0, "bench"), (270.0, "bench_east")] {
        let mut setup = Setup::new(Scenario::preset("flat").unwrap());
        setup.inventory = Inventory::EMPTY;
        let mut world = World::new(setup, Loading::blocks_only(0));
        let give = Some(crate::simulation::Stack { block: Block::BENCH, count: 1 });
        let tick =
            world.step_and_wait(&Input { give, yaw: Some(yaw), pitch: Some(-30.0), ..Input::of([Action::Place]) });
        let (at, bench) = tick.edit.unwrap();
        assert_eq!((bench.name(), bench.shape(), world.inventory().slots[0]), (name, Shape::Fitting, None));

        let contacts = (0..40).flat_map(|_| world.step_and_wait(&Input::of([Action::Forward])).contacts);
        assert!(contacts.collect::<Vec<_>>().iter().any(|contact| contact.block == at), "{name}");
        let teleport = Some(DVec3::new(0.5, 64.0, 0.5));
        let pitch = Some(-25.0);
        assert_eq!(
            world.step_and_wait(&Input { teleport, pitch, ..Input::of([Action::Break]) }).edit,
            Some((at, Block::AIR))
        );
        assert_eq!(world.inventory().slots[0], give);
    }
}

fn load(world: &mut World, meshes: &mut BTreeMap<ChunkPos, Mesh>) {
    world.load_all(|change| {
        if let MeshChange::Ready(at, mesh) = change {
            meshes.insert(at, mesh);
        }
    });
}

#[test]
fn meshes_are_fine_near_the_player_only_and_then_cover_every_smooth_column() {
    let mut world =
        World::new(hilly("old-town", &["buildings.walls=blocks"]), Loading { fine: 40.0, ..Loading::meshes(96.0, 2) });
    let mut meshes = BTreeMap::new();
    let home = ChunkPos::new(0, 0);
    world.centre_on(DVec2::splat(8.0));
    load(&mut world, &mut meshes);
    assert!(meshes.iter().all(|(at, mesh)| mesh.is_fine() == (at.origin().as_dvec2().length() < 40.0)));
    for (&at, mesh) in meshes.iter().filter(|(_, mesh)| mesh.is_fine()) {
        let chunk = world.chunk(at).unwrap();
        let (facets, groups) = mesh.facets();
        for column in indices(glam::IVec2::ZERO, glam::IVec2::splat(15)) {
            let within = DVec2::new(0.313, 0.671);
            let surfaces = chunk.surfaces_in(column).collect::<Vec<_>>();
            let is_over =
                |corners: &[DVec3; 4]| borough_space::encloses(&corners.map(|it| it.xz()), column.as_dvec2() + within);
            let over: Vec<_> =
                facets[..groups.casters(0.0).start as usize].iter().map(|it| it.corners()).filter(is_over).collect();
            // Markings lie on the ground, and at a junction those of several streets.
            assert!((surfaces.len()..=6 * surfaces.len()).contains(&over.len()), "{at:?} {column}: {over:?}");
            assert!(
                over.iter().all(|corners| surfaces
                    .iter()
                    .any(|surface| (corners[0].y - surface.height_at(within)).abs() < 1.0))
            );
        }
    }
    let fine = meshes[&home].clone();
    for (centre, is_fine) in [(DVec2::new(88.0, 8.0), false), (DVec2::splat(8.0), true)] {
        world.centre_on(centre);
        load(&mut world, &mut meshes);
        assert_eq!((meshes[&home].is_fine(), meshes[&home] == fine), (is_fine, is_fine));
    }
}

#[test]
fn the_first_frame_is_on_a_pavement_of_a_furnished_street() {
    for preset in ["default", "old-town", "suburb", "manhattan"] {
        let mut world = World::new(hilly(preset, &[]).with_a_view(), Loading::blocks_only(0));
        let feet = rest(&mut world).xz();
        let plan = world.atlas().megachunk(MegachunkPos::containing(feet));
        assert_eq!(plan.column(feet.floor().as_ivec2()).cover, Cover::Pavement, "{preset}");
        let chunks = ChunkPos::covering(borough_space::Bounds::around(feet, 60.0)).map(|at| world.atlas().chunk(at));
        let blocks = chunks.flat_map(|chunk| (0..256 * 16).flat_map(move |row| chunk.layer(row / 16).row(row % 16)));
        let items: std::collections::BTreeSet<Block> = blocks.filter(|it| it.is_fitting()).map(Block::item).collect();
        assert!(
            [Block::LANTERN, Block::STREET_SIGN, Block::DOOR].iter().all(|it| items.contains(it)),
            "{preset}: {items:?}"
        );
    }
}

#[test]
fn a_far_building_has_no_rooms_and_no_clear_windows_and_opens_as_one_comes_near() {
    let mut world = World::new(
        hilly("perimeter", &["buildings.walls=blocks"]),
        Loading { fine: 56.0, ..Loading::meshes(160.0, 2) },
    );
    let mut meshes = BTreeMap::new();
    let mut load = |world: &mut World, at: ChunkPos| {
        world.load_all(|change| {
            if let MeshChange::Ready(at, mesh) = change {
                meshes.insert((at.x, at.z), mesh);
            }
        });
        meshes[&(at.x, at.z)].clone()
    };
    let mut atlas = Atlas::new(world.scenario().clone());
    let mut windows = |at: &ChunkPos| {
        let chunks = at.with_neighbours().map(|it| atlas.chunk(it));
        Mesh::new(*at, chunks.each_ref()).translucent().len()
    };
    let house = (-3..3).map(|z| ChunkPos::new(7, z)).max_by_key(&mut windows).unwrap();
    world.centre_on(DVec2::ZERO);
    let far = load(&mut world, house);
    world.centre_on(house.bounds().centre());
    let near = load(&mut world, house);
    assert!(far.translucent().is_empty() && near.translucent().len() > 20);
    assert!(far.quads().iter().any(|it| it.colour() == Block::GLASS.mean_colour(Face::North)));
    assert!(far.quads().len() < near.quads().len() * 2 / 3, "{} and {}", far.quads().len(), near.quads().len());
}
