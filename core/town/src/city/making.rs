//! The making of a neighbourhood, as steps that can be watched. Planning notes them only when it is asked to.

use std::cell::RefCell;

use glam::DVec2;

/// In the order in which they first come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StepKind {
    /// A way on the cell's border.
    Border,
    /// A stretch that a pattern drew.
    Street,
    /// One that it was refused.
    Rejected,
    /// One that was taken out again to fit the land.
    Removed,
    /// The land between streets.
    Block,
    /// A share of it.
    Lot,
    /// A lot that was given up.
    Vacant,
    /// What stands on a lot.
    Building,
}

/// One thing that was made, tried or taken back.
#[derive(Clone, Debug)]
pub struct Step {
    /// What it is.
    pub kind: StepKind,
    /// A line for a way, and else a ring.
    pub points: Vec<DVec2>,
    /// What happened, with what was measured beside its limit.
    pub note: String,
}

/// Takes the steps, if it has a list.
#[derive(Default)]
pub(super) struct Log(Option<RefCell<Vec<Step>>>);

impl Log {
    pub(super) fn recording() -> Self {
        Self(Some(RefCell::default()))
    }

    pub(super) fn into_steps(self) -> Vec<Step> {
        self.0.unwrap_or_default().into_inner()
    }

    #[inline]
    pub(super) fn note(&self, kind: StepKind, describe: impl FnOnce() -> (Vec<DVec2>, String)) {
        if let Some(steps) = &self.0 {
            let (points, note) = describe();
            steps.borrow_mut().push(Step { kind, points, note });
        }
    }
}
