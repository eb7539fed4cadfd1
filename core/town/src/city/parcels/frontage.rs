//! Cuts a block's frontage into the fronts of its lots: one around each corner, and a row between.

use borough_space::{HalfPlane, Rng, Segment, turn};
use glam::DVec2;

use super::street_block::{Side, StreetBlock};
use crate::city::buildings::Widths;

/// In radians: the least turn of a corner, which one lot goes round, and of a kink, at which two lots meet.
const CORNER: f64 = 0.7;
const KINK: f64 = 0.33;
/// Turns that are nearer than this, in metres, are one corner.
const ONE_CORNER: f64 = 15.0;
/// The same for turns that are gentler than a kink.
const ONE_BEND: f64 = ONE_CORNER / 3.0;
/// Two turns of about 45°, in radians, cut off a corner. They are one corner if the cut is no longer than so many metres.
const CHAMFER_TURNS: std::ops::Range<f64> = 0.7..0.87;
const LONGEST_CHAMFER: f64 = 2.1 * ONE_CORNER;
/// On the outside of a bend, lots are measured this many metres in, so that they fan around it.
const FAN_DEPTH: f64 = 10.0;

/// One lot's stretch of frontage.
pub(super) struct Front {
    /// Through its middle, facing in.
    pub(super) plane: HalfPlane,
    /// The lot's side lines, facing it. It has none where the frontage itself ends.
    pub(super) flanks: [Option<HalfPlane>; 2],
    pub(super) points: Vec<DVec2>,
    pub(super) is_corner: bool,
    /// What its width was chosen with.
    pub(super) rng: Rng,
    /// The length of the row that it is part of, in metres.
    pub(super) row: f64,
}

/// `widths` gives those for a lot that starts at a point.
pub(super) fn cut(block: &StreetBlock, rng: Rng, widths: impl Fn(DVec2, Rng) -> Widths) -> Vec<Front> {
    block.rings.iter().flat_map(|ring| UnbrokenFrontage::all(ring)).flat_map(|run| run.fronts(rng, &widths)).collect()
}

/// Frontage without a break. Places along it are in metres, stretched on the outside of bends.
struct UnbrokenFrontage {
    points: Vec<DVec2>,
    places: Vec<f64>,
    is_closed: bool,
}

/// A stretch that no row of lots may pass: a corner, a kink or an end.
#[derive(Clone, Copy)]
struct RowEnd {
    from: f64,
    to: f64,
    /// In radians, or 0 if it is no corner.
    turn: f64,
}

impl UnbrokenFrontage {
    fn all(ring: &[Side]) -> Vec<Self> {
        let from = |start: usize| ring.iter().cycle().skip(start).take(ring.len());
        if let Some(gap) = ring.iter().position(|side| !side.is_frontage) {
            let sides: Vec<&Side> = from(gap).collect();
            let runs = sides.split(|side| !side.is_frontage).filter(|run| !run.is_empty());
            let points =
                |run: &[&Side]| [run[0].line.from].into_iter().chain(run.iter().map(|it| it.line.to)).collect();
            return runs.map(|run| Self::new(points(run), false)).collect();
        }
        // A ring is opened in its longest side, where two lots meet in any case.
        let longest = (0..ring.len()).max_by_key(|&index| (ring[index].line.length() * 10.0) as u64).unwrap_or(0);
        let start = ring[longest].line.at(0.46);
        vec![Self::new([start].into_iter().chain(from(longest).map(|it| it.line.to)).chain([start]).collect(), true)]
    }

    fn new(points: Vec<DVec2>, is_closed: bool) -> Self {
        let mut run = Self { points, places: vec![0.0], is_closed };
        for end in 1..run.points.len() {
            let fan = |corner: usize| if run.is_kink(corner) { 0.0 } else { -run.turn_at(corner).min(0.0) };
            let length = run.points[end].distance(run.points[end - 1]) + FAN_DEPTH * fan(end - 1).midpoint(fan(end));
            run.places.push(run.places[end - 1] + length);
        }
        run
    }

    /// Positive where it turns toward the land.
    fn turn_at(&self, corner: usize) -> f64 {
        match self.points.get(corner.wrapping_sub(1)..corner + 2) {
            Some(&[before, at, after]) => turn(at - before, after - at),
            _ => 0.0,
        }
    }

    fn is_kink(&self, corner: usize) -> bool {
        /// The least straight on each side of one, in metres. Turns that are closer are a curve.
        const STRAIGHT: f64 = 6.0;
        let is_long = |other: usize| self.points[other].distance(self.points[corner]) > STRAIGHT;
        self.turn_at(corner).abs() > KINK && is_long(corner - 1) && is_long(corner + 1)
    }

