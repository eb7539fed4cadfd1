//! A lot, and a lot that could not be.

use glam::DVec2;

use super::Building;
use crate::scenario::Use;
use crate::space::{Bounds, Convex, Segment};

/// One building's, park's or square's share of the land between streets.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lot {
    /// The same in every run of one scenario.
    pub id: u64,
    /// What it is for.
    pub purpose: Use,
    /// The id of the street that it faces.
    pub street: u64,
    /// Only parks and squares have none.
    pub building: Option<Building>,
    pub(crate) shape: Convex,
    /// From the middle of the street to the door, or into a park.
    pub(crate) path: Segment,
    pub(crate) pond: Option<Pond>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pond {
    pub(crate) centre: DVec2,
    pub(crate) radius: f64,
    /// The height of its surface.
    pub(crate) level: i32,
}

impl Lot {
    /// Its corners, as (x, z).
    pub fn outline(&self) -> &[DVec2] {
        self.shape.corners()
    }

    /// The rectangle around it.
    pub fn bounds(&self) -> Bounds {
        self.shape.bounds()
    }

    /// Its size in m².
    pub fn area(&self) -> f64 {
        self.shape.area()
    }

    /// Whether (x, z) lies on it.
    pub fn contains(&self, point: DVec2) -> bool {
        self.shape.contains(point)
    }

    /// The point of its street's centre line from which it is entered.
    pub fn gate(&self) -> DVec2 {
        self.path.from
    }
}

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
    /// Whether (x, z) lies on it.
    pub fn contains(&self, point: DVec2) -> bool {
        self.shape.contains(point)
    }
}
