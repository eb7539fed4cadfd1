//! The flows of cars or of bicycles, as single trips.
//!
//! The modelled square has a number of *shifts*: as many as it has vehicles under way in the busiest hour. A shift starts where
//! a vehicle is likely to be, and turns at each junction by the shares of the flows. Where a flow ends, as at the square's edge,
//! the shift's next trip begins where another flow does. Every street so gets its own flow. A shift starts anew after a while, so any moment is quickly found.

use std::collections::BTreeSet;
use std::ops::Range;

use borough_space::work::Budget;
use borough_space::{Bounds, Rng};
use borough_study::roads::{Link, Vehicle};
use borough_study::traffic::Flows;

use super::crossings::{Crossings, STOP_LINE};
use super::signals::Phase;
use super::trip::{Due, Trip};
use super::{BUSTLE, Figurine};

/// Seconds after which a shift starts anew.
const SHIFT: f64 = 1800.0;
/// The share of a street's limit at which cars are to drive. The rest lets one that is late catch up.
pub(super) const CRUISE: f64 = 0.8;
/// Seconds that are allowed for a crossing without lights, for the queue at a red light, and at most for a turn.
const CROSSING: f64 = 3.0;
const QUEUE: f64 = 6.0;
const LONGEST_TURN: f64 = 8.0;
/// The share of motor vehicles that are vans.
const VANS: f64 = 0.14;

pub(super) struct Stream {
    is_of_bicycles: bool,
    rng: Rng,
    /// For each link.
    pub(super) ways: Vec<Way>,
    /// The links by the vehicles that are on them, and by the trips that begin on them.
    starts: Lottery,
    entries: Lottery,
    /// The vehicles that are under way in the busiest hour.
    under_way: f64,
}

/// How a link is driven.
#[derive(Default)]
pub(super) struct Way {
    length: f64,
    /// In m/s.
    pub(super) speed: f64,
    /// The metres along it at which one waits for each crossing, and when any light there lets one in.
    stop_lines: Vec<(f64, Option<Phase>)>,
    /// From the kerb's side to the other. The trips of those who take none of these end here.
    pub(super) turnings: Vec<Turning>,
}

pub(super) struct Turning {
    pub(super) to: Link,
    share: f64,
    seconds: f64,
}

/// Links to draw from, each with the sum of the weights up to it.
#[derive(Default)]
struct Lottery(Vec<(Link, f64)>);

impl Lottery {
    fn total(&self) -> f64 {
        self.0.last().map_or(0.0, |(_, sum)| *sum)
    }

    fn add(&mut self, link: Link, weight: f64) {
        if weight > 0.0 {
            self.0.push((link, self.total() + weight));
        }
    }

    fn draw(&self, rng: &mut Rng) -> Option<Link> {
        let drawn = rng.unit() * self.total();
        self.0.get(self.0.partition_point(|(_, sum)| *sum < drawn)).map(|(link, _)| *link)
    }
}

impl Way {
    /// The part of its width, from 0 at the kerb to 1, that falls to those who turn into a link.
    pub(super) fn part_for(&self, link: Link) -> Option<Range<f64>> {
        let place = self.turnings.iter().position(|turning| turning.to == link)?;
        let up_to = |end: usize| self.turnings[..end].iter().map(|turning| turning.share).sum::<f64>();
        let all = up_to(self.turnings.len());
        Some(up_to(place) / all..up_to(place + 1) / all)
    }

    /// For one who must go on, if it can. `across` is its place in the width, from 0 at the kerb to 1.
    pub(super) fn turning_from(&self, across: f64) -> Option<&Turning> {
        self.turning(across * self.turnings.iter().map(|turning| turning.share).sum::<f64>())
    }

    /// For a number that was drawn from 0 to 1.
    fn turning(&self, mut drawn: f64) -> Option<&Turning> {
        self.turnings.iter().find(|turning| {
            drawn -= turning.share;
            drawn <= 1e-9
        })
    }

