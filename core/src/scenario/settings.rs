//! `KEY=VALUE` for a whole scenario, or for one of its districts.

use super::{Parameter, Scenario, Scope};
use crate::document::{InputError, Node, choose, normalised};

impl Scenario {
    pub(super) fn with_setting(mut self, entry: Node) -> Result<Self, InputError> {
        let Some((_, rest)) = entry.key.split_once('.').filter(|(first, _)| normalised(first) == "district") else {
            return self.with_entry(&entry);
        };
        // A name may have dots in it, and a key has one.
        let (dot, _) =
            rest.rmatch_indices('.').nth(1).ok_or_else(|| InputError::new("expected district.NAME.KEY=VALUE"))?;
        let name = rest[..dot].trim_matches(['"', '\'']);
        let names = || self.districts.iter().map(|district| &*district.name).zip(0..);
        if self.districts.is_empty() {
            return Err(InputError::new("this scenario has no districts"));
        }
        let district: usize =
            names().find(|it| it.0 == name).map_or_else(|| choose("district", name, names()), |it| Ok(it.1))?;
        let setting = read_for_a_district(&Node { key: rest[dot + 1..].into(), ..entry.clone() })?;
        let settings = &mut self.districts[district].settings;
        settings.retain(|(index, _)| *index != setting.0);
        settings.push(setting);
        settings.sort_by_key(|&(index, _)| index);
        Ok(self)
    }

    /// A warning for each district that has its own value of `key`, and so does not follow the scenario's.
    pub fn overriding(&self, key: &str) -> Vec<String> {
        let key = normalised(key);
        let districts = self.districts.iter().filter(|district| district.sets(&key)).map(|district| &district.name);
        let warning = |name: &String| {
            format!(
                "`{key}` changes nothing in district `{name}`, which has its own; set `district.{name}.{key}` for that"
            )
        };
        districts.map(warning).collect()
    }
}

/// An index into [`Parameter::all`], and its value.
pub(super) fn read_for_a_district(entry: &Node) -> Result<(usize, f64), InputError> {
    let (parameter, value) = Parameter::read(entry)?;
    if !matches!(parameter.scope, Scope::Neighbourhood | Scope::Lot) {
        let key = parameter.key;
        return Err(entry.error(format!("`{key}` holds for a whole city or world, so a district cannot set it")));
    }
    Ok((parameter.index(), value))
}
