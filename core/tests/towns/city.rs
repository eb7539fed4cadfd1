use std::collections::BTreeSet;
use std::sync::Arc;

use borough_space::work::finish;
use borough_space::{Bounds, Convex, MegachunkPos, Segment};
use borough_study::measure::Study;
use borough_town::city::*;
use borough_town::layout::{Building, Lot, Street, StreetClass, Style, Use};
use borough_town::scenario::{Area, GENERATOR_VERSION, Parameter, Range, Scenario};
use borough_voxels::atlas::Atlas;
use glam::DVec2;
use petgraph::unionfind::UnionFind;
use proptest::prelude::*;

use crate::rig::{scenario, seeded};

fn ground(lot: &Lot) -> &Convex {
    &lot.garden().unwrap().shape
}

pub(super) fn cells(scenario: &Scenario, radius: f64) -> Vec<Arc<Neighbourhood>> {
    Atlas::new(scenario.clone()).neighbourhoods(Bounds::around(DVec2::ZERO, radius)).collect()
}

pub(super) fn lots(cells: &[Arc<Neighbourhood>]) -> impl Iterator<Item = &Lot> {
    cells.iter().flat_map(|cell| &cell.lots)
}

fn buildings(cells: &[Arc<Neighbourhood>]) -> impl Iterator<Item = &Building> {
    lots(cells).filter_map(|lot| lot.building.as_ref())
}

/// Any preset, with some keys at the ends of their ranges and some between. Keys that do not fit the rest are left out.
pub(super) fn any_scenario(generator: u32) -> impl Strategy<Value = Scenario> {
    let share = prop_oneof![Just(0.0f64), Just(1.0), 0.0..0.3, 0.0..1.0];
    let changes =
        prop::collection::vec((prop::sample::select(Parameter::all().iter().collect::<Vec<_>>()), share), 0..14);
    let is_settled = |name: &&str| {
        !["wilderness", "flat"].contains(name) && Scenario::oldest_preset(name).unwrap().generator() <= generator
    };
    let presets = prop::sample::select(Scenario::presets().filter(is_settled).collect::<Vec<_>>());
    (presets, 0..1000u32, changes).prop_map(move |(preset, seed, changes)| {
        let start = scenario(preset, &[]).with_generator(generator).unwrap().with_seed(&seed.to_string());
        changes.into_iter().fold(start, |scenario, (parameter, share)| {
            scenario.clone().with_settings(&[setting(parameter, share)]).unwrap_or(scenario)
        })
    })
}

/// `KEY=VALUE`, at a share of the way through the key's range.
fn setting(parameter: &Parameter, share: f64) -> String {
    let value = match parameter.range() {
        Range::Number(range) => (range.start() * (1.0 - share) + range.end() * share).to_string(),
        Range::Whole(range) => (range.start() + (f64::from(range.end() - range.start()) * share) as i32).to_string(),
        Range::Flag => (share > 0.5).to_string(),
        Range::Choice(names) => names[((names.len() - 1) as f64 * share).round() as usize].to_owned(),
    };
    format!("{}={value}", parameter.key)
}

