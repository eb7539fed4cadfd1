//! Where the picture is taken from. Every matrix is relative to the eye, so `f32` is as exact far out as at the origin.

use borough_core::Player;
use glam::camera::rh::proj::directx::{orthographic, perspective_infinite_reverse};
use glam::camera::rh::view::look_to_mat4;
use glam::{DVec3, Mat4, Vec2, Vec3, Vec4};

use super::horizon::Horizon;

/// Metres from the eye to the nearest thing drawn. The player's box keeps walls farther off than its corners.
const NEAR: f32 = 0.05;
/// Metres that a parallel lens sees into, which is from above the highest world to its floor.
const PARALLEL_DEPTH: f32 = 600.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Lens {
    /// With this angle from the bottom of the picture to the top.
    Perspective { degrees: f32 },
    /// With this distance from the bottom of the picture to the top.
    #[cfg_attr(target_family = "wasm", expect(dead_code, reason = "only `shot` draws maps"))]
    Parallel { metres: f32 },
}

impl Lens {
    pub const EYE_DEGREES: f32 = 70.0;
    #[cfg(not(target_family = "wasm"))]
    pub const EYE: Self = Self::Perspective { degrees: Self::EYE_DEGREES };
}

#[derive(Clone, Copy, PartialEq)]
pub struct Camera {
    pub eye: DVec3,
    pub lens: Lens,
    pub forward: Vec3,
    up: Vec3,
    pub(super) near: f32,
    /// How far the picture is moved up from its line of sight, in half heights.
    shift: f32,
}

impl Camera {
    /// At `eye`, looking the way that `viewer` does.
    pub fn new(eye: DVec3, viewer: &Player, lens: Lens) -> Self {
        let forward = viewer.gaze().as_vec3();
        let right = viewer.heading().perp().as_vec2();
        Self { eye, lens, forward, up: Vec3::new(right.x, 0.0, right.y).cross(forward), near: NEAR, shift: 0.0 }
    }

    /// The same view with upright verticals, as an architect's camera takes it: the lens looks level, and is shifted up or down.
    #[cfg(not(target_family = "wasm"))]
    pub fn upright(self) -> Self {
        let Lens::Perspective { degrees } = self.lens else { return self };
        let level = self.forward.with_y(0.0);
        // What is in the middle keeps its size, though it now lies nearer along the line of sight.
        let half_height = (degrees / 2.0).to_radians().tan() / level.length();
        let lens = Lens::Perspective { degrees: 2.0 * half_height.atan().to_degrees() };
        Self {
            lens,
            forward: level.normalize(),
            up: Vec3::Y,
            shift: self.forward.y / level.length() / half_height,
            ..self
        }
    }

    /// For an eye that has this many metres of room. WebGL2 gains nothing from reversed depth, so far things need a near
    /// plane that is as far out as it can be.
    pub fn clear_for(self, metres: f64) -> Self {
        Self { near: (metres as f32 / 50.0).clamp(NEAR, 20.0), ..self }
    }

    /// An upright screen would see only a slit, so it gets half of the width back that it lacks to a square.
    pub fn widened_for(self, aspect: f32) -> Self {
        let Lens::Perspective { degrees } = self.lens else { return self };
        let half = ((degrees / 2.0).to_radians().tan() / aspect.min(1.0).sqrt()).atan();
        Self { lens: Lens::Perspective { degrees: 2.0 * half.to_degrees() }, ..self }
    }

    /// The direction of the ray through a point of the picture, given in pixels from its top left corner.
    pub fn ray_through(&self, pixel: Vec2, size: Vec2) -> DVec3 {
        let clip = (2.0 * pixel / size - 1.0) * Vec2::new(1.0, -1.0);
        self.matrix(size.x / size.y).inverse().project_point3(clip.extend(1.0)).as_dvec3().normalize()
    }

    /// The reverse of that, for a point that is not behind the eye.
    pub fn pixel_of(&self, point: DVec3, size: Vec2) -> Option<Vec2> {
        let clip = self.matrix(size.x / size.y) * (point - self.eye).as_vec3().extend(1.0);
        (clip.w > self.near).then(|| (Vec2::new(clip.x, -clip.y) / clip.w + 1.0) * size / 2.0)
    }

    /// By the distance from the eye, in a picture of this height.
    pub(super) fn pixels_across_a_metre(self, height: u32) -> impl Fn(f32) -> f32 {
        move |distance| match self.lens {
            Lens::Perspective { degrees } => height as f32 / (2.0 * distance * (degrees / 2.0).to_radians().tan()),
            Lens::Parallel { metres } => height as f32 / metres,
        }
    }

    /// Depth runs from 1 at the eye to 0 far away, where floats have most precision to spare.
    pub(super) fn matrix(&self, aspect: f32) -> Mat4 {
        let projection = match self.lens {
            Lens::Perspective { degrees } => perspective_infinite_reverse(degrees.to_radians(), aspect, self.near),
            Lens::Parallel { metres } => parallel(metres * aspect, metres, 0.0, PARALLEL_DEPTH),
        };
        Mat4::from_translation(Vec3::NEG_Y * self.shift) * projection * look_to_mat4(Vec3::ZERO, self.forward, self.up)
    }
}

pub(super) fn parallel(width: f32, height: f32, near: f32, far: f32) -> Mat4 {
    orthographic(-width / 2.0, width / 2.0, -height / 2.0, height / 2.0, far, near)
}

/// What a matrix sees.
pub(super) struct Frustum {
    sides: [Vec4; 4],
    /// The walls that hide some of that, if they are known.
    pub(super) horizon: Option<Horizon>,
}

impl Frustum {
    pub(super) fn new(matrix: Mat4) -> Self {
        let x = matrix.row(0);
        let y = matrix.row(1);
        let w = matrix.row(3);
        Self { sides: [w + x, w - x, w + y, w - y], horizon: None }
    }

    pub(super) fn may_see(&self, min: Vec3, max: Vec3) -> bool {
        self.sides
            .iter()
            .all(|plane| plane.dot(Vec3::select(plane.truncate().cmpgt(Vec3::ZERO), max, min).extend(1.0)) >= 0.0)
            && !self.horizon.as_ref().is_some_and(|it| it.hides(min, max))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ray_through_the_middle_is_the_gaze_and_through_the_top_is_half_the_lens_above_it() {
        let mut viewer = Player { yaw: 120.0, pitch: -20.0, ..Player::default() };
        let camera = Camera::new(DVec3::splat(1e9), &viewer, Lens::EYE);
        let size = Vec2::new(400.0, 200.0);
        assert!(camera.ray_through(size / 2.0, size).distance(viewer.gaze()) < 1e-4);
        viewer.pitch += 35.0;
        assert!(camera.ray_through(Vec2::new(200.0, 0.0), size).distance(viewer.gaze()) < 1e-4);
    }

    #[test]
    fn only_boxes_in_view_pass_the_frustum() {
        let viewer = Player { yaw: 90.0, ..Player::default() };
        let frustum = Frustum::new(Camera::new(DVec3::ZERO, &viewer, Lens::EYE).matrix(1.0));
        let sees = |at: [f32; 3]| frustum.may_see(Vec3::from(at) - 8.0, Vec3::from(at) + 8.0);
        assert!(sees([100.0, 0.0, 0.0]) && sees([100.0, 0.0, 75.0]) && sees([0.0, 0.0, 0.0]));
        assert!(!sees([-100.0, 0.0, 0.0]) && !sees([100.0, 0.0, 100.0]) && !sees([100.0, -100.0, 0.0]));
    }
}
