//! Which ground is imported, where its origin lies, and the patches in which a city is made.

use borough_space::document::InputError;
use borough_space::{Bounds, Segment, stored};
use glam::{DVec2, IVec2};

use super::degrees::{Edges, degrees, units};
use super::read::{Data, Feature, PackedFeatures, Summary};
use super::shapes::snapped;
use super::{Globe, Import, LONGEST_BUILDING, MARGIN, MAX_BUILDINGS};
use crate::basemap::{Location, TILE};

/// The farthest that an origin may lie from its data, in metres. The scale is 0.01% off there.
const MAX_ORIGIN_DISTANCE: f64 = 100_000.0;
/// Points farther out than this many metres are drawn in to it, which keeps them within whole centimetres.
const FARTHEST: f64 = 2e6;
/// Metres of the town's own land around all that it holds.
pub(super) const RIM: f64 = 40.0;
/// A town of up to so many m² is made in one piece. Making one takes about 8 MB of memory for each km².
const LARGEST_WHOLE: f64 = 40e6;
/// Metres along the side of a patch, and those around it that are made with it. Whatever crosses a seam is thus made alike on
/// both sides.
const PATCH: f64 = 8.0 * TILE;
const OVERLAP: f64 = 300.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    /// A town that is made in one piece.
    Town,
    /// One that is too large for that.
    City,
    /// A piece of such a one.
    Patch,
}

#[derive(Clone)]
pub(super) struct Extent {
    pub(super) scope: Scope,
    /// The ground that was asked for, and all that is taken: that and any margin.
    asked: Edges,
    taken: Edges,
    /// Latitude and longitude.
    pub(super) origin: [f64; 2],
    pub(super) globe: Globe,
    /// The rectangles in the world around what was asked for, around all that is taken, and around the part of that
    /// which the map is complete for.
    pub(super) area: Bounds,
    pub(super) town: Bounds,
    mapped: Bounds,
    /// What is being made of the town: all of it, or a patch and its overlap.
    pub(super) bounds: Bounds,
    /// The same with whatever reaches over the town's edge, and a rim.
    pub(super) land: Bounds,
    /// The ground whose features and tiles are kept. A patch's has no end on the sides where it has no neighbour.
    pub(super) own: Bounds,
    /// The x of each seam that runs north and south, and the z of each other.
    pub(super) seams: [Vec<f64>; 2],
}

impl Extent {
    pub(super) fn of(import: &Import, data: &Data) -> Result<Self, InputError> {
        let nothing = || InputError::new("there is no building, street or ground here that Borough could use");
        let declared = import.covered.or(data.edges);
        let features = &data.features;
        let asked = import.edges.or(declared).or_else(|| Edges::of_most(&telling_points(features, |_| true)));
        let asked = asked.ok_or_else(nothing)?.check_size()?;
        let mapped = import.edges.and_then(|_| with_a_margin(asked, declared, features)).unwrap_or(asked);
        let taken = Edges(asked.0.union(mapped.0));
        let middle = asked.0.centre();
        if buildings_in(taken, features).count() > MAX_BUILDINGS {
            return Err(InputError::new(
                "there are over 2,000,000 buildings, the most that a basemap holds; take a part with `borough-harness import --bounds W,S,E,N`",
            ));
        }
        let origin = degrees(units(import.origin.unwrap_or([middle.y, middle.x]).into())).to_array();
        let globe = Globe::around(origin)?;
        let in_the_world = |degrees: Bounds| {
            let rim: Option<Vec<DVec2>> = rim_of(degrees).into_iter().map(|at| globe.point(at).map(snapped)).collect();
            rim.map(|rim| Bounds::of(&rim)).filter(|it| it.distance_to(DVec2::ZERO) < MAX_ORIGIN_DISTANCE)
        };
        let [Some(area), Some(town), Some(mapped)] = [asked, taken, mapped].map(|edges| in_the_world(edges.0)) else {
            return Err(InputError::new(format!(
                "the data lies around {:.4},{:.4}, over {} km from the origin at {},{} (`site.latitude_deg`, `site.longitude_deg`)",
                middle.y,
                middle.x,
                MAX_ORIGIN_DISTANCE / 1000.0,
                origin[0],
                origin[1]
            )));
        };
        let jutting = buildings_in(taken, features).map(Summary::degrees).filter(|it| it.union(taken.0) != taken.0);
        let jutting = jutting.filter_map(in_the_world).filter(|it| it.size().max_element() < LONGEST_BUILDING);
        let land = jutting.fold(town, Bounds::union).grown(RIM);
        let scope = if town.size().element_product() > LARGEST_WHOLE { Scope::City } else { Scope::Town };
        let seams =
            [0, 1].map(|axis| seams_between(town.min[axis], town.max[axis]).filter(|_| scope == Scope::City).collect());
        Ok(Self {
            scope,
            asked,
            taken,
            origin,
            globe,
            area,
            town,
            mapped,
            bounds: town,
            land,
            own: Bounds::EVERYWHERE,
            seams,
        })
    }

