use std::collections::BTreeMap;
use std::time::Duration;

use borough_space::ChunkPos;
use borough_space::work::{Clock, Executor, Job, VirtualClock, finish, start_executor};
use borough_town::scenario::Scenario;
use glam::DVec2;

use super::job::{Stamp, Turn, Work};
use super::*;
use crate::blocks::{Block, Fill};
use crate::mesh::Mesh;
use crate::rig::{fill, scenario};

fn hash(scenario: &Scenario, centre: [f64; 2], threads: usize, shuffle: Option<u64>) -> u64 {
    let generation = Generation { threads, shuffle, meshes: false, ..Generation::new(centre.into(), 150.0) };
    generation.run(scenario.clone(), &VirtualClock::default(), drop).hash
}

#[test]
fn neither_threads_nor_order_change_a_world_but_the_seed_does() {
    for centre in [[0.0, 0.0], [-5000.0, -5000.0], [999e6, -999e6]] {
        let alone = hash(&Scenario::default(), centre, 0, None);
        for (threads, shuffle) in [(1, None), (2, Some(1)), (8, Some(2)), (0, Some(3))] {
            assert_eq!(hash(&Scenario::default(), centre, threads, shuffle), alone, "{centre:?} on {threads} threads");
        }
        assert_ne!(hash(&Scenario::default().with_seed("2"), centre, 0, None), alone);
    }
}

#[test]
fn the_corners_of_the_world_generate_without_overflow() {
    let finest = scenario("village", &["terrain.wavelength_m=32", "terrain.octaves=10", "city.enabled=true"]);
    let corners = [[1e9, 1e9], [1e9, -1e9], [-1e9, 1e9], [-1e9, -1e9]];
    let made =
        corners.map(|corner| Generation::new(corner.into(), 40.0).run(finest.clone(), &VirtualClock::default(), drop));
    assert!(made.iter().all(|made| made.chunks >= 16 && made.quads > 0));
}

/// Does each job at once, and hands the results back newest first.
struct LateAndReversed {
    turns: Vec<Turn>,
    workers: usize,
}

fn late_and_reversed(workers: usize) -> Box<dyn Executor<Work>> {
    Box::new(LateAndReversed { turns: Vec::new(), workers })
}

impl Executor<Work> for LateAndReversed {
    fn submit(&mut self, stamp: Stamp, work: Work) {
        self.turns.push(Turn {
            stamp,
            output: Some(finish(async |budget| work.run(budget).await)),
            spent: Duration::ZERO,
            shift: None,
        });
    }

    fn outstanding(&self) -> usize {
        self.turns.len()
    }

    fn workers(&self) -> usize {
        self.workers
    }

    fn turn(&mut self, _: &dyn Clock, _: bool) -> Option<Turn> {
        self.turns.pop()
    }
}

#[test]
fn edits_made_while_results_are_on_their_way_are_all_drawn() {
    let edits: Vec<_> =
        (0..90).map(|i| [i * 7 % 48 - 24, 64 + i % 3, i * 11 % 32 - 16]).map(|at| fill(at, at, Block::BRICK)).collect();
    let meshes_with = |executor: Box<dyn Executor<Work>>, edits: &[Fill], turns_between: usize| {
        let mut scheduler = Scheduler::with_executor(scenario("flat", &[]).into(), Demand::disc(48.0), executor, true);
        let mut meshes: BTreeMap<ChunkPos, Mesh> = BTreeMap::new();
        let mut advance = |scheduler: &mut Scheduler| {
            let mut keep =
                |change| meshes.extend(if let MeshChange::Ready(at, mesh) = change { Some((at, mesh)) } else { None });
            !matches!(scheduler.advance(&VirtualClock::default(), true, &mut keep), Progress::Done)
        };
        for &edit in edits {
            scheduler.edit(edit);
            for _ in 0..turns_between {
                advance(&mut scheduler);
            }
        }
        while advance(&mut scheduler) {}
        meshes
    };
    let fresh = meshes_with(start_executor(0), &edits, 0);
    assert_eq!(fresh.len(), 29);
    for turns_between in 2..8 {
        assert_eq!(meshes_with(late_and_reversed(1), &edits, turns_between), fresh);
        assert_eq!(meshes_with(start_executor(0), &edits, turns_between), fresh);
    }
    // A later edit can mend what an earlier one left stale, so the last is also made at every stage of loading.
    let fresh = meshes_with(start_executor(0), &edits[..2], 0);
    for turns_between in (0..150).step_by(3) {
        assert!(meshes_with(late_and_reversed(1), &edits[..2], turns_between) == fresh, "after {turns_between} turns");
    }
}

