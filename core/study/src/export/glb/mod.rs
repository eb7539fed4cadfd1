//! The ground, the buildings and the trees as binary glTF.

mod ground;

mod solids;

use std::io::{self, Write};

use borough_space::{Bounds, work};
use borough_town::daylight::Buildings;
use borough_town::ground::Cover;
use borough_town::land::Land;
use borough_town::layout::{Building, Lot, Material};
use borough_town::planning::Town;
use borough_town::scenario::Area;
use borough_town::shell::{self, Heights, Look, Shell};
use glam::{DVec2, DVec3, IVec2, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};
use solids::Solid;

use super::reach::takes;
use crate::export::json::{labelled, rounded};
use crate::export::picture::Picture;
use crate::model::Terrain;

/// glTF's numbers for types, and for what a buffer view holds.
const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;
const CLAMPED: u32 = 33071;

const WATER: [u8; 3] = [84, 140, 180];
const LEAVES: (&str, [u8; 3]) = ("leaves", [75, 130, 56]);
const CONCRETE: (&str, [u8; 3]) = ("concrete", [205, 203, 196]);
const BARK: (&str, [u8; 3]) = ("log", [107, 78, 50]);

/// A material in a colour, which is sRGB.
type TintedMaterial = (Material, [u8; 3]);

/// x and z are counted from `origin`.
pub fn write(
    town: &mut Town,
    area: &Area,
    origin: DVec2,
    has_trees: bool,
    threads: usize,
    file: &mut dyn Write,
) -> io::Result<()> {
    let terrain = Terrain::of(town, area, has_trees, threads);
    let layout = town.layout(area.bounds());
    let mut model = GltfDocument::default();
    model.add_ground(&terrain, origin)?;
    let buildings: Vec<(&Lot, &Building)> = layout.buildings().filter(|(lot, _)| takes(area, &lot.shape)).collect();
    let solids = work::map(&buildings, threads, |(_, building)| by_material(building, town.land(), origin));
    for ((lot, building), solids) in buildings.into_iter().zip(solids) {
        let facts = json!({ "use": lot.purpose.name(), "floors": building.floors, "top_m": rounded(building.top(), 2), "guessed": building.is_guessed() });
        let pieces = solids.iter().map(|((material, colour), solid)| ((material.name(), *colour), solid));
        model.add_solids(&format!("building-{}", building.id), pieces, labelled(facts, &lot.label));
    }
    if town.scenario().has_smooth_walls() {
        let all = Buildings::among(&layout.lots);
        let floors = work::map(all.lots.iter().filter(|lot| takes(area, &lot.shape)), threads, |lot| {
            all.balconies_of(lot, town.land())
        });
        let balconies = Solid::of(origin, floors.iter().flatten().flat_map(shell::Solid::triangles));
        model.add_solids("balconies", [(CONCRETE, &balconies)].into_iter(), json!({}));
    }
    let [mut crowns, mut trunks] = [(); 2].map(|()| Solid::around(origin));
    for tree in terrain.trees.iter().filter(|tree| area.contains(DVec2::new(tree.foot.x, tree.foot.z))) {
        crowns.add_crown(tree);
        trunks.add_trunk(tree);
    }
    model.add_solids("trees", [(LEAVES, &crowns), (BARK, &trunks)].into_iter(), json!({}));
    model.write(origin, town.scenario().attribution(), file)
}

/// A massing alone, as a model whose origin lies at a point of the world.
pub fn write_massing(
    columns: &[shell::Solid],
    origin: DVec3,
    credit: Option<String>,
    file: &mut dyn Write,
) -> io::Result<()> {
    let mut model = GltfDocument::default();
    let flat = DVec2::new(origin.x, origin.z);
    let lowered = |corners: [DVec3; 3]| corners.map(|corner| corner - DVec3::Y * origin.y);
    let massing = Solid::of(flat, columns.iter().flat_map(shell::Solid::triangles).map(lowered));
    model.add_solids("envelope", [(CONCRETE, &massing)].into_iter(), json!({}));
    model.write(flat, credit, file)
}

