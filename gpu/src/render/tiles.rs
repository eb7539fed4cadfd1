//! The far view's tiles on the GPU, and the choice of what to draw of them.

use std::collections::BTreeMap;
use std::ops::Range;

use borough_core::{Bounds, FarFace, Prism, Tile, TilePos};
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use wgpu::BufferUsages;

use super::bindings::{Binding, group_of, layout_of};
use super::camera::Frustum;
use super::chunks::Viewpoint;
use super::clusters::Clusters;
use super::coverage::{Coverage, Share};
use super::pipelines::Pipelines;
use super::prisms::TRIANGLES;
use super::relief::{self, Errors, Resolution};
use super::textures::{COLOUR_FORMAT, Image};
use super::{DrawCounts, Gpu};

/// Metres by which a skirt may show below its tile.
const SKIRT: f32 = 48.0;
/// Ground is drawn coarser where that moves it by less than so many pixels.
const LEAST_ERROR: f32 = 0.5;
/// The fewest faces that are worth ending a draw call for.
const LEAST_SKIPPED: u32 = 64;

struct Resident {
    /// In metres.
    side: u32,
    errors: Errors,
    group: wgpu::BindGroup,
    trees: Option<Clusters<Prism>>,
    builds: Option<Clusters<Prism>>,
    faces: Option<Clusters<FarFace>>,
    /// Of its ground, in metres.
    heights: [f32; 2],
    bytes: usize,
}

pub(super) struct Tiles {
    pub(super) layout: wgpu::BindGroupLayout,
    ground_indices: wgpu::Buffer,
    prism_indices: wgpu::Buffer,
    residents: BTreeMap<TilePos, Resident>,
}

/// What decides whether a part of the far view is drawn.
#[derive(Clone, Copy)]
pub(super) struct TileCulling<'a> {
    pub(super) view: Viewpoint,
    pub(super) frustum: &'a Frustum,
    pub(super) coverage: &'a Coverage,
}

impl TileCulling<'_> {
    /// The metres to a box and whether chunks cut into it, unless it is out of view or chunks stand for all of it.
    fn of(self, bounds: Bounds, [bottom, top]: [f32; 2]) -> Option<(f32, bool)> {
        let from_eye = |at: DVec2, height: f32| (DVec3::new(at.x, height.into(), at.y) - self.view.eye).as_vec3();
        let min = from_eye(bounds.min, bottom);
        let max = from_eye(bounds.max, top);
        let meshed = self.frustum.may_see(min, max).then(|| self.coverage.meshed_share(bounds))?;
        (meshed != Share::All).then(|| (Vec3::ZERO.clamp(min, max).length(), meshed == Share::Some))
    }
}

struct GroundBuffers<'a> {
    tile: &'a Resident,
    grain: Resolution,
    distance: f32,
    is_cut: bool,
}

/// Prisms that are drawn in one call.
struct Batch<'a> {
    group: &'a wgpu::BindGroup,
    buffer: &'a wgpu::Buffer,
    prisms: Range<u32>,
    distance: f32,
}

/// The faces of one tile that are drawn with one pipeline.
struct Faces<'a> {
    group: &'a wgpu::BindGroup,
    buffer: &'a wgpu::Buffer,
    runs: Vec<Range<u32>>,
    distance: f32,
    is_cut: bool,
}

/// What to draw, nearest first.
pub(super) struct Seen<'a> {
    grounds: Vec<GroundBuffers<'a>>,
    trees: Vec<Batch<'a>>,
    builds: Vec<Batch<'a>>,
    faces: Vec<Faces<'a>>,
}

impl Seen<'_> {
    /// Of tiles, of trees and of faces.
    pub(super) fn counts(&self) -> [usize; 3] {
        let faces = self.faces.iter().flat_map(|it| &it.runs).map(|run| run.len()).sum();
        [self.grounds.len(), self.trees.iter().map(|it| it.prisms.len()).sum(), faces]
    }
}

