//! One random game: a world, some clutter around the start, and what a restless player does there.

use std::io::{self, Write};
use std::sync::Arc;

use borough_core::town::scenario::{Mark, Subject};
use borough_core::{
    Action, Block, Bounds, Building, Fill, GENERATOR_VERSION, Input, Inventory, Loading, Mode, Recorder, Scenario,
    Setup, Shape, Stack, StreetClass, Trace, World,
};
use fastrand::Rng;
use glam::{DVec2, DVec3, IVec3, Vec3Swizzles};

const STEPS: usize = 70;
/// One game in so many is a tour.
const TOUR_ODDS: u8 = 8;
const TOUR_STEPS: usize = 12;
/// Blocks from the start within which the clutter lies.
const CLUTTER: i32 = 7;

#[derive(Clone)]
pub(super) struct Case {
    pub(super) setup: Setup,
    pub(super) steps: Vec<Step>,
    /// Whether it flies over the town and redraws it, to try the picture and not the physics.
    pub(super) is_a_tour: bool,
}

/// An input, whose held keys stay down for some ticks.
#[derive(Clone)]
pub(super) struct Step {
    pub(super) input: Input,
    pub(super) ticks: u64,
}

impl Case {
    pub(super) fn random(seed: u64, named: Option<&Scenario>) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let mut setup = Setup::new(named.cloned().unwrap_or_else(|| random_world(rng)));
        setup.spawn_near = Some(DVec2::new(rng.i32(-150..150).into(), rng.i32(-150..150).into()));
        let mut world = World::new(setup, Loading::blocks_only(0));
        let mut setup = world.setup();
        setup.player.position = by_a_wall(&mut world, rng).unwrap_or(setup.player.position);
        let start = setup.player.position.floor().as_ivec3();
        let kinds = random_kinds(rng);
        let items: Vec<Block> = kinds.iter().map(|kind| kind.item()).filter(|it| is_an_item(*it)).collect();
        let count = rng.choice([0, 10, 40, 90]).unwrap_or(0);
        setup.fills = (0..count).map(|_| random_box(rng, start, &kinds)).collect();
        setup.inventory = Inventory::EMPTY;
        for slot in setup.inventory.slots.iter_mut().take(rng.choice([6, 12, Inventory::SLOTS]).unwrap_or(0)) {
            *slot = rng.choice(&items).map(|&block| Stack { block, count: rng.u32(1..40) });
        }
        let case =
            Self { setup, steps: (0..STEPS).map(|_| random_step(rng, start, &kinds)).collect(), is_a_tour: false };
        if rng.u8(..TOUR_ODDS) == 0 { case.into_a_tour(rng) } else { case }
    }

    pub(super) fn of_trace(trace: Trace) -> Self {
        let setup = trace.setup.clone();
        Self { setup, steps: trace.into_inputs().map(|input| Step { input, ticks: 1 }).collect(), is_a_tour: false }
    }

    /// It hops about above the start. On the way it draws, goes back to earlier scenarios, and fills boxes.
    pub(super) fn into_a_tour(mut self, rng: &mut Rng) -> Self {
        let start = self.setup.player.position;
        let mut scenarios = vec![self.setup.scenario.clone()];
        let nearby = |rng: &mut Rng| start + DVec3::new(rng.i32(-64..64).into(), 0.0, rng.i32(-64..64).into());
        let above_the_roofs = f64::from(self.setup.scenario.ceiling() - 4);
        self.setup.player.mode = Mode::Fly;
        self.setup.player.position.y = above_the_roofs;
        self.setup.inventory.is_creative = true;
        let step = |_| {
            let mut input = Input::default();
            match rng.u8(..8) {
                0..3 => input.teleport = Some(nearby(rng).with_y(above_the_roofs)),
                3..5 => {
                    scenarios.extend(scenarios.last().and_then(|last| drawn_on(last, nearby(rng).xz(), rng)));
                    input.scenario = scenarios.last().cloned();
                }
                5..7 => input.scenario = rng.choice(&scenarios).cloned(),
                _ => {
                    let spot = nearby(rng).as_ivec3();
                    input.fills = vec![random_box(rng, spot, &[Block::BRICK, Block::AIR])];
                }
            }
            Step { input, ticks: 1 }
        };
        Self { steps: (0..TOUR_STEPS).map(step).collect(), is_a_tour: true, ..self }
    }

    pub(super) fn ticks(&self) -> u64 {
        self.steps.iter().map(|step| step.ticks).sum()
    }

    pub(super) fn inputs(&self) -> impl Iterator<Item = Input> {
        self.steps.iter().flat_map(|Step { input, ticks }| {
            std::iter::once(input.clone()).chain(std::iter::repeat(input.continued())).take(*ticks as usize)
        })
    }

    /// As a trace.
    pub(super) fn write(&self, file: &mut dyn Write) -> io::Result<()> {
        let mut recorder = Recorder::new(file, &self.setup)?;
        for input in self.inputs() {
            recorder.push(&input)?;
        }
        recorder.finish().map(drop)
    }
}

