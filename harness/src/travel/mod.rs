//! `travel`: the minutes between every two of some points.

use std::path::PathBuf;

use borough_core::cli::{Failure, WorldFlags, note, warn};
use borough_core::space::work;
use borough_core::study::export::json::rounded;
use borough_core::study::export::spreadsheet::as_text;
use borough_core::study::measure::{Travel, TravelMode};
use borough_core::town::feed::{Date, parse_date};
use borough_core::town::scenario::Transit;
use borough_core::{Bounds, InputError, Scenario, Town};
use glam::DVec2;
use serde_json::json;

use crate::points;
use crate::progress::Progress;
use crate::report::Report;

/// The most metres between two points in a generated town, all of which has to be planned.
const WIDEST: f64 = 20_000.0;
/// Rows that are worked out before they are written. All of them would not fit into memory.
const BATCH: usize = 256;

#[derive(clap::Args)]
pub struct Options {
    /// A CSV file with the columns id, and lat, lon or x, z
    #[arg(long, value_name = "F.csv")]
    points: PathBuf,
    /// How to travel: walk, cycle, car or transit
    #[arg(long, value_name = "MODE", default_value = "walk", value_parser = parse_mode)]
    mode: TravelMode,
    /// When to set out by transit, in the feed's local time, as 2023-06-13T08:00 or 08:00 [default: 08:00 on the timetable's day]
    #[arg(long, value_name = "WHEN", value_parser = Departure::parse)]
    depart: Option<Departure>,
}

#[derive(Clone, Copy)]
struct Departure {
    day: Option<Date>,
    /// From the start of the day.
    second: f64,
}

impl Departure {
    const USUAL: Self = Self { day: None, second: 8.0 * 3600.0 };

    fn parse(text: &str) -> Result<Self, String> {
        let (day, time) = match text.trim().split_once(['T', 't', ' ']) {
            Some((day, time)) => (Some(day), time),
            None if text.contains(':') => (None, text.trim()),
            None => (Some(text), "08:00"),
        };
        let parts: Option<Vec<u8>> = time.split(':').map(|part| part.parse().ok()).collect();
        let (hours, minutes, seconds) = match parts.as_deref() {
            Some(&[hours @ ..24, minutes @ ..60]) => (hours, minutes, 0),
            Some(&[hours @ ..24, minutes @ ..60, seconds @ ..60]) => (hours, minutes, seconds),
            _ => return Err("expected a local time, such as 2023-06-13T08:00 or 08:00".into()),
        };
        let second = 3600.0 * f64::from(hours) + 60.0 * f64::from(minutes) + f64::from(seconds);
        Ok(Self { day: day.map(parse_date).transpose()?, second })
    }
}

fn parse_mode(name: &str) -> Result<TravelMode, InputError> {
    borough_core::space::document::choose("mode", name, TravelMode::ALL.map(|mode| (mode.name(), mode)))
}

/// With its timetable on the day of the departure.
fn scenario_of(options: &Options, flags: &WorldFlags) -> Result<Scenario, InputError> {
    let scenario = flags.scenario()?;
    if options.mode != TravelMode::Transit {
        if options.depart.is_some() {
            warn("--depart changes only `--mode transit`; the other modes meet no waiting and no congestion")
        }
        return Ok(scenario);
    }
    let Some(transit) = scenario.transit().cloned() else { return Ok(scenario) };
    let transit = match options.depart.and_then(|departure| departure.day) {
        Some(day) => Transit::on(transit.feed, Some(day))?,
        None => transit,
    };
    if !transit.is_day_chosen {
        note(&transit.day_in_words());
    }
    Ok(scenario.with_transit(Some(transit)))
}

pub fn run(options: &Options, flags: &WorldFlags, report: &mut Report<'_>) -> Result<(), Failure> {
    let mut town = Town::new(scenario_of(options, flags)?);
    let threads = flags.threads(0);
    let points = points::read(&options.points, town.scenario(), [], Travel::MOST_POINTS)?;
    let places: Vec<DVec2> = points.iter().map(|point| point.at).collect();
    let refused = |cause: &str| Err(InputError::new(cause).within(options.points.display()).into());
    match town.scenario().basemap().map(|map| map.location.mapped_bounds()) {
        Some(map) if !places.iter().any(|&at| map.contains(at)) => {
            return refused("no point lies on the map; are the columns the right way round?");
        }
        None if Bounds::of(&places).size().max_element() > WIDEST => {
            return refused("in a generated town, the points may lie at most 20 km apart");
        }
        _ => {}
    }
    let travel = Travel::between(&mut town, &places, options.mode, threads);
    if let Some(timetable) = travel.timetable() {
        for warning in &timetable.warnings {
            warn(warning);
        }
        if timetable.patterns.is_empty() {
            let cause = "there is no timetable here; give a GTFS feed with --transit, or draw a [[route]]";
            return Err(InputError::new(cause).within("--mode transit").into());
        }
    }
    let departure = options.depart.unwrap_or(Departure::USUAL).second;
    let astray: Vec<&str> =
        (0..points.len()).filter(|&it| !travel.is_near_a_way(it)).map(|it| &*points[it].id).collect();
    if let Some(first) = astray.first() {
        warn(&format!(
            "points that are over 1 km from any way, and so have no times: {} (the first is `{first}`)",
            astray.len()
        ));
    }
    let ids: Vec<&str> = points.iter().map(|point| &*point.id).collect();
    let credit = town.scenario().attribution();
    if report.is_json {
        write!(
            report.out,
            r#"{{"mode":{},"ids":{},"credit":{},"minutes":["#,
            json!(options.mode.name()),
            json!(ids),
            json!(credit)
        )?
    } else {
        writeln!(report.out, "{}", ids.iter().fold("minutes".to_owned(), |line, id| line + "\t" + &as_text(id)))?
    }
    let progress = Progress::new("routing", points.len() as f64);
    let rows = (0..points.len()).collect::<Vec<usize>>();
    for batch in rows.chunks(BATCH) {
        let shares = batch.chunks(batch.len().div_ceil(threads.max(1)));
        let found = work::map(shares.collect::<Vec<_>>(), threads, |origins| travel.minutes_from(origins, departure));
        for (&from, minutes) in batch.iter().zip(found.into_iter().flatten()) {
            let minutes: Vec<Option<f64>> =
                minutes.into_iter().map(|it| it.map(|minutes| rounded(minutes, 2))).collect();
            if report.is_json {
                write!(report.out, "{}{}", if from == 0 { "" } else { "," }, json!(minutes))?;
            } else {
                let cells = minutes.iter().map(|it| it.map_or("no way".into(), |minutes| minutes.to_string()));
                writeln!(report.out, "{}", cells.fold(as_text(ids[from]), |line, cell| line + "\t" + &cell))?;
            }
        }
        progress.add(batch.len() as f64);
    }
    match (report.is_json, credit) {
        (true, _) => writeln!(report.out, "]}}")?,
        (false, Some(credit)) => writeln!(report.out, "Map data {credit}")?,
        (false, None) => {}
    }
    Ok(())
}
