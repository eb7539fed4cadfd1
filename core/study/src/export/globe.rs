//! From the world's metres to degrees on Earth.

use borough_space::Bounds;
use borough_space::document::InputError;
use borough_town::import;
use borough_town::scenario::Scenario;
use glam::DVec2;

use crate::export::json::rounded;

/// The projection that a basemap is made in.
pub struct Globe {
    projection: import::Globe,
    /// Its latitude and longitude.
    pub(super) origin: [f64; 2],
}

impl Globe {
    /// At the scenario's own place, unless `--origin` gives another.
    pub fn of(scenario: &Scenario, origin: Option<[f64; 2]>, warn: fn(&str)) -> Result<Self, InputError> {
        let sun = scenario.sun_latitude();
        match (origin, scenario.origin()) {
            (Some(given), Some(own @ [latitude, longitude])) if given != own => {
                warn(&format!(
                    "--origin moves the export from its true place, {latitude},{longitude}, where its sun is"
                ));
            }
            (Some([latitude, _]), None) if (latitude - sun).abs() > 1.0 => {
                warn(&format!(
                    "--origin is at latitude {latitude}, but the sun stands as at {sun}; see `site.latitude_deg`"
                ));
            }
            _ => {}
        }
        let origin = origin.or(scenario.origin()).unwrap_or_default();
        Ok(Self { projection: import::Globe::around(origin)?, origin })
    }

    /// Longitude and latitude, to about a hundredth of a millimetre.
    pub(super) fn degrees(&self, point: DVec2) -> [f64; 2] {
        self.projection.degrees(point).unwrap_or(DVec2::NAN).to_array().map(|degrees| rounded(degrees, 10))
    }

    /// The world is larger than the Earth.
    pub fn check_holds(&self, bounds: Bounds, warn: fn(&str)) -> Result<(), InputError> {
        /// Cells and streets that reach into the area are written whole.
        const OVERHANG: f64 = 2000.0;
        /// Metres east or west of the origin from which the projection stretches lengths by a thousandth.
        const TRUE_TO_SCALE: f64 = 285_000.0;
        let Bounds { min, max } = bounds.grown(OVERHANG);
        let [west, north] = self.degrees(min);
        let [east, south] = self.degrees(max);
        let comes_back = |corner: DVec2| {
            self.projection.point(self.degrees(corner).into()).is_some_and(|it| it.distance(corner) < 1.0)
        };
        if !(west < east && south < north && east - west < 90.0 && comes_back(min) && comes_back(max)) {
            let cause = "the area would lie past a pole or the 180th meridian; choose --at nearer the origin, or another --origin";
            return Err(InputError::new(cause).within("--at"));
        }
        if min.x.abs().max(max.x.abs()) > TRUE_TO_SCALE {
            warn("this far east or west of the origin, lengths on the globe are over 0.1% shorter than in the world");
        }
        Ok(())
    }
}
