//! Cities, villages and the roads between them, planned as vectors.
//!
//! [`Cells`] divide the world and [`Settlements`] say where cities stand; both are closed formulas. A [`Skeleton`] holds
//! what no cell can decide alone. A [`Neighbourhood`] is one cell's streets, lots and buildings.

mod cells;
mod furniture;
mod generator;
mod grade;
mod lots;
mod neighbourhood;
mod settlements;
mod skeleton;
mod street;
mod streets;
#[cfg(test)]
mod tests;

pub(crate) use cells::{CellPos, Cells};
pub(crate) use furniture::{Prop, PropKind};
pub(crate) use generator::Generator;
pub(crate) use grade::{FREEBOARD, Grade};
pub use lots::{Building, Lot, Style, Vacancy, Vacant};
pub(crate) use lots::{Part, Pond, Raster, STOREY, least_depths};
pub use neighbourhood::Neighbourhood;
pub use settlements::City;
pub(crate) use settlements::{Settlements, Slot};
pub(crate) use skeleton::Skeleton;
pub use street::{Street, StreetClass};

use crate::space::Chance;

/// An id that any JSON reader holds exactly.
fn id_from(chance: Chance) -> u64 {
    chance.bits() >> 12
}
