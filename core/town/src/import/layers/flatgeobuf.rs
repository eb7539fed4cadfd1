//! FlatGeobuf, which is one layer.

use std::path::Path;

use borough_space::document::InputError;
use flatgeobuf::{FallibleStreamingIterator, FgbReader};
use geozero::{ColumnValue, FeatureProperties, GeozeroGeometry, PropertyProcessor};
use serde_json::{Map, Value};

use super::outlines::Gatherer;
use super::{Layer, Row, Visit, no_crs, number, stem_of};
use crate::import::{Crs, Disk, source};

const FORMAT: &str = "FlatGeobuf file";

pub(super) fn open(disk: &Disk, path: &Path) -> Result<Layer, InputError> {
    let reader =
        FgbReader::open(source::open(disk, path)?.contents).map_err(|error| InputError::damaged(FORMAT, error))?;
    let header = reader.header();
    let is_epsg = |crs: &flatgeobuf::Crs<'_>| crs.org().is_none_or(|org| org.eq_ignore_ascii_case("epsg"));
    let code = header.crs().filter(is_epsg).and_then(|crs| u16::try_from(crs.code()).ok()).filter(|&code| code > 0);
    let crs = match (code, header.crs().and_then(|crs| crs.wkt())) {
        (Some(code), _) => Crs::of_code(code),
        (None, Some(text)) => Crs::from_wkt(text),
        (None, None) => Err(no_crs("it names no coordinate system")),
    };
    let columns = header.columns().iter().flatten().map(|column| column.name().to_owned()).collect();
    let name = header.name().map_or_else(|| stem_of(path), str::to_owned);
    let promised = header.features_count();
    let rows = move |visit: Visit<'_>| {
        let mut features = reader.select_all_seq().map_err(|error| InputError::damaged(FORMAT, error))?;
        let mut count = 0;
        while let Some(feature) =
            features.next().map_err(|error| InputError::damaged(FORMAT, format!("feature {}: {error}", count + 1)))?
        {
            count += 1;
            let mut values = Values::default();
            let mut shapes = Gatherer::default();
            feature
                .process_properties(&mut values)
                .map_err(|error| InputError::damaged(FORMAT, format!("feature {count}: {error}")))?;
            let shapes = feature.process_geom(&mut shapes).or(Err("has no geometry")).and_then(|()| shapes.finish());
            visit(Row { values: values.0, shapes })?;
        }
        if count < promised {
            Err(InputError::damaged(FORMAT, format!("it has {count} of its {promised} features")))
        } else {
            Ok(())
        }
    };
    Ok(Layer { name, title: path.display().to_string(), crs, columns, rows: Box::new(rows) })
}

#[derive(Default)]
struct Values(Map<String, Value>);

impl PropertyProcessor for Values {
    fn property(&mut self, _: usize, name: &str, value: &ColumnValue<'_>) -> geozero::error::Result<bool> {
        let value = match *value {
            ColumnValue::Bool(flag) => flag.into(),
            ColumnValue::String(text) | ColumnValue::Json(text) | ColumnValue::DateTime(text) => text.into(),
            ColumnValue::Binary(_) => Value::Null,
            // As it is printed, so that a number of single precision gains no digits.
            _ => value.to_string().parse().map_or(Value::Null, number),
        };
        self.0.insert(name.to_owned(), value);
        Ok(false)
    }
}
