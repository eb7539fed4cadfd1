//! Whole numbers on a lattice, as a file holds them.

use borough_space::{Lattice, Window};
use serde::{Deserialize, Serialize};

/// Each number is a step from the last, which takes few bytes.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Grid {
    pub(super) window: Window,
    steps: Vec<i32>,
}

impl Grid {
    pub(crate) fn new(window: Window, values: impl Iterator<Item = i32>) -> Self {
        let mut last = 0;
        Self { window, steps: values.map(|value| value.wrapping_sub(std::mem::replace(&mut last, value))).collect() }
    }

    /// Row by row.
    pub(super) fn values<T>(&self, convert: impl Fn(i32) -> T) -> Vec<T> {
        let mut sum = 0_i32;
        let next = |&step: &i32| {
            sum = sum.wrapping_add(step);
            convert(sum)
        };
        self.steps.iter().map(next).collect()
    }

    pub(super) fn lattice<T>(&self, spacing: f64, convert: impl Fn(i32) -> T) -> Lattice<T> {
        Lattice::new(self.window, spacing, self.values(convert))
    }

    /// Frees its memory.
    pub(super) fn clear(&mut self) {
        self.steps = Vec::new();
    }

    pub(super) fn is_sound(&self) -> bool {
        let size = self.window.size.as_i64vec2();
        size.min_element() >= 2 && size.element_product() == self.steps.len() as i64
    }
}
