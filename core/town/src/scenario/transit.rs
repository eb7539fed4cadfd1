//! The agency's timetable that goes with a scenario.

use std::sync::Arc;

use borough_space::document::InputError;

use super::Scenario;
use crate::feed::{Date, Feed, in_words};

/// A feed, and the day of it that is studied and shown.
#[derive(Clone, Debug)]
pub struct Transit {
    pub feed: Arc<Feed>,
    pub day: Date,
    /// Whether somebody named that day.
    pub is_day_chosen: bool,
}

impl Transit {
    /// Refuses a day on which nothing runs. Without one, it takes the feed's busiest ordinary weekday.
    pub fn on(feed: Arc<Feed>, day: Option<Date>) -> Result<Self, InputError> {
        Ok(Self { day: feed.day(day)?, is_day_chosen: day.is_some(), feed })
    }

    /// A sentence that says which day it is.
    pub fn day_in_words(&self) -> String {
        let reason = if self.is_day_chosen { "" } else { ", the feed's busiest ordinary weekday" };
        format!("The timetable is that of {}{reason}.", in_words(self.day))
    }
}

/// A timetable changes no world, and no save or trace holds it. So any two are equal.
#[derive(Clone, Debug, Default)]
pub(super) struct LinkedTransit(pub(super) Option<Transit>);

impl PartialEq for LinkedTransit {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Scenario {
    /// The agency's timetable, if it was given one.
    pub fn transit(&self) -> Option<&Transit> {
        self.transit.0.as_ref()
    }

    /// With this timetable, or with none.
    pub fn with_transit(self, transit: Option<Transit>) -> Self {
        Self { transit: LinkedTransit(transit), ..self }
    }
}
