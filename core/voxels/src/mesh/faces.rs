//! Finds the faces that can be seen, and what each looks like.

use borough_space::Face;
use multiversion::multiversion;

use super::bits::{columns, filled, ones};
use super::look::{Halves, Look};
use super::masks::{Masks, Rows};
use super::planes::Planes;
use super::shade;
use crate::blocks::Chunk;

/// Adds a section's visible faces of one facing to `planes`, and counts them.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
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
    let face = Face::ALL[FACE];
    let mut count = 0;
    for y in masks.filled.start.max(1)..masks.filled.end.min(17) {
        let (lower, upper) = visible(masks, face, y);
        let layer = chunk.layer(section * 16 + y - 1);
        if face.axis() == 0 {
            // A row has few faces that look along it, so these go one by one: four rows to a word, because each loop
            // that ends costs a mispredicted branch.
            for word in 0..4 {
                let [lower, upper] = [lower, upper].map(|rows| bytemuck::cast::<_, [u64; 4]>(rows)[word]);
                for bit in ones(lower | upper) {
                    let (x, z) = (bit % 16, (word * 4 + bit / 16) % 16);
                    let part = Halves::of(lower >> bit & 1 == 1, upper >> bit & 1 == 1);
                    let block = layer.block(x, z);
                    planes.add(
                        x,
                        y - 1,
                        z,
                        Look::new(block, shade::of_face(masks, face, [x + 1, y, z + 1], part), part),
                    );
                    count += 1;
                }
            }
            continue;
        }
        let shown: [u16; 16] = std::array::from_fn(|z| lower[z] | upper[z]);
        for z in ones(filled(shown).into()).map(|z| z % 16) {
            let [plane, v] = if face.axis() == 1 { [y - 1, z] } else { [z, y - 1] };
            let blocks = layer.row(z);
            let shades = columns(shade::of_row(masks, face, y, z + 1, lower[z], upper[z]));
            let parts = if lower[z] == upper[z] { [Halves::WHOLE.0; 16] } else { columns([lower[z], upper[z]]) };
            for (x, look) in planes.add_row(plane, v, shown[z]).iter_mut().enumerate() {
                *look = Look::new(blocks[x], shades[x], Halves(parts[x]));
            }
            count += shown[z].count_ones() as usize;
        }
    }
    count
}

/// Whose lower and whose upper halves show in one layer. The top of a slab counts as a lower half, and other level faces
/// as both.
#[inline(always)]
fn visible(masks: &Masks, face: Face, y: usize) -> ([u16; 16], [u16; 16]) {
    let normal = face.normal();
    let layer = |y: usize| [&masks.halves[2 * y], &masks.halves[2 * y + 1], &masks.glass[y], &masks.water[y]];
    let own = layer(y);
    let other = layer(y.wrapping_add_signed(normal.y as isize));
    let mut lower = [0; 16];
    let mut upper = [0; 16];
    for z in 0..16 {
        // The row that these faces look at, lined up with theirs.
        let beyond = |rows: &Rows| rows[(z as i32 + 1 + normal.z) as usize] << 1 >> (1 + normal.x);
        let low = own[0][z + 1];
        let high = own[1][z + 1];
        let glass = own[2][z + 1];
        let water = own[3][z + 1];
        // Glass hides glass, and both it and water hide water.
        let clear = (glass | water & !beyond(other[3])) & !beyond(other[2]);
        let shown = match face {
            Face::Up => ((high | clear) & !beyond(other[0]) | low & !high, (high | clear) & !beyond(other[0])),
            Face::Down => ((low | clear) & !beyond(other[1]), (low | clear) & !beyond(other[1])),
            _ => ((low | clear) & !beyond(other[0]), (high | clear) & !beyond(other[1])),
        };
        lower[z] = (shown.0 >> 1) as u16 & !masks.unseen[y][z];
        upper[z] = (shown.1 >> 1) as u16 & !masks.unseen[y][z];
    }
    (lower, upper)
}
