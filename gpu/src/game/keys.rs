//! The one table of keys and mouse buttons, which drives the handling, the help and the options. Keys go by position, not by letter.

use borough_core::Action;
use winit::event::MouseButton;
use winit::keyboard::KeyCode as Key;

use self::Binding::{Button, Keyboard};
use super::builder::Tool;

/// What is pressed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Binding {
    Keyboard(Key),
    Button(MouseButton),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Command {
    Act(Action),
    Pick,
    Build(Tool),
    FlySlower,
    FlyFaster,
    Earlier,
    Later,
    DaySpeed,
    Inventory,
    Birdseye,
    Planner,
    Find,
    Overlay,
    Ride,
    Help,
    Screenshot,
    Debug,
    SaveTrace,
    Quit,
}

/// Each command's name in the options file, its description, and its default key.
pub(super) const COMMANDS: [(Command, &str, &str, Binding); 34] = [
    (Command::Act(Action::Forward), "forward", "Forward", Keyboard(Key::KeyW)),
    (Command::Act(Action::Left), "left", "Left", Keyboard(Key::KeyA)),
    (Command::Act(Action::Back), "back", "Back", Keyboard(Key::KeyS)),
    (Command::Act(Action::Right), "right", "Right", Keyboard(Key::KeyD)),
    (Command::Act(Action::Jump), "jump", "Jump or rise", Keyboard(Key::Space)),
    (Command::Act(Action::Crouch), "crouch", "Crouch or sink", Keyboard(Key::ShiftLeft)),
    (Command::Act(Action::Sprint), "sprint", "Sprint", Keyboard(Key::ControlLeft)),
    (Command::Act(Action::ToggleFly), "fly", "Fly or walk", Keyboard(Key::KeyF)),
    (Command::Act(Action::Break), "break", "Break", Button(MouseButton::Left)),
    (Command::Act(Action::Place), "place", "Place", Button(MouseButton::Right)),
    (Command::Pick, "pick", "Pick", Button(MouseButton::Middle)),
    (Command::Build(Tool::Corner), "box", "Corner of a box", Keyboard(Key::KeyB)),
    (Command::Build(Tool::Fill), "fill", "Fill the box", Keyboard(Key::KeyR)),
    (Command::Build(Tool::Clear), "clear", "Clear the box", Keyboard(Key::KeyX)),
    (Command::Build(Tool::Copy), "copy", "Copy the box", Keyboard(Key::KeyC)),
    (Command::Build(Tool::Paste), "paste", "Paste", Keyboard(Key::KeyV)),
    (Command::Build(Tool::Undo), "undo", "Undo", Keyboard(Key::KeyZ)),
    (Command::Build(Tool::Redo), "redo", "Redo", Keyboard(Key::KeyY)),
    (Command::FlySlower, "slower", "Fly slower", Keyboard(Key::Minus)),
    (Command::FlyFaster, "faster", "Fly faster", Keyboard(Key::Equal)),
    (Command::Inventory, "inventory", "Inventory", Keyboard(Key::KeyE)),
    (Command::Birdseye, "birdseye", "Bird's-eye view, to draw", Keyboard(Key::Tab)),
    (Command::Planner, "planner", "Planner's panel", Keyboard(Key::KeyP)),
    (Command::Find, "find", "Go to a name", Keyboard(Key::KeyG)),
    (Command::Overlay, "overlay", "Next overlay", Keyboard(Key::KeyO)),
    (Command::Ride, "ride", "Ride a bus or tram", Keyboard(Key::KeyH)),
    (Command::Earlier, "earlier", "An hour earlier", Keyboard(Key::BracketLeft)),
    (Command::Later, "later", "An hour later", Keyboard(Key::BracketRight)),
    (Command::DaySpeed, "day", "Speed of the day", Keyboard(Key::KeyT)),
    (Command::Help, "help", "This help", Keyboard(Key::F1)),
    (Command::Screenshot, "screenshot", "Screenshot", Keyboard(Key::F2)),
    (Command::Debug, "debug", "Debug overlay", Keyboard(Key::F3)),
    (Command::SaveTrace, "trace", "Save the last 30 s", Keyboard(Key::F8)),
    (Command::Quit, "quit", "Save and quit", Keyboard(Key::F10)),
];

/// Keys that stand in for a default one, unless they have a command of their own.
const TWINS: [(Key, usize); 6] = [
    (Key::ArrowUp, 0),
    (Key::ArrowLeft, 1),
    (Key::ArrowDown, 2),
    (Key::ArrowRight, 3),
    (Key::ShiftRight, 5),
    (Key::ControlRight, 6),
];

