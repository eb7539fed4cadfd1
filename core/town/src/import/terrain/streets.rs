//! Shapes the land so that streets lie level from side to side, and all settled ground can be walked.

use std::collections::VecDeque;

use borough_space::{Bounds, Polyline, smoothstep};

use crate::basemap::Way;
use crate::import::field::Field;
use crate::import::town::MappedTown;
use crate::layout::WayKind;

/// The steepest settled ground, along either axis. Under a half, two columns side by side differ by a slab at most.
const STEEPEST: f32 = 0.38;
/// Metres around a building that are settled, which leaves room to walk round it.
const YARD: f64 = 10.0;

fn on_the_ground(ways: &[Way]) -> impl Iterator<Item = &Way> {
    ways.iter().filter(|way| !way.structure.is_off_the_ground() && way.kind != WayKind::Stream)
}

/// For each corner of `land`, whether a way or a building rests on it.
pub(super) fn settled(town: &MappedTown, land: &Field<f32>) -> Vec<bool> {
    let mut settled = vec![false; land.values.len()];
    let mut settle = |bounds: Bounds| land.corners_in(bounds).for_each(|(index, _)| settled[index] = true);
    for house in &town.houses {
        settle(house.shape.bounds().grown(YARD));
    }
    for way in on_the_ground(&town.ways) {
        let reach = way.width / 2.0 + way.pavement + 2.0 * land.spacing;
        for point in Polyline(&way.points).samples(2.0 * land.spacing) {
            settle(Bounds::around(point, reach));
        }
    }
    settled
}

/// Brings the land under and beside each way to the height of its centre line. The wider way has more say.
pub(super) fn level_across(land: &mut Field<f32>, ways: &[Way]) {
    /// Metres beyond a way's edge that are level with it, and at which the land is its own again.
    const VERGE: f64 = 2.0;
    const FADE: f64 = 11.0;
    /// The weighted sum of the heights that ways want of a corner, those weights, and how far it is to follow them.
    #[derive(Clone, Copy, Default)]
    struct WeightedHeight {
        sum: f64,
        weights: f64,
        share: f64,
    }
    let mut pulls = vec![WeightedHeight::default(); land.values.len()];
    for way in on_the_ground(ways).filter(|way| way.kind != WayKind::Tram) {
        let edge = way.width / 2.0 + way.pavement;
        for point in Polyline(&way.points).samples(land.spacing) {
            let height = land.at(point);
            for (index, corner) in land.corners_in(Bounds::around(point, edge + FADE)) {
                let share = 1.0 - smoothstep(edge + VERGE, edge + FADE, corner.distance(point));
                let pull = &mut pulls[index];
                let weight = share * share * share * edge * edge;
                *pull = WeightedHeight {
                    sum: pull.sum + weight * height,
                    weights: pull.weights + weight,
                    share: pull.share.max(share),
                };
            }
        }
    }
    for (height, pull) in land.values.iter_mut().zip(pulls).filter(|(_, pull)| pull.weights > 0.0) {
        *height += ((pull.sum / pull.weights - f64::from(*height)) * pull.share) as f32;
    }
}

/// Makes settled ground the mean of the highest surface under it and the lowest above it that can be walked. That can be
/// walked too, and is the land itself wherever the land can. It stays above `banks`.
pub(super) fn limit_slopes(land: &mut Field<f32>, settled: &[bool], banks: &[f32]) {
    let negated = |heights: &[f32]| heights.iter().map(|height| -height).collect::<Vec<f32>>();
    let below = envelope(land, land.values.clone(), settled);
    let above = envelope(land, negated(&land.values), settled);
    let floor = envelope(land, negated(banks), settled);
    for (index, height) in land.values.iter_mut().enumerate() {
        *height = below[index].midpoint(-above[index]).max(-floor[index]);
    }
}

/// The highest surface under `heights` on which no two settled corners side by side are too far apart.
fn envelope(land: &Field<f32>, mut heights: Vec<f32>, settled: &[bool]) -> Vec<f32> {
    let step = STEEPEST * land.spacing as f32;
    let mut due: VecDeque<usize> = (0..heights.len()).filter(|&index| settled[index]).collect();
    let mut is_due = settled.to_vec();
    while let Some(index) = due.pop_front() {
        is_due[index] = false;
        for other in land.beside(index) {
            if settled[other] && heights[other] > heights[index] + step {
                heights[other] = heights[index] + step;
                if !std::mem::replace(&mut is_due[other], true) {
                    due.push_back(other);
                }
            }
        }
    }
    heights
}
