//! What a proposal comes to: a patch that says which streets it cuts, which lots it takes and what it adds.

use std::ops::Range;
use std::sync::Arc;

use borough_space::work::Budget;
use borough_space::{Bounds, Region};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::city::Vacant;
use crate::layout::{Layout, Lot, Street};
use crate::scenario::Area;

#[derive(Default)]
pub struct Project {
    /// The stretches that go, by the ids of their streets.
    pub(super) cuts: FxHashMap<u64, Vec<Range<f64>>>,
    /// The ids of the lots that go, or that are added again in another form.
    pub(super) gone: FxHashSet<u64>,
    pub(super) cleared: Vec<Arc<Region>>,
    pub(super) added: Layout,
    /// Outside these, no block differs from the town's.
    pub changed: Vec<Bounds>,
    pub vacant: Vec<Vacant>,
    /// Each with the ground that it is about.
    pub warnings: Vec<(Bounds, String)>,
    pub(crate) outcomes: Vec<Outcome>,
}

/// What stands in a rebuilt district.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// Its ground.
    pub area: Area,
    /// Dwellings, those in kept buildings included.
    pub homes: f64,
    /// Those of them that are new.
    pub new_homes: f64,
    /// Buildings, kept ones included.
    pub buildings: usize,
    /// Of all their floors, in m².
    pub floor_area: f64,
    /// Of its parks, in m².
    pub parkland: f64,
    /// The ids of the streets and the lots that were laid out for it, and not drawn.
    pub laid_out: FxHashSet<u64>,
}

impl Project {
    /// The ground that it clears, and that of the lots and the streets that it adds.
    pub fn ground(&self) -> Vec<Region> {
        let lots = self.added.lots.iter().filter(|lot| lot.change.is_some()).map(|lot| lot.shape.clone());
        let streets = self.added.streets.iter().flat_map(|street| street.outlines()).map(Region::inside);
        self.cleared.iter().map(|shape| Region::clone(shape)).chain(lots).chain(streets).collect()
    }

    /// Takes out of `layout` all that `projects` clear near `bounds`.
    pub async fn take_from(projects: &[Arc<Self>], layout: &mut Layout, bounds: Bounds, budget: &Budget) {
        if projects.is_empty() {
            return;
        }
        layout.lots.retain(|lot| projects.iter().all(|project| !project.gone.contains(&lot.id)));
        for street in std::mem::take(&mut layout.streets) {
            let cuts = projects.iter().filter_map(|project| project.cuts.get(&street.id)).flatten();
            layout.streets.extend(pieces(&street, cuts.cloned().collect()));
            budget.spend(30 * projects.len()).await;
        }
        for ground in projects.iter().flat_map(|project| &project.cleared).filter(|it| it.bounds().touches(bounds)) {
            layout.clear(ground, budget).await;
        }
    }

    /// Adds to `layout` whatever of theirs reaches into `bounds`.
    pub(crate) async fn add_to(projects: &[Arc<Self>], layout: &mut Layout, bounds: Bounds, budget: &Budget) {
        for added in projects.iter().map(|project| &project.added) {
            layout.streets.extend(added.streets.iter().filter(|it| it.bounds().touches(bounds)).cloned());
            for lots in added.lots.chunks(1000) {
                layout.lots.extend(lots.iter().filter(|it| it.reach().touches(bounds)).cloned());
                budget.spend(10 * lots.len()).await;
            }
            layout.props.extend(added.props.iter().filter(|it| bounds.contains(it.column.as_dvec2())));
            budget.spend(20 * added.streets.len() + 2 * added.props.len()).await;
        }
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        /// For the corners and the parts that each owns.
        const OWNED: usize = 600;
        self.added.lots.len() * (size_of::<Lot>() + OWNED) + self.added.streets.len() * (size_of::<Street>() + OWNED)
    }
}

/// What `cuts` leave of a street.
pub(super) fn pieces(street: &Arc<Street>, mut cuts: Vec<Range<f64>>) -> Vec<Arc<Street>> {
    /// In metres.
    const SHORTEST: f64 = 0.5;
    if cuts.is_empty() {
        return vec![street.clone()];
    }
    cuts.sort_by(|a, b| a.start.total_cmp(&b.start));
    let mut from = 0.0;
    let end = street.length();
    let mut left = Vec::new();
    for cut in cuts.into_iter().map(|it| it.start - street.offset..it.end - street.offset).chain([end..end]) {
        if cut.start - from > SHORTEST {
            left.push(Arc::new(street.piece(from..cut.start)));
        }
        from = cut.end.max(from);
    }
    left
}
