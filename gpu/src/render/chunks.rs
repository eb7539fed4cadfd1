//! Every chunk's quads, in a few large buffers, and the choice of which to draw.

use std::ops::Range;

use borough_core::{CHUNK_SIDE, ChunkPos, Face, Mesh, Quad};
use glam::{DVec3, Vec3};
use offset_allocator::{Allocation, Allocator};
use rustc_hash::FxHashMap;

use super::Gpu;
use super::camera::Frustum;

/// Quads in one buffer: 16 MB. The most that any one chunk can have is far fewer.
const PAGE: u32 = 1 << 21;

struct Page {
    buffer: wgpu::Buffer,
    space: Allocator,
}

struct Resident {
    page: usize,
    allocation: Allocation,
    opaque: [Range<u32>; 6],
    translucent: Range<u32>,
    heights: Range<i32>,
}

#[derive(Default)]
pub(super) struct ChunkBuffers {
    pages: Vec<Page>,
    residents: FxHashMap<ChunkPos, Resident>,
}

/// Which way faces must look to be seen.
#[derive(Clone, Copy)]
pub(super) enum Outlook {
    TowardTheEye,
    Against(Vec3),
}

/// Quads to draw, as a page and a range in it.
#[derive(Default)]
pub(super) struct DrawList {
    /// Nearest first, so that the depth test spares the shading of what lies behind.
    pub(super) opaque: Vec<(usize, Range<u32>)>,
    /// Farthest first, as blending needs.
    pub(super) translucent: Vec<(usize, Range<u32>)>,
}

impl ChunkBuffers {
    pub(super) fn insert(&mut self, gpu: &Gpu, at: ChunkPos, mesh: &Mesh) {
        self.remove(at);
        if mesh.quads().is_empty() {
            return;
        }
        let (page, allocation) = self.allocate(gpu, mesh.quads().len() as u32);
        let offset = u64::from(allocation.offset) * size_of::<Quad>() as u64;
        gpu.queue.write_buffer(&self.pages[page].buffer, offset, bytemuck::cast_slice(mesh.quads()));
        let placed = |range: Range<u32>| allocation.offset + range.start..allocation.offset + range.end;
        let (opaque, translucent) = (Face::ALL.map(|face| placed(mesh.opaque(face))), placed(mesh.translucent()));
        self.residents.insert(at, Resident { page, allocation, opaque, translucent, heights: mesh.heights() });
    }

    pub(super) fn remove(&mut self, at: ChunkPos) {
        if let Some(resident) = self.residents.remove(&at) {
            self.pages[resident.page].space.free(resident.allocation);
        }
    }

    fn allocate(&mut self, gpu: &Gpu, quads: u32) -> (usize, Allocation) {
        loop {
            let mut pages = self.pages.iter_mut().enumerate();
            if let Some(found) = pages.find_map(|(index, page)| Some((index, page.space.allocate(quads)?))) {
                return found;
            }
            let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("quads"),
                size: u64::from(PAGE) * size_of::<Quad>() as u64,
                usage: wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            });
            self.pages.push(Page { buffer, space: Allocator::with_max_allocs(PAGE, 1 << 15) });
        }
    }

    /// The quads that may be seen, among the chunks within `reach` of `focus`.
    pub(super) fn select(&self, eye: DVec3, focus: DVec3, reach: f64, frustum: &Frustum, outlook: Outlook) -> DrawList {
        let mut seen: Vec<(Vec3, Vec3, &Resident)> = Vec::new();
        for (at, resident) in &self.residents {
            let corner = DVec3::new(at.origin().x.into(), resident.heights.start.into(), at.origin().y.into());
            let min = (corner - eye).as_vec3();
            let max = min + Vec3::new(CHUNK_SIDE as f32, resident.heights.len() as f32, CHUNK_SIDE as f32);
            if (corner - focus).with_y(0.0).length() < reach && frustum.may_see(min, max) {
                seen.push((min, max, resident));
            }
        }
        // Equal distances are told apart by position, so that one scene always gives one picture.
        let order = |min: &Vec3, max: &Vec3| [(min + max).with_y(0.0).length_squared(), min.x, min.z];
        seen.sort_unstable_by(|a, b| {
            order(&a.0, &a.1).partial_cmp(&order(&b.0, &b.1)).unwrap_or(std::cmp::Ordering::Equal)
        });
        let mut list = DrawList::default();
        for &(min, max, resident) in &seen {
            let may_show = |face: &Face| match (outlook, face.normal().as_vec3()) {
                (Outlook::TowardTheEye, normal) => normal.dot(min).min(normal.dot(max)) < 0.0,
                (Outlook::Against(direction), normal) => normal.dot(direction) < 0.0,
            };
            for range in Face::ALL.iter().filter(|face| may_show(face)).map(|&face| &resident.opaque[face as usize]) {
                match list.opaque.last_mut() {
                    Some((page, last)) if *page == resident.page && last.end == range.start => last.end = range.end,
                    _ if range.is_empty() => {}
                    _ => list.opaque.push((resident.page, range.clone())),
                }
            }
        }
        let translucent = seen.iter().rev().map(|(.., resident)| (resident.page, resident.translucent.clone()));
        list.translucent.extend(translucent.filter(|(_, range)| !range.is_empty()));
        list
    }

    pub(super) fn draw(&self, pass: &mut wgpu::RenderPass<'_>, draws: &[(usize, Range<u32>)]) {
        for run in draws.chunk_by(|a, b| a.0 == b.0) {
            pass.set_vertex_buffer(0, self.pages[run[0].0].buffer.slice(..));
            for (_, quads) in run {
                pass.draw(0..4, quads.clone());
            }
        }
    }
}
