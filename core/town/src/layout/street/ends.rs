//! How the ends of a street join other streets.

use borough_space::{Purpose, Rng};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::layout::Access;

/// A node of the street graph. Streets whose ends have one node are joined, and no others that merely cross.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct End {
    pub node: u64,
    /// Whether the street goes on where its data ends, so that this is no dead end.
    pub is_cut: bool,
    /// Its number in OpenStreetMap, if the basemap holds that.
    #[serde(skip)]
    pub osm: Option<i64>,
    /// Who may pass between this street and the others at its node. A gate or a bollard narrows that.
    #[serde(skip)]
    pub access: Access,
}

impl End {
    /// The node of all generated streets that end at `point`.
    pub fn at(point: DVec2) -> Self {
        Self { node: position_id(&[point]), is_cut: false, osm: None, access: Access::ALL }
    }
}

/// Where one of a street's ends joins another street between that one's ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Meeting {
    /// 0 for the first end, 1 for the last.
    pub end: usize,
    pub street: u64,
    /// Metres along that street.
    pub along: f64,
}

pub fn millimetres(point: DVec2) -> [i64; 2] {
    (point * 1000.0).round().as_i64vec2().to_array()
}

/// An id for some positions, which any JSON reader holds exactly.
pub fn position_id(points: &[DVec2]) -> u64 {
    let parts = points.iter().flat_map(|&point| millimetres(point));
    parts.fold(Rng::new(0, Purpose::Ids), |hash, part| hash.with(part as u64)).bits() >> 12
}
