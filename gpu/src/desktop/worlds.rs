//! Saved worlds in their folders: which one the flags name, opening it, and listing them all.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use borough_core::cli::{Failure, WorldFlags, parse_degrees};
use borough_core::{Folder, GENERATOR_VERSION, InputError, Save, Setup, Store};
use clap::Parser;
use directories::ProjectDirs;

use crate::game::{Destination, Launch, SavedWorld, new_game};

/// In a world's folder.
pub const PICTURE: &str = "picture.png";

/// A world that has been read, and is not yet this game's to write.
pub struct Opened {
    pub folder: PathBuf,
    flags: WorldFlags,
    setup: Setup,
    stored: Option<Save>,
}

impl Opened {
    /// That of `--world`, or else the usual one for the scenario.
    pub fn named_by(flags: &WorldFlags) -> Result<Self, InputError> {
        let folder = flags.world().map_or_else(|| usual_folder(flags), |folder| Ok(folder.to_owned()))?;
        let stored = Folder::read(&folder)?;
        Ok(Self { setup: start(flags, &folder, stored.as_ref())?, folder, flags: flags.clone(), stored })
    }

    pub fn at(destination: Destination) -> Result<Self, InputError> {
        #[derive(Parser)]
        struct Line {
            #[command(flatten)]
            flags: WorldFlags,
        }
        let flag = |name: &str, value: &std::ffi::OsStr| [format!("--{name}=").as_ref(), value].join("".as_ref());
        let words = match destination {
            Destination::Saved(name) => vec![flag("world", home()?.join(name).as_ref())],
            Destination::Generated { preset, seed } => {
                let generator = GENERATOR_VERSION.to_string();
                vec![
                    flag("scenario", preset.as_ref()),
                    flag("seed", seed.as_ref()),
                    flag("generator", generator.as_ref()),
                ]
            }
            Destination::Real(place) if parse_degrees(&place).is_ok() => vec![flag("around", place.as_ref())],
            Destination::Real(file) if Path::new(&file).exists() => vec![flag("basemap", file.as_ref())],
            Destination::Real(text) => {
                return Err(InputError::new("this is neither LAT,LON, as in 48.137,11.575, nor a file").within(text));
            }
        };
        let line = Line::try_parse_from(std::iter::once("borough".into()).chain(words));
        Self::named_by(&line.map_err(|error| InputError::new(error.to_string()))?.flags)
    }

    /// Takes the folder's lock, and starts `launch` there.
    pub fn claim(mut self, launch: &mut Launch) -> Result<(), Failure> {
        let store: Box<dyn Store> = Box::new(Folder::claim(&self.folder).map_err(Failure::Work)?);
        // A game that has just ended may have written between the reading and the lock.
        let latest = Folder::read(&self.folder)?;
        if latest != self.stored {
            self.setup = start(&self.flags, &self.folder, latest.as_ref())?;
            self.stored = latest;
        }
        launch.setup = self.setup;
        if let Some(save) = &self.stored {
            launch.resume(save);
        }
        if self.flags.place().is_some() {
            launch.view.bird = None;
        }
        launch.store = Some((store, self.stored));
        Ok(())
    }
}

/// Those in the usual place and `current`, the last played first. One that cannot be read says why when it is chosen.
pub fn list(current: Option<&Path>) -> Vec<SavedWorld> {
    let entries = home().into_iter().flat_map(std::fs::read_dir).flatten().flatten();
    let mut folders: Vec<PathBuf> = entries.map(|entry| entry.path()).filter(|it| Some(&**it) != current).collect();
    folders.sort_by_cached_key(|folder| Reverse(folder.metadata().and_then(|it| it.modified()).ok()));
    let describe = |folder: &Path| {
        let save = Folder::read_without_its_town(folder).unwrap_or_else(|_| Some(Save::default()))?;
        let picture = image::open(folder.join(PICTURE)).ok().map(|it| it.into_rgb8());
        let picture = picture.filter(|it| [it.width(), it.height()] == SavedWorld::PICTURE);
        let name = folder.file_name()?.to_string_lossy().into_owned();
        Some(SavedWorld { picture, is_current: Some(folder) == current, ..SavedWorld::new(name, &save) })
    };
    current
        .into_iter()
        .chain(folders.iter().map(PathBuf::as_path).filter(|it| it.is_dir()))
        .filter_map(describe)
        .collect()
}

/// One in the usual place, unless another game has it open.
pub fn delete(name: &str) -> Result<(), String> {
    let folder = home().map_err(|error| error.to_string())?.join(name);
    drop(Folder::claim(&folder)?);
    std::fs::remove_dir_all(&folder).map_err(|error| format!("{}: cannot be deleted: {error}", folder.display()))
}

fn home() -> Result<PathBuf, InputError> {
    let folders = ProjectDirs::from("", "", "Borough");
    Ok(folders
        .ok_or_else(|| InputError::new("there is no home folder to save in; give --world"))?
        .data_dir()
        .join("worlds"))
}

/// The save of the scenario that the flags name. Flags that made a world with an older generator, or with an earlier
/// release's import of the same map data, go on opening it.
fn usual_folder(flags: &WorldFlags) -> Result<PathBuf, InputError> {
    let home = home()?;
    let scenario = flags.scenario()?;
    let own = home.join(scenario.file_name());
    if own.exists() {
        return Ok(own);
    }
    let folders = std::fs::read_dir(&home).into_iter().flatten().flatten().filter(|_| scenario.basemap().is_some());
    let towns = folders
        .filter_map(|folder| Folder::read(&folder.path()).ok()??.first_scenario().ok()?.linked_basemap().cloned());
    let imports =
        std::iter::once(scenario.clone()).chain(towns.filter_map(|town| scenario.in_an_earlier_import(&town)));
    let candidates = imports.flat_map(|it| {
        it.in_older_generators().filter(|_| flags.generator().is_none()).chain([it.clone()]).collect::<Vec<_>>()
    });
    Ok(candidates.map(|it| home.join(it.file_name())).find(|folder| folder.exists()).unwrap_or(own))
}

fn start(flags: &WorldFlags, folder: &Path, stored: Option<&Save>) -> Result<Setup, InputError> {
    stored.map_or_else(|| flags.new_setup().map(new_game), |save| flags.resumed(save, folder))
}
