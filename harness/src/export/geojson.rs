//! RFC 7946: one feature for each neighbourhood, street, lot, building, park and water that reaches into a disc.

use std::io::{self, Write};

use borough_core::{Atlas, Bounds, Lot, Use};
use glam::DVec2;
use serde_json::{Value, json};

use super::Globe;
use crate::report::rounded;
use crate::water;

/// Writes features as they come, so that a large export is never held in memory.
struct Collection<'a> {
    file: &'a mut dyn Write,
    globe: Globe,
    separator: &'static str,
}

pub(super) fn write(
    atlas: &mut Atlas,
    centre: DVec2,
    radius: f64,
    globe: Globe,
    file: &mut dyn Write,
) -> io::Result<()> {
    write!(file, r#"{{"type":"FeatureCollection","features":["#)?;
    let (mut collection, bounds) = (Collection { file, globe, separator: "" }, Bounds::around(centre, radius));
    let reaches_in = |around: Bounds| centre.clamp(around.min, around.max).distance(centre) <= radius;
    for cell in atlas.neighbourhoods(bounds).filter(|cell| reaches_in(cell.bounds())) {
        let properties = json!({ "pattern": cell.pattern, "districts": cell.districts });
        collection.polygon("neighbourhood", &cell.id.to_string(), &[cell.outline()], properties)?;
        for lot in cell.lots.iter().filter(|lot| reaches_in(lot.bounds())) {
            collection.lot(lot, cell.id)?;
        }
    }
    // A street of a cell outside the disc may cut a main road inside it.
    let pieces = atlas.street_pieces(bounds.grown(100.0));
    for road in pieces.chunk_by(|a, b| a.id == b.id) {
        for piece in road.iter().filter(|piece| piece.distance_to(centre) <= radius) {
            let id = format!("{}-{:.0}", piece.id, piece.points[0].distance(road[0].points[0]));
            let line: Vec<[f64; 2]> = piece.points.iter().map(|&point| globe.degrees(point)).collect();
            let properties = json!({
                "class": piece.class.name(),
                "width_m": piece.width,
                "pavement_m": piece.pavement,
                "length_m": rounded(piece.length(), 2),
                "crosses_water": water::lies_under(atlas.land(), &piece.points),
                "street": piece.id,
            });
            collection.feature("street", &id, json!({ "type": "LineString", "coordinates": line }), properties)?;
        }
    }
    for rings in water::outlines(atlas.land(), bounds)? {
        let (rings, first): (Vec<&[DVec2]>, _) = (rings.iter().map(Vec::as_slice).collect(), rings[0][0]);
        collection.polygon("water", &format!("{:.1}_{:.1}", first.x, first.y), &rings, json!({}))?;
    }
    writeln!(file, "\n]}}")
}

impl Collection<'_> {
    fn lot(&mut self, lot: &Lot, cell: u64) -> io::Result<()> {
        let (kind, purpose) = (if lot.purpose == Use::Park { "park" } else { "lot" }, lot.purpose.name());
        let properties = json!({ "use": purpose, "area_m2": rounded(lot.area(), 1), "street": lot.street, "neighbourhood": format!("neighbourhood-{cell}") });
        self.polygon(kind, &lot.id.to_string(), &[lot.outline()], properties)?;
        let Some(building) = &lot.building else { return Ok(()) };
        let rings: Vec<&[DVec2]> = [building.outline()].into_iter().chain(building.court()).collect();
        let properties = json!({
            "floors": building.floors,
            "height_m": building.height(),
            "use": purpose,
            "style": building.style.name(),
            "door": building.door.to_array(),
            "lot": format!("lot-{}", lot.id),
        });
        self.polygon("building", &building.id.to_string(), &rings, properties)
    }

    /// The first ring is the outside, which the standard wants anticlockwise, and holes the other way.
    fn polygon(&mut self, kind: &str, id: &str, rings: &[&[DVec2]], properties: Value) -> io::Result<()> {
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
        let coordinates: Vec<Vec<[f64; 2]>> = rings.iter().enumerate().map(closed).collect();
        self.feature(kind, id, json!({ "type": "Polygon", "coordinates": coordinates }), properties)
    }

    fn feature(&mut self, kind: &str, id: &str, geometry: Value, mut properties: Value) -> io::Result<()> {
        let id = format!("{kind}-{id}");
        (properties["kind"], properties["id"]) = (kind.into(), id.as_str().into());
        let feature = json!({ "type": "Feature", "id": id, "properties": properties, "geometry": geometry });
        write!(self.file, "{}\n{feature}", std::mem::replace(&mut self.separator, ","))
    }
}
