use borough_space::{ChunkPos, Face, WORLD_REACH};
use borough_town::scenario::Parameters;
use glam::{DVec3, I64Vec3, IVec3, Vec3Swizzles};
use proptest::prelude::*;

use super::Action::*;
use super::body::Body;
use super::movement::body_of;
use super::solver::Collider;
use super::*;
use crate::blocks::{Fill, METRE};
use crate::rig::{Blocks, fill, scattered, scattered_blocks, seeded};

/// A player among boxes, on the world's floor at y = 0.
struct Scene {
    blocks: Blocks,
    state: State,
    parameters: Parameters,
}

impl Scene {
    fn at(position: [f64; 3], fills: impl IntoIterator<Item = Fill>) -> Self {
        let player = Player { position: position.into(), yaw: 90.0, ..Player::default() };
        let state = State::new(player, Inventory::default(), Solver::Swept);
        Self { blocks: Blocks::empty().with(fills), state, parameters: Parameters::default() }
    }

    fn among(fills: impl IntoIterator<Item = Fill>) -> Self {
        Self::at([0.5, 0.0, 0.5], fills)
    }

    fn face(&mut self, yaw: f64, pitch: f64) -> &mut Self {
        self.state.player.yaw = yaw;
        self.state.player.pitch = pitch;
        self
    }

    fn step(&mut self, input: &Input) -> Tick {
        let (state, tick) = self.state.after(input, &self.parameters, &self.blocks);
        self.state = state;
        if let Some((at, block)) = tick.edit {
            self.blocks = self.blocks.clone().with([Fill::new(at, at, block)]);
        }
        tick
    }

    fn hold(&mut self, actions: &[Action], ticks: usize) -> Vec<Tick> {
        (0..ticks).map(|_| self.step(&Input::of(actions.iter().copied()))).collect()
    }

    fn position(&self) -> DVec3 {
        self.state.player.position
    }

    fn speed(&self) -> f64 {
        self.state.player.velocity.length()
    }

    fn is_clear(&self) -> bool {
        body_of(&self.state.player, &self.parameters).is_clear(&self.blocks)
    }
}

fn stone(from: [i32; 3], to: [i32; 3]) -> Fill {
    fill(from, to, Block::STONE)
}

fn near(found: f64, wanted: f64) -> bool {
    (found - wanted).abs() < 2e-3
}

#[test]
fn speeds_are_as_stated_and_diagonal_input_is_no_faster() {
    for (keys, speed) in
        [(&[Forward][..], 4.3), (&[Forward, Left], 4.3), (&[Back, Right, Sprint], 5.6), (&[Left, Crouch], 1.3)]
    {
        let mut scene = Scene::among([]);
        scene.hold(keys, 60);
        let start = scene.position();
        scene.hold(keys, 60);
        assert!(near(scene.position().distance(start), speed), "{keys:?}");
    }
}

#[test]
fn a_jump_is_a_metre_and_a_quarter_high() {
    let mut scene = Scene::among([]);
    scene.hold(&[Jump], 1);
    let arc = scene.hold(&[], 60);
    assert!(near(arc.iter().map(|tick| tick.player.position.y).fold(0.0, f64::max), 1.25));
    assert!(arc[59].grounded && !arc[10].grounded);
}

#[test]
fn a_player_who_lets_go_stops_dead_and_stays() {
    let mut scene = Scene::among([]);
    scene.face(33.0, 0.0).hold(&[Forward], 30);
    scene.hold(&[], 30);
    let rest = scene.position();
    assert!(
        scene.hold(&[], 600).iter().all(|tick| tick.player.position == rest && tick.player.velocity == DVec3::ZERO)
    );
}

#[test]
fn slabs_are_walked_up_and_cubes_are_not() {
    for &solver in Solver::ALL {
        let slab = |x, y| fill([x, y, -9], [x, y, 9], Block::STONE.slab());
        let mut scene = Scene::among([
            slab(2, 0),
            stone([3, 0, -9], [9, 0, 9]),
            slab(4, 1),
            stone([5, 1, -9], [9, 1, 9]),
            stone([8, 2, -9], [9, 2, 9]),
        ]);
        scene.state.solver = solver;
        scene.hold(&[Forward], 180);
        assert!(near(scene.position().x, 7.7) && scene.position().y == 2.0, "{solver:?}: {}", scene.position());
    }
}

