//! Outlives a panic, so that the world can still be saved.
//!
//! winit panics where a library of X11 or Wayland is missing, and where its window is destroyed from outside. Neither is
//! a bug to report, so those panics print nothing. All others do.

use std::panic::{AssertUnwindSafe, catch_unwind, set_hook, take_hook};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub struct Crash {
    pub message: String,
    pub is_in_winit: bool,
}

pub fn catching<T>(work: impl FnOnce() -> T) -> Result<T, Crash> {
    let report = Arc::new(take_hook());
    let is_in_winit = Arc::<AtomicBool>::default();
    let usual = report.clone();
    let seen = is_in_winit.clone();
    set_hook(Box::new(move |panic| {
        if panic.location().is_some_and(|place| place.file().contains("winit")) {
            seen.store(true, Ordering::Relaxed);
        } else {
            usual(panic);
        }
    }));
    let outcome = catch_unwind(AssertUnwindSafe(work));
    set_hook(Box::new(move |panic| report(panic)));
    outcome.map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Crash { message: message.unwrap_or("a panic").into(), is_in_winit: is_in_winit.load(Ordering::Relaxed) }
    })
}
