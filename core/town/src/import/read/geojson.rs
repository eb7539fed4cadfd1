//! The features of one GeoJSON file, in degrees or projected.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use borough_space::Bounds;
use borough_space::document::InputError;
use glam::{DVec2, IVec2};
use serde_json::Value;

use super::values::items;
use super::{Chain, Feature, Form, Id, columns};
use crate::import::degrees::{degrees, units};
use crate::import::earth::is_on_earth;
use crate::import::tags::kind_of_highway;
use crate::import::{Crs, Findings, Import, Remark};

/// The most features that are kept of one file.
const MOST_FEATURES: usize = 3_000_000;
/// Columns that a message lists.
const LISTED: usize = 20;

pub(super) struct Collection<'a> {
    name: Arc<str>,
    import: &'a Import,
    /// `None` for longitude and latitude.
    crs: Option<Crs>,
    /// Whether the file named its coordinate system only after its features.
    is_named_late: bool,
    count: usize,
    /// The first point that was not on Earth, and how many features had one.
    astray: (Option<DVec2>, usize),
    columns: BTreeSet<String>,
    features: Vec<Feature>,
    skipped: Vec<Remark>,
}

impl<'a> Collection<'a> {
    pub(super) fn new(path: &Path, import: &'a Import) -> Self {
        Self {
            name: path.file_name().unwrap_or_default().to_string_lossy().into(),
            import,
            crs: import.crs.clone(),
            is_named_late: false,
            count: 0,
            astray: (None, 0),
            columns: BTreeSet::new(),
            features: Vec::new(),
            skipped: Vec::new(),
        }
    }

    /// Takes in the file's `crs` member, unless a flag has named one.
    pub(super) fn set_crs(&mut self, member: &Value) -> Result<(), InputError> {
        let code = member["properties"]["code"].as_u64().map(|code| code.to_string());
        if let Some(name) = member["properties"]["name"].as_str().or(code.as_deref()).filter(|_| self.crs.is_none()) {
            self.crs = Some(Crs::named(name)?);
            self.is_named_late = self.count > 0;
        }
        Ok(())
    }

    /// Whether the file has to be read again. If so, it forgets all but its coordinate system.
    pub(super) fn starts_over(&mut self) -> bool {
        let is_due = self.is_named_late;
        if is_due {
            *self = Self { crs: self.crs.take(), ..Self::new(Path::new(&*self.name), self.import) };
        }
        is_due
    }

    pub(super) fn columns(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(String::as_str)
    }

    pub(super) fn is_from_osm(&self) -> bool {
        let has_osm_columns = ["building", "highway", "osm_id"].iter().any(|&column| self.columns.contains(column));
        has_osm_columns || self.features.iter().any(|feature| feature.id.osm().is_some())
    }

    pub(super) fn add(&mut self, feature: &Value) -> Result<(), InputError> {
        self.count += 1;
        let id = columns::osm_id(feature).map_or_else(|| Id::Numbered(self.name.clone(), self.count), Id::Osm);
        let properties = feature["properties"].as_object();
        for column in properties.into_iter().flat_map(|properties| properties.keys()) {
            if !self.columns.contains(column) {
                self.columns.insert(column.clone());
            }
        }
        let tags = properties.map(|properties| columns::tags_of(properties, &self.import.columns)).unwrap_or_default();
        let mut shapes = Vec::new();
        if let Err(cause) = self.read_shapes(&feature["geometry"], &mut shapes) {
            self.skipped.push(Remark { id: id.to_string(), cause: cause.into() });
            return Ok(());
        }
        for (form, chains) in shapes.into_iter().filter(|(_, chains)| is_wanted(self.import, chains)) {
            self.features.push(Feature { id: id.clone(), tags: tags.clone(), form, chains });
        }
        if self.features.len() > MOST_FEATURES {
            return Err(InputError::new(
                "it has over 3 million features; take a part with `borough-harness import --bounds W,S,E,N`",
            ));
        }
        Ok(())
    }

