//! The faces of each shape of roof.

use borough_space::{Convex, Region, Segment};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::skeleton::Skeleton;
use super::surface::RoofSurface;
use super::triangles::triangulate;
use crate::layout::{Roof, RoofShape};

/// A roof lower than this, in metres, is flat.
const LEAST_RISE: f64 = 0.1;

/// A roof, and where it lies.
#[derive(Clone, Copy)]
pub(super) struct Roofing<'a> {
    pub(super) roof: &'a Roof,
    /// The ground that the roof's gables are counted on.
    pub(super) mapped: &'a Region,
    /// In metres: the y of its eaves, and its height above them.
    pub(super) eaves: f64,
    pub(super) rise: f64,
}

/// The numbers of the corners of each ring.
fn numbered(ground: &Region) -> Vec<Vec<u32>> {
    let mut numbers = 0..;
    ground.rings().map(|ring| numbers.by_ref().take(ring.len()).collect()).collect()
}

/// The triangles of some ground, by the numbers of its corners, with their insides to the `perp` of their sides.
pub(super) fn triangles_of(ground: &Region) -> Vec<[u32; 3]> {
    let corners: Vec<DVec2> = ground.rings().flatten().copied().collect();
    triangulate(&numbered(ground), |number| corners[number as usize])
}

fn raised(point: DVec2, y: f64) -> DVec3 {
    point.extend(y).xzy()
}

pub(super) fn flat(ground: &Region, y: f64) -> RoofSurface {
    let mut surface =
        RoofSurface { points: ground.sides().map(|side| raised(side.from, y)).collect(), faces: Vec::new() };
    surface.add(triangles_of(ground), None);
    surface
}

