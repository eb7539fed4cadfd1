//! What tags say that a thing is.

use super::permissions;
use crate::import::tags::{Tags, kind_of_highway};
use crate::layout::{GroundKind, Permission, PropKind, Use, WayKind};

pub(super) fn kind_of_way(tags: &Tags) -> Option<WayKind> {
    let is_in_the_open = !tags.has("tunnel") && tags.text("location") != "underground";
    kind_of_highway(tags.text("highway")).or(
        match (tags.text("railway"), tags.text("waterway"), tags.text("man_made")) {
            ("rail" | "narrow_gauge" | "light_rail" | "funicular", ..) => Some(WayKind::Rail),
            ("subway", ..) if is_in_the_open => Some(WayKind::Rail),
            ("tram", ..) if is_in_the_open && !tags.has("bridge") => Some(WayKind::Tram),
            (_, "river" | "stream" | "canal" | "ditch" | "drain", _) if is_in_the_open && !is_mostly_dry(tags) => {
                Some(WayKind::Stream)
            }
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
    named().or_else(|| match keys.into_iter().find_map(by_tag)? {
        Kind::Water if is_mostly_dry(tags) || tags.has("covered") => Some(Kind::Grass),
        // A park that is not open to all is somebody's garden.
        Kind::Park if permissions::walk_on_ground(tags) != Permission::Yes => Some(Kind::Garden),
        kind => Some(kind),
    })
}

/// Whether it holds water only after rain.
fn is_mostly_dry(tags: &Tags) -> bool {
    tags.has("intermittent")
        || matches!(tags.text("basin"), "detention" | "infiltration") && tags.text("intermittent") != "no"
}

/// A shop, a school or a clinic.
pub(super) fn kind_of_place(tags: &Tags) -> Option<Use> {
    match (tags.text("amenity"), tags.text("healthcare")) {
        _ if tags.is_out_of_use() => None,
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

/// A bench, a fountain, or a monument that stands on the ground by itself. A bench has yet to be turned.
pub(super) fn kind_of_furniture(tags: &Tags) -> Option<PropKind> {
    let stands_free =
        |kind: &str| matches!(kind, "statue" | "sculpture" | "bust" | "obelisk" | "war_memorial" | "column");
    match (tags.text("amenity"), tags.text("historic"), tags.text("tourism")) {
        _ if tags.is_off_the_street() || tags.has("building") => None,
        ("bench", ..) => Some(PropKind::Bench(glam::IVec2::Y)),
        ("fountain", ..) => Some(PropKind::Fountain),
        (_, "monument", _) => Some(PropKind::Monument),
        (_, "memorial", _) if stands_free(tags.text("memorial")) => Some(PropKind::Monument),
        (.., "artwork") if stands_free(tags.text("artwork_type")) => Some(PropKind::Monument),
        _ => None,
    }
}

/// How well known a building or a square is, by what mappers have troubled to say of it.
pub(super) fn fame(tags: &Tags) -> u8 {
    let is_a_seat = tags.text("amenity") == "townhall"
        || matches!(tags.text("building"), "cathedral" | "townhall" | "palace" | "castle")
        || tags.text("historic") == "castle";
    let signs = [
        (tags.has("wikidata"), 1),
        (tags.has("wikipedia"), 1),
        (tags.has("historic"), 1),
        (tags.text("tourism") == "attraction", 2),
        (is_a_seat, 2),
    ];
    signs.into_iter().filter(|(is_there, _)| *is_there).map(|(_, worth)| worth).sum()
}
