//! Height, water and biome at any point, from octaves of noise, or from a real town's heights that blend into them.

mod octaves;
mod perlin;
mod sun;
#[cfg(test)]
mod tests;

use std::cell::LazyCell;
use std::sync::Arc;

use borough_space::work::Budget;
use borough_space::{Bounds, Lattice, Purpose, lerp, smoothstep};
use glam::DVec2;
use octaves::Octaves;
pub use perlin::BATCH;
pub use sun::Moment;

use crate::basemap::{Basemap, COARSE_SPACING, OuterLand, Relief};
use crate::layout::{Material, Street};
use crate::scenario::{Scenario, Surroundings};

/// The height of land without relief.
const LEVEL: f64 = 64.0;
/// Land bends over to stay under this, which leaves room for a tree below the top of the world.
const HIGHEST: f64 = 236.0;
/// Blocks follow the land at the corners of a lattice this wide, in metres, and run straight between them.
pub const LATTICE: f64 = 4.0;
/// The wavelengths of the fields that are larger than any hill, in metres.
const CONTINENT: f64 = 6000.0;
const RANGE: f64 = 4200.0;
const RIDGE: f64 = 700.0;
const RIVER: f64 = 2600.0;
/// The wavelength of woods and clearings, in metres.
const WOOD: f64 = 260.0;

/// The climate of a place, which decides its ground, plants and building materials.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Biome {
    /// Sand, cacti and scrub.
    Desert,
    /// Grass, broadleaved trees and flowers.
    #[default]
    Plains,
    /// Snow and spruces.
    Taiga,
}

impl Biome {
    /// `desert`, `plains` or `taiga`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Desert => "desert",
            Self::Plains => "plains",
            Self::Taiga => "taiga",
        }
    }
}

/// The land's fields at one point.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub height: f64,
    /// The height without mountains, which streets are graded to, so that a range does not lift a town beside it.
    pub(crate) lowland: f64,
    pub warmth: f64,
}

/// The land before anything is built on it.
#[derive(Clone)]
pub struct Land {
    hills: Octaves,
    continents: Octaves,
    ranges: Octaves,
    ridges: Octaves,
    rivers: Octaves,
    climate: Octaves,
    woods: Octaves,
    relief: f64,
    mountain_ratio: f64,
    river_width: f64,
    sea_level: f64,
    taiga_below: f64,
    desert_above: f64,
    basemap: Option<Arc<Basemap>>,
    surroundings: Surroundings,
}

impl Land {
    pub fn new(scenario: &Scenario) -> Self {
        let p = &scenario.parameters;
        let field =
            |purpose, wavelength, count| Octaves::new(scenario.seed_bits(), purpose, p.noise, wavelength, count);
        Self {
            hills: field(Purpose::Hills, p.wavelength, p.octaves),
            continents: field(Purpose::Continents, CONTINENT, 2),
            ranges: field(Purpose::Ranges, RANGE, 1),
            ridges: field(Purpose::Ridges, RIDGE, 4),
            rivers: field(Purpose::Rivers, RIVER, 2),
            climate: field(Purpose::Climate, p.biome_size, 2),
            woods: field(Purpose::Woods, WOOD, 2),
            relief: p.relief,
            mountain_ratio: p.mountain_ratio,
            river_width: p.river_width,
            sea_level: p.sea_level.into(),
            taiga_below: p.taiga_below,
            desert_above: p.desert_above,
            basemap: scenario.basemap().cloned(),
            surroundings: p.surroundings,
        }
    }

    /// The height of the ground, or of the bed under water, at (x, z).
    pub fn height(&self, point: DVec2) -> f64 {
        self.sample(point).height
    }

    /// The height and the biome at (x, z).
    pub fn height_and_biome(&self, point: DVec2) -> (f64, Biome) {
        let sample = self.sample(point);
        (sample.height, self.biome_of(sample.warmth))
    }

    /// The height of all open water.
    pub fn sea_level(&self) -> f64 {
        self.sea_level
    }

    /// Whether ground of this height lies under water, once it is rounded to blocks.
    pub fn is_flooded(&self, height: f64) -> bool {
        height < self.sea_level - 0.5
    }

    /// One octave of the hills at (x, z), counted from 0, within about ±1. `None` past the last.
    pub fn octave(&self, index: usize, point: DVec2) -> Option<f64> {
        self.hills.octave(index, point)
    }

    /// The weighted sum of the hills' octaves at (x, z), within about ±1.
    pub fn octave_sum(&self, point: DVec2) -> f64 {
        self.hills.at(point)
    }

    pub(crate) fn biome_of(&self, warmth: f64) -> Biome {
        if warmth > self.desert_above {
            Biome::Desert
        } else if warmth < self.taiga_below {
            Biome::Taiga
        } else {
            Biome::Plains
        }
    }

