//! The daylight and the probable sunlight at every window of an area, today and with a proposal.

mod light;
mod loss;
mod probable_sun;
mod surroundings;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use borough_space::Bounds;
use borough_space::work::{Budget, each, finish, map};
use borough_town::daylight::{ADVISED_VSC, SLICES, Window};
use borough_town::land::Land;
use borough_town::layout::Lot;
use borough_town::planning::Town;
use borough_town::scenario::Area;
use glam::{DVec2, DVec3, Vec3Swizzles};
pub use light::{DaylightBand, Light, LightChange};
pub use loss::{DarkenedBuilding, DaylightLoss};
use probable_sun::ProbableSun;
use rustc_hash::FxHashMap;
pub use surroundings::Surroundings;

use crate::mapped_area::MappedArea;

/// What a reader must know of the windows of a real town.
pub const ASSUMED_WINDOWS: &str =
    "The windows of real buildings are assumed from their floors and the lengths of their walls, and are not surveyed.";

pub struct Daylight {
    /// The part of the area that its figures are of.
    pub mapped: MappedArea,
    /// Those whose lots have their middles in the area.
    pub buildings: Vec<LitBuilding>,
    area: Area,
    surroundings: Arc<Surroundings>,
    /// Those of today, if it is of a proposal.
    former: Option<Arc<Surroundings>>,
    sun: Arc<ProbableSun>,
}

pub struct LitBuilding {
    pub lot: Arc<Lot>,
    pub windows: Arc<[Window]>,
    /// One for each window.
    pub lights: Vec<Light>,
    /// Those of today, if it stays in a proposal. Otherwise there are none.
    pub former: Vec<Light>,
}

impl LitBuilding {
    /// One for each window if it stays in a proposal, and otherwise none.
    pub fn changes(&self) -> impl Iterator<Item = LightChange> {
        self.former.iter().zip(&self.lights).map(|(&before, &after)| LightChange { before, after })
    }
}

/// For each slice of a window's view, from the left: the bands in which the sky shows, as bits from the horizon up.
pub type SkyView = [u128; SLICES];

impl Daylight {
    /// `area` should be no wider than [`Terrain::WIDEST`](crate::model::Terrain::WIDEST).
    pub fn of(town: &mut Town, area: &Area, threads: usize) -> Self {
        finish(async |budget| Self::budgeted(town, area, threads, budget).await)
    }

    pub async fn budgeted(town: &mut Town, area: &Area, threads: usize, budget: &Budget) -> Self {
        let surroundings = Surroundings::of(town, area.bounds(), threads, budget).await.into();
        let mapped = MappedArea::of(town.scenario(), area);
        let sun = ProbableSun::of(town.scenario()).into();
        let mut daylight = Self { mapped, buildings: Vec::new(), area: area.clone(), surroundings, former: None, sun };
        let land = town.land();
        let light = async |lot: &Arc<Lot>, budget: &Budget| daylight.lit_anew(lot, land, budget).await;
        daylight.buildings = each(daylight.own_lots(), threads, budget, light).await;
        daylight
    }

    /// The same area in another town. A building that stays keeps today's windows, and those are looked out of again only
    /// toward what has changed.
    pub async fn changed_to(&self, town: &mut Town, threads: usize, budget: &Budget) -> Self {
        let (surroundings, changed) = self.surroundings.changed_to(town, threads, budget).await;
        let mut proposal = Self {
            mapped: MappedArea::of(town.scenario(), &self.area),
            buildings: Vec::new(),
            area: self.area.clone(),
            surroundings: surroundings.into(),
            former: Some(self.surroundings.clone()),
            sun: self.sun.clone(),
        };
        let today: FxHashMap<u64, &LitBuilding> = self.buildings.iter().map(|it| (it.lot.id, it)).collect();
        let land = town.land();
        let light = async |lot: &Arc<Lot>, budget: &Budget| match today
            .get(&lot.id)
            .filter(|old| old.lot.has_the_building_of(lot))
        {
            Some(old) => LitBuilding { lot: lot.clone(), ..proposal.lit_again(old, self, &changed, budget).await },
            None => proposal.lit_anew(lot, land, budget).await,
        };
        proposal.buildings = each(proposal.own_lots(), threads, budget, light).await;
        proposal
    }

    /// That of a town, beside the same town without what is drawn on it if anything is.
    pub fn beside_today(town: &mut Town, area: &Area, threads: usize) -> Self {
        if !town.scenario().is_drawn_on() {
            return Self::of(town, area, threads);
        }
        let today = Self::of(&mut Town::new(town.scenario().without_its_drawing()), area, threads);
        finish(async |budget| today.changed_to(town, threads, budget).await)
    }

