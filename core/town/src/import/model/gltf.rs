//! The triangles of a glTF file's scene.

use std::path::{Component, Path};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use borough_space::document::{InputError, decode};
use glam::{DMat4, Mat4, Vec2, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::Mode;
use gltf::{Document, Glb, Node, Primitive, Semantic};
use serde_json::Value;

use super::colours::{Texture, srgb};
use super::{MOST_TRIANGLES, Triangle};
use crate::import::Disk;
use crate::import::layers::{Format, items};

/// The largest file, in bytes.
const MAX_BYTES: u64 = 512 << 20;

fn damaged(error: impl std::fmt::Display) -> InputError {
    InputError::damaged("glTF file", error)
}

pub(super) fn triangles(disk: &Disk, path: &Path, notes: &mut Vec<String>) -> Result<Vec<Triangle>, InputError> {
    if Format::of(disk, path)? != Format::Gltf {
        return Err(InputError::new("a model must be glTF, as .glb or .gltf"));
    }
    let bytes = disk.read(path, MAX_BYTES)?;
    let (document, blob) = match bytes.strip_prefix(b"glTF") {
        // The library takes the length in the head on trust.
        Some([_, _, _, _, a, b, c, d, ..])
            if !(20..=bytes.len()).contains(&(u32::from_le_bytes([*a, *b, *c, *d]) as usize)) =>
        {
            return Err(damaged("it is not as long as it says"));
        }
        Some(_) => Glb::from_slice(&bytes).map_err(damaged).and_then(|glb| Ok((document_in(&glb.json)?, glb.bin)))?,
        None => (document_in(&bytes)?, None),
    };
    let instances = instances(&document)?;

    let buffer = |buffer: gltf::Buffer<'_>| match buffer.source() {
        gltf::buffer::Source::Bin => blob.as_deref().map(<[u8]>::to_vec).ok_or_else(|| damaged("its data is missing")),
        gltf::buffer::Source::Uri(uri) => fetch(disk, path, uri),
    };
    let buffers: Vec<Vec<u8>> = document.buffers().map(buffer).collect::<Result<_, _>>()?;
    let texture = |image: &gltf::json::Image| match (image.buffer_view, &image.uri) {
        (Some(view), _) => Texture::decode(bytes_of(&document.views().nth(view.value())?, &buffers)?),
        (None, uri) => Texture::decode(&fetch(disk, path, uri.as_ref()?).ok()?),
    };
    let textures: Vec<Option<Texture>> = document.as_json().images.iter().map(texture).collect();
    let unread = textures.iter().filter(|texture| texture.is_none()).count();
    if unread > 0 {
        notes.push(format!("textures that are missing, or neither PNG nor JPEG, are left out: {unread}"));
    }

    let mut triangles = Vec::new();
    for (primitive, transform) in instances {
        let own =
            triangles_of(&primitive, &buffers, &textures).ok_or_else(|| damaged("a mesh does not fit its data"))?;
        triangles.extend(
            own.into_iter()
                .map(|(corners, colour)| (corners.map(|it| transform.transform_point3(it.as_dvec3())), srgb(colour))),
        );
    }
    Ok(triangles)
}

fn document_in(json: &[u8]) -> Result<Document, InputError> {
    /// Extensions that begin so change only the looks.
    const HARMLESS: [&str; 4] = ["KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_"];
    let mut root: Value = serde_json::from_str(&decode(json)?).map_err(damaged)?;
    let required = root
        .get_mut("extensionsRequired")
        .map(|list| std::mem::replace(list, Value::Array(Vec::new())))
        .unwrap_or_default();
    let mut names = items(&required).iter().filter_map(Value::as_str);
    if let Some(name) = names.find(|name| !HARMLESS.iter().any(|start| name.starts_with(start))) {
        return Err(InputError::new(format!(
            "it needs {name}, which Borough does not read; export it without compression"
        )));
    }
    // The library's own check would look for such an accessor before it has made sure that it is there.
    let primitives = items(&root["meshes"]).iter().flat_map(|mesh| items(&mesh["primitives"]));
    if primitives
        .filter_map(|it| it["attributes"]["POSITION"].as_u64())
        .any(|it| it >= items(&root["accessors"]).len() as u64)
    {
        return Err(damaged("a mesh names corners that are not there"));
    }
    Document::from_json(serde_json::from_value(root).map_err(damaged)?).map_err(damaged)
}

/// Each primitive of triangles in the scene, with what places it. Refuses too many before any is read.
fn instances(document: &Document) -> Result<Vec<(Primitive<'_>, DMat4)>, InputError> {
    let scene = document.default_scene().or_else(|| document.scenes().next());
    let mut open: Vec<(Node<'_>, DMat4)> =
        scene.iter().flat_map(gltf::Scene::nodes).map(|node| (node, DMat4::IDENTITY)).collect();
    let mut instances = Vec::new();
    let mut count = 0_usize;
    let mut is_seen = vec![false; document.nodes().len()];
    while let Some((node, outer)) = open.pop() {
        if std::mem::replace(&mut is_seen[node.index()], true) {
            return Err(damaged("a node lies in the scene twice"));
        }
        let transform = outer * Mat4::from_cols_array_2d(&node.transform().matrix()).as_dmat4();
        open.extend(node.children().map(|child| (child, transform)));
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            let corners =
                primitive.indices().or_else(|| primitive.get(&Semantic::Positions)).map_or(0, |it| it.count());
            count = count.saturating_add(match primitive.mode() {
                Mode::Triangles => corners / 3,
                Mode::TriangleStrip | Mode::TriangleFan => corners.saturating_sub(2),
                _ => continue,
            });
            instances.push((primitive, transform));
        }
    }
    match count {
        ..=MOST_TRIANGLES => Ok(instances),
        _ => Err(InputError::new(format!(
            "it has {count} triangles, and a model may have at most 1,000,000; export its outside alone"
        ))),
    }
}

