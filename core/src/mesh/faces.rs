//! Finds the faces that can be seen, and how shaded their corners are.

use multiversion::multiversion;
use wide::i32x4;

use super::greedy::{Look, Part, Planes};
use super::masks::{Masks, Rows};
use crate::space::Face;
use crate::voxels::Chunk;

/// The bits of a row that belong to the section itself.
const OWN: u32 = 0xffff << 1;

/// Adds a section's visible faces of one facing to `planes`, and counts them.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
pub(super) fn find(masks: &Masks, chunk: &Chunk, section: usize, face: Face, planes: &mut Planes) -> usize {
    // Each facing gets its own copy of the loop, with every choice in it made at compile time.
    match face {
        Face::West => find_facing::<0>(masks, chunk, section, planes),
        Face::East => find_facing::<1>(masks, chunk, section, planes),
        Face::Down => find_facing::<2>(masks, chunk, section, planes),
        Face::Up => find_facing::<3>(masks, chunk, section, planes),
        Face::North => find_facing::<4>(masks, chunk, section, planes),
        Face::South => find_facing::<5>(masks, chunk, section, planes),
    }
}

#[inline(always)]
fn find_facing<const FACE: usize>(masks: &Masks, chunk: &Chunk, section: usize, planes: &mut Planes) -> usize {
    let (face, mut count) = (Face::ALL[FACE], 0);
    for y in masks.filled.start.max(1)..masks.filled.end.min(17) {
        let (lower, upper) = visible(masks, face, y);
        let layer = chunk.layer(section * 16 + y - 1);
        for z in ones((0..16).fold(0, |rows, z| rows | u32::from(lower[z] | upper[z] != 0) << z)).map(|z| z % 16) {
            let (blocks, lower, upper) = (layer.row(z), lower[z], upper[z]);
            let mut add = |part: Part, bits: u32| {
                let shades = Shades::of_row(masks, face, y, z + 1, part);
                for x in ones(bits) {
                    let block = blocks[(x - 1) % 16];
                    let shade = if block.is_opaque() { shades.at(x) } else { 0 };
                    let [plane, v, u] = [[x - 1, y - 1, z], [y - 1, z, x - 1], [z, y - 1, x - 1]][face.axis()];
                    planes.add(plane, v, u, Look::new(block.layer(face), shade, part));
                    count += 1;
                }
            };
            if lower & upper != 0 {
                add(Part::Whole, lower & upper);
            }
            if lower != upper {
                add(Part::Lower, lower & !upper);
                add(Part::Upper, upper & !lower);
            }
        }
    }
    count
}

/// The places of the bits that are set, from the lowest.
#[inline(always)]
pub(super) fn ones(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}

/// Whose lower and whose upper halves show in one layer. The top of a slab counts as a lower half, and other level faces
/// as both.
#[inline(always)]
fn visible(masks: &Masks, face: Face, y: usize) -> ([u32; 16], [u32; 16]) {
    let normal = face.normal();
    let layer = |y: usize| [&masks.halves[2 * y], &masks.halves[2 * y + 1], &masks.glass[y], &masks.water[y]];
    let (own, other) = (layer(y), layer(y.wrapping_add_signed(normal.y as isize)));
    let (mut lower, mut upper) = ([0; 16], [0; 16]);
    for z in 0..16 {
        // The row that these faces look at, lined up with theirs.
        let beyond = |rows: &Rows| rows[(z as i32 + 1 + normal.z) as usize] << 1 >> (1 + normal.x);
        let (low, high, glass, water) = (own[0][z + 1], own[1][z + 1], own[2][z + 1], own[3][z + 1]);
        // Glass hides glass, and both it and water hide water.
        let clear = (glass | water & !beyond(other[3])) & !beyond(other[2]);
        let shown = match face {
            Face::Up => ((high | clear) & !beyond(other[0]) | low & !high, (high | clear) & !beyond(other[0])),
            Face::Down => ((low | clear) & !beyond(other[1]), (low | clear) & !beyond(other[1])),
            _ => ((low | clear) & !beyond(other[0]), (high | clear) & !beyond(other[1])),
        };
        (lower[z], upper[z]) = (shown.0 & OWN, shown.1 & OWN);
    }
    (lower, upper)
}

/// For each corner of each face in a row, how many of the three half blocks that touch it in front of the face are
/// opaque. A lane is a corner, in the order of a [`Quad`](super::Quad)'s, and the two vectors hold the count's two bits.
struct Shades([i32x4; 2]);

impl Shades {
    #[inline(always)]
    fn of_row(masks: &Masks, face: Face, y: usize, z: usize, part: Part) -> Self {
        let (half, ahead) = (|height: usize, z: usize| masks.halves[height][z], usize::from(face.is_positive()) * 2);
        // What lies at some place along the face's height: before its width, in line with it, and after it.
        let strip = |v: usize| {
            let row = match face.axis() {
                0 => return [z - 1, z, z + 1].map(|z| half(v, z) << 1 >> ahead),
                1 if face.is_positive() => half(2 * y + if part == Part::Lower { 1 } else { 2 }, v),
                1 => half(2 * y - 1, v),
                _ => half(v, z + ahead - 1),
            };
            [row << 1, row, row >> 1]
        };
        let (first, last) = match (face.axis(), part) {
            (1, _) => (z, z),
            (_, Part::Lower) => (2 * y, 2 * y),
            (_, Part::Upper) => (2 * y + 1, 2 * y + 1),
            (_, Part::Whole) => (2 * y, 2 * y + 1),
        };
        let (below, low, high, above) = (strip(first - 1), strip(first), strip(last), strip(last + 1));
        let lanes = |a: u32, b: u32, c: u32, d: u32| i32x4::from_array([a as i32, b as i32, c as i32, d as i32]);
        let beside = lanes(low[0], low[2], high[0], high[2]);
        let past = lanes(below[1], below[1], above[1], above[1]);
        let diagonal = lanes(below[0], below[2], above[0], above[2]);
        // Two sides close a corner, whatever lies diagonally.
        let (both, one) = (beside & past, beside ^ past);
        Self([both | one ^ diagonal, both | one & diagonal])
    }

    /// Two bits for each corner.
    #[inline(always)]
    fn at(&self, x: usize) -> u8 {
        const SPREAD: [u8; 16] = [0, 1, 4, 5, 16, 17, 20, 21, 64, 65, 68, 69, 80, 81, 84, 85];
        let bit = |index: usize| SPREAD[(self.0[index] << (31 - x as u32)).to_bitmask() as usize % 16];
        bit(0) | bit(1) << 1
    }
}
