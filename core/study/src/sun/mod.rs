//! Hours of direct sun on the ground and on facades, from a height map of 1 m.

mod facades;
mod horizon;
mod loss;
mod skyline;
mod spaces;
mod sweep;
#[cfg(test)]
mod tests;

use borough_space::work::{Budget, Task, finish};
use borough_space::{Field, Window};
use borough_town::land::Moment;
use borough_town::planning::Town;
use borough_town::scenario::{Area, Scenario};
use facades::Probes;
pub use facades::{Elevation, SunlitBuilding};
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use horizon::Horizon;
pub use loss::{ShadedBuilding, ShadedSpace, SunLoss};
use skyline::Skyline;
pub use spaces::{Exposure, OpenSpace};

use crate::mapped_area::MappedArea;
use crate::model::Terrain;

/// What stands within this many metres of an area shades it. So do a real town's hills, as far as they were surveyed.
const MARGIN: i32 = 500;
/// Cuttings and banks are too low to matter from farther than this, so beyond it the natural land does, which is quicker.
const EARTHWORKS: i32 = 128;

/// The day that is studied, and how.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SunDay {
    /// As in a [`Moment`].
    pub day: u32,
    /// The sun is looked for in the middle of each step of this many minutes.
    pub step: u32,
    /// Whether trees cast shade.
    pub has_trees: bool,
}

impl Default for SunDay {
    /// The March equinox, which guidance on sunlight uses.
    fn default() -> Self {
        Self { day: 80, step: 6, has_trees: false }
    }
}

impl SunDay {
    /// As `MM-DD`.
    pub fn date(self) -> String {
        Moment { day: self.day, hour: 12.0 }.date()
    }

    /// The way to the sun in each step in which it is up.
    fn suns(self, scenario: &Scenario) -> Vec<DVec3> {
        let hours = (0..).map(|step| (f64::from(step) + 0.5) * f64::from(self.step) / 60.0);
        let suns = hours.take_while(|&hour| hour < 24.0).map(|hour| scenario.sun(Moment { day: self.day, hour }));
        suns.filter(|sun| sun.y > 0.0).collect()
    }

    fn hours(self, steps: u16) -> f32 {
        (u32::from(steps) * self.step) as f32 / 60.0
    }
}

/// The sun of one area on one day.
pub struct Sunlight {
    /// On the ground of the area's [columns](Area::columns). It is NaN under buildings, and off a real town's map.
    pub hours: Field<f32>,
    /// Those of them in which the sun stands above 10°.
    high_hours: Field<f32>,
    /// The part of the area that its figures are of.
    pub mapped: MappedArea,
    /// Those whose lots have their middles in the area.
    pub buildings: Vec<SunlitBuilding>,
    /// Its parks, squares, shared gardens and courts, as far as they lie in the area.
    pub spaces: Vec<OpenSpace>,
    /// Those behind its homes, where their lots are known. A map seldom has those.
    private_gardens: Vec<OpenSpace>,
    /// Of all its unbuilt land.
    pub open_land: Exposure,
}

impl Sunlight {
    /// The hours that guidance asks for on half of an open space, and at a window of each home.
    pub const OPEN_SPACE_HOURS: f32 = 2.0;
    /// See [`Sunlight::OPEN_SPACE_HOURS`].
    pub const WINDOW_HOURS: f32 = 1.5;

    /// `area` should be no wider than [`Terrain::WIDEST`].
    pub fn of(town: &mut Town, area: &Area, day: SunDay, threads: usize) -> Self {
        finish(async |budget| Self::budgeted(town, area, day, threads, budget).await)
    }

    /// The same in the background, from what `town` has planned.
    pub fn start(town: &Town, area: Area, day: SunDay, has_workers: bool) -> Task<Self> {
        let mut town = town.clone();
        Task::start(has_workers, async move |budget: &Budget| Self::budgeted(&mut town, &area, day, 1, budget).await)
    }

