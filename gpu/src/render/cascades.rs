//! Where the shadow maps lie, and which must be drawn again.
//!
//! Cascades are discs around the focus, not slices of the view, and they move by whole texels. So neither turning nor
//! walking makes a shadow crawl, and a map stays good until something in it changes.

use borough_core::Bounds;
use glam::camera::rh::view::look_to_mat4;
use glam::{DVec3, Mat4, Vec3, Vec3Swizzles};

use super::camera::parallel;
use super::{Lens, Quality, Scene};

/// The radius of the smallest cascade for a camera on the ground, in metres.
const NEAREST: f64 = 18.0;
/// The longest shadow that falls into a cascade from outside, in metres.
const REACH: f64 = 600.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Cascade {
    middle: DVec3,
    radius: f64,
    to_light: Vec3,
    /// Metres across a texel.
    pub(super) texel: f64,
}

impl Cascade {
    fn around(point: DVec3, radius: f64, to_light: Vec3, side: u32) -> Self {
        let (texel, stride) = (2.0 * radius / f64::from(side), radius / 4.0);
        // Counting texels from a near anchor keeps them exact far from the origin.
        let (anchor, turn) = ((point / 4096.0).round() * 4096.0, view(to_light).as_dmat4());
        let seen = turn.transform_vector3(((point - anchor) / stride).round() * stride);
        let middle = anchor + turn.inverse().transform_vector3((seen / texel).round() * texel);
        Self { middle, radius, to_light, texel }
    }

    pub(super) fn matrix(&self, eye: DVec3) -> Mat4 {
        let (side, depth) = (2.0 * self.radius as f32, (self.radius + REACH) as f32);
        parallel(side, side, -depth, depth)
            * view(self.to_light)
            * Mat4::from_translation((eye - self.middle).as_vec3())
    }
}

fn view(to_light: Vec3) -> Mat4 {
    look_to_mat4(Vec3::ZERO, -to_light, if to_light.y > 0.999 { Vec3::Z } else { Vec3::Y })
}

#[derive(Default)]
pub(super) struct Cascades {
    /// Each as it was last drawn, and whether what it shows has changed since.
    pub(super) drawn: [Option<(Cascade, bool)>; 4],
    frames: usize,
}

impl Cascades {
    pub(super) fn outdate(&mut self, changed: Bounds) {
        for (cascade, is_outdated) in self.drawn.iter_mut().flatten() {
            let shadow = 100.0 / f64::from(cascade.to_light.y.max(100.0 / REACH as f32));
            *is_outdated |= changed.touches(Bounds::around(cascade.middle.xz(), 1.5 * cascade.radius + shadow));
        }
    }

    /// Those to draw in this frame. In play, the larger a cascade is, the more frames it may wait.
    pub(super) fn due(&mut self, scene: &Scene, to_light: Vec3, quality: Quality) -> Vec<usize> {
        let (count, side) = quality.cascades();
        let away = match scene.camera.lens {
            Lens::Parallel { metres } => metres.into(),
            Lens::Perspective { .. } => scene.focus.distance(scene.camera.eye),
        };
        // In steps, so that zooming does not resize the texels in every frame.
        let away = (away.max(1.0).log2() * 2.0).round().exp2().sqrt();
        let (nearest, farthest) = (NEAREST.max(0.5 * away), (1.1 * scene.radius).clamp(64.0, 560.0).max(4.0 * away));
        self.frames += 1;
        let is_due = |&index: &usize| {
            let radius = nearest * (farthest / nearest).powf(index as f64 / (count - 1) as f64);
            let wanted = Some((Cascade::around(scene.focus, radius, to_light, side), false));
            let has_its_turn = index == 0 || self.frames.trailing_zeros() as usize == index - 1;
            let is_due = self.drawn[index] != wanted && (has_its_turn || scene.is_still || self.drawn[index].is_none());
            if is_due {
                self.drawn[index] = wanted;
            }
            is_due
        };
        (0..count).filter(is_due).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn however_the_focus_moves_a_point_keeps_its_place_within_a_texel() {
        let (post, to_light) = (DVec3::new(1e9 - 3.3, 70.1, 8.7), Vec3::new(0.5, 0.7, 0.4).normalize());
        let places = (0..200).map(|step| {
            let eye = post + DVec3::new(0.13, 0.01, -0.07) * f64::from(step);
            let matrix = Cascade::around(eye, 50.0, to_light, 2048).matrix(eye);
            (matrix.project_point3((post - eye).as_vec3()).xy() * 1024.0).fract_gl()
        });
        let places: Vec<_> = places.collect();
        assert!(places.iter().all(|place| place.distance(places[0]) < 0.01), "{places:?}");
    }
}
