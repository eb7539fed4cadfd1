//! A quadrilateral at any angle, in forty bytes.

use std::ops::Range;

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::space::{ChunkPos, Face};
use crate::voxels::Block;

/// Parts of a metre that its corners count in.
const UNIT: f64 = 1024.0;
/// Turns the order around a quadrilateral into that of a strip, and back.
const STRIP: [usize; 4] = [0, 1, 3, 2];

/// A piece of smooth ground or of a fitting, seen from both sides, for a vertex shader to expand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::NoUninit)]
#[repr(C)]
pub struct Facet {
    /// In the order of a strip. Each has x and z from its chunk's corner and y from `base`, in 1,024ths of a metre,
    /// and then how much of the sky it sees, in 1,024ths. Those four numbers mean something else for three [`Role`]s.
    corners: [[i16; 4]; 4],
    /// Its chunk's x and z modulo 256.
    chunk: [u8; 2],
    base: u16,
    /// Of [`texture_layers`](crate::texture_layers).
    layer: u16,
    role: u16,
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
    /// A door's leaf. Its first two corners carry the x and the z of its hinge.
    Leaf,
    /// Its corners carry its pixels, sixteen each.
    Letter,
    /// A lift's car. Its first three corners carry the x, the z and the y of the middle of its floor.
    Car,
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

    /// Its layer of [`texture_layers`](crate::texture_layers).
    pub fn layer(self) -> u8 {
        self.layer as u8
    }
}

/// Those of one chunk, while they are made.
pub(super) struct Facets {
    chunk: ChunkPos,
    /// Those that cast no shadow, those that do, and those of interiors.
    lists: [Vec<Facet>; 3],
    /// The y of each block that has any of the last, and where its own begin among them.
    storeys: Vec<(i32, u32)>,
    is_indoors: bool,
}

impl Facets {
    pub(super) fn new(chunk: ChunkPos) -> Self {
        Self { chunk, lists: Default::default(), storeys: Vec::new(), is_indoors: false }
    }

    /// All that `add` adds belongs to an interior, at a y that is no lower than the last.
    pub(super) fn indoors(&mut self, y: i32, add: impl FnOnce(&mut Self)) {
        if self.storeys.last().is_none_or(|&(last, _)| last != y) {
            self.storeys.push((y, self.lists[2].len() as u32));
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

    pub(super) fn add_leaf(&mut self, corners: [DVec3; 4], hinge: DVec2, material: Block) {
        self.pack(Role::Leaf, corners, [hinge.x, hinge.y, 0.0, 0.0].map(|it| (it * UNIT) as i16), material);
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
        let [plain, casters, _] = self.lists.each_ref().map(|list| list.len() as u32);
        self.storeys.iter_mut().for_each(|(_, start)| *start += plain + casters);
        (
            self.lists.concat(),
            FacetGroups { casters: plain..plain + casters, end: self.len() as u32, storeys: self.storeys },
        )
    }

    fn pack(&mut self, role: Role, corners: [DVec3; 4], extras: [i16; 4], material: Block) {
        let (base, normal) = (corners[0].y as u16, (corners[2] - corners[0]).cross(corners[3] - corners[1]).abs());
        let face = if normal.y > normal.xz().max_element() { Face::Up } else { Face::North };
        // Rounding by a cast, which is far quicker than `round`, needs positive numbers.
        let packed = |index: usize| {
            let corner = (corners[STRIP[index]] - DVec3::Y * f64::from(base)) * UNIT + 32_768.5;
            (corner.as_ivec3() - 32_768).as_i16vec3().extend(extras[index]).to_array()
        };
        let list =
            if self.is_indoors { 2 } else { usize::from(matches!(role, Role::Fitting | Role::Leaf | Role::Car)) };
        self.lists[list].push(Facet {
            corners: [0, 1, 2, 3].map(packed),
            chunk: [self.chunk.x as u8, self.chunk.z as u8],
            base,
            layer: material.layer(face).into(),
            role: role as u16,
        });
    }
}

/// Where the groups of a mesh's facets lie: first those that cast no shadow, then those that do, then interiors.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FacetGroups {
    /// Those that cast shadows.
    pub casters: Range<u32>,
    /// Each y that has an interior's fittings, and where those begin.
    storeys: Vec<(i32, u32)>,
    end: u32,
}

impl FacetGroups {
    /// Those of the interiors' fittings that stand between two heights.
    pub fn indoors(&self, heights: Range<i32>) -> Range<u32> {
        let start = |y: i32| self.storeys.iter().find(|storey| storey.0 >= y).map_or(self.end, |storey| storey.1);
        start(heights.start)..start(heights.end)
    }
}
