//! Coordinate systems: those that files come in, and the world's own.

mod identify;
mod new_zealand;
mod tables;

use std::sync::OnceLock;

use borough_space::Bounds;
use borough_space::document::InputError;
use glam::DVec2;
use proj4rs::Proj;
use proj4rs::adaptors::transform_xy;
use tables::Shift;
pub(super) use tables::counts_in_feet;

const WGS84: &str = "+proj=longlat +datum=WGS84";
/// In metres. The US survey's foot is longer by two millionths, which no height shows.
pub(super) const FOOT: f64 = 0.3048;

/// A coordinate system. Its points are (east, north), in degrees or in its own unit of length.
#[derive(Clone, Debug)]
pub struct Crs {
    /// It with each shift of its datum, and the longitudes and latitudes for which that holds. The most accurate is first.
    variants: Vec<(Bounds, Proj)>,
    /// The first point that is converted chooses one for all, so that no town is torn where two meet.
    /// With it goes whether that one holds at the point.
    chosen: OnceLock<(usize, bool)>,
    name: String,
    /// Its number with EPSG, if that is known.
    code: Option<u16>,
    wgs84: Proj,
    is_new_zealands: bool,
    /// The metres in its unit of height, if it has one.
    pub(super) height_unit: Option<f64>,
}

impl Crs {
    /// Reads `EPSG:2154`, `2154`, `EPSG:6529+6360`, or a name as GeoJSON has it, such as `urn:ogc:def:crs:EPSG::2154`.
    pub fn named(name: &str) -> Result<Self, InputError> {
        let (level, vertical) = name.split_once('+').map_or((name, None), |(level, vertical)| (level, Some(vertical)));
        let code_in = |name: &str| name.trim().rsplit([':', '/']).next().unwrap_or_default().parse::<u16>().ok();
        match (code_in(level), vertical.map(code_in)) {
            (Some(code), None) => Self::of_code(code),
            (Some(code), Some(Some(vertical))) => Ok(Self {
                height_unit: Some(if counts_in_feet(vertical) { FOOT } else { 1.0 }),
                ..Self::of_code(code)?
            }),
            _ if name.trim().to_uppercase().ends_with("CRS84") => Self::degrees(),
            _ => Err(InputError::new(format!("`{name}` is no coordinate system; expected EPSG:N, such as EPSG:32632"))),
        }
    }

    pub fn of_code(code: u16) -> Result<Self, InputError> {
        let name = format!("EPSG:{code}");
        let unknown = || {
            InputError::new(format!(
                "{name} is not a coordinate system that Borough can place; save the file in EPSG:4326"
            ))
        };
        // A code may name a level system and one of heights together.
        let text = tables::well_known_text(code).filter(|text| text.starts_with("COMPD_CS"));
        let level = text.and_then(|text| identify::code_in(level_part(text))).unwrap_or(code);
        let crs =
            Self::defined_by(&name, tables::definition(level).ok_or_else(unknown)?, tables::shifts_of_code(level))?;
        Ok(Self { code: Some(level), height_unit: text.and_then(height_unit_in), ..crs })
    }

    /// From the text of a `.prj` file, which may have a system of heights beside the level one.
    pub(super) fn from_wkt(text: &str) -> Result<Self, InputError> {
        let level = level_part(text);
        let as_written = Self::as_written(level);
        let crs = identify::identified(level, as_written.as_ref().ok()).map_or(as_written, Ok)?;
        Ok(Self { height_unit: height_unit_in(text), ..crs })
    }

    /// From the well-known text of a level system, whether or not EPSG has it.
    fn as_written(level: &str) -> Result<Self, InputError> {
        let name = quoted(level).unwrap_or_default();
        let definition = if level.to_lowercase().replace('_', " ").contains("new zealand map grid") {
            Ok("+proj=nzmg +ellps=intl".to_owned())
        } else {
            proj4wkt::wkt_to_projstring(level)
        };
        let definition =
            definition.map_err(|error| InputError::new(format!("this is no coordinate system ({error})")))?;
        let shifts = element(level, &["DATUM"]).and_then(|datum| tables::shifts_of_datum(quoted(datum)?));
        // The file's own shift is as good as any, and the only one for a datum that has none in the tables.
        let shifts = shifts.filter(|_| !level.contains("TOWGS84"));
        Self::defined_by(&format!("`{name}`"), &definition, shifts)
    }

