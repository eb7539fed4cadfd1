//! The buses and trams that pass near a place: the streets that they take, and their runs as trips.

use std::ops::Range;

use borough_space::work::Budget;
use borough_space::{Bounds, Purpose, Rng};
use borough_study::roads::{Course, Link, RoadClass, Roads, Tree};
use borough_study::transit::{Pattern, Timetable};
use borough_town::feed::LineKind;
use borough_town::layout::position_id;
use glam::DVec2;

use super::Figurine;
use super::trip::{Due, Halt, Trip};

/// A vehicle comes from so many metres before its first stop and goes on as far after its last, so that it neither appears
/// nor vanishes where people wait. It does that at so many metres a second.
const LEAD: f64 = 500.0;
const LEAD_SPEED: f64 = 7.0;
/// A line is looked at if it has a stop within so many metres.
const NEAR: f64 = 1200.0;

/// One direction of a line, as far as it can be followed on the streets.
pub(super) struct Service {
    /// The same in every model.
    rng: Rng,
    pub(super) name: String,
    pub(super) headsign: String,
    is_a_tram: bool,
    pub(super) links: Vec<Link>,
    /// The metres along it at which each link starts, and then its length.
    starts: Vec<f64>,
    pub(super) stops: Vec<Stop>,
    /// For each run, the seconds of its arrival at each stop and of its departure.
    pub(super) runs: Vec<Vec<[i32; 2]>>,
}

pub(super) struct Stop {
    /// The place of its link, and the metres along the service.
    pub(super) link: usize,
    along: f64,
    /// The middle of the street there.
    pub(super) at: DVec2,
    pub(super) may_board: bool,
}

pub(super) async fn near(
    timetable: &Timetable,
    buses: &Roads,
    trams: &Roads,
    bounds: Bounds,
    budget: &Budget,
) -> Vec<Service> {
    let mut services = Vec::new();
    let mut on_streets = Tree::new(&buses.turns);
    let mut on_rails = Tree::new(&trams.turns);
    for pattern in timetable.patterns.iter().filter(|it| it.line.kind != LineKind::Other) {
        let stops: Vec<DVec2> = pattern.calls().iter().map(|call| timetable.stops[call.stop as usize].at).collect();
        budget.spend(20 * stops.len()).await;
        if stops.iter().all(|&stop| bounds.distance_to(stop) > NEAR) {
            continue;
        }
        let mut roads = trams;
        let mut courses = Vec::new();
        if pattern.line.kind == LineKind::Tram {
            courses = roads.courses(&stops, pattern.has_sided_stops, &mut on_rails, budget).await;
        }
        // A tram that is only proposed has no rails yet.
        let served: usize = courses.iter().map(|course| course.halts.len()).sum();
        if served == 0 || !pattern.has_sided_stops && served < stops.len() {
            roads = buses;
            courses = roads.courses(&stops, pattern.has_sided_stops, &mut on_streets, budget).await;
        }
        services
            .extend(courses.into_iter().map(|course| Service::new(pattern, &stops, with_leads(course, roads), roads)));
        budget.spend(20 * stops.len() * pattern.runs.len()).await;
    }
    services
}

/// Longer at both ends, along the greatest and then the straightest streets.
fn with_leads(mut course: Course, roads: &Roads) -> Course {
    let graph = &*roads.graph;
    let leads_to = |from: Link, to: Link| roads.turns.from(from.0 as u32).iter().any(|turn| turn.to as usize == to.0);
    let merit = |from: Link, to: Link, own: Link| {
        from.heading(graph, 1).dot(to.heading(graph, 0)) + f64::from(RoadClass::of(own.street(graph)).daily >= 1000.0)
    };
    let before = |&to: &Link| {
        let choices = Link::leaving(graph, to.ends(graph)[0]).map(Link::reversed).filter(|&from| leads_to(from, to));
        choices.max_by(|&a, &b| merit(a, to, a).total_cmp(&merit(b, to, b)))
    };
    let after = |&from: &Link| {
        let choices = Link::leaving(graph, from.ends(graph)[1]).filter(|&to| leads_to(from, to));
        choices.max_by(|&a, &b| merit(from, a, a).total_cmp(&merit(from, b, b)))
    };
    let lead = |end: Link, next: &dyn Fn(&Link) -> Option<Link>| -> Vec<Link> {
        let mut metres = 0.0;
        let is_needed = |link: &Link| {
            let so_far = metres;
            metres += link.length(graph).max(1.0);
            so_far < LEAD
        };
        std::iter::successors(next(&end), next).take_while(is_needed).collect()
    };
    let coming = lead(course.links[0], &before);
    let going = lead(course.links[course.links.len() - 1], &after);
    for halt in &mut course.halts {
        halt.link += coming.len();
    }
    course.links = coming.into_iter().rev().chain(course.links).chain(going).collect();
    course
}

