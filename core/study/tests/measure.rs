//! Figures, walks and footfall, held against towns whose answers are known.

use std::time::Duration;

use borough_space::work::VirtualClock;
use borough_study::headlines::Headlines;
use borough_study::measure::*;
use borough_town::layout::Use;
use borough_town::planning::Town;
use borough_town::scenario::{Area, Scenario};
use glam::DVec2;

fn level_grid(more: &[&str]) -> Scenario {
    scenario(
        "grid",
        &[&["terrain.relief_m=0", "streets.spacing_m=100", "city.radius_m=1200", "city.park_share=0"], more].concat(),
    )
}

/// It holds 7 × 7 junctions.
fn square() -> Area {
    Area::Polygon([[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|corner| DVec2::from(corner) * 350.0).into())
}

fn study(scenario: Scenario, area: &Area) -> Study {
    Study::of(&mut Town::new(scenario), area)
}

#[test]
fn a_perfect_grid_has_the_street_figures_that_are_worked_out_by_hand() {
    // A school would close the street between its two blocks.
    let study = study(level_grid(&["city.school_spacing_m=5000"]), &square());
    for (key, value) in [
        ("area_km2", 0.49),
        ("intersections", 49.0),
        ("intersections_per_km2", 100.0),
        ("street_km", 2.0 * 7.0 * 0.6),
        ("link_node_ratio", 2.0),
        ("dead_end_share", 0.0),
        ("four_way_share", 1.0),
        ("median_segment_m", 100.0),
        ("circuity", 1.0),
        ("orientation_entropy", libm::log(4.0)),
        ("orientation_order", 1.0),
        ("median_parcel_m2", 10_000.0),
        ("steep_street_share", 0.0),
    ] {
        assert!((study.figure(key).unwrap() - value).abs() < 1e-6, "{key}: {:?}", study.figure(key));
    }
    assert_eq!(study.network.parcels().len(), 36);
}

#[test]
fn so_has_a_turned_one_in_a_disc() {
    // Within 250 m of a junction lie 21 junctions, joined by 32 links around 12 parcels.
    let study = study(level_grid(&["streets.orientation_deg=30"]), &Area::Disc { centre: DVec2::ZERO, radius: 250.0 });
    for (key, value) in [("intersections", 21.0), ("street_km", 3.2), ("circuity", 1.0), ("orientation_order", 1.0)] {
        assert!((study.figure(key).unwrap() - value).abs() < 1e-3, "{key}");
    }
    assert_eq!((study.network.parcels().len(), study.network.rose()[3], study.network.rose()[12]), (12, 16, 16));
}

#[test]
fn on_a_level_grid_a_walk_is_the_distance_along_both_axes() {
    let study = study(level_grid(&["people.walk_m_per_min=50"]), &square());
    assert!(study.plots.len() > 300);
    for (plot, minutes) in study.plots.iter().zip(study.minutes_from(DVec2::ZERO)) {
        let indoors = plot.lot().building.as_ref().map_or(0.0, |_| plot.lot().path.length());
        let metres = plot.lot().gate().abs().element_sum() + indoors;
        assert!((50.0 * minutes - metres).abs() < 0.5, "{:?}: {minutes} min for {metres} m", plot.lot().gate());
    }
}

#[test]
fn floors_dwellings_and_residents_follow_from_the_lots_and_the_assumptions() {
    let three_floors = ["buildings.min_floors=3", "buildings.max_floors=3", "people.per_dwelling=3"];
    // These leave out the wings and spires that have heights of their own.
    let prisms = ["lots.method=frontage", "city.landmarks=false"];
    let study = study(level_grid(&[&three_floors[..], &prisms].concat()), &square());
    let figure = |key| study.figure(key).unwrap();
    assert!((figure("floor_area_ratio") / figure("coverage") - 3.0).abs() < 0.02);
    let by_use = Figure::all().iter().filter(|it| it.key.ends_with("_floor_area_m2")).filter_map(|it| it.of(&study));
    assert!((by_use.sum::<f64>() / figure("floor_area_m2") - 1.0).abs() < 1e-9);
    assert_eq!(figure("residents"), 3.0 * figure("dwellings"));
    assert!((figure("home_floor_area_m2") / figure("dwellings") / 100.0 - 1.0).abs() < 0.03);
}

#[test]
fn a_school_outside_the_area_counts_and_the_nearest_is_taken() {
    let city = study(level_grid(&[]), &Area::Disc { centre: DVec2::ZERO, radius: 1500.0 });
    let mut parts = [150.0, 250.0, 350.0]
        .into_iter()
        .map(|at| study(level_grid(&[]), &Area::Disc { centre: DVec2::splat(at), radius: 70.0 }));
    let part = parts.find(|part| part.figure("school_floor_area_m2") == Some(0.0)).unwrap();
    for plot in &part.plots {
        let walks = city.plots.iter().zip(city.minutes_from(plot.lot().path.to));
        let to_school =
            walks.filter(|(other, _)| other.lot().purpose == Use::School).map(|it| it.1).fold(f64::INFINITY, f64::min);
        assert!(
            plot.lot().building.is_none()
                || (plot.minutes_to(Some(Use::School)) - to_school).abs() < 1e-6 && to_school < 15.0
        );
    }
    assert!(part.plots.len() > 5);
}

#[test]
fn in_every_preset_every_home_is_on_the_network_and_no_walk_beats_the_straight_line() {
    for preset in ["default", "old-town", "suburb", "towers"] {
        let study = study(scenario(preset, &[]), &Area::Disc { centre: DVec2::ZERO, radius: 500.0 });
        for (plot, minutes) in study.plots.iter().zip(study.minutes_from(DVec2::ZERO)) {
            assert!(
                minutes.is_finite() && 80.0 * minutes > plot.lot().gate().length() - 12.0,
                "{preset}: {:?}",
                plot.lot().gate()
            );
        }
        let shares = ["access_5min_share", "access_10min_share", "access_15min_share", "school_15min_share"];
        assert!(shares.map(|key| study.figure(key).unwrap()).is_sorted(), "{preset}");
    }
}

#[test]
fn slopes_and_missing_footpaths_lengthen_walks() {
    let hilly = study(level_grid(&["terrain.relief_m=70"]), &square());
    let disc = Area::Disc { centre: DVec2::ZERO, radius: 600.0 };
    assert!(hilly.figure("steep_street_share") > Some(0.2));
    let walks: Vec<Stage> =
        hilly.plots.iter().step_by(9).flat_map(|plot| hilly.itineraries(plot)).flat_map(|it| it.stages).collect();
    let level: f64 = walks.iter().map(|stage| stage.metres).sum();
    assert!(80.0 * walks.iter().map(|stage| stage.minutes).sum::<f64>() > 1.03 * level);
    let [linked, unlinked] =
        ["true", "false"].map(|flag| study(scenario("suburb", &[&format!("streets.footpath_links={flag}")]), &disc));
    assert!(linked.figure("school_median_min") < unlinked.figure("school_median_min"));
}

#[test]
fn an_empty_area_has_no_data_and_never_a_nan() {
    for (preset, radius) in [("flat", 300.0), ("default", 0.0)] {
        let study = study(scenario(preset, &[]), &Area::Disc { centre: DVec2::splat(3.0), radius });
        assert_eq!(
            [study.figure("residents"), study.figure("circuity"), study.figure("access_15min_share")],
            [Some(0.0), None, None]
        );
        assert!(
            Figure::all().iter().all(|it| it.of(&study).is_none_or(|value| value >= 0.0 && value.is_sign_positive()))
        );
    }
}

#[test]
fn a_survey_in_slices_gives_the_same_study_and_headlines_tell_the_change() {
    let area = Headlines::area_around(DVec2::splat(-90.0));
    let mut headlines = Headlines::default();
    let mut survey = Survey::default();
    survey.start(&Town::new(level_grid(&[])), area.clone(), false);
    let (frames, sliced) = (1..)
        .find_map(|frame| Some((frame, survey.advance(&VirtualClock::default(), Duration::from_millis(2))?)))
        .unwrap();
    let whole = study(level_grid(&[]), &area);
    assert!(frames > 20 && Figure::all().iter().all(|figure| figure.of(&sliced) == figure.of(&whole)));
    headlines.follow(&whole);
    assert_eq!(headlines.lines()[0].change, "");
    let crowded = study(level_grid(&["people.per_dwelling=4.4"]), &area);
    for _ in 0..2 {
        headlines.follow(&crowded);
    }
    assert_eq!(
        headlines.lines()[0].change[..4],
        format!("+{}", Figure::named("residents").unwrap().show(whole.figure("residents")))[..4]
    );
    assert_eq!(headlines.lines()[1].change, "0.00");
}

#[test]
fn numbers_are_shown_for_people() {
    let figure = |key| Figure::named(key).unwrap();
    assert_eq!(
        [999.0, 1000.0, -123_456.7, 1_234_567.0].map(|it| figure("residents").show(Some(it))),
        ["999", "1,000", "-123,457", "1,234,567"]
    );
    assert_eq!(
        [0.0421, -0.0001, -0.2].map(|it| figure("coverage").show_change(it)),
        ["+4.2 points", "0.0 points", "-20.0 points"]
    );
}

#[test]
fn cutting_a_parks_corner_is_not_free_and_a_diagonal_grid_is_as_orderly_as_any() {
    let disc = Area::Disc { centre: DVec2::ZERO, radius: 600.0 };
    let figure = |settings: &[&str], key| study(scenario("grid", settings), &disc).figure(key).unwrap();
    let share = figure(&["terrain.relief_m=0"], "clinic_5min_share");
    assert!((share - 0.406).abs() < 0.015, "{share}");
    for degrees in ["5", "45", "44.9", "85"] {
        let order = figure(&["terrain.relief_m=0", &format!("streets.orientation_deg={degrees}")], "orientation_order");
        assert!(order > 0.995, "{degrees}: {order}");
    }
}

#[test]
fn values_that_leave_a_town_empty_are_named_and_no_preset_has_any() {
    let disc = Area::Disc { centre: DVec2::ZERO, radius: 600.0 };
    let warnings = |scenario: Scenario, area: &Area| Town::new(scenario).warnings(area).concat();
    assert!(warnings(scenario("default", &["buildings.setback_m=25"]), &disc).contains("buildings.setback_m"));
    // The world of generator 1 is low enough for a tower to pass its top.
    let tall = scenario("towers", &["buildings.min_floors=60", "buildings.max_floors=60"]).with_generator(1).unwrap();
    assert!(study(tall, &disc).warnings.concat().contains("buildings.min_floors"));
    let beyond =
        "base = 'grid'\n[[district]]\nname = 'Site'\ncentre = [1100, 0]\nradius_m = 200\nbuildings.max_floors = 6";
    let beyond = Scenario::from_toml(beyond).unwrap();
    assert!(warnings(beyond.clone(), beyond.district("Site").unwrap()).contains("city.radius_m"));
    for (preset, seed) in Scenario::presets().zip(1..) {
        assert_eq!(warnings(scenario(preset, &[]).with_seed(&seed.to_string()), &disc), "", "{preset}");
    }
}

#[test]
fn a_trail_is_drawn_only_where_it_is_built() {
    let mut town =
        Town::new(scenario("old-town", &["terrain.relief_m=100", "terrain.sea_level_m=75", "city.radius_m=500"]));
    let bounds = borough_space::Bounds::around(DVec2::ZERO, 500.0);
    let whole = town.layout(bounds).streets.into_iter().map(std::sync::Arc::unwrap_or_clone).collect();
    let built = town.built_lines(bounds);
    let covers =
        borough_study::model::Terrain::of(&mut town, &Area::Disc { centre: DVec2::ZERO, radius: 1000.0 }, false, 2)
            .covers;
    let metres_of_water = |streets: Vec<borough_town::layout::Street>| {
        let points = streets.iter().flat_map(|street| street.line().samples(1.0));
        points.filter(|&point| covers.near(point).0 == borough_town::ground::Cover::Water).count()
    };
    let before = metres_of_water(whole);
    let after = metres_of_water(built);
    assert!(before > 400 && after < 40, "{before}, {after}");
}

/// Each piece of street that reaches into `area`, with its footfall.
fn footfall(drawn: &str, area: &Area, threads: usize) -> Vec<(borough_town::layout::Street, f64)> {
    let mut town = Town::new(Scenario::from_toml(format!("version = 2\nterrain.relief_m = 0\n{drawn}")).unwrap());
    let footfall = Footfall::of(&mut town, area, threads);
    let pieces = town.built_lines(area.bounds()).into_iter().filter(|piece| area.length_of(&piece.points) > 0.0);
    pieces.map(|piece| (footfall.on(&piece), piece)).map(|(count, piece)| (piece, count)).collect()
}

#[test]
fn a_street_has_the_same_footfall_in_any_area_and_on_any_threads() {
    let disc = |x: f64, radius: f64| Area::Disc { centre: DVec2::new(x, 0.0), radius };
    let [small, large] = [(disc(200.0, 60.0), 1), (disc(-100.0, 500.0), 3)]
        .map(|(area, threads)| footfall("base = 'grid'\ncity.radius_m = 900", &area, threads));
    assert!(small.len() > 4 && small.iter().any(|(_, count)| *count > 100.0));
    for (piece, count) in small {
        let same = large.iter().find(|(other, _)| other.points == piece.points).unwrap().1;
        assert!((same - count).abs() < 0.5, "{count} and {same}");
    }
}

#[test]
fn everybody_walks_to_the_one_school_and_back_unless_it_is_too_far() {
    let town = |school: i32| {
        let house = "[[building]]\npolygon = [[0, 4], [20, 4], [20, 24], [0, 24]]\nfloors = 5";
        let school = format!(
            "[[building]]\npolygon = {:?}\nuse = 'school'",
            [[school, 4], [school + 20, 4], [school + 20, 24], [school, 24]]
        );
        let path = "[[street]]\nclass = 'path'\npoints = [[-10, 0], [1500, 0]]\n[[street]]\nclass = 'path'\npoints = [[200, 0], [200, -50]]\n[[street]]\nclass = 'path'\npoints = [[300, 0], [300, -50]]";
        let drawn = format!("base = 'flat'\npeople.school_trips = 1\n{house}\n{school}\n{path}");
        let pieces = footfall(&drawn, &Area::Disc { centre: DVec2::new(250.0, 0.0), radius: 5.0 }, 1);
        pieces.iter().map(|(_, count)| count.round()).collect::<Vec<_>>()
    };
    // 20 flats of 2.2 residents, there and back.
    assert_eq!([town(600), town(1400)], [[88.0], [0.0]]);
}

fn scenario(preset: &str, settings: &[&str]) -> Scenario {
    Scenario::preset(preset).unwrap().with_settings(settings).unwrap()
}

#[test]
fn an_itinerary_is_unbroken_and_adds_up_to_its_walking_time() {
    let scenario = Scenario::preset("old-town").unwrap().with_settings(&["terrain.relief_m=80"]).unwrap();
    let study = Study::of(&mut Town::new(scenario), &Area::Disc { centre: DVec2::ZERO, radius: 200.0 });
    let homes: Vec<&Plot> = study.plots.iter().filter(|plot| plot.residents() > 0.0).step_by(7).collect();
    assert!(homes.len() > 10);
    for home in homes {
        for Itinerary { destination, stages, minutes } in study.itineraries(home) {
            assert!((minutes - home.minutes_to(Some(destination))).abs() < 1e-9);
            assert!((minutes - stages.iter().map(|stage| stage.minutes).sum::<f64>()).abs() < 1e-9);
            assert!(stages.first().is_none_or(|first| first.points[0] == home.lot().path.to));
            for [stage, next] in stages.array_windows() {
                // A gate is at the side of its street, and the walk goes on along the middle.
                assert!(stage.points.last().unwrap().distance(next.points[0]) < 20.0);
                assert_ne!(stage.edge_id(), next.edge_id());
            }
        }
    }
}
