//! A `drawing`: districts, streets, buildings, places and removals from a GIS or a CAD program.

use std::collections::BTreeSet;
use std::path::Path;

use borough_space::document::{InputError, Node, choose, normalised};
use borough_space::{Bounds, Segment};
use glam::{DVec2, DVec3, Vec3Swizzles};
use serde_json::{Map, Value, json};

use super::{Details, Parameter, Scenario};
use crate::import::layers::{self, Format, Row, Shape, stem_of};
use crate::import::{Crs, Disk, Globe};

const MAX_BYTES: u64 = 16 << 20;
/// More rows than this are a town's data, and no drawing.
const MAX_ROWS: usize = 100_000;
/// Each kind, the properties that it reads, and the names of the layers that hold it. A district reads parameters too.
const KINDS: [(&str, &[&str], &str); 5] = [
    (
        "district",
        &["name", "rebuild", "preset", "keep", "seed", "homes", "radius_m"],
        "district site boundary redline red_line",
    ),
    ("street", &["name", "class", "width_m"], "street road"),
    ("building", &["name", "floors", "use", "height_m", "roof"], "building"),
    ("place", &["name", "use"], "place"),
    ("remove", &["name", "new"], "remove removal demolish demolition"),
];
/// The keys whose values a GIS may keep as a number, and those whose lists it keeps as JSON.
const FLAGS: [&str; 8] = [
    "rebuild",
    "clear",
    "protect_daylight",
    "like_neighbours",
    "lots",
    "turning_circle",
    "new",
    "districts.masterplan",
];
const LISTS: [&str; 6] = ["keep", "lot", "door", "blind", "bedrooms", "parts"];
/// What a GIS or a CAD program adds to every feature.
const BOOKKEEPING: [&str; 8] = ["kind", "id", "fid", "objectid", "shape_length", "shape_leng", "shape_area", "layer"];

/// What places a file's coordinates in a world.
#[derive(Clone, Copy)]
pub struct Placement<'a> {
    /// The latitude and longitude of (0, 0).
    pub origin: [f64; 2],
    /// The coordinate system of a file that names none.
    pub crs: Option<&'a Crs>,
    /// The EPSG code of the scenario's own grid, in which a DXF file is likely to lie.
    pub grid: Option<u16>,
}

/// What a file draws.
#[derive(Default)]
pub struct DrawingFile {
    /// For each: where it stands in the file, the name of its table in a scenario, and its keys.
    pub entries: Vec<(String, &'static str, Value)>,
    /// The EPSG code of the grid that it came in.
    pub grid: Option<u16>,
    pub warnings: BTreeSet<String>,
}

/// One row, with all that is known of it.
struct Item {
    place: String,
    /// By column, in lower case. Empty ones are left out.
    values: Map<String, Value>,
    /// The kind that the name of its layer implies.
    implied: Option<&'static str>,
    /// As (x, z) in the world, with no height.
    shapes: Vec<Shape>,
}

impl DrawingFile {
    pub fn read(disk: &Disk, path: &Path, placement: Placement<'_>) -> Result<Self, InputError> {
        let read = || {
            let mut drawing = Self::default();
            let format = Format::of(disk, path)?;
            let items = drawing.read_items(disk, path, format, placement)?;
            drawing.take(items, path, format == Format::Dxf).map(|()| drawing)
        };
        read().map_err(|error| error.within(path.display()))
    }

    /// Whether a file is one, and not a town: DXF, a lone polygon, or features with a drawing's kinds that no export wrote.
    pub fn is_one(disk: &Disk, path: &Path) -> bool {
        let mut count = 0;
        let mut polygons = 0;
        let mut with_kinds = 0;
        let mut tally = |Row { values, shapes }: Row| {
            let kind =
                values.iter().find(|(column, _)| normalised(column) == "kind").and_then(|(_, kind)| kind.as_str());
            let is_exported =
                values.get("id").and_then(Value::as_str).zip(kind).is_some_and(|(id, kind)| id.starts_with(kind));
            count += 1;
            polygons += usize::from(
                matches!(shapes.as_deref(), Ok([Shape::Polygon(_), ..])) && !values.contains_key("building"),
            );
            with_kinds +=
                usize::from(!is_exported && kind.is_some_and(|kind| KINDS.iter().any(|it| it.0 == normalised(kind))));
            if count > MAX_ROWS { Err(InputError::new("too many")) } else { Ok(()) }
        };
        let layers = layers::open_small(disk, path, MAX_BYTES);
        let is_read = layers.and_then(|layers| layers.into_iter().try_for_each(|layer| layer.read(&mut tally))).is_ok();
        Format::of(disk, path) == Ok(Format::Dxf)
            || is_read && count > 0 && (with_kinds == count || count == 1 && polygons == 1)
    }

