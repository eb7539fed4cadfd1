//! The one renderer, for the window, the browser and pictures. It needs nothing that WebGL2 lacks.
//!
//! A frame is a list of [`Pass`]es over images of linear light, which are toned once at the end. [`Renderer::draw_frame`] runs them.

mod actors;
mod bindings;
mod blending;
mod camera;
mod cascades;
mod chunks;
mod clusters;
mod coverage;
mod draws;
mod enlarger;
mod far_faces;
mod figurines;
mod geometry;
mod gpu;
mod history;
mod horizon;
mod materials;
mod merging;
mod pages;
mod passes;
mod picture;
mod pipelines;
#[cfg(test)]
mod portability;
mod prisms;
mod proposal;
mod quality;
mod relief;
mod scene;
mod shaders;
mod shadows;
mod sky;
mod stage;
mod steps;
#[cfg_attr(target_family = "wasm", expect(dead_code, reason = "only `bench` times passes"))]
mod stopwatch;
mod targets;
#[cfg(test)]
mod tests;
mod textures;
mod tiles;
mod uniforms;

use actors::Actors;
use borough_core::space::Region;
use borough_core::{Bounds, CHUNK_SIDE, ChunkPos, MeshChange};
pub use camera::{Camera, Lens};
use chunks::{ChunkBuffers, Viewpoint};
use draws::Commands;
pub use enlarger::Enlarger;
use glam::{DVec2, Vec3, Vec3Swizzles};
pub use gpu::Gpu;
use history::{Blend, History};
pub use passes::{Pass, Passes};
pub use picture::Picture;
pub use quality::Quality;
pub use scene::{DebugViews, DrawCounts, Drawn, Scene, Swatch};
use shaders::Effects;
use sky::Sky;
use stage::Stage;
pub use stopwatch::Stopwatch;
use targets::{Target, Targets};
pub use textures::COLOUR_FORMAT;
use textures::{Image, bytes_of};
use tiles::Tiles;
use uniforms::{Squares, Uniforms};

/// Pixels along the side of the planner's overlay.
pub const OVERLAY_SIDE: u32 = 512;
/// Chunks beyond the radius that may still have a mesh.
const SLACK: i32 = 4;
/// Radians that the sun moves before the sky is worked out again. Less changes nothing that can be seen.
const SKY_STEP: f32 = 0.001;

pub struct Renderer {
    format: wgpu::TextureFormat,
    stage: Stage,
    shared_textures: SharedTextures,
    targets: Targets,
    chunks: ChunkBuffers,
    tiles: Tiles,
    actors: Actors,
    commands: Commands,
    sky: Sky,
    squares: Squares,
    history: History,
    /// For each pixel of a still picture, if not as many as its quality has.
    pub samples: Option<u32>,
    pub drawn: Drawn,
    /// Times each pass, if it is given one.
    pub stopwatch: Option<Stopwatch>,
}

/// The images that every quality shares.
struct SharedTextures {
    patterns: wgpu::TextureView,
    sky_table: wgpu::TextureView,
    overlay: wgpu::TextureView,
    proposal: wgpu::TextureView,
}

/// One frame, while it is being drawn.
struct Frame<'a> {
    gpu: &'a Gpu,
    scene: &'a Scene<'a>,
    screen: &'a wgpu::TextureView,
    encoder: wgpu::CommandEncoder,
    view: Viewpoint,
    passes: Passes,
    effects: Effects,
    /// Which of two images that take turns it draws into.
    is_odd: bool,
}

impl SharedTextures {
    /// Works out the sky, and fills its table.
    fn sky_under(&self, gpu: &Gpu, to_sun: Vec3) -> Sky {
        let [columns, rows] = sky::TABLE;
        let sky = Sky::under(to_sun);
        let channels = sky.table.iter().flat_map(|light| light.extend(1.0).to_array());
        let bits: Vec<u16> = channels.map(|channel| half::f16::from_f32(channel).to_bits()).collect();
        textures::upload(gpu, &self.sky_table, [0, 0], [columns, rows, 1], bytemuck::cast_slice(&bits));
        sky
    }
}

