//! A rectangle in eight bytes.

use borough_space::{ChunkPos, Face};
use glam::IVec3;

use super::look::{Halves, Look};
use crate::blocks::layer_colour;

/// A rectangle of faces, in blocks from the section's corner.
pub(super) struct FaceRectangle {
    pub(super) plane: u32,
    pub(super) u: u32,
    pub(super) v: u32,
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) look: Look,
}

/// A rectangle of block faces, packed for a vertex shader to expand. Fields run from the lowest bit up.
///
/// | word | bits | field |
/// |---|---|---|
/// | 0 | 5, 5 | x and z of its lowest corner, in blocks from the chunk's corner |
/// | 0 | 10 | y of that corner, in half blocks |
/// | 0 | 4 | width − 1, in blocks: along z if it faces east or west, else along x |
/// | 0 | 5 | height − 1: in blocks along z if it is level, else in half blocks upward |
/// | 0 | 3 | its [`Face`] |
/// | 1 | 8 | its layer of `texture_layers` |
/// | 1 | 4 × 2 | occlusion from 0 to 3 at its corners: the lowest, along the width, along the height, the farthest |
/// | 1 | 8, 8 | its chunk's x and z modulo 256, which place it for a camera within 127 chunks |
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::NoUninit)]
#[repr(transparent)]
pub struct Quad(pub [u32; 2]);

impl Quad {
    #[inline(always)]
    pub(super) fn new(chunk: ChunkPos, section: usize, face: Face, patch: FaceRectangle) -> Self {
        let FaceRectangle { plane, u, v, width, height, look } = patch;
        let front = plane + u32::from(face.is_positive());
        let part = look.part();
        // On a wall, half faces are never more than one high.
        let bottom = 2 * v + u32::from(!part.has_lower());
        let halves = 2 * height - u32::from(part != Halves::WHOLE);
        let (x, y, z, height) = match face.axis() {
            0 => (front, bottom, u, halves),
            1 => (u, 2 * front - u32::from(!part.has_upper()), v, height),
            _ => (u, bottom, front, halves),
        };
        let y = y + 32 * section as u32;
        Self([
            x | z << 5 | y << 10 | (width - 1) << 20 | (height - 1) << 24 | (face as u32) << 29,
            look.appearance(face) | u32::from(chunk.x as u8) << 16 | u32::from(chunk.z as u8) << 24,
        ])
    }

    /// The mean colour of its texture, as sRGB.
    pub fn colour(self) -> [u8; 3] {
        layer_colour(self.layer())
    }

    pub(super) fn layer(self) -> u8 {
        self.0[1] as u8
    }

    pub(super) fn with_layer(self, layer: u8) -> Self {
        Self([self.0[0], self.0[1] & !0xff | u32::from(layer)])
    }

    /// Its facing, its lowest corner in the chunk, and its two sides, all in half blocks.
    #[inline]
    pub fn geometry(self) -> (Face, IVec3, [IVec3; 2]) {
        let field = |shift: u32, bits: u32| (self.0[0] >> shift & ((1 << bits) - 1)) as i32;
        let face = Face::ALL[field(29, 3) as usize];
        let [along, up] =
            [[IVec3::Z * 2, IVec3::Y], [IVec3::X * 2, IVec3::Z * 2], [IVec3::X * 2, IVec3::Y]][face.axis()];
        (
            face,
            IVec3::new(2 * field(0, 5), field(10, 10), 2 * field(5, 5)),
            [along * (field(20, 4) + 1), up * (field(24, 5) + 1)],
        )
    }
}
