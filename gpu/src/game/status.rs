//! One line of state for the title of the window or the tab, which scripts can read too.

use borough_core::Target;

use super::Game;
use super::session::Panel;

impl Game {
    pub(super) fn show_status(&mut self, target: Option<Target>, is_loaded: bool) {
        let session = &self.session;
        let world = &self.session.play.world;
        let [x, y, z] = session.viewer().position.floor().as_ivec3().to_array();
        let held =
            world.inventory().slots[world.player().slot].map(|stack| format!("{} {}", stack.count, stack.block.name()));
        let doing = match session.panel {
            Some(Panel::Menu) => "menu",
            Some(Panel::Worlds) => "worlds",
            Some(Panel::Inventory) => "inventory",
            Some(Panel::Planner) => "planner",
            Some(Panel::Find) => "find",
            None if session.is_drawing() => "drawing",
            None if session.bird.is_some() => "bird's-eye",
            None if session.ride.is_some() => "riding",
            None if session.play.is_replaying() => "replay",
            None => world.player().mode.name(),
        };
        let parts = [
            Some(format!("Borough | {doing} {x},{y},{z} | holding {}", held.as_deref().unwrap_or("nothing"))),
            target.map(|target| format!("{} at {:?}", target.block.name(), target.position.to_array())),
            session.is_a_visit.then(|| world.scenario().title()),
            (!is_loaded).then(|| "loading".into()),
            (session.wants_pointer() && !self.screen.has_pointer()).then(|| "click to look around".into()),
            session.autosave.as_ref().and_then(|autosave| autosave.trouble()).map(|_| "not saved".into()),
        ];
        let status = parts.into_iter().flatten().collect::<Vec<String>>().join(" | ");
        if status != self.status {
            self.session.host.show_status(&self.screen.window, &status);
            self.status = status;
        }
    }
}
