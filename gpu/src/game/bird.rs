//! The bird's-eye camera, which circles a point on the ground.

use borough_core::{Action, Actions, Land, Player, Target, WORLD_REACH, World};
use glam::{DVec2, DVec3, IVec3, Vec2, Vec3Swizzles};

use crate::render::{Camera, Lens};

const LENS_DEGREES: f32 = 45.0;
/// Metres from the camera to its point.
const DISTANCES: (f64, f64) = (25.0, 6000.0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bird {
    /// Stands on the point, and looks the way that the camera does.
    pub(super) viewer: Player,
    pub(super) distance: f64,
}

impl Bird {
    pub(super) fn over(mut viewer: Player) -> Self {
        viewer.pitch = -38.0;
        Self { viewer, distance: 220.0 }
    }

    pub(super) fn camera(&self) -> Camera {
        let eye = self.viewer.position - self.viewer.gaze() * self.distance;
        Camera::new(eye, &self.viewer, Lens::Perspective { degrees: LENS_DEGREES }).clear_for(self.distance)
    }

    /// Drags are in heights of the window.
    pub(super) fn orbit(&mut self, drag: Vec2) {
        self.viewer.yaw += f64::from(drag.x) * 200.0;
        self.viewer.pitch = (self.viewer.pitch - f64::from(drag.y) * 120.0).clamp(-89.0, -6.0);
    }

    /// The ground in the middle of the picture follows the drag.
    pub(super) fn pan(&mut self, drag: Vec2) {
        let span = 2.0 * self.distance * f64::from((LENS_DEGREES / 2.0).to_radians().tan());
        self.shift(DVec2::new(f64::from(drag.y) / -self.viewer.gaze().y.min(-0.3), -f64::from(drag.x)) * span);
    }

    pub(super) fn zoom(&mut self, notches: f64) {
        self.approach(0.85f64.powf(-notches));
    }

    /// Comes so many times as near.
    pub(super) fn approach(&mut self, factor: f64) {
        self.distance = (self.distance / factor).clamp(DISTANCES.0, DISTANCES.1);
    }

    /// Pans and zooms by the keys that are held, and keeps its point on the ground.
    pub(super) fn fly(&mut self, held: Actions, seconds: f64, world: &World) {
        let axis = |more, less| f64::from(held.has(more)) - f64::from(held.has(less));
        self.shift(
            DVec2::new(axis(Action::Forward, Action::Back), axis(Action::Right, Action::Left))
                * self.distance
                * seconds,
        );
        self.zoom(axis(Action::Crouch, Action::Jump) * 8.0 * seconds);
        let ground = surface(world.planned().land(), self.viewer.position.xz());
        self.viewer.position.y += (ground - self.viewer.position.y) * (4.0 * seconds).min(1.0);
    }

    /// By metres ahead and to the right.
    fn shift(&mut self, by: DVec2) {
        let reach = DVec2::splat(WORLD_REACH.into());
        let to = (self.viewer.position.xz() + self.viewer.heading().rotate(by)).clamp(-reach, reach);
        self.viewer.position = DVec3::new(to.x, self.viewer.position.y, to.y);
    }
}

/// The loaded block that a ray hits.
pub(super) fn block_under(world: &World, eye: DVec3, ray: DVec3) -> Option<Target> {
    let to_the_top = ((f64::from(world.scenario().ceiling()) - eye.y) / ray.y.min(-1e-6)).max(0.0);
    world.pick(eye + ray * to_the_top, ray, 2000.0).filter(|target| target.position.y >= 0)
}

/// Where a ray meets a loaded block or, beyond those, the land.
pub(super) fn ground_under(world: &World, eye: DVec3, ray: DVec3) -> Option<DVec2> {
    let block = block_under(world, eye, ray).map(|target| IVec3::from(target.position).xz().as_dvec2() + 0.5);
    block.or_else(|| {
        (0..8000)
            .map(|step| eye + ray * 3.0 * f64::from(step))
            .find(|at| at.y < surface(world.planned().land(), at.xz()))
            .map(|at| at.xz())
    })
}

/// The height of the land or the sea.
pub(super) fn surface(land: &Land, point: DVec2) -> f64 {
    if land.is_surveyed(point) { land.height(point) } else { land.height(point).max(land.sea_level()) }
}
