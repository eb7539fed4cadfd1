//! Occlusion culling. Walls stand upright on the ground, so all that they hide lies under one line around the eye: the horizon.
//!
//! Chunks are taken from the nearest outward. One that does not rise above the horizon is left out, and the walls of any other raise
//! it. This needs no answer from the GPU, so nothing shows late, and WebGL2 has it too.
//!
//! Level distances here are |x| + |z|, and a bearing is a place on the diamond that has a distance of 1. So no root or angle is needed.

use borough_core::voxels::mesh::Occluder;
use glam::{Vec2, Vec3, Vec3Swizzles};

/// Rays around the eye. At 1080p they lie about a pixel apart.
const RAYS: i32 = 4096;
/// Metres from the eye at which a pane has become opaque.
pub(super) const PANE_DARK: f32 = 26.0;

/// The highest wall that a ray has met.
#[derive(Clone, Copy)]
struct Ray {
    /// The height of its top above the eye, over its distance.
    slope: f32,
    distance: f32,
}

pub(super) struct Horizon {
    rays: Vec<Ray>,
    /// The camera cuts off any wall that is nearer than this.
    nearest: f32,
    is_indoors: bool,
}

/// From 0 to `RAYS`, once around.
fn bearing_of(point: Vec2) -> f32 {
    let x = point.x / point.abs().element_sum();
    RAYS as f32 / 4.0 * if point.y >= 0.0 { 1.0 - x } else { 3.0 + x }
}

fn direction_of(ray: i32) -> Vec2 {
    let quarters = (ray & (RAYS - 1)) as f32 * 4.0 / RAYS as f32;
    let x = (quarters - 2.0).abs() - 1.0;
    Vec2::new(x, (1.0 - x.abs()).copysign(2.0 - quarters))
}

/// The least and the greatest bearing of some points that lie within half a turn. The least may be negative.
fn span_of<const N: usize>(points: [Vec2; N]) -> [f32; 2] {
    let first = bearing_of(points[0]);
    let turn = RAYS as f32;
    let bearings = points
        .map(bearing_of)
        .map(|it| it - turn * f32::from(it - first > turn / 2.0) + turn * f32::from(first - it > turn / 2.0));
    [bearings.into_iter().fold(first, f32::min), bearings.into_iter().fold(first, f32::max)]
}

impl Horizon {
    /// `near` is the distance of the camera's near plane.
    pub(super) fn new(near: f32, is_indoors: bool) -> Self {
        Self { rays: vec![Ray { slope: 0.0, distance: f32::MAX }; RAYS as usize], nearest: 4.0 * near, is_indoors }
    }

    /// `corner` is that of the wall's chunk at y = 0, from the eye.
    pub(super) fn raise(&mut self, wall: &Occluder, corner: Vec3) {
        let [from, to] = wall.ends.map(|end| end + corner.xz());
        let top = wall.heights[1] + corner.y;
        let turning = from.perp_dot(to);
        if top <= 0.0 || turning.abs() < 0.01 {
            return;
        }
        // One sees into a near room through its panes, and out of its far ones only from indoors.
        let least = match (wall.has_panes, turning > 0.0) {
            (true, true) if self.is_indoors => return,
            (true, false) => PANE_DARK * std::f32::consts::SQRT_2,
            _ => self.nearest,
        };
        let [first, last] = span_of([from, to]);
        for index in first.ceil() as i32..=last.floor() as i32 {
            let distance = turning / direction_of(index).perp_dot(to - from);
            let ray = &mut self.rays[(index & (RAYS - 1)) as usize];
            if distance > least && top > ray.slope * distance {
                *ray = Ray { slope: top / distance, distance };
            }
        }
    }

    /// Whether all of a box lies behind the walls so far. Its corners count from the eye.
    pub(super) fn hides(&self, min: Vec3, max: Vec3) -> bool {
        let distance = Vec2::ZERO.clamp(min.xz(), max.xz()).abs().element_sum();
        let covers = |index: i32| {
            let ray = self.rays[(index & (RAYS - 1)) as usize];
            ray.distance < distance && max.y < ray.slope * distance
        };
        // Most of what shows is told by one ray.
        if distance == 0.0 || !covers(bearing_of(min.xz()) as i32) {
            return false;
        }
        let [first, last] = span_of([min.xz(), Vec2::new(min.x, max.z), Vec2::new(max.x, min.z), max.xz()]);
        (first.floor() as i32..=last.ceil() as i32).all(covers)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_every_side_a_wall_hides_only_what_is_behind_it_and_lower() {
        for turn in (0..24).map(|step| Vec2::from_angle(step as f32 * 15_f32.to_radians())) {
            let mut horizon = Horizon::new(0.05, false);
            let ends = [Vec2::new(20.0, 10.0), Vec2::new(20.0, -10.0)].map(|end| turn.rotate(end));
            horizon.raise(&Occluder { ends, heights: [-5.0, 10.0], has_panes: false }, Vec3::ZERO);
            let hides = |ahead: f32, aside: f32, top: f32| {
                let middle = turn.rotate(Vec2::new(ahead, aside)).extend(top - 4.0).xzy();
                horizon.hides(middle - 4.0, middle + 4.0)
            };
            assert!(hides(100.0, 0.0, 30.0) && hides(100.0, 35.0, 30.0), "{turn}");
            assert!(
                !hides(100.0, 0.0, 52.0)
                    && !hides(100.0, 48.0, 5.0)
                    && !hides(12.0, 0.0, 2.0)
                    && !hides(-100.0, 0.0, 2.0),
                "{turn}"
            );
        }
    }
}
