//! The flags that say which world, and where in it.

use std::fs::File;
use std::io::{BufReader, Read};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::warn;
use crate::document::InputError;
use crate::save::{Folder, Save};
use crate::scenario::{GENERATOR_VERSION, Scenario};
use crate::space::{MEGACHUNK_SIDE, MegachunkPos, WORLD_REACH};
use crate::trace::Trace;
use crate::world::Setup;

const MAX_RADIUS: f64 = 16_000.0;
const MAX_SIDE: f64 = 8192.0;

/// The flags of all three programs.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "World")]
pub struct WorldFlags {
    /// A scenario file, or a preset: default, grid, old-town, suburb, towers, village, wilderness, flat
    #[arg(long, global = true, value_name = "FILE|PRESET")]
    scenario: Option<String>,
    /// Any integer or any text; wins over the scenario's [default: 1]
    #[arg(long, global = true, value_name = "S", allow_hyphen_values = true)]
    seed: Option<String>,
    /// Sets a scenario key, such as streets.spacing_m=120; repeatable (`borough-harness scenario` lists the keys)
    #[arg(long = "set", global = true, value_name = "KEY=VALUE")]
    settings: Vec<String>,
    /// The generator; 1 makes release 1's towns, in a world 256 m high [default: a file's own, or the newest]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(GENERATOR_VERSION)))]
    generator: Option<u32>,
    /// The centre, in metres east and south; X,Y,Z also gives the height of the feet [default: 0,0]
    #[arg(long, global = true, value_name = "X,Z", allow_hyphen_values = true, value_parser = parse_place)]
    at: Option<Place>,
    /// In place of --at: this megachunk of 128 × 128 m
    #[arg(long, global = true, value_name = "I,J", allow_hyphen_values = true, value_parser = parse_megachunk, conflicts_with = "at")]
    megachunk: Option<MegachunkPos>,
    /// In metres: the area worked on, or in the game the distance seen
    #[arg(long, global = true, value_name = "M", allow_hyphen_values = true, value_parser = |text: &str| parse_number(text, 0.0..=MAX_RADIUS))]
    radius: Option<f64>,
    /// Worker threads; 0 does all work on the main thread [default: one for each core]
    #[arg(long, global = true, value_name = "N", allow_hyphen_values = true, value_parser = clap::value_parser!(u16).range(0..=256))]
    threads: Option<u16>,
    /// A saved world, with its scenario and edits [default: in the game, one save for each scenario]
    #[arg(long, global = true, value_name = "DIR")]
    world: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug)]
struct Place {
    point: DVec2,
    height: Option<f64>,
}

impl WorldFlags {
    /// The scenario that the flags name, with `--seed` and `--set` applied.
    pub fn scenario(&self) -> Result<Scenario, InputError> {
        Ok(Arc::unwrap_or_clone(self.setup()?.scenario))
    }

    /// The same with another file or preset in place of `--scenario`, or with the scenario of a saved world's folder.
    pub fn scenario_named(&self, name: &str) -> Result<Scenario, InputError> {
        let (is_world, flags) = (
            Path::new(name).is_dir() && Scenario::preset(name).is_err(),
            Self { world: None, scenario: None, ..self.clone() },
        );
        if is_world {
            return flags.over(Self { world: Some(name.into()), ..Self::default() }.scenario()?);
        }
        Self { scenario: Some(name.into()), ..flags }.scenario()
    }

    /// Whether `--scenario` or `--world` is given.
    pub fn names_a_world(&self) -> bool {
        self.scenario.is_some() || self.world.is_some()
    }

    /// The scenario file that the flags name, if it is not a preset.
    pub fn scenario_file(&self) -> Option<&Path> {
        self.scenario.as_deref().filter(|name| Scenario::preset(name).is_err()).map(Path::new)
    }

    /// The start of a game in the world that the flags name, at `--at`.
    pub fn setup(&self) -> Result<Setup, InputError> {
        let Some(folder) = &self.world else { return self.new_setup() };
        let missing = || InputError::new("there is no saved world in this folder").within(folder.display());
        self.resumed(&Folder::read(folder)?.ok_or_else(missing)?, folder)
    }

