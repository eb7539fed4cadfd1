//! Takes the pieces of smooth ground, and makes facets of them. From afar it joins pieces that lie in one plane. Beside an
//! open building it ends them at the wall.

use borough_space::{Bounds, HalfSpace, Polygon, Segment};
use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::blocks::Block;
use crate::mesh::facet::{Facets, Role};

/// The most metres by which a corner that is left out may lie off its side: on the level, and in height. Along a row of 16
/// columns that adds up to four times as much.
const OFF_THE_SIDE: DVec2 = DVec2::new(0.012, 0.008);
/// A joined piece has no more corners than two facets cover.
const MOST_CORNERS: usize = 6;

/// How smooth ground is drawn in one chunk.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::mesh) enum Paving {
    /// In every detail, beside chunks that are drawn as blocks.
    AmongBlocks,
    /// In every detail, among shells.
    Near,
    /// Without kerbs, markings and treads.
    Distant,
}

pub(in crate::mesh) struct Paver<'a> {
    pub(super) facets: &'a mut Facets,
    pub(super) paving: Paving,
    /// The ground of open buildings, as triangles that count from the chunk's corner.
    indoors: Vec<(Bounds, [HalfSpace; 3])>,
    /// The pieces that may still grow: those of this row of columns, and those that reached the last.
    row: Vec<(Block, Polygon)>,
    above: Vec<(Block, Polygon)>,
}

impl<'a> Paver<'a> {
    pub(in crate::mesh) fn new(
        facets: &'a mut Facets,
        paving: Paving,
        indoors: impl Iterator<Item = [DVec2; 3]>,
    ) -> Self {
        let side = |from: DVec2, to: DVec2| HalfSpace::upright(from, Segment::new(from, to).direction().perp());
        let indoors = indoors.map(|[a, b, c]| (Bounds::of(&[a, b, c]), [side(a, b), side(b, c), side(c, a)])).collect();
        Self { facets, paving, indoors, row: Vec::new(), above: Vec::new() }
    }

    pub(super) fn has_open_buildings(&self) -> bool {
        !self.indoors.is_empty()
    }

    /// Pieces come row by row, each row from the west.
    pub(super) fn lay(&mut self, polygon: Polygon, material: Block) {
        if self.indoors.is_empty() {
            return self.add_to_the_row(polygon, material);
        }
        let bounds = polygon.bounds();
        let mut pieces = vec![polygon];
        for (_, sides) in self.indoors.iter().filter(|(near, _)| near.touches(bounds)) {
            pieces = pieces.into_iter().flat_map(|piece| piece.without(sides)).collect();
        }
        for piece in pieces {
            self.add_to_the_row(piece, material);
        }
    }

    fn add_to_the_row(&mut self, piece: Polygon, material: Block) {
        /// A piece is joined to one of the last so many.
        const TRIED: usize = 5;
        let mut earlier = self.row.iter_mut().rev().take(TRIED).filter(|(own, _)| *own == material);
        match earlier.find_map(|(_, other)| Some((joined(other, &piece)?, other))) {
            Some((both, other)) => *other = both,
            None => self.row.push((material, piece)),
        }
    }

    pub(super) fn end_row(&mut self) {
        for (material, piece) in &mut self.row {
            let mut same = self.above.iter().enumerate().filter(|(_, (own, _))| own == material);
            if let Some((index, both)) = same.find_map(|(index, (_, other))| Some((index, joined(other, piece)?))) {
                self.above.swap_remove(index);
                *piece = both;
            }
        }
        for (material, piece) in std::mem::replace(&mut self.above, std::mem::take(&mut self.row)) {
            let piece = if self.paving == Paving::Distant { overlapping(&piece) } else { piece };
            for quad in piece.quads() {
                self.facets.add(Role::Ground, quad, [1.0; 4], material);
            }
        }
    }
}

/// The two as one, if they share a side and are then convex with few corners.
fn joined(a: &Polygon, b: &Polygon) -> Option<Polygon> {
    let (a, b) = (&a.0, &b.0);
    let is_same = |a: DVec3, b: DVec3| a.distance_squared(b) < 1e-5;
    let next = |index: usize, ring: &[DVec3]| if index + 1 == ring.len() { 0 } else { index + 1 };
    let match_for = |i: usize| (0..b.len()).find(|&j| is_same(a[i], b[next(j, b)]) && is_same(a[next(i, a)], b[j]));
    let (i, j) = (0..a.len()).find_map(|i| Some((i, match_for(i)?)))?;
    let mut ring = Vec::with_capacity(a.len() + b.len() - 2);
    for part in [&a[i + 1..], &a[..i], &b[j + 1..], &b[..j]] {
        ring.extend_from_slice(part);
    }
    // The ends of the shared side: each goes if it lies in line, and may stay if it is a corner that points outward.
    for end in [a.len() - 1, 0] {
        let [before, own, after] = [ring.len() - 1, 0, 1].map(|step| ring[(end + step) % ring.len()]);
        let side = Segment::new(before.xz(), after.xz());
        let aside = side.direction().perp_dot(own.xz() - side.from);
        let above = own.y - before.lerp(after, side.share_at(own.xz())).y;
        if aside.abs() < OFF_THE_SIDE.x && above.abs() < OFF_THE_SIDE.y {
            ring.remove(end);
        } else if aside > -OFF_THE_SIDE.x {
            return None;
        }
    }
    (3..=MOST_CORNERS).contains(&ring.len()).then_some(Polygon(ring))
}

/// A little larger, so that it covers the cracks that leaving out corners has opened.
fn overlapping(Polygon(ring): &Polygon) -> Polygon {
    const OVERLAP: f64 = 0.03;
    let moved = |index: usize| {
        let away = |step: usize| (ring[index] - ring[(index + step) % ring.len()]).normalize_or_zero();
        ring[index] + (away(1) + away(ring.len() - 1)) * OVERLAP
    };
    Polygon((0..ring.len()).map(moved).collect())
}
