//! All that hides the sky on some ground.

use std::sync::{Arc, LazyLock};

use borough_space::Bounds;
use borough_space::work::{Budget, each};
use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::body::{Body, Edge, Overhang};
use super::grid::Grid;
use super::sky::{Ray, SLICES, SkySlice, slice_edge};
use super::{Buildings, Ground, Window};
use crate::land::Land;
use crate::layout::Lot;
use crate::shell::{Heights, Shell};

/// A window's light is taken this many metres before its wall, so that rounding cannot put it inside.
const CLEAR: f64 = 0.01;
/// No building farther than this many metres counts.
const FARTHEST: f32 = 1500.0;

/// The middle of each slice: its direction, and the radians from the wall's normal to that.
static MIDDLES: LazyLock<[(Vec2, f32); SLICES]> = LazyLock::new(|| {
    std::array::from_fn(|slice| slice_edge(slice as f32 + 0.5)).map(|way| (way, libm::atan2f(way.y, way.x)))
});

pub struct Obstructions {
    pub buildings: Buildings,
    pub ground: Ground,
    /// One for each building.
    bodies: Vec<Arc<Body>>,
    edges: Grid<Edge>,
    overhangs: Grid<Overhang>,
}

impl Obstructions {
    /// Balconies count within `with_balconies`. What is the same in an `earlier` one of the same ground is taken from there.
    pub async fn new(
        buildings: Buildings,
        ground: Ground,
        land: &Land,
        with_balconies: Option<Bounds>,
        earlier: Option<&Self>,
        threads: usize,
        budget: &Budget,
    ) -> Self {
        let known: FxHashMap<u64, (&Arc<Lot>, &Arc<Body>)> = (earlier.iter())
            .flat_map(|it| it.buildings.lots.iter().zip(&it.bodies))
            .map(|(lot, body)| (lot.id, (lot, body)))
            .collect();
        let origin = ground.bounds.min;
        let size = ground.bounds.size().as_vec2();
        let make = async |lots: &[Arc<Lot>], budget: &Budget| {
            let mut bodies = Vec::new();
            for lot in lots {
                if let Some((_, body)) = known.get(&lot.id).filter(|(old, _)| old.has_the_shell_of(lot)) {
                    bodies.push(Arc::clone(body));
                    continue;
                }
                let mut body = body_of(lot, land, origin);
                if with_balconies.is_some_and(|near| near.touches(lot.bounds())) {
                    for floor in buildings.balconies_of(lot, land) {
                        let corners = std::array::from_fn(|it| floor.ground.outline()[it].extend(floor.bottom).xzy());
                        body.add_overhang(corners, floor.eaves - floor.bottom, origin);
                    }
                }
                budget.spend(2000 + 600 * (body.edges.len() + body.overhangs.len()).min(100)).await;
                bodies.push(body.into());
            }
            bodies
        };
        let bodies = each(buildings.lots.chunks(64).collect(), threads, budget, make).await.concat();
        let edges = Grid::new(size, bodies.iter().map(|body| &body.edges[..]), budget).await;
        let overhangs = Grid::new(size, bodies.iter().map(|body| &body.overhangs[..]), budget).await;
        Self { buildings, ground, bodies, edges, overhangs }
    }

    /// The view from some points of a wall that lie above each other.
    pub fn window_view(&self, points: impl IntoIterator<Item = DVec3>, outward: DVec2) -> WindowView<'_> {
        let points: Vec<DVec3> = points.into_iter().collect();
        let at = points[0].xz() + outward * CLEAR;
        let mut spans: Vec<[f64; 2]> =
            self.buildings.at(at).flat_map(|place| self.bodies[place].spans_at(at)).collect();
        spans.extend(self.ground.graded_height(at).map(|ground| [f64::MIN, ground.into()]));
        let is_shut_in = |point: &DVec3| spans.iter().any(|[bottom, top]| (*bottom..*top).contains(&point.y));
        WindowView {
            obstructions: self,
            at,
            outward: outward.as_vec2(),
            angle: libm::atan2(outward.y, outward.x) as f32,
            // One that is shut in must not keep the ray going, so it is put above everything.
            ys: points.iter().map(|point| if is_shut_in(point) { f32::MAX } else { point.y as f32 }).collect(),
            slices: vec![SkySlice::default(); points.len()],
        }
    }

    /// The same for one of [`Window::stacks`].
    pub fn view_from(&self, stack: &[Window]) -> WindowView<'_> {
        self.window_view(stack.iter().map(|window| window.middle), stack[0].outward)
    }

    /// A lot's windows, without those that lie under the ground or inside another building.
    pub fn open_windows_of(&self, lot: &Lot, land: &Land) -> Vec<Window> {
        let all = self.buildings.windows_of(lot, land);
        let mut open = Vec::new();
        for stack in Window::stacks(&all) {
            let window_view = self.view_from(stack);
            open.extend(stack.iter().zip(&window_view.ys).filter(|(_, y)| **y < f32::MAX).map(|(window, _)| *window));
        }
        open
    }
}

