//! Features in a file's own coordinates. They are handed on as they come, so that GeoJSON is never held in memory.

use std::io;

use borough_space::Region;
use glam::DVec2;
use serde_json::Value;

/// East and north.
pub(super) type Position = [f64; 2];

pub(super) enum Geometry {
    Point(Position),
    Line(Vec<Position>),
    /// Each is an outline that runs anticlockwise, and holes that run the other way. A ring ends where it starts.
    Polygons(Vec<Vec<Vec<Position>>>),
}

pub(super) struct Feature {
    pub(super) geometry: Geometry,
    /// With its `kind` and its `id`.
    pub(super) properties: Value,
}

pub(super) struct Collection<'a> {
    pub(super) place: &'a dyn Fn(DVec2) -> Position,
    pub(super) take: &'a mut dyn FnMut(Feature) -> io::Result<()>,
}

impl Collection<'_> {
    pub(super) fn point(&mut self, kind: &str, id: &str, at: DVec2, properties: Value) -> io::Result<()> {
        self.feature(kind, id, Geometry::Point((self.place)(at)), properties)
    }

    pub(super) fn line(&mut self, kind: &str, id: &str, points: &[DVec2], properties: Value) -> io::Result<()> {
        self.feature(kind, id, Geometry::Line(points.iter().copied().map(self.place).collect()), properties)
    }

    pub(super) fn polygon(&mut self, kind: &str, id: &str, rings: &[&[DVec2]], properties: Value) -> io::Result<()> {
        self.feature(kind, id, Geometry::Polygons(vec![self.closed(rings)]), properties)
    }

    pub(super) fn region(&mut self, kind: &str, id: &str, region: &Region, properties: Value) -> io::Result<()> {
        let polygons = region.polygons().map(|rings| self.closed(&rings)).collect();
        self.feature(kind, id, Geometry::Polygons(polygons), properties)
    }

    fn closed(&self, rings: &[&[DVec2]]) -> Vec<Vec<Position>> {
        let closed = |(index, ring): (usize, &&[DVec2])| {
            let mut points: Vec<Position> = ring.iter().chain(&ring[..1]).copied().map(self.place).collect();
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

    fn feature(&mut self, kind: &str, id: &str, geometry: Geometry, mut properties: Value) -> io::Result<()> {
        properties["kind"] = kind.into();
        properties["id"] = format!("{kind}-{id}").into();
        (self.take)(Feature { geometry, properties })
    }
}
