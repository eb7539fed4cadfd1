//! What must hold after every tick, whatever is played.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

use borough_core::{
    Autosave, Block, BlockPos, Fill, Input, Inventory, Loading, Save, Shape, Solver, Store, Tick, World,
};
use glam::{DVec3, IVec3};

use super::case::Case;
use super::picture::{self, DrawnWorld};

/// The most blocks from an edit to the far end of the panel that it turns.
const PANEL: i32 = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Invariant {
    NeverInside,
    NeverThrough,
    SolversAgree,
    NothingMadeOrLost,
    SaveResumes,
    DrawnIsFresh,
}

impl Invariant {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::NeverInside => "never-inside",
            Self::NeverThrough => "never-through",
            Self::SolversAgree => "solvers-agree",
            Self::NothingMadeOrLost => "nothing-made-or-lost",
            Self::SaveResumes => "save-resumes",
            Self::DrawnIsFresh => "drawn-is-fresh",
        }
    }
}

#[derive(Debug)]
pub(super) struct Violation {
    pub(super) invariant: Invariant,
    pub(super) tick: u64,
    pub(super) detail: String,
}

/// What plays a tick. Tests plant their faults here.
pub(super) type Stepper = fn(&mut World, &Input) -> Tick;

/// The first thing that goes wrong.
pub(super) fn check(case: &Case, step: Stepper) -> Option<Violation> {
    if case.is_a_tour { check_the_picture(case, step) } else { check_each_tick(case, step) }
}

/// Everything loads after each tick, and the picture is judged after the last.
fn check_the_picture(case: &Case, step: Stepper) -> Option<Violation> {
    let mut world = World::new(case.setup.clone(), picture::loading(picture::RADIUS));
    let mut picture = DrawnWorld::default();
    picture.follow(&mut world);
    for input in case.inputs() {
        step(&mut world, &input);
        picture.follow(&mut world);
    }
    picture.staleness(&world).map(|detail| Violation { invariant: Invariant::DrawnIsFresh, tick: case.ticks(), detail })
}

/// The game is saved half way, and goes on from that save beside itself.
fn check_each_tick(case: &Case, step: Stepper) -> Option<Violation> {
    let mut world = World::new(case.setup.clone(), Loading::blocks_only(0));
    let store = Memory::default();
    let mut autosave = Autosave::new(Box::new(store.clone()), None, &mut world);
    let mut resumed = None;
    case.inputs().zip(1..).find_map(|(input, number)| {
        let broken = |invariant: Invariant| move |detail: String| Violation { invariant, tick: number, detail };
        if number == case.ticks() / 2 + 1 {
            match autosave.flush(&mut world).and_then(|()| store.resume()) {
                Ok(world) => resumed = Some(world),
                Err(cause) => return Some(broken(Invariant::SaveResumes)(cause)),
            }
        }
        let from = middle(&mut world);
        let before = *world.inventory();
        let was_free = world.block_in_the_player().is_none() && input.teleport.is_none();
        let by_points = world.rehearse(&input, Solver::Points);
        let tick = step(&mut world, &input);
        None.or_else(|| inside(&world, &tick).map(broken(Invariant::NeverInside)))
            .or_else(|| through(&mut world, was_free.then_some(from)?, &tick).map(broken(Invariant::NeverThrough)))
            .or_else(|| disagreement(&mut world, &tick, &by_points?).map(broken(Invariant::SolversAgree)))
            .or_else(|| imbalance(&mut world, &before, &tick).map(broken(Invariant::NothingMadeOrLost)))
            .or_else(|| divergence(&world, &tick, resumed.as_mut()?, &input).map(broken(Invariant::SaveResumes)))
    })
}

/// The middle of the player's box, with the blocks around it loaded.
fn middle(world: &mut World) -> DVec3 {
    let [min, max] = world.player_box();
    for at in Fill::new(BlockPos::containing(min), BlockPos::containing(max), Block::EMPTY).positions() {
        world.block_and_wait(at);
    }
    min.midpoint(max)
}

/// The box tool may bury the player, whom the next tick frees.
fn inside(world: &World, tick: &Tick) -> Option<String> {
    let at = world.block_in_the_player().filter(|_| tick.filled.is_empty())?;
    Some(format!("the player is inside the {} at {:?}", world.block(at).map_or("block", Block::name), at.to_array()))
}