    /// The pieces in which it is made, from the north-west.
    pub(super) fn patches(&self) -> Vec<Self> {
        if self.scope == Scope::Town {
            return vec![self.clone()];
        }
        let [xs, zs] = self.seams.each_ref().map(|seams| [&[f64::NEG_INFINITY], &seams[..], &[f64::INFINITY]].concat());
        let patch = |own: Bounds| {
            let within = |all: Bounds, reach: f64| Bounds {
                min: all.min.max(own.min - reach),
                max: all.max.min(own.max + reach),
            };
            let bounds = within(self.town, OVERLAP);
            let rim: Vec<DVec2> = rim_of(bounds).into_iter().filter_map(|point| self.globe.degrees(point)).collect();
            Self {
                scope: Scope::Patch,
                taken: Edges(Bounds::of(&rim)),
                bounds,
                land: within(self.land, OVERLAP + RIM),
                own,
                ..self.clone()
            }
        };
        let rows = zs.array_windows().flat_map(|&[north, south]| {
            xs.array_windows()
                .map(move |&[west, east]| Bounds { min: DVec2::new(west, north), max: DVec2::new(east, south) })
        });
        rows.map(patch).collect()
    }

    /// Whether what lies at a point is its to keep. A point on a seam belongs to one patch only.
    pub(super) fn owns(&self, point: DVec2) -> bool {
        point.cmpge(self.own.min).all() && point.cmplt(self.own.max).all()
    }

    /// The longitudes and latitudes within so many metres of what is being made.
    pub(super) fn degrees_within(&self, metres: f64) -> Bounds {
        self.taken.grown(metres).0
    }

    /// Turns a feature's degrees into the world's centimetres.
    pub(super) fn place(&self, feature: &mut Feature) {
        feature.move_points(|point| {
            let placed = self.globe.point(degrees(point)).unwrap_or(DVec2::INFINITY);
            stored::centimetres(placed.clamp(DVec2::splat(-FARTHEST), DVec2::splat(FARTHEST)))
        });
    }

    pub(super) fn location(&self, datum: i32, credits: Vec<String>, grid: Option<u16>) -> Location {
        let [south_west, north_east] = [self.asked.0.min, self.asked.0.max].map(units);
        let corners = |bounds: Bounds| [bounds.min, bounds.max].map(stored::centimetres);
        Location {
            origin: units(self.origin.into()).to_array(),
            edges: [south_west.x, south_west.y, north_east.x, north_east.y],
            corners: corners(self.area),
            datum,
            credits,
            mapped: Some(corners(self.mapped)),
            grid,
        }
    }
}

/// No seam runs through the origin, where most people look first; and none so near an edge that it leaves a sliver.
fn seams_between(least: f64, most: f64) -> impl Iterator<Item = f64> {
    let all =
        ((least / PATCH).floor() as i32..=(most / PATCH).ceil() as i32).map(|index| (f64::from(index) - 0.5) * PATCH);
    all.filter(move |seam| (least + PATCH / 4.0..most - PATCH / 4.0).contains(seam))
}

/// The corners of a rectangle, and the middles of its sides.
fn rim_of(bounds: Bounds) -> Vec<DVec2> {
    Segment::ring(&bounds.corners()).flat_map(|side| [side.from, side.at(0.5)]).collect()
}

fn buildings_in(edges: Edges, features: &PackedFeatures) -> impl Iterator<Item = &Summary> {
    features.summaries().filter(move |it| it.is_a_building && it.degrees().touches(edges.0))
}

/// The ground in and around `asked` that the files cover, with as wide a margin as a basemap has room for. Files that do not
/// say what they cover are taken to cover `asked`, and wherever else they have whole buildings and streets.
fn with_a_margin(asked: Edges, declared: Option<Edges>, features: &PackedFeatures) -> Option<Edges> {
    let covered = declared.filter(|declared| declared.within(asked).is_some()).or_else(|| {
        let outside = telling_points(features, |it| it.is_built && !it.degrees().touches(asked.0));
        Edges::of_most(&outside).map(|outside| Edges(outside.0.union(asked.0)))
    })?;
    let fits = |edges: &Edges| {
        Edges(edges.0.union(asked.0)).check_size().is_ok() && buildings_in(*edges, features).count() <= MAX_BUILDINGS
    };
    [1.0, 0.5, 0.25, 0.0].into_iter().filter_map(|share| asked.grown(share * MARGIN).within(covered)).find(fits)
}

/// Buildings and streets say where a town is. Rivers and forests run far beyond it, so they count only if nothing else does.
fn telling_points(features: &PackedFeatures, is_wanted: impl Fn(&Summary) -> bool) -> Vec<IVec2> {
    let wanted = || features.summaries().filter(|it| is_wanted(it));
    let has_built = wanted().any(|it| it.is_built);
    let telling = wanted().filter(|it| it.is_built || !has_built).map(|it| features.unpack(it));
    telling.flat_map(|feature| feature.chains).flat_map(|chain| chain.points).collect()
}
