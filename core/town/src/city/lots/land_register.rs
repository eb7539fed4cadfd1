//! Which ground in a cell is taken. A claim is cut with straight lines until it is clear of every street and every
//! earlier claim, so lots are convex and cannot overlap, whatever the streets look like.

use borough_space::{Bounds, Capsule, Convex, HalfPlane, Segment};
use glam::DVec2;

use crate::city::context::CellContext;
use crate::layout::{Street, StreetClass};

/// Lots stay this far from a cell edge that has no main road, in metres, which clears any trail or country road.
const EDGE_MARGIN: f64 = 7.0;
/// Overlaps thinner than this, in metres, are rounding.
const HAIR: f64 = 1e-4;

#[derive(Default)]
pub(super) struct LandRegister {
    streets: Vec<(Bounds, Capsule)>,
    claims: Vec<(Bounds, Convex)>,
}

impl LandRegister {
    pub(super) fn new(context: &CellContext<'_>, streets: &[Street]) -> Self {
        let city = context.generator.parameters();
        let mut capsules: Vec<Capsule> = streets.iter().flat_map(Street::capsules).collect();
        for (axis, way) in context.shape.sides().zip(context.sides) {
            match way.as_ref().filter(|way| way.class == StreetClass::Main) {
                Some(road) => capsules.push(Capsule { axis, radius: road.half_width() }),
                None => capsules.push(Capsule { axis, radius: EDGE_MARGIN }),
            }
            // A main road of another cell may end at this corner.
            let radius = city.main_width / 2.0 + city.pavement;
            capsules.push(Capsule { axis: Segment::new(axis.from, axis.from), radius });
        }
        Self { streets: capsules.into_iter().map(|capsule| (capsule.bounds(), capsule)).collect(), claims: Vec::new() }
    }

    /// The part of the register that bears on `bounds`.
    pub(super) fn near(&self, bounds: Bounds) -> Self {
        let streets = self.streets.iter().filter(|(around, _)| around.touches(bounds)).copied().collect();
        Self { streets, claims: self.claims.iter().filter(|(around, _)| around.touches(bounds)).cloned().collect() }
    }

    pub(super) fn len(&self) -> usize {
        self.streets.len() + self.claims.len()
    }

    pub(super) fn record(&mut self, claim: &Convex) {
        self.claims.push((claim.bounds(), claim.clone()));
    }

    pub(super) fn is_free(&self, point: DVec2) -> bool {
        self.is_free_of_streets(point, 0.0)
            && !self.claims.iter().any(|(around, claim)| around.contains(point) && claim.contains(point))
    }

    pub(super) fn is_free_of_streets(&self, point: DVec2, margin: f64) -> bool {
        !self
            .streets
            .iter()
            .any(|(around, street)| around.grown(margin).contains(point) && street.distance_to(point) < margin)
    }

    /// How far the ground runs from `front` before another street begins, up to `reach`.
    pub(super) fn depth_from(&self, front: HalfPlane, reach: f64) -> f64 {
        let ray = Segment::new(front.origin, front.advanced(reach).origin);
        let near = self.streets.iter().filter(|(around, _)| around.touches(ray.bounds()));
        near.filter_map(|(_, street)| Some(ray.crossing(street.axis)? * reach - street.radius)).fold(reach, f64::min)
    }

    /// What is free of `wish`, keeping the point `anchor.origin` just inside its front.
    pub(super) fn free_part(&self, wish: Convex, anchor: HalfPlane) -> Convex {
        let mut rest = self.clear_of_streets(wish, anchor, 0.0);
        let bounds = rest.bounds();
        for (_, claim) in self.claims.iter().filter(|(around, _)| around.touches(bounds)) {
            let normals = claim.planes().map(|side| -side.normal).chain(own_directions(anchor));
            rest = cut_clear(rest, anchor.origin, normals.map(|normal| beyond(claim.corners(), normal)));
        }
        rest
    }

    /// The part of `shape` at least `margin` from every street.
    pub(super) fn clear_of_streets(&self, shape: Convex, anchor: HalfPlane, margin: f64) -> Convex {
        let bounds = shape.bounds().grown(margin);
        let mut near: Vec<Capsule> =
            self.streets.iter().filter(|(around, _)| around.touches(bounds)).map(|s| s.1).collect();
        // A near street often cuts away all that a far one would have.
        near.sort_by(|a, b| a.distance_to(anchor.origin).total_cmp(&b.distance_to(anchor.origin)));
        near.into_iter().map(|street| street.grown(margin)).fold(shape, |rest, Capsule { axis, radius }| {
            let along = axis.direction();
            let away = (anchor.origin - axis.nearest(anchor.origin)).normalize_or(anchor.normal);
            let normals = own_directions(anchor).into_iter().chain([along.perp(), -along.perp(), along, -along, away]);
            cut_clear(rest, anchor.origin, normals.map(|normal| beyond(&[axis.from, axis.to], normal).advanced(radius)))
        })
    }
}

fn own_directions(anchor: HalfPlane) -> [DVec2; 4] {
    [anchor.normal, -anchor.normal, anchor.normal.perp(), -anchor.normal.perp()]
}

/// The half-plane along `normal` that begins at the last of `corners`.
fn beyond(corners: &[DVec2], normal: DVec2) -> HalfPlane {
    let first = HalfPlane::new(corners[0], normal);
    first.advanced(corners.iter().map(|&corner| first.depth(corner)).fold(0.0, f64::max))
}

/// Cuts `shape` by whichever of `planes` keeps `anchor` and the most ground. Each plane excludes the same obstacle.
fn cut_clear(shape: Convex, anchor: DVec2, planes: impl Iterator<Item = HalfPlane> + Clone) -> Convex {
    let usable = planes.filter(|plane| plane.depth(anchor) >= 0.0);
    if usable.clone().any(|plane| shape.span(plane).0 > -HAIR) {
        return shape;
    }
    usable.map(|plane| shape.cut(plane)).max_by(|a, b| a.area().total_cmp(&b.area())).unwrap_or_default()
}