    fn read_shapes(&mut self, geometry: &Value, shapes: &mut Vec<(Form, Vec<Chain>)>) -> Result<(), &'static str> {
        let coordinates = &geometry["coordinates"];
        let (form, lines): (Form, Vec<&[Value]>) = match geometry["type"].as_str().unwrap_or_default() {
            "Point" => (Form::Point, vec![std::slice::from_ref(coordinates)]),
            "MultiPoint" => (Form::Point, items(coordinates).chunks(1).collect()),
            "LineString" => (Form::Line, vec![items(coordinates)]),
            "MultiLineString" => (Form::Line, items(coordinates).iter().map(items).collect()),
            "Polygon" => (Form::Area, items(coordinates).iter().map(items).collect()),
            "MultiPolygon" => (Form::Area, items(coordinates).iter().flat_map(items).map(items).collect()),
            "GeometryCollection" => {
                return items(&geometry["geometries"]).iter().try_for_each(|inner| self.read_shapes(inner, shapes));
            }
            _ => return Err("has no geometry"),
        };
        let mut chains = Vec::new();
        for line in lines {
            let mut points: Vec<IVec2> = line.iter().map(|point| self.position(point)).collect::<Result<_, _>>()?;
            if points.len() < if form == Form::Point { 1 } else { 2 } {
                return Err("has too few points");
            }
            if form == Form::Area && points.first() != points.last() {
                points.push(points[0]);
            }
            chains.push(Chain::of(points));
        }
        let alone = |chain: Chain| {
            let is_loop = chain.points.len() > 3 && chain.points.first() == chain.points.last();
            (if is_loop { Form::Loop } else { form }, vec![chain])
        };
        match form {
            _ if chains.is_empty() => return Err("has too few points"),
            Form::Area => shapes.push((form, chains)),
            _ => shapes.extend(chains.into_iter().map(alone)),
        }
        Ok(())
    }

    fn position(&mut self, point: &Value) -> Result<IVec2, &'static str> {
        let point = DVec2::from(point[0].as_f64().zip(point[1].as_f64()).ok_or("has a point that is not two numbers")?);
        let on_earth = self.crs.as_ref().map_or(Some(point).filter(|&at| is_on_earth(at)), |crs| crs.to_degrees(point));
        on_earth.map(units).ok_or_else(|| {
            self.astray = (self.astray.0.or(Some(point)), self.astray.1 + 1);
            "has a point that is not on Earth"
        })
    }

    pub(super) fn into_features(mut self, findings: &mut Findings) -> Result<Vec<Feature>, InputError> {
        if let (Some(DVec2 { x, y }), true) = (self.astray.0, 2 * self.astray.1 > self.count) {
            let cause = format!(
                "{x},{y} is no longitude and latitude; name the coordinate system with `borough-harness import --crs EPSG:N`"
            );
            return Err(InputError::new(cause).within(&self.name));
        }
        self.crs.iter().try_for_each(|crs| crs.check_the_place().map_err(|error| error.within(&self.name)))?;
        findings.skipped.append(&mut self.skipped);
        let has_classes = self.features.iter().any(|feature| feature.tags.has_a_class());
        if !has_classes && self.import.columns.is_empty() && !self.features.is_empty() {
            let columns: Vec<&str> = self.columns().take(LISTED).collect();
            let cause = format!(
                "no feature has an OpenStreetMap tag such as `building` or `highway`; say what its columns ({}) hold with \
                 `borough-harness import --column height=COLUMN`, and its polygons become buildings and its lines streets",
                columns.join(", ")
            );
            return Err(InputError::new(cause).within(&self.name));
        }
        // In a GIS's own layer, a feature is what its shape says, whatever a named column calls it.
        let is_own_layer = !self.import.columns.is_empty()
            && !self.columns().any(|it| ["tags", "kind", "building", "highway"].contains(&it));
        for feature in self.features.iter_mut().filter(|_| is_own_layer || !has_classes) {
            let tags = &mut feature.tags;
            match feature.form {
                Form::Area if !tags.has_a_class() || tags.has("highway") => {
                    let kind = tags.get("building").unwrap_or("yes").to_owned();
                    tags.add("building", &kind);
                }
                Form::Line | Form::Loop if !tags.has_a_class() || tags.has("highway") || tags.has("building") => {
                    tags.add("building", "no");
                    if kind_of_highway(tags.text("highway")).is_none() {
                        tags.add("highway", "residential");
                    }
                }
                _ => {}
            }
        }
        self.features.retain(|feature| feature.tags.is_of_use());
        Ok(self.features)
    }
}

fn is_wanted(import: &Import, chains: &[Chain]) -> bool {
    import.wanted().is_none_or(|edges| {
        let points: Vec<DVec2> = chains.iter().flat_map(|chain| &chain.points).map(|&point| degrees(point)).collect();
        Bounds::of(&points).touches(edges.0)
    })
}
