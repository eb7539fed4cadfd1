//! Merges the faces of each plane into as few rectangles as one greedy pass finds.

use multiversion::multiversion;
use wide::i16x8;

use super::faces::ones;
use super::{GROUPS, Groups, Quad};
use crate::space::{ChunkPos, Face};
use crate::voxels::Block;

/// How much of a block's face shows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Whole,
    Lower,
    Upper,
}

/// All that two faces must share to be one quad: seven bits of texture layer, eight of shade, and one for a half face.
///
/// To fit in 16 bits, which vector instructions compare a row at a time, it relies on two things. A layer's lowest bit
/// only says whether the face is upright, so it holds which half shows. And the first layers are the translucent ones.
#[derive(Clone, Copy)]
pub(super) struct Look(i16);

impl Look {
    #[inline(always)]
    pub(super) fn new(layer: u8, shade: u8, part: Part) -> Self {
        let (is_half, is_upper) = (u8::from(part != Part::Whole), u8::from(part == Part::Upper));
        Self(i16::from_le_bytes([layer & !1 | is_upper | is_half << 7, shade]))
    }

    /// The texture layer, and above it the shade.
    #[inline(always)]
    pub(super) fn appearance(self, face: Face) -> u32 {
        u32::from(self.0 as u16) & 0xff7e | u32::from(face.axis() != 1)
    }

    #[inline(always)]
    pub(super) fn part(self) -> Part {
        match (self.0 & 0x80, self.0 & 1) {
            (0, _) => Part::Whole,
            (_, 0) => Part::Lower,
            _ => Part::Upper,
        }
    }

    #[inline(always)]
    fn group(self, face: Face) -> usize {
        if self.0 as u8 & 0x7e > Block::GLASS.layer(Face::Up) { face as usize } else { GROUPS - 1 }
    }
}

const _: () = assert!(Block::LAYERS <= 128, "a `Look` has seven bits for the layer");

/// A rectangle of faces, in blocks from the section's corner.
pub(super) struct Patch {
    pub(super) plane: u32,
    pub(super) u: u32,
    pub(super) v: u32,
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) look: Look,
}

/// The faces of one facing in a section's 16 planes. Merging leaves it empty.
pub(super) struct Planes {
    /// For each plane, which rows hold a face.
    filled: [u16; 16],
    rows: [[u16; 16]; 16],
    /// Meaningful only where `rows` has a bit.
    looks: [[[i16; 16]; 16]; 16],
}

impl Planes {
    pub(super) fn new() -> Self {
        Self { filled: [0; 16], rows: Default::default(), looks: Default::default() }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, plane: usize, v: usize, u: usize, look: Look) {
        let (plane, v, u) = (plane % 16, v % 16, u % 16);
        self.filled[plane] |= 1 << v;
        self.rows[plane][v] |= 1 << u;
        self.looks[plane][v][u] = look.0;
    }
}

/// Empties `planes` into quads.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
pub(super) fn merge(planes: &mut Planes, chunk: ChunkPos, section: usize, face: Face, groups: &mut Groups) {
    match face.axis() {
        0 => merge_across::<0>(planes, chunk, section, face, groups),
        1 => merge_across::<1>(planes, chunk, section, face, groups),
        _ => merge_across::<2>(planes, chunk, section, face, groups),
    }
}

#[inline(always)]
fn merge_across<const AXIS: usize>(
    planes: &mut Planes,
    chunk: ChunkPos,
    section: usize,
    face: Face,
    groups: &mut Groups,
) {
    let face = Face::on(AXIS, face.is_positive());
    for plane in 0..16 {
        let (rows, looks) = (&mut planes.rows[plane], &planes.looks[plane]);
        for v in ones(std::mem::take(&mut planes.filled[plane]).into()).map(|v| v % 16) {
            while rows[v] != 0 {
                let u = rows[v].trailing_zeros() as usize % 16;
                let look = looks[v][u];
                let alike = |rows: &[u16; 16], v: usize| {
                    let equal = |half: usize| {
                        i16x8::from_array(looks[v].as_chunks().0[half]).simd_eq(i16x8::splat(look)).to_bitmask()
                    };
                    u32::from(rows[v]) & (equal(0) | equal(1) << 8)
                };
                let width = (alike(rows, v) >> u).trailing_ones();
                let (span, look) = (((1u32 << width) - 1) << u, Look(look));
                // Half faces on a wall have a gap above or below, so they merge only sideways.
                let last = if AXIS != 1 && look.part() != Part::Whole { v + 1 } else { 16 };
                let mut end = v + 1;
                rows[v] &= !span as u16;
                while end < last && alike(rows, end % 16) & span == span {
                    rows[end % 16] &= !span as u16;
                    end += 1;
                }
                let patch =
                    Patch { plane: plane as u32, u: u as u32, v: v as u32, width, height: (end - v) as u32, look };
                groups[look.group(face)].push(Quad::new(chunk, section, face, patch));
            }
        }
    }
}
