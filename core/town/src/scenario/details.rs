//! What a mark may say beyond its outline, so that a district that is frozen stays exactly as it was laid out.

use borough_space::document::{InputError, Node, Value as Entry, normalised};
use borough_space::{Region, bearing};
use glam::DVec2;
use serde_json::{Map, Value, json};

use super::geometry::{MAX_CORNERS, read_point, read_polygon};
use crate::layout::{HomeType, Housing, Landscape, Material, RoofShape, Style};

/// The most parts of one building.
const MAX_PARTS: usize = 100;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Details {
    /// The corners of a building's lot. Without any, it gets a paved margin.
    pub lot: Vec<DVec2>,
    /// Where its door is, and a point on each wall that has no windows.
    pub door: Option<DVec2>,
    pub blind: Vec<DVec2>,
    pub housing: Option<Housing>,
    /// The cars that its lot or its basement holds.
    pub parking: u8,
    pub style: Option<Style>,
    pub wall: Option<Material>,
    pub roofing: Option<Material>,
    /// The compass bearing of its ridge in degrees, and the metres from its eaves up to that.
    pub ridge: Option<f64>,
    pub rise: Option<f64>,
    /// Its volumes, if it has several.
    pub parts: Vec<DrawnPart>,
    /// How a place is laid out: one of [`Landscape::KINDS`]. It then takes exactly its ground.
    pub landscape: Option<&'static str>,
    /// Whether a street gets no lots along it, and whether a dead end of it is one to turn in.
    pub is_bare: bool,
    pub has_a_turning_circle: bool,
}

/// One volume of a drawn building. Its heights are in metres above the ground floor.
#[derive(Clone, Debug, PartialEq)]
pub struct DrawnPart {
    pub outline: Vec<DVec2>,
    pub holes: Vec<Vec<DVec2>>,
    pub base: f64,
    pub eaves: f64,
    /// With none, it is an ornament and counts in no figure.
    pub floors: i32,
    pub roof: RoofShape,
    pub ridge: Option<f64>,
    pub rise: Option<f64>,
}

impl Details {
    /// The keys of a table that are details.
    pub(super) fn keys_of(table: &str) -> &'static [&'static str] {
        match table {
            "building" => &[
                "lot",
                "door",
                "blind",
                "home_type",
                "bedrooms",
                "parking",
                "style",
                "wall",
                "roofing",
                "ridge_deg",
                "roof_m",
                "parts",
            ],
            "street" => &["lots", "turning_circle"],
            "place" => &["landscape"],
            _ => &[],
        }
    }

    /// Those in an entry of a table, and the entry without them.
    pub(super) fn taken_from(table: &str, node: &Node) -> Result<(Self, Node), InputError> {
        let mut details = Self::default();
        let mut rest = node.clone();
        if let Entry::Table(entries) = &mut rest.value {
            for entry in entries.extract_if(.., |entry| Self::keys_of(table).contains(&&*normalised(&entry.key))) {
                details.set(&entry)?;
            }
        }
        Ok((details, rest))
    }

    fn set(&mut self, entry: &Node) -> Result<(), InputError> {
        const FLATS: Housing = Housing { kind: HomeType::Flat, bedrooms: [0; 4] };
        let material = || entry.choice(Material::ALL.iter().map(|&it| (it.name(), it))).map(Some);
        match &*normalised(&entry.key) {
            // A lot may touch itself around a building that stays.
            "lot" => self.lot = entry.items(MAX_CORNERS, read_point)?,
            "door" => self.door = Some(read_point(entry)?),
            "blind" => self.blind = entry.items(MAX_CORNERS, read_point)?,
            "home_type" => {
                self.housing.get_or_insert(FLATS).kind = entry.choice(HomeType::ALL.map(|it| (it.name(), it)))?
            }
            "bedrooms" => {
                let counts: &[Node; 4] = entry.tuple("a list of the homes with 1, 2, 3, and 4 or more bedrooms")?;
                for (homes, count) in self.housing.get_or_insert(FLATS).bedrooms.iter_mut().zip(counts) {
                    *homes = count.whole(0..=10_000)? as u16;
                }
            }
            "parking" => self.parking = entry.whole(0..=u8::MAX.into())? as u8,
            "style" => {
                let styles =
                    Style::ALL.into_iter().filter(|style| ![Style::Canopy, Style::Underground].contains(style));
                self.style = Some(entry.choice(styles.map(|it| (it.name(), it)))?);
            }
            "wall" => self.wall = material()?,
            "roofing" => self.roofing = material()?,
            "ridge_deg" => self.ridge = Some(entry.number(-360.0..=360.0)?),
            "roof_m" => self.rise = Some(entry.number(0.0..=60.0)?),
            "parts" => self.parts = entry.items(MAX_PARTS, DrawnPart::read)?,
            "landscape" => self.landscape = Some(entry.choice(Landscape::KINDS.map(|it| (it, it)))?),
            "lots" => self.is_bare = !entry.flag()?,
            _ => self.has_a_turning_circle = entry.flag()?,
        }
        Ok(())
    }

    /// Those that it does not have are null.
    pub(super) fn written(&self) -> [(&'static str, Value); 15] {
        let unless_empty = |points: &[DVec2]| json!(Some(points).filter(|points| !points.is_empty()));
        let parts: Vec<Value> = self.parts.iter().map(DrawnPart::written).collect();
        [
            ("roof_m", json!(self.rise)),
            ("ridge_deg", json!(self.ridge)),
            ("home_type", json!(self.housing.map(|it| it.kind.name()))),
            ("bedrooms", json!(self.housing.map(|it| it.bedrooms).filter(|counts| *counts != [0; 4]))),
            ("parking", json!(Some(self.parking).filter(|&cars| cars > 0))),
            ("style", json!(self.style.map(Style::name))),
            ("wall", json!(self.wall.map(Material::name))),
            ("roofing", json!(self.roofing.map(Material::name))),
            ("door", json!(self.door)),
            ("blind", unless_empty(&self.blind)),
            ("lot", unless_empty(&self.lot)),
            ("parts", json!(Some(parts).filter(|parts| !parts.is_empty()))),
            ("landscape", json!(self.landscape)),
            ("lots", json!(self.is_bare.then_some(false))),
            ("turning_circle", json!(self.has_a_turning_circle.then_some(true))),
        ]
    }

    /// Moves each of its points, and turns its ridges by so many degrees clockwise.
    pub(super) fn move_by(&mut self, moved: impl Fn(DVec2) -> DVec2, turn: f64) {
        let turned = |ridge: Option<f64>| {
            ridge.map(|degrees| ridge_of(DVec2::from_angle((degrees + turn).to_radians()).rotate(DVec2::NEG_Y)))
        };
        self.ridge = turned(self.ridge);
        for part in &mut self.parts {
            part.ridge = turned(part.ridge);
        }
        let of_parts =
            self.parts.iter_mut().flat_map(|part| part.outline.iter_mut().chain(part.holes.iter_mut().flatten()));
        for it in self.lot.iter_mut().chain(&mut self.door).chain(&mut self.blind).chain(of_parts) {
            *it = moved(*it);
        }
    }
}

