//! The trips that are under way in the modelled square, kept up as time goes on.

use std::collections::BTreeMap;
use std::sync::Arc;

use borough_study::roads::Link;
use borough_town::feed::DAY;

use super::model::TransportModel;
use super::trip::Trip;

/// Every trip is looked at once in so many calls.
pub(super) const PARTS: usize = 4;
/// The shifts are taken on in so many calls, since finding where one has got to takes time.
const STARTING: usize = 64;

#[derive(Default)]
pub(super) struct Roster {
    /// For each stream, and each of its shifts.
    shifts: [Vec<Option<Shift>>; 2],
    /// By the places of their service and their run.
    runs: BTreeMap<[usize; 2], Arc<Trip>>,
}

struct Shift {
    trip: Arc<Trip>,
    /// The link that it is due on, up to a second. Most looks need not read the trip.
    link: Link,
    until: f64,
}

impl Roster {
    /// Of one of the [`PARTS`] of the trips at a second, those that are due on a link which is wanted.
    pub(super) fn due(
        &mut self,
        model: &TransportModel,
        second: f64,
        part: usize,
        is_wanted: impl Fn(Link) -> bool,
    ) -> Vec<Arc<Trip>> {
        let mut due = Vec::new();
        if part == 0 {
            self.follow_the_timetable(model, second);
            let is_due = |trip: &&Arc<Trip>| is_wanted(trip.links[trip.link_at(trip.due_at(second)).0]);
            due.extend(self.runs.values().filter(is_due).cloned());
        }
        for (stream, shifts) in model.streams.iter().zip(&mut self.shifts) {
            shifts.resize_with(stream.shifts().min(shifts.len() + stream.shifts().div_ceil(STARTING)), || None);
            for (number, shift) in shifts.iter_mut().enumerate().skip(part).step_by(PARTS) {
                if shift.as_ref().is_none_or(|shift| shift.until <= second) {
                    let trip = match shift.take().map(|shift| shift.trip) {
                        Some(trip) if second < trip.seconds().end => Some(trip),
                        earlier => stream.trip_at(number, second, earlier.as_deref()).map(Arc::new),
                    };
                    *shift = trip.map(|trip| Shift::of(trip, second));
                }
                due.extend(shift.iter().filter(|shift| is_wanted(shift.link)).map(|shift| shift.trip.clone()));
            }
        }
        due
    }

    fn follow_the_timetable(&mut self, model: &TransportModel, second: f64) {
        let midnight = second - second.rem_euclid(DAY.into());
        self.runs.retain(|_, trip| trip.seconds().contains(&second));
        for (place, service) in model.services.iter().enumerate() {
            for run in service.runs_at(second - midnight) {
                self.runs.entry([place, run]).or_insert_with(|| service.trip(place, run, midnight).into());
            }
        }
    }
}

impl Shift {
    fn of(trip: Arc<Trip>, second: f64) -> Self {
        let [_, to] = trip.stage_at(second);
        Self { link: trip.links[trip.link_at(to.metres).0], until: to.second, trip }
    }
}
