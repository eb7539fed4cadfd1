//! What the player looks or points at.

use borough_core::Target;
use glam::{IVec3, Vec3Swizzles};

use super::session::Panel;
use super::{Game, bird};

impl Game {
    /// Names what is under the pointer or the crosshair, and else where the player stands.
    pub(super) fn name_in_sight(&self) -> Option<String> {
        let world = &self.session.play.world;
        let viewer = self.session.viewer();
        let (eye, ray) = match self.session.panel {
            None if self.session.bird.is_none() => (self.session.camera().eye, viewer.gaze()),
            _ => self.cursor_ray()?,
        };
        let seen = bird::block_under(world, eye, ray).map(|target| IVec3::from(target.position).xz().as_dvec2() + 0.5);
        let underfoot = || world.name_at(viewer.position.xz()).filter(|_| self.session.bird.is_none());
        seen.and_then(|point| world.name_at(point)).or_else(underfoot)
    }

    /// The block under the crosshair, or under the pointer in the bird's-eye view and the planner's panel.
    pub(super) fn target(&self) -> Option<Target> {
        let world = &self.session.play.world;
        if self.session.is_a_visit || self.session.ride.is_some() {
            return None;
        } else if self.session.bird.is_none() && self.session.panel != Some(Panel::Planner) {
            return world.target();
        }
        self.cursor_ray().and_then(|(eye, ray)| bird::block_under(world, eye, ray))
    }
}
