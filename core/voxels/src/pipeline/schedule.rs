//! The choices in scheduling that are open to experiment. None of them changes what a tick does.

use std::fmt;

use borough_space::document::{InputError, choose};

/// Which chunks come first.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Order {
    /// The nearest, with those behind the viewer counted as up to a third farther.
    #[default]
    Ahead,
    /// The nearest, whichever way the viewer faces.
    Nearest,
    /// Those behind count as up to five times as far.
    Cone,
}

impl Order {
    const NAMED: [(&str, Self); 3] = [("ahead", Self::Ahead), ("nearest", Self::Nearest), ("cone", Self::Cone)];

    /// What a step ahead takes off a chunk's distance, in sevenths of a step.
    pub(super) fn favour(self) -> f64 {
        match self {
            Self::Ahead => 1.0,
            Self::Nearest => 0.0,
            Self::Cone => 4.67,
        }
    }
}

/// How an [`Allowance`](super::Allowance) follows what the rest of the frame leaves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Rule {
    /// It falls at once, and recovers slowly.
    #[default]
    Cautious,
    /// It follows at once both ways.
    Eager,
    /// It follows slowly both ways.
    Smooth,
    /// It keeps its first share.
    Fixed,
}

impl Rule {
    const NAMED: [(&str, Self); 4] =
        [("cautious", Self::Cautious), ("eager", Self::Eager), ("smooth", Self::Smooth), ("fixed", Self::Fixed)];
}

/// As `--schedule` gives it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Schedule {
    /// Which chunks come first.
    pub order: Order,
    /// How many chunks past the first unfinished one may have jobs started, for each worker. `None` suits the executor.
    pub lookahead: Option<usize>,
    /// Seconds of the player's motion by which the loaded disc runs ahead.
    pub lead: f64,
    /// How the allowance adapts.
    pub rule: Rule,
}

impl Schedule {
    /// From `KEY=VALUE`s with commas between them, or `default`.
    pub fn parse(text: &str) -> Result<Self, InputError> {
        let mut schedule = Self::default();
        for setting in text.split(',').map(str::trim).filter(|it| !it.is_empty() && !it.eq_ignore_ascii_case("default"))
        {
            let (key, value) = setting.split_once('=').ok_or_else(|| InputError::new("expected KEY=VALUE"))?;
            let key = key.trim();
            let value = value.trim();
            let number = |most: f64| {
                let number = value.parse().ok().filter(|number| (0.0..=most).contains(number));
                number.ok_or_else(|| InputError::new(format!("`{key}` must be a number from 0 to {most}")))
            };
            match choose("key", key, ["order", "lookahead", "lead", "allowance"].map(|it| (it, it)))? {
                "order" => schedule.order = choose("order", value, Order::NAMED)?,
                "lookahead" => schedule.lookahead = Some(number(100_000.0)? as usize),
                "lead" => schedule.lead = number(10.0)?,
                _ => schedule.rule = choose("allowance", value, Rule::NAMED)?,
            }
        }
        Ok(schedule)
    }
}

/// Only what is not the default.
impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let order =
            Order::NAMED.iter().skip(1).find(|(_, it)| *it == self.order).map(|(name, _)| format!("order={name}"));
        let rule =
            Rule::NAMED.iter().skip(1).find(|(_, it)| *it == self.rule).map(|(name, _)| format!("allowance={name}"));
        let lookahead = self.lookahead.map(|chunks| format!("lookahead={chunks}"));
        let lead = (self.lead > 0.0).then(|| format!("lead={}", self.lead));
        let settings: Vec<String> = [order, lookahead, lead, rule].into_iter().flatten().collect();
        if settings.is_empty() { f.write_str("default") } else { f.write_str(&settings.join(",")) }
    }
}
