//! Two families of streets that cross, each with its own spacing.

use borough_space::{HalfPlane, Rng, Segment, indices};
use glam::{DVec2, IVec2};

use super::Sketch;
use super::sketch::{NodeKind, SketchPoint};
use crate::city::City;
use crate::layout::StreetClass;

/// A street nearer to the cell's border than this share of the spacing would leave a sliver.
pub(super) const MARGIN: f64 = 0.42;

/// The lines of the one grid that passes through the city's centre.
pub(super) async fn draw_shared(sketch: &mut Sketch<'_>, centre: DVec2) {
    let axis = DVec2::from_angle(sketch.context.parameters.orientation.to_radians());
    draw(sketch, centre, axis).await;
}

/// A grid of the cell's own, along its longest side.
pub(super) async fn draw_own(sketch: &mut Sketch<'_>) {
    if let Some(side) = sketch.context.shape.sides().max_by(|a, b| a.length().total_cmp(&b.length())) {
        draw(sketch, side.at(0.5), side.direction()).await;
    }
}

/// A grid that joins the crossroads on each main road to those opposite, and so runs on from cell to cell.
pub(super) async fn draw_fitted(sketch: &mut Sketch<'_>, city: &City) {
    let context = sketch.context;
    let sides: Vec<Segment> =
        context.edges.iter().filter(|edge| edge.axis().is_some()).map(|edge| edge.segment).collect();
    let [north, east, south, west] = sides[..] else { return };
    let blocks = context.generator.cells.frame.blocks(context.parameters.grid_pitch());
    let junction = |index: IVec2| {
        let share = index.as_dvec2() / blocks.as_dvec2();
        let down = Segment::new(north.at(share.x), south.at(share.x));
        let across = Segment::new(west.at(share.y), east.at(share.y));
        match index {
            IVec2 { y: 0, .. } => down.from,
            IVec2 { x: 0, .. } => across.from,
            _ if index.x == blocks.x => across.to,
            _ => down.at(down.crossing(across).unwrap_or(share.y)),
        }
    };
    for index in indices(IVec2::ZERO, blocks - 1) {
        for axis in (0..2).filter(|&axis| index[1 - axis] > 0) {
            let stop = |index: IVec2| match index[axis] % blocks[axis] {
                0 => sketch
                    .nearest(junction(index), |it| matches!(it.kind, NodeKind::Gate | NodeKind::Edge))
                    .map(|it| SketchPoint::Node(it.0)),
                _ => Some(sketch.stop_at(junction(index))),
            };
            if let [Some(from), Some(to)] = [index, index + IVec2::AXES[axis]].map(stop) {
                sketch.line = Some(line(sketch, city.centre, (context.cell * blocks + index)[1 - axis], axis));
                sketch.draw(&[from, to], StreetClass::Local).await;
            }
        }
    }
}

async fn draw(sketch: &mut Sketch<'_>, origin: DVec2, axis: DVec2) {
    let pitch = sketch.context.parameters.grid_pitch();
    let [across, along] = [axis, axis.perp()].map(|normal| sketch.context.shape.span(HalfPlane::new(origin, normal)));
    let first = (DVec2::new(across.0, along.0) / pitch).floor().as_ivec2();
    let last = (DVec2::new(across.1, along.1) / pitch).ceil().as_ivec2();
    let junction = |index: IVec2| origin + axis.rotate(index.as_dvec2() * pitch);
    for index in indices(first, last) {
        for (way, step) in IVec2::AXES.into_iter().enumerate() {
            let from = junction(index);
            let to = junction(index + step);
            let margin = MARGIN * pitch.min_element();
            sketch.line = Some(line(sketch, origin, index[1 - way], way));
            sketch.weave(from, to, margin).await;
            // A long block may reach from one main road to the next.
            if sketch.context.is_continuous() {
                sketch.span(from, to, margin).await;
            }
        }
    }
}

/// The street of a grid that has this number among those along one axis.
fn line(sketch: &Sketch<'_>, origin: DVec2, number: i32, axis: usize) -> Rng {
    sketch.line_of(origin.as_ivec2()).at(IVec2::new(number, axis as i32))
}
