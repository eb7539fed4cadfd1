//! From pieces of outlines to regions, and lines cut to a rectangle. Points are whole centimetres.

use borough_space::stored::{centimetres, metres};
use borough_space::{Bounds, Region, Segment, stored};
use glam::{DVec2, IVec2};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{IntOverlayOptions, Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use rustc_hash::FxHashMap;

use super::chain::Chain;

pub(super) type Line = Vec<IVec2>;

/// Chains joined end to end, in whatever order and direction they come.
pub(super) struct Joined {
    pub(super) rings: Vec<Line>,
    pub(super) open: Vec<Line>,
}

pub(super) fn join(chains: &[Chain]) -> Joined {
    let ends_of = |chain: &Chain| [chain.points[0], chain.points[chain.points.len() - 1]];
    let (closed, pieces): (Vec<&Chain>, Vec<&Chain>) = chains.iter().partition(|it| ends_of(it)[0] == ends_of(it)[1]);
    let mut joined = Joined { rings: closed.iter().map(|chain| chain.points.clone()).collect(), open: Vec::new() };
    let mut at_end = FxHashMap::<IVec2, Vec<usize>>::default();
    for (index, piece) in pieces.iter().enumerate() {
        for end in ends_of(piece) {
            at_end.entry(end).or_default().push(index);
        }
    }
    let mut taken = vec![false; pieces.len()];
    for (first, piece) in pieces.iter().enumerate() {
        if std::mem::replace(&mut taken[first], true) {
            continue;
        }
        let mut line = piece.points.clone();
        for _ in ["onward", "backward"] {
            while let Some(&next) = at_end[&line[line.len() - 1]].iter().find(|&&index| !taken[index]) {
                taken[next] = true;
                let points = &pieces[next].points;
                if points[0] == line[line.len() - 1] {
                    line.extend(&points[1..])
                } else {
                    line.extend(points.iter().rev().skip(1))
                }
            }
            line.reverse();
        }
        if line.first() == line.last() { joined.rings.push(line) } else { joined.open.push(line) }
    }
    joined
}

/// The ground that lies inside an odd number of `rings`, so that neither their roles nor their directions matter.
pub(super) fn enclosed(rings: &[Line], within: Option<Bounds>) -> Option<Region> {
    let clip: Vec<Line> = within.map(|bounds| bounds.corners().map(centimetres).to_vec()).into_iter().collect();
    overlay(
        rings,
        &clip,
        if within.is_some() { OverlayRule::Intersect } else { OverlayRule::Subject },
        FillRule::EvenOdd,
    )
}

/// What `others` leave of `shape`.
pub(super) fn without<'a>(shape: &Region, others: impl Iterator<Item = &'a Region>) -> Option<Region> {
    overlay(
        &lines_of(shape),
        &others.flat_map(lines_of).collect::<Vec<Line>>(),
        OverlayRule::Difference,
        FillRule::NonZero,
    )
}

/// In the result, the inside lies to the `perp` of every side.
fn overlay(subject: &[Line], clip: &[Line], rule: OverlayRule, fill: FillRule) -> Option<Region> {
    let corners = subject.iter().chain(clip).map(Vec::len).sum();
    let mut overlay: Overlay<i32> = Overlay::new_custom(corners, IntOverlayOptions::ogc(), Default::default());
    for (rings, role) in [(subject, ShapeType::Subject), (clip, ShapeType::Clip)] {
        for ring in rings {
            overlay.add_path_iter(ring.iter().map(|point| IntPoint::new(point.x, point.y)), role);
        }
    }
    let ring = |points: Vec<IntPoint>| points.into_iter().map(|point| metres(IVec2::new(point.x, point.y))).collect();
    let polygons = overlay.overlay(rule, fill);
    (!polygons.is_empty()).then(|| Region::new(polygons.into_iter().map(|polygon| polygon.into_iter().map(ring))))
}

/// The two sides into which shores divide `bounds`. A shore that stops short is led on to the nearest edge.
pub(super) fn sides_of(Joined { mut rings, open }: Joined, bounds: Bounds) -> [Option<Region>; 2] {
    let frame = bounds.grown(1.0);
    for shore in open {
        let points: Vec<DVec2> = shore.into_iter().map(metres).collect();
        rings.extend(clip(&points, frame).into_iter().map(|piece| closed_along(piece.points, frame)));
    }
    let one = enclosed(&rings, Some(bounds));
    rings.push(frame.corners().map(centimetres).to_vec());
    [one, enclosed(&rings, Some(bounds))]
}

