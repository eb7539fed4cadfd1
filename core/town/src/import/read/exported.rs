//! Reads Borough's own exports back, also after a GIS has saved them in another format.

use serde_json::{Map, Value};

use super::values::{SHORT_NAME, as_text};
use crate::import::tags::{self, Tags};

/// The tags of a feature that `export` wrote. Whatever an import makes again by itself gets none.
pub(super) fn tags_of(properties: &Map<String, Value>) -> Option<Tags> {
    properties.get("kind")?;
    let value = |column: &str| properties.get(column).or_else(|| properties.get(column.get(..SHORT_NAME)?));
    let text = |column: &str| match value(column).and_then(as_text).unwrap_or_default() {
        // A Shapefile has numbers for flags.
        flag if column == "walkable" && ["0", "1"].contains(&&*flag) => if flag == "1" { "yes" } else { "no" }.into(),
        text => text,
    };
    let number = |column: &str| tags::number(&text(column));
    let kind = text("kind");
    let mut tags = Tags::default();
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
            // Other formats than GeoJSON keep a list as text.
            let list = |column: &str| value(column).filter(|it| !it.is_null()).map(Value::to_string);
            if let Some(modes) = list("access") {
                let private = list("private").unwrap_or_default();
                for (mode, key) in [("walk", "foot"), ("cycle", "bicycle"), ("car", "motorcar")] {
                    let permission =
                        [(&private, "private"), (&modes, "yes")].into_iter().find(|(list, _)| list.contains(mode));
                    tags.add(key, permission.map_or("no", |(_, permission)| permission));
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