#[test]
fn many_workers_cost_the_scheduler_no_more_searching_than_one() {
    let searches = |workers| {
        let mut scheduler = Scheduler::with_executor(
            scenario("flat", &[]).into(),
            Demand::disc(160.0),
            late_and_reversed(workers),
            true,
        );
        let mut count = 0;
        while let Progress::Worked(stage, _) = scheduler.advance(&VirtualClock::default(), true, &mut drop) {
            count += usize::from(stage == Stage::Schedule);
        }
        assert_eq!(scheduler.finished(), scheduler.demand().len());
        count
    };
    assert!(searches(16) <= searches(1), "{} and {}", searches(16), searches(1));
}

/// Stands in for stages that have lost their checkpoints.
struct NeverPausing(Box<dyn Executor<Work>>);

impl Executor<Work> for NeverPausing {
    fn submit(&mut self, stamp: Stamp, work: Work) {
        self.0.submit(stamp, work);
    }

    fn outstanding(&self) -> usize {
        self.0.outstanding()
    }

    fn workers(&self) -> usize {
        0
    }

    fn turn(&mut self, clock: &dyn Clock, wait: bool) -> Option<Turn> {
        std::iter::from_fn(|| self.0.turn(clock, wait)).find(|turn| turn.output.is_some() || !turn.stamp.is_current())
    }
}

/// The longest stretch without a pause in each stage, on the virtual clock, while a city centre loads.
fn longest_slices(preset: &str, pauses: bool) -> [Duration; 5] {
    let executor = if pauses { start_executor(0) } else { Box::new(NeverPausing(start_executor(0))) };
    let mut scheduler = Scheduler::with_executor(scenario(preset, &[]).into(), Demand::disc(160.0), executor, true);
    let clock = VirtualClock::default();
    let mut longest = [Duration::ZERO; 7];
    scheduler.set_ranges(160.0, Some(1), 0.0, 1600.0, Schedule::default());
    loop {
        let start = clock.now();
        let Progress::Worked(stage, _) = scheduler.advance(&clock, true, &mut drop) else {
            return [0, 1, 2, 3, 4].map(|i| longest[i]);
        };
        longest[stage as usize] = longest[stage as usize].max(clock.now() - start);
    }
}

#[test]
fn every_stage_pauses_and_would_break_the_bound_if_it_did_not() {
    const BOUND: Duration = Duration::from_micros(100);
    for preset in ["default", "towers"] {
        let longest = longest_slices(preset, true);
        assert!(longest.iter().all(|slice| *slice < BOUND), "{preset}: {longest:?}");
    }
    let [plan, _, mesh, light, far] = longest_slices("towers", false);
    assert!(plan > 10 * BOUND && [mesh, light, far].iter().all(|slice| *slice > BOUND), "{plan:?}, {mesh:?}");
}

#[test]
fn chunks_come_nearest_first_and_those_ahead_before_those_behind() {
    let demand = Demand::disc(160.0).moved(DVec2::splat(8.0), DVec2::NEG_Y).unwrap();
    let rank = |x, z| (0..demand.len()).position(|index| demand.get(index) == ChunkPos::new(x, z)).unwrap();
    assert!(rank(0, 0) == 0 && rank(0, -5) < rank(5, 0) && rank(5, 0) < rank(0, 5) && rank(0, 5) < rank(0, -9));
}

#[test]
fn the_allowance_starts_at_five_milliseconds_falls_at_once_and_recovers_slowly() {
    let ms = |allowance: Allowance| (allowance.get().as_secs_f64() * 1e4).round() / 10.0;
    let mut allowance = Allowance::new(60.0);
    assert_eq!(ms(allowance), 5.0);
    allowance.observe(Duration::from_millis(40));
    assert_eq!(ms(allowance), 1.3);
    allowance.observe(Duration::ZERO);
    assert_eq!(ms(allowance), 1.5);
    for _ in 0..600 {
        allowance.observe(Duration::ZERO);
    }
    assert_eq!(ms(allowance), 8.3);
}
