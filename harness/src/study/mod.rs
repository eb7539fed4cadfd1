//! The planner's commands: one scenario, a few side by side, many combinations, or the best of many.

pub mod compare;
pub mod measure;
pub mod search;
pub mod sweep;
mod table;
mod views;

use borough_core::cli::{WorldFlags, warn};
use borough_core::study::series::{StudyArea, names_transit};
use borough_core::study::sun::SunDay;
use borough_core::{InputError, Scenario, printable};

use crate::area::AreaFlags;

fn study_area(
    place: &AreaFlags,
    scenarios: &[Scenario],
    flags: &WorldFlags,
    sun: Option<SunDay>,
) -> Result<StudyArea, InputError> {
    let area = place.mapped_area(scenarios, flags)?;
    if sun.is_some() {
        place.check_can_be_modelled(&area, "for the sun")?;
    }
    let mut site = StudyArea::new(area, sun, warn);
    site.compares_transit = scenarios.iter().any(names_transit);
    Ok(site)
}

/// As a shell takes it.
fn command(program: &str, words: impl Iterator<Item = String>) -> String {
    let quoted = words.map(|word| shlex::try_quote(&printable(&word)).unwrap_or_default().into_owned());
    [program.into()].into_iter().chain(quoted).collect::<Vec<String>>().join(" ")
}

/// The command that is running.
fn this_command() -> String {
    command("borough-harness", std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()))
}
