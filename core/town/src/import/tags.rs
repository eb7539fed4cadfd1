//! The tags that Borough reads, and their values as people type them.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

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
    "cycleway",
    "demolished:building",
    "demolished",
    "disused",
    "disused:building",
    "except",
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
    "oneway:bicycle",
    "parking",
    "place",
    "power",
    "proposed",
    "religion",
    "restriction",
    "restriction:motorcar",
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
    // What Borough's own exports, a GIS's layer or a city model say, and OpenStreetMap has no word for.
    "borough:class",
    "borough:cover",
    "borough:guessed",
    "borough:pavement",
    "borough:style",
    "borough:surveyed_ground",
    "borough:unstaffed",
    "borough:use",
    "borough:use_guessed",
];

/// Keys whose values are text for people. All others are read in lower case.
const WORDED: [&str; 3] = ["name", "addr:street", "addr:housenumber"];
/// The longest value, in characters, as OpenStreetMap has it.
const LONGEST: usize = 255;

/// A city has millions, so all tags of one feature lie in one list of bytes. Each is the place of its key among all keys, the
/// length of its value in two bytes, and that value.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub(super) struct Tags(Vec<u8>);

/// The bytes of a tag before its value.
const HEAD: usize = 3;

fn key_at(place: u8) -> &'static str {
    CLASSES.get(usize::from(place)).unwrap_or_else(|| &DETAILS[usize::from(place) - CLASSES.len()])
}

fn place_of(key: &str) -> Option<u8> {
    static PLACES: LazyLock<FxHashMap<&str, u8>> =
        LazyLock::new(|| CLASSES.iter().chain(DETAILS).copied().zip(0..).collect());
    PLACES.get(key).copied()
}

/// The key as Borough spells it, if it reads it.
pub(super) fn known_key(key: &str) -> Option<&'static str> {
    place_of(key).map(key_at)
}

impl Tags {
    /// Keeps a tag if Borough reads it.
    pub(super) fn add(&mut self, key: &str, value: &str) {
        let Some(place) = place_of(key) else { return };
        let value = value.trim();
        let value = &value[..value.char_indices().nth(LONGEST).map_or(value.len(), |(end, _)| end)];
        if !value.is_empty() {
            let is_as_kept = WORDED.contains(&key) || value.bytes().all(|it| it.is_ascii() && !it.is_ascii_uppercase());
            let value: Cow<'_, str> = if is_as_kept { value.into() } else { value.to_lowercase().into() };
            self.remove(key);
            self.0.reserve_exact(HEAD + value.len());
            self.0.push(place);
            self.0.extend((value.len() as u16).to_le_bytes());
            self.0.extend(value.as_bytes());
        }
    }

    pub(super) fn remove(&mut self, key: &str) {
        let found = self.entries().find(|(known, _)| *known == key);
        if let Some((_, value)) = found {
            self.0.drain(value.start - HEAD..value.end);
        }
    }

    /// Each key, and where its value lies.
    fn entries(&self) -> impl Iterator<Item = (&'static str, Range<usize>)> {
        let mut start = 0;
        std::iter::from_fn(move || {
            let &[place, low, high] = self.0[start..].first_chunk()?;
            let value = start + HEAD..start + HEAD + usize::from(u16::from_le_bytes([low, high]));
            start = value.end;
            Some((key_at(place), value))
        })
    }

    #[inline]
    pub(super) fn get(&self, key: &str) -> Option<&str> {
        debug_assert!(known_key(key).is_some(), "`{key}` is not among the keys that are kept");
        self.entries().find(|(known, _)| *known == key).and_then(|(_, value)| str::from_utf8(&self.0[value]).ok())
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
        self.entries().any(|(key, _)| CLASSES.contains(&key))
    }

    /// Whether it has a class, or at least a hint.
    pub(super) fn is_of_use(&self) -> bool {
        self.entries().any(|(key, _)| CLASSES.contains(&key) || HINTS.contains(&key))
    }

    /// Takes those of another feature's tags that it lacks.
    pub(super) fn add_missing(&mut self, other: &Self) {
        for (key, value) in other.entries() {
            if self.get(key).is_none() {
                self.0.extend(&other.0[value.start - HEAD..value.end]);
            }
        }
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
        for (key, value) in pairs {
            tags.add(key, value);
        }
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
