use std::time::Duration;

use borough_core::life::{Actor, Figurine, Life, Sight};
use borough_space::work::VirtualClock;
use borough_space::{BlockPos, Segment};
use borough_study::measure::Footfall;
use borough_town::ground::Cover;
use borough_town::scenario::{Area, Scenario};
use borough_voxels::blocks::Block;
use borough_voxels::world::{Loading, Setup, World};
use glam::{DVec2, DVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::rig::{fill, scenario};

const RANGE: f64 = 200.0;
/// Gives a small town the traffic of a large one.
const BUSY: [&str; 3] = ["traffic.work_trips=4", "traffic.car_share=1", "traffic.cycle_share=0.2"];

struct Town {
    world: World,
    life: Life,
}

impl Town {
    fn of(scenario: Scenario) -> Self {
        let mut world = World::new(Setup::new(scenario), Loading::blocks_only(0));
        for at in borough_space::ChunkPos::covering(borough_space::Bounds::around(DVec2::ZERO, RANGE + 60.0)) {
            world.block_and_wait(BlockPos::new(at.origin().x, 0, at.origin().y));
        }
        Self { life: Life::around(&world, DVec2::ZERO), world }
    }

    fn small(preset: &str, settings: &[&str]) -> Self {
        Self::of(scenario(preset, &[&["city.radius_m=420", "city.gap_m=20000"], settings].concat()))
    }

    fn at(&mut self, hour: f64) -> Vec<Actor> {
        self.see(Sight::still(DVec2::ZERO, RANGE, hour))
    }

    fn see(&mut self, sight: Sight) -> Vec<Actor> {
        let mut actors = Vec::new();
        self.life.gather(&self.world, sight, &mut actors);
        actors
    }

    /// Five frames a second from 08:00, with a day that passes sixty times as fast.
    fn film(&mut self, seconds: u32) -> Vec<Vec<Actor>> {
        let first = Sight::still(DVec2::ZERO, RANGE, 8.0);
        let frame = |number: u32| {
            let passed = f64::from(number) / 5.0;
            self.see(Sight {
                seconds: first.seconds + passed,
                hour: 8.0 + passed / 60.0,
                is_still: number == 0,
                ..first
            })
        };
        (0..5 * seconds).map(frame).collect()
    }

    /// What is wrong with an actor's place, by the blocks. One who stands on smooth ground counts as on the block that it covers.
    fn fault_of(&self, actor: &Actor) -> Option<&'static str> {
        let at = BlockPos::containing(actor.position);
        let point = actor.position.xz();
        let mut surfaces =
            self.world.chunk(at.chunk()).into_iter().flat_map(|it| it.surfaces_in(point.floor().as_ivec2()));
        let trodden =
            surfaces.find(|surface| (surface.height_at(point - point.floor()) - actor.position.y).abs() < 0.25);
        let foot = trodden.map_or(actor.position, |surface| actor.position.with_y(f64::from(surface.top) / 2.0));
        let block = |up: f64| self.world.block(BlockPos::containing(foot + DVec3::Y * up)).unwrap_or(Block::AIR);
        match () {
            _ if [1.1, 1.7].iter().any(|&up| block(up).solid_halves() > 0) => Some("in a wall"),
            _ if block(0.4) == Block::WATER => Some("in the water"),
            _ if [0.3, -0.3, -0.9].iter().all(|&up| block(up).solid_halves() == 0) => Some("in the air"),
            _ => None,
        }
    }
}

fn is_a_vehicle(actor: &Actor) -> bool {
    matches!(actor.figurine, Figurine::Car | Figurine::Van | Figurine::Bus | Figurine::Tram | Figurine::Cyclist)
}

fn is_a_light(actor: &Actor) -> bool {
    matches!(actor.figurine, Figurine::RedLight | Figurine::GreenLight | Figurine::LargeDot | Figurine::SmallDot)
}

