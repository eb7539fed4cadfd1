//! Fits a roof to an outline: where its ridge runs, which sides are gables, and how far it climbs.

use borough_space::{Bounds, Region, Segment};
use glam::DVec2;

use super::measures::Measures;
use crate::import::field::Bits;
use crate::import::shapes::snapped;
use crate::layout::{Material, Roof, RoofShape};

/// An outline that fills this share of the rectangle around it is roofed as that rectangle would be.
const NEARLY_RECTANGULAR: f64 = 0.8;
/// The most metres from one tooth of a sawtooth roof to the next.
const TOOTH: f64 = 8.0;
/// A mapped ridge that ends within this many metres of a side ends at it.
const AT_A_GABLE: f64 = 0.6;

/// The smallest rectangle around an outline, of those that lie along one of its longer sides.
#[derive(Clone, Copy)]
pub(super) struct OrientedBox {
    pub(super) centre: DVec2,
    /// A unit vector along its length.
    pub(super) axis: DVec2,
    /// Its length, then its width.
    pub(super) size: DVec2,
}

impl OrientedBox {
    pub(super) fn around(shape: &Region) -> Self {
        const TRIED: usize = 6;
        let mut sides: Vec<Segment> = shape.sides().collect();
        sides.sort_by(|a, b| b.length().total_cmp(&a.length()));
        let along = |side: &Segment| {
            let axis = side.direction();
            let mut turned = Bounds::of(&[]);
            for corner in sides.iter().map(|other| other.from - side.from) {
                turned = turned.union(Bounds::around(DVec2::new(axis.dot(corner), axis.perp_dot(corner)), 0.0));
            }
            let centre = side.from + axis.rotate(turned.centre());
            let size = turned.size();
            if size.x >= size.y {
                Self { centre, axis, size }
            } else {
                Self { centre, axis: axis.perp(), size: size.perp().abs() }
            }
        };
        let frames = sides.iter().take(TRIED).map(along);
        let smallest = frames.min_by(|a, b| a.size.element_product().total_cmp(&b.size.element_product()));
        smallest.unwrap_or(Self { centre: shape.bounds().centre(), axis: DVec2::X, size: shape.bounds().size() })
    }
}

/// For each side, whether another building stands against it.
pub(super) fn party_walls(shape: &Region, built: &Bits) -> Vec<bool> {
    let is_shared = |side: Segment| {
        let beyond = side.at(0.5) - side.direction().perp() * 1.1;
        side.length() > 2.0 && built.holds(beyond) && !shape.contains(beyond)
    };
    shape.sides().map(is_shared).collect()
}

