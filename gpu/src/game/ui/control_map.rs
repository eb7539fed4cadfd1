//! Tells a script where each control lies, by the name that a screen reader would hear.
//!
//! When `BOROUGH_CONTROLS` names a file, that file holds a JSON object from each name to its left, top, right and bottom, in pixels.

use std::path::PathBuf;

use egui::accesskit::{Role, TreeUpdate};
use serde_json::{Map, Value, json};

pub(super) struct ControlMap {
    file: PathBuf,
    written: Map<String, Value>,
}

impl ControlMap {
    /// `None` unless the environment asks for one.
    pub(super) fn if_wanted(context: &egui::Context) -> Option<Self> {
        let file = std::env::var_os("BOROUGH_CONTROLS")?.into();
        context.enable_accesskit();
        Some(Self { file, written: Map::new() })
    }

    /// Writes the file again if any control has come, gone or moved.
    pub(super) fn update(&mut self, tree: &TreeUpdate, pixels_per_point: f64) -> std::io::Result<()> {
        let mut controls = Map::new();
        for (_, node) in tree.nodes.iter().filter(|(_, node)| !node.is_disabled() && node.role() != Role::SpinButton) {
            if let (Some(name), Some(bounds)) = (node.label(), node.bounds()) {
                let edges = [bounds.x0, bounds.y0, bounds.x1, bounds.y1].map(|edge| edge * pixels_per_point);
                controls.insert(name.to_owned(), json!(edges));
            }
        }
        if controls != self.written {
            std::fs::write(&self.file, serde_json::to_vec(&controls)?)?;
            self.written = controls;
        }
        Ok(())
    }
}
