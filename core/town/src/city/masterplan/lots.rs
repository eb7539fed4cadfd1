//! Shares out each block among its buildings, so that gardens meet back to back. What is left becomes a court or a green.

use borough_space::{Bounds, Convex, HalfPlane, Region, Segment};
use glam::DVec2;

use super::frontage::Unit;
use super::rows::Row;
use crate::layout::HomeType;

/// The most metres that a lot takes beside its building, and before its row.
const SIDE_GARDEN: f64 = 9.0;
const VERGE: f64 = 2.0;
/// Claims are taken out of each other with this margin, in metres, so that rounding leaves no hair between two.
const MARGIN: f64 = 0.004;

/// The lot of each of a block's units, and the ground that none takes. `deepest` is the metres of the longest lot.
pub(super) fn share_out(block: &Region, units: &[&Unit], rows: &[Row], deepest: f64) -> (Vec<Region>, Vec<Region>) {
    let claims: Vec<Vec<Convex>> =
        units.iter().map(|unit| claim_of(unit, &rows[unit.row], block, units, deepest)).collect();
    let around = |pieces: &[Convex]| pieces.iter().map(Convex::bounds).fold(Bounds::of(&[]), Bounds::union);
    let mut lots = Vec::new();
    for (place, (unit, own)) in units.iter().zip(&claims).enumerate() {
        let others = units.iter().enumerate().filter(|(other, _)| *other != place).flat_map(|(_, other)| &other.plots);
        let taken = claims[..place].iter().flatten().chain(others).filter(|it| it.bounds().touches(around(own)));
        let taken: Vec<Convex> = taken
            .filter(|it| own.iter().any(|own| own.overlaps(&it.inset(MARGIN))))
            .map(|it| it.grown(MARGIN))
            .collect();
        let mut pieces = block.within(own.iter().map(Convex::corners));
        if !taken.is_empty() {
            let left = Region::gathered(&pieces).without(taken.iter().map(Convex::corners));
            let kept = block.within(unit.plots.iter().map(Convex::corners));
            let kept: Vec<Vec<DVec2>> = kept.iter().flat_map(|plot| plot.with_margin(2.0 * MARGIN)).collect();
            pieces = Region::union(left.iter().flat_map(Region::rings).chain(kept.iter().map(Vec::as_slice)));
        }
        let inside = unit.plots[0].middle();
        lots.push(
            pieces.into_iter().find(|piece| piece.contains(inside)).unwrap_or_else(|| unit.outline.shape.clone()),
        );
    }
    let taken: Vec<Vec<DVec2>> = lots.iter().flat_map(|lot| lot.with_margin(5.0 * MARGIN)).collect();
    let left = block.without(taken.iter().map(Vec::as_slice));
    (lots, left)
}

/// Its plots, with their sides moved out to the block's edge or halfway to the next plot.
fn claim_of(unit: &Unit, row: &Row, block: &Region, units: &[&Unit], deepest: f64) -> Vec<Convex> {
    let [plot] = &unit.plots[..] else { return unit.plots.iter().map(|arm| to_the_street(arm, block)).collect() };
    let growth = |from: DVec2, way: DVec2, most: f64| {
        let others = units.iter().filter(|other| !std::ptr::eq(**other, unit)).flat_map(|other| &other.plots);
        let ahead = others.filter_map(|other| other.chord(from, way)).filter(|(_, leaves)| *leaves > 0.1);
        let next = ahead.map(|(enters, _)| enters.max(0.0)).fold(f64::INFINITY, f64::min);
        let ray = Segment::new(from, from + way * 2.0 * most);
        let edge = block.sides().filter_map(|side| ray.crossing(side)).fold(f64::INFINITY, f64::min) * 2.0 * most;
        // A strip that would be left is taken as well.
        if next.min(edge) > 2.0 * most {
            most / 2.0
        } else if next < edge {
            next / 2.0
        } else {
            edge + VERGE
        }
    };
    let along = row.line.direction();
    let depth = plot.span(HalfPlane::behind(row.line)).1;
    let [before, after] = [(0, -along), (1, along)]
        .map(|(end, way)| growth(row.at(unit.span[end], unit.setback + 3.0), way, SIDE_GARDEN));
    let is_a_house = unit.housing.is_some_and(|it| it.kind != HomeType::Flat);
    let back = row.at(unit.span[0].midpoint(unit.span[1]), depth);
    let behind = growth(back, along.perp(), if is_a_house { (deepest - depth).max(6.0) + 3.0 } else { 2.5 });
    vec![row.rectangle([unit.span[0] - before, unit.span[1] + after], [-VERGE, depth + behind])]
}

/// With those of its sides moved out that lie along the block's edge.
fn to_the_street(arm: &Convex, block: &Region) -> Convex {
    let is_inner = |side: &Segment| block.depth(side.at(0.5)) > VERGE;
    arm.sides().filter(is_inner).fold(arm.grown(VERGE), |grown, side| grown.cut(HalfPlane::behind(side)))
}
