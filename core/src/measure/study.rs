//! All that is measured of one area.

use std::pin::Pin;
use std::rc::Rc;
use std::task::Poll;
use std::time::Duration;

use glam::DVec2;

use super::walking::Walks;
use super::{Figure, Network, Plot};
use crate::layout::Layout;
use crate::pace::{Pace, finish, resume};
use crate::pipeline::Clock;
use crate::plan::Atlas;
use crate::scenario::{Area, Place, Scenario};

/// Destinations count up to this many minutes' walk outside the area.
const OUTREACH: f64 = 15.0;
/// A pinned place whose lot is more metres away than this is not where the planner meant it to be.
const ASTRAY: f64 = 100.0;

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
        let reach = if plots.is_empty() { 0.0 } else { OUTREACH * p.walking_pace };
        let is_in_reach = |site: DVec2| area.distance_to(site) < reach + 1.1 * generator.cells.frame.size;
        let around = atlas.layout_of(area.bounds().grown(reach), is_in_reach, pace).await;
        let walks = Walks::through(&around, &generator.land, p.walking_pace, pace).await;
        for destination in 0..Plot::DESTINATIONS.len() {
            let minutes = walks.minutes_from_the_nearest(destination, &plots);
            plots.iter_mut().zip(minutes).for_each(|(plot, minutes)| plot.minutes[destination] = minutes);
            pace.spend(100 * walks.len()).await;
        }
        let missed = scenario.places.iter().filter(|place| area.contains(place.at)).filter_map(|it| missed(it, &near));
        let missed = missed.filter(|_| scenario.basemap().is_none());
        Self {
            warnings: missed.chain(edge_warning(&scenario, &area, reach)).collect(),
            scenario,
            area,
            network,
            plots,
            walks,
        }
    }
}

/// A warning, if walks from `area` could lead `reach` metres to where a real town's data has ended.
fn edge_warning(scenario: &Scenario, area: &Area, reach: f64) -> Option<String> {
    let (data, own) = (scenario.basemap()?.site.bounds(), area.bounds());
    let room = (own.min - data.min).min(data.max - own.max).min_element();
    let minutes = (room / scenario.parameters.walking_pace).floor();
    match room {
        _ if !own.touches(data) => Some("the area lies outside the basemap's data".into()),
        ..0.0 => Some(format!(
            "the area reaches {:.0} m past the edge of the basemap's data, so its densities are too low and its walks may be too long",
            -room
        )),
        _ => (room < reach).then(|| {
            format!("the area comes within {room:.0} m of the edge of the basemap's data, so walks of over {minutes} minutes may be too long")
        }),
    }
}

/// A warning, unless `layout` has a lot for `place` near where it is pinned.
fn missed(place: &Place, layout: &Layout) -> Option<String> {
    let mut lots = layout.lots.iter().filter(|lot| lot.purpose == place.purpose);
    let (name, DVec2 { x, y: z }) = (place.purpose.name(), place.at);
    (!lots.any(|lot| lot.shape.depth(place.at) > -ASTRAY))
        .then(|| format!("the {name} that is pinned at {x},{z} found no free lot on a street within {ASTRAY} m"))
}

/// A [`Study`] that is made a little in each frame.
pub struct Survey {
    work: Option<Pin<Box<dyn Future<Output = Study>>>>,
    pace: Rc<Pace>,
}

impl Survey {
    /// Does nothing yet.
    pub fn new(scenario: Scenario, area: Area) -> Self {
        let pace = Rc::<Pace>::default();
        let own = pace.clone();
        Self { work: Some(Box::pin(async move { Study::paced(&mut Atlas::new(scenario), area, &own).await })), pace }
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
