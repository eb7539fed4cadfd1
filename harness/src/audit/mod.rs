//! `audit`: walks a city with the real simulation, without a jump.
//!
//! A search over the real blocks finds a way along the streets to each door and up to each floor. The player is then
//! steered along it. Ways share their beginnings, so each walk resumes from a spot that an earlier one really reached.

mod footing;
#[cfg(test)]
mod tests;
mod walker;
mod ways;

use borough_core::cli::{Failure, WorldFlags};
use borough_core::internal::{Layout, Structure};
use borough_core::{Atlas, BlockPos, Bounds, Building, Cover, Loading, MegachunkPos, Setup, Street, World};
use footing::{Footing, Search};
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use rustc_hash::FxHashSet;
use serde::Serialize;
use walker::Walker;

use crate::progress::Progress;
use crate::report::Report;

/// How far outside the disc a way may lead, in metres: a street inside may be joined to the rest only out there.
const DETOUR: f64 = 900.0;
/// Within this many metres of the spawn point any ground may be crossed, to get to a street.
const OFF_ROAD: f64 = 64.0;
/// How far beyond a real town's data the open land may be crossed, to streets that its edge has cut off, in metres.
const OUTSKIRTS: f64 = 48.0;
/// A floor is reached at this many columns into it, which is beyond the six of its stairwell and within the ten that
/// the smallest generated house has. A mapped one may have fewer, and is reached at its last.
const INTO_THE_ROOM: usize = 8;

#[derive(Debug, Default, Serialize)]
struct Findings {
    buildings: usize,
    buildings_without_door: usize,
    doors: usize,
    doors_reached: usize,
    floors: usize,
    floors_reached: usize,
    /// Floors that a map has, but which are not built, as no stairs lead up there or they are too low.
    floors_not_built: usize,
    streets: usize,
    faults: Vec<Fault>,
}

#[derive(Debug, Serialize)]
struct Fault {
    kind: &'static str,
    position: DVec3,
}

pub fn run(flags: &WorldFlags, report: &mut Report<'_>) -> Result<(), Failure> {
    let findings = audit(flags.setup()?, flags.centre(), flags.area_radius(400.0));
    report.print(&serde_json::json!(findings))?;
    match findings.faults.first() {
        Some(first) => Err(Failure::Work(format!(
            "{} faults; the first is {} at {}",
            findings.faults.len(),
            first.kind,
            first.position
        ))),
        None => Ok(()),
    }
}

fn audit(mut setup: Setup, centre: DVec2, radius: f64) -> Findings {
    let mut atlas = Atlas::new((*setup.scenario).clone());
    let layout = atlas.layout(Bounds::around(centre, radius));
    let is_inside = |building: &&Building| {
        (DVec2::new(building.door.x.into(), building.door.z.into()) + 0.5).distance(centre) <= radius
    };
    let buildings: Vec<&Building> = layout.buildings().map(|(_, building)| building).filter(is_inside).collect();
    let doors: Vec<(&Building, Footing)> =
        buildings.iter().filter_map(|&building| Some((building, Footing::in_doorway(building)?))).collect();
    let streets = streets_to_walk(&layout, centre, radius);
    let mut findings = Findings {
        buildings: buildings.len(),
        buildings_without_door: buildings.len() - doors.len(),
        doors: doors.len(),
        streets: streets.len(),
        ..Findings::default()
    };

    if setup.scenario.basemap().is_some() {
        // A real town's middle may be a closed court, or the sea.
        let start = streets.iter().filter(|street| street.structure == Structure::Ground);
        let start =
            start.min_by_key(|street| (!street.class.is_for_vehicles(), street.points[0].distance(centre) as u64));
        setup.spawn_near = start.map(|street| street.points[0]).or(setup.spawn_near);
    }
    // Nothing is meshed, since loading is never given time; the radius only keeps chunks from being freed.
    let mut world = World::new(setup, Loading::meshes(Loading::MAX_RADIUS, 0));
    let wanted = doors.iter().map(|&(_, door)| door).collect();
    let outdoors = search_outdoors(&mut world, &mut atlas, wanted, centre, radius + DETOUR);
    let mut walker = Walker::new(world);
    let progress = Progress::new("walking", doors.len() as f64);
    for &(building, door) in &doors {
        findings.visit(building, door, &mut walker, &outdoors);
        progress.add(1.0);
    }
    let tunnels = || layout.streets.iter().chain(&layout.lines).filter(|way| way.structure == Structure::Tunnel);
    findings
        .faults
        .retain(|it| it.kind != "floating_building" || tunnels().all(|way| way.distance_to(it.position.xz()) > 1.0));
    for street in streets {
        let stuck = ways::walk(street, &mut walker, &mut atlas).err();
        findings.faults.extend(stuck.map(|position| Fault { kind: "blocked_street", position }));
    }
    findings
}

