//! Cuts polygons into triangles, and joins triangles into quadrilaterals.

use borough_space::{Purpose, Rng, Segment, encloses};
use glam::DVec2;

/// Corners are moved by up to this many metres first. The crate leaves out a corner that lies exactly in line with its
/// neighbours, and that would open a seam in a closed mesh.
const JITTER: f64 = 1e-7;

/// Twice the area of a ring. It is positive if the inside lies to the `perp` of its sides.
pub(super) fn turning(ring: &[DVec2]) -> f64 {
    Segment::ring(ring).map(|side| (side.from - ring[0]).perp_dot(side.to - ring[0])).sum()
}

/// The triangles of outlines and holes in any order, which are given as the numbers of their corners. The triangles run
/// the same way round as the outlines.
pub(super) fn triangulate(rings: &[Vec<u32>], place: impl Fn(u32) -> DVec2) -> Vec<[u32; 3]> {
    if let [ring] = rings
        && let [a, b, c] = ring[..]
    {
        return vec![[a, b, c]];
    }
    let placed: Vec<Vec<DVec2>> = rings.iter().map(|ring| ring.iter().map(|&it| place(it)).collect()).collect();
    let (outlines, holes): (Vec<usize>, Vec<usize>) =
        (0..rings.len()).partition(|&index| rings.len() == 1 || turning(&placed[index]) > 0.0);
    let owner = |hole: usize| {
        let around = outlines.iter().filter(|&&outline| encloses(&placed[outline], placed[hole][0]));
        around.min_by(|&&a, &&b| turning(&placed[a]).total_cmp(&turning(&placed[b]))).or(outlines.first())
    };
    let mut triangles = Vec::new();
    for outline in &outlines {
        let own_holes = holes.iter().filter(|&&hole| owner(hole) == Some(outline));
        let polygon: Vec<&[u32]> = std::iter::once(outline).chain(own_holes).map(|&it| &rings[it][..]).collect();
        triangles.extend(of_polygon(&polygon, &place));
    }
    triangles
}

/// Of one outline, followed by its holes.
fn of_polygon(rings: &[&[u32]], place: impl Fn(u32) -> DVec2) -> Vec<[u32; 3]> {
    let corners = rings.concat();
    let mut rng = Rng::new(0, Purpose::Roofs);
    let points: Vec<DVec2> = corners.iter().map(|&it| place(it) - place(corners[0]) + rng.offset(JITTER)).collect();
    let hole_starts: Vec<u32> =
        (1..rings.len()).map(|ring| rings[..ring].iter().map(|it| it.len() as u32).sum()).collect();
    let mut indices: Vec<u32> = Vec::new();
    earcut::Earcut::new().earcut(points.iter().map(DVec2::to_array), &hole_starts, &mut indices);
    let triangles = indices.as_chunks::<3>().0;
    let area: f64 = triangles.iter().map(|it| turning(&it.map(|index| points[index as usize]))).sum();
    let is_reversed = (area > 0.0) != (turning(&points[..rings[0].len()]) > 0.0);
    let ordered = |&[a, b, c]: &[u32; 3]| if is_reversed { [a, c, b] } else { [a, b, c] };
    triangles.iter().map(|it| ordered(it).map(|index| corners[index as usize])).collect()
}

/// Joins each triangle of one plane to a later one with which it makes a convex quadrilateral. A triangle that stays alone
/// has its last corner twice.
pub(super) fn paired(triangles: &[[u32; 3]], is_convex: impl Fn([u32; 4]) -> bool) -> Vec<[u32; 4]> {
    /// Neighbours lie near each other in the list, so only this many later ones are tried.
    const TRIED: usize = 8;
    let turns = |[a, b, c]: [u32; 3]| [[a, b, c], [b, c, a], [c, a, b]];
    let mut is_taken = vec![false; triangles.len()];
    let mut quads = Vec::new();
    for (index, &own) in triangles.iter().enumerate() {
        if is_taken[index] {
            continue;
        }
        let joined = |other: usize| {
            let pairs = turns(own).into_iter().flat_map(|own| turns(triangles[other]).map(|theirs| (own, theirs)));
            let mut quads = pairs.filter(|(own, theirs)| own[2] == theirs[1] && own[0] == theirs[0]);
            quads.next().map(|([a, b, c], [.., d])| (other, [a, b, c, d])).filter(|(_, quad)| is_convex(*quad))
        };
        match (index + 1..triangles.len()).take(TRIED).filter(|&other| !is_taken[other]).find_map(joined) {
            Some((other, quad)) => {
                is_taken[other] = true;
                quads.push(quad);
            }
            None => quads.push([own[0], own[1], own[2], own[2]]),
        }
    }
    quads
}
