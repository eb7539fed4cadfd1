//! The shaders' `Frame`.

use borough_core::{Bounds, CHUNK_SIDE, ChunkPos, Face, Target};
use glam::{DVec3, IVec3, Mat4, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::history::Blend;
use super::shaders::{CLOCK_PERIOD, Effects};
use super::sky::Sky;
use super::{Lens, Quality, Scene};

/// Ripples, windows and borders repeat after this many metres, which keeps them exact in `f32`.
const PERIOD: f64 = 4096.0;

/// Where a shadow map lies. By default there is none.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct ShadowMap {
    pub(super) to_map: Mat4,
    /// In metres: across a texel, and from its least depth to its greatest.
    pub(super) texel: f32,
    pub(super) depth: f32,
    pub(super) padding: [f32; 2],
}

/// `frame.wgsl` says what each field is.
#[derive(Clone, Copy, bytemuck::NoUninit)]
#[repr(C)]
pub(super) struct Uniforms {
    pub(super) to_clip: Mat4,
    from_clip: Mat4,
    to_last_clip: Mat4,
    pub(super) shadows: [ShadowMap; 6],
    ambient: [Vec4; 6],
    lit_shares: Vec4,
    overlay: Vec4,
    proposal: Vec4,
    home_corner: Vec3,
    light_reach: f32,
    phase: Vec3,
    seconds: f32,
    focus: Vec3,
    reach: f32,
    target_corner: Vec3,
    target_height: f32,
    to_sun: Vec3,
    night: f32,
    pub(super) to_light: Vec3,
    is_aiming_down: f32,
    sunlight: Vec3,
    switches: u32,
    zenith: Vec3,
    left_out: u32,
    horizon: Vec3,
    sample: f32,
    glow: Vec3,
    history_share: f32,
    cloud_light: Vec3,
    adaptation: f32,
    home_chunk: [i32; 2],
    size: Vec2,
    is_indoors: f32,
    is_still: f32,
    padding: [f32; 2],
}

/// The squares of ground that two pictures lie on, where there are any.
#[derive(Clone, Copy, Default)]
pub(super) struct Squares {
    pub(super) overlay: Option<Bounds>,
    pub(super) proposal: Option<Bounds>,
}

/// The share of the windows of homes, workplaces, shops and the rest that are lit at an hour, if it is dark then. These are guesses.
fn lit_shares(hour: f64) -> Vec4 {
    const BY_HOUR: [(f32, [f32; 4]); 9] = [
        (0.0, [0.2, 0.05, 0.2, 0.03]),
        (2.0, [0.05, 0.04, 0.15, 0.02]),
        (5.0, [0.06, 0.05, 0.15, 0.02]),
        (7.5, [0.42, 0.55, 0.6, 0.1]),
        (16.5, [0.35, 0.8, 1.0, 0.3]),
        (19.0, [0.55, 0.35, 0.95, 0.3]),
        (20.5, [0.6, 0.16, 0.7, 0.2]),
        (22.5, [0.45, 0.07, 0.35, 0.05]),
        (24.0, [0.2, 0.05, 0.2, 0.03]),
    ];
    let next = BY_HOUR.partition_point(|(from, _)| *from < hour as f32).clamp(1, BY_HOUR.len() - 1);
    let (from, before) = BY_HOUR[next - 1];
    let (to, after) = BY_HOUR[next];
    Vec4::from(before).lerp(after.into(), (hour as f32 - from) / (to - from))
}

impl Uniforms {
    /// Without the shadows' matrices.
    pub(super) fn new(
        scene: &Scene<'_>,
        size: [u32; 2],
        quality: Quality,
        sky: &Sky,
        blend: Blend,
        squares: Squares,
    ) -> Self {
        let eye = scene.camera.eye;
        let debug_views = scene.debug_views;
        let size = UVec2::from(size).as_vec2();
        let from_eye = |point: DVec3| (point - eye).as_vec3();
        let square = |bounds: Option<Bounds>| {
            bounds.map_or(Vec4::ZERO, |it| (it.min - eye.xz()).extend(it.size().x).extend(0.0).as_vec4())
        };
        let home = ChunkPos::containing(scene.focus.xz());
        let jitter = Mat4::from_translation((2.0 * blend.jitter / size).extend(0.0));
        let to_clip = jitter * scene.camera.matrix(size.x / size.y);
        let is_parallel = matches!(scene.camera.lens, Lens::Parallel { .. });
        let switches = [
            is_parallel,
            scene.is_submerged,
            debug_views.wireframe,
            debug_views.borders,
            debug_views.magenta,
            scene.is_a_white_model,
        ];
        Self {
            to_clip,
            from_clip: to_clip.as_dmat4().inverse().as_mat4(),
            to_last_clip: jitter * blend.to_last_clip,
            shadows: Default::default(),
            ambient: sky.ambient.map(|light| light.extend(0.0)),
            lit_shares: lit_shares(scene.hour),
            overlay: square(squares.overlay),
            proposal: square(squares.proposal),
            home_corner: from_eye(DVec3::new(home.origin().x.into(), 0.0, home.origin().y.into())),
            light_reach: (quality.light_reach() * CHUNK_SIDE) as f32,
            phase: eye.rem_euclid(DVec3::splat(PERIOD)).with_y(eye.y).as_vec3(),
            seconds: (scene.seconds % f64::from(CLOCK_PERIOD)) as f32,
            focus: from_eye(scene.focus),
            reach: scene.radius.max(scene.far).max(16.0) as f32,
            target_corner: scene.target.map_or(Vec3::ZERO, |target| from_eye(IVec3::from(target.position).as_dvec3())),
            target_height: scene.target.map_or(0.0, |Target { block, .. }| {
                if block.is_fitting() { -1.0 } else { block.solid_halves() as f32 / 2.0 }
            }),
            to_sun: sky.to_sun,
            night: sky.night,
            to_light: sky.to_light,
            is_aiming_down: f32::from(scene.target.is_some_and(|it| it.face == Face::Up)),
            sunlight: sky.sunlight,
            switches: switches.iter().rev().fold(0, |bits, &is_on| bits << 1 | u32::from(is_on)),
            zenith: sky.zenith,
            left_out: debug_views.left_out.0,
            horizon: sky.horizon,
            sample: blend.sample as f32,
            glow: sky.glow,
            history_share: blend.history_share,
            cloud_light: sky.cloud_light,
            adaptation: blend.adaptation,
            home_chunk: [home.x, home.z],
            size,
            is_indoors: f32::from(scene.is_indoors),
            is_still: f32::from(scene.is_still),
            padding: [0.0; 2],
        }
    }

    pub(super) fn effects(&self) -> Effects {
        let is_plain = self.switches == 0 && self.left_out == 0 && self.night == 0.0 && self.overlay.z == 0.0;
        if is_plain { Effects::Plain } else { Effects::All }
    }
}
