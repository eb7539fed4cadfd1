//! The Voronoi diagram of the whole world.
//!
//! Each square of a lattice holds one site. Sites stray so little that every cell borders the four beside it, and each
//! lattice corner has one of two shapes. So a cell's outline is a formula of the nine sites around it, and no diagram
//! is ever built.

use borough_space::{Bounds, Convex, Purpose, Rng, Segment, indices};
use glam::{DVec2, IVec2};

use super::Settlements;
use super::frame::{CellLattice, CellPos};
use crate::scenario::Parameters;

/// How far a site strays along each axis, in cells. From 0.25 on, cells side by side can lose their common edge.
const JITTER: f64 = 0.2;
/// An edge shorter than this, in metres, shrinks to a point: two junctions so near would be one crossroads.
const SHORTEST_EDGE: f64 = 16.0;

/// The border between two cells. Both see the same bits, in the same direction.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub(super) segment: Segment,
    /// The lattice corners at its ends. They are one corner for the short edge between diagonal neighbours.
    pub(super) corners: [IVec2; 2],
}

impl Edge {
    /// The lattice axis that it runs along, unless it is a short edge.
    pub(super) fn axis(self) -> Option<usize> {
        (0..2).find(|&axis| self.corners[0][axis] != self.corners[1][axis])
    }

    pub(super) fn key(self) -> [i32; 4] {
        [self.corners[0].x, self.corners[0].y, self.corners[1].x, self.corners[1].y]
    }
}

pub struct Cells {
    pub frame: CellLattice,
    pub(super) settlements: Settlements,
    rng: Rng,
}

impl Cells {
    pub(super) fn new(seed: u64, parameters: &Parameters) -> Self {
        let frame = CellLattice::new(parameters);
        Self { frame, settlements: Settlements::new(seed, parameters, frame), rng: Rng::new(seed, Purpose::Sites) }
    }

    pub fn site(&self, cell: CellPos) -> DVec2 {
        let mut rng = self.rng.at(cell);
        let middle = cell.as_dvec2() + 0.5;
        let lattice = match self.settlements.centre_near(cell) {
            Some(_) if self.frame.is_grid => middle,
            Some(centre) if self.frame.is_continuous => middle + self.drift(cell, centre),
            // Four sites on one circle meet in a crossroads at its centre.
            Some(centre) if (middle - centre.as_dvec2()).abs().max_element() < 1.0 => {
                centre.as_dvec2() + DVec2::from_angle(rng.between(-0.25, 0.25)).rotate(middle - centre.as_dvec2())
            }
            _ => middle + rng.offset(JITTER) * self.frame.play(),
        };
        self.frame.to_world(lattice)
    }

    /// How far a site strays in a city whose main roads run on through crossroads.
    ///
    /// Four sites meet in one point if they lie on a circle, and stay on one as long as the lattice is stretched and
    /// turned but not sheared. The slopes of any field, taken with opposite signs along the two axes, have no shear.
    fn drift(&self, cell: CellPos, centre: IVec2) -> DVec2 {
        // It is level around the centre, which keeps the central crossroads square and in its place.
        let field = |corner: IVec2| match (corner - centre).abs().max_element() {
            ..=1 => 0.0,
            _ => self.rng.at(corner).with(1).pick(&[-1.0, 1.0]),
        };
        let [north_west, north_east, south_east, south_west] =
            [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y].map(|step| field(cell + step));
        let falling = south_east - north_west;
        let rising = north_east - south_west;
        DVec2::new(rising + falling, rising - falling) * JITTER / 4.0
    }

    /// The cell whose site is nearest to `point`.
    pub fn at(&self, point: DVec2) -> CellPos {
        let home = self.frame.square_at(point);
        let distance = |cell: &CellPos| self.site(*cell).distance_squared(point);
        indices(home - 1, home + 1).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(home)
    }

