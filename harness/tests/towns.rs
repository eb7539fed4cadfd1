//! Real towns, on a made-up one: `snapshots/towns/riverside.osm`. `checks/towns` tries real files.

mod rig;

use std::fs;
use std::io::Write;
use std::path::Path;

use rig::{json_of, root, run_in};
use serde_json::{Value, json};
use tempfile::TempDir;

const BOUNDS: &str = "--bounds 7.99737,46.9982,8.00263,47.0018";

/// A folder with copies of the town's files.
fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for entry in fs::read_dir(root().join("snapshots/towns")).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    folder
}

fn result(folder: &Path, arguments: &str) -> Value {
    let outcome = run_in(folder, &format!("{arguments} --json"));
    assert_eq!(outcome.code, 0, "{arguments}: {}{}", outcome.stdout, outcome.stderr);
    serde_json::from_str(&outcome.stdout).unwrap()
}

fn features(folder: &Path, flags: &str) -> Vec<Value> {
    result(folder, &format!("export {flags} --radius 300 --out town.geojson"));
    let file: Value = serde_json::from_slice(&fs::read(folder.join("town.geojson")).unwrap()).unwrap();
    file["features"].as_array().unwrap().clone()
}

fn named<'a>(features: &'a [Value], name: &str) -> &'a Value {
    features.iter().find(|it| it["properties"]["name"] == name).unwrap_or_else(|| panic!("there is no {name}"))
}

fn hash(folder: &Path, flags: &str) -> Value {
    result(folder, &format!("generate --radius 280 --no-mesh {flags}"))["hash"].clone()
}

#[test]
fn the_town_has_what_its_map_says_and_lies_where_that_does() {
    let folder = folder();
    let imported = result(folder.path(), "import riverside.osm --out t.basemap");
    assert_eq!(
        [&imported["origin"], &imported["buildings"], &imported["skipped"]],
        [&json!([47.0, 8.0]), &json!(63), &json!([])]
    );
    let features = features(folder.path(), "--basemap t.basemap");
    let court = named(&features, "Great Court");
    let needle = &named(&features, "The Needle")["properties"];
    assert_eq!(court["properties"]["osm"], "relation/1");
    assert_eq!(
        (&court["properties"]["floors"], court["geometry"]["coordinates"].as_array().unwrap().len()),
        (&json!(5), 2)
    );
    assert_eq!((&needle["top_m"], &needle["guessed"]), (&json!(300.0), &json!(false)));
    assert_eq!(named(&features, "Rill School")["properties"]["guessed"], true);
    assert_eq!(named(&features, "The Rill")["properties"]["kind"], "water");
    let count = |key: &str, value: &str| features.iter().filter(|it| it["properties"][key] == value).count();
    assert_eq!(["bridge", "tunnel", "passage"].map(|it| count("structure", it)), [4, 1, 1]);
    // The church has two parts, and what they leave of its outline.
    assert_eq!(["part", "tree", "park"].map(|it| count("kind", it)), [3, 5, 1]);
    // The court's north-west corner is 90 m west of the origin and 62 m north.
    let is_the_corner = |point: &Value| {
        (point[0].as_f64().unwrap() - 7.998_816_6).abs() < 2e-7
            && (point[1].as_f64().unwrap() - 47.000_557_7).abs() < 2e-7
    };
    assert!(court["geometry"]["coordinates"][0].as_array().unwrap().iter().any(is_the_corner), "{court}");
}

#[test]
fn every_door_floor_bridge_and_tunnel_is_walked_on_level_land_and_on_a_hill() {
    let folder = folder();
    for heights in ["", " --elevation riverside.tif"] {
        let audit = result(folder.path(), &format!("audit --basemap riverside.osm{heights}"));
        assert_eq!([&audit["buildings"], &audit["doors_reached"]], [63, 63], "{audit}");
        assert!(audit["floors_reached"].as_u64() > Some(190) && audit["streets"].as_u64() > Some(30), "{audit}");
    }
}

#[test]
fn every_form_of_the_map_gives_the_same_blocks() {
    let folder = folder();
    let path = folder.path();
    let xml = fs::read_to_string(folder.path().join("riverside.osm")).unwrap();
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packed.write_all(xml.as_bytes()).unwrap();
    fs::write(path.join("packed.osm.gz"), packed.finish().unwrap()).unwrap();
    fs::write(path.join("SAVED.OSM"), format!("\u{feff}{}\r\n\r\n", xml.replace('\n', "\r\n"))).unwrap();
    let deleted =
        r#"<way id="-1" action="delete"><nd ref="1"/><nd ref="9"/><tag k="highway" v="primary"/></way></osm>"#;
    fs::write(path.join("josm.osm"), xml.replace("</osm>", deleted)).unwrap();
    let wanted = hash(path, "--basemap riverside.osm");
    for file in ["riverside.osm.pbf", "packed.osm.gz", "SAVED.OSM", "josm.osm"] {
        result(path, &format!("import {file} {BOUNDS} --out t.basemap"));
        assert_eq!(hash(path, "--basemap t.basemap --threads 3 --shuffle 5"), wanted, "{file}");
    }
    assert_ne!(hash(path, "--basemap riverside.osm --elevation riverside.tif"), wanted);
}

