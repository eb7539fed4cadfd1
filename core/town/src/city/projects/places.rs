//! Parks, squares and grounds on a planner's own outline.

use borough_space::{Region, Segment};
use glam::DVec2;

use super::ProjectBuilder;
use super::builder::{Plot, key_of};
use super::demolition::GRAZE;
use crate::city::Zone;
use crate::city::amenities::{Amenity, Origin};
use crate::city::parcels::{Tract, lay_out_whole};
use crate::city::zone::CENTRAL;
use crate::layout::{ChangeKind, Label, Setting, Use};
use crate::scenario::Mark;

/// Of the pieces into which through routes cut a place, those of fewer m² than this are left out.
const SMALLEST: f64 = 20.0;

impl<'a> ProjectBuilder<'a> {
    pub(super) async fn reserve_for_a_place(&mut self, mark: &'a Mark) -> Option<Plot<'a>> {
        let shape = mark.ground();
        // It is laid out around a building that is kept.
        for lot in self.lots_near(shape.bounds()).await {
            let is_in_the_way = lot.building.as_ref().is_some_and(|it| it.shape.shared_area(&shape) > GRAZE);
            if is_in_the_way && !self.is_kept(&lot) {
                self.demolish(&lot).await;
            }
            self.budget.spend(5000).await;
        }
        let cuts = self.project.cuts.values().flatten().count();
        self.take_up_streets(&shape).await;
        let mut taken = self.standing(shape.bounds()).await;
        taken.extend(self.reserved.iter().flat_map(Region::rings).map(<[DVec2]>::to_vec));
        let mut pieces = self.left_of(&shape, &taken).await;
        pieces.retain(|piece| piece.area() > SMALLEST);
        if pieces.is_empty() {
            self.warn(mark, "has no ground left between streets and other drawings".into());
            return None;
        }
        pieces.sort_by(|a, b| b.area().total_cmp(&a.area()));
        self.clear(&pieces).await;
        self.reserved.extend(pieces.iter().cloned());
        if self.project.cuts.values().flatten().count() > cuts && self.district_at(shape.centroid()).is_none() {
            self.join_up(&shape, &[], self.generator.parameters()).await;
        }
        Some(Plot { mark, shape: Region::gathered(&pieces) })
    }

    /// Its largest piece gets any building, and the others are greens.
    pub(super) async fn lay_out_place(&mut self, Plot { mark, shape }: &Plot<'_>, purpose: Use) {
        let parameters = self.keys_at(shape.centroid()).clone();
        let zone = Zone { parameters, remoteness: CENTRAL, has_own_heights: false, density_bias: 0.0 };
        let is_open = matches!(purpose, Use::Park | Use::Square);
        for (rings, index) in shape.polygons().zip(0..) {
            let piece = Region::new([rings.into_iter().map(<[DVec2]>::to_vec)]);
            let purpose = if index == 0 || is_open { purpose } else { Use::Park };
            let front = if index == 0 { self.fronts_of(mark, &piece).await.into_iter().next() } else { None };
            let Some(side) = front.as_ref().map(|front| front.side).or(piece.sides().next()) else { continue };
            let bounds = piece.bounds().grown(30.0);
            let tract = Tract {
                amenities: vec![Amenity { purpose, at: piece.centroid(), origin: Origin::Pinned }],
                ..self.tract(piece, &zone, self.grade_over(bounds).await, key_of(&mark.points, index))
            };
            let Some(mut lot) = lay_out_whole(&tract, &self.ways_near(bounds).await, side).await else {
                let cause = match purpose {
                    Use::Square => "its ground is wet or too steep (streets.max_earthwork_m)",
                    Use::School => "no dry, level ground of 35 × 30 m lies along its front",
                    _ => "no dry, level ground of 20 × 15 m lies along its front",
                };
                self.warn(mark, format!("cannot be built, because {cause}"));
                continue;
            };
            // Where no street touches it, its walk goes on to the nearest.
            if let (Some((street, gate)), Setting::Landscape(landscape)) =
                (front.and_then(|it| it.gate), &mut lot.setting)
                && let Some(entrance) = landscape.walks.last().map(|walk| walk.from).filter(|_| lot.building.is_some())
                && self.ways_near(bounds).await.iter().all(|way| way.distance_to(entrance) > 1.0)
            {
                landscape.walks.push(Segment::new(gate, entrance));
                lot.street = street;
                lot.path.from = gate;
            }
            lot.label = Label::named(mark.name.clone());
            self.add_lot(lot, ChangeKind::Drawn, "drawn");
        }
    }
}
