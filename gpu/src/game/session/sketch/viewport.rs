//! Between the ground and the pixels of the window.

use borough_core::Land;
use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};

use crate::game::bird::surface;
use crate::render::Camera;

pub(in crate::game) struct Viewport {
    pub(in crate::game) camera: Camera,
    /// In pixels.
    pub(in crate::game) size: Vec2,
    /// Pixels within which the pointer takes hold of something, or snaps to it.
    pub(in crate::game) reach: f32,
}

impl Viewport {
    /// `None` behind the eye.
    pub(in crate::game) fn pixel_of(&self, point: DVec3) -> Option<Vec2> {
        self.camera.pixel_of(point, self.size)
    }

    /// The same for a point that is so many metres above the land at (x, z).
    pub(in crate::game) fn pixel_over(&self, land: &Land, point: DVec2, height: f64) -> Option<Vec2> {
        self.pixel_of(DVec3::new(point.x, surface(land, point) + height, point.y))
    }

    /// Where the ray through a pixel meets the land, through whatever stands on it.
    pub(super) fn ground_under(&self, land: &Land, pixel: Vec2) -> Option<DVec2> {
        /// In metres: near enough to the ground, and too far away to draw at.
        const NEAR: f64 = 0.02;
        const FARTHEST: f64 = 12_000.0;
        let ray = self.camera.ray_through(pixel, self.size);
        let mut along = 0.0;
        for _ in 0..300 {
            let at = self.camera.eye + ray * along;
            match at.y - surface(land, at.xz()) {
                _ if along > FARTHEST => break,
                ..NEAR => return Some(at.xz()),
                // No land rises as steeply as a step of this length could fall.
                above => along += above / (0.7 - ray.y),
            }
        }
        None
    }

    pub(super) fn metres_per_pixel(&self, land: &Land, point: DVec2) -> f64 {
        let rays = [0.0, 1.0].map(|step| self.camera.ray_through(self.size / 2.0 + Vec2::X * 100.0 * step, self.size));
        self.camera.eye.distance(DVec3::new(point.x, surface(land, point), point.y)) * rays[0].distance(rays[1]) / 100.0
    }
}
