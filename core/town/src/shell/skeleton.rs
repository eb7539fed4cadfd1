//! Roofs that rise from their eaves, on any outline: the faces that a [`Wavefront`] sweeps.

use borough_space::{Purpose, Region, Rng, Segment};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::surface::RoofSurface;
use super::triangles::triangulate;
use super::wavefront::{Node, Wavefront};
use crate::layout::{Roof, RoofShape};

/// The most metres by which the corners are shaken, in one try after another.
const SHAKES: [f64; 3] = [1e-5, 1e-4, 1e-3];
/// Nodes that are nearer than this, in metres, are one.
const WELD: f64 = 0.03;
/// A roof whose slopes meet within this many times its run gets a ridge. A wider one gets a level deck.
const LONGEST_RUN: f64 = 1.3;
/// An outline of more corners takes too long.
const MOST_CORNERS: usize = 600;

/// The shares of its run at which a roof's faces bend.
fn bends(shape: RoofShape) -> &'static [f64] {
    match shape {
        RoofShape::Mansard | RoofShape::Gambrel => &[Roof::KNEE],
        RoofShape::HalfHipped => &[0.55],
        RoofShape::Round | RoofShape::Dome | RoofShape::Onion => &[0.06, 0.25, 0.58],
        _ => &[],
    }
}

/// One roof that is being raised.
pub(super) struct Skeleton<'a> {
    pub(super) ground: &'a Region,
    pub(super) roof: &'a Roof,
    /// For each side of the ground.
    pub(super) is_gable: Vec<bool>,
    /// In metres: the y of the eaves, and the height above them.
    pub(super) eaves: f64,
    pub(super) rise: f64,
}

impl Skeleton<'_> {
    /// `None` if the outline is too bad for it.
    pub(super) fn raise(&self) -> Option<RoofSurface> {
        let tries = SHAKES.iter().zip(0..).filter(|_| self.ground.corner_count() <= MOST_CORNERS);
        tries.into_iter().find_map(|(&shake, index)| self.raise_shaken(shake, Rng::new(index, Purpose::Roofs)))
    }

    fn raise_shaken(&self, shake: f64, mut rng: Rng) -> Option<RoofSurface> {
        let origin = self.ground.outline()[0];
        let sides = self.ground.sides().collect::<Vec<Segment>>();
        let mut shaken = |ring: &[DVec2]| ring.iter().map(|corner| corner - origin + rng.offset(shake)).collect();
        let rings: Vec<Vec<DVec2>> = self.ground.rings().map(&mut shaken).collect();
        let speed = |side: usize, stage: usize| match self.roof.shape {
            RoofShape::HalfHipped if stage > 0 => 1.0,
            _ if self.is_gable[side] => 0.0,
            // One slope is half as long as the other.
            RoofShape::Saltbox if sides[side].direction().dot(self.roof.bearing) > 0.0 => 2.0 / 3.0,
            RoofShape::Saltbox => 4.0 / 3.0,
            _ => 1.0,
        };
        let usual_run = self.roof.run.max(0.5);
        let bends = bends(self.roof.shape);
        let mut front = Wavefront::new(&rings, |side| speed(side, 0));
        front.advance_to(LONGEST_RUN * usual_run)?;
        let run = if front.is_over() { front.time() } else { usual_run };
        if !front.is_over() || !bends.is_empty() {
            front = Wavefront::new(&rings, |side| speed(side, 0));
            for (share, stage) in bends.iter().zip(1..) {
                front.advance_to(share * run)?;
                front.bend(|side| speed(side, stage));
            }
            front.advance_to(run + WELD / 4.0)?;
        }
        let deck = front.finish();

        let mut points: Vec<DVec3> =
            front.nodes.iter().map(|node| (origin + node.at).extend(self.height(node.time / run)).xzy()).collect();
        for (point, side) in points.iter_mut().zip(&sides) {
            *point = side.from.extend(self.eaves).xzy();
        }
        let welded = weld(&front, sides.len());
        let mut surface = RoofSurface { points, faces: Vec::new() };
        let node = |number: u32| front.nodes[number as usize];
        for (sweep, index) in front.sweeps.iter().zip(0..) {
            let along = sides[sweep.side].direction();
            let place = |number: u32| DVec2::new(along.dot(node(number).at), node(number).time);
            surface.add(faces_within(&sweep.arcs, &welded, place)?, (index < sides.len()).then_some(index));
        }
        surface.add(faces_within(&deck, &welded, |number| node(number).at)?, None);
        surface.faces.retain(|face| !face.triangles.is_empty());
        self.is_sound(&surface).then_some(surface)
    }

    /// The y at a share of the run. It goes straight from one bend to the next, so that faces are plane.
    fn height(&self, share: f64) -> f64 {
        let bends = bends(self.roof.shape).iter().copied();
        let from = bends.clone().rfind(|&bend| bend <= share).unwrap_or(0.0);
        let to = bends.clone().find(|&bend| bend > share).unwrap_or(1.0);
        let [low, high] = [from, to].map(|it| self.roof.profile(it));
        self.eaves + self.rise * (low + (high - low) * (share.min(1.0) - from) / (to - from))
    }

    /// Whether its faces cover the ground once, and every edge but the eaves joins exactly two triangles.
    fn is_sound(&self, surface: &RoofSurface) -> bool {
        let triangles = || surface.faces.iter().flat_map(|face| &face.triangles);
        let area_of = |triangle: &[u32; 3]| {
            let [a, b, c] = surface.corners(*triangle).map(|corner| corner.xz());
            (b - a).perp_dot(c - a).abs() / 2.0
        };
        let mut edges: Vec<[u32; 2]> = triangles().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
        edges.sort_unstable();
        let open = edges.iter().filter(|&&[from, to]| edges.binary_search(&[to, from]).is_err()).count();
        (triangles().map(area_of).sum::<f64>() - self.ground.area()).abs() < 0.002 * self.ground.area() + 0.3
            && open == self.ground.corner_count()
            && edges.array_windows().all(|[a, b]| a != b)
    }
}

