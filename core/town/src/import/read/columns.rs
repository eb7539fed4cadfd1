//! From a GeoJSON feature's properties to tags: OpenStreetMap's own, the columns that a user names, or Borough's exports.

use borough_space::document::{InputError, choose};
use serde_json::{Map, Value};

use super::values::as_text;
use crate::import::tags;
use crate::import::tags::{CLASSES, DETAILS, Tags, known_key};
use crate::layout::OsmId;

/// Plain words for some tags.
const ALIASES: [(&str, &str); 5] = [
    ("floors", "building:levels"),
    ("levels", "building:levels"),
    ("use", "building"),
    ("class", "highway"),
    ("roof", "roof:shape"),
];

/// A column of a GeoJSON file, and the tag that it stands for.
#[derive(Clone, Debug)]
pub struct ColumnName {
    key: &'static str,
    column: String,
}

impl ColumnName {
    /// Reads `TAG=COLUMN`.
    pub fn parse(text: &str) -> Result<Self, InputError> {
        let (key, column) =
            text.split_once('=').ok_or_else(|| InputError::new("expected TAG=COLUMN, such as height=HEIGHT_WALL"))?;
        let keys = CLASSES.iter().chain(DETAILS).map(|&key| (key, key)).chain(ALIASES);
        Ok(Self { key: choose("tag", key, keys)?, column: column.trim().into() })
    }
}

/// Refuses a named column that no file has.
pub(super) fn check_all_are_found<'a>(
    names: &[ColumnName],
    found: impl Iterator<Item = &'a str>,
) -> Result<(), InputError> {
    let found: Vec<&str> = found.collect();
    let check = |name: &ColumnName| match found.is_empty() {
        true => Err(InputError::new("only GeoJSON has columns, and none of these files has any")),
        false => choose("column", &name.column, found.iter().map(|&column| (column, ()))),
    };
    names.iter().try_for_each(check).map_err(|error| error.within("--column"))
}

pub(super) fn tags_of(properties: &Map<String, Value>, names: &[ColumnName]) -> Tags {
    let mut tags = exported(properties).unwrap_or_else(|| {
        let mut tags = Tags::default();
        let nested = properties.get("tags").and_then(Value::as_object).into_iter().flatten();
        for (column, value) in properties.iter().chain(nested) {
            // A GIS may write `building:levels` as `BUILDING_LEVELS`.
            let column = column.trim().to_lowercase();
            if let Some((key, text)) =
                known_key(&column).or_else(|| known_key(&column.replacen('_', ":", 1))).zip(as_text(value))
            {
                tags.add(key, &text);
            }
        }
        tags
    });
    for ColumnName { key, column } in names {
        let value = properties.iter().find(|(name, _)| name.trim().eq_ignore_ascii_case(column));
        tags.add(key, &value.and_then(|(_, value)| as_text(value)).unwrap_or_default());
    }
    tags
}

