//! From the rows of `stop_times.txt` to a run's calls.

use borough_space::document::InputError;
use glam::DVec2;

use super::table::Cell;
use crate::feed::Call;

/// One row. Its stop is a place among all of the feed's.
pub(super) struct StopTime {
    pub(super) sequence: u32,
    pub(super) call: Call,
    pub(super) is_timed: bool,
}

/// `H:MM:SS`, which may pass 24 hours. A spreadsheet may have dropped the seconds.
pub(super) fn time_in(cell: Cell<'_>) -> Result<Option<i32>, InputError> {
    cell.read("a time such as 08:15:00", |text| {
        let mut parts = text.split(':').map(|part| part.parse::<u16>().ok().map(i32::from));
        let hours = parts.next()??;
        let minutes = parts.next()??;
        let seconds = parts.next().unwrap_or(Some(0))?;
        (minutes < 60 && seconds <= 60 && parts.next().is_none()).then_some(3600 * hours + 60 * minutes + seconds)
    })
}

/// In order, with a time for each. Those that have none get theirs by the distance from stop to stop.
pub(super) fn in_order(mut rows: Vec<StopTime>, place: impl Fn(u32) -> Option<DVec2>) -> Vec<Call> {
    rows.sort_by_key(|row| row.sequence);
    let timed: Vec<usize> = (0..rows.len()).filter(|&row| rows[row].is_timed).collect();
    let (Some(&first), Some(&last)) = (timed.first(), timed.last()) else { return Vec::new() };
    let mut calls: Vec<Call> = rows.into_iter().map(|row| row.call).collect();
    for &[from, to] in timed.array_windows().filter(|[from, to]| to - from > 1) {
        let hop = |[a, b]: &[Call; 2]| place(a.stop).zip(place(b.stop)).map_or(1.0, |(a, b)| a.distance(b).max(1.0));
        let hops: Vec<f64> = calls[from..=to].array_windows().map(hop).collect();
        let start = calls[from].departure;
        let seconds = f64::from(calls[to].arrival - calls[from].departure);
        let whole = hops.iter().sum::<f64>();
        let mut covered = 0.0;
        for (call, hop) in calls[from + 1..to].iter_mut().zip(hops) {
            covered += hop;
            call.arrival = start + (seconds * covered / whole).round() as i32;
            call.departure = call.arrival;
        }
    }
    let mut latest = i32::MIN;
    for call in &mut calls[first..=last] {
        // Some agencies start again from 00:00 at midnight, and some let a time go back by rounding.
        for time in [&mut call.arrival, &mut call.departure] {
            let has_wrapped = time.saturating_add(crate::feed::DAY / 2) < latest;
            latest = latest.max(*time + if has_wrapped { crate::feed::DAY } else { 0 });
            *time = latest;
        }
    }
    calls[first..=last].to_vec()
}
