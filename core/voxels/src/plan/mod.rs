//! The town's ground, rounded to blocks. A [`MegachunkPlan`] says, for each column, who owns it, how high it lies and what
//! covers it.

mod by_chunk;
mod column;
mod megachunk;
mod shared_corners;
mod smoothing;
#[cfg(test)]
mod tests;

pub use column::Column;
pub(crate) use column::Columns;
pub use megachunk::MegachunkPlan;
