//! A part of the world that has other values, or that is cleared and laid out anew.

use borough_space::document::{InputError, Node, normalised};
use glam::DVec2;
use serde_json::{Map, Value, json};

use super::entries::{distinct, find, known_key, read_seed, written_seed};
use super::geometry::{MAX_CORNERS, check_outline, read_point, read_polygon};
use super::mark::MAX_MARKS;
use super::parameter::table::Parameters;
use super::presets::{PRESETS, Preset};
use super::{Area, Brief, Parameter, Scenario, Scope};

/// The keys of its own that came with version 2 of the format.
pub(super) const NEW_KEYS: [&str; 5] = ["rebuild", "preset", "keep", "seed", "homes"];
/// The largest that may be rebuilt: in km², and across in metres.
const LARGEST_REBUILT: f64 = 10.0;
const WIDEST_REBUILT: f64 = 32_000.0;
/// The generator whose values a district's preset has, whichever makes the world around it.
const PRESET_GENERATOR: u32 = 2;
/// The keys of a whole city that a rebuilt district takes from its preset too.
const CITY_KEYS: [&str; 4] =
    ["city.core_share", "streets.main_width_m", "streets.main_lanes", "streets.main_cycle_track_m"];

/// The keys of its own that came with version 3.
pub(super) fn newest_keys() -> Vec<&'static str> {
    ["clear", "protect_daylight"].into_iter().chain(Brief::keys()).collect()
}

/// A preset says what a town is like, and not by which rules a district is laid out.
fn is_of_a_preset(parameter: &Parameter) -> bool {
    !parameter.key.starts_with("districts.")
}

/// A named piece of ground with keys of its own.
#[derive(Clone, Debug, PartialEq)]
pub struct District {
    /// As it was typed.
    pub name: String,
    /// Its ground.
    pub area: Area,
    /// Whether that is cleared and laid out anew.
    pub is_rebuilt: bool,
    /// Whether it is then left to what is drawn in it, as after freezing.
    pub is_only_cleared: bool,
    /// A point of each building that then stays.
    pub keep: Vec<DVec2>,
    /// Chooses among its layouts.
    pub seed: Option<String>,
    /// How many dwellings it should then have.
    pub homes: Option<i32>,
    /// Whether its buildings keep within the envelope that harms no neighbour's window.
    pub protects_daylight: bool,
    pub brief: Brief,
    preset: Option<&'static Preset>,
    /// Indices into [`Parameter::all`], with their values.
    settings: Vec<(usize, f64)>,
}

impl District {
    /// One that is rebuilt by the scenario's own keys.
    pub fn rebuilt(name: String, area: Area) -> Self {
        let keep = Vec::new();
        let settings = Vec::new();
        Self {
            name,
            area,
            is_rebuilt: true,
            keep,
            seed: None,
            homes: None,
            protects_daylight: false,
            is_only_cleared: false,
            brief: Brief::default(),
            preset: None,
            settings,
        }
    }

    /// Whether Borough lays out its streets and buildings.
    pub fn is_laid_out(&self) -> bool {
        self.is_rebuilt && !self.is_only_cleared
    }

