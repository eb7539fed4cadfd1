use std::collections::BTreeMap;
use std::time::Duration;

use super::*;
use crate::mesh::Mesh;
use crate::rig::{fill, scenario};
use crate::simulation::{Action, Mode};

const FRAME: Duration = Duration::from_millis(5);

/// What a renderer would hold.
#[derive(Default, PartialEq, Debug)]
struct Shown(BTreeMap<ChunkPos, Mesh>);

impl Shown {
    fn sink(&mut self) -> impl FnMut(MeshChange) {
        |change| match change {
            MeshChange::Ready(at, mesh) => {
                self.0.insert(at, mesh);
            }
            MeshChange::Dropped(at) => assert!(self.0.remove(&at).is_some(), "{at:?} was never shown"),
            _ => {}
        }
    }

    fn all_of(world: &mut World) -> Self {
        let mut shown = Self::default();
        world.load_all(shown.sink());
        shown
    }
}

fn world(preset: &str, radius: f64, threads: usize) -> World {
    World::new(Setup::new(scenario(preset, &[])), Loading::meshes(radius, threads))
}

fn teleport(to: [f64; 3]) -> Input {
    Input { teleport: Some(to.into()), ..Input::default() }
}

#[test]
fn edits_read_back_on_both_sides_of_every_chunk_border() {
    let spots = [-17, -16, -1, 0, 15, 16];
    let mut setup = Setup::new(scenario("flat", &[]));
    setup.fills.extend(spots.map(|at| fill([at, 80, at], [at, 80, at], Block::BRICK)));
    let mut world = World::new(setup, Loading::default());
    for (x, z) in (-20..20).flat_map(|x| (-20..20).map(move |z| (x, z))) {
        assert_eq!(
            world.block_and_wait(BlockPos::new(x, 80, z)) == Block::BRICK,
            x == z && spots.contains(&x),
            "{x},{z}"
        );
    }
}

#[test]
fn a_tick_whose_chunks_are_withheld_changes_nothing() {
    let mut world = world("flat", 16.0, 0);
    world.load_all(drop);
    let before = world.setup();
    assert!((0..300).all(|_| world.step(&teleport([5000.5, 64.0, 0.5])).is_none()));
    assert_eq!(world.setup(), before);

    let walk = Input::of([Action::Forward]);
    let played = (0..2000).take_while(|_| world.step(&walk).is_some()).count();
    let at_the_edge = world.setup();
    assert!((300..2000).contains(&played) && (0..300).all(|_| world.step(&walk).is_none()));
    assert_eq!((world.setup(), world.player().position.y), (at_the_edge, 64.0));
    assert_eq!(world.step_and_wait(&walk).number, played as u64 + 1);
}

#[test]
fn an_edit_at_a_chunk_corner_is_in_all_four_meshes_after_one_frame_with_no_allowance() {
    for threads in [0, 2] {
        let mut world = world("flat", 32.0, threads);
        let mut shown = Shown::all_of(&mut world);
        world.step_and_wait(&teleport([0.5, 66.0, 0.5]));
        let mut remeshed = Vec::new();
        assert!(world.step_and_wait(&Input { pitch: Some(-90.0), ..Input::of([Action::Place]) }).edit.is_some());
        world.load(&VirtualClock::default(), Duration::ZERO, |change| {
            remeshed.extend(if let MeshChange::Ready(at, _) = change { Some((at.x, at.z)) } else { None });
            shown.sink()(change);
        });
        remeshed.sort();
        assert_eq!(remeshed, [(-1, -1), (-1, 0), (0, -1), (0, 0)]);
        assert_eq!(shown, Shown::all_of(&mut World::new(world.setup(), Loading::meshes(32.0, 0))));
    }
}

#[test]
fn edits_outlive_eviction_and_a_change_of_scenario() {
    let mut world = world("flat", 16.0, 0);
    let (hole, _) = world.step_and_wait(&Input { pitch: Some(-60.0), ..Input::of([Action::Break]) }).edit.unwrap();
    world.step_and_wait(&teleport([9000.0, 70.0, 0.0]));
    world.load_all(drop);
    assert_eq!(world.block(hole), None);
    world.step_and_wait(&Input { scenario: Some(Arc::new(scenario("grid", &[]))), ..teleport([0.5, 120.0, 0.5]) });
    assert_eq!(world.block_and_wait(hole), Block::AIR);
    assert_eq!(world.block_and_wait(BlockPos { y: hole.y - 1, ..hole }), Block::STONE);
}

