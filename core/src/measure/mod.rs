//! What planners measure, from plans alone.

mod balance;
mod figures;
mod footfall;
mod headlines;
mod land_budget;
mod lines;
mod network;
mod parcels;
mod parking;
mod plots;
mod routes;
mod streets;
mod study;
mod survey;
#[cfg(test)]
mod tests;
mod walking;
mod warnings;

pub use balance::{Balance, Tally};
pub use figures::Figure;
pub use footfall::Footfall;
pub use headlines::{Headline, Headlines};
pub use network::{Junction, Link, Network};
pub use plots::{Plot, WalkBand};
pub use study::Study;
pub use survey::{SunSurvey, Survey};
