//! Unions and differences of ground, worked out in whole units so that they are the same everywhere. Every ring that
//! goes in or comes out has the inside to the `perp` of its sides.

use std::cell::Cell;

use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{IntOverlayOptions, Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;

use super::convex::cut_ring;
use super::{Bounds, Convex, HalfPlane, Polyline, Region};

/// Whole units in a metre.
const UNITS: f64 = 1024.0;
/// A corner that stands out from its neighbours by less than this, in metres, is a rounding error.
const HAIR: f64 = 0.012;

thread_local! {
    /// Most overlays are small, and would spend much of their time on making its lists.
    static SCRATCH: Cell<Option<Box<Overlay<i32>>>> = const { Cell::new(None) };
}

impl Region {
    /// The ground that lies in any of `rings`, as one region for each connected piece.
    pub fn union<'a>(rings: impl IntoIterator<Item = &'a [DVec2]>) -> Vec<Self> {
        overlay(rings, [], OverlayRule::Subject)
    }

    /// The pieces that `rings` leave of it.
    pub fn without<'a>(&'a self, rings: impl IntoIterator<Item = &'a [DVec2]>) -> Vec<Self> {
        overlay(self.rings(), rings, OverlayRule::Difference)
    }

    /// Its pieces that lie in any of `rings`.
    pub fn within<'a>(&'a self, rings: impl IntoIterator<Item = &'a [DVec2]>) -> Vec<Self> {
        overlay(self.rings(), rings, OverlayRule::Intersect)
    }

    /// The m² that it shares with another, whichever way their rings run.
    pub fn shared_area(&self, other: &Self) -> f64 {
        if !self.bounds().touches(other.bounds()) {
            return 0.0;
        }
        let near = self.bounds().grown(0.01);
        if !other.sides().any(|side| side.bounds().touches(near)) {
            return if other.contains(self.outline()[0]) { self.area() } else { 0.0 };
        }
        self.clone().oriented().within(other.clone().oriented().rings()).iter().map(Self::area).sum()
    }

    /// Rings that hold it and all ground within `margin` of it. They overlap.
    pub fn with_margin(&self, margin: f64) -> Vec<Vec<DVec2>> {
        let bands = self.rings().map(|ring| Polyline(&[ring, &ring[..1]].concat()).outline(margin));
        self.clone().oriented().rings().map(<[DVec2]>::to_vec).chain(bands).collect()
    }

    /// Pieces that do not overlap, as one.
    pub fn gathered(pieces: &[Self]) -> Self {
        Self::new(pieces.iter().flat_map(Self::polygons).map(|rings| rings.into_iter().map(<[DVec2]>::to_vec)))
    }

    /// Its pieces that lie in `claim` and in none of `taken`. The work hardly grows with its own size.
    pub fn claimed<'a>(&self, claim: &Convex, taken: impl Iterator<Item = &'a Convex>) -> Vec<Self> {
        if claim.is_empty() {
            return Vec::new();
        }
        let frame = Convex::new(claim.bounds().grown(1.0).corners().to_vec());
        let sides: Vec<HalfPlane> = frame.planes().collect();
        // The frame with its own rings reversed inside it is all that lies outside it.
        let near = |ring: &[DVec2]| {
            sides.iter().fold(ring.iter().rev().copied().collect(), |it: Vec<DVec2>, &side| cut_ring(&it, side))
        };
        let holes: Vec<Vec<DVec2>> = self.rings().map(near).collect();
        let mut others: Vec<&[DVec2]> = vec![frame.corners()];
        others.extend(holes.iter().map(Vec::as_slice));
        for it in taken {
            others.push(it.corners());
        }
        overlay([claim.corners()], others, OverlayRule::Difference)
    }

    /// It and a neighbour as one, unless they do not touch. They may lie a few millimetres apart.
    pub fn joined(&self, other: &Self) -> Option<Self> {
        let shifted = |shift: DVec2| other.rings().map(move |ring| ring.iter().map(|corner| corner + shift).collect());
        let shifts = Bounds::around(DVec2::ZERO, HAIR / 2.0).corners();
        let copies: Vec<Vec<DVec2>> = shifts.into_iter().flat_map(shifted).collect();
        let mut pieces = Self::union(self.rings().chain(copies.iter().map(Vec::as_slice)));
        pieces.pop().filter(|piece| pieces.is_empty() && piece.first_hole().is_none())
    }
}

