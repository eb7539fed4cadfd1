use std::fmt::Write;

use borough_space::Bounds;

use super::*;
use crate::basemap::Basemap;
use crate::layout::GroundKind;

/// The contents of an OSM file, around 0° N 0° E. Points are in tens of metres east and north, near enough.
#[derive(Default)]
struct Map {
    nodes: Vec<[i32; 2]>,
    rest: String,
}

impl Map {
    fn way(mut self, id: i32, points: &[[i32; 2]], tags: &[(&str, &str)]) -> Self {
        write!(self.rest, "<way id='{id}'>").unwrap();
        for point in points {
            self.nodes.extend(Some(point).filter(|point| !self.nodes.contains(point)));
            write!(self.rest, "<nd ref='{}'/>", self.nodes.iter().position(|it| it == point).unwrap() + 1).unwrap();
        }
        for (key, value) in tags {
            write!(self.rest, "<tag k='{key}' v='{value}'/>").unwrap();
        }
        self.rest += "</way>";
        self
    }

    fn square(self, id: i32, [x, y]: [i32; 2], side: i32, tags: &[(&str, &str)]) -> Self {
        self.way(id, &[[x, y], [x + side, y], [x + side, y + side], [x, y + side], [x, y]], tags)
    }

    fn import(&self) -> (Basemap, Findings) {
        let node = |(index, [x, y]): (usize, &[i32; 2])| {
            format!("<node id='{}' lon='{}' lat='{}'/>", index + 1, f64::from(*x) * 9e-5, f64::from(*y) * 9e-5)
        };
        let file = tempfile::NamedTempFile::new().unwrap();
        let nodes = self.nodes.iter().enumerate().map(node);
        std::fs::write(&file, format!("<osm version='0.6'>{}{}</osm>", nodes.collect::<String>(), self.rest)).unwrap();
        let edges = Edges::new([-0.002, -0.002, 0.002, 0.002]).ok();
        let imported = Import { files: vec![file.path().into()], edges, ..Import::default() }.run(&|_| {}).unwrap();
        (Basemap::open(imported.bytes).unwrap(), imported.findings)
    }
}

fn street() -> Map {
    Map::default().way(1, &[[-30, 0], [30, 0]], &[("highway", "residential"), ("name", "Long Lane")])
}

#[test]
fn a_town_is_cut_from_a_file_too_large_to_hold() {
    let town = || street().square(2, [0, 1], 2, &[("building", "yes")]);
    let country =
        (0..700).fold(town(), |map, far| map.square(10 + far, [500 + 3 * far, 900], 2, &[("building", "yes")]));
    assert_eq!(country.import().0.hash(), town().import().0.hash());
}

#[test]
fn the_sea_lies_to_the_right_of_a_coastline() {
    for (coast, wet_x) in [([[5, -40], [5, 40]], 150.0), ([[5, 40], [5, -40]], -150.0)] {
        let (town, _) = street().way(2, &coast, &[("natural", "coastline")]).import();
        let is_wet = |x: f64| {
            town.layout(Bounds::EVERYWHERE)
                .grounds
                .iter()
                .any(|it| it.kind == GroundKind::Water && it.shape.contains([x, 90.0].into()))
        };
        assert_eq!([wet_x, -wet_x].map(is_wet), [true, false]);
    }
}

#[test]
fn a_tower_that_passes_the_top_of_the_world_is_built_lower_and_keeps_its_true_height() {
    let (town, findings) = street().square(2, [0, 1], 4, &[("building", "yes"), ("height", "828")]).import();
    let whole = town.layout(Bounds::EVERYWHERE);
    let (_, tower) = whole.buildings().next().unwrap();
    assert!(tower.top() == 828.0 && tower.floor_height(tower.built_floors()) < 512.0);
    assert!(findings.warnings[0].starts_with("way/2 would pass the top"), "{findings:?}");
}

#[test]
fn a_house_in_a_closed_court_has_no_door() {
    let walls = [[0, 1], [2, 1], [4, 1], [0, 3], [4, 3], [0, 5], [2, 5], [4, 5], [2, 3]];
    let (town, _) = walls
        .into_iter()
        .zip(2..)
        .fold(street(), |map, (at, id)| map.square(id, at, 2, &[("building", "yes")]))
        .import();
    let without: Vec<String> = town
        .layout(Bounds::EVERYWHERE)
        .buildings()
        .filter(|(_, it)| it.entrance().is_none())
        .map(|(lot, _)| lot.label.osm.unwrap().to_string())
        .collect();
    assert_eq!(without, ["way/10"]);
}

#[test]
fn names_are_found_in_any_case_or_misspelt_and_stay_text() {
    let (town, _) = street().square(2, [0, 1], 2, &[("building", "yes"), ("name", "Old&#155;2JMill")]).import();
    for typed in ["LONG LANE", "lane", "Lonk Lane"] {
        assert_eq!(town.find(typed, Default::default(), 1)[0].name, "Long Lane");
    }
    assert_eq!(town.name_at([-100.0, 1.0].into()).as_deref(), Some("Long Lane"));
    assert!(town.name_at([10.0, -20.0].into()).is_some_and(|name| name.starts_with("Old") && !name.contains('\u{9b}')));
}
