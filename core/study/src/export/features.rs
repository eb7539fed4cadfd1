//! RFC 7946 features, written as they come, so that a large export is never held in memory.

use std::io::{self, Write};

use borough_space::Region;
use glam::DVec2;
use serde_json::{Value, json};

use super::Globe;

pub(super) struct Collection<'a> {
    file: &'a mut dyn Write,
    globe: &'a Globe,
    separator: &'static str,
}

impl<'a> Collection<'a> {
    pub(super) fn open(file: &'a mut dyn Write, globe: &'a Globe, credit: Option<String>) -> io::Result<Self> {
        let credit = credit.map(|credit| format!(r#""attribution":{},"#, json!(credit))).unwrap_or_default();
        write!(file, r#"{{"type":"FeatureCollection",{credit}"features":["#)?;
        Ok(Self { file, globe, separator: "" })
    }

    pub(super) fn close(self) -> io::Result<()> {
        writeln!(self.file, "\n]}}")
    }

    pub(super) fn point(&mut self, kind: &str, id: &str, at: DVec2, properties: Value) -> io::Result<()> {
        self.feature(kind, id, json!({ "type": "Point", "coordinates": self.globe.degrees(at) }), properties)
    }

    pub(super) fn line(&mut self, kind: &str, id: &str, points: &[DVec2], properties: Value) -> io::Result<()> {
        let line: Vec<[f64; 2]> = points.iter().map(|&point| self.globe.degrees(point)).collect();
        self.feature(kind, id, json!({ "type": "LineString", "coordinates": line }), properties)
    }

    pub(super) fn polygon(&mut self, kind: &str, id: &str, rings: &[&[DVec2]], properties: Value) -> io::Result<()> {
        self.feature(kind, id, json!({ "type": "Polygon", "coordinates": self.closed(rings) }), properties)
    }

    pub(super) fn region(&mut self, kind: &str, id: &str, region: &Region, properties: Value) -> io::Result<()> {
        let polygons: Vec<Vec<&[DVec2]>> = region.polygons().collect();
        if let [rings] = &polygons[..] {
            return self.polygon(kind, id, rings, properties);
        }
        let coordinates: Vec<Vec<Vec<[f64; 2]>>> = polygons.iter().map(|rings| self.closed(rings)).collect();
        self.feature(kind, id, json!({ "type": "MultiPolygon", "coordinates": coordinates }), properties)
    }

    /// The first ring is the outside, which the standard wants anticlockwise, and holes the other way.
    fn closed(&self, rings: &[&[DVec2]]) -> Vec<Vec<[f64; 2]>> {
        let closed = |(index, ring): (usize, &&[DVec2])| {
            let mut points: Vec<[f64; 2]> =
                ring.iter().chain(&ring[..1]).map(|&point| self.globe.degrees(point)).collect();
            points.dedup();
            // z runs south, so a positive area here is clockwise on the map.
            let area: f64 = ring.windows(2).map(|side| (side[0] - ring[0]).perp_dot(side[1] - ring[0])).sum();
            if (area > 0.0) == (index == 0) {
                points.reverse();
            }
            points
        };
        rings.iter().enumerate().map(closed).collect()
    }

    fn feature(&mut self, kind: &str, id: &str, geometry: Value, mut properties: Value) -> io::Result<()> {
        let id = format!("{kind}-{id}");
        (properties["kind"], properties["id"]) = (kind.into(), id.as_str().into());
        let feature = json!({ "type": "Feature", "id": id, "properties": properties, "geometry": geometry });
        write!(self.file, "{}\n{feature}", std::mem::replace(&mut self.separator, ","))
    }
}
