//! The one table of the kinds of way that a map has.

use serde::{Deserialize, Serialize};

use super::{Access, Material, StreetClass};

/// As OpenStreetMap's `highway`, `railway` and `waterway` have them. A stored basemap holds a kind's place in this list,
/// so new kinds go at its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each is the tag of its name")]
pub enum WayKind {
    Motorway,
    Trunk,
    Primary,
    Secondary,
    Tertiary,
    Unclassified,
    Residential,
    LivingStreet,
    Service,
    Pedestrian,
    Footway,
    Cycleway,
    Steps,
    Track,
    Path,
    Rail,
    Tram,
    Stream,
}

/// What a kind of way is like where the map says no more. Lengths are in metres.
#[cfg_attr(not(feature = "import"), expect(dead_code, reason = "only an import guesses"))]
pub struct WayDefaults {
    pub name: &'static str,
    pub class: StreetClass,
    pub width: f64,
    pub pavement: f64,
    pub surface: Material,
    /// The rise per metre of its ramps to bridges and tunnels.
    pub(crate) ramp: f64,
    /// The room above it, under a bridge, a roof or the ground.
    pub(crate) headroom: i32,
    pub(crate) access: Access,
}

impl WayKind {
    /// The value of its tag.
    pub fn name(self) -> &'static str {
        self.usual().name
    }

    /// Whether it is a street or path, and not a railway, tramway or stream.
    pub fn is_street(self) -> bool {
        !matches!(self, Self::Rail | Self::Tram | Self::Stream)
    }

    pub fn usual(self) -> WayDefaults {
        use StreetClass::{Local, Main, Path};
        let (name, class, width, pavement, surface, ramp, headroom, access) = match self {
            Self::Motorway => ("motorway", Main, 11.0, 0.0, Material::Asphalt, 0.08, 4, Access::CARS_ONLY),
            Self::Trunk => ("trunk", Main, 10.0, 1.5, Material::Asphalt, 0.08, 4, Access::ALL),
            Self::Primary => ("primary", Main, 9.5, 2.5, Material::Asphalt, 0.12, 4, Access::ALL),
            Self::Secondary => ("secondary", Main, 8.5, 2.5, Material::Asphalt, 0.12, 4, Access::ALL),
            Self::Tertiary => ("tertiary", Main, 7.5, 2.0, Material::Asphalt, 0.14, 4, Access::ALL),
            Self::Unclassified => ("unclassified", Local, 6.0, 1.5, Material::Asphalt, 0.18, 4, Access::ALL),
            Self::Residential => ("residential", Local, 6.0, 2.0, Material::Asphalt, 0.18, 4, Access::ALL),
            Self::LivingStreet => ("living_street", Local, 5.0, 0.0, Material::Cobbles, 0.18, 4, Access::ALL),
            Self::Service => ("service", Path, 3.5, 0.0, Material::Asphalt, 0.3, 3, Access::ALL),
            Self::Pedestrian => ("pedestrian", Path, 6.0, 0.0, Material::Pavement, 0.3, 3, Access::ON_FOOT),
            Self::Footway => ("footway", Path, 2.4, 0.0, Material::Pavement, 0.35, 3, Access::ON_FOOT),
            Self::Cycleway => ("cycleway", Path, 2.4, 0.0, Material::Asphalt, 0.3, 3, Access::NO_CARS),
            Self::Steps => ("steps", Path, 2.4, 0.0, Material::Masonry, 0.4, 3, Access::ON_FOOT),
            Self::Track => ("track", Path, 3.0, 0.0, Material::Trail, 0.3, 3, Access::NO_CARS),
            Self::Path => ("path", Path, 2.4, 0.0, Material::Gravel, 0.35, 3, Access::NO_CARS),
            Self::Rail => ("rail", Path, 4.0, 0.0, Material::Gravel, 0.06, 5, Access::NOBODY),
            Self::Tram => ("tram", Path, 1.2, 0.0, Material::Steel, 0.12, 4, Access::NOBODY),
            Self::Stream => ("stream", Path, 2.0, 0.0, Material::Gravel, 0.0, 0, Access::NOBODY),
        };
        WayDefaults { name, class, width, pavement, surface, ramp, headroom, access }
    }
}
