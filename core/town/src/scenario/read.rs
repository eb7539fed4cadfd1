//! From a tree of values, out of a TOML file or a trace, to a checked scenario.

use borough_space::document::{InputError, Node, Value, decode, normalised};

use super::basemap::file_names;
use super::district::{NEW_KEYS, newest_keys};
use super::entries::{distinct, find, known_key, read_seed};
use super::model::{ModelOpener, add_meshes};
use super::viewpoint::{MAX_VIEWS, Viewpoint};
use super::{BasemapName, Details, GENERATOR_VERSION, LONGITUDE, Opener, Parameter, Scenario, Subject, VERSION};
use crate::feed::{Date, parse_date};

/// The most districts.
pub(super) const MAX_ITEMS: usize = 1000;
/// The keys that came with version 2 of the format, besides parameters.
const NEW_IN_VERSION_2: &[&str] =
    &["generator", "basemap", "elevation", "name", "drawing", "street", "building", "remove", "view"];

/// A scenario as it was read, before any basemap that it names is opened.
pub struct ParsedScenario {
    pub scenario: Scenario,
    pub basemap: Option<BasemapName>,
    /// The file that it names as its drawing.
    pub drawing: Option<String>,
    /// The coordinate system of the files that it names, if they name none themselves.
    pub crs: Option<String>,
    /// The GTFS feeds that it names, and their day.
    pub transit: Vec<String>,
    pub transit_date: Option<Date>,
    /// Whether it is of an older generator only because it names no version.
    pub is_unversioned: bool,
}

impl ParsedScenario {
    /// One that names no file.
    pub fn of(scenario: Scenario) -> Self {
        Self {
            scenario,
            basemap: None,
            drawing: None,
            crs: None,
            transit: Vec::new(),
            transit_date: None,
            is_unversioned: false,
        }
    }

    pub fn from_toml(file: &[u8], open_model: ModelOpener<'_>) -> Result<Self, InputError> {
        let too_large = || InputError::new("a scenario file may hold at most 1 MB, or 32 MB with what is drawn in it");
        if file.len() > Scenario::MAX_DRAWN_BYTES {
            return Err(too_large());
        }
        let mut node = Node::from_toml("scenario", &decode(file)?)?;
        add_meshes(&mut node, open_model)?;
        let read = Self::read(&node, 1)?;
        if file.len() > Scenario::MAX_BYTES && !read.scenario.is_drawn_on() { Err(too_large()) } else { Ok(read) }
    }

    pub fn from_json(text: &str) -> Result<Self, InputError> {
        Self::read(&Node::from_json("scenario", text).map_err(|error| InputError::new(error.to_string()))?, 1)
    }

    pub fn open(self, opener: Opener<'_>) -> Result<Scenario, InputError> {
        if let Some(name) = self.drawing {
            return Err(InputError::new(format!("the drawing {name} cannot be opened from here")));
        }
        if let Some(name) = self.transit.first() {
            return Err(InputError::new(format!("the timetable {name} cannot be opened from here")));
        }
        match self.basemap {
            Some(name) => self.scenario.with_basemap(name.open(opener)?),
            None => Ok(self.scenario),
        }
    }

    /// Reads a preset's name, or a table of keys. Either is of generator `unversioned` unless it says otherwise.
    pub fn read(node: &Node, unversioned: u32) -> Result<Self, InputError> {
        if let Value::Text(name) = &node.value {
            let preset = Scenario::preset(name).map_err(|error| error.on_line(node.line))?;
            let generator = unversioned.max(preset.base.first_generator);
            return preset.with_generator(generator).map(Self::of);
        }
        let entries = distinct(node)?;
        // A newer file may hold anything, so its version is the first thing to report.
        let generator = generator_of(&entries, unversioned)?;
        let base = match find(&entries, "base") {
            Some(base) => Scenario::preset(base.text()?).map_err(|error| error.on_line(base.line))?,
            None => Scenario::default(),
        };
        let mut scenario = base
            .with_generator(generator)
            .map_err(|error| error.on_line(find(&entries, "generator").and_then(|it| it.line)))?;
        for entry in &entries {
            const HEADING: [&str; 11] = [
                "version",
                "generator",
                "base",
                "basemap",
                "elevation",
                "basemap_hash",
                "drawing",
                "crs",
                "out_crs",
                "transit",
                "transit_date",
            ];
            let is_a_list = |name: &str| name == "district" || name == "view" || Subject::TABLES.contains(&name);
            let key = normalised(&entry.key);
            let known =
                known_key(entry, &[&HEADING[..], &["seed", "name", "district", "view"], &Subject::TABLES].concat());
            // `street.spacing_m` lacks a letter, and `street.points` a pair of brackets.
            let is_a_slip =
                |name: &str, rest: &str| Parameter::all().iter().any(|it| it.key == format!("{name}s.{rest}"));
            if let Some((name, _)) =
                key.split_once('.').filter(|(name, rest)| is_a_list(name) && !is_a_slip(name, rest))
            {
                return Err(entry.error(format!("a {name} is one of a list: head it with [[{name}]]")));
            }
            match known? {
                key if HEADING.contains(&key) => {}
                "view" => scenario.views = entry.items(MAX_VIEWS, Viewpoint::read)?,
                key if is_a_list(key) => entry.list()?.iter().try_for_each(|item| scenario.add_entry(key, item))?,
                "name" => scenario.name = Some(entry.text()?.to_owned()),
                _ => scenario = scenario.with_entry(entry)?,
            }
        }
        scenario.check(&entries)?;
        let basemap = BasemapName::read(["basemap", "elevation", "basemap_hash"].map(|key| find(&entries, key)))?;
        if let Some(entry) = find(&entries, "generator").filter(|_| basemap.is_some() && scenario.generator == 1) {
            return Err(entry.error("a basemap needs generator 2 or later"));
        }
        let drawing = find(&entries, "drawing").map(Node::text).transpose()?.map(str::to_owned);
        let is_unversioned = ["version", "generator"].iter().all(|key| find(&entries, key).is_none());
        let crs = find(&entries, "crs").map(Node::text).transpose()?.map(str::to_owned);
        let scenario = scenario.or_out_crs(find(&entries, "out_crs").map(read_code).transpose()?);
        let transit = find(&entries, "transit").map(file_names).transpose()?.unwrap_or_default();
        let date = |entry: &Node| parse_date(entry.text()?).map_err(|cause| entry.error(cause));
        let transit_date = find(&entries, "transit_date").map(date).transpose()?;
        Ok(Self {
            scenario,
            basemap,
            drawing,
            crs,
            transit,
            transit_date,
            is_unversioned: is_unversioned && generator < GENERATOR_VERSION,
        })
    }
}

