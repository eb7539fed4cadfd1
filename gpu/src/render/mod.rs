//! The one renderer, for the window, the browser and pictures. It needs nothing that WebGL2 lacks.
//!
//! A frame paints the sky map if the sun has moved, and each shadow cascade that is due. Then it draws opaque quads and facets from
//! the front, people, the far view, the backdrop, and water and glass from the back.

mod actors;
mod bindings;
mod blending;
mod camera;
mod cascades;
mod chunks;
mod clusters;
mod coverage;
mod daylight;
mod draws;
mod enlarger;
mod far_faces;
mod figurines;
mod gpu;
mod merging;
mod pages;
mod picture;
mod pipelines;
#[cfg(test)]
mod portability;
mod prisms;
mod quality;
mod relief;
mod scene;
mod shadows;
mod stage;
#[cfg_attr(target_family = "wasm", expect(dead_code, reason = "only `bench` times passes"))]
mod stopwatch;
#[cfg(test)]
mod tests;
mod textures;
mod tiles;
mod uniforms;

use actors::Actors;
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
pub use scene::{Aids, Drawn, Scene, Sent};
use stage::Stage;
pub use stopwatch::{Canvas, Stopwatch};
pub use textures::COLOUR_FORMAT;
use textures::Image;
use tiles::{Outlook, Tiles};
use uniforms::{Effects, Uniforms};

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
    actors: Actors,
    commands: Commands,
    overlay: (wgpu::TextureView, Option<Bounds>),
    pub drawn: Drawn,
    /// Times each pass, if it is given one.
    pub stopwatch: Option<Stopwatch>,
}

impl Renderer {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, quality: Quality) -> Self {
        let (tiles, overlay) = (Tiles::new(gpu), Image::new(COLOUR_FORMAT, [OVERLAY_SIDE; 2]).create(gpu));
        Self {
            format,
            stage: Stage::new(gpu, format, quality, &overlay, &tiles.layout),
            chunks: ChunkBuffers::default(),
            tiles,
            actors: Actors::new(gpu),
            commands: Commands::new(gpu),
            overlay: (overlay, None),
            drawn: Drawn::default(),
            stopwatch: None,
        }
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
                new.iter().for_each(|tile| cascades.outdate_with_hills(tile.position.bounds()));
            }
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
            let timestamps = self.stopwatch.as_mut().map(|it| it.time(Canvas::SkyMap));
            let mut pass = self.stage.begin(&mut encoder, 0, Some((&self.stage.sky_map, None)), None, timestamps);
            pass.set_pipeline(&self.stage.pipelines(gpu, uniforms.effects()).sky_map);
            pass.draw(0..3, 0..1);
        }
        self.actors.begin_frame();
        self.draw_shadows(gpu, &mut encoder, scene, view, &mut uniforms);
        gpu.queue.write_buffer(&self.stage.frames[0].0, 0, bytemuck::bytes_of(&uniforms));
        self.draw_picture(gpu, &mut encoder, scene, view, uniforms.effects(), screen);
        self.commands.upload(gpu);
        gpu.queue.submit([encoder.finish()]);
    }

    fn draw_picture(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        view: Viewpoint,
        effects: Effects,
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
        let unlit = self.stage.quality.light_reach() + 1;
        let (near, distant) = self.chunks.within_and_beyond(&seen, view.home, unlit);
        let scale = culler.pixels_across_a_metre(size.height);
        let is_shaded = |distance: f32| scale(distance) >= self.stage.quality.least_shaded();
        let [near_facets, distant_facets] = [&near, &distant].map(|seen| self.chunks.facets(seen, view.eye, &scale));
        let [near, distant] = [near, distant].map(|seen| self.chunks.opaque(&seen, view, is_shaded));
        let panes = self.chunks.panes(&seen);
        let translucent = self.chunks.translucent(gpu, &seen, if scene.is_still { usize::MAX } else { SORTS });
        let outlook = Outlook { view, frustum: &frustum, coverage: &self.stage.coverage };
        let tiles = self.tiles.select(outlook, &scale);
        let actors = self.actors.choose(gpu, scene.actors, scene.camera.eye, &frustum);

        let (depth, samples) = self.stage.attachments(gpu, size);
        let colour = samples.as_ref().map_or((screen, None), |samples| (samples, Some(screen)));
        let timestamps = self.stopwatch.as_mut().map(|it| it.time(Canvas::Picture));
        let mut pass = self.stage.begin(encoder, 0, Some(colour), Some(&depth), timestamps);
        let (pipelines, sent) = (self.stage.pipelines(gpu, effects), &mut self.drawn.sent);
        pass.set_bind_group(1, &self.stage.images, &[]);
        pass.set_pipeline(&pipelines.opaque);
        sent.blocks = self.commands.draw(&mut pass, &near, &self.chunks.quads);
        sent.actors = self.actors.draw(&mut pass, &pipelines.actors, &actors);
        pass.set_pipeline(&pipelines.facets);
        sent.facets = self.commands.draw(&mut pass, &near_facets, &self.chunks.facets);
        pass.set_pipeline(&pipelines.distant);
        sent.blocks += self.commands.draw(&mut pass, &distant, &self.chunks.quads);
        pass.set_pipeline(&pipelines.distant_facets);
        sent.facets += self.commands.draw(&mut pass, &distant_facets, &self.chunks.facets);
        sent.far = self.tiles.draw(&mut pass, pipelines, &tiles);
        pass.set_pipeline(&pipelines.backdrop);
        pass.draw(0..3, 0..1);
        sent.far += Sent { draws: 1, triangles: 1 };
        pass.set_pipeline(&pipelines.translucent);
        sent.translucent = self.commands.draw(&mut pass, &translucent, &self.chunks.quads);
        pass.set_pipeline(&pipelines.panes);
        sent.translucent += self.commands.draw(&mut pass, &panes, &self.chunks.facets);
        (self.drawn.chunks, self.drawn.culled_chunks) = (seen.len(), self.chunks.positions().len() - seen.len());
        [self.drawn.tiles, self.drawn.prisms, self.drawn.far_faces] = tiles.counts();
    }
}