#[test]
fn the_joins_of_a_floor_or_a_wall_never_slow_a_slide() {
    for (&solver, eighth) in Solver::ALL.iter().flat_map(|solver| (0..8).map(move |eighth| (solver, eighth))) {
        let mut on_floor = Scene::at([0.5, 1.0, 0.5], [stone([-300, 0, -300], [300, 0, 300])]);
        on_floor.state.solver = solver;
        on_floor.face(45.0 * f64::from(eighth), 0.0).hold(&[Forward], 60);
        assert!(
            on_floor
                .hold(&[Forward], 2800)
                .iter()
                .all(|tick| near(tick.player.velocity.length(), 4.3) && tick.grounded)
        );
        assert!(on_floor.position().length() > 200.0);

        let along_x = eighth < 4;
        let walls = [-1, 1].map(|side| {
            if along_x { stone([-300, 0, side], [300, 3, side]) } else { stone([side, 0, -300], [side, 3, 300]) }
        });
        let mut by_wall = Scene::among(walls);
        by_wall.state.solver = solver;
        by_wall.face(45.0 + 90.0 * f64::from(eighth), 0.0).hold(&[Forward], 60);
        let speeds = by_wall.hold(&[Forward], 4000).into_iter().map(|tick| tick.player.velocity.length());
        assert!(speeds.into_iter().all(|speed| near(speed, 4.3 / 2f64.sqrt())) && by_wall.position().length() > 200.0);
    }
}

#[test]
fn exact_contact_with_any_face_is_no_hit_along_it_and_an_instant_one_into_it() {
    let blocks = Blocks::empty().with([stone([0, 9, 0], [0, 9, 0])]);
    let cube = Body::of_block(BlockPos::new(0, 9, 0), 2);
    for (&solver, face) in Solver::ALL.iter().flat_map(|solver| Face::ALL.map(|face| (solver, face))) {
        let mut collider = Collider { terrain: &blocks, solver, log: Vec::new() };
        let normal = face.normal().as_i64vec3();
        let body = cube.moved(normal * METRE);
        for across in [0.0, -0.0] {
            let along = crate::blocks::fixed(DVec3::select(
                face.normal().cmpeq(IVec3::ZERO),
                DVec3::splat(0.4),
                DVec3::splat(across),
            ));
            let slid = collider.slide("move", body, along);
            assert!(slid.contacts.is_empty() && slid.body == body.moved(along), "{face:?}");
        }
        let pushed = collider.slide("move", body, -normal);
        assert_eq!((pushed.body, pushed.contacts[0].face, pushed.contacts[0].time), (body, face, 0.0));
    }
}

#[test]
fn a_corner_is_left_as_easily_as_it_is_entered() {
    let mut scene = Scene::among([stone([3, 0, -9], [3, 2, 9]), stone([-9, 0, 3], [9, 2, 3])]);
    scene.face(135.0, 0.0).hold(&[Forward], 120);
    assert!(near(scene.position().x, 2.7) && near(scene.position().z, 2.7) && scene.speed() == 0.0);
    scene.hold(&[Back], 60);
    assert!(scene.position().x < 0.2 && scene.position().z < 0.2);
}

#[test]
fn crouching_stops_at_an_edge_that_walking_goes_over() {
    for (keys, height) in [(&[Forward, Crouch][..], 5.0), (&[Forward], 0.0)] {
        let mut scene = Scene::at([0.5, 5.0, 0.5], [stone([0, 0, 0], [2, 4, 2])]);
        scene.face(110.0, 0.0).hold(keys, 600);
        assert_eq!(scene.position().y, height);
        assert!(scene.position().x > 3.2 && scene.position().z > 3.2);
    }
}

