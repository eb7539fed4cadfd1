//! The classes of street that every source of a town shares.

/// What a street is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum StreetClass {
    /// On a cell's edge, in town; in a real town, a tertiary road or better.
    Main,
    /// Inside a neighbourhood.
    Local,
    /// For walkers only, with steps where it is steep. A real town's service roads count as these.
    Path,
    /// On a cell's edge, in the country.
    Trail,
    /// From one city to the next.
    Country,
}

impl StreetClass {
    /// `main`, `local`, `path`, `trail` or `country`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Main => "main",
            Self::Local => "local",
            Self::Path => "path",
            Self::Trail => "trail",
            Self::Country => "country",
        }
    }

    /// Whether vehicles may use it, as well as walkers.
    pub fn is_for_vehicles(self) -> bool {
        !matches!(self, Self::Path | Self::Trail)
    }

    /// Whether it lies at the height of its city's grade. The others follow the ground.
    pub fn is_graded(self) -> bool {
        matches!(self, Self::Main | Self::Local | Self::Path)
    }
}