#[test]
fn a_town_goes_through_its_own_export_and_comes_back() {
    let folder = folder();
    let before = features(folder.path(), "--basemap riverside.osm");
    result(folder.path(), &format!("import town.geojson {BOUNDS} --out back.basemap"));
    let after = features(folder.path(), "--basemap back.basemap");
    let essence = |features: &[Value]| {
        let keys =
            ["kind", "osm", "name", "floors", "height_m", "top_m", "roof", "use", "guessed", "structure", "width_m"];
        let mut rows: Vec<String> =
            features.iter().map(|it| json!(keys.map(|key| &it["properties"][key])).to_string()).collect();
        rows.sort();
        rows
    };
    assert_eq!(essence(&after), essence(&before));
}

#[test]
fn overpass_json_and_projected_geojson_with_its_own_columns_are_read() {
    let folder = folder();
    let corners = [(47.0, 8.0), (47.0, 8.0002), (47.0001, 8.0002), (47.0001, 8.0), (47.0, 8.0)];
    let geometry = corners.map(|(lat, lon)| json!({ "lat": lat, "lon": lon }));
    let way = json!({ "type": "way", "id": 7, "geometry": geometry, "tags": { "building": "yes", "name": "A", "height": "12.5 m" } });
    fs::write(folder.path().join("o.json"), json!({ "version": 0.6, "elements": [way] }).to_string()).unwrap();
    let read = features(folder.path(), "--basemap o.json");
    assert_eq!(
        [&named(&read, "A")["properties"]["osm"], &named(&read, "A")["properties"]["top_m"]],
        [&json!("way/7"), &json!(12.5)]
    );

    // The central meridian of UTM zone 32 is 9° E.
    let ring = [[0, 0], [20, 0], [20, 10], [0, 10], [0, 0]].map(|[east, north]| [500_000 + east, 5_000_000 + north]);
    let feature = json!({ "type": "Feature", "properties": { "H": 21, "name": "B" }, "geometry": { "type": "Polygon", "coordinates": [ring] } });
    fs::write(
        folder.path().join("u.geojson"),
        json!({ "type": "FeatureCollection", "features": [feature] }).to_string(),
    )
    .unwrap();
    let imported = result(folder.path(), "import u.geojson --crs EPSG:32632 --column height=H --out u.basemap");
    assert!((imported["origin"][1].as_f64().unwrap() - 9.000_127).abs() < 1e-5, "{imported}");
    assert_eq!(named(&features(folder.path(), "--basemap u.basemap"), "B")["properties"]["top_m"], 21.0);
}

#[test]
fn heights_in_a_grid_set_the_datum_and_a_void_or_a_spike_does_not() {
    let folder = folder();
    let mut cells = vec!["812"; 400];
    cells[205] = "-9999";
    cells[190] = "3000";
    let rows: Vec<String> = cells.chunks(20).map(|row| row.join(" ")).collect();
    let heading = "ncols 20\nnrows 20\nxllcorner 7.995\nyllcorner 46.995\ncellsize 0.0005\nNODATA_value -9999";
    fs::write(folder.path().join("h.asc"), format!("{heading}\n{}\n", rows.join("\n"))).unwrap();
    let datum =
        result(folder.path(), "import riverside.osm --elevation h.asc --out t.basemap")["datum_m"].as_i64().unwrap();
    let features = features(folder.path(), "--basemap t.basemap");
    let doors: Vec<i64> = features.iter().filter_map(|it| it["properties"]["door"][1].as_i64()).collect();
    assert!(doors.len() == 63 && doors.iter().all(|y| (y + datum - 812).abs() <= 1), "{datum} {doors:?}");
}

