//! The faces of distant buildings. A cluster's walls are sorted by the way that they look, so that those which look away are
//! not sent at all.

use std::ops::Range;

use borough_core::FarFace;
use glam::{DVec2, IVec2};

use super::clusters::{Cluster, Shape};

/// The ways that walls are sorted into. Roofs come after them.
const BEARINGS: usize = 8;

fn bearing(index: usize) -> DVec2 {
    DVec2::from_angle(std::f64::consts::TAU * index as f64 / BEARINGS as f64)
}

impl Shape for FarFace {
    /// Where each bearing's walls end among the cluster's faces.
    type Summary = [u32; BEARINGS];

    fn corners(&self) -> [IVec2; 4] {
        self.corners.map(|corner| corner.map(i32::from).into())
    }

    fn heights(&self) -> [u16; 2] {
        [u16::min, u16::max].map(|end| self.heights.into_iter().reduce(end).unwrap_or(0))
    }

    fn rank(&self) -> usize {
        let [a, b, c, d] = Shape::corners(self);
        if a != b || c != d {
            return BEARINGS;
        }
        let outward = -(c - a).as_dvec2().perp();
        (outward.to_angle() / std::f64::consts::TAU * BEARINGS as f64).round().rem_euclid(BEARINGS as f64) as usize
    }

    fn summary(faces: &[Self]) -> Self::Summary {
        std::array::from_fn(|rank| faces.partition_point(|face| face.rank() <= rank) as u32)
    }
}

impl Cluster<FarFace> {
    /// The runs of its faces that may look toward any of some directions, which are unit vectors.
    pub(super) fn facing(&self, directions: [DVec2; 4]) -> impl Iterator<Item = Range<u32>> {
        /// The sine of the angle by which a wall may differ from its bearing, with a little for rounding.
        const SPREAD: f64 = 0.4;
        let start = |rank: usize| self.shapes.start + rank.checked_sub(1).map_or(0, |before| self.summary[before]);
        let shows = move |rank: &usize| directions.iter().any(|it| it.dot(bearing(*rank)) > -SPREAD);
        (0..BEARINGS)
            .filter(shows)
            .map(move |rank| start(rank)..start(rank + 1))
            .chain(std::iter::once(start(BEARINGS)..self.shapes.end))
    }
}
