//! From the world's metres to degrees on Earth.

use borough_core::cli::parse_number;
use borough_core::{Bounds, InputError};
use glam::DVec2;

use crate::report::rounded;

/// Metres in a degree of a great circle, on the sphere of Earth's mean radius that OSMnx also measures on.
const DEGREE: f64 = 6_371_009.0 * std::f64::consts::PI / 180.0;

/// An equirectangular projection that is true to scale at the origin's latitude.
#[derive(Clone, Copy)]
pub struct Globe {
    latitude: f64,
    longitude: f64,
}

impl Globe {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let (latitude, longitude) = text.split_once(',').ok_or("expected LAT,LON")?;
        Ok(Self {
            latitude: parse_number(latitude, -85.0..=85.0)?,
            longitude: parse_number(longitude, -180.0..=180.0)?,
        })
    }

    /// Longitude and latitude, to about a hundredth of a millimetre.
    pub(super) fn degrees(self, point: DVec2) -> [f64; 2] {
        let east = point.x / DEGREE / DVec2::from_angle(self.latitude.to_radians()).x;
        [rounded(self.longitude + east, 10), rounded(self.latitude - point.y / DEGREE, 10)]
    }

    /// The world is larger than the Earth.
    pub(super) fn check_holds(self, bounds: Bounds) -> Result<(), InputError> {
        /// Cells and streets that reach into the area are written whole.
        const OVERHANG: f64 = 2000.0;
        let Bounds { min, max } = bounds.grown(OVERHANG);
        let fits = [min, max]
            .map(|corner| self.degrees(corner))
            .iter()
            .all(|[east, north]| east.abs() <= 180.0 && north.abs() <= 90.0);
        let cause =
            "the area would lie past a pole or the 180th meridian; choose --at nearer the origin, or another --origin";
        fits.then_some(()).ok_or_else(|| InputError::new(cause).within("--at"))
    }
}
