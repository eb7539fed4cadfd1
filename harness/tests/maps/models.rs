//! An architect's model, placed as a building.

use serde_json::json;

use crate::map::{Site, assert_near};
use crate::rig::run_in;

/// A red slab of 40 m along x, 10 m along z and 30 m up, whose origin is the middle of its base.
fn with_a_slab(turn: u32) -> Site {
    let corner = |bits: u8| {
        [[-20.0, 20.0], [0.0, 30.0], [-5.0, 5.0_f32]]
            .into_iter()
            .zip([1, 2, 4])
            .map(move |(ends, bit)| ends[usize::from(bits & bit > 0)])
    };
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let corners = faces.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]);
    let bytes: Vec<u8> = corners.flat_map(corner).flat_map(f32::to_le_bytes).collect();
    let model = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0, 1] } }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 36, "type": "VEC3", "min": [-20, 0, -5], "max": [20, 30, 5] }
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "uri": "slab.bin", "byteLength": bytes.len() }],
    });
    let site = Site::empty();
    std::fs::write(site.path().join("slab.bin"), bytes).unwrap();
    site.write("slab.gltf", &model.to_string());
    let building = format!("[[building]]\nmodel = 'slab.gltf'\nat = [0, -40]\nturn_deg = {turn}\nuse = 'home'");
    site.write("a.toml", &format!("version = 3\nbase = 'flat'\n{building}"));
    site
}

#[test]
fn a_model_is_counted_by_its_own_shape() {
    let [slab] = &with_a_slab(30).features("--scenario a.toml", "building")[..] else { panic!("not one building") };
    assert_near(slab["top_m"].clone(), 30.0, 0.01);
    assert_near(slab["floor_area_m2"].as_f64().unwrap() / slab["floors"].as_f64().unwrap(), 400.0, 2.0);
    assert!(slab["dwellings"].as_u64() > Some(20));
}

#[test]
fn a_model_shades_as_the_same_building_does_when_it_is_drawn() {
    let site = with_a_slab(90);
    let outline = "polygon = [[-5, -60], [5, -60], [5, -20], [-5, -20]]\nheight_m = 30\nroof = 'flat'";
    site.write("b.toml", &format!("version = 3\nbase = 'flat'\n[[building]]\n{outline}"));
    let hours =
        |flags: &str| site.result(&format!("sun {flags} --at 0,-60 --radius 40"))["mean_hours"].as_f64().unwrap();
    assert_near(hours("--scenario a.toml"), hours("--scenario b.toml"), 0.15);
    assert!(hours("--scenario a.toml") < hours("--scenario flat") - 1.0);
}

#[test]
fn a_scenario_carries_its_model_without_the_file() {
    let site = with_a_slab(30);
    let before = site.features("--scenario a.toml", "building");
    site.write("b.toml", &run_in(site.path(), "scenario --scenario a.toml").stdout);
    std::fs::remove_file(site.path().join("slab.bin")).unwrap();
    assert_eq!(site.features("--scenario b.toml", "building"), before);
    assert!(site.refusal("measure --scenario a.toml").contains("slab.bin"));
}
