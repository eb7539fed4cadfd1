//! `audit`: walks a city with the real simulation, without a jump.
//!
//! A search over the real blocks finds a way along the streets to each door and up to each floor. The player is then
//! steered along it. Ways share their beginnings, so each walk resumes from a spot that an earlier one really reached.

mod footing;
#[cfg(test)]
mod tests;
mod walker;

use borough_core::cli::{Failure, WorldFlags};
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
/// A floor is reached at this many columns into it, which is beyond the six of its stairwell and within the ten that
/// the smallest house has.
const INTO_THE_ROOM: usize = 8;

#[derive(Debug, Default, Serialize)]
struct Findings {
    doors: usize,
    doors_reached: usize,
    floors: usize,
    floors_reached: usize,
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

fn audit(setup: Setup, centre: DVec2, radius: f64) -> Findings {
    let mut atlas = Atlas::new((*setup.scenario).clone());
    let cells: Vec<_> = atlas.neighbourhoods(Bounds::around(centre, radius)).collect();
    let is_inside = |point: DVec2| point.distance(centre) <= radius;
    let all = cells.iter().flat_map(|cell| &cell.lots).filter_map(|lot| lot.building.as_ref());
    let buildings: Vec<&Building> =
        all.filter(|building| is_inside(Footing::in_doorway(building).feet().xz())).collect();
    let mut streets: Vec<&Street> =
        cells.iter().flat_map(|cell| cell.ways()).filter(|way| way.class.is_graded()).collect();
    streets.retain(|street| street.distance_to(centre) <= radius);
    streets.sort_by_key(|street| street.id);
    streets.dedup_by_key(|street| street.id);

    // Nothing is meshed, since loading is never given time; the radius only keeps chunks from being freed.
    let mut world = World::new(setup, Loading::meshes(Loading::MAX_RADIUS, 0));
    let spawn = Footing::under(world.player().position);
    let mut doors: FxHashSet<Footing> = buildings.iter().map(|building| Footing::in_doorway(building)).collect();
    let door_columns: FxHashSet<IVec2> = doors.iter().map(|door| door.column).collect();
    let may_enter = |column: IVec2| {
        let point = column.as_dvec2();
        let cover = atlas.megachunk(MegachunkPos::containing(point)).column(column).cover;
        let is_open = cover.is_route() || cover != Cover::Building && point.distance(spawn.feet().xz()) < OFF_ROAD;
        is_open && point.distance(centre) < radius + DETOUR || door_columns.contains(&column)
    };
    let outdoors = Search::from(&mut world, spawn, may_enter, |found| {
        doors.remove(&found);
        doors.is_empty()
    });

    let mut findings = Findings { doors: buildings.len(), streets: streets.len(), ..Findings::default() };
    let mut walker = Walker::new(world);
    let progress = Progress::new("walking", buildings.len() as f64);
    for building in &buildings {
        findings.visit(building, &mut walker, &outdoors);
        progress.add(1.0);
    }
    for street in streets {
        let start = street.points[0];
        let height = atlas.megachunk(MegachunkPos::containing(start)).column(start.floor().as_ivec2()).height();
        let stuck = walker.follow(height, &street.points).err();
        findings.faults.extend(stuck.map(|position| Fault { kind: "blocked_street", position }));
    }
    findings
}

impl Findings {
    fn visit(&mut self, building: &Building, walker: &mut Walker, outdoors: &Search) {
        let door = Footing::in_doorway(building);
        self.floors += building.floors as usize;
        self.faults.extend(
            gap_under(building, &mut walker.world).map(|position| Fault { kind: "floating_building", position }),
        );
        if !self.walk(walker, outdoors, Some(door), Fault { kind: "unreachable_door", position: door.feet() }) {
            return;
        }
        self.doors_reached += 1;
        let is_indoors = |column: IVec2| building.contains(column.as_dvec2() + 0.5);
        let indoors = Search::from(&mut walker.world, door, is_indoors, |_| false);
        for height in (0..building.floors).map(|floor| building.floor_height(floor)) {
            let goal = indoors.found().filter(|footing| footing.feet().y == height).nth(INTO_THE_ROOM);
            let fault = Fault { kind: "unreachable_floor", position: door.feet().with_y(height) };
            self.floors_reached += usize::from(self.walk(walker, &indoors, goal, fault));
        }
        walker.forget(indoors.found().filter(|&footing| footing != door));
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
    let mut below = inside.flat_map(|corner| {
        (1..=DEPTH).map(move |down| DVec3::new(corner.x, (building.door.y - down).into(), corner.y))
    });
    below.find(|&at| world.block_and_wait(BlockPos::containing(at)).solid_halves() == 0)
}
