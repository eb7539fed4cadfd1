//! The colours of houses, the furniture of squares, and where a town is first seen from.

use std::collections::BTreeSet;

use borough_core::town::basemap::Basemap;
use borough_core::town::layout::Material;
use borough_core::town::scenario::Linked;
use borough_core::{Block, BlockPos, Loading, MeshChange, Scenario, Setup, World};
use glam::{DVec2, Vec3Swizzles};

use crate::map::{Map, Site};

fn imported(site: &Site) -> Scenario {
    site.result("import map.osm --out map.basemap");
    let town = Basemap::open(std::fs::read(site.path().join("map.basemap")).unwrap()).unwrap();
    Scenario::default().with_basemap(Linked::to_file(town.into(), "map.basemap".as_ref())).unwrap()
}

fn street() -> Map {
    Map::reaching(300.0).street(&[[-290.0, -20.0], [290.0, -20.0]])
}

#[test]
fn a_mapped_colour_is_that_of_the_facets_and_of_the_far_faces() {
    let tags = "building=yes height=14 building:colour=#3a7d8c roof:shape=hipped roof:colour=#7a1f5c";
    let mut loading = Loading::meshes(48.0, 0);
    loading.far = 500.0;
    let mut world = World::new(Setup::new(imported(&street().area([0.0, 0.0], [20.0, 12.0], tags).saved())), loading);
    let [mut near, mut far] = [BTreeSet::new(), BTreeSet::new()];
    world.load_all(|change| match change {
        MeshChange::Ready(_, mesh) => near.extend(mesh.facets().0.iter().map(|it| it.colour())),
        MeshChange::Tiles { new, .. } => {
            far.extend(new.iter().flat_map(|it| &it.faces).map(|it| [0, 1, 2].map(|i| it.colour[i])))
        }
        _ => {}
    });
    assert!(far == BTreeSet::from([[0x3a, 0x7d, 0x8c], [0x7a, 0x1f, 0x5c]]) && near.is_superset(&far), "{far:?}");
}

#[test]
fn the_same_houses_are_rendered_in_munich_of_brick_in_newport_and_of_red_earth_in_marrakech() {
    let walls_at = |[latitude, longitude]: [f64; 2]| {
        let site = Map::reaching(10.0).saved();
        let house = |index: u32| {
            let [west, east] = [0.0, 1.0].map(|side| longitude + 0.0003 * (f64::from(index % 8) + 0.45 * side));
            let [south, north] = [0.0, 1.0].map(|side| latitude + 0.0002 * (f64::from(index / 8) + 0.45 * side));
            let ring = [[west, south], [east, south], [east, north], [west, north], [west, south]];
            let geometry = serde_json::json!({"type": "Polygon", "coordinates": [ring]});
            serde_json::json!({"type": "Feature", "id": format!("way/{}", index + 1), "properties": {"building": "house"}, "geometry": geometry})
        };
        let houses =
            serde_json::json!({"type": "FeatureCollection", "features": (0..64).map(house).collect::<Vec<_>>()});
        site.write("map.geojson", &houses.to_string());
        site.result("import map.geojson --out map.basemap");
        let town = Basemap::open(std::fs::read(site.path().join("map.basemap")).unwrap()).unwrap();
        let parts: Vec<_> = town
            .layout(borough_core::space::Bounds::EVERYWHERE)
            .buildings()
            .map(|(_, it)| it.parts[0].clone())
            .collect();
        assert!(
            parts.iter().map(|it| it.colours.wall.unwrap()).collect::<BTreeSet<_>>().len() > 55,
            "each has its own shade"
        );
        let count = |kinds: &[Material]| parts.iter().filter(|it| kinds.contains(&it.wall)).count();
        let groups = [
            &[Material::WhitePlaster, Material::CreamPlaster][..],
            &[Material::Brick, Material::BrownBrick],
            &[Material::Adobe],
        ];
        groups.map(|kinds| count(kinds) > 32)
    };
    let found = [[48.14, 11.58], [51.59, -3.0], [31.63, -7.99]].map(walls_at);
    assert!(found[0] == [true, false, false] && found[1][1] && found[2] == [false, false, true], "{found:?}");
}

#[test]
fn a_square_has_its_fountain_its_statue_and_its_bench_but_no_plaque() {
    let map = street()
        .area([-40.0, -15.0], [40.0, 40.0], "highway=pedestrian area=yes")
        .node([0.5, 10.5], "amenity=fountain")
        .area([18.0, 8.0], [23.0, 13.0], "amenity=fountain natural=water")
        .node([-10.5, 10.5], "historic=memorial memorial=statue")
        .node([-20.5, 10.5], "historic=memorial memorial=plaque")
        .node([10.5, -10.5], "amenity=bench");
    let mut world = World::new(Setup::new(imported(&map.saved())), Loading::blocks_only(0));
    let mut fitting_at = |[x, z]: [i32; 2]| {
        (55..90).map(|y| world.block_and_wait(BlockPos::new(x, y, z))).find(|it| it.is_fitting()).map(Block::name)
    };
    let found = [[0, -11], [20, -11], [-11, -11], [-21, -11], [10, 10]].map(&mut fitting_at);
    assert_eq!(found, [Some("fountain"), Some("fountain"), Some("monument"), None, Some("bench_south")]);
}

#[test]
fn a_town_is_first_seen_from_the_square_before_its_best_known_building() {
    let map = street()
        .area([-20.0, 0.0], [20.0, 40.0], "building=office height=90")
        .area([180.0, 100.0], [230.0, 125.0], "building=yes height=35 amenity=townhall wikidata=Q1 tourism=attraction")
        .area([160.0, 20.0], [250.0, 98.0], "highway=pedestrian area=yes name=Market");
    let setup = Setup::new(imported(&map.saved())).with_a_view();
    let player = *World::new(setup, Loading::blocks_only(0)).player();
    let to_the_hall = DVec2::new(205.0, -112.0) - player.position.xz();
    assert!((40.0..70.0).contains(&to_the_hall.length()) && player.position.z > -98.0, "{}", player.position);
    assert!(player.heading().dot(to_the_hall.normalize()) > 0.99);
}