impl Scenario {
    /// From JSON that may name a basemap.
    pub fn from_json_with(text: &str, opener: Opener<'_>) -> Result<Self, InputError> {
        ParsedScenario::from_json(text)?.open(opener)
    }

    /// Sets the seed or one parameter.
    pub(super) fn with_entry(mut self, entry: &Node) -> Result<Self, InputError> {
        if normalised(&entry.key) == "seed" {
            return Ok(self.with_seed(&read_seed(entry)?));
        }
        let (parameter, value) = Parameter::read(entry)?;
        (parameter.set)(&mut self.parameters, value);
        self.chosen.add(parameter);
        self.names_a_longitude |= parameter.key == LONGITUDE;
        Ok(self)
    }

    /// Refuses values that cannot stand together, in the city or in a district. `entries` give the error its line.
    pub fn check(&self, entries: &[Node]) -> Result<(), InputError> {
        if let Some((keys, cause)) = self.parameters.conflict() {
            let line = keys.iter().filter_map(|key| find(entries, key)?.line).max();
            return Err(InputError::new(cause).on_line(line));
        }
        for (index, district) in self.districts.iter().enumerate() {
            if let Some((_, cause)) = district.over(&self.parameters).conflict() {
                let line = find(entries, "district").and_then(|list| list.list().ok()?.get(index)?.line);
                return Err(InputError::new(format!("in district `{}`, {cause}", district.name)).on_line(line));
            }
        }
        self.check_basemap()
    }
}

fn read_code(entry: &Node) -> Result<u16, InputError> {
    let code = entry.text().ok().and_then(|text| text.trim().to_uppercase().trim_start_matches("EPSG:").parse().ok());
    code.ok_or_else(|| entry.must_be("an EPSG code in quotes, such as \"EPSG:27700\""))
}

/// The generator that a file names, or that its version or its keys imply. Each version came with the generator of its number.
fn generator_of(entries: &[Node], unversioned: u32) -> Result<u32, InputError> {
    let version = find(entries, "version").map(|version| version.check_version(VERSION)).transpose()?;
    let nested = |table: &str| -> Vec<Node> {
        let list = find(entries, table).and_then(|list| list.list().ok()).unwrap_or_default();
        list.iter().flat_map(Node::flattened).flatten().collect()
    };
    let districts = nested("district");
    let places = nested("place");
    let removals = nested("remove");
    let buildings = nested("building");
    let streets = nested("street");
    let tables: [(&[Node], &[&str], i32); 10] = [
        (entries, NEW_IN_VERSION_2, 2),
        (entries, &["crs", "out_crs", "transit", "transit_date", "route", "close", "move_stop"], 3),
        (&buildings, &["model", "holes"], 3),
        (&districts, &NEW_KEYS, 2),
        (&districts, &newest_keys(), 3),
        (&buildings, Details::keys_of("building"), 3),
        (&streets, Details::keys_of("street"), 3),
        (&places, &["landscape", "holes"], 3),
        (&places, &["polygon", "name"], 2),
        (&removals, &["new"], 3),
    ];
    let mut needed = 1;
    let mut newest = None;
    for (entries, new_keys, since) in tables {
        for entry in entries {
            let (own, name) = version_needed_by(entry, new_keys, since);
            if own > needed {
                needed = own;
                newest = Some((entry, name));
            }
        }
    }
    match (version, newest, find(entries, "generator")) {
        (Some(version), Some((entry, name)), _) if version < needed => {
            Err(entry.error(format!("`{name}` needs `version = {needed}`")))
        }
        (.., Some(generator)) => Ok(generator.whole(1..=GENERATOR_VERSION as i32)? as u32),
        (Some(version), ..) => Ok(version as u32),
        (None, ..) => Ok(unversioned.max(needed as u32)),
    }
}

/// The version of the format that brought the key or the value of an entry, and that key or value.
fn version_needed_by<'a>(entry: &'a Node, new_keys: &[&str], since: i32) -> (i32, &'a str) {
    let key = normalised(&entry.key);
    let value = entry.text().unwrap_or_default();
    match &*key {
        "base" => (Scenario::preset(value).map_or(1, |preset| preset.base.first_generator as i32), value),
        "use" if normalised(value) == "square" => (2, value),
        "use" if normalised(value) == "garden" => (3, value),
        key if new_keys.contains(&key) => (since, &entry.key),
        key => (Parameter::all().iter().find(|it| it.key == key).map_or(1, |it| it.since), &entry.key),
    }
}
