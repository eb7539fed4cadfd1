//! The land of a whole city, coarsely. It settles what no patch can decide alone: the datum, how far high land is pressed
//! together, and the levels of large waters. It also stands in where no file has heights.

use borough_space::document::InputError;
use glam::DVec2;
use rustc_hash::FxHashMap;

use super::waters::Waters;
use super::{datum, footings, survey};
use crate::basemap::{COARSE_SPACING, Grid, SEA_LEVEL};
use crate::import::Findings;
use crate::import::elevation::Tile;
use crate::import::extent::{Extent, Scope};
use crate::import::field::Field;
use crate::layout::Ground;

/// Metres by which the true land may lie under the lowest of the coarse heights, or over the highest.
const SLACK: i32 = 8;
/// A water of up to so many metres across lies wholly in the overlap of any two patches that have it.
const SMALL_WATER: f64 = 200.0;

pub(in crate::import) struct Overview {
    pub(super) altitudes: Field<f32>,
    pub(super) datum: i32,
    /// As y, before any is pressed.
    pub(super) highest: f32,
    /// The y of each large water, by its id.
    pub(super) levels: FxHashMap<u64, i32>,
}

impl Overview {
    /// `surveyed` are the places in degrees of the buildings whose ground has an altitude. `None` where one patch can decide
    /// all, or the land is level.
    pub(in crate::import) fn of(
        extent: &Extent,
        tiles: &[Tile],
        surveyed: &[(DVec2, f32)],
        waters: &[Ground],
        findings: &mut Findings,
    ) -> Result<Option<Self>, InputError> {
        let placed = surveyed.iter().filter_map(|&(degrees, altitude)| Some((extent.globe.point(degrees)?, altitude)));
        let surveyed: Vec<(DVec2, f32)> = placed.filter(|(point, _)| extent.land.contains(*point)).collect();
        let is_needed = if tiles.is_empty() { !surveyed.is_empty() } else { extent.scope == Scope::City };
        if !is_needed {
            return Ok(None);
        }
        let mut altitudes = Field::over(extent.land, COARSE_SPACING, 0.0);
        let mut wet = Waters::of(waters, &altitudes, extent.town);
        if let Some(finest) = tiles.first() {
            survey::sample_all(&mut altitudes, tiles, extent);
            survey::check_cover(&altitudes, &wet, extent, findings)?;
            wet.cover_beds(&mut altitudes, finest.grain.max(COARSE_SPACING), finest.is_terrarium);
            survey::fill_voids(&mut altitudes);
        } else {
            footings::guess_between(&mut altitudes, &surveyed);
            wet.cover_beds(&mut altitudes, COARSE_SPACING, false);
            survey::fill_voids(&mut altitudes);
            findings.notes.push(
                "no heights were given, so the land is guessed from the ground under the surveyed buildings".into(),
            );
        }
        let datum = match datum::of(&altitudes, &wet) {
            datum if wet.has_sea() && datum == -SEA_LEVEL => datum,
            datum => datum - SLACK,
        };
        let mut heights = datum::as_y(&altitudes, datum);
        let mut waters = waters.to_vec();
        let highest = datum::highest(&heights) + SLACK as f32;
        datum::press_under_the_ceiling(&mut heights, highest, datum, &mut Findings::default());
        wet.set_levels(&mut waters, &heights, -datum, &FxHashMap::default());
        let large = waters.iter().filter(|water| water.shape.bounds().size().max_element() > SMALL_WATER);
        Ok(Some(Self { altitudes, datum, highest, levels: large.map(|water| (water.id, water.level)).collect() }))
    }

    /// The altitudes of the city and of all that the tiles have in sight of it.
    pub(in crate::import) fn distant(&self, tiles: &[Tile], extent: &Extent) -> Grid {
        survey::distant(&self.altitudes, tiles, extent)
    }

    /// Gives the voids of a finer field its own altitudes.
    pub(super) fn fill_voids(&self, field: &mut Field<f32>) {
        for (index, point) in field.corners_in(field.bounds()) {
            if field.values[index].is_nan() {
                field.values[index] = self.altitudes.at(point) as f32;
            }
        }
    }
}
