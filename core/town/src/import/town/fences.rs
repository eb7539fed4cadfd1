//! Fences, walls and hedges, with a gap wherever a gate lets walkers through.

use borough_space::{Bounds, Polyline, stored};
use glam::DVec2;

use super::points::Points;
use crate::import::read::{Feature, Form};
use crate::import::shapes::{clip, snapped};
use crate::layout::{Fence, Permission};

/// Metres from the middle of a gate to either of its posts.
const HALF_GATE: f64 = 1.5;

pub(super) fn of(features: &[Feature], points: &Points, bounds: Bounds) -> Vec<Fence> {
    let is_a_fence = |feature: &&Feature| {
        feature.form != Form::Point
            && matches!(
                feature.tags.text("barrier"),
                "fence" | "wall" | "hedge" | "city_wall" | "retaining_wall" | "ditch" | "yes"
            )
    };
    let is_a_gate =
        |point: DVec2| points.barriers.get(&stored::centimetres(point)).is_some_and(|it| it.walk == Permission::Yes);
    let mut fences = Vec::new();
    for chain in features.iter().filter(is_a_fence).flat_map(|feature| &feature.chains) {
        for piece in clip(&chain.points.iter().copied().map(stored::metres).collect::<Vec<DVec2>>(), bounds) {
            let (line, mut start) = (Polyline(&piece.points), 0.0);
            let corners = line
                .measured()
                .map(|(along, side)| (along, side.from))
                .chain([(line.length(), piece.points[piece.points.len() - 1])]);
            let gates = corners.filter(|&(_, point)| is_a_gate(point)).map(|(along, _)| along);
            for gate in gates.chain([line.length() + HALF_GATE]) {
                if gate - HALF_GATE > start {
                    fences.push(Fence {
                        points: line.between(start..gate - HALF_GATE).into_iter().map(snapped).collect(),
                    });
                }
                start = gate + HALF_GATE;
            }
        }
    }
    fences
}
