//! Does what a published site's page asks.

use borough_core::{Action, Mode};
use glam::{DVec3, Vec3Swizzles};

use super::Session;
use crate::game::visit::Visit;

impl Session {
    pub(crate) fn visit(&mut self, visit: Visit) {
        let viewer = self.viewer();
        match visit {
            Visit::Show(scenario) => {
                self.planner.change(Ok(*scenario));
                if self.bird.is_none() && viewer.mode == Mode::Walk && self.play.controls.pending.teleport.is_none() {
                    // A building of the other scenario may stand where the visitor does.
                    self.visit(Visit::Stand {
                        at: viewer.position.xz(),
                        height: None,
                        look: [viewer.yaw, viewer.pitch],
                    });
                }
            }
            Visit::Stand { at, height, look: [yaw, pitch] } => {
                self.adopt_the_shown_scenario();
                self.drop_at(at);
                let pending = &mut self.play.controls.pending;
                pending.yaw = Some(yaw.rem_euclid(360.0));
                pending.pitch = Some(pitch);
                if let Some(height) = height {
                    pending.teleport = Some(DVec3::new(at.x, height, at.y));
                    pending.actions.set(Action::ToggleFly, self.play.world.player().mode != Mode::Fly);
                }
            }
            Visit::Circle(bird) => self.bird = Some(bird),
            Visit::Walk if self.bird.is_some() || viewer.mode == Mode::Fly => {
                self.adopt_the_shown_scenario();
                self.drop_at(viewer.position.xz());
            }
            Visit::Walk => {}
        }
    }
}
