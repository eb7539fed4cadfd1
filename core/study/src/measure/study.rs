//! All that is measured of one area.

use borough_space::Region;
use borough_space::work::{Budget, finish};
use borough_town::layout::{Lot, Use};
use borough_town::planning::{Town, warnings};
use borough_town::scenario::{Area, Scenario};
use glam::DVec2;

use super::land_budget::LandBudget;
use super::routes::{Paths, Routes};
use super::walking::{Entrance, Extras, Walks};
use super::{Network, Plot, TransitAccess, parking};
use crate::daylight::{Daylight, DaylightSummary};
use crate::mapped_area::MappedArea;
use crate::sun::SunSummary;
use crate::transit::Timetable;

/// Destinations count up to this many minutes' walk outside the area.
pub(super) const OUTREACH: f64 = 15.0;
/// The minutes by which the ways are read beyond a shorter walk, for doors that lie outside the area.
const DOUBT: f64 = 1.0;

/// The streets, the lots and the walks of an area. Each [`Figure`](super::Figure) is read from it.
pub struct Study {
    /// What was measured.
    pub scenario: Scenario,
    /// The area that was asked for.
    pub area: Area,
    /// The part of it that the figures are of.
    pub mapped: MappedArea,
    /// Its streets for vehicles.
    pub network: Network,
    /// The lots whose middles lie in it.
    pub plots: Vec<Plot>,
    /// What the scenario asks for in the area and did not get.
    pub warnings: Vec<String>,
    /// What the figures of the sun are read from, once that has been measured.
    pub sun: Option<SunSummary>,
    /// The same for daylight.
    pub daylight: Option<DaylightFigures>,
    /// The same for public transport, where there is a timetable.
    pub transit: Option<TransitAccess>,
    pub(super) land: LandBudget,
    pub(super) parking_spaces: f64,
    pub(super) park_area: f64,
    pub(super) walks: Walks,
    pub(super) paths: Paths,
}

/// What a proposal does to its neighbours' windows, and what its own get.
#[derive(Clone, Copy)]
pub struct DaylightFigures {
    pub(super) harmed: usize,
    pub(super) worst_ratio: f64,
    pub(super) new: DaylightSummary,
}

impl DaylightFigures {
    pub(crate) fn of(proposal: &Daylight) -> Self {
        let changes = || proposal.buildings.iter().flat_map(|it| it.changes());
        let new = proposal.buildings.iter().filter(|it| it.lot.is_new()).flat_map(|it| &it.lights);
        Self {
            harmed: changes().filter(|change| change.is_harmed()).count(),
            worst_ratio: changes().map(|change| change.ratio()).fold(1.0, f64::min),
            new: DaylightSummary::of(new.map(|light| light.vsc())),
        }
    }
}

impl Study {
    /// Plans an area and what can be walked to from it, and measures it.
    pub fn of(town: &mut Town, area: &Area) -> Self {
        finish(async |budget| Self::budgeted(town, area.clone(), budget).await)
    }

    /// With the figures of public transport too, if its town has a timetable. With `is_compared` it has them even
    /// without one, as what is reached on foot, so that a first line has something to be compared with.
    pub fn with_transit(mut self, town: &mut Town, is_compared: bool) -> Self {
        finish(async |budget| {
            let mut timetable = Timetable::of(town, self.scenario.transit(), self.area.bounds(), budget).await;
            self.warnings.append(&mut timetable.warnings);
            if is_compared || !timetable.patterns.is_empty() {
                self.transit = Some(TransitAccess::of(town, timetable, self.area.bounds(), &self.plots, budget).await);
            }
        });
        self
    }

    /// Minutes on foot from (x, z) to each of its plots; infinite where no way leads.
    pub fn minutes_from(&self, point: DVec2) -> Vec<f64> {
        finish(async |budget| {
            minutes(&self.walks, &self.paths, self.walks.nearest(point).as_slice(), &self.plots, budget).await
        })
    }

