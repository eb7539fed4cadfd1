//! The buses and trams that pass near a place: the streets that they take, and where the timetable has them at any time.

use borough_space::work::Budget;
use borough_space::{Bounds, Purpose, Rng, lerp};
use borough_study::roads::{Course, Link, RoadClass, Roads, Tree};
use borough_study::transit::Pattern;
use borough_town::feed::LineKind;
use glam::DVec2;

use super::model::TransportModel;

/// A vehicle comes from so many metres before its first stop and goes on as far after its last, so that it neither appears
/// nor vanishes where people wait. It does that at so many metres a second.
const LEAD: f64 = 500.0;
const LEAD_SPEED: f64 = 7.0;
/// A line is looked at if it has a stop within so many metres.
const NEAR: f64 = 1500.0;

/// One direction of a line, as far as it can be followed on the streets.
pub(super) struct Service {
    /// The same in every plan.
    pub(super) key: u64,
    pub(super) name: String,
    pub(super) headsign: String,
    pub(super) is_a_tram: bool,
    pub(super) links: Vec<Link>,
    /// The metres along it at which each link starts, and then its length.
    pub(super) starts: Vec<f64>,
    pub(super) stops: Vec<Stop>,
    /// For each run, the seconds of its arrival at each stop and of its departure.
    pub(super) runs: Vec<Vec<[i32; 2]>>,
}

pub(super) struct Stop {
    /// The place of its link, and the metres along the service.
    pub(super) link: usize,
    pub(super) along: f64,
    /// The middle of the street there.
    pub(super) at: DVec2,
    pub(super) may_board: bool,
}

pub(super) async fn near(model: &TransportModel, bounds: Bounds, budget: &Budget) -> Vec<Service> {
    let timetable = &model.timetable;
    let mut services = Vec::new();
    let mut on_streets = Tree::new(&model.buses.turns);
    let mut on_rails = Tree::new(&model.trams.turns);
    for pattern in timetable.patterns.iter().filter(|it| it.line.kind != LineKind::Other) {
        let stops: Vec<DVec2> = pattern.calls().iter().map(|call| timetable.stops[call.stop as usize].at).collect();
        budget.spend(20 * stops.len()).await;
        if stops.iter().all(|&stop| bounds.distance_to(stop) > NEAR) {
            continue;
        }
        let mut roads = &model.trams;
        let mut courses = Vec::new();
        if pattern.line.kind == LineKind::Tram {
            courses = roads.courses(&stops, pattern.has_sided_stops, &mut on_rails, budget).await;
        }
        // A tram that is only proposed has no rails yet.
        let served: usize = courses.iter().map(|course| course.halts.len()).sum();
        if served == 0 || !pattern.has_sided_stops && served < stops.len() {
            roads = &model.buses;
            courses = roads.courses(&stops, pattern.has_sided_stops, &mut on_streets, budget).await;
        }
        services.extend(courses.into_iter().map(|course| Service::new(pattern, with_leads(course, roads), roads)));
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
    fn new(pattern: &Pattern, course: Course, roads: &Roads) -> Self {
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
        let calls = pattern.calls().iter().flat_map(|call| [call.stop.into(), call.departure as u64]);
        Self {
            key: words.chain(calls).fold(Rng::new(0, Purpose::Traffic), Rng::with).bits(),
            name: pattern.line.name.clone(),
            headsign: pattern.headsign.clone(),
            is_a_tram: pattern.line.kind == LineKind::Tram,
            stops: course.halts.iter().zip(course.distances(roads)).map(stop).collect(),
            runs: pattern.runs.iter().map(times).collect(),
            starts: course.starts(roads),
            links: course.links,
        }
    }

    /// The metres along it at which the timetable has a run at a second of the day, if that is on its way then.
    pub(super) fn scheduled(&self, run: usize, second: f64) -> Option<f64> {
        let times = &self.runs[run];
        let next = times.partition_point(|[_, departure]| f64::from(*departure) < second);
        let left = next.checked_sub(1).map(|last| (self.stops[last].along, f64::from(times[last][1])));
        let along = match (left, times.get(next).map(|[arrival, _]| (self.stops[next].along, f64::from(*arrival)))) {
            (_, Some((to, arrival))) if second >= arrival => to,
            (Some((from, departure)), Some((to, arrival))) => {
                lerp(from, to, (second - departure) / (arrival - departure))
            }
            (Some((at, time)), None) | (None, Some((at, time))) => at + LEAD_SPEED * (second - time),
            (None, None) => return None,
        };
        self.driven().contains(&along).then_some(along)
    }

    /// The metres along it between which its vehicles are seen.
    pub(super) fn driven(&self) -> std::ops::Range<f64> {
        let [first, last] = [0, self.stops.len() - 1].map(|stop| self.stops[stop].along);
        (first - LEAD).max(0.0)..(last + LEAD).min(self.starts[self.links.len()])
    }

    /// The place of the link that holds a distance along it, and the share of that link which lies before.
    pub(super) fn link_at(&self, along: f64) -> (usize, f64) {
        let place = self.starts.partition_point(|&start| start <= along).clamp(1, self.links.len()) - 1;
        (place, (along - self.starts[place]) / (self.starts[place + 1] - self.starts[place]).max(1e-9))
    }

    /// The id of the vehicle that makes a run.
    pub(super) fn id_of(&self, run: usize) -> u64 {
        Rng::new(self.key, Purpose::Traffic).with(run as u64).bits()
    }
}
