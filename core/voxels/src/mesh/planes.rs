//! The faces of one facing in a section's 16 planes. A plane's rows are counted by v, and the faces of a row by u.

use wide::i16x16;

use super::look::Look;

/// A bit for each u, by v and plane.
pub(super) type Bits = [[u16; 16]; 16];

/// Merging leaves it empty.
pub(super) struct Planes {
    pub(super) faces: Bits,
    /// By v, plane and u, with a spare v. Meaningful only where there is a face.
    pub(super) looks: [Look; 17 * 256],
}

impl Default for Planes {
    fn default() -> Self {
        Self { faces: Bits::default(), looks: [Look::default(); _] }
    }
}

impl Planes {
    #[inline(always)]
    pub(super) fn add(&mut self, plane: usize, v: usize, u: usize, look: Look) {
        self.add_row(plane, v, 1 << (u % 16))[u % 16] = look;
    }

    /// Gives the looks of the row, to be filled in.
    #[inline(always)]
    pub(super) fn add_row(&mut self, plane: usize, v: usize, faces: u16) -> &mut [Look; 16] {
        let plane = plane % 16;
        let v = v % 16;
        self.faces[v][plane] |= faces;
        &mut self.looks.as_chunks_mut().0[v * 16 + plane]
    }

    /// Which faces of a row look like the one at the next u, and which like the one at the next v. Half faces on a wall
    /// have a gap above or below, so they are alike only sideways.
    #[inline(always)]
    pub(super) fn alike(&self, plane: usize, v: usize, is_wall: bool) -> (u16, u16) {
        let looks = &self.looks[v * 256 + plane * 16..][..256 + 16];
        let [own, beside, above]: [i16x16; 3] =
            [0, 1, 256].map(|step| bytemuck::pod_read_unaligned(bytemuck::cast_slice(&looks[step..][..16])));
        let needed = i16x16::splat(if is_wall { Look::WHOLE } else { 0 });
        (own.simd_eq(beside).to_bitmask() as u16, (own & above).simd_eq(own | above | needed).to_bitmask() as u16)
    }
}
