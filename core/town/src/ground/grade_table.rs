//! The height of a city's streets at every column of a sheet. Most columns are asked for several times.

use glam::DVec2;

use super::Sheet;
use crate::layout::{Grade, Layout};

pub(super) struct GradeTable<'a> {
    /// That of the layout's first graded street. Only drawings have others.
    usual: Option<&'a Grade>,
    heights: Vec<f64>,
}

impl<'a> GradeTable<'a> {
    pub(super) fn new(sheet: &Sheet, layout: &'a Layout) -> Self {
        let usual = layout.streets.iter().find_map(|street| Some(&*street.profile.earthworks.as_ref()?.grade));
        let heights = usual.map(|grade| grade.0.over_columns(sheet.window(), |&height| height.into()));
        Self { usual, heights: heights.unwrap_or_default() }
    }

    /// The height of a grade at a column, which is given both by its index in the sheet and by its point.
    #[inline]
    pub(super) fn at(&self, grade: &Grade, index: usize, point: DVec2) -> f64 {
        if self.usual.is_some_and(|usual| std::ptr::eq(usual, grade)) { self.heights[index] } else { grade.at(point) }
    }
}
