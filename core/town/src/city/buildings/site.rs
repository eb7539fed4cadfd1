//! The convex ground of a lot that a building may take.

use borough_space::{Capsule, Convex, HalfPlane, Region, Segment};
use glam::DVec2;

/// Walls keep this far inside the lot, in metres, so that rounding cannot make two buildings overlap.
const JOINT: f64 = 0.015;
/// A side shorter than this, in metres, has no direction to speak of.
const SHORTEST: f64 = 0.05;
/// The shortest wall on a street that counts as a front, in metres.
const SHORTEST_FRONT: f64 = 4.0;
/// Metres in front of the middle of a front that must be the lot's own, or the street's.
const DOORSTEP: f64 = 0.9;
/// Cuts spare the ground within this many metres of the front, which is where most is built.
const FRONT_BAND: f64 = 13.0;

pub(in crate::city) struct BuildingSite {
    pub(in crate::city) ground: Convex,
    /// Through the middle of its main side on a street, facing in.
    pub(in crate::city) front: HalfPlane,
    /// That side and any others on a street.
    pub(super) fronts: Vec<HalfPlane>,
    /// The sides that a neighbour may build against.
    pub(in crate::city) party_walls: Vec<HalfPlane>,
    /// In m².
    pub(super) lot_area: f64,
    /// From each side that is not on a street to the lot's edge, in metres.
    pub(super) margin: f64,
}

impl BuildingSite {
    /// `sides` are the lot's, each with whether it is on a street. `aim` faces in from the street that matters most.
    pub(in crate::city) fn new(
        lot: &Region,
        sides: &[(Segment, bool)],
        aim: HalfPlane,
        streets: &[Capsule],
        setback: f64,
        gap: f64,
    ) -> Option<Self> {
        let margin_of = |is_frontage: bool| JOINT + if is_frontage { setback.max(0.0) } else { gap / 2.0 };
        let limits = sides.iter().filter(|(side, _)| side.length() > SHORTEST).map(|&(side, it)| (side, margin_of(it)));
        let mut ground = inside(lot, limits.collect(), aim);
        for street in streets {
            ground = set_back(ground, street.grown(setback));
        }
        if ground.is_empty() || !lot.contains(ground.middle()) {
            return None;
        }
        let is_on = |wall: Segment, wanted: bool| {
            let mut limits = sides.iter().filter(|(_, is_frontage)| *is_frontage == wanted);
            limits.any(|&(side, _)| HalfPlane::behind(side).advanced(margin_of(wanted)).holds(wall))
        };
        let is_front = |wall: &Segment| {
            let faces_a_street = is_on(*wall, true)
                || wall.direction().perp().dot(aim.normal) > 0.9 && aim.depth(wall.at(0.5)) < setback + 3.0;
            // Around the end of a lane, a wall may run on past the frontage and into the next house.
            let doorstep = HalfPlane::behind(*wall).advanced(-DOORSTEP).origin;
            let is_on_the_street =
                |&(side, is_frontage): &(Segment, bool)| is_frontage && side.distance_to(doorstep) < 1.3 * DOORSTEP;
            faces_a_street && (sides.iter().any(is_on_the_street) || lot.contains(doorstep))
        };
        let walls: Vec<Segment> = ground.sides().filter(is_front).collect();
        let weight = |wall: &&Segment| wall.direction().perp().dot(aim.normal) + wall.length().min(10.0) / 10.0;
        let main = *walls.iter().max_by(|a, b| weight(a).total_cmp(&weight(b)))?;
        let fronts = walls
            .iter()
            .filter(|wall| **wall == main || wall.length() > SHORTEST_FRONT)
            .map(|it| HalfPlane::behind(*it));
        let party_walls = ground.sides().filter(|wall| gap == 0.0 && !is_front(wall)).map(HalfPlane::behind).collect();
        Some(Self {
            front: HalfPlane::behind(main),
            fronts: fronts.collect(),
            party_walls,
            lot_area: lot.area(),
            margin: gap / 2.0,
            ground,
        })
    }

    pub(in crate::city) fn has_party_walls(&self) -> bool {
        !self.party_walls.is_empty()
    }

    /// From its front to its back, in metres.
    pub(super) fn depth(&self) -> f64 {
        self.ground.span(self.front).1
    }
}

/// A large convex part of a lot that keeps its margin from each side. While any side is too near, the cut that loses
/// least is made. A lot that is convex itself loses nothing.
fn inside(lot: &Region, mut limits: Vec<(Segment, f64)>, aim: HalfPlane) -> Convex {
    let mut ground = Convex::new(lot.bounds().corners().to_vec());
    let cut = |(side, margin): (Segment, f64)| HalfPlane::behind(side).advanced(margin);
    // A side that has the whole lot behind it costs nothing.
    for limit in
        limits.extract_if(.., |(side, _)| lot.outline().iter().all(|&it| HalfPlane::behind(*side).depth(it) > -JOINT))
    {
        ground = ground.cut(cut(limit));
    }
    let anchor = aim.advanced(1.5).origin;
    let band = aim.advanced(FRONT_BAND).flipped();
    // A side that faces away from the front, behind a bend of the lot, is cut off square to the line of sight.
    let cut = |(side, margin): (Segment, f64)| {
        if HalfPlane::behind(side).depth(anchor) > 0.0 {
            cut((side, margin))
        } else {
            HalfPlane::new(side.nearest(anchor), Segment::new(side.nearest(anchor), anchor).direction())
                .advanced(margin)
        }
    };
    loop {
        limits.retain(|&(side, margin)| !ground.is_empty() && ground.gap_to(side) < margin - 0.002);
        let worth = |rest: &Convex| rest.area() + 3.0 * rest.cut(band).area();
        let options = limits.iter().map(|&limit| ground.cut(cut(limit))).enumerate();
        let Some((index, rest)) = options.max_by(|a, b| worth(&a.1).total_cmp(&worth(&b.1))) else { return ground };
        limits.swap_remove(index);
        ground = rest;
    }
}

/// Cuts `ground` clear of a street that it does not lie on, but comes too near.
fn set_back(ground: Convex, street: Capsule) -> Convex {
    let from_corners = ground.corners().iter().map(|&corner| Segment::new(street.axis.nearest(corner), corner));
    let ends = [street.axis.from, street.axis.to];
    let from_ends = ground.sides().flat_map(|side| ends.map(|end: DVec2| Segment::new(end, side.nearest(end))));
    match from_corners.chain(from_ends).min_by(|a, b| a.length().total_cmp(&b.length())) {
        Some(gap) if gap.length() < street.radius - 0.01 => {
            ground.cut(HalfPlane::new(gap.from, gap.direction()).advanced(street.radius))
        }
        _ => ground,
    }
}
