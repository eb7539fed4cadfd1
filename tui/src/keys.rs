//! One table of keys, which both handles them and makes the line of hints.

use borough_core::MEGACHUNK_SIDE;
use crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use glam::DVec2;

use crate::inspector::Inspector;
use crate::view::{Kind, WIDEST_ZOOM};

/// Characters that an arrow key pans the map by.
const STRIDE: f64 = 8.0;

type Effect = fn(&mut Inspector);

/// A hint, or nothing for a key that an earlier hint covers; its keys; and what they do.
const BINDINGS: [(&str, &[KeyCode], Effect); 13] = [
    ("arrows pan", &[KeyCode::Left, KeyCode::Char('h')], |inspector| pan(inspector, DVec2::NEG_X)),
    ("", &[KeyCode::Right, KeyCode::Char('l')], |inspector| pan(inspector, DVec2::X)),
    ("", &[KeyCode::Up, KeyCode::Char('k')], |inspector| pan(inspector, DVec2::NEG_Y)),
    ("", &[KeyCode::Down, KeyCode::Char('j')], |inspector| pan(inspector, DVec2::Y)),
    ("+- zoom", &[KeyCode::Char('+'), KeyCode::Char('=')], |inspector| zoom(inspector, 0.5)),
    ("", &[KeyCode::Char('-')], |inspector| zoom(inspector, 2.0)),
    ("tab layer", &[KeyCode::Tab], |inspector| inspector.view.layer = inspector.view.layer.next()),
    ("s slice", &[KeyCode::Char('s')], next_slice),
    ("<> height", &[KeyCode::Char('<'), KeyCode::PageDown], |inspector| climb(inspector, -1)),
    ("", &[KeyCode::Char('>'), KeyCode::PageUp], |inspector| climb(inspector, 1)),
    ("[] megachunk", &[KeyCode::Char('[')], |inspector| inspector.view.pan(DVec2::NEG_X * f64::from(MEGACHUNK_SIDE))),
    ("", &[KeyCode::Char(']')], |inspector| inspector.view.pan(DVec2::X * f64::from(MEGACHUNK_SIDE))),
    ("g grid", &[KeyCode::Char('g')], |inspector| inspector.view.has_grid ^= true),
];

pub fn hints() -> String {
    BINDINGS
        .iter()
        .map(|(hint, ..)| *hint)
        .filter(|hint| !hint.is_empty())
        .chain(["q quit"])
        .collect::<Vec<_>>()
        .join("  ")
}

/// Acts on a key, and says whether to go on. Windows reports releases too, which do nothing.
pub fn press(inspector: &mut Inspector, key: KeyEvent) -> bool {
    match key.code {
        _ if key.kind == KeyEventKind::Release => {}
        KeyCode::Char('q') => return false,
        KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => return false,
        code => BINDINGS.iter().filter(|(_, keys, _)| keys.contains(&code)).for_each(|(.., effect)| effect(inspector)),
    }
    true
}

/// With a slice on show, a key moves one block.
fn pan(inspector: &mut Inspector, way: DVec2) {
    let view = &mut inspector.view;
    view.pan(way * if view.kind == Kind::Map { STRIDE * view.zoom.unwrap_or(1.0) } else { 1.0 });
}

fn zoom(inspector: &mut Inspector, factor: f64) {
    inspector.view.zoom = inspector.view.zoom.map(|zoom| (zoom * factor).round().clamp(1.0, WIDEST_ZOOM));
}

fn climb(inspector: &mut Inspector, blocks: i32) {
    let from = inspector.cursor().y;
    inspector.view.climb(from, blocks);
}

fn next_slice(inspector: &mut Inspector) {
    inspector.view.kind = match inspector.view.kind {
        Kind::Map => Kind::SliceZ,
        Kind::SliceZ => Kind::SliceX,
        Kind::SliceX => Kind::SliceY,
        Kind::SliceY => Kind::Map,
    };
}
