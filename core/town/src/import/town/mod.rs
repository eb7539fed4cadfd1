//! Sorts features into ways, buildings, ground and points, and guesses what their tags leave out.

mod crowding;
mod grounds;
mod guess;
mod houses;
mod kinds;
mod materials;
mod measures;
mod parts;
mod permissions;
mod points;
mod roofs;
mod ways;

use std::hash::BuildHasher;

use borough_space::document::InputError;
use borough_space::{Bounds, Region, stored};
pub(super) use crowding::Crowding;
pub(super) use points::Entrance;
use points::Points;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::extent::Extent;
use super::field::Bits;
use super::read::{Feature, Form, Id};
use super::tags::Tags;
use super::{Findings, MAX_BUILDINGS, shapes};
use crate::basemap::{House, Way};
use crate::layout::{Ground, Label, Place, Prop};

/// Metres of the town's own land around all that it holds.
const RIM: f64 = 40.0;
/// No building is longer than this many metres, so whatever is has a stray node.
const LONGEST_BUILDING: f64 = 2000.0;

pub(super) struct MappedTown {
    /// The data's bounds, whatever reaches over them, and a rim.
    pub(super) bounds: Bounds,
    pub(super) ways: Vec<Way>,
    pub(super) houses: Vec<House>,
    pub(super) grounds: Vec<Ground>,
    pub(super) places: Vec<Place>,
    pub(super) props: Vec<Prop>,
    pub(super) entrances: Vec<Entrance>,
    /// The columns inside any building's outline.
    pub(super) built: Bits,
    pub(super) crowding: Crowding,
}

/// A building or a part of one, as it was mapped.
struct Outline<'a> {
    id: &'a Id,
    tags: &'a Tags,
    shape: Region,
}

impl MappedTown {
    pub(super) fn new(
        mut features: Vec<Feature>,
        extent: &Extent,
        findings: &mut Findings,
    ) -> Result<Self, InputError> {
        let mut seen = FxHashSet::default();
        features.retain(|feature| seen.insert(fingerprint(feature)));
        let (buildings, parts) = outlines(&features, extent.bounds, findings)?;
        let bounds = buildings.iter().map(|it| it.shape.bounds()).fold(extent.bounds, Bounds::union).grown(RIM);
        let mut built = Bits::over(bounds);
        for building in buildings.iter().filter(|it| !kinds::is_underground(it.tags)) {
            built.set_region(&building.shape, true);
        }
        let crowding = Crowding::of(&built, bounds);
        let points = Points::of(&features, extent);
        let ways = ways::of(&features, &points.crossings, extent.bounds);
        let grounds = grounds::of(&features, &points.props, &built, extent.bounds, findings);
        if buildings.is_empty() && ways.is_empty() && grounds.is_empty() && points.places.is_empty() {
            return Err(InputError::new("there is no building, street or ground inside the bounds"));
        }
        let setting =
            houses::Setting { built: &built, crowding: &crowding, points: &points, latitude: extent.origin[0] };
        let houses = houses::of(buildings, parts, &setting, findings);
        let Points { places, props, entrances, .. } = points;
        Ok(Self { bounds, ways, houses, grounds, places, props, entrances, built, crowding })
    }
}

/// The same for a feature that two files hold, or that one holds as a closed line and again as a polygon.
fn fingerprint(feature: &Feature) -> u64 {
    let is_a_way = feature.form != Form::Area && feature.tags.has("highway");
    let corners = feature.chains.iter().flat_map(|chain| &chain.points[usize::from(chain.points.len() > 1)..]);
    let shape = corners.map(|corner| u64::from(FxBuildHasher.hash_one(corner.to_array()) as u32)).sum::<u64>();
    let classes = ["building", "building:part", "min_height", "height"].map(|key| feature.tags.get(key));
    let is_identified = feature.id.osm().is_some();
    FxBuildHasher.hash_one((feature.id.osm(), is_a_way, shape, classes, (!is_identified).then_some(&feature.tags)))
}

/// The buildings that reach into `bounds`, and all parts.
fn outlines<'a>(
    features: &'a [Feature],
    bounds: Bounds,
    findings: &mut Findings,
) -> Result<(Vec<Outline<'a>>, Vec<Outline<'a>>), InputError> {
    let (mut buildings, mut parts) = (Vec::new(), Vec::new());
    for feature in
        features.iter().filter(|it| it.form != Form::Point && (it.tags.has("building") || it.tags.has("building:part")))
    {
        let is_building = feature.tags.has("building");
        let corners = feature.chains.iter().flat_map(|chain| &chain.points).map(|&corner| stored::metres(corner));
        let around = Bounds::of(&corners.collect::<Vec<_>>());
        if is_building && !around.touches(bounds) {
            continue;
        }
        let shape = match around.size().max_element() {
            ..LONGEST_BUILDING => whole_area(feature),
            _ => Err("is over 2 km long, which no building is"),
        };
        match shape {
            Ok(shape) if !is_building => parts.push(Outline { id: &feature.id, tags: &feature.tags, shape }),
            Ok(shape) if reaches_into(&shape, bounds) => {
                buildings.push(Outline { id: &feature.id, tags: &feature.tags, shape })
            }
            Ok(_) => {}
            Err(cause) => findings.skip(&feature.id, cause),
        }
        if buildings.len() > MAX_BUILDINGS {
            return Err(InputError::new(
                "there are over 200,000 buildings, the most that a basemap holds; take a part with `borough-harness import --bounds W,S,E,N`",
            ));
        }
    }
    Ok((buildings, parts))
}

fn reaches_into(shape: &Region, bounds: Bounds) -> bool {
    shape.sides().any(|side| !shapes::clip(&[side.from, side.to], bounds).is_empty()) || shape.contains(bounds.centre())
}

/// The ground of a feature that has all its nodes and is closed, or else why it has none.
fn whole_area(feature: &Feature) -> Result<Region, &'static str> {
    let joined = shapes::join(&feature.chains);
    match feature.chains.iter().any(|chain| chain.is_cut != [false; 2]) {
        true if !joined.open.is_empty() => Err("lacks some of its nodes or ways"),
        false if !joined.open.is_empty() => Err("has an outline that is not closed"),
        _ => shapes::enclosed(&joined.rings, None).ok_or("has no area"),
    }
}

fn label_of(id: &Id, tags: &Tags) -> Label {
    let address: Vec<&str> = ["addr:street", "addr:housenumber"].iter().filter_map(|key| tags.get(key)).collect();
    Label {
        osm: id.osm(),
        name: tags.get("name").map(Into::into),
        address: tags.get("addr:street").map(|_| address.join(" ").into()),
    }
}
