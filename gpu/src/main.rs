//! Borough's game, on the desktop and in the browser.

#[cfg(not(target_family = "wasm"))]
mod desktop;
mod fault;
mod game;
mod render;

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    desktop::main()
}
