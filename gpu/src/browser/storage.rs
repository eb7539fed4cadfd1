//! The browser's lasting storage. Worlds are in IndexedDB, by way of `storage.js`. The options are in `localStorage`, where a
//! published site finds them too.

use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use wasm_bindgen::prelude::wasm_bindgen;
use web_sys::Storage;

use crate::page::global;

#[wasm_bindgen]
extern "C" {
    /// As `storage.js` makes it.
    type Texts;

    #[wasm_bindgen(method)]
    fn get(this: &Texts, key: &str) -> Option<String>;
    #[wasm_bindgen(method)]
    fn keys(this: &Texts) -> Vec<String>;
    #[wasm_bindgen(method)]
    fn put(this: &Texts, key: &str, text: &str) -> bool;
    #[wasm_bindgen(method)]
    fn remove(this: &Texts, key: &str);
    #[wasm_bindgen(method, setter, js_name = onChange)]
    fn set_on_change(this: &Texts, listener: wasm_bindgen::JsValue);
}

const FULL: &str = "this browser's storage is full, or is not allowed here";

/// A published site has none.
fn texts() -> Option<Texts> {
    Some(global("boroughStorage")).filter(|texts| texts.is_object()).map(JsCast::unchecked_into)
}

pub(super) fn get(key: &str) -> Option<String> {
    texts()?.get(key)
}

pub(super) fn remove(key: &str) {
    texts().inspect(|texts| texts.remove(key));
}

/// All keys that begin so.
pub(super) fn keys(prefix: &str) -> Vec<String> {
    texts().iter().flat_map(Texts::keys).filter(|key| key.starts_with(prefix)).collect()
}

pub(super) fn put(key: &str, text: &str) -> Result<(), String> {
    if texts().is_some_and(|texts| texts.put(key, text)) { Ok(()) } else { Err(FULL.into()) }
}

/// Calls `listener` whenever another tab has written.
pub(super) fn watch(listener: impl Fn() + 'static) {
    if let Some(texts) = texts() {
        texts.set_on_change(Closure::<dyn Fn()>::new(listener).into_js_value());
    }
}

const OPTIONS: &str = "borough/options";

pub(super) fn options() -> Option<String> {
    web_sys::window()?.local_storage().ok()??.get_item(OPTIONS).ok()?
}

pub(super) fn keep_options(text: &str) -> Result<(), String> {
    let storage = web_sys::window().and_then(|window| window.local_storage().ok()?);
    storage.and_then(|storage| storage.set_item(OPTIONS, text).ok()).ok_or_else(|| FULL.into())
}

/// That of this tab alone, which outlasts a reload.
pub(super) fn tab_storage() -> Option<Storage> {
    web_sys::window()?.session_storage().ok()?
}
