//! What a planner draws on the town. It is addressed by geometry alone, so it outlasts a new seed or newer map data.

mod table;

use borough_space::{Polyline, Region, Segment};
use glam::DVec2;

use super::Area;
use super::details::{Details, to_the_centimetre};
use crate::feed::LineKind;
use crate::layout::{Access, PlacedModel, RoofShape, STOREY, StreetClass, Use};

/// The most marks of one kind.
pub(super) const MAX_MARKS: usize = 10_000;
/// In metres: the most that a building spans, that most other marks do, and that a route does.
const LARGEST_BUILDING: f64 = 500.0;
const LARGEST: f64 = 5000.0;
const LONGEST_ROUTE: f64 = 20_000.0;

/// One drawn street, building, place, removal, route, closure or moved stop.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    /// What it is.
    pub subject: Subject,
    /// A street's centre line, or else an outline. A single point stands for whatever is there already.
    pub points: Vec<DVec2>,
    /// As it was typed.
    pub name: Option<String>,
    /// What else it says of a building.
    pub form: Form,
    /// The courts of a building.
    pub holes: Vec<Vec<DVec2>>,
    /// The model that a building is. Its points are then the corners of the rectangle around that.
    pub model: Option<PlacedModel>,
    /// All else that it says.
    pub details: Details,
}

/// The height and the roof of a drawn or changed building, where they are not the usual or its own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Form {
    /// To the eaves, in metres.
    pub height: Option<f64>,
    pub roof: Option<RoofShape>,
}

impl Form {
    /// The floors that fit into its height, at the usual 3.2 m each.
    pub(crate) fn floors(self) -> Option<i32> {
        self.height
            .map(|height| ((height / 3.2).round() as i32).clamp(1, height as i32 / STOREY).min(Subject::MAX_FLOORS))
    }
}

/// Its numbers are finite. With this, two `Arc`s of one list are equal without a look at the list.
impl Eq for Mark {}

/// What a mark draws.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    /// A street, with lots along it.
    Street {
        /// `Main`, `Local` or `Path`.
        class: StreetClass,
        /// From kerb to kerb, in metres, if not the usual.
        width: Option<f64>,
    },
    /// A new building, or a change to the one at a point.
    Building {
        /// Its floors, if not the usual or its own.
        floors: Option<i32>,
        /// Its use, if not homes or its own.
        purpose: Option<Use>,
    },
    /// A park, a square, or the grounds of a school, clinic or shop.
    Place(Use),
    /// Buildings and streets that go.
    Removal,
    /// A building that a rebuilt district or a drawn street has brought, and that is taken out again.
    RemovalOfNew,
    /// A proposed line, which runs both ways between its stops.
    Route {
        /// One of [`LineKind::ON_STREETS`].
        kind: LineKind,
        /// Minutes from one departure to the next.
        every: f64,
    },
    /// The street at a point, from junction to junction, has no more access than this.
    Closure(Access),
    /// The stop at its first point moves to its second.
    MovedStop,
}

impl Subject {
    /// The names of the tables, in the order in which a scenario holds its marks.
    pub(crate) const TABLES: [&str; 7] = ["street", "building", "place", "remove", "route", "close", "move_stop"];
    /// The classes that a street may have.
    pub const CLASSES: [StreetClass; 3] = [StreetClass::Main, StreetClass::Local, StreetClass::Path];
    /// The uses that a building may have.
    pub const BUILDING_USES: [Use; 9] =
        [Use::Home, Use::Mixed, Use::Shop, Use::Office, Use::School, Use::Clinic, Use::Civic, Use::Works, Use::Other];
    /// The uses that a place may have.
    pub const PLACE_USES: [Use; 5] = [Use::School, Use::Clinic, Use::Shop, Use::Park, Use::Square];
    /// A route as it is unless more is said.
    pub const ROUTE: Self = Self::Route { kind: LineKind::Bus, every: 10.0 };
    /// The most floors of a building.
    pub const MAX_FLOORS: i32 = 120;

    /// Its place in [`Subject::TABLES`].
    pub(super) fn rank(self) -> usize {
        match self {
            Self::Street { .. } => 0,
            Self::Building { .. } => 1,
            Self::Place(_) => 2,
            Self::Removal | Self::RemovalOfNew => 3,
            Self::Route { .. } => 4,
            Self::Closure(_) => 5,
            Self::MovedStop => 6,
        }
    }