    fn read_items(
        &mut self,
        disk: &Disk,
        path: &Path,
        format: Format,
        placement: Placement<'_>,
    ) -> Result<Vec<Item>, InputError> {
        if format == Format::Gltf {
            return Err(InputError::new(
                "a glTF model is one building; place it as `model = \"FILE\"` under [[building]]",
            ));
        }
        let globe = Globe::around(placement.origin)?;
        let mut items = Vec::new();
        for layer in layers::open_small(disk, path, MAX_BYTES)? {
            let title = layer.title.clone();
            let name = layer.name.clone();
            let own_crs = layer.crs.clone();
            let mut rows = Vec::new();
            layer.read(&mut |row| {
                rows.push(row);
                if rows.len() > MAX_ROWS {
                    Err(InputError::new("a drawing may hold at most 100,000 features"))
                } else {
                    Ok(())
                }
            })?;
            let crs = match (own_crs, placement.crs) {
                (Ok(own), _) => Some(own),
                (Err(_), Some(named)) => Some(named.clone()),
                (Err(error), None) if format == Format::Dxf => match grid_of_a_plan(&rows, placement.grid, &globe) {
                    PlanGrid::OfTheScenario(grid) => Some(*grid),
                    PlanGrid::Local => None,
                    PlanGrid::Unknown => return Err(error),
                },
                (Err(error), None) => return Err(error.within(title)),
            };
            self.grid = self.grid.or(crs.as_ref().and_then(Crs::grid));
            for (Row { values, shapes }, number) in rows.into_iter().zip(1..) {
                let place = format!("{title}, feature {number}");
                let shapes = shapes.map_err(|cause| InputError::new(format!("it {cause}")));
                let shapes =
                    shapes.and_then(|shapes| shapes.into_iter().map(|it| placed(it, crs.as_ref(), &globe)).collect());
                let values = values.into_iter().filter(|(_, value)| !value.is_null() && *value != "");
                let values: Map<String, Value> = values.map(|(column, value)| (normalised(&column), value)).collect();
                let layer =
                    values.get("layer").and_then(Value::as_str).filter(|_| format == Format::Dxf).unwrap_or(&name);
                items.push(Item {
                    implied: kind_named(layer),
                    shapes: shapes.map_err(|error| error.within(&place))?,
                    values,
                    place,
                });
            }
        }
        Ok(items)
    }

    fn take(&mut self, mut items: Vec<Item>, path: &Path, is_a_plan: bool) -> Result<(), InputError> {
        let is_an_outline = |item: &Item| matches!(item.shapes[..], [Shape::Polygon(_), ..]);
        let has_a_kind = |item: &Item| item.values.contains_key("kind");
        // A plan from CAD has much on it besides: a frame, a north arrow, the survey.
        if is_a_plan {
            let has_known_layers = items.iter().any(|item| item.implied.is_some());
            let is_kept = |item: &Item| match item.implied {
                Some(kind) => is_an_outline(item) == (kind != "street"),
                None => !has_known_layers && is_an_outline(item),
            };
            let layers =
                items.iter().filter(|item| !is_kept(item)).filter_map(|item| item.values.get("layer")?.as_str());
            let layers: Vec<&str> = layers.collect::<BTreeSet<&str>>().into_iter().collect();
            if !layers.is_empty() {
                self.warnings.insert(format!(
                    "{}: lines on these layers are left out: {}",
                    path.display(),
                    layers.join(", ")
                ));
            }
            items.retain(is_kept);
            if items.is_empty() {
                return Err(InputError::new("it has no closed outline"));
            }
        }
        if let [only] = &mut items[..]
            && is_an_outline(only)
            && !has_a_kind(only)
            && (only.implied.is_none_or(|kind| kind == "district") || !is_a_plan)
        {
            only.implied = Some("district");
            only.values.insert("name".into(), stem_of(path).into());
        }
        for item in items {
            let place = item.place.clone();
            self.take_item(item, path).map_err(|error| error.within(place))?;
        }
        Ok(())
    }

