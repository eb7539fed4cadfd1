//! How much of each frame loading may take.

use std::time::Duration;

use super::Rule;

/// Loading's share of a frame at the start, and at the most.
const FIRST_SHARE: f64 = 0.3;
const GREATEST_SHARE: f64 = 0.5;
/// Loading keeps this share however slow the rest of the frame is, or a slow machine would never load.
const LEAST_SHARE: f64 = 0.08;
/// The share of a frame that is planned for. The rest absorbs noise.
const FILL: f64 = 0.8;
/// The part of the way that an allowance goes in one frame, when it follows slowly.
const RECOVERY: f64 = 0.02;

/// An allowance that follows the refresh rate and what the rest of the frame costs.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    period: f64,
    share: f64,
    rule: Rule,
}

impl Allowance {
    /// The starting allowance for a display of this refresh rate: 5 ms at 60 Hz.
    pub fn new(hertz: f64) -> Self {
        Self { period: 1.0 / hertz.max(1.0), share: FIRST_SHARE, rule: Rule::default() }
    }

    /// The same under another rule.
    pub fn under(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    /// What the next frame may spend on loading.
    pub fn get(&self) -> Duration {
        Duration::from_secs_f64(self.period * self.share)
    }

    /// Adapts to what the last frame spent on everything but loading and waiting for the display.
    pub fn observe(&mut self, other_work: Duration) {
        let free = (FILL - other_work.as_secs_f64() / self.period).clamp(LEAST_SHARE, GREATEST_SHARE);
        let eased = self.share + RECOVERY * (free - self.share);
        self.share = match self.rule {
            Rule::Cautious => free.min(eased),
            Rule::Eager => free,
            Rule::Smooth => eased,
            Rule::Fixed => self.share,
        };
    }
}
