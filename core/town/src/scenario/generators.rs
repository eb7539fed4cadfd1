//! The generators. Each is one row of defaults, so that a stored town stays where it is when later ones differ.

use borough_space::document::InputError;

use super::parameter::table::{LotMethod, Network, Parameters, Parking, Surroundings, Walls};
use super::{Parameter, Scenario};

/// The newest generator. It rises whenever a release would generate other blocks from the same scenario.
pub const GENERATOR_VERSION: u32 = OLDER.len() as u32 + 1;

/// For each older generator, from 1 on: the values in which it differs from the next.
const OLDER: [fn(&mut Parameters); 2] = [
    |p| {
        p.ceiling = 256;
        p.is_smooth = false;
        p.has_fittings = false;
        p.network = Network::Patchwork;
        p.lot_method = LotMethod::Frontage;
        p.parking = Parking::None;
        p.lot_depth = 22.0;
        p.setback = 1.0;
        p.courtyard_share = 0.15;
    },
    |p| {
        p.surroundings = Surroundings::Wild;
        p.walls = Walls::Blocks;
        p.districts_in_turn = false;
        p.counts_new_homes = false;
        p.walkable_districts = false;
        p.is_masterplanned = false;
    },
];

/// The values of a generator that exists, before any preset.
pub(super) fn defaults_of(generator: u32) -> Parameters {
    let mut parameters = Parameters::default();
    for go_back in OLDER[generator as usize - 1..].iter().rev() {
        go_back(&mut parameters);
    }
    parameters
}

/// The keys that somebody has set, by their places in the table. A change of generator leaves those alone. It is no
/// part of the world, so any two are equal.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Chosen([u64; 4]);

impl Chosen {
    pub(super) fn add(&mut self, parameter: &Parameter) {
        self.0[parameter.index() / 64] |= 1 << (parameter.index() % 64);
    }

    fn has(self, parameter: &Parameter) -> bool {
        self.0[parameter.index() / 64] & 1 << (parameter.index() % 64) != 0
    }
}

impl PartialEq for Chosen {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Scenario {
    /// The generator that makes its world, from 1 to [`GENERATOR_VERSION`].
    pub fn generator(&self) -> u32 {
        self.generator
    }

    /// This scenario, made by another generator. The keys that nobody has set take that generator's values.
    pub fn with_generator(mut self, generator: u32) -> Result<Self, InputError> {
        let name = self.base();
        let first = self.base.first_generator;
        if !(1..=GENERATOR_VERSION).contains(&generator) {
            let cause = format!("there is no generator {generator}; this release has 1 to {GENERATOR_VERSION}");
            return Err(InputError::new(cause));
        } else if generator < first {
            return Err(InputError::new(format!("the preset `{name}` needs generator {first} or later")));
        }
        let old = self.defaults();
        let new = self.base.values(generator);
        for parameter in Parameter::all().iter().filter(|it| (it.get)(&old) != (it.get)(&new)) {
            if !self.chosen.has(parameter) {
                (parameter.set)(&mut self.parameters, (parameter.get)(&new));
            }
        }
        self.generator = generator;
        self.parameters.ceiling = new.ceiling;
        self.check(&[]).map(|()| self)
    }

    /// This scenario as each older generator makes it, from the newest of those. A save may be kept under any of them.
    pub fn in_older_generators(&self) -> impl Iterator<Item = Self> {
        (1..self.generator).rev().filter_map(|generator| self.clone().with_generator(generator).ok())
    }

    /// Blocks exist from y = 0 up to, and not including, this height.
    pub fn ceiling(&self) -> i32 {
        self.parameters.ceiling
    }

    /// The value of `terrain.smooth`.
    pub fn has_smooth_ground(&self) -> bool {
        self.parameters.is_smooth
    }

    /// Whether `buildings.walls` is `smooth`.
    pub fn has_smooth_walls(&self) -> bool {
        self.parameters.walls == Walls::Smooth
    }

    /// The value of `terrain.fittings`.
    pub fn has_fittings(&self) -> bool {
        self.parameters.has_fittings
    }

    /// What its preset and its generator give.
    pub(super) fn defaults(&self) -> Parameters {
        self.base.values(self.generator)
    }
}
