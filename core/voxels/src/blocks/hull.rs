//! Convex solids in fixed point. Collision is done in whole numbers, so contact is exact and the same anywhere in the world.

use borough_space::Polygon;
use glam::{DVec3, I64Vec3};

/// Fixed-point units in a metre. At 10⁹ m an `f64` still holds every multiple of one.
pub(crate) const METRE: i64 = 1 << 20;
/// A box is stopped this many units short of any side that is not level. Neighbouring pieces of one wall differ by a few
/// units of rounding, and without this gap each would be a ledge to the box that slides along the other.
const GAP: i64 = 64;

pub(crate) fn fixed(metres: DVec3) -> I64Vec3 {
    (metres * METRE as f64).round().as_i64vec3()
}

pub(crate) fn metres(fixed: I64Vec3) -> DVec3 {
    fixed.as_dvec3() / METRE as f64
}

/// A piece of a shell, by name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Panel {
    /// The id of its building. A fence, a retaining wall and the edge of a bridge have none.
    pub building: Option<u64>,
    /// `wall`, `roof`, `gable`, `ceiling`, `underside`, `floor`, `chimney`, `model` or `barrier`.
    pub kind: &'static str,
    /// For a wall, its place among those of its building.
    pub number: Option<u32>,
}

impl std::fmt::Display for Panel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.kind)?;
        if let Some(number) = &self.number {
            write!(f, " {number}")?;
        }
        self.building.iter().try_for_each(|id| write!(f, " of building-{id}"))
    }
}

/// A time within a move, as an exact fraction.
#[derive(Clone, Copy)]
pub(crate) struct Time {
    pub(crate) distance: i64,
    /// Positive.
    pub(crate) of: i64,
}

impl Time {
    pub(crate) fn compare(self, other: Self) -> std::cmp::Ordering {
        (i128::from(self.distance) * i128::from(other.of)).cmp(&(i128::from(other.distance) * i128::from(self.of)))
    }

    /// The part of a move that is made by then, rounded toward its start.
    pub(crate) fn share_of(self, by: I64Vec3) -> I64Vec3 {
        by.map(|length| (i128::from(length) * i128::from(self.distance) / i128::from(self.of)) as i64)
    }
}

/// All points `p` with `normal · (p − min) ≤ distance`, where `min` is the least corner of the hull's box.
#[derive(Clone, Copy, Debug)]
struct HullPlane {
    /// About [`METRE`] long.
    normal: I64Vec3,
    distance: i64,
}

/// A polygon with some depth.
#[derive(Clone, Debug)]
pub(crate) struct Hull {
    pub(crate) panel: Panel,
    pub(crate) min: I64Vec3,
    pub(crate) max: I64Vec3,
    /// Its own sides, and those of every other plane that can lie between it and a box. They come in opposite pairs.
    sides: Vec<HullPlane>,
}

impl Hull {
    pub(crate) fn new(polygon: &Polygon, depth: DVec3, panel: Panel) -> Self {
        /// The cosine of the angle within which two directions are one.
        const PARALLEL: f64 = 1.0 - 1e-13;
        let corners: Vec<I64Vec3> =
            polygon.0.iter().flat_map(|&corner| [fixed(corner), fixed(corner + depth)]).collect();
        let [min, max] =
            [I64Vec3::min, I64Vec3::max].map(|end| corners.iter().copied().reduce(end).unwrap_or_default());
        let edges = polygon.0.iter().zip(polygon.0.iter().cycle().skip(1)).map(|(from, to)| to - from);
        let walls = edges.clone().map(|edge| edge.cross(depth));
        let bevels = edges.chain([depth]).flat_map(|edge| DVec3::AXES.map(|axis| edge.cross(axis)));
        let mut axes = vec![DVec3::Y, DVec3::X, DVec3::Z];
        for axis in [polygon.turning()]
            .into_iter()
            .chain(walls)
            .chain(bevels)
            .filter(|it| it.length() > 1e-6)
            .map(DVec3::normalize)
        {
            if axes.iter().all(|known| known.dot(axis).abs() < PARALLEL) {
                axes.push(axis);
            }
        }
        let side = |normal: I64Vec3| HullPlane {
            normal,
            distance: corners.iter().map(|it| normal.dot(it - min)).max().unwrap_or(0),
        };
        Self {
            panel,
            min,
            max,
            sides: axes.into_iter().flat_map(|axis| [fixed(axis), fixed(-axis)]).map(side).collect(),
        }
    }

