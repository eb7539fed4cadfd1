//! Merges the faces of each plane into rectangles. Each starts at the first free face, grows as wide as it can, and then
//! as high.
//!
//! Growing them one by one would cost a mispredicted branch each. So all of a row's rectangles are found at once by bit
//! arithmetic, in all 16 planes side by side, and only then read off.

use borough_space::{ChunkPos, Face};
use multiversion::multiversion;
use wide::i16x16;

use super::bits::{Places, filled, ones};
use super::planes::{Bits, Planes};
use super::quad::FaceRectangle;
use super::{Groups, Quad};

/// The rectangles of 16 planes. Only rows in which one starts or goes on are meaningful.
#[derive(Default)]
pub(super) struct Rectangles {
    /// The first face of each, as an index into [`Planes::looks`].
    starts: Places,
    /// In a rectangle's first row, the faces that share it with the one at the next u.
    widening: Bits,
    /// The faces that share a rectangle with the one at the next v: by plane and v, unlike all other bits.
    rising: Bits,
}

/// Empties `planes` into quads. `rectangles` is room to work in.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub(super) fn merge(
    planes: &mut Planes,
    rectangles: &mut Rectangles,
    place: (ChunkPos, usize),
    face: Face,
    groups: &mut Groups,
) {
    rectangles.find(planes, face.axis() != 1);
    // Each facing gets its own copy of the loop.
    match face {
        Face::West => rectangles.read_off(planes, place, Face::West, groups),
        Face::East => rectangles.read_off(planes, place, Face::East, groups),
        Face::Down => rectangles.read_off(planes, place, Face::Down, groups),
        Face::Up => rectangles.read_off(planes, place, Face::Up, groups),
        Face::North => rectangles.read_off(planes, place, Face::North, groups),
        Face::South => rectangles.read_off(planes, place, Face::South, groups),
    }
}

impl Rectangles {
    #[inline(always)]
    fn find(&mut self, planes: &mut Planes, is_wall: bool) {
        let mut like_beside = Bits::default();
        let mut like_above = Bits::default();
        let mut used = 0;
        // Four values of v to a word, because each loop that ends costs a mispredicted branch.
        for first in (0..16).step_by(4) {
            let rows = (0..4).fold(0, |rows, i| rows | u64::from(filled(planes.faces[first + i])) << (16 * i));
            for (v, plane) in ones(rows).map(|row| ((first + row / 16) % 16, row % 16)) {
                (like_beside[v][plane], like_above[v][plane]) = planes.alike(plane, v, is_wall);
                used |= 1 << v;
            }
        }
        self.starts.clear();
        // The faces that rectangles from the rows before have taken, and those of them that share one with the next u.
        let mut taken = [0u16; 16];
        let mut taken_joins = [0u16; 16];
        for v in ones(used).map(|v| v % 16) {
            let faces = std::mem::take(&mut planes.faces[v]);
            let mut starts = [0; 16];
            let above = planes.faces.get(v + 1).copied().unwrap_or_default();
            for plane in 0..16 {
                let free = faces[plane] & !taken[plane];
                self.widening[v][plane] = free & free >> 1 & like_beside[v][plane];
                starts[plane] = free & !(self.widening[v][plane] << 1);
                // A rectangle goes on only if every one of its faces can.
                let joins = self.widening[v][plane] | taken_joins[plane];
                taken[plane] = faces[plane] & !spread(!(above[plane] & like_above[v][plane]), joins);
                taken_joins[plane] = joins & taken[plane];
            }
            for (plane, taken) in self.rising.iter_mut().zip(taken) {
                plane[v] = taken;
            }
            self.starts.extend(v * 256, starts);
        }
    }

    #[inline(always)]
    fn read_off(&self, planes: &Planes, (chunk, section): (ChunkPos, usize), face: Face, groups: &mut Groups) {
        for start in self.starts.iter() {
            let v = start / 256;
            let plane = start / 16 % 16;
            let u = start as u32 % 16;
            let look = planes.looks[start];
            let column = (bytemuck::cast::<_, i16x16>(self.rising[plane]) << (15 - u)).to_bitmask();
            let width = (u32::from(self.widening[v][plane]) >> u).trailing_ones() + 1;
            let height = (column >> v).trailing_ones() + 1;
            let patch = FaceRectangle { plane: plane as u32, u, v: v as u32, width, height, look };
            groups[look.group(face)].push(Quad::new(chunk, section, face, patch));
        }
    }
}

/// Spreads each of `bits` over the whole of its run. A bit of `joins` puts its place in one run with the next.
#[inline(always)]
fn spread(mut bits: u16, mut joins: u16) -> u16 {
    for step in [1, 2, 4, 8] {
        bits |= (bits & joins) << step | bits >> step & joins;
        joins &= joins >> step;
    }
    bits
}
