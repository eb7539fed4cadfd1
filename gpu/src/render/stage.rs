//! All that depends on the quality: pipelines, the images that are drawn into, and their bind groups.

use std::cell::OnceCell;

use wgpu::TextureUsages as Usages;

use super::bindings::{Binding, group_of, layout_of};
use super::cascades::Cascades;
use super::coverage::Coverage;
use super::pipelines::Pipelines;
use super::textures::{COLOUR_FORMAT, DEPTH_FORMAT, Image, block_textures, bytes_of};
use super::uniforms::{Effects, Uniforms};
use super::{Gpu, Quality};

pub(super) struct Stage {
    pub(super) quality: Quality,
    format: wgpu::TextureFormat,
    /// Of the frame, the images and a tile.
    layouts: [wgpu::BindGroupLayout; 3],
    /// Each is made when it is first needed.
    plain: OnceCell<Pipelines>,
    with_effects: OnceCell<Pipelines>,
    pub(super) coverage: Coverage,
    pub(super) cascades: Cascades,
    /// The uniforms of the picture, and then of each shadow map.
    pub(super) frames: Vec<(wgpu::Buffer, wgpu::BindGroup)>,
    pub(super) images: wgpu::BindGroup,
    pub(super) shadow_maps: Vec<wgpu::TextureView>,
    pub(super) sky_map: wgpu::TextureView,
    /// The sun that the sky map was painted for.
    pub(super) painted_sun: Option<glam::Vec3>,
    /// The depth image, and the multisampled colour image if there is one, at the size of the last frame.
    attachments: Option<(wgpu::TextureView, Option<wgpu::TextureView>)>,
}

impl Stage {
    pub(super) fn new(
        gpu: &Gpu,
        format: wgpu::TextureFormat,
        quality: Quality,
        overlay: &wgpu::TextureView,
        tile: &wgpu::BindGroupLayout,
    ) -> Self {
        let ((cascades, side), coverage) = (quality.cascades(), Coverage::new(gpu, quality.light_reach()));
        // The cascades, then one for the hills and one for people and vehicles.
        let maps = cascades + 2;
        let buffers: Vec<_> =
            (0..1 + maps).map(|_| gpu.buffer(wgpu::BufferUsages::UNIFORM, size_of::<Uniforms>())).collect();
        let frame = |buffer| [Binding::Uniforms(buffer), Binding::Texture(&coverage.map)];
        let frame_layout = layout_of(gpu, &frame(&buffers[0]));
        let frames =
            buffers.iter().map(|buffer| (buffer.clone(), group_of(gpu, &frame_layout, &frame(buffer)))).collect();

        let shadows = Image::new(DEPTH_FORMAT, [side; 2])
            .layered(super::textures::array_length(maps) as u32)
            .drawn(1, Usages::TEXTURE_BINDING)
            .create(gpu);
        let layer = |base_array_layer| {
            let (dimension, array_layer_count) = (Some(wgpu::TextureViewDimension::D2), Some(1));
            shadows.texture().create_view(&wgpu::TextureViewDescriptor {
                dimension,
                base_array_layer,
                array_layer_count,
                ..Default::default()
            })
        };
        let sky_map = Image::new(COLOUR_FORMAT, [quality.sky_side(); 2]).drawn(1, Usages::TEXTURE_BINDING).create(gpu);
        let sampler = |address_mode, anisotropy_clamp, compare| {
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
        };
        // Mesa's software driver filters anisotropically by blurring everything.
        let (clamp, anisotropy) =
            (wgpu::AddressMode::ClampToEdge, if gpu.is_software() { 1 } else { quality.anisotropy() });
        let images = [
            Binding::Texture(&block_textures(gpu)),
            Binding::Sampler(&sampler(wgpu::AddressMode::Repeat, anisotropy, None)),
            Binding::Sampler(&sampler(clamp, anisotropy, None)),
            Binding::Texture(&shadows),
            Binding::Comparison(&sampler(clamp, 1, Some(wgpu::CompareFunction::GreaterEqual))),
            Binding::Texture(&sky_map),
            Binding::Texture(&coverage.volume),
            Binding::Texture(overlay),
            Binding::Sampler(&sampler(clamp, 1, None)),
        ];
        let images_layout = layout_of(gpu, &images);
        Self {
            quality,
            format,
            plain: OnceCell::new(),
            with_effects: OnceCell::new(),
            cascades: Cascades::default(),
            frames,
            images: group_of(gpu, &images_layout, &images),
            layouts: [frame_layout, images_layout, tile.clone()],
            shadow_maps: (0..maps as u32).map(layer).collect(),
            painted_sun: None,
            attachments: None,
            coverage,
            sky_map,
        }
    }

    /// A software adapter runs both sides of every branch, so it gets shaders without the effects that are off. A GPU skips them
    /// anyway, and is spared the pause of compiling a second set.
    pub(super) fn pipelines(&self, gpu: &Gpu, needed: Effects) -> &Pipelines {
        let (made, effects) = match needed {
            Effects::Plain if gpu.is_software() => (&self.plain, Effects::Plain),
            _ => (&self.with_effects, Effects::All),
        };
        made.get_or_init(|| Pipelines::new(gpu, self.format, self.quality, effects, self.layouts.each_ref()))
    }

    /// The depth image and any multisampled colour image that go with `screen`.
    pub(super) fn attachments(
        &mut self,
        gpu: &Gpu,
        size: wgpu::Extent3d,
    ) -> (wgpu::TextureView, Option<wgpu::TextureView>) {
        let samples = self.quality.samples();
        let image = |format| Image::new(format, [size.width, size.height]).drawn(samples, Usages::empty()).create(gpu);
        self.attachments.take_if(|(depth, _)| depth.texture().size() != size);
        self.attachments.get_or_insert_with(|| (image(DEPTH_FORMAT), (samples > 1).then(|| image(self.format)))).clone()
    }

    /// Clears what it draws into. `colour` is an image and the one that it is resolved to.
    pub(super) fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        frame: usize,
        colour: Option<(&wgpu::TextureView, Option<&wgpu::TextureView>)>,
        depth: Option<&wgpu::TextureView>,
        timestamp_writes: Option<wgpu::RenderPassTimestampWrites<'_>>,
    ) -> wgpu::RenderPass<'a> {
        // Nothing reads the picture's samples or its depth after the pass, so a tiled GPU need never write them out.
        let store = |is_read: bool| if is_read { wgpu::StoreOp::Store } else { wgpu::StoreOp::Discard };
        let colour = colour.map(|(view, resolve_target)| wgpu::RenderPassColorAttachment {
            view,
            resolve_target,
            depth_slice: None,
            ops: wgpu::Operations { store: store(resolve_target.is_none()), ..Default::default() },
        });
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: if colour.is_some() { std::slice::from_ref(&colour) } else { &[] },
            depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(wgpu::Operations { store: store(colour.is_none()), ..Default::default() }),
                stencil_ops: None,
            }),
            timestamp_writes,
            ..Default::default()
        });
        pass.set_bind_group(0, &self.frames[frame].1, &[]);
        pass
    }

    pub(super) fn bytes(&self) -> usize {
        let attachments = self.attachments.iter().flat_map(|(depth, colour)| [depth].into_iter().chain(colour));
        let images = [&self.sky_map, &self.coverage.volume].into_iter().chain(self.shadow_maps.first());
        attachments.chain(images).map(bytes_of).sum()
    }
}
