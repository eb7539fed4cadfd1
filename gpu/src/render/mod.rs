//! The one renderer, for the window, the browser and pictures. It needs nothing that WebGL2 lacks.
//!
//! A frame paints the sky map if the sun has moved, and each shadow cascade that is due. Then it draws facets and opaque quads from
//! the front, the far view, the backdrop, and water and glass from the back.

mod bindings;
mod blending;
mod camera;
mod cascades;
mod chunks;
mod coverage;
mod daylight;
mod draws;
mod enlarger;
mod gpu;
mod pages;
mod picture;
mod pipelines;
#[cfg(test)]
mod portability;
mod quality;
mod scene;
mod stage;
#[cfg(test)]
mod tests;
mod textures;
mod tiles;
mod uniforms;

use borough_core::{Bounds, CHUNK_SIDE, ChunkPos, MeshChange};
use camera::Frustum;
pub use camera::{Camera, Lens};
use chunks::{ChunkBuffers, Viewpoint};
use draws::Commands;
pub use enlarger::Enlarger;
use glam::Vec3Swizzles;
pub use gpu::Gpu;
pub use picture::Picture;
pub use quality::Quality;
pub use scene::{Aids, Drawn, Scene};
use stage::Stage;
pub use textures::COLOUR_FORMAT;
use textures::Image;
use tiles::Tiles;
use uniforms::Uniforms;

/// Pixels along the side of the planner's overlay.
pub const OVERLAY_SIDE: u32 = 512;
/// Chunks whose water and glass are sorted in one frame of play.
const SORTS: usize = 8;
/// Chunks beyond the radius that may still have a mesh.
const SLACK: i32 = 4;

pub struct Renderer {
    format: wgpu::TextureFormat,
    stage: Stage,
    chunks: ChunkBuffers,
    tiles: Tiles,
    commands: Commands,
    overlay: (wgpu::TextureView, Option<Bounds>),
    pub drawn: Drawn,
}

