//! From a tree of values, out of a TOML file or a trace, to a checked scenario.

use glam::DVec2;

use super::{Area, District, GENERATOR_VERSION, Parameter, Place, Scenario, Scope, VERSION};
use crate::document::{InputError, Node, Value, normalised};
use crate::layout::Use;
use crate::space::{Segment, WORLD_REACH};

/// The most districts, the most places, and the most corners of one district.
const MAX_ITEMS: usize = 1000;
/// The keys that release 1 could not have stored.
const NEW_IN_VERSION_2: &[&str] = &["generator"];

impl Scenario {
    /// Reads a preset's name, or a table of keys. Either is of generator `unversioned` unless it says otherwise.
    pub(crate) fn read(node: &Node, unversioned: u32) -> Result<Self, InputError> {
        if let Value::Text(name) = &node.value {
            return Self::preset(name).map_err(|error| error.on_line(node.line))?.with_generator(unversioned);
        }
        let entries = distinct(node)?;
        // A newer file may hold anything, so its version is the first thing to report.
        let generator = generator_of(&entries)?.unwrap_or(unversioned);
        let base = match find(&entries, "base") {
            Some(base) => Self::preset(base.text()?).map_err(|error| error.on_line(base.line))?,
            None => Self::default(),
        };
        let mut scenario = base.with_generator(generator)?;
        for entry in &entries {
            const OWN_KEYS: [&str; 6] = ["version", "generator", "base", "seed", "district", "place"];
            let key = normalised(&entry.key);
            match known_key(entry, &OWN_KEYS) {
                _ if key.starts_with("district.") || key.starts_with("place.") => {
                    let name = key.split('.').next().unwrap_or_default();
                    return Err(entry.error(format!("a {name} is one of a list: head it with [[{name}]]")));
                }
                Ok("version" | "generator" | "base") => {}
                Ok("district") => scenario.districts = items(entry, read_district)?,
                Ok("place") => scenario.places = items(entry, read_place)?,
                Ok(_) => scenario = scenario.with_entry(entry)?,
                Err(error) => return Err(error),
            }
        }
        scenario.check(&entries)?;
        Ok(scenario)
    }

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
        Ok(())
    }
}

/// The generator that a file names, or that its version or its keys imply.
fn generator_of(entries: &[Node]) -> Result<Option<u32>, InputError> {
    let version = find(entries, "version").map(|version| version.check_version(VERSION)).transpose()?;
    let new_key = NEW_IN_VERSION_2.iter().find_map(|key| find(entries, key));
    match (version, new_key, find(entries, "generator")) {
        (Some(1), Some(entry), _) => Err(entry.error(format!("`{}` needs `version = 2`", entry.key))),
        (Some(1), None, _) => Ok(Some(1)),
        (None, None, _) => Ok(None),
        (.., Some(generator)) => Ok(Some(generator.whole(1..=GENERATOR_VERSION as i32)? as u32)),
        _ => Ok(Some(GENERATOR_VERSION)),
    }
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
        let key = known_key(entry, &OWN_KEYS)?;
        let Some(index) = Parameter::all().iter().position(|parameter| parameter.key == key) else { continue };
        let (parameter, value) = Parameter::read(entry)?;
        if !matches!(parameter.scope, Scope::Neighbourhood | Scope::Lot) {
            return Err(entry.error(format!("`{key}` holds for a whole city or world, so a district cannot set it")));
        }
        settings.push((index, value));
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
