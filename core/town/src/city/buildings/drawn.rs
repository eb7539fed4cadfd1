//! A building on a planner's own outline, and other floors for one that stands already.

use borough_space::{HalfPlane, Region, Rng, Window};
use glam::DVec2;

use super::design::{Design, Volume};
use super::entrance::SMALLEST_FLOOR;
use super::materials::Covering;
use crate::layout::{
    Building, Construction, Landscaping, Massing, Material, Part, PartKind, Roof, RoofShape, Rooms, STOREY, Style, Use,
    find_stairs,
};
use crate::scenario::Form;

/// The most floors under a pitched roof, and the least of a tower.
pub(super) const PITCHED_FLOORS: i32 = 6;
const TOWER_FLOORS: i32 = 10;
/// The largest house for one family, in m², and the widest span of a pitched roof's slope, in metres.
const COTTAGE: f64 = 140.0;
const LONGEST_RUN: f64 = 7.0;

pub(in crate::city) fn design(shape: &Region, door: HalfPlane, floors: i32, purpose: Use, rng: Rng) -> Design {
    let style = usual_style(shape, floors, purpose);
    let run = (0.75 * shape.thickness()).min(LONGEST_RUN);
    let roof = match style {
        Style::Cottage | Style::Terrace | Style::Hall if floors <= PITCHED_FLOORS => {
            Covering { shape: RoofShape::Hipped, ridge: None, run, slope: 0.65 }
        }
        _ => Covering::FLAT,
    };
    let volume = Volume { pieces: Vec::new(), above: 0, floors, height: 0.0, roof, kind: PartKind::Body };
    let yard = if style == Style::Cottage { Landscaping::Garden } else { Landscaping::Yard };
    Design { drawn: Some(shape.clone()), yard, ..Design::new(style, vec![volume], door, rng) }
}

fn usual_style(shape: &Region, floors: i32, purpose: Use) -> Style {
    match purpose {
        _ if floors >= TOWER_FLOORS => Style::Tower,
        Use::Home if floors <= 2 && shape.area() < COTTAGE => Style::Cottage,
        Use::Home | Use::Mixed | Use::Shop if floors <= PITCHED_FLOORS => Style::Terrace,
        Use::School | Use::Clinic | Use::Civic => Style::Hall,
        Use::Works if floors == 1 => Style::Works,
        _ => Style::Block,
    }
}

/// Raises or lowers its highest parts. Lower ones give way as the roof comes down to them. `None` if no stairs fit.
pub(in crate::city) fn with_floors(building: &Building, floors: i32) -> Option<Building> {
    let mut changed = Building { floors, ..building.clone() };
    let storey = building.as_massed().map_or(STOREY, |massed| massed.storey);
    let old_top = building.height();
    let new_top = f64::from(floors * storey);
    changed.parts.retain(|part| part.base < new_top || part.base >= old_top);
    for part in &mut changed.parts {
        if part.base >= old_top || part.kind == PartKind::Ornament {
            part.base += if part.base >= old_top { new_top - old_top } else { 0.0 };
            part.eaves += new_top - old_top;
        } else if part.eaves > old_top - 0.5 || part.eaves > new_top {
            part.eaves = new_top;
            part.floors = floors - (part.base / f64::from(storey)).round() as i32;
        }
    }
    match &mut changed.construction {
        Construction::Styled(styled) if floors == 1 => styled.stairs = None,
        Construction::Styled(styled) => styled.stairs = Some(styled.stairs_anywhere()?),
        Construction::Massed(massed) => {
            let floor_area = |part: &Part| building.ground_of(part).area() * f64::from(part.floors);
            let sum =
                |parts: &[Part]| parts.iter().filter(|it| it.kind != PartKind::Ornament).map(floor_area).sum::<f64>();
            massed.floor_area *= sum(&changed.parts) / sum(&building.parts).max(1.0);
            massed.fit = 1000;
            massed.is_guessed = false;
            massed.housing = massed.housing.map(|it| it.grown(f64::from(floors) / f64::from(building.floors.max(1))));
            let Some(doorway) = massed.doorway else {
                massed.storeys = massed.storeys.min(floors);
                return Some(changed);
            };
            let massing = Massing::new(&changed.shape, &changed.parts, massed, Window::over(changed.shape.bounds()));
            let rooms = Rooms::of(&massing, |_| false);
            let suite =
                (2..6).map(|step| rooms.suite(doorway.outside + doorway.inward * step)).find(|it| !it.is_empty())?;
            (massed.storeys, massed.stairs) = find_stairs(&rooms, &suite, storey, floors, SMALLEST_FLOOR);
        }
    }
    Some(changed)
}