fn body_of(lot: &Lot, land: &Land, origin: DVec2) -> Body {
    let Some(building) = &lot.building else { return Body::default() };
    let heights = Heights::as_surveyed(building, land);
    let Some(model) = building.model() else { return Body::of_solids(Shell::new(building, heights).solids, origin) };
    let mut body = Body::default();
    for ([a, b, c], _) in heights.of_model(model) {
        body.add_overhang([a, b, c, c], 0.0, origin);
    }
    body
}

/// The view from some windows that lie above each other.
pub struct WindowView<'a> {
    obstructions: &'a Obstructions,
    /// Where its rays start, as (x, z).
    pub at: DVec2,
    outward: Vec2,
    /// That of `outward`, in radians from x toward z.
    pub angle: f32,
    ys: Vec<f32>,
    slices: Vec<SkySlice>,
}

impl WindowView<'_> {
    /// The unit vector along the middle of a slice, which is counted from the left.
    #[inline]
    pub fn way_of(&self, slice: usize) -> Vec2 {
        self.outward.rotate(MIDDLES[slice].0)
    }

    /// The slices that may pass over a rectangle.
    pub fn slices_toward(&self, bounds: Bounds) -> std::ops::Range<usize> {
        let corners =
            bounds.corners().map(|corner| (corner - self.at).as_vec2().rotate(self.outward * Vec2::new(1.0, -1.0)));
        let mut leftmost = f32::MAX;
        let mut rightmost = f32::MIN;
        for (side, from) in corners.into_iter().enumerate() {
            let to = corners[(side + 1) % 4];
            // Where a side passes the plane of the wall, it is seen at the very end of the view.
            let passing = ((from.x > 0.0) != (to.x > 0.0)).then(|| from.lerp(to, from.x / (from.x - to.x)).y.signum());
            for right in passing.into_iter().chain((from.x > 0.0).then(|| from.y / from.length())) {
                leftmost = leftmost.min(right);
                rightmost = rightmost.max(right);
            }
        }
        let [first, last] = [leftmost, rightmost].map(|right| (right.clamp(-1.0, 1.0) + 1.0) / 2.0 * SLICES as f32);
        first.floor() as usize..last.ceil() as usize
    }

    /// What each window sees in one slice.
    pub fn look(&mut self, slice: usize) -> &[SkySlice] {
        let Obstructions { ground, edges, overhangs, .. } = self.obstructions;
        self.slices.fill(SkySlice::default());
        let from = (self.at - ground.bounds.min).as_vec2();
        let way = self.way_of(slice);
        let mut ray = Ray { from, way, ys: &self.ys, slices: &mut self.slices };
        edges.follow(&mut ray, [0.0, FARTHEST]);
        ground.follow(&mut ray, self.angle + MIDDLES[slice].1);
        overhangs.follow(&mut ray, [0.0, FARTHEST]);
        for (slice, _) in self.slices.iter_mut().zip(&self.ys).filter(|(_, y)| **y == f32::MAX) {
            slice.slope = f32::MAX;
        }
        &self.slices
    }

    /// Each window's vertical sky component, in per cent.
    pub fn vscs(&mut self) -> Vec<f64> {
        let mut lights = vec![0; self.ys.len()];
        for slice in 0..SLICES {
            for (light, seen) in lights.iter_mut().zip(self.look(slice)) {
                *light += seen.light();
            }
        }
        lights.into_iter().map(super::vsc_of).collect()
    }
}
