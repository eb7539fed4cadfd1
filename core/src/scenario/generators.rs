//! The generators. Each is one row of defaults, so that a stored town stays where it is when later ones differ.

use super::parameter::table::{LotMethod, Network, Parameters, Parking};
use super::presets::Preset;
use super::{Parameter, Scenario};
use crate::document::InputError;
use crate::space::MAX_HEIGHT;

/// The newest generator. It rises whenever a release would generate other blocks from the same scenario.
pub const GENERATOR_VERSION: u32 = GENERATORS.len() as u32;

/// What each generator changes in the table's values, from generator 1 on.
const GENERATORS: [fn(&mut Parameters); 2] = [|_| {}, second];

fn second(p: &mut Parameters) {
    p.ceiling = MAX_HEIGHT;
    (p.is_smooth, p.has_fittings) = (true, true);
    p.network = Network::Continuous;
    p.lot_method = LotMethod::WholeBlock;
    p.parking = Parking::OneSide;
    p.lot_depth = 26.0;
    p.setback = 0.0;
    p.courtyard_share = 0.06;
}

/// The keys that somebody has set, by their places in the table. A change of generator leaves those alone. It is no
/// part of the world, so any two are equal.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Chosen(u128);

impl Chosen {
    pub(super) fn add(&mut self, parameter: &Parameter) {
        self.0 |= 1 << parameter.index();
    }

    fn has(self, parameter: &Parameter) -> bool {
        self.0 & 1 << parameter.index() != 0
    }
}

impl PartialEq for Chosen {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Preset {
    /// Its values under a generator that exists.
    pub(super) fn values(&self, generator: u32) -> Parameters {
        let mut parameters = Parameters::default();
        GENERATORS[generator as usize - 1](&mut parameters);
        for (_, change) in self.changes.iter().filter(|(since, _)| *since <= generator) {
            change(&mut parameters);
        }
        parameters
    }
}

impl Scenario {
    /// The generator that makes its world, from 1 to [`GENERATOR_VERSION`].
    pub fn generator(&self) -> u32 {
        self.generator
    }

    /// This scenario, made by another generator. The keys that nobody has set take that generator's values.
    pub fn with_generator(mut self, generator: u32) -> Result<Self, InputError> {
        let (name, first) = (self.base.name, self.base.first_generator());
        if !(1..=GENERATOR_VERSION).contains(&generator) {
            let cause = format!("there is no generator {generator}; this release has 1 to {GENERATOR_VERSION}");
            return Err(InputError::new(cause));
        } else if generator < first {
            return Err(InputError::new(format!("the preset `{name}` needs generator {first} or later")));
        }
        let (old, new) = (self.defaults(), self.base.values(generator));
        for parameter in Parameter::all().iter().filter(|it| (it.get)(&old) != (it.get)(&new)) {
            if !self.chosen.has(parameter) {
                (parameter.set)(&mut self.parameters, (parameter.get)(&new));
            }
        }
        self.generator = generator;
        self.parameters.ceiling = new.ceiling;
        self.check(&[]).map(|()| self)
    }

    /// Blocks exist from y = 0 up to, and not including, this height.
    pub fn ceiling(&self) -> i32 {
        self.parameters.ceiling
    }

    /// The value of `terrain.smooth`.
    #[doc(hidden)]
    pub fn has_smooth_ground(&self) -> bool {
        self.parameters.is_smooth
    }

    /// The value of `terrain.fittings`.
    #[doc(hidden)]
    pub fn has_fittings(&self) -> bool {
        self.parameters.has_fittings
    }

    /// What its preset and its generator give.
    pub(super) fn defaults(&self) -> Parameters {
        self.base.values(self.generator)
    }
}
