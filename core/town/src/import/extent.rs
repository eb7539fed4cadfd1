//! Which ground is imported, and where its origin lies.

use borough_space::document::InputError;
use borough_space::{Bounds, Segment, stored};
use glam::{DVec2, IVec2};

use super::degrees::{Edges, degrees, units};
use super::read::{Data, Feature};
use super::shapes::snapped;
use super::{Globe, Import, MARGIN, MAX_BUILDINGS};
use crate::basemap::Location;

/// The farthest that an origin may lie from its data, in metres. The scale is 0.01% off there.
const MAX_ORIGIN_DISTANCE: f64 = 100_000.0;
/// Points farther out than this many metres are drawn in to it, which keeps them within whole centimetres.
const FARTHEST: f64 = 2e6;

pub(super) struct Extent {
    /// The ground that was asked for, and all that is taken: that and any margin.
    asked: Edges,
    taken: Edges,
    /// Latitude and longitude.
    pub(super) origin: [f64; 2],
    pub(super) globe: Globe,
    /// The rectangles in the world around what was asked for, around all that is taken, and around the part of that
    /// which the map is complete for.
    pub(super) area: Bounds,
    pub(super) bounds: Bounds,
    mapped: Bounds,
}

impl Extent {
    pub(super) fn of(import: &Import, data: &Data) -> Result<Self, InputError> {
        let nothing = || InputError::new("there is no building, street or ground here that Borough could use");
        let declared = import.covered.or(data.edges);
        let asked = import.edges.or(declared).or_else(|| Edges::of_most(&telling_points(data.features.iter())));
        let asked = asked.ok_or_else(nothing)?.check_size()?;
        let mapped = import.edges.and_then(|_| with_a_margin(asked, declared, &data.features)).unwrap_or(asked);
        let (taken, middle) = (Edges(asked.0.union(mapped.0)), asked.0.centre());
        let origin = degrees(units(import.origin.unwrap_or([middle.y, middle.x]).into())).to_array();
        let globe = Globe::around(origin)?;
        let in_the_world = |edges: Edges| {
            let rim =
                Segment::ring(&edges.0.corners()).flat_map(|side| [side.from, side.at(0.5)]).collect::<Vec<DVec2>>();
            let rim: Option<Vec<DVec2>> = rim.into_iter().map(|at| globe.point(at).map(snapped)).collect();
            rim.map(|rim| Bounds::of(&rim)).filter(|it| it.distance_to(DVec2::ZERO) < MAX_ORIGIN_DISTANCE)
        };
        let [Some(area), Some(bounds), Some(mapped)] = [asked, taken, mapped].map(in_the_world) else {
            return Err(InputError::new(format!(
                "the data lies around {:.4},{:.4}, over {} km from the origin at {},{} (`site.latitude_deg`, `site.longitude_deg`)",
                middle.y,
                middle.x,
                MAX_ORIGIN_DISTANCE / 1000.0,
                origin[0],
                origin[1]
            )));
        };
        Ok(Self { asked, taken, origin, globe, area, bounds, mapped })
    }

    /// Whether a feature that is still in degrees comes within so many metres of the ground that is taken.
    pub(super) fn is_near(&self, feature: &Feature, metres: f64) -> bool {
        self.taken.grown(metres).0.touches(around(feature))
    }

    /// Turns a feature's degrees into the world's centimetres.
    pub(super) fn place(&self, feature: &mut Feature) {
        for point in feature.chains.iter_mut().flat_map(|chain| &mut chain.points) {
            let placed = self.globe.point(degrees(*point)).unwrap_or(DVec2::INFINITY);
            *point = stored::centimetres(placed.clamp(DVec2::splat(-FARTHEST), DVec2::splat(FARTHEST)));
        }
    }

    pub(super) fn location(&self, datum: i32, credits: Vec<String>) -> Location {
        let [south_west, north_east] = [self.asked.0.min, self.asked.0.max].map(units);
        let corners = |bounds: Bounds| [bounds.min, bounds.max].map(stored::centimetres);
        Location {
            origin: units(self.origin.into()).to_array(),
            edges: [south_west.x, south_west.y, north_east.x, north_east.y],
            corners: corners(self.area),
            datum,
            credits,
            mapped: Some(corners(self.mapped)),
        }
    }
}

/// The ground in and around `asked` that the files cover, with as wide a margin as a basemap has room for. Files that do not
/// say what they cover are taken to cover `asked`, and wherever else they have whole buildings and streets.
fn with_a_margin(asked: Edges, declared: Option<Edges>, features: &[Feature]) -> Option<Edges> {
    let covered = declared.filter(|declared| declared.within(asked).is_some()).or_else(|| {
        let outside = features.iter().filter(|it| is_built(it) && !around(it).touches(asked.0));
        Edges::of_most(&telling_points(outside)).map(|outside| Edges(outside.0.union(asked.0)))
    })?;
    let fits = |edges: &Edges| {
        let buildings = features.iter().filter(|it| it.tags.has("building") && around(it).touches(edges.0));
        Edges(edges.0.union(asked.0)).check_size().is_ok() && buildings.count() <= MAX_BUILDINGS
    };
    [1.0, 0.5, 0.25, 0.0].into_iter().filter_map(|share| asked.grown(share * MARGIN).within(covered)).find(fits)
}

/// In degrees.
fn around(feature: &Feature) -> Bounds {
    let points = feature.chains.iter().flat_map(|chain| &chain.points);
    let (min, max) = points.fold((IVec2::MAX, IVec2::MIN), |(min, max), &at| (min.min(at), max.max(at)));
    Bounds { min: degrees(min), max: degrees(max) }
}

fn is_built(feature: &Feature) -> bool {
    feature.tags.has("building") || feature.tags.has("highway")
}

/// Buildings and streets say where a town is. Rivers and forests run far beyond it, so they count only if nothing else does.
fn telling_points<'a>(features: impl Iterator<Item = &'a Feature> + Clone) -> Vec<IVec2> {
    let has_built = features.clone().any(is_built);
    let telling = features.filter(|feature| is_built(feature) || !has_built);
    telling.flat_map(|it| &it.chains).flat_map(|it| &it.points).copied().collect()
}
