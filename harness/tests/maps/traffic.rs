//! Cars and bicycles: their routes, and their flows.

use serde_json::Value;

use crate::map::{Map, Point, Site, assert_near};

/// From the first point to the second and back, in minutes. `None` where no way leads.
fn minutes(map: &Map, mode: &str, [from, to]: [Point; 2]) -> [Option<f64>; 2] {
    let site = map.saved();
    site.write("ends.csv", &format!("id,x,z\na,{},{}\nb,{},{}", from[0], -from[1], to[0], -to[1]));
    let table = &site.result(&format!("travel --basemap map.osm --points ends.csv --mode {mode}"))["minutes"];
    [table[0][1].as_f64(), table[1][0].as_f64()]
}

const LANE: &str = "highway=residential maxspeed=36";
/// On the west side of [`block`], and on its north side.
const ENDS: [Point; 2] = [[0.0, 100.0], [100.0, 200.0]];

/// A block of 600 by 200 m with a stub at each corner. Ways 1 to 4 are its west, north, east and south side.
fn block(west_side: &str) -> Map {
    let corners = [[0.0, 0.0], [0.0, 200.0], [600.0, 200.0], [600.0, 0.0], [0.0, 0.0]];
    let sides = corners.array_windows::<2>().zip([west_side, "", "", ""]);
    sides.fold(Map::reaching(900.0), |map, (side, tags)| map.way(side, &format!("{LANE} {tags}")))
}

#[test]
fn a_car_goes_round_a_one_way_street_and_a_bicycle_only_where_the_map_says() {
    // At 10 m/s, 200 m take 20 s, and the 1,400 m the other way round 140 s.
    let [there, back] = minutes(&block("oneway=yes"), "car", ENDS);
    assert_near(there, 20.0 / 60.0, 0.02);
    assert_near(back, 140.0 / 60.0, 0.02);
    assert_near(minutes(&block("oneway=yes"), "cycle", ENDS)[1], 1400.0 / 250.0, 0.05);
    assert_near(minutes(&block("oneway=yes oneway:bicycle=no"), "cycle", ENDS)[1], 200.0 / 250.0, 0.05);
}

#[test]
fn a_car_obeys_each_kind_of_turn_ban() {
    let with_a_stub = block("").way(&[[0.0, 200.0], [0.0, 1000.0]], LANE);
    let is_direct = |map: Map, ends| minutes(&map, "car", ends)[0].unwrap() < 1.0;
    let at_the_corner = |to: usize, tags: &str| with_a_stub.clone().restriction(1, Ok([0.0, 200.0]), to, tags);
    assert!(is_direct(with_a_stub.clone(), ENDS));
    assert!(!is_direct(at_the_corner(2, "restriction=no_right_turn"), ENDS));
    assert!(!is_direct(at_the_corner(5, "restriction=only_straight_on"), ENDS));
    assert!(is_direct(at_the_corner(2, "restriction=no_right_turn except=motorcar"), ENDS));
    // Only those who come from the south side may not turn.
    let by_a_way = with_a_stub.clone().restriction(4, Err(1), 2, "restriction=no_u_turn");
    assert!(is_direct(by_a_way.clone(), ENDS) && is_direct(with_a_stub, [[50.0, 0.0], ENDS[1]]));
    assert!(!is_direct(by_a_way, [[50.0, 0.0], ENDS[1]]));
}

#[test]
fn a_private_way_leads_to_what_is_on_it_and_is_no_short_cut() {
    let past = [[50.0, 0.0], ENDS[1]];
    assert!(minutes(&block("access=private"), "car", past)[0] > Some(2.0));
    assert!(minutes(&block("access=private"), "car", ENDS).iter().all(|it| it.unwrap() < 0.5));
}

/// Flats in the west and offices in the east, joined by the straight High Street and by a longer Back Lane.
fn two_ways_to_work(scenario: &str) -> Site {
    let stations =
        |from: i32, to: i32, north: f64| (from..=to).map(|it| [f64::from(it) * 100.0, north]).collect::<Vec<Point>>();
    let mut map = Map::reaching(1200.0)
        .way(&stations(-10, -4, 0.0), "highway=tertiary name=West")
        .way(&stations(-4, 4, 0.0), "highway=tertiary name=High")
        .way(&stations(4, 10, 0.0), "highway=tertiary name=East")
        .way(&[[-400.0, 0.0], [-400.0, 150.0], [400.0, 150.0], [400.0, 0.0]], "highway=residential name=Back");
    for east in [-900.0, 900.0] {
        map = map.street(&[[east, 0.0], [east, -100.0]]);
    }
    map = map.area([-890.0, -90.0], [-850.0, -20.0], "building=apartments building:levels=10 building:flats=500");
    let site = map.area([910.0, -90.0], [950.0, -20.0], "building=office building:levels=10").saved();
    site.write("a.toml", &format!("version = 3\nbasemap = 'map.osm'\n{scenario}"));
    site
}

fn street(site: &Site, name: &str) -> Value {
    site.features("--scenario a.toml --radius 1100", "street").into_iter().find(|it| it["name"] == name).unwrap()
}

#[test]
fn closing_a_street_moves_its_cars_and_leaves_its_bicycles() {
    // 1,100 residents make 0.4 trips to work each, and 0.45 of those in a car of their own, there and back.
    let cars = 1100.0 * 0.4 * 0.45 * 2.0;
    let open = two_ways_to_work("");
    let closed = two_ways_to_work("[[close]]\nat = [0, 0]\nto = ['car']");
    assert_near(street(&open, "High")["vehicles"].clone(), cars, 10.0);
    assert_near(street(&open, "Back")["vehicles"].clone(), 0.0, 10.0);
    assert_near(street(&closed, "Back")["vehicles"].clone(), cars, 10.0);
    let high = street(&closed, "High");
    assert_eq!((&high["vehicles"], high["access"].to_string()), (&0.into(), r#"["walk","cycle"]"#.into()));
    assert_eq!(high["bicycles"], street(&open, "High")["bicycles"]);
}

#[test]
fn a_full_street_sheds_cars_until_both_ways_take_as_long() {
    let site = two_ways_to_work("traffic.work_trips = 5\ntraffic.car_share = 1\ntraffic.peak_share = 0.3");
    let [high, back] = ["High", "Back"].map(|name| street(&site, name)["vehicles"].as_f64().unwrap() / 2.0);
    assert_near(high + back, 5500.0, 10.0);
    let seconds = |metres: f64, kmh: f64, hourly: f64, daily: f64| {
        metres * 3.6 / kmh * (1.0 + 0.8 * (0.3 * daily / hourly).powi(2))
    };
    // Each way round, the lane costs two turns and one giving way: 12 s, give or take 3.
    assert_near(seconds(800.0, 40.0, 700.0, high), seconds(1100.0, 30.0, 500.0, back) + 12.0, 4.0);
}

#[test]
fn a_closure_that_finds_no_street_says_so() {
    let site = two_ways_to_work("[[close]]\nat = [0, 300]");
    assert!(crate::rig::run_in(site.path(), "traffic --scenario a.toml").stderr.contains("closes nothing"));
}

#[test]
fn nearly_every_street_of_a_generated_town_sees_a_car() {
    for preset in ["old-town", "suburb"] {
        let traffic = Site::empty()
            .result(&format!("traffic --scenario {preset} --set city.radius_m=500 --set traffic.reach_m=0"));
        assert!(traffic["used_street_share"].as_f64() > Some(0.9), "{preset}: {traffic}");
    }
}
