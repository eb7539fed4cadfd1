//! Parts of a city that have other values, and places pinned by hand.

use glam::DVec2;

use super::table::Parameters;
use super::{Parameter, Scope};
use crate::space::{Bounds, Convex, Segment, encloses};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct District {
    pub(crate) name: String,
    pub(crate) area: Area,
    /// Indices into [`Parameter::all`], with their values.
    pub(super) settings: Vec<(usize, f64)>,
}

impl District {
    pub(super) fn settings(&self) -> impl Iterator<Item = (&'static Parameter, f64)> {
        self.settings.iter().map(|&(index, value)| (&Parameter::all()[index], value))
    }

    /// Writes this district's values of one scope over `parameters`.
    pub(crate) fn apply(&self, scope: Scope, parameters: &mut Parameters) {
        for (parameter, value) in self.settings().filter(|(parameter, _)| parameter.scope == scope) {
            (parameter.set)(parameters, value);
        }
    }

    pub(crate) fn sets(&self, key: &str) -> bool {
        self.settings().any(|(parameter, _)| parameter.key == key)
    }
}

/// A piece of ground, in metres, as (x, z).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Area {
    /// A disc.
    Disc {
        /// Its middle.
        centre: DVec2,
        /// Its radius.
        radius: f64,
    },
    /// The inside of an outline that does not cross itself.
    Polygon(Vec<DVec2>),
}

impl Area {
    /// Whether `point` lies inside.
    pub fn contains(&self, point: DVec2) -> bool {
        match self {
            Self::Disc { centre, radius } => centre.distance(point) <= *radius,
            Self::Polygon(corners) => encloses(corners, point),
        }
    }

    /// How far outside `point` lies, in metres.
    pub fn distance_to(&self, point: DVec2) -> f64 {
        match self {
            _ if self.contains(point) => 0.0,
            Self::Disc { centre, radius } => centre.distance(point) - radius,
            Self::Polygon(corners) => {
                Segment::ring(corners).map(|side| side.distance_to(point)).fold(f64::INFINITY, f64::min)
            }
        }
    }

    /// The rectangle around it.
    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Disc { centre, radius } => Bounds::around(*centre, *radius),
            Self::Polygon(corners) => Bounds::of(corners),
        }
    }

    /// Its size in km².
    pub fn km2(&self) -> f64 {
        let m2 = match self {
            Self::Disc { radius, .. } => std::f64::consts::PI * radius * radius,
            Self::Polygon(corners) => {
                let fan = Segment::ring(corners).map(|side| (side.from - corners[0]).perp_dot(side.to - corners[0]));
                fan.sum::<f64>().abs() / 2.0
            }
        };
        m2 / 1e6
    }

    /// Whether it shares ground, and not just a border, with `polygon`.
    pub(crate) fn overlaps(&self, polygon: &Convex) -> bool {
        match self {
            Self::Disc { centre, radius } => polygon.depth(*centre) > -radius,
            Self::Polygon(corners) if self.bounds().touches(polygon.bounds()) => {
                let inner = polygon.inset(0.01);
                self.contains(polygon.middle()) || Segment::ring(corners).any(|side| inner.gap_to(side) == 0.0)
            }
            Self::Polygon(_) => false,
        }
    }
}

/// What a lot is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Use {
    /// Dwellings.
    Home,
    /// A shop alone.
    Shop,
    /// A shop with flats above.
    Mixed,
    /// Offices.
    Office,
    /// A school.
    School,
    /// A clinic.
    Clinic,
    /// The town hall.
    Civic,
    /// A park.
    Park,
    /// A paved square.
    Square,
}

impl Use {
    /// Every use.
    pub const ALL: &[Self] = &[
        Self::Home,
        Self::Shop,
        Self::Mixed,
        Self::Office,
        Self::School,
        Self::Clinic,
        Self::Civic,
        Self::Park,
        Self::Square,
    ];

    /// Its colour on every map, as sRGB.
    pub fn colour(self) -> [u8; 3] {
        const COLOURS: [u32; 9] =
            [0xecc86e, 0xd64a42, 0xe48a4c, 0x6886c8, 0xa068be, 0x60bec4, 0x825496, 0x62a858, 0xc8baa0];
        let [_, red, green, blue] = COLOURS[self as usize].to_be_bytes();
        [red, green, blue]
    }

    /// The name that files and exports use.
    pub fn name(self) -> &'static str {
        ["home", "shop", "mixed", "office", "school", "clinic", "civic", "park", "square"][self as usize]
    }
}

/// A use that should stand on the lot nearest to a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Place {
    pub(crate) purpose: Use,
    pub(crate) at: DVec2,
}
