//! All that depends on the quality: pipelines, shadow maps, the light volume, and their bind groups.

use std::cell::OnceCell;

use wgpu::TextureUsages as Usages;

use super::bindings::{Binding, group_of, layout_of};
use super::cascades::Cascades;
use super::coverage::Coverage;
use super::pipelines::{Layouts, Pipelines};
use super::shaders::Effects;
use super::targets::{Targets, surface_targets};
use super::textures::{DEPTH_FORMAT, Image, array_length, bytes_of};
use super::uniforms::Uniforms;
use super::{Gpu, Quality, SharedTextures, materials};

pub(super) struct Stage {
    pub(super) quality: Quality,
    layouts: Layouts,
    /// Each is made when it is first needed.
    plain: OnceCell<Pipelines>,
    with_effects: OnceCell<Pipelines>,
    pub(super) coverage: Coverage,
    pub(super) cascades: Cascades,
    /// The uniforms of the picture, and then of each shadow map.
    pub(super) frames: Vec<(wgpu::Buffer, wgpu::BindGroup)>,
    pub(super) images: wgpu::BindGroup,
    pub(super) shadow_maps: Vec<wgpu::TextureView>,
}

/// What a pass does with its images before it draws.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Start {
    Clear,
    Keep,
}

fn sampler(
    gpu: &Gpu,
    address_mode: wgpu::AddressMode,
    anisotropy_clamp: u16,
    compare: Option<wgpu::CompareFunction>,
) -> wgpu::Sampler {
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: address_mode,
        address_mode_v: address_mode,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        anisotropy_clamp,
        compare,
        ..Default::default()
    })
}

impl Stage {
    pub(super) fn new(
        gpu: &Gpu,
        quality: Quality,
        shared_textures: &SharedTextures,
        targets: &Targets,
        tile: &wgpu::BindGroupLayout,
    ) -> Self {
        use wgpu::AddressMode::{ClampToEdge, Repeat};
        let (cascades, side) = quality.cascades();
        let coverage = Coverage::new(gpu, quality.light_reach());
        // Mesa's software driver filters anisotropically by blurring everything.
        let anisotropy = if gpu.is_software() { 1 } else { quality.anisotropy() };
        // The cascades, then one for the hills and one for people and vehicles.
        let maps = cascades + 2;
        let buffers: Vec<_> =
            (0..1 + maps).map(|_| gpu.buffer(wgpu::BufferUsages::UNIFORM, size_of::<Uniforms>())).collect();
        let repeating = sampler(gpu, Repeat, anisotropy, None);
        let frame = |buffer| {
            [
                Binding::Uniforms(buffer),
                Binding::Texture(&coverage.map),
                Binding::Texture(&shared_textures.patterns),
                Binding::Sampler(&repeating),
            ]
        };
        let frame_layout = layout_of(gpu, &frame(&buffers[0]));
        let frames =
            buffers.iter().map(|buffer| (buffer.clone(), group_of(gpu, &frame_layout, &frame(buffer)))).collect();

        let layers = if gpu.adapter.get_info().backend == wgpu::Backend::Gl { array_length(maps) } else { maps };
        let shadows =
            Image::new(DEPTH_FORMAT, [side; 2]).layered(layers as u32).drawn(Usages::TEXTURE_BINDING).create(gpu);
        let layer = |base_array_layer| {
            let dimension = Some(wgpu::TextureViewDimension::D2);
            let array_layer_count = Some(1);
            shadows.texture().create_view(&wgpu::TextureViewDescriptor {
                dimension,
                base_array_layer,
                array_layer_count,
                ..Default::default()
            })
        };
        let images = [
            Binding::Uniforms(&materials::table(gpu)),
            Binding::Sampler(&sampler(gpu, ClampToEdge, anisotropy, None)),
            Binding::Sampler(&sampler(gpu, ClampToEdge, 1, None)),
            Binding::Texture(&shadows),
            Binding::Comparison(&sampler(gpu, ClampToEdge, 1, Some(wgpu::CompareFunction::GreaterEqual))),
            Binding::Unfiltered(&shadows),
            Binding::Texture(&shared_textures.sky_table),
            Binding::Texture(&coverage.volume),
            Binding::Texture(&shared_textures.overlay),
            Binding::Texture(&shared_textures.proposal),
            Binding::Nearest(&gpu.device.create_sampler(&Default::default())),
        ];
        let layouts = Layouts {
            frame: frame_layout,
            images: layout_of(gpu, &images),
            tile: tile.clone(),
            inputs: targets.layout.clone(),
            formats: surface_targets(quality).iter().map(|&target| targets.format_of(target)).collect(),
        };
        Self {
            quality,
            plain: OnceCell::new(),
            with_effects: OnceCell::new(),
            cascades: Cascades::default(),
            frames,
            images: group_of(gpu, &layouts.images, &images),
            layouts,
            shadow_maps: (0..maps as u32).map(layer).collect(),
            coverage,
        }
    }

    /// A software adapter runs both sides of every branch, so it gets shaders without the effects that are off. A GPU skips them
    /// anyway, and is spared the pause of compiling a second set.
    pub(super) fn pipelines(&self, gpu: &Gpu, needed: Effects) -> &Pipelines {
        let (made, effects) = match needed {
            Effects::Plain if gpu.is_software() => (&self.plain, Effects::Plain),
            _ => (&self.with_effects, Effects::All),
        };
        made.get_or_init(|| Pipelines::new(gpu, self.quality, effects, &self.layouts))
    }

    /// `frame` is the place of its uniforms among [`Stage::frames`].
    pub(super) fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        frame: usize,
        colours: &[wgpu::TextureView],
        depth: Option<&wgpu::TextureView>,
        start: Start,
        timestamp_writes: Option<wgpu::RenderPassTimestampWrites<'_>>,
    ) -> wgpu::RenderPass<'a> {
        fn operations<V: Default>(start: Start) -> wgpu::Operations<V> {
            let load = if start == Start::Keep { wgpu::LoadOp::Load } else { wgpu::LoadOp::default() };
            wgpu::Operations { load, store: wgpu::StoreOp::Store }
        }
        let colour = |view| {
            Some(wgpu::RenderPassColorAttachment {
                view,
                resolve_target: None,
                depth_slice: None,
                ops: operations(start),
            })
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &colours.iter().map(colour).collect::<Vec<_>>(),
            depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(operations(start)),
                stencil_ops: None,
            }),
            timestamp_writes,
            ..Default::default()
        });
        pass.set_bind_group(0, &self.frames[frame].1, &[]);
        pass
    }

    pub(super) fn bytes(&self) -> usize {
        bytes_of(&self.coverage.volume) + bytes_of(&self.shadow_maps[0])
    }
}
