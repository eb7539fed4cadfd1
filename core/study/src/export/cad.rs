//! A plan in layers, as DXF: x is east and y north, and z is altitude. It lies in a grid, or else in metres from the origin.

use std::io::{self, Write};

use borough_space::document::printable;
use borough_space::{Bounds, Region};
use borough_town::layout::{GroundKind, Street, Use, WayKind};
use borough_town::planning::Town;
use borough_town::scenario::Area;
use dxf::entities::{Circle, Entity, EntityCommon, EntityType, LwPolyline, Text};
use dxf::enums::{AcadVersion, HorizontalTextJustification, Units};
use dxf::{Color, Drawing, LwPolylineVertex, Point};
use glam::DVec2;

use super::Grid;
use super::reach::{takes, takes_street};
use crate::export::isolines::{self, Contours};
use crate::export::json::rounded;
use crate::export::plan::named_streets;
use crate::model::Terrain;

/// A layer's name, and its colour by AutoCAD's index.
type Layer = (&'static str, u8);

const OPAQUE: i32 = 0x0200_00ff;
const BY_LAYER: i16 = -1;

const BUILDINGS: Layer = ("BUILDINGS", 7);
const PARTS: Layer = ("BUILDING_PARTS", 8);
const LOTS: Layer = ("LOTS", 41);
const PARKS: Layer = ("PARKS", 92);
const WATER: Layer = ("WATER", 150);
const STREETS: Layer = ("STREETS", 12);
const PATHS: Layer = ("PATHS", 32);
const KERBS: Layer = ("KERBS", 8);
const RAILWAYS: Layer = ("RAILWAYS", 6);
const CONTOURS: Layer = ("CONTOURS", 35);
const TREES: Layer = ("TREES", 94);
const DISTRICTS: Layer = ("DISTRICTS", 1);
const TEXT: Layer = ("TEXT", 7);

pub fn write(
    town: &mut Town,
    area: &Area,
    grid: Option<&Grid>,
    has_trees: bool,
    threads: usize,
    file: &mut dyn Write,
) -> io::Result<()> {
    let bounds = area.bounds();
    let datum = isolines::datum(town);
    let mut plan = Plan::over(bounds, grid);

    let mut layout = town.layout(bounds);
    layout.streets.retain(|street| takes_street(area, street));
    for lot in layout.lots.iter().filter(|lot| takes(area, &lot.shape)) {
        if lot.has_boundary() {
            plan.region(if lot.purpose == Use::Park { PARKS } else { LOTS }, &lot.shape, 0.0..0.0);
        }
        let Some(building) = lot.building.as_ref().filter(|building| building.stands()) else { continue };
        let level = building.floor_height(0) - 0.5 + town.land().lift(building.doorstep()) + datum;
        plan.region(BUILDINGS, &building.shape, level..level + building.height());
        if building.parts.len() > 1 {
            for part in &building.parts {
                plan.region(PARTS, building.ground_of(part), level + part.base..level + part.eaves);
            }
        }
    }
    for ground in layout.grounds.iter().filter(|it| it.kind == GroundKind::Water && takes(area, &it.shape)) {
        plan.region(WATER, &ground.shape, 0.0..0.0);
    }
    for shore in isolines::waters(town.land(), bounds)?.iter().flatten() {
        plan.line(WATER, &shore[1..], true, 0.0..0.0);
    }
    for carriageway in &layout.carriageways() {
        plan.region(KERBS, carriageway, 0.0..0.0);
    }
    for line in layout
        .lines
        .iter()
        .filter(|it| matches!(it.kind, Some(WayKind::Rail | WayKind::Tram)) && takes_street(area, it))
    {
        plan.line(RAILWAYS, &line.points, false, 0.0..0.0);
    }
    let streets: Vec<Street> = town.built_lines(bounds).into_iter().filter(|it| takes_street(area, it)).collect();
    for street in &streets {
        plan.line(if street.class.is_for_vehicles() { STREETS } else { PATHS }, &street.points, false, 0.0..0.0);
    }
    for it in &named_streets(&streets, |point| area.contains(point)) {
        plan.text(&it.name, it.at, it.way);
    }
    for (altitude, line) in Contours::of(town, bounds, 60)?.lines {
        plan.line(CONTOURS, &line, false, altitude..altitude);
    }
    for (_, district) in town.scenario().districts().filter(|(_, it)| it.bounds().touches(bounds)) {
        plan.line(DISTRICTS, &district.outline(), true, 0.0..0.0);
    }
    for tree in if has_trees { Terrain::of(town, area, true, threads).trees } else { Vec::new() } {
        let foot = DVec2::new(tree.foot.x, tree.foot.z);
        if area.contains(foot) {
            plan.add(TREES, 0.0, EntityType::Circle(Circle::new(plan.point(foot), tree.radii.x / plan.unit)));
        }
    }
    // A text holds few characters, so the credit is a few lines.
    let credit = town.scenario().attribution().map(|credit| format!("Map data {credit}")).unwrap_or_default();
    for (words, line) in credit.split_inclusive([',', ';']).zip(0..) {
        plan.text(words.trim(), DVec2::new(bounds.centre().x, bounds.max.y + 10.0 + 5.0 * f64::from(line)), DVec2::X);
    }
    file.write_all(plan.into_text()?.as_bytes())
}

struct Plan<'a> {
    drawing: Drawing,
    grid: Option<&'a Grid>,
    /// The metres in its unit.
    unit: f64,
}