    /// With its waits, and the turn at its end.
    fn mean_seconds(&self) -> f64 {
        let wait = |light: Option<Phase>| light.map_or(CROSSING, |light| light.mean_wait(QUEUE));
        let waits: f64 = self.stop_lines.iter().map(|(_, light)| wait(*light)).sum();
        self.length / self.speed + waits + self.turnings.iter().map(|it| it.share * it.seconds).sum::<f64>()
    }
}

impl Stream {
    /// Of the links that reach into `square`.
    pub(super) async fn new(flows: &Flows, crossings: &Crossings, square: Bounds, rng: Rng, budget: &Budget) -> Self {
        /// Metres from the middle of a car that waits to its stop line.
        const BONNET: f64 = 3.0;
        let roads = &flows.roads;
        let graph = &*roads.graph;
        let is_of_bicycles = roads.vehicle == Vehicle::Bicycle;
        let mut ways = Vec::with_capacity(flows.daily.len());
        let mut links = Vec::new();
        let mut nodes = BTreeSet::new();
        for link in Link::all(graph) {
            ways.push(Way::default());
            if flows.daily[link.0] > 0.0 && link.street(graph).bounds().touches(square) {
                let length = link.length(graph).max(0.01);
                let speed = length / roads.seconds[link.0].max(1e-4) * if is_of_bicycles { 1.0 } else { CRUISE };
                let stop_line = |(metres, green): (f64, Option<Phase>)| {
                    ((metres - STOP_LINE - BONNET).clamp(0.0, length), green.map(Phase::letting_in))
                };
                let stop_lines = crossings.on(link).map(stop_line).collect();
                ways[link.0] = Way { length, speed, stop_lines, turnings: Vec::new() };
                links.push(link);
                nodes.insert(link.ends(graph)[1]);
            }
            budget.spend(150).await;
        }
        let mut fed = vec![0.0; ways.len()];
        for node in nodes {
            for (from, mut onward) in flows.turning_at(node) {
                let bend = |to: Link| borough_space::turn(from.heading(graph, 1), to.heading(graph, 0)) * roads.side;
                onward.sort_by(|a, b| bend(b.0).total_cmp(&bend(a.0)));
                for (to, share) in onward {
                    if ways[from.0].length > 0.0 && ways[to.0].length > 0.0 {
                        let mut turns = roads.turns.from(roads.departure(from)).iter();
                        let turn = turns.find(|turn| roads.turns.link_of(turn.to) == to.0);
                        let seconds = turn.map_or(LONGEST_TURN, |turn| f64::from(turn.seconds).min(LONGEST_TURN));
                        ways[from.0].turnings.push(Turning { to, share, seconds });
                        fed[to.0] += share * flows.daily[from.0];
                    }
                }
            }
            budget.spend(4000).await;
        }
        let mut starts = Lottery::default();
        let mut entries = Lottery::default();
        let of_a_day = 1.0 / (3600.0 * BUSTLE.iter().sum::<f64>());
        let mut metres_a_second = 0.0;
        for link in links {
            // Where more come than the next link has, the rest have arrived.
            for turning in &mut ways[link.0].turnings {
                turning.share *= (flows.daily[turning.to.0] / fed[turning.to.0]).min(1.0);
            }
            starts.add(link, flows.daily[link.0] * of_a_day * ways[link.0].mean_seconds());
            metres_a_second += flows.daily[link.0] * of_a_day * ways[link.0].length;
            entries.add(link, flows.daily[link.0] - fed[link.0]);
            budget.spend(50).await;
        }
        let mut stream =
            Self { is_of_bicycles, rng: rng.with(is_of_bicycles.into()), ways, starts, entries, under_way: 1.0 };
        stream.under_way = stream.mean_speed(budget).await.map_or(0.0, |speed| metres_a_second / speed);
        stream
    }

