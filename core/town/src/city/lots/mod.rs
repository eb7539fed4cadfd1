//! Convex lots along the streets and trails, each with one convex building: `lots.method = "frontage"`, and villages.

mod building;
mod dress;
mod footprint;
mod land_register;
mod town;
mod village;
mod zoning;

pub(super) use town::divide_town;
pub(super) use village::scatter_houses;
