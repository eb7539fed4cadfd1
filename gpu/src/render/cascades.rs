//! Where the shadow maps lie, and which must be drawn again.
//!
//! Cascades are discs around the focus, not slices of the view, and they move by whole texels. So neither turning nor
//! walking makes a shadow crawl, and a map stays good until something in it changes.

use borough_core::Bounds;
use glam::camera::rh::view::look_to_mat4;
use glam::{DVec3, Mat4, Vec3, Vec3Swizzles};

use super::camera::parallel;
use super::uniforms::ShadowMap;
use super::{Lens, Quality, Scene};

/// The radius of the smallest cascade for a camera on the ground, in metres.
const NEAREST: f64 = 18.0;
/// The longest shadow that falls into a cascade from outside, in metres.
const REACH: f64 = 600.0;
/// The least radius of the map of the hills, in metres. A finer one would tell the far ground from the blocks that stand for it.
const LEAST_HILLS: f64 = 4000.0;

/// Radians that the sun moves before its shadows do: 2 cm for each 10 m of height.
const SUN_STEP: f32 = 0.002;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Cascade {
    middle: DVec3,
    radius: f64,
    to_light: Vec3,
    /// Metres across a texel.
    texel: f64,
}

impl Cascade {
    fn around(point: DVec3, radius: f64, to_light: Vec3, side: u32) -> Self {
        let texel = 2.0 * radius / f64::from(side);
        let stride = radius / 4.0;
        // Counting texels from a near anchor keeps them exact far from the origin.
        let anchor = (point / 4096.0).round() * 4096.0;
        let turn = view(to_light).as_dmat4();
        let seen = turn.transform_vector3(((point - anchor) / stride).round() * stride);
        let middle = anchor + turn.inverse().transform_vector3((seen / texel).round() * texel);
        Self { middle, radius, to_light, texel }
    }

    /// The one that holds the shadows of people and vehicles.
    pub(super) fn of_actors(scene: &Scene<'_>, to_light: Vec3, quality: Quality) -> Self {
        /// Metres of its radius for each texel of its side, for a camera on the ground.
        const SPREAD: f64 = 1.0 / 32.0;
        let side = quality.cascades().1;
        Self::around(scene.focus, (SPREAD * f64::from(side)).max(0.8 * distance_of(scene)), to_light, side)
    }

    pub(super) fn seen_from(&self, eye: DVec3) -> ShadowMap {
        ShadowMap {
            to_map: self.matrix(eye),
            texel: self.texel as f32,
            depth: 2.0 * (self.radius + REACH) as f32,
            padding: [0.0; 2],
        }
    }

    fn matrix(&self, eye: DVec3) -> Mat4 {
        let side = 2.0 * self.radius as f32;
        let depth = (self.radius + REACH) as f32;
        parallel(side, side, -depth, depth)
            * view(self.to_light)
            * Mat4::from_translation((eye - self.middle).as_vec3())
    }
}

/// From the camera to its focus; in steps, so that zooming does not resize the texels in every frame.
fn distance_of(scene: &Scene<'_>) -> f64 {
    let away = match scene.camera.lens {
        Lens::Parallel { metres } => metres.into(),
        Lens::Perspective { .. } => scene.focus.distance(scene.camera.eye),
    };
    (away.max(1.0).log2() * 2.0).round().exp2().sqrt()
}

fn view(to_light: Vec3) -> Mat4 {
    look_to_mat4(Vec3::ZERO, -to_light, if to_light.y > 0.999 { Vec3::Z } else { Vec3::Y })
}

#[derive(Default)]
pub(super) struct Cascades {
    /// Each as it was last drawn, and whether what it shows has changed since. After the last comes the map of the hills, which
    /// holds the far view's ground and nothing else.
    pub(super) drawn: [Option<(Cascade, bool)>; 5],
    /// Which of them that is.
    hills: usize,
    frames: usize,
    to_light: Option<Vec3>,
}

impl Cascades {
    pub(super) fn outdate(&mut self, changed: Bounds) {
        for (cascade, is_outdated) in self.drawn[..self.hills].iter_mut().flatten() {
            let shadow = 100.0 / f64::from(cascade.to_light.y.max(100.0 / REACH as f32));
            *is_outdated |= changed.touches(Bounds::around(cascade.middle.xz(), 1.5 * cascade.radius + shadow));
        }
    }

    pub(super) fn outdate_with_hills(&mut self, changed: Bounds) {
        /// A narrower tile, in metres, adds only what is too fine for the map of the hills.
        const NARROWEST: f64 = 512.0;
        self.outdate(changed);
        if let Some((_, is_outdated)) = &mut self.drawn[self.hills] {
            *is_outdated |= changed.size().x >= NARROWEST;
        }
    }

    /// Those to draw in this frame. In play, the larger a cascade is, the more frames it may wait.
    pub(super) fn due(&mut self, scene: &Scene, to_light: Vec3, quality: Quality) -> Vec<usize> {
        let (count, side) = quality.cascades();
        let away = distance_of(scene);
        let nearest = NEAREST.max(0.5 * away);
        let farthest = (1.1 * scene.radius).clamp(64.0, 560.0).max(4.0 * away);
        self.frames += 1;
        // Shadows follow a passing day in steps, between which the maps stay good.
        let to_light =
            self.to_light.filter(|it| it.distance(to_light) < SUN_STEP && !scene.is_still).unwrap_or(to_light);
        self.to_light = Some(to_light);
        let has_hills = count > 0 && scene.far > 0.0;
        self.hills = count;
        self.drawn[count].take_if(|_| !has_hills);
        let is_due = |&index: &usize| {
            let radius = if index == count {
                scene.far.max(LEAST_HILLS)
            } else {
                nearest * (farthest / nearest).powf(index as f64 / (count - 1) as f64)
            };
            let wanted = Some((Cascade::around(scene.focus, radius, to_light, side), false));
            let has_its_turn = index == 0 || self.frames.trailing_zeros() as usize == index - 1;
            let is_due = self.drawn[index] != wanted && (has_its_turn || scene.is_still || self.drawn[index].is_none());
            if is_due {
                self.drawn[index] = wanted;
            }
            is_due
        };
        (0..count + usize::from(has_hills)).filter(is_due).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn however_the_focus_moves_a_point_keeps_its_place_within_a_texel() {
        let post = DVec3::new(1e9 - 3.3, 70.1, 8.7);
        let to_light = Vec3::new(0.5, 0.7, 0.4).normalize();
        let places = (0..200).map(|step| {
            let eye = post + DVec3::new(0.13, 0.01, -0.07) * f64::from(step);
            let matrix = Cascade::around(eye, 50.0, to_light, 2048).matrix(eye);
            (matrix.project_point3((post - eye).as_vec3()).xy() * 1024.0).fract_gl()
        });
        let places: Vec<_> = places.collect();
        assert!(places.iter().all(|place| place.distance(places[0]) < 0.01), "{places:?}");
    }
}
