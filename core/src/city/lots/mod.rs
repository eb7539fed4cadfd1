//! The land between streets, divided into lots that each face one, and the buildings on them.

mod access;
mod building;
mod footprint;
mod land_register;
mod lot;
mod town;
mod village;
mod zoning;

pub(crate) use access::least_depths;
pub(crate) use access::{Part, Raster};
pub(crate) use building::STOREY;
pub use building::{Building, Style};
pub(crate) use lot::Pond;
pub use lot::{Lot, Vacancy, Vacant};
pub(super) use town::divide_town;
pub(super) use village::scatter_houses;
