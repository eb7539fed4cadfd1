//! A planner's own layers on the British grid, as GDAL writes them: three buildings, a street and a site's boundary.

use serde_json::{Value, json};

use crate::map::{Site, assert_near};
use crate::rig::root;

/// The corners of the boundary in `site.geojson`.
const BOUNDARY: [[f64; 2]; 4] =
    [[330_979.75, 186_889.5], [331_130.75, 186_899.9], [331_120.3, 186_989.1], [330_989.4, 186_987.8]];

fn layers() -> Site {
    let site = Site::empty();
    for file in std::fs::read_dir(root().join("snapshots/layers")).unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), site.path().join(file.file_name())).unwrap();
    }
    site
}

/// The name, height and floor area of each building, by name.
fn buildings(site: &Site, flags: &str) -> Vec<Value> {
    let mut all = site.features(flags, "building");
    all.sort_by_key(|it| it["name"].to_string());
    all.iter().map(|it| json!([it["name"], it["top_m"], it["floor_area_m2"].as_f64().unwrap().round()])).collect()
}

#[test]
fn every_format_gives_the_same_town_without_flags() {
    let site = layers();
    // The court is a hole in five floors, and the pair is one building in two pieces.
    let wanted = [json!(["Café", 9.0, 240.0]), json!(["Court", 15.0, 6002.0]), json!(["Pair", 6.0, 200.0])];
    for files in ["town.zip", "town.gpkg", "buildings.fgb roads.fgb", "buildings.geojson roads.geojson"] {
        let summary = site.result(&format!("import {files} --out town.basemap"));
        assert_eq!([&summary["streets"], &summary["crs"]], [&json!(1), &json!("EPSG:27700")], "{files}");
        assert_eq!([&summary["columns"][0]["holds"], &summary["columns"][0]["column"]], ["height", "HEIGHT"]);
        assert_eq!(buildings(&site, "--basemap town.basemap"), wanted, "{files}");
    }
}

#[test]
fn one_layer_of_several_is_taken_by_name() {
    let site = layers();
    assert_eq!(site.result("import town.gpkg --source-layer BUILDINGS --out a.basemap")["streets"], 0);
    assert!(site.refusal("import town.gpkg --source-layer road --out a.basemap").contains("did you mean `roads`"));
}

#[test]
fn a_file_that_is_cut_off_is_refused_by_name() {
    let cases = [("town.zip", "town.zip"), ("town.gpkg", "town.gpkg"), ("buildings.fgb", "buildings.fgb")];
    for (cut, file) in cases.into_iter().chain([("buildings.shp", "buildings.shp"), ("buildings.dbf", "buildings.shp")])
    {
        let site = layers();
        site.cut_off(cut);
        let message = site.refusal(&format!("import {file} --out a.basemap"));
        assert!(message.contains(cut) && message.contains("cut off"), "{message}");
        assert!(!site.path().join("a.basemap").exists());
    }
}

#[test]
fn a_missing_sidecar_is_named_and_a_flag_stands_in_for_the_grid() {
    let site = layers();
    let placed = site.result("import buildings.shp --out a.basemap")["origin"].clone();
    std::fs::remove_file(site.path().join("buildings.prj")).unwrap();
    assert!(site.refusal("import buildings.shp --out a.basemap").contains("buildings.prj, which holds"));
    assert_eq!(site.result("import buildings.shp --crs EPSG:27700 --out a.basemap")["origin"], placed);
    std::fs::remove_file(site.path().join("buildings.dbf")).unwrap();
    assert!(site.refusal("import buildings.shp --crs EPSG:27700 --out a.basemap").contains("buildings.dbf, which"));
}

#[test]
fn other_formats_are_refused_with_what_converts_them() {
    let site = layers();
    let city_gml = r#"<core:CityModel xmlns:core="http://www.opengis.net/citygml/2.0"/>"#;
    let cases = [("PAR1....PAR1", "ogr2ogr"), ("ISO-10303-21;", "IfcConvert"), ("AC1032\0\0\0", "dwg2dxf")];
    for (text, converter) in cases.into_iter().chain([(city_gml, "citygml-tools")]) {
        site.write("unnamed", text);
        assert!(site.refusal("import unnamed --out a.basemap").contains(converter), "{converter}");
    }
    assert!(site.refusal("import site.geojson --out a.basemap").contains("as its `drawing`"));
}

/// The numbers under one group code, within the first entity on a layer.
fn numbers_in_dxf(text: &str, layer: &str, code: &str) -> Vec<f64> {
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let pairs = lines.chunks(2).skip_while(|pair| *pair != ["8", layer]).take_while(|pair| pair[0] != "0");
    pairs.filter(|pair| pair[0] == code).map(|pair| pair[1].parse().unwrap()).collect()
}

#[test]
fn a_boundary_comes_out_where_it_went_in() {
    let site = layers();
    for drawing in ["site.dxf", "site.geojson"] {
        site.write("a.toml", &format!("version = 3\nbasemap = 'town.gpkg'\ndrawing = '{drawing}'"));
        site.result("export --scenario a.toml --district site --out a.dxf");
        let [east, north] = ["10", "20"].map(|code| numbers_in_dxf(&site.read("a.dxf"), "DISTRICTS", code));
        assert_eq!(east.len(), 4);
        for [x, y] in BOUNDARY {
            let distances = east.iter().zip(&north).map(|(east, north)| (east - x).hypot(north - y));
            assert_near(distances.fold(f64::MAX, f64::min), 0.0, 0.01);
        }
    }
}

#[test]
fn an_exported_geopackage_is_read_as_the_same_town_on_the_grid_that_was_asked_for() {
    let site = layers();
    site.result("export --basemap town.zip --out-crs EPSG:32630 --out a.gpkg");
    assert_eq!(site.result("import a.gpkg --out a.basemap")["crs"], "EPSG:32630");
    let [before, after] = ["town.zip", "a.basemap"].map(|town| buildings(&site, &format!("--basemap {town}")));
    for (before, after) in before.iter().zip(&after) {
        assert_eq!([&before[0], &before[1]], [&after[0], &after[1]]);
        assert_near(after[2].clone(), before[2].as_f64().unwrap(), 3.0);
    }
    assert_eq!(after.len(), 3);
}
