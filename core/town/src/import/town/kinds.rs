//! What tags say that a thing is.

use crate::import::tags::{Tags, kind_of_highway, number};
use crate::layout::{GroundKind, Style, Use, WayKind};

pub(super) fn kind_of_way(tags: &Tags) -> Option<WayKind> {
    let is_in_the_open = !tags.has("tunnel") && tags.text("location") != "underground";
    kind_of_highway(tags.text("highway")).or(
        match (tags.text("railway"), tags.text("waterway"), tags.text("man_made")) {
            ("rail" | "narrow_gauge" | "light_rail" | "funicular", ..) => Some(WayKind::Rail),
            ("subway", ..) if is_in_the_open => Some(WayKind::Rail),
            ("tram", ..) if is_in_the_open && !tags.has("bridge") => Some(WayKind::Tram),
            (_, "river" | "stream" | "canal" | "ditch" | "drain", _) if is_in_the_open => Some(WayKind::Stream),
            (.., "pier") => Some(WayKind::Footway),
            _ => None,
        },
    )
}

/// What covers an area. `is_area` is whether it is certainly one, and not a street that runs in a ring.
pub(super) fn kind_of_ground(tags: &Tags, is_area: bool) -> Option<GroundKind> {
    use GroundKind as Kind;
    let named = || Kind::ALL.into_iter().find(|kind| kind.name() == tags.text("borough:cover"));
    let by_tag = |key: &str| match (key, tags.text(key)) {
        ("natural", "water") | ("waterway", "riverbank" | "dock") | ("amenity", "fountain") => Some(Kind::Water),
        ("landuse", "basin" | "reservoir" | "pond") | ("leisure", "swimming_pool") => Some(Kind::Water),
        ("man_made", "pier" | "breakwater" | "quay") => Some(Kind::Pier),
        ("leisure", "park" | "common") | ("landuse", "recreation_ground" | "village_green") => Some(Kind::Park),
        ("leisure", "garden") | ("landuse", "cemetery" | "allotments" | "orchard" | "flowerbed") => Some(Kind::Garden),
        ("amenity", "grave_yard") | ("natural", "scrub" | "shrubbery") => Some(Kind::Garden),
        ("landuse", "grass" | "meadow" | "greenfield") | ("natural", "grassland" | "heath" | "wetland") => {
            Some(Kind::Grass)
        }
        ("leisure", "golf_course" | "dog_park") => Some(Kind::Grass),
        ("landuse", "forest") | ("natural", "wood") => Some(Kind::Wood),
        ("landuse", "farmland" | "vineyard") => Some(Kind::Field),
        ("leisure", "pitch" | "track") => Some(Kind::Pitch),
        ("natural", "beach" | "sand") | ("leisure", "playground") => Some(Kind::Sand),
        ("natural", "bare_rock" | "scree" | "shingle") | ("landuse", "quarry") => Some(Kind::Rock),
        ("amenity", "marketplace") | ("railway", "platform") | ("man_made", "courtyard") => Some(Kind::Square),
        ("highway", "pedestrian" | "footway" | "platform") if is_area => Some(Kind::Square),
        ("amenity", "parking" | "fuel") | ("landuse", "garages") => Some(Kind::CarPark),
        ("highway", "service") if is_area => Some(Kind::CarPark),
        ("landuse", "industrial" | "railway" | "construction" | "brownfield") => Some(Kind::Works),
        _ => None,
    };
    let keys = ["natural", "waterway", "man_made", "leisure", "highway", "railway", "amenity", "landuse"];
    named().or_else(|| keys.into_iter().find_map(by_tag))
}

/// A shop, a school or a clinic.
pub(super) fn kind_of_place(tags: &Tags) -> Option<Use> {
    match (tags.text("amenity"), tags.text("healthcare")) {
        ("school", _) => Some(Use::School),
        ("clinic" | "doctors" | "hospital", _) | (_, "clinic" | "doctor" | "hospital" | "centre") => Some(Use::Clinic),
        ("marketplace", _) => Some(Use::Shop),
        _ => (tags.has("shop") && tags.text("shop") != "vacant").then_some(Use::Shop),
    }
}

