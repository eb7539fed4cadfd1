//! What planners measure, from plans alone.

mod balance;
mod figures;
mod footfall;
mod itinerary;
mod land_budget;
mod network;
mod parcels;
mod parking;
mod plots;
mod private_ground;
mod residents;
mod routes;
mod streets;
mod study;
mod survey;

mod travel;
mod trips;
mod walking;

pub use balance::{Balance, Tally};
pub use figures::Figure;
pub use footfall::Footfall;
pub use itinerary::{Itinerary, Stage};
pub use network::{Junction, Link, Network};
pub use plots::{Plot, WalkBand};
pub use residents::Residents;
pub use study::Study;
pub use survey::Survey;
pub use travel::Travel;
pub use trips::{Leg, Trip};
pub use walking::Goal;
