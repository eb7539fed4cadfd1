//! The lines of a rebuilt district's streets, drawn over all its ground as if nothing were in their way.

use std::f64::consts::TAU;

use borough_space::{Bounds, Region, Rng, Segment};
use glam::{DVec2, IVec2};

use crate::scenario::{Parameters, Pattern};

/// The sine of the widest angle at which two lines count as parallel: 11°.
const PARALLEL: f64 = 0.19;
/// A line of a grid moves by up to this many metres to carry on an old street.
const NUDGE: f64 = 9.0;

/// A line that the new streets should be square to and carry on: an old street, or a side of the district.
pub(super) struct GuideLine {
    pub(super) line: Segment,
    /// How much it counts toward the direction of the grid.
    pub(super) weight: f64,
    /// The same toward the places of its lines.
    pub(super) pull: f64,
}

/// A grid that is turned and shifted to suit its guide lines.
struct StreetGrid {
    origin: DVec2,
    axis: DVec2,
    /// For each axis, the places along it of the lines that cross it. They reach one past the ground at each end.
    stops: [Vec<f64>; 2],
}

pub(super) struct Draft {
    pub(super) points: Vec<DVec2>,
    pub(super) is_a_close: bool,
}

/// `axis` is the grid's first.
pub(super) fn draw(ground: &Region, p: &Parameters, axis: DVec2, guides: &[GuideLine], rng: Rng) -> Vec<Draft> {
    let through = |points: Vec<DVec2>| Draft { points, is_a_close: false };
    match p.pattern {
        Pattern::Grid | Pattern::Mixed => {
            StreetGrid::new(ground, axis, p.grid_pitch(), guides).straight_lines().map(through).collect()
        }
        Pattern::Organic => StreetGrid::new(ground, axis, DVec2::splat(p.spacing), guides)
            .lanes(p.spacing, rng)
            .into_iter()
            .map(through)
            .collect(),
        Pattern::Radial => rings_and_spokes(ground, axis, p.spacing).into_iter().map(through).collect(),
        Pattern::CulDeSac => {
            StreetGrid::new(ground, axis, DVec2::new(3.0, 2.0) * p.spacing, guides).loops_and_closes(p, rng)
        }
    }
}

/// The direction that most guide lines are square to, within 45° of `usual`.
pub(super) fn best_axis(guides: &[GuideLine], usual: DVec2) -> DVec2 {
    let support = |axis: DVec2| -> f64 {
        let is_square = |guide: &&GuideLine| {
            guide.line.direction().rotate(axis * DVec2::new(1.0, -1.0)).abs().min_element() < PARALLEL / 2.0
        };
        guides.iter().filter(is_square).map(|guide| guide.weight).sum()
    };
    let mut strongest: Vec<&GuideLine> = guides.iter().collect();
    strongest.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let candidates =
        strongest.iter().take(64).rev().map(|guide| guide.line.direction()).map(|axis| (support(axis), axis));
    let best = candidates.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(usual, |(_, axis)| axis);
    [best, best.perp(), -best, -best.perp()]
        .into_iter()
        .max_by(|a, b| a.dot(usual).total_cmp(&b.dot(usual)))
        .unwrap_or(best)
}

impl StreetGrid {
    fn new(ground: &Region, axis: DVec2, pitch: DVec2, guides: &[GuideLine]) -> Self {
        let origin = ground.centroid().round();
        let local = |point: DVec2| DVec2::new(axis.dot(point - origin), axis.perp_dot(point - origin));
        let span = Bounds::of(&ground.rings().flatten().map(|&corner| local(corner)).collect::<Vec<DVec2>>());
        let stops = [0, 1].map(|way| {
            let pitch = pitch[way];
            let across = [axis, axis.perp()][way];
            let parallel =
                guides.iter().filter(|guide| guide.pull > 0.0 && guide.line.direction().dot(across).abs() < PARALLEL);
            let anchors: Vec<(f64, f64)> = parallel.map(|guide| (local(guide.line.to)[way], guide.pull)).collect();
            let off = |place: f64, phase: f64| (place - phase) - ((place - phase) / pitch).round() * pitch;
            let support =
                |phase: f64| anchors.iter().filter(|it| off(it.0, phase).abs() < NUDGE).map(|it| it.1).sum::<f64>();
            // Without a guide line, the blocks at both ends are alike.
            let lines = (span.size()[way] / pitch).round().max(1.0);
            let even = span.centre()[way] - (lines - 1.0) / 2.0 * pitch;
            let phases = anchors.iter().map(|it| it.0).map(|phase| (support(phase), phase));
            let phase = phases.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(even, |(_, phase)| phase);
            let [first, last] = [span.min[way], span.max[way]].map(|end| ((end - phase) / pitch).floor() as i32);
            let nudged = |place: f64| {
                let near = anchors.iter().filter(|it| (it.0 - place).abs() < NUDGE.min(0.12 * pitch));
                near.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(place, |it| it.0)
            };
            (first..=last + 1).map(|line| nudged(phase + f64::from(line) * pitch)).collect()
        });
        Self { origin, axis, stops }
    }

    fn counts(&self) -> IVec2 {
        IVec2::new(self.stops[0].len() as i32, self.stops[1].len() as i32)
    }

