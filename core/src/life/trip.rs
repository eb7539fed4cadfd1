//! Which streets one vehicle takes, and when it is due where. That follows from the town alone, whoever looks on.

use std::ops::Range;

use borough_space::lerp;
use borough_study::roads::Link;
use glam::DVec2;

use super::Figurine;

pub(super) struct Trip {
    pub(super) id: u64,
    pub(super) figurine: Figurine,
    /// It is made in those hours that are busier than this, from 0 to 1.
    pub(super) threshold: f64,
    /// Beside the usual speed.
    pub(super) pace: f64,
    pub(super) links: Vec<Link>,
    /// The metres along it at which each link starts, and then its length.
    pub(super) starts: Vec<f64>,
    /// At least two, in order. Between them it goes evenly.
    pub(super) schedule: Vec<Due>,
    /// Of a bus or a tram: the place of its service, and its stops.
    pub(super) service: Option<usize>,
    pub(super) halts: Vec<Halt>,
}

/// A second, and the metres along a trip at which its vehicle is to be then.
#[derive(Clone, Copy)]
pub(super) struct Due {
    pub(super) second: f64,
    pub(super) metres: f64,
}

pub(super) struct Halt {
    /// The place of its link.
    pub(super) link: usize,
    /// The middle of the street there.
    pub(super) at: DVec2,
    pub(super) departure: Due,
}

impl Trip {
    /// The seconds in which it is made.
    pub(super) fn seconds(&self) -> Range<f64> {
        self.schedule[0].second..self.schedule[self.schedule.len() - 1].second
    }

    /// The metres along it that are driven.
    pub(super) fn driven(&self) -> Range<f64> {
        self.schedule[0].metres..self.schedule[self.schedule.len() - 1].metres
    }

    /// The part of its schedule that holds a second, or else is nearest to it.
    pub(super) fn stage_at(&self, second: f64) -> [Due; 2] {
        let next = self.schedule.partition_point(|due| due.second <= second).clamp(1, self.schedule.len() - 1);
        [self.schedule[next - 1], self.schedule[next]]
    }

    /// The metres along it at which its vehicle is to be.
    pub(super) fn due_at(&self, second: f64) -> f64 {
        let [from, to] = self.stage_at(second);
        lerp(from.metres, to.metres, ((second - from.second) / (to.second - from.second).max(1e-9)).clamp(0.0, 1.0))
    }

    /// Whether a vehicle that has come so many metres should have been farther by a second.
    pub(super) fn is_overdue(&self, metres: f64, second: f64) -> bool {
        second > self.seconds().start && metres < self.due_at(second)
    }

    /// The place of the link that holds a distance along it, and the share of that link which lies before.
    pub(super) fn link_at(&self, metres: f64) -> (usize, f64) {
        let place = self.starts.partition_point(|&start| start < metres).clamp(1, self.links.len()) - 1;
        (place, (metres - self.starts[place]) / (self.starts[place + 1] - self.starts[place]).max(1e-9))
    }

    /// Whether a bus or a tram that has come so many metres has its last stop behind it.
    pub(super) fn is_out_of_service_at(&self, metres: f64) -> bool {
        /// In metres. It has then pulled away.
        const BEYOND: f64 = 15.0;
        self.halts.last().is_some_and(|last| metres > last.departure.metres + BEYOND)
    }
}
