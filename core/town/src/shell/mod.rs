//! The one shape of a building, in metres. The picture near and far, the physics, the sun and the exports all take it from
//! here, each in the detail that it needs.
//!
//! A [`Shell`] is a few closed [`Solid`]s: one for each part, and more where a passage cuts through. [`Wall`]s are what shows
//! of their sides, with windows and doors. An [`Enclosure`] holds those, the dormers and chimneys, and all else that is
//! seen and touched from nearby.

mod balcony;
mod doors;
mod enclosure;
mod glazing;
mod patch;
mod roofs;
mod rooftop;
mod skeleton;
mod solid;
mod surface;
mod surveyed;
#[cfg(test)]
mod tests;
mod triangles;
mod walls;
mod wavefront;

pub use balcony::Balcony;
use borough_space::{Polyline, Region};
pub use enclosure::{Enclosure, Plate, PlateKind};
pub use glazing::{Glazing, Look};
pub use patch::Patch;
use roofs::Roofing;
pub use rooftop::{Chimney, Dormer, Rooftop};
pub use solid::Solid;
pub use surface::{RoofFace, RoofSurface};
pub use walls::Wall;

use crate::land::Land;
use crate::layout::{Building, BuiltModel, Part, STOREY, Style};

/// In metres: the thickness of a canopy, and the least of any other solid.
const CANOPY: f64 = 0.4;
const THINNEST: f64 = 0.3;
/// How far the walls of a convex building reach below its ground floor, in metres.
const FOOTING: i32 = 6;
/// Less ground than this, in m², is a sliver that rounding has left.
const SLIVER: f64 = 0.05;

/// How a building's heights become y.
#[derive(Clone, Copy, Debug)]
pub struct Heights {
    /// The y of the ground floor, and that down to which the walls reach.
    pub level: f64,
    pub foot: f64,
    /// The metres that are built for each true one.
    pub scale: f64,
    /// Whether floors lie on whole metres, as blocks have them.
    is_in_blocks: bool,
}

impl Heights {
    /// As it stands in the world of blocks, which may be too low for it.
    pub fn as_built(building: &Building) -> Self {
        let (level, foot) =
            building.as_massed().map_or((building.door.y, building.door.y - FOOTING), |it| (it.level, it.foot));
        let scale = building.as_massed().map_or(1.0, |massed| massed.built(1.0));
        Self { level: level.into(), foot: foot.into(), scale, is_in_blocks: true }
    }

    /// At its true size, on the land as it was surveyed.
    pub fn as_surveyed(building: &Building, land: &Land) -> Self {
        let Self { level, foot, .. } = Self::as_built(building);
        let lowest_lift = building.outline().iter().map(|&corner| land.lift(corner)).fold(f64::MAX, f64::min);
        let surveyed = building.as_massed().and_then(|massed| massed.surveyed_level);
        let level = surveyed.unwrap_or_else(|| level + land.lift(building.doorstep()));
        Self { level, foot: (foot + lowest_lift).min(level), scale: 1.0, is_in_blocks: false }
    }

    /// Each triangle of an architect's model, and its colour. Those stand for all of a building's solids, except from afar.
    pub fn of_model(self, model: &BuiltModel) -> impl Iterator<Item = ([glam::DVec3; 3], [u8; 3])> {
        model.placed.triangles(self.level + model.lift)
    }

    /// The y at which a part's walls begin, and at which they end.
    pub fn of(self, part: &Part, style: Style) -> [f64; 2] {
        let base = part.base * self.scale;
        let eaves = self.level + part.eaves * self.scale;
        let bottom = match style {
            Style::Canopy => eaves - CANOPY,
            _ if base == 0.0 => self.foot,
            // Its lowest floor must not stick out below it.
            _ if self.is_in_blocks => self.level + base.min(base.round()),
            _ => self.level + base,
        };
        [bottom.min(eaves - THINNEST), eaves]
    }
}

/// The closed surface of one building.
#[derive(Clone, Debug)]
pub struct Shell {
    pub heights: Heights,
    pub solids: Vec<Solid>,
    /// Whether an outline was too bad for its roof, and got a flat one.
    pub has_lost_a_roof: bool,
}

impl Shell {
    pub fn new(building: &Building, heights: Heights) -> Self {
        Self::of_grounds(building, heights, &passages(building, heights), |ground| ground.clone())
    }

    /// As it is seen from afar: without passages, and without the corners that stand out by under `tolerance` metres.
    pub fn simplified(building: &Building, heights: Heights, tolerance: f64) -> Self {
        Self::of_grounds(building, heights, &[], |ground| ground.simplified(tolerance))
    }

