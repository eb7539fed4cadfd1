//! A lot as a study sees it: who lives there, and how far they walk.

use std::sync::Arc;

use borough_town::layout::{Lot, Use};
use borough_town::scenario::Parameters;

/// A lot in a study's area.
#[derive(Clone)]
pub struct Plot {
    lot: Arc<Lot>,
    pub(super) dwellings: f64,
    pub(super) residents: f64,
    pub(super) jobs: f64,
    /// To each of [`Plot::DESTINATIONS`]; infinite where no way leads to one.
    pub(super) minutes: [f64; 4],
}

impl Plot {
    /// What a home should have within a walk.
    pub const DESTINATIONS: [Use; 4] = [Use::Shop, Use::School, Use::Clinic, Use::Park];

    pub(crate) fn new(lot: &Arc<Lot>, p: &Parameters) -> Self {
        Self {
            lot: lot.clone(),
            dwellings: lot.dwellings(p.dwelling_area),
            residents: p.residents_of(lot),
            jobs: p.jobs_of(lot),
            minutes: [f64::INFINITY; 4],
        }
    }

    /// The lot itself.
    pub fn lot(&self) -> &Lot {
        &self.lot
    }

    /// Its dwellings.
    pub fn dwellings(&self) -> f64 {
        self.dwellings
    }

    /// An estimate of the people who work on it.
    pub fn jobs(&self) -> f64 {
        self.jobs
    }

    /// The people who live on it.
    pub fn residents(&self) -> f64 {
        self.residents
    }

    /// Minutes on foot to the nearest of one of [`Plot::DESTINATIONS`], or with `None` the longest of those four walks.
    /// Infinite if no way leads there.
    pub fn minutes_to(&self, destination: Option<Use>) -> f64 {
        let asked =
            Self::DESTINATIONS.iter().zip(self.minutes).filter(|(kind, _)| destination.is_none_or(|it| it == **kind));
        asked.map(|(_, minutes)| minutes).reduce(f64::max).unwrap_or(f64::INFINITY)
    }
}

/// One colour of a map of walking times.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WalkBand {
    /// The longest walk in it.
    pub minutes: f64,
    /// For a legend.
    pub label: &'static str,
    /// As sRGB. Each band is darker than the one before, so that they read without colour too.
    pub colour: [u8; 3],
}

impl WalkBand {
    /// From the shortest walks to the longest.
    pub const ALL: &[Self] = &[
        Self { minutes: 5.0, label: "up to 5 min", colour: [246, 214, 70] },
        Self { minutes: 10.0, label: "5 to 10", colour: [240, 138, 66] },
        Self { minutes: 15.0, label: "10 to 15", colour: [186, 62, 122] },
        Self { minutes: f64::INFINITY, label: "over 15", colour: [84, 40, 110] },
    ];

    /// The band of a walk.
    pub fn of(minutes: f64) -> Self {
        Self::ALL[Self::ALL.partition_point(|band| band.minutes < minutes)]
    }
}
