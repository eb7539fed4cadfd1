//! How the terminal is divided.

use ratatui::layout::{Constraint, Layout, Rect};

use crate::view::Kind;

const PANEL_WIDTH: u16 = 40;

/// Where everything goes. What has no room is empty.
#[derive(Clone, Copy, Default)]
pub struct Panes {
    pub map: Rect,
    pub slice: Rect,
    pub panel: Rect,
    pub timeline: Rect,
    pub title: Rect,
    pub status: Rect,
    pub legend: Rect,
    pub hints: Rect,
}

impl Panes {
    /// The live screen has a line of hints, and the map beside any slice.
    pub fn new(area: Rect, kind: Kind, panel: Panel, is_live: bool, is_a_replay: bool) -> Self {
        let line = |is_shown: bool| Constraint::Length((is_shown && area.height > 8).into());
        let [title, body, timeline, status, legend, hints] = Layout::vertical([
            line(true),
            Constraint::Fill(1),
            line(is_a_replay),
            line(true),
            line(true),
            line(is_live),
        ])
        .areas(area);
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
        Self { map, slice, panel, timeline, title, status, legend, hints }
    }
}

/// What stands beside the map.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Panel {
    None,
    /// What is at the cursor, and a summary of its megachunk
    Inspector,
    Parameters,
    Help,
}
