//! From a row's columns to tags: OpenStreetMap's own, those with the usual names, and those that a user names.

use std::collections::{BTreeMap, BTreeSet};

use borough_space::document::{InputError, choose};
use serde_json::{Map, Value};

use super::exported;
use super::values::{SHORT_NAME, as_text};
use crate::import::layers::Shape;
use crate::import::tags::{CLASSES, DETAILS, Tags, known_key};
use crate::import::{Findings, TakenColumn};
use crate::layout::OsmId;

/// Plain words for some tags.
const ALIASES: [(&str, &str); 5] = [
    ("floors", "building:levels"),
    ("levels", "building:levels"),
    ("use", "building"),
    ("class", "highway"),
    ("roof", "roof:shape"),
];

/// For each tag: what a message calls it, and the names that its column usually has, the likeliest first. They are in lower
/// case, with nothing but letters and digits.
const USUAL: [(&str, &str, &str); 12] = [
    (
        "height",
        "height",
        "heightm heightft buildingheight bldgheight bldheight measuredheight heightmax maxheight relhmax heightroof hgt bldghgt \
         hauteur hoehe höhe gebaeudehoehe hoogte altura altezza korkeus wysokosc heightwall wallheight eavesheight",
    ),
    (
        "building:levels",
        "floors",
        "floors storeys stories levels numfloors nfloors nofloors numberoffloors numstories storeysaboveground floorcount nblev \
         nblevels nbetages nombredetages etages geschosse geschosszahl bouwlagen b3bouwlagen plantas pisos piani kerrosluku",
    ),
    ("building:use", "use", "use usage buildinguse bldguse function nutzung uso"),
    ("building:flats", "dwellings", "dwellings flats unitsres nblogts nombredelogements wohnungen"),
    ("roof:shape", "roof", "roof rooftype roofform dachform"),
    ("start_date", "year", "yearbuilt yearofconstruction builtyear baujahr bouwjaar oorspronkelijkbouwjaar"),
    ("name", "name", "buildingname streetname roadname name1 nom naam nombre nome"),
    ("addr:street", "address", "address adresse adres direccion"),
    ("width", "width", "widthm roadwidth largeur breite breedte ancho larghezza"),
    ("lanes", "lanes", "numlanes nblanes nbvoies"),
    ("maxspeed", "speed", "speedlimit speed"),
    ("borough:class", "class", "type class roadclass roadtype buildingtype fclass"),
];

/// A column of a layer, and the tag that it stands for.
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

    /// Refuses a named column that is not among those that were `found`.
    pub(super) fn check_all_are_among(names: &[Self], found: &BTreeSet<String>) -> Result<(), InputError> {
        let check = |name: &Self| {
            if found.is_empty() {
                Err(InputError::new("OpenStreetMap's files have no columns, and none of these files has any"))
            } else {
                choose("column", &name.column, found.iter().map(|column| (&**column, ())))
            }
        };
        names.iter().try_for_each(check).map_err(|error| error.within("--column"))
    }
}

/// How a column came to stand for its tag. Of two with one tag, the first of these counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    Named,
    Tag,
    /// With its place among the usual names.
    Usual(usize),
}

/// The columns of one layer that have been seen so far.
pub(super) struct Columns<'a> {
    named: &'a [ColumnName],
    /// Each column, and the tags that it stands for.
    meanings: BTreeMap<String, Vec<(Reason, &'static str)>>,
    /// The columns that have given a tag its value.
    taken: BTreeMap<&'static str, BTreeSet<String>>,
    has_exports: bool,
}

impl<'a> Columns<'a> {
    pub(super) fn new(named: &'a [ColumnName]) -> Self {
        Self { named, meanings: BTreeMap::new(), taken: BTreeMap::new(), has_exports: false }
    }

    pub(super) fn add(&mut self, column: &str) {
        if !self.meanings.contains_key(column) {
            let named = self.named.iter().filter(|name| column.trim().eq_ignore_ascii_case(&name.column));
            let mut meanings: Vec<_> = named.map(|name| (Reason::Named, name.key)).collect();
            meanings.extend(key_of(column).map(|key| (Reason::Tag, key)));
            // What the user names is not looked for under another name.
            meanings.extend(usual_key_of(column).filter(|(_, key)| self.named.iter().all(|name| name.key != *key)));
            self.meanings.insert(column.to_owned(), meanings);
        }
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.meanings.keys().map(String::as_str)
    }

