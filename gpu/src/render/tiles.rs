//! The far view's tiles on the GPU.

use std::collections::BTreeMap;

use borough_core::{ChunkPos, Tile, TilePos};
use glam::{DVec3, Vec3};
use wgpu::BufferUsages;

use super::bindings::{Binding, group_of, layout_of};
use super::camera::Frustum;
use super::coverage::Coverage;
use super::pipelines::Pipelines;
use super::textures::{COLOUR_FORMAT, Image};
use super::{Drawn, Gpu};

const CELLS: u32 = Tile::CELLS;
/// How far a building may reach out of its tile, and a skirt below it, in metres.
const OVERHANG: f32 = 48.0;
/// The walls and the roof of a prism, among the corners that `far.wgsl` numbers.
const PRISM: [[u16; 3]; 14] = [
    [0, 1, 5],
    [0, 5, 4],
    [1, 2, 6],
    [1, 6, 5],
    [2, 3, 7],
    [2, 7, 6],
    [3, 0, 4],
    [3, 4, 7],
    [4, 5, 9],
    [4, 9, 8],
    [6, 7, 8],
    [6, 8, 9],
    [5, 6, 9],
    [7, 4, 8],
];

struct Resident {
    group: wgpu::BindGroup,
    prisms: Option<(wgpu::Buffer, u32)>,
    heights: [f32; 2],
    bytes: usize,
}

pub(super) struct Tiles {
    pub(super) layout: wgpu::BindGroupLayout,
    /// The triangles of a prism, and then of a tile's ground.
    indices: wgpu::Buffer,
    residents: BTreeMap<TilePos, Resident>,
}

/// The tiles to draw, nearest first: the whole ones, and those that chunks cut into.
pub(super) struct Seen<'a>([Vec<&'a Resident>; 2]);