    pub(crate) async fn budgeted(town: &mut Town, area: &Area, day: SunDay, threads: usize, budget: &Budget) -> Self {
        let (first, size): (IVec2, IVec2) = area.columns();
        let own = Window { first, size };
        let suns = day.suns(town.scenario());
        let around = surroundings(own, &suns);
        town.plan_ahead(around.bounds(), |_| true, threads, budget).await;
        let layout = town.layout_of(around.bounds(), |_| true, budget).await;
        let mapped = MappedArea::of(town.scenario(), area);
        let surveyed = if day.has_trees { around } else { own.grown(EARTHWORKS).within(around) };
        // No land that is invented may shade a real town.
        let real = town.scenario().real_ground();
        let surveyed =
            real.filter(|real| real.touches(own.bounds())).map_or(surveyed, |real| surveyed.within(Window::over(real)));
        let terrain = Terrain::within(town, surveyed, day.has_trees, threads, budget).await;
        let skyline = Skyline::of(around, &terrain, &layout, town.land(), threads, budget).await;
        let probes =
            Probes::on(layout.lots.iter().filter(|lot| mapped.counts(lot)), &skyline, town.land(), budget).await;
        let horizon = Horizon::around(around.bounds(), town.land());
        let lit = sweep::count(&skyline, horizon.as_ref(), own, &probes.stations, &suns, threads, budget).await;
        let [mut hours, mut high_hours] = [(); 2].map(|()| Field::filled(own, f32::NAN));
        for (index, column) in own.columns().enumerate() {
            if !skyline.is_built(column) && mapped.is_on_the_map(column.as_dvec2() + 0.5) {
                hours.values[index] = day.hours(lit.ground.get(column).unwrap_or(0));
                high_hours.values[index] = day.hours(lit.high.get(column).unwrap_or(0));
            }
            if column.x == first.x {
                budget.spend(8 * size.x as usize).await;
            }
        }
        let (open_land, [spaces, private_gardens]) =
            spaces::find(&mapped, [&hours, &high_hours], &terrain, &layout, budget).await;
        let buildings = probes.results(&lit.floors, day, town.scenario().parameters().dwelling_area, budget).await;
        Self { hours, high_hours, mapped, buildings, spaces, private_gardens, open_land }
    }

    /// All the hours of a column, and those from above 10°.
    fn hours_at(&self, column: IVec2) -> Option<[f32; 2]> {
        Some([self.hours.get(column)?, self.high_hours.get(column)?])
    }

    /// The share of its homes that lie so near the edge of a real town's data that buildings beyond it could shade them.
    pub fn edge_share(&self) -> f64 {
        /// In metres. A block of five floors hides the sun up to 10° from there.
        const NEAR: f64 = 100.0;
        let near = self.buildings.iter().filter(|it| self.mapped.distance_to_the_edge(it.lot.middle) < NEAR);
        (near.map(|it| it.homes).sum::<f64>() + 0.0) / self.buildings.iter().map(|it| it.homes).sum::<f64>()
    }

    /// What figures are read from.
    pub fn summary(&self) -> SunSummary {
        let sum = |of: fn(&SunlitBuilding) -> f64| self.buildings.iter().map(of).sum::<f64>();
        SunSummary {
            open_land: self.open_land,
            facade_share: sum(|it| it.sunny_wall_area) / sum(|it| it.wall_area),
            homes_share: sum(|it| it.sunny_homes) / sum(|it| it.homes),
        }
    }
}

/// With as much of the margin on each side as light comes through.
fn surroundings(own: Window, suns: &[DVec3]) -> Window {
    /// Metres by which a building of the area may stand out of it.
    const OVERHANG: i32 = 100;
    let ways = suns.iter().map(|sun| sun.xz() / sun.xz().abs().max_element().max(1e-9) * f64::from(MARGIN));
    let [before, after] = [-1.0, 1.0].map(|side| ways.clone().map(|way| way * side).fold(DVec2::ZERO, DVec2::max));
    let [before, after] = [before, after].map(|margin| margin.ceil().as_ivec2().max(IVec2::splat(OVERHANG)));
    Window { first: own.first - before, size: own.size + before + after }
}

/// A share is NaN where there is nothing to take it of.
#[derive(Clone, Copy, Debug)]
pub struct SunSummary {
    /// All the unbuilt land.
    pub open_land: Exposure,
    /// The share of the walls in the open that get [`Sunlight::WINDOW_HOURS`].
    pub facade_share: f64,
    /// The share of dwellings on a floor whose best wall gets as much.
    pub homes_share: f64,
}

/// One colour of a map of sun.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SunBand {
    /// The fewest hours in it.
    pub hours: f32,
    /// For a legend.
    pub label: &'static str,
    /// As sRGB. Each band is lighter than the one before, so that they read without colour too.
    pub colour: [u8; 3],
}

impl SunBand {
    /// From the deepest shade on.
    pub const ALL: &[Self] = &[
        Self { hours: 0.0, label: "under 1 h", colour: [34, 38, 96] },
        Self { hours: 1.0, label: "1 to 2", colour: [62, 92, 168] },
        Self { hours: 2.0, label: "2 to 4", colour: [166, 122, 150] },
        Self { hours: 4.0, label: "4 to 6", colour: [232, 152, 88] },
        Self { hours: 6.0, label: "6 to 8", colour: [250, 202, 86] },
        Self { hours: 8.0, label: "8 or more", colour: [255, 243, 176] },
    ];

    /// The band of some hours, unless they are NaN.
    pub fn of(hours: f32) -> Option<Self> {
        Self::ALL.iter().rev().find(|band| band.hours <= hours).copied()
    }
}