/// The tags of a feature that `export` wrote. Whatever an import makes again by itself gets none.
fn exported(properties: &Map<String, Value>) -> Option<Tags> {
    let text = |column: &str| properties.get(column).and_then(as_text).unwrap_or_default();
    let number = |column: &str| tags::number(&text(column));
    let (kind, mut tags) = (text("kind"), Tags::default());
    let mut copy = |pairs: &[(&str, &str)]| pairs.iter().for_each(|(key, column)| tags.add(key, &text(column)));
    copy(&[("name", "name"), ("addr:street", "address"), ("surface", "surface")]);
    match &*kind {
        "building" | "part" if properties.contains_key("height_m") || properties.contains_key("floors") => {
            copy(&[("building:levels", "floors"), ("roof:shape", "roof"), ("min_height", "base_m")]);
            copy(&[("building:material", "wall"), ("roof:material", "roofing")]);
            copy(&[("borough:use", "use"), ("borough:style", "style"), ("borough:guessed", "guessed")]);
            copy(&[
                ("building:flats", "flats"),
                ("roof:levels", "roof_floors"),
                ("borough:use_guessed", "use_guessed"),
            ]);
            tags.add("borough:unstaffed", if number("jobs") == Some(0.0) { "yes" } else { "" });
            tags.add(if kind == "part" { "building:part" } else { "building" }, "yes");
            if let Some(eaves) = number("height_m").filter(|&eaves| eaves > 0.0) {
                // A planner who raises the eaves in a GIS may well leave the top as it was.
                let rise = (number("top_m").unwrap_or(eaves) - eaves).max(0.0);
                tags.add("height", &(eaves + rise).to_string());
                tags.add("roof:height", &rise.to_string());
            }
        }
        "street" | "line" if properties.contains_key("width_m") || properties.contains_key("class") => {
            copy(&[("width", "width_m"), ("borough:pavement", "pavement_m"), ("layer", "layer")]);
            copy(&[("oneway", "oneway"), ("maxspeed", "maxspeed"), ("foot", "walkable"), ("lanes", "lanes")]);
            if let Some(modes) = properties.get("access").and_then(Value::as_array) {
                let private = super::values::items(properties.get("private").unwrap_or(&Value::Null));
                for (mode, key) in [("walk", "foot"), ("cycle", "bicycle"), ("car", "motorcar")] {
                    let is_among = |list: &[Value]| list.iter().any(|it| it == mode);
                    tags.add(
                        key,
                        if is_among(private) {
                            "private"
                        } else if is_among(modes) {
                            "yes"
                        } else {
                            "no"
                        },
                    );
                }
            }
            match (&*text("way"), &*text("class")) {
                (line @ ("rail" | "tram"), _) => tags.add("railway", line),
                ("stream", _) => tags.add("waterway", "stream"),
                ("", "main") => tags.add("highway", "secondary"),
                ("", "country") => tags.add("highway", "unclassified"),
                ("", "path") => tags.add("highway", "footway"),
                ("", "trail") => tags.add("highway", "track"),
                ("", _) => tags.add("highway", "residential"),
                (highway, _) => tags.add("highway", highway),
            }
            match &*text("structure") {
                "bridge" => tags.add("bridge", "yes"),
                "tunnel" => tags.add("tunnel", "yes"),
                "passage" => tags.add("tunnel", "building_passage"),
                _ => {}
            }
        }
        _ if !text("id").starts_with(&format!("{kind}-")) => return None,
        "ground" => {
            copy(&[("borough:cover", "cover")]);
            tags.add("landuse", "yes");
        }
        "park" => tags.add("leisure", "park"),
        "water" => tags.add("natural", "water"),
        "tree" => {
            copy(&[("leaf_type", "leaf_type")]);
            tags.add("natural", "tree");
        }
        "place" if text("use") == "shop" => tags.add("shop", "yes"),
        "place" => copy(&[("amenity", "use")]),
        "stop" => tags.add("highway", "bus_stop"),
        "lot" if text("use") == "square" => tags.add("amenity", "marketplace"),
        _ => {}
    }
    Some(tags)
}

/// The object that a feature was made from, as Borough, osmium, Overpass Turbo, OSMnx and QuickOSM write it.
pub(super) fn osm_id(feature: &Value) -> Option<OsmId> {
    let properties = &feature["properties"];
    let of = |kind: &str, number: i64| match kind {
        "node" | "n" => Some(OsmId::Node(number)),
        "way" | "w" => Some(OsmId::Way(number)),
        "relation" | "r" => Some(OsmId::Relation(number)),
        _ => None,
    };
    let joined = |value: &Value| {
        let (kind, number) = value.as_str().and_then(|text| text.split_once('/').or(text.split_at_checked(1)))?;
        of(kind, number.parse().ok()?)
    };
    let apart = |[kind, number]: [&str; 2]| of(properties[kind].as_str()?, as_text(&properties[number])?.parse().ok()?);
    let pairs =
        [["@type", "@id"], ["type", "id"], ["element", "id"], ["element_type", "osmid"], ["osm_type", "osm_id"]];
    let whole = [&properties["osm"], &properties["@id"], &properties["full_id"], &properties["id"], &feature["id"]];
    whole.into_iter().find_map(joined).or_else(|| pairs.into_iter().find_map(apart))
}
