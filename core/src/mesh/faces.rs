//! Finds the faces that can be seen, and how shaded their corners are.

use super::greedy::{Look, Part, Planes};
use super::masks::{Masks, Row};
use crate::space::Face;

/// The bits of a row that belong to the section itself.
const OWN: u32 = 0xffff << 1;

/// Adds a section's visible faces of one facing to `planes`, and counts them.
pub(super) fn find(masks: &Masks, face: Face, planes: &mut Planes) -> usize {
    // Each facing gets its own copy of the loop, with every choice in it made at compile time.
    match face {
        Face::West => find_facing::<0>(masks, planes),
        Face::East => find_facing::<1>(masks, planes),
        Face::Down => find_facing::<2>(masks, planes),
        Face::Up => find_facing::<3>(masks, planes),
        Face::North => find_facing::<4>(masks, planes),
        Face::South => find_facing::<5>(masks, planes),
    }
}

fn find_facing<const FACE: usize>(masks: &Masks, planes: &mut Planes) -> usize {
    let face = Face::ALL[FACE];
    let mut count = 0;
    for y in 1..=16 {
        for z in 1..=16 {
            let (own, beyond) = (masks.rows[y][z], beyond(masks, face, y, z));
            let (lower, upper) = visible(own, beyond, face);
            let mut bits = (lower | upper) & OWN;
            while bits != 0 {
                let x = bits.trailing_zeros() as usize;
                bits &= bits - 1;
                let part = match (lower >> x & 1, upper >> x & 1) {
                    (1, 0) => Part::Lower,
                    (0, 1) => Part::Upper,
                    _ => Part::Whole,
                };
                let block = masks.blocks[y][z][(x - 1) % 16];
                let shade = if block.is_opaque() { shade(masks, face, [x, y, z], part) } else { 0 };
                let [plane, v, u] = [[x, y, z], [y, z, x], [z, y, x]][face.axis()].map(|padded| padded - 1);
                planes.add(plane, v, u, Look::new(block.layer(face), shade, part, block.is_opaque()));
                count += 1;
            }
        }
    }
    count
}

/// The row of blocks that the faces of a row look at, lined up with it.
#[inline(always)]
fn beyond(masks: &Masks, face: Face, y: usize, z: usize) -> Row {
    let shifted = |shift: fn(u32) -> u32| {
        let Row { low, high, glass, water } = masks.rows[y][z];
        Row { low: shift(low), high: shift(high), glass: shift(glass), water: shift(water) }
    };
    match face {
        Face::West => shifted(|bits| bits << 1),
        Face::East => shifted(|bits| bits >> 1),
        Face::Down => masks.rows[y - 1][z],
        Face::Up => masks.rows[y + 1][z],
        Face::North => masks.rows[y][z - 1],
        Face::South => masks.rows[y][z + 1],
    }
}

/// Whose lower and whose upper halves show. The top of a slab counts as a lower half, and other level faces as both.
#[inline(always)]
fn visible(own: Row, beyond: Row, face: Face) -> (u32, u32) {
    // Glass hides glass, and both it and water hide water.
    let clear = own.glass & !beyond.glass | own.water & !(beyond.water | beyond.glass);
    match face {
        Face::Up => {
            let whole = (own.high | clear) & !beyond.low;
            (whole | own.low & !own.high, whole)
        }
        Face::Down => ((own.low | clear) & !beyond.high, (own.low | clear) & !beyond.high),
        _ => ((own.low | clear) & !beyond.low, (own.high | clear) & !beyond.high),
    }
}

/// Two bits for each corner, in the order of a [`Quad`](super::Quad)'s: how many of the three half blocks that touch
/// it in front of the face are opaque.
#[inline(always)]
fn shade(masks: &Masks, face: Face, [x, y, z]: [usize; 3], part: Part) -> u8 {
    let front = |at: usize| if face.is_positive() { at + 1 } else { at - 1 };
    // Three bits along the face's width, at some place along its height.
    let strip = |v: usize| match face.axis() {
        0 => (0..3).fold(0, |bits, i| bits | (masks.half(v, z + i - 1) >> front(x) & 1) << i),
        1 if face.is_positive() => masks.half(2 * y + if part == Part::Lower { 1 } else { 2 }, v) >> (x - 1),
        1 => masks.half(2 * y - 1, v) >> (x - 1),
        _ => masks.half(v, front(z)) >> (x - 1),
    };
    let (first, last) = match (face.axis(), part) {
        (1, _) => (z, z),
        (_, Part::Lower) => (2 * y, 2 * y),
        (_, Part::Upper) => (2 * y + 1, 2 * y + 1),
        (_, Part::Whole) => (2 * y, 2 * y + 1),
    };
    let edge = |inner: u32, outer: u32| {
        let corner = |bit: u32| {
            let (beside, past, diagonal) = (inner >> bit & 1, outer >> 1 & 1, outer >> bit & 1);
            beside + past + (diagonal | beside & past)
        };
        corner(0) | corner(2) << 2
    };
    (edge(strip(first), strip(first - 1)) | edge(strip(last), strip(last + 1)) << 4) as u8
}
