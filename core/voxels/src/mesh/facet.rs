//! A quadrilateral at any angle, in 44 bytes.

use std::ops::Range;

use borough_space::{ChunkPos, Face};
use borough_town::layout::Use;
use borough_town::shell::Look;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Occluder;
use crate::blocks::Block;

/// Parts of a metre that its corners count in.
const UNIT: f64 = 1024.0;
/// Turns the order around a quadrilateral into that of a strip, and back.
const STRIP: [usize; 4] = [0, 1, 3, 2];

/// A piece of smooth ground or of a fitting, seen from both sides, for a vertex shader to expand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::NoUninit)]
#[repr(C)]
pub struct Facet {
    /// In the order of a strip. Each has x and z from its chunk's corner and y from `base`, in 1,024ths of a metre,
    /// and then how much of the sky it sees, in 1,024ths. Each [`Role`] from [`Role::Leaf`] on puts other numbers in that fourth place.
    corners: [[i16; 4]; 4],
    /// Its chunk's x and z modulo 256.
    chunk: [u8; 2],
    base: u16,
    /// Of `texture_layers`. Windows have the share of a bay that they take in the upper byte.
    layer: u16,
    /// Windows have their [`Frames`] in the next four bits, and the share of a row that they take in the upper byte.
    role: u16,
    /// Its mean colour as sRGB. Windows have their [`Lighting`] after that.
    paint: [u8; 4],
}

/// What a facet is part of.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// The smooth ground.
    Ground,
    /// What closes the gap to a chunk that is drawn in blocks. It is left out between two fine ones.
    Seam,
    /// A fitting, or whatever else casts a shadow.
    Fitting,
    /// A door's leaf. Its first two corners carry the x and the z of its hinge, and the third the way that it swings.
    Leaf,
    /// Its corners carry its pixels, sixteen each.
    Letter,
    /// A lift's car. Its first three corners carry the x, the z and the y of the middle of its floor.
    Car,
    /// The outside of a shell. Its first three corners carry its normal, and the last the way to the light, as two bytes.
    Outside,
    /// The inside of a shell, with the same numbers.
    Inside,
    /// Windows with a dark room behind them. Its corners carry its [`WindowGrid`].
    Window,
    /// The same with clear glass.
    Pane,
    /// A clump of leaves, as an upright square that the renderer turns to the viewer. Its first three corners carry the way out
    /// of its crown, and the last how much of the sky it sees.
    Foliage,
}

/// When the rooms behind some windows have their lights on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lighting {
    Home,
    Work,
    Shop,
    Seldom,
}

impl Lighting {
    /// For all but a building's shop windows.
    pub(crate) fn of(purpose: Use) -> Self {
        match purpose {
            Use::Home | Use::Mixed | Use::Other => Self::Home,
            Use::Office | Use::School | Use::Clinic | Use::Works => Self::Work,
            Use::Shop => Self::Shop,
            _ => Self::Seldom,
        }
    }
}

/// Whether a piece of a shell may be left out once it is a few pixels across.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Weight {
    Structure,
    Trim,
}

/// How a window is divided.
#[derive(Clone, Copy, PartialEq)]
pub enum Frames {
    /// White, with a mullion and a transom.
    Casement,
    /// Slim and dark.
    Plain,
    /// A pointed arch.
    Lancet,
}

/// Where windows lie on an upright rectangle.
#[derive(Clone, Copy)]
pub(super) struct WindowGrid {
    /// The bays at its two sides and the rows at its bottom and its top. A window begins at each whole number.
    pub(super) across: [f64; 2],
    pub(super) up: [f64; 2],
    /// The shares of a bay and of a row that a window takes.
    pub(super) shares: [f64; 2],
    pub(super) frames: Frames,
    pub(super) lighting: Lighting,
}

impl Facet {
    /// Its corners in order around it, in metres from its chunk's corner.
    pub fn corners(self) -> [DVec3; 4] {
        let point = |[x, y, z, _]: [i16; 4]| DVec3::new(x.into(), y.into(), z.into()) / UNIT;
        STRIP.map(|index| point(self.corners[index]) + DVec3::Y * f64::from(self.base))
    }

    /// Whole metres that hold it.
    pub(super) fn heights(self) -> Range<i32> {
        let [a, b, c, d] =
            self.corners.map(|corner| i32::from(self.base) + i32::from(corner[1]).div_euclid(UNIT as i32));
        a.min(b).min(c.min(d))..a.max(b).max(c.max(d)) + 1
    }

    /// Its layer of `texture_layers`.
    pub fn layer(self) -> u8 {
        self.layer as u8
    }

    /// Its mean colour, as sRGB.
    pub fn colour(self) -> [u8; 3] {
        let [red, green, blue, _] = self.paint;
        [red, green, blue]
    }
}