    /// Whether a shore has sand. Near the taiga it has gravel, so that sand never meets snow.
    pub(crate) fn has_sandy_shore(&self, warmth: f64) -> bool {
        warmth > self.taiga_below + 0.05
    }

    /// From 0 in a clearing to 1 deep in a wood.
    pub fn woodedness(&self, point: DVec2) -> f64 {
        woodedness(self.woods.at(point))
    }

    /// The same at up to [`BATCH`] points, and quicker the nearer each is to the last.
    pub(crate) fn woodedness_along(&self, points: &[DVec2]) -> [f64; BATCH] {
        self.woods.along(points).map(woodedness)
    }

    /// The units of work in one [`Land::sample`].
    pub(crate) fn sample_cost(&self) -> usize {
        15 * (self.hills.count() + 9)
    }

    pub fn sample(&self, point: DVec2) -> Sample {
        match self.relief().filter(|relief| relief.bounds().contains(point)) {
            Some(relief) => self.temperate(relief.height(point)),
            None if self.is_off_the_map(point) => self.near_a_town(point, self.temperate(0.0)),
            None => {
                let fields = self.fields().map(|field| field.at(point));
                self.near_a_town(point, self.shape(point, fields, || self.ridges.at(point)))
            }
        }
    }

    /// [`Land::sample`] at each corner of a lattice over `bounds`.
    pub async fn lattice(&self, bounds: Bounds, spacing: f64, budget: &Budget) -> Lattice<Sample> {
        if let Some(town) = self.basemap.as_ref().filter(|_| spacing % COARSE_SPACING != 0.0) {
            town.load_heights(bounds.grown(spacing), budget).await;
        }
        let reach = Relief::REACHES[usize::from(self.surroundings == Surroundings::Plain)];
        let row = |points: &[DVec2], samples: &mut Vec<Sample>| {
            if self.relief().is_some_and(|relief| relief.bounds().grown(reach).touches(bounds)) {
                return samples.extend(points.iter().map(|&point| self.sample(point)));
            }
            for points in points.chunks(BATCH) {
                let fields = self.fields().map(|field| field.along(points));
                let ridges = LazyCell::new(|| self.ridges.along(points));
                for (i, &point) in points.iter().enumerate() {
                    samples.push(self.shape(point, fields.each_ref().map(|it| it[i]), || ridges[i]));
                }
            }
        };
        Lattice::sample(bounds, spacing, self.sample_cost(), row, budget).await
    }

    /// Whether (x, z) lies on a real town's own ground, where a layout says what is water.
    pub fn is_surveyed(&self, point: DVec2) -> bool {
        self.relief().is_some_and(|relief| relief.bounds().contains(point))
    }

    /// Whether a real town's buildings crowd at (x, z).
    pub fn is_built_up(&self, point: DVec2) -> bool {
        /// The percentage of the ground that even a suburb's houses cover.
        const SUBURBAN: f64 = 8.0;
        let backdrop = self.basemap.as_ref().map(|basemap| &basemap.backdrop);
        backdrop.is_some_and(|it| it.bounds.contains(point) && it.crowding_at(point) >= SUBURBAN)
    }

    /// What covers the plain around a real town. It is bare, so that nobody takes it for the map.
    pub const OFF_THE_MAP: Material = Material::SagePlaster;

    /// Whether (x, z) lies on the plain around a real town, where nothing is mapped and nothing is generated.
    pub fn is_off_the_map(&self, point: DVec2) -> bool {
        let is_around = |town: &Basemap| {
            !town.location.mapped_bounds().contains(point)
                && town.relief.bounds().distance_to(point) < Relief::PLAIN_REACH
        };
        self.surroundings == Surroundings::Plain && self.basemap.as_deref().is_some_and(is_around)
    }

    /// How much higher a real town's true land lies at (x, z) than the land that is built, which has to be walkable and
    /// fit into the world.
    pub fn lift(&self, point: DVec2) -> f64 {
        self.relief().map_or(0.0, |relief| relief.lift(point))
    }

    /// The true height of a street's centre line at `along` metres. `None` where it is not built.
    pub fn height_of(&self, street: &Street, along: f64) -> Option<f64> {
        let point = street.line().at(along).0;
        let lift = if street.structure.is_off_the_ground() {
            lerp(
                self.lift(street.end_points()[0]),
                self.lift(street.end_points()[1]),
                along / street.length().max(0.01),
            )
        } else {
            self.lift(point)
        };
        Some(street.height_beside(along, point, |point| self.height(point))? + lift)
    }

    /// Whether `bounds` reaches into a real town. A study or an export of that ground then holds nothing that is generated.
    pub fn is_real_near(&self, bounds: Bounds) -> bool {
        self.relief().is_some_and(|relief| relief.bounds().touches(bounds))
    }

    /// The greatest true height in or around a real town that was imported with heights.
    pub fn highest_surveyed(&self) -> Option<f64> {
        self.relief()?.highest()
    }

