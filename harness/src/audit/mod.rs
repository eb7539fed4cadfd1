//! `audit`: walks a city with the real simulation, without a jump.
//!
//! A search over the real blocks finds a way along the streets to each door and into each room of each floor. The player is then
//! steered along it. Ways share their beginnings, so each walk resumes from a spot that an earlier one really reached.

mod footing;
mod patch;
#[cfg(test)]
mod tests;
mod walker;
mod ways;

use borough_core::cli::{Failure, WorldFlags, warn};
use borough_core::town::city::RuleViolation;
use borough_core::town::layout::{HomeType, Structure};
use borough_core::town::shell::{Heights, Shell};
use borough_core::voxels::build::rooms;
use borough_core::{
    Area, Atlas, BlockPos, Bounds, Building, Cover, InputError, Loading, Lot, MegachunkPos, Parameter, Scenario, Setup,
    World,
};
use footing::{Footing, Search};
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use patch::Patch;
use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::json;
use walker::Walker;

use crate::progress::Progress;
use crate::report::Report;

/// The most starts in one patch, which water or hills may part.
const ROUNDS: usize = 200;
/// Within this many metres of the spawn point any ground may be crossed, to get to a street.
const OFF_ROAD: f64 = 64.0;
/// How far beyond a real town's data the open land may be crossed, to streets that its edge has cut off, in metres.
const OUTSKIRTS: f64 = 48.0;
/// A floor is reached at this many columns into it, which is beyond the six of its stairwell and within the ten that
/// the smallest generated house has. A mapped one or a narrow house may have fewer, and is reached at its last.
const INTO_THE_ROOM: usize = 8;

/// A building, with its lot.
type House<'a> = (&'a Lot, &'a Building);

#[derive(Debug, Default, Serialize)]
struct Findings {
    buildings: usize,
    buildings_without_door: usize,
    /// Those with an outline that was too bad for their roof, and which got a flat one.
    roofs_made_flat: usize,
    doors: usize,
    doors_reached: usize,
    floors: usize,
    floors_reached: usize,
    /// Floors that a map has, but which are not built, as no stairs lead up there or they are too low.
    floors_not_built: usize,
    rooms: usize,
    rooms_reached: usize,
    streets: usize,
    /// Those for vehicles whose centre line has a ledge, if the ground is smooth.
    streets_with_a_ledge: usize,
    faults: Vec<Fault>,
}

#[derive(Debug, Serialize)]
struct Fault {
    kind: &'static str,
    position: DVec3,
}

pub fn run(flags: &WorldFlags, report: &mut Report<'_>) -> Result<(), Failure> {
    let setup = flags.setup()?;
    let centre = flags.centre();
    let radius = flags.area_radius(400.0);
    let mut atlas = setup.atlas();
    let area = Area::Disc { centre, radius };
    for warning in &atlas.warnings(&area) {
        warn(warning);
    }
    let findings = audit(setup.clone(), centre, radius);
    let mut result = json!(findings);
    // A design may have its reasons, so these fail nothing.
    let listed = |it: &RuleViolation| json!({ "rule": it.rule.name(), "at": it.at.round(), "why": it.words });
    result["rules_broken"] = atlas.violations(&area).iter().map(listed).collect();
    report.print(&result)?;
    let Some(Fault { kind, position }) = findings.faults.first() else { return Ok(()) };
    let mut message = format!("{} faults; the first is {kind} at {position}", findings.faults.len());
    if let Some((usual, keys)) = with_the_usual_player(setup)? {
        let own = findings.faults.len().saturating_sub(audit(usual, centre, radius).faults.len());
        if own > 0 {
            message
                .push_str(&format!("\nThe player's keys cause {own} of them, which the usual player passes: {keys}"));
        }
    }
    Err(Failure::Work(message))
}

/// With the keys that differ, if any do.
fn with_the_usual_player(setup: Setup) -> Result<Option<(Setup, String)>, InputError> {
    let own = &setup.scenario;
    let usual = Scenario::default();
    let differs = |it: &&Parameter| it.key.starts_with("player.") && own.value(it) != usual.value(it);
    let settings = |of: &Scenario| -> Vec<String> {
        Parameter::all().iter().filter(differs).map(|it| format!("{}={}", it.key, of.value(it))).collect()
    };
    let keys = settings(own).join(", ");
    let scenario = (**own).clone().with_settings(&settings(&usual))?;
    Ok((!keys.is_empty()).then(|| (setup.with_scenario(scenario.into()), keys)))
}

