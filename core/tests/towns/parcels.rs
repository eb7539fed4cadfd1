use std::collections::BTreeSet;

use borough_space::{Bounds, Region};
use borough_study::measure::Study;
use borough_town::layout::{Building, Lot, PartKind, Street, StreetClass, Style, Use};
use borough_town::scenario::{Area, GENERATOR_VERSION, Scenario};
use borough_voxels::atlas::Atlas;
use glam::DVec2;
use proptest::prelude::*;

use super::city::{any_scenario, cells, lots};
use crate::rig::{scenario, seeded};

const LEVEL: [&str; 2] = ["terrain.relief_m=0", "terrain.river_width_m=0"];

fn level(preset: &str, settings: &[&str]) -> Scenario {
    scenario(preset, &[&LEVEL, settings].concat())
}

fn figure(scenario: &Scenario, radius: f64, key: &str) -> f64 {
    let scenario = scenario.clone().with_settings(&["people.walk_m_per_min=20"]).unwrap();
    Study::of(&mut borough_core::Town::new(scenario), &Area::Disc { centre: DVec2::ZERO, radius }).figure(key).unwrap()
}

fn gap(a: &Region, b: &Region) -> f64 {
    a.sides().flat_map(|side| b.sides().map(move |other| side.gap_to(other))).fold(f64::INFINITY, f64::min)
}

pub(crate) fn check_lots(scenario: &Scenario) -> Result<(), TestCaseError> {
    const SLACK: f64 = 0.06;
    let p = &scenario.parameters();
    for cell in cells(scenario, 20.0).iter().filter(|cell| cell.pattern.is_some()) {
        let streets: Vec<&Street> = cell.ways().filter(|way| way.class.is_for_vehicles()).collect();
        for (index, lot) in cell.lots.iter().enumerate() {
            let at = lot.middle;
            let near = lot.bounds().grown(p.gap.max(p.setback));
            for other in cell.lots[..index].iter().filter(|other| other.bounds().touches(near)) {
                let shared: f64 = lot.shape.within(other.shape.rings()).iter().map(Region::area).sum();
                prop_assert!(shared < 2.0, "lots share {shared} m² at {at}");
                if let (Some(a), Some(b)) = (&lot.building, &other.building) {
                    prop_assert!(gap(&a.shape, &b.shape) > (p.gap - SLACK).max(0.0), "too small a gap at {at}");
                }
            }
            let Some(building) = &lot.building else { continue };
            let pieces = streets.iter().filter(|it| it.bounds().touches(near)).flat_map(|it| it.capsules());
            for piece in pieces {
                let distance = building.shape.sides().map(|side| side.gap_to(piece.axis)).fold(f64::MAX, f64::min);
                prop_assert!(distance - piece.radius > p.setback - SLACK, "too near a street at {at}");
            }
            prop_assert!(
                building.outline().iter().all(|&corner| lot.shape.depth(corner) > -SLACK),
                "off its lot at {at}"
            );
            let most = p.centre_coverage.max(p.edge_coverage) * lot.area();
            prop_assert!(building.area() < 1.01 * most + 2.0, "{} m² of {most} at {at}", building.area());
            let floors = match lot.purpose {
                Use::School => 2..=3,
                _ if building.style.facade().is_hall => 1..=1,
                _ => p.min_floors..=p.max_floors,
            };
            prop_assert!(floors.contains(&building.floors), "{} floors at {at}", building.floors);
            prop_assert!(building.entrance().is_some() && building.built_floors() == building.floors);
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(std::env::var("PROPTEST_CASES").map_or(48, |cases| cases.parse().unwrap())))]

    #[test]
    fn lots_never_overlap_and_buildings_keep_setback_gap_coverage_and_height(scenario in any_scenario(GENERATOR_VERSION)) {
        check_lots(&scenario.with_settings(&["lots.method=whole-block"]).unwrap())?;
    }
}