    /// The first and last cell of a block of the lattice that holds every cell near `bounds`.
    pub fn block_around(&self, bounds: Bounds) -> (CellPos, CellPos) {
        let squares = bounds.corners().map(|corner| self.frame.square_at(corner));
        (squares.into_iter().fold(IVec2::MAX, IVec2::min) - 1, squares.into_iter().fold(IVec2::MIN, IVec2::max) + 1)
    }

    /// Every cell that shares ground with `bounds`, row by row.
    pub fn touching(&self, bounds: Bounds) -> impl Iterator<Item = CellPos> {
        let (first, last) = self.block_around(bounds);
        let area = Convex::new(bounds.grown(0.01).corners().to_vec());
        // No part of a cell is farther from its site than one lattice step.
        let near =
            indices(first, last).filter(move |&cell| bounds.distance_to(self.site(cell)) < self.frame.size * 1.1);
        near.filter(move |&cell| bounds.contains(self.site(cell)) || self.outline(cell).0.overlaps(&area))
    }

    /// A cell's outline, and the edge that each of its sides is.
    pub(super) fn outline(&self, cell: CellPos) -> (Convex, Vec<Edge>) {
        let corners = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y].map(|step| cell + step);
        let ends = corners.map(|corner| self.arm_ends(corner));
        let mut points = Vec::new();
        let mut edges = Vec::new();
        for (i, &corner) in corners.iter().enumerate() {
            let next = (i + 1) % 4;
            let arrival = ends[i][(i + 2) % 4];
            let departure = ends[i][next];
            if arrival != departure {
                points.push(arrival);
                edges.push(Edge { segment: Segment::new(ends[i][0], ends[i][2]), corners: [corner; 2] });
            }
            points.push(departure);
            let far_end = ends[next][(i + 3) % 4];
            edges.push(match i {
                0 | 1 => Edge { segment: Segment::new(departure, far_end), corners: [corner, corners[next]] },
                _ => Edge { segment: Segment::new(far_end, departure), corners: [corners[next], corner] },
            });
        }
        (Convex::new(points), edges)
    }

    /// Where each of a corner's [`ARMS`] ends: at two vertices of the diagram, or all at one.
    pub(super) fn arm_ends(&self, corner: IVec2) -> [DVec2; 4] {
        let origin = self.frame.to_world(corner.as_dvec2());
        let [north_west, north_east, south_east, south_west] =
            [IVec2::ONE, IVec2::Y, IVec2::ZERO, IVec2::X].map(|step| self.site(corner - step) - origin);
        let first = circumcentre(north_west, north_east, south_east);
        let [north, east, south, west] = if first.distance(south_west) >= first.distance(north_west) {
            let second = circumcentre(north_west, south_east, south_west);
            [first, first, second, second]
        } else {
            let upper = circumcentre(north_west, north_east, south_west);
            let lower = circumcentre(north_east, south_east, south_west);
            [upper, lower, lower, upper]
        };
        let ends =
            if north.distance(south) < SHORTEST_EDGE { [north.midpoint(south); 4] } else { [north, east, south, west] };
        ends.map(|end| ((origin + end) * 1024.0).round() / 1024.0)
    }
}

fn circumcentre(a: DVec2, b: DVec2, c: DVec2) -> DVec2 {
    let (b, c) = (b - a, c - a);
    a + (b * c.length_squared() - c * b.length_squared()).perp() / (2.0 * b.perp_dot(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn outlines_are_the_voronoi_diagram_up_to_merged_junctions() {
        let cells = Cells::new(7, &Parameters { orientation: 25.0, ..Parameters::default() });
        let mut rng = Rng::new(7, Purpose::Shuffle);
        for centre in [DVec2::ZERO, DVec2::splat(-999e6)] {
            for _ in 0..5000 {
                let point = centre + rng.offset(4000.0);
                let depth = cells.outline(cells.at(point)).0.depth(point);
                assert!(depth > -SHORTEST_EDGE / 2.0, "{point} lies {depth} m outside its cell");
                let holders = cells.touching(Bounds::around(point, 1.0));
                assert_eq!(holders.filter(|&cell| cells.outline(cell).0.contains(point)).count(), 1, "at {point}");
            }
        }
    }
}
