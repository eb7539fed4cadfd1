//! Rings around a point, and spokes that double in number as the rings grow.

use std::f64::consts::TAU;

use glam::DVec2;

use super::Sketch;
use super::grid::MARGIN;

/// The most that two spokes may drift apart, in spacings, before a new one starts between them.
const WIDEST: f64 = 1.7;
/// About the length of the straight pieces that make a ring, in metres.
const CHORD: f64 = 20.0;

pub(super) async fn draw(sketch: &mut Sketch<'_>, centre: DVec2) {
    let spacing = sketch.spacing();
    let shape = sketch.context.shape;
    let farthest = shape.corners().iter().map(|corner| corner.distance(centre)).fold(0.0, f64::max);
    let nearest = (-shape.depth(centre)).max(0.0);
    let near_cell = shape.bounds().grown(spacing * WIDEST);
    for ring in (nearest / spacing) as i32..=(farthest / spacing) as i32 {
        // The innermost ring is half a spacing out, so that the middle is one parcel and not a knot of streets.
        let radius = (f64::from(ring) + 0.5) * spacing;
        let spokes = ((TAU * radius / (WIDEST * spacing) / 5.0).ceil() as u32).next_power_of_two() * 5;
        let pieces = (TAU * radius / f64::from(spokes) / CHORD).round().max(1.0) as u32;
        let point = |piece: u32, radius: f64| {
            centre + DVec2::from_angle(TAU * f64::from(piece) / f64::from(spokes * pieces)) * radius
        };
        for start in (0..spokes).map(|spoke| spoke * pieces).filter(|&start| near_cell.contains(point(start, radius))) {
            // A spoke is known by its bearing, and a ring by its number.
            let bearing = (u64::from(start) << 20) / u64::from(spokes * pieces);
            sketch.line = Some(sketch.line_of(centre.as_ivec2()).with(1).with(bearing));
            sketch.weave(point(start, radius), point(start, radius + spacing), MARGIN * spacing).await;
            sketch.line = Some(sketch.line_of(centre.as_ivec2()).with(2).with(ring as u64));
            for piece in start..start + pieces {
                sketch.weave(point(piece, radius), point(piece + 1, radius), MARGIN * spacing).await;
            }
        }
        sketch.context.budget.spend(40 * spokes as usize).await;
    }
}