/// The corners of what a vehicle covers.
fn outline(vehicle: &Actor) -> [DVec2; 4] {
    let (length, width) = match vehicle.figurine {
        Figurine::Bus => (5.2, 1.2),
        Figurine::Tram => (2.6, 1.2),
        Figurine::Cyclist => (0.85, 0.28),
        _ => (2.15, 0.88),
    };
    let ahead = vehicle.heading.xz().as_dvec2().normalize();
    [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)]
        .map(|(a, b)| vehicle.position.xz() + ahead * a * length + ahead.perp() * b * width)
}

fn collide(a: &Actor, b: &Actor) -> bool {
    let crosses = |side: Segment| Segment::ring(&outline(b)).any(|other| side.crossing(other).is_some());
    a.position.distance(b.position) < 11.0
        && (a.position.y - b.position.y).abs() < 2.5
        && Segment::ring(&outline(a)).any(crosses)
}

/// Checks 45 seconds of a town, and gives how many walkers, vehicles and sudden appearances it saw.
fn watch(name: &str, town: &mut Town) -> [usize; 3] {
    let film = town.film(45);
    let mut counts = [0; 3];
    for [before, frame] in film.array_windows() {
        let earlier: FxHashMap<u64, &Actor> = before.iter().map(|actor| (actor.id, actor)).collect();
        for actor in frame.iter().filter(|actor| !is_a_light(actor)) {
            assert_eq!(town.fault_of(actor), None, "{name}: {actor:?}");
            let is_sudden =
                earlier.get(&actor.id).map_or(actor.presence > 0.99, |it| it.position.distance(actor.position) > 2.5);
            counts[2] += usize::from(is_sudden);
        }
        let vehicles: Vec<&Actor> = frame.iter().filter(|actor| is_a_vehicle(actor)).collect();
        for (index, a) in vehicles.iter().enumerate().filter(|(_, it)| it.travelled.is_some()) {
            let hit = vehicles.iter().enumerate().find(|(other, b)| *other != index && collide(a, b));
            assert_eq!(hit, None, "{name}: {a:?}");
        }
    }
    counts[0] = film[0].iter().filter(|actor| actor.figurine == Figurine::Walker).count();
    counts[1] = film[0].iter().filter(|actor| is_a_vehicle(actor) && actor.travelled.is_some()).count();
    counts
}

#[test]
fn nobody_is_in_a_wall_the_air_the_water_or_another_vehicle_and_nobody_pops_up() {
    for preset in ["default", "old-town", "suburb"] {
        let [walkers, vehicles, pops] =
            watch(preset, &mut Town::small(preset, &[&["terrain.relief_m=70"][..], &BUSY].concat()));
        assert!(walkers >= 5 && walkers + vehicles >= 12 && pops == 0, "{preset}: {walkers}, {vehicles}, {pops}");
    }
}

#[test]
fn in_a_crowd_too_large_to_steer_at_once_people_fade_in() {
    let mut town = Town::small("perimeter", &["people.crowd=8"]);
    let first = Sight::still(DVec2::ZERO, RANGE, 8.0);
    let mut before = FxHashMap::default();
    let mut latecomers = 0;
    for frame in 0..120 {
        let actors = town.see(Sight { seconds: first.seconds + f64::from(frame) / 60.0, is_still: false, ..first });
        for walker in actors.iter().filter(|it| frame > 0 && it.figurine == Figurine::Walker) {
            assert!(walker.presence - before.get(&walker.id).unwrap_or(&0.0) < 0.99, "{walker:?}");
            latecomers += usize::from(!before.contains_key(&walker.id));
        }
        before = actors.iter().map(|it| (it.id, it.presence)).collect();
    }
    assert!(latecomers > 100, "{latecomers}");
}

/// A basemap's file, or else a preset with some settings.
fn named(name: &str, settings: &[&str]) -> Scenario {
    let Ok(bytes) = std::fs::read(name) else { return scenario(name, settings) };
    let map = borough_town::basemap::Basemap::open(bytes).unwrap();
    scenario("default", &[]).with_basemap(borough_town::scenario::Linked::to_file(map.into(), name.as_ref())).unwrap()
}