fn check_buildings(scenario: &Scenario) -> Result<(), TestCaseError> {
    const SLACK: f64 = 0.01;
    let p = &scenario.parameters();
    let mut atlas = Atlas::new(scenario.clone());
    let cells = cells(scenario, 200.0);

    let all: Vec<&Lot> = lots(&cells).filter(|lot| lot.bounds().centre().length() < 260.0).collect();
    for (index, lot) in all.iter().enumerate() {
        let near = lot.bounds().grown(p.gap.max(p.setback) + 1.0);
        // A cell's own streets end at its outline, however wide they are.
        let own = cells.iter().filter(|cell| cell.shape.contains(lot.middle)).flat_map(|cell| &cell.streets);
        let streets: Vec<&Street> = cells.iter().flat_map(|cell| &cell.borders).chain(own).collect();
        let pieces: Vec<_> = streets
            .iter()
            .filter(|street| street.bounds().touches(near))
            .flat_map(|street| street.capsules())
            .collect();
        let from_streets = |shape: &borough_space::Convex| {
            pieces.iter().map(|piece| shape.gap_to(piece.axis) - piece.radius).fold(f64::INFINITY, f64::min)
        };
        prop_assert!(from_streets(ground(lot)) > -SLACK, "a lot lies in a street at {}", lot.gate());
        prop_assert!(
            lot.building.is_none() || from_streets(ground(lot)) < 3.0 || !p.cities || p.houses_per_km2 > 0.0,
            "a lot faces no street at {}",
            lot.gate()
        );
        for other in all[..index].iter().filter(|other| other.bounds().touches(near)) {
            prop_assert!(!ground(lot).overlaps(ground(other)), "lots overlap at {}", lot.gate());
            if let (Some(a), Some(b)) = (&lot.building, &other.building) {
                let gap = b
                    .as_styled()
                    .unwrap()
                    .footprint
                    .shape
                    .sides()
                    .map(|side| a.as_styled().unwrap().footprint.shape.gap_to(side))
                    .fold(f64::INFINITY, f64::min);
                prop_assert!(gap > p.gap - SLACK, "a gap of {gap} at {}", lot.gate());
            }
        }
        let Some(building) = &lot.building else { continue };
        prop_assert!(
            from_streets(&building.as_styled().unwrap().footprint.shape) > p.setback - SLACK,
            "too near a street at {}",
            lot.gate()
        );
        prop_assert!(building.outline().iter().all(|&corner| lot.shape.depth(corner) > -SLACK));
        prop_assert!(
            (p.min_floors..=p.max_floors).contains(&building.floors)
                && (building.floors == 1 || building.as_styled().unwrap().stairs.is_some())
        );
        let Bounds { min, max } = building.bounds();
        for column in borough_space::indices(min.as_ivec2(), max.as_ivec2())
            .filter(|column| building.contains(column.as_dvec2() + 0.509))
        {
            let cover = atlas.megachunk(MegachunkPos::containing(column.as_dvec2())).column(column).cover;
            prop_assert!(
                cover != borough_town::ground::Cover::Water && cover != borough_town::ground::Cover::Carriageway,
                "a building on {cover:?} at {column}"
            );
        }
        let step = building.as_styled().unwrap().doorway.outside;
        let doorstep = atlas.megachunk(MegachunkPos::containing(step.as_dvec2())).column(step).height();
        prop_assert!((doorstep - building.floor_height(0)).abs() <= 0.5, "a door misses the ground at {step}");
    }
    Ok(())
}

