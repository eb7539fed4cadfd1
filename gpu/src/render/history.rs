//! What one frame hands on to the next, for anti-aliasing and exposure.

use glam::{Mat4, Vec2};

use super::{Camera, Scene};

/// The share of a moving picture that comes from the frames before.
const KEPT: f32 = 0.9;
/// The points of a pixel that a moving picture samples, before they repeat.
const SAMPLES: u32 = 16;
/// Seconds in which the exposure goes two thirds of the way to its goal.
const ADAPTING: f64 = 0.7;
/// An eye that moves this many metres in one frame has jumped.
const JUMP: f64 = 40.0;

#[derive(Default)]
pub(super) struct History {
    /// The camera and the time of the last frame.
    last: Option<(Camera, f64)>,
    frames: u32,
}

/// How one frame joins those before it.
#[derive(Clone, Copy)]
pub(super) struct Blend {
    pub(super) sample: u32,
    /// How far the picture is moved, in pixels.
    pub(super) jitter: Vec2,
    /// From this frame's positions to the last frame's picture, without any jitter.
    pub(super) to_last_clip: Mat4,
    pub(super) history_share: f32,
    pub(super) adaptation: f32,
    pub(super) is_odd: bool,
}

/// Points of a pixel around its middle, which comes first. Any number of them lie evenly.
fn jitter_of(sample: u32) -> Vec2 {
    (0.5 + Vec2::new(0.754_877_7, 0.569_840_3) * sample as f32).fract() - 0.5
}

impl History {
    pub(super) fn forget(&mut self) {
        self.last = None;
    }

    /// For a frame of play.
    pub(super) fn next(&mut self, scene: &Scene<'_>, aspect: f32, is_antialiased: bool) -> Blend {
        let eye = scene.camera.eye;
        let last = self.last.replace((scene.camera, scene.seconds));
        let steady = last.map(|(camera, _)| camera).filter(|camera| camera.eye.distance(eye) < JUMP);
        self.frames = self.frames.wrapping_add(1);
        let sample = if is_antialiased { self.frames % SAMPLES } else { 0 };
        Blend {
            sample,
            jitter: jitter_of(sample),
            to_last_clip: steady
                .map_or(Mat4::IDENTITY, |it| it.matrix(aspect) * Mat4::from_translation((eye - it.eye).as_vec3())),
            history_share: if steady.is_some() { KEPT } else { 0.0 },
            adaptation: last.map_or(1.0, |(_, then)| 1.0 - (-(scene.seconds - then).abs() / ADAPTING).exp() as f32),
            is_odd: self.frames % 2 == 1,
        }
    }
}

impl Blend {
    /// For one sample of a still picture. They all count the same.
    pub(super) fn of_a_still(sample: u32) -> Self {
        Self {
            sample,
            jitter: jitter_of(sample),
            to_last_clip: Mat4::IDENTITY,
            history_share: sample as f32 / (sample + 1) as f32,
            adaptation: 1.0,
            is_odd: sample % 2 == 1,
        }
    }
}
