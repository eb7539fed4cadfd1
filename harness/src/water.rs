//! Shorelines, traced from the land.

use std::io;

use borough_core::internal::GroundKind;
use borough_core::{Atlas, Bounds, Land};
use glam::DVec2;

/// The finest spacing of samples, in metres, which is that of the blocks' own lattice; and the most along a side.
const FINEST: f64 = 4.0;
const MOST_SAMPLES: f64 = 2048.0;

/// Each water in `bounds` as its shore and then its islands. A real town's waters are in its layout, and not here.
pub fn outlines(land: &Land, bounds: Bounds) -> io::Result<Vec<Vec<Vec<DVec2>>>> {
    let spacing = FINEST * ((bounds.max.x - bounds.min.x) / FINEST / MOST_SAMPLES).ceil().max(1.0);
    let first = (bounds.min / spacing).floor();
    let size = ((bounds.max / spacing).ceil() - first).as_usizevec2() + 1;
    let depth_at = |index: usize| {
        let point = (first + DVec2::new((index % size.x) as f64, (index / size.x) as f64)) * spacing;
        let depth = if land.is_surveyed(point) { -1.0 } else { land.sea_level() - 0.5 - land.height(point) };
        // A shore that passes through a sample would touch itself there.
        depth.abs().max(1e-3).copysign(depth)
    };
    let depths: Vec<f64> = (0..size.element_product()).map(depth_at).collect();
    let contours =
        contour::ContourBuilder::new(size.x, size.y, true).contours(&depths, &[0.0]).map_err(io::Error::other)?;
    let waters = contours.iter().flat_map(|contour| contour.geometry().iter()).map(|polygon| {
        let rings = std::iter::once(polygon.exterior()).chain(polygon.interiors());
        // The tracer puts each sample in the middle of a unit square.
        rings.map(|ring| ring.coords().map(|at| (first + DVec2::new(at.x, at.y) - 0.5) * spacing).collect()).collect()
    });
    Ok(waters.collect())
}

/// Whether any part of a line is over water.
pub fn lies_under(atlas: &mut Atlas, points: &[DVec2]) -> bool {
    let is_mapped = atlas.scenario().basemap().is_some();
    let grounds = if is_mapped { atlas.layout(Bounds::of(points)).grounds } else { Vec::new() };
    let land = atlas.land();
    let is_water = |point: DVec2| match land.is_surveyed(point) {
        true => grounds.iter().any(|ground| ground.kind == GroundKind::Water && ground.shape.contains(point)),
        false => land.is_flooded(land.height(point)),
    };
    points.windows(2).any(|leg| {
        let probes = (leg[0].distance(leg[1]) / 2.0).ceil();
        (0..=probes as u32).any(|probe| is_water(leg[0].lerp(leg[1], f64::from(probe) / probes)))
    })
}
