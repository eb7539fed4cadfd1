//! Merges the faces of each plane into as few rectangles as one greedy pass finds.

use multiversion::multiversion;
use wide::i16x8;

use super::faces::ones;
use super::{GROUPS, Groups, Quad};
use crate::space::{ChunkPos, Face};
use crate::voxels::Block;

/// How much of a block's face shows: a bit for its lower half, and one for its upper.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Part(u8);

impl Part {
    pub(super) const WHOLE: Self = Self(3);

    #[inline(always)]
    pub(super) fn of(lower: bool, upper: bool) -> Self {
        Self(u8::from(lower) | u8::from(upper) << 1)
    }

    #[inline(always)]
    pub(super) fn has_lower(self) -> bool {
        self.0 & 1 != 0
    }

    #[inline(always)]
    pub(super) fn has_upper(self) -> bool {
        self.0 & 2 != 0
    }
}

/// All that two faces must share to be one quad, in the 16 bits that vector instructions compare a row at a time: the
/// part, six bits of material, and the shade. The first materials are the translucent ones.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(super) struct Look(i16);

impl Look {
    #[inline(always)]
    pub(super) fn new(block: Block, shade: u16, part: Part) -> Self {
        let shade = if block.is_opaque() { shade } else { 0 };
        Self((shade << 8 | u16::from(block.layer(Face::Up)) << 1 | u16::from(part.0)) as i16)
    }

    /// The texture layer, and above it the shade.
    #[inline(always)]
    pub(super) fn appearance(self, face: Face) -> u32 {
        u32::from(self.0 as u16) & 0xff00 | u32::from(self.0 as u8 >> 2 << 1) | u32::from(face.axis() != 1)
    }

    #[inline(always)]
    pub(super) fn part(self) -> Part {
        Part(self.0 as u8 & 3)
    }

    #[inline(always)]
    fn group(self, face: Face) -> usize {
        if self.0 as u8 >> 2 > Block::GLASS.layer(Face::Up) >> 1 { face as usize } else { GROUPS - 1 }
    }
}

const _: () = assert!(Block::LAYERS <= 128, "a `Look` has six bits for the material");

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
    /// Which words hold a face.
    filled: u64,
    /// A bit for each face, by plane, v and u: four rows to a word.
    words: [u64; 64],
    /// Meaningful only where `words` has a bit.
    looks: [[[Look; 16]; 16]; 16],
}

impl Planes {
    pub(super) fn new() -> Self {
        Self { filled: 0, words: [0; 64], looks: Default::default() }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, plane: usize, v: usize, u: usize, look: Look) {
        let (plane, v, u) = (plane % 16, v % 16, u % 16);
        self.filled |= 1 << (plane * 4 + v / 4);
        self.words[plane * 4 + v / 4] |= 1 << (v % 4 * 16 + u);
        self.looks[plane][v][u] = look;
    }

    /// Gives the looks of the row, to be filled in.
    #[inline(always)]
    pub(super) fn add_row(&mut self, plane: usize, v: usize, faces: u16) -> &mut [Look; 16] {
        let (plane, v) = (plane % 16, v % 16);
        self.filled |= 1 << (plane * 4 + v / 4);
        self.words[plane * 4 + v / 4] |= u64::from(faces) << (v % 4 * 16);
        &mut self.looks[plane][v]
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
    for word in ones(std::mem::take(&mut planes.filled)) {
        let plane = word / 4 % 16;
        let (words, looks) = (&mut planes.words.as_chunks_mut::<4>().0[plane], &planes.looks[plane]);
        while words[word % 4] != 0 {
            let bit = words[word % 4].trailing_zeros() as usize;
            let (u, v) = (bit % 16, (word * 4 + bit / 16) % 16);
            let look = looks[v][u];
            let alike = |words: &[u64; 4], v: usize| {
                let equal = |half: usize| {
                    bytemuck::cast::<_, [i16x8; 2]>(looks[v])[half].simd_eq(i16x8::splat(look.0)).to_bitmask()
                };
                (words[v / 4] >> (v % 4 * 16)) as u32 & (equal(0) | equal(1) << 8)
            };
            let width = (alike(words, v) >> u).trailing_ones();
            let span = ((1u32 << width) - 1) << u;
            // Half faces on a wall have a gap above or below, so they merge only sideways.
            let last = if AXIS != 1 && look.part() != Part::WHOLE { v + 1 } else { 16 };
            let mut end = v;
            loop {
                words[end / 4 % 4] &= !(u64::from(span) << (end % 4 * 16));
                end += 1;
                if (end == last) | (alike(words, end % 16) & span != span) {
                    break;
                }
            }
            let patch = Patch { plane: plane as u32, u: u as u32, v: v as u32, width, height: (end - v) as u32, look };
            groups[look.group(face)].push(Quad::new(chunk, section, face, patch));
        }
    }
}
