//! The one table of keys, which drives the handling, the help and the options. Keys go by position, not by letter.

use borough_core::Action;
use winit::keyboard::KeyCode as Key;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Command {
    Act(Action),
    FlySlower,
    FlyFaster,
    Earlier,
    Later,
    Inventory,
    Birdseye,
    Planner,
    Find,
    Overlay,
    Help,
    Screenshot,
    Debug,
    SaveTrace,
    Quit,
}

/// Each command's name in the options file, its description, and its default key.
pub(super) const COMMANDS: [(Command, &str, &str, Key); 22] = [
    (Command::Act(Action::Forward), "forward", "Forward", Key::KeyW),
    (Command::Act(Action::Left), "left", "Left", Key::KeyA),
    (Command::Act(Action::Back), "back", "Back", Key::KeyS),
    (Command::Act(Action::Right), "right", "Right", Key::KeyD),
    (Command::Act(Action::Jump), "jump", "Jump or rise", Key::Space),
    (Command::Act(Action::Crouch), "crouch", "Crouch or sink", Key::ShiftLeft),
    (Command::Act(Action::Sprint), "sprint", "Sprint", Key::ControlLeft),
    (Command::Act(Action::ToggleFly), "fly", "Fly or walk", Key::KeyF),
    (Command::FlySlower, "slower", "Fly slower", Key::Minus),
    (Command::FlyFaster, "faster", "Fly faster", Key::Equal),
    (Command::Inventory, "inventory", "Inventory", Key::KeyE),
    (Command::Birdseye, "birdseye", "Bird's-eye view, to draw", Key::Tab),
    (Command::Planner, "planner", "Planner's panel", Key::KeyP),
    (Command::Find, "find", "Go to a name", Key::KeyG),
    (Command::Overlay, "overlay", "Next overlay", Key::KeyO),
    (Command::Earlier, "earlier", "An hour earlier", Key::BracketLeft),
    (Command::Later, "later", "An hour later", Key::BracketRight),
    (Command::Help, "help", "This help", Key::F1),
    (Command::Screenshot, "screenshot", "Screenshot", Key::F2),
    (Command::Debug, "debug", "Debug overlay", Key::F3),
    (Command::SaveTrace, "trace", "Save the last 30 s", Key::F8),
    (Command::Quit, "quit", "Save and quit", Key::F10),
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

/// The key of each of [`COMMANDS`]. No two are the same.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Keys(pub(super) [Key; COMMANDS.len()]);

impl Default for Keys {
    fn default() -> Self {
        Self(COMMANDS.map(|row| row.3))
    }
}

impl Keys {
    pub(super) fn command(&self, key: Key) -> Option<Command> {
        let twin = || TWINS.iter().find(|twin| twin.0 == key).map(|twin| twin.1);
        self.0.iter().position(|&bound| bound == key).or_else(twin).map(|row| COMMANDS[row].0)
    }

    pub(super) fn label(&self, command: Command) -> String {
        COMMANDS.iter().zip(self.0).find(|(row, _)| row.0 == command).map(|(_, key)| label(key)).unwrap_or_default()
    }

    /// A command that had the key gets this one's old key, so that none is left without. False for a reserved key.
    pub(super) fn bind(&mut self, row: usize, key: Key) -> bool {
        match self.0.iter().position(|&bound| bound == key) {
            Some(other) => self.0.swap(row, other),
            None if BINDABLE.contains(&key) => self.0[row] = key,
            None => return false,
        }
        true
    }
}

/// As the options file writes it.
pub(super) fn name(key: Key) -> String {
    format!("{key:?}").trim_start_matches("Key").to_owned()
}

pub(super) fn named(text: &str) -> Option<Key> {
    BINDABLE.iter().copied().find(|&key| name(key).eq_ignore_ascii_case(text.trim()))
}

/// As it is printed on a US keyboard.
pub(super) fn label(key: Key) -> String {
    let printed = [
        (Key::ShiftLeft, "Shift"),
        (Key::ControlLeft, "Ctrl"),
        (Key::Minus, "-"),
        (Key::Equal, "="),
        (Key::BracketLeft, "["),
        (Key::BracketRight, "]"),
    ];
    printed.iter().find(|(known, _)| *known == key).map_or_else(|| name(key), |(_, text)| (*text).to_owned())
}