proptest! {
    #![proptest_config(seeded(std::env::var("PROPTEST_CASES").map_or(12, |cases| cases.parse().unwrap())))]

    #[test]
    fn more_floors_coverage_or_depth_never_give_less_floor_area(
        preset in prop::sample::select(vec!["default", "grid", "old-town", "suburb", "towers", "perimeter", "eixample", "manhattan"]),
        seed in 0..1000u32,
        (keys, low, high) in prop::sample::select(vec![
            (&["buildings.max_floors"][..], 6.0f64, 40.0f64),
            (&["buildings.centre_coverage", "buildings.edge_coverage"], 0.2, 1.0),
            (&["lots.depth_m"], 14.0, 70.0),
            (&["buildings.depth_m"], 8.0, 30.0),
        ]),
        share in 0.0..0.7,
    ) {
        let floor_area = |share: f64| {
            let value = low + (high - low) * share;
            let settings: Vec<String> = keys.iter().map(|key| format!("{key}={}", if high > 1.0 { value.round() } else { value })).collect();
            let scenario = level(preset, &[]).with_seed(&seed.to_string()).with_settings(&settings).unwrap();
            lots(&cells(&scenario, 20.0)).flat_map(|lot| &lot.building).map(Building::floor_area).sum::<f64>()
        };
        let (less, more) = (floor_area(share), floor_area(share + 0.3));
        prop_assert!(more > 0.96 * less, "{less} m², and then {more}");
    }
}

#[test]
fn nearly_all_level_land_has_a_use_at_any_spacing() {
    for (preset, spacing) in
        [("grid", 60), ("grid", 160), ("default", 200), ("old-town", 110), ("suburb", 60), ("garden-city", 140)]
    {
        let scenario = level(preset, &[&format!("streets.spacing_m={spacing}")]);
        let unallocated = figure(&scenario, 350.0, "unallocated_land_share");
        assert!(unallocated < 0.03, "{preset} at {spacing}: {unallocated}");
    }
    let frontages = level("grid", &["streets.spacing_m=160", "lots.method=frontage"]);
    assert!(figure(&frontages, 350.0, "unallocated_land_share") > 0.2);
}

#[test]
fn coverage_comes_near_its_limit() {
    for limit in [0.4, 0.65, 0.9] {
        let keys = ["centre", "edge"].map(|place| format!("buildings.{place}_coverage={limit}"));
        let coverage = figure(&level("grid", &["lots.depth_m=34"]).with_settings(&keys).unwrap(), 300.0, "coverage");
        assert!((0.85 * limit..limit).contains(&coverage), "{coverage} of {limit}");
    }
}

#[test]
fn a_district_has_all_its_heights_its_share_of_parks_and_its_pinned_school_in_place_of_another() {
    let with = |more: &str| {
        let district =
            "[[district]]\nname = 'Site'\npolygon = [[0, 0], [500, 0], [500, 500], [0, 500]]\ncity.park_share = 0.15";
        let file = format!("version = 2\nbase = 'grid'\n{}\n{district}\n{more}", LEVEL.join("\n"));
        Scenario::from_toml(file).unwrap()
    };
    let study = |scenario: &Scenario| {
        Study::of(&mut borough_core::Town::new(scenario.clone()), scenario.district("Site").unwrap())
    };
    for (least, most, bands) in [(3, 6, 4), (5, 40, 6)] {
        let site = study(&with(&format!("buildings.min_floors = {least}\nbuildings.max_floors = {most}")));
        let homes = site.plots.iter().filter(|plot| plot.residents() > 0.0).flat_map(|plot| &plot.lot().building);
        let mut counts = vec![0; bands];
        for it in homes {
            counts[(it.floors - least) as usize * bands / (most - least + 1) as usize] += 1;
        }
        assert!(counts.iter().all(|count| 4 * bands * count > counts.iter().sum()), "{counts:?}");
        assert!((0.12..0.18).contains(&site.figure("park_share").unwrap()), "{:?}", site.figure("park_share"));
    }
    let schools = |scenario: &Scenario| -> Vec<Lot> {
        lots(&cells(scenario, 900.0)).filter(|lot| lot.purpose == Use::School).cloned().collect()
    };
    let pinned = schools(&with(
        "buildings.min_floors = 12\nbuildings.max_floors = 12\n[[place]]\nuse = 'school'\nat = [250, 250]",
    ));
    assert_eq!(pinned.len(), schools(&with("")).len());
    assert!(pinned.iter().any(|lot| lot.shape.depth(DVec2::splat(250.0)) > -20.0));
    for school in pinned {
        assert!((10_000.0..20_000.0).contains(&school.area()) && (2..=3).contains(&school.building.unwrap().floors));
    }
}