/// For each node, the one that stands for it. The first `fixed` nodes stand for themselves.
fn weld(front: &Wavefront, fixed: usize) -> Vec<u32> {
    let mut groups = petgraph::unionfind::UnionFind::<u32>::new(front.nodes.len());
    for &[from, to] in front.sweeps.iter().flat_map(|sweep| &sweep.arcs) {
        let [a, b]: [Node; 2] = [from, to].map(|it| front.nodes[it as usize]);
        if a.at.distance(b.at) + (a.time - b.time).abs() < WELD && from.min(to) as usize >= fixed {
            groups.union(from, to);
        }
    }
    groups.into_labeling()
}

/// The triangles inside some arcs, unless those do not close.
fn faces_within(arcs: &[[u32; 2]], welded: &[u32], place: impl Fn(u32) -> DVec2) -> Option<Vec<[u32; 3]>> {
    let mut left = arcs.to_vec();
    let mut rings = Vec::new();
    while let Some([first, mut next]) = left.pop() {
        let mut ring = vec![welded[first as usize]];
        while next != first {
            ring.push(welded[next as usize]);
            next = left.swap_remove(left.iter().position(|arc| arc[0] == next)?)[1];
        }
        rings.push(without_spikes(ring));
    }
    rings.retain(|ring| ring.len() > 2);
    Some(triangulate(&rings, place))
}

/// Without a node that follows itself, or that is only gone to and left the same way.
fn without_spikes(mut ring: Vec<u32>) -> Vec<u32> {
    while let Some(index) =
        (0..ring.len()).find(|&it| [1, 2].iter().any(|step| ring[it] == ring[(it + step) % ring.len()]))
    {
        ring.remove((index + 1) % ring.len());
    }
    ring
}
