//! A roof of any shape over any outline, in few triangles. It starts from the outline alone, and takes in whichever point
//! of its ridges and slopes lies farthest from the triangles so far, until none lies far.

use glam::DVec2;
use spade::{ConstrainedDelaunayTriangulation, FloatTriangulation, Point2, Triangulation};

use crate::model::Volume;

/// The most metres by which the triangles miss the true roof, at the points that are tried.
const TOLERANCE: f64 = 0.12;
/// The most points that are taken in, and the most lines up the roof on which they are looked for.
const MOST_POINTS: usize = 200;
const MOST_LINES: f64 = 150.0;

pub(super) struct Roof {
    /// Its outline, with a corner wherever the top of a wall bends.
    pub(super) rings: Vec<Vec<DVec2>>,
    pub(super) points: Vec<DVec2>,
    /// Anticlockwise from below.
    pub(super) triangles: Vec<[u32; 3]>,
}

fn sides(ring: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to]).filter(|[from, to]| from != to)
}

fn spot(point: DVec2) -> Point2<f64> {
    Point2::new(point.x, point.y)
}

fn point_at(spot: Point2<f64>) -> DVec2 {
    DVec2::new(spot.x, spot.y)
}

impl Roof {
    pub(super) fn of(volume: &Volume<'_>) -> Self {
        let outline = volume.rings();
        let rings: Vec<Vec<DVec2>> =
            outline.iter().map(|ring| sides(ring).flat_map(|it| bends(volume, it)).collect()).collect();
        let mut mesh = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
        for [from, to] in rings.iter().flat_map(|ring| sides(ring)) {
            if let (Ok(from), Ok(to)) = (mesh.insert(spot(from)), mesh.insert(spot(to))) {
                mesh.try_add_constraint(from, to);
            }
        }
        let tried: Vec<(DVec2, f64)> =
            candidates(volume, &outline).into_iter().map(|it| (it, volume.top_at(it))).collect();
        let mut heights: Vec<f64> = mesh.vertices().map(|it| volume.top_at(point_at(it.position()))).collect();
        for _ in 0..MOST_POINTS {
            let surface = mesh.barycentric();
            let miss = |&(point, height): &(DVec2, f64)| {
                Some(((surface.interpolate(|it| heights[it.index()], spot(point))? - height).abs(), point, height))
            };
            let worst = tried.iter().filter_map(miss).max_by(|a, b| a.0.total_cmp(&b.0));
            let Some((_, point, height)) = worst.filter(|(miss, ..)| *miss > TOLERANCE) else { break };
            heights.extend(mesh.insert(spot(point)).is_ok().then_some(height));
        }
        let points: Vec<DVec2> = mesh.vertices().map(|vertex| point_at(vertex.position())).collect();
        let is_roof = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|index| points[index as usize]);
            (b - a).perp_dot(c - a) > 1e-6 && volume.shape.contains((a + b + c) / 3.0)
        };
        let triangles =
            mesh.inner_faces().map(|face| face.vertices().map(|it| it.index() as u32)).filter(is_roof).collect();
        Self { rings: rings.into_iter().filter(|ring| ring.len() > 2).collect(), points, triangles }
    }
}

/// The start of a side, and the points on it at which a gable bends.
fn bends(volume: &Volume<'_>, [from, to]: [DVec2; 2]) -> Vec<DVec2> {
    /// Even, so that the middle is tried.
    const PIECES: u32 = 16;
    let ends = [from, to].map(|end| volume.top_at(end));
    let miss = |share: f64| (volume.top_at(from.lerp(to, share)) - ends[0] - share * (ends[1] - ends[0])).abs();
    let worst = (1..PIECES)
        .map(|it| f64::from(it) / f64::from(PIECES))
        .map(|it| (it, miss(it)))
        .max_by(|a, b| a.1.total_cmp(&b.1));
    match worst.filter(|(_, miss)| *miss > TOLERANCE && from.distance(to) > 0.3).map(|(share, _)| from.lerp(to, share))
    {
        Some(bend) => [bends(volume, [from, bend]), bends(volume, [bend, to])].concat(),
        None => vec![from],
    }
}

/// Points on the lines that run up the roof from its corners and its sides.
fn candidates(volume: &Volume<'_>, outline: &[Vec<DVec2>]) -> Vec<DVec2> {
    /// Where along such a line they lie. A mansard bends at the second.
    const SHARES: [f64; 5] = [0.1, 0.302, 0.55, 0.8, 1.0];
    let perimeter: f64 = outline.iter().flat_map(|ring| sides(ring)).map(|[from, to]| from.distance(to)).sum();
    let (spacing, mut starts) = ((perimeter / MOST_LINES).max(3.0), Vec::new());
    for ring in outline.iter().filter(|_| volume.run() > 0.0) {
        let inward = |[from, to]: [DVec2; 2]| (to - from).normalize().perp();
        let mut before = sides(ring).last().map(inward).unwrap_or_default();
        for side @ [from, to] in sides(ring) {
            let (own, count) = (inward(side), (from.distance(to) / spacing).ceil());
            // As long as it takes to get a metre away from both sides.
            starts.push((from, (before + own) / (1.0 + before.dot(own)).max(0.2)));
            starts.extend((0..count as u32).map(|it| (from.lerp(to, (f64::from(it) + 0.5) / count), own)));
            before = own;
        }
    }
    let line = |(start, way): (DVec2, DVec2)| {
        let length = to_the_ridge(volume, start, way);
        SHARES.map(|share| start + way * length * share).into_iter().filter(move |_| length > 0.1)
    };
    starts.into_iter().flat_map(line).filter(|&point| volume.shape.contains(point)).collect()
}

/// How many times `way` the roof goes on rising from `start`.
fn to_the_ridge(volume: &Volume<'_>, start: DVec2, way: DVec2) -> f64 {
    const STRIDES: u32 = 6;
    let rises = |along: f64| {
        let point = start + way * along;
        volume.top_at(point + way * 0.01) > volume.top_at(point) + 1e-5 && volume.shape.contains(point)
    };
    let stride = volume.run() / f64::from(STRIDES);
    let mut along = stride * (1..=STRIDES).take_while(|&it| rises(stride * f64::from(it))).count() as f64;
    for step in [2.0, 4.0, 8.0, 16.0, 32.0].map(|parts| stride / parts) {
        along += if rises(along + step) { step } else { 0.0 };
    }
    along
}
