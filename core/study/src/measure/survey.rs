//! Studies that are made in the background.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use borough_space::work::{Budget, Clock, Task};
use borough_town::planning::Town;
use borough_town::scenario::Area;

use super::study::{OUTREACH, Study};

/// Makes one [`Study`] after another in the background. Each starts from what the last has planned, finished or not.
#[derive(Default)]
pub struct Survey {
    task: Option<Task<Study>>,
    /// Each task holds the lock until it ends or is dropped.
    planned: Arc<Mutex<Option<Town>>>,
}

impl Survey {
    /// Gives up any study that is under way, and starts that of `area` in `town`.
    #[expect(clippy::await_holding_lock, reason = "only the next task waits for it, once this one is dropped")]
    pub fn start(&mut self, town: &Town, area: Area, has_workers: bool) {
        self.task = None;
        let mut town = town.clone();
        let planned = self.planned.clone();
        self.task = Some(Task::start(has_workers, async move |budget: &Budget| {
            let mut planned = planned.lock().unwrap_or_else(PoisonError::into_inner);
            if let Some(earlier) = planned.take() {
                town.learn_from(&earlier);
            }
            let reach = area.bounds().size().length() / 2.0 + OUTREACH * town.scenario().parameters().walking_pace;
            town.take_beyond(area.bounds().centre(), [1.5 * reach; 2]).for_each(drop);
            Study::budgeted(planned.insert(town), area, budget).await
        }));
    }

    /// Gives the study once, when it is done. Without workers, it first works for about `allowance`.
    pub fn advance(&mut self, clock: &dyn Clock, allowance: Duration) -> Option<Study> {
        self.task.as_mut()?.advance(clock, allowance)
    }
}
