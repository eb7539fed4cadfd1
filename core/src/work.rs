//! Lets straight-line code pause. Each stage is an `async fn` that reports its work with [`Budget::spend`]; whoever
//! polls it gets control back after every slice, and no runtime is involved.

use std::cell::Cell;
use std::pin::{Pin, pin};
use std::sync::{Mutex, PoisonError};
use std::task::{Context, Poll, Waker};

/// Units of work between two pauses. A unit is one or two nanoseconds of a desktop core, and exactly one on the virtual
/// clock. Larger slices overshoot a frame's allowance; smaller ones spend it on reading the clock.
const SLICE: u64 = 40_000;

/// Counts the work of one job.
#[derive(Default)]
pub(crate) struct Budget {
    unreported: Cell<u64>,
    /// Lets a test stand in for a stage that has lost its checkpoints.
    #[cfg(test)]
    pub(crate) never_pauses: Cell<bool>,
}

impl Budget {
    /// A checkpoint: notes that `units` of work were done, and pauses if they complete a slice.
    pub(crate) fn spend(&self, units: usize) -> Pause {
        self.unreported.set(self.unreported.get() + units as u64);
        #[cfg(test)]
        if self.never_pauses.get() {
            return Pause(false);
        }
        Pause(self.unreported.get() >= SLICE)
    }

    /// Drops things that take `units` each to free. A town's worth at once would stall a frame.
    pub(crate) async fn free<T>(&self, things: impl IntoIterator<Item = T>, units: usize) {
        for thing in things {
            drop(thing);
            self.spend(units).await;
        }
    }

    /// The work done since the last call.
    pub(crate) fn report(&self) -> u64 {
        self.unreported.take()
    }
}

/// Hands control back once, if it holds `true`.
#[must_use = "a checkpoint pauses only when it is awaited"]
pub(crate) struct Pause(bool);

impl Future for Pause {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<()> {
        if std::mem::take(&mut self.0) { Poll::Pending } else { Poll::Ready(()) }
    }
}

/// Runs a stage up to its next pause.
pub(crate) fn resume<T>(stage: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Poll<T> {
    stage.poll(&mut Context::from_waker(Waker::noop()))
}

/// Runs a stage to its end.
pub(crate) fn finish<T>(stage: impl AsyncFnOnce(&Budget) -> T) -> T {
    let budget = Budget::default();
    let mut stage = pin!(stage(&budget));
    loop {
        if let Poll::Ready(output) = resume(stage.as_mut()) {
            return output;
        }
        budget.report();
    }
}

/// Runs a stage on each item, and gives the results in order. With `threads` above 1 it uses that many, and never pauses.
pub(crate) async fn each<T: Send, U: Send>(
    items: Vec<T>,
    threads: usize,
    budget: &Budget,
    stage: impl AsyncFn(T, &Budget) -> U + Sync,
) -> Vec<U> {
    let (mut results, threads) = (Vec::new(), threads.min(items.len()));
    if threads <= 1 {
        for item in items {
            results.push(stage(item, budget).await);
        }
        return results;
    }
    let (waiting, done) = (Mutex::new(items.into_iter().enumerate()), Mutex::new(Vec::new()));
    let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = || {
        while let Some((index, item)) = next() {
            let result = finish(async |budget| stage(item, budget).await);
            done.lock().unwrap_or_else(PoisonError::into_inner).push((index, result));
        }
    };
    std::thread::scope(|scope| (0..threads).for_each(|_| drop(scope.spawn(work))));
    let mut done = done.into_inner().unwrap_or_else(PoisonError::into_inner);
    done.sort_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}
