//! Shapes from what the libraries give: a stream of points, arcs, and rings in any order.

use std::f64::consts::TAU;

use borough_space::{Region, encloses};
use geozero::error::Result;
use geozero::{CoordDimensions, GeomProcessor};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Shape;

/// The most radians between two points of an arc. One with a radius of 25 m then strays by 3 cm.
const ARC_STEP: f64 = 0.1;

/// The points of an arc after `from`. It turns anticlockwise by `sweep` radians.
pub(super) fn arc(centre: DVec2, from: DVec3, sweep: f64) -> impl Iterator<Item = DVec3> {
    let count = (sweep.abs().min(TAU) / ARC_STEP).ceil().max(1.0);
    let turned = move |step: u32| DVec2::from_angle(sweep * f64::from(step) / count).rotate(from.xy() - centre);
    (1..=count as u32).map(move |step| (centre + turned(step)).extend(from.z))
}

/// The points after `from` on the arc that leads through `via` to `to`.
fn arc_through(from: DVec3, via: DVec3, to: DVec3) -> Vec<DVec3> {
    let near = (via - from).xy();
    let far = (to - from).xy();
    let turn = near.perp_dot(far);
    let (centre, sweep) = match turn {
        _ if far == DVec2::ZERO => (near / 2.0, TAU),
        0.0 => return vec![via, to],
        _ => {
            let centre = (near * far.length_squared() - far * near.length_squared()).perp() / (2.0 * turn);
            let anticlockwise = (-centre).angle_to(far - centre).rem_euclid(TAU);
            (centre, if turn > 0.0 { anticlockwise } else { anticlockwise - TAU })
        }
    };
    let mut points: Vec<DVec3> = arc(from.xy() + centre, from, sweep).collect();
    points.pop();
    points.push(to);
    points
}

/// A polygon for each ring that is no hole of a larger one.
pub(super) fn nested(mut rings: Vec<Vec<DVec3>>) -> Vec<Shape> {
    let plan = |ring: &[DVec3]| -> Vec<DVec2> { ring.iter().map(|point| point.xy()).collect() };
    rings.retain(|ring| ring.len() > 2);
    rings.sort_by_cached_key(|ring| std::cmp::Reverse(Region::inside(plan(ring)).area().to_bits()));
    let mut polygons: Vec<Vec<Vec<DVec3>>> = Vec::new();
    for ring in rings {
        // A hole may touch its outline in a corner, but not along a side.
        let probe = ring[0].midpoint(ring[1]).xy();
        let holds_it = |rings: &Vec<Vec<DVec3>>| rings.iter().filter(|it| encloses(&plan(it), probe)).count() % 2 == 1;
        match polygons.iter().position(holds_it) {
            Some(place) => polygons[place].push(ring),
            None => polygons.push(vec![ring]),
        }
    }
    polygons.into_iter().map(Shape::Polygon).collect()
}

/// Gathers the shapes of one geometry as a library walks through it.
#[derive(Default)]
pub(super) struct Gatherer {
    shapes: Vec<Shape>,
    /// The rings of the polygon that has begun.
    rings: Option<Vec<Vec<DVec3>>>,
    /// The line that has begun, and how many curves have begun in it and not ended.
    line: Vec<DVec3>,
    open_curves: u32,
    /// Where the points of an arc begin in that line.
    arc_start: usize,
}

impl Gatherer {
    pub(super) fn finish(self) -> std::result::Result<Vec<Shape>, &'static str> {
        if self.shapes.is_empty() { Err("has no geometry") } else { Ok(self.shapes) }
    }

    fn begin_curve(&mut self) -> Result<()> {
        self.open_curves += 1;
        self.arc_start = self.line.len();
        Ok(())
    }

    fn end_curve(&mut self) -> Result<()> {
        self.open_curves -= 1;
        if self.open_curves == 0 {
            let line = std::mem::take(&mut self.line);
            match &mut self.rings {
                Some(rings) => rings.push(line),
                None => self.shapes.push(Shape::Line(line)),
            }
        }
        Ok(())
    }

    fn begin_polygon(&mut self) -> Result<()> {
        self.rings = Some(Vec::new());
        Ok(())
    }

    fn end_polygon(&mut self) -> Result<()> {
        self.shapes.extend(self.rings.take().filter(|rings| !rings.is_empty()).map(Shape::Polygon));
        Ok(())
    }
}

impl GeomProcessor for Gatherer {
    fn dimensions(&self) -> CoordDimensions {
        CoordDimensions::xyz()
    }

    fn xy(&mut self, x: f64, y: f64, index: usize) -> Result<()> {
        self.coordinate(x, y, None, None, None, None, index)
    }

    fn coordinate(
        &mut self,
        x: f64,
        y: f64,
        z: Option<f64>,
        _: Option<f64>,
        _: Option<f64>,
        _: Option<u64>,
        _: usize,
    ) -> Result<()> {
        let point = DVec3::new(x, y, z.filter(|z| z.is_finite()).unwrap_or(0.0));
        if self.open_curves > 0 {
            self.line.push(point)
        } else {
            self.shapes.push(Shape::Point(point))
        }
        Ok(())
    }

    fn empty_point(&mut self, _: usize) -> Result<()> {
        Ok(())
    }

    fn linestring_begin(&mut self, _: bool, _: usize, _: usize) -> Result<()> {
        self.begin_curve()
    }

    fn linestring_end(&mut self, _: bool, _: usize) -> Result<()> {
        self.end_curve()
    }

    fn compoundcurve_begin(&mut self, _: usize, _: usize) -> Result<()> {
        self.begin_curve()
    }

    fn compoundcurve_end(&mut self, _: usize) -> Result<()> {
        self.end_curve()
    }

    fn circularstring_begin(&mut self, _: usize, _: usize) -> Result<()> {
        self.begin_curve()
    }

    fn circularstring_end(&mut self, _: usize) -> Result<()> {
        let controls = self.line.split_off(self.arc_start);
        self.line.extend(controls.first());
        self.line.extend(controls.array_windows().step_by(2).flat_map(|&[from, via, to]| arc_through(from, via, to)));
        self.end_curve()
    }

    fn polygon_begin(&mut self, _: bool, _: usize, _: usize) -> Result<()> {
        self.begin_polygon()
    }

    fn polygon_end(&mut self, _: bool, _: usize) -> Result<()> {
        self.end_polygon()
    }

    fn curvepolygon_begin(&mut self, _: usize, _: usize) -> Result<()> {
        self.begin_polygon()
    }

    fn curvepolygon_end(&mut self, _: usize) -> Result<()> {
        self.end_polygon()
    }

    fn triangle_begin(&mut self, _: bool, _: usize, _: usize) -> Result<()> {
        self.begin_polygon()
    }

    fn triangle_end(&mut self, _: bool, _: usize) -> Result<()> {
        self.end_polygon()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_arc_through_three_points_keeps_to_its_circle_either_way_round() {
        let on_the_circle =
            |degrees: f64| (DVec2::new(5.0, 7.0) + DVec2::from_angle(degrees.to_radians()) * 10.0).extend(0.0);
        for [from, via, to] in
            [[0.0, 40.0, 90.0], [0.0, -100.0, 90.0], [200.0, 20.0, 200.0]].map(|it| it.map(on_the_circle))
        {
            let points = arc_through(from, via, to);
            assert!(points.iter().all(|it| (it.xy().distance(DVec2::new(5.0, 7.0)) - 10.0).abs() < 1e-9));
            assert!(points.iter().any(|it| it.distance(via) < 0.6) && points.last() == Some(&to));
        }
    }
}
