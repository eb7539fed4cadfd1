//! Map data, in any of its forms, as one list of features in degrees.

mod cityjson;
mod collection;
mod columns;
mod exported;
mod feature;
mod json;
mod overpass;
mod own_layers;
mod packed;
mod pbf;
mod restrictions;
mod solid;
mod store;
mod values;
mod xml;

use std::collections::BTreeSet;
use std::io::BufRead;
use std::path::Path;

use borough_space::document::{InputError, choose};
use collection::Collection;
pub use columns::ColumnName;
pub(super) use feature::{Feature, Form, Id, Solid};
use glam::DVec2;
pub(super) use packed::{PackedFeatures, Summary};
pub(super) use restrictions::TurnBans;
use serde_json::Value;
use store::Store;

use super::layers::{self, Format};
use super::{Edges, Findings, Import, source};
use crate::basemap::Basemap;

/// All that the files hold.
#[derive(Default)]
pub(super) struct Data {
    pub(super) features: PackedFeatures,
    /// The ground that they say they cover, if all of them do.
    pub(super) edges: Option<Edges>,
    pub(super) turn_bans: TurnBans,
    pub(super) is_from_osm: bool,
    /// The EPSG code of the first grid that any came in.
    pub(super) grid: Option<u16>,
    /// The longitude and latitude of each building that was surveyed in three dimensions, and the altitude of its ground.
    pub(super) grounds: Vec<(DVec2, f32)>,
}

/// What one reading of the files has found, besides OpenStreetMap's objects.
#[derive(Default)]
struct Found<'a> {
    collections: Vec<Collection<'a>>,
    /// The names of all layers, whether or not they were read.
    layers: Vec<String>,
    notes: Vec<String>,
}

pub(super) fn all(import: &Import, findings: &mut Findings, progress: &dyn Fn(&str)) -> Result<Data, InputError> {
    if let Some(edges) = import.edges {
        edges.check_size().map_err(|error| error.within("--bounds"))?;
    }
    let mut store = Store::new(import.wanted());
    let mut found = Found::default();
    // What does not fit in memory is read again, a few kinds of object at a time.
    while store.next_pass() {
        found = Found::default();
        for (index, path) in import.files.iter().enumerate() {
            progress(&format!("reading {}", path.display()));
            store.begin_file(index);
            match one(path, import, &mut store, &mut found) {
                Err(_) if store.is_overfull() => break,
                outcome => outcome.map_err(|error| error.within(path.display()))?,
            }
        }
    }
    for name in &import.layers {
        let outcome = if found.layers.is_empty() {
            Err(InputError::new("none of these files has layers"))
        } else {
            choose("layer", name, found.layers.iter().map(|layer| (&**layer, ())))
        };
        outcome.map_err(|error| error.within("--source-layer"))?;
    }
    let columns: BTreeSet<String> =
        found.collections.iter().flat_map(|it| it.columns.names()).map(str::to_owned).collect();
    ColumnName::check_all_are_among(&import.columns, &columns)?;
    findings.notes.append(&mut found.notes);
    let mut data = Data { is_from_osm: !store.is_empty(), edges: store.edges(import.files.len()), ..Data::default() };
    data.turn_bans = std::mem::take(&mut store.turn_bans);
    store.pack(&mut data.features, findings);
    for collection in found.collections {
        collection.add_to(&mut data, findings)?;
    }
    Ok(data)
}

pub(super) fn check(path: &Path) -> Result<(), InputError> {
    let import = Import::default();
    let mut store = Store::new(None);
    store.next_pass();
    match one(path, &import, &mut store, &mut Found::default()) {
        // Before its first pass a store keeps nothing, so a file of any size can be read to its end.
        Err(_) if store.is_overfull() => one(path, &import, &mut Store::new(None), &mut Found::default()),
        Ok(()) if store.is_empty() => Err(InputError::new("it holds nothing for this place")),
        outcome => outcome,
    }
}

/// A file is known by how it starts, whatever it is called.
fn one<'a>(path: &Path, import: &'a Import, store: &mut Store, found: &mut Found<'a>) -> Result<(), InputError> {
    let disk = &import.disk;
    let cause = match Format::of(disk, path)? {
        Format::Dxf => Some("DXF is read as a drawing on a town; name it in a scenario, as `drawing = \"FILE\"`"),
        Format::Gltf => {
            Some("a glTF model is one building; place it in a scenario, as `model = \"FILE\"` under [[building]]")
        }
        _ => None,
    };
    cause.map_or(Ok(()), |cause| Err(InputError::new(cause)))?;
    if let Some(layers) = layers::open(disk, path)? {
        found.layers.extend(layers.iter().map(|layer| layer.name.clone()));
        for layer in own_layers::chosen(layers, import, &mut found.notes)? {
            let mut collection = Collection::new(layer.title.clone(), &layer.name, import);
            collection.use_crs(layer.crs.clone())?;
            for column in &layer.columns {
                collection.columns.add(column);
            }
            layer.read(&mut |row| collection.add(row, &Value::Null))?;
            found.collections.push(collection);
        }
        return Ok(());
    }

    let mut file = source::open(disk, path)?.contents;
    let start = file.fill_buf().map_err(source::unreadable)?;
    if start.get(6..15) == Some(b"OSMHeader") {
        return pbf::read(file, store);
    } else if Basemap::is_basemap(start) {
        return Err(InputError::new("this is a basemap already, and cannot be joined with other files"));
    } else if source::is_binary_heights(path, start) {
        return Err(InputError::new("these are heights, not map data; give them with --elevation"));
    }
    let mut text = source::Text::new(file);
    match text.first_mark()? {
        Some(b'<') => xml::read(text, store),
        Some(b'{') => {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let mut collection = Collection::new(path.display().to_string(), &name, import);
            json::read(text, store, &mut collection)?;
            if collection.starts_over() {
                json::read(source::Text::new(source::open(disk, path)?.contents), store, &mut collection)?;
            }
            found.collections.push(collection);
            Ok(())
        }
        Some(_) => Err(InputError::new(
            "this is not OpenStreetMap data (.osm, .osm.pbf, Overpass JSON), GeoJSON, a Shapefile, a GeoPackage, FlatGeobuf or CityJSON",
        )),
        None => Err(InputError::new("the file is empty")),
    }
}