    /// The name of its table.
    pub fn table(self) -> &'static str {
        Self::TABLES[self.rank()]
    }

    /// Whether it changes what stands in the town, and not only how people get about.
    pub fn is_built(self) -> bool {
        !matches!(self, Self::Route { .. } | Self::Closure(_) | Self::MovedStop)
    }

    /// Whether its points are those of a line.
    pub fn is_a_line(self) -> bool {
        matches!(self, Self::Street { .. } | Self::Route { .. } | Self::MovedStop)
    }

    /// Whether it takes something away.
    pub fn is_a_removal(self) -> bool {
        matches!(self, Self::Removal | Self::RemovalOfNew)
    }

    /// What people would call it.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Street { class: StreetClass::Path, .. } => "path",
            Self::Street { .. } => "street",
            Self::Building { .. } => "building",
            Self::Place(purpose) => purpose.name(),
            Self::Removal | Self::RemovalOfNew => "removal",
            Self::Route { .. } => "route",
            Self::Closure(_) => "closure",
            Self::MovedStop => "moved stop",
        }
    }
}

impl Mark {
    /// One without a name.
    pub fn new(subject: Subject, points: Vec<DVec2>) -> Self {
        Self {
            subject,
            points,
            name: None,
            form: Form::default(),
            holes: Vec::new(),
            model: None,
            details: Details::default(),
        }
    }

    /// With other points. A model keeps its shape, and follows the corner that has moved.
    pub fn with_points(mut self, points: Vec<DVec2>) -> Self {
        match &mut self.model {
            Some(model) => {
                let moved = points.iter().zip(&self.points).find(|(new, old)| new != old);
                model.at = ((model.at + moved.map_or(DVec2::ZERO, |(new, old)| new - old)) * 100.0).round() / 100.0;
                self.points = model.frame().into();
            }
            None => {
                // A door stays on its wall, and a building that has a new shape is all one part.
                let sides = || Segment::ring(&self.points).zip(Segment::ring(&points));
                for point in self.details.door.iter_mut().chain(&mut self.details.blind) {
                    let own = sides().min_by(|a, b| a.0.distance_to(*point).total_cmp(&b.0.distance_to(*point)));
                    let kept = own.filter(|_| points.len() == self.points.len());
                    *point = kept.map_or(*point, |(old, new)| to_the_centimetre(new.at(old.share_at(*point))));
                }
                self.details.parts.clear();
                self.points = points;
            }
        }
        self
    }

    /// Turned by so many degrees clockwise around a point, and then shifted.
    pub fn moved(mut self, around: DVec2, turn: f64, shift: DVec2) -> Self {
        let east = DVec2::from_angle(turn.to_radians());
        let moved = |point: DVec2| to_the_centimetre(around + east.rotate(point - around) + shift);
        for point in self.points.iter_mut().chain(self.holes.iter_mut().flatten()) {
            *point = moved(*point);
        }
        self.details.move_by(moved, turn);
        if let Some(model) = &mut self.model {
            model.at = moved(model.at);
            model.turn = (model.turn + turn) % 360.0;
            self.points = model.frame().into();
        }
        self
    }

    /// A building with other floors. Its parts go, and its flats follow.
    pub fn with_floors(mut self, floors: i32) -> Self {
        if let Subject::Building { floors: own, .. } = &mut self.subject {
            let growth = own.replace(floors).map_or(1.0, |old| f64::from(floors) / f64::from(old));
            self.details.housing = self.details.housing.map(|housing| housing.grown(growth));
            self.details.parts.clear();
            self.form.height = None;
        }
        self
    }

    /// The ground that an outline or a model takes.
    pub(crate) fn ground(&self) -> Region {
        match &self.model {
            Some(model) => model.section_at(0.0),
            None if self.holes.is_empty() => Region::inside(self.points.clone()),
            None => Region::new([std::iter::once(&self.points).chain(&self.holes).cloned()]).oriented(),
        }
    }

    /// Whether its points go round some ground.
    pub fn is_an_outline(&self) -> bool {
        self.points.len() > 2 && !self.subject.is_a_line()
    }

    /// The metres from its line or its point to (x, z); 0 inside its outline.
    pub fn distance_to(&self, point: DVec2) -> f64 {
        if self.is_an_outline() {
            Area::Polygon(self.points.clone()).distance_to(point)
        } else {
            Polyline(&self.points).nearest(point).1.distance(point)
        }
    }

    /// What a message calls it.
    pub fn title(&self) -> String {
        let noun = self.subject.noun();
        let DVec2 { x, y: z } = self.points[0];
        match self.name.as_ref().or(self.model.as_ref().map(|model| &model.file)) {
            Some(name) => format!("the {noun} `{name}`"),
            None if self.points.len() == 1 => format!("the {noun} at {x:.0},{z:.0}"),
            None => format!("the {noun} drawn from {x:.0},{z:.0}"),
        }
    }
}
