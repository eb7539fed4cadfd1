//! Draws one frame from what has been painted so far. Nothing here plans, so it is quick at any zoom.

mod overlays;
mod panels;
#[cfg(test)]
mod tests;

use borough_core::printable;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Position, Rect};
use ratatui::style::{Modifier, Style};
use unicode_width::UnicodeWidthStr;

use crate::app::{App, Panel, Question};
use crate::ink::{Ink, Mark};
use crate::keys::BINDINGS;
use crate::paint::{SLICE_LEGEND, legend};
use crate::view::Kind;

/// What shows where nothing has been painted yet.
const UNPAINTED: Mark = Mark(' ', [60, 62, 66]);
const PANEL_WIDTH: u16 = 40;
const BAR: Style = Style::new().add_modifier(Modifier::REVERSED);

/// Where everything goes. What has no room is empty.
#[derive(Clone, Copy, Default)]
pub struct Panes {
    pub map: Rect,
    pub slice: Rect,
    pub panel: Rect,
    title: Rect,
    status: Rect,
    legend: Rect,
    hints: Rect,
}

impl Panes {
    /// The live screen has a line of hints, and the map beside any slice.
    pub fn new(area: Rect, kind: Kind, panel: Panel, is_live: bool) -> Self {
        let line = |is_shown: bool| Constraint::Length((is_shown && area.height > 8).into());
        let [title, body, status, legend, hints] =
            Layout::vertical([line(true), Constraint::Fill(1), line(true), line(true), line(is_live)]).areas(area);
        let panel_width = match panel {
            Panel::None => 0,
            Panel::Inspector if is_live && area.width < if kind == Kind::Map { 110 } else { 150 } => 0,
            _ => PANEL_WIDTH.min(area.width),
        };
        let [pictures, panel] = Layout::horizontal([Constraint::Fill(1), Constraint::Length(panel_width)]).areas(body);
        let shares = match (kind, is_live) {
            (Kind::Map, _) => [100, 0],
            (_, false) => [0, 100],
            _ => [40, 60],
        };
        let [map, slice] = Layout::horizontal(shares.map(Constraint::Percentage)).areas(pictures);
        Self { map, slice, panel, title, status, legend, hints }
    }
}

/// Gives the place for the terminal's cursor.
pub fn draw(app: &App, buffer: &mut Buffer) -> Option<Position> {
    let (panes, ink, projection) = (app.panes, app.ink, app.projection());
    for at in panes.map.positions() {
        let mark = app.painting.map.as_ref().and_then(|sheet| sheet.at(projection.ground(at).centre()));
        ink.put(&mut buffer[at], mark.unwrap_or(UNPAINTED));
    }
    overlays::grid(app.view.grid, projection, ink, buffer);
    if let Some(playback) = &app.playback {
        overlays::pipeline(playback, projection, ink, buffer);
    }
    overlays::scale_bar(projection, ink, buffer);
    draw_slice(app, buffer);
    draw_credit(app, buffer);
    panels::draw(app, buffer);

    let key = match (&app.playback, app.view.kind) {
        (Some(_), Kind::Map) => overlays::PIPELINE_LEGEND,
        (_, Kind::Map) => legend(app.view.layer),
        _ => SLICE_LEGEND,
    };
    let hints: Vec<String> = BINDINGS.iter().take(9).map(|binding| format!("{} {}", binding.0, binding.1)).collect();
    write(buffer, panes.title, &title(app), BAR, ink);
    write(buffer, panes.legend, key, Style::new(), ink);
    write(buffer, panes.hints, &format!("q quit | {}", hints.join(" | ")), BAR, ink);
    draw_status(app, buffer).or(projection.position(app.view.centre))
}

fn title(app: &App) -> String {
    let (at, y) = (app.view.centre.floor().as_ivec2(), app.painting.facts.as_ref().map(|facts| facts.y));
    let subject = match app.view.kind {
        Kind::Map => format!("{}, {} m a column", app.view.layer, app.projection().cell.x),
        Kind::SliceX => format!("slice at x = {}, looking east", at.x),
        Kind::SliceY => format!("slice at y = {}, from above", app.view.y.or(y).unwrap_or_default()),
        Kind::SliceZ => format!("slice at z = {}, looking north", at.y),
    };
    let replay = app.playback.as_ref().map(|playback| {
        format!(" | tick {} of {}{}", playback.tick, playback.ticks, if playback.is_paused { ", paused" } else { "" })
    });
    let scenario = &app.settings.scenario;
    let world = scenario
        .basemap()
        .map_or_else(|| format!("{} seed {}", scenario.base(), scenario.seed()), |_| scenario.title());
    format!("Borough | {world} | {subject} | at {},{}{}", at.x, at.y, replay.unwrap_or_default())
}

/// The prompt, a message or the facts. Gives the end of a prompt. A long message grows upward over the picture.
fn draw_status(app: &App, buffer: &mut Buffer) -> Option<Position> {
    let (mut area, bold) = (app.panes.status, Style::new().add_modifier(Modifier::BOLD));
    if let Some((question, text)) = &app.prompt {
        let asked = match question {
            Question::Value => app.settings.parameter().key,
            Question::Place if app.settings.scenario.basemap().is_some() => "go to a name, or x,z",
            Question::Place => "go to x,z",
        };
        let line = format!("{asked}: {text}");
        write(buffer, area, &line, bold, app.ink);
        return Some(Position::new(area.x + (line.width() as u16).min(area.width.saturating_sub(1)), area.y))
            .filter(|_| !area.is_empty());
    }
    let error = app.settings.error.as_ref().map(|error| format!("error: {error}"));
    match app.notice.clone().or(error).or(app.settings.caveat.clone()) {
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
    let (area, (painted_for, marks)) = (app.panes.slice, &app.painting.slice);
    let Some(facts) = app.painting.facts.as_ref().filter(|_| area == *painted_for && !area.is_empty()) else { return };
    for (at, mark) in area.positions().zip(marks) {
        app.ink.put(&mut buffer[at], *mark);
    }
    for row in area.rows().filter(|_| area.width > 3 * GUTTER) {
        let down = i32::from(row.y - area.y) - i32::from(area.height / 2);
        let label = if app.view.kind == Kind::SliceY { format!("{down:+3}") } else { format!("{:3}", facts.y - down) };
        write(buffer, Rect { width: GUTTER, ..row }, &label, Style::new(), app.ink);
    }
    if !app.panes.map.is_empty() {
        let cursor = Rect::new(area.x + area.width / 2, area.y + area.height / 2, 2, 1).intersection(area);
        write(buffer, cursor, "[]", BAR, app.ink);
    }
}

/// The one way that text gets onto the screen, so that a user's text can never be a command to the terminal.
fn write(buffer: &mut Buffer, area: Rect, text: &str, style: Style, ink: Ink) {
    let text: String = printable(text).chars().map(|c| if c.is_ascii() || ink.is_unicode { c } else { '?' }).collect();
    let area = area.intersection(buffer.area);
    if !area.is_empty() {
        area.positions().for_each(|at| buffer[at].reset());
        buffer.set_style(area, style);
        buffer.set_stringn(area.x, area.y, text, area.width.into(), style);
    }
}