    /// How far a box is outside one side, in units times the length of that side's normal. It is negative inside.
    fn gap(&self, side: HullPlane, [min, max]: [I64Vec3; 2]) -> i64 {
        side.normal.dot(I64Vec3::select(side.normal.cmpgt(I64Vec3::ZERO), min, max) - self.min) - side.distance
    }

    /// A box that only touches it does not.
    pub(crate) fn overlaps(&self, corners: [I64Vec3; 2]) -> bool {
        self.sides.iter().all(|&side| self.gap(side, corners) < 0)
    }

    /// A unit vector across it, the way in which it is thinnest.
    pub(crate) fn normal(&self) -> DVec3 {
        let thinnest = self.sides.as_chunks().0.iter().min_by_key(|[front, back]| front.distance + back.distance);
        thinnest.map_or(DVec3::Y, |[front, _]| metres(front.normal))
    }

    /// The shortest move across each side that takes a box out of it.
    pub(crate) fn ways_out(&self, corners: [I64Vec3; 2]) -> impl Iterator<Item = I64Vec3> {
        self.sides.iter().map(move |&side| {
            Time { distance: margin(side) - self.gap(side, corners), of: METRE * METRE }.share_of(side.normal)
        })
    }

    /// When a moving box is stopped by it, and the normal of the side that does that. It ignores a box that starts inside.
    pub(crate) fn sweep(&self, corners: [I64Vec3; 2], by: I64Vec3) -> Option<(Time, I64Vec3)> {
        let mut entry = None::<(Time, I64Vec3)>;
        let mut exit = Time { distance: 1, of: 1 };
        for &side in &self.sides {
            let gap = self.gap(side, corners);
            let closing = -side.normal.dot(by);
            if gap >= 0 && (closing <= 0 || gap - closing >= margin(side)) {
                return None;
            } else if gap >= 0 {
                let time = Time { distance: gap - margin(side), of: closing };
                entry = entry.filter(|(known, _)| known.compare(time).is_ge()).or(Some((time, side.normal)));
            } else if closing < 0 {
                exit = std::cmp::min_by(exit, Time { distance: -gap, of: -closing }, |a, b| a.compare(*b));
            }
        }
        let (time, normal) = entry.filter(|(time, _)| time.compare(exit).is_lt())?;
        Some((Time { distance: time.distance.max(0), ..time }, normal))
    }

    /// The metres along a ray at which it enters, and the normal there. `direction` is a unit vector.
    pub(crate) fn ray(&self, origin: DVec3, direction: DVec3) -> Option<(f64, DVec3)> {
        let start = origin - metres(self.min);
        let mut entry = (f64::MIN, DVec3::ZERO);
        let mut exit = f64::MAX;
        for side in &self.sides {
            let normal = metres(side.normal);
            let gap = normal.dot(start) - side.distance as f64 / (METRE * METRE) as f64;
            let closing = -normal.dot(direction);
            match closing {
                0.0 if gap > 0.0 => return None,
                0.0 => {}
                ..0.0 => exit = exit.min(gap / closing),
                _ if gap / closing > entry.0 => entry = (gap / closing, normal),
                _ => {}
            }
        }
        (0.0..=exit).contains(&entry.0).then_some(entry)
    }
}

/// Level sides lie on whole units, as those of blocks do, and need none.
fn margin(side: HullPlane) -> i64 {
    if side.normal.with_y(0) == I64Vec3::ZERO { 0 } else { GAP * METRE }
}
