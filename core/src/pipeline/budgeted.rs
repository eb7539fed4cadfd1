//! The executor that runs jobs in slices on the calling thread.

use std::collections::VecDeque;
use std::pin::Pin;
use std::rc::Rc;
use std::task::Poll;

use super::Clock;
use super::executor::Executor;
use super::job::{Job, Output, Stamp, Turn};
use crate::work::{Budget, resume};

type PausedStage = Pin<Box<dyn Future<Output = Output>>>;

#[derive(Default)]
pub(super) struct Budgeted {
    queue: VecDeque<Job>,
    running: Option<(Stamp, PausedStage)>,
    pub(super) budget: Rc<Budget>,
}

impl Executor for Budgeted {
    fn submit(&mut self, job: Job) {
        self.queue.push_back(job);
    }

    fn outstanding(&self) -> usize {
        self.queue.len() + usize::from(self.running.is_some())
    }

    fn workers(&self) -> usize {
        0
    }

    fn turn(&mut self, clock: &dyn Clock, _: bool) -> Option<Turn> {
        let (stamp, mut stage) = self.running.take().or_else(|| {
            let (Job { stamp, work }, budget) = (self.queue.pop_front()?, self.budget.clone());
            Some((stamp, Box::pin(async move { work.run(&budget).await })))
        })?;
        let start = clock.now();
        let output = match stamp.is_current().then(|| resume(stage.as_mut())) {
            Some(Poll::Ready(output)) => Some(output),
            Some(Poll::Pending) => {
                self.running = Some((stamp.clone(), stage));
                None
            }
            None => None,
        };
        clock.charge(self.budget.report());
        Some(Turn { stamp, output, spent: clock.now() - start, shift: None })
    }
}
