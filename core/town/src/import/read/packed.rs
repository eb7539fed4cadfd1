//! All features of an import, packed tightly. Only those of one patch of the town are unpacked at a time.

use std::sync::Arc;

use borough_space::Bounds;
use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::feature::{Feature, Form, Id, Solid};
use crate::import::chain::Chain;
use crate::import::degrees::degrees;
use crate::import::tags::Tags;
use crate::layout::OsmId;

#[derive(Default)]
pub(in crate::import) struct PackedFeatures {
    summaries: Vec<Summary>,
    bytes: Vec<u8>,
    /// The files that ids name.
    files: Vec<Arc<str>>,
}

/// What is known of a feature without unpacking it.
#[derive(Clone, Copy)]
pub(in crate::import) struct Summary {
    corners: [IVec2; 2],
    start: usize,
    pub(in crate::import) form: Form,
    pub(in crate::import) is_a_building: bool,
    /// Whether it is a building, or has to do with a street.
    pub(in crate::import) is_built: bool,
}

impl Summary {
    /// The rectangle around it, in degrees.
    pub(in crate::import) fn degrees(&self) -> Bounds {
        Bounds { min: degrees(self.corners[0]), max: degrees(self.corners[1]) }
    }
}

/// Each point and each node of its chains is a step from the one before.
#[derive(Serialize, Deserialize)]
struct Packed {
    /// Or else the place of a file, and the feature's number in that.
    id: Result<OsmId, (usize, usize)>,
    tags: Tags,
    chains: Vec<Chain>,
    solid: Option<Box<Solid>>,
}

impl PackedFeatures {
    pub(super) fn push(&mut self, feature: Feature) {
        let corners = feature.corners();
        let is_a_building = feature.tags.has("building");
        let Feature { id, tags, form, mut chains, solid, .. } = feature;
        let is_built = is_a_building || tags.has("highway");
        self.summaries.push(Summary { corners, start: self.bytes.len(), form, is_a_building, is_built });
        let id = match id {
            Id::Osm(id) => Ok(id),
            Id::Numbered(file, number) => {
                if self.files.last() != Some(&file) {
                    self.files.push(file);
                }
                Err((self.files.len() - 1, number))
            }
        };
        for chain in &mut chains {
            let mut point = corners[0];
            let mut node = 0;
            for it in &mut chain.points {
                *it = it.wrapping_sub(std::mem::replace(&mut point, *it));
            }
            for it in &mut chain.nodes {
                *it = it.wrapping_sub(std::mem::replace(&mut node, *it));
            }
        }
        let bytes = postcard::to_extend(&Packed { id, tags, chains, solid }, std::mem::take(&mut self.bytes));
        self.bytes = bytes.expect("every list has a length");
    }

    /// In the order in which they were read.
    pub(in crate::import) fn summaries(&self) -> impl Iterator<Item = &Summary> + Clone {
        self.summaries.iter()
    }

    pub(in crate::import) fn unpack(&self, summary: &Summary) -> Feature {
        let Packed { id, tags, mut chains, solid } =
            postcard::from_bytes(&self.bytes[summary.start..]).expect("it was packed here");
        for chain in &mut chains {
            let mut point = summary.corners[0];
            let mut node = 0_i64;
            for step in &mut chain.points {
                point = point.wrapping_add(*step);
                *step = point;
            }
            for step in &mut chain.nodes {
                node = node.wrapping_add(*step);
                *step = node;
            }
        }
        let id = id.map_or_else(|(file, number)| Id::Numbered(self.files[file].clone(), number), Id::Osm);
        Feature { solid, ..Feature::new(id, tags, summary.form, chains) }
    }
}
