//! From a tree of values, out of a TOML file or a trace, to a checked scenario.

use glam::DVec2;

use super::{
    Area, BasemapName, District, GENERATOR_VERSION, LONGITUDE, Opener, Parameter, Place, Scenario, Scope, VERSION,
};
use crate::document::{InputError, Node, Value, decode, normalised};
use crate::layout::Use;
use crate::space::{Segment, WORLD_REACH};

/// The most districts, the most places, and the most corners of one district.
const MAX_ITEMS: usize = 1000;
/// The keys that release 1 could not have stored, besides parameters.
const NEW_IN_VERSION_2: &[&str] = &["generator", "basemap", "elevation"];

/// A scenario as it was read, before any basemap that it names is opened.
pub(crate) struct Unopened {
    pub(crate) scenario: Scenario,
    pub(crate) basemap: Option<BasemapName>,
    /// Whether it is of generator 1 only because it names no version.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only a command line has anybody to tell"))]
    pub(crate) is_unversioned: bool,
}

impl Unopened {
    pub(crate) fn from_toml(file: &[u8]) -> Result<Self, InputError> {
        if file.len() > Scenario::MAX_BYTES {
            return Err(InputError::new("a scenario file may hold at most 1 MB"));
        }
        Self::read(&Node::from_toml("scenario", &decode(file)?)?, 1)
    }

    pub(crate) fn from_json(text: &str) -> Result<Self, InputError> {
        Self::read(&Node::from_json("scenario", text).map_err(|error| InputError::new(error.to_string()))?, 1)
    }

    pub(crate) fn open(self, opener: Opener<'_>) -> Result<Scenario, InputError> {
        match self.basemap {
            Some(name) => self.scenario.with_basemap(name.open(opener)?),
            None => Ok(self.scenario),
        }
    }

    /// Reads a preset's name, or a table of keys. Either is of generator `unversioned` unless it says otherwise.
    pub(crate) fn read(node: &Node, unversioned: u32) -> Result<Self, InputError> {
        if let Value::Text(name) = &node.value {
            let preset = Scenario::preset(name).map_err(|error| error.on_line(node.line))?;
            let generator = if preset.generator > 1 { GENERATOR_VERSION } else { unversioned };
            let scenario = preset.with_generator(generator)?;
            return Ok(Self { scenario, basemap: None, is_unversioned: false });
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
            const OWN_KEYS: [&str; 9] =
                ["version", "generator", "basemap", "elevation", "basemap_hash", "base", "seed", "district", "place"];
            let key = normalised(&entry.key);
            match known_key(entry, &OWN_KEYS) {
                _ if key.starts_with("district.") || key.starts_with("place.") => {
                    let name = key.split('.').next().unwrap_or_default();
                    return Err(entry.error(format!("a {name} is one of a list: head it with [[{name}]]")));
                }
                Ok("version" | "generator" | "base" | "basemap" | "elevation" | "basemap_hash") => {}
                Ok("district") => scenario.districts = items(entry, read_district)?,
                Ok("place") => scenario.places = items(entry, read_place)?,
                Ok(_) => scenario = scenario.with_entry(entry)?,
                Err(error) => return Err(error),
            }
        }
        scenario.check(&entries)?;
        let basemap = BasemapName::read(["basemap", "elevation", "basemap_hash"].map(|key| find(&entries, key)))?;
        if let Some(entry) = find(&entries, "generator").filter(|_| basemap.is_some() && scenario.generator == 1) {
            return Err(entry.error("a basemap needs generator 2 or later"));
        }
        Ok(Self { scenario, basemap, is_unversioned: generator.is_none() })
    }
}

impl Scenario {
    /// Sets the seed or one parameter.
    pub(super) fn with_entry(mut self, entry: &Node) -> Result<Self, InputError> {
        if normalised(&entry.key) == "seed" {
            return match &entry.value {
                Value::Integer(integer) => Ok(self.with_seed(&integer.to_string())),
                Value::Number(number) if number.is_finite() => Ok(self.with_seed(&number.to_string())),
                Value::Text(text) => Ok(self.with_seed(text)),
                _ => Err(entry.must_be("an integer or text")),
            };
        }
        let (parameter, value) = Parameter::read(entry)?;
        (parameter.set)(&mut self.parameters, value);
        self.chosen.add(parameter);
        self.names_a_longitude |= parameter.key == LONGITUDE;
        Ok(self)
    }

    /// Refuses values that cannot stand together, in the city or in a district. `entries` give the error its line.
    pub(super) fn check(&self, entries: &[Node]) -> Result<(), InputError> {
        if let Some((keys, cause)) = self.parameters.conflict() {
            let line = keys.iter().filter_map(|key| find(entries, key)?.line).max();
            return Err(InputError::new(cause).on_line(line));
        }
        for (index, district) in self.districts.iter().enumerate() {
            let mut parameters = self.parameters.clone();
            district.apply(Scope::Neighbourhood, &mut parameters);
            district.apply(Scope::Lot, &mut parameters);
            if let Some((_, cause)) = parameters.conflict() {
                let line = find(entries, "district").and_then(|list| list.list().ok()?[index].line);
                return Err(InputError::new(format!("in district `{}`, {cause}", district.name)).on_line(line));
            }
        }
        self.check_basemap()
    }
}

