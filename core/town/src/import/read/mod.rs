//! Map data, in any of its forms, as one list of features in degrees.

mod columns;
mod geojson;
mod json;
mod overpass;
mod pbf;
mod store;
mod values;
mod xml;

use std::fmt;
use std::hash::BuildHasher;
use std::io::BufRead;
use std::path::Path;
use std::sync::Arc;

use borough_space::document::InputError;
pub use columns::ColumnName;
use geojson::Collection;
use glam::IVec2;
use rustc_hash::FxBuildHasher;
use store::Store;

use super::tags::Tags;
use super::{Edges, Findings, Import, source};
use crate::basemap::Basemap;
use crate::layout::OsmId;

/// All that the files hold.
pub(super) struct Data {
    pub(super) features: Vec<Feature>,
    /// The ground that they say they cover, if all of them do.
    pub(super) edges: Option<Edges>,
    pub(super) is_from_osm: bool,
}

pub(super) struct Feature {
    pub(super) id: Id,
    pub(super) tags: Tags,
    pub(super) form: Form,
    pub(super) chains: Vec<Chain>,
}

/// What to call a feature in a message.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Id {
    Osm(OsmId),
    /// A file, and a place in it that is counted from 1.
    Numbered(Arc<str>, usize),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// One chain of one point.
    Point,
    /// Pieces of a line.
    Line,
    /// Pieces of a line that ends where it starts. Its tags say whether it is also an area.
    Loop,
    /// Pieces of outlines and holes, in any order and direction.
    Area,
}

/// Points in a row: in `Location::DEGREE`ths as (longitude, latitude), and once they are placed in centimetres as (x, z).
#[derive(Clone, Default)]
pub(super) struct Chain {
    pub(super) points: Vec<IVec2>,
    /// The node of each point, where the data has nodes.
    pub(super) nodes: Vec<i64>,
    /// Whether the data lacks what comes before it, and after it.
    pub(super) is_cut: [bool; 2],
}

impl Feature {
    /// The same for a feature that two files hold, or that one holds as a closed line and again as a polygon.
    pub(super) fn fingerprint(&self) -> u64 {
        let is_a_way = self.form != Form::Area && self.tags.has("highway");
        let corners = self.chains.iter().flat_map(|chain| &chain.points[usize::from(chain.points.len() > 1)..]);
        let shape = corners.map(|corner| u64::from(FxBuildHasher.hash_one(corner.to_array()) as u32)).sum::<u64>();
        let classes = ["building", "building:part", "min_height", "height"].map(|key| self.tags.get(key));
        let is_identified = self.id.osm().is_some();
        FxBuildHasher.hash_one((self.id.osm(), is_a_way, shape, classes, (!is_identified).then_some(&self.tags)))
    }
}

impl Chain {
    fn of(points: Vec<IVec2>) -> Self {
        Self { points, ..Self::default() }
    }

    pub(super) fn reversed(&self) -> Self {
        let (points, nodes) = (self.points.iter().rev().copied().collect(), self.nodes.iter().rev().copied().collect());
        Self { points, nodes, is_cut: [self.is_cut[1], self.is_cut[0]] }
    }
}

impl Id {
    pub(super) fn osm(&self) -> Option<OsmId> {
        if let Self::Osm(id) = self { Some(*id) } else { None }
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Osm(id) => id.fmt(f),
            Self::Numbered(file, number) => write!(f, "{file}#{number}"),
        }
    }
}

pub(super) fn all(import: &Import, findings: &mut Findings, progress: &dyn Fn(&str)) -> Result<Data, InputError> {
    if let Some(edges) = import.edges {
        edges.check_size().map_err(|error| error.within("--bounds"))?;
    }
    let mut store = Store::new(import.wanted());
    let mut collections = Vec::new();
    // What does not fit in memory is read again, a few kinds of object at a time.
    while store.next_pass() {
        collections.clear();
        for (index, path) in import.files.iter().enumerate() {
            progress(&format!("reading {}", path.display()));
            let mut collection = Collection::new(path, import);
            store.begin_file(index);
            match one(path, &mut store, &mut collection) {
                Err(_) if store.is_overfull() => break,
                outcome => outcome.map_err(|error| error.within(path.display()))?,
            }
            collections.push(collection);
        }
    }
    let edges = store.edges(import.files.len());
    let mut data = Data { is_from_osm: !store.is_empty(), features: store.into_features(findings), edges };
    columns::check_all_are_found(&import.columns, collections.iter().flat_map(Collection::columns))?;
    for collection in collections {
        data.is_from_osm |= collection.is_from_osm();
        data.features.extend(collection.into_features(findings).map_err(|error| error.within(import.names()))?);
    }
    Ok(data)
}

pub(super) fn check(path: &Path) -> Result<(), InputError> {
    let (import, mut store) = (Import::default(), Store::new(None));
    store.next_pass();
    match one(path, &mut store, &mut Collection::new(path, &import)) {
        // Before its first pass a store keeps nothing, so a file of any size can be read to its end.
        Err(_) if store.is_overfull() => one(path, &mut Store::new(None), &mut Collection::new(path, &import)),
        Ok(()) if store.is_empty() => Err(InputError::new("it holds nothing for this place")),
        outcome => outcome,
    }
}

/// A file is known by how it starts, whatever it is called.
fn one(path: &Path, store: &mut Store, collection: &mut Collection<'_>) -> Result<(), InputError> {
    let mut file = source::open(path)?.contents;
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
            json::read(text, store, collection)?;
            if collection.starts_over() {
                json::read(source::Text::new(source::open(path)?.contents), store, collection)?;
            }
            Ok(())
        }
        Some(_) => Err(InputError::new("this is not OpenStreetMap data (.osm, .osm.pbf, Overpass JSON) or GeoJSON")),
        None => Err(InputError::new("the file is empty")),
    }
}
