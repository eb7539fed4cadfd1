//! A piece of land, and which of its sides face a street.

use borough_space::{HalfPlane, Region, Segment};
use glam::DVec2;

pub(super) struct StreetBlock {
    pub(super) shape: Region,
    /// Those of each of its rings, in order, with the land to their `perp`.
    pub(super) rings: Vec<Vec<Side>>,
}

#[derive(Clone, Copy)]
pub(super) struct Side {
    pub(super) line: Segment,
    pub(super) is_frontage: bool,
}

impl StreetBlock {
    pub(super) fn new(shape: Region, is_frontage: impl Fn(Segment) -> bool) -> Self {
        let sides = |ring| Segment::ring(ring).map(|line| Side { line, is_frontage: is_frontage(line) }).collect();
        Self { rings: shape.rings().map(sides).collect(), shape }
    }

    pub(super) fn sides(&self) -> impl Iterator<Item = Side> + Clone {
        self.rings.iter().flatten().copied()
    }

    pub(super) fn frontage(&self) -> impl Iterator<Item = Segment> + Clone {
        self.sides().filter(|side| side.is_frontage).map(|side| side.line)
    }

    /// Whether one side of a piece of it lies on its frontage.
    pub(super) fn is_frontage(&self, side: Segment) -> bool {
        let middle = side.at(0.5);
        self.frontage().any(|front| front.nearest(middle).distance_squared(middle) < 0.05 * 0.05)
    }

    /// The side through which a line from `start` leaves it, and the distance to that.
    pub(super) fn exit(&self, start: DVec2, heading: DVec2) -> Option<(f64, Side)> {
        let reach = self.shape.bounds().size().length() + 1.0;
        let ray = Segment::new(start, start + heading * reach);
        let outward = self.sides().filter(|side| (side.line.to - side.line.from).perp_dot(heading) < 0.0);
        outward.filter_map(|side| Some((ray.crossing(side.line)? * reach, side))).min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// Its longest frontage, or else its longest side, facing in.
    pub(super) fn front(&self) -> HalfPlane {
        let longest = self.sides().max_by_key(|side| (side.is_frontage, (side.line.length() * 10.0) as u64));
        longest.map_or(HalfPlane::new(self.shape.centroid(), DVec2::X), |side| HalfPlane::behind(side.line))
    }
}
