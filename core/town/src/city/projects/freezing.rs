//! Writes down streets and lots that were laid out as the marks that bring them about again.

use borough_space::{Bounds, Polyline, Region, Segment};
use glam::DVec2;

use super::ProjectBuilder;
use super::districts::{ClearedDistrict, STUB};
use super::planar_graph::{NewStreet, PlanarGraph};
use super::street_spec::StreetSpec;
use crate::city::masterplan::{open_space, tidied};
use crate::city::names::Kind;
use crate::layout::{Building, Layout, Lot, Part, PartKind, RoofShape, STOREY, Street, StreetClass};
use crate::scenario::{Details, DrawnPart, Mark, Parameters, Subject, ridge_of, to_the_centimetre};

/// One for each street and lot of a layout whose id `is_wanted`.
pub fn marks_of(layout: &Layout, p: &Parameters, is_wanted: impl Fn(u64) -> bool) -> Vec<Mark> {
    let streets = layout.streets.iter().filter(|it| it.is_drawn && is_wanted(it.id)).map(|street| of_a_street(street));
    streets.chain(layout.lots.iter().filter(|lot| is_wanted(lot.id)).map(|lot| mark_of(lot, p))).collect()
}

pub(super) fn mark_of(lot: &Lot, p: &Parameters) -> Mark {
    let mark = match &lot.building {
        Some(building) => of_a_building(lot, building, p),
        None => open_space(&lot.shape, lot.purpose, lot.open_space().unwrap_or("green")),
    };
    Mark { name: lot.label.name.as_deref().map(str::to_owned), ..mark }
}

fn of_a_street(street: &Street) -> Mark {
    let name = street.label.name.as_deref().map(str::to_owned);
    bare_street(&street.points, street.class, street.width, name, street.turning_circle.is_some())
}

fn bare_street(
    points: &[DVec2],
    class: StreetClass,
    width: f64,
    name: Option<String>,
    has_a_turning_circle: bool,
) -> Mark {
    let width = (class == StreetClass::Path).then_some(width.max(2.0));
    let mut mark = Mark::new(Subject::Street { class, width }, points.iter().copied().map(to_the_centimetre).collect());
    mark.name = name;
    mark.details = Details { is_bare: true, has_a_turning_circle, ..Details::default() };
    mark
}

fn of_a_building(lot: &Lot, building: &Building, p: &Parameters) -> Mark {
    let subject = Subject::Building { floors: Some(building.floors), purpose: Some(lot.purpose) };
    let mut mark = Mark::new(subject, tidied(building.outline()));
    mark.holes = building.shape.rings().skip(1).map(tidied).collect();
    let is_blind =
        |side: &Segment| building.as_massed().is_some_and(|it| it.party_walls.iter().any(|line| line.holds(*side)));
    let landscape = lot.landscape();
    let main = building.main_part();
    let door: Option<DVec2> = landscape.map(|it| it.frame.front.origin);
    mark.details = Details {
        lot: tidied(lot.outline()),
        door: door.map(to_the_centimetre),
        blind: building.shape.sides().filter(is_blind).map(|side| to_the_centimetre(side.at(0.5))).collect(),
        housing: building.housing(),
        parking: lot.parking_spaces(p.car_park_area).round() as u8,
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
    let ground = building.ground_of(part);
    let is_pitched = part.roof.shape != RoofShape::Flat;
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
    /// Builds the new streets of a masterplan just as they will be once it is frozen. Gives the end of any warning.
    pub(super) async fn lay_as_if_frozen(
        &mut self,
        site: &ClearedDistrict<'_>,
        graph: &PlanarGraph,
        p: &Parameters,
    ) -> Option<String> {
        let of_a_chain = |chain: NewStreet| {
            let line = &graph.lines[chain.line];
            bare_street(
                &chain.points,
                line.class,
                line.section.width,
                Some(line.name.clone()),
                line.has_turning_circles,
            )
        };
        let marks: Vec<Mark> = graph.chains().into_iter().map(of_a_chain).collect();
        let before = self.ids();
        self.lay_frozen_streets(site, marks.iter()).await;
        let planned = self.ids();
        let complaint = self.join_up(&site.ground, &site.spared, p).await;
        // A link cuts the street that it meets in two.
        if self.layout.streets.iter().any(|it| it.class.is_for_vehicles() && it.is_drawn && !planned.contains(&it.id)) {
            let all = self.layout.streets.extract_if(.., |it| it.is_drawn && !before.contains(&it.id));
            let marks: Vec<Mark> = all.map(|street| of_a_street(&street)).collect();
            self.lay_frozen_streets(site, marks.iter()).await;
        }
        complaint
    }

    /// Just where they are drawn: all streets at once, and then all paths.
    pub(super) async fn lay_frozen_streets<'m>(
        &mut self,
        site: &ClearedDistrict<'_>,
        marks: impl Iterator<Item = &'m Mark>,
    ) {
        let (paths, streets): (Vec<&Mark>, Vec<&Mark>) =
            marks.partition(|it| matches!(it.subject, Subject::Street { class: StreetClass::Path, .. }));
        let own = site.ground.bounds().grown(STUB + 10.0);
        let p = self.district_keys[site.index].clone();
        for marks in [streets, paths].into_iter().filter(|marks| !marks.is_empty()) {
            let bounds = marks.iter().map(|mark| Bounds::of(&mark.points)).fold(own, Bounds::union);
            let grade = self.grade_over(bounds).await;
            let mut graph = PlanarGraph::of(self.ways_near(bounds).await, self.budget).await;
            for mark in marks {
                let Subject::Street { class, width } = mark.subject else { continue };
                let name = mark.name.clone().unwrap_or_else(|| self.name_for(Kind::Street, &mark.points));
                let line = StreetSpec {
                    has_turning_circles: mark.details.has_a_turning_circle,
                    ..StreetSpec::new(&p, class, width, name)
                };
                // It narrows beside a building, and takes one down only if it has been moved right through that.
                let way = Region::union([&Polyline(&mark.points).outline(0.1)[..]]);
                match self.make_room(&Region::gathered(&way)).await {
                    Ok(()) => graph.add_exactly(&mark.points, line, self.budget).await,
                    Err(cause) => self.warn(mark, format!("cannot be built, because {cause}")),
                }
            }
            self.lay(&graph, &grade, &site.open).await;
        }
    }
}
