//! The real town that the page has found, which is read through one of the page's sources.

use std::cell::RefCell;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use borough_core::InputError;
use borough_core::space::Bounds;
use borough_core::town::basemap::{Basemap, Storage};
use borough_core::town::scenario::Linked;
use wasm_bindgen::prelude::wasm_bindgen;
use wasm_bindgen::{JsCast, JsValue};

use crate::page::global;

#[wasm_bindgen]
extern "C" {
    /// As `loading.js` makes them.
    type Source;

    #[wasm_bindgen(method, getter, js_name = size)]
    fn length(this: &Source) -> f64;
    #[wasm_bindgen(method, getter, js_name = isWhole)]
    fn is_whole(this: &Source) -> Option<bool>;
    #[wasm_bindgen(method, js_name = has)]
    fn has_between(this: &Source, start: f64, end: f64) -> bool;
    #[wasm_bindgen(method, catch, js_name = read)]
    fn read_between(this: &Source, start: f64, end: f64) -> Result<Vec<u8>, JsValue>;
}

impl Storage for Source {
    fn size(&self) -> u64 {
        self.length() as u64
    }

    fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let failure = |error: JsValue| {
            io::Error::other(error.as_string().unwrap_or_else(|| "the server cannot be reached".into()))
        };
        self.read_between(range.start as f64, range.end as f64).map_err(failure)
    }

    fn has(&self, range: Range<u64>) -> bool {
        self.has_between(range.start as f64, range.end as f64)
    }
}

/// The one that the page has left in `boroughTown`.
pub(super) fn found() -> Result<Option<Linked>, InputError> {
    let field = |key: &str| js_sys::Reflect::get(&global("boroughTown"), &key.into()).ok();
    let Some((name, source)) = field("name").and_then(|name| name.as_string()).zip(field("source")) else {
        return Ok(None);
    };
    let map = open(&source).map_err(|error| error.within(&name))?;
    Ok(Some(Linked::to_file(map, name.as_ref())))
}

/// Whether all is here that the choice of a first view reads. If not, this starts to fetch it.
pub(super) fn can_start_in(town: &Basemap) -> bool {
    town.has(Bounds::around(town.heart(), Basemap::HEART_REACH))
}

/// The last one is kept, since the town that the page has checked is the one that the game then opens.
pub(super) fn open(source: &JsValue) -> Result<Arc<Basemap>, InputError> {
    thread_local!(static LAST: RefCell<Option<(JsValue, Arc<Basemap>)>> = const { RefCell::new(None) });
    LAST.with_borrow_mut(|last| match last {
        Some((checked, town)) if checked == source => Ok(town.clone()),
        _ => {
            let own: Arc<Source> = Arc::new(source.clone().unchecked_into());
            let town = Basemap::open_from(own.clone(), "the town")?;
            let town = if own.is_whole() == Some(true) { town.checked()? } else { town };
            Ok(last.insert((source.clone(), town.into())).1.clone())
        }
    })
}
