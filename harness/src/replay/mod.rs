//! `replay`: a trace through the simulation.

mod expect;
mod explain;
mod summary;

use std::io::Write;
use std::path::PathBuf;

use borough_core::cli::{Failure, WorldFlags, write_whole};
use borough_core::{InputError, Loading, Solver, Tick, World};
use serde::{Deserialize, Serialize};

use crate::report::Report;

#[derive(clap::Args)]
pub struct Options {
    /// The trace file
    trace: PathBuf,
    /// How collisions are found; wins over the trace's [default: swept]
    #[arg(long, value_name = "swept|points", value_parser = parse_solver)]
    solver: Option<Solver>,
    /// Compares every tick with this earlier output, and fails at the first that differs
    #[arg(long, value_name = "FILE")]
    expect: Option<PathBuf>,
    /// Writes the --expect file instead of comparing with it
    #[arg(long, requires = "expect")]
    update: bool,
    /// Prints the sweeps and contacts of this one tick, counted from 1
    #[arg(long, value_name = "TICK", conflicts_with = "expect")]
    explain: Option<u64>,
    /// Prints only the ticks at which something changed, and a fingerprint of all
    #[arg(long, conflicts_with_all = ["expect", "explain", "json"])]
    summary: bool,
}

fn parse_solver(name: &str) -> Result<Solver, &'static str> {
    Solver::ALL
        .iter()
        .copied()
        .find(|solver| solver.name().eq_ignore_ascii_case(name))
        .ok_or("expected swept or points")
}

/// What is printed of a tick. Its numbers read back to the same bits.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Line {
    tick: u64,
    position: [f64; 3],
    velocity: [f64; 3],
    grounded: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    edit: Option<Edit>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Edit {
    at: [i32; 3],
    block: String,
}

impl Line {
    fn of(tick: &Tick) -> Self {
        let edit = tick.edit.map(|(at, block)| Edit { at: at.to_array(), block: block.name().into() });
        // Adding zero turns -0 into 0.
        let [position, velocity] = [tick.player.position, tick.player.velocity].map(|vector| (vector + 0.0).to_array());
        Self { tick: tick.number, position, velocity, grounded: tick.grounded, edit }
    }

    fn write(&self, out: &mut dyn Write) -> std::io::Result<()> {
        serde_json::to_writer(&mut *out, self)?;
        writeln!(out)
    }
}

pub fn run(options: &Options, flags: &WorldFlags, report: &mut Report<'_>) -> Result<(), Failure> {
    let mut trace = flags.trace(&options.trace)?;
    trace.setup.solver = options.solver.unwrap_or(trace.setup.solver);
    let (count, mut world) =
        (trace.ticks(), World::new(trace.setup.clone(), Loading::blocks_only(flags.threads(usize::MAX))));
    let mut inputs = trace.into_inputs();
    if let Some(number) = options.explain {
        let out_of_range =
            || InputError::new(format!("the trace has ticks 1 to {count}, not {number}")).within("--explain");
        let before = (1..=count).contains(&number).then(|| number as usize - 1).ok_or_else(out_of_range)?;
        inputs.by_ref().take(before).for_each(|input| drop(world.step_and_wait(&input)));
        return explain::next_tick(&mut world, &inputs.next().unwrap_or_default(), report);
    }
    let mut ticks = inputs.map(|input| world.step_and_wait(&input));
    match &options.expect {
        Some(path) if options.update => {
            expect::check_replaceable(path)?;
            write_whole(path, |file| ticks.try_for_each(|tick| Line::of(&tick).write(file)))?;
            Ok(report.print(&serde_json::json!({ "ticks": count, "updated": path.to_string_lossy() }))?)
        }
        Some(path) => {
            expect::compare(ticks.map(|tick| Line::of(&tick)), path)?;
            Ok(report.print(&serde_json::json!({ "ticks": count, "matches": path.to_string_lossy() }))?)
        }
        None if options.summary => Ok(summary::write(ticks, report.out)?),
        None => Ok(ticks.try_for_each(|tick| Line::of(&tick).write(report.out))?),
    }
}
