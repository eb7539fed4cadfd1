//! The lines that mappers draw on a roof with `roof:ridge`.

use borough_space::{Polyline, Region, Segment, stored};
use glam::DVec2;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::measures::Measures;
use crate::basemap::envelope;
use crate::import::read::Feature;
use crate::layout::RoofShape;

/// Each straight piece, by its middle.
pub(super) struct Ridges(RTree<GeomWithData<[f64; 2], Segment>>);

impl Ridges {
    pub(super) fn of(features: &[Feature]) -> Self {
        let mut pieces = Vec::new();
        for chain in features.iter().filter(|it| it.tags.text("roof:ridge") == "yes").flat_map(|it| &it.chains) {
            let points: Vec<DVec2> = chain.points.iter().copied().map(stored::metres).collect();
            pieces.extend(Polyline(&points).segments().map(|piece| GeomWithData::new(piece.at(0.5).into(), piece)));
        }
        Self(RTree::bulk_load(pieces))
    }

    /// With those that lie on `shape`. A roof that has one is pitched, even if its shape is not mapped.
    pub(super) fn added_to(&self, mut measures: Measures, shape: &Region) -> Measures {
        let near = self.0.locate_in_envelope(envelope(shape.bounds())).map(|it| it.data);
        let mut ridges: Vec<Segment> = near.filter(|ridge| shape.depth(ridge.at(0.5)) > 1.0).collect();
        ridges.sort_by(|a, b| b.length().total_cmp(&a.length()));
        measures.ridges = std::array::from_fn(|index| ridges.get(index).copied());
        measures.roof = measures.roof.or(ridges.first().map(|_| RoofShape::Gabled));
        measures
    }
}
