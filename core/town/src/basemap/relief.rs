//! A town's land, and how it gives way to the endless land around it.

use borough_space::{Bounds, Lattice, Window, lerp, smoothstep};
use glam::{DVec2, IVec2};
use serde::{Deserialize, Serialize};

/// Metres between a town's heights. It is the land's own lattice, so that blocks follow them exactly.
pub const SPACING: f64 = 4.0;
/// Steps of height in a metre.
pub(crate) const HEIGHT_STEPS: i32 = 16;
/// The y of a basemap's sea, which is that of the generated one by default.
pub(crate) const SEA_LEVEL: i32 = 60;
/// Metres between the heights of the surroundings, and how many of them lie beyond each side of the town.
const COARSE: f64 = 32.0;
const RINGS: i32 = 80;
/// The distances from the town, in metres, between which the generated land takes over: from land, and from sea.
const LAND_FADE: [f64; 2] = [100.0, 2200.0];
const SEA_FADE: [f64; 2] = [2500.0, 7000.0];

pub(crate) struct Relief {
    town: Lattice<i16>,
    /// The town's rim, carried outward and ever more blurred, so that its hills and its coast go on.
    surroundings: Lattice<f32>,
    /// Altitudes in metres.
    pub(super) survey: Option<Lattice<f32>>,
}

impl Relief {
    /// Metres from the town beyond which it changes nothing.
    pub const REACH: f64 = SEA_FADE[1];

    pub(super) fn new(heights: &Grid, survey: Option<&Grid>) -> Self {
        let town = heights.lattice(SPACING, |steps| steps as i16);
        let survey = survey.map(|grid| grid.lattice(SPACING, |steps| steps as f32 / HEIGHT_STEPS as f32));
        let Bounds { min, max } = town.bounds();
        let inner = Window::over(Bounds::new(min / COARSE, max / COARSE));
        let window = inner.grown(RINGS);
        let mut values = vec![0.0; window.len()];
        let slot = |at: IVec2| window.index(at).unwrap_or_default();
        for at in inner.columns() {
            values[slot(at)] = height_in(&town, at.as_dvec2() * COARSE) as f32;
        }
        for ring in 1..=RINGS {
            let known = inner.grown(ring - 1);
            let (first, last) = (known.first, known.first + known.size - 1);
            let across = (first.x - 1..=last.x + 1).flat_map(|x| [first.y - 1, last.y + 1].map(|z| IVec2::new(x, z)));
            let down = (first.y..=last.y).flat_map(|z| [first.x - 1, last.x + 1].map(|x| IVec2::new(x, z)));
            for at in across.chain(down) {
                let sideways = if (first.y..=last.y).contains(&at.y) { IVec2::Y } else { IVec2::X };
                let nearest = (-2..=2).map(|steps| values[slot((at + sideways * steps).clamp(first, last))]);
                values[slot(at)] = nearest.sum::<f32>() / 5.0;
            }
        }
        Self { town, survey, surroundings: Lattice::new(window, COARSE, values) }
    }

    /// The ground whose heights are the town's own.
    pub fn bounds(&self) -> Bounds {
        self.town.bounds()
    }

    /// The town's own height, at a point within its bounds.
    #[inline]
    pub fn height(&self, point: DVec2) -> f64 {
        height_in(&self.town, point)
    }

    /// The height that the town would give a point outside it, and the share that the generated land has there.
    pub fn beyond(&self, point: DVec2) -> (f64, f64) {
        let distance = self.bounds().distance_to(point);
        let blurred = self.surroundings.at(point, |&height| height.into());
        let height = lerp(self.height(point), blurred, smoothstep(0.0, 3.0 * COARSE, distance));
        let sea = f64::from(SEA_LEVEL);
        let [from_land, from_sea] = [LAND_FADE, SEA_FADE].map(|[near, far]| smoothstep(near, far, distance));
        (height, lerp(from_sea, from_land, smoothstep(sea - 4.0, sea + 2.0, blurred)))
    }
}

#[inline]
fn height_in(town: &Lattice<i16>, point: DVec2) -> f64 {
    town.at(point, |&steps| steps.into()) / f64::from(HEIGHT_STEPS)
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
