//! Ambient occlusion. A corner of a face counts the opaque ones among the three half blocks that touch it in front of the
//! face, and two sides close it whatever lies diagonally. A shade is two bits for each corner, in a `Quad`'s order.

use borough_space::Face;
use wide::u32x4;

use super::look::Halves;
use super::masks::{Masks, Rows};

/// The two bits of the count, for as many corners as the words have bits.
#[inline(always)]
const fn count(beside: u32, past: u32, diagonal: u32) -> [u32; 2] {
    let both = beside & past;
    let one = beside ^ past;
    [both | one ^ diagonal, both | one & diagonal]
}

/// The two corners of an edge, by the three half blocks in front of the face along it, and then the three beyond it.
const EDGES: [u8; 64] = {
    let mut edges = [0; 64];
    let mut strips = 0;
    while strips < 64 {
        let [low, high] = count(strips & 5, (strips >> 4 & 1) * 5, strips >> 3 & 5);
        edges[strips as usize] = (low | high << 1) as u8;
        strips += 1;
    }
    edges
};

/// Of one face that looks east or west.
#[inline(always)]
pub(super) fn of_face(masks: &Masks, face: Face, [x, y, z]: [usize; 3], part: Halves) -> u16 {
    let front = if face.is_positive() { x + 1 } else { x - 1 };
    let first = 1 + usize::from(!part.has_lower());
    let last = 1 + usize::from(part.has_upper());
    let strip = |rows: &Rows| {
        let rows = u32x4::from_array(std::array::from_fn(|i| rows[z - 1 + i]));
        (rows << (31 - front as u32)).to_bitmask() as usize & 7
    };
    let near = &masks.halves[2 * y - 1..][..4];
    let edge = |inner: usize, outer: usize| EDGES[strip(&near[inner]) | strip(&near[outer]) << 3];
    (edge(first, first - 1) | edge(last, last + 1) << 4).into()
}

/// Of a whole row of faces that look another way, given whose lower and upper halves show: each of the shade's eight
/// bits, for all 16 faces.
#[inline(always)]
pub(super) fn of_row(masks: &Masks, face: Face, y: usize, z: usize, lower: u16, upper: u16) -> [u16; 8] {
    let edge = |inner: u32, outer: u32| {
        let [a, b] = count(inner, outer >> 1, outer);
        let [c, d] = count(inner >> 2, outer >> 1, outer >> 2);
        [a as u16, b as u16, c as u16, d as u16]
    };
    let level = |height: usize, beyond: usize| edge(masks.halves[height][z], masks.halves[height][beyond]);
    let upright = |height: usize, beyond: usize| {
        let front = if face.is_positive() { z + 1 } else { z - 1 };
        edge(masks.halves[height][front], masks.halves[beyond][front])
    };
    // The edges of whole faces, and those of faces that lack a half.
    let either = |is_whole: u16, whole: [u16; 4], half: [u16; 4]| {
        [0, 1, 2, 3].map(|i| whole[i] & is_whole | half[i] & !is_whole)
    };
    let ([a, b, c, d], [e, f, g, h]) = match face {
        Face::Down => (level(2 * y - 1, z - 1), level(2 * y - 1, z + 1)),
        Face::Up if lower == upper => (level(2 * y + 2, z - 1), level(2 * y + 2, z + 1)),
        Face::Up => (
            either(upper, level(2 * y + 2, z - 1), level(2 * y + 1, z - 1)),
            either(upper, level(2 * y + 2, z + 1), level(2 * y + 1, z + 1)),
        ),
        _ if lower == upper => (upright(2 * y, 2 * y - 1), upright(2 * y + 1, 2 * y + 2)),
        _ => (
            either(lower, upright(2 * y, 2 * y - 1), upright(2 * y + 1, 2 * y)),
            either(upper, upright(2 * y + 1, 2 * y + 2), upright(2 * y, 2 * y + 1)),
        ),
    };
    [a, b, c, d, e, f, g, h]
}