/// The lists that a chunk's facets lie in: seams, the rest of what casts no shadow, what does by its size, interiors,
/// clear glass and foliage.
const SEAMS: usize = 0;
const PLAIN: usize = 1;
const LARGEST: usize = 2;
const INDOORS: usize = LARGEST + SIZES;
const GLASS: usize = INDOORS + 1;
const FOLIAGE: usize = GLASS + 1;
/// The largest have 2 m² or more, and each size after them half the area of the last.
const SIZES: usize = 9;

/// Of the lists of what casts a shadow, the one for an area in m².
fn list_for(area: f32) -> usize {
    let doublings = ((area * (1 << (SIZES - 3)) as f32) as u32).checked_ilog2().map_or(0, |log| log as usize + 1);
    INDOORS - 1 - doublings.min(SIZES - 1)
}

/// Those of one chunk, while they are made.
pub(super) struct Facets {
    chunk: ChunkPos,
    lists: [Vec<Facet>; FOLIAGE + 1],
    /// The y of each block that has any of the interiors', and where its own begin among them.
    storeys: Vec<(i32, u32)>,
    is_indoors: bool,
    /// The materials that have a colour of their own for now, out of doors.
    pub(super) paints: [Option<(Block, [u8; 3])>; 2],
    /// The walls among them that hide what lies behind.
    pub(super) occluders: Vec<Occluder>,
}

impl Facets {
    pub(super) fn new(chunk: ChunkPos) -> Self {
        Self {
            chunk,
            lists: Default::default(),
            storeys: Vec::new(),
            is_indoors: false,
            paints: [None; 2],
            occluders: Vec::new(),
        }
    }

    /// The walls and roofs that are added from now on have the colours of a house.
    pub(super) fn paint_as(&mut self, look: Look) {
        self.paints = [Some((look.wall.into(), look.wall_colour)), Some((look.roof.into(), look.roof_colour))];
    }

    /// All that `add` adds belongs to an interior, at a y that is no lower than the last.
    pub(super) fn indoors(&mut self, y: i32, add: impl FnOnce(&mut Self)) {
        if self.storeys.last().is_none_or(|&(last, _)| last != y) {
            self.storeys.push((y, self.lists[INDOORS].len() as u32));
        }
        self.is_indoors = true;
        add(self);
        self.is_indoors = false;
    }

    pub(super) fn len(&self) -> usize {
        self.lists.iter().map(Vec::len).sum()
    }

    /// With its corners in order around it, in metres from the chunk's corner.
    pub(super) fn add(&mut self, role: Role, corners: [DVec3; 4], openness: [f64; 4], material: Block) {
        self.pack(role, corners, STRIP.map(|index| (openness[index] * UNIT) as i16), material);
    }

    pub(super) fn add_leaf(&mut self, corners: [DVec3; 4], hinge: DVec2, is_mirrored: bool, material: Block) {
        self.pack(
            Role::Leaf,
            corners,
            [hinge.x, hinge.y, if is_mirrored { -1.0 } else { 1.0 }, 0.0].map(|it| (it * UNIT) as i16),
            material,
        );
    }

    /// `to_light` is a level unit vector toward blocks that hold light, if those in front of it may not.
    pub(super) fn add_shell(
        &mut self,
        role: Role,
        corners: [DVec3; 4],
        normal: DVec3,
        to_light: DVec2,
        material: Block,
        weight: Weight,
    ) {
        let [x, y, z] = (normal * 16.0 * UNIT).as_i16vec3().to_array();
        let to_light = i16::from_le_bytes(to_light.to_array().map(|it| (it * 127.0) as i8 as u8));
        let (facet, list) = self.packed(role, corners, [x, y, z, to_light], material);
        self.lists[if weight == Weight::Structure { LARGEST } else { list }].push(facet);
    }

    /// Its corners begin at the lower left as seen from inside, and go along the bottom.
    pub(super) fn add_windows(
        &mut self,
        role: Role,
        corners: [DVec3; 4],
        grid: WindowGrid,
        wall: Block,
        weight: Weight,
    ) {
        let [[left, right], [bottom, top]] =
            [grid.across, grid.up].map(|ends| ends.map(|it| ((it - ends[0].floor()) * UNIT) as i16));
        let (mut facet, list) = self.packed(role, corners, [left, right, bottom, top], wall);
        let [wide, high] = grid.shares.map(|share| u16::from((share * 255.0).ceil() as u8) << 8);
        facet.layer |= wide;
        facet.paint[3] = grid.lighting as u8;
        facet.role |= (grid.frames as u16) << 4 | high;
        self.lists[if weight == Weight::Structure && role != Role::Pane { LARGEST } else { list }].push(facet);
    }

