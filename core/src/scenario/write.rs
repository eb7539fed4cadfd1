//! A scenario as TOML for people and as JSON for traces. Both hold every key, so later defaults cannot change them.

use serde_json::{Map, Value, json};

use super::{Area, BasemapName, District, LONGITUDE, Parameter, Scenario, VERSION};

impl Scenario {
    /// The resolved scenario as a commented file that [`Scenario::from_toml`] reads back unchanged.
    pub fn to_toml(&self) -> String {
        let mut lines: Vec<String> =
            self.heading().iter().map(|(key, value)| format!("{key} = {}", toml_value(value))).collect();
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
        let mut heading = "";
        for parameter in Parameter::all().iter().filter(|it| it.since <= self.version() || it.key == LONGITUDE) {
            let (section, name) = parameter.key.split_once('.').unwrap_or_default();
            if std::mem::replace(&mut heading, section) != section {
                lines.push(format!("\n[{section}]"));
            }
            let range = format!("{} {}", parameter.range(), parameter.unit);
            lines.push(format!("# {} ({}).", parameter.help, range.trim_end()));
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
        let mut brief = self.brief_json();
        brief.as_object_mut().map(|keys| keys.shift_remove("basemap"));
        brief
    }

    fn brief_json(&self) -> Value {
        let defaults = self.defaults();
        self.json_with(|it| (it.get)(&defaults) != (it.get)(&self.parameters) || it.key == LONGITUDE)
    }

    fn has(&self, parameter: &Parameter) -> bool {
        parameter.key != LONGITUDE || self.names_a_longitude
    }

    pub(crate) fn to_json_value(&self) -> Value {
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

    /// The oldest version of the format that holds it. What release 1 wrote is still written as it was.
    pub(crate) fn version(&self) -> i32 {
        let (own, usual) = (&self.parameters, self.defaults());
        let changed = Parameter::all().iter().filter(|it| (it.get)(own) != (it.get)(&usual));
        let mut keys =
            changed.chain(self.districts.iter().flat_map(District::settings).map(|(parameter, _)| parameter));
        if self.generator == 1 && !self.names_a_longitude && keys.all(|it| it.since == 1) { 1 } else { VERSION }
    }

    /// The keys that stand before the parameters.
    fn heading(&self) -> Map<String, Value> {
        let mut heading = table([("version", json!(self.version()))]);
        if self.version() > 1 {
            heading.extend(table([("generator", json!(self.generator))]));
        }
        heading.extend(table([("base", json!(self.base.name)), ("seed", self.written_seed())]));
        heading
    }

    fn written_seed(&self) -> Value {
        self.seed.parse::<i64>().map_or_else(|_| self.seed.as_str().into(), Value::from)
    }

    fn lists(&self) -> [(&'static str, Vec<Map<String, Value>>); 2] {
        let places =
            self.places.iter().map(|place| table([("use", json!(place.purpose.name())), ("at", json!(place.at))]));
        [("district", self.districts.iter().map(district_table).collect()), ("place", places.collect())]
    }
}

fn table<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Map<String, Value> {
    entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

fn district_table(district: &District) -> Map<String, Value> {
    let area = match &district.area {
        Area::Disc { centre, radius } => vec![("centre", json!(centre)), ("radius_m", json!(radius))],
        Area::Polygon(corners) => vec![("polygon", json!(corners))],
    };
    let settings = district.settings().map(|(parameter, value)| (parameter.key, parameter.written(value)));
    table([("name", json!(district.name))].into_iter().chain(area).chain(settings))
}

/// JSON's numbers, lists and strings are TOML's too, once the control characters that JSON leaves bare are escaped.
fn toml_value(value: &Value) -> String {
    let escaped = |c: char| if c.is_control() { format!("\\u{:04x}", c as u32) } else { c.to_string() };
    value.to_string().chars().map(escaped).collect()
}
