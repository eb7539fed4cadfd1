//! `replay`: a trace through the simulation.

mod expect;
mod explain;
mod junit;
mod line;
mod summary;

use std::path::PathBuf;

use borough_core::cli::{Failure, WorldFlags, check_writable, write_whole};
use borough_core::{InputError, Loading, Solver, World};
use line::TickRecord;

use crate::report::Report;

#[derive(clap::Args)]
pub struct Options {
    /// The trace file
    trace: PathBuf,
    /// How collisions are found; wins over the trace's [default: swept]
    #[arg(long, value_name = "swept|points", value_parser = parse_solver)]
    solver: Option<Solver>,
    /// Compares every tick with this earlier output, and fails with each field that differs
    #[arg(long, value_name = "FILE")]
    expect: Option<PathBuf>,
    /// Writes the --expect file instead of comparing with it
    #[arg(long, requires = "expect")]
    update: bool,
    /// Also writes the outcome of --expect as JUnit XML
    #[arg(long, value_name = "F.xml", requires = "expect", conflicts_with = "update")]
    junit: Option<PathBuf>,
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

pub fn run(options: &Options, flags: &WorldFlags, report: &mut Report<'_>) -> Result<(), Failure> {
    let mut trace = flags.trace(&options.trace)?;
    if options.junit.is_some() && options.junit == options.expect {
        return Err(InputError::new("this would overwrite the expectation").within("--junit").into());
    }
    if let Some(path) = &options.junit {
        check_writable(path)?;
    }
    trace.setup.solver = options.solver.unwrap_or(trace.setup.solver);
    let count = trace.ticks();
    let mut world = World::new(trace.setup.clone(), Loading::blocks_only(flags.threads(usize::MAX)));
    let mut inputs = trace.into_inputs();
    if let Some(number) = options.explain {
        let out_of_range =
            || InputError::new(format!("the trace has ticks 1 to {count}, not {number}")).within("--explain");
        let before = (1..=count).contains(&number).then(|| number as usize - 1).ok_or_else(out_of_range)?;
        for input in inputs.by_ref().take(before) {
            world.step_and_wait(&input);
        }
        return explain::next_tick(&mut world, &inputs.next().unwrap_or_default(), report);
    }
    if options.summary {
        return Ok(summary::write(inputs.map(|input| world.step_and_wait(&input)), report.out)?);
    }
    let mut lines = inputs.map(|input| TickRecord::play(&mut world, &input));
    match &options.expect {
        Some(path) if options.update => {
            expect::check_replaceable(path)?;
            write_whole(path, |file| lines.try_for_each(|line| line.write(file)))?;
            Ok(report.print(&serde_json::json!({ "ticks": count, "updated": path.to_string_lossy() }))?)
        }
        Some(path) => {
            let difference = expect::compare(lines, path)?;
            if let Some(file) = &options.junit {
                write_whole(file, |out| junit::write(&options.trace, difference.as_deref(), out))?;
            }
            difference.map_or(Ok(()), |difference| Err(Failure::Work(difference)))?;
            Ok(report.print(&serde_json::json!({ "ticks": count, "matches": path.to_string_lossy() }))?)
        }
        None => Ok(lines.try_for_each(|line| line.write(report.out))?),
    }
}
