//! The two ways to run jobs: in slices on the calling thread, or to their end on workers.

use super::Clock;
use super::job::{Job, Turn};

/// Work that gives the scheduler nothing back, and is never outdated.
pub(super) type Chore = Box<dyn FnOnce() + Send>;

pub(super) trait Executor {
    fn submit(&mut self, job: Job);

    /// Has a worker do it, if there is one. What the calling thread does itself limits how many workers it can feed.
    fn delegate(&mut self, chore: Chore) {
        chore();
    }

    /// Jobs submitted and not yet ended.
    fn outstanding(&self) -> usize;

    /// How many jobs run at once.
    fn workers(&self) -> usize;

    /// Runs one slice, or collects one result. With `wait`, it gives `None` only if nothing is outstanding.
    fn turn(&mut self, clock: &dyn Clock, wait: bool) -> Option<Turn>;
}
