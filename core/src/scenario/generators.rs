//! The generators. Each is one row of defaults, so that a stored town stays where it is when later ones differ.

use super::Scenario;
use crate::document::InputError;
use crate::space::{MAX_HEIGHT, WORLD_HEIGHT};

/// The newest generator. It rises whenever a release would generate other blocks from the same scenario.
pub const GENERATOR_VERSION: u32 = GENERATORS.len() as u32;

/// What a generator sets.
struct Defaults {
    ceiling: i32,
}

/// From generator 1 on.
const GENERATORS: [Defaults; 2] = [Defaults { ceiling: WORLD_HEIGHT }, Defaults { ceiling: MAX_HEIGHT }];

impl Scenario {
    /// The generator that makes its world, from 1 to [`GENERATOR_VERSION`].
    pub fn generator(&self) -> u32 {
        self.generator
    }

    /// This scenario, made by another generator.
    pub fn with_generator(mut self, generator: u32) -> Result<Self, InputError> {
        let defaults = generator.checked_sub(1).and_then(|row| GENERATORS.get(row as usize)).ok_or_else(|| {
            InputError::new(format!("there is no generator {generator}; this release has 1 to {GENERATOR_VERSION}"))
        })?;
        self.generator = generator;
        self.parameters.ceiling = defaults.ceiling;
        self.check(&[]).map(|()| self)
    }

    /// Blocks exist from y = 0 up to, and not including, this height.
    pub fn ceiling(&self) -> i32 {
        self.parameters.ceiling
    }
}
