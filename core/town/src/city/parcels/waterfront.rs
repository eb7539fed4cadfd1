//! Takes the water out of the blocks, and lays a quay or a promenade along it.

use borough_space::{Polyline, Region};
use glam::DVec2;

use super::{CRUMB, Divider};
use crate::city::{FREEBOARD, shore};
use crate::layout::{Landscape, Landscaping, Patch, Use};

/// In metres from the water: the back of the public ground, and both edges of a promenade's path.
const WIDTH: f64 = 11.0;
const PATH: [f64; 2] = [7.5, 4.5];
/// The highest wall of a quay, in metres.
const HIGHEST_QUAY: f64 = FREEBOARD + 2.5;

impl Divider<'_> {
    pub(super) async fn lay_out_the_waterfront(&mut self) {
        let land = &self.tract.generator.land;
        let bounds = self.tract.shape.bounds();
        let mut shores = shore::trace(land, bounds.grown(WIDTH + 8.0), self.tract.budget).await;
        shores.extend_from_slice(self.tract.waters);
        if shores.is_empty() {
            return;
        }
        let band = |width: f64| -> Vec<Vec<DVec2>> {
            shores.iter().map(|ring| Polyline(&[ring, &ring[..1]].concat()).outline(width)).collect()
        };
        let whole = band(WIDTH);
        let path = PATH.map(band);
        self.take(&shores).await;
        for block in self.free.clone() {
            self.spend_on(&block).await;
            for shape in block.within(whole.iter().map(Vec::as_slice)).into_iter().filter(|it| it.area() > 20.0 * CRUMB)
            {
                self.spend_on(&shape).await;
                self.lay_out_shore(shape, &path);
            }
        }
        self.take(&whole).await;
    }

    fn lay_out_shore(&mut self, shape: Region, path: &[Vec<Vec<DVec2>>; 2]) {
        let sea = self.tract.generator.land.sea_level();
        let middle = shape.centroid();
        let zone = self.zone(middle);
        let is_low = shape.outline().iter().all(|&corner| self.grade().at(corner) < sea + HIGHEST_QUAY);
        if self.tract.outskirts(middle) > 1.0 {
            return;
        } else if zone.remoteness < zone.parameters.core_share && is_low {
            return self.pave(shape, Landscaping::Quay, "quay");
        }
        let block = self.block(shape);
        let frame = super::open_spaces::frame_at(block.front());
        let mut landscape =
            Landscape { kind: Some("promenade"), ..Landscape::new(Landscaping::Lawn, frame, self.grade()) };
        for (band, surface) in path.iter().zip([Landscaping::Gravel, Landscaping::Lawn]) {
            let pieces = block.shape.within(band.iter().map(Vec::as_slice));
            landscape.patches.extend(pieces.into_iter().map(|shape| Patch { surface, frame, shape }));
        }
        self.add_lot(block.shape, Use::Park, frame.front.origin, landscape, None);
    }
}
