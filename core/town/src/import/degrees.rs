//! Longitudes and latitudes, as they are kept while data is read.

use borough_space::Bounds;
use borough_space::document::InputError;
use glam::{DVec2, IVec2};

use super::earth::is_on_earth;
use crate::basemap::Location;

/// The largest area, in km², and its longest side, in km.
const MAX_KM2: f64 = 2000.0;
const MAX_SIDE_KM: f64 = 100.0;
/// Kilometres in a degree of latitude, nearly enough to judge a size by.
const DEGREE_KM: f64 = 111.2;

/// A rectangle of longitudes and latitudes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edges(pub(super) Bounds);

impl Edges {
    /// From its west, south, east and north edges, in degrees.
    pub fn new([west, south, east, north]: [f64; 4]) -> Result<Self, InputError> {
        let min = DVec2::new(west, south);
        let max = DVec2::new(east, north);
        if is_on_earth(min) && is_on_earth(max) && min.cmplt(max).all() {
            return Ok(Self(Bounds { min, max }));
        }
        Err(InputError::new("expected W,S,E,N in degrees, with west below east and south below north"))
    }

    /// The square that reaches `metres` each way from a latitude and longitude.
    pub fn around([latitude, longitude]: [f64; 2], metres: f64) -> Result<Self, InputError> {
        let north = metres / 1000.0 / DEGREE_KM;
        let east = north / libm::cos(latitude.to_radians());
        Self::new([longitude - east, latitude - north, longitude + east, latitude + north])
            .map_err(|_| InputError::new("the area would lie past a pole or the 180th meridian"))
    }

    /// West, south, east and north.
    pub fn to_array(self) -> [f64; 4] {
        [self.0.min.x, self.0.min.y, self.0.max.x, self.0.max.y]
    }

    /// With so many metres more on every side.
    pub(super) fn grown(self, metres: f64) -> Self {
        let north = metres / 1000.0 / DEGREE_KM;
        let margin = DVec2::new(north / libm::cos(self.0.centre().y.to_radians()), north);
        let earth = DVec2::new(180.0, 90.0);
        Self(Bounds { min: (self.0.min - margin).max(-earth), max: (self.0.max + margin).min(earth) })
    }

    /// The ground that both have, if there is any.
    pub(super) fn within(self, other: Self) -> Option<Self> {
        let min = self.0.min.max(other.0.min);
        let max = self.0.max.min(other.0.max);
        min.cmplt(max).all().then_some(Self(Bounds { min, max }))
    }

    fn kilometres(self) -> DVec2 {
        self.0.size() * DEGREE_KM * DVec2::new(libm::cos(self.0.centre().y.to_radians()), 1.0)
    }

    /// Refuses more than can be imported.
    pub fn check_size(self) -> Result<Self, InputError> {
        let size = self.kilometres();
        if size.element_product() <= MAX_KM2 * 1.002 && size.max_element() <= MAX_SIDE_KM {
            return Ok(self);
        }
        let [west, south, east, north] = self.to_array();
        Err(InputError::new(format!(
            "{west:.4},{south:.4},{east:.4},{north:.4} is {:.1} by {:.1} km, and a basemap holds at most {MAX_KM2} km², \
             {MAX_SIDE_KM} km a side; take a part with `borough-harness import --bounds W,S,E,N`",
            size.x, size.y
        )))
    }

    /// The extent of some points, less those that lie far from the rest.
    pub(super) fn of_most(points: &[IVec2]) -> Option<Self> {
        /// The share at each end that may be outliers; and how far from the rest they are then, in its sizes.
        const TAIL: f64 = 0.02;
        const STRAY: f64 = 0.5;
        /// The least margin, in degrees, which also gives a lone point some ground.
        const MARGIN: f64 = 0.002;
        /// Points that add less than this to the area are no outliers.
        const SLACK: f64 = 1.3;
        let quantile = |share: f64| {
            let along = |axis: usize| {
                let mut values: Vec<i32> = points.iter().map(|point| point[axis]).collect();
                *values.select_nth_unstable(((points.len() - 1) as f64 * share).round() as usize).1
            };
            degrees(IVec2::new(along(0), along(1)))
        };
        let core = (!points.is_empty()).then(|| Bounds::new(quantile(TAIL), quantile(1.0 - TAIL)))?;
        let reach = core.size() * STRAY + MARGIN;
        let near = Bounds::new(core.min - reach, core.max + reach);
        let [kept, whole] = [near, Bounds::EVERYWHERE].map(|limits| {
            let within = points.iter().map(|&point| degrees(point)).filter(|&point| limits.contains(point));
            within.fold(Bounds::of(&[]), |all, point| all.union(Bounds::around(point, 0.0)))
        });
        let has_strays = whole.size().element_product() > SLACK * kept.size().element_product();
        Some(Self(if has_strays { kept } else { whole }.grown(1e-6)))
    }
}

pub(super) fn units(degrees: DVec2) -> IVec2 {
    (degrees * Location::DEGREE).round().as_ivec2()
}

pub(super) fn degrees(units: IVec2) -> DVec2 {
    units.as_dvec2() / Location::DEGREE
}
