//! The outlines and lines of a DXF file. Each is a row, whose one column `layer` names the layer that it lies on.

use std::f64::consts::TAU;
use std::path::Path;

use borough_space::document::InputError;
use dxf::Drawing;
use dxf::entities::EntityType;
use dxf::enums::Units;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::outlines::{arc, nested};
use super::{Layer, Row, Shape, no_crs, stem_of};
use crate::import::{Disk, source};

/// Ends of lines that lie this near each other, in the drawing's unit, are one point.
const TOUCHING: f64 = 0.005;

/// A corner of a line, and the tangent of a quarter of the angle by which the line turns on its way to the next.
type Vertex = (DVec2, f64);

pub(super) fn open(disk: &Disk, path: &Path) -> Result<Layer, InputError> {
    let bytes = source::open(disk, path)?.into_bytes()?;
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let text = String::from_utf8_lossy(bytes);
    if !text.trim_end_matches(|it: char| it.is_whitespace() || it.is_control()).ends_with("EOF") {
        return Err(InputError::damaged("DXF file", "it does not end with EOF"));
    }
    let drawing = Drawing::load(&mut &bytes[..]).map_err(|error| InputError::damaged("DXF file", error))?;
    let mut pieces: Vec<(String, Vec<DVec3>)> = Vec::new();
    for entity in drawing.entities().filter(|entity| !entity.common.is_in_paper_space) {
        pieces.extend(line_of(&entity.specific).map(|line| (entity.common.layer.clone(), line)));
    }
    let mut shapes = joined(pieces);
    // A hatch that fills an outline says nothing new.
    let hatches = hatches(&text)
        .into_iter()
        .filter(|(layer, _)| shapes.iter().all(|it| it.0 != *layer || !matches!(it.1, Shape::Polygon(_))));
    shapes.extend(hatches.collect::<Vec<_>>());

    let scale = match drawing.header.default_drawing_units {
        Units::Millimeters => 0.001,
        Units::Centimeters => 0.01,
        _ => 1.0,
    };
    let row = move |(layer, mut shape): (String, Shape)| {
        for point in shape.points_mut() {
            *point *= scale;
        }
        Row { values: [("layer".to_owned(), layer.into())].into_iter().collect(), shapes: Ok(vec![shape]) }
    };
    Ok(Layer {
        name: stem_of(path),
        title: path.display().to_string(),
        crs: Err(no_crs("DXF names no coordinate system")),
        columns: vec!["layer".into()],
        rows: Box::new(move |visit| shapes.into_iter().map(row).try_for_each(visit)),
    })
}

/// A closed one ends where it starts.
fn line_of(entity: &EntityType) -> Option<Vec<DVec3>> {
    let place = |point: &dxf::Point| DVec2::new(point.x, point.y);
    let round = |centre: DVec2, radius: f64, start: f64, sweep: f64| {
        let from = (centre + DVec2::from_angle(start) * radius).extend(0.0);
        std::iter::once(from).chain(arc(centre, from, sweep)).collect::<Vec<DVec3>>()
    };
    // What is mirrored in CAD is seen from below, and has its x the other way.
    let (line, normal) = match entity {
        EntityType::LwPolyline(it) => {
            let vertices: Vec<Vertex> = it.vertices.iter().map(|it| (DVec2::new(it.x, it.y), it.bulge)).collect();
            (bulging(&vertices, it.is_closed()), it.extrusion_direction.z)
        }
        EntityType::Polyline(it) if !it.is_polyface_mesh() && !it.is_3d_polygon_mesh() => {
            let vertices: Vec<Vertex> = it.vertices().map(|it| (place(&it.location), it.bulge)).collect();
            (bulging(&vertices, it.is_closed()), it.normal.z)
        }
        EntityType::Line(it) => (vec![place(&it.p1).extend(0.0), place(&it.p2).extend(0.0)], 1.0),
        EntityType::Arc(it) => {
            let sweep = (it.end_angle - it.start_angle).rem_euclid(360.0).to_radians();
            (round(place(&it.center), it.radius, it.start_angle.to_radians(), sweep), it.normal.z)
        }
        EntityType::Circle(it) => (round(place(&it.center), it.radius, 0.0, TAU), it.normal.z),
        _ => return None,
    };
    let line: Vec<DVec3> =
        line.into_iter().map(|point| if normal < 0.0 { point.with_x(-point.x) } else { point }).collect();
    (line.len() > 1).then_some(line)
}