/// A place at a smooth wall of a building near the player: in the street, on one of its floors, or on its roof.
fn by_a_wall(world: &mut World, rng: &mut Rng) -> Option<DVec3> {
    /// In metres.
    const NEAR: f64 = 40.0;
    let near = Bounds::around(world.player().position.xz(), NEAR);
    let layout = world.scenario().has_smooth_walls().then(|| world.atlas().layout(near))?;
    let buildings: Vec<&Building> =
        layout.buildings().map(|(_, building)| building).filter(|it| it.bounds().touches(near)).collect();
    let building = rng.choice(buildings)?;
    let wall = rng.choice(building.shape.sides().collect::<Vec<_>>())?.at(rng.f64());
    let inside = wall.move_towards(building.shape.centroid(), 1.5);
    Some(match rng.u8(..4) {
        0 => inside.extend(building.floor_height(rng.i32(0..building.built_floors().max(1)))).xzy(),
        1 => inside.extend(building.floor_height(0) + building.top()).xzy(),
        _ => world.open_ground_near(wall),
    })
}

/// With one more building, street or clearing, if its generator takes drawings.
fn drawn_on(scenario: &Scenario, at: DVec2, rng: &mut Rng) -> Option<Arc<Scenario>> {
    let square = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|corner| at.round() + 24.0 * corner).to_vec();
    let mark = match rng.u8(..3) {
        0 => Mark::new(Subject::Building { floors: Some(rng.i32(1..12)), purpose: None }, square),
        1 => Mark::new(Subject::Street { class: StreetClass::Local, width: None }, square),
        _ => Mark::new(Subject::Removal, square),
    };
    scenario.clone().with_mark(mark).ok().map(Arc::new)
}

/// Half of them are flat, where the clutter is all there is. Towns are small, so that they are quick to plan.
fn random_world(rng: &mut Rng) -> Scenario {
    let presets: Vec<&str> = Scenario::presets().collect();
    let preset = if rng.bool() { "flat" } else { presets[rng.usize(..presets.len())] };
    let relief = if preset == "flat" { 0 } else { rng.u32(0..=100) };
    let settings = ["city.radius_m=250".into(), format!("terrain.relief_m={relief}")];
    let scenario =
        Scenario::preset(preset).and_then(|it| it.with_settings(&settings)).expect("every preset takes these");
    let generator = if rng.u8(..4) == 0 { 1 } else { GENERATOR_VERSION };
    scenario.clone().with_generator(generator).unwrap_or(scenario).with_seed(&rng.u16(..).to_string())
}

/// A few kinds, so that like often meets like: cubes alone, with slabs, or of every shape.
fn random_kinds(rng: &mut Rng) -> Vec<Block> {
    let shapes = [Shape::Cube, Shape::Slab, Shape::Fitting, Shape::Empty];
    let shapes = &shapes[..rng.choice([1, 2, 4]).unwrap_or(1)];
    let mut kinds = Block::all().filter(|&block| !is_an_item(block)).collect::<Vec<Block>>();
    for shape in shapes.iter().chain(shapes).chain(shapes) {
        kinds.extend(rng.choice(Block::all().filter(|block| block.shape() == *shape).collect::<Vec<Block>>()));
    }
    kinds
}

fn random_box(rng: &mut Rng, start: IVec3, kinds: &[Block]) -> Fill {
    let from = start + IVec3::new(rng.i32(-CLUTTER..=CLUTTER), rng.i32(-1..=3), rng.i32(-CLUTTER..=CLUTTER));
    let size = IVec3::from([(); 3].map(|()| if rng.u8(..3) == 0 { rng.i32(0..4) } else { 0 }));
    Fill::new(from.into(), (from + size).into(), kinds[rng.usize(..kinds.len())])
}

fn random_step(rng: &mut Rng, start: IVec3, kinds: &[Block]) -> Step {
    const ODDS: [(Action, f64); 10] = [
        (Action::Forward, 0.7),
        (Action::Back, 0.1),
        (Action::Left, 0.2),
        (Action::Right, 0.2),
        (Action::Jump, 0.3),
        (Action::Crouch, 0.15),
        (Action::Sprint, 0.3),
        (Action::Break, 0.25),
        (Action::Place, 0.45),
        (Action::ToggleFly, 0.04),
    ];
    let mut input = Input::of(ODDS.into_iter().filter(|&(_, odds)| rng.f64() < odds).map(|(action, _)| action));
    // Square and diagonal moves meet edges and corners exactly.
    input.yaw = Some(if rng.bool() { 45 * rng.i32(0..8) } else { rng.i32(0..360) }.into());
    input.pitch = Some(rng.i32(-90..40).into());
    input.slot = Some(rng.usize(..Inventory::HOTBAR));
    match rng.u8(..40) {
        0 => input.fly_speed = rng.choice([3.0, 40.0, 400.0]),
        1 => input.swap = Some([(); 2].map(|()| rng.usize(..Inventory::SLOTS))),
        2 => input.pick = rng.choice(kinds).copied().filter(|it| is_an_item(*it)),
        3 | 4 => input.fills = vec![random_box(rng, start, kinds)],
        // Back among the clutter.
        5..9 => {
            input.teleport =
                Some((8 * start + IVec3::new(rng.i32(-32..32), rng.i32(0..32), rng.i32(-32..32))).as_dvec3() / 8.0)
        }
        _ => {}
    }
    Step { input, ticks: rng.u64(1..=25) }
}

/// Air and water are not.
fn is_an_item(block: Block) -> bool {
    block != Block::EMPTY && block.shape() != Shape::Liquid
}
