//! The earliest arrivals by public transport, by RAPTOR: each round rides every line that the round before has reached.

use super::Timetable;

/// The most rides of one journey.
const MOST_RIDES: usize = 8;

/// A timetable, with the walks between its stops.
pub struct Router {
    pub timetable: Timetable,
    /// For each stop: the patterns that can be boarded there, each with the place of that call.
    boardings: Vec<Vec<(u32, u32)>>,
    /// For each stop: those that one can change to, itself among them, each with the seconds that it takes.
    changes: Vec<Vec<(u32, f64)>>,
}

impl Router {
    /// `walks` has for each stop those that are a short walk away, with the seconds to each.
    pub fn new(timetable: Timetable, mut walks: Vec<Vec<(u32, f64)>>) -> Self {
        let mut boardings = vec![Vec::new(); timetable.stops.len()];
        for (pattern, number) in timetable.patterns.iter().zip(0..) {
            let calls = pattern.calls().iter().zip(0..).filter(|(call, _)| call.may_board);
            for (call, place) in calls {
                boardings[call.stop as usize].push((number, place));
            }
        }
        for (walks, stop) in walks.iter_mut().zip(0..) {
            walks.retain(|&(to, _)| to != stop);
            walks.push((stop, 0.0));
        }
        // The agency knows its own stations best.
        for (&[from, to], seconds) in &timetable.transfers {
            walks[from as usize].retain(|&(own, _)| own != to);
            walks[from as usize].extend(seconds.map(|seconds| (to, f64::from(seconds))));
        }
        Self { timetable, boardings, changes: walks }
    }

    /// For each stop, the earliest second at which one can get off there, up to `latest`; or infinity. `ready` has the
    /// second at which each stop is reached on foot.
    pub fn arrivals(&self, mut ready: Vec<f64>, latest: f64) -> Vec<f64> {
        let patterns = &self.timetable.patterns;
        let mut arrivals = vec![f64::INFINITY; ready.len()];
        let mut reached: Vec<u32> = (0..ready.len() as u32).filter(|&stop| ready[stop as usize] < latest).collect();
        let mut first_calls = vec![u32::MAX; patterns.len()];
        for _ in 0..MOST_RIDES {
            for &(pattern, place) in reached.iter().flat_map(|&stop| &self.boardings[stop as usize]) {
                first_calls[pattern as usize] = first_calls[pattern as usize].min(place);
            }
            let mut alighted = Vec::new();
            for (pattern, first) in patterns.iter().zip(&mut first_calls) {
                // The run that is ridden; at first, none.
                let mut run = pattern.runs.len();
                for (place, call) in
                    pattern.calls().iter().enumerate().skip(std::mem::replace(first, u32::MAX) as usize)
                {
                    let stop = call.stop as usize;
                    let arrival = pattern.runs.get(run).map_or(f64::INFINITY, |run| run[place].arrival.into());
                    if call.may_alight && arrival < arrivals[stop] && arrival <= latest {
                        arrivals[stop] = arrival;
                        alighted.push(stop);
                    }
                    let has_left = |run: &Vec<borough_town::feed::Call>| f64::from(run[place].departure) < ready[stop];
                    if call.may_board && run > 0 && !has_left(&pattern.runs[run - 1]) {
                        run = pattern.runs[..run].partition_point(has_left);
                    }
                }
            }
            reached.clear();
            for from in alighted {
                for &(to, seconds) in &self.changes[from] {
                    if arrivals[from] + seconds < ready[to as usize].min(latest) {
                        ready[to as usize] = arrivals[from] + seconds;
                        reached.push(to);
                    }
                }
            }
            if reached.is_empty() {
                break;
            }
        }
        arrivals
    }
}
