//! A street, road, path or trail, as plain data.

use std::ops::Range;

use borough_space::{Bounds, Capsule, Polyline, Purpose, Rng, Segment};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::street_class::StreetClass;
use super::{Access, CrossSection, Label, Level, Material, Permission, Profile, TurnBan, WayKind};

/// How much wider than its street a turning circle is on each side, in metres.
const TURNING_ROOM: f64 = 3.5;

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

/// What a street runs on, over or through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Structure {
    /// The ground, a ramp or a cutting.
    #[default]
    Ground,
    /// A deck.
    Bridge,
    /// Under the ground.
    Tunnel,
    /// On the ground, through a building.
    Passage,
}

impl Structure {
    pub fn is_off_the_ground(self) -> bool {
        matches!(self, Self::Bridge | Self::Tunnel)
    }

    /// The name that exports use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ground => "ground",
            Self::Bridge => "bridge",
            Self::Tunnel => "tunnel",
            Self::Passage => "passage",
        }
    }
}

/// A node of the street graph. Streets whose ends have one node are joined, and no others that merely cross.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct End {
    pub node: u64,
    /// Whether the street goes on where its data ends, so that this is no dead end.
    pub is_cut: bool,
    /// Its number in OpenStreetMap, if the basemap holds that.
    #[serde(skip)]
    pub osm: Option<i64>,
    /// Who may pass between this street and the others at its node. A gate or a bollard narrows that.
    #[serde(skip)]
    pub access: Access,
}

impl End {
    /// The node of all generated streets that end at `point`.
    pub fn at(point: DVec2) -> Self {
        Self { node: position_id(&[point]), is_cut: false, osm: None, access: Access::ALL }
    }
}

/// Where one of a street's ends joins another street between that one's ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Meeting {
    /// 0 for the first end, 1 for the last.
    pub end: usize,
    pub street: u64,
    /// Metres along that street.
    pub along: f64,
}

pub fn millimetres(point: DVec2) -> [i64; 2] {
    (point * 1000.0).round().as_i64vec2().to_array()
}

/// An id for some positions, which any JSON reader holds exactly.
pub fn position_id(points: &[DVec2]) -> u64 {
    let parts = points.iter().flat_map(|&point| millimetres(point));
    parts.fold(Rng::new(0, Purpose::Ids), |hash, part| hash.with(part as u64)).bits() >> 12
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

    /// Its length in metres.
    pub fn length(&self) -> f64 {
        self.line().length()
    }

    /// The distance from `point` to its outer edge, in metres; negative on the street.
    pub fn distance_to(&self, point: DVec2) -> f64 {
        self.capsules().map(|capsule| capsule.distance_to(point)).fold(f64::INFINITY, f64::min)
    }

    /// The rectangle around it, pavements included.
    pub fn bounds(&self) -> Bounds {
        Bounds::of(&self.points)
            .grown(self.half_width() + if self.turning_circle.is_some() { TURNING_ROOM } else { 0.0 })
    }

    pub fn line(&self) -> Polyline<'_> {
        Polyline(&self.points)
    }

    /// Metres from the middle of a dropped kerb to where the pavement has its full height again.
    pub const DROPPED_KERB: f64 = 2.6;

    /// Metres from a kerb to what stands along it.
    pub(crate) const FROM_THE_KERB: f64 = 0.7;
    /// Metres from the middle of a crossing to its lights or bollards.
    pub(crate) const BESIDE_A_CROSSING: f64 = 2.4;

    /// Where the traffic light stands for those who come to a crossing along the street (`way` 1) or against it (−1).
    pub fn light_at(&self, crossing: f64, way: f64) -> DVec2 {
        let (point, direction) = self.line().at(crossing - way * Self::BESIDE_A_CROSSING);
        point + direction.perp() * way * (self.width / 2.0 + Self::FROM_THE_KERB)
    }

    /// Where its crossings meet its kerbs.
    pub fn dropped_kerbs(&self) -> impl Iterator<Item = DVec2> {
        let own = self
            .crossings
            .iter()
            .map(|along| along - self.offset)
            .filter(|along| (0.0..=self.length()).contains(along));
        own.flat_map(|along| {
            let (point, direction) = self.line().at(along);
            [-0.5, 0.5].map(|side| point + direction.perp() * side * self.width)
        })
    }

    /// The share of its height that a pavement has lost, so many metres from the middle of a dropped kerb.
    pub fn drop_of_a_kerb(distance: f64) -> f64 {
        0.85 * (Self::DROPPED_KERB - distance).clamp(0.0, 1.0)
    }

    /// From the centre line to the outer edge of the pavement.
    pub fn half_width(&self) -> f64 {
        self.width / 2.0 + self.pavement
    }

    /// The ground that it takes: each straight piece in order, then any turning circle.
    pub fn capsules(&self) -> impl Iterator<Item = Capsule> {
        let radius = self.half_width();
        let circle =
            self.turning_circle.map(|at| Capsule { axis: Segment::new(at, at), radius: radius + TURNING_ROOM });
        self.line().segments().map(move |axis| Capsule { axis, radius }).chain(circle)
    }

    /// Rings around the same ground.
    pub fn outlines(&self) -> Vec<Vec<DVec2>> {
        const CORNERS: u32 = 12;
        let circle = |centre: DVec2| {
            let outward = |step: u32| DVec2::from_angle(std::f64::consts::TAU * f64::from(step) / f64::from(CORNERS));
            (0..CORNERS).map(|step| centre + outward(step) * (self.half_width() + TURNING_ROOM)).collect()
        };
        std::iter::once(self.line().outline(self.half_width())).chain(self.turning_circle.map(circle)).collect()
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

    /// The height of its centre line at `along` metres, over a land of these heights. `None` where it is not built.
    pub fn height_at(&self, along: f64, land: impl Fn(DVec2) -> f64) -> Option<f64> {
        self.height_beside(along, self.line().at(along).0, land)
    }

    /// The same at a point of its width.
    pub fn height_beside(&self, along: f64, point: DVec2, land: impl Fn(DVec2) -> f64) -> Option<f64> {
        let along = self.offset + along;
        let Profile { earthworks, levels, causeway } = &self.profile;
        let level = Level::among(levels, along);
        if let Some(level) = level.filter(|_| self.structure.is_off_the_ground()) {
            return Some(level.height);
        }
        let base = earthworks.as_ref().map_or_else(|| land(point), |earthworks| earthworks.grade.at(point));
        let height = base + level.map_or(0.0, |level| level.lift);
        causeway.map_or(Some(height), |causeway| (base > causeway.deepest).then(|| height.max(causeway.lowest)))
    }

    /// The value of its tag in OpenStreetMap, if it is from a map.
    pub fn highway(&self) -> Option<String> {
        self.kind.map(|kind| format!("{}{}", kind.name(), if self.is_link { "_link" } else { "" }))
    }

    /// The outline of its turning circle, if it ends in one.
    pub fn turning_place(&self) -> Option<Vec<DVec2>> {
        self.turning_circle.and_then(|_| self.outlines().pop())
    }

    /// The metres of kerb along which cars may stand, on both sides together.
    pub fn parked_length(&self) -> f64 {
        let crossings = self.crossings.iter().map(|at| {
            (at + CrossSection::CLEARWAY).min(self.lined.end) - (at - CrossSection::CLEARWAY).max(self.lined.start)
        });
        let parked = self.lined.end - self.lined.start - crossings.map(|lost| lost.max(0.0)).sum::<f64>();
        f64::from(self.section.map_or(0, |section| section.parked_sides)) * parked.max(0.0)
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
