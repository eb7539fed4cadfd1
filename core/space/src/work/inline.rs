//! The executor that runs jobs in slices on the calling thread.

use std::collections::VecDeque;
use std::rc::Rc;
use std::task::Poll;

use super::budget::resume;
use super::{Boxed, Budget, Clock, Executor, Job, Turn};

pub(super) struct Inline<J: Job> {
    /// The first runs until it is done, or until it has to wait.
    queue: VecDeque<(J::Stamp, Boxed<'static, J::Output>)>,
    budget: Rc<Budget>,
}

impl<J: Job> Default for Inline<J> {
    fn default() -> Self {
        Self { queue: VecDeque::new(), budget: Rc::default() }
    }
}

impl<J: Job> Executor<J> for Inline<J> {
    fn submit(&mut self, stamp: J::Stamp, job: J) {
        let budget = self.budget.clone();
        self.queue.push_back((stamp, Box::pin(async move { job.run(&budget).await })));
    }

    fn outstanding(&self) -> usize {
        self.queue.len()
    }

    fn workers(&self) -> usize {
        0
    }

    fn turn(&mut self, clock: &dyn Clock, wait: bool) -> Option<Turn<J>> {
        self.budget.can_wait.set(!wait);
        let (stamp, mut stage) = self.queue.pop_front()?;
        let start = clock.now();
        let output = match J::is_wanted(&stamp).then(|| resume(stage.as_mut())) {
            Some(Poll::Ready(output)) => Some(output),
            Some(Poll::Pending) if self.budget.is_waiting.take() => {
                self.queue.push_back((stamp.clone(), stage));
                None
            }
            Some(Poll::Pending) => {
                self.queue.push_front((stamp.clone(), stage));
                None
            }
            None => None,
        };
        clock.charge(self.budget.report());
        Some(Turn { stamp, output, spent: clock.now() - start, shift: None })
    }
}
