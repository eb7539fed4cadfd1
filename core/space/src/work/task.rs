//! One long piece of work in the background.

use std::sync::{Arc, Weak};
use std::time::Duration;

use super::{Boxed, Budget, Clock, Executor, Job, start_executor};

/// A stage that runs on a worker of its own, so that it never holds up loading; or without workers, a little in each
/// frame. Dropping it stops it at its next pause.
pub struct Task<T: Send + 'static> {
    executor: Box<dyn Executor<TaskJob<T>>>,
    _wanted: Arc<()>,
}

type Start<T> = dyn FnOnce(&Budget) -> Boxed<'_, T> + Send;

struct TaskJob<T>(Box<Start<T>>);

impl<T: Send + 'static> Job for TaskJob<T> {
    type Stamp = Weak<()>;
    type Output = T;

    fn is_wanted(stamp: &Weak<()>) -> bool {
        stamp.strong_count() > 0
    }

    async fn run(self, budget: &Budget) -> T {
        self.0(budget).await
    }
}

impl<T: Send + 'static> Task<T> {
    pub fn start(has_workers: bool, stage: impl AsyncFnOnce(&Budget) -> T + Send + 'static) -> Self {
        let mut executor = start_executor(has_workers.into());
        let wanted = Arc::new(());
        executor.submit(Arc::downgrade(&wanted), TaskJob(Box::new(|budget| Box::pin(stage(budget)))));
        Self { executor, _wanted: wanted }
    }

    /// Gives the result once, when it is there. Without a worker, it first works for about `allowance`.
    pub fn advance(&mut self, clock: &dyn Clock, allowance: Duration) -> Option<T> {
        let end = clock.now() + allowance;
        loop {
            let output = self.executor.turn(clock, false)?.output;
            if output.is_some() || clock.now() >= end {
                return output;
            }
        }
    }
}
