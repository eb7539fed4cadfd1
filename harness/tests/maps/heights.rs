//! Heights, grids and the sun. `checks/heights.py` has the kinds of GeoTIFF.

use serde_json::json;

use crate::map::{Map, WGS84, assert_near};
use crate::rig::run_in;

const WITH_HEIGHTS: &str = "--basemap map.osm --elevation heights.asc";

/// 200 m along a street from the flats to the shop, and 15 m to and from it.
fn walk_east() -> Map {
    (Map::reaching(150.0).street(&[[-120.0, 0.0], [120.0, 0.0]]))
        .area([-108.0, 10.0], [-92.0, 22.0], "building=apartments")
        .node([100.0, -5.0], "shop=bakery")
}

/// By Tobler's function, there and back.
fn minutes_on(slope: f64) -> f64 {
    let slowing = |slope: f64| (3.5 * ((slope + 0.05_f64).abs() - 0.05)).exp();
    (15.0 + 200.0 * slowing(slope).midpoint(slowing(-slope))) / 80.0
}

#[test]
fn a_walk_has_the_surveyed_slope_even_where_the_land_is_built_gentler() {
    let site = walk_east().saved();
    site.survey(400.0, |[east, _]| 900.0 + 0.5 * east);
    assert_near(site.result(&format!("measure {WITH_HEIGHTS}"))["shop_median_min"].clone(), minutes_on(0.5), 0.3);
}

#[test]
fn heights_are_in_the_unit_that_their_prj_gives() {
    let site = walk_east().saved();
    site.survey(400.0, |[east, _]| (100.0 + 0.03 * east) / 0.3048);
    let feet = r#"VERTCS["NAVD_1988",VDATUM["North_American_Vertical_Datum_1988"],PARAMETER["Vertical_Shift",0.0],PARAMETER["Direction",1.0],UNIT["Foot",0.3048]]"#;
    site.write("heights.prj", &format!("{WGS84},{feet}"));
    let figures = site.result(&format!("measure {WITH_HEIGHTS}"));
    assert_eq!(figures["steep_street_share"], 0);
    assert_near(figures["shop_median_min"].clone(), minutes_on(0.03), 0.03);
}

#[test]
fn a_grid_with_too_many_values_is_refused() {
    let site = walk_east().saved();
    site.survey(400.0, |_| 10.0);
    site.write("heights.asc", &(site.read("heights.asc") + "10 10 10\n"));
    let refusal = run_in(site.path(), &format!("measure {WITH_HEIGHTS}"));
    assert!(refusal.code == 2 && refusal.stderr.contains("heights.asc"), "{}", refusal.stderr);
}

#[test]
fn a_polder_keeps_its_altitude() {
    let site = walk_east().saved();
    site.survey(400.0, |_| -5.0);
    let datum = site.result("import map.osm --elevation heights.asc --out a.basemap")["datum_m"].as_f64().unwrap();
    assert_near(site.features("--basemap a.basemap", "building")[0]["door_y"].as_f64().unwrap() + datum, -5.0, 1.0);
}

#[test]
fn terrain_tiles_keep_a_bare_hill_under_houses_and_lose_the_bed_of_a_lake() {
    let row = (0..8).map(|index| 24.0 * f64::from(index) - 140.0);
    let houses = row.fold(walk_east(), |map, west| {
        map.area([west, -22.0], [west + 16.0, -8.0], "building=apartments building:levels=6")
    });
    let site = (houses.area([60.0, 60.0], [400.0, 400.0], "natural=water").area(
        [44.0, 100.0],
        [56.0, 112.0],
        "building=house name=shore",
    ))
    .way(&[[-120.0, 0.0], [40.0, 106.0]], "highway=footway")
    .saved();
    let hill = |east: f64, north: f64| 20.0 * (-((east + 60.0).powi(2) + (north + 15.0).powi(2)) / 9000.0).exp();
    let tiles =
        site.terrain_tiles(|[east, north]| if east.min(north) > 60.0 { 260.0 } else { 300.0 + hill(east, north) });
    let datum = site.result(&format!("import map.osm {tiles} --out a.basemap"))["datum_m"].as_f64().unwrap();
    let buildings = site.features("--basemap a.basemap", "building");
    let altitude = |building: &serde_json::Value| building["door_y"].as_f64().unwrap() + datum;
    assert_near(buildings.iter().map(altitude).fold(0.0, f64::max), 320.0, 2.5);
    assert_near(altitude(buildings.iter().find(|it| it["name"] == "shore").unwrap()), 301.0, 2.5);
}

#[test]
fn a_ridge_far_outside_the_map_casts_its_shade() {
    let site = walk_east().saved();
    let hours = || site.result(&format!("sun {WITH_HEIGHTS} --radius 30 --date 12-21"))["mean_hours"].as_f64().unwrap();
    site.survey(2500.0, |_| 100.0);
    assert!(hours() > 7.0);
    // At noon the sun stands at 15°, and the ridge at 20°.
    site.survey(2500.0, |[_, north]| 100.0 + (-north - 900.0).clamp(0.0, 400.0) * 1.2);
    assert_near(hours(), 0.0, 0.01);
}

#[test]
fn level_land_beyond_the_map_casts_no_shade_under_a_high_sun() {
    let site = walk_east().saved();
    site.survey(2500.0, |_| 100.0);
    assert_near(site.result(&format!("sun {WITH_HEIGHTS} --radius 300 --date 03-21"))["mean_hours"].clone(), 12.0, 0.3);
}

#[test]
fn a_garden_with_only_low_sun_fails() {
    let block = walk_east().area([-35.0, 20.0], [35.0, 35.0], "building=apartments height=24 roof:shape=flat");
    let site = block.area([-8.0, 42.0], [8.0, 48.0], "leisure=park").saved();
    let garden = &site.result("sun --basemap map.osm --radius 100")["open_spaces"][0];
    assert!(garden["mean_hours"].as_f64() > Some(2.5) && garden["open_2h_share"] == 0.0, "{garden}");
}

#[test]
fn national_grids_land_where_proj_puts_them() {
    // The code, a point on its grid, and that point's latitude and longitude  by PROJ.
    let points = [
        (27700, [429_736.9, 433_837.9], [53.8, -1.55]),
        (2097, [234_298.2, 316_642.7], [36.35, 127.38]),
        (3844, [206_900.7, 479_178.5], [45.75, 21.23]),
        (26717, [513_637.2, 3_895_023.1], [35.2, -80.85]),
        (27200, [2_659_069.9, 5_989_234.8], [-41.29, 174.78]),
        (9794, [355_860.0, 6_689_884.8], [47.22, -1.55]),
    ];
    let site = Map::reaching(1.0).saved();
    for (code, [x, y], [latitude, longitude]) in points {
        let ring = [[-5.0, -5.0], [5.0, -5.0], [5.0, 5.0], [-5.0, 5.0], [-5.0, -5.0]]
            .map(|[east, north]| [x + east, y + north]);
        let house = json!({ "type": "Feature", "properties": { "building": "yes" }, "geometry": { "type": "Polygon", "coordinates": [ring] } });
        site.write("a.geojson", &json!({ "type": "FeatureCollection", "features": [house] }).to_string());
        let origin = &site.result(&format!("import a.geojson --crs EPSG:{code} --out a.basemap"))["origin"];
        let off = [origin[0].as_f64().unwrap() - latitude, origin[1].as_f64().unwrap() - longitude];
        assert!(off[0].hypot(off[1]) * 111e3 < 10.0, "EPSG:{code} is at {origin}");
    }
}
