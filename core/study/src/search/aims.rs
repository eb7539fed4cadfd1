//! What a search is after: figures that should be high or low, and limits that a design must keep.

use borough_space::document::{InputError, choose};

use crate::measure::Figure;

/// A figure of which more, or less, is better.
#[derive(Clone, Copy)]
pub struct Aim {
    pub figure: &'static Figure,
    pub is_less_better: bool,
}

impl Aim {
    /// From `KEY`, `KEY:min` or `KEY:max`.
    pub fn parse(text: &str) -> Result<Self, InputError> {
        let (key, end) = text.split_once(':').unwrap_or((text, "max"));
        Ok(Self {
            figure: figure_named(key)?,
            is_less_better: choose("ending", end.trim(), [("min", true), ("max", false)])?,
        })
    }

    /// Of a value: the more, the better.
    pub fn merit(self, value: f64) -> f64 {
        if self.is_less_better { -value } else { value }
    }
}

/// The least or the most that a figure may be.
#[derive(Clone, Copy)]
pub struct Limit {
    pub figure: &'static Figure,
    sign: &'static str,
    value: f64,
}

impl Limit {
    /// From `KEY>=V`, `KEY<=V` and the like.
    pub fn parse(text: &str) -> Result<Self, InputError> {
        let split = |sign: &'static str| text.split_once(sign).map(|(key, value)| (key, sign, value));
        let parts = [">=", "<=", "==", ">", "<", "="].into_iter().find_map(split);
        let (key, sign, value) =
            parts.ok_or_else(|| InputError::new("expected \"KEY>=V\" or \"KEY<=V\", in quotes"))?;
        let figure = figure_named(key)?;
        let value = value.trim();
        let number =
            value.strip_suffix('%').map_or(value.parse::<f64>(), |it| it.trim().parse().map(|it: f64| it / 100.0));
        match number.ok().filter(|it| it.is_finite()) {
            Some(share) if figure.unit == "share" && share > 1.0 => Err(InputError::new(format!(
                "`{}` is a share from 0 to 1; write {} or {share}%",
                figure.key,
                share / 100.0
            ))),
            Some(value) => Ok(Self { figure, sign, value }),
            None => Err(InputError::new(format!("`{value}` is no number"))),
        }
    }

    /// 0 if a value keeps it, and else the more the farther off that is. A design without the figure keeps none.
    pub(super) fn missed_by(self, value: Option<f64>) -> f64 {
        let Some(value) = value else { return f64::MAX.sqrt() };
        let is_kept = value == self.value && self.sign.contains('=')
            || value > self.value && self.sign.starts_with('>')
            || value < self.value && self.sign.starts_with('<');
        if is_kept { 0.0 } else { (value - self.value).abs() / self.value.abs().max(1.0) + f64::EPSILON }
    }

    /// As it would be typed.
    pub fn words(self) -> String {
        format!("{}{}{}", self.figure.key, self.sign, self.value)
    }
}

fn figure_named(key: &str) -> Result<&'static Figure, InputError> {
    let key = key.trim().to_lowercase();
    let mut all = Figure::all().iter().chain(Figure::of_the_sun()).chain(Figure::of_daylight());
    let unknown = || InputError::new(format!("there is no figure `{key}`; `borough-harness measure` lists them"));
    all.find(|figure| figure.key == key).ok_or_else(unknown)
}

/// Whether some merits are nowhere less than others, and somewhere more.
pub fn beats(own: &[f64], other: &[f64]) -> bool {
    own != other && own.iter().zip(other).all(|(own, other)| own >= other)
}
