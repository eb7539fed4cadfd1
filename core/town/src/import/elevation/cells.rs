//! The cells of one file of heights that are kept.

use borough_space::{Bounds, Window};
use glam::{DVec2, IVec2};

/// Heights in metres, with NaN for a void.
pub(in crate::import) struct Cells {
    /// Counted in strides.
    window: Window,
    stride: i32,
    values: Vec<f32>,
}

impl Cells {
    /// Room for every `stride`th cell of `wanted`, in a file of `size` cells. All are voids so far.
    pub(super) fn new(wanted: Bounds, stride: i32, size: IVec2) -> Self {
        let wanted = wanted.grown(2.0 * f64::from(stride));
        let kept = Bounds::new(wanted.min.max(DVec2::ZERO), wanted.max.min((size - 1).as_dvec2()));
        let window = Window::over(Bounds::new(kept.min / f64::from(stride), kept.max / f64::from(stride)));
        Self { window, stride, values: vec![f32::NAN; window.len()] }
    }

    /// The file's cells from the first that is kept to the last.
    pub(super) fn span(&self) -> Bounds {
        Bounds::new(
            (self.window.first * self.stride).as_dvec2(),
            ((self.window.first + self.window.size - 1) * self.stride).as_dvec2(),
        )
    }

    #[inline]
    pub(super) fn set(&mut self, cell: IVec2, height: f32) {
        if let Some(index) = self.window.index(cell / self.stride).filter(|_| cell % self.stride == IVec2::ZERO) {
            self.values[index] = height;
        }
    }

    pub(super) fn is_void(&self) -> bool {
        self.values.iter().all(|height| height.is_nan())
    }

    /// Between the cells around the file's `cell` that are no voids, if they outweigh those that are.
    pub(in crate::import) fn height(&self, cell: DVec2) -> Option<f32> {
        let first = self.window.first.as_dvec2();
        let last = (self.window.first + self.window.size - 1).as_dvec2();
        let cell = Some(cell / f64::from(self.stride))
            .filter(|&cell| Bounds::new(first, last).grown(0.6).contains(cell))?
            .clamp(first, last);
        let mut sum = 0.0;
        let mut weights = 0.0;
        for corner in [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|step| cell.floor() + step) {
            let weight = (1.0 - (cell - corner).abs()).element_product() as f32;
            if let Some(height) = self.value(corner.as_ivec2()) {
                sum += weight * height;
                weights += weight;
            }
        }
        (weights > 0.5).then(|| sum / weights)
    }

    fn value(&self, cell: IVec2) -> Option<f32> {
        self.window.index(cell).map(|index| self.values[index]).filter(|height| !height.is_nan())
    }

    /// Brings each cell that stands far out from nearly all around it to their median, and gives their number.
    /// `grain` is the metres across a cell.
    pub(super) fn level_spikes(&mut self, grain: f64) -> usize {
        /// A spike stands out by this many metres, and by this share of a cell's width more.
        const LEAST: f64 = 5.0;
        const STEEPNESS: f64 = 0.35;
        let limit = (LEAST + STEEPNESS * grain) as f32;
        let mut spikes = Vec::new();
        let mut around = Vec::new();
        for (index, cell) in self.window.columns().enumerate() {
            around.clear();
            around.extend(Window { first: cell - 1, size: IVec2::splat(3) }.columns().filter_map(|at| self.value(at)));
            let own = self.values[index];
            let [below, above] = [1.0, -1.0].map(|sign| around.iter().filter(|&&it| sign * (own - it) > limit).count());
            // The cell itself is among them, and one other may share its fault.
            if around.len() >= 6 && below.max(above) + 2 >= around.len() {
                around.sort_by(f32::total_cmp);
                spikes.push((index, around[around.len() / 2]));
            }
        }
        for &(index, height) in &spikes {
            self.values[index] = height;
        }
        spikes.len()
    }
}
