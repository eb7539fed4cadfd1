//! A lot that could not be.

use glam::DVec2;

use crate::space::Convex;

/// Why a lot was given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Vacancy {
    /// The building would stand in water.
    Flooded,
    /// It would need too much cut or fill, or too high a plinth.
    TooSteep,
    /// Setback, gap and coverage leave no room for a door and stairs.
    TooSmall,
    /// The city thins out toward its edge.
    Outskirts,
    /// Its least height would pass the top of the world.
    TooHigh,
}

impl Vacancy {
    /// The reason in words, with the keys that bear on it.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Flooded => "the building would stand in water (terrain.sea_level_m)",
            Self::TooSteep => "the ground is too steep (streets.max_earthwork_m, village.max_unevenness_m)",
            Self::TooSmall => "setback, gap and coverage leave too little room (buildings.setback_m, buildings.gap_m)",
            Self::Outskirts => "the city thins out toward its edge (city.radius_m)",
            Self::TooHigh => "the building would pass the top of the world (buildings.min_floors)",
        }
    }
}

/// Ground that was tried as a lot and left as it was.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Vacant {
    /// Why.
    pub reason: Vacancy,
    pub(super) shape: Convex,
}

impl Vacant {
    pub(crate) fn middle(&self) -> DVec2 {
        self.shape.middle()
    }

    /// Whether (x, z) lies on it.
    pub fn contains(&self, point: DVec2) -> bool {
        self.shape.contains(point)
    }
}
