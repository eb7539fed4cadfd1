//! Writes a masterplan down as the marks that a planner could have drawn.

use borough_space::{Region, Rng};
use glam::DVec2;

use super::character::Sample;
use super::frontage::Unit;
use super::recipe::Recipe;
use super::rows::Row;
use crate::city::Generator;
use crate::city::buildings::detailed::usual_materials;
use crate::layout::{HomeType, RoofShape, Style, Use};
use crate::scenario::{Details, Mark, Subject, ridge_of, to_the_centimetre};

/// A ring as a file keeps it: to the centimetre, and without the corners that are none.
pub(in crate::city) fn tidied(ring: &[DVec2]) -> Vec<DVec2> {
    /// In metres.
    const UNSEEN: f64 = 0.025;
    let mut corners: Vec<DVec2> = ring.iter().map(|&corner| to_the_centimetre(corner)).collect();
    loop {
        let count = corners.len();
        let is_needless = |place: &usize| {
            let [before, at, after] = [count - 1, 0, 1].map(|step| corners[(place + step) % count]);
            (at - before).perp_dot(after - at).abs() <= UNSEEN * before.distance(at).max(at.distance(after))
        };
        match (0..count).find(is_needless).filter(|_| count > 3) {
            Some(place) => {
                corners.remove(place);
            }
            None => return corners,
        }
    }
}

pub(in crate::city) fn open_space(shape: &Region, purpose: Use, kind: &'static str) -> Mark {
    let mut mark = Mark::new(Subject::Place(purpose), tidied(shape.outline()));
    mark.holes = shape.rings().skip(1).map(tidied).collect();
    mark.details.landscape = Some(kind);
    mark
}

pub(super) fn building(unit: &Unit, row: &Row, lot: &Region, recipe: &Recipe<'_>, generator: &Generator) -> Mark {
    let floors = unit.outline.floors;
    let kind = unit.housing.map_or(HomeType::Flat, |it| it.kind);
    let mut rng = generator.rng(borough_space::Purpose::Houses).with(unit.group);
    let sample = recipe.character.and_then(|it| a_neighbour_like(kind, &it.samples, &mut rng));
    let is_a_corner = unit.plots.len() > 1;
    let roof = match sample.map(|it| it.roof) {
        _ if unit.rise == 0.0 => RoofShape::Flat,
        Some(RoofShape::Flat) => RoofShape::Flat,
        _ if is_a_corner => RoofShape::Hipped,
        Some(shape @ (RoofShape::Gabled | RoofShape::Hipped | RoofShape::Mansard)) => shape,
        _ if matches!(kind, HomeType::Semi | HomeType::Detached) && rng.happens(0.5) => RoofShape::Hipped,
        _ => RoofShape::Gabled,
    };
    let style = match (kind, unit.purpose) {
        (HomeType::Semi | HomeType::Detached, _) => Style::Cottage,
        (_, Use::Clinic | Use::Civic) => Style::Hall,
        (_, Use::Works) => Style::Works,
        _ if floors >= recipe.p.tower_floors => Style::Tower,
        (_, Use::Office) => Style::Block,
        _ if floors <= 7 => Style::Terrace,
        _ => Style::Block,
    };
    let [wall, roofing] = usual_materials(generator, style, row.line.from, rng);
    let shape = &unit.outline.shape;
    // A corner is entered on the arm along its own row.
    let door = row.at(if is_a_corner { unit.span[1] - 7.0 } else { unit.span[0].midpoint(unit.span[1]) }, unit.setback);
    let mut mark =
        Mark::new(Subject::Building { floors: Some(floors), purpose: Some(unit.purpose) }, shape.outline().to_vec());
    mark.form.roof = Some(roof);
    let is_pitched = roof != RoofShape::Flat;
    mark.details = Details {
        lot: tidied(lot.outline()),
        door: Some(to_the_centimetre(door)),
        blind: unit
            .outline
            .walls
            .iter()
            .filter(|(_, has_windows)| !has_windows)
            .map(|(side, _)| to_the_centimetre(side.at(0.5)))
            .collect(),
        housing: unit.housing,
        parking: unit.parking,
        style: Some(style),
        wall: Some(sample.map_or(wall, |it| it.wall)),
        roofing: is_pitched.then(|| sample.filter(|it| it.roof != RoofShape::Flat).map_or(roofing, |it| it.roofing)),
        ridge: (is_pitched && !is_a_corner).then(|| ridge_of(row.line.direction())),
        rise: is_pitched.then(|| (unit.rise * 100.0).floor() / 100.0),
        ..Details::default()
    };
    mark
}

/// One of the same type if there is any, and else any.
fn a_neighbour_like(kind: HomeType, samples: &[Sample], rng: &mut Rng) -> Option<Sample> {
    let alike: Vec<Sample> = samples.iter().copied().filter(|it| it.kind == kind).collect();
    Some(if alike.is_empty() { samples } else { &alike }).filter(|all| !all.is_empty()).map(|all| rng.pick(all))
}