fn by_material(building: &Building, land: &Land, origin: DVec2) -> Vec<(TintedMaterial, Solid)> {
    /// Solids that may touch are lowered by different multiples of this many metres. They then share no corner, so a program
    /// that joins equal corners still finds each of them closed.
    const APART: f64 = 0.0002;
    let mut triangles = Vec::<(TintedMaterial, [DVec3; 3])>::new();
    let mut placed = Vec::<(Bounds, u32)>::new();
    let heights = Heights::as_surveyed(building, land);
    let solids = match building.model() {
        Some(model) => {
            // Few enough colours that each can be a material.
            let tint = |colour: [u8; 3]| (Material::WhitePlaster, colour.map(|channel| channel & !7 | channel >> 5));
            triangles.extend(heights.of_model(model).map(|(corners, colour)| (tint(colour), corners)));
            Vec::new()
        }
        None => Shell::new(building, heights).solids,
    };
    for solid in &solids {
        let near = solid.ground.bounds().grown(0.01);
        let taken: FxHashSet<u32> = placed.iter().filter(|(it, _)| it.touches(near)).map(|(_, steps)| *steps).collect();
        let steps = (0..=taken.len() as u32).find(|steps| !taken.contains(steps)).unwrap_or(0);
        placed.push((near, steps));
        let part = &building.parts[solid.part];
        let drop = DVec3::Y * APART * f64::from(steps);
        let lowered = |corners: [DVec3; 3]| corners.map(|corner| corner - drop);
        let look = Look::of(building, part);
        let wall = (part.wall, look.wall_colour);
        triangles.extend(solid.walls_and_underside().into_iter().map(|it| (wall, lowered(it))));
        for face in &solid.roof.faces {
            let material = if face.is_gable() { wall } else { (look.roof, look.roof_colour) };
            triangles.extend(face.triangles.iter().map(|&it| (material, lowered(solid.roof.corners(it)))));
        }
    }
    triangles.sort_by_key(|((material, colour), _)| (u8::from(*material), *colour));
    let groups = triangles.chunk_by(|a, b| a.0 == b.0);
    groups.map(|group| (group[0].0, Solid::of(origin, group.iter().map(|(_, corners)| *corners)))).collect()
}

/// The lists of a glTF file, and its one buffer.
#[derive(Default)]
struct GltfDocument {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    materials: Vec<Value>,
    /// The place among those of each name and colour.
    known_materials: FxHashMap<(String, [u8; 3]), usize>,
    meshes: Vec<Value>,
    /// The place of its view.
    ground_picture: Option<usize>,
    nodes: Vec<Value>,
}

/// Gives its index.
fn push(list: &mut Vec<Value>, item: Value) -> usize {
    list.push(item);
    list.len() - 1
}

impl GltfDocument {
    /// With a picture of its streets, lawns and waters.
    fn add_ground(&mut self, terrain: &Terrain, origin: DVec2) -> io::Result<()> {
        // Some readers want sides that are powers of two.
        let bounds = terrain.covers.bounds();
        let size = terrain.covers.size().map(|it| (it as u32).next_power_of_two() as i32);
        let colour = |pixel: IVec2| match terrain
            .covers
            .near(bounds.min + (pixel.as_dvec2() + 0.5) / size.as_dvec2() * bounds.size())
        {
            (Cover::Water, _) => WATER,
            (_, surface) => surface.colour(),
        };
        self.ground_picture = Some(self.view(Picture::new(size, colour).png()?, None));
        let surface = json!({ "baseColorTexture": { "index": 0 }, "metallicFactor": 0 });
        let material = push(&mut self.materials, json!({ "name": "ground", "pbrMetallicRoughness": surface }));
        let mut ground = Solid::around(origin);
        ground.add_ground(&terrain.heights);
        let mut primitive = self.primitive(&ground, material);
        let across =
            |it: &Vec3| ((DVec2::new(it.x.into(), it.z.into()) + origin - bounds.min) / bounds.size()).as_vec2();
        let bytes = ground.corners.iter().flat_map(|it| across(it).to_array()).flat_map(f32::to_le_bytes).collect();
        let view = self.view(bytes, Some(VERTICES));
        let accessor =
            json!({ "bufferView": view, "componentType": FLOAT, "type": "VEC2", "count": ground.corners.len() });
        primitive["attributes"]["TEXCOORD_0"] = push(&mut self.accessors, accessor).into();
        self.add_node("ground", vec![primitive], json!({}));
        Ok(())
    }

