//! Where a park is entered: wherever a way leads into it, and from any way beside it unless something is between the two.

use borough_space::{Region, Segment};
use borough_town::graph::Anchor;
use glam::DVec2;

use super::obstacles::Obstacles;
use super::ways::Ways;

/// The most metres from a way's centre line to a park that is entered from it.
pub(super) const BESIDE: f64 = 25.0;
/// A fence this many metres inside a park's outline still closes it.
const FENCE_SLACK: f64 = 1.5;

/// The points at which ways on the ground cross its outline.
pub(super) fn crossings(park: &Region, ways: &Ways) -> Vec<(Anchor, DVec2)> {
    let mut found = Vec::new();
    for street in ways.around(park.bounds()).into_iter().filter(|&street| ways.is_on_the_ground(street)) {
        for (start, side) in
            ways.graph.streets[street].line().measured().filter(|(_, side)| side.bounds().touches(park.bounds()))
        {
            let shares = park.sides().filter_map(|edge| side.crossing(edge));
            found.extend(shares.map(|share| (Anchor { street, along: start + share * side.length() }, side.at(share))));
        }
    }
    found
}

/// The straight walk from a point into a park.
pub(super) struct Approach {
    pub(super) entrance: DVec2,
    pub(super) is_fenced_off: bool,
}

/// `None` if the park is too far, or something other than a fence is in the way.
pub(super) fn approach(park: &Region, from: DVec2, obstacles: &Obstacles<'_>) -> Option<Approach> {
    if park.bounds().distance_to(from) > BESIDE {
        return None;
    } else if park.contains(from) {
        return Some(Approach { entrance: from, is_fenced_off: false });
    }
    let entrance = nearest_point(park, from).filter(|entrance| entrance.distance(from) <= BESIDE)?;
    let toward = |metres: f64| Segment::new(from, entrance + Segment::new(from, entrance).direction() * metres);
    // A lot that merely borders on the park is not in the way.
    (!obstacles.blocks(toward(-0.05)))
        .then(|| Approach { entrance, is_fenced_off: obstacles.has_a_fence_across(toward(FENCE_SLACK)) })
}

pub(super) fn nearest_point(park: &Region, from: DVec2) -> Option<DVec2> {
    park.sides()
        .map(|side| side.nearest(from))
        .min_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from)))
}
