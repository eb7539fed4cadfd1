//! A drawn building that says more than its outline: its parts, its blind walls, its materials and its homes.

use borough_space::{HalfPlane, Region, Rng, Segment};
use glam::DVec2;

use super::design::Design;
use super::drawn::{self, PITCHED_FLOORS, roof_over};
use super::materials::Materials;
use crate::city::Generator;
use crate::layout::{
    Building, Colours, Construction, HomeType, Landscaping, Material, Part, PartKind, Roof, RoofShape, STOREY, Style,
    Use,
};
use crate::scenario::{Details, DrawnPart, Mark};

/// A point means the wall that is within this many metres of it.
const ON_A_WALL: f64 = 1.5;
/// A wall within this many metres of its lot's edge may be built against.
const ON_THE_EDGE: f64 = 0.3;

/// The wall of a shape that a point means, if it is near one.
pub(in crate::city) fn wall_at(shape: &Region, point: DVec2) -> Option<Segment> {
    let nearest = shape.sides().min_by(|a, b| a.distance_to(point).total_cmp(&b.distance_to(point)));
    nearest.filter(|side| side.distance_to(point) < ON_A_WALL)
}

/// The wall and the pitched roof that a new building of a style would get at a place.
pub(in crate::city) fn usual_materials(generator: &Generator, style: Style, at: DVec2, mut rng: Rng) -> [Material; 2] {
    let materials = Materials::choose(style, generator.land.height_and_biome(at).1, &mut rng);
    [materials.wall, materials.roofing(RoofShape::Gabled)]
}

/// What a mark with details is built as.
#[derive(Clone, Copy)]
pub(in crate::city) struct Detailed<'a> {
    pub(in crate::city) mark: &'a Mark,
    pub(in crate::city) shape: &'a Region,
    pub(in crate::city) floors: i32,
    pub(in crate::city) purpose: Use,
}

impl Detailed<'_> {
    /// `door` is on its front wall, facing in.
    pub(in crate::city) fn design(&self, door: HalfPlane, generator: &Generator, rng: Rng) -> Design {
        let Self { shape, floors, purpose, .. } = *self;
        let details = &self.mark.details;
        let is_a_house = details.housing.is_some_and(|it| it.kind != HomeType::Flat);
        // The houses of one row have the same windows and doors.
        let rng = if is_a_house {
            generator.rng(borough_space::Purpose::Houses).at((door.normal * 20.0).round().as_ivec2())
        } else {
            rng
        };
        let mut design = drawn::design(shape, door, floors, purpose, rng);
        design.style = details.style.unwrap_or(design.style);
        design.blind_walls = details.blind.iter().filter_map(|&at| wall_at(shape, at)).map(HalfPlane::behind).collect();
        design.yard = if details.lot.is_empty() { design.yard } else { Landscaping::Garden };
        design.garages = details.parking;
        let [wall, roofing] = usual_materials(generator, design.style, door.origin, rng);
        let whole = [self.as_one_part(design.style)];
        let part = |drawn: &DrawnPart| {
            let ground = drawn.ground();
            Part {
                kind: if drawn.floors == 0 { PartKind::Ornament } else { PartKind::Body },
                base: drawn.base,
                eaves: drawn.eaves,
                floors: drawn.floors.max(1),
                wall: details.wall.unwrap_or(wall),
                roof: roof_of(drawn, &ground, details, &design.blind_walls, roofing),
                shape: Some(ground),
                colours: Colours::default(),
            }
        };
        design.parts =
            Some(if details.parts.is_empty() { &whole[..] } else { &details.parts }.iter().map(part).collect());
        design
    }

    fn as_one_part(&self, style: Style) -> DrawnPart {
        let Mark { points, holes, form, details, .. } = self.mark;
        let floors = self.floors;
        let is_pitched = matches!(style, Style::Cottage | Style::Terrace | Style::Hall) && floors <= PITCHED_FLOORS;
        DrawnPart {
            outline: points.clone(),
            holes: holes.clone(),
            base: 0.0,
            eaves: form.height.unwrap_or(0.0).max((floors * STOREY).into()),
            floors,
            roof: form.roof.unwrap_or(if is_pitched { RoofShape::Hipped } else { RoofShape::Flat }),
            ridge: details.ridge,
            rise: details.rise,
        }
    }

    /// Gives what has been built its homes.
    pub(in crate::city) fn house(&self, building: &mut Building) {
        if let Construction::Massed(massed) = &mut building.construction {
            massed.housing = self.mark.details.housing;
        }
    }
}

/// It ends in a gable wherever the next building may stand against it.
fn roof_of(part: &DrawnPart, ground: &Region, details: &Details, blind: &[HalfPlane], usual: Material) -> Roof {
    let ridge = part.ridge.map(|degrees| DVec2::from_angle(degrees.to_radians()).rotate(DVec2::NEG_Y));
    let mut roof = roof_over(ground, part.roof, &Roof::flat(Material::Roofing), ridge);
    if part.roof == RoofShape::Flat {
        return roof;
    }
    let is_a_party_wall = |side: Segment| {
        blind.iter().any(|line| line.holds(side))
            && Segment::ring(&details.lot).any(|edge| edge.distance_to(side.at(0.5)) < ON_THE_EDGE)
    };
    roof.gables.extend(ground.sides().zip(0..).filter(|(side, _)| is_a_party_wall(*side)).map(|(_, place)| place));
    roof.gables.sort_unstable();
    roof.gables.dedup();
    if roof.gables.len() == ground.corner_count() {
        return Roof::flat(Material::Roofing);
    }
    Roof { rise: part.rise.unwrap_or(roof.rise), material: details.roofing.unwrap_or(usual), ..roof }
}
