//! The ground from above, read off the meshes' level quads and their facets, so that it shows what the player has built too.

use borough_core::space::{encloses, indices};
use borough_core::voxels::mesh::Facet;
use borough_core::{Bounds, CHUNK_SIDE, ChunkPos, Face, Mesh, MeshChange};
use egui::{Color32, ColorImage};
use glam::{DVec2, IVec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

/// Chunks each way from the middle one.
pub(super) const REACH: i32 = 6;
pub(super) const SIDE: i32 = (2 * REACH + 1) * CHUNK_SIDE;

/// In metres. A smaller fitting does not show.
const SMALLEST: f32 = 0.5;

/// For each column, by z and x, its colour and its height.
type Tops = [([u8; 3], u16); 256];

#[derive(Default)]
pub(super) struct Minimap {
    chunks: FxHashMap<ChunkPos, Box<Tops>>,
    /// The middle of the last picture, unless that is outdated.
    drawn_for: Option<ChunkPos>,
}

impl Minimap {
    pub(super) fn apply(&mut self, change: &MeshChange) {
        match change {
            MeshChange::Ready(at, mesh) => {
                self.chunks.insert(*at, tops(mesh));
                self.drawn_for.take_if(|middle| middle.steps_to(*at) <= REACH);
            }
            MeshChange::Dropped(at) => {
                self.chunks.remove(at);
            }
            _ => {}
        }
    }

    /// A new picture around `middle`, lit from the north-west, unless the last one is still true.
    pub(super) fn repaint(&mut self, middle: ChunkPos) -> Option<ColorImage> {
        if self.drawn_for.replace(middle) == Some(middle) {
            return None;
        }
        let side = SIDE as usize;
        let mut pixels = vec![Color32::from_gray(34); side * side];
        let mut heights = vec![None; side * side];
        for (row, column) in (0..=2 * REACH).flat_map(|row| (0..=2 * REACH).map(move |column| (row, column))) {
            let Some(tops) = self.chunks.get(&ChunkPos::new(middle.x + column - REACH, middle.z + row - REACH)) else {
                continue;
            };
            for (index, &(colour, height)) in tops.iter().enumerate() {
                let at = (row as usize * 16 + index / 16) * side + column as usize * 16 + index % 16;
                let before = at.checked_sub(side + 1).and_then(|before| heights[before]).unwrap_or(height);
                let light = 232 + 14 * (i32::from(height) - i32::from(before)).clamp(-6, 1);
                let [red, green, blue] = colour.map(|channel| ((i32::from(channel) * light) >> 8) as u8);
                pixels[at] = Color32::from_rgb(red, green, blue);
                heights[at] = Some(height);
            }
        }
        Some(ColorImage::new([side; 2], pixels))
    }
}

fn tops(mesh: &Mesh) -> Box<Tops> {
    let mut tops = Box::new([([0; 3], 0); 256]);
    let quads = mesh.opaque(Face::Up).chain(mesh.translucent()).map(|index| mesh.quads()[index as usize]);
    for (quad, (_, corner, [along, up])) in quads.map(|quad| (quad, quad.geometry())).filter(|(_, it)| it.0 == Face::Up)
    {
        let first = corner / 2;
        let top = (quad.colour(), (corner.y / 2) as u16);
        for z in first.z..first.z + up.z / 2 {
            let row = &mut tops[(z * 16 + first.x) as usize..][..along.x as usize / 2];
            for known in row.iter_mut().filter(|known| known.1 <= top.1) {
                *known = top;
            }
        }
    }
    let (facets, groups) = mesh.facets();
    for &facet in groups.outdoors(SMALLEST).map(|index| &facets[index as usize]) {
        let corners = facet.corners().map(|corner| corner.xz());
        paint(&mut tops, facet, Bounds::of(&corners), |point| encloses(&corners, point));
    }
    for &clump in groups.foliage().map(|index| &facets[index as usize]) {
        let [left, right, ..] = clump.corners().map(|corner| corner.xz());
        paint(&mut tops, clump, Bounds::around(left.midpoint(right), 0.35 * left.distance(right)), |_| true);
    }
    tops
}

/// Puts a facet on top of the columns within `bounds` whose middles it covers, unless they have something higher.
fn paint(tops: &mut Tops, facet: Facet, bounds: Bounds, covers: impl Fn(DVec2) -> bool) {
    /// Just off the middle, where facets often meet.
    const SAMPLE: DVec2 = DVec2::new(0.503, 0.507);
    let first = (bounds.min - SAMPLE).ceil().as_ivec2().max(IVec2::ZERO);
    let last = (bounds.max - SAMPLE).floor().as_ivec2().min(IVec2::splat(CHUNK_SIDE - 1));
    let top = (facet.colour(), (facet.corners().iter().map(|corner| corner.y).sum::<f64>() / 4.0 + 0.25) as u16);
    for column in indices(first, last).filter(|column| covers(column.as_dvec2() + SAMPLE)) {
        let known = &mut tops[(column.y * CHUNK_SIDE + column.x) as usize];
        *known = if known.1 <= top.1 { top } else { *known };
    }
}

#[test]
fn a_town_with_smooth_walls_has_its_streets_and_its_roofs_on_the_map() {
    use borough_core::{Loading, Scenario, Setup, World};
    let mut world = World::new(
        Setup::new(Scenario::preset("old-town").unwrap()),
        Loading { fine: 24.0, ..Loading::meshes(48.0, 2) },
    );
    let mut map = Minimap::default();
    world.load_all(|change| map.apply(&change));
    let tops: Vec<_> = map.chunks.values().flat_map(|tops| tops.iter()).collect();
    let [lowest, highest] =
        [u16::min, u16::max].map(|end| tops.iter().map(|it| it.1).filter(|&it| it > 0).reduce(end).unwrap());
    let blank = tops.iter().filter(|it| it.1 == 0).count();
    assert!(blank * 50 < tops.len() && highest > lowest + 10, "{blank} of {} are blank", tops.len());
}