    fn take_item(&mut self, Item { place, values, implied, shapes }: Item, path: &Path) -> Result<(), InputError> {
        let kind = values.get("kind").and_then(Value::as_str).or(implied).ok_or_else(|| {
            InputError::new(
                "it needs a `kind`, or a layer that is named so: district, street, building, place or remove",
            )
        })?;
        let (kind, own, _) = choose("kind", kind, KINDS.map(|row| (row.0, row)))?;
        // One table for all kinds leaves the others' columns empty.
        let mut keys = Map::new();
        for (key, value) in values.into_iter().filter(|(key, _)| !BOOKKEEPING.contains(&key.as_str())) {
            let is_a_parameter =
                Parameter::all().iter().any(|it| it.key == key || it.key.split('.').next() == Some(&key));
            let is_of_a_district = is_a_parameter || super::district::newest_keys().contains(&key.as_str());
            let is_a_detail = Details::keys_of(kind).contains(&key.as_str());
            if !(own.contains(&key.as_str()) || is_a_detail || kind == "district" && is_of_a_district) {
                self.warnings.insert(format!("{}: `{key}` is no key of a {kind}, and changes nothing", path.display()));
                continue;
            }
            // A GIS may have no type for a flag, and may take a name such as `7` for a number.
            let value = match (key.as_str(), value) {
                (key, Value::Number(number)) if FLAGS.contains(&key) => json!(number.as_f64() != Some(0.0)),
                (key, Value::String(text)) if LISTS.contains(&key) => {
                    serde_json::from_str(&text).unwrap_or(text.into())
                }
                ("name", Value::Number(number)) => json!(number.to_string()),
                (_, value) => value,
            };
            keys.insert(key, value);
        }
        if kind == "district" && implied.is_some() {
            keys.entry("name").or_insert_with(|| stem_of(path).into());
        }
        for shape in shapes {
            let entry: Map<String, Value> = keys.clone().into_iter().chain(ground_of(shape, kind)?).collect();
            self.entries.push((place.clone(), kind, entry.into()));
        }
        Ok(())
    }

    /// Takes it into a scenario.
    pub fn add_to(&self, mut scenario: Scenario) -> Result<Scenario, InputError> {
        for (place, kind, entry) in &self.entries {
            let node = Node::from_json(kind, &entry.to_string()).map_err(|error| InputError::new(error.to_string()));
            node.and_then(|node| scenario.add_entry(kind, &node)).map_err(|error| error.within(place))?;
        }
        scenario.check(&[])?;
        Ok(scenario.or_out_crs(self.grid))
    }
}

fn kind_named(layer: &str) -> Option<&'static str> {
    let name = normalised(layer).replace(' ', "_");
    let is_its_name =
        |word: &str| name.trim_end_matches('s').rsplit_once(word).is_some_and(|(_, rest)| rest.is_empty());
    KINDS.iter().find(|(.., names)| names.split(' ').any(is_its_name)).map(|(kind, ..)| *kind)
}

/// What the coordinates of a DXF file count in, which the file does not say.
enum PlanGrid {
    /// The scenario's grid puts the plan near the town.
    OfTheScenario(Box<Crs>),
    /// Metres from the origin, as `export` writes a plan without a grid.
    Local,
    /// Neither puts it near the town.
    Unknown,
}

fn grid_of_a_plan(rows: &[Row], grid: Option<u16>, globe: &Globe) -> PlanGrid {
    /// In metres.
    const NEAR: f64 = 50_000.0;
    let Some(point) = rows.iter().flat_map(|row| row.shapes.iter().flatten()).find_map(|shape| shape.points().next())
    else {
        return PlanGrid::Local;
    };
    let is_near = |crs: &Crs| {
        crs.clone().to_degrees(point.xy()).and_then(|at| globe.point(at)).is_some_and(|at| at.length() < NEAR)
    };
    match grid.and_then(|code| Crs::of_code(code).ok()).filter(is_near) {
        Some(grid) => PlanGrid::OfTheScenario(grid.into()),
        None if point.xy().length() < NEAR => PlanGrid::Local,
        None => PlanGrid::Unknown,
    }
}

