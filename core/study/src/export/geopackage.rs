//! An area's features as a GeoPackage, with a layer for each kind.

use std::collections::BTreeMap;
use std::io::{self, Write};

use borough_space::Bounds;
use borough_town::import::Crs;
use borough_town::planning::Town;
use borough_town::scenario::{Area, Scenario};
use rusqlite::types::Value as Stored;
use rusqlite::{Connection, MAIN_DB, params, params_from_iter};
use serde_json::Value;

use super::geometry::{Collection, Feature, Geometry, Position};
use super::{Grid, drawing, features};

/// The tables that every GeoPackage has, as version 1.3 of the standard lays them down.
const SCHEMA: &str = "
    PRAGMA application_id = 0x47504B47;
    PRAGMA user_version = 10300;
    CREATE TABLE gpkg_spatial_ref_sys (
        srs_name TEXT NOT NULL, srs_id INTEGER NOT NULL PRIMARY KEY, organization TEXT NOT NULL,
        organization_coordsys_id INTEGER NOT NULL, definition TEXT NOT NULL, description TEXT);
    CREATE TABLE gpkg_contents (
        table_name TEXT NOT NULL PRIMARY KEY, data_type TEXT NOT NULL, identifier TEXT UNIQUE, description TEXT DEFAULT '',
        last_change DATETIME NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ','now')),
        min_x DOUBLE, min_y DOUBLE, max_x DOUBLE, max_y DOUBLE, srs_id INTEGER REFERENCES gpkg_spatial_ref_sys(srs_id));
    CREATE TABLE gpkg_geometry_columns (
        table_name TEXT NOT NULL UNIQUE REFERENCES gpkg_contents(table_name), column_name TEXT NOT NULL,
        geometry_type_name TEXT NOT NULL, srs_id INTEGER NOT NULL REFERENCES gpkg_spatial_ref_sys(srs_id),
        z TINYINT NOT NULL, m TINYINT NOT NULL, PRIMARY KEY (table_name, column_name));
    INSERT INTO gpkg_spatial_ref_sys VALUES
        ('Undefined Cartesian SRS', -1, 'NONE', -1, 'undefined', NULL), ('Undefined geographic SRS', 0, 'NONE', 0, 'undefined', NULL);";
/// In place of the time of writing, so that one town always gives the same file.
const LAST_CHANGE: &str = "2000-01-01T00:00:00.000Z";
const WGS84: u16 = 4326;

pub fn write(town: &mut Town, area: &Area, grid: &Grid, threads: usize, file: &mut dyn Write) -> io::Result<()> {
    let credit = town.scenario().attribution();
    write_features(|collection| features::write(town, area, threads, collection), grid, credit, file)
}

/// What is drawn on a scenario, as its `drawing` takes it again.
pub fn write_drawing(scenario: &Scenario, grid: &Grid, file: &mut dyn Write) -> io::Result<()> {
    write_features(|collection| drawing::write(scenario, collection), grid, scenario.attribution(), file)
}

