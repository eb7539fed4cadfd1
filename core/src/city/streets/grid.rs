//! Two families of parallel streets at right angles.

use glam::{DVec2, IVec2};

use super::Sketch;
use crate::space::{HalfPlane, indices};

/// A street nearer to the cell's border than this share of the spacing would leave a sliver.
pub(super) const MARGIN: f64 = 0.42;

/// The lines of the one grid that passes through the city's centre.
pub(super) async fn draw_shared(sketch: &mut Sketch<'_>, centre: DVec2) {
    let axis = DVec2::from_angle(sketch.brief.parameters.orientation.to_radians());
    draw(sketch, centre, axis).await;
}

/// A grid of the cell's own, along its longest side.
pub(super) async fn draw_own(sketch: &mut Sketch<'_>) {
    if let Some(side) = sketch.brief.shape.sides().max_by(|a, b| a.length().total_cmp(&b.length())) {
        draw(sketch, side.at(0.5), side.direction()).await;
    }
}

async fn draw(sketch: &mut Sketch<'_>, origin: DVec2, axis: DVec2) {
    let spacing = sketch.spacing();
    let [across, along] = [axis, axis.perp()].map(|normal| sketch.brief.shape.span(HalfPlane::new(origin, normal)));
    let first = (DVec2::new(across.0, along.0) / spacing).floor().as_ivec2();
    let last = (DVec2::new(across.1, along.1) / spacing).ceil().as_ivec2();
    let junction = |index: IVec2| origin + axis.rotate(index.as_dvec2() * spacing);
    for index in indices(first, last) {
        for step in IVec2::AXES {
            sketch.weave(junction(index), junction(index + step), MARGIN * spacing).await;
        }
    }
}
