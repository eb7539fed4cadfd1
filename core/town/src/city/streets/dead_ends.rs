//! Dead ends that branch off the streets of any pattern.

use glam::DVec2;

use super::Sketch;
use super::course::{Bends, Course};
use super::sketch::{NodeKind, STRIDE, SketchPoint};
use crate::layout::StreetClass;

/// Draws dead ends that keep most of `spacing` from other streets, trying the given share of the places where one could
/// start. Gives each one's last node and heading.
pub(super) async fn branch_off(sketch: &mut Sketch<'_>, spacing: f64, share: f64, bends: Bends) -> Vec<(usize, DVec2)> {
    let mut starts: Vec<(usize, f64)> = (0..sketch.nodes.len()).flat_map(|node| [(node, 1.0), (node, -1.0)]).collect();
    sketch.rng.shuffle(&mut starts);
    starts.truncate((starts.len() as f64 * share) as usize);
    let mut ends = Vec::new();
    for (node, side) in starts {
        let can_branch = matches!(sketch.nodes[node].kind, NodeKind::Inside | NodeKind::Gate);
        if let Some(tangent) = sketch.tangent(node).filter(|_| can_branch) {
            ends.extend(dead_end(sketch, node, tangent.perp() * side, spacing, bends).await);
        }
    }
    ends
}

async fn dead_end(
    sketch: &mut Sketch<'_>,
    start: usize,
    outward: DVec2,
    spacing: f64,
    bends: Bends,
) -> Option<(usize, DVec2)> {
    let root = sketch.nodes[start].at;
    sketch.spend(1).await;
    if sketch.nearest(root, |node| node.links.len() != 2).is_some_and(|(_, distance)| distance < 1.5 * STRIDE) {
        return None;
    }
    let course = Course::new(outward, bends, &mut sketch.rng);
    let mut stops = vec![SketchPoint::Node(start)];
    let mut at = root;
    let mut heading = outward;
    for step in 0..(2.2 * spacing / STRIDE) as i32 {
        sketch.spend(1).await;
        let next = at + course.at(step) * STRIDE;
        // A street alongside needs room for two rows of lots, and one ahead for a single row.
        let crowds = |other: DVec2| {
            let is_ahead = (other - next).dot(outward) > 0.75 * other.distance(next);
            other.distance(next) < (spacing * if is_ahead { 0.48 } else { 0.76 }).min(0.8 * next.distance(root))
        };
        let is_near = |other: DVec2| other.distance_squared(next) < spacing * spacing;
        if !sketch.context.shape.contains(next) || sketch.nodes.iter().any(|node| is_near(node.at) && crowds(node.at)) {
            break;
        }
        stops.push(SketchPoint::New(next));
        at = next;
        heading = course.at(step);
    }
    if (stops.len() - 1) as f64 * STRIDE < (0.7 * spacing).max(2.0 * STRIDE) {
        return None;
    }
    Some((sketch.draw(&stops, StreetClass::Local).await?, heading))
}
