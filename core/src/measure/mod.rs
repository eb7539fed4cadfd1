//! What planners measure, from plans alone.

mod figures;
mod headlines;
mod land_budget;
mod lines;
mod network;
mod parcels;
mod parking;
mod plots;
mod streets;
mod study;
#[cfg(test)]
mod tests;
mod walking;
mod warnings;

pub use figures::Figure;
pub use headlines::{Headline, Headlines};
pub use network::{Junction, Link, Network};
pub use plots::{Plot, WalkBand};
pub use study::{Study, Survey};
