//! A building that is an architect's model. Its parts are the model's floors, on which its figures and its blocks rest.

use std::sync::Arc;

use borough_space::{Bounds, Region};

use crate::layout::{Building, BuiltModel, Colours, Construction, Material, Part, PartKind, PlacedModel, Roof, Style};

/// In metres: the usual height of a floor, and the least.
const USUAL_STOREY: f64 = 3.2;
const LOWEST_STOREY: f64 = 2.4;
/// A floor's area is taken at this share of its height, so that only ground with room to stand on counts.
const HEAD: f64 = 0.7;

/// The metres up to which a model has rooms. A mast or a stair's head above that is no floor.
fn occupied_height(model: &PlacedModel) -> f64 {
    let height = model.model.height();
    let least = (model.section_at(0.0).area() / 2.0).min(20.0);
    let metres = (0..height.ceil() as u32).rev().map(f64::from).find(|&metre| model.section_at(metre).area() >= least);
    metres.map_or(height, |metre| if metre + 1.5 > height { height } else { metre + 1.0 })
}

/// The floors that it has if nobody says, and the most that fit into it.
pub(in crate::city) fn floors_of(model: &PlacedModel) -> [i32; 2] {
    let height = occupied_height(model);
    [(height / USUAL_STOREY).round(), height / LOWEST_STOREY].map(|floors| (floors as i32).max(1))
}

/// Makes a model of a building that stands on the model's footprint. `ground` is the y of the model's origin.
pub(in crate::city) fn take_over(building: &mut Building, model: &PlacedModel, floors: i32, ground: f64) {
    let storey = occupied_height(model) / f64::from(floors);
    let [wall, roof] = model.model.mean_colours();
    let mut parts: Vec<Part> = Vec::new();
    for floor in 0..floors {
        let base = f64::from(floor) * storey;
        let sections = [base + HEAD * storey - 0.5, base, 0.0].into_iter().map(|height| model.section_at(height));
        let shape = sections.into_iter().find(|shape| shape.corner_count() > 0);
        match parts.last_mut().filter(|last| last.shape == shape) {
            Some(last) => {
                last.eaves = base + storey;
                last.floors += 1;
            }
            None => parts.push(Part {
                kind: PartKind::Body,
                shape,
                base,
                eaves: base + storey,
                floors: 1,
                wall: Material::WhitePlaster,
                roof: Roof::flat(Material::Roofing),
                colours: Colours { wall: Some(wall), roof: Some(roof) },
            }),
        }
    }
    if let Some(highest) = parts.last_mut() {
        highest.roof.rise = (model.model.height() - highest.eaves).max(0.0);
    }
    let grounds = || parts.iter().flat_map(|part| &part.shape);
    building.shape = Region::gathered(&Region::union(grounds().flat_map(Region::rings)));
    if let Construction::Massed(massed) = &mut building.construction {
        massed.level = ground.floor() as i32;
        massed.foot = massed.foot.min(massed.level - 2);
        massed.floor_area = grounds().zip(&parts).map(|(ground, part)| ground.area() * f64::from(part.floors)).sum();
        // Its inside is the architect's.
        massed.storeys = 0;
        massed.doorway = None;
        massed.stairs = None;
        let lift = ground - f64::from(massed.level);
        let bounds = Bounds::of(&model.frame());
        massed.model = Some(Arc::new(BuiltModel { placed: model.clone(), lift, bounds }));
        building.door.y = massed.level;
    }
    building.style = if floors >= 10 { Style::Tower } else { Style::Block };
    building.floors = floors;
    building.parts = parts;
}