#[test]
fn a_swimmer_sinks_slowly_rises_and_climbs_a_bank() {
    let mut scene =
        Scene::at([0.5, 4.0, 0.5], [fill([-9, 0, -9], [4, 5, 9], Block::WATER), stone([5, 0, -9], [30, 5, 9])]);
    scene.hold(&[], 120);
    assert!(near(scene.state.player.velocity.y, -0.6));
    scene.hold(&[Forward, Jump], 300);
    assert!(scene.hold(&[], 60)[59].grounded && scene.position().y == 6.0 && scene.position().x > 5.0);
}

#[test]
fn flight_hovers_keeps_its_set_speed_and_still_collides() {
    let mut scene = Scene::at([0.5, 5.0, 0.5], [stone([200, 0, -9], [200, 9, 9])]);
    scene.step(&Input { fly_speed: Some(50.0), ..Input::of([ToggleFly]) });
    scene.hold(&[Forward], 60);
    assert_eq!((scene.speed(), scene.position().y), (50.0, 5.0));
    scene.hold(&[Forward], 300);
    assert!(near(scene.position().x, 199.7));
}

#[test]
fn the_floor_and_the_edges_of_the_world_hold() {
    let edge = f64::from(WORLD_REACH);
    let mut scene = Scene::at([edge - 1.0, 300.0, 1.0 - edge], []);
    scene.face(45.0, 0.0).hold(&[Forward], 600);
    assert_eq!((scene.position(), scene.speed()), (DVec3::new(edge, 0.0, -edge), 0.0));
    assert_eq!(
        Scene::at([0.5, 1.0, 0.5], [stone([0, 0, 0], [0, 0, 0])]).face(0.0, -90.0).hold(&[Break], 1)[0].edit,
        None
    );
}

#[test]
fn breaking_fills_the_inventory_and_placing_empties_it_but_never_into_the_player() {
    let mut scene = Scene::at([0.5, 2.0, 0.5], [fill([-9, 0, -9], [9, 1, 9], Block::BRICK)]);
    scene.state.inventory = Inventory::EMPTY;
    assert_eq!(scene.face(90.0, -40.0).hold(&[Break], 1)[0].edit, Some((BlockPos::new(2, 1, 0), Block::AIR)));
    assert_eq!(scene.face(90.0, -90.0).hold(&[Place], 1)[0].edit, None);
    let edits: Vec<_> = scene.face(270.0, -40.0).hold(&[Place], 2).into_iter().map(|tick| tick.edit).collect();
    assert_eq!(edits, [Some((BlockPos::new(-2, 2, 0), Block::BRICK)), None]);
    scene.state.inventory.slots = [Some(Stack { block: Block::SAND, count: 1 }); Inventory::SLOTS];
    assert_eq!(scene.hold(&[Break], 1)[0].edit, None, "a full inventory leaves the block where it is");
}

/// Keys, a direction and how long they are held.
fn play() -> impl Strategy<Value = Vec<(Input, usize)>> {
    let keys = prop::sample::subsequence([Action::HELD, Action::PRESSED].concat(), 0..5);
    let yaw = prop_oneof![0.0..360.0, (0..8).prop_map(|eighth| 45.0 * f64::from(eighth))];
    let step = (keys, yaw, -90.0..90.0, 1..25usize);
    prop::collection::vec(
        step.prop_map(|(keys, yaw, pitch, ticks)| {
            (Input { yaw: Some(yaw), pitch: Some(pitch), ..Input::of(keys) }, ticks)
        }),
        1..20,
    )
}

fn inputs(play: &[(Input, usize)]) -> impl Iterator<Item = Input> {
    play.iter()
        .flat_map(|(first, ticks)| std::iter::once(first.clone()).chain(std::iter::repeat_n(first.continued(), *ticks)))
}

