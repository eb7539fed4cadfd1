//! The tags that Borough reads, and their values as people type them.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::layout::WayKind;

/// These say what a feature is.
pub(super) const CLASSES: &[&str] = &[
    "amenity",
    "building",
    "building:part",
    "entrance",
    "healthcare",
    "highway",
    "landuse",
    "leisure",
    "man_made",
    "natural",
    "railway",
    "shop",
    "waterway",
];

/// These are no class of their own, but they bar a way, mark a monument, or tell more of the buildings around them.
const HINTS: &[&str] = &[
    "addr:housenumber",
    "aeroway",
    "barrier",
    "craft",
    "historic",
    "military",
    "office",
    "power",
    "roof:ridge",
    "tourism",
];

/// These say more of a feature.
pub(super) const DETAILS: &[&str] = &[
    "abandoned",
    "abandoned:building",
    "access",
    "addr:housenumber",
    "addr:street",
    "aeroway",
    "area",
    "artwork_type",
    "barrier",
    "basin",
    "bicycle",
    "bridge",
    "building:colour",
    "building:flats",
    "building:levels",
    "building:levels:underground",
    "building:material",
    "building:min_level",
    "building:use",
    "construction",
    "covered",
    "craft",
    "crossing",
    "demolished:building",
    "demolished",
    "disused",
    "disused:building",
    "foot",
    "height",
    "historic",
    "indoor",
    "intermittent",
    "junction",
    "lanes",
    "layer",
    "leaf_type",
    "level",
    "location",
    "locked",
    "maxspeed",
    "memorial",
    "military",
    "min_height",
    "motor_vehicle",
    "motorcar",
    "motorroad",
    "name",
    "office",
    "oneway",
    "parking",
    "place",
    "power",
    "proposed",
    "religion",
    "roof:angle",
    "roof:colour",
    "roof:direction",
    "roof:height",
    "roof:levels",
    "roof:material",
    "roof:orientation",
    "roof:ridge",
    "roof:shape",
    "ruins",
    "sidewalk",
    "sidewalk:both",
    "sidewalk:left",
    "sidewalk:right",
    "start_date",
    "surface",
    "tourism",
    "tunnel",
    "type",
    "vehicle",
    "water",
    "width",
    "wikidata",
    "wikipedia",
    // What Borough's own exports say, and OpenStreetMap has no word for.
    "borough:cover",
    "borough:guessed",
    "borough:pavement",
    "borough:style",
    "borough:unstaffed",
    "borough:use",
    "borough:use_guessed",
];

/// Keys whose values are text for people. All others are read in lower case.
const WORDED: [&str; 3] = ["name", "addr:street", "addr:housenumber"];
/// The longest value, in characters, as OpenStreetMap has it.
const LONGEST: usize = 255;

#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub(super) struct Tags(Vec<(&'static str, Box<str>)>);

/// The key as Borough spells it, if it reads it.
pub(super) fn known_key(key: &str) -> Option<&'static str> {
    static KEYS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| CLASSES.iter().chain(DETAILS).copied().collect());
    KEYS.get(key).copied()
}

impl Tags {
    /// Keeps a tag if Borough reads it.
    pub(super) fn add(&mut self, key: &str, value: &str) {
        let Some(key) = known_key(key) else { return };
        let value = value.trim();
        let value = &value[..value.char_indices().nth(LONGEST).map_or(value.len(), |(end, _)| end)];
        if !value.is_empty() {
            self.0.retain(|(known, _)| *known != key);
            self.0.push((key, if WORDED.contains(&key) { value.into() } else { value.to_lowercase().into() }));
        }
    }

    pub(super) fn get(&self, key: &str) -> Option<&str> {
        debug_assert!(known_key(key).is_some(), "`{key}` is not among the keys that are kept");
        self.0.iter().find(|(known, _)| *known == key).map(|(_, value)| &**value)
    }

    /// Its value, or nothing.
    pub(super) fn text(&self, key: &str) -> &str {
        self.get(key).unwrap_or_default()
    }

    /// Whether it is there and does not say no.
    pub(super) fn has(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| !matches!(value, "no" | "false" | "0"))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it says what its feature is.
    pub(super) fn has_a_class(&self) -> bool {
        self.0.iter().any(|(key, _)| CLASSES.contains(key))
    }

    /// Whether it has a class, or at least a hint.
    pub(super) fn is_of_use(&self) -> bool {
        self.0.iter().any(|(key, _)| CLASSES.contains(key) || HINTS.contains(key))
    }

