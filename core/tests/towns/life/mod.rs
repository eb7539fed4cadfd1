mod buses;
mod vehicles;
mod walkers;

use std::time::Duration;

use borough_core::life::{Actor, Figurine, Life, Sight};
use borough_space::work::VirtualClock;
use borough_space::{BlockPos, Segment};
use borough_town::scenario::Scenario;
use borough_voxels::blocks::Block;
use borough_voxels::world::{Loading, Setup, World};
use glam::{DVec2, DVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::rig::scenario;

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

    /// The vehicles that are driven so many seconds after 08:00, for a viewer at `centre`. The first second starts anew.
    fn driven(&mut self, second: f64, centre: DVec2) -> Vec<Actor> {
        let mut actors = self.see(Sight { centre, ..sight_at(second) });
        actors.retain(is_driven);
        actors.sort_by_key(|it| it.id);
        actors
    }

    /// Plans for a viewer at `centre`, while those who are out go on.
    fn plan_for(&mut self, centre: DVec2) {
        self.world.block_and_wait(BlockPos::containing(centre.extend(0.0).xzy()));
        for _ in 0..3 {
            self.life.keep_up(&self.world, centre, false, &VirtualClock::default(), Duration::from_secs(60));
        }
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

/// So many seconds after 08:00, on a day that stands still.
fn sight_at(second: f64) -> Sight {
    let first = Sight::still(DVec2::ZERO, RANGE, 8.0);
    Sight { seconds: first.seconds + second, is_still: second == 0.0, ..first }
}

fn is_driven(actor: &Actor) -> bool {
    is_a_vehicle(actor) && actor.travelled.is_some()
}

/// Whether it is so far inside the range that it must not fade.
fn is_in_plain_view(actor: &Actor) -> bool {
    actor.position.xz().length() < RANGE - 30.0
}

fn is_a_light(actor: &Actor) -> bool {
    matches!(
        actor.figurine,
        Figurine::RedLight | Figurine::GreenLight | Figurine::Signal | Figurine::LargeDot | Figurine::SmallDot
    )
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
            let has_jumped = |it: &&Actor| {
                let driven =
                    actor.travelled.zip(it.travelled).filter(|_| is_a_vehicle(actor)).map(|(now, then)| now - then);
                it.position.distance(actor.position) > driven.map_or(2.5, |metres| f64::from(metres) + 0.5)
            };
            let is_sudden = earlier.get(&actor.id).map_or(actor.presence > 0.99, has_jumped);
            counts[2] += usize::from(is_sudden);
        }
        let vehicles: Vec<&Actor> = frame.iter().filter(|actor| is_a_vehicle(actor)).collect();
        for (index, a) in vehicles.iter().enumerate().filter(|(_, it)| it.travelled.is_some()) {
            let hit = vehicles.iter().enumerate().find(|(other, b)| *other != index && collide(a, b));
            assert_eq!(hit, None, "{name}: {a:?}");
        }
    }
    counts[0] = film[0].iter().filter(|actor| actor.figurine == Figurine::Walker).count();
    counts[1] = film[0].iter().filter(|actor| is_driven(actor)).count();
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

/// A basemap's file, or else a preset with some settings.
fn named(name: &str, settings: &[&str]) -> Scenario {
    let Ok(bytes) = std::fs::read(name) else { return scenario(name, settings) };
    let map = borough_town::basemap::Basemap::open(bytes).unwrap();
    scenario("default", &[]).with_basemap(borough_town::scenario::Linked::to_file(map.into(), name.as_ref())).unwrap()
}

/// `TOWNS="grid a.basemap" cargo test any_town -- --nocapture` tries others in place of these.
#[test]
fn nobody_is_out_of_place_in_any_town() {
    let towns = std::env::var("TOWNS").unwrap_or("../snapshots/towns/riverside-1.basemap garden-city".into());
    for name in towns.split_whitespace() {
        let mut town = Town::of(named(name, &[]));
        let [walkers, vehicles, pops] = watch(name, &mut town);
        let r = walkers::correlation(&mut town);
        println!("{name}: {walkers} walkers, {vehicles} vehicles, {pops} sudden appearances; r = {r:.3}");
        assert!(pops == 0 && r >= 0.9, "{name}");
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
