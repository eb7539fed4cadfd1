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
mod surveyed;
mod ways;

use borough_space::{Bounds, Rng};
pub(super) use crowding::Crowding;
pub(super) use fences::with_gates;
pub(super) use grounds::waters;
use outlines::Outlines;
pub(super) use points::Entrance;
use points::Points;
use rustc_hash::FxHashSet;

use super::Findings;
use super::extent::Extent;
use super::field::Bits;
use super::guess::{BuildingType, Guess};
use super::read::{Feature, Id};
use super::tags::Tags;
use crate::basemap::{House, Way};
use crate::layout::{Fence, Ground, Label, Place, Prop};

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
    /// `waters` are those of the whole town.
    pub(super) fn new(
        features: Vec<(Feature, Option<Guess>)>,
        waters: &[Ground],
        extent: &Extent,
        findings: &mut Findings,
    ) -> Self {
        let (features, guesses): (Vec<Feature>, Vec<Option<Guess>>) = features.into_iter().unzip();
        let outlines = Outlines::of(&features, &guesses, extent.bounds, findings);
        let bounds = extent.land;
        let mut built = Bits::over(bounds);
        for (building, _) in outlines.buildings.iter().filter(|(_, guess)| guess.kind != BuildingType::Underground) {
            built.set_region(&building.shape, true);
        }
        let crowding = Crowding::of(&built, bounds);
        let points = Points::of(&features, extent);
        let [ways, indoors] = ways::of(&features, &points, extent, findings);
        let fences = fences::of(&features, &points, extent.bounds);
        let grounds = grounds::of(&features, &points.props, waters, extent, findings);
        let houses = houses::of(outlines, &built, &points, findings);
        let Points { places, props, entrances, .. } = points;
        Self { bounds, ways, indoors, fences, houses, grounds, places, props, entrances, built, crowding }
    }
}

/// Hands out ids that any JSON reader holds exactly.
#[derive(Default)]
struct Ids(FxHashSet<u64>);

impl Ids {
    /// The same in any import, unless another thing has had it from the same `seed`.
    fn take(&mut self, seed: Rng) -> u64 {
        let ids = (0..).map(|attempt| seed.with(attempt).bits() >> 12);
        ids.into_iter().find(|&id| id != 0 && self.0.insert(id)).expect("there is no end to them")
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