    /// Takes those of another feature's tags that it lacks.
    pub(super) fn add_missing(&mut self, other: &Self) {
        let missing: Vec<_> = other.0.iter().filter(|(key, _)| self.get(key).is_none()).cloned().collect();
        self.0.extend(missing);
    }

    /// Whether it is not in use: no longer, or not yet. The same prefix on a key, as in `disused:shop`, hides that key anyway.
    pub(super) fn is_out_of_use(&self) -> bool {
        ["abandoned", "disused", "ruins", "proposed", "construction"].iter().any(|key| self.text(key) == "yes")
    }

    pub(super) fn layer(&self) -> i8 {
        self.get("layer").and_then(number).map_or(0, |layer| layer.clamp(-9.0, 9.0) as i8)
    }

    /// Whether it lies indoors, under the ground or on a roof, going by anything but a bridge or a tunnel.
    pub(super) fn is_off_the_street(&self) -> bool {
        let levels = self.get("level").into_iter().flat_map(|list| list.split(';')).filter_map(number);
        self.has("indoor")
            || levels.map(f64::abs).reduce(f64::min).is_some_and(|nearest| nearest >= 1.0)
            || matches!(self.text("location"), "underground" | "indoor" | "roof" | "rooftop")
            || matches!(self.text("parking"), "underground" | "rooftop")
    }
}

impl<'a> FromIterator<(&'a str, &'a str)> for Tags {
    fn from_iter<T: IntoIterator<Item = (&'a str, &'a str)>>(pairs: T) -> Self {
        let mut tags = Self::default();
        pairs.into_iter().for_each(|(key, value)| tags.add(key, value));
        tags
    }
}

/// A number with a point or a comma. Of a list such as `3;4`, the greatest.
pub(super) fn number(text: &str) -> Option<f64> {
    greatest(text, plain)
}

/// A length in metres, from `12`, `12,5 m`, `40 ft` or `7'4"`. Of a list, the greatest.
pub(super) fn length(text: &str) -> Option<f64> {
    const FOOT: f64 = 0.3048;
    greatest(text, |text| {
        if let Some((feet, inches)) = text.split_once('\'') {
            let inches = inches.trim().trim_end_matches(['"', '\'']);
            return Some(FOOT * (plain(feet)? + if inches.is_empty() { 0.0 } else { plain(inches)? / 12.0 }));
        }
        let digits = text.trim_end_matches(|c: char| c.is_alphabetic() || c == '.' || c == ' ');
        let unit = match text[digits.len()..].trim_matches([' ', '.']) {
            "" | "m" | "metre" | "metres" | "meter" | "meters" | "м" => 1.0,
            "ft" | "foot" | "feet" => FOOT,
            "cm" => 0.01,
            _ => return None,
        };
        Some(plain(digits)? * unit)
    })
}

fn plain(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

fn greatest(list: &str, read: impl Fn(&str) -> Option<f64>) -> Option<f64> {
    list.split(';').map(|item| read(item.trim())).try_fold(f64::MIN, |most, item| Some(most.max(item?)))
}

/// `None` for what is no way to go along, such as a plan or a lift.
pub(in crate::import) fn kind_of_highway(value: &str) -> Option<WayKind> {
    Some(match value.trim_end_matches("_link") {
        "motorway" => WayKind::Motorway,
        "trunk" => WayKind::Trunk,
        "primary" => WayKind::Primary,
        "secondary" => WayKind::Secondary,
        "tertiary" => WayKind::Tertiary,
        "unclassified" => WayKind::Unclassified,
        "residential" => WayKind::Residential,
        "living_street" => WayKind::LivingStreet,
        "service" | "road" | "busway" | "bus_guideway" | "raceway" => WayKind::Service,
        "pedestrian" => WayKind::Pedestrian,
        "footway" | "platform" | "crossing" => WayKind::Footway,
        "cycleway" => WayKind::Cycleway,
        "steps" => WayKind::Steps,
        "track" => WayKind::Track,
        "path" | "bridleway" | "trail" => WayKind::Path,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_are_read_where_they_are_clear() {
        for (text, metres) in
            [("12", 12.0), ("12.13 m", 12.13), ("12,5m", 12.5), ("100 ft", 30.48), ("7'6\"", 2.286), ("9; 14", 14.0)]
        {
            assert!((length(text).unwrap() - metres).abs() < 1e-9, "{text}");
        }
        for text in ["tall", "", "3 floors", "10-12", "nan", "inf", "1,2,3", "4;"] {
            assert_eq!(length(text), None, "{text}");
        }
    }
}