    /// The same in a world that nobody has played in, whatever `--world` says.
    pub fn new_setup(&self) -> Result<Setup, InputError> {
        Ok(self.placed(Setup::new(self.over(newest(Scenario::default())?)?)))
    }

    /// The same from the save in `folder`. Flags that made that world, or that name it as it is now, open it as it was
    /// left. Otherwise `--set` changes it, and `--seed` or `--scenario` is refused.
    pub fn resumed(&self, save: &Save, folder: &Path) -> Result<Setup, InputError> {
        let in_folder = |error: InputError| error.within(folder.display());
        let (mut setup, first) = (save.setup().map_err(in_folder)?, save.first_scenario().map_err(in_folder)?);
        let (saved, asked) = (setup.scenario.clone(), self.over(Scenario::default()).ok());
        let is_asked = |known: &Scenario| {
            let seeded = |asked: Scenario| if self.seed.is_some() { asked } else { asked.with_seed(known.seed()) };
            // The flags that made a world go on naming it when there is a newer generator.
            let asked =
                asked.clone().and_then(|it| it.with_generator(self.generator.unwrap_or(known.generator())).ok());
            asked.map(seeded).as_ref() == Some(known)
        };
        let sets_nothing_new =
            self.settings.is_empty() && self.scenario.is_none() && self.seed.is_none() && self.generator.is_none();
        if !sets_nothing_new && !is_asked(&first) && !is_asked(&saved) {
            let changed = self.over((*saved).clone())?;
            if self.seed.is_some() && changed.seed() != saved.seed() {
                let cause = format!("this world has seed {}, not {}; leave out --seed", saved.seed(), changed.seed());
                return Err(in_folder(InputError::new(cause)));
            } else if changed.generator() != saved.generator() && self.generator.is_some() {
                let cause = format!("this world is of generator {}; leave out --generator", saved.generator());
                return Err(in_folder(InputError::new(cause)));
            } else if self.scenario.is_some() {
                return Err(in_folder(InputError::new("this world has another scenario; leave out --scenario")));
            }
            setup = setup.with_scenario(Arc::new(changed));
        }
        save.warning().iter().for_each(|warning| warn(&format!("{}: {warning}", folder.display())));
        Ok(self.placed(setup))
    }

    /// `--world`, if it is given.
    pub fn world(&self) -> Option<&Path> {
        self.world.as_deref()
    }

    /// Reads a trace, lets the flags win over its header, and passes on its warnings.
    pub fn trace(&self, path: &Path) -> Result<Trace, InputError> {
        let mut trace = open(path)
            .and_then(|file| Trace::read(BufReader::new(file)))
            .map_err(|error| error.within(path.display()))?;
        for warning in &trace.warnings {
            warn(&format!("{}: {warning}", path.display()));
        }
        trace.setup = self.placed(match self.world {
            Some(_) => {
                let Setup { scenario, fills, restored, .. } = self.setup()?;
                Setup { scenario, fills: [fills, trace.setup.fills].concat(), restored, ..trace.setup }
            }
            None => Setup { scenario: Arc::new(self.over((*trace.setup.scenario).clone())?), ..trace.setup },
        });
        Ok(trace)
    }

    /// The point of `--at`, or the middle of `--megachunk`, if either is given.
    pub fn place(&self) -> Option<DVec2> {
        self.megachunk.map(|at| at.bounds().centre()).or(self.at.map(|place| place.point))
    }

    /// The same, or else the origin.
    pub fn centre(&self) -> DVec2 {
        self.place().unwrap_or_default()
    }

    /// The y of `--at X,Y,Z`.
    pub fn height(&self) -> Option<f64> {
        self.at.and_then(|place| place.height)
    }

    /// `--megachunk`, if it is given.
    pub fn megachunk(&self) -> Option<MegachunkPos> {
        self.megachunk
    }

    /// `--radius`, if it is given. `limit` is the most that `purpose` allows.
    pub fn radius(&self, limit: f64, purpose: &str) -> Result<Option<f64>, InputError> {
        match self.radius {
            Some(radius) if radius > limit => {
                Err(InputError::new(format!("{radius} is past the limit of {limit} m {purpose}")).within("--radius"))
            }
            radius => Ok(radius),
        }
    }

