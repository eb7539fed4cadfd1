//! One day of public transport: an agency's runs, a generated city's lines, and the routes that a planner has drawn.

mod generated;
mod router;

use std::collections::BTreeMap;

use borough_space::Bounds;
use borough_space::work::Budget;
use borough_town::feed::{Call, DAY, Line, LineKind, Stop};
use borough_town::planning::Town;
use borough_town::scenario::{Mark, Subject, Transit};
use glam::DVec2;
pub use router::Router;

use crate::roads::{Roads, Tree, Vehicle, graph_for_vehicles};

/// The hours between which generated lines and drawn routes leave their first stops.
const HOURS: [i32; 2] = [5, 24];
/// Runs of the next day are kept up to this hour, for a journey that starts late.
const NEXT_MORNING: i32 = 12;

#[derive(Default)]
pub struct Timetable {
    pub stops: Vec<Stop>,
    pub patterns: Vec<Pattern>,
    /// From one stop to another, the seconds that a change takes; or `None` where it is forbidden.
    transfers: BTreeMap<[u32; 2], Option<i32>>,
    /// What was drawn in vain.
    pub warnings: Vec<String>,
}

/// The runs of a line that make the same calls, and of which none overtakes another.
pub struct Pattern {
    pub line: Line,
    pub headsign: String,
    /// Whether its stops stand at the kerb that they are served from, and not in the middle for both directions.
    pub has_sided_stops: bool,
    /// Each has the same stops. They are in order of time.
    pub runs: Vec<Vec<Call>>,
}

impl Pattern {
    /// The calls of its first run, which say where it stops.
    pub fn calls(&self) -> &[Call] {
        &self.runs[0]
    }
}

impl Timetable {
    /// With the lines of the generated cities that reach into `bounds`, unless there is a feed.
    pub async fn of(town: &mut Town, transit: Option<&Transit>, bounds: Bounds, budget: &Budget) -> Self {
        let mut timetable = Self::default();
        let scenario = town.scenario().clone();
        let p = scenario.parameters();
        if let Some(transit) = transit {
            timetable.add_feed(transit, budget).await;
        } else if scenario.basemap().is_none() && p.line_headway > 0.0 {
            for city in town.cities(bounds) {
                for (stops, number) in generated::lines_of(town, city, budget).await.into_iter().zip(1..) {
                    let line = Line { name: format!("{number}"), kind: LineKind::Bus };
                    // Lines do not all reach the centre at once.
                    timetable.add_both_ways(line, stops, p.line_headway.max(1.0), p.line_speed, 97 * number);
                    budget.spend(50_000).await;
                }
            }
        }
        let routes = scenario.marks().iter().filter_map(|mark| match mark.subject {
            Subject::Route { kind, every } => Some((mark, kind, every)),
            _ => None,
        });
        for ((mark, kind, every), number) in routes.zip(1..) {
            let line = Line { name: mark.name.clone().unwrap_or_else(|| format!("N{number}")), kind };
            let stops = timetable.stops_of(town, mark, budget).await;
            timetable.add_both_ways(line, stops, every, p.line_speed, 0);
        }
        for it in scenario.marks().iter().filter(|mark| mark.subject == Subject::MovedStop) {
            timetable.move_stop(it);
        }
        timetable
    }

    /// For each stop, whether anybody can board there on the day itself.
    pub fn served_stops(&self) -> Vec<bool> {
        let mut is_served = vec![false; self.stops.len()];
        let calls = self.patterns.iter().flat_map(|it| &it.runs).flat_map(|run| &run[..run.len() - 1]);
        for it in calls.filter(|it| it.may_board && (0..DAY).contains(&it.departure)) {
            is_served[it.stop as usize] = true;
        }
        is_served
    }

    async fn add_feed(&mut self, Transit { feed, day, .. }: &Transit, budget: &Budget) {
        let mut groups = BTreeMap::<(u32, &str, Vec<(u32, bool, bool)>), Vec<Vec<Call>>>::new();
        for (date, later) in [(day.pred_opt(), -DAY), (Some(*day), 0), (day.succ_opt(), DAY)] {
            let is_running: Vec<bool> = feed.calendars.iter().map(|it| date.is_some_and(|date| it.has(date))).collect();
            for run in feed.runs.iter().filter(|run| is_running[run.calendar as usize]) {
                let first = run.calls[0].departure + later;
                let last = run.calls[run.calls.len() - 1].arrival + later;
                if last >= 0 && first < DAY + 3600 * NEXT_MORNING {
                    let stops = run.calls.iter().map(|call| (call.stop, call.may_board, call.may_alight)).collect();
                    let moved = |call: &Call| Call {
                        arrival: call.arrival + later,
                        departure: call.departure + later,
                        ..*call
                    };
                    groups
                        .entry((run.line, &run.headsign, stops))
                        .or_default()
                        .push(run.calls.iter().map(moved).collect());
                }
                budget.spend(30 * run.calls.len()).await;
            }
        }
        for ((line, headsign, _), mut runs) in groups {
            runs.sort_by_key(|run| run[0].departure);
            let first = self.patterns.len();
            for run in runs {
                let is_behind =
                    |(own, ahead): (&Call, &Call)| own.arrival >= ahead.arrival && own.departure >= ahead.departure;
                let follows =
                    |pattern: &&mut Pattern| run.iter().zip(&pattern.runs[pattern.runs.len() - 1]).all(is_behind);
                match self.patterns[first..].iter_mut().find(follows) {
                    Some(pattern) => pattern.runs.push(run),
                    None => self.patterns.push(Pattern {
                        line: feed.lines[line as usize].clone(),
                        headsign: headsign.into(),
                        has_sided_stops: true,
                        runs: vec![run],
                    }),
                }
            }
        }
        self.stops = feed.stops.clone();
        self.transfers = feed.transfers.clone();
    }