    fn junction(&self, index: IVec2) -> DVec2 {
        self.origin + self.axis.rotate(DVec2::new(self.stops[0][index.x as usize], self.stops[1][index.y as usize]))
    }

    /// For each line, the axis that it runs along and the indices of its junctions.
    fn rows(&self) -> impl Iterator<Item = (usize, Vec<IVec2>)> {
        let counts = self.counts();
        let row = move |way: usize, line: i32| {
            (0..counts[way]).map(|step| IVec2::AXES[way] * step + IVec2::AXES[1 - way] * line).collect()
        };
        (0..2).flat_map(move |way| (1..counts[1 - way] - 1).map(move |line| (way, row(way, line))))
    }

    fn straight_lines(&self) -> impl Iterator<Item = Vec<DVec2>> {
        self.rows().map(|(_, row)| vec![self.junction(row[0]), self.junction(row[row.len() - 1])])
    }

    /// Junctions stray, lanes kink between them, and some stop at the next lane instead of crossing it.
    fn lanes(&self, spacing: f64, rng: Rng) -> Vec<Vec<DVec2>> {
        /// As shares of the spacing: how far a junction strays, and a kink.
        const STRAY: f64 = 0.2;
        const KINK: f64 = 0.09;
        const BREAKS: f64 = 0.3;
        let junction = |index: IVec2| self.junction(index) + rng.at(index).offset(STRAY * spacing);
        let mut lanes = Vec::new();
        for (way, row) in self.rows() {
            lanes.push(vec![junction(row[0])]);
            for &[from, to] in row.array_windows() {
                let mut rng = rng.at(from).with(1 + way as u64);
                let leg = Segment::new(junction(from), junction(to));
                // No two breaks are side by side, so none cuts a lane off.
                if way == 1 && (from.x + from.y) % 2 == 0 && rng.happens(BREAKS) && self.counts().min_element() > 4 {
                    lanes.push(vec![leg.to]);
                } else if let Some(lane) = lanes.last_mut() {
                    let aside = leg.direction().perp() * rng.between(-KINK, KINK) * spacing;
                    lane.extend([leg.at(rng.between(0.35, 0.65)) + aside, leg.to]);
                }
            }
        }
        lanes.retain(|lane| lane.len() > 1);
        lanes
    }

    /// Roads that swing from side to side between their junctions, with closes off those along the first axis.
    fn loops_and_closes(&self, p: &Parameters, rng: Rng) -> Vec<Draft> {
        /// Straight pieces to each curve.
        const PIECES: u32 = 10;
        let mut drafts = Vec::new();
        for (way, row) in self.rows() {
            let mut points = vec![self.junction(row[0])];
            for &[from, to] in row.array_windows() {
                let mut rng = rng.at(from).with(way as u64);
                let leg = Segment::new(self.junction(from), self.junction(to));
                // A sine's tightest curve has the radius that is asked for, as far as the next road leaves room.
                let swing = leg.length() * leg.length() / (TAU * TAU * p.curve_radius);
                let swing = swing.min(0.2 * p.spacing) * rng.between(0.7, 1.0);
                let at = |share: f64| leg.at(share) + leg.direction().perp() * swing * libm::sin(TAU * share);
                points.extend((1..PIECES).map(|step| at(f64::from(step) / f64::from(PIECES))).chain([leg.to]));
                if way == 0 {
                    for (share, side) in [(0.3, 1.0), (0.7, 1.0), (0.3, -1.0), (0.7, -1.0)] {
                        let heading = DVec2::from_angle(rng.between(-0.2, 0.2)).rotate(leg.direction().perp() * side);
                        let start = at(share);
                        let length = (0.72 * p.spacing - side * leg.direction().perp_dot(start - leg.from))
                            * rng.between(0.85, 1.0);
                        drafts.push(Draft { points: vec![start, start + heading * length], is_a_close: true });
                    }
                }
            }
            drafts.insert(0, Draft { points, is_a_close: false });
        }
        drafts
    }
}

/// Spokes are doubled wherever they have come two spacings apart.
fn rings_and_spokes(ground: &Region, axis: DVec2, spacing: f64) -> Vec<Vec<DVec2>> {
    /// Straight pieces between two spokes.
    const PIECES: u32 = 4;
    let centre = ground.centroid().round();
    let farthest = ground.rings().flatten().map(|corner| corner.distance(centre)).fold(0.0, f64::max);
    let at = |radius: f64, step: u32, steps: u32| {
        centre + DVec2::from_angle(TAU * f64::from(step % steps) / f64::from(steps)).rotate(axis) * radius
    };
    let mut lines = Vec::new();
    let mut spokes = 0;
    let mut radius = 0.65 * spacing;
    while radius < farthest {
        let wanted = if spokes == 0 {
            4
        } else if TAU * radius / f64::from(spokes) > 1.8 * spacing {
            2 * spokes
        } else {
            spokes
        };
        let corners = PIECES * wanted;
        lines.push((0..=corners).map(|step| at(radius, step, corners)).collect());
        for spoke in (0..wanted).filter(|spoke| spokes == 0 || wanted > spokes && spoke % 2 == 1) {
            lines.push(vec![at(radius, PIECES * spoke, corners), at(farthest, spoke, wanted)]);
        }
        spokes = wanted;
        radius += spacing;
    }
    lines
}
