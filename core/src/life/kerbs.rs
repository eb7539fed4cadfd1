//! Leads a walk over the crossings of the streets in its way, from kerb to kerb, so that it is known when it is on each.

use borough_space::{Segment, lerp};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::crossings::{Crossing, Crossings, Kerb};

/// The most metres by which a walk may lie above or below a crossing that it uses.
const LEVEL: f64 = 2.5;
/// The way to a kerb is about so much longer than a straight line.
const DETOUR: f64 = 1.05;
/// People walk so much faster on a crossing.
const HASTE: f64 = 1.15;
/// One waits so many metres past a waypoint, and so faces the way on.
const TOES: f64 = 0.05;

/// Where a walk goes over a crossing.
#[derive(Clone, Copy)]
pub(super) struct Passage {
    pub(super) crossing: u32,
    /// At the kerb that is nearer to home, and at the other: the metres from home, and those to the right of the crossing's middle.
    pub(super) distances: [f32; 2],
    pub(super) asides: [f32; 2],
    /// The metres from home at which one waits for it, on the way out and on the way back. `None` where there is no
    /// room after the crossing before, so that one has to take both in one go.
    pub(super) waits: [Option<f32>; 2],
}

/// Points with their distances from home, and the passages between them.
pub(super) struct LedWalk<'a> {
    crossings: &'a Crossings,
    /// The walker's place at a kerb: along it, and back from it. Each is from 0 to 1.
    habit: DVec2,
    pub(super) points: Vec<(DVec3, f64)>,
    pub(super) passages: Vec<Passage>,
}

impl<'a> LedWalk<'a> {
    /// `points` are at least two.
    pub(super) fn new(points: &[(DVec3, f64)], crossings: &'a Crossings, habit: DVec2) -> Self {
        // A mapped footway has a point in the middle of the road, which the two kerbs replace.
        let is_on_a_crossing = |point: DVec3| {
            crossings.near(point.xz()).any(|(_, crossing)| {
                let place = crossing.place_of(point.xz()).abs();
                place.x < 2.5 && place.y < crossing.pavement[0] && (point.y - crossing.at.y).abs() < LEVEL
            })
        };
        let last = points.len() - 1;
        let mut walk = Self { crossings, habit, points: vec![points[0]], passages: Vec::new() };
        let mut from = points[0];
        for (_, &to) in points.iter().enumerate().skip(1).filter(|&(it, to)| it == last || !is_on_a_crossing(to.0)) {
            let count = walk.points.len();
            walk.cross_toward(to.0, &[]);
            if walk.points.len() == count {
                walk.add(to.0, to.1 - from.1);
            } else {
                walk.go_to(to.0);
            }
            from = to;
        }
        walk
    }

    /// Goes over the crossings that lie on the way to a point, other than those that are `taken`.
    fn cross_toward(&mut self, goal: DVec3, taken: &[u32]) {
        /// A corner has no more streets than this to get over.
        const MOST: usize = 3;
        let start = self.last().0;
        let way = Segment::new(start.xz(), goal.xz());
        let is_in_the_way = |(place, crossing): &(u32, &Crossing)| {
            let share = way.crossing(crossing.serves).filter(|_| taken.len() < MOST && !taken.contains(place));
            share.is_some_and(|share| (lerp(start.y, goal.y, share) - crossing.at.y).abs() < LEVEL)
        };
        let length = |(_, it): &(u32, &Crossing)| it.at.xz().distance(way.from) + it.at.xz().distance(way.to);
        let crossings = self.crossings.near(way.at(0.5)).filter(is_in_the_way);
        let Some((place, crossing)) = crossings.min_by(|a, b| length(a).total_cmp(&length(b))) else { return };

        let [inner, outer] = crossing.pavement;
        let [least, most] = Kerb::DEPTH.map(|depth| inner + depth);
        let back = lerp(least, (outer - 0.6).clamp(least, most), self.habit.y);
        let asides = [back, -back].map(|aside| aside * crossing.place_of(way.from).y.signum());
        let kerbs = asides.map(|aside| crossing.kerbs[usize::from(aside > 0.0)]);
        let along = lerp(-Kerb::SPREAD, Kerb::SPREAD, self.habit.x);
        let point = |end: usize, by: f64| {
            crossing.at + crossing.direction.rotate(DVec2::new(along + by, asides[end])).extend(0.0).xzy()
        };
        let refuges = [0, 1].map(|end| if let Kerb::Aside(by) = kerbs[end] { Some(point(end, by)) } else { None });

        let taken = [taken, &[place]].concat();
        self.cross_toward(refuges[0].unwrap_or(point(0, 0.0)), &taken);
        let before = refuges[0].map(|refuge| self.go_to(refuge));
        let near = self.go_to(point(0, 0.0));
        let far = self.add(point(1, 0.0), 2.0 * back / HASTE);
        let after = refuges[1].map(|refuge| self.go_to(refuge));
        let waits = [before.unwrap_or(near) + TOES, after.unwrap_or(far) - TOES];
        self.passages.push(Passage {
            crossing: place,
            distances: [near as f32, far as f32],
            asides: asides.map(|aside| aside as f32),
            waits: [0, 1].map(|end| (!matches!(kerbs[end], Kerb::Cramped)).then_some(waits[end] as f32)),
        });
        self.cross_toward(goal, &taken);
    }

    fn last(&self) -> (DVec3, f64) {
        self.points[self.points.len() - 1]
    }

    /// Both give the point's distance from home.
    fn go_to(&mut self, point: DVec3) -> f64 {
        self.add(point, DETOUR * self.last().0.xz().distance(point.xz()))
    }

    fn add(&mut self, point: DVec3, length: f64) -> f64 {
        self.points.push((point, self.last().1 + length.max(0.5)));
        self.last().1
    }
}
