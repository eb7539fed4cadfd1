//! The flags that bring a real town, and the opening and importing that they lead to.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use borough_space::document::InputError;
use borough_town::basemap::Basemap;
use borough_town::import::{Crs, Import};
use borough_town::scenario::{BasemapName, Linked, Scenario};

use super::download::Download;
use super::importing::tell;
use super::{Failure, parse_degrees, parse_number, write_whole};

/// What has been opened, by its files and the origin that was asked for.
type Opened = Vec<((BasemapName, Option<[f64; 2]>), Linked)>;

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Real towns")]
pub(super) struct TownFlags {
    /// A real town: a .basemap, or any file that `borough-harness import` reads; repeatable for a town in several files
    #[arg(long, global = true, value_name = "FILE")]
    basemap: Vec<PathBuf>,
    /// Heights for it, as GeoTIFF, .hgt or ESRI ASCII; repeatable [default: the town is level]
    #[arg(long, global = true, value_name = "FILE")]
    elevation: Vec<PathBuf>,
    /// The coordinate system of the files that name none, and of GeoJSON towns and ASCII grids
    #[arg(long, global = true, value_name = "EPSG:N")]
    crs: Option<String>,
    /// Downloads the town and its heights around this place, and keeps them for the next time
    #[arg(long, global = true, value_name = "LAT,LON", allow_hyphen_values = true, value_parser = parse_degrees, conflicts_with = "basemap")]
    around: Option<[f64; 2]>,
    /// How far that download reaches each way, in metres [default: 800]
    #[arg(long, global = true, value_name = "M", requires = "around", value_parser = |text: &str| parse_number(text, 20.0..=5000.0))]
    extent: Option<f64>,
    /// Another Overpass server, as in https://overpass.example/api/interpreter
    #[arg(long, global = true, value_name = "URL", requires = "around")]
    overpass: Option<String>,
    /// Another server of Terrarium tiles, with or without {z}/{x}/{y}; or `none` for a level town
    #[arg(long, global = true, value_name = "URL", requires = "around", conflicts_with = "elevation")]
    terrain: Option<String>,
    /// A program asks for its scenario many times, and a town is imported once.
    #[arg(skip)]
    opened: Arc<Mutex<Opened>>,
}

impl TownFlags {
    pub(super) fn names_a_town(&self) -> bool {
        !self.basemap.is_empty() || self.around.is_some()
    }

    /// The same flags, with a scenario file's `crs` unless they have their own.
    pub(super) fn or_crs(&self, crs: Option<String>) -> Self {
        Self { crs: self.crs.clone().or(crs), ..self.clone() }
    }

    pub(super) fn crs(&self) -> Result<Option<Crs>, InputError> {
        self.crs.as_deref().map(Crs::named).transpose().map_err(|error| error.within("--crs"))
    }

    /// The town that the flags name, with its origin at `origin` unless it has one already.
    pub(super) fn open(&self, origin: Option<[f64; 2]>) -> Result<Option<Linked>, InputError> {
        match self.download() {
            Some(download) => self.opened(&[download.basemap(&self.elevation, origin)?], &[], None).map(Some),
            None if !self.basemap.is_empty() => self.opened(&self.basemap, &self.elevation, origin).map(Some),
            None if !self.elevation.is_empty() => {
                Err(InputError::new("heights need a town; give --basemap too").within("--elevation"))
            }
            None => Ok(None),
        }
    }

    /// The town that the file at `path` names, unless the flags name another.
    pub(super) fn open_for(
        &self,
        name: &BasemapName,
        path: &Path,
        origin: Option<[f64; 2]>,
    ) -> Result<Linked, InputError> {
        if self.names_a_town()
            && let Some(linked) = self.open(origin)?
        {
            return Ok(linked);
        }
        let beside = |names: &[String]| -> Vec<PathBuf> {
            names.iter().map(|name| path.with_file_name("").join(name)).collect()
        };
        let elevation = if self.elevation.is_empty() { beside(&name.elevation) } else { self.elevation.clone() };
        self.opened(&beside(&name.files), &elevation, origin)
    }

