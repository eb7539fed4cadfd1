//! Buildings that were surveyed in three dimensions.

use serde_json::{Value, json};

use crate::map::{Map, Site, assert_near};

/// Where the maps' origin lies in EPSG:25832.
const ORIGIN: [f64; 2] = [361_181.3, 5_707_326.0];

/// A house of 20 by 10 m on ground at 50 m. Its ridge lies off the middle, 9.3 m up. A box stands for it at a lower level of detail.
fn house() -> (Value, Value) {
    let corners = [[0, 0], [2000, 0], [2000, 1000], [0, 1000]];
    let level = |height: i32| corners.map(|[x, y]| [x, y, height]);
    let vertices = [&level(0)[..], &level(600), &[[0, 300, 930], [2000, 300, 930]]].concat();
    let walls = json!([[[3, 2, 1, 0]], [[0, 1, 5, 4]], [[2, 3, 7, 6]]]);
    let solid = |lod: &str, rest: Value| {
        let faces = [&walls, &rest].map(|it| it.as_array().unwrap().clone()).concat();
        json!({ "type": "Solid", "lod": lod, "boundaries": [faces] })
    };
    let geometry = [
        solid("1.2", json!([[[1, 2, 6, 5]], [[3, 0, 4, 7]], [[4, 5, 6, 7]]])),
        solid("2.2", json!([[[1, 2, 6, 9, 5]], [[3, 0, 4, 8, 7]], [[4, 5, 9, 8]], [[6, 7, 8, 9]]])),
    ];
    (json!({ "house": { "type": "Building", "geometry": geometry } }), json!(vertices))
}

fn document(objects: &Value, vertices: &Value) -> Value {
    json!({
        "type": "CityJSON",
        "version": "2.0",
        "transform": { "scale": [0.01, 0.01, 0.01], "translate": [ORIGIN[0], ORIGIN[1], 50] },
        "metadata": { "referenceSystem": "https://www.opengis.net/def/crs/EPSG/0/25832" },
        "CityObjects": objects,
        "vertices": vertices,
    })
}

fn with_a_survey(site: Site) -> Site {
    let (objects, vertices) = house();
    site.write("a.city.json", &document(&objects, &vertices).to_string());
    let feature = json!({ "type": "CityJSONFeature", "id": "house", "CityObjects": objects, "vertices": vertices });
    site.write("a.city.jsonl", &format!("{}\n{feature}\n", document(&json!({}), &json!([]))));
    site
}

#[test]
fn a_surveyed_ridge_comes_out_where_it_was_at_the_best_level_of_detail() {
    let site = with_a_survey(Site::empty());
    for file in ["a.city.json", "a.city.jsonl"] {
        site.result(&format!("export --basemap {file} --out out.city.json"));
        let city: Value = serde_json::from_str(&site.read("out.city.json")).unwrap();
        let top = city["vertices"].as_array().unwrap().iter().max_by_key(|it| it[2].as_i64()).unwrap();
        let [_, north, altitude] =
            [0, 1, 2].map(|i| top[i].as_f64().unwrap() / 1000.0 + city["transform"]["translate"][i].as_f64().unwrap());
        assert_near(north, ORIGIN[1] + 3.0, 0.02);
        assert_near(altitude, 59.3, 0.02);
    }
}

#[test]
fn a_building_in_both_has_the_surveys_shape_and_the_maps_use_and_counts_once() {
    let map = Map::reaching(200.0).area([1.0, 1.0], [19.0, 12.0], "building=school name=Mill height=30");
    let site = with_a_survey(map.area([60.0, 0.0], [70.0, 10.0], "building=house").saved());
    let buildings = site.features("--basemap map.osm --basemap a.city.json", "building");
    let school = buildings.iter().find(|it| it["name"] == "Mill").unwrap();
    assert_eq!((buildings.len(), &school["use"]), (2, &json!("school")));
    assert_near(school["top_m"].clone(), 9.3, 0.02);
}

#[test]
fn a_survey_that_is_cut_off_is_refused() {
    let site = with_a_survey(Site::empty());
    for file in ["a.city.json", "a.city.jsonl"] {
        site.cut_off(file);
        let message = site.refusal(&format!("import {file} --out a.basemap"));
        assert!(message.contains(file) && message.contains("cut off"), "{message}");
    }
}
