//! From vectors to columns. A [`MegachunkPlan`] says, for each column, who owns it, how high it lies and what covers it.

mod column;
mod fields;
mod flood;
mod furnishing;
mod gardens;
mod grounds;
mod houses;
mod landscapes;
mod levels;
mod megachunk;
mod paving;
mod planting;
mod sheet;
mod smoothing;
mod surfaces;
mod surveyed;
#[cfg(test)]
mod tests;
mod topography;

pub(crate) use column::Columns;
pub use column::{Column, Cover};
pub(crate) use fields::Farm;
pub(crate) use furnishing::bus_stops;
pub(crate) use grounds::cover_of;
pub(crate) use levels::{Deck, Tier};
pub use megachunk::MegachunkPlan;
pub(crate) use planting::{Flora, Plant, Species};
pub(crate) use sheet::{PLOUGHED_SLOPE, topsoil, wild_ground};
pub(crate) use topography::{MegachunkInputs, Topography};
