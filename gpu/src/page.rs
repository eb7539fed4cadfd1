//! The web page around the game: its canvas, its pointer and its box for messages.

use wasm_bindgen::{JsCast, JsValue};
use winit::platform::web::WindowAttributesExtWebSys;
use winit::window::WindowAttributes;

pub fn document() -> Option<web_sys::Document> {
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

/// What the page has left for the game under a name.
pub fn global(name: &str) -> JsValue {
    js_sys::Reflect::get(&js_sys::global(), &name.into()).unwrap_or_default()
}

pub fn set_global(name: &str, value: JsValue) {
    drop(js_sys::Reflect::set(&js_sys::global(), &name.into(), &value));
}

/// Calls one of the page's functions, if it has that one.
pub fn call(name: &str, argument: JsValue) {
    drop(global(name).dyn_into::<js_sys::Function>().and_then(|function| function.call1(&JsValue::NULL, &argument)));
}
