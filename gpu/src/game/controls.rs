//! Gathers what the player does into one [`Input`] for each tick.

use borough_core::{Action, Actions, Input, Inventory, Player};

/// Degrees of turn for each count of the mouse, at a sensitivity of 1.
const TURN: f64 = 0.12;
/// Ticks before a held button breaks or places again: the first time, which a slow click must not reach, and later.
const REPEAT: [u32; 2] = [24, 12];

#[derive(Default)]
pub(super) struct Controls {
    pub(super) held: Actions,
    /// The button that is down, and the ticks until it acts again.
    repeating: Option<(Action, u32)>,
    /// What has happened since the last tick. A key that was tapped between two ticks still counts for one.
    pub(super) pending: Input,
}

impl Controls {
    pub(super) fn act(&mut self, action: Action, is_down: bool) {
        self.held.set(action, is_down && Action::HELD.contains(&action));
        if is_down {
            self.pending.actions.set(action, true);
        }
        if matches!(action, Action::Break | Action::Place) {
            self.repeating = is_down.then_some((action, REPEAT[0]));
        }
    }

    pub(super) fn scroll(&mut self, notches: i32, player: &Player) {
        if notches != 0 {
            let slot = self.pending.slot.unwrap_or(player.slot) as i32 - notches;
            self.pending.slot = Some(slot.rem_euclid(Inventory::HOTBAR as i32) as usize);
        }
    }

    pub(super) fn look(&mut self, (right, down): (f64, f64), sensitivity: f64, player: &Player) {
        let Player { yaw, pitch, .. } = self.aimed(player);
        self.pending.yaw = Some((yaw + right * TURN * sensitivity).rem_euclid(360.0));
        self.pending.pitch = Some((pitch - down * TURN * sensitivity).clamp(-90.0, 90.0));
    }

    /// The player, looking where the mouse has turned since the last tick, so that the view never lags it.
    pub(super) fn aimed(&self, player: &Player) -> Player {
        let mut aimed = *player;
        aimed.yaw = self.pending.yaw.unwrap_or(player.yaw);
        aimed.pitch = self.pending.pitch.unwrap_or(player.pitch);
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
        if let Some((action, ticks)) = &mut self.repeating {
            self.pending.actions.set(*action, *ticks == 1);
            *ticks = if *ticks == 1 { REPEAT[1] } else { *ticks - 1 };
        }
    }

    /// Releases that happen in another window, or over a panel, never arrive.
    pub(super) fn release_all(&mut self) {
        self.held = Default::default();
        self.repeating = Default::default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tap_between_ticks_lasts_one_tick_and_lost_focus_lets_go() {
        let mut controls = Controls::default();
        for (action, is_down) in
            [(Action::Jump, true), (Action::Jump, false), (Action::Forward, true), (Action::ToggleFly, true)]
        {
            controls.act(action, is_down);
        }
        assert_eq!(controls.input(), Input::of([Action::Jump, Action::Forward, Action::ToggleFly]));
        controls.played();
        assert_eq!(controls.input(), Input::of([Action::Forward]));
        controls.release_all();
        assert_eq!(controls.input(), Input::default());
    }

    #[test]
    fn a_held_button_acts_at_once_then_after_a_pause_five_times_a_second() {
        let mut controls = Controls::default();
        controls.act(Action::Place, true);
        let acts = (0..60).filter(|_| (controls.input().actions.has(Action::Place), controls.played()).0);
        assert_eq!(acts.collect::<Vec<_>>(), [0, 24, 36, 48]);
    }
}
