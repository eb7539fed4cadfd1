//! Ways to run a lane from street to street, which the winding patterns share.

use borough_space::indices;
use glam::{DVec2, IVec2};

use super::Sketch;
use super::course::{Bends, Course};
use super::sketch::{NodeKind, STRIDE, SketchPoint};
use crate::layout::StreetClass;

/// A lane this near to a node, in metres, ends there.
const CAPTURE: f64 = 21.0;
/// Courses that are tried for a street that has to start at one place.
const TRIES: usize = 4;

/// Starts a street at a share of the crossroads. The cell beyond makes the same choices, so each runs on across the road.
pub(super) async fn cross_the_main_roads(sketch: &mut Sketch<'_>, share: f64, centre: DVec2, bends: Bends) {
    /// How far a street leans from square to the road toward the centre, or around it.
    const LEAN: f64 = 0.8;
    let mut gates = Vec::new();
    for gate in 0..sketch.nodes.len() {
        let line = sketch.line_of(sketch.nodes[gate].at.round().as_ivec2());
        sketch.nodes[gate].is_crossroads &= line.with(1).happens(share);
        if sketch.nodes[gate].is_crossroads {
            gates.push((gate, line));
        }
    }
    sketch.rng.shuffle(&mut gates);
    for (gate, line) in gates {
        let Some(inward) = sketch.tangent(gate).map(DVec2::perp) else { continue };
        let radial = (sketch.nodes[gate].at - centre).normalize_or(inward);
        let ways = [radial, radial.perp(), -radial, -radial.perp()];
        let way = ways.into_iter().max_by(|a, b| a.dot(inward).total_cmp(&b.dot(inward))).unwrap_or(inward);
        let skew = DVec2::from_angle(line.with(2).between(-0.3, 0.3));
        sketch.line = Some(line);
        for _ in 0..TRIES {
            if lane_from(sketch, gate, skew.rotate(inward + way * LEAN).normalize(), bends).await.is_some() {
                break;
            }
        }
    }
    sketch.line = None;
}

pub(super) async fn lane_from(sketch: &mut Sketch<'_>, start: usize, heading: DVec2, bends: Bends) -> Option<usize> {
    let course = Course::new(heading, bends, &mut sketch.rng);
    let onward = run_to_street(sketch, sketch.nodes[start].at, |step| course.at(step)).await?;
    let stops = [&[SketchPoint::Node(start)], &onward[..]].concat();
    if crowds_a_street(sketch, &stops).await { None } else { sketch.draw(&stops, StreetClass::Local).await }
}

/// Whether a street would leave a strip too narrow for houses beside another. Near its ends it may taper.
async fn crowds_a_street(sketch: &Sketch<'_>, stops: &[SketchPoint]) -> bool {
    sketch.spend(stops.len()).await;
    let is_crowded = |(index, stop): (usize, &SketchPoint)| {
        let from_an_end = index.min(stops.len() - 1 - index) as f64 * STRIDE;
        let room = (0.5 * sketch.spacing()).min(0.55 * from_an_end);
        matches!(*stop, SketchPoint::New(at) if sketch.nearest(at, |_| true).is_some_and(|(_, distance)| distance < room))
    };
    stops.len() < 3 || stops.iter().enumerate().any(is_crowded)
}

/// Draws lanes through open ground until none is farther than `reach` from a street.
pub(super) async fn split_open_ground(sketch: &mut Sketch<'_>, reach: f64, bends: Bends) {
    struct OpenPoint {
        at: DVec2,
        room: f64,
        /// Makes the split fall beside the very middle.
        appeal: f64,
    }
    let shape = sketch.context.shape;
    let pitch = (reach / 3.5).max(9.0);
    let bounds = shape.bounds();
    let mut spots = Vec::new();
    for index in indices(IVec2::ZERO, ((bounds.max - bounds.min) / pitch).as_ivec2()) {
        let at = bounds.min + index.as_dvec2() * pitch;
        spots.push(OpenPoint { at, room: shape.depth(at), appeal: sketch.rng.between(0.7, 1.0) });
        sketch.context.budget.spend(60).await;
    }
    loop {
        spots.retain(|spot| spot.room > reach.max(CAPTURE));
        let score = |index: &usize| spots[*index].room * spots[*index].appeal;
        let Some(best) = (0..spots.len()).max_by(|a, b| score(a).total_cmp(&score(b))) else { return };
        let start = spots.swap_remove(best).at;
        let drawn = sketch.nodes.len();
        lane_through(sketch, start, bends).await;
        for node in &sketch.nodes[drawn..] {
            for spot in &mut spots {
                spot.room = spot.room.min(spot.at.distance(node.at));
            }
            sketch.context.budget.spend(2 * spots.len()).await;
        }
    }
}

/// Tries a lane through `start`, toward the nearest street and away from it.
async fn lane_through(sketch: &mut Sketch<'_>, start: DVec2, bends: Bends) -> Option<usize> {
    let (nearest, _) = sketch.nearest(start, |_| true)?;
    let skew = DVec2::from_angle(sketch.rng.between(-0.45, 0.45));
    let course = Course::new(skew.rotate((sketch.nodes[nearest].at - start).normalize()), bends, &mut sketch.rng);
    let mut stops = run_to_street(sketch, start, |step| -course.at(-1 - step)).await?;
    stops.reverse();
    stops.push(SketchPoint::New(start));
    stops.extend(run_to_street(sketch, start, |step| course.at(step)).await?);
    if sketch.context.is_continuous() && crowds_a_street(sketch, &stops).await {
        return None;
    }
    sketch.draw(&stops, StreetClass::Local).await
}

/// The stops from `start`, which is left out, to the first street in the way.
pub(super) async fn run_to_street(
    sketch: &Sketch<'_>,
    start: DVec2,
    heading: impl Fn(i32) -> DVec2,
) -> Option<Vec<SketchPoint>> {
    let mut at = start;
    let mut stops = Vec::new();
    for step in 0.. {
        sketch.spend(1).await;
        let ahead = at + heading(step) * STRIDE;
        let (node, distance) = sketch.nearest(ahead, |node| node.kind != NodeKind::Corner && node.at != start)?;
        if distance < 0.55 * CAPTURE {
            // Joining beside a junction would make two that are nearly one, so join the junction itself.
            let junction = sketch.nearest(sketch.nodes[node].at, |node| node.links.len() > 2 || node.is_crossroads);
            // A straight lane would have to swing all its length for it.
            let reach = if sketch.context.is_continuous() { STRIDE } else { 1.25 * CAPTURE };
            let end = junction.filter(|(_, distance)| *distance < reach).map_or(node, |found| found.0);
            if sketch.context.is_continuous() {
                aim(&mut stops, sketch.nodes[end].at - ahead);
            }
            stops.push(SketchPoint::Node(end));
            break;
        }
        if !sketch.context.shape.contains(ahead) {
            return None;
        }
        stops.push(SketchPoint::New(ahead));
        at = ahead;
    }
    Some(stops)
}

/// Moves each stop by its share of the `miss` at the street's end, which keeps straights straight and arcs smooth.
fn aim(stops: &mut [SketchPoint], miss: DVec2) {
    let strides = (stops.len() + 1) as f64;
    for (stop, stride) in stops.iter_mut().zip(1..) {
        if let SketchPoint::New(at) = stop {
            *at += miss * f64::from(stride) / strides;
        }
    }
}
