//! The game in a web page. `web/index.html` has the canvas and the box for messages.

mod host;
mod link;

use borough_core::internal::{Basemap, Linked};
use borough_core::{InputError, Save, Scenario, Setup};
use host::{Browser, Shelf};
use link::Link;
use wasm_bindgen::JsCast;
use winit::event_loop::EventLoop;
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::WindowAttributes;

use crate::game::{Launch, Options, Program, new_game};

pub fn main() {
    std::panic::set_hook(Box::new(|panic| show_message(&format!("Borough has stopped: {panic}"))));
    match (launch(), EventLoop::with_user_event().build()) {
        (Ok(launch), Ok(event_loop)) => {
            let program = Program::new(launch, event_loop.create_proxy());
            event_loop.spawn_app(program);
        }
        (Err(error), _) => show_message(&error.to_string()),
        (_, Err(error)) => show_message(&error.to_string()),
    }
}

/// A reload goes on in the world that the tab had, whatever the planner has changed since. A link opens the world of its
/// scenario, as `--scenario` does on a desktop.
fn launch() -> Result<Launch, InputError> {
    let fragment = web_sys::window().and_then(|window| window.location().hash().ok()).unwrap_or_default();
    let town = town()?;
    let mut link = Link::read(&fragment, town.as_ref()).map_err(|error| error.within("This link cannot be opened"))?;
    let is_kept = |scenario: &Scenario| Shelf::named(scenario.file_name()).text().is_some();
    if link.is_open && !is_kept(&link.scenario) {
        link.scenario = link.scenario.clone().with_generator(1).ok().filter(is_kept).unwrap_or(link.scenario);
    }
    let reloaded = host::world_of_this_tab(&fragment);
    let shelf = Shelf::named(reloaded.clone().unwrap_or_else(|| link.scenario.file_name()));
    let in_storage = |error: InputError| error.within("This browser's storage");
    let stored = shelf.text().map(|text| Save::from_text(&text)).transpose().map_err(in_storage)?;
    let stored = stored.map(|save| save.with_basemap(town));
    let setup = match &stored {
        Some(save) if reloaded.is_some() => save.setup().map_err(in_storage)?,
        Some(save) => link.applied_to(save.setup().map_err(in_storage)?),
        None => link.applied_to(new_game(Setup::new(link.scenario.clone()))),
    };
    let options = host::stored_options().map(|text| Options::read(&text)).transpose();
    let mut launch = Launch::new(setup, options.clone().ok().flatten().unwrap_or_default(), Browser::new(&shelf));
    launch.notices.extend(stored.as_ref().and_then(Save::warning));
    launch.notices.extend(options.err().map(|error| format!("The stored options are left unused: {error}")));
    launch.moment = link.moment;
    launch.store = Some((Box::new(shelf.holding(stored.clone())), stored));
    Ok(launch)
}

/// The basemap that the page has fetched or found stored, and left in `boroughTown`.
fn town() -> Result<Option<Linked>, InputError> {
    let field = |key: &str| {
        let town = js_sys::Reflect::get(&js_sys::global(), &"boroughTown".into()).ok()?;
        js_sys::Reflect::get(&town, &key.into()).ok()
    };
    let Some((name, bytes)) = field("name").and_then(|name| name.as_string()).zip(field("bytes")) else {
        return Ok(None);
    };
    let map = Basemap::open(js_sys::Uint8Array::new(&bytes).to_vec()).map_err(|error| error.within(&name))?;
    Ok(Some(Linked::to_file(map.into(), name.as_ref())))
}

fn document() -> Option<web_sys::Document> {
    web_sys::window()?.document()
}

pub fn on_the_canvas(attributes: WindowAttributes) -> WindowAttributes {
    let canvas = document().and_then(|document| document.get_element_by_id("game")?.dyn_into().ok());
    attributes.with_canvas(canvas)
}

pub fn has_pointer_lock() -> bool {
    document().is_some_and(|document| document.pointer_lock_element().is_some())
}

/// Covers the game with a message, which stays text whatever is in it. An empty one uncovers it.
pub fn show_message(text: &str) {
    let element = |id: &str| document()?.get_element_by_id(id);
    if let Some((cover, message)) = element("cover").zip(element("message")) {
        message.set_text_content(Some(text));
        cover.set_class_name(if text.is_empty() { "gone" } else { "stopped" });
    }
}
