use std::sync::{Arc, LazyLock};

use borough_space::work::{VirtualClock, finish};
use borough_space::{Bounds, ChunkPos, MegachunkPos, Region};
use borough_study::measure::Study;
use borough_town::basemap::Basemap;
use borough_town::layout::{Layout, Lot, Structure, Use};
use borough_town::scenario::{Area, Linked, Scenario, Subject};
use borough_voxels::atlas::Atlas;
use borough_voxels::build::{Interiors, materialize};
use borough_voxels::pipeline::{Generation, MeshChange};
use borough_voxels::simulation::Input;
use borough_voxels::trace::{Recorder, Trace};
use borough_voxels::world::{Loading, Setup, World};
use glam::DVec2;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::rig::seeded;

static RIVERSIDE: LazyLock<Linked> = LazyLock::new(|| {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../snapshots/towns/riverside-1.basemap");
    Linked::to_file(Basemap::open(std::fs::read(&path).unwrap()).unwrap().into(), &path)
});

const LEVEL_GRID: &str =
    "version = 2\nbase = 'grid'\nterrain.relief_m = 0\ncity.radius_m = 500\npeople.walk_m_per_min = 20\n";
/// At the edge of that city.
const BRIEF: &str = "[[place]]\nuse = 'school'\nat = [700, 150]
[[street]]\nclass = 'main'\npoints = [[480, 0], [1000, 10]]
[[district]]\nname = 'Site'\nrebuild = true\npolygon = [[500, -250], [1000, -250], [1000, 250], [500, 250]]
city.park_share = 0.15\nbuildings.min_floors = 3\nbuildings.max_floors = 6\nstreets.cross_spacing_m = 120\n";

fn in_the_grid(drawing: &str) -> Scenario {
    Scenario::from_toml(format!("{LEVEL_GRID}{drawing}")).unwrap()
}

fn around(scenario: &Scenario, radius: f64) -> Layout {
    Atlas::new(scenario.clone()).layout(Bounds::around(DVec2::ZERO, radius))
}

fn study(scenario: &Scenario) -> Study {
    let area = scenario.districts().next().map_or(Area::Disc { centre: DVec2::ZERO, radius: 300.0 }, |it| it.1.clone());
    Study::of(&mut borough_core::Town::new(scenario.clone()), &area)
}

fn complaints(scenario: &Scenario) -> String {
    let mut atlas = Atlas::new(scenario.clone());
    atlas.layout(Bounds::around(DVec2::ZERO, 1.0));
    atlas.known_complaints().join("\n")
}

fn building_at(layout: &Layout, point: DVec2) -> Option<&Lot> {
    layout.buildings().find(|(_, building)| building.contains(point)).map(|(lot, _)| lot)
}

/// Corners at even angles and uneven distances, so mostly concave.
fn outline(reach: std::ops::Range<f64>) -> impl Strategy<Value = Vec<DVec2>> {
    (point(), 0.0..6.3, prop::collection::vec(reach, 4..10)).prop_map(|(centre, turn, reaches)| {
        let step = std::f64::consts::TAU / reaches.len() as f64;
        reaches
            .iter()
            .zip(0..)
            .map(|(reach, index)| (centre + DVec2::from_angle(turn + step * f64::from(index)) * reach).round())
            .collect()
    })
}

fn point() -> impl Strategy<Value = DVec2> {
    (-200..200i32, -200..200i32).prop_map(|(x, z)| DVec2::new(x.into(), z.into()))
}

/// A town without and with a rebuilt district.
fn towns() -> impl Strategy<Value = (Value, Value, bool)> {
    let preset = || prop::sample::select(vec!["grid", "old-town", "suburb", "perimeter", "garden-city", "towers"]);
    (preset(), preset(), 0..1000, prop::bool::weighted(0.3), outline(50.0..220.0)).prop_map(|(base, preset, seed, is_real, polygon)| {
        let town = json!({ "version": 2, "base": base, "seed": seed, "city": { "radius_m": 350 }, "people": { "walk_m_per_min": 20 } });
        let mut rebuilt = town.clone();
        rebuilt["district"] = json!([{ "name": "Site", "rebuild": true, "preset": preset, "polygon": polygon }]);
        (town, rebuilt, is_real)
    })
}

