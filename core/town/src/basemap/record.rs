//! What a `.basemap` file holds. Any change to these types, or to those in them, is a new version of the format.

use std::sync::Arc;

use borough_space::{BlockPos, Bounds, Polyline, Region, Segment, stored};
use glam::{DVec2, IVec2};
use serde::{Deserialize, Serialize};

use super::Relief;
use super::relief::Grid;
use crate::layout::{
    Backdrop, Building, Construction, End, Ground, GroundKind, Label, Layout, Level, Lot, Massed, Material, Part,
    Place, Profile, Prop, Setting, Street, Structure, Style, Use, WayKind, stored_style, stored_use,
};

/// Metres between the samples of how crowded the ground is.
pub(crate) const CROWDING_SPACING: f64 = 16.0;

#[derive(Serialize, Deserialize)]
pub(crate) struct Record {
    pub(crate) location: Location,
    /// The land, as [`Relief`] takes it.
    pub heights: Grid,
    /// As [`Backdrop`] has it.
    pub(crate) crowding: Grid,
    /// A way's id is its place in this list, counted from 1.
    pub ways: Vec<Way>,
    /// The smallest first, so that where two overlap the larger is whole.
    pub(crate) houses: Vec<House>,
    pub grounds: Vec<Ground>,
    pub places: Vec<Place>,
    pub props: Vec<Prop>,
}

/// Where on Earth a basemap lies.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Location {
    /// Latitude and longitude of (0, 0), in [`Location::DEGREE`]ths.
    pub origin: [i32; 2],
    /// The data's west, south, east and north edges, likewise.
    pub edges: [i32; 4],
    /// The north-west and south-east corners of the data, in centimetres.
    pub corners: [IVec2; 2],
    /// The altitude of y = 0, in metres.
    pub datum: i32,
    /// Whom to credit wherever the data shows.
    pub credits: Vec<String>,
}

impl Location {
    /// Units in a degree, which make about a centimetre each.
    pub(crate) const DEGREE: f64 = 1e7;

    /// The latitude and longitude of (0, 0), in degrees.
    pub fn origin(&self) -> [f64; 2] {
        self.origin.map(|units| f64::from(units) / Self::DEGREE)
    }

    /// The data's west, south, east and north edges, in degrees.
    pub fn edges(&self) -> [f64; 4] {
        self.edges.map(|units| f64::from(units) / Self::DEGREE)
    }

    /// The ground that the data covers.
    pub fn bounds(&self) -> Bounds {
        Bounds::new(stored::metres(self.corners[0]), stored::metres(self.corners[1]))
    }

    /// Its credits as one line, if it has any.
    pub fn credit(&self) -> Option<String> {
        (!self.credits.is_empty()).then(|| borough_space::document::printable(&self.credits.join("; ")))
    }
}

/// A street from one junction to the next, or a stretch of railway or stream. [`Street`] says what each field is.
#[derive(Clone, Serialize, Deserialize)]
pub struct Way {
    pub kind: WayKind,
    pub structure: Structure,
    pub label: Label,
    #[serde(with = "stored::points")]
    pub points: Vec<DVec2>,
    pub ends: [End; 2],
    #[serde(with = "stored::length")]
    pub width: f64,
    #[serde(with = "stored::length")]
    pub pavement: f64,
    pub surface: Material,
    pub is_walkable: bool,
    pub is_one_way: bool,
    pub(crate) speed_limit: Option<u8>,
    /// Which of two ways that cross is above the other.
    pub layer: i8,
    /// In centimetres along it.
    pub crossings: Vec<i32>,
    pub levels: Vec<Level>,
}

impl Way {
    fn into_street(self, id: u64) -> Street {
        /// Metres that a centre line stops short of a junction.
        const UNLINED: f64 = 5.0;
        let class = self.kind.usual().class;
        Street {
            pavement: self.pavement,
            structure: self.structure,
            label: self.label,
            kind: Some(self.kind),
            is_walkable: self.is_walkable,
            is_one_way: self.is_one_way,
            speed_limit: self.speed_limit,
            surface: self.surface,
            ends: self.ends,
            crossings: self.crossings.iter().map(|&along| f64::from(along) / 100.0).collect(),
            lined: if self.width > 6.0 { UNLINED..Polyline(&self.points).length() - UNLINED } else { 0.0..0.0 },
            ..Street::new(id, class, self.points, self.width, Profile::Surveyed(self.levels))
        }
    }
}

/// A building. [`Building`] and [`Lot`] say what each field is.
#[derive(Serialize, Deserialize)]
pub struct House {
    pub label: Label,
    pub shape: Region,
    #[serde(with = "stored_style")]
    pub style: Style,
    #[serde(with = "stored_use")]
    pub purpose: Use,
    pub floors: i32,
    pub parts: Vec<Part>,
    pub massed: Massed,
    pub(crate) approach: Option<Approach>,
}

/// How a building is reached from the nearest way.
#[derive(Serialize, Deserialize)]
pub(crate) struct Approach {
    pub street: u64,
    #[serde(with = "stored::point")]
    pub gate: DVec2,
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
            note: None,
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
        note: None,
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
            && self.ways.iter().all(|way| way.points.len() >= 2)
            && self.houses.iter().all(stands)
            && self.grounds.iter().all(|ground| has_ground(&ground.shape))
    }

    pub(super) fn unpack(self) -> (Location, Relief, Layout) {
        let relief = Relief::new(&self.heights);
        let crowding = self.crowding.lattice(CROWDING_SPACING, |percent| percent as u8);
        let ways = self.ways.into_iter().zip(1..).map(|(way, id)| Arc::new(way.into_street(id)));
        let (streets, lines) = ways.partition(|way| way.kind.is_some_and(WayKind::is_street));
        let parks = self.grounds.iter().filter(|ground| ground.kind == GroundKind::Park);
        let mut lots: Vec<Arc<Lot>> = parks.zip(1..).map(|(ground, id)| Arc::new(park(id, ground))).collect();
        lots.extend(self.houses.into_iter().zip(lots.len() as u64 + 1..).map(|(it, id)| Arc::new(it.into_lot(id))));
        let layout = Layout {
            cleared: Vec::new(),
            streets,
            lines,
            lots,
            grounds: self.grounds.into_iter().map(Arc::new).collect(),
            places: self.places.into_iter().map(Arc::new).collect(),
            props: self.props,
            backdrop: Some(Arc::new(Backdrop { bounds: relief.bounds(), crowding })),
        };
        (self.location, relief, layout)
    }
}
