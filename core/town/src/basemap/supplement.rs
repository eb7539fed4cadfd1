//! What version 2 of the format adds to a [`Record`]: the fields that the record's own types do not store.

use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::record::{Record, Traffic, Way};
use super::relief::Survey;
use crate::layout::{Access, Fence, Occupants, Permission};

#[derive(Serialize, Deserialize)]
pub(super) struct Supplement {
    mapped: Option<[IVec2; 2]>,
    indoors: Vec<Way>,
    /// For each of the record's ways, and then for each of those indoors.
    ways: Vec<WayDetails>,
    houses: Vec<Option<Occupants>>,
    /// The layer of each piece of ground, and whether it may be walked on.
    grounds: Vec<(i8, Permission)>,
    fences: Vec<Fence>,
    survey: Option<Survey>,
}

#[derive(Serialize, Deserialize)]
struct WayDetails {
    traffic: Option<Traffic>,
    /// At each end: OpenStreetMap's number of the node, and who may pass it.
    ends: [(Option<i64>, Access); 2],
}

impl Record {
    #[cfg(feature = "import")]
    pub(super) fn take_supplement(&mut self) -> Supplement {
        let details = |way: &Way| WayDetails { traffic: way.traffic, ends: way.ends.map(|end| (end.osm, end.access)) };
        Supplement {
            mapped: self.location.mapped,
            ways: self.ways.iter().chain(&self.indoors).map(details).collect(),
            indoors: std::mem::take(&mut self.indoors),
            houses: self.houses.iter().map(|house| house.massed.occupants).collect(),
            grounds: self.grounds.iter().map(|ground| (ground.layer, ground.walk)).collect(),
            fences: std::mem::take(&mut self.fences),
            survey: self.survey.take(),
        }
    }

    /// Says whether it fits.
    pub(super) fn add(&mut self, supplement: Supplement) -> bool {
        let Supplement { mapped, indoors, ways, houses, grounds, fences, survey } = supplement;
        self.location.mapped = mapped;
        self.indoors = indoors;
        self.fences = fences;
        self.survey = survey;
        for (way, details) in self.ways.iter_mut().chain(&mut self.indoors).zip(&ways) {
            way.traffic = details.traffic;
            for (end, (osm, access)) in way.ends.iter_mut().zip(details.ends) {
                end.osm = osm;
                end.access = access;
            }
        }
        for (house, &occupants) in self.houses.iter_mut().zip(&houses) {
            house.massed.occupants = occupants;
        }
        for (ground, &(layer, walk)) in self.grounds.iter_mut().zip(&grounds) {
            ground.layer = layer;
            ground.walk = walk;
        }
        [ways.len(), houses.len(), grounds.len()]
            == [self.ways.len() + self.indoors.len(), self.houses.len(), self.grounds.len()]
    }
}
