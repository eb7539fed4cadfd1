//! The flags that bring a timetable.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use borough_space::Bounds;
use borough_space::document::InputError;
use borough_town::feed::{Date, Feed, parse_date};
use borough_town::import::read_feeds;
use borough_town::scenario::{Scenario, Transit};
use glam::DVec2;

use super::files::protect;
use super::warn_once;

/// In a generated town that has a place on Earth, the stops within so many metres of the origin count.
const GENERATED_REACH: f64 = 10_000.0;

/// What has been read, by its files and the town that it was read for.
type Opened = Vec<((Vec<PathBuf>, [f64; 2], Bounds), Arc<Feed>)>;

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Public transport")]
pub(super) struct TransitFlags {
    /// A GTFS timetable, as a zip file or a folder; repeatable
    #[arg(long, global = true, value_name = "FILE")]
    transit: Vec<PathBuf>,
    /// The day of it [default: its busiest ordinary weekday]
    #[arg(long, global = true, value_name = "YYYY-MM-DD", value_parser = parse_date)]
    transit_date: Option<Date>,
    /// A program asks for its scenario many times, and a feed is read once.
    #[arg(skip)]
    opened: Arc<Mutex<Opened>>,
}

impl TransitFlags {
    /// Gives a scenario the timetable that the flags name, or else the one that its `file` does.
    pub(super) fn add_to(
        &self,
        scenario: Scenario,
        named: &[String],
        date: Option<Date>,
        file: Option<&Path>,
    ) -> Result<Scenario, InputError> {
        let beside = named.iter().map(|name| file.unwrap_or(Path::new("")).with_file_name("").join(name));
        let paths: Vec<PathBuf> = if self.transit.is_empty() { beside.collect() } else { self.transit.clone() };
        let date = self.transit_date.or(date);
        if paths.is_empty() {
            let refusal = InputError::new("a day of a timetable needs that timetable; give --transit too");
            return if date.is_some() { Err(refusal) } else { Ok(scenario) };
        }
        let nowhere = || InputError::new("a timetable needs a town with a place on Earth; give --basemap too");
        let origin = scenario.origin().ok_or_else(|| nowhere().within(paths[0].display()))?;
        let generated = Bounds::around(DVec2::ZERO, GENERATED_REACH);
        let key = (paths, origin, scenario.basemap().map_or(generated, |town| town.location.mapped_bounds()));
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        let feed = match opened.iter().find(|(known, _)| *known == key) {
            Some((_, feed)) => feed.clone(),
            None => {
                for path in &key.0 {
                    protect(path);
                }
                let (feed, warnings) = read_feeds(&key.0, key.1, key.2)?;
                for warning in &warnings {
                    warn_once(warning);
                }
                let feed = Arc::new(feed);
                opened.push((key, feed.clone()));
                feed
            }
        };
        Ok(scenario.with_transit(Some(Transit::on(feed, date)?)))
    }

    pub(super) fn words(&self) -> impl Iterator<Item = String> {
        let files = self.transit.iter().map(|path| format!("--transit={}", path.display()));
        files.chain(self.transit_date.map(|date| format!("--transit-date={date}")))
    }
}
