//! How much of the ground is built on, around each place. The paving between houses goes by it.

use borough_space::Bounds;
use glam::{DVec2, IVec2};

use crate::basemap::CROWDING_SPACING;
use crate::import::field::{Bits, Field};

/// Samples each way that one is averaged over, twice.
const REACH: usize = 2;

/// From 0 to 1.
pub(in crate::import) struct Crowding(Field<f32>);

impl Crowding {
    pub(super) fn of(built: &Bits, bounds: Bounds) -> Self {
        /// Columns between two that are looked at.
        const STRIDE: usize = 4;
        let mut field = Field::over(bounds, CROWDING_SPACING, 0.0);
        let share = ((STRIDE * STRIDE) as f64 / (CROWDING_SPACING * CROWDING_SPACING)) as f32;
        // The same columns in every patch.
        let first = built.window.first & !(STRIDE as i32 - 1);
        let end = built.window.first + built.window.size;
        for z in (first.y..end.y).step_by(STRIDE) {
            for x in (first.x..end.x).step_by(STRIDE).filter(|&x| built.get([x, z].into())) {
                let index = field.nearest(DVec2::new(x.into(), z.into()) + 0.5);
                field.values[index] += share;
            }
        }
        field.blur(REACH);
        Self(field)
    }

    pub(in crate::import) fn percentage_at(&self, corner: IVec2) -> i32 {
        (self.0.get(corner).unwrap_or(0.0) * 100.0).round() as i32
    }
}