    /// `outward` is a unit vector, and `openness` runs from 0 to 1.
    pub(super) fn add_foliage(&mut self, middle: DVec3, radius: f64, outward: DVec3, openness: f64, leaves: Block) {
        let corners =
            [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[x, y]| middle + DVec3::new(x, y, 0.0) * radius);
        self.pack(Role::Foliage, corners, (outward.extend(openness) * UNIT).as_i16vec4().to_array(), leaves);
    }

    pub(super) fn add_car(&mut self, corners: [DVec3; 4], floor: DVec3, material: Block) {
        let extras = [floor.x, floor.z, floor.y - corners[0].y.floor(), 0.0];
        self.pack(Role::Car, corners, extras.map(|it| (it * UNIT) as i16), material);
    }

    /// Its first corner is the upper left one, and the next the upper right.
    pub(super) fn add_letter(&mut self, corners: [DVec3; 4], pixels: u64, board: Block) {
        self.pack(Role::Letter, corners, [0, 16, 32, 48].map(|shift| (pixels >> shift) as i16), board);
    }

    pub(super) fn finish(mut self) -> (Vec<Facet>, FacetGroups) {
        let mut end = 0;
        let ends = self.lists.each_ref().map(|list| {
            end += list.len() as u32;
            end
        });
        for (_, start) in &mut self.storeys {
            *start += ends[INDOORS - 1];
        }
        (self.lists.concat(), FacetGroups { ends, storeys: self.storeys })
    }

    fn pack(&mut self, role: Role, corners: [DVec3; 4], extras: [i16; 4], material: Block) {
        let (facet, list) = self.packed(role, corners, extras, material);
        self.lists[list].push(facet);
    }

    /// With the list that suits it.
    fn packed(&self, role: Role, corners: [DVec3; 4], extras: [i16; 4], material: Block) -> (Facet, usize) {
        let base = corners[0].y as u16;
        let normal = (corners[2] - corners[0]).cross(corners[3] - corners[1]).abs();
        let face = if normal.y > normal.xz().max_element() { Face::Up } else { Face::North };
        // Rounding by a cast, which is far quicker than `round`, needs positive numbers.
        let packed = |index: usize| {
            let corner = (corners[STRIP[index]] - DVec3::Y * f64::from(base)) * UNIT + 32_768.5;
            (corner.as_ivec3() - 32_768).as_i16vec3().extend(extras[index]).to_array()
        };
        let list = match role {
            _ if self.is_indoors => INDOORS,
            Role::Seam => SEAMS,
            Role::Pane => GLASS,
            Role::Foliage => FOLIAGE,
            Role::Ground | Role::Letter => PLAIN,
            // A lamp shines farther than its size says.
            _ if material == Block::LAMP => LARGEST,
            _ => list_for(normal.as_vec3().length() / 2.0),
        };
        let is_painted = matches!(role, Role::Outside | Role::Window | Role::Pane | Role::Fitting);
        let paint = self.paints.into_iter().flatten().find(|(painted, _)| is_painted && *painted == material);
        let [red, green, blue] = paint.map_or_else(|| material.mean_colour(face), |(_, colour)| colour);
        let facet = Facet {
            paint: [red, green, blue, 0],
            corners: [0, 1, 2, 3].map(packed),
            chunk: [self.chunk.x as u8, self.chunk.z as u8],
            base,
            layer: material.layer(face).into(),
            role: role as u16,
        };
        (facet, list)
    }
}

/// Where the groups of a mesh's facets lie.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FacetGroups {
    ends: [u32; FOLIAGE + 1],
    /// Each y that has an interior's fittings, and where those begin.
    storeys: Vec<(i32, u32)>,
}

impl FacetGroups {
    /// Those that only a neighbour which is drawn in blocks needs.
    pub fn seams(&self) -> Range<u32> {
        0..self.ends[SEAMS]
    }

    /// The ground, and the fittings and trim that are as large as a square of about this many metres, or larger.
    pub fn outdoors(&self, least: f32) -> Range<u32> {
        self.ends[SEAMS]..self.casters(least).end
    }

    /// Those of them that cast shadows.
    pub fn casters(&self, least: f32) -> Range<u32> {
        self.ends[PLAIN]..self.ends[list_for(least * least)]
    }

    /// The clear panes of smooth walls.
    pub fn glass(&self) -> Range<u32> {
        self.ends[INDOORS]..self.ends[GLASS]
    }

    /// The leaves of trees and bushes.
    pub fn foliage(&self) -> Range<u32> {
        self.ends[GLASS]..self.ends[FOLIAGE]
    }

    /// Those of the interiors' fittings that stand between two heights.
    pub fn indoors(&self, heights: Range<i32>) -> Range<u32> {
        let start =
            |y: i32| self.storeys.iter().find(|storey| storey.0 >= y).map_or(self.ends[INDOORS], |storey| storey.1);
        start(heights.start)..start(heights.end)
    }
}
