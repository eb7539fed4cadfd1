//! The one renderer, for the window and for pictures. It uses nothing that WebGL2 lacks.

mod camera;
mod chunks;
mod gpu;
mod picture;
mod pipelines;
mod textures;

use borough_core::{ChunkPos, MeshChange, Target};
pub use camera::{Camera, Lens};
use camera::{Frustum, from_the_sun};
use chunks::{ChunkBuffers, Outlook};
use glam::{DVec3, IVec3, Mat4, Vec2, Vec3, Vec3Swizzles};
pub use gpu::{Gpu, WITHOUT_GRAPHICS, no_adapter};
pub use picture::{PICTURE_FORMAT, picture};
use pipelines::Pipelines;
use textures::{DEPTH_FORMAT, attachment};

/// Mid-morning, in the south-east.
const TO_SUN: Vec3 = Vec3::new(0.56, 0.72, 0.41);
/// How far around the focus shadows are cast for a camera on the ground, in metres.
const SHADOW_RADIUS: f64 = 190.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Quality {
    /// For software adapters.
    Plain,
    /// With shadows and smooth edges.
    Fine,
}

/// What one frame shows.
pub struct Scene {
    pub camera: Camera,
    /// The middle of the loaded disc, at about the height of the ground.
    pub focus: DVec3,
    /// The radius of that disc. Fog hides its rim.
    pub radius: f64,
    pub target: Option<Target>,
    pub has_crosshair: bool,
}

/// The shader's `Frame`. Positions are relative to the eye.
#[derive(Clone, Copy, bytemuck::NoUninit)]
#[repr(C)]
struct Uniforms {
    to_clip: Mat4,
    from_clip: Mat4,
    to_shadow: Mat4,
    home_corner: Vec3,
    shadow_texel: f32,
    to_sun: Vec3,
    radius: f32,
    focus: Vec3,
    is_parallel: u32,
    target_corner: Vec3,
    target_height: f32,
    home_chunk: [i32; 2],
    pixel: Vec2,
}

pub struct Renderer {
    format: wgpu::TextureFormat,
    quality: Quality,
    pipelines: Pipelines,
    uniforms: wgpu::Buffer,
    shadow_map: wgpu::TextureView,
    chunks: ChunkBuffers,
    /// The depth image, and the multisampled colour image if there is one, at the size of the last frame.
    attachments: Option<(wgpu::TextureView, Option<wgpu::TextureView>)>,
}

impl Quality {
    fn samples(self) -> u32 {
        if self == Self::Fine { 4 } else { 1 }
    }
}