fn bulging(vertices: &[Vertex], is_closed: bool) -> Vec<DVec3> {
    let vertices: Vec<Vertex> = vertices.iter().chain(vertices.first().filter(|_| is_closed)).copied().collect();
    let mut points: Vec<DVec3> = vertices.first().map(|(point, _)| point.extend(0.0)).into_iter().collect();
    for &[(from, bulge), (to, _)] in vertices.array_windows() {
        if bulge.abs() > 1e-6 {
            let centre = from.midpoint(to) + (to - from).perp() * (1.0 - bulge * bulge) / (4.0 * bulge);
            points.extend(arc(centre, from.extend(0.0), 4.0 * libm::atan(bulge)));
            points.pop();
        }
        points.push(to.extend(0.0));
    }
    points
}

/// Lines of one layer that follow each other end to end become one. A line that ends where it starts is an outline.
fn joined(pieces: Vec<(String, Vec<DVec3>)>) -> Vec<(String, Shape)> {
    /// More loose pieces than this are a whole plan, and are left as they are.
    const MOST_JOINED: usize = 3000;
    let meet = |a: DVec3, b: DVec3| a.xy().distance(b.xy()) < TOUCHING;
    let is_closed = |line: &[DVec3]| line.len() > 3 && meet(line[0], line[line.len() - 1]);
    let (mut lines, mut loose): (Vec<_>, Vec<_>) = pieces.into_iter().partition(|(_, line)| is_closed(line));
    if loose.len() > MOST_JOINED {
        lines.append(&mut loose);
    }
    while let Some((layer, mut line)) = loose.pop() {
        for _ in ["onward", "backward"] {
            while !is_closed(&line) {
                let end = line[line.len() - 1];
                let follows = |it: &(String, Vec<DVec3>)| {
                    it.0 == layer && (meet(it.1[0], end) || meet(it.1[it.1.len() - 1], end))
                };
                let Some(place) = loose.iter().position(follows) else { break };
                let (_, mut next) = loose.remove(place);
                if !meet(next[0], end) {
                    next.reverse();
                }
                line.extend(&next[1..]);
            }
            line.reverse();
        }
        lines.push((layer, line));
    }
    let shape = |mut line: Vec<DVec3>| {
        if is_closed(&line) { Shape::Polygon(vec![line.drain(..line.len() - 1).collect()]) } else { Shape::Line(line) }
    };
    lines.into_iter().map(|(layer, line)| (layer, shape(line))).collect()
}

/// A GIS writes each polygon as a hatch, which the library passes over. This reads those whose outlines are polylines.
fn hatches(text: &str) -> Vec<(String, Shape)> {
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let pairs = lines.as_chunks().0.iter().skip_while(|pair| **pair != ["2", "ENTITIES"]);
    let pairs: Vec<[&str; 2]> = pairs.take_while(|pair| **pair != ["0", "ENDSEC"]).copied().collect();
    let mut shapes = Vec::new();
    for hatch in pairs.chunk_by(|_, next| next[0] != "0").filter(|entity| entity[0] == ["0", "HATCH"]) {
        let layer = hatch.iter().find(|pair| pair[0] == "8").map_or("0", |pair| pair[1]);
        // Code 92 begins an outline, and has bit 2 for a polyline. Code 97 or 75 follows its last corner.
        let outlines = hatch.chunk_by(|_, next| next[0] != "92");
        let polylines = outlines.filter(|it| it[0][0] == "92" && it[0][1].parse().is_ok_and(|kind: u32| kind & 2 != 0));
        let ring = |pairs: &[[&str; 2]]| {
            let mut vertices: Vec<Vertex> = Vec::new();
            for &[code, value] in pairs.iter().take_while(|pair| !["97", "75"].contains(&pair[0])) {
                match (code, value.parse().unwrap_or(f64::NAN), vertices.last_mut()) {
                    ("10", x, _) => vertices.push((DVec2::new(x, f64::NAN), 0.0)),
                    ("20", y, Some(last)) => last.0.y = y,
                    ("42", bulge, Some(last)) => last.1 = bulge,
                    _ => {}
                }
            }
            bulging(&vertices, true)
        };
        shapes.extend(nested(polylines.map(ring).collect()).into_iter().map(|shape| (layer.to_owned(), shape)));
    }
    shapes
}
