//! A rebuilt district does what it is asked, or says that it cannot.

use serde_json::Value;

use crate::map::{Map, Site, assert_near};
use crate::rig::{root, run_in};

fn district(name: &str, [west, north]: [i32; 2], side: i32, keys: &str) -> String {
    let east = west + side;
    let south = north + side;
    let polygon = format!("[[{west}, {north}], [{east}, {north}], [{east}, {south}], [{west}, {south}]]");
    format!("[[district]]\nname = '{name}'\npolygon = {polygon}\nrebuild = true\n{keys}\n")
}

/// A square of streets with a block of 60 flats in it.
fn town() -> Site {
    let ring = Map::reaching(500.0).area([-110.0, -110.0], [110.0, 110.0], "highway=residential name=Ringstraße");
    let streets = ring.way(&[[110.0, 110.0], [400.0, 110.0]], "highway=residential name=Oststraße");
    let streets = streets.way(&[[-110.0, 110.0], [-400.0, 110.0]], "highway=residential name=Weststraße");
    streets.area([-20.0, 80.0], [20.0, 95.0], "building=apartments building:levels=6 building:flats=60").saved()
}

/// The figures of a district, and any warnings.
fn measured(site: &Site, scenario: &str, name: &str) -> (Value, String) {
    site.write("plan.toml", &format!("version = 3\n{scenario}"));
    let outcome = run_in(site.path(), &format!("measure --scenario plan.toml --district {name} --json"));
    assert_eq!(outcome.code, 0, "{}", outcome.stderr);
    (serde_json::from_str(&outcome.stdout).unwrap(), outcome.stderr)
}

#[test]
fn homes_are_new_homes_and_a_miss_is_told_as_measure_counts_it() {
    let plan = |homes: u32| {
        format!(
            "basemap = 'map.osm'\n{}",
            district("Site", [-105, -105], 210, &format!("homes = {homes}\nkeep = [[0, -88]]"))
        )
    };
    let site = town();
    let (figures, warnings) = measured(&site, &plan(300), "Site");
    assert_near(figures["new_dwellings"].clone(), 300.0, 9.0);
    assert_near(figures["dwellings"].as_f64().unwrap() - 60.0, figures["new_dwellings"].as_f64().unwrap(), 0.0);
    assert!(!warnings.contains("homes"), "{warnings}");
    let (figures, warnings) = measured(&site, &plan(9000), "Site");
    assert!(warnings.contains(&format!(" {} ", figures["new_dwellings"])), "{warnings}");
}

#[test]
fn a_removal_leaves_no_hole_in_what_is_built_instead() {
    let site = town();
    let plan = format!("basemap = 'map.osm'\n{}", district("Site", [-105, -105], 210, ""));
    let homes = |plan: &str| measured(&site, plan, "Site").0["new_dwellings"].clone();
    assert_eq!(homes(&plan), homes(&format!("{plan}[[remove]]\nat = [0, -88]")));
}

#[test]
fn new_streets_are_named_in_the_towns_own_words() {
    let site = town();
    measured(&site, &format!("basemap = 'map.osm'\n{}", district("Site", [-105, -105], 210, "")), "Site");
    let streets = site.features("--scenario plan.toml", "street");
    let new: Vec<&str> = streets.iter().filter(|it| it["osm"].is_null()).filter_map(|it| it["name"].as_str()).collect();
    assert!(!new.is_empty() && new.iter().all(|name| name.starts_with("Straße ")), "{new:?}");
}

#[test]
fn a_second_district_leaves_the_first_as_it_was() {
    let site = town();
    std::fs::copy(root().join("snapshots/towns/riverside-1.basemap"), site.path().join("town.basemap")).unwrap();
    let first = format!("basemap = 'town.basemap'\n{}", district("First", [-150, 10], 100, ""));
    let both = first.clone() + &district("Second", [-25, 10], 100, "");
    let [alone, beside] = [first, both].map(|plan| measured(&site, &plan, "First").0);
    assert_eq!((&alone["dwellings"], &alone["floor_area_m2"]), (&beside["dwellings"], &beside["floor_area_m2"]));
}

#[test]
fn a_site_of_any_size_is_built_on() {
    let site = town();
    for side in [480, 640, 800] {
        let plan = format!("base = 'flat'\n{}", district("Site", [-side / 2; 2], side, ""));
        let buildings = measured(&site, &plan, "Site").0["buildings"].as_f64().unwrap();
        assert!(buildings > 12.0 * f64::from(side * side) / 1e4, "{side} m: {buildings}");
    }
}

#[test]
fn the_page_counts_a_drawn_tower_against_the_limit_on_floors() {
    let site = town();
    let limit = "buildings.min_floors = 2\nbuildings.max_floors = 4";
    let tower = "[[building]]\npolygon = [[-10, -10], [10, -10], [10, 10], [-10, 10]]\nfloors = 17";
    site.write("a.toml", "version = 3\nbasemap = 'map.osm'");
    site.write(
        "b.toml",
        &format!("version = 3\nbasemap = 'map.osm'\n{}{tower}", district("Site", [-105, -105], 210, limit)),
    );
    site.result("compare a.toml b.toml --district Site --seeds 1 --no-views --out page.html");
    let page = site.read("page.html");
    let row = page.split("<tr").find(|row| row.contains("2 to 4") && row.contains("floors")).unwrap();
    assert!(row.contains("17") && row.contains("missed"), "{row}");
}
