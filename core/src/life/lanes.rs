//! The line that a vehicle's middle follows along a street, and from one street into the next.

use borough_study::roads::{Link, lanes_each_way};
use borough_town::graph::StreetGraph;
use borough_town::land::Land;
use borough_town::layout::{CrossSection, Permission, Street, WayKind};
use glam::{DVec2, DVec3, Vec3Swizzles};

/// In metres: half the width that a car takes with its mirrors, and the same for a bus and for a bicycle.
pub(super) const CAR: f64 = 0.98;
pub(super) const BUS: f64 = 1.28;
pub(super) const BICYCLE: f64 = 0.42;
/// The usual and the least metres between the middles of two lanes in one direction, and the most lanes there.
const LANE: f64 = 3.1;
const NARROWEST: f64 = 2.8;
const MOST: f64 = 6.0;
/// Metres by which two vehicles that pass keep apart, beyond their widths.
const SPARE: f64 = 0.2;

/// Where across a street one drives along a link. Each is in metres from the centre line, toward the link's right.
pub(super) struct Offsets {
    /// Of the lanes, from the kerb outward. There are none against a one-way street.
    pub(super) lanes: Vec<f64>,
    /// Where bicycles have room of their own.
    pub(super) cycle: Option<f64>,
}

impl Offsets {
    /// `side` is 1 for traffic on the right.
    pub(super) fn of(link: Link, street: &Street, side: f64, has_buses: bool) -> Self {
        let driven = street.section.map_or(-street.width / 2.0..street.width / 2.0, CrossSection::driven);
        let middle = driven.start.midpoint(driven.end) * if link.is_against() { -1.0 } else { 1.0 };
        let half = (driven.end - driven.start) / 2.0;
        let widest = if has_buses { BUS } else { CAR };
        let room = if street.is_one_way { 2.0 * half } else { half };
        let count = f64::from(lanes_each_way(street)).min((room / NARROWEST).floor()).clamp(1.0, MOST);
        let lane = LANE.min(room / count);
        // From the middle of the carriageway, toward the kerb's side.
        let (count, kerb) = match street.kind {
            Some(WayKind::Tram) => (1.0, 0.0),
            _ if street.is_one_way => (count, (count - 1.0) / 2.0 * lane),
            _ if count > 1.0 => (count, (count - 0.5) * lane),
            _ => (count, (half / 2.0).min(1.7).max(widest + SPARE / 2.0)),
        };
        let is_against_the_flow = street.is_one_way && link.is_against();
        let has_motors = street.class.is_for_vehicles() || street.kind == Some(WayKind::Service) || has_buses;
        let room_for_bicycles = kerb + widest + BICYCLE + SPARE;
        let from_the_centre_line = |aside: f64| middle + side * aside;
        let cycle = match street.section.filter(|it| it.cycle_track >= 1.0) {
            // Its outer part, since posts stand along the kerb.
            Some(section) => Some(side * (street.width / 2.0 + section.verge + section.cycle_track - 0.4)),
            None if !has_motors && street.access.car == Permission::No => Some(from_the_centre_line(BICYCLE + SPARE)),
            None if is_against_the_flow => Some(from_the_centre_line((half - BICYCLE).max(room_for_bicycles))),
            None => (half - BICYCLE >= room_for_bicycles).then(|| from_the_centre_line(half - BICYCLE)),
        };
        let places = 0..if is_against_the_flow { 0 } else { count as u32 };
        Self { lanes: places.map(|place| from_the_centre_line(kerb - f64::from(place) * lane)).collect(), cycle }
    }
}

/// Points about a metre apart. The last is the first of whatever follows.
pub(super) struct Line {
    pub(super) points: Vec<DVec3>,
    /// At its start and at its end.
    pub(super) headings: [DVec2; 2],
}

