//! Who may walk where. People walk 80 m a minute.

use serde_json::json;

use crate::map::{Map, assert_near, degrees};
use crate::rig::run_in;

const FLATS: &str = "building=apartments building:levels=4";

/// Flats and a bakery that face each other across 160 m, and a street that goes 150 m north to get round: 480 m in all.
fn two_sides() -> Map {
    let west = [[-80.0, -60.0], [-80.0, -20.0], [-80.0, 0.0], [-80.0, 20.0], [-80.0, 150.0]];
    let street: Vec<[f64; 2]> = west.into_iter().chain(west.into_iter().rev().map(|[x, y]| [-x, y])).collect();
    Map::reaching(400.0).street(&street).area([-102.0, -8.0], [-90.0, 8.0], FLATS).node([90.0, 0.0], "shop=bakery")
}

fn metres_to(kind: &str, map: &Map) -> f64 {
    80.0 * map.figure(&format!("{kind}_median_min"))
}

#[test]
fn access_tags_open_and_close_a_short_cut() {
    for (tags, metres) in [
        ("highway=footway", 180.0),
        ("highway=service access=private", 480.0),
        ("highway=service access=private foot=yes", 180.0),
        ("highway=service access=destination", 180.0),
        ("highway=cycleway foot=no", 480.0),
        ("highway=trunk motorroad=yes", 480.0),
        ("highway=construction construction=footway", 480.0),
        ("disused:highway=footway", 480.0),
    ] {
        let found = metres_to("shop", &two_sides().way(&[[-80.0, 0.0], [80.0, 0.0]], tags));
        assert!((found - metres).abs() < 3.0, "{tags}: {found}");
    }
}

#[test]
fn a_barrier_stops_those_whom_it_is_meant_for() {
    for (tags, metres) in [
        ("barrier=gate", 180.0),
        ("barrier=gate locked=yes", 480.0),
        ("barrier=gate access=private", 480.0),
        ("barrier=gate access=private foot=yes", 180.0),
        ("barrier=bollard access=no", 180.0),
        ("barrier=fence", 480.0),
    ] {
        let map = two_sides().way(&[[-80.0, 0.0], [0.0, 0.0], [80.0, 0.0]], "highway=footway").node([0.0, 0.0], tags);
        let found = metres_to("shop", &map);
        assert!((found - metres).abs() < 3.0, "{tags}: {found}");
    }
}

#[test]
fn people_use_the_private_drive_to_their_own_door() {
    let map = (Map::reaching(400.0).street(&[[-100.0, 0.0], [0.0, 0.0], [100.0, 0.0]]))
        .way(&[[0.0, 0.0], [0.0, 200.0]], "highway=service access=private")
        .area([-8.0, 205.0], [8.0, 217.0], FLATS)
        .node([100.0, -5.0], "shop=bakery");
    assert_near(metres_to("shop", &map), 310.0, 3.0);
}

#[test]
fn squares_are_crossed_with_a_hole_in_pairs_and_on_a_bridge() {
    const SQUARE: &str = "highway=pedestrian area=yes";
    let [west, east] = [[-80.0, -20.0], [80.0, 20.0]];
    let bridge = format!("{SQUARE} bridge=yes layer=1");
    assert_near(metres_to("shop", &two_sides().area(west, east, SQUARE)), 180.0, 3.0);
    let pair = two_sides().area(west, [0.0, 20.0], SQUARE).area([0.0, -20.0], east, SQUARE);
    assert_near(metres_to("shop", &pair), 180.0, 3.0);
    let holed = two_sides().area(west, east, "").area([-5.0, -10.0], [5.0, 10.0], "").with_a_hole("highway=pedestrian");
    assert_near(metres_to("shop", &holed), 181.5, 3.0);
    assert_near(metres_to("shop", &two_sides().area(west, east, &bridge)), 180.0, 3.0);
    // This one passes over the streets, and shares no node with them.
    assert_near(metres_to("shop", &two_sides().area([-85.0, -30.0], [85.0, 30.0], &bridge)), 480.0, 3.0);
    assert_near(metres_to("shop", &two_sides().area(west, east, &format!("{SQUARE} access=private"))), 480.0, 3.0);
}

