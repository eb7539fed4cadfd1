//! What a row of the table is, and the macros that turn rows into a struct and its description.

pub(super) mod table;

use std::fmt;
use std::ops::{RangeFull, RangeInclusive};

use borough_space::document::{InputError, Node};
use table::{PARAMETERS, Parameters};

/// The description of one scenario key.
#[derive(Debug)]
pub struct Parameter {
    /// The dotted key, as in `streets.spacing_m`.
    pub key: &'static str,
    /// The unit, or nothing for a plain number or choice.
    pub unit: &'static str,
    /// How much of the world one value covers.
    pub scope: Scope,
    /// What it does, as a sentence without its full stop.
    pub help: &'static str,
    /// The first version of the scenario format that has it.
    pub(super) since: i32,
    pub(super) range: fn() -> Range,
    pub(super) get: fn(&Parameters) -> f64,
    pub(super) set: fn(&mut Parameters, f64),
}

/// How much of the world a parameter covers. A district may set the last two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Everything.
    World,
    /// A whole city.
    City,
    /// One cell between main roads.
    Neighbourhood,
    /// One lot.
    Lot,
}

/// The values that a parameter may take.
#[derive(Clone, Debug, PartialEq)]
pub enum Range {
    /// Any number between two ends.
    Number(RangeInclusive<f64>),
    /// A whole number between two ends.
    Whole(RangeInclusive<i32>),
    /// `true` or `false`.
    Flag,
    /// One of these names.
    Choice(&'static [&'static str]),
}

impl Parameter {
    /// Every parameter, in the order of the reference.
    pub fn all() -> &'static [Self] {
        PARAMETERS
    }

    /// The values that it may take.
    pub fn range(&self) -> Range {
        (self.range)()
    }

    /// Its place in [`Parameter::all`].
    pub(super) fn index(&self) -> usize {
        PARAMETERS.iter().take_while(|it| it.key != self.key).count()
    }

    /// The parameter that an entry's key names, and the entry's value in the form that `set` takes.
    pub(super) fn read(entry: &Node) -> Result<(&'static Self, f64), InputError> {
        let parameter = entry.key_among(PARAMETERS.iter().map(|parameter| (parameter.key, parameter)))?;
        let value = match parameter.range() {
            Range::Number(range) => entry.number(range)?,
            Range::Whole(range) => entry.whole(range)?.into(),
            Range::Flag => entry.flag()?.into(),
            Range::Choice(names) => entry.choice(names.iter().copied().zip(0..))?.into(),
        };
        Ok((parameter, value))
    }

    /// Its value as `--set` takes it.
    pub(super) fn shown(&self, parameters: &Parameters) -> String {
        self.written((self.get)(parameters)).to_string().replace('"', "")
    }

    /// A value as JSON writes it, which is also how TOML does.
    pub(super) fn written(&self, value: f64) -> serde_json::Value {
        match self.range() {
            Range::Number(_) if value.fract() != 0.0 => value.into(),
            Range::Number(_) | Range::Whole(_) => (value as i64).into(),
            Range::Flag => (value != 0.0).into(),
            Range::Choice(names) => names[value as usize].into(),
        }
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(range) => write!(f, "{} to {}", range.start(), range.end()),
            Self::Whole(range) => write!(f, "{} to {}", range.start(), range.end()),
            Self::Flag => f.write_str("true, false"),
            Self::Choice(names) => f.write_str(&names.join(", ")),
        }
    }
}

/// A type that a field of [`Parameters`] may have. Every value travels as one `f64`.
pub(super) trait Setting: Copy {
    /// What the table gives as this type's limits.
    type Limits;
    fn range(limits: Self::Limits) -> Range;
    fn to_number(self) -> f64;
    fn from_number(number: f64) -> Self;
}

macro_rules! setting {
    ($type:ty, $limits:ty, $range:expr, $to:expr, $from:expr) => {
        impl $crate::scenario::parameter::Setting for $type {
            type Limits = $limits;
            fn range(limits: $limits) -> $crate::scenario::Range {
                $range(limits)
            }
            fn to_number(self) -> f64 {
                $to(self)
            }
            fn from_number(number: f64) -> Self {
                $from(number)
            }
        }
    };
}
setting!(f64, RangeInclusive<f64>, Range::Number, f64::from, f64::from);
setting!(i32, RangeInclusive<i32>, Range::Whole, f64::from, |number| number as i32);
setting!(bool, RangeFull, |_| Range::Flag, f64::from, |number| number != 0.0);

macro_rules! choices {
    ($($(#[$doc:meta])* $name:ident { $($variant:ident = $text:literal),+ })+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($variant),+ }

        impl $name {
            /// In the order of the variants.
            pub(crate) const NAMES: &[&str] = &[$($text),+];
        }

        $crate::scenario::parameter::setting!(
            $name,
            std::ops::RangeFull,
            |_| $crate::scenario::Range::Choice($name::NAMES),
            |choice: $name| f64::from(choice as u8),
            |number: f64| [$($name::$variant),+][number as usize]
        );
    )+};
}

macro_rules! parameters {
    ($($key:literal $([$since:literal])? $field:ident: $type:ty = $default:expr, $limits:expr, $unit:literal, $scope:ident, $help:literal;)+) => {
        use $crate::scenario::parameter::{Parameter, Scope, Setting};

        /// A value for every key.
        #[derive(Clone, Debug, PartialEq)]
        pub struct Parameters {
            $(#[doc = $help] pub $field: $type,)+
            /// The height of the world, which its generator sets and no key does.
            pub ceiling: i32,
        }

        impl Default for Parameters {
            fn default() -> Self {
                Self { $($field: $default,)+ ceiling: borough_space::MAX_HEIGHT }
            }
        }

        pub(super) static PARAMETERS: &[Parameter] = &[$(Parameter {
            key: $key,
            unit: $unit,
            scope: Scope::$scope,
            help: $help,
            since: [$($since,)? 1][0],
            range: || <$type>::range($limits),
            get: |all| all.$field.to_number(),
            set: |all, number| all.$field = <$type>::from_number(number),
        },)+];
    };
}

pub(super) use choices;
pub(super) use parameters;
pub(super) use setting;