fn check_streets(scenario: &Scenario) -> Result<(), TestCaseError> {
    let mut atlas = Atlas::new(scenario.clone());
    let Some(city) = atlas.cities(Bounds::around(DVec2::ZERO, 1.0)).pop() else { return Ok(()) };
    // The whole of a small city is checked for being connected, and the middle of any for being planar.
    let is_whole = city.radius <= 1000.0;
    let bounds = Bounds::around(
        DVec2::ZERO,
        if is_whole { city.farthest() + scenario.parameters().neighbourhood_size } else { 300.0 },
    );
    let own: Vec<Street> = atlas
        .neighbourhoods(bounds)
        .filter(|cell| cell.farming_city == Some(city))
        .flat_map(|cell| cell.ways().cloned().collect::<Vec<_>>())
        .collect();
    let layout = atlas.layout(bounds);
    let graph = finish(async |budget| layout.graph(|street| street.class.is_for_vehicles(), budget).await);
    let mut pieces: Vec<Street> = graph.edges.iter().map(|edge| graph.line(edge)).collect();
    pieces.retain(|piece| {
        matches!(piece.class, StreetClass::Main | StreetClass::Local) && own.iter().any(|street| street.id == piece.id)
    });
    let mut ends: Vec<DVec2> = Vec::new();
    let mut joined = UnionFind::new(2 * pieces.len());
    for piece in &pieces {
        let [a, b] = [piece.points[0], piece.points[piece.points.len() - 1]].map(|end| {
            ends.iter().position(|known| known.distance(end) < 1e-3).unwrap_or_else(|| (ends.len(), ends.push(end)).0)
        });
        joined.union(a, b);
    }
    prop_assert!(!is_whole || (0..ends.len()).all(|end| joined.equiv(0, end)), "the city is in pieces");
    for (index, end) in ends.iter().enumerate() {
        prop_assert!(ends[..index].iter().all(|other| other.distance(*end) > 8.0), "junctions crowd at {end}");
    }
    let segments: Vec<Segment> = pieces
        .iter()
        .flat_map(|piece| piece.line().segments())
        .filter(|segment| segment.from.length() < 400.0)
        .collect();
    for (index, a) in segments.iter().enumerate() {
        let shares_an_end =
            |b: &Segment| [a.from, a.to].iter().any(|end| end.distance(b.from).min(end.distance(b.to)) < 1e-3);
        let mut near = segments[..index].iter().filter(|b| b.bounds().touches(a.bounds().grown(1.0)));
        prop_assert!(near.all(|b| shares_an_end(b) || a.gap_to(*b) > 1.0), "streets cross near {}", a.from);
    }
    let grade = atlas.neighbourhoods(Bounds::around(DVec2::ZERO, 1.0)).next().unwrap();
    for segment in &segments {
        let [from, to] =
            [segment.from, segment.from.move_towards(segment.to, 2.0)].map(|point| grade.street_height(point).unwrap());
        prop_assert!(
            (from - to).abs() / 2.0 <= scenario.parameters().max_slope + 1e-4,
            "too steep at {}",
            segment.from
        );
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(std::env::var("PROPTEST_CASES").map_or(64, |cases| cases.parse().unwrap())))]

    #[test]
    fn buildings_keep_their_setbacks_and_gaps_and_stay_out_of_streets_and_water(scenario in any_scenario(1)) {
        check_buildings(&scenario.with_settings(&["lots.method=frontage"]).unwrap())?;
    }

    #[test]
    fn a_city_is_one_planar_graph_within_its_slope(scenario in (1..=GENERATOR_VERSION).prop_flat_map(any_scenario)) {
        check_streets(&scenario)?;
    }
}

#[test]
fn both_ends_of_every_range_plan_a_sound_city() {
    let roomy = scenario("default", &["city.radius_m=250", "buildings.max_floors=7"]);
    for (parameter, end) in Parameter::all()
        .iter()
        .filter(|parameter| !parameter.key.starts_with("player"))
        .flat_map(|p| [(p, 0.0), (p, 1.0)])
    {
        if let Ok(scenario) = roomy.clone().with_settings(&[setting(parameter, end)]) {
            check_buildings(&scenario.clone().with_settings(&["lots.method=frontage"]).unwrap())
                .and_then(|()| {
                    crate::parcels::check_lots(&scenario.clone().with_settings(&["lots.method=whole-block"]).unwrap())
                })
                .and_then(|()| check_streets(&scenario))
                .unwrap_or_else(|fault| panic!("{}: {fault}", setting(parameter, end)));
        }
    }
}

