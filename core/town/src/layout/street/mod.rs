//! A street, road, path or trail, as plain data.

mod ends;
mod kerbs;
mod shape;
mod structure;

use std::ops::Range;

pub use ends::{End, Meeting, millimetres, position_id};
use glam::DVec2;
pub use structure::Structure;

use super::street_class::StreetClass;
use super::{Access, CrossSection, Label, Material, Permission, Profile, TurnBan, WayKind};

/// One way across the ground.
#[derive(Clone, Debug, PartialEq)]
pub struct Street {
    /// The same in every run of one scenario.
    pub id: u64,
    /// What it is for.
    pub class: StreetClass,
    /// Its centre line, as (x, z).
    pub points: Vec<DVec2>,
    /// From kerb to kerb, in metres.
    pub width: f64,
    /// The width of the pavement on each side, with any verge and cycle track, in metres.
    pub pavement: f64,
    /// What it runs on, over or through.
    pub structure: Structure,
    /// What it is called.
    pub label: Label,
    /// Which of two ways that cross is above the other. The ground is 0.
    pub layer: i8,
    /// Who may use it.
    pub access: Access,
    /// For moving traffic, both ways together, where that is known.
    pub lanes: Option<u8>,
    /// What a map says it is.
    pub kind: Option<WayKind>,
    /// Whether it is a slip road of that kind.
    pub is_link: bool,
    /// Whether vehicles go only from its first point to its last.
    pub is_one_way: bool,
    /// Whether bicycles may go both ways all the same.
    pub has_contraflow: bool,
    /// The turns that cars may not take from it.
    pub turn_bans: Box<[TurnBan]>,
    /// Its speed limit in km/h, where that is known.
    pub speed_limit: Option<u8>,
    /// Of its carriageway.
    pub surface: Material,
    /// How its width is shared out, where that is known.
    pub section: Option<CrossSection>,
    /// Whether a planner drew it, or the district that it is in.
    pub is_drawn: bool,
    /// Where a drawing has cut a street, each piece keeps its id. This one starts so many metres along the whole, from
    /// whose start its heights, its markings and the meetings with it are measured.
    pub offset: f64,
    pub profile: Profile,
    /// At its first point and at its last.
    pub ends: [End; 2],
    pub meetings: Vec<Meeting>,
    /// The middles of its pedestrian crossings, in metres along it.
    pub crossings: Vec<f64>,
    /// The stretch that has a centre line.
    pub lined: Range<f64>,
    /// The middle of the wider place at which it ends, if it has one.
    pub(crate) turning_circle: Option<DVec2>,
}

impl Street {
    /// Unpaved at its sides, unmarked, and joined to whatever ends where it does.
    pub fn new(id: u64, class: StreetClass, points: Vec<DVec2>, width: f64, profile: Profile) -> Self {
        Self {
            id,
            class,
            width,
            pavement: 0.0,
            structure: Structure::Ground,
            label: Label::default(),
            layer: 0,
            access: match class {
                StreetClass::Path => Access::ON_FOOT,
                StreetClass::Trail => Access::NO_CARS,
                _ => Access::ALL,
            },
            lanes: None,
            kind: None,
            is_link: false,
            is_one_way: false,
            has_contraflow: false,
            turn_bans: Box::default(),
            speed_limit: None,
            surface: match class {
                StreetClass::Path => Material::Gravel,
                StreetClass::Trail => Material::Trail,
                _ => Material::Asphalt,
            },
            section: None,
            is_drawn: false,
            offset: 0.0,
            profile,
            ends: [End::at(points[0]), End::at(points[points.len() - 1])],
            meetings: Vec::new(),
            crossings: Vec::new(),
            lined: 0.0..0.0,
            turning_circle: None,
            points,
        }
    }

    /// A street for vehicles in a generated town.
    pub fn in_town(id: u64, class: StreetClass, points: Vec<DVec2>, section: CrossSection, profile: Profile) -> Self {
        Self {
            pavement: section.side(),
            section: Some(section),
            lanes: class.is_for_vehicles().then_some(section.lanes as u8),
            ..Self::new(id, class, points, section.width, profile)
        }
    }

    /// The metres along this piece at which a meeting with its street lies, if it does.
    pub fn place_of(&self, meeting: &Meeting) -> Option<f64> {
        Some(meeting.along - self.offset).filter(|along| (-0.01..self.length() + 0.01).contains(along))
    }

    /// Its part between two distances along it.
    pub fn piece(&self, stretch: Range<f64>) -> Self {
        let points = self.line().between(stretch.clone());
        let ends = [points[0], points[points.len() - 1]];
        let is_kept = |end: usize| ends[end] == self.end_points()[end];
        let whole = self.offset + stretch.start..self.offset + stretch.end;
        Self {
            ends: [0, 1].map(|end| if is_kept(end) { self.ends[end] } else { End::at(ends[end]) }),
            meetings: self.meetings.iter().copied().filter(|meeting| is_kept(meeting.end)).collect(),
            turning_circle: self.turning_circle.filter(|circle| ends.contains(circle)),
            lined: self.lined.start.clamp(whole.start, whole.end)..self.lined.end.clamp(whole.start, whole.end),
            offset: whole.start,
            points,
            ..self.clone()
        }
    }

    /// Its first point and its last.
    pub fn end_points(&self) -> [DVec2; 2] {
        [self.points[0], self.points[self.points.len() - 1]]
    }

    /// The value of its tag in OpenStreetMap, if it is from a map.
    pub fn highway(&self) -> Option<String> {
        self.kind.map(|kind| format!("{}{}", kind.name(), if self.is_link { "_link" } else { "" }))
    }

    /// Whether it is a flight of steps wherever it is steep.
    pub fn has_steps(&self) -> bool {
        self.kind == Some(WayKind::Steps) || self.profile.earthworks.is_some() && !self.profile.levels.is_empty()
    }

    /// Whether walkers can use it. That includes a private way, which may lead to their door.
    pub fn is_walkable(&self) -> bool {
        self.access.walk != Permission::No
    }
}
