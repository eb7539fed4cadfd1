//! The two ways to run jobs: in slices on the calling thread, or to their end on workers.

use std::time::Duration;

use super::{Budget, Clock};

/// A piece of work that owns its inputs, so that any thread can take it.
pub trait Job: Send + 'static {
    /// Says who asked for it, and comes back with its result.
    type Stamp: Clone + Send;
    type Output: Send;

    /// A job is dropped at the first pause at which this is false.
    fn is_wanted(stamp: &Self::Stamp) -> bool;

    fn run(self, budget: &Budget) -> impl Future<Output = Self::Output>;
}

/// What an executor did in one turn.
pub struct Turn<J: Job> {
    pub stamp: J::Stamp,
    /// `None` if the job paused or was dropped.
    pub output: Option<J::Output>,
    pub spent: Duration,
    /// The worker that did it, and when that began.
    pub shift: Option<(usize, Duration)>,
}

/// Work that gives nothing back, and is never outdated.
pub(super) type DetachedJob = Box<dyn FnOnce() + Send>;

pub trait Executor<J: Job> {
    fn submit(&mut self, stamp: J::Stamp, job: J);

    /// Has a worker do it, if there is one. What the calling thread does itself limits how many workers it can feed.
    fn delegate(&mut self, job: DetachedJob) {
        job();
    }

    /// Jobs submitted and not yet ended.
    fn outstanding(&self) -> usize;

    /// How many jobs run at once.
    fn workers(&self) -> usize;

    /// Sleeps until a worker has a result, for at most so long. Says whether one has.
    fn wait_for_a_result(&mut self, _most: Duration) -> bool {
        false
    }

    /// Runs one slice, or collects one result. With `wait`, it gives `None` only if nothing is outstanding.
    fn turn(&mut self, clock: &dyn Clock, wait: bool) -> Option<Turn<J>>;
}
