//! The named starting points, which `presets.toml` lists.

use std::sync::LazyLock;

use toml::{Table, Value};

use super::Parameter;
use super::generators::{GENERATOR_VERSION, defaults_of};
use super::parameter::Range;
use super::parameter::table::Parameters;

#[derive(Debug)]
pub(super) struct Preset {
    pub(super) name: String,
    pub(super) first_generator: u32,
    /// For each generator, from 1 on.
    values: Vec<Parameters>,
}

/// The first is `default`.
pub(super) static PRESETS: LazyLock<Vec<Preset>> = LazyLock::new(|| {
    let presets: Table = include_str!("presets.toml").parse().expect("the presets are valid TOML");
    presets.into_iter().map(|(name, keys)| Preset::new(name, &keys)).collect()
});

impl Preset {
    fn new(name: String, keys: &Value) -> Self {
        let values_of = |generator: u32| {
            let mut values = defaults_of(generator);
            for (parameter, value) in Parameter::all().iter().filter_map(|it| Some((it, keys.get(it.key)?))) {
                let by_generator = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
                let value = &by_generator[by_generator.len().min(generator as usize) - 1];
                (parameter.set)(&mut values, as_number(parameter, value).expect("a preset's value suits its key"));
            }
            values
        };
        let first_generator = keys.get("first_generator").and_then(Value::as_integer).unwrap_or(1) as u32;
        Self { name, first_generator, values: (1..=GENERATOR_VERSION).map(values_of).collect() }
    }

    /// Its values under a generator that exists.
    pub(super) fn values(&self, generator: u32) -> Parameters {
        self.values[generator as usize - 1].clone()
    }
}

impl PartialEq for Preset {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

fn as_number(parameter: &Parameter, value: &Value) -> Option<f64> {
    match (value, parameter.range()) {
        (Value::String(name), Range::Choice(names)) => Some(names.iter().position(|it| it == name)? as f64),
        (Value::Boolean(flag), _) => Some(f64::from(*flag)),
        _ => value.as_float().or(value.as_integer().map(|whole| whole as f64)),
    }
}
