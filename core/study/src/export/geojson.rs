//! An area's features as RFC 7946 has them.

use std::io::{self, Write};

use borough_town::planning::Town;
use borough_town::scenario::Area;
use serde_json::json;

use super::geometry::{Collection, Feature, Geometry};
use super::{Globe, features};

pub fn write(town: &mut Town, area: &Area, globe: &Globe, threads: usize, file: &mut dyn Write) -> io::Result<()> {
    let credit = town.scenario().attribution().map(|credit| format!(r#""attribution":{},"#, json!(credit)));
    write!(file, r#"{{"type":"FeatureCollection",{}"features":["#, credit.unwrap_or_default())?;
    let mut separator = "";
    let mut take = |Feature { geometry, properties }| {
        let geometry = match geometry {
            Geometry::Point(point) => json!({ "type": "Point", "coordinates": point }),
            Geometry::Line(line) => json!({ "type": "LineString", "coordinates": line }),
            Geometry::Polygons(polygons) if polygons.len() == 1 => {
                json!({ "type": "Polygon", "coordinates": polygons[0] })
            }
            Geometry::Polygons(polygons) => json!({ "type": "MultiPolygon", "coordinates": polygons }),
        };
        let feature =
            json!({ "type": "Feature", "id": properties["id"], "properties": properties, "geometry": geometry });
        write!(file, "{}\n{feature}", std::mem::replace(&mut separator, ","))
    };
    features::write(town, area, threads, Collection { place: &|point| globe.degrees(point), take: &mut take })?;
    writeln!(file, "\n]}}")
}
