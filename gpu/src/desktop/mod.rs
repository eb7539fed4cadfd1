//! The program on a desktop: its command line, the window, and what works without one.

mod bench;
mod crash;
pub mod host;
pub mod offscreen;
mod shot;
mod stamp;
mod window;
mod worlds;

use std::process::ExitCode;

use borough_core::cli::{WorldFlags, exit_code};
use clap::{Parser, Subcommand};

const AFTER_HELP: &str = "\
Keys:
  W A S D move   mouse look   Space jump or rise   Shift crouch or sink   Ctrl sprint   F fly
  left click break   right click place   middle click pick   1 to 0, wheel hotbar   E inventory
  B box   R fill   X clear   C copy   V paste   Z undo   Y redo
  Tab bird's-eye   P planner   F1 help   F2 screenshot   F3 debug   F8 save the last 30 s   Esc menu

Examples:
  borough --scenario old-town --seed 7
  borough --world my-town --record walk.jsonl
  borough shot --view birdseye --scenario towers --time 19:00 --out towers.png
  borough bench --json";

/// Walk, fly and build in an endless voxel world with cities.
#[derive(Parser)]
#[command(name = "borough", version, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    game: window::Options,
    #[command(flatten)]
    world: WorldFlags,
}

#[derive(Subcommand)]
enum Command {
    /// Draws one fully loaded frame to a PNG file, without a display
    Shot(shot::Options),
    /// Times a fixed flight, without a display [default radius: 512]
    Bench(bench::Options),
}

pub fn main() -> ExitCode {
    let Arguments { command, game, world } = Arguments::parse();
    exit_code(match command {
        Some(Command::Shot(options)) => shot::run(&options, &world),
        Some(Command::Bench(options)) => bench::run(&options, &world),
        None => window::run(&game, &world),
    })
}
