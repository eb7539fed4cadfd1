//! A moment in which a walker goes evenly, or stands. One step takes many frames, and all but its first read only this.

use std::ops::Range;

use glam::Vec3;

use super::{Actor, Sight};

pub(super) struct Glide {
    /// In seconds.
    pub(super) during: Range<f64>,
    /// At their start. Its presence takes no account of the viewer's range.
    pub(super) actor: Actor,
    /// What a second adds to its position, and to the metres that it has travelled.
    pub(super) velocity: Vec3,
    pub(super) pace: f32,
}

impl Glide {
    pub(super) fn holds_at(&self, sight: &Sight) -> bool {
        self.during.contains(&sight.seconds)
    }

    #[inline]
    pub(super) fn actor_at(&self, sight: &Sight) -> Actor {
        let passed = (sight.seconds - self.during.start) as f32;
        let position = self.actor.position + (self.velocity * passed).as_dvec3();
        Actor {
            position,
            travelled: self.actor.travelled.map(|metres| metres + self.pace * passed),
            presence: self.actor.presence.min(sight.presence_at(position)),
            ..self.actor
        }
    }
}
