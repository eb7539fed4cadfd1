//! What a planner draws on the town. It is addressed by geometry alone, so it outlasts a new seed or newer map data.

use borough_space::document::{InputError, Node};
use borough_space::{Bounds, Polyline, Region, Segment};
use glam::DVec2;
use serde_json::{Map, Value, json};

use super::Area;
use super::details::{Details, to_the_centimetre};
use super::geometry::{MAX_CORNERS, check_outline, read_line, read_point, read_polygon};
use super::model::read_model;
use crate::feed::LineKind;
use crate::layout::{Access, Permission, PlacedModel, RoofShape, STOREY, StreetClass, Use};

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

    /// From one entry of the table with this name.
    pub fn read(table: &str, node: &Node) -> Result<Self, InputError> {
        let (details, node) = Details::taken_from(table, node)?;
        let node = &node;
        let ground = |at: Option<&Node>, polygon: Option<&Node>| match (at, polygon) {
            (Some(at), None) => Ok(vec![read_point(at)?]),
            (None, Some(polygon)) => read_polygon(polygon),
            _ => Err(node.error(format!("`{table}` needs either `at` or `polygon`"))),
        };
        let use_among = |uses: &[Use], node: &Node| node.choice(uses.iter().map(|&it| (it.name(), it)));
        let mut form = Form::default();
        let mut holes = Vec::new();
        let mut model = None;
        let (subject, points, name) = match table {
            "street" => {
                let [points, class, width, name] = node.fields(["points", "class", "width_m", "name"])?;
                let class = class.map(|it| it.choice(Subject::CLASSES.map(|class| (class.name(), class))));
                let class = class.transpose()?.unwrap_or(StreetClass::Local);
                let width = width.map(|it| it.number(2.0..=30.0)).transpose()?;
                (Subject::Street { class, width }, read_line(node.needs("points", points)?)?, name)
            }
            "building" => {
                let [at, polygon, floors, purpose, name, height, roof, courts, file, mesh, turn] = node.fields([
                    "at", "polygon", "floors", "use", "name", "height_m", "roof", "holes", "model", "mesh", "turn_deg",
                ])?;
                if let Some(other) = polygon.or(courts).or(height).or(roof).filter(|_| file.is_some()) {
                    return Err(other.error(format!("a `model` has its own shape, so it takes no `{}`", other.key)));
                }
                model = read_model(node, [file, mesh, at, turn])?;
                holes = courts.map(|it| it.items(MAX_CORNERS, read_polygon)).transpose()?.unwrap_or_default();
                form.height = height.map(|it| it.number(STOREY.into()..=400.0)).transpose()?;
                form.roof =
                    roof.map(|it| it.choice(RoofShape::ALL.iter().map(|&shape| (shape.name(), shape)))).transpose()?;
                let floors = floors.map(|it| it.whole(1..=Subject::MAX_FLOORS)).transpose()?;
                let purpose = purpose.map(|it| use_among(&Subject::BUILDING_USES, it)).transpose()?;
                let points = model.as_ref().map_or_else(|| ground(at, polygon), |model| Ok(model.frame().into()))?;
                (Subject::Building { floors, purpose }, points, name)
            }
            "place" => {
                let [at, polygon, purpose, name, courts] = node.fields(["at", "polygon", "use", "name", "holes"])?;
                let uses = [&Subject::PLACE_USES[..], &[Use::Garden]].concat();
                let purpose = use_among(&uses, node.needs("use", purpose)?)?;
                holes = courts.map(|it| it.items(MAX_CORNERS, read_polygon)).transpose()?.unwrap_or_default();
                (Subject::Place(purpose), ground(at, polygon)?, name)
            }
            "route" | "close" | "move_stop" => read_change_of_trips(table, node)?,
            _ => {
                let [at, polygon, name, new] = node.fields(["at", "polygon", "name", "new"])?;
                let is_of_new = new.map(Node::flag).transpose()?.unwrap_or(false);
                if is_of_new && polygon.is_some() {
                    return Err(node.error("`new` takes out one building, so it needs `at`"));
                }
                (if is_of_new { Subject::RemovalOfNew } else { Subject::Removal }, ground(at, polygon)?, name)
            }
        };
        let mark = Self {
            subject,
            points,
            name: name.map(Node::text).transpose()?.map(str::to_owned),
            form,
            holes,
            model,
            details,
        };
        mark.check().map_err(|cause| node.error(cause))?;
        Ok(mark)
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        let noun = self.subject.noun();
        let largest = match self.subject {
            Subject::Building { .. } => LARGEST_BUILDING,
            Subject::Route { .. } => LONGEST_ROUTE,
            _ => LARGEST,
        };
        let holes: Vec<Region> = self.holes.iter().cloned().map(Region::inside).collect();
        let is_a_court = |(place, hole): (usize, &Region)| {
            self.is_an_outline()
                && hole.lies_within(&Region::inside(self.points.clone()))
                && holes[..place].iter().all(|other| other.shared_area(hole) == 0.0)
        };
        let reaches_out = |part: &super::DrawnPart| part.outline.iter().any(|&corner| self.distance_to(corner) > 0.1);
        let has_details = self.details != Details::default();
        match self.subject {
            _ if has_details && (self.model.is_some() || self.points.len() == 1) => {
                let key = self.details.written().into_iter().find(|(_, value)| !value.is_null()).map(|(key, _)| key);
                Err(format!("`{}` needs `polygon`", key.unwrap_or_default()))
            }
            _ if self.model.is_some() => Ok(()),
            _ if self.details.parts.iter().any(reaches_out) => Err("each of `parts` must lie inside `polygon`".into()),
            _ if (1..3).contains(&self.details.lot.len()) => Err("`lot` needs three corners".into()),
            _ if Bounds::of(&self.details.lot).size().max_element() > LARGEST => {
                Err(format!("a lot may be at most {LARGEST} m across"))
            }
            Subject::Place(Use::Garden) if self.points.len() == 1 => Err("a garden needs `polygon`".into()),
            Subject::Place(purpose) if has_details && ![Use::Park, Use::Square, Use::Garden].contains(&purpose) => {
                Err("only a park, a square or a garden has a `landscape`".into())
            }
            _ if !holes.iter().enumerate().all(is_a_court) => {
                Err("each of `holes` must lie inside `polygon`, clear of its sides and of the other holes".into())
            }
            _ if self.points.len() > MAX_CORNERS => Err(format!("a {noun} may have at most {MAX_CORNERS} corners")),
            _ if Bounds::of(&self.points).size().max_element() > largest => {
                Err(format!("a {noun} may be at most {largest} m across"))
            }
            Subject::MovedStop if self.points.len() > 2 => Err("a stop moves from one point to one other".into()),
            // Two junctions of a frozen district may lie very near each other.
            Subject::Street { .. } if self.details.is_bare && self.points.len() > 1 => Ok(()),
            subject if subject.is_a_line() && self.points.iter().all(|it| it.distance(self.points[0]) < 1.0) => {
                Err(format!("a {noun} needs two points that are 1 m or more apart"))
            }
            subject if subject.is_a_line() => Ok(()),
            Subject::Building { floors: Some(floors), .. }
                if self.form.height.is_some_and(|it| it < f64::from(floors * STOREY)) =>
            {
                Err(format!("{floors} floors need a `height_m` of at least {}", floors * STOREY))
            }
            _ if self.points.len() == 1 => Ok(()),
            _ => check_outline(&self.points, "the outline"),
        }
    }

    /// As [`Mark::read`] takes it.
    pub fn written(&self) -> Map<String, Value> {
        let mut table = Map::new();
        let mut put = |key: &str, value: Value| table.extend((!value.is_null()).then(|| (key.to_owned(), value)));
        put("name", json!(self.name));
        match self.subject {
            Subject::Street { class, width } => {
                put("class", json!(class.name()));
                put("width_m", json!(width));
            }
            Subject::Building { floors, purpose } => {
                put("use", json!(purpose.map(Use::name)));
                put("floors", json!(floors));
                put("height_m", json!(self.form.height));
                put("roof", json!(self.form.roof.map(RoofShape::name)));
            }
            Subject::Place(purpose) => put("use", json!(purpose.name())),
            Subject::Removal => {}
            Subject::RemovalOfNew => put("new", json!(true)),
            Subject::Route { kind, every } => {
                put("mode", json!(kind.name()));
                put("every_min", json!(every));
            }
            Subject::Closure(left) => {
                put("to", json!([left.modes(Permission::Private), left.modes(Permission::No)].concat()))
            }
            Subject::MovedStop => {}
        }
        match (self.subject, &self.points[..]) {
            _ if let Some(placed) = &self.model => {
                put("model", json!(placed.file));
                put("at", json!(placed.at));
                put("turn_deg", json!(placed.turn));
                put("mesh", json!(placed.model.text()));
            }
            (Subject::Street { .. }, points) => put("points", json!(points)),
            (Subject::Route { .. }, stops) => put("stops", json!(stops)),
            (Subject::MovedStop, [from, to]) => {
                put("from", json!(from));
                put("to", json!(to));
            }
            (_, [at]) => put("at", json!(at)),
            (_, corners) => put("polygon", json!(corners)),
        }
        put("holes", json!(Some(&self.holes).filter(|holes| !holes.is_empty())));
        for (key, value) in self.details.written() {
            put(key, value);
        }
        table
    }
}