    /// Each solid has the name and the sRGB colour of its material. With nothing in them, there is no node.
    fn add_solids<'a>(
        &mut self,
        name: &str,
        solids: impl Iterator<Item = ((&'a str, [u8; 3]), &'a Solid)>,
        extras: Value,
    ) {
        let mut primitives = Vec::new();
        for ((material, colour), solid) in solids.filter(|(_, solid)| !solid.triangles.is_empty()) {
            let material = *self.known_materials.entry((material.to_owned(), colour)).or_insert_with(|| {
                let [red, green, blue] = colour.map(|channel| rounded(libm::pow(f64::from(channel) / 255.0, 2.2), 4));
                let surface = json!({ "baseColorFactor": [red, green, blue, 1], "metallicFactor": 0 });
                push(&mut self.materials, json!({ "name": material, "pbrMetallicRoughness": surface }))
            });
            primitives.push(self.primitive(solid, material));
        }
        if !primitives.is_empty() {
            self.add_node(name, primitives, extras);
        }
    }

    fn add_node(&mut self, name: &str, primitives: Vec<Value>, extras: Value) {
        let mesh = push(&mut self.meshes, json!({ "name": name, "primitives": primitives }));
        self.nodes.push(json!({ "name": name, "mesh": mesh, "extras": extras }));
    }

    /// It has no normals, so that every reader shades it flat.
    fn primitive(&mut self, Solid { corners, triangles, .. }: &Solid, material: usize) -> Value {
        let [low, high] = [Vec3::min, Vec3::max].map(|end| corners.iter().copied().reduce(end).unwrap_or_default());
        let view =
            self.view(corners.iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes).collect(), Some(VERTICES));
        let positions = json!({ "bufferView": view, "componentType": FLOAT, "type": "VEC3", "count": corners.len(), "min": low, "max": high });
        let view = self.view(triangles.iter().flatten().flat_map(|index| index.to_le_bytes()).collect(), Some(INDICES));
        let indices = json!({ "bufferView": view, "componentType": UNSIGNED_INT, "type": "SCALAR", "count": 3 * triangles.len() });
        let [positions, indices] = [positions, indices].map(|accessor| push(&mut self.accessors, accessor));
        json!({ "attributes": { "POSITION": positions }, "indices": indices, "material": material })
    }

    fn view(&mut self, bytes: Vec<u8>, target: Option<u32>) -> usize {
        let mut view = json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        push(&mut self.views, view)
    }

    fn write(self, origin: DVec2, credit: Option<String>, file: &mut dyn Write) -> io::Result<()> {
        let mut asset = json!({ "version": "2.0", "generator": "Borough", "extras": { "origin": origin } });
        if let Some(credit) = credit {
            asset["copyright"] = credit.into();
        }
        let mut root = json!({
            "asset": asset,
            "scene": 0,
            "scenes": [{ "nodes": (0..self.nodes.len()).collect::<Value>() }],
            "buffers": [{ "byteLength": self.bytes.len() }],
        });
        if let Some(view) = self.ground_picture {
            root["images"] = json!([{ "bufferView": view, "mimeType": "image/png" }]);
            root["samplers"] = json!([{ "wrapS": CLAMPED, "wrapT": CLAMPED }]);
            root["textures"] = json!([{ "source": 0, "sampler": 0 }]);
        }
        let lists = [self.nodes, self.meshes, self.materials, self.accessors, self.views];
        for (key, list) in ["nodes", "meshes", "materials", "accessors", "bufferViews"].into_iter().zip(lists) {
            root[key] = list.into();
        }
        // The writer works the length out.
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        let whole = gltf::Glb { header, json: serde_json::to_vec(&root)?.into(), bin: Some(self.bytes.into()) };
        whole.to_writer(file).map_err(io::Error::other)
    }
}
