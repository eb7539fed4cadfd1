//! A main road from one corner of a cell to the opposite one, which is part of a diagonal that leads out of the city.

use borough_space::Segment;
use glam::IVec2;

use super::Sketch;
use super::sketch::{NodeKind, STRIDE};
use crate::city::City;
use crate::layout::StreetClass;

/// The ways in which the first diagonal, the second and so on leave the centre, in lattice steps.
const WAYS: [IVec2; 4] = [IVec2::new(1, 1), IVec2::new(-1, -1), IVec2::new(1, -1), IVec2::new(-1, 1)];
/// It bends through a junction that is this near, in metres, so as not to make another beside it.
const SNAP: f64 = 11.0;

/// Draws it across whatever is there, if a diagonal passes through the cell.
pub(super) async fn draw(sketch: &mut Sketch<'_>, city: &City) {
    let generator = sketch.context.generator;
    let from_centre = 2 * (sketch.context.cell - city.corner) + 1;
    let ways = &WAYS[..generator.parameters().diagonals as usize];
    let Some(way) = ways.iter().find(|&&way| from_centre == way * from_centre.x.abs()) else { return };
    // Eight main roads would leave no room for a market, so only a grid's reach the centre.
    if from_centre.x.abs() == 1 && !generator.cells.frame.is_grid {
        return;
    }
    let corner = |side: i32| {
        let at = generator.cells.frame.to_world((city.corner + (from_centre + way * side) / 2).as_dvec2());
        let corners = sketch.context.shape.corners().iter();
        let nearest = corners.min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)))?;
        Some(sketch.nearest(*nearest, |_| true)?.0)
    };
    let [Some(inner), Some(outer)] = [-1, 1].map(corner) else { return };
    for end in [inner, outer] {
        let at = sketch.nodes[end].at;
        let has_a_road = sketch.context.main_roads().any(|road| road.points.contains(&at));
        sketch.nodes[end].kind = if has_a_road { NodeKind::Gate } else { NodeKind::Edge };
    }
    let line = sketch.line_of(city.slot + way);
    for ends in stops(sketch, [inner, outer]).array_windows() {
        sketch.link(*ends, StreetClass::Local, line);
        if let Some(link) = sketch.links.last_mut() {
            link.is_avenue = true;
        }
    }
    sketch.spend(40).await;
}

/// Its nodes in order: junctions that it passes, and new ones where it crosses a street. In an empty cell there is one
/// at each stride, for the streets that will join it.
fn stops(sketch: &mut Sketch<'_>, ends: [usize; 2]) -> Vec<usize> {
    let between =
        |sketch: &Sketch<'_>, [from, to]: [usize; 2]| Segment::new(sketch.nodes[from].at, sketch.nodes[to].at);
    let whole = between(sketch, ends);
    let is_passed =
        |&node: &usize| sketch.nodes[node].kind == NodeKind::Inside && whole.distance_to(sketch.nodes[node].at) < SNAP;
    let mut stops: Vec<usize> = (0..sketch.nodes.len()).filter(is_passed).chain(ends).collect();
    let in_order = |sketch: &Sketch<'_>, stops: &mut Vec<usize>| {
        stops.sort_by(|&a, &b| whole.share_at(sketch.nodes[a].at).total_cmp(&whole.share_at(sketch.nodes[b].at)));
    };
    in_order(sketch, &mut stops);
    if sketch.links.iter().all(|link| link.class == Some(StreetClass::Main)) {
        let strides = (whole.length() / STRIDE).floor();
        stops.extend((1..strides as u32).map(|stride| sketch.add_node(whole.at(f64::from(stride) / strides))));
    } else {
        for &pair in stops.clone().array_windows() {
            let piece = between(sketch, pair);
            for index in 0..sketch.links.len() {
                let link = &sketch.links[index];
                let is_other =
                    link.class == Some(StreetClass::Local) && !link.ends.iter().any(|end| pair.contains(end));
                if let Some(share) = piece.crossing(link.segment).filter(|_| is_other) {
                    let ends = link.ends;
                    let line = link.line;
                    let crossing = sketch.add_node(piece.at(share));
                    sketch.links[index].class = None;
                    for end in ends {
                        sketch.link([end, crossing], StreetClass::Local, line);
                    }
                    stops.push(crossing);
                }
            }
        }
    }
    in_order(sketch, &mut stops);
    stops
}
