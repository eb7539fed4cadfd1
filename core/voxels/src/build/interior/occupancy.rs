//! What a floor is used for, and the kinds of room that it may have.

use borough_town::layout::{Building, Style, Use};

/// A house that covers more square metres is one of flats.
const LARGEST_HOUSE: f64 = 130.0;

/// What a whole floor is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Occupancy {
    /// Flats, each with its door on the hallway.
    Flats,
    /// One floor of one family's house, whose rooms are these from the largest down. The last does for any more.
    House(&'static [RoomKind]),
    /// Rooms of one kind, whose walls are about so many columns apart.
    Rooms(RoomKind, u8),
    /// One room.
    Open(RoomKind),
}

impl Occupancy {
    pub(super) fn of(building: &Building, purpose: Use, floor: i32) -> Self {
        use RoomKind::{Bathroom, Bedroom, DayRoom, Kitchen, Lounge, Office};
        let has_a_shop = purpose == Use::Mixed || building.as_massed().is_some_and(|it| it.has_shop_front);
        let is_a_house = building.style.is_detached() || building.area() < LARGEST_HOUSE && building.floors <= 3;
        match (building.style, purpose) {
            (Style::Church, _) => Self::Open(RoomKind::Nave),
            (Style::Station, _) => Self::Open(RoomKind::WaitingRoom),
            (_, Use::Shop) => Self::Open(RoomKind::Shop),
            _ if floor == 0 && has_a_shop => Self::Open(RoomKind::Shop),
            (_, Use::School) => Self::Rooms(RoomKind::Classroom, 8),
            (Style::Shed | Style::Works, _) | (_, Use::Works) => Self::Open(RoomKind::Store),
            (_, Use::Clinic) => Self::Rooms(RoomKind::Surgery, 5),
            (_, Use::Home) if is_a_house => Self::House(match floor {
                0 if building.built_floors() == 1 => &[DayRoom, Bedroom, Bathroom, Bedroom],
                0 => &[DayRoom, Office, Bathroom, Lounge, Kitchen, Bedroom],
                _ => &[Bedroom, Bathroom, Bedroom],
            }),
            (_, Use::Home | Use::Mixed) => Self::Flats,
            _ => Self::Rooms(Office, 7),
        }
    }

    /// What it is as one room.
    pub(super) fn undivided(self) -> RoomKind {
        match self {
            Self::Flats | Self::House([RoomKind::DayRoom, RoomKind::Bedroom, ..]) => RoomKind::Studio,
            Self::House(kinds) => kinds[0],
            Self::Rooms(kind, _) | Self::Open(kind) => kind,
        }
    }
}

/// What one room is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum RoomKind {
    Hallway,
    /// A whole home in one room.
    Studio,
    /// A living room with its kitchen.
    DayRoom,
    Lounge,
    Kitchen,
    Bedroom,
    Bathroom,
    Office,
    Classroom,
    Surgery,
    Shop,
    Store,
    WaitingRoom,
    Nave,
}
