//! Segments, chains of them, and the ground within some distance of one.

use std::ops::Range;

use glam::DVec2;

use super::Bounds;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    pub from: DVec2,
    pub to: DVec2,
}

impl Segment {
    pub fn new(from: DVec2, to: DVec2) -> Self {
        Self { from, to }
    }

    /// The sides of a closed outline.
    pub fn ring(corners: &[DVec2]) -> impl Iterator<Item = Self> + Clone {
        // By index, which is much quicker than a cycle.
        let next = |index: usize| if index + 1 == corners.len() { 0 } else { index + 1 };
        (0..corners.len()).map(move |index| Self::new(corners[index], corners[next(index)]))
    }

    pub fn length(self) -> f64 {
        self.from.distance(self.to)
    }

    /// A unit vector; east if the segment is a point.
    pub fn direction(self) -> DVec2 {
        (self.to - self.from).normalize_or(DVec2::X)
    }

    pub fn at(self, share: f64) -> DVec2 {
        self.from + (self.to - self.from) * share
    }

    pub fn bounds(self) -> Bounds {
        Bounds::new(self.from, self.to)
    }

    pub fn nearest(self, point: DVec2) -> DVec2 {
        self.at(self.share_at(point))
    }

    pub fn distance_to(self, point: DVec2) -> f64 {
        point.distance(self.nearest(point))
    }

    /// How far along this segment, as a share of it, `other` crosses it.
    pub fn crossing(self, other: Self) -> Option<f64> {
        let mine = self.to - self.from;
        let theirs = other.to - other.from;
        let between = other.from - self.from;
        let turn = mine.perp_dot(theirs);
        // Between segments on one line, the shares below would be one rounding error over another.
        if turn * turn <= 1e-12 * mine.length_squared() * theirs.length_squared() {
            return None;
        }
        let here = between.perp_dot(theirs) / turn;
        let there = between.perp_dot(mine) / turn;
        ((0.0..=1.0).contains(&here) && (0.0..=1.0).contains(&there)).then_some(here)
    }

    /// How far along it, as a share of it, its nearest point to `point` lies.
    pub fn share_at(self, point: DVec2) -> f64 {
        let span = self.to - self.from;
        ((point - self.from).dot(span) / span.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
    }

    pub fn gap_to(self, other: Self) -> f64 {
        if self.crossing(other).is_some() {
            return 0.0;
        }
        let one_way = |a: Self, b: Self| a.distance_to(b.from).min(a.distance_to(b.to));
        one_way(self, other).min(one_way(other, self))
    }
}

/// The angle from one direction to another, in radians. It is positive toward the first one's `perp`.
pub fn turn(from: DVec2, to: DVec2) -> f64 {
    libm::atan2(from.perp_dot(to), from.dot(to))
}

/// Whether `point` lies inside a closed outline of any shape.
pub fn encloses(outline: &[DVec2], point: DVec2) -> bool {
    let passes_to_the_east = |side: &Segment| {
        let (a, b) = (side.from - point, side.to - point);
        (a.y > 0.0) != (b.y > 0.0) && (a.perp_dot(b) > 0.0) == (b.y > a.y)
    };
    Segment::ring(outline).filter(passes_to_the_east).count() % 2 == 1
}

/// All ground within `radius` of a segment: the shape of one straight piece of street.
#[derive(Clone, Copy, Debug)]
pub struct Capsule {
    pub axis: Segment,
    pub radius: f64,
}

impl Capsule {
    pub fn bounds(self) -> Bounds {
        self.axis.bounds().grown(self.radius)
    }

    /// Negative inside.
    pub fn distance_to(self, point: DVec2) -> f64 {
        self.axis.distance_to(point) - self.radius
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { radius: self.radius + margin, ..self }
    }
}

/// A chain of two or more points, addressed by the distance along it.
#[derive(Clone, Copy)]
pub struct Polyline<'a>(pub &'a [DVec2]);