/// A route, a closure or a moved stop: its subject, its points and any name.
fn read_change_of_trips<'a>(
    table: &str,
    node: &'a Node,
) -> Result<(Subject, Vec<DVec2>, Option<&'a Node>), InputError> {
    match table {
        "route" => {
            let [stops, mode, every, name] = node.fields(["stops", "mode", "every_min", "name"])?;
            let kind =
                mode.map_or(Ok(LineKind::Bus), |it| it.choice(LineKind::ON_STREETS.map(|kind| (kind.name(), kind))))?;
            let every = every.map_or(Ok(10.0), |it| it.number(1.0..=240.0))?;
            Ok((Subject::Route { kind, every }, read_line(node.needs("stops", stops)?)?, name))
        }
        "close" => {
            let [at, to, name] = node.fields(["at", "to", "name"])?;
            let mut left = if to.is_some() { Access::ALL } else { Access::NO_CARS };
            for mode in to.iter().flat_map(|to| to.list().unwrap_or(std::slice::from_ref(to))) {
                match mode.choice(["walk", "cycle", "car"].map(|name| (name, name)))? {
                    // People must still reach their own doors.
                    "walk" => left.walk = Permission::Private,
                    "cycle" => left.cycle = Permission::No,
                    _ => left.car = Permission::No,
                }
            }
            if left == Access::ALL {
                return Err(node.error("`to` needs at least one of walk, cycle and car"));
            }
            Ok((Subject::Closure(left), vec![read_point(node.needs("at", at)?)?], name))
        }
        _ => {
            let [from, to, name] = node.fields(["from", "to", "name"])?;
            let points = vec![read_point(node.needs("from", from)?)?, read_point(node.needs("to", to)?)?];
            Ok((Subject::MovedStop, points, name))
        }
    }
}
