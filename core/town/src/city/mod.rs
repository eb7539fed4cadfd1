//! Cities, villages and the roads between them, planned as vectors.
//!
//! `Cells` divide the world and `Settlements` say where cities stand; both are closed formulas. A `Skeleton` holds
//! what no cell can decide alone. A `Neighbourhood` is one cell's streets, lots and buildings. A `Project` lays
//! what a planner drew over them, or over a real town.

mod amenities;
mod assembly;
mod buildings;
mod cells;
mod context;
mod frame;
mod furniture;
mod generator;
mod grade;
mod lots;
mod making;
mod masterplan;
mod names;
mod neighbourhood;
mod palettes;
mod parcels;
mod projects;
mod proposal;
mod settlements;
mod shore;
mod skeleton;
mod streets;

mod vacancy;
mod zone;

pub use assembly::assemble;
use borough_space::Rng;
pub(crate) use cells::Cells;
pub use frame::CellPos;
pub use generator::Generator;
pub(crate) use generator::{DEEPEST_BOARDWALK, FREEBOARD};
pub use making::{Step, StepKind};
pub use masterplan::{Rule, RuleViolation};
pub use names::shop_name;
pub use neighbourhood::Neighbourhood;
pub use projects::{Outcome, Project, marks_of, violations};
pub(crate) use proposal::Proposal;
pub use settlements::City;
pub(crate) use settlements::{Settlements, Slot};
pub use skeleton::Skeleton;
use vacancy::Shortfall;
pub use vacancy::{Vacancy, Vacant};
use zone::Zone;

/// An id that any JSON reader holds exactly.
fn id_from(rng: Rng) -> u64 {
    rng.bits() >> 12
}
