//! Fewer quads that cover a chunk's faces, for views that cannot tell all its quads apart.

use borough_core::Quad;
use glam::IVec3;

/// The most rows that a quad can span: half blocks up a wall, or blocks along z.
const ROWS: usize = 32;

/// One plane of a chunk, up to [`ROWS`] high. A bit for each face.
type Sheet = [u16; ROWS];

/// What merged quads keep, besides the faces that they cover.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keep {
    /// Textures, and the mean shade of each plane.
    Materials,
    /// Enough for a shadow.
    Nothing,
}

impl Keep {
    fn layer_of(self, quad: Quad) -> u8 {
        if self == Self::Materials { quad.0[1] as u8 } else { 0 }
    }
}

/// Appends quads that cover just what `quads` do, all of which face one way. Some may overlap.
pub(super) fn merge(quads: &[Quad], keep: Keep, merged: &mut Vec<Quad>) {
    let key = |quad: Quad| (sheet_corner(quad), keep.layer_of(quad));
    let mut placed: Vec<((IVec3, u8), Quad)> = quads.iter().map(|&quad| (key(quad), quad)).collect();
    placed.sort_unstable_by_key(|((corner, layer), _)| corner.y << 20 | corner.z << 14 | corner.x << 8 | *layer as i32);
    for group in placed.chunk_by(|a, b| a.0 == b.0) {
        if let [(_, only)] = group {
            merged.push(*only);
            continue;
        }
        let ((corner, _), first) = group[0];
        let quads = group.iter().map(|&(_, quad)| quad);
        let mut sheet = Sheet::default();
        for quad in quads.clone() {
            mark(&mut sheet, corner, quad);
        }
        let [along, up] = steps(first);
        let shade = mean_shade(quads);
        for_each_rectangle(&sheet, |[column, row], size| {
            merged.push(reshaped(first, corner + along * column as i32 + up * row as i32, size, shade));
        });
    }
}

/// Occlusion from 0 to 3, by area.
fn mean_shade(quads: impl Iterator<Item = Quad>) -> u32 {
    let mut sum = 0;
    let mut corners = 0;
    for quad in quads {
        let area: u32 = quad.geometry().2.iter().map(|side| side.element_sum() as u32).product();
        sum += area * [8, 10, 12, 14].iter().map(|shift| quad.0[1] >> shift & 3).sum::<u32>();
        corners += area * 4;
    }
    (sum + corners / 2) / corners
}

/// From one face of a quad to the next along its width and along its height, in half blocks.
fn steps(quad: Quad) -> [IVec3; 2] {
    quad.geometry().2.map(|side| side.min(IVec3::new(2, 1, 2)))
}

/// The lowest corner of the sheet that holds a quad, in half blocks. No quad reaches across two.
fn sheet_corner(quad: Quad) -> IVec3 {
    let (_, corner, [along, up]) = quad.geometry();
    IVec3::select((along + up).cmpeq(IVec3::ZERO), corner, corner & !(ROWS as i32 - 1))
}

fn mark(sheet: &mut Sheet, sheet_corner: IVec3, quad: Quad) {
    let (_, corner, [width, height]) = quad.geometry();
    let [along, up] = steps(quad);
    let count = |length: IVec3, step: IVec3| (length.dot(step) / step.length_squared()) as usize;
    let column = count(corner - sheet_corner, along);
    let row = count(corner - sheet_corner, up);
    let bits = u16::MAX >> (16 - count(width, along)) << column;
    for faces in &mut sheet[row..row + count(height, up)] {
        *faces |= bits;
    }
}

/// Gives the first column and row, and the width and height, of rectangles that together cover the sheet.
fn for_each_rectangle(sheet: &Sheet, mut found: impl FnMut([u32; 2], [u32; 2])) {
    let mut left = *sheet;
    for row in 0..ROWS {
        while left[row] != 0 {
            let column = left[row].trailing_zeros();
            let width = (sheet[row] >> column).trailing_ones();
            let bits = u16::MAX >> (16 - width) << column;
            let height = sheet[row..].iter().take_while(|&faces| faces & bits == bits).count();
            for faces in &mut left[row..row + height] {
                *faces &= !bits;
            }
            found([column, row as u32], [width, height as u32]);
        }
    }
}

/// A quad of the same chunk, facing and texture. [`Quad`] has the layout.
fn reshaped(Quad([shape, rest]): Quad, corner: IVec3, [width, height]: [u32; 2], shade: u32) -> Quad {
    let place = ((corner.x / 2) | (corner.z / 2) << 5 | corner.y << 10) as u32;
    Quad([place | (width - 1) << 20 | (height - 1) << 24 | shape & 7 << 29, rest & !0xff00 | (shade * 0x5500)])
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use borough_core::{Face, Loading, MeshChange, Scenario, Setup, World};

    use super::*;

    fn faces(quads: &[Quad], keep: Keep) -> BTreeSet<(u8, u32, [i32; 3])> {
        let faces = quads.iter().flat_map(|&quad| {
            let (face, corner, [along, up]) = quad.geometry();
            let places = (0..along.element_sum()).flat_map(move |u| (0..up.element_sum()).map(move |v| (u, v)));
            let chunk_and_layer = quad.0[1] & if keep == Keep::Materials { 0xffff_00ff } else { 0xffff_0000 };
            places.map(move |(u, v)| {
                (face as u8, chunk_and_layer, (corner + along.signum() * u + up.signum() * v).into())
            })
        });
        faces.collect()
    }

    #[test]
    fn in_a_town_fewer_quads_cover_the_same_faces() {
        let town = Scenario::preset("old-town").unwrap().with_settings(&["buildings.walls=blocks"]).unwrap();
        let mut world = World::new(Setup::new(town), Loading::meshes(64.0, 2));
        let mut before = 0;
        let mut after = [0, 0];
        world.load_all(|change| {
            let MeshChange::Ready(_, mesh) = change else { return };
            for range in Face::ALL.map(|face| mesh.opaque(face)) {
                let quads = &mesh.quads()[range.start as usize..range.end as usize];
                before += quads.len();
                for (keep, after) in [Keep::Materials, Keep::Nothing].into_iter().zip(&mut after) {
                    let mut merged = Vec::new();
                    merge(quads, keep, &mut merged);
                    assert_eq!(faces(&merged, keep), faces(quads, keep));
                    *after += merged.len();
                }
            }
        });
        assert!(1000 < after[1] && after[1] < after[0] && 3 * after[0] < 2 * before, "{after:?} of {before}");
    }
}
