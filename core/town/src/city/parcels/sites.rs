//! Finds the ground for something large near a point: a whole block, or a rectangle of one along a street.

use std::ops::Range;

use borough_space::{Bounds, Convex, HalfPlane, Region, Segment};
use glam::DVec2;

use super::Divider;
use super::street_block::StreetBlock;

/// A site takes in a strip beside or behind it that is narrower than this, in metres, and so of no use for lots.
const USELESS: f64 = 17.0;
/// The blocks and the frontages that are tried, from the nearest on.
const BLOCKS: usize = 5;
const TRIES: usize = 14;

pub(super) struct SiteRequest {
    pub(super) near: DVec2,
    /// In m². A site has this much if it can choose.
    pub(super) area: f64,
    /// What it must lie within. A block that does is taken whole.
    pub(super) limits: Range<f64>,
    /// Its frontage over its depth.
    pub(super) breadth: f64,
}

/// A site that is not yet taken.
pub(super) struct FreeSite {
    pub(super) plot: StreetBlock,
    pub(super) front: HalfPlane,
}

impl Divider<'_> {
    /// The frontages to try for a wish, each with the place of its block among the free ones.
    pub(super) async fn frontages_for(&self, wish: &SiteRequest) -> Vec<(usize, Segment)> {
        let large = self.free.iter().enumerate().filter(|(_, shape)| shape.area() >= wish.limits.start);
        let mut blocks: Vec<(f64, usize)> =
            large.map(|(index, shape)| (-shape.depth(wish.near).min(0.0), index)).collect();
        blocks.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut found = Vec::new();
        for (away, index) in blocks.into_iter().take(BLOCKS) {
            // The block that holds the point goes first, and a short side counts as farther away.
            let cost = |side: Segment| away + side.distance_to(wish.near) + (wish.area.sqrt() - side.length()).max(0.0);
            let block = self.block(self.free[index].clone());
            found.extend(block.frontage().filter(|side| side.length() > 8.0).map(|side| (cost(side), index, side)));
            self.spend_on(&block.shape).await;
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found.into_iter().take(TRIES).map(|(_, index, side)| (index, side)).collect()
    }

    pub(super) async fn offer(&self, wish: &SiteRequest, (index, side): (usize, Segment)) -> Option<FreeSite> {
        let block = self.block(self.free[index].clone());
        if wish.limits.contains(&block.shape.area()) {
            return Some(FreeSite { plot: block, front: HalfPlane::behind(side) });
        }
        let mut area = wish.area;
        for attempt in 0..8 {
            self.spend_on(&block.shape).await;
            let (front, claim) = rectangle(&block, side, wish, area, if attempt < 4 { USELESS } else { 0.0 });
            let anchor = front.advanced(1.0).origin;
            let shape: Region = block.shape.claimed(&claim, [].iter()).into_iter().find(|it| it.contains(anchor))?;
            if wish.limits.contains(&shape.area()) {
                return Some(FreeSite { plot: StreetBlock::new(shape, |side| block.is_frontage(side)), front });
            }
            area *= (wish.area / shape.area()).clamp(0.6, 1.7);
        }
        None
    }

    /// Takes a site out of the free land.
    pub(super) async fn take_site(&mut self, shape: &Region) {
        /// Rounding would leave a hair of land along the street. This much more is taken to each side, in metres.
        const MORE: f64 = 0.004;
        // With its holes: a site may be a strip that runs all round other blocks.
        let shape = shape.clone().oriented();
        let shifted = |shift: DVec2| shape.rings().map(move |ring| ring.iter().map(|corner| corner + shift).collect());
        self.take(
            &Bounds::around(DVec2::ZERO, MORE).corners().into_iter().flat_map(shifted).collect::<Vec<Vec<DVec2>>>(),
        )
        .await;
    }
}

fn rectangle(block: &StreetBlock, side: Segment, wish: &SiteRequest, area: f64, useless: f64) -> (HalfPlane, Convex) {
    let along = side.direction();
    let length = side.length();
    let inward = side.direction().perp();
    let nearest = side.share_at(wish.near) * length;
    let probe = side.from + along * nearest.clamp(0.25 * length, 0.75 * length) + inward * 0.05;
    let across = block.exit(probe, inward).map_or(f64::INFINITY, |exit| exit.0);
    let wanted = (area / wish.breadth).sqrt();
    let depth = if across < wanted + useless { across } else { wanted };
    let half = area / depth / 2.0;
    let middle = if length > 2.0 * half { nearest.clamp(half, length - half) } else { length / 2.0 };
    let from = if middle - half < useless { (middle - half).min(-useless) } else { middle - half };
    let to = if length - middle - half < useless { (middle + half).max(length + useless) } else { middle + half };
    let start = side.from + along * from.midpoint(to) - inward * 3.0;
    let claim = Convex::rectangle(start, inward, to - from, depth + 3.0 + if depth == across { useless } else { 0.0 });
    (HalfPlane::new(side.from + along * middle, inward), claim)
}
