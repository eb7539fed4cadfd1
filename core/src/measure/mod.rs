//! What planners measure, from plans alone.

mod network;
mod streets;

pub use network::{Junction, Link, Network};
pub use streets::StreetFigures;
