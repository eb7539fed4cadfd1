//! Where shells leave room for a walker. The blocks alone cannot tell, since a smooth wall cuts across them.

use std::collections::VecDeque;

use borough_space::{NEIGHBOURS, indices};
use borough_town::scenario::Parameters;
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::Terrain;
use super::body::Body;
use super::pick::has_a_shell_between;
use crate::blocks::fixed;

/// Metres between the places that are tried.
const STEP: f64 = 0.1;
/// The most steps from a place to the one that is taken for it.
const MOST_STEPS: i32 = 5;

/// The part of a walker that nothing may touch. What is lower can be stepped onto.
fn above_a_step(feet: DVec3, p: &Parameters) -> Body {
    Body::standing(feet + DVec3::Y * p.step_height, p.player_width, p.player_height - p.step_height)
}

fn shifted(place: DVec3, steps: IVec2) -> DVec3 {
    place + (steps.as_dvec2() * STEP).extend(0.0).xzy()
}

/// The nearest place within half a metre of `feet` at which no shell is in a walker's way.
pub(crate) fn room_beside_shells(feet: DVec3, p: &Parameters, terrain: &impl Terrain) -> Option<DVec3> {
    if above_a_step(feet, p).hulls(terrain).next().is_none() {
        return Some(feet);
    }
    let mut shifts: Vec<IVec2> = indices(IVec2::splat(-MOST_STEPS), IVec2::splat(MOST_STEPS)).collect();
    shifts.sort_by_key(|shift| shift.length_squared());
    let hip = DVec3::Y * p.step_height;
    shifts
        .into_iter()
        .map(|shift| shifted(feet, shift))
        .filter(|&place| above_a_step(place, p).is_clear(terrain))
        .find(|&place| !has_a_shell_between(feet + hip, place + hip, terrain))
}

/// The points that lead a walker round any shells, from the room at one place to that at another a stride away.
pub(crate) fn way_past_shells(from: DVec3, to: DVec3, p: &Parameters, terrain: &impl Terrain) -> Option<Vec<DVec2>> {
    // It is as high as the higher of the two places needs, and no higher than the lower has room for.
    let body_at = |place: DVec3| {
        let body = above_a_step(place.with_y(from.y.max(to.y)), p);
        Body { max: body.max - fixed(DVec3::Y * (to.y - from.y).abs()), ..body }
    };
    if body_at(from).swept(fixed((to - from).with_y(0.0))).hulls(terrain).next().is_none() {
        return Some(vec![to.xz()]);
    }
    let from = room_beside_shells(from, p, terrain).unwrap_or(from);
    let to = room_beside_shells(to, p, terrain)?;
    let goal = ((to - from).xz() / STEP).round().as_ivec2();
    let first = goal.min(IVec2::ZERO) - MOST_STEPS;
    let last = goal.max(IVec2::ZERO) + MOST_STEPS;
    let is_open = |steps: IVec2| steps.clamp(first, last) == steps && body_at(shifted(from, steps)).is_clear(terrain);
    // The search runs backward, so that the parents lead forward.
    let mut parents: FxHashMap<IVec2, IVec2> = [(goal, goal)].into_iter().collect();
    let mut open = VecDeque::from([goal]);
    while !parents.contains_key(&IVec2::ZERO) {
        let here = open.pop_front()?;
        for next in NEIGHBOURS.map(|step| here + step) {
            if !parents.contains_key(&next) && (next == IVec2::ZERO || is_open(next)) {
                parents.insert(next, here);
                open.push_back(next);
            }
        }
    }
    let way = std::iter::successors(Some(IVec2::ZERO), |here| Some(parents[here]).filter(|it| it != here));
    Some(way.skip(1).map(|steps| shifted(from, steps).xz()).collect())
}
