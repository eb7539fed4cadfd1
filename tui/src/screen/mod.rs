//! Draws one frame from what has been painted so far. Nothing here plans, so it is quick at any zoom.

mod overlays;
mod panels;
mod replay;
#[cfg(test)]
mod tests;

use borough_core::printable;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::{Modifier, Style};
use unicode_width::UnicodeWidthStr;

use crate::app::{App, Question};
use crate::ink::{Ink, Mark};
use crate::keys::{BINDINGS, REPLAY};
use crate::paint::{SLICE_LEGEND, legend};
use crate::view::Kind;

/// What shows where nothing has been painted yet.
const UNPAINTED: Mark = Mark(' ', [60, 62, 66]);
const BAR: Style = Style::new().add_modifier(Modifier::REVERSED);

/// Gives the place for the terminal's cursor.
pub fn draw(app: &App, buffer: &mut Buffer) -> Option<Position> {
    let panes = app.panes;
    let ink = app.ink;
    let projection = app.projection();
    for at in panes.map.positions() {
        let mark = app.painting.map.as_ref().and_then(|sheet| sheet.at(projection.ground(at).centre()));
        ink.put(&mut buffer[at], mark.unwrap_or(UNPAINTED));
    }
    overlays::grid(&app.view, projection, ink, buffer);
    if let Some(playback) = &app.playback {
        overlays::pipeline(playback, projection, ink, buffer);
        replay::timeline(playback, panes.timeline, ink, buffer);
    }
    overlays::scale_bar(projection, ink, buffer);
    draw_slice(app, buffer);
    draw_credit(app, buffer);
    panels::draw(app, buffer);

    let key = match (&app.playback, app.view.kind) {
        (Some(_), Kind::Map) => &format!("{}  {}", replay::TIMELINE_LEGEND, overlays::PIPELINE_LEGEND),
        (Some(_), _) => &format!("{}  {}", replay::TIMELINE_LEGEND, replay::MOVE_LEGEND),
        (None, Kind::Map) => legend(app.view.layer),
        (None, _) => SLICE_LEGEND,
    };
    let of_a_replay = REPLAY.iter().filter(|_| app.playback.is_some());
    let hints: Vec<String> = BINDINGS[..1]
        .iter()
        .chain(of_a_replay)
        .chain(&BINDINGS[1..9])
        .map(|binding| format!("{} {}", binding.0, binding.1))
        .collect();
    write(buffer, panes.title, &title(app), BAR, ink);
    write(buffer, panes.legend, key, Style::new(), ink);
    write(buffer, panes.hints, &format!("q quit | {}", hints.join(" | ")), BAR, ink);
    draw_status(app, buffer).or(projection.position(app.view.centre))
}

fn title(app: &App) -> String {
    let at = app.view.centre.floor().as_ivec2();
    let y = app.painting.facts.as_ref().map(|facts| facts.y);
    let subject = match app.view.kind {
        Kind::Map => format!("{}, {} m a column", app.view.layer, app.projection().cell.x),
        Kind::SliceX => format!("slice at x = {}, looking east", at.x),
        Kind::SliceY => format!("slice at y = {}, from above", app.view.y.or(y).unwrap_or_default()),
        Kind::SliceZ => format!("slice at z = {}, looking north", at.y),
    };
    let replay = app.playback.as_ref().map(|playback| {
        let pace = if playback.is_paused { ", paused".into() } else { format!(", {}x", playback.speed) };
        format!(" | tick {} of {}{pace}", playback.tick, playback.seek_index.ticks())
    });
    let scenario = &app.settings.scenario;
    let world = scenario
        .basemap()
        .map_or_else(|| format!("{} seed {}", scenario.base(), scenario.seed()), |_| scenario.title());
    format!("Borough | {world} | {subject} | at {},{}{}", at.x, at.y, replay.unwrap_or_default())
}

