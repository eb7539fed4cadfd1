//! Plan, materialize and mesh whatever is wanted, nearest first.
//!
//! The [`Scheduler`] lives on the calling thread and owns all state. A job owns or shares its inputs and returns its
//! output, so there are no locks. It carries a stamp that the scheduler revokes when the result would be outdated.

mod allowance;
mod budgeted;
mod clock;
mod demand;
mod executor;
mod generate;
mod horizon;
mod job;
mod progress;
mod schedule;
mod scheduler;
#[cfg(test)]
mod tests;
#[cfg(feature = "threads")]
mod workers;

pub use allowance::Allowance;
use budgeted::Budgeted;
#[cfg(not(target_family = "wasm"))]
pub use clock::RealClock;
pub use clock::{Clock, VirtualClock};
pub(crate) use demand::Demand;
use executor::Executor;
pub use generate::{Generated, Generation};
pub use job::Stage;
pub(crate) use progress::Progress;
pub use progress::{ChunkState, MeshChange, Slice, Span};
pub use schedule::{Order, Rule, Schedule};
pub(crate) use scheduler::Scheduler;

/// With no workers, or none to be had, jobs run on the calling thread.
fn with_threads(threads: usize) -> Box<dyn Executor> {
    #[cfg(feature = "threads")]
    if let Some(workers) = workers::Workers::start(threads) {
        return Box::new(workers);
    }
    let _ = threads;
    Box::new(Budgeted::default())
}
