//! What a proposal takes from the windows of the buildings that stay.

use super::{Daylight, LitBuilding};

/// The buildings that stay, and of which a window loses some light: first those with the most harmed.
pub struct DaylightLoss<'a> {
    pub buildings: Vec<DarkenedBuilding<'a>>,
    /// The windows of all buildings that stay.
    pub tested: usize,
}

pub struct DarkenedBuilding<'a> {
    pub lit: &'a LitBuilding,
    /// Its windows that fail the test of daylight, and those that fail the test of sunlight.
    pub harmed: usize,
    pub sunless: usize,
    /// The least ratio of a window's vertical sky component to its former value.
    pub worst_ratio: f64,
}

impl<'a> DaylightLoss<'a> {
    /// A window that keeps less than this ratio of its light counts as losing some.
    pub const NOTICED: f64 = 0.98;

    /// `proposal` comes from [`Daylight::changed_to`].
    pub fn of(proposal: &'a Daylight) -> Self {
        let darkened = |lit: &'a LitBuilding| DarkenedBuilding {
            lit,
            harmed: lit.changes().filter(|it| it.is_harmed()).count(),
            sunless: lit.changes().filter(|it| it.loses_its_sun() == Some(true)).count(),
            worst_ratio: lit.changes().map(|it| it.ratio()).fold(1.0, f64::min),
        };
        let mut buildings: Vec<DarkenedBuilding<'a>> = proposal.buildings.iter().map(darkened).collect();
        buildings.retain(|it| it.worst_ratio < Self::NOTICED || it.sunless > 0);
        buildings.sort_by(|a, b| b.harmed.cmp(&a.harmed).then(a.worst_ratio.total_cmp(&b.worst_ratio)));
        Self { buildings, tested: proposal.buildings.iter().map(|it| it.changes().count()).sum() }
    }

    /// The windows that fail the test of daylight.
    pub fn harmed(&self) -> usize {
        self.buildings.iter().map(|it| it.harmed).sum()
    }

    /// The buildings that have any.
    pub fn harmed_buildings(&self) -> usize {
        self.buildings.iter().filter(|it| it.harmed > 0).count()
    }

    /// The windows that fail the test of sunlight.
    pub fn sunless(&self) -> usize {
        self.buildings.iter().map(|it| it.sunless).sum()
    }
}