    pub(super) async fn budgeted(town: &mut Town, area: Area, budget: &Budget) -> Self {
        Self::reaching(town, area, OUTREACH, budget).await
    }

    /// Only its walks of up to `longest_walk` minutes can be trusted.
    pub(crate) async fn reaching(town: &mut Town, area: Area, longest_walk: f64, budget: &Budget) -> Self {
        let generator = town.generator().clone();
        let scenario = town.scenario().clone();
        let p = generator.parameters();
        let mapped = MappedArea::of(&scenario, &area);
        let near = town.layout_of(Network::reads(town, &area), |_| true, budget).await;
        let network = Network::join(&near, &generator.land, &mapped, budget).await;
        let mut plots = Vec::new();
        for lots in near.lots.chunks(100) {
            plots.extend(lots.iter().filter(|lot| mapped.counts(lot)).map(|lot| Plot::new(lot, p)));
            budget.spend(100 * lots.len()).await;
        }
        let land = LandBudget::of(&near, &generator.land, &mapped, budget).await;
        let parking_spaces = parking::spaces(&near, &mapped, p);
        let park_area = park_area(&plots, &scenario, budget).await;
        near.free(budget).await;
        let reach = if plots.is_empty() { 0.0 } else { (longest_walk + DOUBT).min(OUTREACH) * p.walking_pace };
        let is_in_reach = |site: DVec2| area.distance_to(site) < reach + 1.1 * generator.cells.frame.size;
        let around = town.layout_of(area.bounds().grown(reach), is_in_reach, budget).await;
        let walks = Walks::through(&around, &generator.land, p.walking_pace, Extras::default(), budget).await;
        around.free(budget).await;
        let paths = Paths::of(&walks, budget).await;
        for destination in 0..Plot::DESTINATIONS.len() {
            let minutes = minutes(&walks, &paths, &walks.entrances[destination], &plots, budget).await;
            for (plot, minutes) in plots.iter_mut().zip(minutes) {
                plot.minutes[destination] = minutes;
            }
        }
        let mut warnings = warnings::of(town, &area, area.bounds(), budget).await;
        if mapped.part.is_none() {
            warnings.push("the map covers none of this area, so it has no figures".to_owned());
        }
        Self {
            warnings,
            scenario,
            area,
            mapped,
            network,
            plots,
            sun: None,
            daylight: None,
            transit: None,
            land,
            parking_spaces,
            park_area,
            walks,
            paths,
        }
    }

    /// Whether more map could shorten one of a plot's walks, because the edge of the data is nearer than that walk is long.
    pub(super) fn is_near_the_edge(&self, plot: &Plot) -> bool {
        let longest = plot.minutes_to(None).min(OUTREACH) * self.scenario.parameters().walking_pace;
        self.mapped.distance_to_the_edge(plot.lot().middle) < longest
    }
}

/// In m². A map's parks may lie inside each other, and reach into its margin.
async fn park_area(plots: &[Plot], scenario: &Scenario, budget: &Budget) -> f64 {
    let parks = plots.iter().map(Plot::lot).filter(|lot| lot.purpose == Use::Park);
    let Some(known) = scenario.known_ground() else { return parks.map(Lot::area).sum() };
    let shapes: Vec<Region> = parks.map(|park| park.shape.clone().oriented()).collect();
    budget.spend(200 * shapes.iter().map(Region::corner_count).sum::<usize>()).await;
    Region::inside(known.corners().to_vec())
        .within(shapes.iter().flat_map(Region::rings))
        .iter()
        .map(Region::area)
        .sum()
}

/// From the nearest of some entrances to each plot.
async fn minutes(walks: &Walks, paths: &Paths, entrances: &[Entrance], plots: &[Plot], budget: &Budget) -> Vec<f64> {
    let mut routes = Routes::new(paths);
    routes.search(entrances, f64::INFINITY, budget).await;
    let door = |plot: &Plot| walks.doors.get(&plot.lot().id);
    plots.iter().map(|plot| door(plot).map_or(f64::INFINITY, |door| routes.minutes_to(*door))).collect()
}
