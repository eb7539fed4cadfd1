//! Every chunk's quads, in a few large buffers, and the choice of which to draw.

use std::ops::Range;

use borough_core::{CHUNK_SIDE, ChunkPos, Face, Mesh, Quad};
use glam::{DVec3, IVec3, Vec3};
use offset_allocator::{Allocation, Allocator};
use rustc_hash::FxHashMap;

use super::camera::Frustum;
use super::draws::DrawList;
use super::{Gpu, blending};

/// Quads in one buffer: 8 MB. The most that any one chunk can have is far fewer.
const PAGE: u32 = 1 << 20;

struct Page {
    buffer: wgpu::Buffer,
    space: Allocator,
}

struct Resident {
    at: ChunkPos,
    page: usize,
    allocation: Allocation,
    opaque: [Range<u32>; 6],
    heights: Range<i32>,
    /// Its water and glass, where they start in the page, and the eye that they are sorted for.
    translucent: Box<[Quad]>,
    first_translucent: u32,
    sorted_for: Option<IVec3>,
}

#[derive(Default)]
pub(super) struct ChunkBuffers {
    pages: Vec<Page>,
    residents: Vec<Resident>,
    index_of: FxHashMap<ChunkPos, usize>,
}

/// Which chunks may be drawn, and from where they are seen.
#[derive(Clone, Copy)]
pub(super) struct Viewpoint {
    pub(super) eye: DVec3,
    pub(super) home: ChunkPos,
    /// A chunk left behind by a teleport must not be drawn: its quads know their place only modulo 256 chunks.
    pub(super) reach: i32,
    /// For parallel rays, their direction.
    pub(super) looking: Option<Vec3>,
}

/// A chunk in view, with its corners relative to the eye.
pub(super) struct Seen {
    index: usize,
    min: Vec3,
    max: Vec3,
}

impl ChunkBuffers {
    pub(super) fn insert(&mut self, gpu: &Gpu, at: ChunkPos, mesh: &Mesh) {
        self.remove(at);
        let (page, allocation) = self.allocate(gpu, mesh.quads().len().max(1) as u32);
        self.write(gpu, page, allocation.offset, mesh.quads());
        let placed = |range: Range<u32>| allocation.offset + range.start..allocation.offset + range.end;
        self.index_of.insert(at, self.residents.len());
        self.residents.push(Resident {
            at,
            page,
            allocation,
            opaque: Face::ALL.map(|face| placed(mesh.opaque(face))),
            heights: mesh.heights(),
            translucent: mesh.quads()[mesh.translucent().start as usize..].into(),
            first_translucent: placed(mesh.translucent()).start,
            sorted_for: None,
        });
    }

    pub(super) fn remove(&mut self, at: ChunkPos) {
        let Some(index) = self.index_of.remove(&at) else { return };
        let resident = self.residents.swap_remove(index);
        self.pages[resident.page].space.free(resident.allocation);
        self.index_of.extend(self.residents.get(index).map(|moved| (moved.at, index)));
    }

    pub(super) fn positions(&self) -> impl ExactSizeIterator<Item = ChunkPos> {
        self.residents.iter().map(|resident| resident.at)
    }

    pub(super) fn page(&self, index: usize) -> &wgpu::Buffer {
        &self.pages[index].buffer
    }

    pub(super) fn bytes(&self) -> usize {
        self.pages.len() * PAGE as usize * size_of::<Quad>()
    }

    pub(super) fn in_view(&self, view: Viewpoint, frustum: &Frustum) -> Vec<Seen> {
        let seen = |(index, Resident { at, heights, .. }): (usize, &Resident)| {
            let min =
                (DVec3::new(at.origin().x.into(), heights.start.into(), at.origin().y.into()) - view.eye).as_vec3();
            let max = min + Vec3::new(CHUNK_SIDE as f32, heights.len() as f32, CHUNK_SIDE as f32);
            (frustum.may_see(min, max) && view.home.steps_to(*at) <= view.reach).then_some(Seen { index, min, max })
        };
        self.residents.iter().enumerate().filter_map(seen).collect()
    }

    /// Equal distances are told apart by position, so that one scene always gives one picture.
    pub(super) fn sort_nearest_first(&self, seen: &mut [Seen]) {
        seen.sort_by_cached_key(|it| {
            let at = self.residents[it.index].at;
            u64::from((it.min + it.max).with_y(0.0).length_squared().to_bits()) << 16
                | u64::from(at.x as u8) << 8
                | u64::from(at.z as u8)
        });
    }

    /// Only the facings that can be seen, buffer by buffer.
    pub(super) fn opaque(&self, seen: &[Seen], view: Viewpoint) -> DrawList {
        let mut list = DrawList::default();
        for page in 0..self.pages.len() {
            for (resident, it) in seen.iter().map(|it| (&self.residents[it.index], it)).filter(|it| it.0.page == page) {
                let (min, max) = view.looking.map_or((it.min, it.max), |direction| (direction, direction));
                let may_show = [max.x > 0.0, min.x < 0.0, max.y > 0.0, min.y < 0.0, max.z > 0.0, min.z < 0.0];
                for (quads, _) in resident.opaque.iter().zip(may_show).filter(|(_, may_show)| *may_show) {
                    list.push(page, quads.clone());
                }
            }
        }
        list
    }

    /// Farthest first, as blending needs. Up to `sorts` of the nearest chunks that need it have their own quads sorted.
    pub(super) fn translucent(&mut self, gpu: &Gpu, seen: &[Seen], mut sorts: usize) -> DrawList {
        for it in seen {
            // Once the eye is well outside a chunk, moving farther off changes little.
            let resident = &self.residents[it.index];
            let stride = if it.min.length_squared() < 64.0 * 64.0 { 1.0 } else { 16.0 };
            let from_corner = ((-it.min).clamp(Vec3::splat(-16.0), it.max - it.min + 16.0) / stride).floor() * stride;
            let eye = (from_corner.as_ivec3() + IVec3::Y * resident.heights.start) * 2 + 1;
            if sorts > 0 && resident.translucent.len() > 1 && resident.sorted_for != Some(eye) {
                let resident = &mut self.residents[it.index];
                blending::sort(&mut resident.translucent, eye);
                (resident.sorted_for, sorts) = (Some(eye), sorts - 1);
                let resident = &self.residents[it.index];
                self.write(gpu, resident.page, resident.first_translucent, &resident.translucent);
            }
        }
        let mut list = DrawList::default();
        for Resident { page, first_translucent, translucent, .. } in
            seen.iter().rev().map(|it| &self.residents[it.index])
        {
            list.push(*page, *first_translucent..first_translucent + translucent.len() as u32);
        }
        list
    }

    fn write(&self, gpu: &Gpu, page: usize, first: u32, quads: &[Quad]) {
        gpu.queue.write_buffer(
            self.page(page),
            u64::from(first) * size_of::<Quad>() as u64,
            bytemuck::cast_slice(quads),
        );
    }

    fn allocate(&mut self, gpu: &Gpu, quads: u32) -> (usize, Allocation) {
        loop {
            let mut pages = self.pages.iter_mut().enumerate();
            if let Some(found) = pages.find_map(|(index, page)| Some((index, page.space.allocate(quads)?))) {
                return found;
            }
            let buffer = gpu.buffer(wgpu::BufferUsages::VERTEX, PAGE as usize * size_of::<Quad>());
            self.pages.push(Page { buffer, space: Allocator::with_max_allocs(PAGE, 1 << 15) });
        }
    }
}