/// `TOWNS` names others here too.
#[test]
fn in_five_busy_minutes_no_vehicle_touches_another_or_stays_stuck() {
    for name in std::env::var("TOWNS").unwrap_or("default grid".into()).split_whitespace() {
        let mut town =
            Town::of(named(name, &[&["city.radius_m=420", "city.gap_m=20000", "people.crowd=2"][..], &BUSY].concat()));
        let first = Sight { is_still: false, ..Sight::still(DVec2::ZERO, RANGE, 8.0) };
        let mut stands = FxHashMap::<u64, (DVec3, u32)>::default();
        let mut longest = (0, DVec3::ZERO);
        let mut touches = Vec::new();
        for second in 0..300 {
            let mut vehicles = town.see(Sight { seconds: first.seconds + f64::from(second), ..first });
            vehicles.retain(|it| is_a_vehicle(it) && it.travelled.is_some());
            for (index, vehicle) in vehicles.iter().enumerate() {
                touches.extend(
                    vehicles[..index].iter().filter(|other| collide(vehicle, other)).map(|other| [*vehicle, *other]),
                );
                let (place, since) = stands.entry(vehicle.id).or_insert((vehicle.position, second));
                if place.distance(vehicle.position) > 0.5 {
                    *place = vehicle.position;
                    *since = second;
                }
                longest = std::cmp::max_by_key(longest, (second - *since, *place), |it| it.0);
            }
        }
        println!(
            "{name}: {} vehicles; the longest wait is {longest:?}; {} touches {:?}",
            stands.len(),
            touches.len(),
            touches.first()
        );
        // That is two cycles of the lights.
        assert!(stands.len() > 20 && longest.0 < 128 && touches.is_empty(), "{name}");
    }
}

/// `TOWNS="grid a.basemap" cargo test any_town -- --nocapture` tries others in place of these.
#[test]
fn nobody_is_out_of_place_in_any_town() {
    let towns = std::env::var("TOWNS").unwrap_or("../snapshots/towns/riverside-1.basemap garden-city".into());
    for name in towns.split_whitespace() {
        let mut town = Town::of(named(name, &[]));
        let [walkers, vehicles, pops] = watch(name, &mut town);
        let r = correlation(&mut town);
        println!("{name}: {walkers} walkers, {vehicles} vehicles, {pops} sudden appearances; r = {r:.3}");
        assert!(pops == 0 && r >= 0.9, "{name}");
    }
}

/// Between footfall and the walkers who are seen on each metre of each street, over a day.
fn correlation(town: &mut Town) -> f64 {
    let area = Area::Disc { centre: DVec2::ZERO, radius: RANGE };
    let mut atlas = Setup::new(town.world.scenario().clone()).atlas();
    let footfall = Footfall::of(&mut atlas, &area, 1);
    let lines = atlas.built_lines(area.bounds());
    let mut seen = vec![0.0; lines.len()];
    let bounds: Vec<_> = lines.iter().map(|it| it.bounds().grown(1.0)).collect();
    let near: Vec<usize> = (0..lines.len()).filter(|&it| bounds[it].touches(area.bounds())).collect();
    for minute in (0..24 * 60).step_by(10) {
        let actors = town.at(f64::from(minute) / 60.0);
        for walker in actors.iter().filter(|it| it.figurine == Figurine::Walker && it.travelled.is_some()) {
            let away = |&line: &usize| lines[line].distance_to(walker.position.xz());
            // One who crosses a street is not walking along it.
            let runs_along = |street: &borough_town::layout::Street| {
                let direction = street.line().at(street.line().nearest(walker.position.xz()).0).1;
                street.distance_to(walker.position.xz()) < 1.0
                    && direction.dot(walker.heading.xz().as_dvec2()).abs() > 0.7
            };
            let on =
                near.iter().copied().filter(|&it| bounds[it].contains(walker.position.xz()) && runs_along(&lines[it]));
            if let Some(line) = on.min_by(|a, b| away(a).total_cmp(&away(b))) {
                seen[line] += 1.0;
            }
        }
    }
    // Footfall does not count those who cross a square on the streets that lie in it.
    let grounds = atlas.layout(area.bounds()).grounds;
    let is_in_a_square = |it: &borough_town::layout::Street| {
        grounds.iter().any(|ground| {
            ground.kind == borough_town::layout::GroundKind::Square
                && ground.shape.depth(it.line().at(it.length() / 2.0).0) > -5.0
        })
    };
    let inside = lines.iter().zip(seen).filter(|(it, _)| {
        it.length() > 25.0 && !is_in_a_square(it) && it.points.iter().all(|&point| area.contains(point))
    });
    let pairs: Vec<DVec2> = inside.map(|(it, seen)| DVec2::new(footfall.on(it), seen / it.length())).collect();
    let mean = pairs.iter().sum::<DVec2>() / pairs.len() as f64;
    let spread: DVec2 = pairs.iter().map(|&it| (it - mean) * (it - mean)).sum();
    pairs.iter().map(|&it| (it - mean).element_product()).sum::<f64>() / spread.element_product().sqrt()
}

