//! Studies that are made a little in each frame.

use std::cell::RefCell;
use std::pin::Pin;
use std::rc::Rc;
use std::task::Poll;
use std::time::Duration;

use super::study::{OUTREACH, Study};
use crate::atlas::Atlas;
use crate::pipeline::Clock;
use crate::scenario::{Area, Scenario};
use crate::sun::{SunDay, Sunlight};
use crate::work::{Budget, resume};

/// A stage that is run in slices.
pub(crate) struct Sliced<T> {
    work: Option<Pin<Box<dyn Future<Output = T>>>>,
    budget: Rc<Budget>,
}

impl<T> Sliced<T> {
    pub(crate) fn new(stage: impl AsyncFnOnce(&Budget) -> T + 'static) -> Self {
        let budget = Rc::<Budget>::default();
        let own_budget = budget.clone();
        Self { work: Some(Box::pin(async move { stage(&own_budget).await })), budget }
    }

    pub(crate) fn advance(&mut self, clock: &dyn Clock, allowance: Duration) -> Option<T> {
        let end = clock.now() + allowance;
        loop {
            let outcome = resume(self.work.as_mut()?.as_mut());
            clock.charge(self.budget.report());
            match outcome {
                Poll::Ready(result) => return self.work.take().map(|_| result),
                Poll::Pending if clock.now() >= end => return None,
                Poll::Pending => {}
            }
        }
    }
}

/// A [`Study`] that is made a little in each frame.
pub struct Survey {
    work: Sliced<Study>,
    /// Its work has the use of this until it ends or is dropped.
    atlas: Rc<RefCell<Atlas>>,
}

impl Survey {
    /// Does nothing yet.
    pub fn new(scenario: Scenario, area: Area) -> Self {
        Self::in_atlas(Atlas::new(scenario), area)
    }

    /// The same, but it need not plan again what `earlier` or `other` has planned of the same town.
    #[doc(hidden)]
    pub fn after(earlier: Option<Self>, other: &Atlas, scenario: Scenario, area: Area) -> Self {
        let mut atlas = Atlas::new(scenario);
        if let Some(Self { work, atlas: known, .. }) = earlier {
            drop(work);
            atlas.learn_from(&known.borrow());
        }
        atlas.learn_from(other);
        let reach = area.bounds().size().length() / 2.0 + OUTREACH * atlas.scenario().parameters.walking_pace;
        atlas.forget_beyond(area.bounds().centre(), 1.5 * reach);
        Self::in_atlas(atlas, area)
    }

    #[expect(clippy::await_holding_refcell_ref, reason = "nothing else borrows it until the work is dropped")]
    fn in_atlas(atlas: Atlas, area: Area) -> Self {
        let atlas = Rc::new(RefCell::new(atlas));
        let own = atlas.clone();
        Self {
            work: Sliced::new(async move |budget: &Budget| Study::budgeted(&mut own.borrow_mut(), area, budget).await),
            atlas,
        }
    }

    /// Works for about `allowance`. Gives the study once, when it is done.
    pub fn advance(&mut self, clock: &dyn Clock, allowance: Duration) -> Option<Study> {
        self.work.advance(clock, allowance)
    }
}

/// The same for a [`Sunlight`].
pub struct SunSurvey(Sliced<Sunlight>);

impl SunSurvey {
    /// Of the scenario of `known`, whose plans it starts from.
    pub fn new(known: &Atlas, area: Area, day: SunDay) -> Self {
        let mut atlas = Atlas::new(known.scenario().clone());
        atlas.learn_from(known);
        Self(Sliced::new(async move |budget: &Budget| Sunlight::budgeted(&mut atlas, &area, day, 1, budget).await))
    }

    /// Works for about `allowance`. Gives the result once, when it is done.
    pub fn advance(&mut self, clock: &dyn Clock, allowance: Duration) -> Option<Sunlight> {
        self.0.advance(clock, allowance)
    }
}
