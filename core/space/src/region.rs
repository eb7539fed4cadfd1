//! Ground of any shape, and the columns that it covers.

use std::ops::Range;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::columns::{SAMPLE, ceil};
use super::{Bounds, Convex, Run, Segment, Window, encloses, stored};

/// Any number of polygons, each with any number of holes. No two of its rings cross.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Ring>", into = "Vec<Ring>")]
pub struct Region {
    /// Each outline is followed by its holes.
    rings: Vec<Ring>,
    bounds: Bounds,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Ring {
    #[serde(with = "stored::points")]
    corners: Vec<DVec2>,
    is_hole: bool,
}

impl Ring {
    /// Twice its area, negative for a hole; and six times that area's moment about `origin`.
    fn moments(&self, origin: DVec2) -> (f64, DVec2) {
        let mut area = 0.0;
        let mut moment = DVec2::ZERO;
        for side in Segment::ring(&self.corners) {
            let from = side.from - origin;
            let to = side.to - origin;
            area += from.perp_dot(to);
            moment += (from + to) * from.perp_dot(to);
        }
        if (area < 0.0) == self.is_hole { (area, moment) } else { (-area, -moment) }
    }
}

impl From<Vec<Ring>> for Region {
    fn from(rings: Vec<Ring>) -> Self {
        let bounds = rings.iter().map(|ring| Bounds::of(&ring.corners)).fold(Bounds::of(&[]), Bounds::union);
        Self { rings, bounds }
    }
}

impl From<Region> for Vec<Ring> {
    fn from(region: Region) -> Self {
        region.rings
    }
}

impl From<&Convex> for Region {
    fn from(convex: &Convex) -> Self {
        Self::new([[convex.corners().to_vec()]])
    }
}

impl Region {
    /// From polygons, each an outline and then its holes.
    pub fn new(polygons: impl IntoIterator<Item = impl IntoIterator<Item = Vec<DVec2>>>) -> Self {
        let rings = polygons.into_iter().flat_map(|polygon| polygon.into_iter().enumerate());
        rings.map(|(index, corners)| Ring { corners, is_hole: index > 0 }).collect::<Vec<Ring>>().into()
    }

    /// From one outline, in either order.
    pub fn inside(outline: Vec<DVec2>) -> Self {
        Self::new([[outline]]).oriented()
    }

    /// With the inside to the `perp` of every side, as unions and differences need it. A map's shapes may lie either way.
    pub fn oriented(mut self) -> Self {
        for Ring { corners, is_hole } in &mut self.rings {
            let turning: f64 =
                Segment::ring(corners).map(|it| (it.from - corners[0]).perp_dot(it.to - corners[0])).sum();
            if (turning < 0.0) != *is_hole {
                corners.reverse();
            }
        }
        self
    }

    /// Each polygon, as its outline and then its holes.
    pub fn polygons(&self) -> impl Iterator<Item = Vec<&[DVec2]>> {
        let polygons = self.rings.chunk_by(|_, next| next.is_hole);
        polygons.map(|rings| rings.iter().map(|ring| &ring.corners[..]).collect())
    }

    /// Every outline and hole.
    pub fn rings(&self) -> impl Iterator<Item = &[DVec2]> + Clone {
        self.rings.iter().map(|ring| &ring.corners[..])
    }

    /// The outline of its first polygon.
    pub fn outline(&self) -> &[DVec2] {
        self.rings().next().unwrap_or_default()
    }

    pub fn first_hole(&self) -> Option<&[DVec2]> {
        self.rings.iter().find(|ring| ring.is_hole).map(|ring| &ring.corners[..])
    }

    pub fn sides(&self) -> impl Iterator<Item = Segment> + Clone {
        self.rings().flat_map(Segment::ring)
    }

    /// The two sides that meet at each corner, with the inside to their `perp`.
    pub fn corners(&self) -> Vec<[Segment; 2]> {
        let of = |ring: &[DVec2]| {
            let sides: Vec<Segment> = Segment::ring(ring).collect();
            (0..sides.len()).map(move |index| [sides[index], sides[(index + 1) % sides.len()]])
        };
        self.clone().oriented().rings().flat_map(of).collect()
    }

    pub fn corner_count(&self) -> usize {
        self.rings().map(<[DVec2]>::len).sum()
    }

    /// The rectangle around it.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Its size in m².
    pub fn area(&self) -> f64 {
        self.rings.iter().map(|ring| ring.moments(ring.corners[0]).0 / 2.0).sum()
    }

    /// Its centre of area, which need not lie on it.
    pub fn centroid(&self) -> DVec2 {
        let moments = self.rings.iter().map(|ring| ring.moments(self.bounds.min));
        let (area, moment) = moments.fold((0.0, DVec2::ZERO), |sum, ring| (sum.0 + ring.0, sum.1 + ring.1));
        if area > 0.0 { self.bounds.min + moment / (3.0 * area) } else { self.bounds.centre() }
    }

    /// Whether (x, z) lies on it.
    pub fn contains(&self, point: DVec2) -> bool {
        self.bounds.contains(point) && self.rings().filter(|ring| encloses(ring, point)).count() % 2 == 1
    }

    /// Twice its area over its perimeter, which for a strip is its width.
    pub fn thickness(&self) -> f64 {
        2.0 * self.area() / self.sides().map(Segment::length).sum::<f64>()
    }

    /// The distance from `point` to the nearest side; negative outside.
    pub fn depth(&self, point: DVec2) -> f64 {
        let distance = self.sides().map(|side| side.distance_to(point)).fold(f64::INFINITY, f64::min);
        if self.contains(point) { distance } else { -distance }
    }

