//! A world as one item of the browser's storage, which is written whole or not at all.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use borough_core::town::scenario::Linked;
use borough_core::{InputError, Save, Scenario, Store};
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;

use super::portraits;
use super::storage::{put, storage};
use crate::game::Planner;

const WORLDS: &str = "borough/worlds/";
const SET_ASIDE: &str = "borough/damaged/";

#[derive(Clone)]
pub(super) struct SaveSlot {
    pub(super) name: String,
    /// What this tab has read and written. Another tab may have written more.
    known: Arc<Mutex<Save>>,
}

impl SaveSlot {
    pub(super) fn named(name: String) -> Self {
        Self { name, known: Arc::default() }
    }

    /// The world that has `scenario` as A or as B. Of several, the tab's `own` comes first, then the one that began with it.
    pub(super) fn holding(scenario: &Scenario, own: Option<String>) -> Option<Self> {
        let holds = |slot: &Self| {
            let save = slot.stored()?.with_basemap(scenario.linked_basemap().cloned());
            Some(Planner::of(&save, &save.setup().ok()?.scenario).holds(scenario))
        };
        let names = own.into_iter().chain([scenario.file_name()]).chain(Self::names());
        names.map(Self::named).find(|slot| holds(slot) == Some(true))
    }

    /// Those of all worlds, sorted.
    pub(super) fn names() -> Vec<String> {
        let Ok(storage) = storage() else { return Vec::new() };
        let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
        let mut names: Vec<String> = keys.filter_map(|key| Some(key.strip_prefix(WORLDS)?.to_owned())).collect();
        names.sort();
        names
    }

    pub(super) fn text(&self) -> Option<String> {
        storage().ok()?.get_item(&self.key()).ok()?
    }

    /// What it holds. A damaged world is set aside, with a notice; but one from a newer release is refused.
    pub(super) fn open(&mut self, town: Option<Linked>, notices: &mut Vec<String>) -> Result<Option<Save>, InputError> {
        let Some(text) = self.text() else { return Ok(None) };
        let save = Save::from_text(&text).map(|save| save.with_basemap(town));
        match save.and_then(|save| save.setup().map(|_| save)) {
            Ok(save) => {
                *self.known() = save.clone();
                Ok(Some(save))
            }
            Err(error) if Save::is_newer(&text) => Err(error),
            Err(_) => {
                let aside = format!("{SET_ASIDE}{}/{}", self.name, js_sys::Date::now());
                // Removed first, so that there is room for it.
                drop(storage().map(|storage| storage.remove_item(&self.key())));
                put(&aside, &text).or_else(|cause| put(&self.key(), &text).and(Err(cause))).map_err(InputError::new)?;
                notices.push(format!(
                    "The saved world was damaged, so this is a new one. The old one is kept as {aside}."
                ));
                Ok(None)
            }
        }
    }

    /// Storage has no lock, so another tab may write over what this one has just written. That is then put back.
    pub(super) fn watch(&self) {
        let slot = self.clone();
        let mend = Closure::<dyn Fn()>::new(move || {
            let Some(mut stored) = slot.stored() else { return };
            if stored.add_missing(&slot.known()) {
                // The next write tries again, and reports any failure.
                drop(put(&slot.key(), &stored.to_text()));
            }
        });
        web_sys::window().inspect(|window| window.set_onstorage(Some(mend.into_js_value().unchecked_ref())));
    }

    pub(super) fn stored(&self) -> Option<Save> {
        Save::from_text(&self.text()?).ok()
    }

    fn known(&self) -> MutexGuard<'_, Save> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn key(&self) -> String {
        format!("{WORLDS}{}", self.name)
    }
}

impl Store for SaveSlot {
    fn write(&mut self, changes: &Save) -> Result<(), String> {
        let mut known = self.known();
        let mut stored = self.stored().unwrap_or_else(|| known.clone());
        stored.add_missing(&known);
        stored.merge_beside(&known, changes);
        // The pictures of worlds give way to what was built in them.
        let write = || put(&self.key(), &stored.to_text());
        write().or_else(|_| portraits::forget(&Self::names()).and_then(|()| write())).map(|()| known.merge(changes))
    }
}
