//! People, vehicles and swatches on the GPU: one instance each, and one draw for each figurine and level of detail.

use std::ops::Range;

use borough_core::life::{Actor, Figurine};
use glam::{DVec3, Vec3};
use wgpu::BufferUsages;

use super::Gpu;
use super::camera::Frustum;
use super::figurines::Model;
use super::scene::{DrawCounts, Swatch};

const FIGURINES: [Figurine; 13] = [
    Figurine::Walker,
    Figurine::Sitter,
    Figurine::Cyclist,
    Figurine::Car,
    Figurine::Van,
    Figurine::Bus,
    Figurine::RedLight,
    Figurine::GreenLight,
    Figurine::Signal,
    Figurine::Tram,
    Figurine::Board,
    Figurine::LargeDot,
    Figurine::SmallDot,
];
/// The place of the box among the models, after the two of each figurine.
const SWATCH: usize = 2 * FIGURINES.len();
/// Metres from the eye within which a figurine is drawn in full.
const NEAR: f32 = 55.0;
/// The most instances of a frame, shadows included.
const ROOM: usize = 1 << 16;

/// `actors.wgsl` reads it.
#[derive(Clone, Copy, bytemuck::NoUninit)]
#[repr(C)]
pub(super) struct Instance {
    position: Vec3,
    presence: f32,
    heading: Vec3,
    /// Negative for one that stands.
    travelled: f32,
    id: u32,
    is_a_person: u32,
    /// What its model is stretched by.
    size: Vec3,
}

pub(super) struct Actors {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    /// The indices of each figurine: from afar, and then in full.
    models: Vec<Range<u32>>,
    instances: wgpu::Buffer,
    /// Those that this frame has chosen so far.
    chosen: usize,
    /// Kept for their room.
    by_model: Vec<Vec<Instance>>,
}

/// For each model, its instances.
pub(super) struct Chosen(Vec<Range<u32>>);

impl Actors {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let mut all = Model::default();
        let mut models = Vec::new();
        for (figurine, is_near) in FIGURINES.into_iter().flat_map(|it| [(it, false), (it, true)]) {
            let first = all.indices.len() as u32;
            all.add(figurine, is_near);
            models.push(first..all.indices.len() as u32);
        }
        let first = all.indices.len() as u32;
        all.add_swatch();
        models.push(first..all.indices.len() as u32);
        Self {
            vertices: gpu.buffer_with(BufferUsages::VERTEX, &all.vertices),
            indices: gpu.buffer_with(BufferUsages::INDEX, &all.indices),
            instances: gpu.buffer(BufferUsages::VERTEX, ROOM * size_of::<Instance>()),
            chosen: 0,
            by_model: vec![Vec::new(); models.len()],
            models,
        }
    }

    pub(super) fn begin_frame(&mut self) {
        self.chosen = 0;
    }

    /// Uploads those that a frustum around `eye` may see.
    pub(super) fn choose(
        &mut self,
        gpu: &Gpu,
        actors: &[Actor],
        swatches: &[Swatch],
        eye: DVec3,
        frustum: &Frustum,
    ) -> Chosen {
        /// Metres from its foot within which any figurine lies.
        const SIZE: f32 = 5.5;
        let placed = actors.iter().map(|actor| (actor, (actor.position - eye).as_vec3()));
        for (actor, position) in
            placed.filter(|&(_, it)| frustum.may_see(it - SIZE, it + SIZE)).take(ROOM - self.chosen)
        {
            let is_near = position.length_squared() < NEAR * NEAR;
            self.by_model[2 * actor.figurine as usize + usize::from(is_near)].push(Instance {
                position,
                presence: actor.presence,
                heading: actor.heading,
                travelled: actor.travelled.unwrap_or(-1.0),
                id: (actor.id >> 20) as u32,
                is_a_person: matches!(actor.figurine, Figurine::Walker | Figurine::Sitter).into(),
                size: Vec3::ONE,
            });
        }
        let room = ROOM - self.chosen - self.by_model.iter().map(Vec::len).sum::<usize>();
        let placed = swatches.iter().map(|swatch| (swatch, (swatch.foot - eye).as_vec3()));
        let seen = placed
            .filter(|(swatch, it)| frustum.may_see(it - swatch.size.max_element(), it + swatch.size.max_element()));
        self.by_model[SWATCH].extend(seen.take(room).map(|(swatch, position)| Instance {
            position,
            presence: swatch.opacity,
            heading: Vec3::new(swatch.facing.x, 0.0, swatch.facing.y),
            travelled: -1.0,
            id: u32::from_be_bytes([0, swatch.colour[0], swatch.colour[1], swatch.colour[2]]),
            is_a_person: 0,
            size: swatch.size,
        }));
        let first = self.chosen;
        let all = self.by_model.concat();
        gpu.queue.write_buffer(&self.instances, (first * size_of::<Instance>()) as u64, bytemuck::cast_slice(&all));
        let range = |instances: &mut Vec<Instance>| {
            self.chosen += instances.len();
            (self.chosen - instances.drain(..).len()) as u32..self.chosen as u32
        };
        Chosen(self.by_model.iter_mut().map(range).collect())
    }

    pub(super) fn draw(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        pipeline: &wgpu::RenderPipeline,
        chosen: &Chosen,
    ) -> DrawCounts {
        let mut sent = DrawCounts::default();
        pass.set_pipeline(pipeline);
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_vertex_buffer(1, self.instances.slice(..));
        for (model, instances) in self.models.iter().zip(&chosen.0).filter(|(_, instances)| !instances.is_empty()) {
            pass.draw_indexed(model.clone(), 0, instances.clone());
            sent += DrawCounts { draws: 1, triangles: model.len() / 3 * instances.len() };
        }
        sent
    }
}
