//! `fuzz`: seeded random play, held to the simulation's invariants.

mod case;
mod invariants;
mod picture;
mod shrink;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use borough_core::World;
use borough_core::cli::{Failure, WorldFlags, cannot_write, keep_basemap_beside, write_whole};
use borough_core::space::work;
use case::Case;
use serde_json::{Value, json};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::progress::Progress;
use crate::report::Report;

#[derive(clap::Args)]
pub struct Options {
    /// Games to play, of about 900 ticks each. --seed chooses them; any world that the flags name takes the place of random ones
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    runs: u64,
    /// The folder for the traces of failures, which is made when there is one
    #[arg(long, value_name = "DIR", default_value = "fuzz-failures")]
    out: PathBuf,
    /// Holds one trace to every invariant, in place of random games
    #[arg(long, value_name = "TRACE", conflicts_with_all = ["runs", "out"])]
    again: Option<PathBuf>,
}

pub fn run(options: &Options, flags: &WorldFlags, report: &mut Report<'_>) -> Result<(), Failure> {
    if let Some(path) = &options.again {
        return check_again(Case::of_trace(flags.trace(path)?), report);
    }
    let scenario = flags.scenario()?;
    let progress = Progress::new("fuzzing", options.runs as f64);
    let named = (flags.names_a_world() || scenario.basemap().is_some()).then_some(&scenario);
    let play = |number: u64| {
        let case = Case::random(seed_of_a_run(scenario.seed(), number), named);
        let outcome = (case.ticks(), invariants::check(&case, World::step_and_wait));
        progress.add(1.0);
        (outcome.0, outcome.1.map(|violation| (number, shrink::shrink(case, violation, World::step_and_wait))))
    };
    let played: Vec<_> = work::map(1..=options.runs, flags.threads(0), play);
    drop(progress);

    let mut failures: Vec<Value> = Vec::new();
    for (number, (case, violation)) in played.iter().flat_map(|(_, failure)| failure) {
        let path = options.out.join(format!("{}-{number}.jsonl", violation.invariant.name()));
        std::fs::create_dir_all(&options.out).map_err(|error| cannot_write(&options.out, &error))?;
        keep_basemap_beside(&path, &case.setup.scenario)?;
        write_whole(&path, |file| case.write(file))?;
        failures.push(json!({
            "invariant": violation.invariant.name(),
            "trace": path.to_string_lossy(),
            "tick": violation.tick,
            "detail": violation.detail,
        }));
    }
    let ticks: u64 = played.iter().map(|(ticks, _)| ticks).sum();
    report.print(&json!({ "runs": options.runs, "ticks": ticks, "failures": failures }))?;
    match failures.len() {
        0 => Ok(()),
        count => Err(Failure::Work(format!(
            "{count} runs broke an invariant; `replay TRACE --explain TICK` shows each, and `fuzz --again TRACE` checks it"
        ))),
    }
}

fn check_again(case: Case, report: &mut Report<'_>) -> Result<(), Failure> {
    let check = |is_a_tour: bool| invariants::check(&Case { is_a_tour, ..case.clone() }, World::step_and_wait);
    // Creative play makes blocks from nothing, so there only the picture can be judged.
    match check(true).or_else(|| (!case.setup.inventory.is_creative).then(|| check(false))?) {
        Some(it) => Err(Failure::Work(format!("tick {} breaks {}: {}", it.tick, it.invariant.name(), it.detail))),
        None => Ok(report.print(&json!({ "runs": 1, "ticks": case.ticks(), "failures": [] }))?),
    }
}

/// The text is hashed by itself first. Hashed together, `101` and `102` would give the same runs in another order.
fn seed_of_a_run(seed: &str, number: u64) -> u64 {
    xxh3_64_with_seed(&number.to_le_bytes(), xxh3_64(seed.as_bytes()))
}