    fn of_grounds(
        building: &Building,
        heights: Heights,
        passages: &[Passage],
        outline: impl Fn(&Region) -> Region,
    ) -> Self {
        let mut shell = Self { heights, solids: Vec::new(), has_lost_a_roof: false };
        if building.stands() {
            for (index, part) in building.parts.iter().enumerate() {
                let mapped = building.ground_of(part);
                let [foot, eaves] = heights.of(part, building.style);
                let roofing = Roofing { roof: &part.roof, mapped, eaves, rise: part.roof.rise * heights.scale };
                let whole = outline(mapped).oriented();
                let mut bottom = foot;
                let mut cuts: Vec<&Passage> =
                    passages.iter().filter(|it| it.top > foot && it.touches(&whole)).collect();
                let solid = |ground: Region, [bottom, eaves]: [f64; 2], roof: RoofSurface, carries_more: bool| Solid {
                    part: index,
                    ground,
                    bottom,
                    eaves,
                    is_grounded: bottom == heights.foot,
                    carries_more,
                    roof,
                };
                // From the ground up, a layer ends at the top of each passage. One that is higher than the part cuts it in two.
                while let Some(top) = cuts.iter().map(|it| it.top).filter(|&top| top < eaves + 0.5).reduce(f64::min) {
                    let span = [bottom, top.min(eaves - THINNEST)];
                    if span[0] < span[1] {
                        for ground in remains(&whole, &cuts) {
                            let cap = roofs::flat(&ground, span[1]);
                            shell.solids.push(solid(ground, span, cap, true));
                        }
                    }
                    bottom = bottom.max(span[1]);
                    cuts.retain(|it| it.top > top);
                }
                for ground in remains(&whole, &cuts).into_iter().flat_map(|ground| roofing.strips(ground)) {
                    let roof = roofing.over(&ground);
                    shell.has_lost_a_roof |= roof.is_none();
                    let roof = roof.unwrap_or_else(|| roofs::flat(&ground, eaves));
                    shell.solids.push(solid(ground, [bottom, eaves], roof, false));
                }
                if let Some((sheets, last)) =
                    part.roof.sheets.as_ref().zip(shell.solids.last_mut().filter(|it| it.part == index))
                {
                    surveyed::cover(&mut last.roof, sheets, eaves, heights.scale);
                }
            }
        }
        shell
    }

    /// About the units of work that making it took.
    pub fn cost(&self) -> usize {
        self.solids.iter().map(|solid| 2000 + 600 * solid.roof.points.len()).sum()
    }
}

/// The room that a way takes out of a building.
struct Passage {
    outline: Vec<glam::DVec2>,
    /// The y up to which it is clear.
    top: f64,
}

impl Passage {
    fn touches(&self, ground: &Region) -> bool {
        borough_space::Bounds::of(&self.outline).touches(ground.bounds())
    }
}

fn passages(building: &Building, heights: Heights) -> Vec<Passage> {
    let Some(massed) = building.as_massed().filter(|_| building.style != Style::Canopy) else { return Vec::new() };
    let passage = |opening: &crate::layout::Opening| {
        let clear = f64::from((opening.top - massed.level).max(STOREY));
        let under_a_floor = f64::from(massed.floor_over(opening)).min((building.height() * heights.scale).max(clear));
        Passage {
            outline: Polyline(&[opening.from, opening.to]).outline(opening.radius),
            top: heights.level + under_a_floor,
        }
    };
    massed.openings.iter().filter(|opening| opening.from != opening.to).map(passage).collect()
}

/// The tidy polygons that passages leave of some ground.
fn remains(ground: &Region, cuts: &[&Passage]) -> Vec<Region> {
    /// Twice the area of the flattest corner that needs no tidying, in m².
    const CLEAR_CORNER: f64 = 0.5;
    let is_a_box = || {
        let [a, b, c, d] = ground.outline() else { return false };
        let corners = [[a, b, c], [b, c, d], [c, d, a], [d, a, b]];
        ground.corner_count() == 4 && corners.iter().all(|&[a, b, c]| (b - a).perp_dot(c - b) > CLEAR_CORNER)
    };
    if cuts.is_empty() && is_a_box() {
        return vec![ground.clone()];
    }
    let mut pieces = ground.without(cuts.iter().map(|cut| &cut.outline[..]));
    pieces.retain(|piece| piece.area() > SLIVER);
    pieces
}