    pub(super) fn degrees() -> Result<Self, InputError> {
        Self::defined_by("WGS84", WGS84, None)
    }

    /// With `shifts`, those stand in for whatever the definition says of its datum.
    fn defined_by(name: &str, definition: &str, shifts: Option<Vec<Shift>>) -> Result<Self, InputError> {
        let refused = |cause: String| {
            InputError::new(format!("the coordinate system {name} {cause}; save the file in EPSG:4326"))
        };
        let parse = |definition: &str| {
            Proj::from_proj_string(definition).map_err(|error| refused(format!("is not supported ({error})")))
        };
        let is_new_zealands = definition.contains("+proj=nzmg");
        let definition = if is_new_zealands { "+proj=longlat +ellps=intl" } else { definition };
        let variants = match shifts {
            None => vec![(Bounds::EVERYWHERE, parse(definition)?)],
            Some(shifts) if shifts.is_empty() => {
                return Err(refused("has a datum whose place on Earth is not known".into()));
            }
            Some(shifts) => {
                let bare = without_a_shift(definition);
                let variant = |shift: &Shift| Ok((shift.area, parse(&format!("{bare} +towgs84={}", shift.numbers))?));
                shifts.iter().map(variant).collect::<Result<_, InputError>>()?
            }
        };
        Ok(Self {
            variants,
            chosen: OnceLock::new(),
            name: name.into(),
            code: None,
            wgs84: parse(WGS84)?,
            is_new_zealands,
            height_unit: None,
        })
    }

    pub(super) fn with_height_unit(self, height_unit: Option<f64>) -> Self {
        Self { height_unit, ..self }
    }

    /// Its number with EPSG, if it has one.
    pub fn code(&self) -> Option<u16> {
        self.code
    }

    /// The same if it is a grid, in which a planner would want exports to lie. Degrees are none, nor is the web's Mercator.
    pub fn grid(&self) -> Option<u16> {
        self.code.filter(|&code| self.metres_per_unit().is_some() && code != identify::WEB_MERCATOR)
    }

    /// The length of one step east or north. `None` if it counts in degrees.
    pub fn metres_per_unit(&self) -> Option<f64> {
        let own = &self.variants[0].1;
        if self.is_new_zealands { Some(1.0) } else { (!own.is_latlong()).then(|| own.to_meter()) }
    }

    /// As a `.prj` file or a GeoPackage describes it, if EPSG's text is at hand.
    pub fn well_known_text(&self) -> Option<&'static str> {
        tables::well_known_text(self.code?)
    }

    /// Whether its eastings and northings are in feet.
    pub(super) fn is_in_feet(&self) -> bool {
        self.metres_per_unit().is_some_and(|unit| (unit - FOOT).abs() < 0.001)
    }

    /// The longitude and latitude of one of its points, if that is on Earth.
    pub fn to_degrees(&self, point: DVec2) -> Option<DVec2> {
        let point = if self.is_new_zealands { new_zealand::degrees_at(point) } else { point };
        let by = |own: &Proj| convert(own, &self.wgs84, point).filter(|&degrees| is_on_earth(degrees));
        by(self.variant_for(|| by(&self.variants[0].1)))
    }

    /// Its point at a longitude and latitude.
    pub fn point_at(&self, degrees: DVec2) -> Option<DVec2> {
        let point = convert(&self.wgs84, self.variant_for(|| Some(degrees)), degrees)?;
        Some(if self.is_new_zealands { new_zealand::point_at(point) } else { point })
    }

    /// The most accurate that holds there, or else the nearest.
    fn variant_for(&self, degrees: impl Fn() -> Option<DVec2>) -> &Proj {
        let choose = || {
            let at = degrees().unwrap_or_default();
            let away = |area: Bounds| area.distance_to(at).min(area.distance_to(at + DVec2::X * 360.0));
            let nearest = (0..self.variants.len()).min_by_key(|&it| away(self.variants[it].0).to_bits()).unwrap_or(0);
            (nearest, away(self.variants[nearest].0) <= 0.0)
        };
        &self.variants[self.chosen.get_or_init(choose).0].1
    }

    /// Refuses if the points that it has converted lie where no shift of its datum is known. They could be hundreds of metres off.
    pub fn check_the_place(&self) -> Result<(), InputError> {
        match self.chosen.get() {
            Some((_, false)) => Err(InputError::new(format!(
                "the datum of {} has no known shift at this place; save the file in EPSG:4326",
                self.name
            ))),
            _ => Ok(()),
        }
    }
}

