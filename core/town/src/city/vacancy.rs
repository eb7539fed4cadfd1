//! A lot that could not be.

use borough_space::Convex;
use glam::DVec2;

use crate::land::Land;

/// Why a lot was given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// What was measured, with its unit; its value; and its limit.
type Measurement = (&'static str, f32, f32);

/// A [`Vacancy`], with the measurement that decided it where one did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shortfall {
    pub(super) reason: Vacancy,
    measured: Option<Measurement>,
}

impl Vacancy {
    pub(super) fn measuring(self, what: &'static str, value: f64, limit: f64) -> Shortfall {
        Shortfall { reason: self, measured: Some((what, value as f32, limit as f32)) }
    }
}

impl From<Vacancy> for Shortfall {
    fn from(reason: Vacancy) -> Self {
        Self { reason, measured: None }
    }
}

/// Ground that was tried as a lot and left as it was.
#[derive(Clone, Debug)]
pub struct Vacant {
    /// Why.
    pub reason: Vacancy,
    measured: Option<Measurement>,
    pub(super) shape: Convex,
}

impl Vacant {
    pub(super) fn new(Shortfall { reason, measured }: Shortfall, shape: Convex) -> Self {
        Self { reason, measured, shape }
    }

    /// Its reason in words, with what was measured beside its limit.
    pub fn why(&self, land: &Land) -> String {
        /// About the least side of a building with a door and stairs, in metres.
        const SMALLEST: f64 = 7.0;
        let measured = match (self.measured, self.reason) {
            (Some((what, value, limit)), _) => format!("{what} is {value:.1}, and the limit {limit:.1}"),
            (None, Vacancy::Flooded) => {
                let lowest =
                    self.shape.corners().iter().map(|&corner| land.height(corner)).fold(f64::INFINITY, f64::min);
                format!("its lowest corner is at {lowest:.1} m, and the water at {}", land.sea_level())
            }
            (None, _) => {
                let width = 2.0 * self.shape.depth(self.middle());
                let area = self.shape.area();
                format!(
                    "it has {area:.0} m2 and is {width:.1} m across, of which a building needs about {SMALLEST} each way"
                )
            }
        };
        format!("{}: {measured}", self.reason.explanation())
    }

    pub fn middle(&self) -> DVec2 {
        self.shape.middle()
    }

    /// Whether (x, z) lies on it.
    pub fn contains(&self, point: DVec2) -> bool {
        self.shape.contains(point)
    }
}
