//! `travel`: the minutes between every two of some points.

mod points;

use std::path::PathBuf;

use borough_core::cli::{Failure, WorldFlags, warn};
use borough_core::space::work;
use borough_core::study::export::json::rounded;
use borough_core::study::measure::Travel;
use borough_core::study::sweep::as_text;
use borough_core::{Bounds, InputError, Town};
use glam::DVec2;
use serde_json::json;

use crate::progress::Progress;
use crate::report::Report;

/// The most metres between two points in a generated town, all of which has to be planned.
const WIDEST: f64 = 20_000.0;
/// Rows that are worked out before they are written. All of them would not fit into memory.
const BATCH: usize = 64;

#[derive(clap::Args)]
pub struct Options {
    /// A CSV file with the columns id, and lat, lon or x, z
    #[arg(long, value_name = "F.csv")]
    points: PathBuf,
    /// How to travel
    #[arg(long, value_name = "MODE", default_value = "walk", value_parser = ["walk"], ignore_case = true)]
    mode: String,
}

pub fn run(options: &Options, flags: &WorldFlags, report: &mut Report<'_>) -> Result<(), Failure> {
    let (mut town, threads) = (Town::new(flags.scenario()?), flags.threads(0));
    let points = points::read(&options.points, town.scenario())?;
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
    let travel = Travel::between(&mut town, &places, threads);
    let astray: Vec<&str> =
        (0..points.len()).filter(|&it| !travel.is_near_a_way(it)).map(|it| &*points[it].id).collect();
    if let Some(first) = astray.first() {
        warn(&format!(
            "points that are over 1 km from any way, and so have no times: {} (the first is `{first}`)",
            astray.len()
        ));
    }
    let (ids, credit): (Vec<&str>, _) =
        (points.iter().map(|point| &*point.id).collect(), town.scenario().attribution());
    match report.is_json {
        true => write!(
            report.out,
            r#"{{"mode":{},"ids":{},"credit":{},"minutes":["#,
            json!(options.mode.to_lowercase()),
            json!(ids),
            json!(credit)
        )?,
        false => {
            writeln!(report.out, "{}", ids.iter().fold("minutes".to_owned(), |line, id| line + "\t" + &as_text(id)))?
        }
    }
    let (progress, rows) = (Progress::new("routing", points.len() as f64), (0..points.len()).collect::<Vec<usize>>());
    for batch in rows.chunks(BATCH) {
        for (&from, minutes) in batch.iter().zip(work::map(batch, threads, |&from| travel.minutes_from(from))) {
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
