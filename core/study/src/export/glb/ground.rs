//! The ground in as few triangles as keep it true, by halving right triangles wherever they miss it.

use borough_space::Field;
use glam::{DVec3, IVec2};
use rustc_hash::FxHashMap;

/// About the most metres by which the triangles miss the ground, in an area of up to [`USUAL_SIDE`] metres. A larger one is
/// coarser in proportion.
const TOLERANCE: f32 = 0.08;
const USUAL_SIDE: f32 = 1600.0;

/// Its corners are the middles of columns.
pub(super) struct GroundMesh<'a> {
    heights: &'a Field<f32>,
    /// A power of two that spans the field.
    side: i32,
    /// For each point of that square, whether it is a corner.
    is_needed: Vec<bool>,
    indices: FxHashMap<IVec2, u32>,
    pub(super) corners: Vec<DVec3>,
    pub(super) triangles: Vec<[u32; 3]>,
}

impl<'a> GroundMesh<'a> {
    pub(super) fn of(heights: &'a Field<f32>) -> Self {
        let side = ((heights.size().max_element() - 1).max(2) as u32).next_power_of_two() as i32;
        let is_needed = vec![false; (side + 1).pow(2) as usize];
        let mut ground = Self {
            heights,
            side,
            is_needed,
            indices: FxHashMap::default(),
            corners: Vec::new(),
            triangles: Vec::new(),
        };
        for level in 0..side.ilog2() {
            ground.mark(1 << level);
        }
        ground.cover([IVec2::ZERO, IVec2::splat(side), IVec2::new(side, 0)]);
        ground.cover([IVec2::splat(side), IVec2::ZERO, IVec2::new(0, side)]);
        ground
    }

    fn height(&self, at: IVec2) -> f32 {
        let last = self.heights.size() - 1;
        self.heights.values[(at.y.min(last.y) * (last.x + 1) + at.x.min(last.x)) as usize]
    }

    fn needs(&self, at: IVec2) -> bool {
        at.min_element() >= 0
            && at.max_element() <= self.side
            && self.is_needed[(at.y * (self.side + 1) + at.x) as usize]
    }

    /// Decides on the middles of the sides of the squares of twice `half`, and then on those of the squares. A point is needed
    /// for its own sake, or for that of a finer one that hangs on it, which keeps the triangles free of cracks.
    fn mark(&mut self, half: i32) {
        let last = self.heights.size() - 1;
        let tolerance = TOLERANCE * (self.heights.size().max_element() as f32 / USUAL_SIDE).max(1.0);
        let diagonals = [[1, 1], [1, -1], [-1, 1], [-1, -1]].map(IVec2::from);
        for odd in [IVec2::X, IVec2::Y, IVec2::ONE] {
            let along = |axis: usize| (odd[axis] * half..=self.side).step_by(2 * half as usize);
            let points: Vec<IVec2> = along(1).flat_map(|z| along(0).map(move |x| IVec2::new(x, z))).collect();
            for at in points {
                let (way, finer) = if odd == IVec2::ONE {
                    (
                        diagonals[(at / (2 * half)).element_sum() as usize % 2],
                        [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|it| it * half),
                    )
                } else {
                    (odd, diagonals.map(|it| it * (half / 2)))
                };
                let miss = self.height(at) - self.height(at - way * half).midpoint(self.height(at + way * half));
                // The field ends inside the square, and no triangle may cross its edge.
                let is_on_the_edge = at.cmple(last).all() && at.cmpeq(last).any();
                let is_needed =
                    miss.abs() > tolerance || is_on_the_edge || finer.iter().any(|step| self.needs(at + step));
                self.is_needed[(at.y * (self.side + 1) + at.x) as usize] = is_needed;
            }
        }
    }

    /// The triangle's long side runs from `a` to `b`.
    fn cover(&mut self, [a, b, c]: [IVec2; 3]) {
        let middle = (a + b) / 2;
        if (a - c).abs().element_sum() > 1 && self.needs(middle) {
            self.cover([c, a, middle]);
            self.cover([b, c, middle]);
        } else if a.max(b).max(c).cmplt(self.heights.size()).all() {
            let triangle = [a, b, c].map(|at| self.corner(at));
            self.triangles.push(triangle);
        }
    }

    fn corner(&mut self, at: IVec2) -> u32 {
        let point = (self.heights.first() + at).as_dvec2() + 0.5;
        let height = self.height(at);
        *self.indices.entry(at).or_insert_with(|| {
            self.corners.push(DVec3::new(point.x, height.into(), point.y));
            self.corners.len() as u32 - 1
        })
    }
}
