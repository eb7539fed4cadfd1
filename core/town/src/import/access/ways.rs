//! The stretches of way that a door could open onto, by where they lie.

use borough_space::{Bounds, Polyline, Segment};
use glam::DVec2;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Line};

use crate::basemap::{Way, envelope};
use crate::layout::WayKind;

/// A straight piece of a way that can be walked.
#[derive(Clone, Copy)]
pub(super) struct WaySegment {
    pub(super) axis: Segment,
    pub(super) street: u64,
    /// From its centre line to its outer edge, in metres.
    pub(super) reach: f64,
    /// Whether it is a street proper, and not a drive or a footpath.
    pub(super) is_street: bool,
}

pub(super) struct WayIndex(RTree<GeomWithData<Line<[f64; 2]>, WaySegment>>);

impl WayIndex {
    pub(super) fn of(ways: &[Way]) -> Self {
        let walkable = ways.iter().filter(|way| way.is_walkable && !way.structure.is_off_the_ground());
        let stretches = walkable.flat_map(|way| {
            let is_street = way.kind.usual().class.is_for_vehicles() || way.kind == WayKind::Pedestrian;
            Polyline(&way.points).segments().map(move |axis| WaySegment {
                axis,
                street: way.id,
                reach: way.width / 2.0 + way.pavement,
                is_street,
            })
        });
        let entries = stretches.map(|it| GeomWithData::new(Line::new(it.axis.from.into(), it.axis.to.into()), it));
        Self(RTree::bulk_load(entries.collect()))
    }

    /// The one whose centre line is nearest.
    pub(super) fn nearest(&self, point: DVec2) -> Option<WaySegment> {
        self.0.nearest_neighbor(point.into()).map(|entry| entry.data)
    }

    pub(super) fn near(&self, bounds: Bounds) -> impl Iterator<Item = WaySegment> {
        self.0.locate_in_envelope_intersecting(envelope(bounds)).map(|entry| entry.data)
    }
}
