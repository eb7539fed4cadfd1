//! `export`: an area as a file for other tools.

mod minecraft;
pub mod npy;
mod schematic;

use std::path::{Path, PathBuf};

use borough_core::cli::{Failure, WorldFlags, check_writable, parse_number, warn, write_whole};
use borough_core::study::export::plan::{Drawing, Theme};
use borough_core::study::export::{Globe, Grid, cad, cityjson, geojson, geopackage, glb, graphml};
use borough_core::{Area, Atlas, InputError, Network, Study};
use serde_json::json;

use crate::area::{AreaFlags, DEFAULT_RADIUS};
use crate::out_crs::OutCrs;
use crate::report::Report;

/// The most metres across an area whose blocks are written.
const WIDEST_IN_BLOCKS: f64 = 1024.0;
/// The EPSG code of longitudes and latitudes.
pub const WGS84: u16 = 4326;
/// The formats that lie in a grid.
const IN_A_GRID: [&str; 3] = ["gpkg", "city.json", "dxf"];

#[derive(clap::Args)]
pub struct Options {
    /// The file to write; its extension picks the format: .geojson, .gpkg, .graphml, .svg, .glb, .city.json, .dxf, .schem or .npy
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Where on Earth the world's origin lies, in degrees [default: the scenario's own place, or 0,0]
    #[arg(long, value_name = "LAT,LON", allow_hyphen_values = true, value_parser = parse_origin)]
    origin: Option<[f64; 2]>,
    /// Adds the trees to a .glb or a .dxf
    #[arg(long)]
    trees: bool,
    #[command(flatten)]
    out_crs: OutCrs,
    #[command(flatten)]
    place: AreaFlags,
}

fn parse_origin(text: &str) -> Result<[f64; 2], String> {
    let (latitude, longitude) = text.split_once(',').ok_or("expected LAT,LON")?;
    Ok([parse_number(latitude, -85.0..=85.0)?, parse_number(longitude, -180.0..=180.0)?])
}

/// Which of the `known` extensions a file has, in any letter case.
pub fn extension_of(path: &Path, known: &[&'static str]) -> Result<&'static str, InputError> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let own = known.iter().find(|known| name.ends_with(&format!(".{known}")));
    own.copied().ok_or_else(|| {
        let (last, others) = known.split_last().unwrap_or((&"", &[]));
        InputError::new(format!("the name must end in .{} or .{last}", others.join(", ."))).within(path.display())
    })
}

/// What a format holds, which decides its limits.
#[derive(Clone, Copy, PartialEq)]
enum Contents {
    /// Features in degrees.
    Map,
    Drawing,
    /// Solids of true size.
    Model,
    /// Those of a square, which by default reaches so many metres each way.
    Blocks(f64),
}

/// All that a format may write from.
struct Job<'a> {
    path: &'a Path,
    atlas: Atlas,
    area: Area,
    globe: Globe,
    /// Of a format that may lie in one, if one is named.
    grid: Option<Grid>,
    has_a_place: bool,
    has_trees: bool,
    threads: usize,
    flags: &'a WorldFlags,
}