    /// The files that the flags name, once any download has brought them.
    pub(super) fn import(&self, origin: Option<[f64; 2]>) -> Result<Import, InputError> {
        let import = match self.download() {
            Some(download) => download.fetch(&self.elevation, origin)?,
            None => {
                Import { files: self.basemap.clone(), elevation: self.elevation.clone(), origin, ..Import::default() }
            }
        };
        Ok(Import { crs: self.crs()?, ..import })
    }

    pub(super) fn words(&self) -> Vec<String> {
        let files = |flag: &str, paths: &[PathBuf]| -> Vec<String> {
            paths.iter().map(|path| format!("--{flag}={}", path.display())).collect()
        };
        let mut words = [files("basemap", &self.basemap), files("elevation", &self.elevation)].concat();
        words.extend(self.around.map(|[latitude, longitude]| format!("--around={latitude},{longitude}")));
        words.extend(self.crs.iter().map(|crs| format!("--crs={crs}")));
        words.extend(self.extent.map(|extent| format!("--extent={extent}")));
        words.extend(self.overpass.iter().map(|server| format!("--overpass={server}")));
        words.extend(self.terrain.iter().map(|server| format!("--terrain={server}")));
        words
    }

    fn download(&self) -> Option<Download<'_>> {
        let overpass = self.overpass.as_deref();
        let terrain = self.terrain.as_deref();
        self.around.map(|centre| Download { centre, extent: self.extent.unwrap_or(800.0), overpass, terrain })
    }

    fn opened(&self, files: &[PathBuf], elevation: &[PathBuf], origin: Option<[f64; 2]>) -> Result<Linked, InputError> {
        let whole = |paths: &[PathBuf]| -> Vec<String> {
            paths
                .iter()
                .map(|path| std::path::absolute(path).unwrap_or(path.clone()).to_string_lossy().into_owned())
                .collect()
        };
        let key = (BasemapName { files: whole(files), elevation: whole(elevation), hash: None }, origin);
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, linked)) = opened.iter().find(|(known, _)| *known == key) {
            return Ok(linked.clone());
        }
        let linked = match files {
            [file] if is_basemap(file) && !elevation.is_empty() => {
                let cause =
                    "a .basemap has its heights already; give --elevation with the map data, or when you import that";
                return Err(InputError::new(cause).within(file.display()));
            }
            [file] if is_basemap(file) => Linked::to_file(read_basemap(file)?.into(), file),
            _ => {
                let import = Import {
                    files: files.to_vec(),
                    elevation: elevation.to_vec(),
                    origin,
                    crs: self.crs()?,
                    ..Import::default()
                };
                let map = Basemap::open(tell(&import)?.bytes)?;
                let stem = files[0].file_name().unwrap_or_default().to_string_lossy();
                let name = format!("{}-{}.basemap", stem.split('.').next().unwrap_or_default(), &map.hash()[..8]);
                Linked { map: map.into(), name, source: BasemapName::default() }
            }
        };
        let linked = Linked { source: key.0.clone(), ..linked };
        opened.push((key, linked.clone()));
        Ok(linked)
    }
}

/// By its name too, so that a damaged one is reported as that.
fn is_basemap(path: &Path) -> bool {
    let mut start = Vec::new();
    let is_read =
        path.is_file() && std::fs::File::open(path).is_ok_and(|file| file.take(64).read_to_end(&mut start).is_ok());
    is_read && Basemap::is_basemap(&start) || path.extension().is_some_and(|it| it.eq_ignore_ascii_case("basemap"))
}

fn read_basemap(path: &Path) -> Result<Basemap, InputError> {
    super::files::protect(path);
    Basemap::open_file(path)
}

/// Puts a scenario's basemap beside the trace at `path`, under the name that the trace gives it, unless it is there.
pub fn keep_basemap_beside(path: &Path, scenario: &Scenario) -> Result<(), Failure> {
    let Some(Linked { map, name, .. }) = scenario.linked_basemap() else { return Ok(()) };
    let beside = path.with_file_name(Path::new(name).file_name().unwrap_or_default());
    match Basemap::open_file(&beside) {
        Ok(other) if other == **map => Ok(()),
        _ if !beside.exists() => write_whole(&beside, |file| map.write_to(file)),
        _ => Err(Failure::Work(format!(
            "{} is another basemap, and the trace would name it; record elsewhere",
            beside.display()
        ))),
    }
}
