//! Writes down streets and lots that were laid out as the marks that bring them about again.

use borough_space::{Bounds, Polyline, Region, Segment};
use glam::DVec2;

use super::ProjectBuilder;
use super::districts::{ClearedDistrict, MOUTH};
use super::planar_graph::PlanarGraph;
use super::street_spec::StreetSpec;
use crate::city::masterplan::{open_space, tidied};
use crate::city::names::Kind;
use crate::layout::{Building, Landscaping, Layout, Lot, Part, PartKind, RoofShape, STOREY, Street, StreetClass};
use crate::scenario::{Details, DrawnPart, Mark, Parameters, Subject, ridge_of, to_the_centimetre};

/// One for each street and lot of a layout whose id `is_wanted`.
pub fn marks_of(layout: &Layout, p: &Parameters, is_wanted: impl Fn(u64) -> bool) -> Vec<Mark> {
    let streets = layout.streets.iter().filter(|it| it.is_drawn && is_wanted(it.id)).map(|street| of_a_street(street));
    let lots = layout.lots.iter().filter(|lot| is_wanted(lot.id)).map(|lot| {
        let mark = match &lot.building {
            Some(building) => of_a_building(lot, building, p),
            None => open_space(&lot.shape, lot.purpose, lot.open_space().unwrap_or("green")),
        };
        Mark { name: lot.label.name.as_deref().map(str::to_owned), ..mark }
    });
    streets.chain(lots).collect()
}

fn of_a_street(street: &Street) -> Mark {
    let width = (street.class == StreetClass::Path).then_some(street.width.max(2.0));
    // A junction must stay on the street that it meets.
    let points = street.points.iter().map(|point| (point * 1000.0).round() / 1000.0 + 0.0).collect();
    let mut mark = Mark::new(Subject::Street { class: street.class, width }, points);
    mark.name = street.label.name.as_deref().map(str::to_owned);
    mark.details.is_bare = true;
    mark.details.has_a_turning_circle = street.turning_circle.is_some();
    mark
}

fn of_a_building(lot: &Lot, building: &Building, p: &Parameters) -> Mark {
    let subject = Subject::Building { floors: Some(building.floors), purpose: Some(lot.purpose) };
    let mut mark = Mark::new(subject, tidied(building.outline()));
    mark.holes = building.shape.rings().skip(1).map(tidied).collect();
    let is_blind =
        |side: &Segment| building.as_massed().is_some_and(|it| it.party_walls.iter().any(|line| line.holds(*side)));
    let (landscape, main) = (lot.landscape(), building.main_part());
    let car_parks = landscape.iter().flat_map(|it| &it.patches).filter(|patch| patch.surface == Landscaping::CarPark);
    let cars = landscape.map_or(0.0, |it| it.garages.into())
        + car_parks.map(|it| it.shape.area()).sum::<f64>() / p.car_park_area;
    let door: Option<DVec2> = landscape.map(|it| it.frame.front.origin);
    mark.details = Details {
        lot: tidied(lot.outline()),
        door: door.map(to_the_centimetre),
        blind: building.shape.sides().filter(is_blind).map(|side| to_the_centimetre(side.at(0.5))).collect(),
        housing: building.housing(),
        parking: cars.round() as u8,
        style: Some(building.style),
        wall: main.map(|part| part.wall),
        roofing: main.filter(|part| part.roof.shape != RoofShape::Flat).map(|part| part.roof.material),
        parts: building.parts.iter().map(|part| of_a_part(building, part)).collect(),
        ..Details::default()
    };
    if let [only] = &mark.details.parts[..] {
        mark.form.roof = Some(only.roof);
        mark.form.height = Some(only.eaves).filter(|&eaves| eaves > f64::from(building.floors * STOREY));
        mark.details = Details { ridge: only.ridge, rise: only.rise, parts: Vec::new(), ..mark.details.clone() };
    }
    mark
}

fn of_a_part(building: &Building, part: &Part) -> DrawnPart {
    let (ground, is_pitched) = (building.ground_of(part), part.roof.shape != RoofShape::Flat);
    DrawnPart {
        outline: tidied(ground.outline()),
        holes: ground.rings().skip(1).map(tidied).collect(),
        base: part.base,
        eaves: part.eaves,
        floors: if part.kind == PartKind::Ornament { 0 } else { part.floors },
        // A roof that bends round a corner has no one ridge.
        roof: if part.roof.shape.has_gables() && ground.corner_count() > 4 {
            RoofShape::Hipped
        } else {
            part.roof.shape
        },
        ridge: (is_pitched && ground.corner_count() == 4).then(|| ridge_of(part.roof.bearing)),
        rise: is_pitched.then(|| (part.roof.rise * 100.0).round() / 100.0),
    }
}

impl ProjectBuilder<'_> {
    /// All at once and just where they are drawn, as they were laid out.
    pub(super) async fn lay_frozen_streets(&mut self, site: &ClearedDistrict<'_>, marks: &[&Mark]) {
        let own = site.ground.bounds().grown(MOUTH + 10.0);
        let bounds = marks.iter().map(|mark| Bounds::of(&mark.points)).fold(own, Bounds::union);
        let (grade, p) = (self.grade_over(bounds).await, self.district_keys[site.index].clone());
        let mut graph = PlanarGraph::of(self.ways_near(bounds).await, self.budget).await;
        for mark in marks {
            let Subject::Street { class, width } = mark.subject else { continue };
            let name = mark.name.clone().unwrap_or_else(|| self.name_for(Kind::Street, &mark.points));
            let line = StreetSpec {
                has_turning_circles: mark.details.has_a_turning_circle,
                ..StreetSpec::new(&p, class, width, name)
            };
            let way = Region::union([&Polyline(&mark.points).outline(1.0)[..]]);
            match self.make_room(&Region::gathered(&way)).await {
                Ok(()) => graph.add(&mark.points, line, self.budget).await,
                Err(cause) => self.warn(mark, format!("cannot be built, because {cause}")),
            }
        }
        self.lay(&graph, &grade, &site.open).await;
    }
}
