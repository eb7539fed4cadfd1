//! A building as the few four-sided solids that stand for it from afar.

use borough_space::Region;
use borough_town::layout::{Building, Construction, Massed, Material, Part, Rhythm, RoofShape, STOREY, Styled};
use glam::DVec2;

use super::prism::Solid;
use crate::blocks::Block;

/// How far below the ground floor a wall starts, in metres, so that it meets even the coarsest ground. Whole storeys,
/// because windows are counted from the foot.
const FOOTING: f32 = 9.0;
/// Steps in an outline of less than this many metres do not show from afar.
const DETAIL: f64 = 2.5;

pub(super) struct Wing {
    pub(super) solid: Solid,
    pub(super) floors: i32,
}

impl Wing {
    pub(super) fn middle(&self) -> DVec2 {
        self.solid.corners[0].midpoint(self.solid.corners[2])
    }
}

pub(super) fn wings(building: &Building) -> Vec<Wing> {
    match &building.construction {
        Construction::Styled(styled) => of_convex(building, styled),
        Construction::Massed(massed) => {
            building.parts.iter().flat_map(|part| of_part(building, massed, part)).collect()
        }
    }
}

/// 0 for a ridge between gables, 1 for a pyramid.
fn hip(shape: RoofShape) -> f32 {
    match shape {
        RoofShape::Flat | RoofShape::Gabled | RoofShape::Round | RoofShape::Skillion => 0.0,
        RoofShape::Mansard => 0.2,
        RoofShape::Hipped => 0.5,
        RoofShape::Pyramidal | RoofShape::Dome | RoofShape::Onion => 1.0,
    }
}

/// One solid, or four around a court.
fn of_convex(building: &Building, styled: &Styled) -> Vec<Wing> {
    let Part { roof, wall, .. } = &building.parts[0];
    let inward = if roof.shape == RoofShape::Gabled { roof.bearing.perp() } else { styled.footprint.front.normal };
    let four_corners = |outline: &[DVec2]| {
        [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]].map(|diagonal| {
            let reach = |corner: &DVec2| inward.rotate(diagonal.into()).dot(corner - outline[0]);
            outline.iter().copied().max_by(|a, b| reach(a).total_cmp(&reach(b))).unwrap_or_default()
        })
    };
    let (outer, court) = (four_corners(building.outline()), building.court().map(four_corners));
    let ground = building.door.y as f32;
    let eaves = ground + building.height() as f32 + 1.5;
    let wing = |side: usize| {
        let next = (side + 1) % 4;
        let solid = Solid {
            corners: court.map_or(outer, |inner| [outer[side], outer[next], inner[next], inner[side]]),
            heights: [ground - FOOTING, eaves, eaves + roof.rise as f32],
            hip: if court.is_some() { 0.0 } else { hip(roof.shape) },
            wall: (*wall).into(),
            roof: roof.material.into(),
            glazing: styled.dress.rhythm.share(),
        };
        Wing { solid, floors: building.floors }
    };
    (0..if court.is_some() { 4 } else { 1 }).map(wing).collect()
}

fn of_part(building: &Building, massed: &Massed, part: &Part) -> Vec<Wing> {
    let (ground, roof) = (massed.level as f32, &part.roof);
    let foot = if part.base > 0.0 { ground + massed.blocks(part.base) as f32 } else { ground - FOOTING };
    let eaves = ground + massed.blocks(part.eaves) as f32 + 1.0;
    let rectangles = rectangles(building.ground_of(part), roof.bearing.normalize_or(DVec2::X));
    let is_whole = rectangles.len() == 1;
    let wing = |mut corners: [DVec2; 4]| {
        // The ridge runs along the first side, which for a wing of several is its longer one.
        if !is_whole && corners[0].distance(corners[1]) < corners[1].distance(corners[2]) {
            corners.rotate_left(1);
        }
        let solid = Solid {
            corners,
            heights: [foot, eaves, eaves + massed.built(roof.rise) as f32],
            hip: hip(roof.shape),
            wall: if part.wall == Material::Glass { Block::BLUE_PANEL } else { part.wall.into() },
            roof: roof.material.into(),
            glazing: massed.rhythm.map_or(0.0, Rhythm::share),
        };
        Wing { solid, floors: (part.top() as i32 / STOREY).max(1) }
    };
    rectangles.into_iter().map(wing).collect()
}

/// Cuts `shape` across `axis` at its corners, and joins the slices that are about alike.
fn rectangles(shape: &Region, axis: DVec2) -> Vec<[DVec2; 4]> {
    /// A rectangle in the turned frame, from `along[0]` to `along[1]` and from `across[0]` to `across[1]`.
    struct Slice {
        along: [f64; 2],
        across: [f64; 2],
    }
    let origin = shape.bounds().min;
    let turned = |point: DVec2| DVec2::new(axis.dot(point - origin), axis.perp_dot(point - origin));
    let sides: Vec<[DVec2; 2]> = shape.sides().map(|side| [turned(side.from), turned(side.to)]).collect();
    let mut cuts: Vec<f64> = sides.iter().map(|[from, _]| from.x).collect();
    cuts.sort_by(f64::total_cmp);
    let (first, last) = (cuts[0], cuts[cuts.len() - 1]);
    cuts.dedup_by(|next, kept| *next - *kept < DETAIL);
    cuts.retain(|&cut| cut == first || last - cut >= DETAIL);
    cuts.push(last);
    // A long slanting side needs cuts between its corners too.
    let cuts = cuts.array_windows().flat_map(|&[from, to]| {
        let pieces = ((to - from) / (3.0 * DETAIL)).ceil().max(1.0);
        (0..pieces as u32).map(move |piece| [piece, piece + 1].map(|end| from + (to - from) * f64::from(end) / pieces))
    });
    let mut slices: Vec<Slice> = Vec::new();
    for [from, to] in cuts {
        let middle = from.midpoint(to);
        let crossing = sides.iter().filter(|[a, b]| (a.x < middle) != (b.x < middle));
        let mut edges: Vec<f64> = crossing.map(|[a, b]| a.y + (middle - a.x) / (b.x - a.x) * (b.y - a.y)).collect();
        edges.sort_by(f64::total_cmp);
        for &across in edges.as_chunks::<2>().0 {
            let goes_on = |slice: &&mut Slice| {
                (slice.along[1] - from).abs() < 0.01 && (0..2).all(|i| (slice.across[i] - across[i]).abs() < DETAIL)
            };
            match slices.iter_mut().rev().find(goes_on) {
                Some(slice) => slice.along[1] = to,
                None => slices.push(Slice { along: [from, to], across }),
            }
        }
    }
    let corners = |Slice { along, across }: Slice| {
        [[0, 1], [1, 1], [1, 0], [0, 0]].map(|[i, j]| origin + axis.rotate(DVec2::new(along[i], across[j])))
    };
    slices.into_iter().map(corners).collect()
}