impl Roofing<'_> {
    /// Over one polygon with the inside to the `perp` of its sides. `None` if that outline is too bad for this shape.
    pub(super) fn over(self, ground: &Region) -> Option<RoofSurface> {
        match self.roof.shape {
            _ if self.rise < LEAST_RISE => Some(flat(ground, self.eaves)),
            RoofShape::Flat | RoofShape::Surveyed => Some(flat(ground, self.eaves)),
            RoofShape::Skillion | RoofShape::Sawtooth => Some(self.one_slope(ground)),
            RoofShape::Pyramidal | RoofShape::Cone | RoofShape::Dome | RoofShape::Onion => {
                self.pointed(ground).or_else(|| self.by_skeleton(ground))
            }
            _ => self.by_skeleton(ground),
        }
    }

    /// A sawtooth roof is one slope on each of these strips of its ground. Any other has its ground whole.
    pub(super) fn strips(self, ground: Region) -> Vec<Region> {
        let fall = self.roof.bearing.normalize_or(DVec2::X);
        let bounds = ground.bounds();
        if self.roof.shape != RoofShape::Sawtooth {
            return vec![ground];
        }
        let lowest = self.roof.lowest_edge(self.mapped);
        let run = self.roof.run.max(1.0);
        let foot = bounds.centre() + fall * (lowest - bounds.centre().dot(self.roof.bearing));
        let strip = |index: u32| {
            Convex::rectangle(foot - fall * run * f64::from(index), -fall, 2.0 * bounds.size().length(), run)
        };
        let count = (self.mapped.bounds().size().length() / run).ceil() as u32;
        (0..count).flat_map(|index| ground.within([strip(index).corners()])).collect()
    }

    fn one_slope(self, ground: &Region) -> RoofSurface {
        /// Even its low edge is this many metres above the eaves, so that every wall under it has a top.
        const LIP: f64 = 0.01;
        let lowest = self.roof.lowest_edge(ground);
        let depth = |corner: DVec2| lowest - corner.dot(self.roof.bearing);
        let run = ground.outline().iter().map(|&corner| depth(corner)).fold(self.roof.run.max(0.5), f64::max);
        let bases = ground.sides().map(|side| raised(side.from, self.eaves));
        let tops =
            ground.sides().map(|side| raised(side.from, self.eaves + LIP + (self.rise - LIP) * depth(side.from) / run));
        let mut surface = RoofSurface { points: bases.chain(tops).collect(), faces: Vec::new() };
        let count = ground.corner_count() as u32;
        for ring in numbered(ground) {
            add_band(&mut surface, &ring, [0, count], false);
        }
        surface.add(triangles_of(ground).into_iter().map(|it| it.map(|corner| corner + count)).collect(), None);
        surface
    }

    /// Ever smaller copies of the outline, up to a point over its middle. That takes an outline all of which can be seen
    /// from there.
    fn pointed(self, ground: &Region) -> Option<RoofSurface> {
        // Each ring's size, and its share of the rise.
        let rings: &[[f64; 2]] = match self.roof.shape {
            RoofShape::Dome => &[[0.95, 0.31], [0.81, 0.59], [0.59, 0.81], [0.31, 0.95]],
            RoofShape::Onion => &[[0.8, 0.04], [0.96, 0.16], [1.0, 0.28], [0.88, 0.42], [0.5, 0.57], [0.17, 0.74]],
            _ => &[],
        };
        let middle = ground.centroid();
        let outline = ground.outline();
        if ground.rings().count() > 1 || ground.sides().any(|side| side.direction().perp_dot(middle - side.from) < 0.05)
        {
            return None;
        }
        let ring = |[size, share]: [f64; 2]| {
            outline.iter().map(move |&it| raised(it + (middle - it) * (1.0 - size), self.eaves + self.rise * share))
        };
        let points =
            [[1.0, 0.0]].iter().chain(rings).flat_map(|&it| ring(it)).chain([raised(middle, self.eaves + self.rise)]);
        let mut surface = RoofSurface { points: points.collect(), faces: Vec::new() };
        let count = outline.len() as u32;
        let corners = (0..outline.len() as u32).collect::<Vec<u32>>();
        for index in 0..rings.len() as u32 {
            add_band(&mut surface, &corners, [index * count, (index + 1) * count], index == 0);
        }
        let last = rings.len() as u32 * count;
        for corner in corners {
            surface.add(
                vec![[last + corner, last + (corner + 1) % count, last + count]],
                rings.is_empty().then_some(corner as usize),
            );
        }
        Some(surface)
    }

    fn by_skeleton(self, ground: &Region) -> Option<RoofSurface> {
        Skeleton { ground, roof: self.roof, is_gable: self.gables(ground), eaves: self.eaves, rise: self.rise }.raise()
    }

    /// For each side of `ground`, which may have been tidied since the roof's gables were counted.
    fn gables(self, ground: &Region) -> Vec<bool> {
        /// The cosine of the least angle between a gable and the eaves beside it. Nearer in line, the two have no sound corner.
        const IN_LINE: f64 = 0.9;
        let is_gable = |side: Segment| {
            let away = |(mapped, _): &(Segment, u32)| mapped.distance_to(side.at(0.5));
            let nearest = self.mapped.sides().zip(0..).min_by(|a, b| away(a).total_cmp(&away(b)));
            nearest.is_some_and(|(_, place)| self.roof.gables.contains(&place))
        };
        let mut gables = Vec::new();
        for ring in ground.rings() {
            let sides: Vec<(DVec2, bool)> =
                Segment::ring(ring).map(|it| (it.direction(), !self.roof.gables.is_empty() && is_gable(it))).collect();
            for (index, &(direction, is_gable)) in sides.iter().enumerate() {
                let beside = [1, sides.len() - 1].map(|step| sides[(index + step) % sides.len()]);
                gables.push(
                    is_gable && beside.iter().all(|&(other, is_gable)| is_gable || other.dot(direction) < IN_LINE),
                );
            }
        }
        if gables.iter().all(|&is_gable| is_gable) { vec![false; gables.len()] } else { gables }
    }
}

/// A face on each side of a ring, between two copies of its corners whose numbers start at `lower` and `upper`.
fn add_band(surface: &mut RoofSurface, ring: &[u32], [lower, upper]: [u32; 2], is_at_the_eaves: bool) {
    for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
        let triangles = vec![[lower + from, lower + to, upper + to], [lower + from, upper + to, upper + from]];
        surface.add(triangles, is_at_the_eaves.then_some(from as usize));
    }
}
