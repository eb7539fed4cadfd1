//! All that is measured of one area.

use std::cell::RefCell;
use std::pin::Pin;
use std::rc::Rc;
use std::task::Poll;
use std::time::Duration;

use glam::DVec2;

use super::land_budget::LandBudget;
use super::walking::Walks;
use super::{Figure, Network, Plot, parking, warnings};
use crate::pace::{Pace, finish, resume};
use crate::pipeline::Clock;
use crate::plan::Atlas;
use crate::scenario::{Area, Scenario};

/// Destinations count up to this many minutes' walk outside the area.
const OUTREACH: f64 = 15.0;

/// The streets, the lots and the walks of an area. Each [`Figure`] is read from it.
#[non_exhaustive]
pub struct Study {
    /// What was measured.
    pub scenario: Scenario,
    /// Where.
    pub area: Area,
    /// Its streets for vehicles.
    pub network: Network,
    /// The lots whose middles lie in it.
    pub plots: Vec<Plot>,
    /// What the scenario asks for in the area and did not get.
    pub warnings: Vec<String>,
    pub(super) land: LandBudget,
    pub(super) parking_spaces: f64,
    walks: Walks,
}

impl Study {
    /// Plans an area and what can be walked to from it, and measures it.
    pub fn of(atlas: &mut Atlas, area: &Area) -> Self {
        finish(async |pace| Self::paced(atlas, area.clone(), pace).await)
    }

    /// One figure by its key. `None` if there is no such figure, or the area does not define it.
    pub fn figure(&self, key: &str) -> Option<f64> {
        Figure::named(key)?.of(self)
    }

    /// Minutes on foot from (x, z) to each of its plots; infinite where no way leads.
    pub fn minutes_from(&self, point: DVec2) -> Vec<f64> {
        self.walks.minutes_from(point, &self.plots)
    }

    async fn paced(atlas: &mut Atlas, area: Area, pace: &Pace) -> Self {
        let (generator, scenario) = (atlas.generator().clone(), atlas.scenario().clone());
        let p = generator.parameters();
        let near = atlas.layout_of(Network::reads(atlas, &area), |_| true, pace).await;
        let network = Network::join(&near, &generator.land, &area, pace).await;
        let mut plots = Vec::new();
        for lots in near.lots.chunks(100) {
            plots.extend(lots.iter().filter(|lot| area.contains(lot.middle)).map(|lot| Plot::new(lot, p)));
            pace.spend(100 * lots.len()).await;
        }
        let land = LandBudget::of(&near, &generator.land, &area, pace).await;
        let parking_spaces = parking::spaces(&near, &area, p);
        let reach = if plots.is_empty() { 0.0 } else { OUTREACH * p.walking_pace };
        let is_in_reach = |site: DVec2| area.distance_to(site) < reach + 1.1 * generator.cells.frame.size;
        let around = atlas.layout_of(area.bounds().grown(reach), is_in_reach, pace).await;
        let walks = Walks::through(&around, &generator.land, p.walking_pace, pace).await;
        for destination in 0..Plot::DESTINATIONS.len() {
            let minutes = walks.minutes_from_the_nearest(destination, &plots);
            plots.iter_mut().zip(minutes).for_each(|(plot, minutes)| plot.minutes[destination] = minutes);
            pace.spend(100 * walks.len()).await;
        }
        let mut warnings = warnings::of(atlas, &area, area.bounds(), pace).await;
        warnings.extend(warnings::near_the_edge(&scenario, &area, reach));
        Self { warnings, scenario, area, network, plots, land, parking_spaces, walks }
    }
}

/// A [`Study`] that is made a little in each frame.
pub struct Survey {
    work: Option<Pin<Box<dyn Future<Output = Study>>>>,
    pace: Rc<Pace>,
    /// Its work has the use of this until it ends or is dropped.
    atlas: Rc<RefCell<Atlas>>,
}

impl Survey {
    /// Does nothing yet.
    pub fn new(scenario: Scenario, area: Area) -> Self {
        Self::in_atlas(Atlas::new(scenario), area)
    }

    /// The same, but it need not plan again what `earlier` or `other` has planned of the same town.
    #[doc(hidden)]
    pub fn after(earlier: Option<Self>, other: &Atlas, scenario: Scenario, area: Area) -> Self {
        let mut atlas = Atlas::new(scenario);
        if let Some(Self { work, atlas: known, .. }) = earlier {
            drop(work);
            atlas.learn_from(&known.borrow());
        }
        atlas.learn_from(other);
        let reach = area.bounds().size().length() / 2.0 + OUTREACH * atlas.scenario().parameters.walking_pace;
        atlas.forget_beyond(area.bounds().centre(), 1.5 * reach);
        Self::in_atlas(atlas, area)
    }

    #[expect(clippy::await_holding_refcell_ref, reason = "nothing else borrows it until the work is dropped")]
    fn in_atlas(atlas: Atlas, area: Area) -> Self {
        let (pace, atlas) = (Rc::<Pace>::default(), Rc::new(RefCell::new(atlas)));
        let (own_pace, own_atlas) = (pace.clone(), atlas.clone());
        let work = Box::pin(async move { Study::paced(&mut own_atlas.borrow_mut(), area, &own_pace).await });
        Self { work: Some(work), pace, atlas }
    }

    /// Works for about `allowance`. Gives the study once, when it is done.
    pub fn advance(&mut self, clock: &dyn Clock, allowance: Duration) -> Option<Study> {
        let end = clock.now() + allowance;
        loop {
            let outcome = resume(self.work.as_mut()?.as_mut());
            clock.charge(self.pace.report());
            match outcome {
                Poll::Ready(study) => return self.work.take().map(|_| study),
                Poll::Pending if clock.now() >= end => return None,
                Poll::Pending => {}
            }
        }
    }
}