    /// The preset whose street, lot and building keys it starts from.
    pub fn preset(&self) -> Option<&'static str> {
        self.preset.map(|preset| &*preset.name)
    }

    /// With `KEY=VALUE` applied. `preset=` leaves it without one.
    pub fn with_setting(mut self, setting: &str) -> Result<Self, InputError> {
        self.set(&Node::from_assignment(setting)?)?;
        Ok(self)
    }

    /// A parameter's value within it, as [`Scenario::value`] has it.
    pub fn value(&self, scenario: &Scenario, parameter: &Parameter) -> String {
        parameter.shown(&self.over(&scenario.parameters))
    }

    /// Whether it has its own value of a key, or its preset's.
    pub fn sets(&self, key: &str) -> bool {
        let is_inherited = |it: &Parameter| {
            it.key == key && is_of_a_preset(it) && matches!(it.scope, Scope::Neighbourhood | Scope::Lot)
        };
        self.names(key) || self.preset.is_some() && Parameter::all().iter().any(is_inherited)
    }

    /// Whether it gives this key a value itself.
    pub fn names(&self, key: &str) -> bool {
        self.settings().any(|(parameter, _)| parameter.key == key)
    }

    pub(super) fn settings(&self) -> impl Iterator<Item = (&'static Parameter, f64)> {
        self.settings.iter().map(|&(index, value)| (&Parameter::all()[index], value))
    }

    /// Writes this district's values of one scope over `parameters`.
    pub fn apply(&self, scope: Scope, parameters: &mut Parameters) {
        self.inherit(|parameter| parameter.scope == scope, parameters);
        for (parameter, value) in self.settings().filter(|(parameter, _)| parameter.scope == scope) {
            (parameter.set)(parameters, value);
        }
    }

    /// All the values within it.
    pub fn over(&self, city: &Parameters) -> Parameters {
        let mut parameters = city.clone();
        self.inherit(|parameter| self.is_rebuilt && CITY_KEYS.contains(&parameter.key), &mut parameters);
        self.apply(Scope::Neighbourhood, &mut parameters);
        self.apply(Scope::Lot, &mut parameters);
        // A brief for homes gets no offices that it has not asked for.
        if self.is_rebuilt && self.homes.is_some() && !self.names("buildings.office_share") {
            parameters.office_share = 0.0;
        }
        parameters
    }

    fn inherit(&self, is_taken: impl Fn(&Parameter) -> bool, parameters: &mut Parameters) {
        let Some(values) = self.preset.map(|preset| preset.values(PRESET_GENERATOR)) else { return };
        for parameter in Parameter::all().iter().filter(|it| is_of_a_preset(it) && is_taken(it)) {
            (parameter.set)(parameters, (parameter.get)(&values));
        }
    }

    pub(super) fn without_settings(&self) -> Self {
        Self { settings: Vec::new(), ..self.clone() }
    }

    pub(crate) fn has_settings(&self) -> bool {
        !self.settings.is_empty() || self.preset.is_some()
    }

    /// Those of [`NEW_KEYS`] and [`newest_keys`] that it has.
    pub(super) fn new_keys(&self) -> impl Iterator<Item = (&'static str, Value)> {
        let values = [
            json!(self.is_laid_out().then_some(true)),
            json!(self.preset()),
            json!(Some(&self.keep).filter(|keep| !keep.is_empty())),
            json!(self.seed.as_deref().map(written_seed)),
            json!(self.homes),
        ];
        NEW_KEYS.into_iter().zip(values).filter(|(_, value)| !value.is_null()).chain(self.newest_keys())
    }

    /// Those of [`newest_keys`] that it has.
    pub(super) fn newest_keys(&self) -> impl Iterator<Item = (&'static str, Value)> + use<> {
        let flags = [("clear", self.is_only_cleared), ("protect_daylight", self.protects_daylight)];
        flags.into_iter().filter(|(_, is_set)| *is_set).map(|(key, _)| (key, json!(true))).chain(self.brief.written())
    }

    pub(super) fn read(node: &Node) -> Result<Self, InputError> {
        const GROUND: [&str; 5] = ["name", "centre", "center", "radius_m", "polygon"];
        let entries = distinct(node)?;
        let mut others = Vec::new();
        for entry in &entries {
            if !GROUND.contains(&known_key(entry, &[&GROUND[..], &NEW_KEYS, &newest_keys()].concat())?) {
                others.push(entry);
            }
        }
        let centre = find(&entries, "centre").or(find(&entries, "center"));
        let area = match (centre, find(&entries, "radius_m"), find(&entries, "polygon")) {
            (Some(centre), Some(radius), None) => {
                Area::Disc { centre: read_point(centre)?, radius: radius.number(1.0..=16_000.0)? }
            }
            (None, None, Some(polygon)) => Area::Polygon(read_polygon(polygon)?),
            _ => return Err(node.error("a district needs either `centre` and `radius_m`, or `polygon`")),
        };
        let name = find(&entries, "name").map_or(Ok(""), Node::text)?.to_owned();
        let mut district = Self { is_rebuilt: false, ..Self::rebuilt(name, area) };
        for entry in others {
            district.set(entry)?;
        }
        district.brief.check().map_err(|cause| node.error(cause))?;
        Ok(district)
    }

    /// Sets one of [`NEW_KEYS`], or a parameter.
    pub(super) fn set(&mut self, entry: &Node) -> Result<(), InputError> {
        match &*normalised(&entry.key) {
            _ if self.brief.set(entry)? => {}
            "rebuild" => {
                self.is_only_cleared &= !entry.flag()?;
                self.is_rebuilt = entry.flag()? || self.is_only_cleared;
            }
            "clear" => {
                self.is_rebuilt = entry.flag()? || self.is_laid_out();
                self.is_only_cleared = entry.flag()?;
            }
            "preset" if entry.text()?.is_empty() => self.preset = None,
            "preset" => self.preset = Some(entry.choice(PRESETS.iter().map(|preset| (&*preset.name, preset)))?),
            "keep" => self.keep = entry.items(MAX_MARKS, read_point)?,
            "protect_daylight" => self.protects_daylight = entry.flag()?,
            "seed" => self.seed = Some(read_seed(entry)?),
            "homes" => self.homes = Some(entry.whole(0..=1_000_000)?),
            _ => {
                let (parameter, value) = Parameter::read(entry)?;
                if !matches!(parameter.scope, Scope::Neighbourhood | Scope::Lot) {
                    let cause = "holds for a whole city or world, so a district cannot set it";
                    return Err(entry.error(format!("`{}` {cause}", parameter.key)));
                }
                self.settings.retain(|(index, _)| *index != parameter.index());
                self.settings.push((parameter.index(), value));
                self.settings.sort_by_key(|&(index, _)| index);
            }
        }
        self.check_size().map_err(|cause| entry.error(cause))
    }

    pub(super) fn check(&self) -> Result<(), String> {
        match &self.area {
            Area::Polygon(corners) if corners.len() > MAX_CORNERS => {
                Err(format!("a district may have at most {MAX_CORNERS} corners"))
            }
            Area::Polygon(corners) => check_outline(corners, "the outline").and(self.check_size()),
            Area::Disc { .. } => self.check_size(),
        }
    }

    fn check_size(&self) -> Result<(), String> {
        let name = &self.name;
        let size = self.area.km2();
        let across = self.area.bounds().size().max_element();
        match self.is_rebuilt {
            true if size > LARGEST_REBUILT => {
                Err(format!("district `{name}` has {size:.2} km², and at most {LARGEST_REBUILT} km² may be rebuilt"))
            }
            true if across > WIDEST_REBUILT => Err(format!("district `{name}` may be at most 32 km across")),
            _ => Ok(()),
        }
    }

    /// As a file has it.
    pub fn written(&self) -> Map<String, Value> {
        let area = match &self.area {
            Area::Disc { centre, radius } => vec![("centre", json!(centre)), ("radius_m", json!(radius))],
            Area::Polygon(corners) => vec![("polygon", json!(corners))],
        };
        let settings = self.settings().map(|(parameter, value)| (parameter.key, parameter.written(value)));
        let entries = [("name", json!(self.name))].into_iter().chain(area).chain(self.new_keys()).chain(settings);
        entries.map(|(key, value)| (key.to_owned(), value)).collect()
    }
}
