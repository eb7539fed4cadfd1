//! The land between streets, divided into lots that each face one, and the buildings on them.

mod building;
mod dress;
mod footprint;
mod land_register;
mod palettes;
mod town;
mod vacancy;
mod village;
mod zoning;

pub(super) use town::divide_town;
pub use vacancy::{Vacancy, Vacant};
pub(super) use village::scatter_houses;
