//! The shaders' `Frame`, and the constants that they share with this side.

use borough_core::voxels::mesh::{Frames, LETTER, Role};
use borough_core::{Block, Bounds, CHUNK_SIDE, ChunkPos, Face, Target, Tile};
use glam::{DVec3, IVec3, Mat4, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::coverage::{FINE, LIT, MESHED};
use super::daylight::Daylight;
use super::figurines::Paint;
use super::{Lens, Quality, Scene};

/// In the order of their bits in [`Uniforms::switches`].
const SWITCHES: [&str; 5] = ["PARALLEL", "SUBMERGED", "WIREFRAME", "BORDERS", "MAGENTA"];
/// Ripples, windows and borders repeat after this many metres, which keeps them exact in `f32`.
const PERIOD: f64 = 4096.0;

/// Where a shadow map lies. By default there is none.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct ShadowMap {
    pub(super) to_map: Mat4,
    /// Metres across a texel.
    pub(super) texel: f32,
    pub(super) padding: [f32; 3],
}

/// `frame.wgsl` says what each field is.
#[derive(Clone, Copy, bytemuck::NoUninit)]
#[repr(C)]
pub(super) struct Uniforms {
    pub(super) to_clip: Mat4,
    from_clip: Mat4,
    pub(super) shadows: [ShadowMap; 6],
    home_corner: Vec3,
    light_reach: f32,
    phase: Vec3,
    seconds: f32,
    focus: Vec3,
    reach: f32,
    target_corner: Vec3,
    target_height: f32,
    pub(super) to_sun: Vec3,
    night: f32,
    pub(super) to_light: Vec3,
    is_aiming_down: f32,
    sunlight: Vec3,
    switches: u32,
    zenith: Vec3,
    overlay_side: f32,
    horizon: Vec4,
    glow: Vec4,
    home_chunk: [i32; 2],
    overlay_corner: Vec2,
}

impl Uniforms {
    /// Without the shadows' matrices.
    pub(super) fn new(scene: &Scene<'_>, aspect: f32, quality: Quality, overlay: Option<Bounds>) -> Self {
        let (eye, aids) = (scene.camera.eye, scene.aids);
        let from_eye = |point: DVec3| (point - eye).as_vec3();
        let (home, to_clip) = (ChunkPos::containing(scene.focus.xz()), scene.camera.matrix(aspect));
        let Daylight { zenith, horizon, glow, sunlight, to_light, night } = Daylight::under(scene.to_sun.as_vec3());
        let is_parallel = matches!(scene.camera.lens, Lens::Parallel { .. });
        let switches = [is_parallel, scene.is_submerged, aids.wireframe, aids.borders, aids.magenta];
        Self {
            to_clip,
            from_clip: to_clip.inverse(),
            shadows: Default::default(),
            home_corner: from_eye(DVec3::new(home.origin().x.into(), 0.0, home.origin().y.into())),
            is_aiming_down: f32::from(scene.target.is_some_and(|it| it.face == Face::Up)),
            phase: eye.rem_euclid(DVec3::splat(PERIOD)).with_y(eye.y).as_vec3(),
            seconds: (scene.seconds % (200.0 * std::f64::consts::PI)) as f32,
            focus: from_eye(scene.focus),
            reach: scene.radius.max(scene.far).max(16.0) as f32,
            target_corner: scene.target.map_or(Vec3::ZERO, |target| from_eye(IVec3::from(target.position).as_dvec3())),
            target_height: scene.target.map_or(0.0, |Target { block, .. }| {
                if block.is_fitting() { -1.0 } else { block.solid_halves() as f32 / 2.0 }
            }),
            to_sun: scene.to_sun.as_vec3(),
            night,
            to_light,
            light_reach: (quality.light_reach() * CHUNK_SIDE) as f32,
            sunlight,
            switches: switches.iter().rev().fold(0, |bits, &is_on| bits << 1 | u32::from(is_on)),
            zenith,
            overlay_side: overlay.map_or(0.0, |bounds| bounds.size().x as f32),
            horizon: horizon.extend(0.0),
            glow: glow.extend(0.0),
            home_chunk: [home.x, home.z],
            overlay_corner: overlay.map_or(Vec2::ZERO, |bounds| (bounds.min - eye.xz()).as_vec2()),
        }
    }

    pub(super) fn effects(&self) -> Effects {
        let is_plain = self.switches == 0 && self.night == 0.0 && self.overlay_side == 0.0;
        if is_plain { Effects::Plain } else { Effects::All }
    }
}

/// What shaders are able to show.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effects {
    /// A view in perspective, by day and above water, with no aid or overlay.
    Plain,
    All,
}

/// The one shader module.
pub(super) fn shader_source(quality: Quality, effects: Effects) -> String {
    let layer = |name: &str, face| Block::named(name).map_or(u32::MAX, |block| block.layer(face).into());
    let constants = [
        ("WATER_LAYER", layer("water", Face::Up)),
        ("WINDOW_LAYER", layer("glass", Face::North)),
        ("LAMP_LAYER", layer("lamp", Face::Up)),
        ("FIRST_STREET_LAYER", layer("asphalt", Face::Up)),
        ("LAST_STREET_LAYER", layer("cobbles", Face::North)),
        ("MESHED", MESHED.into()),
        ("LIT", LIT.into()),
        ("FINE", FINE.into()),
        ("SEAM", Role::Seam as u32),
        ("FITTING", Role::Fitting as u32),
        ("LEAF", Role::Leaf as u32),
        ("LETTER", Role::Letter as u32),
        ("CAR", Role::Car as u32),
        ("OUTSIDE", Role::Outside as u32),
        ("INSIDE", Role::Inside as u32),
        ("WINDOW", Role::Window as u32),
        ("CASEMENT", Frames::Casement as u32),
        ("PLAIN_FRAMES", Frames::Plain as u32),
        ("LANCET", Frames::Lancet as u32),
        ("LETTER_WIDTH", LETTER.x),
        ("LETTER_HEIGHT", LETTER.y),
        ("PLAIN", u32::from(effects == Effects::Plain)),
        ("CELLS", Tile::CELLS),
        ("CASCADES", quality.cascades().0 as u32),
    ];
    let switches = SWITCHES.into_iter().zip(0..).map(|(name, bit)| (name, 1 << bit));
    let paints = Paint::NAMED.map(|(name, paint)| (name, paint as u32));
    let constants: String =
        switches.chain(paints).chain(constants).map(|(name, value)| format!("const {name} = {value}u;\n")).collect();
    let files = [
        include_str!("shaders/frame.wgsl"),
        include_str!("shaders/sky_map.wgsl"),
        include_str!("shaders/shading.wgsl"),
        include_str!("shaders/blocks.wgsl"),
        include_str!("shaders/windows.wgsl"),
        include_str!("shaders/facets.wgsl"),
        include_str!("shaders/shells.wgsl"),
        include_str!("shaders/far.wgsl"),
        include_str!("shaders/actors.wgsl"),
    ];
    format!("{constants}const HEIGHT_UNIT = {};\n{}", Tile::HEIGHT_UNIT, files.concat())
}
