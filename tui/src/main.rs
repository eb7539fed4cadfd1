//! The terminal inspector: maps and slices of a world, with no graphics.

mod ink;
mod inspector;
mod keys;
mod map;
mod print;
mod slice;
mod terminal;
mod view;

use std::process::ExitCode;

use borough_core::cli::{Failure, WorldFlags, exit_code};
use clap::{Parser, Subcommand};
use inspector::Inspector;

const EXAMPLES: &str = "\
Examples:
  borough-tui --megachunk 0,0
  borough-tui print --scenario old-town --layer lots --size 120x40
  borough-tui print --view slice-z --at 30,-40";

/// Inspect Borough's worlds in a terminal.
#[derive(Parser)]
#[command(name = "borough-tui", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    view: view::Options,
    #[command(flatten)]
    world: WorldFlags,
}

#[derive(Subcommand)]
enum Command {
    /// Prints one frame as text, which is plain when piped
    Print(print::Options),
}

fn main() -> ExitCode {
    exit_code(run(&Arguments::parse()))
}

fn run(Arguments { command, view, world }: &Arguments) -> Result<(), Failure> {
    let inspector = Inspector::new(view, world)?;
    match command {
        Some(Command::Print(options)) => print::run(options, inspector),
        None => terminal::run(inspector),
    }
}
