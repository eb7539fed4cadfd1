//! Makes the one field of street heights that a whole city shares.

use borough_space::work::Budget;
use borough_space::{Bounds, Lattice, Polyline};

use super::Generator;
use super::generator::FREEBOARD;
use crate::layout::Grade;

/// Metres between the field's samples. Streets ignore bumps smaller than this.
const SPACING: f64 = 16.0;

/// How a street on some line would meet the land.
#[derive(Default)]
pub(super) struct Fit {
    pub(super) deepest_cut: f64,
    /// Over dry land only.
    pub(super) highest_fill: f64,
    /// Metres over water.
    pub(super) wet: f64,
}

impl Grade {
    /// The mean of the lowest surface above the land and the highest below it that both keep the slope limit. It keeps
    /// the limit too, and equals the land wherever the land does.
    pub(super) async fn new(generator: &Generator, bounds: Bounds, budget: &Budget) -> Self {
        let land = &generator.land;
        let samples = land.lattice(bounds, SPACING, budget).await;
        let field = samples.map(|_, it| it.lowland.max(land.sea_level() + FREEBOARD) as f32);
        Self::limited(field, generator.parameters().max_slope, budget).await
    }

    /// The same for any heights.
    pub(super) async fn limited(mut field: Lattice<f32>, slope: f64, budget: &Budget) -> Self {
        // A limit of s / √2 along each axis is a limit of s in every direction.
        let step = (slope * field.spacing / std::f64::consts::SQRT_2) as f32;
        let width = field.size.x as usize;
        let below = envelope(&field.values, width, step, 1.0, budget).await;
        let above = envelope(&field.values, width, step, -1.0, budget).await;
        for (row, (below, above)) in field.values.chunks_mut(width).zip(below.chunks(width).zip(above.chunks(width))) {
            for (height, (below, above)) in row.iter_mut().zip(below.iter().zip(above)) {
                *height = (below - above) / 2.0;
            }
            budget.spend(width).await;
        }
        for stride in [1, width] {
            soften(&mut field.values, width, stride, budget).await;
        }
        Self(field)
    }

    pub(super) async fn fit(&self, generator: &Generator, line: Polyline<'_>, budget: &Budget) -> Fit {
        const PROBE: f64 = 6.0;
        let mut fit = Fit::default();
        for point in line.samples(PROBE) {
            let ground = generator.land.height(point);
            let cut = ground - self.at(point);
            if generator.land.is_flooded(ground) {
                fit.wet += PROBE;
            } else {
                fit.deepest_cut = fit.deepest_cut.max(cut);
                fit.highest_fill = fit.highest_fill.max(-cut);
            }
            budget.spend(generator.land.sample_cost()).await;
        }
        fit
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.0.values[..])
    }
}

/// The highest surface under `sign` × `heights` whose neighbouring samples differ by at most `step`.
async fn envelope(heights: &[f32], width: usize, step: f32, sign: f32, budget: &Budget) -> Vec<f32> {
    let mut surface: Vec<f32> = Vec::with_capacity(heights.len());
    for row in heights.chunks(width) {
        for (column, height) in row.iter().enumerate() {
            let west = if column > 0 { surface[surface.len() - 1] } else { f32::INFINITY };
            let north = surface.len().checked_sub(width).map_or(f32::INFINITY, |i| surface[i]);
            surface.push((sign * height).min(west.min(north) + step));
        }
        budget.spend(4 * width).await;
    }
    for row in (0..heights.len() / width).rev() {
        for column in (0..width).rev() {
            let i = row * width + column;
            let east = if column + 1 < width { surface[i + 1] } else { f32::INFINITY };
            let south = surface.get(i + width).copied().unwrap_or(f32::INFINITY);
            surface[i] = surface[i].min(east.min(south) + step);
        }
        budget.spend(4 * width).await;
    }
    surface
}

/// Averages each sample with its two neighbours `stride` away, which cannot steepen a slope. A sharp crest or dip would
/// round to a lone slab or a pothole.
pub(super) async fn soften(heights: &mut Vec<f32>, width: usize, stride: usize, budget: &Budget) {
    let mut softened = Vec::with_capacity(heights.len());
    for start in (0..heights.len()).step_by(width) {
        let line = if stride == 1 { start..start + width } else { 0..heights.len() };
        let neighbour =
            |i: usize, other: Option<usize>| heights[other.filter(|other| line.contains(other)).unwrap_or(i)];
        let mean =
            |i: usize| (neighbour(i, i.checked_sub(stride)) + 2.0 * heights[i] + neighbour(i, Some(i + stride))) / 4.0;
        softened.extend((start..start + width).map(mean));
        budget.spend(3 * width).await;
    }
    *heights = softened;
}
