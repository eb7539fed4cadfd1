//! Numbers, points and labels as every JSON result has them.

use borough_town::layout::Label;
use glam::DVec2;
use serde_json::{Value, json};

pub fn rounded(number: f64, decimals: u32) -> f64 {
    let scale = 10u64.pow(decimals) as f64;
    // Adding zero turns -0 into 0.
    (number * scale).round() / scale + 0.0
}

pub fn point(at: DVec2) -> Value {
    json!([rounded(at.x, 2), rounded(at.y, 2)])
}

/// Adds what a map calls a thing, if it is from one.
pub fn labelled(mut properties: Value, label: &Label) -> Value {
    if *label != Label::default() {
        properties["osm"] = json!(label.osm.map(|id| id.to_string()));
        properties["name"] = json!(label.name);
    }
    if let Some(address) = &label.address {
        properties["address"] = json!(address);
    }
    properties
}