fn audit(setup: Setup, centre: DVec2, radius: f64) -> Findings {
    let patches = Patch::all(centre, radius);
    let mut findings = Findings::default();
    let progress = Progress::new("walking", patches.len() as f64);
    for patch in patches {
        findings.cover(&setup, &patch, &progress);
    }
    findings
}

/// Finds ways from the player to `doors`, along streets and paths. A map has no drives or garden paths, so in a real
/// town the rest are then sought over any open ground.
fn search_outdoors(
    world: &mut World,
    atlas: &mut Atlas,
    mut doors: FxHashSet<Footing>,
    centre: DVec2,
    reach: f64,
) -> Search {
    let spawn = Footing::under(world.player().position);
    let town = atlas.scenario().basemap().cloned();
    let streets = town.as_ref().map(|_| atlas.layout(Bounds::around(centre, reach)).streets).unwrap_or_default();
    let mapped = streets.iter().map(|street| &**street);
    let mut covered =
        ways::columns(mapped.filter(|it| it.structure != Structure::Ground && it.distance_to(centre) < reach));
    covered.extend(doors.iter().map(|door| door.column));
    let mut may_enter = |column: IVec2, is_off_road: &dyn Fn(DVec2) -> bool| {
        let point = column.as_dvec2();
        let cover = atlas.megachunk(MegachunkPos::containing(point)).column(column).cover;
        let is_open = cover.is_route() || cover != Cover::Building && is_off_road(point);
        is_open && point.distance(centre) < reach || covered.contains(&column)
    };
    let mut is_enough = |found: Footing| {
        doors.remove(&found);
        doors.is_empty()
    };
    let near_spawn = |point: DVec2| point.distance(spawn.feet().xz()) < OFF_ROAD;
    let mut search = Search::from(world, spawn, |column| may_enter(column, &near_spawn), &mut is_enough);
    if let Some(town) = town {
        let near = town.layout(Bounds::around(centre, reach));
        let (min, max) = (near.buildings().map(|(lot, _)| lot.bounds()))
            .chain([town.location.bounds()])
            .fold((centre, centre), |(min, max), it| (min.min(it.min), max.max(it.max)));
        let bounds = Bounds::new(min, max).grown(OUTSKIRTS);
        search.spread(world, |column| may_enter(column, &|point| bounds.contains(point)), is_enough);
    }
    search
}