impl Renderer {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, quality: Quality) -> Self {
        let shared_textures = SharedTextures {
            patterns: materials::patterns(gpu),
            sky_table: Image::new(wgpu::TextureFormat::Rgba16Float, sky::TABLE).create(gpu),
            overlay: Image::new(COLOUR_FORMAT, [OVERLAY_SIDE; 2]).create(gpu),
            proposal: Image::new(wgpu::TextureFormat::R8Unorm, [proposal::SIDE; 2]).create(gpu),
        };
        let tiles = Tiles::new(gpu);
        let targets = Targets::new(gpu);
        Self {
            format,
            stage: Stage::new(gpu, quality, &shared_textures, &targets, &tiles.layout),
            sky: shared_textures.sky_under(gpu, Vec3::Y),
            shared_textures,
            targets,
            chunks: ChunkBuffers::default(),
            tiles,
            actors: Actors::new(gpu),
            commands: Commands::new(gpu),
            squares: Squares::default(),
            history: History::default(),
            samples: None,
            drawn: Drawn::default(),
            stopwatch: None,
        }
    }

    /// Meshes and tiles stay, but light must be sent again.
    pub fn set_quality(&mut self, gpu: &Gpu, quality: Quality) {
        if quality != self.stage.quality {
            self.stage = Stage::new(gpu, quality, &self.shared_textures, &self.targets, &self.tiles.layout);
            self.targets.resize([0; 2]);
        }
    }

    /// Tints all that stands on a square of ground, by a picture with premultiplied alpha and a clear rim.
    pub fn set_overlay(&mut self, gpu: &Gpu, overlay: Option<(Bounds, &[[u8; 4]])>) {
        self.squares.overlay = overlay.map(|(bounds, pixels)| {
            textures::upload(
                gpu,
                &self.shared_textures.overlay,
                [0, 0],
                [OVERLAY_SIDE, OVERLAY_SIDE, 1],
                pixels.as_flattened(),
            );
            bounds
        });
    }

    /// The ground on which a white model has colour.
    pub fn set_proposal(&mut self, gpu: &Gpu, ground: &[Region], viewer: DVec2) {
        self.squares.proposal = proposal::mask_of(ground, viewer).map(|(bounds, pixels)| {
            textures::upload(gpu, &self.shared_textures.proposal, [0, 0], [proposal::SIDE, proposal::SIDE, 1], &pixels);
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
                for &at in gone {
                    self.tiles.remove(at);
                }
                for tile in new {
                    self.tiles.insert(gpu, tile);
                }
                for tile in new {
                    cascades.outdate_with_hills(tile.position.bounds());
                }
            }
        }
        if let MeshChange::Ready(at, _) | MeshChange::Dropped(at) = change {
            coverage.outdate();
            cascades.outdate(at.bounds());
        }
    }

    /// The GPU memory of quads, tiles and images.
    pub fn bytes(&self) -> usize {
        let SharedTextures { patterns, overlay, proposal, .. } = &self.shared_textures;
        let shared_textures = bytes_of(patterns) * 4 / 3 + bytes_of(overlay) + bytes_of(proposal);
        self.chunks.bytes() + self.tiles.bytes() + self.stage.bytes() + self.targets.bytes() + shared_textures
    }

    fn passes_of(&self, scene: &Scene<'_>) -> Passes {
        Passes::of(self.stage.quality).without(scene.debug_views.left_out)
    }

    /// One frame of play, which is blended with those before it.
    pub fn draw(&mut self, gpu: &Gpu, scene: &Scene<'_>, screen: &wgpu::TextureView) {
        let size = size_of_image(screen);
        let passes = self.passes_of(scene);
        if self.targets.resize(size) {
            self.history.forget();
        }
        let blend = self.history.next(scene, size[0] as f32 / size[1] as f32, passes.has(Pass::Antialiasing));
        self.draw_frame(gpu, scene, screen, passes, blend);
    }

    /// A picture that stands alone, as the mean of several frames.
    fn draw_still(&mut self, gpu: &Gpu, scene: &Scene<'_>, screen: &wgpu::TextureView) {
        let mut passes = self.passes_of(scene);
        let samples = self.samples.unwrap_or(self.stage.quality.samples());
        let samples = if scene.debug_views.left_out.has(Pass::Antialiasing) { 1 } else { samples };
        self.targets.resize(size_of_image(screen));
        self.history.forget();
        passes.set(Pass::Antialiasing, samples > 1);
        for sample in 0..samples {
            passes.set(Pass::Tone, sample + 1 == samples);
            self.draw_frame(gpu, &Scene { is_still: true, ..*scene }, screen, passes, Blend::of_a_still(sample));
        }
    }

    fn draw_frame(&mut self, gpu: &Gpu, scene: &Scene<'_>, screen: &wgpu::TextureView, passes: Passes, blend: Blend) {
        let quality = self.stage.quality;
        let to_sun = scene.to_sun.as_vec3();
        if self.sky.to_sun.distance(to_sun) > if scene.is_still { 0.0 } else { SKY_STEP } {
            self.sky = self.shared_textures.sky_under(gpu, to_sun);
        }
        let mut uniforms = Uniforms::new(scene, size_of_image(screen), quality, &self.sky, blend, self.squares);
        let home = ChunkPos::containing(scene.focus.xz());
        let reach = scene.radius as i32 / CHUNK_SIDE + SLACK;
        self.stage.coverage.update(gpu, home, reach, self.chunks.positions());
        self.drawn = Drawn::default();
        self.actors.begin_frame();
        let mut frame = Frame {
            gpu,
            scene,
            screen,
            encoder: gpu.device.create_command_encoder(&Default::default()),
            view: Viewpoint { eye: scene.camera.eye, home, reach, looking: None },
            passes,
            effects: uniforms.effects(),
            is_odd: blend.is_odd,
        };

        let visible = self.cull(&frame);
        if passes.has(Pass::Shadows) {
            self.draw_shadows(&mut frame, &mut uniforms);
        }
        self.draw_surfaces(&mut frame, &visible);
        if quality != Quality::Low {
            self.light_the_surfaces(&mut frame);
        }
        self.draw_sky_and_glass(&mut frame, &visible);
        let picture = if passes.has(Pass::Antialiasing) { self.antialias(&mut frame) } else { Target::Picture };
        // Only the last sample of a still picture reaches the screen.
        if passes.has(Pass::Tone) || !scene.is_still {
            self.finish(&mut frame, picture);
        }

        gpu.queue.write_buffer(&self.stage.frames[0].0, 0, bytemuck::bytes_of(&uniforms));
        self.commands.upload(gpu);
        gpu.queue.submit([frame.encoder.finish()]);
    }
}

fn size_of_image(image: &wgpu::TextureView) -> [u32; 2] {
    [image.texture().width(), image.texture().height()]
}
