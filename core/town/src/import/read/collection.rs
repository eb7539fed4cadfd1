//! The features of one layer, or of one file that is not OpenStreetMap's own.

use std::sync::Arc;

use borough_space::document::InputError;
use glam::{DVec2, DVec3, Vec3Swizzles};
use serde_json::Value;

use super::columns::Columns;
use super::feature::{Feature, Form, Id};
use super::solid::{self, Face};
use super::{Data, own_layers};
use crate::import::chain::Chain;
use crate::import::degrees::units;
use crate::import::earth::{FOOT, is_on_earth};
use crate::import::layers::{Row, Shape, crs_in};
use crate::import::tags::Tags;
use crate::import::{Crs, Findings, Import, Remark};

/// The most features that are kept of one layer.
const MOST_FEATURES: usize = 3_000_000;

pub(super) struct Collection<'a> {
    /// What a message calls it, and what the id of a feature does.
    title: String,
    name: Arc<str>,
    import: &'a Import,
    /// `None` for longitude and latitude.
    crs: Option<Crs>,
    /// Whether the file named its coordinate system only after its features.
    is_named_late: bool,
    count: usize,
    /// The first point that was not on Earth, and how many features had one.
    astray: (Option<DVec2>, usize),
    pub(super) columns: Columns<'a>,
    features: Vec<Feature>,
    skipped: Vec<Remark>,
    notes: Vec<String>,
}

impl<'a> Collection<'a> {
    pub(super) fn new(title: String, name: &str, import: &'a Import) -> Self {
        Self {
            title,
            name: name.into(),
            import,
            crs: import.crs.clone(),
            is_named_late: false,
            count: 0,
            astray: (None, 0),
            columns: Columns::new(&import.columns),
            features: Vec::new(),
            skipped: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Takes in a GeoJSON file's `crs` member, unless a flag has named one.
    pub(super) fn use_crs_member(&mut self, member: &Value) -> Result<(), InputError> {
        if let Some(crs) = crs_in(member).filter(|_| self.crs.is_none()) {
            self.crs = Some(crs?);
            self.is_named_late = self.count > 0;
        }
        Ok(())
    }

    /// Takes the layer's own coordinate system. If it has none, that of a flag stands in.
    pub(super) fn use_crs(&mut self, own: Result<Crs, InputError>) -> Result<(), InputError> {
        match (own, &self.import.crs) {
            (Ok(own), named) => {
                if named.as_ref().is_some_and(|named| named.code() != own.code()) {
                    self.notes.push(format!("{} names its own coordinate system, so --crs is not for it", self.title));
                }
                self.crs = Some(own);
                Ok(())
            }
            (Err(_), Some(_)) => Ok(()),
            (Err(error), None) => Err(error.within(&self.title)),
        }
    }

    /// Whether the file has to be read again. If so, it forgets all but its coordinate system.
    pub(super) fn starts_over(&mut self) -> bool {
        let is_due = self.is_named_late;
        if is_due {
            *self = Self { crs: self.crs.take(), ..Self::new(self.title.clone(), &self.name, self.import) };
        }
        is_due
    }

    /// `own_id` is the id that a GeoJSON feature has beside its properties.
    pub(super) fn add(&mut self, row: Row, own_id: &Value) -> Result<(), InputError> {
        let tags = self.columns.tags_of(&row.values);
        let first_shape = row.shapes.iter().flatten().next();
        let id = self.columns.osm_id(&row.values, own_id, first_shape).map_or_else(|| self.next_id(), Id::Osm);
        self.keep(id, |this, id| this.features_of(id, &tags, row.shapes?, false))
    }

    /// A city model's building. It is a solid, or else a footprint.
    pub(super) fn add_building(&mut self, row: Row, is_a_solid: bool) -> Result<(), InputError> {
        let mut tags = self.columns.tags_of(&row.values);
        if !tags.has("building") {
            tags.add("building", "yes");
        }
        self.keep(self.next_id(), |this, id| {
            if is_a_solid {
                this.features_of(id, &tags, row.shapes?, true)
            } else {
                let faces = row
                    .shapes?
                    .into_iter()
                    .filter_map(|it| if let Shape::Polygon(face) = it { Some(face) } else { None });
                this.area_under(id, tags, faces.collect())
            }
        })
    }

    /// A city model's road, lawn or water.
    pub(super) fn add_ground(&mut self, faces: Vec<Face>, tags: &[(&str, &str)]) -> Result<(), InputError> {
        let tags: Tags = tags.iter().copied().chain([("borough:surveyed_ground", "yes")]).collect();
        self.keep(self.next_id(), |this, id| this.area_under(id, tags, faces))
    }

    fn next_id(&self) -> Id {
        Id::Numbered(self.name.clone(), self.count + 1)
    }

    fn keep(
        &mut self,
        id: Id,
        make: impl FnOnce(&mut Self, &Id) -> Result<Vec<Feature>, &'static str>,
    ) -> Result<(), InputError> {
        self.count += 1;
        let wanted = self.import.wanted();
        match make(self, &id) {
            Ok(features) => self
                .features
                .extend(features.into_iter().filter(|it| wanted.is_none_or(|edges| it.degrees().touches(edges.0)))),
            Err(cause) => self.skipped.push(Remark { id: id.to_string(), cause: cause.into() }),
        }
        if self.features.len() > MOST_FEATURES {
            let cause = "it has over 3 million features; take a part with `borough-harness import --bounds W,S,E,N`";
            return Err(InputError::new(cause));
        }
        Ok(())
    }

    /// A feature for each point and each line, and one for all polygons together.
    fn features_of(
        &mut self,
        id: &Id,
        tags: &Tags,
        shapes: Vec<Shape>,
        is_a_solid: bool,
    ) -> Result<Vec<Feature>, &'static str> {
        let feature = |form: Form, chains: Vec<Chain>| Feature::new(id.clone(), tags.clone(), form, chains);
        let chain = |points: &[DVec3]| Chain::of(points.iter().map(|point| units(point.xy())).collect());
        let mut features = Vec::new();
        let mut faces = Vec::<Face>::new();
        for shape in shapes {
            match shape {
                Shape::Point(point) => features.push(feature(Form::Point, vec![chain(&[self.on_earth(point)?])])),
                Shape::Line(points) => {
                    let line = chain(&self.line_on_earth(points)?);
                    let is_a_loop = line.points.len() > 3 && line.points.first() == line.points.last();
                    features.push(feature(if is_a_loop { Form::Loop } else { Form::Line }, vec![line]));
                }
                Shape::Polygon(rings) => faces.push(self.face_on_earth(rings)?),
            }
        }
        if !faces.is_empty() && (is_a_solid || solid::has_walls(&faces)) {
            let (footprint, solid) = solid::of(&faces)?;
            let top = solid.roofs.iter().flatten().map(|corner| corner.z).max().unwrap_or(solid.base);
            let mut building = feature(Form::Area, footprint);
            building.tags.add("height", &format!("{} m", f64::from(top - solid.base) / 100.0));
            features.push(Feature { solid: Some(solid.into()), ..building });
        } else if !faces.is_empty() {
            let mut rings: Vec<Chain> = faces.iter().flatten().map(|ring| chain(ring)).collect();
            for it in rings.iter_mut().filter(|it| it.points.first() != it.points.last()) {
                it.points.push(it.points[0]);
            }
            features.push(feature(Form::Area, rings));
        }
        Ok(features)
    }

    /// The ground under faces that may overlap.
    fn area_under(&mut self, id: &Id, tags: Tags, faces: Vec<Face>) -> Result<Vec<Feature>, &'static str> {
        let faces: Vec<Face> = faces.into_iter().map(|face| self.face_on_earth(face)).collect::<Result<_, _>>()?;
        Ok(vec![Feature::new(id.clone(), tags, Form::Area, solid::outline_of(&faces).ok_or("has no area")?)])
    }

