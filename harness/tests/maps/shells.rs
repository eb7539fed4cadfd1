//! Walls, roofs and fences as they are mapped.

use serde_json::{Value, json};

use crate::map::{Map, assert_near, rectangle};
use crate::rig::run_in;

fn street() -> Map {
    Map::reaching(200.0).street(&[[-190.0, -20.0], [190.0, -20.0]])
}

/// The hours of sun on 21 March, 3 m north of a block that runs 300 m from west to east.
fn hours_behind(tags: &str) -> f64 {
    let site = street().area([-150.0, 0.0], [150.0, 6.0], tags).saved();
    site.result("sun --basemap map.osm --at 0,-9 --radius 2")["mean_hours"].as_f64().unwrap()
}

#[test]
fn the_sun_shines_under_a_canopy_and_under_a_raised_building() {
    assert!(hours_behind("building=yes height=16") < 1.0);
    for tags in ["building=roof height=16", "building=yes height=20 min_height=16"] {
        assert!(hours_behind(tags) > 10.0, "{tags}: {}", hours_behind(tags));
    }
}

/// Where a player ends who falls from `start` for three seconds, and then walks north for some ticks.
fn position_after(map: &Map, start: [f64; 3], ticks: u32) -> [f64; 3] {
    let site = map.saved();
    let lines = [
        json!({"version": 3, "start": {"position": start, "yaw": 0}}),
        json!({"ticks": 180}),
        json!({"ticks": ticks, "hold": ["forward"]}),
    ];
    site.write("walk.jsonl", &lines.map(|line| line.to_string()).join("\n"));
    let outcome = run_in(site.path(), "replay walk.jsonl --basemap map.osm");
    let last: Value = serde_json::from_str(outcome.stdout.lines().last().expect(&outcome.stderr)).unwrap();
    serde_json::from_value(last["position"].clone()).unwrap()
}

fn metres_north_after_a_walk(map: &Map, east: f64) -> f64 {
    -position_after(map, [east, 70.0, 18.0], 300)[2]
}

#[test]
fn a_slanting_fence_stops_a_walker_at_its_line_and_its_gate_does_not() {
    for barrier in ["barrier=fence", "barrier=wall", "barrier=hedge"] {
        let map = street().way(&[[-60.0, -10.0], [0.0, -9.0], [60.0, -8.0]], barrier).node([0.0, -9.0], "barrier=gate");
        assert_near(metres_north_after_a_walk(&map, 30.0), -9.0, 0.45);
        assert!(metres_north_after_a_walk(&map, 0.0) > -5.0, "{barrier}");
    }
}

#[test]
fn a_fence_with_no_mapped_gate_shuts_no_door_in() {
    let map = street()
        .area([0.0, 0.0], [10.0, 9.0], "building=house")
        .way(&rectangle([-8.0, -9.0], [18.0, 20.0]), "barrier=fence");
    let audit = map.saved().result("audit --basemap map.osm --radius 60");
    assert_eq!((&audit["doors"], &audit["doors_reached"]), (&1.into(), &1.into()));
}

/// How much lower the roof of a house of 20 × 10 m is at its western end than at its middle.
fn drop_at_the_western_end(map: &Map) -> f64 {
    let [end, middle] = [1.0, 10.0].map(|east| position_after(map, [east, 90.0, -5.0], 1)[1]);
    middle - end
}

#[test]
fn a_mapped_ridge_makes_a_gable_of_the_side_that_it_reaches() {
    let house = || street().area([0.0, 0.0], [20.0, 10.0], "building=house height=10 roof:height=4");
    assert_near(drop_at_the_western_end(&house().way(&[[0.0, 5.0], [20.0, 5.0]], "roof:ridge=yes")), 0.0, 0.01);
    assert!(drop_at_the_western_end(&house().way(&[[5.0, 5.0], [20.0, 5.0]], "roof:ridge=yes")) > 2.0);
}
