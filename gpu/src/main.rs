//! The game, and pictures of its world without a display.

mod game;
mod render;
mod shot;

use std::process::ExitCode;

use borough_core::cli::{WorldFlags, exit_code};
use clap::{Parser, Subcommand};

const AFTER_HELP: &str = "\
Keys:
  W A S D move    mouse look    Space jump or rise    Shift crouch or sink    Ctrl sprint
  F fly           - = flight slower, faster           1 to 0, wheel choose a block
  left click break    right click place    F8 save the last 30 s as a trace
  Esc free the mouse  F10 quit

Examples:
  borough --scenario old-town --seed 7
  borough --record walk.jsonl
  borough shot --view birdseye --scenario towers --out towers.png";

/// Walk, fly and build in an endless voxel world with cities.
#[derive(Parser)]
#[command(name = "borough", version, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    game: game::Options,
    #[command(flatten)]
    world: WorldFlags,
}

#[derive(Subcommand)]
enum Command {
    /// Draws one fully loaded frame to a PNG file, without a display
    Shot(shot::Options),
}

fn main() -> ExitCode {
    let Arguments { command, game, world } = Arguments::parse();
    exit_code(match command {
        Some(Command::Shot(options)) => shot::run(&options, &world),
        None => game::run(&game, &world),
    })
}
