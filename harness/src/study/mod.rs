//! The planner's commands: one scenario, a few side by side, or many combinations.

pub mod compare;
pub mod measure;
pub mod sweep;
mod table;

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use borough_core::cli::{Failure, WorldFlags, warn};
use borough_core::{Area, Atlas, Figure, InputError, Scenario, Study};

/// The radius within which the presets are compared with real cities, in metres.
pub const DEFAULT_RADIUS: f64 = 600.0;
/// The metres across the largest disc, and so across any area, with room for rounding.
const WIDEST: f64 = 32_000.1;
/// The most seeds of a comparison, and rows of a sweep.
const MOST_RUNS: u32 = 1_000_000;

#[derive(clap::Args)]
pub struct Where {
    /// Measures the district of this name instead of a disc
    #[arg(long, value_name = "NAME")]
    district: Option<String>,
}

impl Where {
    /// A district is taken from the first scenario that has it, so that all are measured on the same ground.
    fn site(&self, scenarios: &[Scenario], flags: &WorldFlags) -> Result<Site, InputError> {
        let district = |name: &String| scenarios.iter().map(|scenario| scenario.district(name)).reduce(Result::or);
        let area = match self.district.as_ref().and_then(district) {
            Some(found) => found.map_err(|error| error.within("--district"))?.clone(),
            None => Area::Disc { centre: flags.centre(), radius: flags.area_radius(DEFAULT_RADIUS) },
        };
        if (area.bounds().max - area.bounds().min).max_element() > WIDEST {
            return Err(InputError::new("a district that is measured may be at most 32 km across").within("--district"));
        }
        Ok(Site { area, told: Mutex::default() })
    }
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
    told: Mutex<BTreeSet<String>>,
}

impl Site {
    fn study(&self, scenario: Scenario) -> Study {
        let study = Study::of(&mut Atlas::new(scenario), &self.area);
        let mut told = self.told.lock().unwrap_or_else(PoisonError::into_inner);
        for warning in study.warnings.iter().filter(|&warning| told.insert(warning.clone())) {
            match study.scenario.basemap() {
                Some(_) => warn(warning),
                None => warn(&format!("with seed {}, {warning}", study.scenario.seed())),
            }
        }
        study
    }
}

/// In the order of [`Figure::all`].
fn figures(study: &Study) -> Vec<Option<f64>> {
    Figure::all().iter().map(|figure| figure.of(study)).collect()
}

fn workers(flags: &WorldFlags) -> Result<rayon::ThreadPool, Failure> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(flags.threads(0).max(1)).build();
    pool.map_err(|error| Failure::Work(format!("cannot start the workers: {error}")))
}
