//! From the world's metres to the planner's own coordinate system.

use borough_space::Bounds;
use borough_space::document::InputError;
use borough_town::import::{self, Crs};
use glam::DVec2;

use super::Globe;

/// A coordinate system with an EPSG code, and where a world lies in it.
pub struct Grid {
    pub(super) crs: Crs,
    pub(super) code: u16,
    world: import::Globe,
}

impl Grid {
    /// Refuses a system that does not hold for `bounds`.
    pub fn new(code: u16, globe: &Globe, bounds: Bounds) -> Result<Self, InputError> {
        /// Lengths on a grid that is this much too large or too small show that it is another country's.
        const WORST_SCALE: f64 = 1.05;
        let crs = Crs::of_code(code)?;
        let grid = Self { code: crs.code().unwrap_or(code), crs, world: import::Globe::around(globe.origin)? };
        let comes_back =
            |point: DVec2| grid.in_the_world(grid.place(point)).is_some_and(|back| back.distance(point) < 0.1);
        let is_placed = [bounds.centre()].into_iter().chain(bounds.corners()).all(comes_back);
        grid.crs.check_the_place()?;
        let scale = grid.place(bounds.centre()).distance(grid.place(bounds.centre() + DVec2::X));
        let is_to_scale =
            |unit: f64| grid.crs.grid().is_none() || (1.0 / WORST_SCALE..WORST_SCALE).contains(&(scale * unit));
        if is_placed && grid.crs.metres_per_unit().is_none_or(is_to_scale) {
            Ok(grid)
        } else {
            Err(InputError::new(format!(
                "EPSG:{code} is no coordinate system for the place {},{}",
                globe.origin[0], globe.origin[1]
            )))
        }
    }

    /// The code of the zone of UTM in which a world's origin lies.
    pub fn utm_zone(globe: &Globe) -> u16 {
        let [latitude, longitude] = globe.origin;
        (if latitude < 0.0 { 32_701 } else { 32_601 }) + (((longitude + 180.0) / 6.0) as u16).min(59)
    }

    /// Refuses one that counts in degrees, for a format that cannot.
    pub fn in_lengths(self, format: &str) -> Result<Self, InputError> {
        match self.crs.metres_per_unit() {
            Some(_) => Ok(self),
            None => Err(InputError::new(format!(
                "EPSG:{} counts in degrees, and {format} needs a projected grid",
                self.code
            ))),
        }
    }

    /// The metres in its unit, which is that of heights too.
    pub(super) fn unit(&self) -> f64 {
        self.crs.metres_per_unit().unwrap_or(1.0)
    }

    /// The easting and the northing of (x, z).
    pub(super) fn place(&self, point: DVec2) -> DVec2 {
        self.world.degrees(point).and_then(|degrees| self.crs.point_at(degrees)).unwrap_or(DVec2::NAN)
    }

    pub(super) fn in_the_world(&self, point: DVec2) -> Option<DVec2> {
        self.world.point(self.crs.to_degrees(point)?)
    }
}
