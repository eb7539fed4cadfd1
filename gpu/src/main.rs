//! Borough's game, on the desktop and in the browser.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;
mod fault;
mod game;
// Links and notes need no browser, so their tests run with all the others.
#[cfg(all(test, not(target_family = "wasm")))]
#[path = "browser/link.rs"]
mod link;
#[cfg(target_family = "wasm")]
mod page;
#[cfg(all(test, not(target_family = "wasm")))]
#[path = "browser/planner_note.rs"]
mod planner_note;
mod render;

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    desktop::main()
}

#[cfg(target_family = "wasm")]
fn main() {
    browser::main();
}
