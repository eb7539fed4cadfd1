//! A `drawing`: districts, streets, buildings, places and removals as GeoJSON from a GIS.

use std::io::Read;
use std::path::Path;

use borough_space::document::{InputError, Node, choose, decode, normalised};
use borough_town::import::{Crs, Globe};
use borough_town::scenario::{Parameter, Scenario};
use glam::DVec2;
use serde_json::{Map, Value, json};

use super::warn_once;

const MAX_BYTES: u64 = 16 << 20;
/// Each kind, and the properties that it reads. A district reads parameters too.
const KINDS: [(&str, &[&str]); 5] = [
    ("district", &["name", "rebuild", "preset", "keep", "seed", "homes", "radius_m"]),
    ("street", &["name", "class", "width_m"]),
    ("building", &["name", "floors", "use", "height_m", "roof"]),
    ("place", &["name", "use"]),
    ("remove", &["name"]),
];
/// What a GIS adds to every feature.
const BOOKKEEPING: [&str; 6] = ["kind", "id", "fid", "objectid", "shape_length", "shape_area"];

/// From a file's coordinates to the world's.
struct Projection {
    crs: Crs,
    globe: Globe,
}

/// Takes the features of the file at `path` into a scenario. Its origin is where its exports have theirs.
pub(super) fn take_in(scenario: Scenario, path: &Path) -> Result<Scenario, InputError> {
    read(scenario, path).map_err(|error| error.within(path.display()))
}

fn read(mut scenario: Scenario, path: &Path) -> Result<Scenario, InputError> {
    const OTHER_FORMATS: [(&str, &str); 9] = [
        ("shp", "a Shapefile"),
        ("zip", "a zip archive"),
        ("gpkg", "a GeoPackage"),
        ("fgb", "FlatGeobuf"),
        ("dxf", "DXF"),
        ("dwg", "DWG"),
        ("kml", "KML"),
        ("kmz", "KML"),
        ("gml", "GML"),
    ];
    if let Some((_, format)) =
        OTHER_FORMATS.iter().find(|(end, _)| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(end)))
    {
        return Err(InputError::new(format!(
            "this is {format}, and a drawing must be GeoJSON; convert it with `ogr2ogr NEW.geojson FILE`"
        )));
    }
    let mut bytes = Vec::new();
    super::files::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(InputError::unreadable)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(InputError::new("a drawing may hold at most 16 MB"));
    }
    let file: Value =
        serde_json::from_str(&decode(&bytes)?).map_err(|error| InputError::new(format!("not valid JSON: {error}")))?;
    let features = match &file["features"] {
        Value::Array(features) => features,
        _ if file.get("geometry").is_some() => std::slice::from_ref(&file),
        _ => return Err(InputError::new("expected a GeoJSON FeatureCollection")),
    };
    let crs = Crs::named(file["crs"]["properties"]["name"].as_str().unwrap_or("CRS84"))?;
    let projection = Projection { crs, globe: Globe::around(scenario.origin().unwrap_or_default())? };
    for (feature, number) in features.iter().zip(1..) {
        let mut add = || {
            let (kind, keys) = keys_of(feature, path)?;
            for ground in projection.grounds(&feature["geometry"], kind)? {
                let entry: Map<String, Value> = keys.clone().into_iter().chain([ground]).collect();
                let node = Node::from_json(kind, &Value::from(entry).to_string());
                scenario.add_entry(kind, &node.map_err(|error| InputError::new(error.to_string()))?)?;
            }
            Ok(())
        };
        add().map_err(|error: InputError| error.within(format!("{}, feature {number}", path.display())))?;
    }
    scenario.check(&[]).map(|()| scenario)
}