impl Tiles {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let images = [wgpu::TextureFormat::R16Uint, COLOUR_FORMAT].map(|format| Image::new(format, [1, 1]).create(gpu));
        Self {
            layout: layout_of(gpu, &bindings(&gpu.buffer(BufferUsages::UNIFORM, 16), &images)),
            ground_indices: gpu.buffer_with(BufferUsages::INDEX, &relief::indices()),
            prism_indices: gpu.buffer_with(BufferUsages::INDEX, &TRIANGLES),
            residents: BTreeMap::new(),
        }
    }

    pub(super) fn insert(&mut self, gpu: &Gpu, tile: &Tile) {
        let origin = tile.position.origin();
        let side = tile.position.side();
        let place = gpu.buffer_with(BufferUsages::UNIFORM, &[origin.x, origin.y, side, 0]);
        let images = [
            Image::new(wgpu::TextureFormat::R16Uint, [Tile::CELLS + 3; 2])
                .create_with(gpu, bytemuck::cast_slice(&tile.heights)),
            Image::new(COLOUR_FORMAT, [Tile::PIXELS; 2]).mipmapped().create_with(gpu, tile.pixels.as_flattened()),
        ];
        let heights = [tile.heights.iter().min(), tile.heights.iter().max()];
        let (trees, builds): (Vec<Prism>, Vec<Prism>) = tile.prisms.iter().partition(|it| it.is_a_tree());
        let resident = Resident {
            side: side as u32,
            errors: Errors::of(&tile.heights),
            group: group_of(gpu, &self.layout, &bindings(&place, &images)),
            trees: Clusters::of(gpu, tile, &trees),
            builds: Clusters::of(gpu, tile, &builds),
            faces: Clusters::of(gpu, tile, &tile.faces),
            heights: heights.map(|height| height.map_or(0.0, |&units| f32::from(units) * Tile::HEIGHT_UNIT)),
            bytes: tile.bytes(),
        };
        self.residents.insert(tile.position, resident);
    }

    pub(super) fn remove(&mut self, at: TilePos) {
        self.residents.remove(&at);
    }

    pub(super) fn bytes(&self) -> usize {
        self.residents.values().map(|tile| tile.bytes).sum()
    }

    /// `scale` gives the pixels across a metre at a distance.
    pub(super) fn select(&self, culling: TileCulling<'_>, scale: impl Fn(f32) -> f32) -> Seen<'_> {
        let mut grounds = Vec::new();
        for (at, tile) in &self.residents {
            let heights = [tile.heights[0] - SKIRT, tile.heights[1]];
            // Chunks that only touch a tile do not cut into it.
            let Some((distance, is_cut)) = culling.of(at.bounds().grown(-0.001), heights) else { continue };
            let is_allowed = |grain: Resolution| !is_cut || grain.meets_chunks(tile.side);
            let grain = tile.errors.grain_within(LEAST_ERROR / scale(distance), is_allowed);
            grounds.push(GroundBuffers { tile, grain, distance, is_cut });
        }
        grounds.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        let trees = self.batches(culling, |it| &it.trees);
        let builds = self.batches(culling, |it| &it.builds);
        Seen { grounds, trees, builds, faces: self.faces(culling) }
    }

    fn faces(&self, culling: TileCulling<'_>) -> Vec<Faces<'_>> {
        let mut all: Vec<Faces<'_>> = Vec::new();
        for Resident { group, faces, .. } in self.residents.values() {
            let (Some(Clusters { buffer, all: clusters }), first) = (faces, all.len()) else { continue };
            for cluster in clusters {
                let Some((distance, is_cut)) = culling.of(cluster.bounds, cluster.heights) else { continue };
                if all[first..].iter().all(|it| it.is_cut != is_cut) {
                    all.push(Faces { group, buffer, runs: Vec::new(), distance, is_cut });
                }
                let toward_the_eye = |corner: DVec2| {
                    culling.view.looking.map_or(culling.view.eye.xz() - corner, |it| -it.xz().as_dvec2())
                };
                for own in all[first..].iter_mut().filter(|it| it.is_cut == is_cut) {
                    own.distance = own.distance.min(distance);
                    for run in cluster.facing(cluster.bounds.corners().map(|it| toward_the_eye(it).normalize_or_zero()))
                    {
                        // A call costs more than a few faces that look away.
                        match own.runs.last_mut().filter(|last| run.start - last.end < LEAST_SKIPPED) {
                            Some(last) => last.end = run.end,
                            None => own.runs.push(run),
                        }
                    }
                }
            }
        }
        all.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        all
    }

    fn batches(
        &self,
        culling: TileCulling<'_>,
        prisms_of: fn(&Resident) -> &Option<Clusters<Prism>>,
    ) -> Vec<Batch<'_>> {
        /// Metres by which a tree's card may reach beyond its prism.
        const SPREAD: f32 = 3.0;
        let mut batches: Vec<Batch<'_>> = Vec::new();
        for tile in self.residents.values() {
            let (Some(Clusters { buffer, all: clusters }), first) = (prisms_of(tile), batches.len()) else { continue };
            for cluster in clusters {
                let heights = [cluster.heights[0] - SPREAD, cluster.heights[1] + SPREAD];
                let Some((distance, _)) = culling.of(cluster.bounds, heights) else { continue };
                match batches[first..].last_mut().filter(|last| last.prisms.end == cluster.shapes.start) {
                    Some(last) => {
                        last.prisms.end = cluster.shapes.end;
                        last.distance = last.distance.min(distance);
                    }
                    None => {
                        batches.push(Batch { group: &tile.group, buffer, prisms: cluster.shapes.clone(), distance })
                    }
                }
            }
        }
        batches.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        batches
    }

    pub(super) fn draw(&self, pass: &mut wgpu::RenderPass<'_>, pipelines: &Pipelines, seen: &Seen<'_>) -> DrawCounts {
        let mut sent = DrawCounts::default();
        for is_cut in [true, false] {
            let faces = seen.faces.iter().filter(|it| it.is_cut == is_cut);
            sent += draw_faces(pass, &pipelines.far_faces[usize::from(is_cut)], faces);
        }
        sent += self.draw_builds(pass, &pipelines.prisms, &seen.builds);
        sent += draw_trees(pass, &pipelines.crowns, &seen.trees);
        for is_cut in [true, false] {
            let grounds = seen.grounds.iter().filter(|it| it.is_cut == is_cut).map(|it| (it.tile, it.grain));
            sent += self.draw_ground(pass, &pipelines.ground[usize::from(is_cut)], grounds);
        }
        pass.set_pipeline(&pipelines.skirts);
        for GroundBuffers { tile, grain, is_cut, .. } in &seen.grounds {
            let vertices = grain.skirts(tile.side, *is_cut);
            sent += DrawCounts { draws: 1, triangles: vertices.len() / 3 };
            pass.set_bind_group(2, &tile.group, &[]);
            pass.draw(vertices, 0..1);
        }
        sent
    }

    /// The buildings and the trees.
    pub(super) fn draw_shadows(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        pipelines: &Pipelines,
        culling: TileCulling<'_>,
    ) -> DrawCounts {
        let mut sent = self.draw_builds(pass, &pipelines.prism_shadows, &self.batches(culling, |it| &it.builds));
        sent += draw_trees(pass, &pipelines.crown_shadows, &self.batches(culling, |it| &it.trees));
        sent += draw_faces(pass, &pipelines.far_face_shadows, self.faces(culling).iter());
        sent
    }

    /// All the ground, that under the chunks too.
    pub(super) fn draw_hills(&self, pass: &mut wgpu::RenderPass<'_>, pipelines: &Pipelines) -> DrawCounts {
        /// In metres. The map is read from well over that much above the ground.
        const TOLERANCE: f32 = 4.0;
        let grounds = self.residents.values().map(|tile| (tile, tile.errors.grain_within(TOLERANCE, |_| true)));
        self.draw_ground(pass, &pipelines.hill_shadows, grounds)
    }

    fn draw_ground<'a>(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        pipeline: &wgpu::RenderPipeline,
        grounds: impl Iterator<Item = (&'a Resident, Resolution)>,
    ) -> DrawCounts {
        pass.set_pipeline(pipeline);
        pass.set_index_buffer(self.ground_indices.slice(..), wgpu::IndexFormat::Uint16);
        let mut sent = DrawCounts::default();
        for (tile, grain) in grounds {
            pass.set_bind_group(2, &tile.group, &[]);
            pass.draw_indexed(grain.indices(), 0, 0..1);
            sent += DrawCounts { draws: 1, triangles: grain.indices().len() / 3 };
        }
        sent
    }

    fn draw_builds(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        pipeline: &wgpu::RenderPipeline,
        batches: &[Batch<'_>],
    ) -> DrawCounts {
        pass.set_pipeline(pipeline);
        pass.set_index_buffer(self.prism_indices.slice(..), wgpu::IndexFormat::Uint16);
        let mut sent = DrawCounts::default();
        for Batch { group, buffer, prisms, .. } in batches {
            pass.set_bind_group(2, *group, &[]);
            pass.set_vertex_buffer(0, buffer.slice(..));
            pass.draw_indexed(0..3 * TRIANGLES.len() as u32, 0, prisms.clone());
            sent += DrawCounts { draws: 1, triangles: TRIANGLES.len() * prisms.len() };
        }
        sent
    }
}

/// A card for each.
fn draw_trees(pass: &mut wgpu::RenderPass<'_>, pipeline: &wgpu::RenderPipeline, batches: &[Batch<'_>]) -> DrawCounts {
    pass.set_pipeline(pipeline);
    let mut sent = DrawCounts::default();
    for Batch { group, buffer, prisms, .. } in batches {
        pass.set_bind_group(2, *group, &[]);
        pass.set_vertex_buffer(0, buffer.slice(..));
        pass.draw(0..4, prisms.clone());
        sent += DrawCounts { draws: 1, triangles: 2 * prisms.len() };
    }
    sent
}

fn draw_faces<'a>(
    pass: &mut wgpu::RenderPass<'_>,
    pipeline: &wgpu::RenderPipeline,
    all: impl Iterator<Item = &'a Faces<'a>>,
) -> DrawCounts {
    pass.set_pipeline(pipeline);
    let mut sent = DrawCounts::default();
    for Faces { group, buffer, runs, .. } in all {
        pass.set_bind_group(2, *group, &[]);
        pass.set_vertex_buffer(0, buffer.slice(..));
        for run in runs {
            pass.draw(0..4, run.clone());
            sent += DrawCounts { draws: 1, triangles: 2 * run.len() };
        }
    }
    sent
}

fn bindings<'a>(place: &'a wgpu::Buffer, [heights, pixels]: &'a [wgpu::TextureView; 2]) -> [Binding<'a>; 3] {
    [Binding::Uniforms(place), Binding::Texture(heights), Binding::Texture(pixels)]
}