#[rustfmt::skip]
pub(super) const HOTBAR: [Key; 10] = {
    use Key::*;
    [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0]
};

/// Escape and the hotbar's digits are left out.
#[rustfmt::skip]
const BINDABLE: &[Key] = {
    use Key::*;
    &[
        KeyA, KeyB, KeyC, KeyD, KeyE, KeyF, KeyG, KeyH, KeyI, KeyJ, KeyK, KeyL, KeyM, KeyN, KeyO, KeyP, KeyQ, KeyR, KeyS,
        KeyT, KeyU, KeyV, KeyW, KeyX, KeyY, KeyZ, F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12, Space, Tab, Enter,
        Backspace, CapsLock, ShiftLeft, ShiftRight, ControlLeft, ControlRight, AltLeft, AltRight, ArrowUp, ArrowDown,
        ArrowLeft, ArrowRight, Minus, Equal, BracketLeft, BracketRight, Backslash, IntlBackslash, Semicolon, Quote, Backquote,
        Comma, Period, Slash, Insert, Delete, Home, End, PageUp, PageDown, Numpad0, Numpad1, Numpad2, Numpad3, Numpad4,
        Numpad5, Numpad6, Numpad7, Numpad8, Numpad9, NumpadAdd, NumpadSubtract, NumpadEnter,
    ]
};

/// Each with its name in the options file, and its label.
const BUTTONS: [(MouseButton, &str, &str); 5] = [
    (MouseButton::Left, "MouseLeft", "Left click"),
    (MouseButton::Right, "MouseRight", "Right click"),
    (MouseButton::Middle, "MouseMiddle", "Middle click"),
    (MouseButton::Back, "MouseBack", "Mouse back"),
    (MouseButton::Forward, "MouseForward", "Mouse forward"),
];

fn bindable() -> impl Iterator<Item = Binding> {
    BINDABLE.iter().copied().map(Keyboard).chain(BUTTONS.map(|row| Button(row.0)))
}

/// The key of each of [`COMMANDS`]. No two are the same.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Keys(pub(super) [Binding; COMMANDS.len()]);

impl Default for Keys {
    fn default() -> Self {
        Self(COMMANDS.map(|row| row.3))
    }
}

impl Keys {
    pub(super) fn command(&self, key: Binding) -> Option<Command> {
        let twin = || TWINS.iter().find(|twin| Keyboard(twin.0) == key).map(|twin| twin.1);
        self.0.iter().position(|&bound| bound == key).or_else(twin).map(|row| COMMANDS[row].0)
    }

    pub(super) fn label(&self, command: Command) -> String {
        COMMANDS.iter().zip(self.0).find(|(row, _)| row.0 == command).map(|(_, key)| label(key)).unwrap_or_default()
    }

    /// A command that had the key gets this one's old key, so that none is left without. False for a reserved key.
    pub(super) fn bind(&mut self, row: usize, key: Binding) -> bool {
        match self.0.iter().position(|&bound| bound == key) {
            Some(other) => self.0.swap(row, other),
            None if bindable().any(|it| it == key) => self.0[row] = key,
            None => return false,
        }
        true
    }
}

/// As the options file writes it.
pub(super) fn name(binding: Binding) -> String {
    match binding {
        Keyboard(key) => format!("{key:?}").trim_start_matches("Key").to_owned(),
        Button(button) => BUTTONS.iter().filter(|row| row.0 == button).map(|row| row.1).collect(),
    }
}

pub(super) fn named(text: &str) -> Option<Binding> {
    bindable().find(|&binding| name(binding).eq_ignore_ascii_case(text.trim()))
}

/// As it is printed on a US keyboard.
pub(super) fn label(binding: Binding) -> String {
    let printed = [
        (Key::ShiftLeft, "Shift"),
        (Key::ControlLeft, "Ctrl"),
        (Key::Minus, "-"),
        (Key::Equal, "="),
        (Key::BracketLeft, "["),
        (Key::BracketRight, "]"),
    ];
    let mut labels =
        printed.map(|(key, text)| (Keyboard(key), text)).into_iter().chain(BUTTONS.map(|row| (Button(row.0), row.2)));
    labels.find(|(known, _)| *known == binding).map_or_else(|| name(binding), |(_, text)| text.to_owned())
}
