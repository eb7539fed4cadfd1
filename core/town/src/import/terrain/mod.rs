//! The town's land: one field of heights that streets, squares and doorsteps all lie on, so that they meet wherever they
//! touch. Only ramps, bridges and tunnels have heights of their own.

mod levels;
mod roofs;
mod streets;
mod survey;
mod waters;

use borough_space::document::InputError;
use borough_space::half_blocks;
use glam::{DVec2, IVec2};
use waters::Waters;

use super::Findings;
use super::elevation::Tile;
use super::extent::Extent;
use super::field::Field;
use super::town::MappedTown;
use crate::basemap::{Grid, HEIGHT_STEPS, SEA_LEVEL, SPACING, Survey};

/// The y of a level town, and of any town's lowest land: a quay's height above the sea.
const LOWEST_LAND: f32 = SEA_LEVEL as f32 + 2.0;
/// Land above the first height is pressed together, where it would otherwise pass the second.
const PRESSED_FROM: f32 = 330.0;
const HIGHEST_LAND: f32 = 480.0;

pub(super) struct Terrain {
    /// As y.
    pub(super) heights: Field<f32>,
    /// The altitude of y = 0.
    pub(super) datum: i32,
    pub(super) survey: Option<Survey>,
    /// The corners that streets and buildings rest on.
    settled: Vec<bool>,
    waters: Waters,
}

impl Terrain {
    /// Also gives the town's waters and ways their levels.
    pub(super) fn new(
        town: &mut MappedTown,
        tiles: &[Tile],
        extent: &Extent,
        findings: &mut Findings,
    ) -> Result<Self, InputError> {
        let mut heights = Field::over(town.bounds, SPACING, 0.0);
        let (waters, settled) = (Waters::of(town, &heights, extent.bounds), streets::settled(town, &heights));
        let datum = if tiles.is_empty() {
            -LOWEST_LAND as i32
        } else {
            survey::read(&mut heights, tiles, town, &waters, extent, findings)?;
            datum_of(&heights, &waters)
        };
        let altitudes = heights.clone();
        heights.values.iter_mut().for_each(|height| *height = (*height - datum as f32).max(LOWEST_LAND));
        // All that is done to the land only for the sake of blocks is noted, so that studies can undo it.
        let mut lift = heights.clone();
        press_under_the_ceiling(&mut heights, datum, findings);
        lift.values.iter_mut().zip(&heights.values).for_each(|(lift, built)| *lift -= built);
        let mut terrain = Self { heights, datum, survey: None, settled, waters };
        terrain.waters.set_levels(
            &mut town.grounds,
            &terrain.heights,
            if tiles.is_empty() { SEA_LEVEL } else { -datum },
        );
        let is_coarse = tiles.first().is_some_and(|tile| tile.grain > survey::FINE);
        let banks = terrain.waters.shape_shores(&mut terrain.heights, is_coarse);
        if !tiles.is_empty() {
            streets::level_across(&mut terrain.heights, &town.ways);
            let steep = terrain.heights.values.clone();
            streets::limit_slopes(&mut terrain.heights, &terrain.settled, &banks);
            for ((lift, steep), built) in lift.values.iter_mut().zip(steep).zip(&terrain.heights.values) {
                *lift += steep - built;
            }
            terrain.survey = Some(Survey {
                lift: lift.values.iter().any(|lift| lift.abs() * HEIGHT_STEPS as f32 >= 1.0).then(|| grid_of(&lift)),
                distant: survey::distant(&altitudes, tiles, extent),
                altitudes: grid_of(&altitudes),
            });
        }
        // From here on, the heights are those that will be stored.
        let steps = HEIGHT_STEPS as f32;
        terrain.heights.values.iter_mut().for_each(|height| *height = (*height * steps).round() / steps);
        levels::solve(&mut town.ways, &terrain);
        Ok(terrain)
    }

    /// The top of a column's ground, in half blocks, exactly as a plan will have it.
    pub(super) fn halves_at(&self, column: IVec2) -> i32 {
        half_blocks(self.heights.at(column.as_dvec2() + 0.5) as f32).into()
    }

    /// The height of the ground, or of the bed of any water.
    fn bed_at(&self, point: DVec2) -> f64 {
        let ground = self.heights.at(point);
        self.waters
            .level_at(self.heights.nearest(point))
            .map_or(ground, |level| ground.min(f64::from(level) - waters::DEPTH))
    }

    /// Until now the land lies at the height of the banks all across a water, which is what bridges need to know.
    pub(super) fn deepen_the_waters(&mut self) {
        self.waters.deepen(&mut self.heights, &self.settled);
    }
}

/// A sea lies at the world's own sea level, unless land behind a dyke lies lower. Otherwise the lowest land lies just above that.
fn datum_of(altitudes: &Field<f32>, waters: &Waters) -> i32 {
    /// A polder is more than this share of the land, and lies more than this many metres below the sea.
    const LEAST_SHARE: f64 = 0.02;
    const BELOW_THE_SEA: f32 = 1.0;
    let land =
        || (0..altitudes.values.len()).filter(|&index| !waters.is_sea(index)).map(|index| altitudes.values[index]);
    let has_polders =
        land().filter(|&altitude| altitude < -BELOW_THE_SEA).count() as f64 > LEAST_SHARE * land().count() as f64;
    match waters.has_sea() && !has_polders {
        true => -SEA_LEVEL,
        false => (land().fold(f32::MAX, f32::min) - LOWEST_LAND).floor() as i32,
    }
}

fn press_under_the_ceiling(heights: &mut Field<f32>, datum: i32, findings: &mut Findings) {
    let highest = heights.values.iter().copied().fold(0.0, f32::max);
    if highest > HIGHEST_LAND {
        let share = (HIGHEST_LAND - PRESSED_FROM) / (highest - PRESSED_FROM);
        heights
            .values
            .iter_mut()
            .for_each(|height| *height = height.min(PRESSED_FROM + (*height - PRESSED_FROM) * share));
        let altitude = |y: f32| y as i32 + datum;
        findings.warnings.push(format!(
            "the land rises to {} m, past the top of the world; all above {} m is built lower, to end at {} m, and figures use the true heights",
            altitude(highest),
            altitude(PRESSED_FROM),
            altitude(HIGHEST_LAND)
        ));
    }
}

pub(super) fn grid_of(heights: &Field<f32>) -> Grid {
    Grid::new(heights.window, heights.values.iter().map(|height| (height * HEIGHT_STEPS as f32) as i32))
}
