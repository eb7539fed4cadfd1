//! Sorts features into ways, buildings, ground and points.

mod crowding;
mod fences;
mod grounds;
mod houses;
mod junctions;
mod kinds;
mod looks;
mod materials;
mod measures;
mod outlines;
mod palettes;
mod parts;
mod permissions;
mod points;
mod ridges;
mod roofs;
mod ways;

use borough_space::Bounds;
use borough_space::document::InputError;
pub(super) use crowding::Crowding;
pub(super) use fences::with_gates;
use outlines::Outlines;
pub(super) use points::Entrance;
use points::Points;

use super::Findings;
use super::extent::Extent;
use super::field::Bits;
use super::guess::{BuildingType, Guess};
use super::read::{Feature, Id};
use super::tags::Tags;
use crate::basemap::{House, Way};
use crate::layout::{Fence, Ground, Label, Place, Prop};

/// Metres of the town's own land around all that it holds.
const RIM: f64 = 40.0;

pub(super) struct MappedTown {
    /// The data's bounds, whatever reaches over them, and a rim.
    pub(super) bounds: Bounds,
    pub(super) ways: Vec<Way>,
    pub(super) indoors: Vec<Way>,
    pub(super) fences: Vec<Fence>,
    pub(super) houses: Vec<House>,
    pub(super) grounds: Vec<Ground>,
    pub(super) places: Vec<Place>,
    pub(super) props: Vec<Prop>,
    pub(super) entrances: Vec<Entrance>,
    /// The columns inside any building's outline.
    pub(super) built: Bits,
    pub(super) crowding: Crowding,
}

impl MappedTown {
    pub(super) fn new(
        features: Vec<(Feature, Option<Guess>)>,
        extent: &Extent,
        findings: &mut Findings,
    ) -> Result<Self, InputError> {
        let (features, guesses): (Vec<Feature>, Vec<Option<Guess>>) = features.into_iter().unzip();
        let outlines = Outlines::of(&features, &guesses, extent.bounds, findings)?;
        let bounds =
            outlines.buildings.iter().map(|(it, _)| it.shape.bounds()).fold(extent.bounds, Bounds::union).grown(RIM);
        let mut built = Bits::over(bounds);
        for (building, _) in outlines.buildings.iter().filter(|(_, guess)| guess.kind != BuildingType::Underground) {
            built.set_region(&building.shape, true);
        }
        let crowding = Crowding::of(&built, bounds);
        let points = Points::of(&features, extent);
        let [ways, indoors] = ways::of(&features, &points, extent.bounds, findings);
        let fences = fences::of(&features, &points, extent.bounds);
        let grounds = grounds::of(&features, &points.props, &built, extent.bounds, findings);
        let is_asked_for = |bounds: Bounds| bounds.touches(extent.area);
        let has_anything = outlines.buildings.iter().any(|(it, _)| is_asked_for(it.shape.bounds()))
            || ways.iter().any(|way| is_asked_for(Bounds::of(&way.points)))
            || grounds.iter().any(|ground| is_asked_for(ground.shape.bounds()))
            || points.places.iter().any(|place| extent.area.contains(place.at));
        if !has_anything {
            return Err(InputError::new("there is no building, street or ground inside the bounds"));
        }
        let houses = houses::of(outlines, &built, &points, findings);
        let Points { places, props, entrances, .. } = points;
        Ok(Self { bounds, ways, indoors, fences, houses, grounds, places, props, entrances, built, crowding })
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
