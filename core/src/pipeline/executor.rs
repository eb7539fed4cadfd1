//! The two ways to run jobs: in slices on the calling thread, or to their end on workers.

use std::collections::VecDeque;
use std::pin::Pin;
use std::rc::Rc;
use std::task::Poll;

use super::Clock;
use super::job::{Job, Output, Stamp, Turn};
use crate::pace::{Pace, resume};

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

/// With no workers, or none to be had, jobs run on the calling thread.
pub(super) fn with_threads(threads: usize) -> Box<dyn Executor> {
    #[cfg(feature = "threads")]
    if let Some(workers) = super::workers::Workers::start(threads) {
        return Box::new(workers);
    }
    let _ = threads;
    Box::new(Budgeted::default())
}

type PausedStage = Pin<Box<dyn Future<Output = Output>>>;

#[derive(Default)]
pub(super) struct Budgeted {
    queue: VecDeque<Job>,
    running: Option<(Stamp, PausedStage)>,
    pub(super) pace: Rc<Pace>,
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
            let (Job { stamp, work }, pace) = (self.queue.pop_front()?, self.pace.clone());
            Some((stamp, Box::pin(async move { work.run(&pace).await })))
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
        clock.charge(self.pace.report());
        Some(Turn { stamp, output, spent: clock.now() - start })
    }
}