/// The bearing of a ridge that runs along a direction, as a file has it.
pub(crate) fn ridge_of(direction: DVec2) -> f64 {
    (bearing(direction).rem_euclid(360.0) * 100.0).round() / 100.0
}

/// To the centimetre, as files and drawings keep points.
pub fn to_the_centimetre(point: DVec2) -> DVec2 {
    (point * 100.0).round() / 100.0 + 0.0
}

impl DrawnPart {
    fn read(node: &Node) -> Result<Self, InputError> {
        let [polygon, holes, base, eaves, floors, roof, ridge, rise] =
            node.fields(["polygon", "holes", "base_m", "height_m", "floors", "roof", "ridge_deg", "roof_m"])?;
        let base = base.map_or(Ok(0.0), |it| it.number(0.0..=400.0))?;
        let floors = floors.map(|it| it.whole(0..=120)).transpose()?;
        let eaves = match (eaves, floors) {
            (Some(eaves), _) => eaves.number(base + 0.5..=400.5)?,
            (None, Some(floors @ 1..)) => base + 3.0 * f64::from(floors),
            _ => return Err(node.error("a part needs `height_m` or `floors`")),
        };
        Ok(Self {
            outline: read_polygon(node.needs("polygon", polygon)?)?,
            holes: holes.map_or(Ok(Vec::new()), |it| it.items(MAX_CORNERS, read_polygon))?,
            base,
            eaves,
            floors: floors.unwrap_or((((eaves - base) / 3.2).round() as i32).max(1)),
            roof: roof.map_or(Ok(RoofShape::Flat), |it| it.choice(RoofShape::ALL.iter().map(|&it| (it.name(), it))))?,
            ridge: ridge.map(|it| it.number(-360.0..=360.0)).transpose()?,
            rise: rise.map(|it| it.number(0.0..=60.0)).transpose()?,
        })
    }

    fn written(&self) -> Value {
        let entries = [
            ("polygon", json!(self.outline)),
            ("holes", json!(Some(&self.holes).filter(|holes| !holes.is_empty()))),
            ("base_m", json!(self.base)),
            ("height_m", json!(self.eaves)),
            ("floors", json!(self.floors)),
            ("roof", json!(self.roof.name())),
            ("ridge_deg", json!(self.ridge)),
            ("roof_m", json!(self.rise)),
        ];
        let given = entries.into_iter().filter(|(_, value)| !value.is_null());
        given.map(|(key, value)| (key.to_owned(), value)).collect::<Map<String, Value>>().into()
    }

    pub(crate) fn ground(&self) -> Region {
        Region::new([std::iter::once(&self.outline).chain(&self.holes).cloned()]).oriented()
    }
}