type Writer = fn(&mut Job<'_>) -> Result<(), Failure>;

/// The one table of formats, by extension.
const FORMATS: [(&str, Contents, Writer); 9] = [
    ("geojson", Contents::Map, |job| {
        write_whole(job.path, |file| geojson::write(&mut job.atlas, &job.area, &job.globe, job.threads, file))
    }),
    ("gpkg", Contents::Map, |job| {
        let grid = job.grid.take().map_or_else(|| Grid::new(WGS84, &job.globe, job.area.bounds()), Ok)?;
        write_whole(job.path, |file| geopackage::write(&mut job.atlas, &job.area, &grid, job.threads, file))
    }),
    ("graphml", Contents::Map, |job| {
        let network = Network::of(&mut job.atlas, &job.area);
        let credit = job.atlas.scenario().attribution();
        write_whole(job.path, |file| graphml::write(&network, &job.globe, credit.as_deref(), file))
    }),
    ("svg", Contents::Drawing, draw),
    ("glb", Contents::Model, |job| {
        let centre = job.flags.centre();
        write_whole(job.path, |file| glb::write(&mut job.atlas, &job.area, centre, job.has_trees, job.threads, file))
    }),
    ("city.json", Contents::Model, |job| {
        let utm = || job.has_a_place.then(|| Grid::new(Grid::utm_zone(&job.globe), &job.globe, job.area.bounds()));
        let grid = job.grid.take().map(|grid| grid.in_lengths("CityJSON")).or_else(utm).transpose()?;
        write_whole(job.path, |file| cityjson::write(&mut job.atlas, &job.area, grid.as_ref(), job.threads, file))
    }),
    ("dxf", Contents::Model, |job| {
        let grid = job.grid.take().map(|grid| grid.in_lengths("DXF")).transpose()?;
        write_whole(job.path, |file| {
            cad::write(&mut job.atlas, &job.area, grid.as_ref(), job.has_trees, job.threads, file)
        })
    }),
    ("schem", Contents::Blocks(128.0), |job| {
        write_whole(job.path, |file| schematic::write(&mut job.atlas, &job.area, file))
    }),
    ("npy", Contents::Blocks(64.0), |job| npy::save_blocks(job.path, &mut job.atlas, &job.area)),
];

fn draw(job: &mut Job<'_>) -> Result<(), Failure> {
    write_whole(job.path, |file| {
        let study = Study::of(&mut job.atlas, &job.area);
        for warning in &study.warnings {
            warn(warning);
        }
        let source = job.flags.scenario_file().or(job.flags.world()).and_then(|path| path.file_stem());
        let title = study
            .scenario
            .name()
            .or(source.map(|name| name.to_string_lossy().into_owned()))
            .unwrap_or_else(|| study.scenario.title());
        let shown = study.scenario.known_ground().and_then(|known| job.area.within(known)).unwrap_or(job.area.clone());
        let drawing = Drawing::new(&study, &mut job.atlas, shown.bounds(), None)?;
        writeln!(file, "{}", drawing.svg(&title, Theme::Uses).into_string())
    })
}

pub fn run(options: &Options, flags: &WorldFlags, report: &mut Report<'_>) -> Result<(), Failure> {
    let path = &options.out;
    let place = &options.place;
    let mut atlas = flags.setup()?.atlas();
    let globe = Globe::of(atlas.scenario(), options.origin, warn)?;
    let extension = extension_of(path, &FORMATS.map(|(extension, ..)| extension))?;
    let (_, contents, write) = FORMATS.into_iter().find(|row| row.0 == extension).expect("it was chosen from them");
    let usual_radius = if let Contents::Blocks(radius) = contents { radius } else { DEFAULT_RADIUS };
    let mut area = place.area(std::slice::from_ref(atlas.scenario()), flags, usual_radius)?;
    let purpose = format!("for .{extension}");
    match contents {
        Contents::Map => globe.check_holds(area.bounds(), warn)?,
        Contents::Drawing => {}
        Contents::Model => place.check_can_be_modelled(&area, &purpose)?,
        Contents::Blocks(_) => {
            // Blocks are counted in a square, which need not hold the corners of a megachunk's disc.
            if let (Area::Disc { radius, .. }, None) = (&mut area, &place.district) {
                *radius = flags.radius(WIDEST_IN_BLOCKS / 2.0, &purpose)?.unwrap_or(usual_radius);
            }
            place.check_width(&area, WIDEST_IN_BLOCKS, &purpose)?;
        }
    }
    // Blocks are the world as it is played. All else holds only what was mapped or drawn.
    if let Some(known) = atlas.scenario().known_ground().filter(|_| matches!(contents, Contents::Map | Contents::Model))
    {
        area = area.within(known).unwrap_or(area);
    }
    check_writable(path)?;
    if options.trees && !["glb", "dxf"].contains(&extension) {
        warn("--trees changes only a .glb or a .dxf");
    }
    let has_a_place = options.origin.or(atlas.scenario().origin()).is_some();
    let grid = match IN_A_GRID.contains(&extension) {
        true => options.out_crs.grid(atlas.scenario(), &globe, has_a_place, area.bounds())?,
        false if options.out_crs.is_given() => {
            return Err(InputError::new("it applies only to .gpkg, .city.json and .dxf").within("--out-crs").into());
        }
        false => None,
    };
    // A drawing's study has its own.
    if contents != Contents::Drawing {
        for warning in &atlas.warnings(&area) {
            warn(warning);
        }
    }
    write(&mut Job {
        path,
        atlas,
        area,
        globe,
        grid,
        has_a_place,
        has_trees: options.trees,
        threads: flags.threads(0),
        flags,
    })?;
    Ok(report.print(&json!({ "wrote": path.to_string_lossy() }))?)
}