impl Tiles {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let row = CELLS as u16 + 1;
        let cells = (0..row * (row - 1)).filter(|corner| corner % row < row - 1);
        let ground = cells.flat_map(|first| [0, row, 1, 1, row, row + 1].map(|step| first + step));
        let indices: Vec<u16> = PRISM.into_iter().flatten().chain(ground).collect();
        let images = [wgpu::TextureFormat::R16Uint, COLOUR_FORMAT].map(|format| Image::new(format, [1, 1]).create(gpu));
        let layout = layout_of(gpu, &bindings(&gpu.buffer(BufferUsages::UNIFORM, 16), &images));
        Self { layout, indices: gpu.buffer_with(BufferUsages::INDEX, &indices), residents: BTreeMap::new() }
    }

    pub(super) fn insert(&mut self, gpu: &Gpu, tile: &Tile) {
        let (origin, side) = (tile.position.origin(), tile.position.side());
        let place = gpu.buffer_with(BufferUsages::UNIFORM, &[origin.x, origin.y, side, 0]);
        let images = [
            Image::new(wgpu::TextureFormat::R16Uint, [CELLS + 3; 2])
                .create_with(gpu, bytemuck::cast_slice(&tile.heights)),
            Image::new(COLOUR_FORMAT, [Tile::PIXELS; 2]).mipmapped().create_with(gpu, tile.pixels.as_flattened()),
        ];
        let tops = tile.heights.iter().copied().chain(tile.prisms.iter().map(|prism| prism.heights[2]));
        let heights = [tops.clone().min(), tops.max()].map(|top| f32::from(top.unwrap_or(0)) * Tile::HEIGHT_UNIT);
        let prisms = || (gpu.buffer_with(BufferUsages::VERTEX, &tile.prisms), tile.prisms.len() as u32);
        let (group, prisms) =
            (group_of(gpu, &self.layout, &bindings(&place, &images)), (!tile.prisms.is_empty()).then(prisms));
        self.residents.insert(tile.position, Resident { group, prisms, heights, bytes: tile.bytes() });
    }

    pub(super) fn remove(&mut self, at: TilePos) {
        self.residents.remove(&at);
    }

    pub(super) fn bytes(&self) -> usize {
        self.residents.values().map(|tile| tile.bytes).sum()
    }

    /// No chunk is farther than `reach` from `focus`.
    pub(super) fn select(
        &self,
        eye: DVec3,
        focus: DVec3,
        reach: f64,
        frustum: &Frustum,
        coverage: &Coverage,
    ) -> Seen<'_> {
        let mut seen: Vec<(f32, bool, &Resident)> = Vec::new();
        for (at, tile) in &self.residents {
            let (around, side) = (at.bounds().grown(OVERHANG.into()), at.side() as f32);
            let corner = (DVec3::new(at.origin().x.into(), 0.0, at.origin().y.into()) - eye).as_vec3();
            let (min, max) = (
                corner + Vec3::Y * tile.heights[0] - OVERHANG,
                corner + Vec3::new(side, tile.heights[1], side) + OVERHANG,
            );
            let is_cut = around.touches(borough_core::Bounds::around(glam::Vec3Swizzles::xz(focus), reach));
            let is_hidden = || is_cut && ChunkPos::covering(around).all(|chunk| coverage.is_meshed(chunk));
            if frustum.may_see(min, max) && !is_hidden() {
                seen.push((Vec3::ZERO.clamp(min, max).length(), is_cut, tile));
            }
        }
        seen.sort_by(|a, b| a.0.total_cmp(&b.0));
        Seen([false, true].map(|is_cut| seen.iter().filter(|it| it.1 == is_cut).map(|it| it.2).collect()))
    }

    pub(super) fn draw(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        pipelines: &Pipelines,
        seen: &Seen<'_>,
        drawn: &mut Drawn,
    ) {
        let first_of_ground = PRISM.as_flattened().len() as u32;
        for (cut, tiles) in seen.0.iter().enumerate().rev() {
            drawn.prisms += self.draw_prisms(pass, &pipelines.prisms[cut], tiles, drawn);
            pass.set_pipeline(&pipelines.ground[cut]);
            for tile in tiles {
                pass.set_bind_group(2, &tile.group, &[]);
                pass.draw_indexed(first_of_ground..first_of_ground + 6 * CELLS * CELLS, 0, 0..1);
            }
        }
        pass.set_pipeline(&pipelines.skirts);
        for (tiles, lines) in seen.0.iter().zip([2, CELLS + 1]) {
            for tile in tiles {
                pass.set_bind_group(2, &tile.group, &[]);
                pass.draw(0..6 * lines * 2 * CELLS, 0..1);
            }
            (drawn.tiles, drawn.draws) = (drawn.tiles + tiles.len(), drawn.draws + 2 * tiles.len());
        }
    }

    pub(super) fn draw_shadows(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        pipelines: &Pipelines,
        seen: &Seen<'_>,
        drawn: &mut Drawn,
    ) {
        self.draw_prisms(pass, &pipelines.prism_shadows, &seen.0.concat(), drawn);
    }

    /// Gives their number.
    fn draw_prisms(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        pipeline: &wgpu::RenderPipeline,
        tiles: &[&Resident],
        drawn: &mut Drawn,
    ) -> usize {
        pass.set_pipeline(pipeline);
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        let mut total = 0;
        for (group, (prisms, count)) in tiles.iter().filter_map(|tile| Some((&tile.group, tile.prisms.as_ref()?))) {
            pass.set_bind_group(2, group, &[]);
            pass.set_vertex_buffer(0, prisms.slice(..));
            pass.draw_indexed(0..PRISM.as_flattened().len() as u32, 0, 0..*count);
            (total, drawn.draws) = (total + *count as usize, drawn.draws + 1);
        }
        total
    }
}

fn bindings<'a>(place: &'a wgpu::Buffer, [heights, pixels]: &'a [wgpu::TextureView; 2]) -> [Binding<'a>; 3] {
    [Binding::Uniforms(place), Binding::Texture(heights), Binding::Texture(pixels)]
}
