//! Where a town meets the water.

use borough_space::work::Budget;
use borough_space::{Bounds, Convex, Lattice, Segment, indices};
use glam::{DVec2, IVec2};
use rustc_hash::FxHashMap;

use crate::land::{LATTICE, Land};

/// Metres between the samples that a shore is traced from, and between those that say whether there may be one.
const FINE: f64 = 8.0;
const COARSE: f64 = 40.0;
/// How far a traced shore may stray to be straight, in metres.
const STRAY: f64 = 1.5;
/// It is traced at this depth in metres, so that a quay's wall stands in the water.
const DEPTH: f64 = 0.7;

/// Rings around the water in `bounds`, with the water to the `perp` of their sides. They close outside `bounds`.
pub(super) async fn trace(land: &Land, bounds: Bounds, budget: &Budget) -> Vec<Vec<DVec2>> {
    let coarse = land.lattice(bounds, COARSE, budget).await;
    let heights = || coarse.values.iter().map(|sample| sample.height);
    let lowest = heights().fold(f64::MAX, f64::min);
    let highest = heights().fold(f64::MIN, f64::max);
    // A stream's bed may lie between the samples.
    if lowest - (highest - lowest).min(4.0) > land.sea_level() {
        return Vec::new();
    }
    let depths = land.lattice(bounds, FINE, budget).await.map(|_, sample| land.sea_level() - DEPTH - sample.height);
    budget.spend(20 * depths.values.len()).await;
    contours(&depths).iter().map(|ring| straightened(ring)).filter(|ring| ring.len() > 2).collect()
}

/// Marching squares, with dry ground all around the lattice.
fn contours(depths: &Lattice<f64>) -> Vec<Vec<DVec2>> {
    let depth = |at: IVec2| {
        if at.min_element() >= 0 && at.cmplt(depths.size).all() {
            depths.values[(at.y * depths.size.x + at.x) as usize]
        } else {
            -1.0
        }
    };
    // A shore crosses between a wet corner and a dry one. Each crossing leads to the next.
    let mut onward = FxHashMap::default();
    let mut starts = Vec::new();
    for square in indices(IVec2::NEG_ONE, depths.size - 1) {
        let corners = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y].map(|step| square + step);
        let corner = |i: usize| corners[i % 4];
        let is_wet = |i: usize| depth(corners[i % 4]) > 0.0;
        for leaves in (0..4).filter(|&i| is_wet(i) && !is_wet(i + 1)) {
            let enters = (leaves + 2..).find(|&i| is_wet(i)).unwrap_or_default();
            starts.push([corner(leaves), corner(leaves + 1)]);
            onward.insert([corner(leaves), corner(leaves + 1)], [corner(enters), corner(enters - 1)]);
        }
    }
    let ring = |mut crossing: [IVec2; 2]| {
        let mut points = Vec::new();
        while let Some(next) = onward.remove(&crossing) {
            let [wet, dry] = std::mem::replace(&mut crossing, next);
            let place = wet.as_dvec2().lerp(dry.as_dvec2(), depth(wet) / (depth(wet) - depth(dry)));
            points.push(depths.bounds().min + place * FINE);
        }
        points
    };
    starts.into_iter().map(ring).collect()
}

/// Keeps only the corners that it needs to stay within [`STRAY`] of itself.
fn straightened(ring: &[DVec2]) -> Vec<DVec2> {
    let mut kept = Vec::new();
    let mut from = 0;
    while from < ring.len() {
        kept.push(ring[from]);
        let is_straight = |&to: &usize| {
            let chord = Segment::new(ring[from], ring[to % ring.len()]);
            ring[from + 1..to].iter().all(|&between| chord.distance_to(between) < STRAY)
        };
        from = (from + 1..=ring.len()).take_while(is_straight).last().unwrap_or(ring.len());
    }
    kept
}

/// Whether any column of `shape` may be flooded.
pub(super) fn is_in_water(land: &Land, shape: &Convex) -> bool {
    /// Corners this far above the sea, in metres, have no water between them.
    const HIGH_AND_DRY: f64 = 5.0;
    let is_high = |point: DVec2| land.height(point) > land.sea_level() + HIGH_AND_DRY;
    if shape.sides().all(|side| is_high(side.from) && (side.length() < 24.0 || is_high(side.at(0.5))))
        && is_high(shape.middle())
    {
        return false;
    }
    let Bounds { min, max } = shape.bounds();
    let corners = indices((min / LATTICE).floor().as_ivec2(), (max / LATTICE).ceil().as_ivec2());
    let mut near =
        corners.map(|index: IVec2| index.as_dvec2() * LATTICE).filter(|&at| shape.depth(at) > -1.5 * LATTICE);
    near.any(|at| land.is_flooded(land.height(at)))
}