#[test]
fn over_a_day_the_walkers_on_each_street_follow_its_footfall_and_keep_off_the_carriageway() {
    let mut town = Town::small("default", &[]);
    let r = correlation(&mut town);
    assert!(r > 0.9, "{r}");
    let walkers = |actors: Vec<Actor>| actors.into_iter().filter(|actor| actor.figurine == Figurine::Walker);
    assert!(walkers(town.at(8.0)).count() > 5 * walkers(town.at(3.0)).count());

    let all: Vec<DVec2> = (8..20).flat_map(|hour| walkers(town.at(hour.into()))).map(|it| it.position.xz()).collect();
    let is_astray = |&&point: &&DVec2| {
        let plan = town.world.plan_at(point).unwrap();
        let kerbs = plan.layout().streets.iter().flat_map(|it| it.dropped_kerbs()).collect::<Vec<_>>();
        plan.column(point.floor().as_ivec2()).cover == Cover::Carriageway
            && kerbs.as_chunks().0.iter().all(|&[a, b]| Segment::new(a, b).distance_to(point) > 2.5)
    };
    let astray = all.iter().filter(is_astray).count();
    assert!(astray * 25 < all.len(), "{astray} of {}", all.len());
}

#[test]
fn vehicles_keep_to_the_side_of_their_place_and_wait_at_red_lights() {
    for (settings, side) in [(&[][..], 1.0), (&["site.latitude_deg=51.5", "site.longitude_deg=-0.1"], -1.0)] {
        let mut town = Town::small("grid", &[settings, &BUSY].concat());
        let film = town.film(128);
        let layout = town.world.atlas().layout(borough_space::Bounds::around(DVec2::ZERO, RANGE));
        let cars = |frame: &[Actor]| {
            frame
                .iter()
                .filter(|it| it.figurine == Figurine::Car && it.travelled.is_some())
                .copied()
                .collect::<Vec<_>>()
        };
        let sides: Vec<f64> = (film.iter().flat_map(|frame| cars(frame)))
            .filter_map(|car| {
                let mut under = layout.streets.iter().filter(|it| it.distance_to(car.position.xz()) < 5.0);
                let street = under.next().filter(|_| under.next().is_none())?;
                let (along, foot) = street.line().nearest(car.position.xz());
                let driven = street.section?.driven();
                let middle = foot + street.line().at(along).1.perp() * driven.start.midpoint(driven.end);
                Some(car.heading.xz().as_dvec2().perp_dot(car.position.xz() - middle))
            })
            .collect();
        assert!(sides.len() > 200 && sides.iter().all(|it| it * side > 0.5));

        let mut waiting = 0;
        for [before, frame] in film.array_windows() {
            for car in cars(frame) {
                let faces_a_red_light = |within: std::ops::Range<f64>| {
                    frame
                        .iter()
                        .filter(|it| it.figurine == Figurine::RedLight && it.heading.dot(car.heading) < -0.9)
                        .any(|light| {
                            let ahead = car.heading.xz().as_dvec2();
                            let offset = (light.position - car.position).xz();
                            within.contains(&ahead.dot(offset)) && ahead.perp_dot(offset).abs() < 10.0
                        })
                };
                assert!(!faces_a_red_light(-3.0..-1.5), "{car:?} is on a crossing at red");
                waiting += usize::from(before.contains(&car) && faces_a_red_light(0.0..10.0));
            }
        }
        assert!(waiting > 20, "{waiting}");
    }
}

