//! A mark as a table of a scenario: reading it, checking it and writing it.

use super::{Form, LARGEST, LARGEST_BUILDING, LONGEST_ROUTE, Mark, Subject};
use crate::feed::LineKind;
use crate::layout::{Access, Permission, RoofShape, STOREY, StreetClass, Use};
use crate::scenario::details::Details;
use crate::scenario::geometry::{MAX_CORNERS, check_outline, read_line, read_point, read_polygon};
use crate::scenario::model::read_model;
use borough_space::document::{InputError, Node};
use borough_space::{Bounds, Region};
use glam::DVec2;
use serde_json::{Map, Value, json};

impl Mark {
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
        let reaches_out =
            |part: &crate::scenario::DrawnPart| part.outline.iter().any(|&corner| self.distance_to(corner) > 0.1);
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
