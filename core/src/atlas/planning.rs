//! The steps of planning. Each owns its inputs, so that any thread can take it.

use std::sync::Arc;

use super::Atlas;
use crate::city::{CellPos, City, Generator, Neighbourhood, Project, Skeleton, Slot};
use crate::plan::MegachunkPlan;
use crate::space::MegachunkPos;
use crate::work::Budget;

/// One step of planning, with all its inputs.
pub(crate) enum Planning {
    Skeleton(City),
    Neighbourhood(CellPos, Option<Arc<Skeleton>>),
    /// With an atlas of as much of the town around it as is planned. It plans the rest itself, since a large one reads
    /// more than the scheduler would keep.
    Project(usize, Box<Atlas>),
    Megachunk(MegachunkPos, Vec<Arc<Neighbourhood>>, Vec<Arc<Project>>),
}

impl Planning {
    pub(crate) fn key(&self) -> PlanningKey {
        match self {
            Self::Skeleton(city) => PlanningKey::Skeleton(city.slot),
            Self::Neighbourhood(cell, _) => PlanningKey::Neighbourhood(*cell),
            Self::Project(index, _) => PlanningKey::Project(*index),
            Self::Megachunk(at, ..) => PlanningKey::Megachunk(*at),
        }
    }

    pub(crate) async fn run(self, generator: &Generator, budget: &Budget) -> Planned {
        match self {
            Self::Skeleton(city) => Planned::Skeleton(Skeleton::new(generator, city, budget).await.into()),
            Self::Neighbourhood(cell, skeleton) => {
                Planned::Neighbourhood(Neighbourhood::new(generator, cell, skeleton, budget).await.into())
            }
            Self::Project(index, town) => Planned::Project(index, Box::pin(town.carry_out(index, budget)).await.into()),
            Self::Megachunk(at, cells, projects) => {
                Planned::Megachunk(MegachunkPlan::new(generator, at, cells, &projects, budget).await.into())
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum PlanningKey {
    Skeleton(Slot),
    Neighbourhood(CellPos),
    Project(usize),
    Megachunk(MegachunkPos),
}

pub(crate) enum Planned {
    Skeleton(Arc<Skeleton>),
    Neighbourhood(Arc<Neighbourhood>),
    Project(usize, Arc<Project>),
    Megachunk(Arc<MegachunkPlan>),
}

impl Planned {
    /// Whether dropping it frees its memory.
    pub(crate) fn is_unshared(&self) -> bool {
        match self {
            Self::Neighbourhood(cell) => Arc::strong_count(cell) == 1,
            Self::Skeleton(_) | Self::Project(..) | Self::Megachunk(_) => true,
        }
    }
}
