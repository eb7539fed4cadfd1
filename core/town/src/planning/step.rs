//! The steps of planning. Each owns its inputs, so that any thread can take it.

use std::sync::Arc;

use borough_space::work::{Boxed, Budget};

use super::Town;
use crate::city::{CellPos, City, Generator, Neighbourhood, Project, Skeleton, Slot};

/// One step of planning, with all its inputs.
pub enum Planning {
    Skeleton(City),
    Neighbourhood(CellPos, Option<Arc<Skeleton>>),
    /// With as much of the town around it as is planned. It plans the rest itself, since a large one reads more than a
    /// scheduler would keep.
    Project(usize, Box<Town>),
}

impl Planning {
    pub fn key(&self) -> PlanningKey {
        match self {
            Self::Skeleton(city) => PlanningKey::Skeleton(city.slot),
            Self::Neighbourhood(cell, _) => PlanningKey::Neighbourhood(*cell),
            Self::Project(index, _) => PlanningKey::Project(*index),
        }
    }

    /// It is boxed, since a future is otherwise compiled again by every crate that awaits it.
    #[inline(never)]
    pub fn run<'a>(self, generator: &'a Generator, budget: &'a Budget) -> Boxed<'a, Planned> {
        Box::pin(async move {
            match self {
                Self::Skeleton(city) => Planned::Skeleton(Skeleton::new(generator, city, budget).await.into()),
                Self::Neighbourhood(cell, skeleton) => {
                    Planned::Neighbourhood(Neighbourhood::new(generator, cell, skeleton, budget).await.into())
                }
                Self::Project(index, town) => {
                    Planned::Project(index, Box::pin(town.carry_out(index, budget)).await.into())
                }
            }
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PlanningKey {
    Skeleton(Slot),
    Neighbourhood(CellPos),
    Project(usize),
}

/// What a step has made.
pub enum Planned {
    Skeleton(Arc<Skeleton>),
    Neighbourhood(Arc<Neighbourhood>),
    Project(usize, Arc<Project>),
}
