//! A scenario as TOML for people and as JSON for traces. Both hold every key, so later defaults cannot change them.

use serde_json::{Map, Value, json};

use super::entries::written_seed;
use super::{BasemapName, Details, District, LONGITUDE, Mark, Parameter, Scenario, Subject, Viewpoint};
use crate::layout::Use;

impl Scenario {
    /// The resolved scenario as a commented file that [`Scenario::from_toml`] reads back unchanged.
    pub fn to_toml(&self) -> String {
        self.toml(false)
    }

    /// The same without comments, and without the values that its preset and its generator give anyway.
    pub fn to_brief_toml(&self) -> String {
        self.toml(true)
    }

    fn toml(&self, is_brief: bool) -> String {
        let mut heading = self.heading();
        // Only a file names a timetable, and that takes version 3.
        if self.transit().is_some() {
            heading.insert("version".into(), json!(self.version().max(3)));
        }
        let mut lines: Vec<String> =
            heading.iter().map(|(key, value)| format!("{key} = {}", toml_value(value))).collect();
        if let Some(BasemapName { files, elevation, .. }) = self.basemap.as_ref().map(|linked| &linked.source) {
            for (key, names) in
                [("basemap", files), ("elevation", elevation)].into_iter().filter(|(_, names)| !names.is_empty())
            {
                lines.push(format!(
                    "{key} = {}",
                    toml_value(&if let [only] = &names[..] { json!(only) } else { json!(names) })
                ));
            }
        }
        if let Some(transit) = self.transit() {
            lines.push(format!("transit = {}", toml_value(&json!(transit.feed.files))));
            if transit.is_day_chosen {
                lines.push(format!("transit_date = \"{}\"", transit.day));
            }
        }
        let mut heading = "";
        let version = self.version();
        let defaults = self.defaults();
        let is_written = |it: &&Parameter| match it.key {
            _ if !is_brief => it.since <= version || it.key == LONGITUDE,
            LONGITUDE | "site.latitude_deg" if self.names_a_longitude => true,
            _ => (it.get)(&defaults) != (it.get)(&self.parameters),
        };
        for parameter in Parameter::all().iter().filter(is_written) {
            let (section, name) = parameter.key.split_once('.').unwrap_or_default();
            if std::mem::replace(&mut heading, section) != section {
                lines.push(format!("\n[{section}]"));
            }
            let range = format!("{} {}", parameter.range(), parameter.unit);
            if !is_brief {
                lines.push(format!("# {} ({}).", parameter.help, range.trim_end()));
            }
            let unless_named = if self.has(parameter) { "" } else { "# " };
            lines.push(format!("{unless_named}{name} = {}", parameter.written((parameter.get)(&self.parameters))));
        }
        for (name, tables) in self.lists() {
            for table in tables {
                lines.push(format!("\n[[{name}]]"));
                lines.extend(table.iter().map(|(key, value)| format!("{key} = {}", toml_value(value))));
            }
        }
        lines.join("\n") + "\n"
    }

    /// The resolved scenario as the object that a trace's `scenario` takes.
    pub fn to_json(&self) -> String {
        self.to_json_value().to_string()
    }

    /// The same without the values that its preset gives anyway.
    pub fn to_brief_json(&self) -> String {
        self.brief_json().to_string()
    }

    /// All that tells its world from any other. The same town under another name is the same world.
    pub(super) fn identity(&self) -> Value {
        let mut brief = Self { out_crs: Default::default(), ..self.clone() }.brief_json();
        brief
            .as_object_mut()
            .map(|keys| (keys.shift_remove("basemap"), keys.shift_remove("name"), keys.shift_remove("view")));
        brief
    }

    fn brief_json(&self) -> Value {
        let defaults = self.defaults();
        self.json_with(|it| (it.get)(&defaults) != (it.get)(&self.parameters) || it.key == LONGITUDE)
    }

    fn has(&self, parameter: &Parameter) -> bool {
        parameter.key != LONGITUDE || self.names_a_longitude
    }

    pub fn to_json_value(&self) -> Value {
        self.json_with(|_| true)
    }

