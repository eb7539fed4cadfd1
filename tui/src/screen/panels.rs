//! The text beside the map.

use borough_core::{Headline, MegachunkPos, Parameter};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style};

use super::{BAR, write};
use crate::app::App;
use crate::keys::{BINDINGS, REPLAY};
use crate::panes::Panel;

const HEADING: Style = Style::new().add_modifier(Modifier::BOLD);

type Line = (String, Style);

pub(super) fn draw(app: &App, buffer: &mut Buffer) {
    let area = app.panes.panel;
    let width = usize::from(area.width).saturating_sub(2);
    let height = usize::from(area.height);
    let lines = match app.panel {
        Panel::None => return,
        Panel::Inspector => inspector(app, width),
        Panel::Parameters => {
            let figures = figures(app, height);
            let room = height - figures.len();
            [figures, parameters(app, width, room)].concat()
        }
        Panel::Help => help(app, height),
    };
    for (row, (text, style)) in area.rows().zip(lines) {
        write(buffer, Rect { x: row.x + 1, width: row.width.saturating_sub(1), ..row }, &text, style, app.ink);
    }
}

/// A name, and its value wrapped in a column beside it.
fn entry((name, value): &(&str, String), width: usize) -> Vec<Line> {
    const INDENT: usize = 10;
    let lines = textwrap::wrap(value, width.saturating_sub(INDENT).max(1)).into_iter().enumerate();
    lines.map(|(index, line)| (format!("{:INDENT$}{line}", if index == 0 { name } else { "" }), Style::new())).collect()
}

fn inspector(app: &App, width: usize) -> Vec<Line> {
    let mut lines = vec![("At the cursor".to_owned(), HEADING)];
    lines.extend(app.painting.facts.iter().flat_map(|facts| &facts.rows).flat_map(|row| entry(row, width)));
    if let Some((at, rows)) =
        app.painting.summary.as_ref().filter(|(at, _)| *at == MegachunkPos::containing(app.view.centre))
    {
        lines.extend([(String::new(), Style::new()), (format!("Megachunk {},{}", at.x, at.z), HEADING)]);
        lines.extend(rows.iter().flat_map(|row| entry(row, width)));
    }
    lines
}

/// On a short screen they give way to the parameters.
fn figures(app: &App, height: usize) -> Vec<Line> {
    let count = 2 + app.painting.figures.len().max(6);
    let line = |it: &Headline| (format!("{:19}{:>8}{:>10}", it.name, it.value, it.change), Style::new());
    let mut lines = vec![("Within 600 m, and the last change".to_owned(), HEADING)];
    lines.extend(app.painting.figures.iter().map(line));
    lines.resize(if height >= count + 11 { count } else { 0 }, Line::default());
    lines
}

fn parameters(app: &App, width: usize, height: usize) -> Vec<Line> {
    /// Lines for the heading, and for the selected parameter's help.
    const AROUND: usize = 7;
    let settings = &app.settings;
    let all = Parameter::all();
    let shown = height.saturating_sub(AROUND).clamp(1, all.len());
    let first = settings.selected.saturating_sub(shown / 2).min(all.len() - shown);
    let mut lines = vec![("Parameters: arrows change, enter types".to_owned(), HEADING)];
    lines.extend(all.iter().enumerate().skip(first).take(shown).map(|(index, parameter)| {
        let value = settings.scenario.value(parameter);
        let is_selected = index == settings.selected;
        let room = width.saturating_sub(value.len() + 1);
        (
            format!("{}{:room$}{value}", if is_selected { '>' } else { ' ' }, parameter.key),
            if is_selected { BAR } else { Style::new() },
        )
    }));
    let chosen = settings.parameter();
    let unit = if app.ink.is_unicode {
        chosen.unit.into()
    } else {
        chosen.unit.replace('²', "2").replace('×', "x").replace('°', "deg")
    };
    let help = format!("\n{} ({})", chosen.help, format!("{} {unit}", chosen.range()).trim_end());
    lines.extend(textwrap::wrap(&help, width.max(1)).into_iter().map(|line| (line.into_owned(), Style::new())));
    lines
}

/// On a short screen, the keys that the line of hints already shows give way.
fn help(app: &App, height: usize) -> Vec<Line> {
    let others = [("mouse", "drag, click, wheel"), ("q ctrl-z", "quit, suspend")];
    let keys: Vec<(&str, &str)> = BINDINGS
        .iter()
        .chain(REPLAY.iter().filter(|_| app.playback.is_some()))
        .map(|binding| (binding.0, binding.1))
        .chain(others)
        .collect();
    let shown = keys.iter().skip((keys.len() + 1).saturating_sub(height).min(9));
    [("Keys".to_owned(), HEADING)]
        .into_iter()
        .chain(shown.map(|(keys, effect)| (format!("{keys:13}{effect}"), Style::new())))
        .collect()
}
