//! The browser's lasting storage, which holds only text.

use web_sys::Storage;

pub(super) fn storage() -> Result<Storage, String> {
    web_sys::window()
        .and_then(|window| window.local_storage().ok()?)
        .ok_or_else(|| "this browser allows no storage here".into())
}

pub(super) fn put(key: &str, text: &str) -> Result<(), String> {
    storage()?.set_item(key, text).map_err(|_| "this browser's storage is full".into())
}
