//! The flags that say which world, and where in it.

use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once, OnceLock};

use borough_space::document::number::parse_number;
use borough_space::document::{InputError, normalised};
use borough_space::{MEGACHUNK_SIDE, MegachunkPos, WORLD_REACH};
use borough_town::import::Import;
use borough_town::scenario::{BasemapName, GENERATOR_VERSION, ParsedScenario, Scenario};
use borough_voxels::save::{Folder, Save};
use borough_voxels::trace::Trace;
use borough_voxels::world::Setup;
use glam::{DVec2, DVec3};

use super::files::open;
use super::place::Place;
use super::towns::TownFlags;
use super::transit::TransitFlags;
use super::{drawing, note, warn, warn_once};

const MAX_RADIUS: f64 = 16_000.0;
const MAX_SIDE: f64 = 8192.0;

/// The flags of all three programs.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "World")]
pub struct WorldFlags {
    /// A scenario file, or a preset: default, grid, old-town, suburb, towers, perimeter, eixample, manhattan, garden-city, village, wilderness, flat
    #[arg(long, global = true, value_name = "FILE|PRESET")]
    scenario: Option<String>,
    /// Any integer or any text; wins over the scenario's [default: 1]
    #[arg(long, global = true, value_name = "S", allow_hyphen_values = true)]
    seed: Option<String>,
    /// Sets a scenario key, such as streets.spacing_m=120; repeatable (`borough-harness scenario` lists the keys)
    #[arg(long = "set", global = true, value_name = "KEY=VALUE")]
    settings: Vec<String>,
    /// The generator; 1 and 2 make the towns of those releases [default: a file's own, or the newest]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(GENERATOR_VERSION)))]
    generator: Option<u32>,
    /// The centre, in metres east and south; X,Y,Z also gives the height of the feet. Or a place on Earth, as 48.1374N,11.5755E [default: 0,0]
    #[arg(long, global = true, value_name = "X,Z", allow_hyphen_values = true, value_parser = Place::parse)]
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
    #[command(flatten)]
    town: TownFlags,
    #[command(flatten)]
    transit: TransitFlags,
    /// Where `--at` lies in the world, once that is known.
    #[arg(skip)]
    point: Arc<OnceLock<DVec2>>,
}

impl WorldFlags {
    /// The scenario that the flags name, with `--seed` and `--set` applied.
    pub fn scenario(&self) -> Result<Scenario, InputError> {
        Ok(Arc::unwrap_or_clone(self.setup()?.scenario))
    }

    /// The same with another file or preset in place of `--scenario`, or with the scenario of a saved world's folder.
    pub fn scenario_named(&self, name: &str) -> Result<Scenario, InputError> {
        let is_world = Path::new(name).is_dir() && Scenario::preset(name).is_err();
        let flags = Self { world: None, scenario: None, ..self.clone() };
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
        super::files::protect(&folder.join("world.sqlite"));
        let missing = || InputError::new("there is no saved world in this folder").within(folder.display());
        self.resumed(&Folder::read(folder)?.ok_or_else(missing)?, folder)
    }

    /// The same in a world that nobody has played in, whatever `--world` says.
    pub fn new_setup(&self) -> Result<Setup, InputError> {
        self.placed(Setup::new(self.over(Scenario::default())?))
    }

    /// The same from the save in `folder`. Flags that made that world, or that name it as it is now, open it as it was
    /// left. Otherwise `--set` changes it, and `--seed` or `--scenario` is refused.
    pub fn resumed(&self, save: &Save, folder: &Path) -> Result<Setup, InputError> {
        let in_folder = |error: InputError| error.within(folder.display());
        let mut setup = save.setup().map_err(in_folder)?;
        let first = save.first_scenario().map_err(in_folder)?;
        let saved = setup.scenario.clone();
        let in_the_saved_town =
            |it: Scenario| saved.linked_basemap().and_then(|town| it.in_an_earlier_import(town)).unwrap_or(it);
        let asked = self.over(Scenario::default()).ok().map(in_the_saved_town);
        let is_asked = |known: &Scenario| {
            let seeded = |asked: Scenario| if self.seed.is_some() { asked } else { asked.with_seed(known.seed()) };
            // The flags that made a world go on naming it when there is a newer generator.
            let asked =
                asked.clone().and_then(|it| it.with_generator(self.generator.unwrap_or(known.generator())).ok());
            asked.map(seeded).as_ref() == Some(known)
        };
        let sets_nothing_new = self.settings.is_empty()
            && self.scenario.is_none()
            && self.seed.is_none()
            && self.generator.is_none()
            && !self.town.names_a_town();
        if !sets_nothing_new && !is_asked(&first) && !is_asked(&saved) {
            let changed = in_the_saved_town(self.over((*saved).clone())?);
            if self.seed.is_some() && changed.seed() != saved.seed() {
                let cause = format!("this world has seed {}, not {}; leave out --seed", saved.seed(), changed.seed());
                return Err(in_folder(InputError::new(cause)));
            } else if changed.generator() != saved.generator() && self.generator.is_some() {
                let cause = format!("this world is of generator {}; leave out --generator", saved.generator());
                return Err(in_folder(InputError::new(cause)));
            } else if changed.basemap() != saved.basemap() {
                return Err(in_folder(InputError::new(
                    "this world is not in that town; leave out --basemap and --around",
                )));
            } else if self.scenario.is_some() {
                return Err(in_folder(InputError::new("this world has another scenario; leave out --scenario")));
            }
            setup = setup.with_scenario(Arc::new(changed));
        }
        // A save holds no timetable.
        let (named, date) = match self.scenario_file() {
            Some(path) => read_scenario(path).map(|read| (read.transit, read.transit_date))?,
            None => (Vec::new(), None),
        };
        setup.scenario = self.transit.add_to((*setup.scenario).clone(), &named, date, self.scenario_file())?.into();
        if let Some(warning) = &save.warning() {
            warn(&format!("{}: {warning}", folder.display()));
        }
        self.placed(setup)
    }

