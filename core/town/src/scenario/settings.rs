//! `KEY=VALUE` for a whole scenario, or for one of its districts.

use borough_space::document::{InputError, Node, choose, normalised};

use super::district::{NEW_KEYS, newest_keys};
use super::{Parameter, Scenario, Scope};

impl Scenario {
    pub(super) fn with_setting(mut self, entry: Node) -> Result<Self, InputError> {
        let Some((_, rest)) = entry.key.split_once('.').filter(|(first, _)| normalised(first) == "district") else {
            return self.with_entry(&entry);
        };
        // A name may have dots in it, and a parameter's key has one.
        let has_one_word = |last: &str| NEW_KEYS.contains(&last) || newest_keys().contains(&last);
        let is_own = rest.rsplit('.').next().is_some_and(|last| has_one_word(&normalised(last)));
        let dot = rest.rmatch_indices('.').nth(usize::from(!is_own));
        let (dot, _) = dot.ok_or_else(|| InputError::new("expected district.NAME.KEY=VALUE"))?;
        let name = rest[..dot].trim_matches(['"', '\'']);
        let names = || self.districts.iter().map(|district| &*district.name).zip(0..);
        if self.districts.is_empty() {
            return Err(InputError::new("this scenario has no districts"));
        }
        let district: usize =
            names().find(|it| it.0 == name).map_or_else(|| choose("district", name, names()), |it| Ok(it.1))?;
        self.districts[district].set(&Node { key: rest[dot + 1..].into(), ..entry.clone() })?;
        Ok(self)
    }

    /// Why `KEY=VALUE` is wrong in itself, if it is. It may still be at odds with another key.
    pub fn refusal_of(self, setting: &str) -> Option<InputError> {
        Node::from_assignment(setting).and_then(|entry| self.with_setting(entry)).err()
    }

    /// Whether a district may have its own value of a key.
    pub fn is_a_key_of_districts(key: &str) -> bool {
        let key = normalised(key);
        let is_local = |it: &Parameter| it.key == key && matches!(it.scope, Scope::Neighbourhood | Scope::Lot);
        NEW_KEYS.contains(&&*key) || newest_keys().contains(&&*key) || Parameter::all().iter().any(is_local)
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
