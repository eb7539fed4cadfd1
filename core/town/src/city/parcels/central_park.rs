//! A masterplan's park: one piece near its middle, with a street or a lane on every side that can have one.

use borough_space::{Convex, HalfPlane, Region};
use glam::DVec2;

use super::Divider;
use super::lanes::LANE_WIDTH;
use crate::layout::{Street, Use};

/// In m². Anything smaller is no park.
const SMALLEST: f64 = 400.0;
/// A block is taken whole if it has at most this many times what is wanted.
const WHOLE: f64 = 1.2;
/// The most blocks that one park is made of, where streets that stay run through it.
const MOST_BLOCKS: usize = 8;

impl Divider<'_> {
    /// A promenade counts toward the share of parks, but never for more than half of it.
    pub(super) async fn place_central_park(&mut self, heart: DVec2, streets: &mut Vec<Street>) {
        let share = self.tract.parameters.park_share * self.tract.shape.area();
        let area_of = |is_a_promenade: bool| -> f64 {
            let parks = self.lots.iter().filter(|lot| lot.purpose == Use::Park);
            parks.filter(|lot| (lot.open_space() == Some("promenade")) == is_a_promenade).map(|lot| lot.area()).sum()
        };
        let whole = share - self.tract.parkland - area_of(false) - area_of(true).min(share / 2.0);
        let mut missing = whole;
        for _ in 0..MOST_BLOCKS {
            // A metre farther off is worth as much as a metre too little across.
            let cost =
                |block: &Region| (-block.depth(heart)).max(0.0) + 3.0 * (missing.sqrt() - block.area().sqrt()).max(0.0);
            let roomy =
                self.free.iter().enumerate().filter(|(_, block)| block.area() > SMALLEST && block.thickness() > 8.0);
            let best = roomy.min_by(|a, b| cost(a.1).total_cmp(&cost(b.1))).map(|(place, _)| place);
            let Some(place) = best.filter(|_| missing > SMALLEST.max(0.06 * whole)) else { return };
            let block = self.free.swap_remove(place);
            let park = if block.area() > WHOLE * missing {
                self.cut_off(block, missing, heart, streets).await
            } else {
                Some(block)
            };
            let Some(park) = park else { return };
            missing -= park.area();
            let kind = if park.area() < 7000.0 { "green" } else { "park" };
            self.lay_out_park(&self.block(park), Some(kind));
        }
    }

    /// The end of a block that makes the best park of an area. The rest of the block is free again.
    async fn cut_off(&mut self, shape: Region, area: f64, heart: DVec2, streets: &mut Vec<Street>) -> Option<Region> {
        let block = self.block(shape);
        let reach = self.tract.shape.bounds().size().length();
        let front = block.front().normal;
        let whole = &block.shape;
        let beyond = |cut: HalfPlane| Convex::rectangle(cut.origin, cut.normal, 2.0 * reach, reach);
        let largest = |cut: HalfPlane| {
            whole.within([beyond(cut).corners()]).into_iter().max_by(|a, b| a.area().total_cmp(&b.area()))
        };
        let end_toward = |normal: DVec2| {
            let line = HalfPlane::new(whole.centroid(), normal);
            let depths = || whole.outline().iter().map(|&corner| line.depth(corner));
            let mut near = depths().fold(f64::MAX, f64::min);
            let mut far = depths().fold(f64::MIN, f64::max);
            for _ in 0..9 {
                let middle = near.midpoint(far);
                *(if largest(line.advanced(middle)).is_some_and(|it| it.area() > area) {
                    &mut near
                } else {
                    &mut far
                }) = middle;
            }
            Some((line.advanced(near), largest(line.advanced(near))?))
        };
        let worth = |end: &Region| end.thickness() - 0.05 * end.centroid().distance(heart);
        let ends = [front, front.perp(), -front, -front.perp()].into_iter().filter_map(end_toward);
        let best = ends.max_by(|a, b| worth(&a.1).total_cmp(&worth(&b.1)));
        self.tract.budget.spend(200_000).await;
        let Some((cut, end)) = best else {
            self.free.push(block.shape);
            return None;
        };
        let middle = end.centroid() - cut.normal * (cut.depth(end.centroid()) + LANE_WIDTH / 2.0);
        let lane = if whole.contains(middle) {
            self.lane_across(&block, middle, &[cut.normal.perp()], self.rng_at(middle), streets).await
        } else {
            None
        };
        let mut taken = end.with_margin(0.01);
        taken.extend(lane.iter().flat_map(Street::outlines));
        self.free.extend(whole.without(taken.iter().map(Vec::as_slice)));
        self.ways.extend(lane.iter().map(|lane| (lane.bounds(), lane.clone())));
        streets.extend(lane);
        Some(end)
    }
}