#[test]
fn old_meshes_stay_until_a_new_scenario_replaces_them_and_memory_returns_to_its_level() {
    let mut world = world("default", 64.0, 0);
    let mut shown = Shown::all_of(&mut world);
    world.step_and_wait(&Input { teleport: Some(DVec3::new(8.5, 200.0, 8.5)), ..Input::of([Action::ToggleFly]) });
    let count = shown.0.len();
    let bytes = world.loaded_bytes();
    let clock = VirtualClock::default();
    for seed in (1..=20).rev() {
        world.step_and_wait(&Input {
            scenario: Some(Arc::new(Scenario::default().with_seed(&seed.to_string()))),
            ..Input::default()
        });
        for _ in 0..seed {
            world.load(&clock, FRAME, shown.sink());
            assert_eq!(shown.0.len(), count);
        }
    }
    world.load_all(shown.sink());
    assert_eq!(shown, Shown::all_of(&mut self::world("default", 64.0, 0)));
    assert_eq!(world.loaded_bytes(), bytes);
}

#[test]
fn memory_does_not_grow_with_the_distance_flown() {
    let mut setup = Setup::new(scenario("flat", &["country.trail_width_m=3"]));
    setup.player.mode = Mode::Fly;
    setup.player.fly_speed = Some(240.0);
    setup.player.yaw = 70.0;
    let mut world = World::new(setup, Loading::meshes(64.0, 0));
    let clock = VirtualClock::default();
    let mut shown = Shown::default();
    let mut peak_over = |ticks: u32| {
        let each = (0..ticks).map(|_| {
            world.step_and_wait(&Input::of([Action::Forward]));
            world.load(&clock, FRAME, shown.sink());
            assert!(shown.0.len() < 150);
            world.loaded_bytes()
        });
        each.max().unwrap() as f64
    };
    let early = peak_over(400);
    let late = peak_over(3600);
    assert!(late < 1.1 * early, "{early} then {late}");
}

#[test]
fn the_spawn_is_on_dry_open_ground() {
    for (preset, seed) in Scenario::presets().flat_map(|preset| (1..4).map(move |seed| (preset, seed))) {
        let mut setup = Setup::new(scenario(preset, &[]).with_seed(&seed.to_string()));
        setup.spawn_near = Some(DVec2::new(-25.0, 30.0));
        let mut world = World::new(setup, Loading::default());
        let start = world.player().position;
        let tick = world.step_and_wait(&Input::default());
        assert!(tick.grounded && tick.player.position == start && start.y >= 60.0, "{preset} {seed}: {start}");
    }
}

#[test]
fn a_scenario_counts_from_the_tick_that_carries_it_and_not_from_its_offer() {
    let mut world = world("flat", 16.0, 0);
    let shown = Shown::all_of(&mut world);
    let before = world.setup();
    let change = Input { scenario: Some(Arc::new(scenario("grid", &[]))), ..Input::default() };
    assert!(world.step(&change).is_none());
    assert_ne!(Shown::all_of(&mut world), shown, "its chunks load meanwhile");
    assert_eq!(world.setup(), before);

    world.step_and_wait(&Input::default());
    assert_eq!((Shown::all_of(&mut world), world.scenario()), (shown, &*before.scenario));
    world.step_and_wait(&change);
    assert_eq!(Some(world.setup().scenario), change.scenario);
}

#[test]
fn only_a_step_edits_a_world_and_edits_of_one_place_do_not_pile_up() {
    use borough_space::BlockPos;

    use crate::simulation::{Action, Input};
    let mut world = World::new(Setup::new(Scenario::preset("flat").unwrap()), Loading::blocks_only(0));
    let far = BlockPos::new(200, 70, 0);
    world.atlas().edit(Fill::new(far, far, Block::BRICK));
    assert_eq!([world.atlas().chunk(far.chunk()).block(far), world.block_and_wait(far)], [Block::BRICK, Block::AIR]);
    for action in [Action::Place, Action::Break].repeat(50) {
        assert!(world.step_and_wait(&Input { pitch: Some(-35.0), ..Input::of([action]) }).edit.is_some());
    }
    assert_eq!(world.setup().fills.len(), 1);
}