    fn own_lots(&self) -> Vec<&Arc<Lot>> {
        self.surroundings.obstructions.buildings.lots.iter().filter(|lot| self.mapped.counts(lot)).collect()
    }

    async fn lit_anew(&self, lot: &Arc<Lot>, land: &Land, budget: &Budget) -> LitBuilding {
        let obstructions = &self.surroundings.obstructions;
        let windows = obstructions.open_windows_of(lot, land);
        let mut lights = Vec::new();
        budget.spend(40_000).await;
        for stack in Window::stacks(&windows) {
            let mut window_view = obstructions.view_from(stack);
            let first = lights.len();
            lights.resize(first + stack.len(), Light::dark(self.sun.is_faced_by(stack[0].outward)));
            for slice in 0..SLICES {
                Light::add(&mut lights[first..], &mut window_view, slice, &self.sun, 1);
            }
            budget.spend(30_000).await;
        }
        LitBuilding { lot: lot.clone(), windows: windows.into(), lights, former: Vec::new() }
    }

    async fn lit_again(&self, old: &LitBuilding, today: &Self, changed: &[Bounds], budget: &Budget) -> LitBuilding {
        let mut lights = old.lights.clone();
        let mut first = 0;
        for stack in Window::stacks(&old.windows) {
            let own = &mut lights[first..][..stack.len()];
            let mut after = self.surroundings.obstructions.view_from(stack);
            first += stack.len();
            let mut is_changed = [false; SLICES];
            for slices in changed.iter().map(|&place| after.slices_toward(place)).filter(|it| !it.is_empty()) {
                is_changed[slices].fill(true);
            }
            let count = is_changed.iter().filter(|&&it| it).count();
            if 2 * count > SLICES {
                own.fill(Light::dark(self.sun.is_faced_by(stack[0].outward)));
                for slice in 0..SLICES {
                    Light::add(own, &mut after, slice, &self.sun, 1);
                }
            } else if count > 0 {
                let mut before = today.surroundings.obstructions.view_from(stack);
                for slice in (0..SLICES).filter(|&slice| is_changed[slice]) {
                    Light::add(own, &mut before, slice, &self.sun, -1);
                    Light::add(own, &mut after, slice, &self.sun, 1);
                }
            }
            budget.spend(1000 + 600 * count).await;
        }
        LitBuilding { lot: old.lot.clone(), windows: old.windows.clone(), lights, former: old.lights.clone() }
    }

    /// Whether it has today's light beside its own.
    pub fn is_of_a_proposal(&self) -> bool {
        self.former.is_some()
    }

    /// The sky that a window sees today, and with the proposal if there is one.
    pub fn sky_from(&self, window: &Window) -> [SkyView; 2] {
        [self.former.as_ref().unwrap_or(&self.surroundings), &self.surroundings].map(|surroundings| {
            let mut window_view = surroundings.obstructions.window_view([window.middle], window.outward);
            std::array::from_fn(|slice| window_view.look(slice)[0].open_bands())
        })
    }

    pub fn summary(&self) -> DaylightSummary {
        DaylightSummary::of(self.buildings.iter().flat_map(|it| &it.lights).map(|light| light.vsc()))
    }
}

/// The vertical sky component in per cent at some points, each with the unit vector that its wall faces along.
pub fn vsc_at(town: &mut Town, points: &[(DVec3, DVec2)], threads: usize) -> Vec<f64> {
    let own = Bounds::of(&points.iter().map(|(point, _)| point.xz()).collect::<Vec<DVec2>>());
    let surroundings = finish(async |budget| Surroundings::of(town, own, threads, budget).await);
    let vsc = |&(point, outward): &(DVec3, DVec2)| surroundings.obstructions.window_view([point], outward).vscs()[0];
    map(points.chunks(64), threads, |points| points.iter().map(vsc).collect::<Vec<f64>>()).concat()
}

/// The means are NaN where there is no window.
#[derive(Clone, Copy, Debug)]
pub struct DaylightSummary {
    pub windows: usize,
    /// In per cent.
    pub vsc_mean: f64,
    /// The share of the windows that have 27% or more.
    pub vsc_27_share: f64,
}

impl DaylightSummary {
    /// From each window's vertical sky component.
    pub fn of(vscs: impl Iterator<Item = f64> + Clone) -> Self {
        let windows = vscs.clone().count();
        let bright = vscs.clone().filter(|&vsc| vsc >= ADVISED_VSC).count();
        Self { windows, vsc_mean: vscs.sum::<f64>() / windows as f64, vsc_27_share: bright as f64 / windows as f64 }
    }
}
