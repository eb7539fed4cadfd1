//! `publish`: scenarios as a static site, for people who have only a link.

mod page;

use std::path::{Path, PathBuf};

use borough_core::cli::{Failure, WorldFlags, cannot_write, note, warn_once, write_whole};
use borough_core::study::page::viewpoints::{self, Viewpoint};
use borough_core::town::scenario::Linked;
use borough_core::{Atlas, InputError, Scenario, Study, printable};
use page::Page;
use serde_json::{Value, json};

use crate::area::AreaFlags;
use crate::report::Report;

/// What a site needs of all that `scripts/web` makes.
const GAME: [&str; 4] = ["borough.js", "borough.gzip", "loading.js", "licences.txt"];
const BASEMAP: &str = "town.basemap";
const PAGE: &str = "index.html";

#[derive(clap::Args)]
pub struct Options {
    /// Scenario files, presets or saved worlds. The first is today, and the others are compared with it
    #[arg(value_name = "SCENARIO", required = true, num_args = 1..=8)]
    scenarios: Vec<String>,
    /// The folder to write: a new one, an empty one, or a site that was published before
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Of the page [default: the scenarios' names]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The web build that `scripts/web` makes [default: `site`, beside this program or beside its folder]
    #[arg(long, value_name = "DIR")]
    web: Option<PathBuf>,
    #[command(flatten)]
    place: AreaFlags,
}

pub fn run(options: &Options, flags: &WorldFlags, report: &mut Report<'_>) -> Result<(), Failure> {
    if flags.names_a_world() {
        return Err(InputError::new("name the scenarios after `publish`, without --scenario or --world").into());
    }
    let scenarios: Vec<Scenario> =
        options.scenarios.iter().map(|name| flags.scenario_named(name)).collect::<Result<_, _>>()?;
    if let Some((_, name)) =
        scenarios.iter().zip(&options.scenarios).find(|(it, _)| it.basemap() != scenarios[0].basemap())
    {
        return Err(InputError::new("the scenarios of one site must all have the same basemap, or none")
            .within(name)
            .into());
    }
    let area = options.place.mapped_area(&scenarios, flags)?;
    check_can_be_replaced(&options.out)?;
    let mut files = game(options.web.as_deref())?;

    let mut atlases: Vec<Atlas> = scenarios.iter().cloned().map(Atlas::new).collect();
    let studies: Vec<Study> = atlases.iter_mut().map(|atlas| Study::of(atlas, &area)).collect();
    for warning in studies.iter().flat_map(|study| &study.warnings) {
        warn_once(warning);
    }
    let mut tour = viewpoints::of(&studies.iter().collect::<Vec<&Study>>());
    // It opens on the whole.
    tour.rotate_right(1);
    let name = |(scenario, given): (&Scenario, &String)| {
        scenario
            .name()
            .unwrap_or_else(|| printable(&Path::new(given).file_stem().unwrap_or_default().to_string_lossy()))
    };
    let names: Vec<String> = scenarios.iter().zip(&options.scenarios).map(name).collect();
    let site = json!({
        "basemap": scenarios[0].basemap().map(|_| BASEMAP),
        "scenarios": scenarios.iter().map(published).collect::<Vec<String>>(),
        "stops": tour.iter().map(|(name, viewpoint)| stop(name, viewpoint, &atlases[0])).collect::<Vec<Value>>(),
    });
    let title = options.title.clone().unwrap_or_else(|| names.join(" · "));
    let ground = options.place.describe(&area);
    let page = Page { title: &title, names: &names, studies: &studies, ground: &ground, site };
    // First, so that a folder which is left half written is still known for a site.
    files.insert(0, (PAGE, page.markup().into_string().into_bytes()));

    std::fs::create_dir_all(&options.out).map_err(|error| cannot_write(&options.out, &error))?;
    for (name, bytes) in &files {
        write_whole(&options.out.join(name), |file| file.write_all(bytes))?;
    }
    let mut size = files.iter().map(|(_, bytes)| bytes.len() as u64).sum::<u64>();
    if let Some(town) = scenarios[0].basemap() {
        let path = options.out.join(BASEMAP);
        write_whole(&path, |file| town.write_to(file))?;
        size += path.metadata().map_or(0, |file| file.len());
    }
    note("put the folder on any web server. To try it, run `python3 -m http.server --bind 127.0.0.1` in it");
    Ok(report.print(&json!({
        "folder": options.out.display().to_string(),
        "scenarios": names,
        "tour": tour.iter().map(|(name, _)| name).collect::<Vec<&String>>(),
        "bytes": size,
    }))?)
}

/// Without the paths of the planner's own machine.
fn published(scenario: &Scenario) -> String {
    let town = scenario.basemap().map(|map| Linked::to_file(map.clone(), BASEMAP.as_ref()));
    town.and_then(|town| scenario.clone().with_basemap(town).ok()).as_ref().unwrap_or(scenario).to_brief_json()
}

/// As the game's `Visit` reads it.
fn stop(name: &str, viewpoint: &Viewpoint, atlas: &Atlas) -> Value {
    /// The way that the bird looks, in degrees.
    const BIRD: [f64; 2] = [32.0, -38.0];
    let (verb, numbers) = match *viewpoint {
        Viewpoint::Eye { ref at, look } => ("stand", [&look[..], at].concat()),
        Viewpoint::Above { over, distance } => {
            ("circle", vec![over.x, atlas.land().height(over), over.y, BIRD[0], BIRD[1], 0.7 * distance])
        }
    };
    json!({ "name": name, "verb": verb, "numbers": numbers })
}

fn check_can_be_replaced(folder: &Path) -> Result<(), InputError> {
    let is_empty = !folder.exists() || folder.read_dir().is_ok_and(|mut entries| entries.next().is_none());
    if is_empty || std::fs::read_to_string(folder.join(PAGE)).is_ok_and(|page| page.contains(Page::GENERATOR)) {
        return Ok(());
    }
    Err(InputError::new("this is neither an empty folder nor a site that was published before")
        .within(folder.display()))
}

fn game(named: Option<&Path>) -> Result<Vec<(&'static str, Vec<u8>)>, Failure> {
    let program = std::env::current_exe().unwrap_or_default();
    let usual: Vec<PathBuf> = program.ancestors().skip(1).take(2).map(|folder| folder.join("site")).collect();
    let folders = named.map_or(usual, |folder| vec![folder.to_owned()]);
    let read =
        |folder: &PathBuf| GAME.iter().map(|&name| Some((name, std::fs::read(folder.join(name)).ok()?))).collect();
    folders.iter().find_map(read).ok_or_else(|| {
        let tried: Vec<String> = folders.iter().map(|folder| folder.display().to_string()).collect();
        Failure::Work(format!(
            "the game's web build is not in {}. Run `scripts/web` in Borough's source, and give its `target/site` to --web",
            tried.join(" or ")
        ))
    })
}
