//! A building's shell as the few faces that show from afar.

use borough_space::{Convex, Face, Segment};
use borough_town::city::Generator;
use borough_town::layout::{Building, Part};
use borough_town::shell::{Heights, Look, Shell, Solid};
use glam::{DVec2, DVec3, I16Vec2, Vec3Swizzles};

use super::{TilePos, height_units};
use crate::blocks::Block;
use crate::mesh::Lighting;

/// How far below the ground floor a wall starts at least, in metres, so that it meets even the coarsest ground.
const FOOTING: f64 = 9.0;
/// The metres above its ground floor from which a part counts as a tower.
const TOWER: f64 = 30.0;
/// The parts of a metre in which a sketch keeps a building's corners.
const UNIT: f64 = 32.0;

/// A wall or a plane of a roof, packed for a vertex shader to expand.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::NoUninit)]
#[repr(C)]
pub struct FarFace {
    /// As (x, z) from its tile's corner, in 8,192ths of the tile's side, anticlockwise from outside. A wall starts at its foot.
    pub corners: [[i16; 2]; 4],
    /// Of each corner, in [`Tile::HEIGHT_UNIT`](super::Tile::HEIGHT_UNIT)s.
    pub heights: [u16; 4],
    /// As sRGB, and then the eighths of a metre from one row of windows to the next.
    pub colour: [u8; 4],
    /// The bays of a wall; the 255ths of a bay and of a row that a window takes; and the sixteenths of a metre over the top row.
    pub windows: [u8; 4],
    /// The [`Lighting`] of its windows, as a number.
    pub lighting: u32,
}

/// One building. The corners of its faces count from its middle in [`UNIT`]s.
pub(super) struct FarBuilding {
    pub(super) middle: DVec2,
    /// In metres above its ground floor.
    pub(super) top: f64,
    lighting: Lighting,
    /// Each with its area in m², and with its material if it is a roof.
    faces: Vec<(FarFace, f32, Option<Block>)>,
}

/// What the far view of some buildings depends on.
#[derive(Clone, Copy)]
pub(super) struct Outlining {
    /// Corners that stand out by fewer metres are left out.
    tolerance: f64,
    /// The metres by which the blocks of a roof lie above its true shape, if it is those that are seen from nearby.
    lift: f64,
}

impl Outlining {
    /// A sketch serves tiles of every size, and so takes the least tolerance.
    pub(super) fn new(generator: &Generator, tolerance: f64) -> Self {
        Self { tolerance: tolerance.max(0.6), lift: if generator.scenario.has_smooth_walls() { 0.0 } else { 1.0 } }
    }

    /// A house of blocks has only their colours.
    fn look_of(self, building: &Building, part: &Part) -> Look {
        let mut look = Look::of(building, part);
        if self.lift > 0.0 {
            look.wall_colour = Block::of(look.wall).mean_colour(Face::North);
            look.roof_colour = Block::of(look.roof).mean_colour(Face::Up);
        }
        look
    }
}

impl FarBuilding {
    /// With the units of work that it took. `is_covered` says whether a neighbour hides a wall up to a y.
    pub(super) fn of(
        building: &Building,
        lighting: Lighting,
        outlining: Outlining,
        is_covered: impl Fn(Segment, f64) -> bool,
    ) -> (Self, usize) {
        let shell = Shell::simplified(building, Heights::as_built(building), outlining.tolerance);
        let mut far =
            Self { middle: building.bounds().centre().round(), top: building.top(), lighting, faces: Vec::new() };
        for solid in &shell.solids {
            let part = &building.parts[solid.part];
            let level = shell.heights.level;
            let look = outlining.look_of(building, part);
            let first = far.faces.len();
            for side in solid.ground.sides().filter(|&side| !is_covered(side, solid.eaves)) {
                let is_blind =
                    building.as_massed().is_some_and(|it| it.party_walls.iter().any(|line| line.holds(side)));
                far.add_wall(solid, side, look, !is_blind, level, outlining.lift);
            }
            for face in solid.roof.faces.iter().filter(|face| !face.is_an_underside()) {
                let (colour, roof) =
                    if face.is_gable() { (look.wall_colour, None) } else { (look.roof_colour, Some(look.roof.into())) };
                for corners in solid.roof.quads(face) {
                    far.add(corners.map(|it| it + DVec3::Y * outlining.lift), colour, roof, [0; 5]);
                }
            }

            // A tower keeps its height for as long as it shows, however small its upper parts are.
            if solid.eaves - level > TOWER {
                for (_, area, _) in &mut far.faces[first..] {
                    *area = f32::MAX;
                }
            }
        }
        far.faces.shrink_to_fit();
        (far, shell.cost())
    }

    fn add_wall(&mut self, solid: &Solid, side: Segment, look: Look, has_windows: bool, level: f64, lift: f64) {
        let bottom = if solid.is_grounded { solid.bottom.min(level - FOOTING) } else { solid.bottom };
        let top = solid.eaves + lift;
        let corners = [(side.from, bottom), (side.from, top), (side.to, top), (side.to, bottom)]
            .map(|(at, y)| at.extend(y).xzy());
        let glazing = look.windows(side.length(), solid.bottom.max(level)..solid.eaves, level).filter(|_| has_windows);
        let windows = glazing.map_or([0.0; 5], |it| {
            let [across, up] = [0, 1].map(|axis| 255.0 * it.size[axis] / it.pitch[axis]);
            [8.0 * it.pitch[1], side.length() / it.pitch[0], across, up, 16.0 * (top - it.patch.ys.end)]
        });
        self.add(corners, look.wall_colour, None, windows.map(|it| it.round() as u8));
    }

    fn add(
        &mut self,
        corners: [DVec3; 4],
        [red, green, blue]: [u8; 3],
        roof: Option<Block>,
        [rows, windows @ ..]: [u8; 5],
    ) {
        let face = FarFace {
            corners: corners.map(|it| ((it.xz() - self.middle) * UNIT).round().as_i16vec2().to_array()),
            heights: corners.map(|it| height_units(it.y as f32)),
            colour: [red, green, blue, rows],
            windows,
            lighting: self.lighting as u32,
        };
        self.faces.push((face, ((corners[2] - corners[0]).cross(corners[3] - corners[1]).length() / 2.0) as f32, roof));
    }

    /// Its faces of at least so many m², as they lie on a tile.
    pub(super) fn faces_on(&self, tile: TilePos, least_area: f32) -> impl Iterator<Item = FarFace> {
        let placed = move |corner: [i16; 2]| tile.place(self.in_the_world(corner));
        self.faces
            .iter()
            .filter(move |(_, area, _)| *area >= least_area)
            .map(move |(face, ..)| FarFace { corners: face.corners.map(placed), ..*face })
    }

    /// The ground under each face of its roofs, and what that is made of.
    pub(super) fn roofs(&self) -> impl Iterator<Item = (Convex, Block)> {
        self.faces.iter().filter_map(|(face, _, material)| {
            let mut corners: Vec<DVec2> = face.corners.iter().rev().map(|&corner| self.in_the_world(corner)).collect();
            corners.dedup();
            material.filter(|_| corners.len() > 2).map(|material| (Convex::new(corners), material))
        })
    }

    fn in_the_world(&self, corner: [i16; 2]) -> DVec2 {
        self.middle + I16Vec2::from(corner).as_dvec2() / UNIT
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.faces[..])
    }
}