#[test]
fn every_key_changes_the_world_or_the_way_that_it_plays() {
    use borough_space::work::VirtualClock;
    use borough_voxels::pipeline::Generation;
    use borough_voxels::simulation::Action::*;
    use borough_voxels::simulation::Input;
    use borough_voxels::world::{Loading, Setup, World};
    let blocks = |scenario: &Scenario, centre: [f64; 2]| {
        Generation { meshes: false, ..Generation::new(centre.into(), 210.0) }
            .run(scenario.clone(), &VirtualClock::default(), drop)
            .hash
    };
    let far_view = |scenario: &Scenario| {
        let atlas = Atlas::new(scenario.clone());
        let bounds = Bounds::around(DVec2::ZERO, 9000.0);
        let land: Vec<_> =
            (0..900).map(|i| atlas.land().height_and_biome(DVec2::new(f64::from(i) * 20.0, 900.0))).collect();
        let roads: Vec<_> = Atlas::new(scenario.clone()).layout(Bounds::around(DVec2::ZERO, 1.0)).streets;
        format!("{land:?} {:?} {:?} {roads:?}", atlas.cities(bounds), atlas.country_roads(bounds))
    };
    let play = |scenario: &Scenario| {
        let mut setup = Setup::new(scenario.clone());
        let slab = borough_voxels::blocks::Block::STONE.slab();
        let water = borough_voxels::blocks::Block::WATER;
        setup.fills = vec![
            crate::rig::fill([-9, 64, -3], [9, 64, -3], slab),
            crate::rig::fill([-9, 64, -30], [9, 66, -15], water),
        ];
        let mut world = World::new(setup, Loading::default());
        let keys = [
            &[Forward][..],
            &[Forward, Sprint],
            &[Forward, Crouch],
            &[Forward, Jump],
            &[Forward],
            &[Forward],
            &[ToggleFly],
            &[Forward],
        ];
        let inputs =
            keys.iter().flat_map(|keys| vec![Input { pitch: Some(-10.0), ..Input::of(keys.iter().copied()) }; 61]);
        inputs.map(|input| (world.step_and_wait(&input).player, world.target())).collect::<Vec<_>>()
    };
    let town =
        ["city.radius_m=230", "city.neighbourhood_size_m=200", "terrain.sea_level_m=72", "buildings.max_floors=12"];
    let bases = [
        scenario("default", &town),
        scenario("grid", &[&town[..], &["streets.spacing_m=200", "streets.width_m=12"]].concat()),
        scenario("grid", &town),
        scenario("suburb", &town),
        scenario("village", &[]),
    ];
    let known = bases.each_ref().map(|base| [blocks(base, [0.0, 0.0]), blocks(base, [330.0, 0.0])]);
    for parameter in Parameter::all() {
        let variants = |base: &Scenario| {
            [0.0, 1.0, 0.4, 0.15]
                .map(|share| base.clone().with_settings(&[setting(parameter, share)]).ok())
                .into_iter()
                .flatten()
        };
        let has_effect = if parameter.key.starts_with("player") {
            variants(&scenario("flat", &[])).any(|changed| play(&changed) != play(&scenario("flat", &[])))
        } else if parameter.help.ends_with("footfall") {
            let walked = |scenario: &Scenario| {
                let mut atlas = Atlas::new(scenario.clone());
                let area = Area::Disc { centre: DVec2::ZERO, radius: 200.0 };
                let footfall = borough_study::measure::Footfall::of(&mut atlas, &area, 1);
                atlas.built_lines(area.bounds()).iter().map(|piece| footfall.on(piece)).sum::<f64>()
            };
            let town = scenario("grid", &["city.radius_m=450"]);
            variants(&town).any(|changed| walked(&changed) != walked(&town))
        } else if parameter.key.starts_with("lines.") {
            let runs = |scenario: &Scenario| {
                let mut town = borough_core::Town::new(scenario.clone());
                let bounds = Bounds::around(DVec2::ZERO, 500.0);
                let timetable = borough_space::work::finish(async |budget| {
                    borough_study::transit::Timetable::of(&mut town, None, bounds, budget).await
                });
                timetable.patterns.iter().map(|pattern| format!("{:?}", pattern.runs)).collect::<Vec<_>>()
            };
            let town = scenario("grid", &["city.radius_m=500"]);
            variants(&town).any(|changed| runs(&changed) != runs(&town))
        } else if parameter.key.starts_with("traffic.") {
            let flows = |scenario: &Scenario| {
                let mut town = borough_core::Town::new(scenario.clone());
                let area = Area::Disc { centre: DVec2::ZERO, radius: 100.0 };
                let traffic = borough_study::traffic::Traffic::of(&mut town, &area, 1);
                [traffic.cars.daily, traffic.bicycles.daily]
            };
            // The share of the peak hour acts only where streets are full.
            let busy = scenario("grid", &["city.radius_m=450", "traffic.car_share=0.9", "traffic.work_trips=4"]);
            let usual = flows(&busy);
            variants(&busy).any(|changed| flows(&changed) != usual)
        } else if ["people.crowd", "people.drive_on"].contains(&parameter.key) {
            let seen = |scenario: &Scenario| {
                let mut world = World::new(Setup::new(scenario.clone()), Loading::meshes(64.0, 0));
                world.load_all(drop);
                let mut actors = Vec::new();
                let sight = borough_core::life::Sight::still(DVec2::ZERO, 60.0, 8.0);
                borough_core::life::Life::around(&world, DVec2::ZERO).gather(&world, sight, &mut actors);
                actors
            };
            let usual = seen(&bases[2]);
            variants(&bases[2]).any(|changed| seen(&changed) != usual)
        } else if parameter.key.starts_with("people") {
            let figures = |scenario: &Scenario| {
                let study = Study::of(
                    &mut borough_core::Town::new(scenario.clone()),
                    &Area::Disc { centre: DVec2::ZERO, radius: 300.0 },
                );
                ["residents", "shop_median_min", "jobs", "pupils", "school_places", "parking_spaces"]
                    .map(|key| study.figure(key))
            };
            variants(&bases[0]).any(|changed| figures(&changed) != figures(&bases[0]))
        } else if parameter.key == "site.surroundings" || parameter.key.starts_with("districts.") {
            let town = borough_town::basemap::Basemap::open(
                include_bytes!("../../../snapshots/towns/riverside-1.basemap").to_vec(),
            );
            let town = borough_town::scenario::Linked::to_file(town.unwrap().into(), "town.basemap".as_ref());
            let district = |[west, north, east, south]: [i32; 4], keys: &str| {
                let polygon = format!("[[{west}, {north}], [{east}, {north}], [{east}, {south}], [{west}, {south}]]");
                format!("[[district]]\npolygon = {polygon}\nrebuild = true\n{keys}\n")
            };
            let districts = [
                district([-150, 10, -50, 110], ""),
                district([-25, 10, 75, 110], ""),
                district([-120, -110, 20, -10], "homes = 150\nkeep = [[-85, -58]]"),
            ];
            let across_the_main_road = district([-190, -110, 190, 110], "");
            let districts = if parameter.key.contains("junction") { across_the_main_road } else { districts.concat() };
            let redrawn = Scenario::from_toml(format!("version = 3\n{districts}")).unwrap();
            let redrawn = redrawn.with_basemap(town).unwrap();
            let both = |scenario: &Scenario| (blocks(scenario, [0.0, 0.0]), far_view(scenario));
            variants(&redrawn).filter(|changed| *changed != redrawn).any(|changed| both(&changed) != both(&redrawn))
        } else if parameter.key == "site.longitude_deg" {
            variants(&bases[0]).any(|changed| changed.origin() != bases[0].origin())
        } else if parameter.key.starts_with("site") {
            variants(&bases[0]).any(|changed| changed.sun(Default::default()) != bases[0].sun(Default::default()))
        } else {
            bases.iter().zip(known).any(|(base, [centre, edge])| {
                variants(base).any(|changed| {
                    blocks(&changed, [0.0, 0.0]) != centre
                        || blocks(&changed, [330.0, 0.0]) != edge
                        || far_view(&changed) != far_view(base)
                })
            })
        };
        assert!(has_effect, "{} does nothing", parameter.key);
    }
}

