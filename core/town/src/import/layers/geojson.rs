//! GeoJSON's features as rows.

use std::io::Read;
use std::path::Path;

use borough_space::document::{InputError, decode};
use glam::DVec3;
use serde_json::Value;

use super::{Layer, Row, Shape, no_crs, stem_of};
use crate::import::{Crs, Disk, source};

/// A whole file of at most so many bytes.
pub(super) fn open(disk: &Disk, path: &Path, most: u64) -> Result<Layer, InputError> {
    let mut bytes = Vec::new();
    source::open(disk, path)?.contents.take(most + 1).read_to_end(&mut bytes).map_err(source::unreadable)?;
    if bytes.len() as u64 > most {
        return Err(InputError::new(format!("a drawing may hold at most {} MB", most >> 20)));
    }
    let mut file: Value =
        serde_json::from_str(&decode(&bytes)?).map_err(|error| InputError::new(format!("not valid JSON: {error}")))?;
    let named = crs_in(&file["crs"]);
    let rows: Vec<Row> = match file.get_mut("features").map(Value::take) {
        Some(Value::Array(features)) => features.into_iter().map(row_of).collect(),
        _ if file.get("geometry").is_some() => vec![row_of(file)],
        _ if file.get("coordinates").is_some() => vec![row_of(serde_json::json!({ "geometry": file }))],
        _ => return Err(InputError::new("expected a GeoJSON FeatureCollection")),
    };
    let first = rows.iter().flat_map(|row| row.shapes.iter().flatten()).find_map(|shape| shape.points().next());
    let crs = named.unwrap_or_else(|| match first {
        Some(DVec3 { x, y, .. }) if x.abs() > 180.0 || y.abs() > 90.0 => {
            Err(no_crs(&format!("{x},{y} is no longitude and latitude")))
        }
        _ => Crs::degrees(),
    });
    Ok(Layer {
        name: stem_of(path),
        title: path.display().to_string(),
        crs,
        columns: Vec::new(),
        rows: Box::new(move |visit| rows.into_iter().try_for_each(visit)),
    })
}

/// The coordinate system that a file's `crs` member names, if it names any.
pub(crate) fn crs_in(member: &Value) -> Option<Result<Crs, InputError>> {
    let code = member["properties"]["code"].as_u64().map(|code| code.to_string());
    member["properties"]["name"].as_str().or(code.as_deref()).map(Crs::named)
}

pub(crate) fn row_of(mut feature: Value) -> Row {
    let mut shapes = Vec::new();
    let shapes = add_shapes(&feature["geometry"], &mut shapes).map(|()| shapes);
    match feature.get_mut("properties").map(Value::take) {
        Some(Value::Object(values)) => Row { values, shapes },
        _ => Row { values: Default::default(), shapes },
    }
}

/// The items of a list, or none if it is not one.
pub(crate) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn add_shapes(geometry: &Value, shapes: &mut Vec<Shape>) -> Result<(), &'static str> {
    let point = |point: &Value| match point[0].as_f64().zip(point[1].as_f64()) {
        Some((x, y)) => Ok(DVec3::new(x, y, point[2].as_f64().unwrap_or(0.0))),
        None => Err("has a point that is not two numbers"),
    };
    let line = |line: &Value| items(line).iter().map(point).collect::<Result<Vec<DVec3>, _>>();
    let name = geometry["type"].as_str().unwrap_or_default();
    let coordinates = &geometry["coordinates"];
    let (name, parts) =
        name.strip_prefix("Multi").map_or((name, std::slice::from_ref(coordinates)), |it| (it, items(coordinates)));
    if name == "GeometryCollection" {
        return items(&geometry["geometries"]).iter().try_for_each(|inner| add_shapes(inner, shapes));
    } else if parts.is_empty() {
        return Err("has too few points");
    }
    for part in parts {
        shapes.push(match name {
            "Point" => Shape::Point(point(part)?),
            "LineString" => Shape::Line(line(part)?),
            "Polygon" => Shape::Polygon(items(part).iter().map(line).collect::<Result<_, _>>()?),
            _ => return Err("has no geometry"),
        });
    }
    Ok(())
}