fn strokes() -> impl Strategy<Value = Vec<(&'static str, Value)>> {
    let stroke = prop_oneof![
        (prop::collection::vec(point(), 2..4), prop::sample::select(vec!["main", "local", "path"]))
            .prop_map(|(points, class)| ("street", json!({ "points": points, "class": class }))),
        (outline(8.0..22.0), 1..15)
            .prop_map(|(polygon, floors)| ("building", json!({ "polygon": polygon, "floors": floors }))),
        (point(), 1..15).prop_map(|(at, floors)| ("building", json!({ "at": at, "floors": floors }))),
        (outline(30.0..80.0), prop::sample::select(vec!["park", "square", "school"]))
            .prop_map(|(polygon, purpose)| ("place", json!({ "polygon": polygon, "use": purpose }))),
        point().prop_map(|at| ("remove", json!({ "at": at }))),
    ];
    prop::collection::vec(stroke, 1..5)
}

fn scenario_of(keys: &Value, strokes: &[(&str, Value)], is_real: bool) -> Scenario {
    let mut keys = keys.clone();
    for (table, stroke) in strokes {
        keys[table] = keys[table].as_array().into_iter().flatten().chain([stroke]).cloned().collect();
    }
    let scenario = Scenario::from_json(&keys.to_string()).unwrap();
    if is_real { scenario.with_basemap(RIVERSIDE.clone()).unwrap() } else { scenario }
}

/// Nothing new overlaps anything, and each new door is reached from the old streets unless a warning says otherwise.
fn check_is_sound(scenario: &Scenario) -> Result<(), TestCaseError> {
    let layout = around(scenario, 500.0);
    let is_new = |lot: &Lot| lot.note().is_some_and(|note| !note.starts_with("changed"));
    for (lot, building) in layout.buildings() {
        for (other, next) in layout.buildings().filter(|(other, _)| other.id != lot.id && is_new(lot)) {
            prop_assert!(
                building.shape.shared_area(&next.shape) < 1.5,
                "buildings overlap at {} and {}",
                lot.middle,
                other.middle
            );
        }
        let streets =
            layout.streets.iter().filter(|it| (it.is_drawn || is_new(lot)) && it.structure != Structure::Tunnel);
        for street in streets.filter(|it| it.bounds().touches(building.bounds())) {
            let gap = street.line().segments().map(|piece| building.shape.gap_to(piece)).fold(f64::MAX, f64::min);
            prop_assert!(gap > (street.width / 2.0 - 0.6).min(1.2), "a building stands on a street at {}", lot.middle);
        }
    }
    let study =
        Study::of(&mut borough_core::Town::new(scenario.clone()), &Area::Disc { centre: DVec2::ZERO, radius: 500.0 });
    let is_excused = |it: &String| {
        ["can join", "joins no other", "has no way", "without a street"].iter().any(|words| it.contains(words))
    };
    let is_cut_off = scenario.marks().iter().any(|mark| mark.subject == Subject::Removal);
    if !study.warnings.iter().any(is_excused) && !is_cut_off {
        let old = layout.streets.iter().filter(|it| !it.is_drawn && it.class.is_for_vehicles() && it.is_walkable());
        let start = old.min_by_key(|it| (it.class, it.points[0].length() as u64)).unwrap().points[0];
        for (plot, minutes) in study.plots.iter().zip(study.minutes_from(start)) {
            let lot = plot.lot();
            prop_assert!(
                minutes.is_finite() || !is_new(lot) || lot.building.is_none(),
                "no way leads to {}",
                lot.middle
            );
        }
    }
    Ok(())
}

fn cases(usual: u32) -> proptest::test_runner::Config {
    seeded(std::env::var("PROPTEST_CASES").map_or(usual, |cases| cases.parse().unwrap()))
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn a_district_of_any_shape_is_sound_and_moves_no_building_outside_it((town, rebuilt, is_real) in towns()) {
        let [town, rebuilt] = [town, rebuilt].map(|keys| scenario_of(&keys, &[], is_real));
        check_is_sound(&rebuilt)?;
        let ground = Region::inside(rebuilt.district("Site").unwrap().outline());
        let outside = |scenario: &Scenario| {
            let layout = around(scenario, 500.0);
            let outside = layout.buildings().filter(|(_, it)| !it.shape.lies_within(&ground));
            outside.map(|(lot, building)| format!("{:?} {building:?}", lot.purpose)).collect::<Vec<String>>()
        };
        prop_assert!(outside(&town) == outside(&rebuilt));
    }

    #[test]
    fn any_strokes_are_sound((town, rebuilt, is_real) in towns(), strokes in strokes(), has_a_district: bool) {
        check_is_sound(&scenario_of(if has_a_district { &rebuilt } else { &town }, &strokes, is_real))?;
    }
}