/// The prompt, a message or the facts. Gives the end of a prompt. A long message grows upward over the picture.
fn draw_status(app: &App, buffer: &mut Buffer) -> Option<Position> {
    let mut area = app.panes.status;
    let bold = Style::new().add_modifier(Modifier::BOLD);
    if let Some((question, text)) = &app.prompt {
        let asked = match question {
            Question::Value => app.settings.parameter().key,
            Question::Place if app.settings.scenario.basemap().is_some() => "go to a name, or x,z",
            Question::Place => "go to x,z",
            Question::Tick => "go to a tick, or m:ss",
        };
        let line = format!("{asked}: {text}");
        write(buffer, area, &line, bold, app.ink);
        return Some(Position::new(area.x + (line.width() as u16).min(area.width.saturating_sub(1)), area.y))
            .filter(|_| !area.is_empty());
    }
    let error = app.settings.error.as_ref().map(|error| format!("error: {error}"));
    match app.notice.clone().or(error).or(app.settings.caveat.clone()).or_else(|| app.making_caption()) {
        Some(message) if !area.is_empty() => {
            let characters: Vec<char> = message.chars().collect();
            for line in characters.chunks(area.width.into()).take(area.y.into()).rev() {
                write(buffer, area, &String::from_iter(line), bold, app.ink);
                area.y -= 1;
            }
        }
        _ => write(
            buffer,
            area,
            app.painting.facts.as_ref().map_or("planning...", |facts| &facts.brief),
            Style::new(),
            app.ink,
        ),
    }
    None
}

/// In the corner of the pictures.
fn draw_credit(app: &App, buffer: &mut Buffer) {
    let Some(credit) = app.settings.scenario.credit() else { return };
    let credit = if app.ink.is_unicode { credit } else { credit.replace('©', "(c)") };
    let pictures = if app.panes.slice.is_empty() { app.panes.map } else { app.panes.slice };
    if let Some(row) = pictures.rows().next_back() {
        let width = row.width.min(credit.chars().count() as u16);
        write(buffer, Rect { x: row.right() - width, width, ..row }, &credit, BAR, app.ink);
    }
}

fn draw_slice(app: &App, buffer: &mut Buffer) {
    /// Characters at the left for the height of each row.
    const GUTTER: u16 = 4;
    let area = app.panes.slice;
    let Some((cut, marks)) = app.painting.slice.as_ref().filter(|(cut, _)| cut.area == area && !area.is_empty()) else {
        return;
    };
    for (at, mark) in area.positions().zip(marks) {
        app.ink.put(&mut buffer[at], *mark);
    }
    let block_of = |row: Rect| cut.point(row.as_position()).floor().as_ivec3();
    for row in
        area.rows().filter(|&row| area.width > 3 * GUTTER && block_of(row) != block_of(Rect { y: row.y + 1, ..row }))
    {
        let down = block_of(row).z - app.view.centre.y.floor() as i32;
        let label = if app.view.kind == Kind::SliceY { format!("{down:+3}") } else { format!("{:3}", block_of(row).y) };
        write(buffer, Rect { width: GUTTER, ..row }, &label, Style::new(), app.ink);
    }
    if let Some(playback) = &app.playback {
        replay::player(playback, *cut, app.ink, buffer);
    } else if !app.panes.map.is_empty() {
        let cursor = Rect::new(area.x + area.width / 2, area.y + area.height / 2, 2, 1).intersection(area);
        write(buffer, cursor, "[]", BAR, app.ink);
    }
}

/// The one way that text gets onto the screen, so that a user's text can never be a command to the terminal.
fn write(buffer: &mut Buffer, area: Rect, text: &str, style: Style, ink: Ink) {
    let text: String = printable(text).chars().map(|c| if c.is_ascii() || ink.is_unicode { c } else { '?' }).collect();
    let area = area.intersection(buffer.area);
    if !area.is_empty() {
        for at in area.positions() {
            buffer[at].reset();
        }
        buffer.set_style(area, style);
        buffer.set_stringn(area.x, area.y, text, area.width.into(), style);
    }
}
