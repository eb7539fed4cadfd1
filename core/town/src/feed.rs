//! An agency's timetable, as far as it touches a town. Times are seconds from the start of a day, and may pass 24 hours.

use std::collections::BTreeMap;

use borough_space::document::InputError;
use chrono::Datelike;
pub use chrono::NaiveDate as Date;
use glam::DVec2;

/// Seconds.
pub const DAY: i32 = 86_400;
/// So many days from a feed's first are looked at, since some calendars run to the year 9999.
const LONGEST_CALENDAR: usize = 800;

#[derive(Debug, Default)]
pub struct Feed {
    /// The paths that it was read from.
    pub files: Vec<String>,
    pub stops: Vec<Stop>,
    pub lines: Vec<Line>,
    pub runs: Vec<Run>,
    pub calendars: Vec<Calendar>,
    /// From one stop to another, the seconds that a change takes; or `None` where it is forbidden.
    pub transfers: BTreeMap<[u32; 2], Option<i32>>,
}

#[derive(Clone, Debug)]
pub struct Stop {
    pub name: String,
    /// As (x, z).
    pub at: DVec2,
}

/// What passengers know by one number.
#[derive(Clone, Debug)]
pub struct Line {
    pub name: String,
    pub kind: LineKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    Bus,
    Tram,
    /// A train, a ferry or a cable car. It is counted, and not seen.
    Other,
}

impl LineKind {
    /// Those that run on streets, and that a planner can draw.
    pub const ON_STREETS: [Self; 2] = [Self::Bus, Self::Tram];

    pub fn name(self) -> &'static str {
        match self {
            Self::Bus => "bus",
            Self::Tram => "tram",
            Self::Other => "other",
        }
    }
}

/// One journey of one vehicle, which GTFS calls a trip.
#[derive(Debug)]
pub struct Run {
    pub line: u32,
    pub calendar: u32,
    /// Where it says that it goes.
    pub headsign: String,
    /// At least two, in order.
    pub calls: Vec<Call>,
}

#[derive(Clone, Copy, Debug)]
pub struct Call {
    pub stop: u32,
    pub arrival: i32,
    pub departure: i32,
    pub may_board: bool,
    pub may_alight: bool,
}

/// The days on which some runs are made.
#[derive(Debug, Default)]
pub struct Calendar {
    /// The first and the last day, and the days of the week from Monday on.
    pub regular: Option<([Date; 2], [bool; 7])>,
    /// Days that are added, or else taken out.
    pub exceptions: BTreeMap<Date, bool>,
}

impl Calendar {
    pub fn has(&self, day: Date) -> bool {
        self.exceptions.get(&day).copied().unwrap_or_else(|| self.has_regularly(day))
    }

    fn has_regularly(&self, day: Date) -> bool {
        let weekday = day.weekday().num_days_from_monday() as usize;
        self.regular.is_some_and(|([first, last], weekdays)| (first..=last).contains(&day) && weekdays[weekday])
    }

    /// Days among which are its first and its last.
    pub(crate) fn bounding_days(&self) -> impl Iterator<Item = Date> {
        let added = self.exceptions.iter().filter(|(_, is_added)| **is_added).map(|(day, _)| *day);
        self.regular.iter().flat_map(|(ends, _)| *ends).chain(added)
    }
}

impl Feed {
    /// The day that was asked for, if anything runs on it. Without one, the ordinary weekday on which most does.
    pub fn day(&self, asked: Option<Date>) -> Result<Date, InputError> {
        let mut runs = vec![0; self.calendars.len()];
        for run in &self.runs {
            runs[run.calendar as usize] += 1;
        }
        let used = || self.calendars.iter().zip(&runs).filter(|(_, runs)| **runs > 0);
        let runs_on = |day: Date| used().filter(|(it, _)| it.has(day)).map(|(_, runs)| runs).sum::<usize>();
        let days = || used().flat_map(|(calendar, _)| calendar.bounding_days());
        let refusal = |cause: String| InputError::new(cause).within(self.files.join(", "));
        let never = || refusal("its calendars have no day on which anything runs in this town".into());
        let (first, last) = days().min().zip(days().max()).ok_or_else(never)?;
        if let Some(day) = asked {
            let cause = format!("nothing runs in this town on {}; it covers {first} to {last}", in_words(day));
            return if runs_on(day) > 0 { Ok(day) } else { Err(refusal(cause)) };
        }
        // A holiday or a match day has more or fewer runs than the regular calendars give.
        let regular_runs_on =
            |day: Date| used().filter(|(it, _)| it.has_regularly(day)).map(|(_, runs)| runs).sum::<usize>();
        let rank = |day: &Date| {
            let is_a_weekday = day.weekday().num_days_from_monday() < 5;
            (is_a_weekday, runs_on(*day) == regular_runs_on(*day), runs_on(*day), std::cmp::Reverse(*day))
        };
        let candidates = first.iter_days().take(LONGEST_CALENDAR).take_while(|day| *day <= last);
        candidates.filter(|&day| runs_on(day) > 0).max_by_key(rank).ok_or_else(never)
    }
}

/// As in "Tuesday 2023-06-13".
pub fn in_words(day: Date) -> String {
    const NAMES: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
    format!("{} {day}", NAMES[day.weekday().num_days_from_monday() as usize])
}

/// Reads `YYYY-MM-DD`.
pub fn parse_date(text: &str) -> Result<Date, String> {
    text.trim().parse().map_err(|_| format!("`{text}` is no date; write it as 2023-06-13"))
}
