//! Gives a building its level, its door and its stairs. They keep to the block grid, since only that can be walked.

use borough_space::{Bounds, HalfPlane, Region, Segment, Window, half_blocks, sample_point};
use glam::{DVec2, IVec2};

use crate::layout::{Doorway, Grade, Massed, Massing, Opening, Part, Rooms, STOREY, find_stairs};

/// Stairs stand within this many metres of the door.
const LOBBY: f64 = 13.0;
/// Metres along the front from the wanted place at which a door is tried.
const SHIFTS: [f64; 5] = [0.0, 1.0, -1.0, 2.2, -2.2];
/// The least metres from a doorstep to the line of a party wall. Any nearer, and the next house may stand on it.
const CLEAR_OF_A_NEIGHBOUR: f64 = 1.0;
/// The fewest columns that stairs lead to on each floor.
pub(super) const SMALLEST_FLOOR: usize = 10;
/// Half the width of a carriage arch, in metres.
pub(super) const ARCH_RADIUS: f64 = 1.6;

/// The same in a house of 4.5 m, whose rooms are two or three columns wide.
const NARROW_FLOOR: usize = 4;

/// `wanted` is on the front wall, facing in. `None` if no door there leads to stairs that reach every floor. A building that
/// `may_be_narrow` makes do with less floor, and at worst has only its ground floor built.
pub(super) fn fit(
    shape: &Region,
    parts: &[Part],
    massed: &mut Massed,
    wanted: HalfPlane,
    arch: Option<Segment>,
    grade: &Grade,
    may_be_narrow: bool,
) -> Option<Doorway> {
    let level_at = |point: DVec2| i32::from(half_blocks(grade.at(point) as f32)) / 2;
    massed.level = level_at(wanted.origin);
    // On a slope an arch would be too low to pass.
    let is_level =
        |arch: &Segment| [arch.from, arch.to].iter().all(|&end| (grade.at(end) - f64::from(massed.level)).abs() < 0.7);
    let opening = |Segment { from, to }| Opening { from, to, radius: ARCH_RADIUS, top: 0 };
    massed.openings.extend(arch.filter(is_level).map(opening));
    let window = Window::over(Bounds::around(wanted.advanced(LOBBY / 2.0).origin, LOBBY));
    let massing = Massing::new(shape, parts, massed, window);
    let rooms = Rooms::of(&massing, |_| false);
    let axis = usize::from(wanted.normal.y.abs() > wanted.normal.x.abs());
    let inward = IVec2::AXES[axis] * wanted.normal[axis].signum() as i32;
    let party_walls = massed.party_walls.clone();
    let doorway_at = |shift: f64| {
        let start = (wanted.origin + wanted.normal.perp() * shift).floor().as_ivec2() - inward * 2;
        let wall = (0..7).map(|step| start + inward * step).find(|&column| massing.at(column).is_built())?;
        let leads_in = wall != start && massing.at(wall).is_grounded() && rooms.ceiling(wall + inward) >= STOREY;
        let is_open = |side: &HalfPlane| side.depth(sample_point(wall - inward)).abs() > CLEAR_OF_A_NEIGHBOUR;
        (leads_in && party_walls.iter().all(is_open)).then_some(Doorway { outside: wall - inward, inward })
    };
    let doorways = || SHIFTS.into_iter().filter_map(doorway_at);
    let roomy = doorways().take(2).map(|doorway| (doorway, SMALLEST_FLOOR, massed.storeys));
    let narrow =
        doorways().map(|it| (it, NARROW_FLOOR, massed.storeys)).chain(doorways().map(|it| (it, NARROW_FLOOR, 1)));
    let tries: Vec<(Doorway, usize, i32)> = roomy.chain(narrow.filter(|_| may_be_narrow)).collect();
    for (doorway, least_floor, wanted) in tries {
        let suite = rooms.suite(doorway.outside + inward * 2);
        if suite.len() <= 2 * least_floor {
            continue;
        }
        let (storeys, stairs) =
            if wanted > 1 { find_stairs(&rooms, &suite, STOREY, wanted, least_floor) } else { (1, None) };
        if storeys == wanted {
            massed.storeys = storeys;
            massed.level = level_at(sample_point(doorway.outside));
            massed.threshold = 2 * massed.level + 1;
            for opening in &mut massed.openings {
                opening.top = massed.level + STOREY;
            }
            massed.doorway = Some(doorway);
            massed.stairs = stairs;
            return Some(doorway);
        }
    }
    None
}