#[test]
fn a_scrap_of_path_strands_nobody() {
    assert_near(metres_to("shop", &two_sides().way(&[[-87.0, -6.0], [-87.0, 6.0]], "highway=footway")), 480.0, 3.0);
}

#[test]
fn a_park_is_entered_along_its_edge_unless_it_is_private() {
    let street = Map::reaching(400.0).street(&[[-280.0, 0.0], [0.0, 0.0], [280.0, 0.0]]).area(
        [-8.0, -22.0],
        [8.0, -10.0],
        FLATS,
    );
    assert_near(metres_to("park", &street.clone().area([-250.0, 5.0], [250.0, 90.0], "leisure=park")), 15.0, 2.0);
    let set_back = street
        .clone()
        .area([-60.0, 40.0], [60.0, 120.0], "leisure=park")
        .way(&[[0.0, 0.0], [0.0, 130.0]], "highway=footway");
    assert_near(metres_to("park", &set_back), 50.0, 2.0);
    let private = street.area([-40.0, 5.0], [40.0, 60.0], "leisure=park access=private").area(
        [200.0, 5.0],
        [260.0, 60.0],
        "leisure=park",
    );
    assert_near(metres_to("park", &private), 211.0, 5.0);
}

#[test]
fn streets_of_a_gis_join_where_they_touch_or_nearly_do() {
    let line = |points: [[f64; 2]; 2]| {
        let coordinates = points.map(degrees).map(|[latitude, longitude]| [longitude, latitude]);
        json!({ "type": "Feature", "properties": { "highway": "residential" }, "geometry": { "type": "LineString", "coordinates": coordinates } })
    };
    let lines = [[[-200.0, 0.0], [200.0, 0.0]], [[-50.0, 0.0], [-50.0, 150.0]], [[80.0, -0.08], [80.0, -150.0]]];
    let site = Map::reaching(1.0).saved();
    site.write("roads.geojson", &json!({ "type": "FeatureCollection", "features": lines.map(line) }).to_string());
    assert_eq!(site.result("measure --basemap roads.geojson")["intersections"], 2);
}

#[test]
fn exports_have_the_maps_own_ids_kinds_and_directions() {
    let map = (Map::reaching(400.0)
        .way(&[[-100.0, 0.0], [0.0, 0.0], [100.0, 0.0]], "highway=tertiary sidewalk:both=no"))
    .way(&[[0.0, 0.0], [0.0, 100.0]], "highway=living_street oneway=-1");
    let site = map.saved();
    site.result("export --basemap map.osm --out map.graphml");
    let text: String = site.read("map.graphml").split_whitespace().collect();
    let edges: Vec<&str> = text.split("<edge").filter(|edge| edge.contains(">living_street<")).collect();
    assert!(
        matches!(edges[..], [edge] if edge.starts_with(r#"source="4"target="2""#) && edge.contains(r#""osmid">2<"#)),
        "{edges:?}"
    );
    assert_eq!(site.features("--basemap map.osm", "street")[0]["pavement_m"], 0.0);
}

#[test]
fn travel_gives_the_minutes_between_all_points_of_a_table_as_people_save_it() {
    let site = two_sides().street(&[[250.0, -250.0], [250.0, 250.0]]).saved();
    let rows = [[-80.0, 0.0], [80.0, 0.0], [250.0, 0.0]]
        .map(degrees)
        .map(|[lat, lon]| format!("p;{lat};{lon}").replace('.', ","));
    site.write("points.csv", &format!("\u{feff}My stops\r\nID;Lat;LON\r\n\r\n{}\r\n", rows.join("\r\n")));
    let minutes = &site.result("travel --basemap map.osm --points points.csv --mode walk")["minutes"];
    assert_near(minutes[0][1].clone(), 460.0 / 80.0, 0.01);
    assert_eq!((&minutes[1][0], &minutes[1][1], &minutes[0][2]), (&minutes[0][1], &json!(0.0), &json!(null)));
    site.write("points.csv", "id,x,z\na,0,0\nb,east,0\n");
    let refusal = run_in(site.path(), "travel --basemap map.osm --points points.csv");
    assert!(
        refusal.code == 2 && ["points.csv", "line 3", "east"].iter().all(|it| refusal.stderr.contains(it)),
        "{}",
        refusal.stderr
    );
}
