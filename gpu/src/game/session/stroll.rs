//! Walks the player down a new street, with the same inputs that their own keys and mouse would give.

use std::collections::VecDeque;

use borough_core::Action;
use borough_core::space::bearing;
use glam::{DVec2, Vec3Swizzles};

use super::Session;

/// A corner is passed within this many metres.
const NEAR: f64 = 4.0;
/// The fastest that the head turns, in degrees a second.
const TURN_RATE: f64 = 110.0;

/// The corners that are still ahead.
pub(in crate::game) type Stroll = VecDeque<DVec2>;

impl Session {
    /// The selected street, or the longest new one in the selected district.
    pub(in crate::game) fn walk_the_selection(&mut self) {
        let area = self.selected_district().map(|district| district.area.clone());
        let longest = area.as_ref().map(|area| {
            let mut streets = self.play.world.atlas().layout(area.bounds()).streets;
            streets.retain(|it| it.is_drawn && it.points.iter().any(|&point| area.contains(point)));
            streets.iter().max_by_key(|it| (it.class.is_for_vehicles(), it.length() as u32)).map(|it| it.points.clone())
        });
        let Some(points) = longest.unwrap_or(self.selected_mark().map(|mark| mark.points.clone())) else {
            return self.notices.push(("It has no new street to walk down.".into(), 3.0));
        };
        self.drop_at(points[0]);
        self.play.controls.pending.yaw = points.get(1).map(|next| bearing(next - points[0]));
        self.stroll = points.into();
        self.panel = None;
    }

    /// Any key that moves the player ends it.
    pub(in crate::game) fn stroll_on(&mut self, seconds: f64) {
        let player = self.play.viewer();
        let controls = &mut self.play.controls;
        if self.stroll.is_empty() || controls.pending.teleport.is_some() {
            return;
        }
        self.stroll.pop_front_if(|corner| corner.distance(player.position.xz()) < NEAR);
        controls.held.set(Action::Forward, !self.stroll.is_empty());
        if let Some(corner) = self.stroll.front() {
            let turn = (bearing(corner - player.position.xz()) - player.yaw + 540.0).rem_euclid(360.0) - 180.0;
            let most = TURN_RATE * seconds;
            controls.pending.yaw = Some((player.yaw + turn.clamp(-most, most)).rem_euclid(360.0));
        }
    }

    pub(in crate::game) fn end_stroll(&mut self) {
        if !std::mem::take(&mut self.stroll).is_empty() {
            self.play.controls.held.set(Action::Forward, false);
        }
    }
}
