//! The same work on many items, which may borrow from the caller.

use std::convert::Infallible;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Budget, finish};

/// Runs a stage on each item, and gives the results in order. With `threads` above 1 it uses that many, and never pauses.
pub async fn each<T: Send, U: Send>(
    items: Vec<T>,
    threads: usize,
    budget: &Budget,
    stage: impl AsyncFn(T, &Budget) -> U + Sync,
) -> Vec<U> {
    if threads.min(items.len()) > 1 {
        return map(items, threads, |item| finish(async |budget| stage(item, budget).await));
    }
    let mut results = Vec::new();
    for item in items {
        results.push(stage(item, budget).await);
    }
    results
}

/// Calls `work` for each item on up to so many threads, the caller's among them, and gives the results in order.
pub fn map<T, U: Send>(
    items: impl IntoIterator<Item = T, IntoIter: Send>,
    threads: usize,
    work: impl Fn(T) -> U + Sync,
) -> Vec<U> {
    let Ok(results) = try_map(items, threads, |item| Ok::<U, Infallible>(work(item)));
    results
}

/// The same for work that may fail. Items are begun in order, and none after a failure. The earliest failure is given.
pub fn try_map<T, U: Send, E: Send>(
    items: impl IntoIterator<Item = T, IntoIter: Send>,
    threads: usize,
    work: impl Fn(T) -> Result<U, E> + Sync,
) -> Result<Vec<U>, E> {
    let items = items.into_iter();
    let threads = threads.min(items.size_hint().1.unwrap_or(threads));
    let waiting = Mutex::new(Some(items.enumerate()));
    let done = Mutex::new(Vec::new());
    let next = || locked(&waiting).as_mut()?.next();
    let serve = || {
        while let Some((index, item)) = next() {
            let result = work(item).inspect_err(|_| *locked(&waiting) = None);
            locked(&done).push((index, result));
        }
    };
    std::thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        for _ in 1..threads {
            drop(std::thread::Builder::new().spawn_scoped(scope, serve));
        }
        serve();
    });
    let mut done = std::mem::take(&mut *locked(&done));
    done.sort_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
