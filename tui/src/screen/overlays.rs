//! What is drawn over the map: grids, the scale bar, and a replay.

use borough_core::{CHUNK_SIDE, ChunkState, MEGACHUNK_SIDE};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::{BAR, write};
use crate::ink::{Ink, Mark};
use crate::playback::Playback;
use crate::view::{Grid, Layer, Projection, View};

pub(super) const PIPELINE_LEGEND: &str =
    "@ player  * path  p planned  b blocks made  o mesh outdated  map: meshed  blank: absent";

/// Borders, each square labelled in its north-west corner. A grid too fine for the zoom is left out.
pub(super) fn grid(view: &View, projection: Projection, ink: Ink, buffer: &mut Buffer) {
    // Each grid's side in metres, the fewest characters that it may shrink to, its lines and its labels.
    let chunks = (CHUNK_SIDE, 8.0, if ink.is_unicode { ['┊', '┈', '·'] } else { ['\'', '`', ','] }, Style::new());
    let megachunks = (MEGACHUNK_SIDE, 16.0, if ink.is_unicode { ['│', '─', '┼'] } else { ['|', '-', '*'] }, BAR);
    let shown = [(chunks, view.grid == Grid::Both), (megachunks, view.grid != Grid::None)];
    // Every mark of the graph matters, so there the grids lie only on blank ground, and have no labels.
    let is_graph = view.layer == Layer::Graph;
    for ((side, finest, [upright, level, corner], style), _) in shown.into_iter().filter(|(_, is_shown)| *is_shown) {
        let side = f64::from(side);
        let mut labels = Vec::new();
        let characters = side / projection.cell.x;
        if characters >= finest {
            for at in projection.area.positions() {
                let ground = projection.ground(at);
                let next = (ground.min / side).ceil();
                let glyph = match <[bool; 2]>::from((next * side).cmplt(ground.max)) {
                    [true, true] => {
                        labels.push((at, format!("{},{}", next.x as i32, next.y as i32)));
                        corner
                    }
                    [true, false] => upright,
                    [false, true] => level,
                    [false, false] => continue,
                };
                // Zoomed out, a street is one character wide, and a line over it would break it.
                let is_thin = projection.cell.x > 2.0 && matches!(buffer[at].symbol(), "=" | "@");
                if !is_thin && (!is_graph || buffer[at].symbol() == " ") {
                    ink.line(&mut buffer[at], glyph);
                }
            }
        }
        for (at, label) in labels.into_iter().filter(|(_, label)| !is_graph && label.len() as f64 + 2.0 < characters) {
            write(
                buffer,
                Rect::new(at.x + 1, at.y, label.len() as u16, 1).intersection(projection.area),
                &label,
                style,
                ink,
            );
        }
    }
}

/// A round length of at most 24 characters, in the bottom right corner.
pub(super) fn scale_bar(projection: Projection, ink: Ink, buffer: &mut Buffer) {
    let area = projection.area;
    let zoom = projection.cell.x;
    let lengths = (1..5).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)));
    let metres = lengths.take_while(|metres| metres / zoom <= 24.0).last().unwrap_or(10.0);
    let label = if metres < 1000.0 { format!("{metres} m") } else { format!("{} km", metres / 1000.0) };
    let width = (metres / zoom).round() as u16;
    if area.width >= 2 * width && area.height > 4 {
        let bar = format!("|{label:-^inner$}|", inner = usize::from(width - 2));
        write(buffer, Rect::new(area.right() - width - 1, area.bottom() - 1, width, 1), &bar, BAR, ink);
    }
}

/// The map shows only where the replay's world has a mesh; elsewhere, how far each chunk has come.
pub(super) fn pipeline(playback: &Playback, projection: Projection, ink: Ink, buffer: &mut Buffer) {
    for at in projection.area.positions() {
        let mark = match playback.state(projection.ground(at).centre()) {
            ChunkState::Meshed => continue,
            ChunkState::Outdated => Mark('o', [200, 70, 70]),
            ChunkState::Materialized => Mark('b', [206, 150, 50]),
            ChunkState::Planned => Mark('p', [70, 84, 130]),
            _ => Mark(' ', [30, 31, 34]),
        };
        ink.put(&mut buffer[at], mark);
    }
    let path = playback.seek_index.path(playback.tick).map(|point| (point, Mark('*', [230, 60, 200])));
    for (at, mark) in path
        .chain([(playback.position(), Mark('@', [255, 255, 255]))])
        .filter_map(|(point, mark)| Some((projection.position(point)?, mark)))
    {
        ink.put(&mut buffer[at], mark);
    }
}