    fn length(&self) -> f64 {
        self.places[self.places.len() - 1]
    }

    fn at(&self, place: f64) -> DVec2 {
        let next = self.places.partition_point(|&it| it < place).clamp(1, self.places.len() - 1);
        let share = (place - self.places[next - 1]) / (self.places[next] - self.places[next - 1]);
        self.points[next - 1].lerp(self.points[next], share)
    }

    fn stops(&self) -> Vec<RowEnd> {
        let plain = |place: f64| RowEnd { from: place, to: place, turn: 0.0 };
        let corners: Vec<usize> = (1..self.points.len() - 1).collect();
        let is_one = |&a: &usize, &b: &usize| {
            let gentler = self.turn_at(a).min(self.turn_at(b));
            let apart = self.places[b] - self.places[a];
            let is_chamfer = CHAMFER_TURNS.contains(&gentler) && apart < LONGEST_CHAMFER;
            gentler > KINK && apart < ONE_CORNER || gentler > 0.0 && apart < ONE_BEND || is_chamfer
        };
        let mut stops = vec![plain(0.0)];
        for group in corners.chunk_by(is_one) {
            let turn: f64 = group.iter().map(|&corner| self.turn_at(corner)).sum();
            if turn > CORNER {
                stops.push(RowEnd { from: self.places[group[0]], to: self.places[group[group.len() - 1]], turn });
            } else if self.is_kink(group[0]) {
                stops.push(plain(self.places[group[0]]));
            }
        }
        stops.push(plain(self.length()));
        stops
    }

    fn fronts(&self, rng: Rng, widths: &impl Fn(DVec2, Rng) -> Widths) -> Vec<Front> {
        let stops = self.stops();
        let rng_at = |place: f64| rng.at(self.at(place).floor().as_ivec2());
        let widths_at = |place: f64| widths(self.at(place), rng_at(place));
        // Where each lot starts, with what chose its width and the length of its row.
        let mut starts: Vec<(f64, Rng, f64)> = Vec::new();
        for &[first, last] in stops.array_windows() {
            let length = last.from - first.to;
            let least = widths_at(first.to).least;
            let taken = |stop: RowEnd, side: u64| {
                // A sharp corner needs more frontage for the same ground, and a chamfer has some of its own.
                let sharpness = libm::tan(stop.turn.min(2.4) / 2.0).sqrt();
                let wanted =
                    widths_at(stop.from).at_a_corner * sharpness * rng_at(stop.from).with(side).between(0.85, 1.1);
                (wanted - 0.6 * (stop.to - stop.from)).max(0.3 * wanted)
            };
            let before = taken(first, 1);
            let after = taken(last, 2);
            if length - before - after < least && before + after > 0.0 {
                let joint = first.to + length * before / (before + after);
                if after > 0.0 {
                    starts.push((joint, rng_at(last.from), 0.0));
                }
                continue;
            }
            let mut place = first.to + before;
            let end = last.from - after;
            while place < end {
                starts.push((place, rng_at(place), length));
                let Widths { wanted, least, .. } = widths_at(place);
                place = match end - place - wanted {
                    rest if rest >= least => place + wanted,
                    rest if rest > 0.5 * least && end - place >= 2.0 * least => end - least,
                    _ => end,
                };
            }
            if after > 0.0 {
                starts.push((end, rng_at(last.from), 0.0));
            }
        }
        let ends = starts.iter().skip(1).map(|start| start.0).chain([self.length()]);
        let stretches = starts.iter().zip(ends).filter(|(start, end)| end - start.0 > 0.5);
        stretches.map(|(&(from, rng, row), to)| self.front(from, to, rng, row)).collect()
    }

    fn front(&self, from: f64, to: f64, rng: Rng, row: f64) -> Front {
        /// Metres each way over which the direction of the street is taken.
        const EVEN: f64 = 2.0;
        let flank = |place: f64, side: f64| {
            let along = (self.at(place + EVEN) - self.at(place - EVEN)).normalize_or(DVec2::X);
            (self.is_closed || place > 0.0 && place < self.length())
                .then(|| HalfPlane::new(self.at(place), along * side))
        };
        let between = self.points.iter().zip(&self.places).filter(|(_, place)| from < **place && **place < to);
        let points: Vec<DVec2> =
            [self.at(from)].into_iter().chain(between.map(|it| *it.0)).chain([self.at(to)]).collect();
        let inward = Segment::new(self.at(from), self.at(to)).direction().perp();
        let plane = HalfPlane::new(self.at(from.midpoint(to)), inward);
        Front { plane, flanks: [flank(from, 1.0), flank(to, -1.0)], points, is_corner: row == 0.0, rng, row }
    }
}
