//! An architect's own model of a building: coloured triangles, and the ground that its floors cover.

use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use borough_space::{Bounds, Region};
use glam::{DVec2, DVec3, IVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

/// The first byte of a stored model.
const VERSION: u8 = 1;
/// The most bytes of one, once it is unpacked.
const MAX_BYTES: usize = 32 << 20;

/// What is stored of a model. Its origin is where it meets the ground.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Mesh {
    /// In millimetres.
    pub(crate) points: Vec<IVec3>,
    /// Each with its colour as sRGB.
    pub(crate) triangles: Vec<([u32; 3], [u8; 3])>,
    /// From the ground up: a height in metres, and the ground that the model fills from there to the next such height.
    pub(crate) sections: Vec<(u16, Region)>,
}

/// Two are equal if they are stored alike.
pub struct Model {
    mesh: Mesh,
    text: String,
    /// The least and the greatest coordinates, in metres.
    extent: [DVec3; 2],
}

impl Model {
    /// The most metres across, and from top to bottom.
    pub const LARGEST: f64 = 500.0;

    #[cfg(feature = "import")]
    pub(crate) fn text_of(mesh: &Mesh) -> String {
        let contents = postcard::to_stdvec(&(VERSION, mesh)).expect("every list has a length");
        BASE64_URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec(&contents, 6))
    }

    /// Reads what a scenario holds of it. `None` if that is damaged, or of a later release.
    pub fn from_text(text: &str) -> Option<Self> {
        let packed = BASE64_URL_SAFE_NO_PAD.decode(text).ok()?;
        let contents = miniz_oxide::inflate::decompress_to_vec_with_limit(&packed, MAX_BYTES).ok()?;
        let (VERSION, mesh) = postcard::from_bytes::<(u8, Mesh)>(&contents).ok()? else { return None };
        let [min, max] = [IVec3::min, IVec3::max].map(|end| mesh.points.iter().copied().reduce(end));
        let extent = [min?, max?].map(|corner| corner.as_dvec3() / 1000.0);
        let ground = Bounds::new(extent[0].xz(), extent[1].xz()).grown(1.0);
        let fits = |shape: &Region| {
            shape.rings().all(|ring| ring.len() >= 3 && ring.iter().all(|&corner| ground.contains(corner)))
        };
        let is_sound = (extent[1] - extent[0]).max_element() <= Self::LARGEST
            && extent[1].y <= Self::LARGEST
            && mesh.triangles.iter().flat_map(|(corners, _)| corners).all(|&it| (it as usize) < mesh.points.len())
            && mesh.sections.first().is_some_and(|(from, shape)| *from == 0 && shape.corner_count() > 0)
            && mesh.sections.iter().all(|(_, shape)| fits(shape));
        is_sound.then(|| Self { mesh, text: text.into(), extent })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// From its origin to its highest point, in metres.
    pub fn height(&self) -> f64 {
        self.extent[1].y
    }

    /// The colour of most of its upright faces, and that of most of the others.
    pub(crate) fn mean_colours(&self) -> [[u8; 3]; 2] {
        let mut sums = [glam::DVec4::ZERO; 2];
        for (corners, colour) in &self.mesh.triangles {
            let [a, b, c] = corners.map(|number| self.mesh.points[number as usize].as_dvec3());
            let normal = (b - a).cross(c - a);
            let colour = DVec3::from(colour.map(f64::from)).extend(1.0);
            sums[0] += colour * normal.xz().length();
            sums[1] += colour * normal.y.abs();
        }
        sums.map(|sum| (sum.truncate() / sum.w.max(1.0)).to_array().map(|channel| channel as u8))
    }
}

impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Model").field("triangles", &self.mesh.triangles.len()).finish_non_exhaustive()
    }
}

/// A model, and where it stands.
#[derive(Clone, Debug, PartialEq)]
pub struct PlacedModel {
    pub model: Arc<Model>,
    /// The name of the file that it came from.
    pub file: String,
    /// Where its origin lies, as (x, z).
    pub at: DVec2,
    /// In degrees, clockwise from above.
    pub turn: f64,
}

impl PlacedModel {
    /// The corners of the rectangle around it, which turns with it.
    pub fn frame(&self) -> [DVec2; 4] {
        let [min, max] = self.model.extent;
        Bounds::new(min.xz(), max.xz()).corners().map(self.placing())
    }

    /// The ground that it fills at so many metres above its origin. That may be none.
    pub(crate) fn section_at(&self, height: f64) -> Region {
        let sections = &self.model.mesh.sections;
        let place = sections.partition_point(|(from, _)| f64::from(*from) <= height).max(1) - 1;
        let ring = |ring: &[DVec2]| ring.iter().copied().map(self.placing()).collect();
        Region::new(sections[place].1.polygons().map(|rings| rings.into_iter().map(ring))).oriented()
    }

    /// Each triangle and its colour, when its origin lies at a y.
    pub fn triangles(&self, y: f64) -> impl Iterator<Item = ([DVec3; 3], [u8; 3])> {
        let mesh = &self.model.mesh;
        let place = self.placing();
        let corner = move |number: u32| {
            let point = mesh.points[number as usize].as_dvec3() / 1000.0;
            place(point.xz()).extend(y + point.y).xzy()
        };
        mesh.triangles.iter().map(move |(corners, colour)| (corners.map(corner), *colour))
    }

    /// From its own (x, z) to the world's.
    fn placing(&self) -> impl Fn(DVec2) -> DVec2 + Copy + use<> {
        let at = self.at;
        let east = DVec2::from_angle(self.turn.to_radians());
        move |point| at + east.rotate(point)
    }
}

/// The model that a building is.
#[derive(Debug)]
pub struct BuiltModel {
    pub placed: PlacedModel,
    /// The metres from the building's level up to the model's origin.
    pub lift: f64,
    /// The rectangle around all of it.
    pub(crate) bounds: Bounds,
}
