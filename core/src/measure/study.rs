//! All that is measured of one area.

use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use glam::DVec2;

use super::walking::Walks;
use super::{Figure, Network, Plot};
use crate::city::{Neighbourhood, Skeleton};
use crate::pace::{Pace, finish, resume};
use crate::pipeline::Clock;
use crate::plan::Atlas;
use crate::scenario::{Area, Place, Scenario};
use crate::space::Polyline;

/// Destinations count up to this many minutes' walk outside the area.
const OUTREACH: f64 = 15.0;
/// The steepest slope of an accessible route.
const GENTLE: f64 = 1.0 / 20.0;
/// Metres over which a street's slope is taken.
const SLOPE_RUN: f64 = 8.0;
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
    /// Metres of the network that are steeper than an accessible route.
    pub(super) steep: f64,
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
        // The network reads all of this rectangle, and would plan it without a pause.
        let near = cells_in(atlas, &area, p.neighbourhood_size, |_| true, pace).await;
        let network = Network::of(atlas, &area);
        pace.spend(2000 * network.links.len()).await;

        let mut plots = Vec::new();
        for cell in &near {
            let inside = (0..cell.lots.len()).filter(|&index| area.contains(cell.lots[index].shape.middle()));
            plots.extend(inside.map(|index| Plot::new(cell, index, p)));
            pace.spend(100 * cell.lots.len()).await;
        }
        let reach = if plots.is_empty() { 0.0 } else { OUTREACH * p.walking_pace };
        let is_in_reach = |site: DVec2| area.distance_to(site) < reach + 1.1 * generator.cells.frame.size;
        let walks = Walks::through(&generator, &cells_in(atlas, &area, reach, is_in_reach, pace).await, pace).await;
        for destination in 0..Plot::DESTINATIONS.len() {
            let minutes = walks.minutes_from_the_nearest(destination, &plots);
            plots.iter_mut().zip(minutes).for_each(|(plot, minutes)| plot.minutes[destination] = minutes);
            pace.spend(100 * walks.len()).await;
        }
        let missed = scenario.places.iter().filter(|place| area.contains(place.at)).filter_map(|it| missed(it, &near));
        Self {
            warnings: missed.collect(),
            steep: steep_length(atlas, &network, &near),
            scenario,
            area,
            network,
            plots,
            walks,
        }
    }
}

/// The neighbourhoods up to `margin` outside the rectangle around `area`, as far as their sites are wanted.
async fn cells_in(
    atlas: &mut Atlas,
    area: &Area,
    margin: f64,
    is_wanted: impl Fn(DVec2) -> bool,
    pace: &Pace,
) -> Vec<Arc<Neighbourhood>> {
    let (generator, mut cells) = (atlas.generator().clone(), Vec::new());
    for cell in
        generator.cells.touching(area.bounds().grown(margin)).filter(|&cell| is_wanted(generator.cells.site(cell)))
    {
        cells.push(atlas.neighbourhood(cell, pace).await);
    }
    cells
}

/// A warning, unless one of `cells` has a lot for `place` near where it is pinned.
fn missed(place: &Place, cells: &[Arc<Neighbourhood>]) -> Option<String> {
    let mut lots = cells.iter().flat_map(|cell| &cell.lots).filter(|lot| lot.purpose == place.purpose);
    let (name, DVec2 { x, y: z }) = (place.purpose.name(), place.at);
    (!lots.any(|lot| lot.shape.depth(place.at) > -ASTRAY))
        .then(|| format!("the {name} that is pinned at {x},{z} found no free lot on a street within {ASTRAY} m"))
}

fn steep_length(atlas: &Atlas, network: &Network, cells: &[Arc<Neighbourhood>]) -> f64 {
    let mut cities: Vec<&Skeleton> = cells.iter().filter_map(|cell| cell.skeleton.as_deref()).collect();
    cities.sort_by_key(|skeleton| skeleton.city.slot.to_array());
    cities.dedup_by_key(|skeleton| skeleton.city.slot);
    let in_link = |link: &super::Link| {
        let remoteness = |skeleton: &Skeleton| skeleton.city.remoteness(link.points[0]);
        let city = cities.iter().min_by(|a, b| remoteness(a).total_cmp(&remoteness(b)));
        // A link may start as a main road and run on into the country.
        let height = |point: DVec2| match city.filter(|it| link.class.is_graded() && it.city.remoteness(point) < 1.3) {
            Some(skeleton) => skeleton.grade.at(point),
            None => atlas.generator().country_road_height(point),
        };
        let heights: Vec<f64> = Polyline(&link.points).samples(SLOPE_RUN).map(height).collect();
        let run = link.length() / (heights.len() - 1) as f64;
        heights.windows(2).filter(|pair| (pair[1] - pair[0]).abs() > GENTLE * run).count() as f64 * run
    };
    network.links.iter().map(in_link).sum()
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
