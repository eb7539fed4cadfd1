//! Figures are of the mapped ground, and count each thing on it once.

use crate::map::{Map, assert_near};
use crate::rig::run_in;

const DISC: f64 = std::f64::consts::PI * 300.0 * 300.0;

fn street() -> Map {
    Map::reaching(400.0).street(&[[-250.0, -30.0], [-100.0, -30.0], [0.0, -30.0], [100.0, -30.0], [250.0, -30.0]])
}

#[test]
fn a_density_is_of_the_mapped_part_of_the_area() {
    let map = Map::reaching(100.0).street(&[[-90.0, -30.0], [90.0, -30.0]]);
    let site = map.area([0.0, -20.0], [20.0, 0.0], "building=apartments building:flats=80").saved();
    let figures = site.result("measure --basemap map.osm");
    assert_near(figures["area_km2"].clone(), 0.04, 0.0005);
    assert_near(figures["dwellings_per_ha"].clone(), 20.0, 0.2);
    assert_near(figures["data_share"].clone(), 40_000.0 / (4.0 * DISC), 0.001);
    assert_eq!(figures["edge_residents_share"], 1);
    assert_eq!(site.result("sun --basemap map.osm")["edge_residents_share"], 1.0);
    assert_eq!(run_in(site.path(), "measure --basemap map.osm --at 2000,0").code, 2);
}

#[test]
fn a_walk_may_end_beyond_the_bounds_that_were_asked_for() {
    let map = street().area([-8.0, -20.0], [8.0, -8.0], "building=apartments").node([250.0, -35.0], "shop=bakery");
    let site = map.saved();
    site.result("import map.osm --bounds 6.9986,51.4991,7.0014,51.5009 --out middle.basemap");
    assert_near(site.result("measure --basemap middle.basemap")["shop_median_min"].clone(), 265.0 / 80.0, 0.05);
}

#[test]
fn a_tower_in_its_podium_and_a_court_that_is_tagged_twice_count_once() {
    let podium = street().area([0.0, 0.0], [60.0, 30.0], "building=retail building:levels=2");
    let figures = podium.area([10.0, 5.0], [30.0, 25.0], "building=office building:levels=12").measured();
    assert_near(figures["floor_area_m2"].clone(), 1400.0 * 2.0 + 400.0 * 12.0, 10.0);
    assert_near(figures["ground_covered_share"].clone(), 1800.0 / DISC, 1e-5);
    let tags = "building=apartments building:levels=5";
    let figures =
        street().area([0.0, 0.0], [50.0, 50.0], tags).area([15.0, 15.0], [35.0, 35.0], "").with_a_hole(tags).measured();
    assert_eq!(figures["buildings"], 1);
    assert_near(figures["floor_area_m2"].clone(), 2100.0 * 5.0, 10.0);
}

#[test]
fn a_way_on_a_way_and_a_park_in_a_park_count_once() {
    let doubled = street().street(&[[-100.0, -30.0], [0.0, -30.0], [100.0, -30.0], [100.0, 70.0]]).measured();
    assert_near(doubled["street_km"].clone(), 0.6, 0.002);
    assert_eq!(doubled["intersections"], 1);
    let parks = street().area([-90.0, 0.0], [90.0, 150.0], "leisure=park").area(
        [-40.0, 20.0],
        [40.0, 90.0],
        "landuse=recreation_ground",
    );
    assert_near(parks.figure("park_share"), 27_000.0 / DISC, 2e-4);
}

#[test]
fn what_is_underground_or_mostly_dry_is_not_on_the_ground() {
    let cellar =
        street().area([0.0, 0.0], [40.0, 40.0], "building=yes building:levels=0 building:levels:underground=2");
    let figures =
        cellar.area([-150.0, 0.0], [-50.0, 90.0], "landuse=basin basin=detention intermittent=yes").measured();
    assert_eq!(
        ["residents", "ground_covered_share", "water_land_share"].map(|key| figures[key].as_f64()),
        [Some(0.0); 3]
    );
}

#[test]
fn a_street_that_lacks_a_node_is_reported() {
    let site = street().saved();
    let xml = street().to_xml();
    site.write("map.osm", &xml.lines().filter(|line| !line.starts_with("<node id='3'")).collect::<String>());
    let imported = site.result("import map.osm --out map.basemap");
    assert_eq!((&imported["streets"], &imported["skipped"][0]["id"]), (&2.into(), &"way/1".into()));
}

#[test]
fn every_output_names_and_links_the_licence() {
    let site = street().area([0.0, -20.0], [20.0, 0.0], "building=yes").saved();
    let mut texts = vec![site.result("measure --basemap map.osm").to_string()];
    for (command, file) in
        [("export", "a.geojson"), ("export", "a.graphml"), ("export", "a.svg"), ("export", "a.dxf"), ("sun", "a.csv")]
    {
        site.result(&format!("{command} --basemap map.osm --radius 100 --out {file}"));
        texts.push(site.read(file));
    }
    site.write("a.toml", "version = 3\nname = 'Today'\nbasemap = 'map.osm'");
    site.write("b.toml", "version = 3\nname = 'Tower'\nbasemap = 'map.osm'\n[[building]]\npolygon = [[50, 0], [70, 0], [70, 20], [50, 20]]");
    site.result("compare a.toml b.toml --radius 100 --seeds 1 --out page.html");
    let page = site.read("page.html");
    assert!(page.contains("uses are guessed") && page.contains("taken as level") && !page.contains("B: Tower"));
    for (index, text) in texts.iter().chain([&page]).enumerate() {
        assert!(text.contains("ODbL") && text.contains("openstreetmap.org/copyright"), "output {index}");
    }
}

#[test]
fn a_shapefile_as_a_drawing_and_a_box_past_the_limit_are_refused() {
    let site = street().saved();
    site.write("site.shp", "\0\0'\n");
    site.write("plan.toml", "version = 3\ndrawing = 'site.shp'");
    let fill = r#"{"fill":[{"from":[0,0,0],"to":[4000,200,4000],"block":"stone"}]}"#;
    site.write("box.jsonl", &format!("{{\"version\":3,\"scenario\":\"flat\"}}\n{fill}\n"));
    for (command, words) in [("measure --scenario plan.toml", "Shapefile"), ("replay box.jsonl", "line 2")] {
        let refusal = run_in(site.path(), command);
        assert!(refusal.code == 2 && refusal.stderr.contains(words), "{command}: {}", refusal.stderr);
    }
}