fn write_features(
    collect: impl FnOnce(Collection<'_>) -> io::Result<()>,
    grid: &Grid,
    credit: Option<String>,
    file: &mut dyn Write,
) -> io::Result<()> {
    let mut layers = BTreeMap::<String, Vec<Feature>>::new();
    let mut take = |feature: Feature| {
        layers.entry(feature.properties["kind"].as_str().unwrap_or_default().to_owned()).or_default().push(feature);
        Ok(())
    };
    collect(Collection { place: &|point| grid.place(point).into(), take: &mut take })?;
    if layers.is_empty() {
        // GDAL opens no file without a layer.
        layers.insert("building".into(), Vec::new());
    }
    let credit = credit.unwrap_or_default();
    let fill = || {
        let mut database = Connection::open_in_memory()?;
        database.execute_batch(SCHEMA)?;
        for code in [WGS84, grid.code] {
            let text = Crs::of_code(code).ok().and_then(|crs| crs.well_known_text()).unwrap_or("undefined");
            let name = text.split('"').nth(1).map_or_else(|| format!("EPSG:{code}"), str::to_owned);
            database.execute(
                "INSERT OR IGNORE INTO gpkg_spatial_ref_sys VALUES (?1, ?2, 'EPSG', ?2, ?3, NULL)",
                params![name, code, text],
            )?;
        }
        let transaction = database.transaction()?;
        for (kind, features) in &layers {
            add_layer(&transaction, kind, features, grid.code, &credit)?;
        }
        transaction.commit()?;
        Ok(database.serialize(MAIN_DB)?.to_vec())
    };
    file.write_all(&fill().map_err(|error: rusqlite::Error| io::Error::other(error))?)
}

/// Kinds and the names of properties are Borough's own words. All that a user or a map has typed goes in as a value.
fn add_layer(database: &Connection, kind: &str, features: &[Feature], code: u16, credit: &str) -> rusqlite::Result<()> {
    let name_of = |feature: &Feature| match feature.geometry {
        Geometry::Point(_) => "POINT",
        Geometry::Line(_) => "LINESTRING",
        Geometry::Polygons(_) => "MULTIPOLYGON",
    };
    let shape =
        features.iter().map(name_of).reduce(|a, b| if a == b { a } else { "GEOMETRY" }).unwrap_or("MULTIPOLYGON");
    let columns = columns_of(features);
    let declared: String =
        columns.iter().map(|(name, kind)| format!(", \"{name}\" {}", kind.unwrap_or("TEXT"))).collect();
    database.execute(
        &format!("CREATE TABLE \"{kind}\" (fid INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, geom {shape}{declared})"),
        [],
    )?;
    let mut insert =
        database.prepare(&format!("INSERT INTO \"{kind}\" VALUES (NULL, ?{})", ", ?".repeat(columns.len())))?;
    let mut all = Bounds::of(&[]);
    for Feature { geometry, properties } in features {
        let values = columns.iter().map(|(name, _)| stored(&properties[name]));
        insert
            .execute(params_from_iter([Stored::Blob(encoded(geometry, code, &mut all))].into_iter().chain(values)))?;
    }
    let [west, south, east, north] =
        [all.min.x, all.min.y, all.max.x, all.max.y].map(|it| it.is_finite().then_some(it));
    database.execute(
        "INSERT INTO gpkg_contents VALUES (?1, 'features', ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)",
        params![kind, credit, LAST_CHANGE, west, south, east, north, code],
    )?;
    database
        .execute("INSERT INTO gpkg_geometry_columns VALUES (?1, 'geom', ?2, ?3, 0, 0)", params![kind, shape, code])
        .map(drop)
}

/// The name of each property, and the type that holds all its values if it has any.
fn columns_of(features: &[Feature]) -> Vec<(&str, Option<&'static str>)> {
    let mut columns: Vec<(&str, Option<&str>)> = vec![("id", None), ("kind", None)];
    for (name, value) in features.iter().filter_map(|feature| feature.properties.as_object()).flatten() {
        let own = match value {
            Value::Null => None,
            Value::Bool(_) => Some("BOOLEAN"),
            Value::Number(number) => Some(if number.is_f64() { "REAL" } else { "INTEGER" }),
            _ => Some("TEXT"),
        };
        match columns.iter_mut().find(|(known, _)| known == name) {
            Some((_, known)) if known.is_none() || own == Some("REAL") => *known = own,
            Some(_) => {}
            None => columns.push((name, own)),
        }
    }
    columns
}

/// A list becomes its JSON.
fn stored(value: &Value) -> Stored {
    match value {
        Value::Null => Stored::Null,
        Value::Bool(flag) => Stored::Integer((*flag).into()),
        Value::Number(number) => {
            number.as_i64().map_or(Stored::Real(number.as_f64().unwrap_or_default()), Stored::Integer)
        }
        Value::String(text) => Stored::Text(text.clone()),
        list => Stored::Text(list.to_string()),
    }
}

/// A GeoPackage's head and then well-known binary, both with the least byte first. `all` grows to hold it.
fn encoded(geometry: &Geometry, code: u16, all: &mut Bounds) -> Vec<u8> {
    const POINT: u32 = 1;
    const LINE: u32 = 2;
    const POLYGON: u32 = 3;
    const POLYGONS: u32 = 6;
    let mut bytes = [*b"GP\0\x01", u32::from(code).to_le_bytes()].concat();
    let begin = |bytes: &mut Vec<u8>, kind: u32| bytes.extend([1].into_iter().chain(kind.to_le_bytes()));
    let count = |bytes: &mut Vec<u8>, count: usize| bytes.extend((count as u32).to_le_bytes());
    let mut points = |bytes: &mut Vec<u8>, points: &[Position]| {
        *all = points.iter().fold(*all, |all, &point| all.union(Bounds::around(point.into(), 0.0)));
        bytes.extend(points.iter().flatten().flat_map(|coordinate| coordinate.to_le_bytes()));
    };
    match geometry {
        Geometry::Point(point) => {
            begin(&mut bytes, POINT);
            points(&mut bytes, &[*point]);
        }
        Geometry::Line(line) => {
            begin(&mut bytes, LINE);
            count(&mut bytes, line.len());
            points(&mut bytes, line);
        }
        Geometry::Polygons(polygons) => {
            begin(&mut bytes, POLYGONS);
            count(&mut bytes, polygons.len());
            for rings in polygons {
                begin(&mut bytes, POLYGON);
                count(&mut bytes, rings.len());
                for ring in rings {
                    count(&mut bytes, ring.len());
                    points(&mut bytes, ring);
                }
            }
        }
    }
    bytes
}
