//! Moves a box as far as it can go, and slides it along what it hits.

use std::cmp::Ordering;

use borough_space::{BlockPos, Face};
use glam::{DVec3, I64Vec3};

use super::Terrain;
use super::body::Body;
use crate::blocks::{METRE, Panel, Time, metres};

/// A longer move is made in pieces of this length, so that the blocks searched grow with its length and not its cube.
const PIECE: i64 = 4 * METRE;
/// A piece of a move ends at this many hits. Only a corner of shells can cause more than three.
const MOST_HITS: usize = 8;
/// A shell whose normal has at least this y is walked up: 60° from level. A steeper one can still be stood on.
const WALKABLE: i64 = METRE / 2;

/// How the first thing in the way is found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Solver {
    /// The exact time at which the player's box meets each block in its path.
    #[default]
    Swept,
    /// Rays from 2 × 2 × 3 points of the box. Equal to `Swept` among cubes; a slab or a post can slip between two points.
    /// Shells are thin, so the whole box meets them here too.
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
    /// The block that was hit. For a shell, the one at the place that was hit.
    pub block: BlockPos,
    /// The side of it that was hit. For a shell, the nearest to its normal.
    pub face: Face,
    /// The share of the move that was made first.
    pub time: f64,
    /// The smooth wall, roof or barrier that was hit, if it was no block.
    pub shell: Option<ShellContact>,
}

/// Where a shell was hit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShellContact {
    /// Whose piece it was.
    pub panel: Panel,
    /// A unit vector out of it.
    pub normal: DVec3,
}

impl Contact {
    pub(super) fn new(block: BlockPos, face: Face, time: f64) -> Self {
        Self { block, face, time, shell: None }
    }
}

/// One straight move that a tick tried.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sweep {
    /// Why: `move`, or `raise`, `step` and `lower` for the three parts of stepping up, `follow` down a slope, or `out`, `on`
    /// and `in` for getting round the edge of a wall.
    pub purpose: &'static str,
    /// Where the feet started.
    pub from: DVec3,
    /// The move that was wanted, in metres.
    pub by: DVec3,
    /// What cut it short.
    pub contact: Option<Contact>,
}

#[derive(Clone, Copy)]
struct Impact {
    time: Time,
    axis: usize,
    /// Whether it meets an edge, with two faces at once. On a flat floor or wall that is only the seam between two
    /// blocks, and a real face is hit at the same moment, which must win.
    is_edge: bool,
    block: BlockPos,
    /// The piece of a shell, and its normal in fixed point.
    shell: Option<(Panel, I64Vec3)>,
}

/// The end of a slide.
pub(super) struct SlideResult {
    pub(super) body: Body,
    /// At most one for each axis among blocks, and one for each plane of a shell.
    pub(super) contacts: Vec<Contact>,
}

impl SlideResult {
    pub(super) fn is_stopped_along(&self, axis: usize) -> bool {
        self.contacts.iter().any(|contact| contact.face.axis() == axis && (axis == 1 || contact.shell.is_none()))
    }