/// From a line's end to the frame, clockwise around that, and back to its start.
fn closed_along(line: Vec<DVec2>, frame: Bounds) -> Line {
    let corners = frame.corners();
    // The nearest point of the frame, and how many sides around it that lies.
    let onto_the_frame = |point: DVec2| {
        let sides = Segment::ring(&corners)
            .zip(0..)
            .map(|(side, i)| (side.nearest(point), f64::from(i) + side.share_at(point)));
        sides.min_by(|a, b| a.0.distance(point).total_cmp(&b.0.distance(point))).unwrap_or((point, 0.0))
    };
    let (leaves, from) = onto_the_frame(line[line.len() - 1]);
    let (enters, to) = onto_the_frame(line[0]);
    let to = if to < from { to + 4.0 } else { to };
    let passed = (from as usize + 1..=to as usize).map(|corner| corners[corner % 4]);
    line.into_iter().chain([leaves]).chain(passed).chain([enters]).map(centimetres).collect()
}

/// A stretch of a line.
#[derive(Default)]
pub(super) struct Piece {
    pub(super) points: Vec<DVec2>,
    /// For each, its place in the line, unless the cut made it.
    pub(super) places: Vec<Option<usize>>,
}

/// The stretches of a line that lie in `bounds`.
pub(super) fn clip(line: &[DVec2], bounds: Bounds) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut piece = Piece::default();
    for (index, &[from, to]) in line.array_windows().enumerate() {
        let near = (bounds.min - from) / (to - from);
        let far = (bounds.max - from) / (to - from);
        let enter = near.min(far).max_element().max(0.0);
        let leave = near.max(far).min_element().min(1.0);
        let is_inside = [bounds.contains(from), bounds.contains(to)];
        if is_inside == [true; 2] || enter < leave && from != to {
            let mut add = |is_own: bool, share: f64, place: usize| {
                piece.points.push(if is_own { line[place] } else { snapped(from.lerp(to, share)) });
                piece.places.push(is_own.then_some(place));
            };
            if index == 0 || !is_inside[0] {
                add(is_inside[0], enter, index);
            }
            add(is_inside[1], leave, index + 1);
        } else if is_inside[1] {
            piece = Piece { points: vec![to], places: vec![Some(index + 1)] };
        }
        if !is_inside[1] {
            pieces.push(std::mem::take(&mut piece));
        }
    }
    pieces.push(piece);
    pieces.retain(|piece| piece.points.len() > 1);
    pieces
}

/// A point that lies on a region, as near its middle as is easy.
pub(super) fn point_on(shape: &Region) -> DVec2 {
    let inside_a_side = shape.sides().map(|side| side.at(0.5) + side.direction().perp() * 0.3);
    let middle = shape.centroid();
    std::iter::once(middle).chain(inside_a_side).find(|&point| shape.contains(point)).unwrap_or(middle)
}

/// A point as it will be stored.
pub(super) fn snapped(point: DVec2) -> DVec2 {
    stored::metres(stored::centimetres(point))
}

/// Whether any of `shape` lies in `bounds`.
pub(super) fn reaches_into(shape: &Region, bounds: Bounds) -> bool {
    shape.sides().any(|side| !clip(&[side.from, side.to], bounds).is_empty()) || shape.contains(bounds.centre())
}

/// What is left of a shape without its thin pieces. Outlines that should meet seldom do exactly.
pub(super) fn without_slivers(shape: Region) -> Option<Region> {
    /// In metres.
    const THINNEST: f64 = 1.2;
    let polygon = |rings: &[&[DVec2]]| rings.iter().map(|ring| ring.to_vec()).collect::<Vec<Vec<DVec2>>>();
    let is_thick = |rings: &Vec<Vec<DVec2>>| Region::new([rings.clone()]).thickness() > THINNEST;
    Some(Region::new(shape.polygons().map(|rings| polygon(&rings)).filter(is_thick)))
        .filter(|left| left.corner_count() > 0)
}

/// The ground under any of some triangles, without the holes that they leave where they do not quite meet.
pub(super) fn under(triangles: impl Iterator<Item = [IVec2; 3]>) -> Option<Region> {
    /// In m².
    const CRACK: f64 = 0.5;
    let anticlockwise = |[a, b, c]: [IVec2; 3]| match (b - a).as_i64vec2().perp_dot((c - a).as_i64vec2()) {
        ..0 => vec![a, c, b],
        _ => vec![a, b, c],
    };
    let triangles: Vec<Line> = triangles.map(anticlockwise).collect();
    overlay(&triangles, &[], OverlayRule::Subject, FillRule::NonZero).map(|shape| without_holes_under(CRACK, &shape))
}

/// A shape without its holes of less than so many m².
pub(super) fn without_holes_under(area: f64, shape: &Region) -> Region {
    let stays = |(place, ring): &(usize, &[DVec2])| *place == 0 || Region::inside(ring.to_vec()).area() >= area;
    Region::new(
        shape.polygons().map(|rings| rings.into_iter().enumerate().filter(stays).map(|(_, ring)| ring.to_vec())),
    )
}

/// The ground that two shapes share.
pub(super) fn shared(one: &Region, other: &Region) -> Option<Region> {
    overlay(&lines_of(one), &lines_of(other), OverlayRule::Intersect, FillRule::NonZero)
}

fn lines_of(shape: &Region) -> Vec<Line> {
    shape.rings().map(|ring| ring.iter().copied().map(centimetres).collect()).collect()
}
