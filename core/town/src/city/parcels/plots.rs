//! Shares out the ground behind a block's fronts, so that lots meet back to back.
//!
//! Each front claims a convex wedge. Claims overlap, and the earlier one wins; but none may take the ground just behind
//! a later front.

use borough_space::{Bounds, Convex, HalfPlane, Region};
use glam::DVec2;

use super::frontage::Front;
use super::street_block::StreetBlock;
use super::{CRUMB, Divider};

/// Lots grow by up to this many metres each, where they would otherwise leave a strip between their backs.
const STRETCH: f64 = 9.0;
/// A block that is thinner than this, in metres, has one row of lots that reach through it.
const ONE_ROW: f64 = 17.0;
/// The metres behind each front that are its own.
const KEPT: f64 = 11.0;
/// How far a later claim reaches into an earlier one behind it, in metres, to close any gap between them.
const OVERLAP: f64 = 6.0;
/// Claims are taken out of each other with this margin, in metres, so that rounding leaves no hair between two.
const MARGIN: f64 = 0.003;

pub(super) struct Division {
    /// The ground of each front that has found any.
    pub(super) plots: Vec<(Front, Region)>,
    pub(super) leftovers: Vec<Region>,
}

impl Divider<'_> {
    /// `fronts` are in the order in which they choose.
    pub(super) async fn share_out(&self, block: &StreetBlock, fronts: Vec<Front>) -> Division {
        let mut kept = Vec::new();
        for front in &fronts {
            let across = block.exit(front.plane.advanced(0.05).origin, front.plane.normal).map_or(0.0, |exit| exit.0);
            let depth = (KEPT + self.zone(front.plane.origin).parameters.setback).min(across / 2.0 - 1.0);
            let ground = if across < ONE_ROW { Convex::default() } else { wedge(front, depth) };
            kept.push((ground.bounds(), ground));
            self.tract.budget.spend(1500).await;
        }
        let mut claims: Vec<(Bounds, Convex)> = Vec::new();
        let mut division = Division { plots: Vec::new(), leftovers: Vec::new() };
        for (index, front) in fronts.into_iter().enumerate() {
            let anchor = front.plane.advanced(1.5).origin;
            let mut claim = claim(block, &front, self.zone(anchor).parameters.lot_depth, &claims);
            for (_, other) in near(&kept[index + 1..], claim.bounds()) {
                claim = clear_of(claim, other, anchor);
            }
            let earlier =
                near(&claims, claim.bounds()).map(|(_, it)| it).filter(|it| it.inset(2.0 * MARGIN).overlaps(&claim));
            let mut pieces = block.shape.claimed(&claim, earlier);
            let own = pieces.iter().position(|piece| piece.depth(anchor) > -1.0).map(|own| pieces.swap_remove(own));
            division.plots.extend(own.map(|own| (front, own)));
            division.leftovers.extend(pieces);
            claims.push((claim.bounds(), claim.grown(MARGIN)));
            self.tract.budget.spend(12_000).await;
        }
        let shapes = division.plots.iter().map(|(_, shape)| shape).chain(&division.leftovers);
        if block.shape.area() - shapes.map(Region::area).sum::<f64>() > 10.0 * CRUMB {
            division.leftovers.extend(block.shape.without(claims.iter().map(|(_, claim)| claim.corners())));
            self.spend_on(&block.shape).await;
        }
        division.leftovers.retain(|piece| piece.area() > CRUMB);
        division
    }
}

fn near(shapes: &[(Bounds, Convex)], bounds: Bounds) -> impl Iterator<Item = &(Bounds, Convex)> {
    shapes.iter().filter(move |(around, _)| around.touches(bounds))
}

/// The ground between a front's side lines, to `depth` behind its middle.
fn wedge(front: &Front, depth: f64) -> Convex {
    let nearest = front.points.iter().map(|&point| front.plane.depth(point)).fold(0.0, f64::min) - 0.5;
    let width = Bounds::of(&front.points).size().length() + 1.5 * depth;
    let all = Convex::rectangle(front.plane.advanced(nearest).origin, front.plane.normal, width, depth - nearest);
    // Where the frontage ends, a lot takes a little more, in case the block's side is askew.
    let ends = [(front.points[0], -1.0), (front.points[front.points.len() - 1], 1.0)];
    let beyond = ends.map(|(end, side)| HalfPlane::new(end, front.plane.normal.perp() * side).advanced(-OVERLAP));
    front.flanks.into_iter().zip(beyond).fold(all, |rest, (flank, beyond)| rest.cut(flank.unwrap_or(beyond)))
}

/// To an earlier claim behind it, or halfway to a street behind it, or else to the usual depth.
fn claim(block: &StreetBlock, front: &Front, usual: f64, earlier: &[(Bounds, Convex)]) -> Convex {
    let start = front.plane.advanced(0.05).origin;
    let inward = front.plane.normal;
    // A corner lot is measured along its diagonal.
    let usual = if front.is_corner { 1.4 * usual } else { usual };
    let Some((across, behind)) = block.exit(start, inward) else { return wedge(front, usual) };
    let reach = Bounds::new(start, start + inward * (usual + 2.0 * STRETCH));
    let hits = near(earlier, reach).filter_map(|(_, other)| other.chord(start, inward)).map(|(enters, _)| enters);
    let neighbour = hits.filter(|enters| (0.0..across.min(usual + 2.0 * STRETCH)).contains(enters)).reduce(f64::min);
    let back = HalfPlane::behind(behind.line);
    let facing = -back.normal.dot(inward);
    match neighbour {
        Some(distance) => wedge(front, (distance + OVERLAP).max(usual.min(across / 2.0))),
        None if across < ONE_ROW || !behind.is_frontage && across < usual + STRETCH => wedge(front, across + OVERLAP),
        None if behind.is_frontage && facing > 0.5 && across < 2.0 * (usual + STRETCH) && !front.is_corner => {
            let halfway = start + inward * across * facing / (1.0 + facing);
            wedge(front, usual + 2.0 * STRETCH).cut(HalfPlane::new(halfway, (back.normal - inward).normalize()))
        }
        None => wedge(front, usual),
    }
}

/// The most of `claim` that one straight cut can keep around `anchor` and out of `other`.
fn clear_of(claim: Convex, other: &Convex, anchor: DVec2) -> Convex {
    if other.is_empty() || !claim.overlaps(other) {
        return claim;
    }
    let cuts = other.planes().map(HalfPlane::flipped).filter(|cut| cut.advanced(1.0).depth(anchor) > 0.0);
    cuts.map(|cut| claim.cut(cut)).max_by(|a, b| a.area().total_cmp(&b.area())).unwrap_or(claim)
}