#[test]
fn a_bad_file_is_named_with_its_cause_and_nothing_is_written() {
    let folder = folder();
    let path = folder.path();
    let half = |name: &str| {
        let bytes = fs::read(path.join(name)).unwrap();
        fs::write(path.join(format!("cut-{name}")), &bytes[..bytes.len() / 2]).unwrap();
    };
    ["riverside.osm", "riverside.osm.pbf", "riverside.tif", "riverside-1.basemap"].into_iter().for_each(half);
    fs::write(path.join("empty.osm"), "").unwrap();
    fs::write(path.join("far.asc"), "ncols 2\nnrows 2\nxllcorner 20\nyllcorner 20\ncellsize 0.01\n1 2\n3 4\n").unwrap();
    for (arguments, words) in [
        ("cut-riverside.osm", ["cut-riverside.osm, line ", ""]),
        ("cut-riverside.osm.pbf", ["cut-riverside.osm.pbf", ""]),
        ("empty.osm", ["empty.osm", "empty"]),
        ("missing.osm", ["missing.osm", "cannot be read"]),
        ("riverside.tif", ["riverside.tif", ""]),
        ("riverside.osm --elevation cut-riverside.tif", ["cut-riverside.tif", ""]),
        ("riverside.osm --elevation far.asc", ["far.asc", "km"]),
        ("riverside.osm --bounds 7,46,9,48", ["--bounds", "2000 km²"]),
        ("riverside.osm --column height=H", ["--column", "no columns"]),
        ("riverside.osm --crs EPSG:1", ["--crs", ""]),
    ] {
        let outcome = run_in(path, &format!("import {arguments} --out t.basemap"));
        assert!(
            outcome.code == 2 && words.iter().all(|it| outcome.stderr.contains(it)),
            "{arguments}: {}",
            outcome.stderr
        );
        assert!(!path.join("t.basemap").exists());
    }
    let outcome = run_in(path, "measure --basemap cut-riverside-1.basemap");
    assert!(outcome.code == 2 && outcome.stderr.contains("cut-riverside-1.basemap"), "{}", outcome.stderr);
}

#[test]
fn a_bad_object_is_skipped_and_counted() {
    let folder = folder();
    let broken = r#"<way id="900"><nd ref="1"/><nd ref="9999"/><nd ref="2"/><nd ref="1"/><tag k="building" v="yes"/></way></osm>"#;
    let xml = fs::read_to_string(folder.path().join("riverside.osm")).unwrap();
    fs::write(folder.path().join("t.osm"), xml.replace("</osm>", broken)).unwrap();
    let imported = result(folder.path(), "import t.osm --out t.basemap");
    assert_eq!([&imported["buildings"], &imported["skipped"][0]["id"]], [&json!(63), &json!("way/900")]);
}

#[test]
fn figures_say_what_is_guessed_and_when_the_edge_is_near() {
    let folder = folder();
    let outcome = run_in(folder.path(), "measure --basemap riverside.osm --radius 100");
    assert!(
        outcome.stdout.contains("near the map's edge") && outcome.stdout.contains("of heights are guessed"),
        "{}",
        outcome.stdout
    );
    // High Street and Market Road cross the whole disc.
    let figures = result(folder.path(), "measure --basemap riverside.osm --radius 100");
    assert!((figures["street_km_within"].as_f64().unwrap() - 0.4).abs() < 0.001, "{figures}");
}

#[test]
fn whatever_shows_the_town_credits_its_map() {
    let folder = folder();
    for (command, file) in [
        ("export --radius 20 --out a.svg", "a.svg"),
        ("export --radius 20 --out a.geojson", "a.geojson"),
        ("export --radius 20 --out a.graphml", "a.graphml"),
        ("export --radius 4 --out a.npy", "a.npy.json"),
        ("compare default default --radius 100 --seeds 1 --no-views --out a.html", "a.html"),
    ] {
        result(folder.path(), &format!("{command} --basemap riverside.osm"));
        assert!(
            fs::read_to_string(folder.path().join(file)).unwrap().contains("© OpenStreetMap contributors"),
            "{file}"
        );
    }
}

#[test]
fn a_scenario_finds_its_town_beside_it_and_a_trace_refuses_another() {
    let folder = folder();
    fs::create_dir(folder.path().join("plans")).unwrap();
    fs::write(folder.path().join("plans/a.toml"), "version = 3\nbasemap = '../riverside.osm'\n").unwrap();
    assert_eq!(hash(folder.path(), "--scenario plans/a.toml"), hash(folder.path(), "--basemap riverside.osm"));
    assert_eq!(run_in(folder.path(), "replay walk.jsonl").code, 0);
    result(folder.path(), "import riverside.osm --out riverside-1.basemap");
    let outcome = run_in(folder.path(), "replay walk.jsonl");
    assert!(outcome.code == 2 && outcome.stderr.contains("hash"), "{}", outcome.stderr);
}

/// Players' edits lie in these blocks. A change to them needs a new generator.
#[test]
fn a_stored_basemap_of_version_1_gives_the_blocks_that_it_did() {
    assert_eq!(
        json_of("generate --basemap snapshots/towns/riverside-1.basemap --generator 2 --radius 400")["hash"],
        "799bf9f8d9e18cb7"
    );
}
