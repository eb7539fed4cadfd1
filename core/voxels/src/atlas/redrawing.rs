//! What an atlas keeps of its predecessor when only the drawing has changed.
//!
//! What a new proposal changes is known only once it is planned. Until then it is pending: the plans that it may reach
//! are kept, but not given out. Its project then says which ground it changed, and only the plans there are dropped.

use borough_space::Bounds;
use borough_town::ground::GroundTile;

use super::Atlas;

#[derive(Default)]
pub(super) struct Revision {
    /// The proposals that are still to be planned, each with the ground that it may change.
    pending: Vec<(usize, Bounds)>,
    /// Ground whose chunks, as the predecessor made them, are wrong. The scheduler takes it from here.
    outdated: Vec<Bounds>,
}

impl Atlas {
    /// Whether it has planned every change to the drawing that may reach `bounds`.
    pub fn is_settled(&self, bounds: Bounds) -> bool {
        !self.revision.pending.iter().any(|(_, reach)| reach.touches(bounds))
    }

    /// Takes over all that still holds of an atlas of the same town, and says whether `old` is one.
    pub(crate) fn succeed(&mut self, old: &mut Self) -> bool {
        if !self.town.learn_from(old) {
            return false;
        }
        self.plans = std::mem::take(&mut old.plans);
        self.revision.outdated = std::mem::take(&mut old.revision.outdated);
        let matches = self.matches(old);
        let mut undone = old.projects().clone();
        for kept in matches.values() {
            undone.remove(kept);
        }
        for project in undone.values() {
            self.outdate(&project.changed);
        }
        // An unplanned proposal has no cached chunks to invalidate, unless it was pending itself.
        let was_pending = |known: &usize| old.revision.pending.iter().any(|(index, _)| index == known);
        let reaches = self.generator().proposals.iter().map(|(reach, _)| *reach).enumerate();
        self.revision.pending = reaches.filter(|(index, _)| matches.get(index).is_none_or(was_pending)).collect();
        true
    }

    /// Ends the wait for each pending proposal that has been planned.
    pub(super) fn outdate_what_projects_changed(&mut self) {
        for (index, reach) in std::mem::take(&mut self.revision.pending) {
            match self.projects().get(&index).cloned() {
                Some(project) => self.outdate(&project.changed),
                None => self.revision.pending.push((index, reach)),
            }
        }
    }

    fn outdate(&mut self, changed: &[Bounds]) {
        let generator = self.town.generator();
        self.plans.retain(|&at, _| !changed.iter().any(|it| it.touches(GroundTile::reads(generator, at))));
        self.revision.outdated.extend(changed);
    }

    /// Whether chunks that were made for an earlier drawing may be wrong in `bounds`.
    pub(crate) fn may_be_stale(&self, bounds: Bounds) -> bool {
        !self.is_settled(bounds) || self.revision.outdated.iter().any(|it| it.touches(bounds))
    }

    pub(crate) fn take_outdated(&mut self) -> Vec<Bounds> {
        std::mem::take(&mut self.revision.outdated)
    }

    /// The pending proposals whose reach passes `is_wanted`, by their places.
    pub(crate) fn pending(&self, is_wanted: impl Fn(Bounds) -> bool) -> Vec<usize> {
        self.revision.pending.iter().filter(|(_, reach)| is_wanted(*reach)).map(|(index, _)| *index).collect()
    }
}
