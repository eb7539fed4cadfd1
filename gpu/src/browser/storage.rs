//! The browser's lasting storage, which holds only text.

use web_sys::Storage;

pub(super) fn storage() -> Result<Storage, String> {
    web_sys::window()
        .and_then(|window| window.local_storage().ok()?)
        .ok_or_else(|| "this browser allows no storage here".into())
}

/// That of this tab alone, which outlasts a reload.
pub(super) fn tab_storage() -> Option<Storage> {
    web_sys::window()?.session_storage().ok()?
}

pub(super) fn get(key: &str) -> Option<String> {
    storage().ok()?.get_item(key).ok()?
}

pub(super) fn remove(key: &str) {
    drop(storage().map(|storage| storage.remove_item(key)));
}

/// All keys that begin so.
pub(super) fn keys(prefix: &str) -> Vec<String> {
    let Ok(storage) = storage() else { return Vec::new() };
    let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
    keys.filter(|key| key.starts_with(prefix)).collect()
}

pub(super) fn put(key: &str, text: &str) -> Result<(), String> {
    storage()?.set_item(key, text).map_err(|_| "this browser's storage is full".into())
}
