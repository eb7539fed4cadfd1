//! Plan, materialize and mesh whatever is wanted, nearest first.
//!
//! The `Scheduler` lives on the calling thread and owns all state. A job owns or shares its inputs and returns its
//! output, so there are no locks. It carries a stamp that the scheduler revokes when the result would be outdated.

mod allowance;

mod demand;

mod generate;
mod horizon;
mod job;
mod progress;
mod schedule;
mod scheduler;
#[cfg(test)]
mod tests;

pub use allowance::Allowance;
pub(crate) use demand::Demand;
pub use generate::{Generated, Generation};
pub use job::Stage;
pub(crate) use progress::Progress;
pub use progress::{ChunkState, MeshChange, Slice, Span};
pub use schedule::{Order, Rule, Schedule};
pub(crate) use scheduler::Scheduler;
