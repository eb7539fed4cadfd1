//! A world as one item of the browser's storage, which is written whole or not at all.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use borough_core::town::scenario::Linked;
use borough_core::{InputError, Save, Scenario, Store};

use super::storage::{get, keys, put, remove, tab_storage, watch};
use super::{planner_note, portraits};
use crate::game::{PLANNER_NOTE, Planner, VIEW_NOTE};
use crate::page::set_global;

const WORLDS: &str = "borough/worlds/";
const SET_ASIDE: &str = "borough/damaged/";
/// For each scenario that was ever in the address bar, the name of its world.
const BOOKMARKS: &str = "borough/scenarios/";
/// In a tab's own storage: each world as the tab left it, without its edits.
const OWN_STATES: &str = "borough/states/";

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

    /// The world that has `scenario` as A or as B, or else one that has had it. Of several, the one that began with it comes
    /// first, then the tab's `own`.
    pub(super) fn holding(scenario: &Scenario, own: Option<String>) -> Option<Self> {
        let with_its_planner = |name: String| {
            let save = Self::named(name.clone()).stored()?.with_basemap(scenario.linked_basemap().cloned());
            Some((name, Planner::of(&save, &save.setup().ok()?.scenario)))
        };
        let bookmarked = get(&format!("{BOOKMARKS}{}", scenario.file_name()));
        let names = [Some(scenario.file_name()), own, bookmarked.clone()].into_iter().flatten().chain(Self::names());
        let mut has_had_it = None;
        for (name, planner) in names.filter_map(with_its_planner) {
            if planner.holds(scenario) {
                return Some(Self::named(name));
            } else if planner.remembers(scenario) || bookmarked.as_ref() == Some(&name) {
                has_had_it.get_or_insert(name);
            }
        }
        has_had_it.map(Self::named)
    }

    /// Lets a bookmark of `scenario` find `world`, however far that has moved on since.
    pub(super) fn bookmark(scenario: &Scenario, world: &str) {
        // Where there is no room, saving says so.
        drop(put(&format!("{BOOKMARKS}{}", scenario.file_name()), world));
    }

    /// Those of all worlds, sorted.
    pub(super) fn names() -> Vec<String> {
        let mut names: Vec<String> = keys(WORLDS).iter().map(|key| key[WORLDS.len()..].to_owned()).collect();
        names.sort();
        names
    }

    pub(super) fn text(&self) -> Option<String> {
        get(&self.key())
    }

    /// With its picture, its bookmarks and any damaged copies.
    pub(super) fn delete(self) {
        let bookmarks = keys(BOOKMARKS).into_iter().filter(|key| get(key).as_ref() == Some(&self.name));
        let damaged = keys(&format!("{SET_ASIDE}{}/", self.name));
        for key in bookmarks.chain(damaged).chain([self.key()]) {
            remove(&key);
        }
        portraits::forget(&[self.name]);
    }

    /// What it holds. A damaged world is set aside, with a notice; but one from a newer release is refused.
    /// After a reload the scenario, the player and the view are this tab's own, whatever another tab has saved since.
    pub(super) fn open(
        &mut self,
        town: Option<Linked>,
        is_a_reload: bool,
        notices: &mut Vec<String>,
    ) -> Result<Option<Save>, InputError> {
        let Some(text) = self.text() else { return Ok(None) };
        let save = Save::from_text(&text).map(|mut save| {
            self.own_state().filter(|_| is_a_reload).inspect(|own| save.merge(own));
            save.with_basemap(town.clone())
        });
        // A world that is given the wrong town is not damaged.
        let needed = save.as_ref().ok().and_then(Save::town_hash);
        let has_its_town = needed.is_none_or(|hash| town.is_some_and(|town| town.map.hash() == hash));
        match save.and_then(|save| save.setup().map(|_| save)) {
            Ok(save) => {
                *self.known() = save.clone();
                Ok(Some(save))
            }
            Err(error) if Save::is_newer(&text) || !has_its_town => Err(error),
            Err(_) => {
                let aside = format!("{SET_ASIDE}{}/{}", self.name, js_sys::Date::now());
                // Removed first, so that there is room for it.
                remove(&self.key());
                put(&aside, &text).or_else(|cause| put(&self.key(), &text).and(Err(cause))).map_err(InputError::new)?;
                notices.push(format!(
                    "The saved world was damaged, so this is a new one. The old one is kept as {aside}."
                ));
                Ok(None)
            }
        }
    }

    pub(super) fn own_state(&self) -> Option<Save> {
        Save::from_text(&tab_storage()?.get_item(&format!("{OWN_STATES}{}", self.name)).ok()??).ok()
    }

    /// Storage has no lock, so another tab may write over what this one has just written. That is then put back.
    pub(super) fn watch(&self) {
        let slot = self.clone();
        watch(move || {
            let Some(mut stored) = slot.stored() else { return };
            if stored.add_missing(&slot.known()) {
                // The next write tries again, and reports any failure.
                drop(put(&slot.key(), &stored.to_text()));
            }
        });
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
        let planner = changes.note(PLANNER_NOTE).map(|own| {
            let [known, stored] = [&*known, &stored].map(|save| save.note(PLANNER_NOTE).unwrap_or_default());
            planner_note::joined(known, own, stored)
        });
        stored.add_missing(&known);
        stored.merge_beside(&known, changes);
        if let Some(note) = planner {
            stored.set_note(PLANNER_NOTE, note);
        }
        let write = || put(&self.key(), &stored.to_text());
        let outcome = write().or_else(|_| {
            // The pictures of worlds give way to what was built in them.
            portraits::forget(&Self::names());
            write()
        });
        set_global("boroughIsUnsaved", outcome.is_err().into());
        outcome.map_err(|cause| format!("{cause}; the menu's Worlds can delete one"))?;
        known.merge(changes);
        let own_state = known.without_edits(VIEW_NOTE).to_text();
        // Without it, a reload merely goes on from where any tab left off.
        drop(tab_storage().map(|tab| tab.set_item(&format!("{OWN_STATES}{}", self.name), &own_state)));
        Ok(())
    }
}