    /// Without the corners that stand out from their neighbours by under `tolerance` metres. An outline keeps four, and a
    /// hole that is no wider than that goes.
    pub fn simplified(&self, tolerance: f64) -> Self {
        let simple = |Ring { corners, is_hole }: &Ring| {
            let mut corners = corners.clone();
            while corners.len() > 4 {
                let count = corners.len();
                let stands_out = |it: usize| {
                    Segment::new(corners[(it + count - 1) % count], corners[(it + 1) % count]).distance_to(corners[it])
                };
                let flattest = (0..count).map(|it| (stands_out(it), it)).min_by(|a, b| a.0.total_cmp(&b.0));
                let Some((_, index)) = flattest.filter(|it| it.0 < tolerance) else { break };
                corners.remove(index);
            }
            Ring { corners, is_hole: *is_hole }
        };
        let shows = |ring: &&Ring| !ring.is_hole || Bounds::of(&ring.corners).size().min_element() > tolerance;
        self.rings.iter().filter(shows).map(simple).collect::<Vec<Ring>>().into()
    }

    /// Whether all of it lies on `other`, clear of that one's sides.
    pub fn lies_within(&self, other: &Self) -> bool {
        let mut near = other.sides().filter(|side| side.bounds().touches(self.bounds));
        other.contains(self.outline()[0]) && near.all(|side| self.gap_to(side) > 0.0)
    }

    /// The distance to a segment; zero if they meet.
    pub fn gap_to(&self, segment: Segment) -> f64 {
        if self.contains(segment.from) {
            return 0.0;
        }
        self.sides().map(|side| side.gap_to(segment)).fold(f64::INFINITY, f64::min)
    }

    /// The columns of `window` whose [`sample_point`](crate::sample_point) lies on it, row by row.
    pub fn runs(&self, window: Window) -> Vec<Run> {
        self.runs_of_cells(window, 1.0)
    }

    /// The same on a grid of cells `grain` metres wide. Each cell's answer is the same in any window.
    #[inline(always)]
    pub fn runs_of_cells(&self, window: Window, grain: f64) -> Vec<Run> {
        // Most shapes cross each row twice, and need no sorting.
        let [first, end] = [self.bounds.min.y, self.bounds.max.y].map(|z| ceil(z / grain - SAMPLE.y));
        let rows = first.max(window.first.y)..end.min(window.first.y + window.size.y);
        let mut runs: Vec<Run> =
            rows.clone().map(|z| Run { z, xs: Range { start: i32::MAX, end: i32::MIN } }).collect();
        let mut count = 0;
        self.cross(window, grain, |z, x| {
            let xs = &mut runs[(z - rows.start) as usize].xs;
            *xs = xs.start.min(x)..xs.end.max(x);
            count += 1;
        });
        if count != 2 * runs.len() || runs.iter().any(|run| run.xs.start > run.xs.end) {
            let mut crossings = Vec::with_capacity(count);
            self.cross(window, grain, |z, x| crossings.push((z, x)));
            crossings.sort_unstable();
            runs.clear();
            runs.extend(crossings.as_chunks().0.iter().map(|&[(z, west), (_, east)]| Run { z, xs: west..east }));
        }
        runs.retain(|run| !run.xs.is_empty());
        runs
    }

    /// Calls `visit` with the z and the x of each place at which a ring crosses a row of `window`.
    #[inline(always)]
    fn cross(&self, window: Window, grain: f64, mut visit: impl FnMut(i32, i32)) {
        let end = window.first + window.size;
        let corner = |point: DVec2| {
            let place = point / grain - SAMPLE;
            (place, ceil(place.y).max(window.first.y).min(end.y))
        };
        for ring in self.rings() {
            let Some(mut from) = ring.last().copied().map(corner) else { continue };
            for to in ring.iter().copied().map(corner) {
                let ((north, first), (south, last)) = if from.1 < to.1 { (from, to) } else { (to, from) };
                for z in first..last {
                    let x = north.x + (f64::from(z) - north.y) / (south.y - north.y) * (south.x - north.x);
                    visit(z, ceil(x).max(window.first.x).min(end.x));
                }
                from = to;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::IVec2;

    use super::*;
    use crate::sample_point;

    fn square(from: f64, to: f64) -> Vec<DVec2> {
        Bounds::new(DVec2::splat(from), DVec2::splat(to)).corners().to_vec()
    }

    #[test]
    fn a_hole_is_taken_out_of_the_area_and_moves_the_centroid() {
        let region = Region::new([[square(0.0, 10.0), square(1.0, 5.0)]]);
        assert_eq!(region.area(), 84.0);
        assert!(region.centroid().distance(DVec2::splat((500.0 - 48.0) / 84.0)) < 1e-9);
        assert_eq!((region.depth(DVec2::splat(3.0)), region.depth(DVec2::new(9.0, 7.0))), (-2.0, 1.0));
    }

    #[test]
    fn runs_hold_exactly_the_columns_on_it_in_any_window() {
        let star = [[-20.0, 3.0], [0.3, -18.0], [4.0, -2.0], [25.0, 1.5], [3.0, 22.0]].map(DVec2::from).to_vec();
        let region = Region::new([[star, square(-3.0, 2.0)]]);
        for window in [Window::over(region.bounds()), Window { first: IVec2::new(-5, 0), size: IVec2::splat(16) }] {
            let found: Vec<IVec2> = region.runs(window).iter().flat_map(Run::columns).collect();
            let wanted: Vec<IVec2> = window.columns().filter(|&at| region.contains(sample_point(at))).collect();
            assert!(found.len() > 100 && found == wanted);
        }
    }
}
