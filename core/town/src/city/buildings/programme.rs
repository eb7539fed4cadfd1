//! What the rules ask of one lot.

use borough_space::{Rng, lerp};

use crate::city::{Shortfall, Vacancy, Zone};
use crate::layout::{STOREY, Use};

/// The narrowest building that has room for stairs at any angle, in metres.
pub(super) const NARROWEST: f64 = 7.0;
/// The least front garden, in metres. A house always has one, and less ground than this before a wall is paved.
pub(super) const FRONT_GARDEN: f64 = 3.0;
/// The most that the daylight rule asks between two windows, in metres.
const WIDEST_COURT: f64 = 20.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    House,
    TownHouse,
    /// A wide town house around a court of its own.
    Courtyard,
    Tower,
}

pub(in crate::city) struct Programme {
    pub(super) form: Form,
    pub(in crate::city) purpose: Use,
    pub(super) floors: i32,
    pub(super) min_floors: i32,
    /// The most that a podium may have.
    pub(super) podium_floors: i32,
    pub(super) coverage: f64,
    /// In metres, as are those below.
    pub(super) wing_depth: f64,
    pub(in crate::city) setback: f64,
    pub(in crate::city) gap: f64,
    usual_width: f64,
    lot_depth: f64,
    daylight_ratio: f64,
    pub(super) rng: Rng,
}

/// What the rules ask of a lot's frontage, in metres.
pub(in crate::city) struct Widths {
    pub(in crate::city) wanted: f64,
    pub(in crate::city) least: f64,
    /// Along each street, for a square corner.
    pub(in crate::city) at_a_corner: f64,
}

impl Programme {
    pub(in crate::city) fn new(zone: &Zone, mut rng: Rng) -> Self {
        /// The least gap between two houses, in metres.
        const SIDE_PASSAGE: f64 = 2.5;
        let p = &zone.parameters;
        let floors = floors(zone, rng.unit());
        let is_core = zone.is_core(&mut rng);
        let has_a_court = rng.happens(p.courtyard_share);
        let has_offices = zone.has_offices(&mut rng);
        let form = match floors {
            _ if floors >= p.tower_floors => Form::Tower,
            _ if !is_core => Form::House,
            _ if has_a_court => Form::Courtyard,
            _ => Form::TownHouse,
        };
        let is_house = form == Form::House;
        Self {
            form,
            purpose: if has_offices && !is_house { Use::Office } else { Use::Home },
            floors,
            min_floors: p.min_floors,
            podium_floors: p.tower_floors - 1,
            coverage: zone.coverage(),
            wing_depth: p.building_depth,
            setback: if is_house { p.setback.max(FRONT_GARDEN) } else { p.setback },
            gap: if is_house { p.gap.max(SIDE_PASSAGE) } else { p.gap },
            usual_width: p.lot_width,
            lot_depth: p.lot_depth,
            daylight_ratio: p.daylight_ratio,
            rng,
        }
    }

    /// An amenity stands free. Only a hall or a clinic takes the heights around it.
    pub(in crate::city) fn for_amenity(zone: &Zone, purpose: Use, mut rng: Rng) -> Self {
        let p = &zone.parameters;
        let usual = Self::new(zone, rng.with(1));
        let floors = match purpose {
            Use::School => rng.whole(2..=3),
            _ => rng.whole(3..=4).clamp(p.min_floors, p.max_floors),
        };
        Self { purpose, floors, min_floors: floors, setback: p.setback.max(2.0), gap: p.gap.max(4.0), ..usual }
    }

    /// Leaves out the floors that would pass the top of the world, on ground at this height.
    pub(in crate::city) fn keep_under(&mut self, ceiling: i32, ground: f64) -> Result<(), Shortfall> {
        self.floors = self.floors.min(most_floors(ceiling, ground));
        if self.floors < self.min_floors {
            Err(Vacancy::TooHigh.measuring("its least number of floors", self.min_floors.into(), self.floors.into()))
        } else {
            Ok(())
        }
    }

    /// Most lots are about as wide as the key says, and a few are several joined.
    pub(in crate::city) fn widths(&self) -> Widths {
        let mut rng = self.rng.with(1);
        let draw = rng.unit();
        let spread = rng.unit();
        let [low, high] = match (self.form, draw) {
            (Form::Tower | Form::Courtyard, _) => [2.4, 4.4],
            (Form::House, ..0.82) => [0.95, 1.35],
            (Form::House, _) => [1.9, 2.5],
            (Form::TownHouse, ..0.68) => [0.68, 1.1],
            (Form::TownHouse, ..0.78) => [1.3, 1.9],
            (Form::TownHouse, _) => [2.4, 4.0],
        };
        // A low coverage needs a wide lot for the smallest building.
        let least = (NARROWEST + 0.6 + self.gap).max(1.3 * NARROWEST * NARROWEST / self.coverage / self.lot_depth);
        let wanted = (self.usual_width * (low + (high - low) * spread) + self.gap).max(least + spread);
        let corner = (if draw < 0.78 && self.form != Form::Tower { 1.2 } else { 2.4 } * self.usual_width)
            .min(self.lot_depth)
            .max(NARROWEST + 6.0)
            .max(if self.form == Form::House { 0.0 } else { self.wing_depth.min(self.lot_depth) });
        let at_a_corner =
            corner.max(1.2 * NARROWEST / self.coverage.sqrt()).max(self.setback + self.gap / 2.0 + NARROWEST + 5.0);
        Widths { wanted, least, at_a_corner }
    }

    /// The distance that the daylight rule asks between the windows of two walls with so many floors.
    pub(super) fn court_for(&self, floors: i32) -> f64 {
        (self.daylight_ratio * f64::from(floors * STOREY)).min(WIDEST_COURT)
    }

    /// The most floors, up to `wanted`, that a court of this width lights. One floor can be lit through its roof.
    pub(super) fn floors_lit_by(&self, court: f64, wanted: i32) -> i32 {
        (2..=wanted).take_while(|&floors| self.court_for(floors) <= court).last().unwrap_or(1)
    }
}

/// Those that fit under the top of the world, on ground at this height.
pub(in crate::city) fn most_floors(ceiling: i32, ground: f64) -> i32 {
    /// Metres kept free for a roof or a spire, and for ground that rises.
    const ROOF_ROOM: i32 = 20;
    (ceiling - ROOF_ROOM - ground as i32) / STOREY
}

/// `draw` is uniform. A district has all its heights evenly. A city is high at its centre, and has the few tall buildings
/// of a wide range among many lower ones. Neither key can lower a building by rising.
fn floors(zone: &Zone, draw: f64) -> i32 {
    /// The floors above the least that most buildings at the centre nearly reach.
    const STREET_WALL: f64 = 6.0;
    let p = &zone.parameters;
    let range = f64::from(p.max_floors - p.min_floors);
    let above = if zone.has_own_heights {
        (range + 1.0) * draw
    } else {
        let wall = range.min(STREET_WALL);
        let towers = (range - STREET_WALL).max(0.0);
        zone.nearness() * (wall * (0.4 + 0.6 * draw) + towers * draw * draw) + 0.95 * draw
    };
    let above = lerp(above, if zone.density_bias > 0.0 { range + 0.99 } else { 0.0 }, zone.density_bias.abs().min(1.0));
    (p.min_floors + above as i32).min(p.max_floors)
}