/// Möller–Trumbore, for front faces only.
fn ray_meets_triangle(origin: DVec3, direction: DVec3, [a, b, c]: [DVec3; 3]) -> Option<f64> {
    let side = b - a;
    let other = c - a;
    let offset = origin - a;
    let across = direction.cross(other);
    let up = offset.cross(side);
    let determinant = side.dot(across);
    let [u, v, distance] = [offset.dot(across), direction.dot(up), other.dot(up)].map(|value| value / determinant);
    (determinant > 1e-12 && u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance >= 0.0).then_some(distance)
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn a_player_starts_anywhere_gets_out_and_never_overlaps_a_block(fills in scattered_blocks(-6..6, 0..6), play in play()) {
        let mut scene = Scene::at([0.37, 1.2, 0.81], fills);
        for input in inputs(&play) {
            scene.step(&input);
            prop_assert!(scene.is_clear(), "inside a block at {}", scene.position());
        }
    }

    #[test]
    fn the_solvers_agree_among_cubes(fills in scattered(vec![Block::STONE, Block::GLASS, Block::AIR], -6..6, 0..5), play in play()) {
        let (mut swept, mut points) = (Scene::among(fills.clone()), Scene::among(fills));
        points.state.solver = Solver::Points;
        for input in inputs(&play) {
            let (a, b) = (swept.step(&input), points.step(&input));
            prop_assert_eq!((a.player, a.grounded, a.edit), (b.player, b.grounded, b.edit));
        }
    }

    #[test]
    fn motion_is_the_same_at_the_far_end_of_the_world(fills in scattered_blocks(-6..6, 0..5), play in play()) {
        let shift = IVec3::new(999_999_000, 0, -999_999_000);
        let mut far = Scene::at((shift.as_dvec3() + DVec3::new(0.5, 0.0, 0.5)).into(), fills.iter().map(|fill| fill.moved(shift)));
        let mut home = Scene::among(fills);
        for input in inputs(&play) {
            let (a, b) = (home.step(&input).player, far.step(&input).player);
            prop_assert_eq!((a.position, a.velocity), (b.position - shift.as_dvec3(), b.velocity));
        }
    }

    #[test]
    fn nothing_gets_out_of_a_thin_box_at_ten_thousand_metres_a_second(ways in prop::collection::vec([-1.0..1.0, -1.0..1.0, -1.0..1.0f64], 12), points: bool) {
        let mut scene = Scene::at([0.5, 14.0, 0.5], [stone([-7, 10, -7], [7, 24, 7]), fill([-6, 11, -6], [6, 23, 6], Block::AIR)]);
        scene.state.solver = if points { Solver::Points } else { Solver::Swept };
        scene.parameters.air_damping = 0.0;
        for way in ways {
            scene.state.player.velocity = DVec3::from(way).normalize() * 10_000.0;
            prop_assert!(!scene.step(&Input::default()).contacts.is_empty());
            prop_assert!(scene.position().xz().abs().max_element() < 7.0 && (11.0..23.0).contains(&scene.position().y) && scene.is_clear());
        }
    }

    #[test]
    fn picking_finds_what_a_ray_through_the_real_mesh_finds(
        fills in scattered(vec![Block::STONE, Block::BRICK.slab(), Block::AIR, Block::AIR], 1..7, 1..12),
        rays in prop::collection::vec(([0.0..16.0, 0.0..24.0, 0.0..16.0f64], [1.0..12.0, 1.0..16.0, 1.0..12.0f64]), 40),
    ) {
        let blocks = Blocks::empty().with(fills);
        let mut triangles = Vec::new();
        for quad in blocks.mesh(ChunkPos::new(0, 0)).quads() {
            let (face, corner, sides) = quad.geometry();
            let (corner, [mut along, mut up]) = (corner.as_dvec3() / 2.0, sides.map(|side| side.as_dvec3() / 2.0));
            if along.cross(up).dot(face.normal().as_dvec3()) < 0.0 {
                (along, up) = (up, along);
            }
            triangles.extend([(face, [corner, corner + along, corner + up]), (face, [corner + along + up, corner + up, corner + along])]);
        }
        for (origin, toward) in rays.into_iter().map(|(origin, toward)| (DVec3::from(origin), DVec3::from(toward))) {
            let point = I64Vec3::from_array(origin.to_array().map(|part| (part * METRE as f64) as i64));
            if !(Body { min: point, max: point + 1 }).is_clear(&blocks) {
                continue;
            }
            let direction = (toward - origin).normalize();
            let hits = triangles.iter().filter_map(|&(face, corners)| Some((ray_meets_triangle(origin, direction, corners)?, face)));
            let wanted = hits.min_by(|a, b| a.0.total_cmp(&b.0));
            let found = pick(&blocks, origin, direction, 60.0).filter(|target| target.position.y >= 0);
            prop_assert_eq!(found.map(|target| target.face), wanted.map(|hit| hit.1));
            prop_assert!(found.zip(wanted).is_none_or(|(target, hit)| (target.distance - hit.0).abs() < 1e-9));
        }
    }
}

