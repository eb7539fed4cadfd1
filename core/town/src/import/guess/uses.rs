//! The type of a building whose own tags give none. A surveyor would look at what is in it, then at the land that it stands
//! on, then at its size and depth, and last at its neighbours.

use borough_space::Region;

use super::footprints::{Footprint, index_of, is_a_business, near, shape_of};
use super::types::BuildingType;
use crate::import::read::Feature;
use crate::import::tags::Tags;

/// In m²: smaller than the first, a building is no dwelling; and up to the second it may be one family's.
pub(in crate::import) const HUT: f64 = 28.0;
pub(in crate::import) const HOUSE: f64 = 240.0;
/// From this many m² and this depth on, a building is too deep for flats, whose rooms all need a window.
const HALL: f64 = 700.0;
const HALL_DEPTH: f64 = 14.5;
/// The same where buildings line the streets, and have light wells that few maps show.
const BLOCK_DEPTH: f64 = 21.0;
/// Metres within which neighbours are asked.
pub(super) const NEIGHBOURHOOD: f64 = 150.0;

/// What the buildings on some land are, unless they say otherwise. `None` for land that tells nothing.
fn type_on(land: &Tags) -> Option<BuildingType> {
    let by_tag = |key: &str| {
        Some(match (key, land.text(key)) {
            ("amenity", "school") => BuildingType::School,
            ("amenity", "hospital" | "clinic") => BuildingType::Clinic,
            ("amenity", "university" | "college" | "kindergarten" | "police" | "fire_station" | "place_of_worship")
            | ("landuse", "education" | "religious" | "civic_admin" | "institutional") => BuildingType::Civic,
            (
                "landuse",
                "industrial" | "port" | "harbour" | "railway" | "depot" | "quarry" | "landfill" | "logistics",
            )
            | ("man_made", "works" | "wastewater_plant" | "water_works")
            | ("power", "plant")
            | ("aeroway", "aerodrome")
            | ("amenity", "recycling") => BuildingType::Works,
            ("landuse", "retail") | ("amenity", "marketplace" | "fuel") | ("shop", "mall" | "garden_centre") => {
                BuildingType::Shop
            }
            ("landuse", "commercial") => BuildingType::Office,
            ("landuse", "military")
            | ("amenity", "prison")
            | ("tourism", "zoo" | "theme_park" | "hotel" | "camp_site" | "museum")
            | ("leisure", "sports_centre" | "golf_course" | "marina" | "water_park") => BuildingType::Venue,
            (
                "landuse",
                "farmyard" | "garages" | "allotments" | "cemetery" | "greenhouse_horticulture" | "recreation_ground",
            )
            | ("leisure", "stadium" | "park" | "pitch")
            | ("power", "substation")
            | ("man_made", "pier" | "breakwater" | "quay" | "groyne")
            | ("amenity", "parking") => BuildingType::Store,
            ("landuse", "residential") => BuildingType::Residential,
            _ => return None,
        })
    };
    ["amenity", "power", "man_made", "aeroway", "leisure", "tourism", "shop", "landuse"].into_iter().find_map(by_tag)
}

/// The type of each, mapped or guessed.
pub(super) fn types(footprints: &[Footprint<'_>], features: &[Feature]) -> Vec<BuildingType> {
    let lands = features.iter().filter(|it| !it.tags.has("building") && !it.tags.is_off_the_street());
    let mut lands: Vec<(BuildingType, Region, &Tags)> =
        lands.filter_map(|it| Some((type_on(&it.tags)?, shape_of(it)?, &it.tags))).collect();
    // Of lands that lie inside each other, the smallest counts.
    lands.sort_by_cached_key(|(_, shape, _)| shape.area() as u64);
    let index = index_of(lands.iter().map(|(_, shape, _)| shape.bounds()));
    let by_itself = |own: &Footprint<'_>| {
        own.mapped_type.or_else(|| {
            let land =
                near(&index, own.middle, 0.0).filter(|&it| lands[it].1.contains(own.middle)).min().map(|it| &lands[it]);
            let is_a_farmhouse = land.is_some_and(|(.., tags)| tags.text("landuse") == "farmyard") && own.has_address;
            by_own_signs(own, land.map(|(kind, ..)| *kind).filter(|_| !is_a_farmhouse))
        })
    };
    let known: Vec<Option<BuildingType>> = footprints.iter().map(by_itself).collect();
    let index = index_of(footprints.iter().map(|it| borough_space::Bounds::around(it.middle, 0.0)));
    let by_neighbours = |own: &Footprint<'_>| {
        let reach = NEIGHBOURHOOD * own.scale;
        let others = near(&index, own.middle, reach).filter(|&it| footprints[it].middle.distance(own.middle) < reach);
        among(own, others.map(|it| (&footprints[it], known[it])))
    };
    footprints.iter().zip(&known).map(|(own, known)| known.unwrap_or_else(|| by_neighbours(own))).collect()
}