impl Findings {
    fn cover(&mut self, setup: &Setup, patch: &Patch, progress: &Progress) {
        let mut atlas = Atlas::new((*setup.scenario).clone());
        let layout = atlas.layout(patch.bounds);
        let buildings = patch.buildings(&layout);
        let streets = patch.streets(&layout);
        let mut doors: Vec<(House<'_>, Footing)> =
            buildings.iter().filter_map(|&house| Some((house, Footing::in_doorway(house.1)?))).collect();
        self.buildings += buildings.len();
        self.buildings_without_door += buildings.len() - doors.len();
        self.roofs_made_flat +=
            buildings.iter().filter(|(_, it)| Shell::new(it, Heights::as_built(it)).has_lost_a_roof).count();
        self.doors += doors.len();
        self.streets += streets.len();
        let share = 1.0 / (doors.len() + 1) as f64;
        let mut setup = setup.clone();
        setup.spawn_near = patch.start(&layout, patch.bounds.centre()).or(setup.spawn_near);
        // Nothing is meshed, since loading is never given time; the radius only keeps chunks from being freed.
        let mut walker = Walker::new(World::new(setup, Loading::meshes(Loading::MAX_RADIUS, 0)));
        for round in 1..=ROUNDS {
            if doors.is_empty() {
                break;
            }
            let wanted = doors.iter().map(|&(_, door)| door).collect();
            let outdoors = search_outdoors(&mut walker.world, &mut atlas, wanted, patch.bounds.centre(), patch.reach);
            // A door that was not found gets another try if the way into its part of the patch lies elsewhere.
            let mut entry = |door: Footing| {
                let may_retry = !patch.is_whole && round < ROUNDS && !outdoors.has_found(door);
                let start = may_retry.then(|| patch.start(&layout, door.feet().xz())).flatten()?;
                Some(walker.world.open_ground_near(start)).filter(|&feet| !outdoors.has_found(Footing::under(feet)))
            };
            let entries: Vec<Option<DVec3>> = doors.iter().map(|&(_, door)| entry(door)).collect();
            let mut later = Vec::new();
            for ((building, door), entry) in doors.into_iter().zip(&entries) {
                if entry.is_some() {
                    later.push((building, door));
                } else {
                    self.visit(building, door, &mut walker, &outdoors);
                    progress.add(share);
                }
            }
            for feet in entries.into_iter().flatten().take(1) {
                walker.start_at(feet);
            }
            doors = later;
        }
        let tunnels = || layout.streets.iter().chain(&layout.lines).filter(|way| way.structure == Structure::Tunnel);
        self.faults.retain(|it| {
            it.kind != "floating_building" || tunnels().all(|way| way.distance_to(it.position.xz()) > 1.0)
        });
        for street in streets {
            let stuck = ways::walk(street, &mut walker, &mut atlas).err();
            self.faults.extend(stuck.map(|position| Fault { kind: "blocked_street", position }));
            if stuck.is_none() && street.class.is_for_vehicles() && atlas.scenario().has_smooth_ground() {
                let ledge = ways::ledge(street, &mut walker, atlas.land());
                self.streets_with_a_ledge += usize::from(ledge.is_some());
                self.faults.extend(ledge.map(|position| Fault { kind: "ledge", position }));
            }
        }
        progress.add(share);
    }

    fn visit(&mut self, (lot, building): House<'_>, door: Footing, walker: &mut Walker, outdoors: &Search) {
        self.floors += building.built_floors() as usize;
        self.floors_not_built += (building.floors - building.built_floors()).max(0) as usize;
        self.faults.extend(
            gap_under((lot, building), &mut walker.world).map(|position| Fault { kind: "floating_building", position }),
        );
        let scenario = walker.world.scenario();
        let rooms = if scenario.has_fittings() { rooms(lot, scenario.has_smooth_walls()) } else { Vec::new() };
        self.rooms += rooms.len();
        if !self.walk(walker, outdoors, Some(door), Fault { kind: "unreachable_door", position: door.feet() }) {
            return;
        }
        self.doors_reached += 1;

        let is_indoors = |column: IVec2| building.contains(column.as_dvec2() + 0.5);
        let indoors = Search::from(&mut walker.world, door, is_indoors, |_| false);
        let may_be_small = !lot.has_boundary() || building.housing().is_some_and(|it| it.kind != HomeType::Flat);
        for height in (0..building.built_floors()).map(|floor| building.floor_height(floor)) {
            let on_the_floor = || indoors.found().filter(move |footing| footing.feet().y == height);
            let goal = on_the_floor().nth(INTO_THE_ROOM).or_else(|| on_the_floor().last().filter(|_| may_be_small));
            let fault = Fault { kind: "unreachable_floor", position: door.feet().with_y(height) };
            self.floors_reached += usize::from(self.walk(walker, &indoors, goal, fault));
        }
        for position in rooms {
            let fault = Fault { kind: "unreachable_room", position };
            // A floor is a step higher over the wall of an arch, and inside a raised door.
            let mut footings = [0.0, 0.5, 1.0].map(|step| Footing::under(position + DVec3::Y * step)).into_iter();
            let goal = footings.find(|&footing| indoors.has_found(footing));
            self.rooms_reached += usize::from(self.walk(walker, &indoors, goal, fault));
        }
        walker.forget(indoors.found().filter(|&footing| !outdoors.has_found(footing)));
    }

    /// Walks to `goal`, and notes `no_way` if the search found none, or where the player stuck.
    fn walk(&mut self, walker: &mut Walker, search: &Search, goal: Option<Footing>, no_way: Fault) -> bool {
        let fault = match goal.filter(|&goal| search.has_found(goal)) {
            Some(goal) => walker.walk_to(search, goal).err().map(|position| Fault { kind: "stuck", position }),
            None => Some(no_way),
        };
        let has_arrived = fault.is_none();
        self.faults.extend(fault);
        has_arrived
    }
}

/// Air or water under a corner of the building.
fn gap_under((lot, building): House<'_>, world: &mut World) -> Option<DVec3> {
    /// Deeper than any plinth.
    const DEPTH: i32 = 9;
    let middle = building.outline().iter().sum::<DVec2>() / building.outline().len() as f64;
    let corners = building.outline().iter().map(|corner| corner.move_towards(middle, 1.5).floor());
    let inside = corners.filter(|&corner| [0.45, 0.55].iter().all(|&within| building.contains(corner + within)));
    // Tunnels and streams run under real buildings.
    let depth = if lot.has_boundary() { DEPTH } else { 1 };
    let level = building.floor_height(0).floor();
    let mut below = inside
        .filter(|corner| building.rests_on(corner.as_ivec2()))
        .flat_map(|corner| (1..=depth).map(move |down| DVec3::new(corner.x, level - f64::from(down), corner.y)));
    below.find(|&at| world.block_and_wait(BlockPos::containing(at)).solid_halves() == 0)
}
