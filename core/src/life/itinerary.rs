//! A trip as a row of waypoints on its pavements, with the times at which people set out on it.

use borough_space::{Bounds, Rng};
use borough_study::measure::{Goal, Leg, Trip};
use borough_town::land::Land;
use borough_town::layout::Street;
use borough_town::scenario::Parameters;
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use super::BUSTLE;
use super::crossings::Crossings;
use super::kerbs::{LedWalk, Passage};

/// The most metres between two waypoints of one street.
const STRIDE: f64 = 20.0;
/// A waypoint nearer than this to a door or a junction, in metres, would only lead the walker past it and back.
const CLEARANCE: f64 = 5.0;
/// The sine of the least bend after which a walker keeps to its inner side.
const TURN: f64 = 0.6;

#[derive(Clone, Copy)]
pub(super) struct Waypoint {
    /// From the itinerary's origin.
    offset: Vec3,
    /// About how many metres it is from home.
    pub(super) distance: f32,
}

/// What a walker does at the far end.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stay {
    Indoors,
    Sitting,
    Standing,
}

pub(super) struct Itinerary {
    origin: DVec2,
    /// The first is the door of a home.
    pub(super) waypoints: Box<[Waypoint]>,
    pub(super) passages: Box<[Passage]>,
    pub(super) bounds: Bounds,
    pub(super) stay: Stay,
    /// Seconds between two departures in the busiest hour.
    pub(super) headway: f64,
    /// In metres a second.
    pub(super) speed: f64,
    pub(super) rng: Rng,
}

impl Itinerary {
    pub(super) fn of(trip: &Trip<'_>, land: &Land, crossings: &Crossings, p: &Parameters) -> Option<Self> {
        let door = trip.home.path.to;
        let mut rng = trip.rng;
        let mut route = Route {
            land,
            points: vec![(at_height(door, trip.home.building.as_ref()?.floor_height(0)), 0.0)],
            walked: 0.0,
        };
        let end = match trip.goal {
            Goal::Door { at, .. } | Goal::Place(at) => at,
            Goal::Park { middle, .. } => middle,
        };
        route.follow(&trip.legs, [door, end], rng.unit());
        let stay = route.end_at(trip.goal, &trip.legs, rng)?;
        let mut habit = rng.with(1);
        let walk = LedWalk::new(&route.points, crossings, DVec2::new(habit.unit(), habit.unit()));
        let per_hour = trip.per_day * p.crowd / BUSTLE.iter().sum::<f64>();
        let waypoint = |&(point, distance): &(DVec3, f64)| Waypoint {
            offset: (point - at_height(door, 0.0)).as_vec3(),
            distance: distance as f32,
        };
        (per_hour > 0.0).then(|| Self {
            origin: door,
            waypoints: walk.points.iter().map(waypoint).collect(),
            bounds: Bounds::of(&walk.points.iter().map(|(point, _)| point.xz()).collect::<Vec<DVec2>>()),
            passages: walk.passages.into(),
            stay,
            headway: 3600.0 / per_hour,
            speed: p.walking_pace / 60.0,
            rng,
        })
    }

    pub(super) fn point(&self, waypoint: usize) -> DVec3 {
        at_height(self.origin, 0.0) + self.waypoints[waypoint].offset.as_dvec3()
    }

    pub(super) fn length(&self) -> f64 {
        self.waypoints.last().map_or(0.0, |last| last.distance.into())
    }

    /// The last waypoint before a distance from home, which is never the very last.
    pub(super) fn before(&self, distance: f32) -> usize {
        self.waypoints.partition_point(|it| it.distance <= distance).clamp(1, self.waypoints.len() - 1) - 1
    }
}

fn at_height(point: DVec2, height: f64) -> DVec3 {
    DVec3::new(point.x, height, point.y)
}

/// Waypoints as they are laid, each with its distance from home.
struct Route<'a> {
    land: &'a Land,
    points: Vec<(DVec3, f64)>,
    /// Metres along the middles of the streets since the last of them.
    walked: f64,
}