/// The text of a system without any system of heights that goes with it.
fn level_part(text: &str) -> &str {
    element(text, &["PROJCS", "PROJCRS"]).or(element(text, &["GEOGCS", "GEOGCRS"])).unwrap_or(text.trim())
}

/// The metres in the unit of height, if the text has a system of heights.
fn height_unit_in(text: &str) -> Option<f64> {
    let unit = element(element(text, &["VERTCS", "VERT_CS", "VERTCRS"])?, &["UNIT"])?;
    unit.split(',').nth(1)?.trim_end_matches(']').trim().parse().ok()
}

/// A named datum is an ellipsoid and a shift.
fn without_a_shift(definition: &str) -> String {
    let words = definition.split_whitespace().filter_map(|word| match word.split_once('=') {
        Some(("+towgs84" | "+nadgrids", _)) => None,
        Some(("+datum", "NAD27")) => Some("+ellps=clrk66"),
        Some(("+datum", "OSGB36")) => Some("+ellps=airy"),
        Some(("+datum", "potsdam" | "hermannskogel")) => Some("+ellps=bessel"),
        Some(("+datum", "ire65")) => Some("+ellps=mod_airy"),
        Some(("+datum", "nzgd49")) => Some("+ellps=intl"),
        Some(("+datum", "carthage")) => Some("+ellps=clrk80ign"),
        Some(("+datum", _)) => Some("+ellps=GRS80"),
        _ => Some(word),
    });
    words.collect::<Vec<&str>>().join(" ")
}

/// The first element of some well-known text that has one of these keywords, with its brackets.
fn element<'a>(text: &'a str, keywords: &[&str]) -> Option<&'a str> {
    let rest = &text[keywords.iter().filter_map(|keyword| text.find(&format!("{keyword}["))).min()?..];
    let mut depth = 0;
    let is_the_last = |c: char| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        c == ']' && depth == 0
    };
    Some(&rest[..=rest.find(is_the_last)?])
}

fn quoted(text: &str) -> Option<&str> {
    text.split('"').nth(1)
}

pub(super) fn is_on_earth(degrees: DVec2) -> bool {
    degrees.x.abs() <= 180.0 && degrees.y.abs() <= 90.0
}

/// The library takes and gives angles in radians.
fn convert(from: &Proj, to: &Proj, point: DVec2) -> Option<DVec2> {
    let point = if from.is_latlong() { point.map(f64::to_radians) } else { point };
    let point = DVec2::from(transform_xy(from, to, point.x, point.y).ok()?);
    Some(if to.is_latlong() { point.map(f64::to_degrees) } else { point }).filter(|point| point.is_finite())
}

/// A world's place on Earth: x and −z are transverse Mercator on WGS84, at scale 1 around the origin.
#[derive(Clone, Debug)]
pub struct Globe(Crs);

impl Globe {
    /// With (0, 0) at this latitude and longitude.
    pub fn around([latitude, longitude]: [f64; 2]) -> Result<Self, InputError> {
        let definition = format!("+proj=etmerc +lat_0={latitude} +lon_0={longitude} +k=1 +datum=WGS84");
        Crs::defined_by("of the world", &definition, None).map(Self)
    }

    /// The (x, z) of a longitude and latitude, unless that is on the far side of the Earth.
    pub fn point(&self, degrees: DVec2) -> Option<DVec2> {
        self.0.point_at(degrees).map(|point| DVec2::new(point.x, -point.y))
    }

    /// The longitude and latitude of (x, z), if that is on Earth.
    pub fn degrees(&self, point: DVec2) -> Option<DVec2> {
        self.0.to_degrees(DVec2::new(point.x, -point.y))
    }
}