#[test]
fn a_city_has_landmarks_wings_arches_garages_and_parks_of_every_kind() {
    let cells = cells(&scenario("default", &["buildings.max_floors=16"]).with_seed("4"), 900.0);
    let buildings = || lots(&cells).flat_map(|lot| &lot.building);
    let styles: BTreeSet<Style> = buildings().map(|building| building.style).collect();
    assert!(
        [Style::Church, Style::Station, Style::Works, Style::Tower, Style::Cottage]
            .iter()
            .all(|it| styles.contains(it))
    );
    let kinds: BTreeSet<&str> = lots(&cells).filter_map(Lot::open_space).collect();
    for kind in ["market", "square", "playground", "pitch", "wood", "garden", "allotments", "court", "promenade"] {
        assert!(kinds.contains(kind), "no {kind} in {kinds:?}");
    }
    assert!(
        buildings().any(|it| it.court().is_some())
            && buildings().any(|it| !it.as_massed().unwrap().openings.is_empty())
    );
    assert!(buildings().any(|it| it.parts.iter().any(|part| part.base > 0.0 && part.kind == PartKind::Body)));
    assert!(lots(&cells).any(|lot| lot.landscape().unwrap().garages > 0));
}

#[test]
fn a_stricter_daylight_rule_lowers_the_wings() {
    let [lax, strict] = [0.0, 1.5].map(|it| level("perimeter", &[&format!("buildings.daylight_ratio={it}")]));
    assert!(figure(&strict, 200.0, "mean_floors") < 0.85 * figure(&lax, 200.0, "mean_floors"));
}

#[test]
fn shops_follow_demand() {
    for ratio in [0.05, 0.12] {
        let scenario = level(
            "grid",
            &["buildings.shop_share=0", "city.landmarks=false", &format!("buildings.shop_ratio={ratio}")],
        );
        let cells = cells(&scenario, 20.0);
        let [shops, homes] = [Use::Shop, Use::Home].map(|it| lots(&cells).map(|lot| lot.floor_area(it)).sum::<f64>());
        assert!((shops / homes / ratio - 1.0).abs() < 0.2, "{shops} for {homes}");
    }
}

#[test]
fn the_blocks_of_eixample_and_manhattan_have_their_true_sizes() {
    for (preset, size) in [("eixample", [133.0, 133.0]), ("manhattan", [274.0, 80.0])] {
        assert!((figure(&level(preset, &[]), 600.0, "median_parcel_m2") - size[0] * size[1]).abs() < 1.0, "{preset}");
    }
    let cells = cells(&level("eixample", &[]), 20.0);
    let chamfers = lots(&cells).filter(|lot| lot.open_space() == Some("pavement") && (lot.area() - 100.0).abs() < 1.0);
    assert!(chamfers.count() > 4 * 30);
}

#[test]
fn streets_run_on_across_main_roads_under_their_names_and_no_junction_is_in_the_water() {
    for (preset, seed) in [("default", 4), ("old-town", 5), ("suburb", 6), ("perimeter", 7)] {
        let scenario = scenario(preset, &["terrain.sea_level_m=70"]).with_seed(&seed.to_string());
        let mut atlas = Atlas::new(scenario);
        let layout = atlas.layout(Bounds::around(DVec2::ZERO, 500.0));
        let locals = || layout.streets.iter().filter(|it| it.class == StreetClass::Local);
        let gates = || {
            locals()
                .flat_map(|it| it.meetings.iter().map(|meeting| (it.end_points()[meeting.end], it.id, &it.label.name)))
        };
        let crossing = gates().filter(|a| a.2.is_some() && gates().any(|b| a.0 == b.0 && a.1 != b.1 && a.2 == b.2));
        assert!(crossing.count() >= 8, "{preset}");
        let network =
            borough_study::measure::Network::of(&mut atlas, &Area::Disc { centre: DVec2::ZERO, radius: 900.0 });
        let land = atlas.land();
        assert!(network.junctions.iter().all(|it| !land.is_flooded(land.height(it.position))), "{preset}");
    }
}