impl Service {
    /// `places` has where each call of the pattern is made.
    fn new(pattern: &Pattern, places: &[DVec2], course: Course, roads: &Roads) -> Self {
        let graph = &*roads.graph;
        let last = pattern.calls().len() - 1;
        let stop = |(halt, along): (&borough_study::roads::Halt, f64)| {
            let link = course.links[halt.link];
            let may_board = pattern.calls()[halt.stop].may_board && halt.stop < last;
            Stop { link: halt.link, along, at: link.at(graph, halt.share * link.length(graph)).0, may_board }
        };
        let times = |run: &Vec<borough_town::feed::Call>| {
            course.halts.iter().map(|halt| [run[halt.stop].arrival, run[halt.stop].departure]).collect()
        };
        let words = pattern.line.name.bytes().chain(pattern.headsign.bytes()).map(u64::from);
        let calls = pattern.calls().iter().zip(places);
        let calls = calls.flat_map(|(call, place)| [position_id(&[*place]), call.departure as u64]);
        Self {
            rng: words.chain(calls).fold(Rng::new(0, Purpose::Traffic), Rng::with),
            name: pattern.line.name.clone(),
            headsign: pattern.headsign.clone(),
            is_a_tram: pattern.line.kind == LineKind::Tram,
            stops: course.halts.iter().zip(course.distances(roads)).map(stop).collect(),
            runs: pattern.runs.iter().map(times).collect(),
            starts: course.starts(roads),
            links: course.links,
        }
    }

    /// The places of the runs that are on their way at a second of the day.
    pub(super) fn runs_at(&self, second: f64) -> Range<usize> {
        let have_begun = self.runs.partition_point(|run| self.ends_of(run)[0].second <= second);
        self.runs[..have_begun].partition_point(|run| self.ends_of(run)[1].second <= second)..have_begun
    }

    /// A run of the day that begins at the second `midnight`. `place` is that of the service among all.
    pub(super) fn trip(&self, place: usize, run: usize, midnight: f64) -> Trip {
        let times = &self.runs[run];
        let [first, last] = self.ends_of(times).map(|due| Due { second: midnight + due.second, ..due });
        let due = |stop: &Stop, second: i32| Due { second: midnight + f64::from(second), metres: stop.along };
        let calls = || self.stops.iter().zip(times);
        let between = calls().flat_map(|(stop, seconds)| seconds.map(|second| due(stop, second)));
        let halt = |(stop, [_, departure]): (&Stop, &[i32; 2])| Halt {
            link: stop.link,
            at: stop.at,
            departure: due(stop, *departure),
        };
        Trip {
            id: self.rng.with(run as u64).bits(),
            figurine: if self.is_a_tram { Figurine::Tram } else { Figurine::Bus },
            threshold: 0.0,
            pace: 1.0,
            links: self.links.clone(),
            starts: self.starts.clone(),
            schedule: [first].into_iter().chain(between).chain([last]).collect(),
            service: Some(place),
            halts: calls().map(halt).collect(),
        }
    }

    /// The place of the run that the vehicle with an id makes.
    pub(super) fn run_of(&self, id: u64) -> Option<usize> {
        (0..self.runs.len()).find(|&run| self.rng.with(run as u64).bits() == id)
    }

    /// Where and when in the day a run begins before its first stop, and ends after its last.
    fn ends_of(&self, run: &[[i32; 2]]) -> [Due; 2] {
        let last = self.stops.len() - 1;
        let from = |stop: usize, second: i32, metres: f64| Due {
            second: f64::from(second) + (metres - self.stops[stop].along) / LEAD_SPEED,
            metres,
        };
        [
            from(0, run[0][0], (self.stops[0].along - LEAD).max(0.0)),
            from(last, run[last][1], (self.stops[last].along + LEAD).min(self.starts[self.links.len()])),
        ]
    }
}
