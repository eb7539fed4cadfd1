//! Where blocks of flats have balconies.

use borough_space::{Purpose, Region, Rng};

use super::{Glazing, Look, Patch, Solid, Wall};
use crate::layout::{Lot, Style, Use};

/// The floor of a balcony.
pub struct Balcony {
    /// Where it meets its wall.
    pub floor: Patch,
}

impl Balcony {
    /// In metres.
    pub const DEPTH: f64 = 0.8;
    /// So many floors may have one. Higher up, nobody would see it.
    pub const FLOORS: f64 = 8.0;

    /// Whether a lot's building has any. Half of all blocks of flats do.
    pub fn are_on(lot: &Lot) -> bool {
        lot.building.as_ref().is_some_and(|building| {
            matches!(lot.purpose, Use::Home | Use::Mixed)
                && building.floors > 2
                && !matches!(building.style, Style::Shed | Style::Canopy | Style::Works)
                && Rng::new(building.id, Purpose::Fittings).with(1).happens(0.5)
        })
    }

    /// The one before a window of such a building, if it has one. `level` is the y of the ground floor.
    pub fn before(window: &Patch, glazing: &Glazing, wall: &Wall, look: Look, level: f64) -> Option<Self> {
        /// In metres: the shortest wall with balconies, the least wall between two windows, and the floor's thickness.
        const SHORTEST_WALL: f64 = 7.0;
        const NARROWEST_PIER: f64 = 0.3;
        const THICKNESS: f64 = 0.16;
        // They stand one above the other, in every third bay from the middle of the wall.
        let bay = ((window.middle()[0] - wall.foot.length() / 2.0).abs() / glazing.pitch[0] + 0.25) as u32;
        let storeys = (window.ys.start - level) / look.storey;
        let lowest = if look.has_shop_front { 2.0 } else { 1.0 };
        let has_room = wall.foot.length() > SHORTEST_WALL && glazing.pitch[0] - glazing.size[0] > NARROWEST_PIER;
        (has_room && bay % 3 == 1 && storeys > lowest && storeys < Self::FLOORS).then(|| {
            let top = level + storeys.floor() * look.storey + 0.6;
            Self { floor: Patch::new(window.grown(0.4, 0.0).along, top - THICKNESS..top) }
        })
    }

    pub fn floor_on(&self, wall: &Wall) -> Solid {
        let Patch { along, ys } = &self.floor;
        let at = |along: f64, out: f64| wall.foot.from + wall.foot.direction() * along + wall.outward() * out;
        let corners =
            [at(along.start, 0.0), at(along.start, Self::DEPTH), at(along.end, Self::DEPTH), at(along.end, 0.0)];
        Solid { is_grounded: false, ..Solid::prism(Region::inside(corners.into()), [ys.start, ys.end]) }
    }
}
