//! The one table of the types of building, and which of them a building's own tags name.

use crate::import::tags::{Tags, number};
use crate::layout::{Style, Use};

/// What a building is, as far as that decides its use, its height and its looks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::import) enum BuildingType {
    /// One family's.
    House,
    /// The same, on one floor.
    Bungalow,
    /// A row of houses in one outline.
    Terrace,
    Flats,
    /// Homes of some kind.
    Residential,
    Shop,
    Office,
    /// A hotel, a restaurant or a sports centre: people work there, and nobody lives there.
    Venue,
    School,
    Clinic,
    Civic,
    Church,
    Station,
    Works,
    /// One large room in which hardly anybody works, such as a barn, a stand or a car park.
    Store,
    /// A small one, or a tank.
    Shed,
    Canopy,
    /// Unfinished, abandoned, or no building at all in the usual sense.
    Unoccupied,
    Underground,
}

/// The values of `building`, and of `building:use`.
const BY_VALUE: &[(BuildingType, &str)] = &[
    (
        BuildingType::House,
        "house detached semidetached_house semidetached semi villa farm farmhouse stilt_house townhouse dwelling_house",
    ),
    (BuildingType::Bungalow, "bungalow static_caravan mobile_home houseboat ger trullo"),
    (BuildingType::Terrace, "terrace terraced_house"),
    (BuildingType::Flats, "apartments apartment flats dormitory monastery convent barracks presbytery nursing_home"),
    (BuildingType::Residential, "residential home duplex mixed mixed_use"),
    (BuildingType::Shop, "retail supermarket kiosk mall shop department_store"),
    (BuildingType::Office, "office offices commercial bank"),
    (
        BuildingType::Venue,
        "hotel hostel motel restaurant pub cafe cinema sports_centre clubhouse pavilion prison military gatehouse guardhouse",
    ),
    (BuildingType::School, "school education"),
    (BuildingType::Clinic, "hospital clinic"),
    (
        BuildingType::Civic,
        "public civic government university college kindergarten museum theatre palace castle library police \
        fire_station townhall courthouse community_centre religious kingdom_hall church_hall",
    ),
    (BuildingType::Church, "church chapel cathedral mosque synagogue temple shrine"),
    (BuildingType::Station, "train_station transportation terminal"),
    (BuildingType::Works, "industrial warehouse manufacture factory works workshop hangar depot brewery bakehouse"),
    (
        BuildingType::Store,
        "barn farm_auxiliary stable cowshed sty riding_hall greenhouse glasshouse sports_hall stadium grandstand \
        parking boathouse data_center",
    ),
    (
        BuildingType::Shed,
        "shed garage garages hut service toilets allotment_house cabin container storage_tank slurry_tank digester \
        silo bunker outbuilding conservatory tent beach_hut entrance transformer_tower ruins collapsed",
    ),
    (BuildingType::Canopy, "roof carport canopy"),
    (BuildingType::Unoccupied, "construction abandoned disused bridge tower water_tower windmill ship"),
];

/// Values of `building` that say nothing of its type.
const SILENT: [&str; 8] = ["yes", "true", "1", "building", "unknown", "undefined", "unclassified", "other"];

impl BuildingType {
    /// As far as its own tags say. A value that is not known here means a use of its own in OpenStreetMap, but it may
    /// mean anything in a GIS's column.
    pub(super) fn of(tags: &Tags, is_from_osm: bool) -> Option<Self> {
        // Of a list, such as `apartments;retail`, the first that is known.
        let by_key = |key: &str| tags.text(key).split(';').find_map(|value| Self::named(value.trim()));
        let by_form = by_key("building");
        let by_use = by_key("building:use");
        let is_empty = tags.is_out_of_use()
            || tags.has("abandoned:building")
            || tags.has("disused:building")
            || tags.text("historic") == "ruins";
        match by_form {
            _ if is_underground(tags) => Some(Self::Underground),
            Some(Self::Shed | Self::Canopy | Self::Church) => by_form,
            _ if is_empty => Some(Self::Unoccupied),
            Some(Self::House | Self::Bungalow | Self::Terrace | Self::Flats) if by_use == Some(Self::Residential) => {
                by_form
            }
            _ => by_use
                .or(by_form)
                .or_else(|| Self::by_function(tags))
                .or(tags.has("building:flats").then_some(Self::Flats))
                .or((is_from_osm && !SILENT.contains(&tags.text("building"))).then_some(Self::Unoccupied)),
        }
    }

