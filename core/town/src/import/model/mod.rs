//! From a glTF file to a model that a scenario can hold.

mod colours;
mod gltf;
mod sections;

use std::path::Path;

use borough_space::document::InputError;
use glam::{DVec3, IVec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Disk;
use crate::layout::{Mesh, Model};

/// The most triangles that are read, and the most that are kept.
const MOST_TRIANGLES: usize = 1_000_000;
const KEPT_TRIANGLES: usize = 100_000;

/// Its corners in metres, and its colour as sRGB.
type Triangle = ([DVec3; 3], [u8; 3]);

/// A model as a scenario stores it.
pub struct ImportedModel {
    /// What [`Model::from_text`] reads.
    pub text: String,
    /// What was done to it, and what was left out.
    pub notes: Vec<String>,
}

impl ImportedModel {
    /// Reads a `.glb` or a `.gltf`, in metres and with y up.
    pub fn read(disk: &Disk, path: &Path) -> Result<Self, InputError> {
        let mut notes = Vec::new();
        let mut read = || {
            let triangles = gltf::triangles(disk, path, &mut notes)?;
            check_size(&triangles)?;
            let (points, triangles) = thinned(&triangles, &mut notes);
            let sections = sections::of(&points, &triangles)
                .ok_or_else(|| InputError::new("it has no roof or floor above y = 0, so it covers no ground"))?;
            Ok(Model::text_of(&Mesh { points, triangles, sections }))
        };
        let text = read().map_err(|error: InputError| error.within(path.display()))?;
        Ok(Self { text, notes: notes.into_iter().map(|note| format!("{}: {note}", path.display())).collect() })
    }
}

fn check_size(triangles: &[Triangle]) -> Result<(), InputError> {
    /// In metres: the least height of a building, and the farthest that its model may lie from its origin.
    const LOWEST: f64 = 2.0;
    const FARTHEST: f64 = 1000.0;
    let corners = || triangles.iter().flat_map(|(corners, _)| *corners);
    let (min, max) = corners().fold((DVec3::MAX, DVec3::MIN), |(min, max), it| (min.min(it), max.max(it)));
    let DVec3 { x, y, z } = max - min;
    let cause = if triangles.is_empty() {
        "it has no triangles".to_owned()
    } else if corners().any(|corner| !corner.is_finite()) {
        "it has a corner that is no number".to_owned()
    } else if (max - min).max_element() > Model::LARGEST - 0.01 || max.y < LOWEST && y < LOWEST {
        format!(
            "it measures {x:.2} by {z:.2} m and is {y:.2} m high, but a model may be from {LOWEST} to {} m; export it in metres, with y up",
            Model::LARGEST
        )
    } else if min.abs().max(max.abs()).max_element() > FARTHEST
        || min.y > LOWEST
        || max.y < LOWEST
        || max.y > Model::LARGEST
    {
        format!(
            "it begins at {:.0},{:.0},{:.0}, away from its own origin; move it there, with its ground at y = 0",
            min.x, min.y, min.z
        )
    } else {
        return Ok(());
    };
    Err(InputError::new(cause))
}

/// A triangle as the numbers of its corners, and its colour.
type Numbered = ([u32; 3], [u8; 3]);

/// Its points in millimetres, and its triangles. Where those are too many, the corners within ever larger cubes become one.
fn thinned(triangles: &[Triangle], notes: &mut Vec<String>) -> (Vec<IVec3>, Vec<Numbered>) {
    let mut side = 1;
    loop {
        let mut points = Vec::new();
        let mut numbers = FxHashMap::default();
        let mut seen = FxHashSet::default();
        let mut kept = Vec::new();
        for (corners, colour) in triangles {
            let corners = corners.map(|corner| (corner * 1000.0).round().as_ivec3());
            let cubes @ [a, b, c] = corners.map(|corner| corner.div_euclid(IVec3::splat(side)));
            if a == b || b == c || c == a {
                continue;
            }
            let triangle = [0, 1, 2].map(|place| {
                *numbers.entry(cubes[place]).or_insert_with(|| {
                    points.push(corners[place]);
                    points.len() as u32 - 1
                })
            });
            let mut key = triangle;
            key.sort_unstable();
            if seen.insert(key) {
                kept.push((triangle, *colour));
            }
        }
        if kept.len() <= KEPT_TRIANGLES {
            if side > 1 {
                notes.push({
                    format!(
                        "{} of its {} triangles are kept; corners within {} cm of each other became one",
                        kept.len(),
                        triangles.len(),
                        side / 10
                    )
                });
            }
            return (points, kept);
        }
        side = (side * 3 / 2).max(30);
    }
}