impl Route<'_> {
    /// A walker sets out on the side of their door, and changes sides only at junctions. `habit` is their place across
    /// the pavement, from 0 to 1.
    fn follow(&mut self, legs: &[Leg<'_>], [start, end]: [DVec2; 2], habit: f64) {
        let last_street = legs.iter().rposition(|leg| matches!(leg, Leg::Along { .. }));
        // 1 on the right of the way that they are going.
        let mut hand = 1.0;
        let mut arriving = None::<DVec2>;
        for (index, leg) in legs.iter().enumerate() {
            match *leg {
                Leg::Across(line) if index > 0 && Some(index) < last_street => {
                    let count = (line.length() / STRIDE).ceil();
                    for point in (0..count as u32).map(|step| line.at((f64::from(step) + 0.5) / count)) {
                        self.add(at_height(point, self.land.height(point)));
                    }
                }
                Leg::Across(_) => {}
                Leg::Along { street, from, to } => {
                    let way = (to - from).signum();
                    let [(entry, ahead), (exit, leaving)] = [from, to].map(|along| street.line().at(along));
                    let sideways = match arriving.replace(leaving * way) {
                        None => (ahead * way).perp_dot(start - entry),
                        Some(_) if Some(index) == last_street => (leaving * way).perp_dot(end - exit),
                        Some(before) => Some(before.perp_dot(ahead * way)).filter(|it| it.abs() > TURN).unwrap_or(hand),
                    };
                    hand = sideways.signum();
                    self.along(street, [from, to], hand * way * aside(street, habit));
                }
            }
        }
    }

    fn along(&mut self, street: &Street, [from, to]: [f64; 2], aside: f64) {
        let length = (to - from).abs();
        let mut passed = 0.0;
        let clearance = if street.class.is_for_vehicles() { CLEARANCE + street.half_width() / 2.0 } else { 1.0 };
        let room = length - 2.0 * clearance;
        let way = (to - from).signum();
        let count = if room < 0.0 { 0.0 } else { (room / STRIDE).ceil().max(1.0) };
        for step in 0..count as u32 {
            let gone = clearance + room * (f64::from(step) + 0.5) / count;
            self.walked += gone - std::mem::replace(&mut passed, gone);
            self.beside(street, from + way * gone, aside);
        }
        self.walked += length - passed;
    }

    fn beside(&mut self, street: &Street, along: f64, aside: f64) {
        let (middle, direction) = street.line().at(along);
        if let Some(height) = street.height_beside(along, middle, |point| self.land.height(point)) {
            self.add(at_height(middle + direction.perp() * aside, height));
        }
    }

    fn end_at(&mut self, goal: Goal, legs: &[Leg<'_>], mut rng: Rng) -> Option<Stay> {
        /// How far into a park people go, in metres.
        const INTO_A_PARK: [f64; 2] = [10.0, 34.0];
        let Some((street, along)) = legs.iter().rev().find_map(|leg| match *leg {
            Leg::Along { street, to, .. } => Some((street, to)),
            Leg::Across(_) => None,
        }) else {
            // The shop is under their own roof.
            return None;
        };
        Some(match goal {
            Goal::Door { at, height } => {
                self.add(at_height(at, height));
                Stay::Indoors
            }
            Goal::Park { entrance, middle } => {
                let depth = rng.between(INTO_A_PARK[0], INTO_A_PARK[1]).min(entrance.distance(middle));
                let spot = entrance.move_towards(middle, depth) + rng.offset(depth / 3.0);
                let on_the_street = street.height_at(along, |point| self.land.height(point))?;
                self.add(at_height(spot, on_the_street.midpoint(self.land.height(spot))));
                Stay::Sitting
            }
            Goal::Place(at) => {
                let (middle, direction) = street.line().at(along);
                let aside = aside(street, rng.between(0.6, 1.0)).copysign(direction.perp_dot(at - middle));
                self.beside(street, (along + rng.between(-6.0, 6.0)).clamp(0.0, street.length()), aside);
                Stay::Standing
            }
        })
        .filter(|_| self.points.len() > 1)
    }

    fn add(&mut self, point: DVec3) {
        /// A way out of a door or round a corner is about so much longer than a straight line.
        const DETOUR: f64 = 1.15;
        let (last, distance) = self.points[self.points.len() - 1];
        let straight = last.xz().distance(point.xz());
        let walked = std::mem::take(&mut self.walked);
        let length = if (straight - walked).abs() < 0.5 { straight } else { DETOUR * straight };
        self.points.push((point, distance + length.max(0.5)));
    }
}

/// Metres from the middle of a street to where somebody walks: clear of the posts along the kerb, and of the walls.
fn aside(street: &Street, habit: f64) -> f64 {
    /// Metres that are kept from a wall, and from a kerb.
    const FROM_A_WALL: f64 = 0.8;
    const FROM_A_KERB: f64 = 1.3;
    let outer = street.half_width() - FROM_A_WALL;
    let strips = street.section.map_or(0.0, |it| it.verge + it.cycle_track);
    let inner = if street.class.is_for_vehicles() { street.width / 2.0 + (strips + 0.4).max(FROM_A_KERB) } else { 0.0 };
    borough_space::lerp(inner.min(outer), outer, habit).max(0.0)
}
