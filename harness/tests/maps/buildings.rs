//! What a building is taken for, and how high.

use serde_json::Value;

use crate::map::{Map, assert_near};

fn street() -> Map {
    Map::reaching(600.0).street(&[[-580.0, -10.0], [580.0, -10.0]])
}

fn buildings(map: &Map) -> Vec<Value> {
    map.saved().features("--basemap map.osm --radius 900", "building")
}

fn named<'a>(all: &'a [Value], name: &str) -> Option<&'a Value> {
    all.iter().find(|it| it["name"] == name)
}

#[test]
fn people_live_only_in_what_is_built_for_that_and_stands() {
    let homes = ["building=house", "building=apartments", "building=static_caravan", "building=yes"];
    let others = [
        "building=construction",
        "building=silo",
        "building=library",
        "building=hangar",
        "building=a_word_that_nobody_knows",
        "building=yes amenity=cinema",
        "building=apartments abandoned=yes",
        "building=yes ruins=yes",
    ];
    let gone = ["building=proposed", "demolished:building=yes", "building=yes demolished=yes"];
    let cases: Vec<&str> = homes.into_iter().chain(others).chain(gone).collect();
    let map = cases.iter().zip(0..).fold(street(), |map, (tags, index)| {
        let west = 70.0 * f64::from(index) - 550.0;
        map.area([west, 0.0], [west + 12.0, 12.0], &format!("{tags} name={index}"))
    });
    let all = buildings(&map);
    for (index, tags) in cases.iter().enumerate() {
        let has_homes = named(&all, &index.to_string()).map(|it| it["dwellings"].as_f64() > Some(0.0));
        assert_eq!(has_homes, (!gone.contains(tags)).then_some(homes.contains(tags)), "{tags}");
    }
}

#[test]
fn flats_roof_floors_and_stacked_parts_are_as_mapped() {
    let map = (street().area(
        [0.0, 0.0],
        [20.0, 10.0],
        "building=apartments building:levels=3 building:flats=11 name=counted",
    ))
    .area([40.0, 0.0], [60.0, 10.0], "building=apartments building:levels=3 roof:levels=1 roof:shape=gabled name=attic")
    .area([100.0, 0.0], [130.0, 30.0], "building=apartments name=tower")
    .area([100.0, 0.0], [130.0, 30.0], "building:part=yes building:levels=10")
    .area([105.0, 5.0], [125.0, 25.0], "building:part=yes building:min_level=10 building:levels=40");
    let all = buildings(&map);
    let [counted, attic, tower] = ["counted", "attic", "tower"].map(|name| named(&all, name).unwrap());
    assert_eq!((&counted["dwellings"], &tower["floors"]), (&11.into(), &40.into()));
    assert_near(attic["floor_area_m2"].clone(), 800.0, 2.0);
    assert_near(tower["floor_area_m2"].clone(), 900.0 * 10.0 + 400.0 * 30.0, 30.0);
}

/// A row of houses, a works with two sheds, a trade park with one, and a deep shed on land that is not mapped.
fn suburb() -> Map {
    let row = (0..12).map(|index| 14.0 * f64::from(index) - 500.0);
    (row.fold(street(), |map, west| map.area([west, 0.0], [west + 7.0, 9.0], "building=house")))
        .area([-20.0, -5.0], [220.0, 150.0], "landuse=industrial")
        .area([0.0, 0.0], [150.0, 90.0], "building=yes name=large")
        .area([170.0, 0.0], [185.0, 12.0], "building=yes name=small")
        .area([-20.0, -250.0], [220.0, -20.0], "landuse=commercial")
        .area([0.0, -200.0], [190.0, -30.0], "building=yes name=depot")
        .area([450.0, 0.0], [530.0, 60.0], "building=yes name=deep")
}

#[test]
fn sheds_have_jobs_and_one_floor_and_houses_have_two() {
    for building in buildings(&suburb()) {
        let [floors, dwellings, jobs] = ["floors", "dwellings", "jobs"].map(|key| building[key].as_f64().unwrap());
        let wanted = if building["name"].is_null() { (2.0, 1.0, false) } else { (1.0, 0.0, true) };
        assert_eq!((floors, dwellings, jobs > 0.0), wanted, "{building}");
    }
}

#[test]
fn a_guess_follows_the_neighbours_whatever_the_bounds() {
    let row = (1..8).map(|index| 30.0 * f64::from(index) + 20.0);
    let map = row.fold(street(), |map, west| {
        map.area([west, 0.0], [west + 20.0, 12.0], "building=apartments building:levels=9")
    });
    let site = map.area([0.0, 0.0], [20.0, 12.0], "building=apartments name=unknown").saved();
    site.result("import map.osm --bounds 6.9997,51.4997,7.0004,51.5003 --out alone.basemap");
    let floors = ["map.osm", "alone.basemap"].map(|file| {
        named(&site.features(&format!("--basemap {file}"), "building"), "unknown").unwrap()["floors"].as_i64().unwrap()
    });
    assert!(floors[0] == floors[1] && floors[0] >= 8, "{floors:?}");
}
