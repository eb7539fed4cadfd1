//! The steps toward a megachunk's plan: those of its town, and then its own.

use std::sync::Arc;

use borough_space::MegachunkPos;
use borough_space::work::Budget;
use borough_town::city::Generator;
use borough_town::ground::GroundInputs;
use borough_town::planning::{Planned, Planning, PlanningKey};

use crate::plan::MegachunkPlan;

pub(crate) enum Step {
    Town(Planning),
    Megachunk(GroundInputs),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum StepKey {
    Town(PlanningKey),
    Megachunk(MegachunkPos),
}

pub enum Made {
    Town(Planned),
    Megachunk(Arc<MegachunkPlan>),
}

impl Step {
    pub fn key(&self) -> StepKey {
        match self {
            Self::Town(step) => StepKey::Town(step.key()),
            Self::Megachunk(inputs) => StepKey::Megachunk(inputs.at),
        }
    }

    pub async fn run(self, generator: &Generator, budget: &Budget) -> Made {
        match self {
            Self::Town(step) => Made::Town(step.run(generator, budget).await),
            Self::Megachunk(inputs) => Made::Megachunk(MegachunkPlan::new(generator, inputs, budget).await.into()),
        }
    }
}

impl Made {
    /// Whether dropping it frees its memory.
    pub(crate) fn is_unshared(&self) -> bool {
        !matches!(self, Self::Town(Planned::Neighbourhood(cell)) if Arc::strong_count(cell) > 1)
    }
}