    /// The level unit normal of each shell that stopped it from the side.
    pub(super) fn slanting_walls(&self) -> impl Iterator<Item = DVec3> {
        let walls = self.contacts.iter().filter(|contact| contact.face.axis() != 1).filter_map(|contact| contact.shell);
        walls.map(|wall| wall.normal.with_y(0.0).normalize_or_zero())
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
    /// Each hit on a block takes one axis out of the move. A hit on a shell turns the move along that.
    pub(super) fn slide(&mut self, purpose: &'static str, body: Body, by: I64Vec3) -> SlideResult {
        let mut slid = SlideResult { body, contacts: Vec::new() };
        let mut free = I64Vec3::ONE;
        let pieces = by.abs().max_element() / PIECE + 1;
        for piece in 0..pieces {
            let walker = slid.body;
            let mut normals = Vec::new();
            let mut rest = (by * (piece + 1) / pieces - by * piece / pieces) * free;
            for _ in 0..MOST_HITS {
                if rest == I64Vec3::ZERO {
                    break;
                }
                let impact = self.first_impact(slid.body, walker, rest);
                let mut contact = impact.map(|impact| impact.contact(rest));
                // Rounding cannot push the box into a block, since every face lies on a whole unit.
                let made = impact.map_or(rest, |impact| impact.time.share_of(rest));
                let mut sweep = Sweep { purpose, from: slid.body.feet(), by: metres(rest), contact };
                slid.body = slid.body.moved(made);
                rest -= made;
                if let Some((impact, contact)) = impact.zip(contact.as_mut()) {
                    let normal = impact.shell.map_or(contact.face.normal().as_i64vec3() * METRE, |(_, normal)| normal);
                    normals.push(normal);
                    (rest, contact.face) = deflected(rest, &normals);
                    if contact.shell.is_none() || contact.face.axis() == 1 {
                        free[contact.face.axis()] = 0;
                    }
                    sweep.contact = Some(*contact);
                    if !slid.contacts.iter().any(|known| known.face == contact.face && known.shell == contact.shell) {
                        slid.contacts.push(*contact);
                    }
                }
                self.log.push(sweep);
            }
        }
        slid
    }

    /// Smooth ground is as it is for `walker`.
    fn first_impact(&self, body: Body, walker: Body, by: I64Vec3) -> Option<Impact> {
        // Within one move the ground may rise into the box by a hair. The whole box ignores such ground, so its points must too.
        let impacts = |shape: Body| {
            let solids = shape.swept(by).solids_for(walker, self.terrain).filter(|(_, block)| !block.overlaps(body));
            solids.filter_map(move |(at, block)| impact(shape, by, at, block))
        };
        let order = |a: &Impact, b: &Impact| {
            let rank = |impact: &Impact| (impact.is_edge, AXES.iter().position(|&axis| axis == impact.axis));
            a.time.compare(b.time).then(rank(a).cmp(&rank(b)))
        };
        let on_shells = body.swept(by).hulls_near(self.terrain).filter_map(|hull| {
            let (time, normal) = hull.sweep(body.corners(), by)?;
            let place = (body.min + body.max) / 2 + time.share_of(by);
            let block = BlockPos::containing(metres(place.clamp(hull.min, hull.max) - normal / 8));
            Some(Impact {
                time,
                axis: normal.abs().max_position(),
                is_edge: false,
                block,
                shell: Some((hull.panel, normal)),
            })
        });
        match self.solver {
            Solver::Swept => impacts(body).chain(on_shells).min_by(order),
            Solver::Points => points(body).flat_map(impacts).chain(on_shells).min_by(order),
        }
    }
}

impl Impact {
    fn contact(self, by: I64Vec3) -> Contact {
        let shell = self.shell.map(|(panel, normal)| ShellContact { panel, normal: metres(normal).normalize() });
        let time = self.time.distance as f64 / self.time.of as f64;
        Contact { shell, ..Contact::new(self.block, Face::on(self.axis, by[self.axis] < 0), time) }
    }
}

/// What is left of a move after it has met planes with these normals, and the way in which the last has stopped it. Every plane
/// acts as a floor, a ceiling or an upright wall, so that a body is never wedged between two.
fn deflected(rest: I64Vec3, normals: &[I64Vec3]) -> (I64Vec3, Face) {
    let normal = normals[normals.len() - 1];
    let level = rest.with_y(0);
    let is_wall = |normal: I64Vec3| normal.y < WALKABLE && normal.with_y(0) != I64Vec3::ZERO;
    if normal.y * rest.y < 0 {
        return (level, Face::on(1, normal.y > 0));
    } else if !is_wall(normal) {
        // Up the slope, unless a ceiling is in the way.
        let climbing = level.with_y((METRE - normal.dot(level)) / normal.y + 1);
        return (if normals.iter().any(|it| it.y < 0) { I64Vec3::ZERO } else { climbing }, Face::Up);
    }
    let across = normal.with_y(0);
    let axis = normal.with_y(0).abs().max_position();
    // A wall that is not square to the grid is left by a unit more, so that rounding cannot lead back into it.
    let spare = if across.x * across.z == 0 { I64Vec3::ZERO } else { across.signum() };
    let along = level + Time { distance: -level.dot(across), of: across.length_squared() }.share_of(across) + spare;
    let is_cornered = normals.iter().any(|&other| is_wall(other) && other.with_y(0).dot(along) < 0);
    (if is_cornered { I64Vec3::ZERO } else { along }.with_y(rest.y), Face::on(axis, normal[axis] > 0))
}

/// When faces are hit at the same moment the floor comes first, so that a ledge that is just reached is landed on.
const AXES: [usize; 3] = [1, 0, 2];

/// The corners and the middles of the upright edges, each as the smallest box inside the body, so that a ray along a
/// face that the body only touches misses it.
fn points(body: Body) -> impl Iterator<Item = Body> {
    let near = body.min;
    let far = body.max - 1;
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
        let ahead = block.min[axis] - body.max[axis];
        let behind = block.max[axis] - body.min[axis];
        let (enter, leave) = if by[axis] > 0 { (ahead, behind) } else { (-behind, -ahead) };
        let [enter, leave] = [enter, leave].map(|distance| Time { distance, of: by[axis].abs() });
        exit = std::cmp::min_by(exit, leave, |a, b| a.compare(*b));
        entry = match entry.map(|known| (known, enter.compare(known.time))) {
            Some((known, Ordering::Less)) => Some(known),
            Some((known, Ordering::Equal)) => Some(Impact { is_edge: true, ..known }),
            _ => Some(Impact { time: enter, axis, is_edge: false, block: at, shell: None }),
        };
    }
    entry.filter(|entry| entry.time.distance >= 0 && entry.time.compare(exit).is_lt())
}
