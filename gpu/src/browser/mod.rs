//! The game in a web page. `web/site` has that page and its scripts.

mod host;
mod link;
mod planner_note;
mod portraits;
mod slot;
mod storage;
mod town;

use borough_core::town::scenario::Linked;
use borough_core::{InputError, Scenario, Setup};
use host::Browser;
use link::Link;
use slot::SaveSlot;
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use winit::event_loop::{EventLoop, EventLoopProxy};
use winit::platform::web::EventLoopExtWebSys;

use crate::game::{Launch, Options, Planner, Program, Signal, Visit, new_game};
use crate::page::{call, global, set_global, show_message};

pub fn main() {
    std::panic::set_hook(Box::new(|panic| match panic.payload().downcast_ref::<InputError>() {
        Some(error) => show_message(&format!("{error}. Reload to play on.")),
        None => show_message(&format!("Borough has stopped: {panic}")),
    }));
    // The page first finds the town, and asks the game which copies are whole.
    match global("boroughPrepare").dyn_into::<js_sys::Function>() {
        Ok(prepare) => {
            let hash_of = Closure::<dyn Fn(JsValue) -> Result<String, String>>::new(|source: JsValue| {
                town::open(&source).map(|town| town.hash()).map_err(|error| error.to_string())
            });
            drop(prepare.call2(&JsValue::NULL, &hash_of.into_js_value(), &Closure::once_into_js(start)));
        }
        Err(_) => start(),
    }
}

fn start() {
    /// Milliseconds between two looks at what has been fetched.
    const PATIENCE: i32 = 30;
    if let (Ok(Some(town)), Some(window)) = (town::found(), web_sys::window())
        && !town::can_start_in(&town.map)
    {
        let again = Closure::once_into_js(start);
        return drop(window.set_timeout_with_callback_and_timeout_and_arguments_0(again.unchecked_ref(), PATIENCE));
    }
    let launch = match global("boroughVisit").as_string() {
        Some(scenario) => visit(&scenario),
        None => launch(),
    };
    match (launch, EventLoop::with_user_event().build()) {
        (Ok(mut launch), Ok(event_loop)) => {
            launch.has_touch = global("boroughHasTouch").is_truthy();
            listen(event_loop.create_proxy(), launch.setup.scenario.linked_basemap().cloned());
            let program = Program::new(launch, event_loop.create_proxy());
            event_loop.spawn_app(program);
            call("boroughHasStarted", JsValue::NULL);
        }
        (Err(error), _) => show_message(&error.to_string()),
        (_, Err(error)) => show_message(&error.to_string()),
    }
}

fn scenario_in(town: Option<&Linked>, json: &str) -> Result<Scenario, InputError> {
    Scenario::from_json_with(json, &|_| town.cloned().ok_or_else(|| InputError::new("this site lacks its basemap")))
}

/// A published site stores nothing, and leaves the address alone.
fn visit(scenario: &str) -> Result<Launch, InputError> {
    let setup = Setup::new(scenario_in(town::found()?.as_ref(), scenario)?);
    let options = storage::options().and_then(|text| Options::read(&text).ok()).unwrap_or_default();
    Ok(Launch { visit: Some(Vec::new()), ..Launch::new(setup, options, Browser::for_a_visitor()) })
}

/// Lets the page call `boroughSignal(kind, text)`.
fn listen(proxy: EventLoopProxy<Signal>, town: Option<Linked>) {
    let send = Closure::<dyn Fn(String, Option<String>)>::new(move |kind: String, text: Option<String>| {
        let text = text.unwrap_or_default();
        let signal = match &*kind {
            "lost" => Signal::LostGraphics,
            "paste" => Signal::Typed(egui::Event::Paste(text)),
            "type" => Signal::Typed(egui::Event::Text(text)),
            "key" => {
                return egui::Key::from_name(&text)
                    .into_iter()
                    .flat_map(strokes_of)
                    .for_each(|it| drop(proxy.send_event(it)));
            }
            "notice" => Signal::Notice(text),
            "draw" => Signal::Drawn(text),
            "show" => match scenario_in(town.as_ref(), &text) {
                Ok(scenario) => Signal::Visit(Visit::Show(scenario.into())),
                Err(error) => return show_message(&error.to_string()),
            },
            verb => Visit::read(verb, &text).map_or(Signal::Save, Signal::Visit),
        };
        drop(proxy.send_event(signal));
    });
    set_global("boroughSignal", send.into_js_value());
}

/// A key going down, and up again.
fn strokes_of(key: egui::Key) -> [Signal; 2] {
    let modifiers = egui::Modifiers::NONE;
    [true, false]
        .map(|pressed| Signal::Typed(egui::Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }))
}

/// A reload goes on in the world that the tab had. A link shows the scenario that it names, in the world that has it; a
/// link that names none goes on in the default world, or in its town's.
fn launch() -> Result<Launch, InputError> {
    let fragment = web_sys::window().and_then(|window| window.location().hash().ok()).unwrap_or_default();
    let town = town::found()?;
    let mut link = Link::read(&fragment, town.as_ref()).map_err(|error| error.within("This link cannot be opened"))?;
    let is_kept = |scenario: &Scenario| SaveSlot::named(scenario.file_name()).text().is_some();
    if link.is_open && !is_kept(&link.scenario) {
        let older = link.scenario.in_older_generators().find(is_kept);
        link.scenario = older.unwrap_or(link.scenario);
    }
    let [own_world, own_link] = host::last_in_this_tab();
    let is_a_reload = own_link.as_deref() == Some(&*fragment);
    let slot = match own_world {
        Some(name) if is_a_reload => Some(SaveSlot::named(name)),
        own => link.names_a_scenario.then(|| SaveSlot::holding(&link.scenario, own)).flatten(),
    };
    let mut slot = slot.unwrap_or_else(|| SaveSlot::named(link.scenario.file_name()));
    let mut notices = Vec::new();
    let in_storage = |error: InputError| error.within("This browser's storage");
    let stored = slot.open(town, is_a_reload, &mut notices).map_err(in_storage)?;
    let setup = match &stored {
        Some(save) => {
            let setup = save.setup().map_err(in_storage)?;
            let scenario = match is_a_reload {
                true if slot.own_state().is_some() => setup.scenario.clone(),
                false if link.names_a_scenario => link.scenario.clone().into(),
                _ => Planner::of(save, &setup.scenario).current().clone(),
            };
            let setup = setup.with_scenario(scenario);
            if is_a_reload { setup } else { link.applied_to(setup) }
        }
        None => link.applied_to(new_game(Setup::new(link.scenario.clone()))),
    };
    let options = storage::options().map(|text| Options::read(&text)).transpose();
    notices.extend(options.clone().err().map(|error| format!("The stored options are left unused: {error}")));
    if !link.ignored.is_empty() {
        notices.push(format!("These parts of the link mean nothing here: {}", link.ignored.join(", ")));
    }
    notices.extend(global("boroughNotes").as_string().iter().flat_map(|notes| notes.lines()).map(str::to_owned));
    let mut launch = Launch::new(setup, options.ok().flatten().unwrap_or_default(), Browser::new(slot.name.clone()));
    launch.notices = notices;
    if let Some(save) = &stored {
        launch.resume(save);
    }
    if !is_a_reload || stored.is_none() {
        launch.view = link.view(launch.view);
    }
    slot.watch();
    launch.store = Some((Box::new(slot), stored));
    Ok(launch)
}