    pub(super) fn tags_of(&mut self, values: &Map<String, Value>) -> Tags {
        for column in values.keys() {
            self.add(column);
        }
        let exported = exported::tags_of(values);
        let is_exported = exported.is_some();
        let mut tags = exported.unwrap_or_default();
        self.has_exports |= is_exported;
        let meanings =
            values.iter().flat_map(|(column, value)| self.meanings[column].iter().map(move |it| (*it, column, value)));
        let mut meanings: Vec<_> =
            meanings.filter(|((reason, _), ..)| !is_exported || *reason == Reason::Named).collect();
        meanings.sort_by_key(|((reason, _), ..)| *reason);
        for ((reason, key), column, value) in meanings {
            let Some(text) = as_text(value).filter(|_| reason == Reason::Named || tags.get(key).is_none()) else {
                continue;
            };
            // Geofabrik's Shapefiles have letters for flags.
            match (key, &*text) {
                ("bridge" | "tunnel", "F") | ("oneway", "B") => {}
                ("oneway", "F") => tags.add(key, "yes"),
                ("oneway", "T") => tags.add(key, "-1"),
                ("height", _) if column.to_lowercase().ends_with("ft") => tags.add(key, &format!("{text} ft")),
                _ => tags.add(key, &text),
            }
            if tags.get(key).is_some() && self.taken.get(key).is_none_or(|columns| !columns.contains(column)) {
                self.taken.entry(key).or_default().insert(column.clone());
            }
        }
        if !is_exported {
            add_nested(values, &mut tags);
        }
        tags
    }

    /// The object that a row was made from, as Borough, osmium, Overpass Turbo, OSMnx, QuickOSM and GDAL write it.
    pub(super) fn osm_id(&self, values: &Map<String, Value>, own_id: &Value, shape: Option<&Shape>) -> Option<OsmId> {
        let value = |column: &str| values.get(column).unwrap_or(&Value::Null);
        let of = |kind: &str, number: &str| match (kind, number.parse().ok()?) {
            ("node" | "n", number) => Some(OsmId::Node(number)),
            ("way" | "w", number) => Some(OsmId::Way(number)),
            ("relation" | "r", number) => Some(OsmId::Relation(number)),
            _ => None,
        };
        let joined = |value: &Value| {
            let (kind, number) = value.as_str().and_then(|text| text.split_once('/').or(text.split_at_checked(1)))?;
            of(kind, number)
        };
        let apart = |[kind, number]: [&str; 2]| of(value(kind).as_str()?, &as_text(value(number))?);
        let by_shape = || match (shape.filter(|_| self.has("other_tags"))?, as_text(value("osm_way_id"))) {
            (_, Some(number)) => of("way", &number),
            (Shape::Point(_), None) => of("node", &as_text(value("osm_id"))?),
            (Shape::Line(_), None) => of("way", &as_text(value("osm_id"))?),
            (Shape::Polygon(_), None) => of("relation", &as_text(value("osm_id"))?),
        };
        let pairs =
            [["@type", "@id"], ["type", "id"], ["element", "id"], ["element_type", "osmid"], ["osm_type", "osm_id"]];
        let whole = [value("osm"), value("@id"), value("full_id"), value("id"), own_id];
        whole.into_iter().find_map(joined).or_else(|| pairs.into_iter().find_map(apart)).or_else(by_shape)
    }

    fn has(&self, column: &str) -> bool {
        self.meanings.contains_key(column)
    }

    fn with_key(&self, is_wanted: impl Fn(Reason, &str) -> bool) -> impl Iterator<Item = &String> {
        let columns = self
            .meanings
            .iter()
            .filter(move |(_, meanings)| meanings.iter().any(|&(reason, key)| is_wanted(reason, key)));
        columns.map(|(column, _)| column)
    }

