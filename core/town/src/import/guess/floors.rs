//! How many floors a building has whose map does not say.
//!
//! A first guess comes from its type, its size and its setting. The weights were fitted to the mapped heights of a dozen
//! towns, and `checks/guesses.py` measures them. The mapped buildings nearby that are most like this one then have their say,
//! each corrected for how it differs.

use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::footprints::Footprint;
use super::types::BuildingType;
use super::uses::{HOUSE, HUT};

/// The most mapped buildings that are asked, and from how many metres away.
const ASKED: usize = 64;
pub(super) const EARSHOT: f64 = 500.0;
/// A neighbour counts half from this many metres away, and half if its area differs by this logarithm.
const NEAR: f64 = 50.0;
const ALIKE: f64 = 0.5;
/// The weight of a neighbour of another type, and that of the first guess itself.
const OTHER_TYPE: f64 = 0.1;
const FIRST_GUESS: f64 = 0.1;
/// The power to which a difference between two first guesses is believed. Neighbours are more alike than those say.
const TRUST: f64 = 0.65;

/// For each footprint, whose type is at the same place in `types`.
pub(super) fn all(footprints: &[Footprint<'_>], types: &[BuildingType]) -> Vec<f64> {
    let first: Vec<Option<f64>> = footprints.iter().zip(types).map(|(own, &kind)| first_guess(own, kind)).collect();
    let mapped = (0..footprints.len()).filter(|&it| footprints[it].mapped_floors.is_some() && first[it].is_some());
    let mapped = RTree::bulk_load(mapped.map(|it| GeomWithData::new(footprints[it].middle.to_array(), it)).collect());
    let floors = |(index, own): (usize, &Footprint<'_>)| {
        let Some(guess) = first[index] else { return 1.0 };
        let mut sum = FIRST_GUESS * guess;
        let mut weights = FIRST_GUESS;
        for (entry, squared) in mapped.nearest_neighbor_iter_with_distance_2(own.middle.to_array()).take(ASKED) {
            let other = &footprints[entry.data];
            let distance = squared.sqrt() / own.scale;
            let Some((floors, its_guess)) = other.mapped_floors.zip(first[entry.data]).filter(|_| distance < EARSHOT)
            else {
                break;
            };
            let fading = |excess: f64| 1.0 / (1.0 + excess * excess);
            let likeness = fading(libm::log(other.area / own.area) / ALIKE);
            let kinship = if types[entry.data] == types[index] { 1.0 } else { OTHER_TYPE };
            let weight = likeness * kinship * fading(distance / NEAR);
            sum += weight * floors * libm::pow(guess / its_guess, TRUST);
            weights += weight;
        }
        let most = match types[index] {
            BuildingType::House => 3.0,
            BuildingType::Works | BuildingType::Shop if guess == 1.0 => 2.0,
            // No tower stands on a few square metres.
            _ => (own.area.sqrt() / 1.5).max(2.0),
        };
        (sum / weights).clamp(1.0, most).round()
    };
    footprints.iter().enumerate().map(floors).collect()
}

/// `None` for what has one floor wherever it stands.
fn first_guess(own: &Footprint<'_>, kind: BuildingType) -> Option<f64> {
    let urbanity = own.urbanity();
    let longitude = own.degrees.x;
    let latitude = own.degrees.y;
    let is_in_north_america = (-170.0..-50.0).contains(&longitude) && latitude > 25.0;
    let is_a_shed = own.party_share < 0.15 && own.quarter.businesses < 30.0;
    let by_type = match kind {
        _ if own.area < HUT && kind != BuildingType::House => return None,
        BuildingType::Bungalow | BuildingType::Church | BuildingType::Station | BuildingType::Store => return None,
        BuildingType::Shed | BuildingType::Canopy | BuildingType::Underground => return None,
        BuildingType::Works | BuildingType::Shop if is_a_shed => return Some(1.0),
        BuildingType::House | BuildingType::Terrace => return Some(house(own, is_in_north_america)),
        BuildingType::Residential if own.area < HOUSE && urbanity < 0.6 && own.quarter.businesses < 30.0 => {
            return Some(house(own, is_in_north_america));
        }
        BuildingType::Flats => 1.29,
        BuildingType::Office | BuildingType::Venue if own.mapped_type.is_some() && !is_a_shed => 1.2,
        BuildingType::Residential | BuildingType::Office | BuildingType::Clinic => 0.89,
        BuildingType::Shop if own.mapped_type.is_none() => 0.89,
        BuildingType::Venue | BuildingType::Unoccupied if !is_a_shed => 0.89,
        BuildingType::School | BuildingType::Civic => 0.65,
        BuildingType::Works | BuildingType::Shop | BuildingType::Venue | BuildingType::Unoccupied => 0.38,
    };
    let size = libm::log(own.area.min(1200.0) / 300.0);
    let size_of_the_quarter = libm::log(own.quarter.typical_area().clamp(150.0, 1000.0) / 300.0);
    let excess_depth = (own.depth - 14.0).clamp(0.0, 16.0) / 16.0;
    // Only there does a densely built centre mean towers.
    let downtown = f64::from(is_in_north_america) * ((own.cover - 0.35) / 0.15).clamp(0.0, 1.0);
    let terms = [
        by_type,
        0.31 * size,
        -0.12 * urbanity,
        -0.11 * urbanity * size,
        0.12 * size_of_the_quarter,
        0.20 * (own.party_share / 0.3).min(1.0),
        -0.41 * excess_depth * (1.0 - urbanity),
        0.08 * libm::log(1.0 + own.quarter.businesses),
        0.60 * downtown * libm::log(own.area / 150.0).clamp(0.0, 2.5),
    ];
    Some(libm::exp(terms.iter().sum()))
}

/// Two floors, but for the wide houses of countries that have land to spare.
fn house(own: &Footprint<'_>, is_in_north_america: bool) -> f64 {
    /// In m².
    const WIDE: f64 = 110.0;
    let has_room = is_in_north_america || !(30.0..59.0).contains(&own.degrees.y);
    if has_room && own.area > WIDE && !own.is_attached() { 1.35 } else { 1.9 }
}
