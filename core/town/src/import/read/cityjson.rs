//! CityJSON, and CityJSONSeq, which is one such document after another.

use std::collections::BTreeMap;

use borough_space::document::InputError;
use glam::DVec3;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::collection::Collection;
use super::solid::{Face, normal_of};
use crate::import::Crs;
use crate::import::layers::{Row, Shape, items};

/// The types of object that make a building's outside.
const BUILDINGS: [&str; 3] = ["Building", "BuildingPart", "BuildingInstallation"];
/// The other types that are read, and the tags of such ground.
const GROUNDS: [(&str, &[(&str, &str)]); 4] = [
    ("Road", &[("highway", "pedestrian"), ("area", "yes"), ("surface", "asphalt")]),
    ("TransportSquare", &[("highway", "pedestrian"), ("area", "yes")]),
    ("PlantCover", &[("landuse", "grass")]),
    ("WaterBody", &[("natural", "water")]),
];

#[derive(Deserialize)]
pub(super) struct CityObject {
    #[serde(rename = "type")]
    kind: String,
    attributes: Option<Map<String, Value>>,
    geometry: Option<Vec<Geometry>>,
    parents: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct Geometry {
    #[serde(rename = "type")]
    kind: String,
    #[serde(default)]
    lod: Value,
    boundaries: Value,
    #[serde(default)]
    semantics: Value,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Transform {
    scale: DVec3,
    translate: DVec3,
}

/// What a file has said so far. The first document of a sequence gives the transform and the grid for all.
#[derive(Default)]
pub(super) struct City {
    pub(super) transform: Option<Transform>,
    pub(super) metadata: Value,
    pub(super) objects: Option<BTreeMap<String, CityObject>>,
    pub(super) vertices: Vec<DVec3>,
    has_begun: bool,
}

impl City {
    /// Takes in the document that has just been read.
    pub(super) fn add_to(&mut self, collection: &mut Collection<'_>) -> Result<(), InputError> {
        if !std::mem::replace(&mut self.has_begun, true) {
            let unnamed =
                || InputError::new("it has no `referenceSystem`; name the coordinate system with --crs EPSG:N");
            collection.use_crs(self.metadata["referenceSystem"].as_str().ok_or_else(unnamed).and_then(Crs::named))?;
        }
        let objects = self.objects.take().unwrap_or_default();
        let mut buildings = BTreeMap::<&str, Vec<&CityObject>>::new();
        for (id, object) in &objects {
            if BUILDINGS.contains(&&*object.kind) {
                buildings.entry(building_of(id, &objects)).or_default().push(object);
            } else if let Some((_, tags)) = GROUNDS.iter().find(|(kind, _)| *kind == object.kind) {
                let faces = object.best().map(|geometry| self.faces(id, geometry)).transpose()?;
                if let Some(faces) = faces {
                    collection.add_ground(faces, tags)?;
                }
            }
        }
        for (id, members) in buildings {
            // A building may have a mere footprint of its own, beside parts that are solids.
            let best: Vec<&Geometry> = members.iter().filter_map(|member| member.best()).collect();
            let level = best.iter().map(|geometry| geometry.level()).fold(0.0, f64::max).floor();
            let mut faces = Vec::new();
            for geometry in best.into_iter().filter(|geometry| geometry.level() >= level.min(1.0)) {
                faces.extend(self.faces(id, geometry)?);
            }
            let attributes = members.iter().copied().chain(objects.get(id)).filter_map(|it| it.attributes.clone());
            let shapes = if faces.is_empty() {
                Err("has no geometry")
            } else {
                Ok(faces.into_iter().map(Shape::Polygon).collect())
            };
            collection.add_building(Row { values: attributes.flatten().collect(), shapes }, level >= 1.0)?;
        }
        Ok(())
    }

    fn faces(&self, id: &str, geometry: &Geometry) -> Result<Vec<Face>, InputError> {
        let Transform { scale, translate } =
            self.transform.unwrap_or(Transform { scale: DVec3::ONE, translate: DVec3::ZERO });
        let vertex = |index: &Value| {
            let vertex = index.as_u64().and_then(|index| self.vertices.get(index as usize));
            vertex
                .map(|it| it * scale + translate)
                .ok_or_else(|| InputError::new(format!("`{id}` names the vertex {index}, which is not there")))
        };
        let mut faces = Vec::new();
        for (surface, meaning) in geometry.surfaces() {
            let ring = |ring: &Value| items(ring).iter().map(vertex).collect::<Result<Vec<DVec3>, _>>();
            let mut face: Face = items(surface).iter().map(ring).collect::<Result<_, _>>()?;
            face.retain(|ring| ring.len() > 2);
            let Some(outline) = face.first() else { continue };
            // What a face is said to be counts for more than the way that it runs.
            let is_upside_down = match meaning {
                "RoofSurface" | "OuterFloorSurface" => normal_of(outline, DVec3::ONE).z < 0.0,
                "GroundSurface" | "OuterCeilingSurface" => normal_of(outline, DVec3::ONE).z > 0.0,
                _ => false,
            };
            if is_upside_down {
                for ring in &mut face {
                    ring.reverse();
                }
            }
            faces.push(face);
        }
        Ok(faces)
    }
}

/// The id of the building that an object is, or is part of.
fn building_of<'a>(id: &'a str, objects: &'a BTreeMap<String, CityObject>) -> &'a str {
    /// No building has parts of parts more deeply than this, unless its file leads round in a circle.
    const DEEPEST: usize = 8;
    let parent = |id: &&'a str| {
        let parents = objects.get(*id).filter(|object| object.kind != "Building")?.parents.as_ref()?;
        parents.first().map(String::as_str)
    };
    std::iter::successors(Some(id), parent).take(DEEPEST).last().unwrap_or(id)
}

impl CityObject {
    /// The geometry with most detail.
    fn best(&self) -> Option<&Geometry> {
        let with_faces = self.geometry.iter().flatten().filter(|geometry| !geometry.surfaces().is_empty());
        with_faces.max_by(|a, b| a.level().total_cmp(&b.level()))
    }
}

impl Geometry {
    /// Version 1.0 of the format has a number where later ones have text.
    fn level(&self) -> f64 {
        self.lod.as_f64().or_else(|| self.lod.as_str()?.parse().ok()).unwrap_or(1.0)
    }

    /// Each outer surface, and what it is said to be.
    fn surfaces(&self) -> Vec<(&Value, &str)> {
        let all = &self.boundaries;
        let meanings = &self.semantics["values"];
        let shells: Vec<(&Value, &Value)> = match &*self.kind {
            "MultiSurface" | "CompositeSurface" => vec![(all, meanings)],
            "Solid" => vec![(&all[0], &meanings[0])],
            "MultiSolid" | "CompositeSolid" => {
                (0..items(all).len()).map(|it| (&all[it][0], &meanings[it][0])).collect()
            }
            _ => Vec::new(),
        };
        let meaning = |index: &Value| self.semantics["surfaces"][index.as_u64()? as usize]["type"].as_str();
        let surfaces = shells.into_iter().flat_map(|(shell, meanings)| {
            items(shell)
                .iter()
                .enumerate()
                .map(move |(place, surface)| (surface, meaning(&meanings[place]).unwrap_or_default()))
        });
        surfaces.collect()
    }
}
