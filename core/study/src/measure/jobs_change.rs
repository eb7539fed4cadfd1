//! Who gains and who loses by a change to public transport.

use rustc_hash::FxHashMap;

use super::{Plot, Study};

/// The homes that stand in two scenarios.
pub struct JobsChange {
    /// Each with the change in the jobs that it reaches within 30 minutes, as a share of those before.
    pub homes: Vec<(Plot, f64)>,
}

impl JobsChange {
    /// A smaller share than this is no change.
    pub const NOTICED: f64 = 0.02;

    /// `None` unless both have their figures of public transport.
    pub fn between(before: &Study, after: &Study) -> Option<Self> {
        let ids = before.plots.iter().map(|plot| plot.lot().id);
        let earlier: FxHashMap<u64, f64> = ids.zip(before.transit.as_ref()?.jobs.iter().copied()).collect();
        let change = |(plot, jobs): (&Plot, &f64)| {
            let earlier = earlier.get(&plot.lot().id)?;
            Some((plot.clone(), (jobs - earlier) / earlier.max(1.0))).filter(|(_, change)| !change.is_nan())
        };
        Some(Self { homes: after.plots.iter().zip(&after.transit.as_ref()?.jobs).filter_map(change).collect() })
    }

    /// The residents who gain, and those who lose.
    pub fn residents(&self) -> [f64; 2] {
        [1.0, -1.0].map(|sign| {
            let changed = self.homes.iter().filter(|(_, change)| sign * change >= Self::NOTICED);
            changed.map(|(plot, _)| plot.residents()).sum::<f64>() + 0.0
        })
    }
}
