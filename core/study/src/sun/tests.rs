use borough_town::shell::{Heights, Shell};
use glam::DVec2;

use super::*;

/// Level, empty land at a latitude, with more TOML.
fn town(latitude: f64, more: &str) -> Town {
    Town::new(
        Scenario::from_toml(format!("version = 2\nbase = 'flat'\nsite.latitude_deg = {latitude}\n{more}")).unwrap(),
    )
}

fn block(name: &str, [west, north, east, south]: [i32; 4], floors: i32) -> String {
    let polygon = [[west, north], [east, north], [east, south], [west, south]];
    format!("[[building]]\npolygon = {polygon:?}\nfloors = {floors}\nuse = '{name}'\n")
}

fn disc(radius: f64) -> Area {
    Area::Disc { centre: DVec2::ZERO, radius }
}

/// Whether a ray meets a box, by the intervals of its three axes.
fn meets(from: DVec3, way: DVec3, [low, high]: [DVec3; 2]) -> bool {
    let (a, b) = ((low - from) / way, (high - from) / way);
    a.min(b).max_element().max(0.0) < a.max(b).min_element()
}

#[test]
fn a_lone_block_shades_the_ground_as_exact_rays_say_at_any_latitude_and_date() {
    for (latitude, day) in [(50.0, 80), (-34.0, 172), (5.0, 355), (70.0, 172), (23.4, 172)] {
        let mut town = town(latitude, &block("office", [-30, -8, 30, 8], 12));
        let day = SunDay { day, ..SunDay::default() };
        let sunlight = Sunlight::of(&mut town, &disc(80.0), day, 1);
        let building = sunlight.buildings[0].lot.building.as_ref().unwrap();
        let top = Shell::new(building, Heights::as_surveyed(building, town.land())).solids[0].roof.top();
        assert_eq!(top, 64.0 + building.top());
        let solid = [DVec3::new(-30.0, 0.0, -8.0), DVec3::new(30.0, top, 8.0)];
        let suns = day.suns(town.scenario());
        let mut errors = Vec::new();
        for (column, &hours) in sunlight.hours.window.columns().zip(&sunlight.hours.values) {
            let point = column.as_dvec2() + 0.5;
            assert_eq!(hours.is_nan(), building.contains(point));
            let lit = suns.iter().filter(|&&sun| !meets(DVec3::new(point.x, 64.1, point.y), sun, solid)).count();
            errors.extend(Some(hours - day.hours(lit as u16)).filter(|error| !error.is_nan()));
        }
        let mean = |of: fn(f32) -> f32| errors.iter().copied().map(of).sum::<f32>() / errors.len() as f32;
        assert!(
            mean(f32::abs) < 0.06 && mean(|it| it).abs() < 0.03,
            "{latitude}: {} {}",
            mean(f32::abs),
            mean(|it| it)
        );
    }
}

#[test]
fn each_wall_of_a_lone_block_has_the_sun_that_it_faces() {
    let sunlight =
        Sunlight::of(&mut town(50.0, &block("home", [-30, -8, 30, 8], 5)), &disc(60.0), SunDay::default(), 1);
    let elevations = &sunlight.buildings[0].elevations;
    assert_eq!(elevations.len(), 4 * 5);
    for elevation in elevations {
        let expected = 6.0 + 6.0 * elevation.outward.y;
        assert!((elevation.hours - expected).abs() < 0.25, "{elevation:?}");
    }
    let summary = sunlight.summary();
    assert!(summary.homes_share == 1.0 && (summary.facade_share - 92.0 / 152.0).abs() < 1e-6);
}

#[test]
fn the_polar_night_has_no_sun_and_the_polar_day_no_end() {
    let hours = |day| {
        let day = SunDay { day, step: 30, has_trees: false };
        Sunlight::of(&mut town(80.0, ""), &disc(20.0), day, 2).open_land.mean_hours()
    };
    assert_eq!([hours(355), hours(172)], [0.0, 24.0]);
}

#[test]
fn a_tower_takes_the_sun_of_the_house_and_the_park_behind_it_alone() {
    let park = "[[place]]\nuse = 'park'\npolygon = [[-45, -30], [-20, -30], [-20, -5], [-45, -5]]\n";
    let today = block("home", [-10, -20, 10, -10], 2) + &block("home", [-10, 60, 10, 70], 2) + park;
    let [before, after] = [today.clone(), today + &block("office", [-120, 5, 120, 25], 20)]
        .map(|drawn| Sunlight::of(&mut town(50.0, &drawn), &disc(90.0), SunDay::default(), 1));
    let loss = before.lost_to(&after);
    let ([house], [park]) = (&loss.buildings[..], &loss.spaces[..]) else { panic!("not one of each") };
    assert!(house.lot.contains(DVec2::new(0.0, -15.0)) && house.homes_lost == 4.0 && house.worst.0.outward.y > 0.9);
    assert_eq!((park.kind, park.exposures.map(Exposure::meets_the_guideline)), ("park", [true, false]));
    assert!(after.lost_to(&before).buildings.is_empty());
}

#[test]
fn a_town_has_courts_less_sun_under_trees_and_the_same_on_any_threads() {
    let town = Scenario::preset("perimeter").unwrap().with_settings(&["city.radius_m=400"]).unwrap();
    let mut town = Town::new(town);
    let day = SunDay { step: 30, ..SunDay::default() };
    let [one, many] = [1, 5].map(|threads| Sunlight::of(&mut town, &disc(150.0), day, threads));
    let leafy = Sunlight::of(&mut town, &disc(150.0), SunDay { has_trees: true, ..day }, 2);
    assert!(one.hours.values.iter().map(|it| it.to_bits()).eq(many.hours.values.iter().map(|it| it.to_bits())));
    assert_eq!(one.summary().homes_share, many.summary().homes_share);
    assert!(leafy.open_land.mean_hours() < one.open_land.mean_hours() - 0.2);
    assert!(one.spaces.iter().filter(|space| space.kind == "court").count() > 2);
}
