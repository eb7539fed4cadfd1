//! Moves, turns, copies and resizes what is drawn, one mark or several at once.

use borough_core::town::scenario::{Mark, to_the_centimetre};
use borough_core::{Bounds, Scenario};
use glam::DVec2;

use super::Selection;
use crate::game::session::Session;

/// Metres between what is copied and its copy.
const GAP: f64 = 4.0;

impl Session {
    /// The selected mark, and those that were added to the selection.
    pub(in crate::game) fn selected_marks(&self) -> Vec<Mark> {
        let own = self.selected_mark().into_iter();
        own.flat_map(|mark| self.sketch.also_selected.iter().chain([mark])).cloned().collect()
    }

    /// The rectangle around them.
    pub(in crate::game) fn selected_bounds(&self) -> Option<Bounds> {
        self.selected_marks().iter().map(|mark| Bounds::of(&mark.points)).reduce(Bounds::union)
    }

    /// With `adds`, a mark joins those that are selected, or leaves them.
    pub(super) fn select(&mut self, thing: Option<Selection>, adds: bool) {
        let mut marks = if adds { self.selected_marks() } else { Vec::new() };
        match thing {
            Some(Selection::Mark(mark)) if marks.contains(&mark) => marks.retain(|other| *other != mark),
            Some(Selection::Mark(mark)) => marks.push(mark),
            _ if adds && !marks.is_empty() => {}
            other => {
                self.sketch.also_selected.clear();
                return self.sketch.selection = other;
            }
        }
        self.sketch.selection = marks.pop().map(Selection::Mark);
        self.sketch.also_selected = marks;
    }

    /// Puts another mark, or none, in place of each that is selected, all in one step.
    pub(in crate::game) fn change_marks(&mut self, change: impl Fn(Mark) -> Option<Mark>) {
        let old = self.selected_marks();
        let replace = |scenario: Scenario, mark: &Mark| {
            Selection::Mark(mark.clone()).replaced_in(scenario, change(mark.clone()).map(Selection::Mark).as_ref())
        };
        let changed = old.iter().try_fold(self.planner.proposal(), replace);
        self.commit_marks(changed, old.into_iter().filter_map(&change).collect());
    }

    /// By so many degrees clockwise around their middle, and then by so many metres.
    pub(in crate::game) fn move_marks(&mut self, turn: f64, shift: DVec2) {
        if let Some(bounds) = self.selected_bounds() {
            self.change_marks(|mark| Some(mark.moved(bounds.centre(), turn, shift)));
        }
    }

    /// The copies lie beside them, along the first side of the one that was selected last.
    pub(in crate::game) fn copy_marks(&mut self) {
        let marks = self.selected_marks();
        let Some(along) =
            marks.last().map(|mark| if mark.subject.is_a_line() { axis_of(mark).perp() } else { axis_of(mark) })
        else {
            return;
        };
        let points: Vec<DVec2> =
            marks.iter().flat_map(|mark| mark.points.iter().chain(&mark.details.lot)).copied().collect();
        let gap = if marks.iter().all(|mark| mark.subject.is_a_line()) { 15.0 * GAP } else { GAP };
        let shift = along * (span_of(&points, along).size().x + gap);
        let copies: Vec<Mark> = marks.into_iter().map(|mark| mark.moved(DVec2::ZERO, 0.0, shift)).collect();
        self.commit_marks(copies.iter().cloned().try_fold(self.planner.proposal(), Scenario::with_mark), copies);
    }

    fn commit_marks(&mut self, changed: Result<Scenario, borough_core::InputError>, mut marks: Vec<Mark>) {
        let is_taken = changed.is_ok();
        self.commit(changed, marks.pop().map(Selection::Mark));
        if is_taken {
            self.sketch.also_selected = marks;
        }
    }
}

/// The direction of an outline's first side, or from one end of a line to the other.
fn axis_of(mark: &Mark) -> DVec2 {
    let toward = if mark.is_an_outline() { mark.points.get(1) } else { mark.points.last() };
    toward.map_or(DVec2::X, |toward| (toward - mark.points[0]).normalize_or(DVec2::X))
}

/// Of some points, with x along an axis.
fn span_of(points: &[DVec2], axis: DVec2) -> Bounds {
    Bounds::of(&points.iter().map(|&point| DVec2::new(axis.dot(point), axis.perp_dot(point))).collect::<Vec<DVec2>>())
}

/// The metres along its first side, and across that.
pub(in crate::game) fn size_of_a_mark(mark: &Mark) -> DVec2 {
    span_of(&mark.points, axis_of(mark)).size()
}

/// Stretched to another size. Its first corner stays.
pub(in crate::game) fn resized(mut mark: Mark, size: DVec2) -> Mark {
    let axis = axis_of(&mark);
    let first = mark.points[0];
    let own = size_of_a_mark(&mark);
    let scale = DVec2::select(own.cmpgt(DVec2::splat(0.01)), size / own, DVec2::ONE);
    let stretched = |point: &DVec2| {
        to_the_centimetre(first + axis.rotate(DVec2::new(axis.x, -axis.y).rotate(point - first) * scale))
    };
    for corner in mark.holes.iter_mut().flatten() {
        *corner = stretched(corner);
    }
    let points = mark.points.iter().map(stretched).collect();
    mark.with_points(points)
}
