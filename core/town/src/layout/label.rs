//! What a thing is called.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Whatever is generated has at most a name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Label {
    /// The object that it was made from.
    pub osm: Option<OsmId>,
    /// Its name, as it was typed.
    pub name: Option<Box<str>>,
    /// Its street and house number.
    pub address: Option<Box<str>>,
}

impl Label {
    pub fn named(name: Option<String>) -> Self {
        Self { name: name.map(String::into_boxed_str), ..Self::default() }
    }
}

/// An object of OpenStreetMap. One that was never uploaded has a negative number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum OsmId {
    /// A point.
    Node(i64),
    /// A line or an outline.
    Way(i64),
    /// Several of them.
    Relation(i64),
}

impl fmt::Display for OsmId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Node(id) => write!(f, "node/{id}"),
            Self::Way(id) => write!(f, "way/{id}"),
            Self::Relation(id) => write!(f, "relation/{id}"),
        }
    }
}
