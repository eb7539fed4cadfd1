//! What one scenario takes away from another, and what it adds.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Plot, Study};
use crate::model::Terrain;

/// Of one kind of thing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tally {
    /// What only the first scenario has.
    pub lost: f64,
    /// What only the second has.
    pub gained: f64,
}

/// A building that changes its outline, its floors or its use counts as lost, and as gained.
#[derive(Clone, Copy, Debug)]
pub struct Balance {
    /// Buildings.
    pub buildings: Tally,
    /// Dwellings.
    pub homes: Tally,
    /// An estimate.
    pub jobs: Tally,
    /// Mapped and generated ones alike. `None` without both terrains.
    pub trees: Option<Tally>,
}

impl Balance {
    /// Both are of the same area.
    pub fn between(studies: [&Study; 2], terrains: Option<[&Terrain; 2]>) -> Self {
        let [gone, new] = [0, 1].map(|own| {
            let others: FxHashMap<u64, &Plot> = studies[1 - own].plots.iter().map(|it| (it.lot().id, it)).collect();
            let is_kept = |plot: &Plot| {
                let lot = plot.lot();
                let other = others.get(&plot.lot().id).map(|it| it.lot());
                other.is_some_and(|other| lot.has_the_building_of(other) && lot.purpose == other.purpose)
            };
            studies[own].plots.iter().filter(|it| it.lot().building.is_some() && !is_kept(it)).collect::<Vec<&Plot>>()
        });
        let tally = |of: fn(&Plot) -> f64| {
            let [lost, gained] = [&gone, &new].map(|plots| plots.iter().copied().map(of).sum::<f64>().round() + 0.0);
            Tally { lost, gained }
        };
        let trees = terrains.map(|terrains| {
            let [before, after] = terrains.map(|terrain| {
                let spots = terrain.trees.iter().map(|tree| glam::DVec2::new(tree.foot.x, tree.foot.z));
                spots
                    .filter(|&at| studies[0].area.contains(at))
                    .map(|at| at.floor().as_ivec2())
                    .collect::<FxHashSet<_>>()
            });
            Tally { lost: before.difference(&after).count() as f64, gained: after.difference(&before).count() as f64 }
        });
        Self { buildings: tally(|_| 1.0), homes: tally(|plot| plot.dwellings), jobs: tally(|plot| plot.jobs), trees }
    }
}
