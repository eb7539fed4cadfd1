//! Why the game cannot go on.

use std::fmt::Display;

/// What works where a window or an adapter does not.
pub const WITHOUT_GRAPHICS: &str = "`borough-tui` shows the same world in a terminal, with no graphics at all.";

/// A message for the player.
#[derive(Debug)]
pub struct Fault(pub String);

impl Fault {
    pub fn lost_window() -> Self {
        Self("the window has been lost.".into())
    }

    pub fn no_adapter(cause: impl Display) -> Self {
        let remedy = if cfg!(target_family = "wasm") {
            "Borough needs a browser with WebGPU or WebGL2.".to_owned()
        } else if cfg!(any(windows, target_os = "macos")) {
            format!("Update the system and its graphics driver.\n{WITHOUT_GRAPHICS}")
        } else {
            format!(
                "Install your GPU's Vulkan driver, or Mesa's software one: on Debian or Ubuntu, \
                 `apt install mesa-vulkan-drivers libvulkan1`.\n{WITHOUT_GRAPHICS}"
            )
        };
        Self(format!("no graphics adapter can be used ({cause}).\n{remedy}"))
    }
}

#[cfg(not(target_family = "wasm"))]
impl From<Fault> for borough_core::cli::Failure {
    fn from(fault: Fault) -> Self {
        Self::Work(fault.0)
    }
}
