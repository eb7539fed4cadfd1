//! Borough without graphics: generation, replay, frame budgets, audits, measures and exports.

mod area;
mod audit;
mod budget;
mod daylight;
mod export;
mod freeze;
mod fuzz;
mod generate;
mod import;
mod out_crs;
mod plan;
mod points;
mod progress;
mod publish;
mod replay;
mod report;
mod study;
mod sun;
mod traffic;
mod travel;

use std::io::{BufWriter, Write};
use std::process::ExitCode;

use borough_core::cli::{Failure, WorldFlags, exit_code};
use clap::{Parser, Subcommand};
use report::Report;
use study::{compare, measure, search, sweep};

/// An import makes millions of small lists, which the system's allocator takes a tenth of its time over.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const EXAMPLES: &str = "\
Examples:
  borough-harness import town.osm.pbf --elevation heights.tif --out town.basemap
  borough-harness measure --basemap town.basemap
  borough-harness generate --radius 1000 --json
  borough-harness replay walk.jsonl --expect walk.expected
  borough-harness measure --scenario old-town --radius 600
  borough-harness sun --scenario perimeter --date 12-21 --out sun.png
  borough-harness daylight --scenario proposal.toml --radius 200 --out windows.csv
  borough-harness travel --basemap town.basemap --points homes.csv --json
  borough-harness compare grid suburb --seeds 10 --out study.html
  borough-harness sweep --vary streets.spacing_m=60,80,120 --seeds 5 --out spacing.csv
  borough-harness search --scenario site.toml --district Site --keep \"harmed_windows<=0\" --out designs
  borough-harness freeze --scenario site.toml --district Site --out frozen.toml
  borough-harness publish today.toml option.toml --out site
  borough-harness export --scenario grid --out city.geojson
  borough-harness scenario --scenario suburb > my-city.toml";

/// Import, generate, replay, audit, measure and export Borough's worlds, without graphics.
#[derive(Parser)]
#[command(name = "borough-harness", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Prints JSON alone
    #[arg(long, global = true)]
    json: bool,
    #[command(flatten)]
    world: WorldFlags,
}

#[derive(Subcommand)]
enum Command {
    /// Makes a .basemap of a real town from map data and, with --elevation, heights
    Import(import::Options),
    /// Runs the pipeline over a disc [default radius: 256], and prints a hash of its blocks and the time taken
    Generate(generate::Options),
    /// Prints the cells, streets, lots and buildings of one megachunk
    Plan,
    /// Plays a trace, and prints one line of JSON for each tick
    Replay(replay::Options),
    /// Plays a trace frame by frame, and reports how loading kept to its share of each frame [default radius: 256]
    Budget(budget::Options),
    /// Plays seeded random games, checks the simulation's invariants, and shrinks any failure to a short trace
    Fuzz(fuzz::Options),
    /// Walks to every door and up to every floor with the real physics [default radius: 400]
    Audit,
    /// Measures streets, buildings, people and walks in a disc [default radius: 600] or a district
    Measure(area::AreaFlags),
    /// Counts the hours of direct sun on the ground and on facades in a disc [default radius: 600] or a district
    Sun(sun::Options),
    /// Finds the daylight at every window in a disc [default radius: 600] or a district, and what a drawing takes of it
    Daylight(daylight::Options),
    /// Gives the minutes between every two points of a table: on foot, by bicycle, by car or by public transport
    Travel(travel::Options),
    /// Models the cars and bicycles of a day in a disc [default radius: 600] or a district
    Traffic(traffic::Options),
    /// Measures scenarios side by side over several seeds, and can make a page of it
    Compare(compare::Options),
    /// Measures every combination of some values, into a CSV file or a page
    Sweep(sweep::Options),
    /// Tries many designs of a rebuilt district, and keeps those that no other beats
    Search(search::Options),
    /// Turns a rebuilt district into plain streets, buildings and places, which can then be changed one by one
    Freeze(freeze::Options),
    /// Makes a static site of scenarios: a tour, a switch between them, their figures, and freedom to walk
    Publish(publish::Options),
    /// Writes an area as .geojson, .gpkg, .graphml, .svg, .glb, .city.json, .dxf, .schem or .npy [default radius: 600; 128 for .schem, 64 for .npy]
    Export(export::Options),
    /// Prints the resolved scenario as commented TOML
    Scenario,
}

fn main() -> ExitCode {
    let Arguments { command, json, world } = Arguments::parse();
    let mut out = BufWriter::new(std::io::stdout().lock());
    let outcome = run(&command, &world, &mut Report::new(&mut out, json));
    exit_code(outcome.and(out.flush().map_err(Failure::from)))
}

fn run(command: &Command, flags: &WorldFlags, report: &mut Report<'_>) -> Result<(), Failure> {
    match command {
        Command::Import(options) => import::run(options, flags, report),
        Command::Generate(options) => generate::run(options, flags, report),
        Command::Plan => plan::run(flags, report),
        Command::Replay(options) => replay::run(options, flags, report),
        Command::Budget(options) => budget::run(options, flags, report),
        Command::Fuzz(options) => fuzz::run(options, flags, report),
        Command::Audit => audit::run(flags, report),
        Command::Measure(options) => measure::run(options, flags, report),
        Command::Sun(options) => sun::run(options, flags, report),
        Command::Daylight(options) => daylight::run(options, flags, report),
        Command::Travel(options) => travel::run(options, flags, report),
        Command::Traffic(options) => traffic::run(options, flags, report),
        Command::Compare(options) => compare::run(options, flags, report),
        Command::Sweep(options) => sweep::run(options, flags, report),
        Command::Search(options) => search::run(options, flags, report),
        Command::Freeze(options) => freeze::run(options, flags, report),
        Command::Publish(options) => publish::run(options, flags, report),
        Command::Export(options) => export::run(options, flags, report),
        Command::Scenario if report.is_json => Ok(writeln!(report.out, "{}", flags.scenario()?.to_json())?),
        Command::Scenario => Ok(write!(report.out, "{}", flags.scenario()?.to_toml())?),
    }
}
