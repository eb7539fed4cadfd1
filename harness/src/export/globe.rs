//! From the world's metres to degrees on Earth.

use borough_core::cli::{parse_number, warn};
use borough_core::{Bounds, InputError, Scenario, internal};
use glam::DVec2;

use crate::report::rounded;

/// Metres in a degree of a great circle, on the sphere of Earth's mean radius that OSMnx also measures on.
const DEGREE: f64 = 6_371_009.0 * std::f64::consts::PI / 180.0;

pub enum Globe {
    /// For a world with no place of its own: equirectangular, and true to scale at the origin's latitude.
    Sphere { latitude: f64, longitude: f64 },
    /// The projection that a basemap is made in.
    Ellipsoid(Box<internal::Globe>),
}

pub(super) fn parse_origin(text: &str) -> Result<[f64; 2], String> {
    let (latitude, longitude) = text.split_once(',').ok_or("expected LAT,LON")?;
    Ok([parse_number(latitude, -85.0..=85.0)?, parse_number(longitude, -180.0..=180.0)?])
}

impl Globe {
    /// At the scenario's own place, unless `--origin` gives another.
    pub(super) fn of(scenario: &Scenario, origin: Option<[f64; 2]>) -> Result<Self, InputError> {
        let sun = scenario.sun_latitude();
        if let Some([latitude, _]) = origin.filter(|[latitude, _]| (latitude - sun).abs() > 1.0) {
            warn(&format!(
                "--origin is at latitude {latitude}, but the sun stands as at {sun}; see `site.latitude_deg`"
            ));
        }
        match (scenario.origin(), origin) {
            (Some(own), _) => {
                if origin.is_some_and(|origin| origin != own) {
                    warn(&format!("--origin moves the export from its true place, {},{}", own[0], own[1]));
                }
                Ok(Self::Ellipsoid(internal::Globe::around(origin.unwrap_or(own))?.into()))
            }
            (None, origin) => {
                let [latitude, longitude] = origin.unwrap_or_default();
                Ok(Self::Sphere { latitude, longitude })
            }
        }
    }

    /// Longitude and latitude, to about a hundredth of a millimetre.
    pub(super) fn degrees(&self, point: DVec2) -> [f64; 2] {
        let degrees = match self {
            Self::Sphere { latitude, longitude } => DVec2::new(
                longitude + point.x / DEGREE / DVec2::from_angle(latitude.to_radians()).x,
                latitude - point.y / DEGREE,
            ),
            Self::Ellipsoid(globe) => globe.degrees(point).unwrap_or(DVec2::NAN),
        };
        degrees.to_array().map(|degrees| rounded(degrees, 10))
    }

    /// The world is larger than the Earth.
    pub(super) fn check_holds(&self, bounds: Bounds) -> Result<(), InputError> {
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
