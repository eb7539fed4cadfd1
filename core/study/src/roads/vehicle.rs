//! What each vehicle may use, and how fast.

use borough_town::layout::{Access, Permission, Street, StreetClass, WayKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Vehicle {
    Car,
    Bicycle,
    Bus,
    /// On a map's own rails. A tram that has none takes a bus's way.
    Tram,
}

/// What is usual for a class of road.
pub struct RoadClass {
    /// In km/h, where no limit is mapped.
    pub speed: f64,
    /// Vehicles an hour in one lane, with the junctions that such a road has.
    pub capacity: f64,
    /// Vehicles a day, both ways, by the EU's good practice guide for noise maps.
    pub daily: f64,
    /// The part of those that only pass through a town.
    pub through_share: f64,
}

impl RoadClass {
    pub fn of(street: &Street) -> Self {
        let kind = street.kind.unwrap_or(match street.class {
            StreetClass::Country => WayKind::Primary,
            StreetClass::Main => WayKind::Secondary,
            _ => WayKind::Residential,
        });
        let (speed, capacity, daily, through_share) = match kind {
            WayKind::Motorway => (110.0, 1900.0, 37_000.0, 0.8),
            WayKind::Trunk => (80.0, 1500.0, 24_000.0, 0.6),
            WayKind::Primary => (50.0, 900.0, 8900.0, 0.4),
            WayKind::Secondary => (50.0, 800.0, 2000.0, 0.3),
            WayKind::Tertiary | WayKind::Tram => (40.0, 700.0, 1000.0, 0.3),
            WayKind::Unclassified | WayKind::Residential => (30.0, 500.0, 500.0, 0.1),
            WayKind::LivingStreet => (10.0, 300.0, 250.0, 0.0),
            _ => (15.0, 300.0, 250.0, 0.0),
        };
        let speed = if street.is_link { f64::min(speed, 50.0) } else { speed };
        Self { speed: street.speed_limit.map_or(speed, f64::from), capacity, daily, through_share }
    }
}

/// The lanes of a street in each direction that it is driven.
pub fn lanes_each_way(street: &Street) -> u8 {
    let usual = if matches!(street.kind, Some(WayKind::Motorway)) && !street.is_link { 2 } else { 1 };
    street.lanes.map_or(usual, |lanes| if street.is_one_way { lanes } else { lanes / 2 }).max(1)
}

impl Vehicle {
    /// Whether any vehicle may use a way.
    pub(super) fn any_may_use(street: &Street) -> bool {
        [Self::Car, Self::Bicycle, Self::Bus, Self::Tram].iter().any(|it| it.permission_on(street) != Permission::No)
    }

    pub(super) fn permission_on(self, street: &Street) -> Permission {
        let is_allowed = match self {
            Self::Car | Self::Bicycle => return self.permission_by(street.access),
            // A map seldom says where buses may go that cars may not, and a timetable proves that they do.
            Self::Bus => street.class.is_for_vehicles() || street.kind == Some(WayKind::Service),
            Self::Tram => street.kind == Some(WayKind::Tram),
        };
        if is_allowed { Permission::Yes } else { Permission::No }
    }

    /// Whether it may pass a barrier.
    pub(super) fn permission_by(self, access: Access) -> Permission {
        match self {
            Self::Car => access.car,
            Self::Bicycle => access.cycle,
            Self::Bus | Self::Tram => Permission::Yes,
        }
    }

    pub(super) fn may_go_against(self, street: &Street) -> bool {
        !street.is_one_way || self == Self::Bicycle && street.has_contraflow
    }

    /// In metres a second, on an empty street that rises by `slope`. `cycling` is a bicycle's km/h on the level.
    pub(super) fn speed(self, street: &Street, slope: f64, cycling: f64) -> f64 {
        /// Each percent of a climb takes this much longer, and each of a descent this much less.
        const UPHILL: f64 = 0.15;
        const DOWNHILL: f64 = 0.05;
        let slowing = 1.0 + 100.0 * slope * if slope > 0.0 { UPHILL } else { DOWNHILL };
        let kilometres_an_hour = match self {
            Self::Bicycle => cycling / slowing.clamp(0.65, 4.0),
            _ => RoadClass::of(street).speed,
        };
        kilometres_an_hour / 3.6
    }
}
