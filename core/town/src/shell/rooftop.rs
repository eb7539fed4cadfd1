//! Dormers and chimneys.

use borough_space::{Purpose, Rng, Segment};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{Look, RoofFace, Shell, Solid};
use crate::layout::{Building, RoofShape};

/// What stands on a building's roofs.
#[derive(Clone, Debug, Default)]
pub struct Rooftop {
    pub dormers: Vec<Dormer>,
    pub chimneys: Vec<Chimney>,
}

/// An upright window in a slope, under a small gable.
#[derive(Clone, Copy, Debug)]
pub struct Dormer {
    /// The place of its part in the building.
    pub part: usize,
    /// The middle of the foot of its front.
    pub foot: DVec3,
    /// A unit vector: the way that it looks.
    pub outward: DVec2,
    /// The metres that the roof goes back for each that it rises.
    pub setback: f64,
}

impl Dormer {
    /// In metres: across its front, up to its eaves, and up to its ridge.
    pub const WIDTH: f64 = 1.2;
    pub const EAVES: f64 = 1.1;
    pub const RIDGE: f64 = 1.45;
}

#[derive(Clone, Copy, Debug)]
pub struct Chimney {
    /// The middle of its top.
    pub top: DVec3,
    /// A unit vector along its longer side.
    pub along: DVec2,
}

impl Chimney {
    /// In metres: along, across, and from its top down into the roof.
    pub const SIZE: DVec3 = DVec3::new(0.95, 0.55, 2.4);
}

impl Shell {
    pub fn rooftop(&self, building: &Building) -> Rooftop {
        /// A higher roof, in metres, is a spire or a hall's.
        const HIGHEST: f64 = 9.0;
        let mut rooftop = Rooftop::default();
        let mut rng = Rng::new(building.id, Purpose::Roofs);
        let has_dormers = rng.happens(if building.style.is_detached() { 0.3 } else { 0.65 });
        if building.style.facade().has_chimneys {
            for solid in &self.solids {
                let part = &building.parts[solid.part];
                if part.roof.rise > HIGHEST
                    || matches!(part.roof.shape, RoofShape::Dome | RoofShape::Onion | RoofShape::Cone)
                {
                    continue;
                }
                let sides: Vec<Segment> = solid.ground.sides().collect();
                let slopes = solid.roof.faces.iter().filter(|face| !face.is_gable());
                let has_an_attic = matches!(part.roof.shape, RoofShape::Mansard | RoofShape::Gambrel) || has_dormers;
                let is_in_the_open = |point: DVec3| {
                    let mut others = self.solids.iter().filter(|it| it.part != solid.part && it.roof.top() > point.y);
                    others.all(|it| it.ground.depth(point.xz()) < -1.0)
                };
                for (face, side) in slopes.filter_map(|face| Some((face, sides[face.side?]))) {
                    let bays = Look::of(building, part).windows(side.length(), 0.0..10.0, 0.0).filter(|_| has_an_attic);
                    let places = bays.iter().flat_map(|it| it.columns()).map(|it| it.start.midpoint(it.end));
                    rooftop.dormers.extend(
                        places
                            .filter_map(|along| dormer(solid, face, side, along))
                            .filter(|it| is_in_the_open(it.foot)),
                    );
                    rooftop
                        .chimneys
                        .extend(chimneys(solid, side, &mut rng).into_iter().filter(|it| is_in_the_open(it.top)));
                }
            }
        }
        rooftop
    }
}

/// So many metres along the eaves, if the slope is steep and large enough there.
fn dormer(solid: &Solid, face: &RoofFace, side: Segment, along: f64) -> Option<Dormer> {
    /// In metres: the height of its foot above the eaves, and the roof that stays around it.
    const FOOT: f64 = 0.45;
    const MARGIN: f64 = 0.25;
    /// The most metres back for each one up.
    const FLATTEST: f64 = 1.75;
    let setback = face.normal.y / face.normal.xz().length();
    let place = |aside: f64, up: f64| side.from + side.direction().rotate(DVec2::new(along + aside, up * setback));
    let half = Dormer::WIDTH / 2.0 + MARGIN;
    let corners = [
        place(-half, FOOT + Dormer::EAVES),
        place(half, FOOT + Dormer::EAVES),
        place(0.0, FOOT + Dormer::RIDGE + MARGIN),
    ];
    let fits = setback < FLATTEST && corners.iter().all(|&corner| solid.roof.height_on(face, corner).is_some());
    let foot = place(0.0, FOOT).extend(solid.eaves + FOOT).xzy();
    fits.then_some(Dormer { part: solid.part, foot, outward: -side.direction().perp(), setback })
}

/// Near the top of the slope that rises from a side.
fn chimneys(solid: &Solid, side: Segment, rng: &mut Rng) -> Vec<Chimney> {
    /// Metres of eaves for each chimney, and its height above the roof.
    const APART: f64 = 22.0;
    const HEIGHT: f64 = 1.2;
    let height = |point: DVec2| solid.roof.faces.iter().find_map(|face| solid.roof.height_on(face, point));
    let count = (side.length() / APART + rng.unit()) as u32;
    let chimney = |index: u32| {
        let start = side.at((f64::from(index) + rng.between(0.15, 0.85)) / f64::from(count));
        let steps = (2..12).map(|step| start + side.direction().perp() * 0.6 * f64::from(step));
        let heights: Vec<DVec3> = steps.map_while(|point| Some(point.extend(height(point)?).xzy())).collect();
        let rising = heights.array_windows().take_while(|[a, b]| b.y > a.y + 0.01).map(|[a, _]| *a);
        let foot = rising.last().filter(|it| solid.ground.depth(it.xz()) > Chimney::SIZE.x)?;
        let is_rooted = foot.y + HEIGHT - Chimney::SIZE.z > solid.eaves;
        is_rooted.then_some(Chimney { top: foot + DVec3::Y * HEIGHT, along: side.direction() })
    };
    (0..count).filter_map(chimney).collect()
}
