//! The town's land: one field of heights that streets, squares and doorsteps all lie on, so that they meet wherever they
//! touch. Only ramps, bridges and tunnels have heights of their own.

mod datum;
mod footings;
mod levels;
mod overview;
mod roofs;
mod streets;
mod survey;
mod waters;

use borough_space::document::InputError;
use borough_space::half_blocks;
use glam::{DVec2, IVec2};
pub(super) use overview::Overview;
use waters::Waters;

use super::Findings;
use super::elevation::Tile;
use super::extent::Extent;
use super::field::Field;
use super::town::MappedTown;
use crate::basemap::{Grid, HEIGHT_STEPS, SEA_LEVEL, SPACING};

pub(super) struct Terrain {
    /// As y.
    pub(super) heights: Field<f32>,
    /// The altitude of y = 0.
    pub(super) datum: i32,
    /// The altitudes of the bare land, and how much higher that lies than the built one. A level town has neither.
    pub(super) altitudes: Option<Field<f32>>,
    pub(super) lift: Option<Field<f32>>,
    /// The corners that streets and buildings rest on.
    settled: Vec<bool>,
    waters: Waters,
}

impl Terrain {
    /// Also gives the town's waters and ways their levels.
    pub(super) fn new(
        town: &mut MappedTown,
        tiles: &[Tile],
        overview: Option<&Overview>,
        extent: &Extent,
        findings: &mut Findings,
    ) -> Result<Self, InputError> {
        let mut altitudes = Field::over(town.bounds, SPACING, 0.0);
        let mut waters = Waters::of(&town.grounds, &altitudes, extent.town);
        let settled = streets::settled(town, &altitudes);
        let is_level = tiles.is_empty() && overview.is_none();
        if !is_level {
            survey::sample_all(&mut altitudes, tiles, extent);
            match overview {
                Some(overview) => overview.fill_voids(&mut altitudes),
                None => survey::check_cover(&altitudes, &waters, extent, findings)?,
            }
            if !tiles.is_empty() {
                survey::tidy(&mut altitudes, tiles, town, &waters, findings);
                footings::align(&mut town.houses, &altitudes, findings);
            }
            if tiles.first().is_none_or(|tile| tile.grain > survey::FINE) {
                footings::meet(&mut altitudes, &town.houses);
            }
        }
        let datum = match overview {
            Some(overview) => overview.datum,
            None if is_level => -datum::LOWEST_LAND as i32,
            None => datum::of(&altitudes, &waters),
        };
        footings::settle(&mut town.houses, &altitudes, datum);

        // All that is done to the land only for the sake of blocks is noted, so that studies can undo it.
        let mut heights = datum::as_y(&altitudes, datum);
        let mut lift = heights.clone();
        let highest = overview.map_or_else(|| datum::highest(&heights), |it| it.highest);
        datum::press_under_the_ceiling(&mut heights, highest, datum, findings);
        for (lift, built) in lift.values.iter_mut().zip(&heights.values) {
            *lift -= built;
        }
        let known_levels = overview.map(|overview| overview.levels.clone()).unwrap_or_default();
        waters.set_levels(&mut town.grounds, &heights, if is_level { SEA_LEVEL } else { -datum }, &known_levels);
        let banks = waters.shape_shores(&mut heights, tiles.first().is_some_and(|tile| tile.grain > survey::FINE));
        if !is_level {
            streets::level_across(&mut heights, &town.ways);
            let steep = heights.values.clone();
            streets::limit_slopes(&mut heights, &settled, &banks);
            for ((lift, steep), built) in lift.values.iter_mut().zip(steep).zip(&heights.values) {
                *lift += steep - built;
            }
        }
        // From here on, the heights are those that will be stored.
        let steps = HEIGHT_STEPS as f32;
        for height in &mut heights.values {
            *height = (*height * steps).round() / steps;
        }
        let [altitudes, lift] = [altitudes, lift].map(|field| (!is_level).then_some(field));
        let terrain = Self { heights, datum, altitudes, lift, settled, waters };
        levels::solve(&mut town.ways, &terrain);
        Ok(terrain)
    }

    /// The altitudes of a town that is not level, and of all that the tiles have in sight of it.
    pub(super) fn distant(&self, tiles: &[Tile], extent: &Extent) -> Option<Grid> {
        self.altitudes.as_ref().map(|altitudes| survey::distant(altitudes, tiles, extent))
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
