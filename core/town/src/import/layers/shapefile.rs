//! A Shapefile: shapes in the `.shp`, their columns in the `.dbf`, their grid in the `.prj` and their letters in the `.cpg`.

use std::io::{BufReader, Cursor};
use std::path::{Path, PathBuf};

use borough_space::document::{InputError, decode};
use glam::DVec3;
use serde_json::Value;
use shapefile::dbase::encoding::DynEncoding;
use shapefile::dbase::{FieldIndex, FieldValue};
use shapefile::record::traits::HasXY;
use shapefile::{Patch, PointZ, PolygonRing, ShapeReader, dbase};

use super::outlines::nested;
use super::{Layer, Row, Shape, no_crs, number, stem_of};
use crate::import::source::{MAX_BYTES, extension_of};
use crate::import::{Crs, Disk};

/// The most bytes of a sidecar that holds text.
const SMALL: u64 = 1 << 20;

/// `path` may be any of its files.
pub(super) fn open(disk: &Disk, path: &Path) -> Result<Layer, InputError> {
    let needed = |extension: &str, holds: &str| {
        let name = path.with_extension(extension);
        let name = name.file_name().unwrap_or_default().display();
        disk.beside(path, extension)
            .ok_or_else(|| InputError::new(format!("{name}, which holds {holds}, is not beside it")))
    };
    let is_a_sidecar = ["shx", "dbf", "prj", "cpg"].contains(&&*extension_of(path));
    let path = &if is_a_sidecar { needed("shp", "the shapes")? } else { path.to_owned() };
    let text_in = |path: &PathBuf| decode(&disk.read(path, SMALL)?);

    let (file, size) = disk.open(path)?;
    let mut shapes = match disk.beside(path, "shx") {
        Some(index) => ShapeReader::with_shx(BufReader::new(file), Cursor::new(disk.read(&index, MAX_BYTES)?)),
        None => ShapeReader::new(BufReader::new(file)),
    }
    .map_err(|error| InputError::damaged("Shapefile or its .shx", error))?;
    if 2 * shapes.header().file_length.max(0) as u64 > size {
        return Err(InputError::new("this Shapefile is cut off"));
    }

    let table_path = needed("dbf", "its columns")?;
    let in_the_table =
        move |error: dbase::Error, path: &Path| InputError::damaged("table", error).within(path.display());
    let table = BufReader::new(disk.open(&table_path)?.0);
    let mut table = match disk.beside(path, "cpg") {
        None => dbase::File::open(table),
        Some(path) => {
            let name = text_in(&path).map_err(|error| error.within(path.display()))?;
            let name = name.trim().to_uppercase();
            let unknown = || InputError::new(format!("`{name}` is no encoding that is known; save the layer as UTF-8"));
            let known = DynEncoding::from_name(match name.trim_start_matches("ANSI ").trim_start_matches("WINDOWS-") {
                "UTF8" | "" => "UTF-8",
                "LATIN1" | "ISO8859-1" | "ISO 8859-1" | "LDID/87" | "SYSTEM" => "1252",
                name => name,
            });
            dbase::File::open_with_encoding(table, known.ok_or_else(|| unknown().within(path.display()))?)
        }
    }
    .map_err(|error| in_the_table(error, &table_path))?;
    let columns: Vec<String> = table.fields().iter().map(|field| field.name().to_owned()).collect();

    let crs = match needed("prj", "its coordinate system") {
        Ok(path) => text_in(&path).and_then(|text| Crs::from_wkt(&text)).map_err(|error| error.within(path.display())),
        Err(missing) => Err(no_crs(&missing.to_string())),
    };
    let names = columns.clone();
    let rows = move |visit: super::Visit<'_>| {
        let count = table.num_records();
        let mut shapes = shapes.iter_shapes();
        let out_of_step = || InputError::new(format!("its .dbf has {count} rows, which is not one for each shape"));
        for index in 0..count {
            let shape = shapes.next().ok_or_else(out_of_step)?;
            let shape =
                shape.map_err(|error| InputError::damaged("Shapefile", format!("shape {}: {error}", index + 1)))?;
            let mut record = table.record(index).ok_or_else(out_of_step)?;
            if !record.is_deleted().map_err(|error| in_the_table(error, &table_path))? {
                // A value that cannot be read is a missing one, as it is in a GIS.
                let value = |(name, place): (&String, usize)| {
                    Some((name.clone(), value_of(record.read_field(FieldIndex(place)).ok()?)?))
                };
                visit(Row { values: names.iter().zip(0..).filter_map(value).collect(), shapes: shapes_of(shape) })?;
            }
        }
        shapes.next().map_or(Ok(()), |_| Err(out_of_step()))
    };
    Ok(Layer { name: stem_of(path), title: path.display().to_string(), crs, columns, rows: Box::new(rows) })
}