    pub(super) fn are_from_osm(&self) -> bool {
        ["building", "highway", "osm_id"].iter().any(|column| self.has(column))
    }

    /// Whether the user has named any of them.
    pub(super) fn are_named(&self) -> bool {
        self.with_key(|reason, _| reason == Reason::Named).next().is_some()
    }

    /// Whether any could say what a feature is.
    pub(super) fn have_classes(&self) -> bool {
        ["kind", "tags", "other_tags"].iter().any(|column| self.has(column))
            || self.with_key(|_, key| CLASSES.contains(&key)).next().is_some()
    }

    pub(super) fn have_heights(&self) -> bool {
        self.with_key(|_, key| key == "height" || key == "building:levels").next().is_some()
    }

    /// Whether the name of the column of heights says that it counts in metres.
    pub(super) fn have_heights_in_metres(&self) -> bool {
        self.with_key(|_, key| key == "height").any(|column| column.to_lowercase().ends_with("_m"))
    }

    /// Whether they say what each feature is. Otherwise the layer is a GIS's own, and a feature is what its shape says.
    pub(super) fn say_what_each_is(&self, has_classes: bool) -> bool {
        let is_tagged = ["tags", "kind", "building", "highway"].iter().any(|column| self.has(column));
        self.has_exports || self.has("other_tags") || has_classes && (is_tagged || self.named.is_empty())
    }

    /// Says which columns were taken. Those that are OpenStreetMap's tags go without saying, unless the layer `is_own`.
    pub(super) fn report(&self, title: &str, is_own: bool, findings: &mut Findings) {
        let mut said = Vec::new();
        for (key, word, _) in USUAL.into_iter().filter(|(key, ..)| is_own || *key != "borough:class") {
            let columns = self.taken.get(key).into_iter().flatten();
            for column in columns.filter(|column| is_own || key_of(column).is_none()) {
                said.push(format!("{word} from {column}"));
                findings.columns.push(TakenColumn { layer: title.into(), holds: word, column: column.clone() });
            }
        }
        if !said.is_empty() {
            findings.notes.push(format!("{title}: {}", said.join(", ")));
        }
    }
}

/// The tag that a column is named after. A GIS may write `building:levels` as `BUILDING_LEVELS`, or cut it short.
fn key_of(column: &str) -> Option<&'static str> {
    let column = column.trim().to_lowercase();
    let cut_short = || {
        let is_cut = |key: &&str| column.len() == SHORT_NAME && key.replace(':', "_").starts_with(&column);
        let keys: Vec<&str> = CLASSES.iter().chain(DETAILS).copied().filter(is_cut).collect();
        keys.iter().copied().find(|shortest| keys.iter().all(|key| key.starts_with(shortest)))
    };
    known_key(&column).or_else(|| known_key(&column.replacen('_', ":", 1))).or_else(cut_short)
}

fn usual_key_of(column: &str) -> Option<(Reason, &'static str)> {
    let letters = column.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
    let is_cut = column.len() == SHORT_NAME && key_of(column).is_none();
    USUAL.iter().find_map(|(key, _, names)| {
        let place = names
            .split(' ')
            .position(|name| name == letters || is_cut && letters.len() > 8 && name.starts_with(&letters))?;
        Some((Reason::Usual(place), *key))
    })
}

/// Adds the tags that lie together in one column: as an object, as the text of one, or as GDAL lists them.
fn add_nested(values: &Map<String, Value>, tags: &mut Tags) {
    let mut add_all = |object: &Map<String, Value>| {
        for (key, value) in object {
            tags.add(&key.trim().to_lowercase(), &as_text(value).unwrap_or_default());
        }
    };
    match values.get("tags") {
        Some(Value::Object(object)) => add_all(object),
        Some(Value::String(text)) => serde_json::from_str(text).iter().for_each(add_all),
        _ => {}
    }
    let listed = values.get("other_tags").and_then(Value::as_str).unwrap_or_default();
    for (key, value) in listed.trim_matches('"').split("\",\"").filter_map(|pair| pair.split_once("\"=>\"")) {
        tags.add(key, &value.replace("\\\"", "\""));
    }
}
