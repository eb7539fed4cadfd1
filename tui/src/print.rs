//! `borough-tui print`: one frame on standard output.

use std::io::{IsTerminal, Write, stdout};

use borough_core::cli::{Failure, parse_size};
use crossterm::style::{Colors, ResetColor, SetColors};
use ratatui::backend::IntoCrossterm;
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;
use unicode_width::UnicodeWidthStr;

use crate::app::App;
use crate::ink::Colours;
use crate::paint::Painter;
use crate::panes::Panel;
use crate::{screen, tty};

#[derive(clap::Args)]
pub struct Options {
    /// In characters [default: the terminal's, or 100x40]
    #[arg(long, value_name = "COLSxROWS", value_parser = parse_size)]
    size: Option<[u32; 2]>,
    /// What to print beside the picture
    #[arg(long, value_enum, default_value_t = Panel::None)]
    panel: Panel,
}

pub fn run(options: &Options, mut app: App) -> Result<(), Failure> {
    let is_terminal = stdout().is_terminal();
    let of_terminal =
        || crossterm::terminal::size().ok().filter(|&(columns, rows)| is_terminal && columns > 0 && rows > 1);
    let given = options.size.map(|[columns, rows]| (columns as u16, rows as u16));
    let (columns, rows) =
        given.or_else(|| of_terminal().map(|(columns, rows)| (columns, rows - 1))).unwrap_or((100, 40));
    if !is_terminal {
        app.ink.colours = Colours::None;
    }
    let mut buffer = Buffer::empty(Rect::new(0, 0, columns, rows));
    app.panel = options.panel;
    if let Some(playback) = &mut app.playback {
        for tick in playback.search.take().into_iter().flat_map(|search| search.ticks()) {
            playback.mark_late(tick);
        }
    }
    // Without --tick, a replay is printed as it stands at its end.
    while app.playback.as_ref().is_some_and(|playback| playback.is_playing()) {
        app.request(buffer.area, false);
        app.play(60);
    }
    let request = app.request(buffer.area, false);
    Painter::new(app.setup.clone()).paint(&request, |painted| app.receive(painted), || false);
    if let Some(notice) = &app.notice.take() {
        borough_core::cli::warn(notice);
    }
    screen::draw(&app, &mut buffer);
    let mut out = tty::Output::new(app.ink.colours);
    let is_coloured = app.ink.colours != Colours::None;
    for row in buffer.content.chunks(columns.into()) {
        // A wide character stands in the first of its cells, and hides the next.
        let mut hidden = 0;
        let mut shows = |cell: &&Cell| {
            let is_seen = hidden == 0;
            hidden = if is_seen { cell.symbol().width().saturating_sub(1) } else { hidden - 1 };
            is_seen
        };
        let row: Vec<&Cell> = row.iter().filter(&mut shows).collect();
        for run in row.chunk_by(|a, b| (a.fg, a.bg) == (b.fg, b.bg)) {
            let text: String = run.iter().map(|cell| cell.symbol()).collect();
            if is_coloured {
                write!(
                    out,
                    "{}{text}{ResetColor}",
                    SetColors(Colors::new(run[0].fg.into_crossterm(), run[0].bg.into_crossterm()))
                )?;
            } else {
                write!(out, "{text}")?;
            }
        }
        writeln!(out)?;
        out.flush()?;
    }
    Ok(())
}
