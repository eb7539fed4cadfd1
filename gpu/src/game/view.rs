//! What is seen of a world, besides its player's eyes: the hour, and any bird. A save and a link both keep it.

use borough_core::{Moment, Player, Save, WORLD_REACH};
use glam::DVec3;
use serde_json::{Value, json};

use super::bird::Bird;

/// What a save keeps it under.
pub const NOTE: &str = "view";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct View {
    pub moment: Moment,
    pub bird: Option<Bird>,
}

impl View {
    /// Whatever cannot be read is as in a new game.
    pub fn of(save: &Save) -> Self {
        let note: Value = save.note(NOTE).and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default();
        let moment = || {
            let day = note["date"].as_str()?;
            let hour = note["time"].as_str()?;
            Some(Moment { day: Moment::parse_day(day).ok()?, hour: Moment::parse_hour(hour).ok()? })
        };
        let bird = serde_json::from_value(note["bird"].clone()).ok().and_then(Self::bird_of);
        Self { moment: moment().unwrap_or_default(), bird }
    }

    pub(super) fn to_note(self) -> String {
        json!({ "version": 1, "date": self.moment.date(), "time": self.moment.time(), "bird": self.bird_numbers() })
            .to_string()
    }

    /// X, Y and Z of the point that it circles; its yaw, its pitch and its distance. Each is to a tenth.
    pub fn bird_numbers(self) -> Option<[f64; 6]> {
        let Bird { viewer: Player { position, yaw, pitch, .. }, distance } = self.bird?;
        Some([position.x, position.y, position.z, yaw, pitch, distance].map(|number| (number * 10.0).round() / 10.0))
    }

    pub fn bird_of([x, y, z, yaw, pitch, distance]: [f64; 6]) -> Option<Bird> {
        let viewer = Player { position: DVec3::new(x, y, z), yaw, pitch, ..Player::default() };
        let mut bird = Bird { viewer, distance };
        // Brings both into their ranges.
        bird.orbit(Default::default());
        bird.zoom(0.0);
        (viewer.position.abs().max_element() <= WORLD_REACH.into()).then_some(bird)
    }
}
