//! What should stand at a place in town: its use, style and height, and the lot that it needs.

use borough_space::{Rng, lerp, smoothstep};

use super::footprint::SMALLEST;
use crate::city::Zone;
use crate::layout::{StreetClass, Style, Use};

/// What one lot is meant to hold.
#[derive(Clone, Copy)]
pub(super) struct Programme {
    pub(super) purpose: Use,
    /// `None` for open ground.
    pub(super) style: Option<Style>,
    pub(super) floors: i32,
    pub(super) width: f64,
    pub(super) depth: f64,
    pub(super) setback: f64,
    pub(super) gap: f64,
    pub(super) coverage: f64,
}

impl Zone {
    /// Whether the city has thinned out so far that this lot stays empty.
    pub(super) fn is_left_open(&self, rng: &mut Rng) -> bool {
        rng.happens(smoothstep(0.85, 1.12, self.remoteness))
    }

    /// An ordinary lot on a street of this class. With `may_be_large` false, it takes no courtyard block.
    pub(super) fn ordinary(&self, street: StreetClass, may_be_large: bool, rng: &mut Rng) -> Programme {
        let p = &self.parameters;
        let remoteness = self.remoteness;
        let floors = self.floors(rng);
        let is_core = self.is_core(rng);
        let passing_trade = match street {
            StreetClass::Main if is_core => 1.0,
            _ => 1.0 - smoothstep(0.05, 0.3, remoteness / p.core_share.max(0.01)),
        };
        let has_shop = rng.happens(p.shop_share * passing_trade);
        let has_offices = self.has_offices(rng);
        let style = match floors {
            _ if floors >= p.tower_floors => Style::Tower,
            _ if is_core && may_be_large && rng.happens(p.courtyard_share) => Style::Courtyard,
            _ if has_shop => Style::Shop,
            _ if is_core => Style::Terrace,
            ..=2 => Style::Cottage,
            _ => Style::Villa,
        };
        let purpose = match style {
            Style::Shop if floors == 1 => Use::Shop,
            Style::Shop => Use::Mixed,
            _ if has_offices && !style.is_detached() => Use::Office,
            _ => Use::Home,
        };
        self.programme(purpose, style, floors)
    }

    /// The lot of a school, clinic, shop, hall or square.
    pub(super) fn for_place(&self, purpose: Use, rng: &mut Rng) -> Programme {
        let within_limits = |floors: i32| floors.clamp(self.parameters.min_floors, self.parameters.max_floors);
        match purpose {
            Use::Park => self.open_ground(purpose, 60.0),
            Use::Square => self.open_ground(purpose, 42.0),
            Use::Shop => self.programme(purpose, Style::Shop, within_limits(1)),
            Use::School => self.programme(purpose, Style::Hall, within_limits(2)),
            _ => self.programme(purpose, Style::Hall, within_limits(rng.whole(3..=4))),
        }
    }

    pub(super) fn open_ground(&self, purpose: Use, side: f64) -> Programme {
        Programme { purpose, style: None, floors: 0, width: side, depth: side, setback: 0.0, gap: 0.0, coverage: 0.0 }
    }

    fn floors(&self, rng: &mut Rng) -> i32 {
        let p = &self.parameters;
        let share = (self.nearness() * rng.between(0.55, 1.1)).min(1.0);
        let floors = lerp(p.min_floors.into(), p.max_floors.into(), share) + rng.between(0.0, 0.95);
        (floors as i32).min(p.max_floors)
    }

    fn programme(&self, purpose: Use, style: Style, floors: i32) -> Programme {
        let p = &self.parameters;
        // The lot, in usual widths and depths, and the least setback and gap that the style looks right with.
        let (widths, depths, setback, gap) = match style {
            Style::Cottage => (1.2, 1.2, 3.0, 3.0),
            Style::Villa => (1.35, 1.2, 3.0, 4.0),
            Style::Shop => (1.2, 1.0, 0.0, 0.0),
            Style::Courtyard => (3.8, 2.0, 0.0, 0.0),
            Style::Tower => (1.8, 1.5, 2.0, 5.0),
            Style::Hall => (3.4, 1.7, 5.0, 6.0),
            _ => (1.0, 1.0, 0.0, 0.0),
        };
        let setback = p.setback.max(setback);
        let gap = p.gap.max(gap);
        let coverage = self.coverage();
        let depth = (p.lot_depth * depths).max(setback.max(gap / 2.0) + SMALLEST + 4.0 + gap / 2.0);
        let width =
            ((p.lot_width * widths).max(SMALLEST + 2.0) + gap).max(1.6 * SMALLEST * SMALLEST / coverage / depth);
        Programme { purpose, style: Some(style), floors, width, depth, setback, gap, coverage }
    }
}