    /// The stops of a drawn route, each with the metres to it by road.
    async fn stops_of(&mut self, town: &mut Town, route: &Mark, budget: &Budget) -> Vec<(Stop, f64)> {
        /// How much longer than a straight line a way is taken to be where no street leads.
        const DETOUR: f64 = 1.3;
        let bounds = Bounds::of(&route.points).grown(600.0);
        let layout = town.layout_of(bounds, |_| true, budget).await;
        let roads = Roads::new(graph_for_vehicles(&layout, bounds, budget).await, Vehicle::Bus, town, budget).await;
        layout.free(budget).await;
        let mut hops: Vec<Option<f64>> = vec![None; route.points.len() - 1];
        for course in roads.courses(&route.points, false, &mut Tree::new(&roads.turns), budget).await {
            for ([from, to], [start, end]) in course.halts.array_windows().zip(course.distances(&roads).array_windows())
            {
                hops[from.stop] = (to.stop == from.stop + 1).then_some(end - start);
            }
        }
        if let Some(gap) = hops.iter().position(Option::is_none) {
            let [from, to] =
                [gap, gap + 1].map(|stop| format!("{:.0},{:.0}", route.points[stop].x, route.points[stop].y));
            self.warnings.push(format!(
                "{} finds no street from its stop at {from} to that at {to}, so its time there is a guess, and it is not seen there",
                route.title()
            ));
        }
        let mut along = 0.0;
        let stop = |(place, &at): (usize, &DVec2)| {
            if let Some(before) = place.checked_sub(1) {
                along += hops[before].unwrap_or(DETOUR * at.distance(route.points[before]));
            }
            let street = roads.nearest(at, 50.0, |_| true).map(|foot| foot.links()[0].0.street(&roads.graph));
            (Stop { name: street.and_then(|it| it.label.name.as_deref()).unwrap_or_default().into(), at }, along)
        };
        route.points.iter().enumerate().map(stop).collect()
    }

    /// A line that leaves each end so many minutes apart all day, `offset` seconds after the round times.
    fn add_both_ways(&mut self, line: Line, stops: Vec<(Stop, f64)>, every: f64, kmh: f64, offset: i32) {
        let first = self.stops.len() as u32;
        let headway = (60.0 * every).round() as i32;
        let outward: Vec<(u32, f64)> = stops.iter().zip(first..).map(|((_, along), stop)| (stop, *along)).collect();
        self.stops.extend(stops.into_iter().map(|(stop, _)| stop));
        for way in [outward.clone(), outward.into_iter().rev().collect()] {
            let run = |start: i32| -> Vec<Call> {
                let call = |&(stop, along): &(u32, f64)| {
                    let time = start + ((along - way[0].1).abs() * 3.6 / kmh).round() as i32;
                    Call { stop, arrival: time, departure: time, may_board: true, may_alight: true }
                };
                way.iter().map(call).collect()
            };
            let day = |later: i32, end: i32| {
                (later + 3600 * HOURS[0] + offset % headway..later + 3600 * end).step_by(headway as usize)
            };
            let [from, to] = [way[0].0, way[way.len() - 1].0].map(|stop| &self.stops[stop as usize]);
            let headsign = if to.name.is_empty() || to.name == from.name {
                compass(to.at - from.at).into()
            } else {
                to.name.clone()
            };
            let runs = day(0, HOURS[1]).chain(day(DAY, NEXT_MORNING)).map(run).collect();
            self.patterns.push(Pattern { line: line.clone(), headsign, has_sided_stops: false, runs });
        }
    }

    /// Moves the nearest stop, and with it any that faces it across the street. Their times stay.
    fn move_stop(&mut self, mark: &Mark) {
        /// In metres.
        const PICK: f64 = 30.0;
        const TWINS: f64 = 80.0;
        let from = mark.points[0];
        let to = mark.points[1];
        let near = self.stops.iter().filter(|stop| stop.at.distance(from) < PICK);
        let Some(meant) = near.min_by(|a, b| a.at.distance(from).total_cmp(&b.at.distance(from))).cloned() else {
            return self
                .warnings
                .push(format!("no stop is within {PICK} m of {:.0},{:.0}, so none is moved", from.x, from.y));
        };
        let moved = self.stops.iter_mut().filter(|stop| stop.name == meant.name && stop.at.distance(meant.at) < TWINS);
        for stop in moved {
            stop.at += to - meant.at;
        }
    }
}

fn compass(way: DVec2) -> &'static str {
    match way.x.abs() > way.y.abs() {
        true if way.x > 0.0 => "East",
        true => "West",
        false if way.y > 0.0 => "South",
        false => "North",
    }
}