/// Data that is written out in the file, or that lies in a file in or under its folder. It may name no other, since whatever it
/// names ends up in the scenario, and is published with that.
fn fetch(disk: &Disk, model: &Path, uri: &str) -> Result<Vec<u8>, InputError> {
    if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(',')) {
        return BASE64_STANDARD.decode(data).map_err(damaged);
    }
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    let is_beside = !name.contains(':')
        && Path::new(&*name).components().all(|it| matches!(it, Component::Normal(_) | Component::CurDir));
    let outcome = if is_beside {
        disk.read(&model.with_file_name("").join(&*name), MAX_BYTES)
    } else {
        Err(InputError::new("it is not in the model's own folder"))
    };
    outcome.map_err(|error| InputError::new(format!("it needs {name}, but {error}")))
}

fn bytes_of<'a>(view: &gltf::buffer::View<'_>, buffers: &'a [Vec<u8>]) -> Option<&'a [u8]> {
    buffers.get(view.buffer().index())?.get(view.offset()..)?.get(..view.length())
}

/// Whether an accessor can be read as one of some types. The library panics at one that cannot.
fn is_sound(accessor: &gltf::Accessor<'_>, sizes: &[Dimensions], types: &[DataType], buffers: &[Vec<u8>]) -> bool {
    let fits = |view: gltf::buffer::View<'_>| {
        let stride = view.stride().unwrap_or(accessor.size());
        let end = accessor
            .count()
            .checked_sub(1)
            .and_then(|last| last.checked_mul(stride)?.checked_add(accessor.offset())?.checked_add(accessor.size()));
        stride >= accessor.size() && bytes_of(&view, buffers).zip(end).is_some_and(|(bytes, end)| end <= bytes.len())
    };
    sizes.contains(&accessor.dimensions())
        && types.contains(&accessor.data_type())
        && accessor.sparse().is_none()
        && accessor.view().is_some_and(fits)
}

/// Each with its colour as linear light.
fn triangles_of(
    primitive: &Primitive<'_>,
    buffers: &[Vec<u8>],
    textures: &[Option<Texture>],
) -> Option<Vec<([Vec3; 3], Vec3)>> {
    use {DataType::*, Dimensions as Size};
    let has = |semantic: Semantic, sizes: &[Size], types: &[DataType]| {
        primitive.get(&semantic).is_some_and(|it| is_sound(&it, sizes, types, buffers))
    };
    let has_sound_indices =
        primitive.indices().is_none_or(|it| is_sound(&it, &[Size::Scalar], &[U8, U16, U32], buffers));
    if !has(Semantic::Positions, &[Size::Vec3], &[F32]) || !has_sound_indices {
        return None;
    }
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice));
    let positions: Vec<Vec3> = reader.read_positions()?.map(Vec3::from).collect();
    let indices: Vec<u32> =
        reader.read_indices().map_or_else(|| (0..positions.len() as u32).collect(), |it| it.into_u32().collect());
    let triangles: Vec<[u32; 3]> = match primitive.mode() {
        Mode::TriangleStrip => indices
            .array_windows()
            .enumerate()
            .map(|(place, &[a, b, c])| if place % 2 == 0 { [a, b, c] } else { [b, a, c] })
            .collect(),
        Mode::TriangleFan => indices.array_windows().map(|&[_, b, c]| [indices[0], b, c]).collect(),
        _ => indices.as_chunks().0.to_vec(),
    };

    let material = primitive.material();
    let (factor, texture) = match material.pbr_specular_glossiness() {
        Some(older) => (older.diffuse_factor(), older.diffuse_texture()),
        None => (
            material.pbr_metallic_roughness().base_color_factor(),
            material.pbr_metallic_roughness().base_color_texture(),
        ),
    };
    let tints =
        has(Semantic::Colors(0), &[Size::Vec3, Size::Vec4], &[U8, U16, F32]).then(|| reader.read_colors(0)).flatten();
    let tints: Vec<Vec3> = tints.iter().flat_map(|it| it.clone().into_rgb_f32()).map(Vec3::from).collect();
    let texture =
        texture.filter(|it| has(Semantic::TexCoords(it.tex_coord()), &[Size::Vec2], &[U8, U16, F32])).and_then(|it| {
            let places: Vec<Vec2> = reader.read_tex_coords(it.tex_coord())?.into_f32().map(Vec2::from).collect();
            Some((textures.get(it.texture().source().index())?.as_ref()?, places))
        });
    fn three<T: Copy>(values: &[T], [a, b, c]: [u32; 3]) -> Option<[T; 3]> {
        Some([*values.get(a as usize)?, *values.get(b as usize)?, *values.get(c as usize)?])
    }
    let coloured = |triangle: [u32; 3]| {
        let tint = three(&tints, triangle).map_or(Vec3::ONE, |tints| tints.into_iter().sum::<Vec3>() / 3.0);
        let texel = texture.as_ref().and_then(|(texture, places)| Some(texture.within(three(places, triangle)?)));
        Some((three(&positions, triangle)?, Vec3::from_slice(&factor) * tint * texel.unwrap_or(Vec3::ONE)))
    };
    triangles.into_iter().map(coloured).collect()
}
