//! A box of blocks, and the pieces of shells that stand for those.
//!
//! A wall's true line may pass through the column beside its blocks, and a roof's blocks lie a little above it. So a piece
//! belongs to the box that holds its blocks, though it may stick out of that.

use std::ops::Range;

use borough_space::{Bounds, HalfSpace, Polygon, sample_point};
use borough_town::shell::{Enclosure, Patch, Plate, PlateKind, Wall};
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

#[derive(Clone, Debug)]
pub(crate) struct Zone {
    pub(crate) bounds: Bounds,
    pub(crate) ys: Range<f64>,
}

/// From a point of an upright face to the middle of the blocks behind it.
pub(crate) fn to_its_blocks(outward: DVec2) -> DVec2 {
    -outward * outward.abs().max_element() / 2.0 + 0.5 - sample_point(IVec2::ZERO)
}

impl Zone {
    /// Whether it holds a point. Of two zones that meet, only one does.
    pub(crate) fn holds(&self, point: DVec3) -> bool {
        point.xz().cmpge(self.bounds.min).all() && point.xz().cmplt(self.bounds.max).all() && self.ys.contains(&point.y)
    }

    /// Its share of the plane of a wall. That may run on past the wall's ends, as a cornice does.
    pub(crate) fn share_of(&self, wall: &Wall) -> Option<Patch> {
        /// In metres.
        const PAST_THE_ENDS: f64 = 1.0;
        let start = wall.foot.from + to_its_blocks(wall.outward());
        let direction = wall.foot.direction();
        let mut along = -PAST_THE_ENDS..wall.foot.length() + PAST_THE_ENDS;
        for axis in 0..2 {
            let [a, b] = [self.bounds.min, self.bounds.max].map(|end| (end[axis] - start[axis]) / direction[axis]);
            along = along.start.max(a.min(b))..along.end.min(a.max(b));
        }
        Some(Patch::new(along, self.ys.clone())).filter(|patch| !patch.is_empty())
    }

    pub(crate) fn piece_of(&self, plate: &Plate, enclosure: &Enclosure) -> Option<Polygon> {
        if !plate.polygon.bounds().touches(self.bounds.grown(1.0)) {
            return None;
        }
        let solid = &enclosure.shell.solids[plate.solid];
        let to_blocks = match plate.kind {
            PlateKind::Gable | PlateKind::Model(_) => to_its_blocks(plate.normal.xz()).extend(0.0).xzy(),
            PlateKind::Roof => DVec3::Y * (solid.eaves.round() + 0.5 - solid.eaves),
            PlateKind::Ceiling => DVec3::Y * (solid.eaves.round() + 0.5 - Enclosure::ceiling_of(solid)),
            PlateKind::Underside => DVec3::Y * 0.9,
        };
        self.cut(plate.polygon.clone(), to_blocks)
    }

    /// The part of a polygon that would lie in it if it were moved by `shift`.
    pub(crate) fn cut(&self, polygon: Polygon, shift: DVec3) -> Option<Polygon> {
        let levels = [HalfSpace::above(self.ys.start), HalfSpace::above(self.ys.end).flipped()];
        let sides = HalfSpace::around(self.bounds).into_iter().chain(levels);
        polygon.within(sides.map(|side| HalfSpace { origin: side.origin - shift, ..side }))
    }
}
