//! A GeoPackage, which is an SQLite database with a table for each layer.

use std::path::Path;
use std::rc::Rc;

use borough_space::document::InputError;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, MAIN_DB};
use serde_json::{Map, Value};

use super::outlines::Gatherer;
use super::{Layer, Row, Visit, no_crs, number};
use crate::import::{Crs, Disk, source};

const FORMAT: &str = "GeoPackage";
/// Each layer, its column of shapes, and its coordinate system. A view is no layer here, since it could compute without end.
const LAYERS: &str = "
    SELECT g.table_name, g.column_name, s.organization, s.organization_coordsys_id, s.definition
    FROM gpkg_geometry_columns g
    JOIN sqlite_schema t ON t.type = 'table' AND t.name = g.table_name COLLATE NOCASE
    LEFT JOIN gpkg_spatial_ref_sys s ON s.srs_id = g.srs_id";

pub(super) fn open(disk: &Disk, path: &Path) -> Result<Vec<Layer>, InputError> {
    let database = Rc::new(connect(disk, path)?);
    let tables = "SELECT count(*) FROM sqlite_schema WHERE type = 'table' AND name IN ('gpkg_geometry_columns', 'gpkg_spatial_ref_sys')";
    if database.query_row(tables, [], |row| row.get::<_, i64>(0)).map_err(|error| InputError::damaged(FORMAT, error))?
        < 2
    {
        return Err(InputError::new("this database is no GeoPackage with vector layers"));
    }
    let layer = |row: &rusqlite::Row<'_>| {
        let name: String = row.get(0)?;
        let shapes: String = row.get(1)?;
        let is_epsg = row.get::<_, Option<String>>(2)?.is_some_and(|it| it.eq_ignore_ascii_case("epsg"));
        let text = row.get::<_, Option<String>>(4)?.filter(|text| !text.to_lowercase().contains("undefined"));
        let crs = match (row.get::<_, u16>(3).ok().filter(|_| is_epsg), text) {
            (Some(code), _) => Crs::of_code(code),
            (None, Some(text)) => Crs::from_wkt(&text),
            (None, None) => Err(no_crs("it names no coordinate system")),
        };
        let query = format!("SELECT * FROM \"{}\"", name.replace('"', "\"\""));
        let columns: Vec<String> = database.prepare(&query)?.column_names().map(str::to_owned).collect();
        let database = database.clone();
        let names = columns.clone();
        let rows = Box::new(move |visit: Visit<'_>| read_rows(&database, &query, &names, &shapes, visit));
        Ok(Layer { title: format!("{}, layer {name}", path.display()), name, crs, columns, rows })
    };
    let layers =
        database.prepare(LAYERS).and_then(|mut query| query.query_map([], layer)?.collect::<Result<Vec<Layer>, _>>());
    match layers.map_err(|error| InputError::damaged(FORMAT, error))? {
        layers if layers.is_empty() => Err(InputError::new("this GeoPackage has no vector layer")),
        layers => Ok(layers),
    }
}

/// A copy in memory, which works for a packed file and in a browser too, and leaves nothing beside the file.
fn connect(disk: &Disk, path: &Path) -> Result<Connection, InputError> {
    /// In the head of the file: where it says how it is journalled, and how it says that there is no log beside it.
    const JOURNAL: std::ops::Range<usize> = 18..20;
    const WITHOUT_A_LOG: u8 = 1;
    if disk.beside(path, "gpkg-wal").and_then(|log| disk.open(&log).ok()).is_some_and(|(_, size)| size > 0) {
        return Err(InputError::new(
            "another program has changes to it that are not written yet; close it there first",
        ));
    }
    let mut bytes = source::open(disk, path)?.into_bytes()?;
    bytes.get_mut(JOURNAL).ok_or_else(|| InputError::damaged(FORMAT, "it has no head"))?.fill(WITHOUT_A_LOG);
    let connect = || {
        let mut database = Connection::open_in_memory()?;
        database.deserialize_read_exact(MAIN_DB, &bytes[..], bytes.len(), true)?;
        database.pragma_update(None, "trusted_schema", false)?;
        Ok(database)
    };
    connect().map_err(|error: rusqlite::Error| InputError::damaged(FORMAT, error))
}

fn read_rows(
    database: &Connection,
    query: &str,
    columns: &[String],
    shapes: &str,
    visit: Visit<'_>,
) -> Result<(), InputError> {
    let refused = |error: rusqlite::Error| InputError::damaged(FORMAT, error);
    let mut query = database.prepare(query).map_err(refused)?;
    let mut rows = query.query([]).map_err(refused)?;
    while let Some(theirs) = rows.next().map_err(refused)? {
        let mut row = Row { values: Map::new(), shapes: Err("has no geometry") };
        for (place, column) in columns.iter().enumerate() {
            let value: Value = match theirs.get_ref(place).map_err(refused)? {
                ValueRef::Blob(mut blob) if column.eq_ignore_ascii_case(shapes) => {
                    let mut gatherer = Gatherer::default();
                    let outcome = geozero::wkb::process_gpkg_geom(&mut blob, &mut gatherer);
                    row.shapes = outcome.or(Err("has a damaged geometry")).and_then(|()| gatherer.finish());
                    continue;
                }
                ValueRef::Integer(value) => value.into(),
                ValueRef::Real(value) => number(value),
                ValueRef::Text(text) => String::from_utf8_lossy(text).into(),
                ValueRef::Null | ValueRef::Blob(_) => continue,
            };
            row.values.insert(column.clone(), value);
        }
        visit(row)?;
    }
    Ok(())
}