#[test]
fn a_moment_shows_the_same_people_however_it_was_planned_and_changes_nothing() {
    let mut town = Town::small("default", &[]);
    let before = town.world.setup();
    let mut seen = town.at(17.25);
    assert!(seen.iter().any(|it| it.figurine == Figurine::Car && it.travelled.is_none()) && seen != town.at(17.26));

    // In slices, and for a viewer elsewhere.
    let elsewhere = DVec2::new(170.0, 0.0);
    town.life = Life::default();
    while !town.life.is_ready() {
        town.life.keep_up(&town.world, elsewhere, false, &VirtualClock::default(), Duration::from_millis(5));
    }
    let mut again = town.at(17.25);
    for actors in [&mut seen, &mut again] {
        actors.sort_by_key(|it| (it.id, it.position.as_ivec3().to_array()));
    }
    assert!(again == seen && town.world.setup() == before);
}

#[test]
fn people_go_round_what_the_player_builds() {
    let mut town = Town::small("default", &[]);
    let first = Sight::still(DVec2::ZERO, RANGE, 9.0);
    let walkers = town.see(first).into_iter().filter(|it| it.figurine == Figurine::Walker && it.presence == 1.0);
    let mut input = borough_voxels::simulation::Input { creative: Some(true), ..Default::default() };
    town.world.step_and_wait(&input);
    let pillar = |at: BlockPos| fill([at.x, at.y, at.z], [at.x, at.y + 3, at.z], Block::BRICK);
    input.fills = walkers.take(8).map(|it| pillar(BlockPos::containing(it.position))).collect();
    assert_eq!(town.world.step_and_wait(&input).filled.len(), 8);
    let after = town.see(Sight { is_still: false, ..first });
    assert!(after.iter().filter(|it| !is_a_light(it)).all(|actor| town.fault_of(actor).is_none()));
}

#[test]
fn vehicles_drive_on_when_the_next_plan_takes_over() {
    let mut town = Town::small("grid", &BUSY);
    let first = Sight { is_still: false, ..Sight::still(DVec2::ZERO, RANGE, 8.0) };
    let driven = |actors: Vec<Actor>| -> Vec<Actor> {
        actors.into_iter().filter(|it| is_a_vehicle(it) && it.travelled.is_some()).collect()
    };
    town.see(first);
    let later = Sight { seconds: first.seconds + 30.0, ..first };
    let before = driven(town.see(later));
    for _ in 0..3 {
        town.life.keep_up(
            &town.world,
            DVec2::new(330.0, 0.0),
            false,
            &VirtualClock::default(),
            Duration::from_secs(60),
        );
    }
    assert!(before.len() > 3 && driven(town.see(later)) == before);
}

#[test]
fn a_drawn_routes_buses_call_at_its_stops_on_time_and_show_their_number() {
    let route = "[[street]]\npoints = [[-700, 0], [700, 0]]\nclass = 'main'\n[[route]]\nstops = [[-600, 0], [0, 0], [600, 0]]\nevery_min = 5";
    let mut town = Town::of(Scenario::from_toml(format!("version = 3\nbase = 'flat'\n{route}")).unwrap());
    let first = Sight::still(DVec2::ZERO, RANGE, 8.0);
    let mut calls = Vec::new();
    for second in 0..300 {
        let actors = town.see(Sight { seconds: first.seconds + f64::from(second), is_still: false, ..first });
        let is_calling =
            |it: &&Actor| it.figurine == Figurine::Bus && it.position.xz().length() < 4.0 && it.heading.x > 0.0;
        for bus in actors.iter().filter(is_calling) {
            assert_eq!(town.life.service_of(bus.id).map(|[line, _]| line), Some("N1"));
            assert!(
                [Figurine::LargeDot, Figurine::SmallDot].iter().all(|&dot| actors.iter().any(|it| it.figurine == dot))
            );
            calls.push(second);
        }
    }
    // At 20 km/h, the timetable has it there 108 s after 08:00.
    assert!(calls.len() >= 8 && calls.last().is_some_and(|second| (108..140).contains(second)), "{calls:?}");
}