    /// In m/s, over a sample of shifts. Lights that keep in step make it other than the mean waits say. `None` without any flow.
    async fn mean_speed(&self, budget: &Budget) -> Option<f64> {
        const SAMPLE: usize = 256;
        let mut metres = 0.0;
        for shift in 0..SAMPLE {
            let mut trip = self.trip_at(shift, 0.0, None)?;
            loop {
                metres += trip.due_at(SHIFT) - trip.due_at(0.0);
                budget.spend(150 * trip.links.len()).await;
                if trip.seconds().end >= SHIFT {
                    break;
                }
                trip = self.trip_at(shift, trip.seconds().end, Some(&trip))?;
            }
        }
        Some(metres / (SAMPLE as f64 * SHIFT)).filter(|&speed| speed > 0.0)
    }

    pub(super) fn shifts(&self) -> usize {
        self.under_way.ceil() as usize
    }

    /// The trip that a shift makes at a second. It is found sooner from an `earlier` one of the same shift.
    pub(super) fn trip_at(&self, shift: usize, second: f64, earlier: Option<&Trip>) -> Option<Trip> {
        let mut rng = self.rng.with(shift as u64);
        let stagger = SHIFT * rng.unit();
        let round = ((second - stagger) / SHIFT).floor();
        let start = stagger + SHIFT * round;
        let end = stagger + SHIFT * (round + 1.0);
        let after = |trip: &Trip| {
            let mut rng = rng.with(trip.id);
            let link = self.entries.draw(&mut rng).or_else(|| self.starts.draw(&mut rng))?;
            Some(self.trip(rng, (link, 0.0), trip.seconds().end, end))
        };
        let mut trip = match earlier.filter(|trip| trip.seconds().start >= start) {
            Some(earlier) => after(earlier)?,
            None => {
                let mut rng = rng.with(round as i64 as u64);
                let place = (self.starts.draw(&mut rng)?, rng.unit());
                self.trip(rng, place, start, end)
            }
        };
        while trip.seconds().end <= second {
            trip = after(&trip)?;
        }
        Some(trip)
    }

    /// From a share of a link at the second `start`, until its flow ends or it has passed the second `end`.
    fn trip(&self, mut rng: Rng, (mut link, share): (Link, f64), start: f64, end: f64) -> Trip {
        let (figurine, pace) = if self.is_of_bicycles {
            (Figurine::Cyclist, rng.between(0.85, 1.2))
        } else {
            (if rng.happens(VANS) { Figurine::Van } else { Figurine::Car }, 1.0)
        };
        let mut due = Due { second: start, metres: share * self.ways[link.0].length };
        let mut trip = Trip {
            id: rng.with(0).bits(),
            figurine,
            threshold: rng.unit() * self.shifts() as f64 / self.under_way,
            pace,
            links: Vec::new(),
            starts: vec![0.0],
            schedule: vec![due],
            service: None,
            halts: Vec::new(),
        };
        loop {
            let way = &self.ways[link.0];
            let behind = trip.starts[trip.links.len()];
            let mut go_to = |metres: f64, wait_at: &dyn Fn(f64) -> f64| {
                if metres >= due.metres {
                    due = Due { second: due.second + (metres - due.metres) / (pace * way.speed), metres };
                    trip.schedule.push(due);
                    let wait = wait_at(due.second);
                    due.second += wait;
                    trip.schedule.extend((wait > 0.0).then_some(due));
                }
            };
            for &(metres, light) in &way.stop_lines {
                go_to(behind + metres, &|second| light.map_or(CROSSING, |light| wait_at_a_light(light, second)));
            }
            let turning = way.turning(rng.unit());
            go_to(behind + way.length, &|_| turning.map_or(0.0, |turning| turning.seconds));
            trip.links.push(link);
            trip.starts.push(behind + way.length);
            match turning {
                Some(turning) if due.second < end => link = turning.to,
                _ => return trip,
            }
        }
    }
}

fn wait_at_a_light(letting_in: Phase, second: f64) -> f64 {
    let wait = letting_in.wait_at(second);
    if wait > 0.0 { wait + QUEUE } else { 0.0 }
}