impl Line {
    /// Along a link, without the metres that it `gives_up` to the turns at each end. `None` where some of it is not built.
    pub(super) fn along(link: Link, graph: &StreetGraph, land: &Land, offset: f64, gives_up: [f64; 2]) -> Option<Self> {
        /// Metres ahead and behind over which a bend is rounded.
        const ROUNDING: f64 = 2.5;
        let street = link.street(graph);
        let length = link.length(graph);
        let [start, rest] = shared_out(gives_up, 0.84 * length);
        let end = length - rest;
        let heading = |metres: f64| {
            let [behind, ahead] =
                [-ROUNDING, ROUNDING].map(|step| link.at(graph, (metres + step).clamp(0.0, length)).0);
            (ahead - behind).try_normalize().unwrap_or(link.heading(graph, 0))
        };
        let point = |metres: f64| {
            let at = link.at(graph, metres).0 + heading(metres).perp() * offset;
            let height = street.height_beside(link.on_the_street(graph, metres), at, |point| land.height(point))?;
            Some(at.extend(height).xzy())
        };
        let count = ((end - start) / 2.0).ceil().max(1.0);
        let corners = (0..=count as u32).map(|step| point(start + (end - start) * f64::from(step) / count));
        let corners: Vec<DVec3> = corners.collect::<Option<_>>()?;
        Some(Self { points: evenly(&smoothed(smoothed(evenly(&corners)))), headings: [heading(start), heading(end)] })
    }

    /// The curve from the end of one to the start of another.
    pub(super) fn between(from: &Self, to: &Self) -> Self {
        /// Metres by which a turn at a dead end reaches out.
        const BULGE: f64 = 3.0;
        let start = from.points[from.points.len() - 1];
        let end = to.points[0];
        let headings = [from.headings[1], to.headings[0]];
        let reach = (0.4 * start.distance(end)).max(if headings[0].dot(headings[1]) < -0.8 { BULGE } else { 0.0 });
        let [leaving, arriving] = headings.map(|it| (it * reach).extend(0.0).xzy());
        let point = |step: u8| bezier([start, start + leaving, end - arriving, end], f64::from(step) / 12.0);
        Self { points: evenly(&(0..=12).map(point).collect::<Vec<DVec3>>()), headings }
    }

    /// How sharply it bends around a point, as one over the radius.
    pub(super) fn bend_at(&self, point: usize) -> f64 {
        const REACH: usize = 2;
        let heading = |from: usize| Some((*self.points.get(from + 1)? - self.points[from]).xz().normalize_or_zero());
        let behind = point.checked_sub(REACH).and_then(heading).unwrap_or(self.headings[0]);
        behind.distance(heading(point + REACH - 1).unwrap_or(self.headings[1])) / (2 * REACH - 1) as f64
    }
}

/// What each end of a link gets of the metres that it `asks` for. Where `room` is short, the wider junction gets most of it, since
/// a turn there would else start beyond the lane that it leads to.
fn shared_out(asks: [f64; 2], room: f64) -> [f64; 2] {
    let weights = asks.map(|metres| metres * metres);
    [0, 1].map(|end| (room * weights[end] / (weights[0] + weights[1])).max(room - asks[1 - end]).min(asks[end]))
}

fn bezier([a, b, c, d]: [DVec3; 4], share: f64) -> DVec3 {
    let middle = b.lerp(c, share);
    a.lerp(b, share).lerp(middle, share).lerp(middle.lerp(c.lerp(d, share), share), share)
}

/// At least two points, about a metre apart, from the start of a line to its end.
fn evenly(line: &[DVec3]) -> Vec<DVec3> {
    let sides = || line.array_windows().map(|&[from, to]| (from, to, from.xz().distance(to.xz())));
    let length: f64 = sides().map(|(.., length)| length).sum();
    let step = length / length.round().max(1.0);
    let mut points = vec![line[0]];
    let mut passed = 0.0;
    for (from, to, side) in sides() {
        while (points.len() as f64) * step < (passed + side).min(length - step / 2.0) {
            points.push(from.lerp(to, (points.len() as f64 * step - passed) / side));
        }
        passed += side;
    }
    points.push(line[line.len() - 1]);
    points
}

/// Its ends stay.
fn smoothed(mut line: Vec<DVec3>) -> Vec<DVec3> {
    let middles: Vec<DVec3> = line.array_windows().map(|[a, b, c]| (a + b + c) / 3.0).collect();
    line[1..=middles.len()].copy_from_slice(&middles);
    line
}