    /// `--world`, if it is given.
    pub fn world(&self) -> Option<&Path> {
        self.world.as_deref()
    }

    /// Reads a trace, lets the flags win over its header, and passes on its warnings.
    pub fn trace(&self, path: &Path) -> Result<Trace, InputError> {
        let opener = |name: &_| self.town.open_for(name, path, None);
        let mut trace = open(path)
            .and_then(|file| Trace::read_with(BufReader::new(file), &opener))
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
        })?;
        Ok(trace)
    }

    /// The point of `--at`, or the middle of `--megachunk`, if either is given.
    pub fn place(&self) -> Option<DVec2> {
        match self.at {
            Some(Place::InTheWorld { point, .. }) => Some(point),
            // Whoever asks for the world hears why it has no such place.
            Some(Place::OnEarth(_)) => self.point.get().or_else(|| self.setup().ok().and(self.point.get())).copied(),
            None => self.megachunk.map(|at| at.bounds().centre()),
        }
    }

    /// The same, or else the origin.
    pub fn centre(&self) -> DVec2 {
        self.place().unwrap_or_default()
    }

    /// The y of `--at X,Y,Z`.
    pub fn height(&self) -> Option<f64> {
        if let Some(Place::InTheWorld { height, .. }) = self.at { height } else { None }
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

    /// Whether `--threads` asks for workers.
    pub fn names_threads(&self) -> bool {
        self.threads.is_some_and(|count| count > 0)
    }

    /// `--threads`, or else one for each core but the `reserved` ones.
    pub fn threads(&self, reserved: usize) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        self.threads.map_or(cores.saturating_sub(reserved).min(256), usize::from)
    }

    /// What `import` is to read besides its own files: the heights, any download, and the scenario's origin.
    pub fn import(&self) -> Result<Import, InputError> {
        let flags = Self { town: TownFlags::default(), ..self.clone() };
        let ParsedScenario { scenario, crs, .. } = flags.settled(Scenario::default())?;
        self.town.or_crs(crs).import(scenario.origin())
    }

    /// These flags with nothing but their town and their generator.
    pub fn in_its_town(&self) -> Self {
        Self { town: self.town.clone(), transit: self.transit.clone(), generator: self.generator, ..Self::default() }
    }

    /// The words of a command line that name the same town.
    pub fn town_words(&self) -> Vec<String> {
        self.town.words().into_iter().chain(self.transit.words()).collect()
    }

    /// The words of a command line that name the same scenario, but for its seed.
    pub fn scenario_words(&self) -> Vec<String> {
        let mut words: Vec<String> = self.scenario.iter().map(|name| format!("--scenario={name}")).collect();
        words.extend(self.generator.map(|generator| format!("--generator={generator}")));
        words.extend(self.town.words());
        words.extend(self.transit.words());
        words.extend(self.settings.iter().map(|setting| format!("--set={setting}")));
        words
    }

    /// `--generator`, if it is given.
    pub fn generator(&self) -> Option<u32> {
        self.generator
    }

    fn over(&self, fallback: Scenario) -> Result<Scenario, InputError> {
        let ParsedScenario { scenario, basemap, drawing, crs, transit, transit_date, .. } = self.settled(fallback)?;
        let town = self.town.or_crs(crs);
        let mut scenario = self.in_town(scenario, basemap, &town)?;
        // Only now is its origin known. The drawing may bring the districts that `--set` names.
        if let Some((name, file)) = drawing.zip(self.scenario_file()) {
            scenario = drawing::take_in(scenario, &file.with_file_name("").join(name), town.crs()?.as_ref())?;
            scenario = self.with_settings(scenario, |key| key.starts_with("district."))?;
        }
        if let Some(warning) = &scenario.idle_keys() {
            warn_once(warning);
        }
        self.transit.add_to(scenario, &transit, transit_date, self.scenario_file())
    }

    /// With those of `--set` whose keys pass `is_due`.
    fn with_settings(&self, scenario: Scenario, is_due: impl Fn(&str) -> bool) -> Result<Scenario, InputError> {
        let settings: Vec<&String> = self.settings.iter().filter(|setting| is_due(&normalised(setting))).collect();
        let scenario = scenario.with_settings(&settings).map_err(|error| error.within("--set"))?;
        let keys = settings.iter().filter_map(|setting| setting.split_once('=')).map(|(key, _)| key.trim());
        for warning in keys.flat_map(|key| scenario.overriding(key)) {
            warn_once(&warning);
        }
        Ok(scenario)
    }

    fn in_town(
        &self,
        scenario: Scenario,
        basemap: Option<BasemapName>,
        town: &TownFlags,
    ) -> Result<Scenario, InputError> {
        let origin = scenario.origin().filter(|_| scenario.basemap().is_none());
        let linked = match (basemap, self.scenario_file()) {
            (Some(name), Some(file)) if !self.town.names_a_town() => {
                let linked = name.open(&|name| town.open_for(name, file, origin))?;
                if scenario.generator() < 3 && !name.files.iter().any(|file| file.to_lowercase().ends_with(".basemap"))
                {
                    static TOLD: Once = Once::new();
                    let news = "names map data, which is now read more truly than in release 2, so some buildings and ways differ";
                    TOLD.call_once(|| note(&format!("{} {news}", file.display())));
                }
                Some(linked)
            }
            _ => town.open(origin)?,
        };
        let Some(linked) = linked else { return Ok(scenario) };
        if self.generator == Some(1) {
            return Err(InputError::new("a basemap needs generator 2 or later").within("--generator"));
        }
        let latitude = scenario.parameters().latitude;
        let usual = Scenario::default().parameters().latitude;
        let names_only_a_latitude = scenario.origin().is_none() && latitude != usual;
        let scenario = scenario.with_basemap(linked)?;
        if names_only_a_latitude {
            warn_once(
                "`site.latitude_deg` gives way to the basemap's own; with `site.longitude_deg` it would set the origin",
            );
        }
        Ok(scenario)
    }

    /// The scenario with every flag applied but those of its town.
    fn settled(&self, fallback: Scenario) -> Result<ParsedScenario, InputError> {
        let read = match (self.scenario_file(), &self.scenario) {
            (Some(path), _) => read_scenario(path)?,
            (None, Some(name)) => ParsedScenario::of(Scenario::preset(name)?),
            (None, None) => ParsedScenario::of(fallback),
        };
        if read.is_unversioned && self.generator.is_none() && !self.town.names_a_town() {
            static TOLD: Once = Once::new();
            let file = self.scenario.as_deref().unwrap_or_default();
            let generator = read.scenario.generator();
            TOLD.call_once(|| {
                note(&format!("{file} has no `version`, so generator {generator} makes it; add `version = {GENERATOR_VERSION}` for the newest"))
            });
        }
        let scenario = self.generator.into_iter().try_fold(read.scenario, Scenario::with_generator)?;
        let scenario = self.with_settings(scenario, |key| read.drawing.is_none() || !key.starts_with("district."))?;
        Ok(ParsedScenario {
            scenario: self.seed.iter().fold(scenario, |scenario, seed| scenario.with_seed(seed)),
            ..read
        })
    }

    fn placed(&self, mut setup: Setup) -> Result<Setup, InputError> {
        super::failure::end_cleanly_on_late_damage();
        if let Some(place) = self.at {
            let point = place.point_in(&setup.scenario)?;
            self.point.get_or_init(|| point);
        }
        match (self.place(), self.height()) {
            (Some(point), Some(y)) => {
                setup.player.position = DVec3::new(point.x, y, point.y);
                setup.spawn_near = None;
            }
            (Some(point), None) => setup.spawn_near = Some(point),
            (None, _) => {}
        }
        Ok(setup)
    }
}

fn read_scenario(path: &Path) -> Result<ParsedScenario, InputError> {
    // A bare word that is no file was meant as a preset.
    if !path.exists() && path.extension().is_none() && path.components().count() <= 1 {
        Scenario::preset(&path.to_string_lossy()).map_err(|error| error.within("--scenario"))?;
    }
    let read = || {
        let mut bytes = Vec::new();
        let limited = open(path)?.take(Scenario::MAX_DRAWN_BYTES as u64 + 1).read_to_end(&mut bytes);
        limited.map_err(InputError::unreadable)?;
        ParsedScenario::from_toml(&bytes, &|name| drawing::read_model(&path.with_file_name("").join(name)))
    };
    read().map_err(|error| error.within(path.display()))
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

fn parse_megachunk(text: &str) -> Result<MegachunkPos, String> {
    let reach = WORLD_REACH / MEGACHUNK_SIDE;
    let index = |part: &str| part.trim().parse().ok().filter(|index| (-reach..reach).contains(index));
    let at = text.split_once(',').and_then(|(i, j)| Some(MegachunkPos::new(index(i)?, index(j)?)));
    at.ok_or_else(|| format!("expected I,J: whole numbers from {} to {}", -reach, reach - 1))
}