/// A roof whose rise is still to be set. It levels off `longest_run` metres in from its eaves.
pub(super) fn fit(shape: &Region, kind: RoofShape, measures: &Measures, party: &[bool], longest_run: f64) -> Roof {
    let frame = OrientedBox::around(shape);
    let flat = Roof { bearing: snapped(frame.axis), ..Roof::flat(Material::Roofing) };
    let sides: Vec<Segment> = shape.sides().collect();
    let is_party = |index: usize| party.get(index).copied().unwrap_or(false);
    let is_rectangular = shape.area() > NEARLY_RECTANGULAR * frame.size.element_product();
    let (bearing, mut gables): (DVec2, Vec<usize>) = match kind {
        RoofShape::Flat => return flat,
        RoofShape::Skillion => {
            let fall = snapped(measures.fall.unwrap_or(frame.axis.perp()));
            let depths: Vec<DVec2> = shape.outline().iter().map(|corner| DVec2::splat(corner.dot(fall))).collect();
            return Roof { shape: kind, bearing: fall, run: Bounds::of(&depths).size().x, ..flat };
        }
        RoofShape::Sawtooth => {
            let fall = snapped(measures.fall.unwrap_or(frame.axis));
            let depths: Vec<DVec2> = shape.outline().iter().map(|corner| DVec2::splat(corner.dot(fall))).collect();
            let depth = Bounds::of(&depths).size().x;
            return Roof {
                shape: kind,
                bearing: fall,
                run: (100.0 * depth / (depth / TOOTH).ceil()).ceil() / 100.0,
                ..flat
            };
        }
        _ if kind.is_pointed() => (frame.axis, Vec::new()),
        _ if let Some(longest) = measures.ridges[0] => {
            // A side that a ridge runs up to is a gable, and any other has eaves.
            let ends = || measures.ridges.iter().flatten().flat_map(|ridge| [ridge.from, ridge.to]);
            (
                longest.direction(),
                (0..sides.len()).filter(|&it| ends().any(|end| sides[it].distance_to(end) < AT_A_GABLE)).collect(),
            )
        }
        _ if kind.has_gables() && is_rectangular => {
            let ridge = ridge(
                frame,
                measures,
                sides.iter().zip(party).filter(|(_, is_party)| **is_party).map(|(side, _)| *side),
            );
            (ridge, (0..sides.len()).filter(|&index| sides[index].direction().dot(ridge).abs() < 0.6).collect())
        }
        _ => (
            frame.axis,
            (0..sides.len())
                .filter(|&index| is_party(index) || kind.has_gables() && ends_a_wing(shape, sides[index], longest_run))
                .collect(),
        ),
    };
    if gables.len() == sides.len() {
        gables.clear();
    }
    let eaves: Vec<Segment> =
        (0..sides.len()).filter(|index| !gables.contains(index)).map(|index| sides[index]).collect();
    let run = deepest(shape, frame, &eaves).min(longest_run);
    Roof {
        shape: kind,
        bearing: snapped(bearing),
        run,
        gables: gables.into_iter().map(|index| index as u32).collect(),
        ..flat
    }
}

/// Whether a side is the narrow end of a wing: both its corners point outward, and the sides beside it are longer.
fn ends_a_wing(shape: &Region, side: Segment, longest_run: f64) -> bool {
    let beside = [shape.sides().find(|it| it.to == side.from), shape.sides().find(|it| it.from == side.to)];
    let [Some(before), Some(after)] = beside else { return false };
    let inside = side.at(0.5) + after.direction() * 0.5;
    before.direction().dot(after.direction()) < -0.9
        && shape.contains(inside)
        && side.length() < (2.0 * longest_run).min(before.length().max(after.length()))
}

/// Along the frame, unless tags or neighbours say otherwise: in a row of houses, the ridge runs from one to the next.
fn ridge(frame: OrientedBox, measures: &Measures, party_walls: impl Iterator<Item = Segment>) -> DVec2 {
    let lengthwise: f64 = party_walls.map(|wall| wall.length() * (wall.direction().dot(frame.axis).abs() - 0.7)).sum();
    let by_fall = measures.fall.map(|fall| fall.dot(frame.axis).abs() > 0.7);
    let is_across =
        measures.is_ridge_across.or(by_fall).unwrap_or(lengthwise > 0.0 && frame.size.x < 3.0 * frame.size.y);
    if is_across { frame.axis.perp() } else { frame.axis }
}

/// About the farthest that any point of `shape` lies from `eaves`.
fn deepest(shape: &Region, frame: OrientedBox, eaves: &[Segment]) -> f64 {
    /// Probes each way from the middle of the frame.
    const PROBES: i32 = 3;
    let probes = borough_space::indices(glam::IVec2::splat(-PROBES), glam::IVec2::splat(PROBES));
    let probes =
        probes.map(|at| frame.centre + frame.axis.rotate(at.as_dvec2() * frame.size / f64::from(2 * PROBES + 1)));
    let depth =
        |point: DVec2| eaves.iter().map(|side| side.nearest(point).distance_squared(point)).fold(f64::MAX, f64::min);
    let mut deepest: f64 = 1.0;
    for probe in probes {
        let depth = depth(probe);
        if depth > deepest && shape.contains(probe) {
            deepest = depth;
        }
    }
    deepest.sqrt()
}
