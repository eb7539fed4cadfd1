//! What every step of planning one cell works from.

use borough_space::work::Budget;
use borough_space::{Convex, Purpose};

use super::cells::Edge;
use super::frame::CellPos;
use super::making::Log;
use super::{Generator, id_from};
use crate::layout::{Street, StreetClass};
use crate::scenario::{District, Parameters};

pub(super) struct CellContext<'a> {
    pub(super) generator: &'a Generator,
    pub(super) cell: CellPos,
    pub(super) shape: &'a Convex,
    /// The edge that each side of `shape` is.
    pub(super) edges: &'a [Edge],
    /// The way on each side of `shape`, if there is one.
    pub(super) sides: &'a [Option<Street>],
    /// The city's values, with the neighbourhood-wide ones of every district that reaches into the cell.
    pub(super) parameters: Parameters,
    pub(super) districts: Vec<&'a District>,
    pub(super) log: &'a Log,
    pub(super) budget: &'a Budget,
}

impl CellContext<'_> {
    pub(super) fn main_roads(&self) -> impl Iterator<Item = &Street> {
        self.sides.iter().flatten().filter(|way| way.class == StreetClass::Main)
    }

    /// Whether streets run on across its main roads.
    pub(super) fn is_continuous(&self) -> bool {
        self.generator.cells.frame.is_continuous
    }

    /// Whether main roads run all around it.
    pub(super) fn is_enclosed(&self) -> bool {
        self.main_roads().count() == self.sides.len()
    }

    /// The id of this cell's `index`th thing of some kind.
    pub(super) fn id(&self, kind: Purpose, index: usize) -> u64 {
        id_from(self.generator.rng(Purpose::Ids).with(kind as u64).at(self.cell).with(index as u64))
    }
}
