//! One table of keys, which both handles them and makes the help.

use crossterm::event::KeyCode::{self, Char};
use crossterm::event::{KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use glam::DVec2;
use ratatui::layout::Position;

use crate::app::{App, Question};
use crate::panes::Panel;
use crate::view::Kind;

/// Characters that an arrow key pans the map by.
const STRIDE: f64 = 8.0;
/// Ticks that a bracket moves a replay by.
const LEAP: i64 = 300;

/// What the event loop must do about a key.
#[derive(Debug, PartialEq)]
pub enum Next {
    GoOn,
    Quit,
    Suspend,
}

/// How the keys are written and what they do, then the keys. The effect is told which of them was pressed.
pub struct Binding(pub &'static str, pub &'static str, &'static [KeyCode], fn(&mut App, usize));

const ARROWS: &[KeyCode] =
    &[KeyCode::Left, KeyCode::Right, KeyCode::Up, KeyCode::Down, Char('h'), Char('l'), Char('k'), Char('j')];
const WAYS: [DVec2; 4] = [DVec2::NEG_X, DVec2::X, DVec2::NEG_Y, DVec2::Y];

pub const BINDINGS: &[Binding] = &[
    Binding("?", "help", &[Char('?')], |app, _| app.toggle(Panel::Help)),
    Binding("arrows hjkl", "pan", ARROWS, arrow),
    Binding("+ -", "zoom", &[Char('-'), Char('+'), Char('=')], |app, key| app.zoom(if key == 0 { 2.0 } else { 0.5 })),
    Binding("tab", "layer", &[KeyCode::Tab], |app, _| app.view.layer = app.view.layer.next()),
    Binding("s", "slice", &[Char('s')], |app, _| app.view.kind = app.view.kind.next()),
    Binding("p", "parameters", &[Char('p')], |app, _| app.toggle(Panel::Parameters)),
    Binding("i", "inspector", &[Char('i')], |app, _| app.toggle(Panel::Inspector)),
    Binding(":", "go to x,z", &[Char(':')], |app, _| app.prompt = Some((Question::Place, String::new()))),
    Binding("n", "next city", &[Char('n')], |app, _| app.next_city()),
    Binding("[ ] { }", "megachunk W E N S", &[Char('['), Char(']'), Char('{'), Char('}')], |app, key| {
        app.step_megachunk(WAYS[key])
    }),
    Binding("HJKL", "move by one", &[Char('H'), Char('L'), Char('K'), Char('J')], |app, key| pan(app, WAYS[key], 1.0)),
    Binding("< >", "lower, raise cursor", &[Char('<'), Char('>')], |app, key| app.climb(2 * key as i32 - 1)),
    Binding("o", "next octave", &[Char('o')], |app, _| app.next_octave()),
    Binding("f F", "flood pass on, back", &[Char('F'), Char('f')], |app, key| app.step_flood(key == 1)),
    Binding("b B", "making: step on, back", &[Char('B'), Char('b')], |app, key| app.step_making(key == 1)),
    Binding("v V", "making: phase on, back", &[Char('V'), Char('v')], |app, key| app.skip_making(key == 1)),
    Binding("r", "graph: next route", &[Char('r')], |app, _| app.view.next_route()),
    Binding("g", "grids", &[Char('g')], |app, _| app.view.grid = app.view.grid.next()),
    Binding(", .", "previous, next seed", &[Char(','), Char('.')], |app, key| {
        app.settings.step_seed(2 * key as i128 - 1)
    }),
    Binding("c", "command for the game", &[Char('c')], |app, _| app.show_command()),
    Binding("enter", "type a value", &[KeyCode::Enter], |app, _| {
        app.prompt = (app.panel == Panel::Parameters).then(|| (Question::Value, String::new()))
    }),
    Binding("esc", "close the panel", &[KeyCode::Esc], |app, _| app.panel = Panel::None),
];

/// Those that need a replay.
pub const REPLAY: &[Binding] = &[
    Binding("space", "pause", &[Char(' ')], |app, _| app.playback.iter_mut().for_each(|it| it.is_paused ^= true)),
    Binding("t T", "tick on, back", &[Char('T'), Char('t')], |app, key| {
        app.seek(|it| it.tick.checked_add_signed(2 * key as i64 - 1))
    }),
    Binding("e E", "event", &[Char('E'), Char('e')], |app, key| app.seek(|it| it.event_beyond(key == 1))),
    Binding("( )", "5 s", &[Char('('), Char(')')], |app, key| {
        app.seek(|it| Some(it.tick.saturating_add_signed((2 * key as i64 - 1) * LEAP)))
    }),
    Binding("#", "go to tick", &[Char('#')], |app, _| {
        app.prompt = app.playback.as_ref().map(|_| (Question::Tick, String::new()))
    }),
    Binding("x X", "faster, slower", &[Char('X'), Char('x')], |app, key| {
        if let Some(it) = &mut app.playback {
            it.change_speed(key == 1);
        }
    }),
];

/// Windows reports releases too, which do nothing.
pub fn press(app: &mut App, key: KeyEvent) -> Next {
    if key.kind == KeyEventKind::Release {
        return Next::GoOn;
    }
    app.notice = None;
    app.settings.caveat = None;
    // AltGr, which types `[` and `@` on many keyboards, arrives as both of these.
    let is_control = key.modifiers.contains(KeyModifiers::CONTROL) && !key.modifiers.contains(KeyModifiers::ALT);
    let code = match key.code {
        Char('h') if is_control => KeyCode::Backspace,
        Char('j' | 'm') if is_control => KeyCode::Enter,
        code => code,
    };
    match (code, app.prompt.take()) {
        (Char('c'), _) if is_control => return Next::Quit,
        (Char('z'), _) if is_control => return Next::Suspend,
        (Char('u'), Some((question, _))) if is_control => app.prompt = Some((question, String::new())),
        (Char(_), prompt) if is_control => app.prompt = prompt,
        (KeyCode::Enter, Some((question, text))) => app.answer(question, &text),
        (KeyCode::Esc, Some(_)) => {}
        (code, Some((question, mut text))) => {
            match code {
                Char(typed) => text.push(typed),
                KeyCode::Backspace => drop(text.pop()),
                _ => {}
            }
            app.prompt = Some((question, text));
        }
        (Char('q'), None) => return Next::Quit,
        (code, None) => {
            let found = BINDINGS
                .iter()
                .chain(REPLAY)
                .find_map(|Binding(_, _, keys, effect)| Some((effect, keys.iter().position(|&known| known == code)?)));
            if let Some((effect, key)) = found {
                effect(app, key);
            }
        }
    }
    Next::GoOn
}

/// Pasted text is never a command. It goes into the prompt, which opens for it if none is open.
pub fn paste(app: &mut App, text: &str) {
    let (_, typed) = app.prompt.get_or_insert((Question::Place, String::new()));
    typed.extend(text.lines().next().unwrap_or_default().chars().take(200));
}

/// A drag pans, a click puts the cursor there, and the wheel zooms.
pub fn point(app: &mut App, mouse: MouseEvent) {
    let at = Position::new(mouse.column, mouse.row);
    let projection = app.projection();
    let is_on_the_map = projection.area.contains(at);
    let timeline = app.panes.timeline;
    match (mouse.kind, app.drag) {
        (MouseEventKind::Down(_) | MouseEventKind::Drag(_), _) if timeline.contains(at) => {
            app.seek(|it| {
                Some(u64::from(at.x - timeline.x) * it.seek_index.ticks() / u64::from(timeline.width - 1).max(1))
            });
        }
        (MouseEventKind::ScrollUp, _) => app.zoom(0.5),
        (MouseEventKind::ScrollDown, _) => app.zoom(2.0),
        (MouseEventKind::Down(MouseButton::Left), _) => app.drag = is_on_the_map.then_some((at, false)),
        (MouseEventKind::Drag(_), Some((last, _))) => {
            app.view.pan(
                DVec2::new(f64::from(last.x) - f64::from(at.x), f64::from(last.y) - f64::from(at.y)) * projection.cell,
            );
            app.drag = Some((at, true));
        }
        (MouseEventKind::Up(_), Some((_, false))) if is_on_the_map => {
            app.view.pan(projection.ground(at).centre() - app.view.centre);
            app.drag = None;
        }
        _ => {}
    }
}

fn arrow(app: &mut App, key: usize) {
    let way = WAYS[key % 4];
    match app.panel {
        Panel::Parameters if way.x == 0.0 => app.settings.select(way.y as isize),
        Panel::Parameters => app.settings.nudge(way.x as i32),
        _ => pan(app, way, STRIDE),
    }
}

/// With a slice on show, every key moves one block.
fn pan(app: &mut App, way: DVec2, characters: f64) {
    app.view.pan(way * if app.view.kind == Kind::Map { characters * app.projection().cell.x } else { 1.0 });
}
