//! Who may use a way.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Whether one mode of travel may use a way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Permission {
    #[default]
    Yes,
    /// Only to reach what lies on it or behind it, and never to pass through.
    Private,
    No,
}

/// A permission for each mode of travel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Access {
    pub walk: Permission,
    pub cycle: Permission,
    pub car: Permission,
}

impl Access {
    pub const ALL: Self = Self { walk: Permission::Yes, cycle: Permission::Yes, car: Permission::Yes };
    pub const NO_CARS: Self = Self { car: Permission::No, ..Self::ALL };
    pub const ON_FOOT: Self = Self { cycle: Permission::No, ..Self::NO_CARS };
    pub const NOBODY: Self = Self { walk: Permission::No, ..Self::ON_FOOT };
    pub const CARS_ONLY: Self = Self { car: Permission::Yes, ..Self::NOBODY };

    /// What both allow.
    pub fn within(self, other: Self) -> Self {
        Self { walk: self.walk.max(other.walk), cycle: self.cycle.max(other.cycle), car: self.car.max(other.car) }
    }

    /// The names of the modes that have a permission.
    pub fn modes(self, permission: Permission) -> Vec<&'static str> {
        self.named().into_iter().filter(|&(_, own)| own == permission).map(|(name, _)| name).collect()
    }

    fn named(self) -> [(&'static str, Permission); 3] {
        [("walk", self.walk), ("cycle", self.cycle), ("car", self.car)]
    }
}

/// As in "walk, cycle (private)".
impl fmt::Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = self.named().into_iter().filter_map(|(mode, permission)| match permission {
            Permission::Yes => Some(mode.to_owned()),
            Permission::Private => Some(format!("{mode} (private)")),
            Permission::No => None,
        });
        f.write_str(&if *self == Self::NOBODY { "nobody".into() } else { words.collect::<Vec<String>>().join(", ") })
    }
}