impl Renderer {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, quality: Quality) -> Self {
        let uniforms = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("frame"),
            size: size_of::<Uniforms>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let shadow_side =
            if quality == Quality::Fine { gpu.device.limits().max_texture_dimension_2d.min(4096) } else { 1 };
        let shadow_map = attachment(gpu, DEPTH_FORMAT, [shadow_side; 2], 1, wgpu::TextureUsages::TEXTURE_BINDING);
        let pipelines = Pipelines::new(gpu, format, quality.samples(), &uniforms, &shadow_map);
        Self { format, quality, pipelines, uniforms, shadow_map, chunks: ChunkBuffers::default(), attachments: None }
    }

    pub fn apply(&mut self, gpu: &Gpu, change: MeshChange) {
        match change {
            MeshChange::Ready(at, mesh) => self.chunks.insert(gpu, at, &mesh),
            MeshChange::Dropped(at) => self.chunks.remove(at),
            _ => {}
        }
    }

    pub fn draw(&mut self, gpu: &Gpu, scene: &Scene, screen: &wgpu::TextureView) {
        let size = screen.texture().size();
        let uniforms = self.uniforms_for(scene, Vec2::new(size.width as f32, size.height as f32));
        gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&uniforms));
        let (depth, samples) =
            self.attachments.take().filter(|(depth, _)| depth.texture().size() == size).unwrap_or_else(|| {
                let image = |format| {
                    attachment(
                        gpu,
                        format,
                        [size.width, size.height],
                        self.quality.samples(),
                        wgpu::TextureUsages::empty(),
                    )
                };
                (image(DEPTH_FORMAT), (self.quality.samples() > 1).then(|| image(self.format)))
            });
        // A chunk left behind by a teleport must not be drawn: its quads know their place only modulo 256 chunks.
        let select = |matrix, outlook| {
            self.chunks.select(scene.camera.eye, scene.focus, scene.radius + 80.0, &Frustum::new(matrix), outlook)
        };

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        if self.quality == Quality::Fine {
            let mut pass = self.begin(&mut encoder, None, &self.shadow_map);
            pass.set_pipeline(&self.pipelines.shadow);
            self.chunks.draw(&mut pass, &select(uniforms.to_shadow, Outlook::Against(-uniforms.to_sun)).opaque);
        }
        let outlook =
            if uniforms.is_parallel == 1 { Outlook::Against(scene.camera.forward) } else { Outlook::TowardTheEye };
        let draws = select(uniforms.to_clip, outlook);
        let colour = wgpu::RenderPassColorAttachment {
            view: samples.as_ref().unwrap_or(screen),
            resolve_target: samples.as_ref().map(|_| screen),
            depth_slice: None,
            ops: Default::default(),
        };
        let mut pass = self.begin(&mut encoder, Some(colour), &depth);
        pass.set_bind_group(1, &self.pipelines.images, &[]);
        pass.set_pipeline(&self.pipelines.opaque);
        self.chunks.draw(&mut pass, &draws.opaque);
        pass.set_pipeline(&self.pipelines.sky);
        pass.draw(0..3, 0..1);
        pass.set_pipeline(&self.pipelines.translucent);
        self.chunks.draw(&mut pass, &draws.translucent);
        if scene.has_crosshair {
            pass.set_pipeline(&self.pipelines.crosshair);
            pass.draw(0..4, 0..4);
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        self.attachments = Some((depth, samples));
    }

    fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        colour: Option<wgpu::RenderPassColorAttachment<'_>>,
        depth: &wgpu::TextureView,
    ) -> wgpu::RenderPass<'a> {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: if colour.is_some() { std::slice::from_ref(&colour) } else { &[] },
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: depth,
                depth_ops: Some(Default::default()),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_bind_group(0, &self.pipelines.frame, &[]);
        pass
    }

    fn uniforms_for(&self, scene: &Scene, size: Vec2) -> Uniforms {
        let from_eye = |point: DVec3| (point - scene.camera.eye).as_vec3();
        let (home, to_clip, to_sun) =
            (ChunkPos::containing(scene.focus.xz()), scene.camera.matrix(size.x / size.y), TO_SUN.normalize());
        let home_corner = DVec3::new(home.origin().x.into(), 0.0, home.origin().y.into());
        // The shadow map moves a chunk at a time, so that shadows do not crawl as the camera moves.
        let shadow_middle = from_eye(home_corner.with_y((scene.focus.y / 16.0).floor() * 16.0));
        let is_aloft = scene.focus.distance(scene.camera.eye) > 10.0;
        let shadow_radius = if is_aloft { scene.radius } else { scene.radius.min(SHADOW_RADIUS) }.max(32.0) as f32;
        let shadow_texel = 2.0 * shadow_radius / self.shadow_map.texture().width() as f32;
        Uniforms {
            to_clip,
            from_clip: to_clip.inverse(),
            to_shadow: from_the_sun(to_sun, shadow_middle, shadow_radius),
            home_corner: from_eye(home_corner),
            shadow_texel: if self.quality == Quality::Fine { shadow_texel } else { 0.0 },
            to_sun,
            radius: scene.radius.max(16.0) as f32,
            focus: from_eye(scene.focus),
            is_parallel: matches!(scene.camera.lens, Lens::Parallel { .. }).into(),
            target_corner: scene.target.map_or(Vec3::ZERO, |target| from_eye(IVec3::from(target.position).as_dvec3())),
            target_height: scene.target.map_or(0.0, |target| target.block.solid_halves() as f32 / 2.0),
            home_chunk: [home.x, home.z],
            pixel: 2.0 / size,
        }
    }
}
