//! What one frame shows.

use borough_core::Target;
use borough_core::life::Actor;
use glam::{DVec3, Vec2, Vec3};

use super::{Camera, Passes};

#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub camera: Camera,
    /// The middle of the loaded disc, at about the height of the ground.
    pub focus: DVec3,
    /// The radius of that disc, and of the far view. Fog hides the rim of the greater.
    pub radius: f64,
    pub far: f64,
    pub to_sun: DVec3,
    /// The solar time, which decides whose lights are on.
    pub hour: f64,
    /// What moves ripples, leaves and clouds.
    pub seconds: f64,
    pub actors: &'a [Actor],
    pub swatches: &'a [Swatch],
    pub target: Option<Target>,
    pub is_submerged: bool,
    pub is_indoors: bool,
    /// Whether all is white but the proposal.
    pub is_a_white_model: bool,
    /// Whether it stands alone, so that no work may be put off to the next frame.
    pub is_still: bool,
    pub debug_views: DebugViews,
}

/// An upright box of plain colour, which shows a study's result in its place.
#[derive(Clone, Copy)]
pub struct Swatch {
    /// The middle of its underside.
    pub foot: DVec3,
    /// The unit vector that it faces along, as (x, z).
    pub facing: Vec2,
    /// In metres: along that, upward and across.
    pub size: Vec3,
    /// As sRGB.
    pub colour: [u8; 3],
    /// From 0 to 1.
    pub opacity: f32,
}

/// What helps to see how a frame is made.
#[derive(Clone, Copy, Default)]
pub struct DebugViews {
    pub wireframe: bool,
    pub borders: bool,
    /// Magenta for sky, so that a crack shows.
    pub magenta: bool,
    /// The camera that culling goes by, if it is not the scene's.
    pub frozen: Option<Camera>,
    pub left_out: Passes,
}

/// What the last frame drew.
#[derive(Clone, Copy, Default)]
pub struct Drawn {
    pub chunks: usize,
    pub culled_chunks: usize,
    pub tiles: usize,
    pub prisms: usize,
    pub far_faces: usize,
    /// The shadow maps that were drawn again, apart from that of people and vehicles.
    pub cascades: usize,
    pub sent: ByPass,
}

/// What each part of a frame gave the GPU to draw.
#[derive(Clone, Copy, Default)]
pub struct ByPass {
    pub shadows: DrawCounts,
    pub blocks: DrawCounts,
    pub facets: DrawCounts,
    pub foliage: DrawCounts,
    pub actors: DrawCounts,
    pub far: DrawCounts,
    pub translucent: DrawCounts,
}

impl ByPass {
    pub fn named(self) -> [(&'static str, DrawCounts); 7] {
        [
            ("shadows", self.shadows),
            ("blocks", self.blocks),
            ("facets", self.facets),
            ("foliage", self.foliage),
            ("people", self.actors),
            ("far", self.far),
            ("translucent", self.translucent),
        ]
    }

    pub fn total(self) -> DrawCounts {
        self.named().into_iter().map(|(_, sent)| sent).sum()
    }

    /// Of blocks, smooth ground and fittings, in the picture itself.
    pub fn quads(self) -> usize {
        (self.blocks.triangles + self.facets.triangles + self.foliage.triangles + self.translucent.triangles) / 2
    }
}

/// What some calls gave the GPU to draw.
#[derive(Clone, Copy, Default)]
pub struct DrawCounts {
    pub draws: usize,
    pub triangles: usize,
}

impl std::ops::AddAssign for DrawCounts {
    fn add_assign(&mut self, other: Self) {
        self.draws += other.draws;
        self.triangles += other.triangles;
    }
}

impl std::iter::Sum for DrawCounts {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut total = Self::default();
        for part in parts {
            total += part;
        }
        total
    }
}