fn value_of(value: FieldValue) -> Option<Value> {
    match value {
        FieldValue::Character(text) => text.map(Value::from),
        FieldValue::Numeric(value) => value.map(number),
        FieldValue::Float(value) => value.map(|it| number(it.into())),
        FieldValue::Integer(value) => Some(value.into()),
        FieldValue::Double(value) | FieldValue::Currency(value) => Some(number(value)),
        FieldValue::Logical(flag) => flag.map(Value::from),
        FieldValue::Date(date) => date.map(|date| date.year().into()),
        FieldValue::DateTime(_) | FieldValue::Memo(_) => None,
    }
}

fn flat<P: HasXY>(point: &P) -> DVec3 {
    DVec3::new(point.x(), point.y(), 0.0)
}

fn raised(point: &PointZ) -> DVec3 {
    DVec3::new(point.x, point.y, if point.z.abs() < 1e30 { point.z } else { 0.0 })
}

fn shapes_of(shape: shapefile::Shape) -> Result<Vec<Shape>, &'static str> {
    use shapefile::Shape as Theirs;
    fn points<P: HasXY>(points: &[P]) -> Vec<Shape> {
        points.iter().map(|point| Shape::Point(flat(point))).collect()
    }
    fn lines<P: HasXY>(parts: &[Vec<P>]) -> Vec<Shape> {
        parts.iter().map(|part| Shape::Line(part.iter().map(flat).collect())).collect()
    }
    // The way that a ring runs should say whether it is a hole, but many programs get that wrong.
    fn polygons<P>(rings: &[PolygonRing<P>], place: fn(&P) -> DVec3) -> Vec<Shape> {
        nested(rings.iter().map(|ring| ring.points().iter().map(place).collect()).collect())
    }
    Ok(match shape {
        Theirs::NullShape => return Err("has no geometry"),
        Theirs::Point(point) => points(&[point]),
        Theirs::PointM(point) => points(&[point]),
        Theirs::PointZ(point) => points(&[point]),
        Theirs::Multipoint(shape) => points(shape.points()),
        Theirs::MultipointM(shape) => points(shape.points()),
        Theirs::MultipointZ(shape) => points(shape.points()),
        Theirs::Polyline(shape) => lines(shape.parts()),
        Theirs::PolylineM(shape) => lines(shape.parts()),
        Theirs::PolylineZ(shape) => lines(shape.parts()),
        Theirs::Polygon(shape) => polygons(shape.rings(), flat),
        Theirs::PolygonM(shape) => polygons(shape.rings(), flat),
        Theirs::PolygonZ(shape) => polygons(shape.rings(), raised),
        Theirs::Multipatch(shape) => faces(shape.patches()),
    })
}

/// The faces of a solid.
fn faces(patches: &[Patch]) -> Vec<Shape> {
    let mut faces: Vec<Vec<Vec<DVec3>>> = Vec::new();
    for patch in patches {
        let points: Vec<DVec3> = patch.points().iter().map(raised).collect();
        let triangles = points.array_windows();
        match (patch, faces.last_mut()) {
            (Patch::TriangleStrip(_), _) => faces.extend(
                triangles
                    .enumerate()
                    .map(|(place, &[a, b, c])| vec![if place % 2 == 0 { vec![a, b, c] } else { vec![b, a, c] }]),
            ),
            (Patch::TriangleFan(_), _) => faces.extend(triangles.map(|&[_, b, c]| vec![vec![points[0], b, c]])),
            (Patch::InnerRing(_), Some(face)) => face.push(points),
            _ => faces.push(vec![points]),
        }
    }
    faces.into_iter().map(Shape::Polygon).collect()
}
