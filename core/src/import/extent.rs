//! Which ground is imported, and where its origin lies.

use glam::{DVec2, IVec2};

use super::earth::is_on_earth;
use super::read::{Data, Feature, degrees, units};
use super::{Globe, Import};
use crate::basemap::Site;
use crate::document::InputError;
use crate::space::{Bounds, Segment, stored};

/// The largest area, in km², and its longest side, in km.
const MAX_KM2: f64 = 100.0;
const MAX_SIDE_KM: f64 = 50.0;
/// Kilometres in a degree of latitude, nearly enough to judge a size by.
const DEGREE_KM: f64 = 111.2;
/// The farthest that an origin may lie from its data, in metres. The scale is 0.01% off there.
const MAX_ORIGIN_DISTANCE: f64 = 100_000.0;
/// Points farther out than this many metres are drawn in to it, which keeps them within whole centimetres.
const FARTHEST: f64 = 2e6;

/// A rectangle of longitudes and latitudes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edges(pub(super) Bounds);

impl Edges {
    /// From its west, south, east and north edges, in degrees.
    pub fn new([west, south, east, north]: [f64; 4]) -> Result<Self, InputError> {
        let (min, max) = (DVec2::new(west, south), DVec2::new(east, north));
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
    fn of_most(points: &[IVec2]) -> Option<Self> {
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
        let kept: Vec<DVec2> =
            points.iter().map(|&point| degrees(point)).filter(|&point| near.contains(point)).collect();
        let (kept, whole) =
            (Bounds::of(&kept), Bounds::of(&points.iter().copied().map(degrees).collect::<Vec<DVec2>>()));
        let has_strays = whole.size().element_product() > SLACK * kept.size().element_product();
        Some(Self(if has_strays { kept } else { whole }.grown(1e-6)))
    }
}

pub(super) struct Extent {
    edges: Edges,
    /// Latitude and longitude.
    pub(super) origin: [f64; 2],
    pub(super) globe: Globe,
    /// The rectangle around the edges, in the world.
    pub(super) bounds: Bounds,
}

impl Extent {
    pub(super) fn of(import: &Import, data: &Data) -> Result<Self, InputError> {
        let nothing = || InputError::new("there is no building, street or ground here that Borough could use");
        let edges = import.edges.or(data.edges).or_else(|| Edges::of_most(&telling_points(&data.features)));
        let edges = edges.ok_or_else(nothing)?.check_size()?;
        let middle = edges.0.centre();
        let origin = degrees(units(import.origin.unwrap_or([middle.y, middle.x]).into())).to_array();
        let globe = Globe::around(origin)?;
        let rim = Segment::ring(&edges.0.corners()).flat_map(|side| [side.from, side.at(0.5)]).collect::<Vec<DVec2>>();
        let rim: Option<Vec<DVec2>> = rim.into_iter().map(|at| globe.point(at).map(snapped)).collect();
        let bounds = rim.map(|rim| Bounds::of(&rim)).filter(|it| it.distance_to(DVec2::ZERO) < MAX_ORIGIN_DISTANCE);
        let bounds = bounds.ok_or_else(|| {
            InputError::new(format!(
                "the data lies around {:.4},{:.4}, over {} km from the origin at {},{} (`site.latitude_deg`, `site.longitude_deg`)",
                middle.y, middle.x, MAX_ORIGIN_DISTANCE / 1000.0, origin[0], origin[1]
            ))
        })?;
        Ok(Self { edges, origin, globe, bounds })
    }

    /// Drops the features that lie wholly outside, and turns the degrees of the rest into the world's centimetres.
    pub(super) fn place(&self, mut features: Vec<Feature>) -> Vec<Feature> {
        // The world's rectangle is a little larger than the edges, and a building's parts may lie just outside it.
        let near = self.edges.0.grown(0.003);
        features.retain(|feature| {
            let points = feature.chains.iter().flat_map(|chain| &chain.points);
            let (min, max) = points.fold((IVec2::MAX, IVec2::MIN), |(min, max), &at| (min.min(at), max.max(at)));
            near.touches(Bounds { min: degrees(min), max: degrees(max) })
        });
        for point in features.iter_mut().flat_map(|feature| &mut feature.chains).flat_map(|chain| &mut chain.points) {
            let placed = self.globe.point(degrees(*point)).unwrap_or(DVec2::INFINITY);
            *point = stored::centimetres(placed.clamp(DVec2::splat(-FARTHEST), DVec2::splat(FARTHEST)));
        }
        features
    }

    pub(super) fn site(&self, datum: i32, credits: Vec<String>) -> Site {
        let [south_west, north_east] = [self.edges.0.min, self.edges.0.max].map(units);
        Site {
            origin: units(self.origin.into()).to_array(),
            edges: [south_west.x, south_west.y, north_east.x, north_east.y],
            corners: [self.bounds.min, self.bounds.max].map(stored::centimetres),
            datum,
            credits,
        }
    }
}

/// A point as it will be stored.
pub(super) fn snapped(point: DVec2) -> DVec2 {
    stored::metres(stored::centimetres(point))
}

/// Buildings and streets say where a town is. Rivers and forests run far beyond it, so they count only if nothing else does.
fn telling_points(features: &[Feature]) -> Vec<IVec2> {
    let points_of = |is_wanted: fn(&Feature) -> bool| -> Vec<IVec2> {
        features
            .iter()
            .filter(|it| is_wanted(it))
            .flat_map(|it| &it.chains)
            .flat_map(|it| &it.points)
            .copied()
            .collect()
    };
    let built = points_of(|feature| feature.tags.has("building") || feature.tags.has("highway"));
    if built.is_empty() { points_of(|_| true) } else { built }
}
