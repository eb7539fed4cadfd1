//! One thing on a map.

use std::fmt;
use std::hash::BuildHasher;
use std::sync::Arc;

use borough_space::{Bounds, Purpose, Rng};
use glam::{IVec2, IVec3, Vec3Swizzles};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::import::chain::Chain;
use crate::import::degrees::degrees;
use crate::import::tags::Tags;
use crate::layout::OsmId;

pub(in crate::import) struct Feature {
    pub(in crate::import) id: Id,
    /// The same in any extract that holds it, and wherever the origin lies.
    pub(in crate::import) key: u64,
    pub(in crate::import) tags: Tags,
    pub(in crate::import) form: Form,
    pub(in crate::import) chains: Vec<Chain>,
    /// What a survey in three dimensions says of a building, besides its footprint.
    pub(in crate::import) solid: Option<Box<Solid>>,
}

/// What to call a feature in a message.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::import) enum Id {
    Osm(OsmId),
    /// A file, and a place in it that is counted from 1.
    Numbered(Arc<str>, usize),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(in crate::import) enum Form {
    /// One chain of one point.
    Point,
    /// Pieces of a line.
    Line,
    /// Pieces of a line that ends where it starts. Its tags say whether it is also an area.
    Loop,
    /// Pieces of outlines and holes, in any order and direction.
    Area,
}

/// Its altitudes are in centimetres.
#[derive(Serialize, Deserialize)]
pub(in crate::import) struct Solid {
    /// The altitude of its lowest point.
    pub(in crate::import) base: i32,
    /// Every triangle that faces the sky. A corner is a point as a [`Chain`] has them, and then its altitude.
    pub(in crate::import) roofs: Vec<[IVec3; 3]>,
}

impl Feature {
    /// Its points are in degrees.
    pub(super) fn new(id: Id, tags: Tags, form: Form, chains: Vec<Chain>) -> Self {
        let rng = |number: u64| Rng::new(number, Purpose::Ids);
        let key = match id {
            Id::Osm(OsmId::Node(number)) => rng(number as u64).with(0),
            Id::Osm(OsmId::Way(number)) => rng(number as u64).with(1),
            Id::Osm(OsmId::Relation(number)) => rng(number as u64).with(2),
            Id::Numbered(..) => rng(hash_of_points(&chains)).with(3),
        };
        Self { id, key: key.bits(), tags, form, chains, solid: None }
    }

    /// The same for a feature that two files hold, or that one holds as a closed line and again as a polygon.
    pub(in crate::import) fn fingerprint(&self) -> u64 {
        let is_a_way = self.form != Form::Area && self.tags.has("highway");
        let classes = ["building", "building:part", "min_height", "height"].map(|key| self.tags.get(key));
        let tags = self.id.osm().is_none().then_some(&self.tags);
        let text = FxBuildHasher.hash_one((classes, tags));
        Rng::new(self.key, Purpose::Ids).with(is_a_way.into()).with(hash_of_points(&self.chains)).with(text).bits()
    }

    /// The least and the greatest coordinates of its points.
    pub(super) fn corners(&self) -> [IVec2; 2] {
        let points = self.chains.iter().flat_map(|chain| &chain.points);
        points.fold([IVec2::MAX, IVec2::MIN], |[min, max], &at| [min.min(at), max.max(at)])
    }

    /// The rectangle around it, while it is still in degrees.
    pub(in crate::import) fn degrees(&self) -> Bounds {
        let [min, max] = self.corners().map(degrees);
        Bounds { min, max }
    }

    pub(in crate::import) fn move_points(&mut self, place: impl Fn(IVec2) -> IVec2) {
        for point in self.chains.iter_mut().flat_map(|chain| &mut chain.points) {
            *point = place(*point);
        }
        for corner in self.solid.iter_mut().flat_map(|solid| &mut solid.roofs).flatten() {
            *corner = place(corner.xy()).extend(corner.z);
        }
    }
}

/// The same wherever a ring begins, and whichever way it runs.
fn hash_of_points(chains: &[Chain]) -> u64 {
    let corners = chains.iter().flat_map(|chain| &chain.points[usize::from(chain.points.len() > 1)..]);
    corners.fold(0, |sum, &corner| sum.wrapping_add(Rng::new(0, Purpose::Ids).at(corner).bits()))
}

impl Id {
    pub(in crate::import) fn osm(&self) -> Option<OsmId> {
        if let Self::Osm(id) = self { Some(*id) } else { None }
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Osm(id) => id.fmt(f),
            Self::Numbered(file, number) => write!(f, "{file}#{number}"),
        }
    }
}
