//! Keeps the save up with the session, and ends the game without losing work.

use super::{NOTICE, Session};
use crate::fault::Fault;
use crate::game::profile::Profile;
use crate::game::{planner, view};

impl Session {
    /// Tells the save what has changed in the planner's panel and the view.
    pub(super) fn take_notes(&mut self) {
        let view = self.view().to_note();
        let Some(autosave) = &mut self.autosave else { return };
        let is_new = self.noted.is_none();
        let noted = self.noted.get_or_insert_with(|| (self.planner.clone(), String::new()));
        if is_new || noted.0 != self.planner {
            noted.0 = self.planner.clone();
            autosave.note(planner::NOTE, self.planner.to_note());
        }
        if noted.1 != view {
            autosave.note(view::NOTE, view.clone());
            noted.1 = view;
        }
    }

    /// A change in the panel counts for the world only from the tick that carries it.
    pub(in crate::game) fn adopt_the_shown_scenario(&mut self) {
        if **self.planner.current() != *self.play.world.scenario() && !self.play.is_replaying() {
            self.play.adopt(self.planner.current().clone());
        }
    }

    /// Writes everything now. `None` if this game is not saved.
    pub(in crate::game) fn save(&mut self) -> Option<Result<(), String>> {
        self.adopt_the_shown_scenario();
        self.take_notes();
        self.autosave.as_mut().map(|autosave| autosave.flush(&mut self.play.world))
    }

    /// If saving fails, the first request only says so, which leaves time to make room.
    pub(super) fn quit(&mut self) {
        let saved = self.save().unwrap_or(Ok(()));
        self.is_over = saved.is_ok() || std::mem::replace(&mut self.is_warned, true);
        self.notices.extend(saved.err().map(|_| ("Quit again to leave without saving.".into(), 3.0 * NOTICE)));
    }

    /// Whether there was a world to save.
    pub(in crate::game) fn finish(mut self) -> Result<bool, Fault> {
        let saved = self.save().transpose();
        let saved = saved.map_err(|cause| format!("{cause}; what was played since the last save is lost"));
        self.play
            .finish()
            .and(self.profile.map_or(Ok(()), Profile::finish))
            .and(saved)
            .map(|saved| saved.is_some())
            .map_err(Fault)
    }
}