/// `None` if it could well be homes, and stands on no land that is mapped for those.
fn by_own_signs(own: &Footprint<'_>, land: Option<BuildingType>) -> Option<BuildingType> {
    let has = |test: fn(&Tags) -> bool| own.points.iter().any(|tags| test(tags) && !tags.is_out_of_use());
    let is_low = own.mapped_floors.is_some_and(|floors| floors < 1.5);
    let is_in_a_centre = own.urbanity() > 0.7 && own.quarter.businesses > 10.0;
    let whole =
        own.points.iter().filter(|tags| fills_a_building(tags)).find_map(|tags| BuildingType::by_function(tags));
    match land {
        _ if own.area < HUT && has(|tags| tags.has("shop")) => Some(BuildingType::Shop),
        _ if is_an_outbuilding(own) => Some(BuildingType::Shed),
        _ if whole.is_some() => whole,
        Some(BuildingType::Store) if own.area < HOUSE => Some(BuildingType::Shed),
        // Offices are not this deep either, so it is a trade park's shed.
        Some(BuildingType::Office)
            if is_a_hall(own) && own.mapped_floors.is_none_or(|it| it < 2.5) && !is_in_a_centre =>
        {
            Some(if has(|tags| tags.has("shop")) { BuildingType::Shop } else { BuildingType::Works })
        }
        Some(kind) if kind != BuildingType::Residential => Some(kind),
        _ if is_a_hall(own) || is_low && own.area > 2.0 * HOUSE => Some(match own.mapped_floors {
            Some(2.5..) | None if is_in_a_centre => BuildingType::Office,
            Some(2.5..) => return land,
            _ if has(|tags| tags.has("shop")) => BuildingType::Shop,
            _ if land.is_some() && !is_low && own.depth < BLOCK_DEPTH => BuildingType::Residential,
            _ if land.is_some() => BuildingType::Venue,
            _ => BuildingType::Works,
        }),
        _ if is_low && has(is_a_business) && !has(|tags| tags.has("shop")) => Some(BuildingType::Venue),
        _ => land,
    }
}

/// A surgery or a shop may lie under flats, but these do not.
fn fills_a_building(point: &Tags) -> bool {
    let amenity = point.text("amenity");
    !point.is_out_of_use()
        && (matches!(amenity, "school" | "hospital" | "townhall" | "courthouse" | "theatre" | "fire_station" | "fuel")
            || matches!(point.text("tourism"), "museum" | "hotel")
            || matches!(point.text("shop"), "mall" | "department_store"))
}

fn is_an_outbuilding(own: &Footprint<'_>) -> bool {
    /// In m² and metres: the largest garage, and the depth under which nothing holds a room.
    const GARAGE: f64 = 45.0;
    const SHALLOW: f64 = 2.0;
    // Where most houses have their number, one without is none.
    let lacks_a_number = own.quarter.addressed > 0.6 * own.quarter.sizeable && own.area < 1.5 * GARAGE;
    let is_tall = own.mapped_floors.is_some_and(|floors| floors > 1.5);
    own.area < HUT && !(is_tall && own.is_attached()) && !(own.has_address && own.area > 0.7 * HUT)
        || !own.has_address
            && !is_tall
            && (own.depth < SHALLOW || !own.is_attached() && (own.area < GARAGE || lacks_a_number))
}

fn is_a_hall(own: &Footprint<'_>) -> bool {
    // A large shed covers much ground by itself, but it has no party walls and few shops around it.
    let is_in_a_block = own.urbanity() > 0.5 && (own.party_share > 0.15 || own.quarter.businesses > 10.0);
    own.area > HALL && own.depth > if is_in_a_block { BLOCK_DEPTH } else { HALL_DEPTH }
}

/// It is homes, unless most of the built ground around it is works or shops.
fn among<'a>(
    own: &Footprint<'_>,
    neighbours: impl Iterator<Item = (&'a Footprint<'a>, Option<BuildingType>)>,
) -> BuildingType {
    let mut works = 0.0;
    let mut shops = 0.0;
    let mut all = 0.0;
    for (other, kind) in neighbours {
        // One vast shed is one neighbour, and does not outweigh a street of houses.
        let weight = other.area.min(HALL);
        works += if matches!(kind, Some(BuildingType::Works | BuildingType::Store)) { weight } else { 0.0 };
        shops += if kind == Some(BuildingType::Shop) { weight } else { 0.0 };
        all += weight;
    }
    let could_be_a_house = own.area < HOUSE && (own.has_address || own.is_attached());
    match works + shops > 0.55 * all && !could_be_a_house && own.mapped_floors.is_none_or(|floors| floors < 2.5) {
        true if shops > works => BuildingType::Shop,
        true => BuildingType::Works,
        false => BuildingType::Residential,
    }
}