    fn named(value: &str) -> Option<Self> {
        BY_VALUE.iter().find(|(_, values)| values.split_whitespace().any(|it| it == value)).map(|(kind, _)| *kind)
    }

    /// Of a building that is all one thing, or of a point that stands for all of one.
    pub(super) fn by_function(tags: &Tags) -> Option<Self> {
        Some(match (tags.text("amenity"), tags.text("tourism")) {
            ("place_of_worship", _) => Self::Church,
            ("school", _) => Self::School,
            ("hospital" | "clinic" | "doctors" | "dentist", _) => Self::Clinic,
            (
                "townhall" | "courthouse" | "library" | "theatre" | "university" | "college" | "kindergarten"
                | "police" | "fire_station" | "arts_centre" | "community_centre" | "public_building",
                _,
            )
            | (_, "museum") => Self::Civic,
            ("nursing_home" | "monastery" | "student_accommodation", _) => Self::Flats,
            ("marketplace", _) => Self::Shop,
            ("parking", _) => Self::Store,
            ("shelter" | "toilets", _) => Self::Shed,
            ("bank" | "post_office", _) => Self::Office,
            (_, "hotel" | "hostel" | "motel" | "guest_house") => Self::Venue,
            _ if tags.text("railway") == "station" => Self::Station,
            _ if tags.has("shop") => Self::Shop,
            _ if tags.has("healthcare") => Self::Clinic,
            _ if tags.has("office") => Self::Office,
            _ if tags.has("craft") || tags.text("man_made") == "works" => Self::Works,
            _ if tags.has("power") => Self::Shed,
            _ if tags.has("man_made") => Self::Unoccupied,
            _ if tags.text("leisure") == "stadium" => Self::Store,
            _ if ["amenity", "leisure", "aeroway", "military"].iter().any(|key| tags.has(key)) => Self::Venue,
            _ => return None,
        })
    }

    pub(in crate::import) fn purpose(self) -> Use {
        self.row().0
    }

    /// Its style, unless that follows from its size and its neighbours.
    pub(in crate::import) fn style(self) -> Option<Style> {
        self.row().1
    }

    pub(in crate::import) fn has_jobs(self) -> bool {
        !matches!(self, Self::Store | Self::Shed | Self::Canopy | Self::Unoccupied | Self::Underground)
    }

    fn row(self) -> (Use, Option<Style>) {
        match self {
            Self::House | Self::Bungalow => (Use::Home, Some(Style::Cottage)),
            Self::Terrace => (Use::Home, Some(Style::Terrace)),
            Self::Flats | Self::Residential => (Use::Home, None),
            Self::Shop => (Use::Shop, None),
            Self::Office => (Use::Office, None),
            Self::Venue | Self::Unoccupied => (Use::Other, None),
            Self::School => (Use::School, Some(Style::Hall)),
            Self::Clinic => (Use::Clinic, None),
            Self::Civic => (Use::Civic, Some(Style::Hall)),
            Self::Church => (Use::Civic, Some(Style::Church)),
            Self::Station => (Use::Other, Some(Style::Station)),
            Self::Works => (Use::Works, Some(Style::Works)),
            Self::Store => (Use::Other, Some(Style::Works)),
            Self::Shed => (Use::Other, Some(Style::Shed)),
            Self::Canopy => (Use::Other, Some(Style::Canopy)),
            Self::Underground => (Use::Other, Some(Style::Underground)),
        }
    }
}

/// Whether it is a building, and neither a plan for one nor the memory of one.
pub(super) fn exists(tags: &Tags) -> bool {
    let is_absent = matches!(
        tags.text("building"),
        "proposed" | "planned" | "demolished" | "razed" | "destroyed" | "removed" | "none"
    );
    tags.has("building")
        && !is_absent
        && !tags.has("proposed")
        && !tags.has("demolished")
        && !tags.has("demolished:building")
}

fn is_underground(tags: &Tags) -> bool {
    let levels = tags.get("building:levels").and_then(number);
    let has_nothing_above =
        levels.is_none_or(|levels| levels <= 0.0) && !tags.has("height") && !tags.has("roof:levels");
    let reaches_below = tags.has("building:levels:underground") || tags.layer() < 0;
    tags.text("borough:style") == Style::Underground.name()
        || tags.text("location") == "underground"
        || has_nothing_above && (tags.text("parking") == "underground" || levels.is_some() && reaches_below)
        || has_nothing_above
            && tags.layer() < 0
            && matches!(tags.text("building"), "parking" | "train_station" | "transportation")
}
