//! The ground and the hills, as far as they hide the sky.

use std::f32::consts::TAU;
use std::sync::OnceLock;

use borough_space::work::Budget;
use borough_space::{Bounds, Field, Lattice, indices};
use glam::{DVec2, IVec2, Vec2};

use super::grid::Squares;
use super::sky::Ray;
use crate::land::Land;

/// Metres between the heights of the natural land, and the side of the squares that know their highest ground.
const SPACING: f32 = 16.0;
/// Up to this many metres each ray reads the ground itself. Beyond, the windows of one square of so many metres share
/// one skyline of hills, which has so many points all around.
const NEAR: f32 = 240.0;
const SHARED: f32 = 32.0;
const BEARINGS: usize = 128;
/// Surveyed hills count up to this many metres.
const FARTHEST: f32 = 8000.0;
/// The ground is read at steps of this share of the distance, and of at least so many metres.
const STEP_SHARE: f32 = 0.04;
const SHORTEST_STEP: f32 = 0.7;
/// The natural land says nothing of the first metres before a wall, which are cut or filled.
const GRADED: f32 = 20.0;

/// The distance and the y of the point that stands highest against the sky.
type Ridge = [f32; 2];

/// Its x and z count from the least corner of its bounds, as a ray's do.
pub struct Ground {
    pub(super) bounds: Bounds,
    land: Land,
    natural: Lattice<f32>,
    /// The graded ground of each column, where that is known.
    graded: Option<Field<f32>>,
    squares: Squares,
    tops: Vec<f32>,
    /// The highest y within its bounds, and that of any hill.
    top: f32,
    summit: f32,
    shared: Squares,
    skylines: Vec<OnceLock<Box<[Ridge; BEARINGS]>>>,
}

impl Ground {
    /// Around a real town, only land that was surveyed hides any sky.
    pub async fn new(bounds: Bounds, land: &Land, graded: Option<Field<f32>>, budget: &Budget) -> Self {
        let is_real = land.is_real_near(bounds);
        let natural = land.lattice(bounds, SPACING.into(), budget).await.map(|point, sample| {
            if is_real {
                land.surveyed_height(point).unwrap_or(land.sea_level()) as f32
            } else {
                sample.height.max(land.sea_level()) as f32
            }
        });
        let size = bounds.size().as_vec2();
        let squares = Squares::covering(size, SPACING);
        let shared = Squares::covering(size, SHARED);
        let mut tops = Vec::new();
        for square in indices(IVec2::ZERO, squares.counts - 1) {
            let min = bounds.min + square.as_dvec2() * f64::from(SPACING);
            let own = Bounds::new(min, min + f64::from(SPACING));
            let corners = own.corners().into_iter().flat_map(|corner| natural.around(corner).0);
            let mut top = corners.copied().fold(f32::MIN, f32::max);
            if let Some(field) = graded.as_ref().filter(|field| field.bounds().touches(own)) {
                let columns = indices(min.floor().as_ivec2() - 1, own.max.ceil().as_ivec2());
                top = columns.filter_map(|column| field.get(column)).fold(top, f32::max);
                budget.spend(400).await;
            }
            tops.push(top);
            budget.spend(60).await;
        }
        let top = tops.iter().copied().fold(f32::MIN, f32::max);
        let summit = land.highest_surveyed().filter(|_| is_real).map_or(top, |hill| top.max(hill as f32));
        let skylines = (0..shared.len()).map(|_| OnceLock::new()).collect();
        Self { bounds, land: land.clone(), natural, graded, squares, tops, top, summit, shared, skylines }
    }

    pub fn graded(&self) -> Option<&Field<f32>> {
        self.graded.as_ref()
    }

    /// The y at (x, z), in the world's own coordinates.
    #[inline]
    pub fn height(&self, point: DVec2) -> f32 {
        self.graded_height(point).unwrap_or_else(|| self.natural.at(point, |&height| height.into()) as f32)
    }

    /// It runs straight between the middles of the columns.
    #[inline]
    pub(super) fn graded_height(&self, point: DVec2) -> Option<f32> {
        let field = self.graded.as_ref()?;
        let place = (point - field.first().as_dvec2() - 0.5).as_vec2();
        let column = place.as_ivec2();
        if place.min_element() < 0.0 || column.cmpge(field.size() - 1).any() {
            return None;
        }
        let share = place - column.as_vec2();
        let row = field.size().x as usize;
        let across = |first: usize| field.values[first] + (field.values[first + 1] - field.values[first]) * share.x;
        let first = column.y as usize * row + column.x as usize;
        Some(across(first) + (across(first + row) - across(first)) * share.y)
    }

    /// `angle` is that of the ray's way, in radians from x toward z.
    pub(super) fn follow(&self, ray: &mut Ray<'_>, angle: f32) {
        let start = if self.graded.is_some() { SHORTEST_STEP / 2.0 } else { GRADED };
        if self.summit > ray.lowest_seen(NEAR) {
            let square = self.shared.at(ray.from);
            let middle = (square.as_vec2() + 0.5) * SHARED;
            let skyline = self.skylines[self.shared.index(square)].get_or_init(|| self.skyline_from(middle));
            let [distance, y] = skyline[((angle / TAU + 2.0) * BEARINGS as f32 + 0.5) as usize % BEARINGS];
            ray.block(distance - ray.way.dot(ray.from - middle), y);
        }
        for (index, [entered, left]) in self.squares.along(ray.from, ray.way, [start, NEAR]) {
            let lowest_seen = ray.lowest_seen(entered);
            if self.top <= lowest_seen {
                return;
            }
            let mut distance = entered;
            while distance < left && self.tops[index] > lowest_seen {
                let y = self.height(self.bounds.min + (ray.from + ray.way * distance).as_dvec2());
                if y > lowest_seen {
                    ray.block(distance, y);
                }
                distance += (distance * STEP_SHARE).max(SHORTEST_STEP);
            }
        }
    }

    fn skyline_from(&self, from: Vec2) -> Box<[Ridge; BEARINGS]> {
        /// The metres over the ground of a usual window.
        const EYE: f32 = 8.0;
        let from = self.bounds.min + from.as_dvec2();
        let eye = self.height(from) + EYE;
        Box::new(std::array::from_fn(|bearing| {
            let way = Vec2::from_angle(TAU * bearing as f32 / BEARINGS as f32);
            let mut ridge = [NEAR, f32::MIN];
            let mut slope = f32::MIN;
            let mut distance = NEAR;
            while distance < FARTHEST && self.summit > eye + slope.max(0.0) * distance {
                let point = from + (way * distance).as_dvec2();
                let hill = || self.land.surveyed_height(point).map(|y| y as f32);
                let Some(y) = self.bounds.contains(point).then(|| self.height(point)).or_else(hill) else { break };
                if (y - eye) / distance > slope {
                    slope = (y - eye) / distance;
                    ridge = [distance, y];
                }
                distance += distance * STEP_SHARE;
            }
            ridge
        }))
    }
}
