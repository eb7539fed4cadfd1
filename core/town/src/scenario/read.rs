//! From a tree of values, out of a TOML file or a trace, to a checked scenario.

use borough_space::document::{InputError, Node, Value, decode, normalised};

use super::district::NEW_KEYS;
use super::entries::{distinct, find, known_key, read_seed};
use super::viewpoint::{MAX_VIEWS, Viewpoint};
use super::{BasemapName, GENERATOR_VERSION, LONGITUDE, Opener, Parameter, Scenario, Subject, VERSION};

/// The most districts.
pub(super) const MAX_ITEMS: usize = 1000;
/// The keys that came with version 2 of the format, besides parameters.
const NEW_IN_VERSION_2: &[&str] =
    &["generator", "basemap", "elevation", "name", "drawing", "street", "building", "remove", "view"];

/// A scenario as it was read, before any basemap that it names is opened.
pub struct Unopened {
    pub scenario: Scenario,
    pub basemap: Option<BasemapName>,
    /// The GeoJSON file that it names.
    pub drawing: Option<String>,
    /// Whether it is of generator 1 only because it names no version.
    pub is_unversioned: bool,
}

impl Unopened {
    pub fn from_toml(file: &[u8]) -> Result<Self, InputError> {
        let too_large = || InputError::new("a scenario file may hold at most 1 MB, or 32 MB with what is drawn in it");
        if file.len() > Scenario::MAX_DRAWN_BYTES {
            return Err(too_large());
        }
        let read = Self::read(&Node::from_toml("scenario", &decode(file)?)?, 1)?;
        if file.len() > Scenario::MAX_BYTES && !read.scenario.is_drawn_on() { Err(too_large()) } else { Ok(read) }
    }

    pub fn from_json(text: &str) -> Result<Self, InputError> {
        Self::read(&Node::from_json("scenario", text).map_err(|error| InputError::new(error.to_string()))?, 1)
    }

    pub fn open(self, opener: Opener<'_>) -> Result<Scenario, InputError> {
        if let Some(name) = self.drawing {
            return Err(InputError::new(format!("the drawing {name} cannot be opened from here")));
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
            let generator = if preset.base.first_generator > 1 { GENERATOR_VERSION } else { unversioned };
            let scenario = preset.with_generator(generator)?;
            return Ok(Self { scenario, basemap: None, drawing: None, is_unversioned: false });
        }
        let entries = distinct(node)?;
        // A newer file may hold anything, so its version is the first thing to report.
        let generator = generator_of(&entries)?;
        let base = match find(&entries, "base") {
            Some(base) => Scenario::preset(base.text()?).map_err(|error| error.on_line(base.line))?,
            None => Scenario::default(),
        };
        let mut scenario = base
            .with_generator(generator.unwrap_or(unversioned))
            .map_err(|error| error.on_line(find(&entries, "generator").and_then(|it| it.line)))?;
        for entry in &entries {
            const HEADING: [&str; 7] =
                ["version", "generator", "base", "basemap", "elevation", "basemap_hash", "drawing"];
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
        Ok(Self { scenario, basemap, drawing, is_unversioned: generator.is_none() })
    }
}

impl Scenario {
    /// From JSON that may name a basemap.
    pub fn from_json_with(text: &str, opener: Opener<'_>) -> Result<Self, InputError> {
        Unopened::from_json(text)?.open(opener)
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

/// The generator that a file names, or that its version or its keys imply.
fn generator_of(entries: &[Node]) -> Result<Option<u32>, InputError> {
    let version = find(entries, "version").map(|version| version.check_version(VERSION)).transpose()?;
    let nested = |table: &str| -> Vec<Node> {
        let list = find(entries, table).and_then(|list| list.list().ok()).unwrap_or_default();
        list.iter().flat_map(Node::flattened).flatten().collect()
    };
    let (districts, places) = (nested("district"), nested("place"));
    let tables = [(entries, NEW_IN_VERSION_2), (&districts, &NEW_KEYS), (&places, &["polygon", "name"])];
    let new_key =
        tables.iter().find_map(|(entries, new)| entries.iter().find_map(|entry| Some((entry, novelty(entry, new)?))));
    match (version, new_key, find(entries, "generator")) {
        (Some(1), Some((entry, name)), _) => Err(entry.error(format!("`{name}` needs `version = 2`"))),
        (Some(1), None, _) => Ok(Some(1)),
        (None, None, _) => Ok(None),
        (.., Some(generator)) => Ok(Some(generator.whole(1..=GENERATOR_VERSION as i32)? as u32)),
        _ => Ok(Some(GENERATOR_VERSION)),
    }
}

/// The key or the preset that an entry names, if it came with version 2 of the format.
fn novelty<'a>(entry: &'a Node, new_keys: &[&str]) -> Option<&'a str> {
    let key = normalised(&entry.key);
    if key == "base" {
        return entry
            .text()
            .ok()
            .filter(|name| Scenario::preset(name).is_ok_and(|preset| preset.base.first_generator > 1));
    } else if key == "use" {
        return entry.text().ok().filter(|name| normalised(name) == "square");
    }
    let is_new = new_keys.contains(&&*key) || Parameter::all().iter().any(|it| it.since > 1 && it.key == key);
    is_new.then_some(&entry.key)
}
