//! The terminal inspector: every stage of a world's generation, with no graphics.
//!
//! Keys change the [`App`]. A thread of its own [`paint`]s what the app wants to see, which may take a while. The
//! [`screen`] is drawn at once from whatever has been painted so far.

mod app;
mod ink;
mod keys;
mod paint;
mod panes;
mod playback;
mod print;
mod screen;
mod settings;
mod terminal;
mod tty;
mod view;

use std::process::ExitCode;

use app::App;
use borough_core::cli::{Failure, WorldFlags, exit_code};
use clap::{Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  borough-tui --megachunk 0,0
  borough-tui --scenario my-city.toml          (follows the file as it is saved)
  borough-tui --replay walk.jsonl
  borough-tui print --scenario old-town --layer lots --size 120x40
  borough-tui print --view slice-z --at 30,-40";

/// Inspect Borough's worlds in a terminal. Press ? for the keys.
#[derive(Parser)]
#[command(name = "borough-tui", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    replay: playback::ReplayOptions,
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
    exit_code(run(Arguments::parse()))
}

fn run(Arguments { command, replay, view, world }: Arguments) -> Result<(), Failure> {
    let app = App::new(&view, world, &replay)?;
    match command {
        Some(Command::Print(options)) => print::run(&options, app),
        None => terminal::run(app),
    }
}