fn streets_to_walk(layout: &Layout, centre: DVec2, radius: f64) -> Vec<&Street> {
    let is_wanted = |it: &&Street| it.class.is_graded() && it.is_walkable && it.distance_to(centre) <= radius;
    let mut streets: Vec<&Street> = layout.streets.iter().map(|street| &**street).filter(is_wanted).collect();
    streets.sort_by_key(|street| street.id);
    streets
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
    let (spawn, town) = (Footing::under(world.player().position), atlas.scenario().basemap().cloned());
    let mapped = town.iter().flat_map(|town| &town.whole().streets).map(|street| &**street);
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
        let lots = town.whole().lots.iter().filter(|lot| lot.building.is_some()).map(|lot| lot.bounds());
        let (min, max) = lots
            .chain([town.site.bounds()])
            .fold((centre, centre), |(min, max), it| (min.min(it.min), max.max(it.max)));
        let bounds = Bounds::new(min, max).grown(OUTSKIRTS);
        search.spread(world, |column| may_enter(column, &|point| bounds.contains(point)), is_enough);
    }
    search
}

impl Findings {
    fn visit(&mut self, building: &Building, door: Footing, walker: &mut Walker, outdoors: &Search) {
        self.floors += building.built_floors() as usize;
        self.floors_not_built += (building.floors - building.built_floors()).max(0) as usize;
        self.faults.extend(
            gap_under(building, &mut walker.world).map(|position| Fault { kind: "floating_building", position }),
        );
        if !self.walk(walker, outdoors, Some(door), Fault { kind: "unreachable_door", position: door.feet() }) {
            return;
        }
        self.doors_reached += 1;
        let is_mapped = building.is_mapped();
        let is_indoors = |column: IVec2| building.contains(column.as_dvec2() + 0.5);
        let indoors = Search::from(&mut walker.world, door, is_indoors, |_| false);
        for height in (0..building.built_floors()).map(|floor| building.floor_height(floor)) {
            let on_the_floor = || indoors.found().filter(move |footing| footing.feet().y == height);
            let goal = on_the_floor().nth(INTO_THE_ROOM).or_else(|| on_the_floor().last().filter(|_| is_mapped));
            let fault = Fault { kind: "unreachable_floor", position: door.feet().with_y(height) };
            self.floors_reached += usize::from(self.walk(walker, &indoors, goal, fault));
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
fn gap_under(building: &Building, world: &mut World) -> Option<DVec3> {
    /// Deeper than any plinth.
    const DEPTH: i32 = 9;
    let middle = building.outline().iter().sum::<DVec2>() / building.outline().len() as f64;
    let corners = building.outline().iter().map(|corner| corner.move_towards(middle, 1.5).floor());
    let inside = corners.filter(|&corner| [0.45, 0.55].iter().all(|&within| building.contains(corner + within)));
    // Tunnels and streams run under real buildings.
    let depth = if building.is_mapped() { 1 } else { DEPTH };
    let level = building.floor_height(0).floor();
    let mut below = inside
        .filter(|corner| building.rests_on(corner.as_ivec2()))
        .flat_map(|corner| (1..=depth).map(move |down| DVec3::new(corner.x, level - f64::from(down), corner.y)));
    below.find(|&at| world.block_and_wait(BlockPos::containing(at)).solid_halves() == 0)
}
