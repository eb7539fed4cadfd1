//! Where the ways into a building pass through its walls.

use borough_space::{Region, Segment, sample_point};
use glam::{DVec2, IVec2};

use super::Patch;
use super::glazing::SLAB;
use crate::layout::{Building, Role, Style};

/// In metres.
const DOOR_HEIGHT: f64 = 2.3;

/// The place of a door: the point of its wall that the way in leads through, and that way.
pub(super) fn entrances(building: &Building) -> Vec<(DVec2, DVec2)> {
    let Some(doorway) = building.doorway().filter(|_| building.style != Style::Canopy) else { return Vec::new() };
    let column = |step: i32| doorway.outside + doorway.inward * step;
    let crossing = |outside: IVec2, inward: IVec2| {
        let way = Segment::new(sample_point(outside), sample_point(outside + 2 * inward));
        let grounds = building.parts.iter().filter(|part| part.base == 0.0).map(|part| building.ground_of(part));
        let share = grounds.flat_map(Region::sides).filter_map(|side| way.crossing(side)).reduce(f64::min);
        (way.at(share.unwrap_or(0.25)), inward.as_dvec2())
    };
    // The court of a convex building has a door in line with the street's.
    let to_a_court = building.as_styled().and_then(|styled| {
        let raster = crate::layout::Raster::new(&styled.footprint);
        let wall = (2..20).find(|&step| raster.role(column(step)) != Role::Room)?;
        (raster.role(column(wall + 1)) == Role::Court).then(|| crossing(column(wall + 1), -doorway.inward))
    });
    [crossing(doorway.outside, doorway.inward)].into_iter().chain(to_a_court).collect()
}

/// The opening in a wall that a walker needs who comes through `point` along `way`.
pub(super) fn door_in(foot: Segment, thickness: f64, (point, way): (DVec2, DVec2), level: f64) -> Option<Patch> {
    let direction = foot.direction();
    let facing = foot.direction().perp_dot(way);
    // Doors keep to the block grid, so a wall that runs across the grid needs a wider one.
    let half = (0.55 / facing.max(0.1)).min(0.9);
    let middle = direction.dot(point - foot.from) + direction.dot(way) * thickness / 2.0;
    let is_in_the_way = foot.distance_to(point) < if facing > 0.3 { 0.9 } else { 0.05 };
    is_in_the_way.then(|| Patch::new(middle - half..middle + half, level + SLAB..level + SLAB + DOOR_HEIGHT))
}
