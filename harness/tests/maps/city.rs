//! A city that is imported in patches and stored in tiles.

use crate::map::{Map, assert_near};

/// One street of 9 km, with a house on it every 100 m. A mill lies across each line where two patches might meet.
fn ribbon() -> Map {
    let street: Vec<[f64; 2]> = (-45..=45).map(|step| [f64::from(step) * 100.0, 10.0]).collect();
    let mut map = Map::reaching(4600.0).way(&street, "highway=residential name=Ribbon");
    for [east, _] in street {
        map = map.area([east + 20.0, 20.0], [east + 30.0, 30.0], "building=house");
    }
    [-4096.0, -2048.0, 0.0, 2048.0, 4096.0].into_iter().fold(map, |map, east| {
        map.area([east - 15.0, -25.0], [east + 15.0, 0.0], &format!("building=industrial name=Mill{east}"))
    })
}

#[test]
fn nothing_is_lost_or_doubled_where_patches_meet() {
    let site = ribbon().saved();
    assert_eq!(site.result("import map.osm --out a.basemap")["buildings"], 96);
    for east in [-4096, -2048, 0, 2048, 4096] {
        let flags = format!("--basemap a.basemap --at={east},0 --radius 300");
        let figures = site.result(&format!("measure {flags}"));
        assert_near(figures["street_km_within"].clone(), 0.6, 0.01);
        let buildings = site.features(&flags, "building");
        assert_eq!(buildings.iter().filter(|it| it["name"] == format!("Mill{east}")).count(), 1);
        site.write("ends.csv", &format!("id,x,z\na,{},-10\nb,{},-10", east - 240, east + 240));
        assert_near(site.result("travel --basemap a.basemap --points ends.csv")["minutes"][0][1].clone(), 6.0, 0.1);
    }
}

#[test]
fn a_building_has_one_id_in_every_extract_that_holds_it() {
    let site = ribbon().saved();
    site.result("import map.osm --bounds 7.02,51.498,7.04,51.502 --out part.basemap");
    let id = |town: &str| {
        let buildings = site.features(&format!("--basemap {town} --at 51.5N,7.0295E --radius 100"), "building");
        buildings.iter().find(|it| it["name"] == "Mill2048").unwrap()["id"].clone()
    };
    assert_eq!(id("part.basemap"), id("map.osm"));
}
