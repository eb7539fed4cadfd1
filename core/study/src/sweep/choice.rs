//! One option of a sweep, and whether another beats it.

use borough_space::document::InputError;
use glam::DVec2;

use crate::measure::Figure;

/// One combination.
pub struct Choice {
    /// Each as `KEY=VALUE`.
    pub(super) settings: Vec<String>,
    /// The mean of each figure over the seeds.
    pub(super) means: Vec<Option<f64>>,
    /// With its first seed: its plan as a data URL, and the command that opens it.
    pub(super) plan: String,
    pub(super) command: String,
}

/// One direction of the plot.
#[derive(Clone, Copy)]
pub struct Aim {
    /// Its place among the figures.
    pub(super) figure: usize,
    pub(super) is_less_better: bool,
}

impl Aim {
    /// From `KEY`, `KEY:min` or `KEY:max`.
    pub fn parse(text: &str, figures: &[&Figure]) -> Result<Self, InputError> {
        let text = text.trim().to_lowercase();
        let (key, is_less_better) =
            text.strip_suffix(":min").map_or((text.trim_end_matches(":max"), false), |key| (key, true));
        let cause = match Figure::of_the_sun().iter().any(|figure| figure.key == key) {
            true => format!("`{key}` needs --sun"),
            false => format!("there is no figure `{key}`; `borough-harness measure` lists them"),
        };
        let figure = figures.iter().position(|figure| figure.key == key).ok_or_else(|| InputError::new(cause))?;
        Ok(Self { figure, is_less_better })
    }

    fn merit(self, choice: &Choice) -> Option<f64> {
        choice.means[self.figure].map(|value| if self.is_less_better { -value } else { value })
    }
}

/// Whether it has both figures, and no other is as good on both and better on one.
pub(super) fn is_unbeaten(choice: &Choice, all: &[Choice], aims: [Aim; 2]) -> bool {
    let merits = |choice: &Choice| Some(DVec2::new(aims[0].merit(choice)?, aims[1].merit(choice)?));
    merits(choice).is_some_and(|own| !all.iter().filter_map(merits).any(|other| other.cmpge(own).all() && other != own))
}
