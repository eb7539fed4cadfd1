//! One straight side of a building, and bars that are fixed to it. They follow its true line, however its blocks zigzag.

use std::ops::Range;

use borough_space::{CHUNK_SIDE, Region, Segment, sample_point};
use glam::{DVec2, DVec3, IVec2};

use super::Around;
use crate::blocks::Block;
use crate::mesh::facet::{Facets, Role};

/// Places on it are metres along it, out from its outermost blocks, and above the world's floor.
#[derive(Clone, Copy)]
pub(super) struct Wall<'a> {
    around: Around<'a>,
    from: DVec2,
    direction: DVec2,
    pub(super) outward: DVec2,
    pub(super) length: f64,
    /// How far out its innermost notches are, which is 0 or less.
    pub(super) back: f64,
}

impl<'a> Wall<'a> {
    /// `side` is one of `shape`, and `origin` the corner of the chunk.
    pub(super) fn new(around: Around<'a>, shape: &Region, side: Segment, origin: DVec2) -> Self {
        let direction = side.direction();
        let outward =
            direction.perp() * if shape.contains(side.at(0.5) + direction.perp() * 0.05) { -1.0 } else { 1.0 };
        let axis = usize::from(outward.y.abs() > outward.x.abs());
        // The face of the blocks that stand for each end, if they lie in one row.
        let faces = [side.from, side.to].map(|end| (end[axis] - sample_point(IVec2::ZERO)[axis]).ceil());
        let zigzag = outward.abs().element_sum();
        let length = side.length();
        if faces[0] != faces[1] {
            return Self {
                around,
                from: side.from + outward * zigzag / 2.0 - origin,
                direction,
                outward,
                length,
                back: -zigzag,
            };
        }
        let mut from = side.from;
        from[axis] = faces[0];
        let [direction, outward] =
            [(direction, 1 - axis), (outward, axis)].map(|(it, axis)| DVec2::AXES[axis] * it[axis].signum());
        Self { around, from: from - origin, direction, outward, length, back: 0.0 }
    }

    pub(super) fn ground(self, along: f64, out: f64) -> DVec2 {
        self.from + self.direction * along + self.outward * out
    }

    pub(super) fn point(self, along: f64, out: f64, height: f64) -> DVec3 {
        let ground = self.ground(along, out);
        DVec3::new(ground.x, height, ground.y)
    }

    /// How far along it a point of the chunk lies.
    pub(super) fn along(self, point: DVec2) -> f64 {
        self.direction.dot(point - self.from)
    }

    /// Whether it is this chunk that draws what is fixed there.
    pub(super) fn is_here(self, along: f64) -> bool {
        let ground = self.ground(along, 0.25);
        ground.min_element() >= 0.0 && ground.max_element() < CHUNK_SIDE.into()
    }

    /// Equal stretches of about `pitch` metres: those that this chunk draws.
    pub(super) fn stretches(self, pitch: f64) -> impl Iterator<Item = Range<f64>> {
        let count = (self.length / pitch).round().max(1.0);
        let all = (0..count as u32)
            .map(move |index| self.length * f64::from(index) / count..self.length * f64::from(index + 1) / count);
        all.filter(move |stretch| self.is_here(stretch.start.midpoint(stretch.end)))
    }

    pub(super) fn block(self, along: f64, out: f64, y: i32) -> Block {
        self.around.block(self.ground(along, out).floor().as_ivec2(), y)
    }

    /// The block that faces the open air there, if any does. So what is fixed to it goes when it is broken or built over.
    pub(super) fn face(self, along: f64, y: i32) -> Option<Block> {
        let blocks = [-0.1, -0.45, -0.8, -1.15, -1.5].map(|out| self.block(along, out, y));
        blocks
            .into_iter()
            .find(|block| block.solid_halves() > 0)
            .filter(|_| self.block(along, 0.6, y).solid_halves() == 0)
    }

    /// Its top, its front, its underside and both its ends, from the wall to `out`.
    pub(super) fn bar(self, along: Range<f64>, out: f64, heights: Range<f64>, material: Block, facets: &mut Facets) {
        let profile = [(self.back, heights.end), (out, heights.end), (out, heights.start), (self.back, heights.start)];
        for pair in profile.windows(2) {
            self.sheet(along.clone(), [pair[0], pair[1]], material, facets);
        }
        for end in [along.start, along.end] {
            facets.add(Role::Fitting, profile.map(|(out, height)| self.point(end, out, height)), [1.0; 4], material);
        }
    }

    /// Between two lines along it, each so far out and so high.
    pub(super) fn sheet(self, along: Range<f64>, [a, b]: [(f64, f64); 2], material: Block, facets: &mut Facets) {
        let corners = [(along.start, a), (along.end, a), (along.end, b), (along.start, b)];
        facets.add(
            Role::Fitting,
            corners.map(|(along, (out, height))| self.point(along, out, height)),
            [1.0; 4],
            material,
        );
    }

    /// Upright and square to it, from the wall to `out`.
    pub(super) fn fin(self, along: f64, out: f64, heights: Range<f64>, material: Block, facets: &mut Facets) {
        let profile = [(self.back, heights.end), (out, heights.end), (out, heights.start), (self.back, heights.start)];
        facets.add(Role::Fitting, profile.map(|(out, height)| self.point(along, out, height)), [1.0; 4], material);
    }
}