proptest! {
    #![proptest_config(cases(5))]

    #[test]
    fn a_drawing_gives_the_same_blocks_on_any_threads((_, rebuilt, is_real) in towns(), strokes in strokes()) {
        let scenario = scenario_of(&rebuilt, &strokes, is_real);
        let hashes = [(0, None), (3, Some(5))].map(|(threads, shuffle)| {
            let request = Generation { threads, shuffle, meshes: false, ..Generation::new(DVec2::ZERO, 280.0) };
            request.run(scenario.clone(), &VirtualClock::default(), drop).hash
        });
        prop_assert_eq!(hashes[0], hashes[1]);
    }

    #[test]
    fn a_world_that_is_drawn_on_stroke_by_stroke_has_the_blocks_of_one_that_starts_so(
        (town, rebuilt, is_real) in towns(),
        strokes in strokes(),
    ) {
        let mut world = World::new(Setup::new(scenario_of(&town, &[], is_real)), Loading::meshes(300.0, 1));
        world.load_all(drop);
        let steps = (1..=strokes.len()).map(|count| (&town, &strokes[..count])).chain([(&rebuilt, &strokes[..]), (&town, &strokes[1..])]);
        for (keys, strokes) in steps {
            let scenario = scenario_of(keys, strokes, is_real);
            world.step_and_wait(&Input { scenario: Some(scenario.clone().into()), ..Input::default() });
            world.load_all(drop);
            let mut fresh = Atlas::new(scenario);
            for at in ChunkPos::covering(Bounds::around(DVec2::ZERO, 300.0)) {
                let Some(chunk) = world.chunk(at) else { continue };
                let (plan, interiors) = (fresh.megachunk(at.megachunk()), if chunk.is_bare() { Interiors::Bare } else { Interiors::Furnished });
                let is_the_same = chunk.hash(at) == finish(async |budget| materialize(&plan, at, interiors, &[], budget).await).hash(at);
                prop_assert!(is_the_same, "{at:?} is stale");
            }
        }
    }
}

#[test]
fn a_brief_is_met_at_the_edge_of_a_city() {
    for homes in [1200, 2500, 3000] {
        let study = study(&in_the_grid(&format!("{BRIEF}homes = {homes}")));
        let built = study.figure("dwellings").unwrap();
        assert!(
            (built / f64::from(homes) - 1.0).abs() <= 0.03 && study.warnings.is_empty(),
            "{built}: {:?}",
            study.warnings
        );
        assert!((0.13..0.17).contains(&study.figure("park_land_share").unwrap()));
        let layout = around(&in_the_grid(BRIEF), 1100.0);
        assert!(layout.lots.iter().flat_map(|lot| lot.note()).all(|note| !note.starts_with("formed along")));
        let lots = || study.plots.iter().map(|plot| plot.lot());
        assert!(lots().any(|lot| lot.purpose == Use::School && lot.area() >= 10_000.0));
        let homes = lots().filter(|lot| lot.change.is_some() && matches!(lot.purpose, Use::Home | Use::Mixed));
        assert!(homes.flat_map(|lot| &lot.building).all(|it| (3..=6).contains(&it.floors)));
    }
}

#[test]
fn a_brief_that_cannot_be_met_says_how_many_fit_and_which_key_binds() {
    let study = study(&in_the_grid(&format!("{BRIEF}homes = 20000")));
    let expected =
        format!("fits {} homes, not 20000: `buildings.max_floors` (6) binds", study.figure("dwellings").unwrap());
    assert!(study.warnings[0].ends_with(&expected), "{:?}", study.warnings);
}

#[test]
fn another_seed_lays_one_district_out_anew_and_a_kept_building_stays() {
    let before = around(&in_the_grid(""), 400.0);
    let kept = before
        .buildings()
        .find(|(lot, it)| lot.middle.distance(DVec2::splat(160.0)) < 50.0 && it.contains(it.door_point()))
        .unwrap();
    let DVec2 { x, y } = kept.1.door_point();
    let site = format!(
        "[[district]]\nname = 'Site'\nrebuild = true\ncentre = [160, 160]\nradius_m = 140\nkeep = [[{x}, {y}]]\n"
    );
    let [first, second] = ["", "seed = 2"].map(|seed| around(&in_the_grid(&format!("{site}{seed}")), 400.0));
    let new =
        |layout: &Layout| layout.buildings().filter(|it| it.0.change.is_some()).map(|it| it.1.door).collect::<Vec<_>>();
    assert!(new(&first).len() > 30 && new(&first) != new(&second));
    assert!([first, second].iter().all(|layout| building_at(layout, kept.1.door_point()).unwrap().id == kept.0.id));
}