#[test]
fn a_crouching_player_who_steps_down_onto_a_slab_stays_on_it() {
    let mut scene = Scene::at(
        [0.5, 4.0, 0.5],
        [fill([0, 0, 0], [0, 3, 0], Block::STONE), fill([1, 3, 0], [1, 3, 0], Block::STONE.slab())],
    );
    scene.face(135.0, 0.0).hold(&[Forward, Crouch], 240);
    assert_eq!(scene.position().y, 3.5);
}

#[test]
fn a_wading_player_steps_onto_a_slab_and_a_diver_rises_no_faster_along_a_wall() {
    let mut wader =
        Scene::among([fill([-3, 0, -3], [3, 0, 3], Block::WATER), fill([4, 0, -3], [9, 0, 3], Block::STONE.slab())]);
    wader.hold(&[Forward], 160);
    assert!(wader.position().x > 4.0, "{}", wader.position());

    let mut diver = Scene::at(
        [3.5, 0.0, 0.5],
        [fill([-3, 0, -3], [3, 29, 3], Block::WATER), fill([4, 0, -3], [90, 29, 3], Block::STONE)],
    );
    let fastest = diver.hold(&[Forward, Jump], 120).iter().map(|tick| tick.player.velocity.y).fold(0.0, f64::max);
    assert_eq!(fastest, diver.parameters.swim_speed);
    diver.hold(&[Forward, Jump], 1200);
    assert!(diver.position().x > 4.5 && diver.position().y >= 30.0, "{}", diver.position());
}

#[test]
fn water_runs_eight_blocks_into_a_ditch_that_is_opened() {
    let land = fill([-2, 0, -2], [20, 1, 2], Block::STONE);
    let pond = fill([-1, 1, 0], [-1, 1, 0], Block::WATER);
    let mut scene = Scene::at([0.5, 2.0, 0.5], [land, pond, fill([1, 1, 0], [19, 1, 0], Block::AIR)]);
    let tick = scene.face(0.0, -90.0).step(&Input::of([Break]));
    assert_eq!(tick.edit, Some((BlockPos::new(0, 1, 0), Block::WATER)));
    assert_eq!(tick.flooded, (1..=8).map(|x| BlockPos::new(x, 1, 0)).collect::<Vec<_>>());
}

#[test]
fn what_is_put_on_a_slab_fills_its_cell_and_a_refusal_says_why() {
    let floor = Block::PLANKS.slab();
    for (held, count, returned) in [(Block::BRICK, 1, true), (Block::STONE.slab(), 2, true), (floor, 1, false)] {
        let mut scene = Scene::among([fill([2, 0, 0], [2, 0, 0], floor)]);
        scene.state.inventory = Inventory::EMPTY;
        scene.state.inventory.slots[0] = Some(Stack { block: held, count });
        assert_eq!(scene.face(90.0, -29.0).step(&Input::of([Place])).edit, Some((BlockPos::new(2, 0, 0), held.cube())));
        assert_eq!(scene.state.inventory.slots[0], returned.then_some(Stack { block: floor, count: 1 }));
    }
    let refusal = |pitch| Scene::among([]).face(0.0, pitch).step(&Input::of([Place])).refusal;
    assert_eq!([-90.0, 90.0].map(refusal), [Some("the player is in that place"), Some("no block is within reach")]);
}