/// The generator that a file names, or that its version or its keys imply.
fn generator_of(entries: &[Node]) -> Result<Option<u32>, InputError> {
    let version = find(entries, "version").map(|version| version.check_version(VERSION)).transpose()?;
    let districts = find(entries, "district").and_then(|list| list.list().ok()).unwrap_or_default();
    let nested: Vec<Node> = districts.iter().flat_map(Node::flattened).flatten().collect();
    let new_key = entries.iter().chain(&nested).find_map(|entry| Some((entry, novelty(entry)?)));
    match (version, new_key, find(entries, "generator")) {
        (Some(1), Some((entry, name)), _) => Err(entry.error(format!("`{name}` needs `version = 2`"))),
        (Some(1), None, _) => Ok(Some(1)),
        (None, None, _) => Ok(None),
        (.., Some(generator)) => Ok(Some(generator.whole(1..=GENERATOR_VERSION as i32)? as u32)),
        _ => Ok(Some(GENERATOR_VERSION)),
    }
}

/// The key or the preset that an entry names, if release 1 did not have it.
fn novelty(entry: &Node) -> Option<&str> {
    let key = normalised(&entry.key);
    if key == "base" {
        return entry.text().ok().filter(|name| Scenario::preset(name).is_ok_and(|preset| preset.generator > 1));
    }
    let is_new = NEW_IN_VERSION_2.contains(&&*key) || Parameter::all().iter().any(|it| it.since > 1 && it.key == key);
    is_new.then_some(&entry.key)
}

/// A table's entries under dotted keys, each key once.
fn distinct(table: &Node) -> Result<Vec<Node>, InputError> {
    let entries = table.flattened()?;
    let mut seen = std::collections::BTreeSet::new();
    match entries.iter().find(|entry| !seen.insert(normalised(&entry.key))) {
        Some(twice) => Err(twice.error(format!("`{}` is given twice", twice.key))),
        None => Ok(entries),
    }
}

fn find<'a>(entries: &'a [Node], key: &str) -> Option<&'a Node> {
    entries.iter().find(|entry| normalised(&entry.key) == key)
}

/// The right spelling of an entry's key, which is one of `own` or a parameter's.
fn known_key(entry: &Node, own: &[&'static str]) -> Result<&'static str, InputError> {
    let keys = own.iter().copied().chain(Parameter::all().iter().map(|parameter| parameter.key));
    entry.key_among(keys.map(|key| (key, key)))
}

fn items<T>(list: &Node, read: fn(&Node) -> Result<T, InputError>) -> Result<Vec<T>, InputError> {
    match list.list()? {
        items if items.len() > MAX_ITEMS => {
            Err(items[MAX_ITEMS].error(format!("`{}` may have at most {MAX_ITEMS} entries", list.key)))
        }
        items => items.iter().map(read).collect(),
    }
}

fn read_point(node: &Node) -> Result<DVec2, InputError> {
    let [x, z] = node.tuple("[x, z]")?;
    let reach = f64::from(WORLD_REACH);
    Ok(DVec2::new(x.number(-reach..=reach)?, z.number(-reach..=reach)?))
}

fn read_place(node: &Node) -> Result<Place, InputError> {
    let [purpose, at] = node.fields(["use", "at"])?;
    let uses = [Use::School, Use::Clinic, Use::Shop, Use::Park].map(|purpose| (purpose.name(), purpose));
    Ok(Place { purpose: node.needs("use", purpose)?.choice(uses)?, at: read_point(node.needs("at", at)?)? })
}

fn read_district(node: &Node) -> Result<District, InputError> {
    const OWN_KEYS: [&str; 5] = ["name", "centre", "center", "radius_m", "polygon"];
    let entries = distinct(node)?;
    let mut settings = Vec::new();
    for entry in &entries {
        if !OWN_KEYS.contains(&known_key(entry, &OWN_KEYS)?) {
            settings.push(super::settings::read_for_a_district(entry)?);
        }
    }
    settings.sort_by_key(|&(index, _)| index);
    let centre = find(&entries, "centre").or(find(&entries, "center"));
    let area = match (centre, find(&entries, "radius_m"), find(&entries, "polygon")) {
        (Some(centre), Some(radius), None) => {
            Area::Disc { centre: read_point(centre)?, radius: radius.number(1.0..=16_000.0)? }
        }
        (None, None, Some(polygon)) => read_polygon(polygon)?,
        _ => return Err(node.error("a district needs either `centre` and `radius_m`, or `polygon`")),
    };
    let name = find(&entries, "name").map_or(Ok(""), Node::text)?.to_owned();
    Ok(District { name, area, settings })
}

fn read_polygon(node: &Node) -> Result<Area, InputError> {
    let mut corners = items(node, read_point)?;
    corners.dedup();
    if corners.len() > 1 && corners.first() == corners.last() {
        corners.pop();
    }
    let sides: Vec<Segment> = Segment::ring(&corners).collect();
    let crosses = |a: &Segment, b: &Segment| a.to != b.from && b.to != a.from && a.crossing(*b).is_some();
    if sides.iter().enumerate().any(|(i, a)| sides[..i].iter().any(|b| crosses(a, b))) {
        return Err(node.error("`polygon` crosses itself; list its corners in order around it"));
    }
    let area = Area::Polygon(corners);
    if area.km2() > 0.0 { Ok(area) } else { Err(node.error("`polygon` needs three corners that are not in line")) }
}