/// Gives its highest parts the height and the roof that a planner asks for. It has the floors that fit already.
pub(in crate::city) fn reshape(building: &mut Building, form: Form, ceiling: i32) {
    let old_top = building.height();
    let whole = building.shape.clone();
    let least = f64::from(building.built_floors() * building.as_massed().map_or(STOREY, |massed| massed.storey));
    for part in building.parts.iter_mut().filter(|part| part.kind != PartKind::Ornament && part.eaves > old_top - 0.5) {
        part.eaves = form.height.map_or(part.eaves, |height| height.max(least));
        if let Some(shape) = form.roof {
            part.roof = roof_over(part.shape.as_ref().unwrap_or(&whole), shape, &part.roof, None);
        }
    }
    let top = building.top();
    if let (Construction::Massed(massed), true) = (&mut building.construction, form != Form::default()) {
        let room = f64::from(ceiling - 1 - massed.level);
        massed.fit = (1000.0 * room / top.max(room)) as i32;
    }
}

/// With its ridge along a direction, or else along the longest side of `ground`.
pub(super) fn roof_over(ground: &Region, shape: RoofShape, old: &Roof, ridge: Option<DVec2>) -> Roof {
    let longest = ground.sides().max_by(|a, b| a.length().total_cmp(&b.length()));
    let along = ridge.or(longest.map(|side| side.direction())).unwrap_or(DVec2::X);
    let extent = |way: DVec2| {
        let depths = ground.outline().iter().map(|corner| way.dot(corner - ground.outline()[0]));
        depths.clone().fold(f64::MIN, f64::max) - depths.fold(f64::MAX, f64::min)
    };
    // Half the width of a rectangle, or about that of a wing.
    let is_spanned_whole = ridge.is_some() && ground.corner_count() == 4;
    let half_span = (extent(along.perp()) / 2.0).min(if is_spanned_whole { f64::MAX } else { ground.thickness() });
    let (bearing, run, slope) = match shape {
        RoofShape::Flat => {
            return Roof::flat(if old.shape == RoofShape::Flat { old.material } else { Material::Roofing });
        }
        RoofShape::Skillion => (along.perp(), extent(along.perp()), 0.2),
        RoofShape::Sawtooth => (along, extent(along) / (extent(along) / LONGEST_RUN).ceil() + 0.001, 0.35),
        RoofShape::Dome => (along, half_span, 1.0),
        RoofShape::Onion => (along, half_span, 2.2),
        RoofShape::Pyramidal | RoofShape::Cone => (along, half_span, 0.8),
        _ => (along, half_span.min(2.0 * LONGEST_RUN), 0.65),
    };
    let across =
        ground.sides().zip(0..).filter(|(side, _)| shape.has_gables() && side.direction().dot(along).abs() < 0.5);
    let material = match (shape, old.shape) {
        (RoofShape::Dome | RoofShape::Onion, _) => Material::Copper,
        (_, RoofShape::Flat) => Material::RoofTiles,
        _ => old.material,
    };
    Roof {
        shape,
        rise: run * slope,
        material,
        bearing,
        run,
        gables: across.map(|(_, place)| place).collect(),
        sheets: None,
    }
}