    fn json_with(&self, is_written: impl Fn(&Parameter) -> bool) -> Value {
        let mut object = Value::Object(self.heading());
        if let Some(linked) = &self.basemap {
            object["basemap"] = linked.name.as_str().into();
            object["basemap_hash"] = linked.map.hash().into();
        }
        let version = self.version();
        for parameter in Parameter::all().iter().filter(|it| it.since <= version && self.has(it) && is_written(it)) {
            let (section, name) = parameter.key.split_once('.').unwrap_or_default();
            object[section][name] = parameter.written((parameter.get)(&self.parameters));
        }
        for (name, tables) in self.lists().into_iter().filter(|(_, tables)| !tables.is_empty()) {
            object[name] = tables.into();
        }
        object
    }

    /// The oldest version of the format that holds it.
    pub fn version(&self) -> i32 {
        let own = &self.parameters;
        let usual = self.defaults();
        let changed = Parameter::all().iter().filter(|it| (it.get)(own) != (it.get)(&usual));
        let keys = changed.chain(self.districts.iter().flat_map(District::settings).map(|(parameter, _)| parameter));
        let is_an_old_pin =
            |mark: &Mark| mark.name.is_none() && mark.as_a_pin().is_some_and(|it| it.purpose != Use::Square);
        let fits_version_1 = !self.names_a_longitude
            && self.name.is_none()
            && self.views.is_empty()
            && self.marks.iter().all(|mark| is_an_old_pin(mark))
            && self.districts.iter().all(|district| district.new_keys().next().is_none());
        let is_new_in_version_3 = |mark: &Mark| {
            mark.subject == Subject::RemovalOfNew
                || !mark.subject.is_built()
                || mark.model.is_some()
                || !mark.holes.is_empty()
                || mark.details != Details::default()
                || mark.subject == Subject::Place(Use::Garden)
        };
        let by_contents = match self.out_crs.0.is_some()
            || self.districts.iter().any(|it| it.newest_keys().next().is_some())
            || self.marks.iter().any(|mark| is_new_in_version_3(mark))
        {
            true => 3,
            false if fits_version_1 => 1,
            false => 2,
        };
        keys.map(|it| it.since).fold(by_contents.max(self.generator as i32), i32::max)
    }

    /// The keys that stand before the parameters.
    fn heading(&self) -> Map<String, Value> {
        let mut heading = table([("version", json!(self.version()))]);
        if self.version() > 1 {
            heading.extend(table([("generator", json!(self.generator))]));
        }
        heading.extend(table(self.name.iter().map(|name| ("name", json!(name)))));
        heading.extend(table(self.out_crs.0.map(|code| ("out_crs", json!(format!("EPSG:{code}"))))));
        heading.extend(table([("base", json!(self.base.name)), ("seed", written_seed(&self.seed))]));
        heading
    }

    fn lists(&self) -> Vec<(&'static str, Vec<Map<String, Value>>)> {
        let of_rank =
            |rank: usize| self.marks.iter().filter(|it| it.subject.rank() == rank).map(|it| it.written()).collect();
        let marks = Subject::TABLES.into_iter().enumerate().map(|(rank, name)| (name, of_rank(rank)));
        let views = ("view", self.views.iter().map(Viewpoint::written).collect());
        let districts = ("district", self.districts.iter().map(District::written).collect());
        [districts].into_iter().chain(marks).chain([views]).collect()
    }
}

fn table<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Map<String, Value> {
    entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

/// JSON's numbers, lists and strings are TOML's too, once the control characters that JSON leaves bare are escaped.
fn toml_value(value: &Value) -> String {
    let escaped = |c: char| if c.is_control() { format!("\\u{:04x}", c as u32) } else { c.to_string() };
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(toml_value).collect::<Vec<String>>().join(", ")),
        Value::Object(entries) => {
            let entries: Vec<String> =
                entries.iter().map(|(key, value)| format!("{key} = {}", toml_value(value))).collect();
            format!("{{ {} }}", entries.join(", "))
        }
        Value::Number(number) => {
            number.as_f64().filter(|_| number.is_f64()).map_or(number.to_string(), |it| it.to_string())
        }
        _ => value.to_string().chars().map(escaped).collect(),
    }
}
