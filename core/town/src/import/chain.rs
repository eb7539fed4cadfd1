//! A line or a ring of a map's feature.

use glam::IVec2;
use serde::{Deserialize, Serialize};

/// Points in a row: in `Location::DEGREE`ths as (longitude, latitude), and once they are placed in centimetres as (x, z).
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Chain {
    pub(super) points: Vec<IVec2>,
    /// The node of each point, where the data has nodes.
    pub(super) nodes: Vec<i64>,
    /// Whether the data lacks what comes before it, and after it.
    pub(super) is_cut: [bool; 2],
}

impl Chain {
    pub(super) fn of(points: Vec<IVec2>) -> Self {
        Self { points, ..Self::default() }
    }

    pub(super) fn reversed(&self) -> Self {
        let points = self.points.iter().rev().copied().collect();
        let nodes = self.nodes.iter().rev().copied().collect();
        Self { points, nodes, is_cut: [self.is_cut[1], self.is_cut[0]] }
    }
}