    fn face_on_earth(&mut self, rings: Vec<Vec<DVec3>>) -> Result<Face, &'static str> {
        let face: Face = rings.into_iter().map(|ring| self.line_on_earth(ring)).collect::<Result<_, _>>()?;
        if face.is_empty() { Err("has too few points") } else { Ok(face) }
    }

    fn line_on_earth(&mut self, points: Vec<DVec3>) -> Result<Vec<DVec3>, &'static str> {
        let line: Vec<DVec3> = points.into_iter().map(|point| self.on_earth(point)).collect::<Result<_, _>>()?;
        if line.len() < 2 { Err("has too few points") } else { Ok(line) }
    }

    /// As a longitude, a latitude and an altitude in metres.
    fn on_earth(&mut self, point: DVec3) -> Result<DVec3, &'static str> {
        let own = point.xy();
        let degrees = self.crs.as_ref().map_or(Some(own).filter(|&at| is_on_earth(at)), |crs| crs.to_degrees(own));
        let Some(degrees) = degrees else {
            self.astray = (self.astray.0.or(Some(own)), self.astray.1 + 1);
            return Err("has a point that is not on Earth");
        };
        Ok(degrees.extend(point.z * self.height_unit()))
    }

    fn height_unit(&self) -> f64 {
        self.crs.as_ref().map_or(1.0, |crs| crs.height_unit.unwrap_or(if crs.is_in_feet() { FOOT } else { 1.0 }))
    }

    pub(super) fn add_to(mut self, data: &mut Data, findings: &mut Findings) -> Result<(), InputError> {
        if let (Some(DVec2 { x, y }), true) = (self.astray.0, 2 * self.astray.1 > self.count) {
            let cause = match self.crs {
                Some(_) => format!("{x},{y} lies nowhere on Earth in its coordinate system"),
                None => format!("{x},{y} is no longitude and latitude; name the coordinate system with --crs EPSG:N"),
            };
            return Err(InputError::new(cause).within(&self.title));
        }
        if let Some(crs) = &self.crs {
            crs.check_the_place().map_err(|error| error.within(&self.title))?;
        }
        findings.skipped.append(&mut self.skipped);
        findings.notes.append(&mut self.notes);
        let has_classes = self.features.iter().any(|feature| feature.tags.has_a_class());
        let is_own = !self.columns.say_what_each_is(has_classes) && !self.features.is_empty();
        if is_own {
            let is_in_feet = self.height_unit() < 1.0;
            own_layers::classify(&mut self.features, &self.title, &self.name, &self.columns, is_in_feet, findings)?;
        }
        self.columns.report(&self.title, is_own, findings);
        data.is_from_osm |= self.columns.are_from_osm() || self.features.iter().any(|it| it.id.osm().is_some());
        data.grid = data.grid.or(self.crs.as_ref().filter(|_| self.count > 0).and_then(Crs::grid));
        for feature in self.features.into_iter().filter(|feature| feature.tags.is_of_use()) {
            data.grounds
                .extend(feature.solid.as_ref().map(|solid| (feature.degrees().centre(), solid.base as f32 / 100.0)));
            data.features.push(feature);
        }
        Ok(())
    }
}
