//! `daylight`: the sky that each window sees, and what may stand on a site without harming any.

use std::path::{Path, PathBuf};

use borough_core::cli::{Failure, WorldFlags, check_writable, warn, write_whole};
use borough_core::space::work::finish;
use borough_core::space::{Bounds, Region};
use borough_core::study::daylight::{ASSUMED_WINDOWS, Daylight, DaylightSummary, Surroundings, vsc_at};
use borough_core::study::export::json::{point, rounded};
use borough_core::study::export::spreadsheet::as_text;
use borough_core::study::export::{daylight, glb};
use borough_core::study::model::Terrain;
use borough_core::town::daylight::Envelope;
use borough_core::{Area, InputError, Scenario, Town};
use glam::{DVec2, DVec3, Vec3Swizzles};
use serde_json::{Value, json};

use crate::area::AreaFlags;
use crate::export::extension_of;
use crate::points::{self, Point};
use crate::report::Report;

const MOST_POINTS: usize = 1_000_000;

#[derive(clap::Args)]
pub struct Options {
    /// Gives the vertical sky component at each row of a table with the columns x, y, z and bearing_deg
    #[arg(long, value_name = "F.csv", conflicts_with_all = ["district", "envelope"])]
    points: Option<PathBuf>,
    /// Finds the tallest massing on the district that harms no neighbour's window
    #[arg(long, requires = "district")]
    envelope: bool,
    /// Also writes every window as .csv, or a plan of them as .png; or the envelope as .glb
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    place: AreaFlags,
}

pub fn run(options: &Options, flags: &WorldFlags, report: &mut Report<'_>) -> Result<(), Failure> {
    let scenario = flags.scenario()?;
    let formats: &[&str] = match (&options.points, options.envelope) {
        (Some(_), _) => &["csv"],
        (_, true) => &["glb"],
        _ => &["csv", "png"],
    };
    let out = options.out.as_deref().map(|path| extension_of(path, formats).map(|it| (path, it))).transpose()?;
    if let Some((path, _)) = &out {
        check_writable(path)?;
    }
    let mut result = match &options.points {
        Some(path) => at_points(path, &scenario, options.out.as_deref(), flags.threads(0))?,
        None => {
            let area = options.place.mapped_area(std::slice::from_ref(&scenario), flags)?;
            options.place.check_can_be_modelled(&area, "for daylight")?;
            if options.envelope {
                envelope(&scenario, &area, options.out.as_deref(), flags.threads(0))?
            } else {
                at_windows(&scenario, &area, out, flags.threads(0))?
            }
        }
    };
    if scenario.basemap().is_some() && options.points.is_none() {
        result["note"] = ASSUMED_WINDOWS.into();
    }
    if let Some(credit) = scenario.attribution() {
        result["credit"] = credit.into();
    }
    if let Some((path, _)) = &out {
        result["wrote"] = path.to_string_lossy().into();
    }
    Ok(report.print(&result)?)
}

fn at_windows(scenario: &Scenario, area: &Area, out: Option<(&Path, &str)>, threads: usize) -> Result<Value, Failure> {
    let mut town = Town::new(scenario.clone());
    let light = Daylight::beside_today(&mut town, area, threads);
    for warning in &town.warnings(area) {
        warn(warning);
    }
    match out {
        Some((path, "png")) => {
            write_whole(path, |file| file.write_all(&daylight::map(&light, scenario.credit().as_deref()).png()?))?
        }
        Some((path, _)) => write_whole(path, |file| {
            daylight::write_windows(&[(&scenario.title(), &light)], scenario.attribution().as_deref(), file)
        })?,
        None => {}
    }
    Ok(daylight::to_json(&light))
}

fn at_points(path: &Path, scenario: &Scenario, out: Option<&Path>, threads: usize) -> Result<Value, Failure> {
    let points = points::read(path, scenario, [("y", 10_000.0), ("bearing_deg", 360.0)], MOST_POINTS)?;
    let span = Bounds::of(&points.iter().map(|point| point.at).collect::<Vec<DVec2>>()).size().max_element();
    if span > Terrain::WIDEST {
        let cause = format!("its points lie {span:.0} m apart, which is past the limit of {} m", Terrain::WIDEST);
        return Err(InputError::new(cause).within(path.display()).into());
    }
    let on_a_wall = |&Point { at, numbers: [y, bearing], .. }: &Point<2>| {
        (at.extend(y).xzy(), DVec2::from_angle(bearing.to_radians()).rotate(DVec2::NEG_Y))
    };
    let walls: Vec<(DVec3, DVec2)> = points.iter().map(on_a_wall).collect();
    let vscs = vsc_at(&mut Town::new(scenario.clone()), &walls, threads);
    if let Some(path) = out {
        write_whole(path, |file| {
            let mut table = csv::Writer::from_writer(file);
            table.write_record(["id", "x", "y", "z", "bearing_deg", "vsc"])?;
            for (Point { id, at, numbers: [y, bearing] }, &vsc) in points.iter().zip(&vscs) {
                table.serialize((as_text(id), at.x, y, at.y, bearing, rounded(vsc, 2)))?;
            }
            table.flush()
        })?;
    }
    let DaylightSummary { windows, vsc_mean, vsc_27_share } = DaylightSummary::of(vscs.iter().copied());
    let vscs: Vec<f64> = vscs.into_iter().map(|vsc| rounded(vsc, 3)).collect();
    Ok(json!({ "windows": windows, "vsc_mean": vsc_mean, "vsc_27_share": vsc_27_share, "vsc": vscs }))
}

/// In the town as it is today, without what is drawn on it.
fn envelope(scenario: &Scenario, area: &Area, out: Option<&Path>, threads: usize) -> Result<Value, Failure> {
    let mut town = Town::new(scenario.without_its_drawing());
    let site = Region::inside(area.outline());
    let envelope = finish(async |budget| Surroundings::envelope(&mut town, &site, threads, budget).await);
    let columns = envelope.columns();
    let size = envelope.size();
    let at = site.centroid().round();
    let ground = Terrain::of(&mut town, &Area::Disc { centre: at, radius: 1.0 }, false, threads).heights.near(at);
    match out {
        Some(_) if columns.is_empty() => {
            Err(InputError::new("nothing may stand there, so there is no model to write").within("--out"))?
        }
        Some(path) => write_whole(path, |file| {
            glb::write_massing(&columns, at.extend(ground.into()).xzy(), scenario.attribution(), file)
        })?,
        None => {}
    }
    let mut result = json!({
        "volume_m3": size.volume.round() + 0.0,
        "mean_height_m": rounded(size.mean_height, 1),
        "tallest_m": rounded(size.tallest, 1),
        "origin": point(at),
        "origin_y": rounded(ground.into(), 2),
    });
    if size.tallest >= Envelope::TALLEST - 1.0 {
        result["limit"] =
            format!("No window binds a part of the site, where it ends at {} m.", Envelope::TALLEST).into();
    }
    Ok(result)
}
