//! Fences, walls and hedges, with a gap wherever a gate lets walkers through.

use borough_space::{Bounds, Polyline, stored};
use glam::DVec2;

use super::points::Points;
use crate::import::read::{Feature, Form};
use crate::import::shapes::{clip, snapped};
use crate::import::tags::{Tags, length};
use crate::layout::{Fence, FenceKind, Permission};

/// Metres from the middle of a gate to either of its posts.
const HALF_GATE: f64 = 1.5;

pub(super) fn of(features: &[Feature], points: &Points, bounds: Bounds) -> Vec<Fence> {
    let is_a_gate =
        |point: DVec2| points.barriers.get(&stored::centimetres(point)).is_some_and(|it| it.walk == Permission::Yes);
    let mut fences = Vec::new();
    for feature in features.iter().filter(|feature| feature.form != Form::Point) {
        let Some((kind, height)) = kind_and_height(&feature.tags) else { continue };
        for chain in &feature.chains {
            for piece in clip(&chain.points.iter().copied().map(stored::metres).collect::<Vec<DVec2>>(), bounds) {
                let line = Polyline(&piece.points);
                let last = (line.length(), piece.points[piece.points.len() - 1]);
                let corners = line.measured().map(|(along, side)| (along, side.from)).chain([last]);
                let gates: Vec<f64> = corners.filter(|&(_, point)| is_a_gate(point)).map(|(along, _)| along).collect();
                fences.extend(with_gates(&Fence { points: piece.points, kind, height, gates: [false; 2] }, &gates));
            }
        }
    }
    fences
}

fn kind_and_height(tags: &Tags) -> Option<(FenceKind, f64)> {
    /// A mapped height above this, in metres, is a slip.
    const HIGHEST: f64 = 15.0;
    let (kind, usual) = match tags.text("barrier") {
        "fence" | "yes" => (FenceKind::Fence, 1.2),
        "wall" => (FenceKind::Wall, 1.5),
        "city_wall" => (FenceKind::Wall, 5.0),
        "hedge" => (FenceKind::Hedge, 1.4),
        "retaining_wall" | "ditch" => (FenceKind::Drop, 0.0),
        _ => return None,
    };
    Some((kind, length(tags.text("height")).filter(|height| (0.3..=HIGHEST).contains(height)).unwrap_or(usual)))
}

/// The pieces that gates leave of a fence. They are given in order, as metres along it.
pub(in crate::import) fn with_gates(fence: &Fence, gates: &[f64]) -> Vec<Fence> {
    let line = Polyline(&fence.points);
    let mut start = 0.0;
    let mut pieces = Vec::new();
    for end in gates.iter().map(|gate| gate - HALF_GATE).chain([line.length()]) {
        if end > start {
            let points = line.between(start..end).into_iter().map(snapped).collect();
            let gates = [start > 0.0 || fence.gates[0], end < line.length() || fence.gates[1]];
            pieces.push(Fence { points, gates, ..*fence });
        }
        start = end + 2.0 * HALF_GATE;
    }
    pieces
}
