//! A town's land: as it is built, and as it was surveyed.

use std::sync::OnceLock;

use borough_space::{Bounds, Lattice, Window};
use glam::DVec2;
use serde::{Deserialize, Serialize};

/// Metres between a town's heights. It is the land's own lattice, so that blocks follow them exactly.
pub const SPACING: f64 = 4.0;
/// Steps of height in a metre.
pub(crate) const HEIGHT_STEPS: i32 = 16;
/// The same two for the land around the town.
pub(crate) const DISTANT_SPACING: f64 = 32.0;
pub(crate) const DISTANT_STEPS: i32 = 2;
/// The y of a basemap's sea, which is that of the generated one by default.
pub(crate) const SEA_LEVEL: i32 = 60;

/// The heights as they were read.
#[derive(Serialize, Deserialize)]
pub(crate) struct Survey {
    /// The altitudes of the town's bare land.
    pub(crate) altitudes: Grid,
    /// How much higher the true land lies than the built one, which has to be walkable and fit into the world. `None` if
    /// they are the same.
    pub(crate) lift: Option<Grid>,
    /// The altitudes of the town and of all around it that the files held.
    pub(crate) distant: Grid,
}

impl Survey {
    pub(super) fn is_sound(&self) -> bool {
        [&self.altitudes, &self.distant].into_iter().chain(&self.lift).all(Grid::is_sound)
    }
}

pub(crate) struct Relief {
    town: Lattice<i16>,
    altitudes: Option<Lattice<f32>>,
    lift: Option<Lattice<f32>>,
    /// As y, which may lie past the top or the bottom of the world.
    pub(super) distant: Option<Lattice<f32>>,
    /// Whether the town has a coast.
    pub(super) has_sea: bool,
    /// For each kind of surroundings, their heights as far as they follow the town's. They are made when first asked for.
    pub(super) surroundings: [OnceLock<Lattice<f32>>; 2],
}

impl Relief {
    pub(super) fn new(heights: &Grid, survey: Option<&Survey>, datum: i32) -> Self {
        let town = heights.lattice(SPACING, |steps| steps as i16);
        let in_metres = |grid: &Grid| grid.lattice(SPACING, |steps| steps as f32 / HEIGHT_STEPS as f32);
        let as_y = |steps: i32| steps as f32 / DISTANT_STEPS as f32 - datum as f32;
        Self {
            has_sea: datum == -SEA_LEVEL
                && town.values.iter().any(|&steps| i32::from(steps) < SEA_LEVEL * HEIGHT_STEPS),
            altitudes: survey.map(|survey| in_metres(&survey.altitudes)),
            lift: survey.and_then(|survey| survey.lift.as_ref()).map(in_metres),
            distant: survey.map(|survey| survey.distant.lattice(DISTANT_SPACING, as_y)),
            surroundings: Default::default(),
            town,
        }
    }

    /// The ground whose heights are the town's own.
    pub fn bounds(&self) -> Bounds {
        self.town.bounds()
    }

    /// The town's own height as it is built, at a point within its bounds; outside them, that of its rim.
    #[inline]
    pub fn height(&self, point: DVec2) -> f64 {
        self.town.at(point, |&steps| steps.into()) / f64::from(HEIGHT_STEPS)
    }

    /// How much higher the true land lies than that.
    #[inline]
    pub fn lift(&self, point: DVec2) -> f64 {
        self.lift.as_ref().map_or(0.0, |lift| lift.at(point, |&metres| metres.into()))
    }

    /// The true height as y, wherever the town or its survey says what that is.
    pub fn true_height(&self, point: DVec2) -> Option<f64> {
        if self.bounds().contains(point) {
            return Some(self.height(point) + self.lift(point));
        }
        let distant = self.distant.as_ref().filter(|distant| distant.bounds().contains(point))?;
        Some(distant.at(point, |&y| y.into()))
    }

    pub fn highest(&self) -> Option<f64> {
        self.distant.as_ref()?.values.iter().copied().reduce(f32::max).map(f64::from)
    }

    pub(super) fn surveyed_altitude(&self, point: DVec2) -> Option<f64> {
        let altitudes = self.altitudes.as_ref().filter(|altitudes| altitudes.bounds().contains(point))?;
        Some(altitudes.at(point, |&altitude| altitude.into()))
    }

    /// Water lies lower than its banks even in a level town, so only what is higher tells.
    pub(super) fn is_level(&self) -> bool {
        let banks = (SEA_LEVEL + 2) * HEIGHT_STEPS;
        self.altitudes.is_none() && self.town.values.iter().all(|&steps| i32::from(steps) <= banks)
    }
}

/// Whole numbers on a lattice, each as a step from the last.
#[derive(Serialize, Deserialize)]
pub struct Grid {
    window: Window,
    steps: Vec<i32>,
}

impl Grid {
    #[cfg(feature = "import")]
    pub fn new(window: Window, values: impl Iterator<Item = i32>) -> Self {
        let mut last = 0;
        Self { window, steps: values.map(|value| value - std::mem::replace(&mut last, value)).collect() }
    }

    pub(super) fn lattice<T>(&self, spacing: f64, value: impl Fn(i32) -> T) -> Lattice<T> {
        let sums = self.steps.iter().scan(0, |sum: &mut i32, &step| {
            *sum = sum.wrapping_add(step);
            Some(value(*sum))
        });
        Lattice::new(self.window, spacing, sums.collect())
    }

    pub(super) fn is_sound(&self) -> bool {
        self.window.size.min_element() >= 2 && self.window.len() == self.steps.len()
    }
}