impl<'a> Plan<'a> {
    fn over(bounds: Bounds, grid: Option<&'a Grid>) -> Self {
        let mut plan = Self { drawing: Drawing::new(), grid, unit: grid.map_or(1.0, Grid::unit) };
        let Bounds { min, max } = Bounds::of(&bounds.corners().map(|corner| plan.place(corner)));
        let header = &mut plan.drawing.header;
        header.version = AcadVersion::R2010;
        header.default_drawing_units = match plan.unit {
            1.0 => Units::Meters,
            0.3..0.31 => Units::Feet,
            _ => Units::Unitless,
        };
        header.minimum_drawing_extents = Point::new(min.x, min.y, 0.0);
        header.maximum_drawing_extents = Point::new(max.x, max.y, 0.0);
        plan
    }

    fn place(&self, point: DVec2) -> DVec2 {
        self.grid.map_or(DVec2::new(point.x, -point.y), |grid| grid.place(point)).map(|it| rounded(it, 3))
    }

    fn point(&self, point: DVec2) -> Point {
        let DVec2 { x, y } = self.place(point);
        Point::new(x, y, 0.0)
    }

    /// The crate leaves out the handle that each table must have, so those are added here.
    fn into_text(mut self) -> io::Result<String> {
        const HEAD: &str = "\r\n100\r\nAcDbSymbolTable\r\n";
        const MOST_TABLES: u64 = 9;
        let first = self.drawing.header.next_available_handle.0;
        let mut bytes = Vec::new();
        self.drawing.header.next_available_handle.0 += MOST_TABLES;
        self.drawing.save(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
        let text = String::from_utf8(bytes).map_err(io::Error::other)?;
        let mut pieces = text.split(HEAD);
        let start = pieces.next().unwrap_or_default().to_owned();
        Ok(pieces
            .zip(first..)
            .fold(start, |text, (piece, handle)| text + &format!("\r\n  5\r\n{handle:X}{HEAD}") + piece))
    }

    fn region(&mut self, layer: Layer, region: &Region, heights: std::ops::Range<f64>) {
        for ring in region.rings() {
            self.line(layer, ring, true, heights.clone());
        }
    }

    /// Seen from the side, it is a wall between `heights`.
    fn line(&mut self, layer: Layer, points: &[DVec2], is_closed: bool, heights: std::ops::Range<f64>) {
        let vertices = points.iter().map(|&it| self.place(it)).map(|it| LwPolylineVertex {
            x: it.x,
            y: it.y,
            ..Default::default()
        });
        let thickness = rounded((heights.end - heights.start) / self.unit, 3);
        let mut line = LwPolyline { vertices: vertices.collect(), thickness, ..Default::default() };
        line.set_is_closed(is_closed);
        self.add(layer, rounded(heights.start / self.unit, 3), EntityType::LwPolyline(line));
    }

    fn text(&mut self, words: &str, at: DVec2, way: DVec2) {
        let text = Text {
            // Two percent signs would start a control code, and three are one.
            value: printable(words)
                .chars()
                .take(80)
                .collect::<String>()
                .replace("%%", "%%%%%%")
                .replace('\\', "/")
                .replace('^', "^ "),
            location: self.point(at),
            second_alignment_point: self.point(at),
            horizontal_text_justification: HorizontalTextJustification::Middle,
            rotation: rounded((self.place(at + way * 100.0) - self.place(at)).to_angle().to_degrees(), 1),
            text_height: 3.0 / self.unit,
            ..Default::default()
        };
        self.add(TEXT, 0.0, EntityType::Text(text));
    }

    fn add(&mut self, (name, colour): Layer, elevation: f64, specific: EntityType) {
        if self.drawing.layers().all(|layer| layer.name != name) {
            self.drawing.add_layer(dxf::tables::Layer {
                name: name.into(),
                color: Color::from_index(colour),
                ..Default::default()
            });
        }
        let layer = name.into();
        let transparency = OPAQUE;
        let lineweight_enum_value = BY_LAYER;
        let common = EntityCommon { layer, elevation, transparency, lineweight_enum_value, ..Default::default() };
        self.drawing.add_entity(Entity { common, specific });
    }
}
