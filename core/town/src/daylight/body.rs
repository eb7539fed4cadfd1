//! A building as the things that a ray may cross.

use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};

use super::sky::Ray;
use crate::shell::Solid;

/// Nothing nearer to a window than this many metres hides any sky.
const NEAREST: f32 = 1e-3;

/// Something in a grid. Its x and z count from that grid's origin.
pub(super) trait Obstacle: Copy {
    fn corners(&self) -> &[Vec3];
    /// The y of its highest point.
    fn top(&self) -> f32;
    fn meet(&self, ray: &mut Ray<'_>);
}

/// An edge of a roof under which all is solid, down to the ground.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// The higher one is first.
    ends: [Vec3; 2],
}

/// A flat, convex piece of something that light may pass under.
#[derive(Clone, Copy)]
pub(super) struct Overhang {
    /// A triangle has its last corner twice.
    corners: [Vec3; 4],
    /// The metres by which it is solid above those.
    thickness: f32,
    top: f32,
}

/// Where a side crosses the line of a ray: the distance along that, and the y.
#[inline]
fn crossing(ray: &Ray<'_>, from: Vec3, to: Vec3) -> Option<Vec2> {
    let [start, end] = [from.xz() - ray.from, to.xz() - ray.from];
    let [before, after] = [ray.way.perp_dot(start), ray.way.perp_dot(end)];
    ((before > 0.0) != (after > 0.0)).then(|| {
        let share = before / (before - after);
        Vec2::new(ray.way.dot(start + (end - start) * share), from.y + (to.y - from.y) * share)
    })
}

impl Obstacle for Edge {
    fn corners(&self) -> &[Vec3] {
        &self.ends
    }

    #[inline]
    fn top(&self) -> f32 {
        self.ends[0].y
    }

    #[inline]
    fn meet(&self, ray: &mut Ray<'_>) {
        if let Some(point) = crossing(ray, self.ends[0], self.ends[1]).filter(|point| point.x > NEAREST) {
            ray.block(point.x, point.y);
        }
    }
}

impl Obstacle for Overhang {
    fn corners(&self) -> &[Vec3] {
        &self.corners
    }

    #[inline]
    fn top(&self) -> f32 {
        self.top
    }

    #[inline]
    fn meet(&self, ray: &mut Ray<'_>) {
        let mut points = (0..4).filter_map(|side| crossing(ray, self.corners[side], self.corners[(side + 1) % 4]));
        let (Some(first), Some(second)) = (points.next(), points.next()) else { return };
        let (mut near, far) = if first.x < second.x { (first, second) } else { (second, first) };
        if far.x <= NEAREST {
            return;
        } else if near.x < NEAREST {
            near = near.lerp(far, (NEAREST - near.x) / (far.x - near.x)).with_x(NEAREST);
        }
        let per_metre = 1.0 / Vec2::new(near.x, far.x);
        for (y, slice) in ray.ys.iter().zip(&mut *ray.slices) {
            let under = Vec2::new(near.y, far.y) - y;
            let highest = ((under + self.thickness) * per_metre).max_element();
            if highest > slice.slope {
                slice.hide_between((under * per_metre).min_element(), highest);
            }
        }
    }
}

/// All of one building that hides the sky.
#[derive(Default)]
pub(super) struct Body {
    pub(super) edges: Vec<Edge>,
    pub(super) overhangs: Vec<Overhang>,
    solids: Vec<Solid>,
}

impl Body {
    /// Its x and z count from `origin`.
    pub(super) fn of_solids(solids: Vec<Solid>, origin: DVec2) -> Self {
        let mut body = Self::default();
        for solid in &solids {
            // A surveyed roof may reach out past its walls.
            if solid.is_grounded && !solid.roof.faces.iter().any(|face| face.is_an_underside()) {
                body.add_edges_of(solid, origin);
            } else {
                body.add_faces_of(solid, origin);
            }
        }
        Self { solids, ..body }
    }

    fn add_edges_of(&mut self, solid: &Solid, origin: DVec2) {
        let mut edges: Vec<([u32; 2], usize)> = Vec::new();
        for (place, face) in solid.roof.faces.iter().enumerate() {
            let sides = face.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
            edges.extend(sides.map(|[from, to]| ([from.min(to), from.max(to)], place)));
        }
        edges.sort_unstable();
        for uses in edges.chunk_by(|a, b| a.0 == b.0) {
            let is_inside_a_face = uses.len() == 2 && uses[0].1 == uses[1].1;
            let [from, to] = solid.roof.corners(uses[0].0).map(|corner| local(corner, origin));
            if !is_inside_a_face && from.xz() != to.xz() {
                self.edges.push(Edge { ends: if from.y > to.y { [from, to] } else { [to, from] } });
            }
        }
    }

    fn add_faces_of(&mut self, solid: &Solid, origin: DVec2) {
        for face in &solid.roof.faces {
            for quad in solid.roof.quads(face) {
                self.add_overhang(quad, 0.0, origin);
            }
        }
        for triangle in solid.ground_triangles() {
            let [a, b, c] = triangle.map(|corner| corner.extend(solid.bottom).xzy());
            self.add_overhang([a, b, c, c], solid.eaves - solid.bottom, origin);
        }
    }

    pub(super) fn add_overhang(&mut self, corners: [DVec3; 4], thickness: f64, origin: DVec2) {
        let corners = corners.map(|corner| local(corner, origin));
        let thickness = thickness as f32;
        let top = corners.iter().map(|corner| corner.y).fold(f32::MIN, f32::max) + thickness;
        self.overhangs.push(Overhang { corners, thickness, top });
    }

    /// The ys between which it is solid over (x, z).
    pub(super) fn spans_at(&self, point: DVec2) -> impl Iterator<Item = [f64; 2]> {
        self.solids.iter().filter(move |solid| solid.ground.contains(point)).map(move |solid| {
            let roofs = solid.roof.faces.iter().filter_map(|face| solid.roof.height_on(face, point));
            [if solid.is_grounded { f64::MIN } else { solid.bottom }, roofs.fold(solid.eaves, f64::max)]
        })
    }
}

fn local(point: DVec3, origin: DVec2) -> Vec3 {
    (point - origin.extend(0.0).xzy()).as_vec3()
}
