use borough_space::Region;
use borough_town::scenario::Scenario;

use super::*;

const GROUND: f64 = 64.0;

fn town(drawing: &str) -> Town {
    Town::new(Scenario::from_toml(format!("version = 3\nbase = \"flat\"\n{drawing}").as_bytes()).unwrap())
}

fn block([west, north, east, south]: [f64; 4], height: f64) -> String {
    let corners = [[west, north], [east, north], [east, south], [west, south]];
    format!("[[building]]\npolygon = {corners:?}\nheight_m = {height}\nroof = \"flat\"\nuse = \"office\"\n")
}

fn disc(radius: f64) -> Area {
    Area::Disc { centre: DVec2::ZERO, radius }
}

#[test]
fn an_endless_wall_leaves_the_sky_that_radiance_finds() {
    let table = [
        (0.0, 39.62),
        (10.0, 35.35),
        (20.0, 30.16),
        (25.0, 27.31),
        (30.0, 24.36),
        (40.0, 18.33),
        (45.0, 15.37),
        (50.0, 12.53),
        (60.0, 7.42),
        (70.0, 3.42),
    ];
    let mut town = town(&block([-240.0, -20.0, 240.0, 0.0], 60.0));
    let point = |(degrees, _): (f64, f64)| {
        (DVec3::new(0.0, GROUND + 60.0 - 10.0 * libm::tan(degrees.to_radians()), 10.0), DVec2::NEG_Y)
    };
    for (vsc, (degrees, expected)) in vsc_at(&mut town, &table.map(point), 1).into_iter().zip(table) {
        assert!((vsc - expected).abs() < 0.05, "{degrees}°: {vsc}");
    }
}

#[test]
fn a_point_inside_a_building_or_under_the_ground_sees_no_sky() {
    let points = [DVec3::new(10.0, GROUND + 5.0, 10.0), DVec3::new(50.0, GROUND - 1.0, 10.0)].map(|it| (it, DVec2::X));
    assert_eq!(vsc_at(&mut town(&block([0.0, 0.0, 20.0, 20.0], 12.0)), &points, 1), [0.0; 2]);
}

#[test]
fn a_tower_harms_the_windows_that_face_it_and_no_others() {
    let flats = block([-15.0, -12.0, 15.0, 0.0], 12.0);
    let today = Daylight::of(&mut town(&flats), &disc(100.0), 1);
    let mut proposed = town(&(flats + &block([-15.0, 10.0, 15.0, 30.0], 60.0)));
    let proposal = finish(async |budget| today.changed_to(&mut proposed, 1, budget).await);
    let loss = DaylightLoss::of(&proposal);
    let [flats] = &loss.buildings[..] else { panic!("only the flats stay") };
    assert!(flats.worst_ratio < 0.35 && flats.sunless > 0, "{}", flats.worst_ratio);
    for (window, change) in flats.lit.windows.iter().zip(flats.lit.changes()) {
        assert_eq!(change.is_harmed(), window.outward.y > 0.9, "{window:?}");
        assert!(window.outward.y > -0.9 || change.loses_its_sun().is_none());
    }
}

#[test]
fn an_open_south_wall_in_london_has_most_of_the_sun_and_all_of_the_winters() {
    let daylight = Daylight::of(
        &mut town(&format!("site.latitude_deg = 51.5\n{}", block([0.0, 0.0, 20.0, 12.0], 9.0))),
        &disc(100.0),
        1,
    );
    let lit = &daylight.buildings[0];
    let south = lit.windows.iter().position(|window| window.outward.y > 0.9).unwrap();
    let [year, winter] = lit.lights[south].sunlight().unwrap();
    assert!((82.0..92.0).contains(&year) && (29.0..32.0).contains(&winter), "{year} {winter}");
}

#[test]
fn looking_again_only_toward_a_change_gives_the_same_bits_as_a_whole_study_on_any_threads() {
    let scenario = |drawing: &str| {
        Scenario::from_toml(format!("version = 3\nbase = \"perimeter\"\n{drawing}").as_bytes()).unwrap()
    };
    let area = disc(120.0);
    let today = Daylight::of(&mut Town::new(scenario("")), &area, 1);
    let raised = today.buildings.iter().find(|it| it.lot.building.as_ref().unwrap().contains(it.lot.middle)).unwrap();
    let mut town = Town::new(scenario(&format!("[[building]]\nat = {:?}\nfloors = 20", raised.lot.middle.to_array())));
    let again = finish(async |budget| today.changed_to(&mut town, 1, budget).await);
    let whole = Daylight::of(&mut town, &area, 3);
    assert!(DaylightLoss::of(&again).harmed() > 0);
    let pairs = again.buildings.iter().zip(&whole.buildings).filter(|(again, whole)| again.windows == whole.windows);
    assert!(pairs.clone().count() > 20 && pairs.clone().all(|(again, whole)| again.lights == whole.lights));
}

#[test]
fn the_envelope_is_low_beside_a_neighbour_and_rises_away_from_it() {
    let site = Region::inside(Bounds::new(DVec2::new(-30.0, 8.0), DVec2::new(30.0, 68.0)).corners().into());
    let mut town = town(&block([-15.0, -12.0, 15.0, 0.0], 12.0));
    let envelope = finish(async |budget| Surroundings::envelope(&mut town, &site, 1, budget).await);
    let height =
        |z: f64| envelope.top_over(&Region::inside(Bounds::around(DVec2::new(0.0, z), 0.5).corners().into())) - GROUND;
    assert!((3.0..10.0).contains(&height(10.0)) && height(62.0) > 25.0, "{} {}", height(10.0), height(62.0));
}
