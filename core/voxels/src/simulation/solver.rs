//! Moves a box as far as it can go, and slides it along what it hits.

use std::cmp::Ordering;

use borough_space::{BlockPos, Face};
use glam::{DVec3, I64Vec3};

use super::Terrain;
use super::body::{Body, METRE, metres};

/// A longer move is made in pieces of this length, so that the blocks searched grow with its length and not its cube.
const PIECE: i64 = 4 * METRE;

/// How the first thing in the way is found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Solver {
    /// The exact time at which the player's box meets each block in its path.
    #[default]
    Swept,
    /// Rays from 2 × 2 × 3 points of the box. Equal to `Swept` among cubes; a slab or a post can slip between two points.
    Points,
}

impl Solver {
    /// Every solver.
    pub const ALL: &[Self] = &[Self::Swept, Self::Points];

    /// `swept` or `points`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Swept => "swept",
            Self::Points => "points",
        }
    }
}

/// A face that stopped the player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// The block that was hit.
    pub block: BlockPos,
    /// The side of it that was hit.
    pub face: Face,
    /// The share of the move that was made first.
    pub time: f64,
}

/// One straight move that a tick tried.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sweep {
    /// Why: `move`, or `raise`, `step` and `lower` for the three parts of stepping up, or `follow` down a slope.
    pub purpose: &'static str,
    /// Where the feet started.
    pub from: DVec3,
    /// The move that was wanted, in metres.
    pub by: DVec3,
    /// What cut it short.
    pub contact: Option<Contact>,
}

/// A time within a move, as an exact fraction.
#[derive(Clone, Copy)]
struct Time {
    distance: i64,
    /// Positive.
    of: i64,
}

impl Time {
    fn compare(self, other: Self) -> Ordering {
        (self.distance * other.of).cmp(&(other.distance * self.of))
    }
}

#[derive(Clone, Copy)]
struct Impact {
    time: Time,
    axis: usize,
    /// Whether it meets an edge, with two faces at once. On a flat floor or wall that is only the seam between two
    /// blocks, and a real face is hit at the same moment, which must win.
    is_edge: bool,
    block: BlockPos,
}

/// The end of a slide.
pub(super) struct Slid {
    pub(super) body: Body,
    /// At most one for each axis.
    pub(super) contacts: Vec<Contact>,
}

impl Slid {
    pub(super) fn is_stopped_along(&self, axis: usize) -> bool {
        self.contacts.iter().any(|contact| contact.face.axis() == axis)
    }

    pub(super) fn has_landed(&self) -> bool {
        self.contacts.iter().any(|contact| contact.face == Face::Up)
    }
}

/// Slides bodies through one terrain, and keeps a log.
pub(super) struct Collider<'a, T> {
    pub(super) terrain: &'a T,
    pub(super) solver: Solver,
    pub(super) log: Vec<Sweep>,
}

impl<T: Terrain> Collider<'_, T> {
    /// Each hit takes one axis out of the move, so there are at most three.
    pub(super) fn slide(&mut self, purpose: &'static str, body: Body, by: I64Vec3) -> Slid {
        let (mut slid, mut free) = (Slid { body, contacts: Vec::new() }, I64Vec3::ONE);
        let pieces = by.abs().max_element() / PIECE + 1;
        for piece in 0..pieces {
            let walker = slid.body;
            let mut rest = (by * (piece + 1) / pieces - by * piece / pieces) * free;
            while rest != I64Vec3::ZERO {
                let impact = self.first_impact(slid.body, walker, rest);
                let contact = impact.map(|Impact { time, axis, block, .. }| Contact {
                    block,
                    face: Face::on(axis, rest[axis] < 0),
                    time: time.distance as f64 / time.of as f64,
                });
                self.log.push(Sweep { purpose, from: slid.body.feet(), by: metres(rest), contact });
                // Rounding cannot push the box into a block, since every face lies on a whole unit.
                let made = impact.map_or(rest, |impact| rest * impact.time.distance / impact.time.of);
                (slid.body, rest) = (slid.body.moved(made), rest - made);
                if let Some(contact) = contact {
                    free[contact.face.axis()] = 0;
                    rest *= free;
                    slid.contacts.push(contact);
                }
            }
        }
        slid
    }

    /// Smooth ground is as it is for `walker`.
    fn first_impact(&self, body: Body, walker: Body, by: I64Vec3) -> Option<Impact> {
        let impacts = |shape: Body| {
            shape.swept(by).solids_for(walker, self.terrain).filter_map(move |(at, block)| impact(shape, by, at, block))
        };
        let order = |a: &Impact, b: &Impact| {
            let rank = |impact: &Impact| (impact.is_edge, AXES.iter().position(|&axis| axis == impact.axis));
            a.time.compare(b.time).then(rank(a).cmp(&rank(b)))
        };
        match self.solver {
            Solver::Swept => impacts(body).min_by(order),
            Solver::Points => points(body).flat_map(impacts).min_by(order),
        }
    }
}

/// When faces are hit at the same moment the floor comes first, so that a ledge that is just reached is landed on.
const AXES: [usize; 3] = [1, 0, 2];

/// The corners and the middles of the upright edges, each as the smallest box inside the body, so that a ray along a
/// face that the body only touches misses it.
fn points(body: Body) -> impl Iterator<Item = Body> {
    let (near, far) = (body.min, body.max - 1);
    let heights = [near.y, near.y.midpoint(far.y), far.y];
    let corners = [(near.x, near.z), (far.x, near.z), (near.x, far.z), (far.x, far.z)];
    let points = heights.into_iter().flat_map(move |y| corners.map(|(x, z)| I64Vec3::new(x, y, z)));
    points.map(|min| Body { min, max: min + 1 })
}

/// When `body`, moving by `by`, first overlaps `block` on all three axes. It ignores a block that it starts inside.
fn impact(body: Body, by: I64Vec3, at: BlockPos, block: Body) -> Option<Impact> {
    let mut entry: Option<Impact> = None;
    let mut exit = Time { distance: 1, of: 1 };
    for axis in AXES.into_iter().filter(|&axis| by[axis] != 0) {
        let (ahead, behind) = (block.min[axis] - body.max[axis], block.max[axis] - body.min[axis]);
        let (enter, leave) = if by[axis] > 0 { (ahead, behind) } else { (-behind, -ahead) };
        let [enter, leave] = [enter, leave].map(|distance| Time { distance, of: by[axis].abs() });
        exit = std::cmp::min_by(exit, leave, |a, b| a.compare(*b));
        entry = match entry.map(|known| (known, enter.compare(known.time))) {
            Some((known, Ordering::Less)) => Some(known),
            Some((known, Ordering::Equal)) => Some(Impact { is_edge: true, ..known }),
            _ => Some(Impact { time: enter, axis, is_edge: false, block: at }),
        };
    }
    entry.filter(|entry| entry.time.distance >= 0 && entry.time.compare(exit).is_lt())
}