    /// The true height at (x, z) in a real town or around it, if its data gives one.
    pub fn surveyed_height(&self, point: DVec2) -> Option<f64> {
        self.relief()?.true_height(point)
    }

    /// Whether `bounds` comes within `margin` metres of a real town, or of the plain around it.
    pub(crate) fn is_near_a_town(&self, bounds: Bounds, margin: f64) -> bool {
        let plain = if self.surroundings == Surroundings::Plain { Relief::PLAIN_REACH } else { 0.0 };
        self.relief().is_some_and(|relief| relief.bounds().grown(plain + margin).touches(bounds))
    }

    fn relief(&self) -> Option<&Relief> {
        self.basemap.as_ref().map(|basemap| &basemap.relief)
    }

    /// A real town lies in the plains, whatever the noise would put there.
    fn temperate(&self, height: f64) -> Sample {
        Sample { height, lowland: height, warmth: self.taiga_below.midpoint(self.desert_above) }
    }

    fn near_a_town(&self, point: DVec2, wild: Sample) -> Sample {
        let Some(relief) = self.relief() else { return wild };
        let OuterLand { height, wild_land, wild_climate } = match self.surroundings {
            Surroundings::Wild => relief.among_the_wild(point),
            Surroundings::Plain => relief.on_a_plain(point),
        };
        let town = self.temperate(height);
        Sample {
            height: lerp(town.height, wild.height, wild_land),
            lowland: lerp(town.lowland, wild.lowland, wild_land),
            warmth: lerp(town.warmth, wild.warmth, wild_climate),
        }
    }

    fn fields(&self) -> [&Octaves; 5] {
        [&self.hills, &self.continents, &self.ranges, &self.rivers, &self.climate]
    }

    /// `ridges` is asked only in the mountains.
    #[inline]
    fn shape(&self, point: DVec2, fields: [f64; 5], ridges: impl Fn() -> f64) -> Sample {
        let [hills, continents, ranges, rivers, climate] = fields;
        // The first city needs room: around the origin the sea and the mountains give way, and nearer still the rivers.
        // Its climate is milder too, so that most seeds start among grass and trees.
        let from_origin = point.length();
        let within =
            |near: f64, far: f64| if from_origin < far { 1.0 - smoothstep(near, far, from_origin) } else { 0.0 };
        let home = within(500.0, 2200.0);
        let doorstep = within(110.0, 420.0);

        let continent = (0.3 + 1.1 * continents).min(0.36);
        let continent = lerp(continent, continent.max(0.28), home);
        let range = smoothstep(0.12, 0.62, ranges) * smoothstep(-0.1, 0.3, continent) * (1.0 - home);

        let hilly = LEVEL + self.relief * (0.36 * hills + continent);
        let lowland = lerp(self.valley(rivers, hilly, hills), hilly, smoothstep(0.0, 0.4, range));
        let lowland = lerp(lowland, lowland.max(self.sea_level + 3.0), doorstep).max(4.0);
        let mut height = lowland;
        if range > 0.0 {
            let crest = (1.0 - ridges().abs()).max(0.0);
            height += self.relief * self.mountain_ratio * range * (0.15 + 0.85 * crest * crest);
        }
        // Mountains are cold by their range, not by their height, so that no cliff can put taiga beside desert.
        let warmth = (0.75 - 0.5 * home) * climate + 0.04 * hills - 0.45 * range * (self.relief / 40.0).min(1.0);
        Sample { height: under_the_ceiling(height), lowland: under_the_ceiling(lowland), warmth }
    }

    /// Lowers `height` to a river's bed along the lines where the river field is zero, with a valley on both sides.
    fn valley(&self, rivers: f64, height: f64, hills: f64) -> f64 {
        let bank = self.sea_level - 0.5;
        if self.river_width == 0.0 || height <= bank {
            return height;
        }
        // The field changes by about 1.6 over one wavelength, and the hills make the river wander.
        let from_bank = (rivers + 0.03 * hills).abs() * RIVER / 1.6 - self.river_width / 2.0;
        let carved = if from_bank < 0.0 {
            bank + (from_bank * 0.4).max(-4.0)
        } else {
            // A deeper valley is wider too, so that a town can still climb its sides.
            let share = (from_bank / (120.0 + 22.0 * (height - bank))).min(1.0);
            lerp(bank + (from_bank * 0.25).min(1.0).min(height - bank), height, share * (2.0 - share))
        };
        // Level land has no rivers, and they deepen with the first metres of relief.
        lerp(height, carved, (self.relief / 8.0).min(1.0))
    }
}

fn woodedness(woods: f64) -> f64 {
    smoothstep(-0.05, 0.45, woods)
}

fn under_the_ceiling(height: f64) -> f64 {
    const BEND: f64 = 50.0;
    let excess = height - (HIGHEST - BEND);
    if excess <= 0.0 { height } else { HIGHEST - BEND * BEND / (BEND + excess) }
}