#[test]
fn a_street_over_water_is_a_bridge_and_lots_form_along_its_dry_parts() {
    let scenario = Scenario::from_toml(include_str!("../../../snapshots/towns/redrawn.toml")).unwrap();
    let scenario = scenario.with_basemap(RIVERSIDE.clone()).unwrap();
    let layout = around(&scenario, 300.0);
    let mut atlas = Atlas::new(scenario);
    let bridge = layout.streets.iter().find(|it| it.is_drawn && it.structure == Structure::Bridge).unwrap();
    let mut columns = bridge
        .line()
        .samples(1.0)
        .map(|at| atlas.megachunk(MegachunkPos::containing(at)).column(at.floor().as_ivec2()));
    assert!(columns.any(|column| column.is_bridge() && column.water > 0 && column.height() > f64::from(column.water)));
    assert!(
        layout.lots.iter().any(|lot| lot.note().is_some_and(|note| note.contains("along the street `New Crossing`")))
    );
}

#[test]
fn a_building_is_changed_or_removed_by_a_point_and_a_street_from_junction_to_junction() {
    let before = around(&in_the_grid(""), 200.0);
    let (lot, old) =
        before.buildings().find(|(lot, it)| lot.purpose == Use::Home && it.contains(it.door_point())).unwrap();
    let at = format!("at = [{}, {}]", old.door_point().x, old.door_point().y);
    let changed = around(&in_the_grid(&format!("[[building]]\n{at}\nfloors = 12\nuse = 'office'")), 200.0);
    let new = building_at(&changed, old.door_point()).unwrap();
    assert_eq!((new.id, new.purpose, new.building.as_ref().unwrap().built_floors()), (lot.id, Use::Office, 12));
    let removed = around(&in_the_grid(&format!("[[remove]]\n{at}\n[[remove]]\nat = [120, 0]")), 200.0);
    assert_eq!(removed.buildings().count(), before.buildings().count() - 1);
    let length = |layout: &Layout| layout.streets.iter().map(|it| it.length()).sum::<f64>();
    assert_eq!((length(&before) - length(&removed)).round(), 80.0);
}

#[test]
fn what_cannot_be_built_says_where_and_why() {
    for (drawing, words) in [
        (
            "[[building]]\npolygon = [[30, -9], [50, -9], [50, 9], [30, 9]]",
            "it would stand on the street `Dunwell Road` at 40,0",
        ),
        ("[[building]]\npolygon = [[39, 39], [42, 39], [42, 42], [39, 42]]", "no room for a door and stairs"),
        ("[[building]]\nat = [0, 0]\nfloors = 3", "the building at 0,0 is not there"),
        ("[[remove]]\nat = [120, 0]", "doors without a street"),
        ("[[street]]\nname = \"A\\u001b\"\npoints = [[30, 30], [45, 45]]", "the street `A?` joins no other street"),
    ] {
        let said = complaints(&in_the_grid(drawing));
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn a_stroke_remakes_only_the_ground_that_it_touches_and_is_traced_as_a_difference() {
    let street = "[[street]]\nname = 'First'\npoints = [[-240, -200], [-160, -200]]\n";
    let start = in_the_grid(street);
    let drawn = Arc::new(in_the_grid(&format!("{street}[[remove]]\nat = [95, 12]")));
    let mut world = World::new(Setup::new(start), Loading::meshes(256.0, 0));
    world.load_all(drop);
    let input = Input { scenario: Some(drawn.clone()), ..Input::default() };
    let mut recorder = Recorder::new(Vec::new(), &world.setup()).unwrap();
    world.step_and_wait(&input);
    let mut remade = Vec::new();
    world.load_all(|change| {
        if let MeshChange::Ready(at, _) = change {
            remade.push(at)
        }
    });
    assert!(
        (1..80).contains(&remade.len())
            && remade.iter().all(|at| at.bounds().distance_to(DVec2::new(95.0, 12.0)) < 90.0),
        "{remade:?}"
    );

    recorder.push(&input).unwrap();
    let trace = String::from_utf8(recorder.finish().unwrap()).unwrap();
    assert_eq!(
        trace.lines().last(),
        Some(r#"{"ticks":1,"redraw":{"remove":{"at":0,"remove":0,"insert":[{"at":[95.0,12.0]}]}}}"#)
    );
    assert_eq!(Trace::read(trace.as_bytes()).unwrap().into_inputs().last().unwrap().scenario, Some(drawn));
}
