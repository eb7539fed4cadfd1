//! A quadrilateral at any angle, in forty bytes.

use std::ops::Range;

use glam::{DVec3, Vec3Swizzles};

use crate::space::{ChunkPos, Face};
use crate::voxels::Block;

/// Parts of a metre that its corners count in.
const UNIT: f64 = 1024.0;

/// A piece of smooth ground or of a fitting, seen from both sides, for a vertex shader to expand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::NoUninit)]
#[repr(C)]
pub struct Facet {
    /// In the order of a strip. Each has x and z from its chunk's corner and y from `base`, in 1,024ths of a metre,
    /// and then how much of the sky it sees, in 1,024ths.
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
}

impl Facet {
    /// Its corners in order around it, in metres from its chunk's corner.
    pub fn corners(self) -> [DVec3; 4] {
        let point = |[x, y, z, _]: [i16; 4]| DVec3::new(x.into(), y.into(), z.into()) / UNIT;
        [0, 1, 3, 2].map(|index| point(self.corners[index]) + DVec3::Y * f64::from(self.base))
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
    /// Those that cast no shadow, and those that do.
    pub(super) lists: [Vec<Facet>; 2],
}

impl Facets {
    pub(super) fn new(chunk: ChunkPos) -> Self {
        Self { chunk, lists: Default::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.lists.iter().map(Vec::len).sum()
    }

    /// With its corners in order around it, in metres from the chunk's corner.
    pub(super) fn add(&mut self, role: Role, corners: [DVec3; 4], openness: [f64; 4], material: Block) {
        let (base, normal) = (corners[0].y as u16, (corners[2] - corners[0]).cross(corners[3] - corners[1]).abs());
        let face = if normal.y > normal.xz().max_element() { Face::Up } else { Face::North };
        let packed = |index: usize| {
            ((corners[index] - DVec3::Y * f64::from(base)).extend(openness[index]) * UNIT)
                .round()
                .as_i16vec4()
                .to_array()
        };
        self.lists[usize::from(role == Role::Fitting)].push(Facet {
            corners: [0, 1, 3, 2].map(packed),
            chunk: [self.chunk.x as u8, self.chunk.z as u8],
            base,
            layer: material.layer(face).into(),
            role: role as u16,
        });
    }
}
