//! Sorts what is drawn into groups that cannot affect each other, so that a stroke replans only its own.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use borough_space::Bounds;
use petgraph::unionfind::UnionFind;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use crate::basemap::envelope;
use crate::daylight::Envelope;
use crate::scenario::{District, Mark, Scenario};

/// The most metres that a road or path is led out from a drawing to find a street. Drawings that are nearer to each
/// other than this are one proposal.
pub(super) const LONGEST_LINK: f64 = 140.0;
/// How far around a drawing the town is read, in metres.
const READS: f64 = LONGEST_LINK + 30.0;
/// Nothing changes farther from it than this, in metres. A removal may take a long street or a large building.
pub(super) const REACH: f64 = 400.0;

/// Marks and rebuilt districts that lie near each other, in the scenario's order.
#[derive(Default, PartialEq)]
pub struct Proposal {
    pub(super) districts: Vec<District>,
    pub(super) marks: Vec<Arc<Mark>>,
    /// The ground around each of them on which the town is read.
    pub reads: Vec<Bounds>,
}

impl Proposal {
    /// Each with the ground that it may change.
    pub fn all(scenario: &Scenario) -> Vec<(Bounds, Self)> {
        let districts: Vec<&District> = scenario.districts.iter().filter(|it| it.is_rebuilt).collect();
        let is_laid_over =
            |mark: &&Arc<Mark>| mark.as_a_pin().is_none_or(|pin| districts.iter().any(|it| it.area.contains(pin.at)));
        let marks: Vec<&Arc<Mark>> = scenario.built_marks().filter(is_laid_over).collect();
        let grounds = districts.iter().map(|it| it.area.bounds()).chain(marks.iter().map(|it| Bounds::of(&it.points)));
        let grounds: Vec<Bounds> = grounds.collect();

        let entry =
            |(index, ground): (usize, &Bounds)| GeomWithData::new(Rectangle::from_aabb(envelope(*ground)), index);
        let tree = RTree::bulk_load(grounds.iter().enumerate().map(entry).collect());
        let mut groups = UnionFind::<usize>::new(grounds.len());
        for (index, ground) in grounds.iter().enumerate() {
            for other in tree.locate_in_envelope_intersecting(envelope(ground.grown(LONGEST_LINK))) {
                groups.union(index, other.data);
            }
        }

        let mut proposals = BTreeMap::<usize, (Bounds, Self)>::new();
        for (index, group) in groups.into_labeling().into_iter().enumerate() {
            let (reach, proposal) = proposals.entry(group).or_insert_with(|| (Bounds::of(&[]), Self::default()));
            *reach = reach.union(grounds[index].grown(REACH));
            let protects_daylight = districts.get(index).is_some_and(|it| it.protects_daylight && it.is_laid_out());
            proposal.reads.push(grounds[index].grown(if protects_daylight { Envelope::REACH + 50.0 } else { READS }));
            match index.checked_sub(districts.len()) {
                Some(index) => proposal.marks.push(marks[index].clone()),
                None => proposal.districts.push(districts[index].clone()),
            }
        }
        proposals.into_values().collect()
    }

    /// The rectangle around all that it reads.
    pub fn surroundings(&self) -> Bounds {
        self.reads.iter().copied().fold(Bounds::of(&[]), Bounds::union)
    }
}

/// The districts and the marks of a proposal that are carried out together.
pub(super) struct Stage<'a> {
    /// Their places in the proposal.
    pub(super) districts: Range<usize>,
    pub(super) marks: Vec<&'a Mark>,
}

impl<'a> Stage<'a> {
    /// In turn, each district is a stage. A mark then goes with the first district that it meets, or else with the very first.
    pub(super) fn all_of(proposal: &'a Proposal, is_in_turn: bool) -> Vec<Self> {
        let count = proposal.districts.len();
        let marks = proposal.marks.iter().map(|mark| &**mark);
        if !is_in_turn || count < 2 {
            return vec![Self { districts: 0..count, marks: marks.collect() }];
        }
        let mut stages: Vec<Self> =
            (0..count).map(|index| Self { districts: index..index + 1, marks: Vec::new() }).collect();
        for mark in marks {
            let meets = |district: &District| {
                district.area.contains(mark.points[0]) || district.area.length_of(&mark.points) > 0.0
            };
            // Where two overlap, a point lies in the later one.
            let index = if mark.points.len() == 1 {
                proposal.districts.iter().rposition(meets)
            } else {
                proposal.districts.iter().position(meets)
            };
            stages[index.unwrap_or(0)].marks.push(mark);
        }
        stages
    }
}
