//! Merges the faces of each plane into as few rectangles as one greedy pass finds.

use super::GROUPS;
use crate::space::Face;

/// How much of a block's face shows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Whole,
    Lower,
    Upper,
}

/// All that two faces must share to be one quad.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Look(u32);

impl Look {
    #[inline]
    pub(super) fn new(layer: u8, shade: u8, part: Part, is_opaque: bool) -> Self {
        Self(u32::from_le_bytes([layer, shade, part as u8, is_opaque.into()]))
    }

    /// The texture layer, and above it the shade.
    pub(super) fn appearance(self) -> u32 {
        self.0 & 0xffff
    }

    pub(super) fn part(self) -> Part {
        [Part::Whole, Part::Lower, Part::Upper][(self.0 >> 16 & 3) as usize]
    }
}

/// A rectangle of faces, in blocks from the section's corner.
pub(super) struct Patch {
    pub(super) plane: u32,
    pub(super) u: u32,
    pub(super) v: u32,
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) look: Look,
}

impl Patch {
    pub(super) fn group(&self, face: Face) -> usize {
        if self.look.0 >> 24 == 1 { face as usize } else { GROUPS - 1 }
    }
}

/// The faces of one facing in a section's 16 planes. Merging leaves it empty.
pub(super) struct Planes {
    /// For each plane, which rows hold a face.
    filled: [u16; 16],
    rows: [[u16; 16]; 16],
    /// Meaningful only where `rows` has a bit.
    looks: [[[Look; 16]; 16]; 16],
}

impl Planes {
    pub(super) fn new() -> Self {
        Self { filled: [0; 16], rows: Default::default(), looks: Default::default() }
    }

    #[inline]
    pub(super) fn add(&mut self, plane: usize, v: usize, u: usize, look: Look) {
        let (plane, v, u) = (plane % 16, v % 16, u % 16);
        self.filled[plane] |= 1 << v;
        self.rows[plane][v] |= 1 << u;
        self.looks[plane][v][u] = look;
    }

    pub(super) fn merge(&mut self, face: Face, mut emit: impl FnMut(Patch)) {
        for plane in 0..16 {
            let (rows, looks) = (&mut self.rows[plane], &self.looks[plane]);
            let mut filled = std::mem::take(&mut self.filled[plane]);
            while filled != 0 {
                let v = filled.trailing_zeros() as usize % 16;
                filled &= filled - 1;
                while rows[v] != 0 {
                    let u = rows[v].trailing_zeros() as usize;
                    let (look, run) = (looks[v][u], (rows[v] >> u).trailing_ones() as usize);
                    let width = looks[v][u..u + run].iter().take_while(|&&other| other == look).count();
                    let span = (((1u32 << width) - 1) << u) as u16;
                    let continues = |row: &usize| {
                        rows[*row] & span == span && looks[*row][u..u + width].iter().all(|&other| other == look)
                    };
                    // Half faces on a wall have a gap above or below, so they merge only sideways.
                    let last = if face.axis() != 1 && look.part() != Part::Whole { v + 1 } else { 16 };
                    let height = 1 + (v + 1..last).take_while(continues).count();
                    for row in &mut rows[v..v + height] {
                        *row &= !span;
                    }
                    let [plane, u, v, width, height] = [plane, u, v, width, height].map(|size| size as u32);
                    emit(Patch { plane, u, v, width, height, look });
                }
            }
        }
    }
}
