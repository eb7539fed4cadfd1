//! Takes in what a file draws.

use borough_core::space::document::Node;
use borough_core::{InputError, Scenario};
use glam::{DVec2, Vec3Swizzles};
use serde_json::{Value, json};

use super::Selection;
use crate::game::session::Session;

/// Metres ahead of a walker at which a model is put down.
const AHEAD: f64 = 50.0;

impl Session {
    /// `entries` is a list of pairs, each the name of a scenario's table and its keys. A model goes where the player looks.
    pub(in crate::game) fn draw_from_a_file(&mut self, entries: &str) {
        let viewer = self.viewer();
        let ahead =
            if self.bird.is_some() { DVec2::ZERO } else { -DVec2::from_angle(viewer.yaw.to_radians()).perp() * AHEAD };
        let before = self.planner.proposal();
        let changed = with_entries(before.clone(), entries, (viewer.position.xz() + ahead).round());
        let is_new = |mark: &&_| !before.marks().contains(mark);
        let model = changed.iter().flat_map(Scenario::marks).filter(is_new).find(|mark| mark.model.is_some());
        let selection = model.map(|mark| Selection::Mark((**mark).clone()));
        if changed.is_ok() {
            let news = if selection.is_some() {
                "From above, drag a corner to move the model."
            } else {
                "The drawing is added."
            };
            self.notices.push((news.into(), 6.0));
        }
        self.commit(changed, selection);
    }
}

fn with_entries(mut scenario: Scenario, entries: &str, place: DVec2) -> Result<Scenario, InputError> {
    let unreadable = |error: serde_json::Error| InputError::new(error.to_string());
    for (table, mut keys) in serde_json::from_str::<Vec<(String, Value)>>(entries).map_err(unreadable)? {
        if keys.get("model").is_some() {
            keys["at"] = json!(place);
        }
        scenario.add_entry(&table, &Node::from_json(&table, &keys.to_string()).map_err(unreadable)?)?;
    }
    scenario.check(&[]).map(|()| scenario)
}