fn overlay<'a>(
    subject: impl IntoIterator<Item = &'a [DVec2]>,
    clip: impl IntoIterator<Item = &'a [DVec2]>,
    rule: OverlayRule,
) -> Vec<Region> {
    let roles = subject.into_iter().map(|ring| (ring, ShapeType::Subject));
    let roles = roles.chain(clip.into_iter().map(|ring| (ring, ShapeType::Clip)));
    let rings: Vec<(&[DVec2], ShapeType)> = roles.filter(|(ring, _)| ring.len() > 2).collect();
    let Some(origin) = rings.first().map(|(ring, _)| ring[0].round()) else { return Vec::new() };
    let fresh = || Box::new(Overlay::new_custom(0, IntOverlayOptions::ogc(), Default::default()));
    let mut overlay = SCRATCH.take().unwrap_or_else(fresh);
    for (ring, role) in rings {
        let whole = ring.iter().map(|&corner| ((corner - origin) * UNITS).round().as_ivec2());
        overlay.add_path_iter(whole.map(|at| IntPoint::new(at.x, at.y)), role);
    }
    let ring =
        |points: Vec<IntPoint>| tidied(points.iter().map(|at| origin + DVec2::new(at.x.into(), at.y.into()) / UNITS));
    let region = |polygon: Vec<Vec<IntPoint>>| {
        let mut rings = polygon.into_iter().map(ring);
        let outline = rings.next()??;
        Some(Region::new([std::iter::once(outline).chain(rings.flatten())]))
    };
    let polygons = overlay.overlay(rule, FillRule::NonZero);
    overlay.clear();
    SCRATCH.set(Some(overlay));
    polygons.into_iter().filter_map(region).collect()
}

/// A ring without its spikes and its corners that lie in line, unless nothing else is left.
fn tidied(corners: impl Iterator<Item = DVec2>) -> Option<Vec<DVec2>> {
    let is_flat = |a: DVec2, b: DVec2, c: DVec2| {
        let longest = a.distance_squared(b).max(b.distance_squared(c)).max(a.distance_squared(c));
        let twice_the_area = (b - a).perp_dot(c - a);
        twice_the_area * twice_the_area <= HAIR * HAIR * longest
    };
    let mut ring: Vec<DVec2> = corners.collect();
    let mut at = 0;
    let mut kept_in_a_row = 0;
    while ring.len() > 2 && kept_in_a_row < ring.len() {
        let count = ring.len();
        if is_flat(ring[(at + count - 1) % count], ring[at], ring[(at + 1) % count]) {
            ring.remove(at);
            at = (at + count - 2) % (count - 1);
            kept_in_a_row = 0;
        } else {
            at = (at + 1) % count;
            kept_in_a_row += 1;
        }
    }
    (ring.len() > 2).then_some(ring)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_claim_takes_what_others_leave_of_a_hollow_region_even_at_the_edge_of_the_world() {
        for at in [DVec2::ZERO, DVec2::splat(-1e9)] {
            let along = DVec2::from_angle(0.4);
            let strip = |from: f64, width: f64, depth: f64| Convex::rectangle(at + along * from, along, width, depth);
            let hollow = Region::from(&strip(0.0, 40.0, 40.0)).without([strip(10.0, 20.0, 20.0).corners()]).remove(0);
            let pieces = hollow.claimed(&strip(-5.0, 10.0, 60.0), [strip(-1.0, 50.0, 3.0)].iter());
            let mut areas: Vec<f64> = pieces.iter().map(|piece| piece.area().round()).collect();
            areas.sort_by(f64::total_cmp);
            assert_eq!(areas, [80.0, 100.0]);
            assert!(pieces.iter().all(|piece| piece.corner_count() == 4));
        }
    }
}