/// Whether people board a bus, tram or train there.
pub(super) fn is_stop(tags: &Tags) -> bool {
    tags.text("highway") == "bus_stop"
        || matches!(tags.text("railway"), "station" | "halt" | "tram_stop" | "subway_entrance")
}

/// Whether it has a window on the street.
pub(super) fn has_a_shop_front(tags: &Tags) -> bool {
    tags.has("shop")
        || matches!(tags.text("amenity"), "restaurant" | "cafe" | "bar" | "pub" | "fast_food" | "pharmacy" | "bank")
}

pub(super) fn is_underground(tags: &Tags) -> bool {
    let has_no_floors = tags.get("building:levels").and_then(number).is_none_or(|levels| levels == 0.0);
    tags.text("borough:style") == Style::Underground.name()
        || has_no_floors
            && !tags.has("height")
            && (tags.text("location") == "underground" || tags.text("parking") == "underground")
}

/// As far as its own tags say.
pub(super) fn style_and_use(tags: &Tags) -> (Option<Style>, Option<Use>) {
    let by_type = match tags.text("building") {
        "house" | "detached" | "semidetached_house" | "bungalow" | "farm" | "villa" => {
            (Some(Style::Cottage), Some(Use::Home))
        }
        "terrace" => (Some(Style::Terrace), Some(Use::Home)),
        "apartments" | "residential" | "dormitory" => (None, Some(Use::Home)),
        "retail" | "supermarket" | "kiosk" => (None, Some(Use::Shop)),
        "office" | "commercial" => (None, Some(Use::Office)),
        "hotel" => (None, Some(Use::Other)),
        "school" | "education" => (Some(Style::Hall), Some(Use::School)),
        "hospital" | "clinic" => (None, Some(Use::Clinic)),
        "church" | "chapel" | "cathedral" | "mosque" | "synagogue" | "temple" => {
            (Some(Style::Church), Some(Use::Civic))
        }
        "public" | "civic" | "government" | "university" | "college" | "kindergarten" | "museum" | "theatre"
        | "palace" | "castle" | "fire_station" | "townhall" => (Some(Style::Hall), Some(Use::Civic)),
        "train_station" | "transportation" => (Some(Style::Station), Some(Use::Other)),
        "industrial" | "warehouse" | "manufacture" | "factory" | "hangar" | "barn" | "farm_auxiliary"
        | "sports_hall" | "sports_centre" | "parking" | "stadium" | "grandstand" | "greenhouse" => {
            (Some(Style::Works), Some(Use::Other))
        }
        "shed" | "garage" | "garages" | "hut" | "service" | "toilets" | "allotment_house" | "cabin" | "container"
        | "storage_tank" | "ruins" | "entrance" => (Some(Style::Shed), Some(Use::Other)),
        "roof" | "carport" | "canopy" => (Some(Style::Canopy), Some(Use::Other)),
        _ => (None, None),
    };
    let by_function = match tags.text("amenity") {
        "place_of_worship" => (Some(Style::Church), Some(Use::Civic)),
        "townhall" | "courthouse" | "library" | "theatre" | "university" | "college" | "kindergarten" | "police"
        | "arts_centre" | "community_centre" | "public_building" => (Some(Style::Hall), Some(Use::Civic)),
        "school" => (Some(Style::Hall), Some(Use::School)),
        "parking" | "fuel" | "shelter" | "toilets" => (None, Some(Use::Other)),
        _ if tags.text("railway") == "station" => (Some(Style::Station), Some(Use::Other)),
        _ if tags.text("tourism") == "museum" => (Some(Style::Hall), Some(Use::Civic)),
        _ if tags.text("tourism") == "hotel" || tags.has("man_made") => (None, Some(Use::Other)),
        _ => {
            (None, kind_of_place(tags).filter(|&kind| kind != Use::Shop).or(tags.has("office").then_some(Use::Office)))
        }
    };
    let style = if is_underground(tags) { Some(Style::Underground) } else { Style::named(tags.text("borough:style")) };
    (style.or(by_type.0).or(by_function.0), Use::named(tags.text("borough:use")).or(by_type.1).or(by_function.1))
}