impl Polyline<'_> {
    pub fn segments(self) -> impl Iterator<Item = Segment> {
        self.0.windows(2).map(|pair| Segment::new(pair[0], pair[1]))
    }

    /// Each segment with the distance along the line at which it starts.
    pub fn measured(self) -> impl Iterator<Item = (f64, Segment)> {
        self.segments().scan(0.0, |along, segment| {
            let start = *along;
            *along += segment.length();
            Some((start, segment))
        })
    }

    pub fn length(self) -> f64 {
        self.segments().map(Segment::length).sum()
    }

    /// The point and the direction at `along` metres. Beyond its ends the line runs straight on.
    pub fn at(self, along: f64) -> (DVec2, DVec2) {
        let first = (0.0, Segment::new(self.0[0], self.0[1]));
        let (start, segment) = self.measured().take_while(|(start, _)| *start <= along).last().unwrap_or(first);
        let direction = segment.direction();
        (segment.from + direction * (along - start), direction)
    }

    /// The distance along the line of its point nearest to `point`, and that point.
    pub fn nearest(self, point: DVec2) -> (f64, DVec2) {
        let on_each = self.measured().map(|(start, segment)| {
            let foot = segment.nearest(point);
            (start + foot.distance(segment.from), foot)
        });
        let by_distance = |a: &(f64, DVec2), b: &(f64, DVec2)| a.1.distance(point).total_cmp(&b.1.distance(point));
        on_each.min_by(by_distance).unwrap_or((0.0, self.0[0]))
    }

    /// A ring around all ground within `radius` of it, which may overlap itself. Its round ends lie just inside the
    /// true ones, so that they do not show beyond a street that it ends in.
    pub fn outline(self, radius: f64) -> Vec<DVec2> {
        /// In radians: the sharpest bend that gets a single corner, and the most between the corners of a curve.
        const MITRED: f64 = 1.05;
        const CURVE_STEP: f64 = 0.53;
        let there: Vec<Segment> = self.segments().collect();
        let round: Vec<Segment> =
            there.iter().copied().chain(there.iter().rev().map(|it| Segment::new(it.to, it.from))).collect();
        let mut ring = Vec::new();
        for (arriving, leaving) in round.iter().zip(round.iter().cycle().skip(1)) {
            let corner = arriving.to;
            let [before, after] = [arriving, leaving].map(|it| -it.direction().perp());
            let angle = if arriving.from == leaving.to { std::f64::consts::PI } else { turn(before, after) };
            let mitre = (before + after) * radius / (1.0 + before.dot(after));
            let has_room = || 2.0 * mitre.perp_dot(before).abs() < arriving.length().min(leaving.length());
            if angle.abs() < MITRED && has_room() {
                ring.push(corner + mitre);
            } else if angle < 0.0 {
                ring.extend([corner + before * radius, corner, corner + after * radius]);
            } else {
                let steps = (angle / CURVE_STEP).ceil();
                let between = (1..steps as u32)
                    .map(|step| DVec2::from_angle(angle * f64::from(step) / steps).rotate(before) * 0.998);
                ring.extend(
                    [before].into_iter().chain(between).chain([after]).map(|outward| corner + outward * radius),
                );
            }
        }
        ring
    }

    /// Its part between two distances along it.
    pub fn between(self, Range { start, end }: Range<f64>) -> Vec<DVec2> {
        /// A corner nearer than this to a cut, in metres, is that cut.
        const HAIR: f64 = 0.01;
        let corners = self.measured().filter(|(along, _)| start + HAIR < *along && *along < end - HAIR);
        let first = if start < HAIR { self.0[0] } else { self.at(start).0 };
        let last = if end > self.length() - HAIR { self.0[self.0.len() - 1] } else { self.at(end).0 };
        [first].into_iter().chain(corners.map(|(_, piece)| piece.from)).chain([last]).collect()
    }

    /// The stretches of it at which `test` holds for the point and the direction, to within `step` metres.
    pub fn stretches(self, step: f64, mut test: impl FnMut(DVec2, DVec2) -> bool) -> Vec<Range<f64>> {
        let mut found = Vec::<Range<f64>>::new();
        let mut is_open = false;
        for (start, piece) in self.measured() {
            let steps = (piece.length() / step).ceil();
            for index in (0..steps as u32).map(f64::from) {
                let [from, to] = [index, index + 1.0].map(|it| start + piece.length() * it / steps);
                let holds = test(piece.at((index + 0.5) / steps), piece.direction());
                match found.last_mut() {
                    Some(last) if holds && is_open => last.end = to,
                    _ => found.extend(holds.then_some(from..to)),
                }
                is_open = holds;
            }
        }
        found
    }

    /// Evenly spaced points from end to end, at most `spacing` apart.
    pub fn samples(self, spacing: f64) -> impl Iterator<Item = DVec2> {
        let length = self.length();
        let mut ahead = self.measured().peekable();
        let gaps = (length / spacing).ceil().max(1.0);
        let mut current = (0.0, self.0[0], DVec2::X);
        (0..=gaps as u32).map(move |i| {
            let along = length * f64::from(i) / gaps;
            while let Some((start, segment)) = ahead.next_if(|(start, _)| *start <= along) {
                current = (start, segment.from, segment.direction());
            }
            current.1 + current.2 * (along - current.0)
        })
    }
}