#[test]
fn the_presets_fall_among_real_cities() {
    // Order, circuity, dead ends, four-way junctions and median segment, as means over seeds.
    for (preset, bands) in [
        ("grid", [0.6..=1.0, 1.0..=1.03, 0.0..=0.08, 0.45..=1.0, 70.0..=120.0]),
        ("old-town", [0.0..=0.2, 1.02..=1.1, 0.03..=0.18, 0.1..=0.3, 40.0..=80.0]),
        ("suburb", [0.0..=0.3, 1.03..=1.15, 0.2..=0.4, 0.0..=0.15, 55.0..=120.0]),
    ] {
        let area = Area::Disc { centre: DVec2::ZERO, radius: 600.0 };
        let mut sums = [0.0; 5];
        for seed in 1..=10 {
            // At this pace nothing far outside the area has to be planned.
            let scenario = scenario(preset, &["people.walk_m_per_min=20"]).with_seed(&seed.to_string());
            let study = Study::of(&mut Atlas::new(scenario), &area);
            let figures = ["orientation_order", "circuity", "dead_end_share", "four_way_share", "median_segment_m"]
                .map(|key| study.figure(key));
            sums = std::array::from_fn(|i| sums[i] + figures[i].unwrap());
        }
        assert!(
            sums.iter().zip(bands).all(|(sum, band)| band.contains(&(sum / 10.0))),
            "{preset}: {:?}",
            sums.map(|sum| sum / 10.0)
        );
    }
}