/// Its kind, and the properties that are keys of that kind. One table for all kinds leaves the others empty.
fn keys_of(feature: &Value, path: &Path) -> Result<(&'static str, Map<String, Value>), InputError> {
    let properties = feature["properties"].as_object().into_iter().flatten();
    let given: Vec<(String, &Value)> = properties
        .filter(|(_, value)| !value.is_null() && *value != "")
        .map(|(key, value)| (normalised(key), value))
        .collect();
    let kind = given.iter().find(|(key, _)| key == "kind").and_then(|(_, kind)| kind.as_str());
    let kind = kind.ok_or_else(|| InputError::new("it needs a `kind`: district, street, building, place or remove"))?;
    let (kind, own) = choose("kind", kind, KINDS.map(|row| (row.0, row)))?;
    let mut keys = Map::new();
    for (key, value) in given.into_iter().filter(|(key, _)| !BOOKKEEPING.contains(&key.as_str())) {
        let is_a_parameter = Parameter::all().iter().any(|it| it.key == key || it.key.split('.').next() == Some(&key));
        if !(own.contains(&key.as_str()) || kind == "district" && is_a_parameter) {
            warn_once(&format!("{}: `{key}` is no key of a {kind}, and changes nothing", path.display()));
            continue;
        }
        // A GIS may have no type for a flag, and may take a name such as `7` for a number.
        let value = match (key.as_str(), value) {
            ("rebuild", Value::Number(number)) => json!(number.as_f64() != Some(0.0)),
            ("name", Value::Number(number)) => json!(number.to_string()),
            _ => value.clone(),
        };
        keys.insert(key, value);
    }
    Ok((kind, keys))
}

impl Projection {
    /// For each part of a geometry, the key and the value that say where it is.
    fn grounds(&self, geometry: &Value, kind: &str) -> Result<Vec<(String, Value)>, InputError> {
        let (name, coordinates) = (geometry["type"].as_str().unwrap_or("null"), &geometry["coordinates"]);
        let (single, parts) = match name.strip_prefix("Multi") {
            Some(single) => (single, list(coordinates)?),
            None => (name, std::slice::from_ref(coordinates)),
        };
        let line = |line: &Value| list(line)?.iter().map(|point| self.point(point)).collect::<Result<Vec<DVec2>, _>>();
        let ground = |part: &Value| match (single, kind) {
            ("LineString", "street") => Ok(("points".into(), json!(line(part)?))),
            (_, "street") => Err(InputError::new(format!("a street is a LineString, not {name}"))),
            ("Point", "district") => Ok(("centre".into(), json!(self.point(part)?))),
            ("Point", _) => Ok(("at".into(), json!(self.point(part)?))),
            ("Polygon", _) => match list(part)? {
                [outline] => Ok(("polygon".into(), json!(line(outline)?))),
                _ => Err(InputError::new("a polygon needs one ring, and no holes; draw it in two pieces")),
            },
            _ => Err(InputError::new(format!("a {kind} is a Polygon or a Point, not {name}"))),
        };
        parts.iter().map(ground).collect()
    }

    /// To a centimetre, so that no platform's trigonometry shows in the scenario.
    fn point(&self, position: &Value) -> Result<DVec2, InputError> {
        /// In metres. A drawing any farther from the origin has its axes swapped, or belongs to another place.
        const FARTHEST: f64 = 500_000.0;
        let own = position[0].as_f64().zip(position[1].as_f64()).map(DVec2::from);
        let degrees = own.and_then(|own| self.crs.to_degrees(own));
        let degrees = degrees.ok_or_else(|| {
            InputError::new(format!("{position} is no longitude and latitude; save the file in EPSG:4326"))
        })?;
        self.crs.check_the_place()?;
        match self.globe.point(degrees).filter(|point| point.length() < FARTHEST) {
            Some(point) => Ok((point * 100.0).round() / 100.0 + 0.0),
            None => Err(InputError::new(format!(
                "{position} is over 500 km from the scenario's origin; see `site.latitude_deg` and `site.longitude_deg`"
            ))),
        }
    }
}

fn list(value: &Value) -> Result<&[Value], InputError> {
    value.as_array().map(Vec::as_slice).ok_or_else(|| InputError::new("its `coordinates` are not those of its type"))
}
