//! What version 2 of the format adds to a [`Record`]: the fields that the record's own types do not store.

use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::record::{Record, Traffic, Way};
use super::relief::Survey;
use crate::layout::{Access, Colours, Fence, Occupants, Permission};

#[derive(Serialize, Deserialize)]
pub(super) struct Supplement {
    mapped: Option<[IVec2; 2]>,
    indoors: Vec<Way>,
    /// For each of the record's ways, and then for each of those indoors.
    ways: Vec<WayDetails>,
    houses: Vec<HouseDetails>,
    /// The layer of each piece of ground, whether it may be walked on, and its fame.
    grounds: Vec<(i8, Permission, u8)>,
    fences: Vec<Fence>,
    survey: Option<Survey>,
}

#[derive(Serialize, Deserialize)]
struct WayDetails {
    traffic: Option<Traffic>,
    /// At each end: OpenStreetMap's number of the node, and who may pass it.
    ends: [(Option<i64>, Access); 2],
}

#[derive(Serialize, Deserialize)]
struct HouseDetails {
    occupants: Option<Occupants>,
    fame: u8,
    /// Of each part.
    colours: Vec<Colours>,
}

impl Record {
    #[cfg(feature = "import")]
    pub(super) fn take_supplement(&mut self) -> Supplement {
        let details = |way: &Way| WayDetails { traffic: way.traffic, ends: way.ends.map(|end| (end.osm, end.access)) };
        let of_a_house = |house: &super::House| HouseDetails {
            occupants: house.massed.occupants,
            fame: house.massed.fame,
            colours: house.parts.iter().map(|part| part.colours).collect(),
        };
        Supplement {
            mapped: self.location.mapped,
            ways: self.ways.iter().chain(&self.indoors).map(details).collect(),
            indoors: std::mem::take(&mut self.indoors),
            houses: self.houses.iter().map(of_a_house).collect(),
            grounds: self.grounds.iter().map(|ground| (ground.layer, ground.walk, ground.fame)).collect(),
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
        for (house, details) in self.houses.iter_mut().zip(&houses) {
            house.massed.occupants = details.occupants;
            house.massed.fame = details.fame;
            house.parts.iter_mut().zip(&details.colours).for_each(|(part, &colours)| part.colours = colours);
        }
        for (ground, &(layer, walk, fame)) in self.grounds.iter_mut().zip(&grounds) {
            ground.layer = layer;
            ground.walk = walk;
            ground.fame = fame;
        }
        [ways.len(), houses.len(), grounds.len()]
            == [self.ways.len() + self.indoors.len(), self.houses.len(), self.grounds.len()]
    }
}
