use borough_core::{Action, Face, Input, Scenario, Stack, Tick, World};
use glam::DVec3;

use super::case::Case;
use super::invariants::{Invariant, Stepper, check};
use super::shrink::shrink;

/// Plays the tick, and then moves the player so far into any wall that they met while sprinting.
fn pushed_into_walls(world: &mut World, input: &Input, metres: f64) -> Tick {
    let tick = world.step_and_wait(input);
    if tick.contacts.iter().any(|contact| contact.face == Face::West) && input.actions.has(Action::Sprint) {
        let mut setup = world.setup();
        setup.player.position += DVec3::X * metres;
        *world = World::new(setup, borough_core::Loading::blocks_only(0));
        world.block_and_wait(borough_core::BlockPos::containing(world.player().position));
    }
    tick
}

fn doubling_what_is_broken(world: &mut World, input: &Input) -> Tick {
    let mut input = input.clone();
    input.give =
        world.target().filter(|_| input.actions.has(Action::Break)).map(|it| Stack { block: it.block, count: 1 });
    world.step_and_wait(&input)
}

fn drifting(world: &mut World, input: &Input) -> Tick {
    let mut tick = world.step_and_wait(input);
    tick.player.position.x += if tick.player.velocity.y > 5.0 { 1e-6 } else { 0.0 };
    tick
}

/// Its slot is something that no save holds.
fn forgetful(world: &mut World, input: &Input) -> Tick {
    let mut tick = world.step_and_wait(input);
    tick.player.slot += usize::from(tick.grounded);
    tick
}

/// Whoever draws never hears of the meshes that a new scenario brings.
fn deaf_to_drawings(world: &mut World, input: &Input) -> Tick {
    let tick = world.step_and_wait(input);
    if input.scenario.is_some() {
        world.load_all(drop);
    }
    tick
}

#[test]
fn all_that_is_drawn_after_moves_and_changes_is_what_a_fresh_world_draws() {
    let flat = Scenario::preset("flat").unwrap();
    for seed in 0..8 {
        let tour = Case::random(seed, Some(&flat)).into_a_tour(&mut fastrand::Rng::with_seed(seed));
        assert_eq!(check(&tour, World::step_and_wait).map(|it| it.detail), None, "seed {seed}");
    }
}

#[test]
fn each_planted_fault_is_found_and_shrunk_to_a_few_lines() {
    let flat = Scenario::preset("flat").unwrap();
    let planted: [(Invariant, Stepper); 6] = [
        (Invariant::NeverInside, |world, input| pushed_into_walls(world, input, 0.01)),
        (Invariant::NeverThrough, |world, input| pushed_into_walls(world, input, 1.7)),
        (Invariant::NothingMadeOrLost, doubling_what_is_broken),
        (Invariant::SolversAgree, drifting),
        (Invariant::SaveResumes, forgetful),
        (Invariant::DrawnIsFresh, deaf_to_drawings),
    ];
    for (invariant, step) in planted {
        let failure = (0..200)
            .map(|seed| Case::random(seed, Some(&flat)))
            .filter(|case| case.is_a_tour == (invariant == Invariant::DrawnIsFresh))
            .find_map(|case| Some((check(&case, step).filter(|it| it.invariant == invariant)?, case)));
        let (violation, case) = failure.unwrap_or_else(|| panic!("{invariant:?} was not found"));
        let (case, violation) = shrink(case, violation, step);
        assert_eq!(violation.invariant, invariant);
        assert!(
            case.steps.len() <= 3 && case.setup.fills.len() <= 6,
            "{invariant:?}: {}, {}",
            case.steps.len(),
            case.setup.fills.len()
        );
        assert!(check(&case, World::step_and_wait).is_none(), "{invariant:?} is not the planted fault's");
    }
}

#[test]
fn seeds_that_are_alike_share_no_game() {
    let seeds = (100..120).flat_map(|seed| (0..1000).map(move |run| super::seed_of_a_run(&seed.to_string(), run)));
    assert_eq!(seeds.collect::<std::collections::BTreeSet<_>>().len(), 20_000);
}

#[test]
fn both_solvers_pass_over_ground_that_rises_within_one_move() {
    let trace =
        borough_core::Trace::read(&include_bytes!("../../../snapshots/fuzzed/rising-ground.jsonl")[..]).unwrap();
    assert_eq!(check(&Case::of_trace(trace), World::step_and_wait).map(|it| it.detail), None);
}
