//! Where on Earth a basemap lies, and whom it has to credit.

use borough_space::document::printable;
use borough_space::{Bounds, stored};
use glam::IVec2;
use serde::{Deserialize, Serialize};

/// Where on Earth a basemap lies.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Location {
    /// Latitude and longitude of (0, 0), in [`Location::DEGREE`]ths.
    pub(crate) origin: [i32; 2],
    /// The west, south, east and north edges of the ground that was asked for, likewise.
    pub(crate) edges: [i32; 4],
    /// Its north-west and south-east corners, in centimetres.
    pub(crate) corners: [IVec2; 2],
    /// The altitude of y = 0, in metres.
    pub datum: i32,
    /// Whom to credit wherever the data shows.
    pub credits: Vec<String>,
    /// The corners of the ground whose map is complete, if those are others.
    #[serde(skip)]
    pub(crate) mapped: Option<[IVec2; 2]>,
    /// The EPSG code of the grid that its files came in, if they came in one.
    #[serde(skip)]
    pub grid: Option<u16>,
}

/// Somebody whose data a basemap may hold.
pub struct Source {
    /// As a basemap stores it.
    pub credit: &'static str,
    /// With the licence or the makers.
    pub in_full: &'static str,
    /// Where the terms are.
    pub link: &'static str,
}

impl Source {
    pub const OPEN_STREET_MAP: Self = Self {
        credit: "© OpenStreetMap contributors",
        in_full: "© OpenStreetMap contributors, under the Open Database License (ODbL)",
        link: "https://www.openstreetmap.org/copyright",
    };
    pub const TERRAIN_TILES: Self = Self {
        credit: "heights: Tilezen terrain tiles and their sources",
        in_full: "heights: Mapzen's Tilezen terrain tiles, from the U.S. Geological Survey (3DEP, SRTM, GMTED2010), \
                  NOAA (ETOPO1), Copernicus (EU-DEM), ArcticDEM, and the national surveys of Australia, Austria, Canada, \
                  Mexico, New Zealand, Norway and the United Kingdom",
        link: "https://github.com/tilezen/joerd/blob/master/docs/attribution.md",
    };
    const ALL: &[Self] = &[Self::OPEN_STREET_MAP, Self::TERRAIN_TILES];
}

impl Location {
    /// Units in a degree, which make about a centimetre each.
    pub(crate) const DEGREE: f64 = 1e7;

    /// The latitude and longitude of (0, 0), in degrees.
    pub fn origin(&self) -> [f64; 2] {
        self.origin.map(|units| f64::from(units) / Self::DEGREE)
    }

    /// The west, south, east and north edges of the ground that was asked for, in degrees.
    pub fn edges(&self) -> [f64; 4] {
        self.edges.map(|units| f64::from(units) / Self::DEGREE)
    }

    /// The ground that was asked for, as far as the map covers it. Figures are of this ground.
    pub fn bounds(&self) -> Bounds {
        let asked = in_metres(self.corners);
        let mapped = self.mapped_bounds();
        Bounds::new(asked.min.max(mapped.min), asked.max.min(mapped.max))
    }

    /// The same with any margin around it, into which walks lead and from which shade falls.
    pub fn mapped_bounds(&self) -> Bounds {
        in_metres(self.mapped.unwrap_or(self.corners))
    }

    /// Its credits as one short line, if it has any.
    pub fn credit(&self) -> Option<String> {
        (!self.credits.is_empty()).then(|| printable(&self.credits.join("; ")))
    }

    /// Those whom it credits.
    pub fn sources(&self) -> impl Iterator<Item = &'static Source> {
        Source::ALL.iter().filter(|source| self.credits.iter().any(|credit| credit == source.credit))
    }

    /// Its credits in full, with their links, if it has any.
    pub fn attribution(&self) -> Option<String> {
        let sources: Vec<String> = self.sources().map(|it| format!("{}, {}", it.in_full, it.link)).collect();
        (!sources.is_empty()).then(|| sources.join(" ; "))
    }
}

fn in_metres([min, max]: [IVec2; 2]) -> Bounds {
    Bounds::new(stored::metres(min), stored::metres(max))
}