    /// The radius of an area to work on: `--radius`, or what holds `--megachunk`, or else `default`.
    pub fn area_radius(&self, default: f64) -> f64 {
        let around_megachunk = f64::from(MEGACHUNK_SIDE) * std::f64::consts::FRAC_1_SQRT_2;
        self.radius.or(self.megachunk.map(|_| around_megachunk)).unwrap_or(default)
    }

    /// `--threads`, or else one for each core but the `reserved` ones.
    pub fn threads(&self, reserved: usize) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        self.threads.map_or(cores.saturating_sub(reserved).min(256), usize::from)
    }

    fn over(&self, fallback: Scenario) -> Result<Scenario, InputError> {
        let scenario = match (self.scenario_file(), &self.scenario) {
            (Some(path), _) => read_scenario(path)?,
            (None, Some(name)) => newest(Scenario::preset(name)?)?,
            (None, None) => fallback,
        };
        let scenario = self.generator.into_iter().try_fold(scenario, Scenario::with_generator)?;
        let scenario = scenario.with_settings(&self.settings).map_err(|error| error.within("--set"))?;
        Ok(self.seed.iter().fold(scenario, |scenario, seed| scenario.with_seed(seed)))
    }

    fn placed(&self, mut setup: Setup) -> Setup {
        match (self.place(), self.height()) {
            (Some(point), Some(y)) => {
                (setup.player.position, setup.spawn_near) = (DVec3::new(point.x, y, point.y), None)
            }
            (Some(point), None) => setup.spawn_near = Some(point),
            (None, _) => {}
        }
        setup
    }
}

fn newest(preset: Scenario) -> Result<Scenario, InputError> {
    preset.with_generator(GENERATOR_VERSION)
}

fn open(path: &Path) -> Result<File, InputError> {
    File::open(path).map_err(InputError::unreadable)
}

fn read_scenario(path: &Path) -> Result<Scenario, InputError> {
    // A bare word that is no file was meant as a preset.
    if !path.exists() && path.extension().is_none() && path.components().count() <= 1 {
        return Scenario::preset(&path.to_string_lossy()).map_err(|error| error.within("--scenario"));
    }
    let read = || {
        let mut bytes = Vec::new();
        let limited = open(path)?.take(Scenario::MAX_BYTES as u64 + 1).read_to_end(&mut bytes);
        limited.map_err(InputError::unreadable)?;
        Scenario::from_toml(bytes)
    };
    read().map_err(|error| error.within(path.display()))
}

/// Parses a flag's number, and refuses one outside `range`.
pub fn parse_number(text: &str, range: RangeInclusive<f64>) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("expected a number from {} to {}", range.start(), range.end()))
}

/// Parses `WIDTHxHEIGHT`.
pub fn parse_size(text: &str) -> Result<[u32; 2], String> {
    let sides: Result<Vec<f64>, String> =
        text.split(['x', 'X', '×']).map(|side| parse_number(side, 1.0..=MAX_SIDE)).collect();
    match sides.as_deref() {
        Ok(&[width, height]) if width.fract() == 0.0 && height.fract() == 0.0 => Ok([width as u32, height as u32]),
        _ => Err(format!("expected WIDTHxHEIGHT, each from 1 to {MAX_SIDE}")),
    }
}

fn parse_place(text: &str) -> Result<Place, String> {
    let reach = f64::from(WORLD_REACH);
    match text.split(',').map(|part| parse_number(part, -reach..=reach)).collect::<Result<Vec<f64>, String>>()?[..] {
        [x, z] => Ok(Place { point: DVec2::new(x, z), height: None }),
        [x, y, z] if y >= 0.0 => Ok(Place { point: DVec2::new(x, z), height: Some(y) }),
        _ => Err("expected X,Z, or X,Y,Z with Y at least 0".into()),
    }
}

fn parse_megachunk(text: &str) -> Result<MegachunkPos, String> {
    let reach = WORLD_REACH / MEGACHUNK_SIDE;
    let index = |part: &str| part.trim().parse().ok().filter(|index| (-reach..reach).contains(index));
    let at = text.split_once(',').and_then(|(i, j)| Some(MegachunkPos::new(index(i)?, index(j)?)));
    at.ok_or_else(|| format!("expected I,J: whole numbers from {} to {}", -reach, reach - 1))
}
