//! Which ground is imported, and where its origin lies.

use borough_space::document::InputError;
use borough_space::{Bounds, Segment, stored};
use glam::{DVec2, IVec2};

use super::degrees::{Edges, degrees, units};
use super::read::{Data, Feature};
use super::shapes::snapped;
use super::{Globe, Import};
use crate::basemap::Location;

/// The farthest that an origin may lie from its data, in metres. The scale is 0.01% off there.
const MAX_ORIGIN_DISTANCE: f64 = 100_000.0;
/// Points farther out than this many metres are drawn in to it, which keeps them within whole centimetres.
const FARTHEST: f64 = 2e6;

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

    pub(super) fn location(&self, datum: i32, credits: Vec<String>) -> Location {
        let [south_west, north_east] = [self.edges.0.min, self.edges.0.max].map(units);
        Location {
            origin: units(self.origin.into()).to_array(),
            edges: [south_west.x, south_west.y, north_east.x, north_east.y],
            corners: [self.bounds.min, self.bounds.max].map(stored::centimetres),
            datum,
            credits,
        }
    }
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
