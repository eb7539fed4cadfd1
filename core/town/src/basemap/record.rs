//! Ways and buildings as a basemap stores them. Any change to these types, or to those in them, is a new version of the format.

use borough_space::{BlockPos, Polyline, Region, Segment, stored};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::layout::{
    Access, Building, Construction, End, Fence, Ground, Label, Level, Lot, Massed, Material, Part, Permission, Place,
    Profile, Prop, Setting, Street, Structure, Style, TurnBan, Use, WayKind, stored_style, stored_use,
};

/// All that lies on a town's land, or on a part of it. Version 1 of the format stored this whole.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Features {
    pub(crate) ways: Vec<Way>,
    /// The smallest first, so that where two overlap the larger is whole.
    pub(crate) houses: Vec<House>,
    pub(crate) grounds: Vec<Ground>,
    pub(crate) places: Vec<Place>,
    pub(crate) props: Vec<Prop>,
    #[serde(skip)]
    pub(crate) indoors: Vec<Way>,
    #[serde(skip)]
    pub(crate) fences: Vec<Fence>,
}

/// What a map says of those who use a way.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Traffic {
    pub(crate) access: Access,
    pub(crate) lanes: Option<u8>,
    pub(crate) is_link: bool,
    pub(crate) has_contraflow: bool,
}

/// A street from one junction to the next, or a stretch of railway or stream. [`Street`] says what each field is.
#[derive(Clone, Serialize, Deserialize)]
pub struct Way {
    pub(crate) kind: WayKind,
    pub(crate) structure: Structure,
    pub(crate) label: Label,
    #[serde(with = "stored::points")]
    pub(crate) points: Vec<DVec2>,
    pub(crate) ends: [End; 2],
    #[serde(with = "stored::length")]
    pub(crate) width: f64,
    #[serde(with = "stored::length")]
    pub(crate) pavement: f64,
    pub(crate) surface: Material,
    pub(crate) is_walkable: bool,
    pub(crate) is_one_way: bool,
    pub(crate) speed_limit: Option<u8>,
    /// Which of two ways that cross is above the other.
    pub(crate) layer: i8,
    /// In centimetres along it.
    pub(crate) crossings: Vec<i32>,
    pub(crate) levels: Vec<Level>,
    /// Without it, the way has the usual access of its kind.
    #[serde(skip)]
    pub(crate) traffic: Option<Traffic>,
    #[serde(skip)]
    pub(crate) turn_bans: Vec<TurnBan>,
    #[serde(skip)]
    pub(crate) id: u64,
}

impl Way {
    pub(crate) fn into_street(self) -> Street {
        /// Metres that a centre line stops short of a junction.
        const UNLINED: f64 = 5.0;
        let usual = self.kind.usual();
        let walk = if self.is_walkable { Permission::Yes } else { Permission::No };
        let access = Access { walk, ..usual.access };
        let traffic = self.traffic.unwrap_or(Traffic { access, lanes: None, is_link: false, has_contraflow: false });
        Street {
            pavement: self.pavement,
            structure: self.structure,
            label: self.label,
            kind: Some(self.kind),
            layer: self.layer,
            access: traffic.access,
            lanes: traffic.lanes,
            is_link: traffic.is_link,
            is_one_way: self.is_one_way,
            has_contraflow: traffic.has_contraflow,
            turn_bans: self.turn_bans.into(),
            speed_limit: self.speed_limit,
            surface: self.surface,
            ends: self.ends,
            crossings: self.crossings.iter().map(|&along| f64::from(along) / 100.0).collect(),
            lined: if self.width > 6.0 { UNLINED..Polyline(&self.points).length() - UNLINED } else { 0.0..0.0 },
            ..Street::new(
                self.id,
                usual.class,
                self.points,
                self.width,
                Profile { levels: self.levels, ..Profile::default() },
            )
        }
    }
}

/// A building. [`Building`] and [`Lot`] say what each field is.
#[derive(Serialize, Deserialize)]
pub struct House {
    pub(crate) label: Label,
    pub(crate) shape: Region,
    #[serde(with = "stored_style")]
    pub(crate) style: Style,
    #[serde(with = "stored_use")]
    pub(crate) purpose: Use,
    pub(crate) floors: i32,
    pub(crate) parts: Vec<Part>,
    pub(crate) massed: Massed,
    pub(crate) approach: Option<Approach>,
    #[serde(skip)]
    pub(crate) id: u64,
}

/// How a building is reached from the nearest way.
#[derive(Serialize, Deserialize)]
pub(crate) struct Approach {
    pub(crate) street: u64,
    #[serde(with = "stored::point")]
    pub(crate) gate: DVec2,
    /// Whether a straight path leads from the gate to the door.
    pub(crate) is_direct: bool,
}

impl House {
    pub(super) fn is_sound(&self) -> bool {
        has_ground(&self.shape)
            && self.parts.iter().flat_map(|part| &part.shape).all(has_ground)
            && self.massed.storey > 0
            && self.massed.stairs.as_ref().is_none_or(|stairs| !stairs.ring.is_empty())
    }

    pub(super) fn into_lot(self) -> Lot {
        let Self { label, shape, style, purpose, floors, parts, massed, approach, id } = self;
        let middle = shape.centroid();
        let column = massed.doorway.map_or(middle.floor().as_ivec2(), |doorway| doorway.outside + doorway.inward);
        let door = BlockPos::new(column.x, massed.level.min(massed.threshold / 2), column.y);
        let building = Building {
            id,
            style,
            floors,
            door,
            shape: shape.clone(),
            parts,
            construction: Construction::Massed(massed),
        };
        let doorstep = building.doorstep();
        Lot {
            id,
            purpose,
            street: approach.as_ref().map_or(0, |approach| approach.street),
            path: Segment::new(approach.as_ref().map_or(doorstep, |approach| approach.gate), doorstep),
            has_path: approach.is_some_and(|approach| approach.is_direct),
            building: Some(building),
            label,
            shape,
            middle,
            change: None,
            setting: Setting::Mapped,
        }
    }
}

/// A park is a lot as well as a cover, so that it is counted and walked to.
pub(super) fn park(ground: &Ground) -> Lot {
    let middle = ground.shape.centroid();
    Lot {
        id: ground.id,
        purpose: Use::Park,
        street: 0,
        building: None,
        label: ground.label.clone(),
        shape: ground.shape.clone(),
        middle,
        path: Segment::new(middle, middle),
        has_path: false,
        change: None,
        setting: Setting::Mapped,
    }
}

pub(super) fn has_ground(shape: &Region) -> bool {
    shape.corner_count() > 0 && shape.rings().all(|ring| ring.len() >= 3)
}

impl Features {
    /// Whether it can be used without a list being read past its end.
    pub(super) fn is_sound(&self) -> bool {
        self.ways.iter().all(|way| way.points.len() >= 2)
            && self.houses.iter().all(House::is_sound)
            && self.grounds.iter().all(|ground| has_ground(&ground.shape))
    }
}
