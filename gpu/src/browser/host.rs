//! The browser's storage, its downloads and its address bar.

use borough_core::{Player, Scenario};
use image::RgbImage;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, HtmlAnchorElement, Url};
use winit::window::Window;

use super::link::{self, Link};
use super::portraits;
use super::slot::SaveSlot;
use super::storage::{self, tab_storage};
use crate::game::{Contents, Destination, Host, Launch, Options, SavedWorld, View};
use crate::page::{document, set_global, show_message};

/// In bytes. Firefox takes no address of over 1 MB.
const LONGEST_LINK: usize = 1_000_000;
/// In the tab's own storage: the name of its world, and the link that it last showed.
const TAB: [&str; 2] = ["borough/world", "borough/link"];

/// The name of the world that this tab had, and the link that it last wrote itself.
pub(super) fn last_in_this_tab() -> [Option<String>; 2] {
    TAB.map(|key| tab_storage()?.get_item(key).ok()?)
}

/// Without these, a reload is merely taken for a link.
fn remember_in_this_tab(world: &str, link: &str) {
    for (key, text) in TAB.iter().zip([world, link]) {
        drop(tab_storage().map(|it| it.set_item(key, text)));
    }
}

pub(super) struct Browser {
    world: String,
    link: String,
    news: Option<String>,
    /// The scenario that was last in the link.
    linked: Option<Scenario>,
    /// The last scenario that did not fit into a link.
    too_long: Option<Scenario>,
    /// Whether the page is about to load another world, whose link must then stay.
    is_leaving: bool,
    is_a_visit: bool,
    /// Whether the page's cover has been taken off.
    is_uncovered: bool,
}

impl Browser {
    pub(super) fn new(world: String) -> Self {
        Self {
            world,
            link: String::new(),
            news: None,
            linked: None,
            too_long: None,
            is_leaving: false,
            is_a_visit: false,
            is_uncovered: false,
        }
    }

    pub(super) fn for_a_visitor() -> Self {
        Self { is_a_visit: true, ..Self::new(String::new()) }
    }
}

impl Host for Browser {
    fn keep_options(&mut self, text: String) {
        if !self.is_a_visit {
            self.news = storage::keep_options(&text).err().map(|cause| format!("The options are not kept: {cause}."));
        }
    }

    fn deliver(&mut self, what: &'static str, extension: &'static str, contents: Contents) {
        let name = format!("borough.{extension}");
        let is_done = contents().is_ok_and(|bytes| download(&name, &bytes).is_some());
        self.news =
            Some(if is_done { format!("downloading {what} as {name}") } else { format!("cannot download {what}") });
    }

    fn worlds(&self) -> Vec<SavedWorld> {
        let describe = |name: String| {
            let save = SaveSlot::named(name.clone()).stored().unwrap_or_default();
            SavedWorld { picture: portraits::of(&name), is_current: name == self.world, ..SavedWorld::new(name, &save) }
        };
        let mut worlds: Vec<SavedWorld> = SaveSlot::names().into_iter().map(describe).collect();
        worlds.sort_by_key(|world| !world.is_current);
        worlds
    }

    fn delete_world(&mut self, name: &str) -> Result<(), String> {
        SaveSlot::named(name.into()).delete();
        Ok(())
    }

    fn keep_picture(&mut self, picture: RgbImage) {
        portraits::keep(&self.world, &picture);
    }

    fn real_places(&self) -> &'static str {
        "A .basemap beside this page; or drop any map on the page"
    }

    fn travel(&mut self, to: Destination, _: &Options) {
        let mut link = form_urlencoded::Serializer::new(String::new());
        let mut saved = None;
        match to {
            Destination::Saved(name) => {
                let save = SaveSlot::named(name.clone()).stored().unwrap_or_default();
                link.extend_pairs(save.town().map(|town| ("basemap", town)));
                link.extend_pairs(save.town_hash().map(|hash| ("basemap_hash", hash)));
                link.append_pair("version", &link::VERSION.to_string());
                saved = Some(name);
            }
            Destination::Generated { preset, seed } => {
                link.extend_pairs([("scenario", preset), ("seed", &seed), ("version", &link::VERSION.to_string())]);
                link.append_pair("generator", &borough_core::GENERATOR_VERSION.to_string());
            }
            Destination::Real(file) => _ = link.append_pair("basemap", &file),
        }
        let link = format!("#{}", link.finish());
        // A saved world is opened as if the tab had had it, and were reloaded.
        saved.inspect(|world| remember_in_this_tab(world, &link));
        if let Some(window) = web_sys::window() {
            drop(window.history().and_then(|history| history.push_state_with_url(&JsValue::NULL, "", Some(&link))));
            self.is_leaving = window.location().reload().is_ok();
        }
    }

    fn arrival(&mut self) -> Option<Result<Launch, String>> {
        None
    }

    fn news(&mut self) -> Option<String> {
        self.news.take()
    }

    fn show_status(&mut self, _: &Window, status: &str) {
        match document() {
            // A published site has a title of its own.
            Some(page) if self.is_a_visit => {
                drop(page.document_element().map(|it| it.set_attribute("data-status", status)))
            }
            Some(page) => page.set_title(status),
            None => {}
        }
    }

    fn follow(&mut self, scenario: &Scenario, player: &Player, view: View) {
        if !std::mem::replace(&mut self.is_uncovered, true) {
            show_message("");
            // The importer places a dropped drawing by these.
            let place = serde_json::json!({ "origin": scenario.origin(), "grid": scenario.out_crs() });
            set_global("boroughPlace", place.to_string().into());
        }
        if self.is_leaving || self.is_a_visit || self.too_long.as_ref() == Some(scenario) {
            return;
        }
        let link = Link::write(scenario, player, view);
        if link.len() > LONGEST_LINK {
            self.too_long = Some(scenario.clone());
            self.news = Some(
                "This drawing is too large for a link, which still shows an earlier one. Share it with Save to a file."
                    .into(),
            );
            return;
        }
        if self.linked.as_ref() != Some(scenario) {
            SaveSlot::bookmark(scenario, &self.world);
            self.linked = Some(scenario.clone());
        }
        let history = web_sys::window().and_then(|window| window.history().ok());
        if link != self.link
            && history.is_some_and(|it| it.replace_state_with_url(&JsValue::NULL, "", Some(&link)).is_ok())
        {
            remember_in_this_tab(&self.world, &link);
            self.link = link;
        }
    }
}

fn download(name: &str, bytes: &[u8]) -> Option<()> {
    let blob = Blob::new_with_u8_array_sequence(&js_sys::Array::of1(&js_sys::Uint8Array::from(bytes))).ok()?;
    let url = Url::create_object_url_with_blob(&blob).ok()?;
    let anchor = document()?.create_element("a").ok()?;
    let anchor: HtmlAnchorElement = anchor.dyn_into().ok()?;
    anchor.set_href(&url);
    anchor.set_download(name);
    anchor.click();
    Url::revoke_object_url(&url).ok()
}
