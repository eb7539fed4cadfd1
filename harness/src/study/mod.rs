//! The planner's commands: one scenario, a few side by side, or many combinations.

pub mod compare;
mod document;
pub mod measure;
pub mod sweep;

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use borough_core::cli::{Failure, WorldFlags, warn};
use borough_core::internal::{SunDay, Sunlight, Terrain};
use borough_core::{Area, Atlas, Figure, InputError, Scenario, Study, printable};

/// The radius within which the presets are compared with real cities, in metres.
pub const DEFAULT_RADIUS: f64 = 600.0;
/// The metres across the largest disc, and so across any area, with room for rounding.
const WIDEST: f64 = 32_000.1;
/// The most seeds of a comparison, and rows of a sweep.
const MOST_RUNS: u32 = 1_000_000;

#[derive(clap::Args)]
pub struct Where {
    /// Works on the district of this name instead of a disc
    #[arg(long, value_name = "NAME")]
    pub district: Option<String>,
}

impl Where {
    /// A district is taken from the first scenario that has it, so that all are measured on the same ground.
    pub fn area(&self, scenarios: &[Scenario], flags: &WorldFlags, usual_radius: f64) -> Result<Area, InputError> {
        let district = |name: &String| scenarios.iter().map(|scenario| scenario.district(name)).reduce(Result::or);
        let area = match self.district.as_ref().and_then(district) {
            Some(found) => found.map_err(|error| error.within("--district"))?.clone(),
            None => Area::Disc { centre: flags.centre(), radius: flags.area_radius(usual_radius) },
        };
        if width_of(&area) > WIDEST {
            return Err(InputError::new("a district that is measured may be at most 32 km across").within("--district"));
        }
        Ok(area)
    }

    /// Refuses an area of over `widest` metres across. `purpose` is as in "for .npy".
    pub fn check_width(&self, area: &Area, widest: f64, purpose: &str) -> Result<(), InputError> {
        let width = width_of(area);
        let (cause, flag) = match (area, &self.district) {
            _ if width <= widest + 0.001 => return Ok(()),
            (Area::Disc { radius, .. }, None) => {
                (format!("{radius} is past the limit of {} m", widest / 2.0), "--radius")
            }
            _ => (format!("it is {width:.0} m across, which is past the limit of {widest} m"), "--district"),
        };
        Err(InputError::new(format!("{cause} {purpose}")).within(flag))
    }

    pub fn check_can_be_modelled(&self, area: &Area, purpose: &str) -> Result<(), InputError> {
        self.check_width(area, Terrain::WIDEST, purpose)
    }

    /// With `sun`, its studies have the figures of that day's sun too.
    fn site(&self, scenarios: &[Scenario], flags: &WorldFlags, sun: Option<SunDay>) -> Result<Site, InputError> {
        let area = self.area(scenarios, flags, DEFAULT_RADIUS)?;
        sun.iter().try_for_each(|_| self.check_can_be_modelled(&area, "for the sun"))?;
        Ok(Site { area, sun, told: Mutex::default() })
    }

    /// The ground in words, such as “within 500 m of 0, 0”.
    fn describe(&self, area: &Area) -> String {
        match (&self.district, area) {
            (None, Area::Disc { centre, radius }) => {
                format!("within {radius:.0} m of {:.0}, {:.0}", centre.x, centre.y)
            }
            (name, _) => format!("in the district “{}”", printable(name.as_deref().unwrap_or_default())),
        }
    }
}

fn width_of(area: &Area) -> f64 {
    (area.bounds().max - area.bounds().min).max_element()
}

/// Whether another seed gives another town. A real one is the same but for what is drawn on it.
fn varies_by_seed(scenario: &Scenario) -> bool {
    scenario.basemap().is_none() || scenario.is_drawn_on()
}

/// The scenario with the seed that comes `step` after its own: the next integer, or its text and a number.
fn reseeded(scenario: &Scenario, step: u32) -> Scenario {
    let seed = match scenario.seed().parse::<i128>() {
        _ if step == 0 => return scenario.clone(),
        Ok(number) => number.wrapping_add(step.into()).to_string(),
        Err(_) => format!("{}-{}", scenario.seed(), step + 1),
    };
    scenario.clone().with_seed(&seed)
}

/// Studies one area in any number of scenarios, on any thread, and passes each warning on once.
struct Site {
    area: Area,
    sun: Option<SunDay>,
    told: Mutex<BTreeSet<String>>,
}

impl Site {
    fn study(&self, scenario: Scenario) -> Study {
        let mut atlas = Atlas::new(scenario);
        let mut study = Study::of(&mut atlas, &self.area);
        study.sun = self.sun.map(|day| Sunlight::of(&mut atlas, &self.area, day, 1).summary());
        let mut told = self.told.lock().unwrap_or_else(PoisonError::into_inner);
        for warning in study.warnings.iter().filter(|&warning| told.insert(warning.clone())) {
            match study.scenario.basemap() {
                Some(_) => warn(warning),
                None => warn(&format!("with seed {}, {warning}", study.scenario.seed())),
            }
        }
        study
    }

    /// Those that its studies have.
    fn figures(&self) -> Vec<&'static Figure> {
        Figure::all().iter().chain(self.sun.iter().flat_map(|_| Figure::of_the_sun())).collect()
    }

    /// In the order of [`Site::figures`].
    fn values(&self, study: &Study) -> Vec<Option<f64>> {
        self.figures().iter().map(|figure| figure.of(study)).collect()
    }
}

fn workers(flags: &WorldFlags) -> Result<rayon::ThreadPool, Failure> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(flags.threads(0).max(1)).build();
    pool.map_err(|error| Failure::Work(format!("cannot start the workers: {error}")))
}
