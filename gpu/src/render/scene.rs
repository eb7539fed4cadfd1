//! What one frame shows.

use borough_core::Target;
use glam::DVec3;

use super::Camera;

#[derive(Clone, Copy)]
pub struct Scene {
    pub camera: Camera,
    /// The middle of the loaded disc, at about the height of the ground.
    pub focus: DVec3,
    /// The radius of that disc, and of the far view. Fog hides the rim of the greater.
    pub radius: f64,
    pub far: f64,
    pub to_sun: DVec3,
    /// What moves the ripples.
    pub seconds: f64,
    pub target: Option<Target>,
    pub is_submerged: bool,
    /// Whether it stands alone, so that no work may be put off to the next frame.
    pub is_still: bool,
    pub aids: Aids,
}

/// What helps to see how a frame is made.
#[derive(Clone, Copy, Default)]
pub struct Aids {
    pub wireframe: bool,
    pub borders: bool,
    /// Magenta for sky, so that a crack shows.
    pub magenta: bool,
    /// The camera that culling goes by, if it is not the scene's.
    pub frozen: Option<Camera>,
}

/// What the last frame drew.
#[derive(Clone, Copy, Default)]
pub struct Drawn {
    pub chunks: usize,
    pub culled_chunks: usize,
    pub tiles: usize,
    /// Of blocks, smooth ground and fittings, in the picture itself.
    pub quads: usize,
    pub prisms: usize,
    /// Calls to the GPU, those for shadows included.
    pub draws: usize,
}
