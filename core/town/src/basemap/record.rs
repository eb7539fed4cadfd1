//! What a `.basemap` file holds: a [`Record`] of all that decides a world, and from version 2 a supplement. Any change to
//! these types, or to those in them, is a new version of the format.

use std::sync::Arc;

use borough_space::{BlockPos, Polyline, Region, Segment, stored};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::relief::{Grid, Survey};
use super::{Location, Relief};
use crate::layout::{
    Access, Backdrop, Building, Construction, End, Fence, Ground, GroundKind, Label, Layout, Level, Lot, Massed,
    Material, Part, Permission, Place, Profile, Prop, Setting, Street, Structure, Style, Use, WayKind, stored_style,
    stored_use,
};

/// Metres between the samples of how crowded the ground is.
pub(crate) const CROWDING_SPACING: f64 = 16.0;

#[derive(Serialize, Deserialize)]
pub(crate) struct Record {
    pub(crate) location: Location,
    /// The land, as [`Relief`] takes it.
    pub(crate) heights: Grid,
    /// As [`Backdrop`] has it.
    pub(crate) crowding: Grid,
    /// A way's id is its place in this list, counted from 1.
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
    /// `None` for a level town.
    #[serde(skip)]
    pub(crate) survey: Option<Survey>,
}

/// What a map says of those who use a way.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Traffic {
    pub(crate) access: Access,
    pub(crate) lanes: Option<u8>,
    pub(crate) is_link: bool,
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
}

impl Way {
    pub(crate) fn into_street(self, id: u64) -> Street {
        /// Metres that a centre line stops short of a junction.
        const UNLINED: f64 = 5.0;
        let usual = self.kind.usual();
        let walk = if self.is_walkable { Permission::Yes } else { Permission::No };
        let access = Access { walk, ..usual.access };
        let traffic = self.traffic.unwrap_or(Traffic { access, lanes: None, is_link: false });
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
            speed_limit: self.speed_limit,
            surface: self.surface,
            ends: self.ends,
            crossings: self.crossings.iter().map(|&along| f64::from(along) / 100.0).collect(),
            lined: if self.width > 6.0 { UNLINED..Polyline(&self.points).length() - UNLINED } else { 0.0..0.0 },
            ..Street::new(
                id,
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
    fn into_lot(self, id: u64) -> Lot {
        let Self { label, shape, style, purpose, floors, parts, massed, approach } = self;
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
fn park(id: u64, ground: &Ground) -> Lot {
    let middle = ground.shape.centroid();
    Lot {
        id,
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

impl Record {
    /// Whether it can be used without a list being read past its end.
    pub(super) fn is_sound(&self) -> bool {
        let has_ground = |shape: &Region| shape.corner_count() > 0 && shape.rings().all(|ring| ring.len() >= 3);
        let stands = |house: &House| {
            has_ground(&house.shape)
                && house.parts.iter().flat_map(|part| &part.shape).all(has_ground)
                && house.massed.storey > 0
                && house.massed.stairs.as_ref().is_none_or(|stairs| !stairs.ring.is_empty())
        };
        self.heights.is_sound()
            && self.crowding.is_sound()
            && self.survey.as_ref().is_none_or(Survey::is_sound)
            && self.ways.iter().chain(&self.indoors).all(|way| way.points.len() >= 2)
            && self.fences.iter().all(|fence| fence.points.len() >= 2)
            && self.houses.iter().all(stands)
            && self.grounds.iter().all(|ground| has_ground(&ground.shape))
    }

    pub(super) fn unpack(self) -> (Location, Relief, Layout) {
        let relief = Relief::new(&self.heights, self.survey.as_ref(), self.location.datum);
        let crowding = self.crowding.lattice(CROWDING_SPACING, |percent| percent as u8);
        let indoors = self.indoors.into_iter().zip(self.ways.len() as u64 + 1..);
        let indoors = indoors.map(|(way, id)| Arc::new(way.into_street(id))).collect();
        let ways = self.ways.into_iter().zip(1..).map(|(way, id)| Arc::new(way.into_street(id)));
        let (streets, lines) = ways.partition(|way| way.kind.is_some_and(WayKind::is_street));
        let parks = self.grounds.iter().filter(|ground| ground.kind == GroundKind::Park);
        let mut lots: Vec<Arc<Lot>> = parks.zip(1..).map(|(ground, id)| Arc::new(park(id, ground))).collect();
        lots.extend(self.houses.into_iter().zip(lots.len() as u64 + 1..).map(|(it, id)| Arc::new(it.into_lot(id))));
        let layout = Layout {
            cleared: Vec::new(),
            streets,
            lines,
            indoors,
            fences: self.fences.into_iter().map(Arc::new).collect(),

            lots,
            grounds: self.grounds.into_iter().map(Arc::new).collect(),
            places: self.places.into_iter().map(Arc::new).collect(),
            props: self.props,
            backdrop: Some(Arc::new(Backdrop { bounds: relief.bounds(), crowding })),
        };
        (self.location, relief, layout)
    }
}