impl Renderer {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, quality: Quality) -> Self {
        let (tiles, overlay) = (Tiles::new(gpu), Image::new(COLOUR_FORMAT, [OVERLAY_SIDE; 2]).create(gpu));
        let (stage, (chunks, drawn)) = (Stage::new(gpu, format, quality, &overlay, &tiles.layout), Default::default());
        Self { format, stage, chunks, tiles, commands: Commands::new(gpu), overlay: (overlay, None), drawn }
    }

    /// Meshes and tiles stay, but light must be sent again.
    pub fn set_quality(&mut self, gpu: &Gpu, quality: Quality) {
        if quality != self.stage.quality {
            self.stage = Stage::new(gpu, self.format, quality, &self.overlay.0, &self.tiles.layout);
        }
    }

    /// Tints all that stands on a square of ground, by a picture with premultiplied alpha and a clear rim.
    pub fn set_overlay(&mut self, gpu: &Gpu, overlay: Option<(Bounds, &[[u8; 4]])>) {
        self.overlay.1 = overlay.map(|(bounds, pixels)| {
            textures::upload(gpu, &self.overlay.0, [0, 0], [OVERLAY_SIDE, OVERLAY_SIDE, 1], pixels.as_flattened());
            bounds
        });
    }

    pub fn apply(&mut self, gpu: &Gpu, change: &MeshChange) {
        let Stage { coverage, cascades, .. } = &mut self.stage;
        match change {
            MeshChange::Ready(at, mesh) => self.chunks.insert(gpu, *at, mesh),
            MeshChange::Dropped(at) => self.chunks.remove(*at),
            MeshChange::Lit(at, light) => coverage.light(gpu, *at, light),
            MeshChange::Tiles { gone, new } => {
                gone.iter().for_each(|&at| self.tiles.remove(at));
                new.iter().for_each(|tile| self.tiles.insert(gpu, tile));
                new.iter().for_each(|tile| cascades.outdate(tile.position.bounds()));
            }
            _ => {}
        }
        if let MeshChange::Ready(at, _) | MeshChange::Dropped(at) = change {
            coverage.outdate();
            cascades.outdate(at.bounds());
        }
    }

    /// The GPU memory of quads, tiles and images.
    pub fn bytes(&self) -> usize {
        self.chunks.bytes() + self.tiles.bytes() + self.stage.bytes()
    }

    pub fn draw(&mut self, gpu: &Gpu, scene: &Scene, screen: &wgpu::TextureView) {
        let size = screen.texture().size();
        let aspect = size.width as f32 / size.height as f32;
        let mut uniforms = Uniforms::new(scene, aspect, self.stage.quality, self.overlay.1);
        let (home, reach) = (ChunkPos::containing(scene.focus.xz()), scene.radius as i32 / CHUNK_SIDE + SLACK);
        let view = Viewpoint { eye: scene.camera.eye, home, reach, looking: None };
        self.stage.coverage.update(gpu, home, reach, self.chunks.positions());
        self.drawn = Drawn::default();

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        // A tenth of a degree changes nothing that can be seen.
        if self.stage.painted_sun.is_none_or(|sun| sun.distance(uniforms.to_sun) > 0.002) {
            self.stage.painted_sun = Some(uniforms.to_sun);
            let mut pass = self.begin(&mut encoder, 0, Some((&self.stage.sky_map, None)), None);
            pass.set_pipeline(&self.stage.pipelines.sky_map);
            pass.draw(0..3, 0..1);
        }
        let due = self.stage.cascades.due(scene, uniforms.to_light, self.stage.quality);
        for (index, (cascade, _)) in self.stage.cascades.drawn.iter().flatten().enumerate() {
            (uniforms.to_shadow[index], uniforms.shadow_texels[index]) =
                (cascade.matrix(view.eye), cascade.texel as f32);
        }
        for index in due {
            self.draw_shadows(gpu, &mut encoder, scene, view, index, uniforms);
        }
        gpu.queue.write_buffer(&self.stage.frames[0].0, 0, bytemuck::bytes_of(&uniforms));
        self.draw_picture(gpu, &mut encoder, scene, view, screen);
        self.commands.upload(gpu);
        gpu.queue.submit([encoder.finish()]);
    }

    fn draw_shadows(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        view: Viewpoint,
        index: usize,
        mut uniforms: Uniforms,
    ) {
        uniforms.to_clip = uniforms.to_shadow[index];
        gpu.queue.write_buffer(&self.stage.frames[1 + index].0, 0, bytemuck::bytes_of(&uniforms));
        let (frustum, view) = (Frustum::new(uniforms.to_clip), Viewpoint { looking: Some(-uniforms.to_light), ..view });
        let seen = self.chunks.in_view(view, &frustum);
        let (quads, facets) = (self.chunks.opaque(&seen, view), self.chunks.facets(&seen, None));
        let tiles = self.tiles.select(view.eye, scene.focus, reach_of(view), &frustum, &self.stage.coverage);
        let mut pass = self.begin(encoder, 1 + index, None, Some(&self.stage.shadow_maps[index]));
        pass.set_pipeline(&self.stage.pipelines.quad_shadows);
        self.drawn.draws += self.commands.draw(&mut pass, &quads, |page| self.chunks.quads.buffer(page));
        pass.set_pipeline(&self.stage.pipelines.facet_shadows);
        self.drawn.draws += self.commands.draw(&mut pass, &facets, |page| self.chunks.facets.buffer(page));
        self.tiles.draw_shadows(&mut pass, &self.stage.pipelines, &tiles, &mut self.drawn);
    }

    fn draw_picture(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        view: Viewpoint,
        screen: &wgpu::TextureView,
    ) {
        let (size, culler) = (screen.texture().size(), scene.aids.frozen.unwrap_or(scene.camera));
        let frustum = Frustum::new(culler.matrix(size.width as f32 / size.height as f32));
        let view = Viewpoint {
            eye: culler.eye,
            looking: matches!(culler.lens, Lens::Parallel { .. }).then_some(culler.forward),
            ..view
        };
        let mut seen = self.chunks.in_view(view, &frustum);
        self.chunks.sort_nearest_first(&mut seen);
        let (opaque, facets) = (self.chunks.opaque(&seen, view), self.chunks.facets(&seen, Some(view.eye)));
        let translucent = self.chunks.translucent(gpu, &seen, if scene.is_still { usize::MAX } else { SORTS });
        let tiles = self.tiles.select(view.eye, scene.focus, reach_of(view), &frustum, &self.stage.coverage);

        let (depth, samples) = self.stage.attachments(gpu, self.format, size);
        let colour = samples.as_ref().map_or((screen, None), |samples| (samples, Some(screen)));
        let (mut pass, pipelines) = (self.begin(encoder, 0, Some(colour), Some(&depth)), &self.stage.pipelines);
        pass.set_bind_group(1, &self.stage.images, &[]);
        pass.set_pipeline(&pipelines.facets);
        self.drawn.draws += self.commands.draw(&mut pass, &facets, |page| self.chunks.facets.buffer(page));
        pass.set_pipeline(&pipelines.opaque);
        self.drawn.draws += self.commands.draw(&mut pass, &opaque, |page| self.chunks.quads.buffer(page));
        self.tiles.draw(&mut pass, pipelines, &tiles, &mut self.drawn);
        pass.set_pipeline(&pipelines.backdrop);
        pass.draw(0..3, 0..1);
        pass.set_pipeline(&pipelines.translucent);
        self.drawn.draws += 1 + self.commands.draw(&mut pass, &translucent, |page| self.chunks.quads.buffer(page));
        (self.drawn.chunks, self.drawn.culled_chunks) = (seen.len(), self.chunks.positions().len() - seen.len());
        self.drawn.quads = facets.quads() + opaque.quads() + translucent.quads();
    }

    /// Clears what it draws into. `colour` is an image and the one that it is resolved to.
    fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        frame: usize,
        colour: Option<(&wgpu::TextureView, Option<&wgpu::TextureView>)>,
        depth: Option<&wgpu::TextureView>,
    ) -> wgpu::RenderPass<'a> {
        let colour = colour.map(|(view, resolve_target)| wgpu::RenderPassColorAttachment {
            view,
            resolve_target,
            depth_slice: None,
            ops: Default::default(),
        });
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: if colour.is_some() { std::slice::from_ref(&colour) } else { &[] },
            depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(Default::default()),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_bind_group(0, &self.stage.frames[frame].1, &[]);
        pass
    }
}

/// Metres from the focus within which a chunk may be drawn.
fn reach_of(view: Viewpoint) -> f64 {
    f64::from((view.reach + 1) * CHUNK_SIDE)
}