#[test]
fn a_city_has_every_style_and_use_and_thins_out_from_its_centre() {
    let cells = cells(&scenario("default", &["buildings.max_floors=14", "buildings.min_floors=1"]), 900.0);
    let styles: BTreeSet<&str> = buildings(&cells).map(|building| building.style.name()).collect();
    assert_eq!(
        Vec::from_iter(styles).join(" "),
        "block church cottage courtyard hall shop station terrace tower villa"
    );
    let uses: BTreeSet<&str> = lots(&cells).map(|lot| lot.purpose.name()).collect();
    assert_eq!(Vec::from_iter(uses).join(" "), "civic clinic garden home mixed office other park school shop square");
    let rings = [0.0..250.0, 250.0..550.0, 550.0..900.0].map(|ring| {
        let built: Vec<_> = lots(&cells)
            .filter(|lot| ring.contains(&lot.gate().length()))
            .filter_map(|lot| Some((lot, lot.building.as_ref()?)))
            .collect();
        let floors = built.iter().map(|(_, building)| f64::from(building.floors)).sum::<f64>() / built.len() as f64;
        (
            floors,
            built.iter().map(|(_, building)| building.area()).sum::<f64>()
                / built.iter().map(|(lot, _)| lot.area()).sum::<f64>(),
        )
    });
    assert!(rings[0].0 > rings[1].0 && rings[1].0 > rings[2].0 && rings[0].1.min(rings[1].1) > rings[2].1, "{rings:?}");
}

#[test]
fn the_first_city_is_built_up_on_coastal_and_steep_seeds_too() {
    for (seed, setting) in (1..=12).zip(["terrain.relief_m=80", "terrain.sea_level_m=68"].into_iter().cycle()) {
        let cells = cells(&scenario("default", &[setting]).with_seed(&seed.to_string()), 200.0);
        let lost = cells
            .iter()
            .flat_map(|cell| &cell.vacant)
            .filter(|vacant| matches!(vacant.reason, Vacancy::Flooded | Vacancy::TooSteep))
            .count();
        assert!(
            buildings(&cells).count() > lost.max(60),
            "seed {seed}: {} built, {lost} lost",
            buildings(&cells).count()
        );
    }
}

#[test]
fn pins_take_the_nearest_lot_and_generated_services_stay_put_when_streets_change() {
    let spots = |scenario: &Scenario, purpose: Use| -> Vec<DVec2> {
        lots(&cells(scenario, 500.0)).filter(|lot| lot.purpose == purpose).map(|lot| lot.middle).collect()
    };
    for purpose in [Use::School, Use::Clinic, Use::Shop, Use::Park] {
        let pinned = Scenario::from_toml(format!("[[place]]\nuse = '{}'\nat = [150, 40]", purpose.name())).unwrap();
        assert!(
            spots(&pinned, purpose).iter().any(|spot| spot.distance(DVec2::new(150.0, 40.0)) < 40.0),
            "{purpose:?}"
        );
    }
    for purpose in [Use::School, Use::Clinic] {
        let [fine, coarse] = ["streets.spacing_m=80", "streets.spacing_m=160"]
            .map(|spacing| spots(&scenario("grid", &[spacing]), purpose));
        assert!(
            !fine.is_empty() && fine.iter().all(|spot| coarse.iter().any(|other| other.distance(*spot) < 90.0)),
            "{fine:?} {coarse:?}"
        );
    }
}

#[test]
fn village_houses_vary_in_size_and_change_style_with_height() {
    let cells = cells(&scenario("village", &[]), 500.0);
    assert!(cells.iter().all(|cell| cell.ways().all(|way| way.class == StreetClass::Trail)));
    assert!(buildings(&cells).all(|house| (house.style == Style::Villa) == (house.floors >= 3)));
    let sizes: BTreeSet<_> = buildings(&cells)
        .map(|house| ((house.bounds().max - house.bounds().min).as_ivec2().to_array(), house.floors))
        .collect();
    assert!(
        sizes.len() > 40 && sizes.iter().all(|(size, _)| size.iter().all(|side| (8..=14).contains(side))),
        "{sizes:?}"
    );
}