/// To a centimetre, so that no platform's trigonometry shows in the scenario. Without a `crs`, y is north in metres.
fn placed(mut shape: Shape, crs: Option<&Crs>, globe: &Globe) -> Result<Shape, InputError> {
    /// In metres. A drawing any farther from the origin has its axes swapped, or belongs to another place.
    const FARTHEST: f64 = 500_000.0;
    for point in shape.points_mut() {
        let own @ DVec2 { x, y } = point.xy();
        let in_the_world = match crs {
            None => Some(DVec2::new(x, -y)),
            Some(crs) => {
                let degrees = crs.to_degrees(own).ok_or_else(|| {
                    InputError::new(format!("{x},{y} lies nowhere on Earth in its coordinate system"))
                })?;
                crs.check_the_place()?;
                globe.point(degrees)
            }
        };
        let near = in_the_world.filter(|point| point.length() < FARTHEST).ok_or_else(|| {
            InputError::new(format!(
                "{x},{y} is over 500 km from the scenario's origin; see `site.latitude_deg` and `site.longitude_deg`"
            ))
        })?;
        *point = ((near * 100.0).round() / 100.0 + 0.0).extend(0.0);
    }
    Ok(shape)
}

/// The keys that say where a shape is.
fn ground_of(shape: Shape, kind: &str) -> Result<Vec<(String, Value)>, InputError> {
    let line = |points: &Vec<DVec3>| -> Vec<DVec2> { points.iter().map(|point| point.xy()).collect() };
    let one = |key: &str, value: Value| Ok(vec![(key.to_owned(), value)]);
    match (shape, kind) {
        (Shape::Line(points), "street") => one("points", json!(line(&points))),
        (Shape::Point(_), "street") => Err(InputError::new("a street is a LineString, not Point")),
        (Shape::Polygon(_), "street") => Err(InputError::new("a street is a LineString, not Polygon")),
        (Shape::Line(_), _) => Err(InputError::new(format!("a {kind} is a Polygon or a Point, not LineString"))),
        (Shape::Point(point), "district") => one("centre", json!(point.xy())),
        (Shape::Point(point), _) => one("at", json!(point.xy())),
        (Shape::Polygon(rings), _) => match rings.iter().map(line).collect::<Vec<Vec<DVec2>>>().split_first() {
            None => Err(InputError::new("a polygon needs an outline")),
            Some((outline, holes @ [_, ..])) if kind == "building" || kind == "place" => {
                Ok(vec![("polygon".into(), json!(outline)), ("holes".into(), json!(holes))])
            }
            Some((outline, holes)) => one("polygon", json!(with_slits(outline, holes))),
        },
    }
}

/// One ring that goes round an outline and, through a narrow slit to each, round its holes.
fn with_slits(outline: &[DVec2], holes: &[Vec<DVec2>]) -> Vec<DVec2> {
    /// In metres.
    const SLIT: f64 = 0.04;
    let opened = |ring: &[DVec2]| ring.strip_suffix(&ring[..ring.len().min(1)]).unwrap_or(ring).to_vec();
    let turning =
        |ring: &[DVec2]| Segment::ring(ring).map(|side| (side.from - ring[0]).perp_dot(side.to - ring[0])).sum::<f64>();
    let mut holes: Vec<Vec<DVec2>> = holes.iter().map(|hole| opened(hole)).filter(|hole| hole.len() > 2).collect();
    if holes.is_empty() || outline.len() < 3 {
        return outline.to_vec();
    }
    // Each slit runs due west from a hole's westernmost corner. From the west, so that none crosses a hole that is not joined yet.
    holes.sort_by(|a, b| Bounds::of(a).min.x.total_cmp(&Bounds::of(b).min.x));
    let mut ring = opened(outline);
    for mut hole in holes {
        if turning(&hole) * turning(&ring) > 0.0 {
            hole.reverse();
        }
        let first = (0..hole.len()).min_by(|&a, &b| hole[a].x.total_cmp(&hole[b].x)).unwrap_or(0);
        hole.rotate_left(first);
        let ray = Segment::new(hole[0], hole[0].with_x(Bounds::of(&ring).min.x - 1.0));
        let hits =
            Segment::ring(&ring).enumerate().filter_map(|(place, side)| Some((ray.crossing(side)?, place, side)));
        let Some((share, place, side)) = hits.min_by(|a, b| a.0.total_cmp(&b.0)) else { continue };
        let [near, far] = [side.from, side.to].map(|end| ray.at(share).move_towards(end, SLIT));
        let start = hole[0].move_towards(hole[1], SLIT);
        let end = hole[0].move_towards(hole[hole.len() - 1], SLIT);
        let detour = [&[near, start], &hole[1..], &[end, far]].concat();
        ring.splice(place + 1..place + 1, detour.into_iter().map(|point| (point * 1000.0).round() / 1000.0));
    }
    ring
}