/// Sends a ray along each sweep, and floods from where the player was, within the box around the move. It knows nothing of the solver.
fn through(world: &mut World, from: DVec3, tick: &Tick) -> Option<String> {
    // An undone edit may have brought a shell back since.
    let up = DVec3::Y * (middle(world).y - tick.player.position.y);
    if tick.undo.is_empty() {
        for sweep in &tick.sweeps {
            let to = sweep.from + sweep.by * sweep.contact.map_or(1.0, |contact| contact.time);
            if world.has_a_shell_between(sweep.from + up, to + up) {
                return Some(format!("a smooth wall or roof lies between {} and {to}", sweep.from));
            }
        }
    }
    let [start, end] = [from, middle(world)].map(|point| point.floor().as_ivec3());
    let least = start.min(end);
    let greatest = start.max(end) + IVec3::Y;
    let mut reached = BTreeSet::from([start.to_array()]);
    let mut frontier = vec![start];
    while let Some(cell) = frontier.pop().filter(|&cell| cell != end) {
        // The nearest to the end is taken next, so that open air is crossed in a line.
        let mut around =
            [IVec3::X, IVec3::Y, IVec3::Z, IVec3::NEG_X, IVec3::NEG_Y, IVec3::NEG_Z].map(|step| cell + step);
        around.sort_by_key(|next| -next.distance_squared(end));
        for next in around {
            let is_open = |world: &mut World| {
                // An edit also brings out the blocks of its panel.
                let reach = if world.scenario().has_smooth_walls() { PANEL } else { 0 };
                let was_built = tick
                    .undo
                    .iter()
                    .flat_map(|fill| fill.positions())
                    .any(|at| (IVec3::from(at) - next).abs().max_element() <= reach);
                was_built
                    || world.block_and_wait(next.into()).shape() != Shape::Cube
                    || world.is_smooth(next.into())
                    || world.is_behind_a_shell(next.into())
            };
            if next.clamp(least, greatest) == next && is_open(world) && reached.insert(next.to_array()) {
                frontier.push(next);
            }
        }
    }
    (!reached.contains(&end.to_array()))
        .then(|| format!("no open way leads from {:?} to {:?}", start.to_array(), end.to_array()))
}

/// They must agree wherever only cubes and shells are met, since a slab or a post can slip between two rays.
fn disagreement(world: &mut World, swept: &Tick, points: &Tick) -> Option<String> {
    let [a, b] = [swept, points].map(|tick| (tick.player.position, tick.player.velocity));
    let mut met = swept
        .sweeps
        .iter()
        .filter_map(|sweep| sweep.contact)
        .filter(|contact| contact.shell.is_none())
        .map(|contact| contact.block);
    let is_slim = |at: BlockPos| {
        world.block_and_wait(at).shape() != Shape::Cube || world.is_smooth(at) || world.is_behind_a_shell(at)
    };
    (a != b && swept.undo.is_empty() && !met.any(is_slim))
        .then(|| format!("`swept` ends at {}, and `points` at {}", a.0, b.0))
}

/// What the blocks have lost, the inventory must have gained. A cube counts as two slabs.
fn imbalance(world: &mut World, before: &Inventory, tick: &Tick) -> Option<String> {
    let mut gains = BTreeMap::<&str, i64>::new();
    let mut count = |block: Block, number: i64| {
        let halves = if block.is_fitting() { 2 } else { block.solid_halves() };
        *gains.entry(block.item().name().trim_end_matches("_slab")).or_default() += number * i64::from(halves);
    };
    for (inventory, sign) in [(before, -1), (world.inventory(), 1)] {
        for stack in inventory.slots.iter().flatten() {
            count(stack.block, sign * i64::from(stack.count));
        }
    }
    let replaced: BTreeMap<[i32; 3], Block> =
        tick.undo.iter().flat_map(|fill| fill.positions().map(|at| (at.to_array(), fill.block()))).collect();
    for (at, old) in replaced {
        count(old, -1);
        count(world.block_and_wait(IVec3::from(at).into()), 1);
    }
    let (name, halves) = gains.into_iter().find(|(_, halves)| *halves != 0)?;
    Some(format!("{} {name} was {}", halves.abs() as f64 / 2.0, if halves > 0 { "made" } else { "lost" }))
}

fn divergence(world: &World, tick: &Tick, resumed: &mut World, input: &Input) -> Option<String> {
    let other = resumed.step_and_wait(input);
    let is_alike = (other.player, &other.undo, resumed.inventory()) == (tick.player, &tick.undo, world.inventory());
    (!is_alike).then(|| format!("a game that was saved half way has {:?}, and not {:?}", other.player, tick.player))
}

/// A store that holds text, as a browser's does.
#[derive(Clone, Default)]
struct Memory(Arc<Mutex<Save>>);

impl Memory {
    fn resume(&self) -> Result<World, String> {
        let save = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let town = save.setup().ok().and_then(|setup| setup.scenario.linked_basemap().cloned());
        let setup = Save::from_text(&save.to_text()).and_then(|read| read.with_basemap(town).setup());
        setup.map(|setup| World::new(setup, Loading::blocks_only(0))).map_err(|error| error.to_string())
    }
}

impl Store for Memory {
    fn write(&mut self, changes: &Save) -> Result<(), String> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).merge(changes);
        Ok(())
    }
}
