//! Turns key and mouse events into one [`Input`] for each tick. Keys are known by position, not by letter.

use borough_core::{Action, Actions, Input, Player};
use winit::keyboard::KeyCode as Key;

/// Degrees of turn for each count of the mouse.
const SENSITIVITY: f64 = 0.12;
const HOTBAR: [Key; 10] = [
    Key::Digit1,
    Key::Digit2,
    Key::Digit3,
    Key::Digit4,
    Key::Digit5,
    Key::Digit6,
    Key::Digit7,
    Key::Digit8,
    Key::Digit9,
    Key::Digit0,
];
const BINDINGS: [(Key, Action); 14] = [
    (Key::KeyW, Action::Forward),
    (Key::ArrowUp, Action::Forward),
    (Key::KeyS, Action::Back),
    (Key::ArrowDown, Action::Back),
    (Key::KeyA, Action::Left),
    (Key::ArrowLeft, Action::Left),
    (Key::KeyD, Action::Right),
    (Key::ArrowRight, Action::Right),
    (Key::Space, Action::Jump),
    (Key::ShiftLeft, Action::Crouch),
    (Key::ShiftRight, Action::Crouch),
    (Key::ControlLeft, Action::Sprint),
    (Key::ControlRight, Action::Sprint),
    (Key::KeyF, Action::ToggleFly),
];

#[derive(Default)]
pub(super) struct Controls {
    held: Actions,
    /// What has happened since the last tick. A key that was tapped between two ticks still counts for one.
    pending: Input,
}

impl Controls {
    pub(super) fn key(&mut self, key: Key, is_down: bool, fly_speed: f64) {
        if let Some(&(_, action)) = BINDINGS.iter().find(|(bound, _)| *bound == key) {
            self.held.set(action, is_down && Action::HELD.contains(&action));
            if is_down {
                self.press(action);
            }
        } else if is_down && matches!(key, Key::Minus | Key::Equal) {
            let factor = if key == Key::Equal { 1.5 } else { 1.0 / 1.5 };
            self.pending.fly_speed = Some((self.pending.fly_speed.unwrap_or(fly_speed) * factor).clamp(1.0, 1000.0));
        } else if is_down {
            self.pending.slot = HOTBAR.iter().position(|&digit| digit == key).or(self.pending.slot);
        }
    }

    pub(super) fn press(&mut self, action: Action) {
        self.pending.actions.set(action, true);
    }

    pub(super) fn scroll(&mut self, notches: i32, player: &Player) {
        let slot = self.pending.slot.unwrap_or(player.slot) as i32 - notches;
        self.pending.slot = Some(slot.rem_euclid(HOTBAR.len() as i32) as usize);
    }

    pub(super) fn look(&mut self, (right, down): (f64, f64), player: &Player) {
        let Player { yaw, pitch, .. } = self.aimed(player);
        self.pending.yaw = Some((yaw + right * SENSITIVITY).rem_euclid(360.0));
        self.pending.pitch = Some((pitch - down * SENSITIVITY).clamp(-90.0, 90.0));
    }

    /// The player, looking where the mouse has turned since the last tick, so that the view never lags it.
    pub(super) fn aimed(&self, player: &Player) -> Player {
        let mut aimed = *player;
        (aimed.yaw, aimed.pitch) = (self.pending.yaw.unwrap_or(player.yaw), self.pending.pitch.unwrap_or(player.pitch));
        aimed
    }

    /// The input for the next tick. It stays on offer until [`Controls::played`].
    pub(super) fn input(&self) -> Input {
        let mut input = self.pending.clone();
        for &action in Action::HELD.iter().filter(|&&action| self.held.has(action)) {
            input.actions.set(action, true);
        }
        input
    }

    pub(super) fn played(&mut self) {
        self.pending = Input::default();
    }

    /// Releases that happen in another window never arrive.
    pub(super) fn release_all(&mut self) {
        self.held = Actions::default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tap_between_ticks_lasts_one_tick_and_lost_focus_lets_go() {
        let mut controls = Controls::default();
        controls.key(Key::Space, true, 1.0);
        controls.key(Key::Space, false, 1.0);
        controls.key(Key::KeyW, true, 1.0);
        controls.key(Key::KeyF, true, 1.0);
        assert_eq!(controls.input(), Input::of([Action::Jump, Action::Forward, Action::ToggleFly]));
        controls.played();
        assert_eq!(controls.input(), Input::of([Action::Forward]));
        controls.release_all();
        assert_eq!(controls.input(), Input::default());
    }
}
