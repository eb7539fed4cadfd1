//! The one way to run work. A stage is written once, as an `async fn` that spends a [`Budget`].
//!
//! | to | use |
//! |---|---|
//! | run it now | [`finish`] |
//! | run it now on many items, on some threads | [`each`], or [`map`] for a plain function |
//! | run one in the background | a [`Task`] |
//! | run many in the background | an [`Executor`], which is also what a task has |

mod budget;
mod clock;
mod executor;
mod inline;
mod parallel;
mod task;
#[cfg(test)]
mod tests;
#[cfg(feature = "threads")]
mod workers;

pub use budget::{Boxed, Budget, finish};
#[cfg(not(target_family = "wasm"))]
pub use clock::RealClock;
pub use clock::{Clock, VirtualClock};
pub use executor::{Executor, Job, Turn};
pub use parallel::{each, map, try_map};
pub use task::Task;

/// One with so many workers. With none, or none to be had, jobs run in slices on the calling thread.
pub fn start_executor<J: Job>(threads: usize) -> Box<dyn Executor<J>> {
    #[cfg(feature = "threads")]
    if let Some(workers) = workers::Workers::start(threads) {
        return Box::new(workers);
    }
    let _ = threads;
    Box::new(inline::Inline::default())
}
