//! All that depends on the quality: pipelines, the images that are drawn into, and their bind groups.

use wgpu::TextureUsages as Usages;

use super::bindings::{Binding, group_of, layout_of};
use super::cascades::Cascades;
use super::coverage::Coverage;
use super::pipelines::Pipelines;
use super::textures::{COLOUR_FORMAT, DEPTH_FORMAT, Image, block_textures, bytes_of};
use super::uniforms::Uniforms;
use super::{Gpu, Quality};

pub(super) struct Stage {
    pub(super) quality: Quality,
    pub(super) pipelines: Pipelines,
    pub(super) coverage: Coverage,
    pub(super) cascades: Cascades,
    /// The uniforms of the picture, and then of each cascade.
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
        let buffers: Vec<_> =
            (0..=cascades).map(|_| gpu.buffer(wgpu::BufferUsages::UNIFORM, size_of::<Uniforms>())).collect();
        let frame = |buffer| [Binding::Uniforms(buffer), Binding::Texture(&coverage.map)];
        let frame_layout = layout_of(gpu, &frame(&buffers[0]));
        let frames =
            buffers.iter().map(|buffer| (buffer.clone(), group_of(gpu, &frame_layout, &frame(buffer)))).collect();

        // OpenGL takes a texture of one layer for a flat one.
        let shadows = Image::new(DEPTH_FORMAT, [side; 2])
            .layered(super::textures::array_length(cascades) as u32)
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
            pipelines: Pipelines::new(gpu, format, quality, [&frame_layout, &images_layout, tile]),
            cascades: Cascades::default(),
            frames,
            images: group_of(gpu, &images_layout, &images),
            shadow_maps: (0..cascades as u32).map(layer).collect(),
            painted_sun: None,
            attachments: None,
            coverage,
            sky_map,
        }
    }

    /// The depth image and any multisampled colour image that go with `screen`.
    pub(super) fn attachments(
        &mut self,
        gpu: &Gpu,
        format: wgpu::TextureFormat,
        size: wgpu::Extent3d,
    ) -> (wgpu::TextureView, Option<wgpu::TextureView>) {
        let samples = self.quality.samples();
        let image = |format| Image::new(format, [size.width, size.height]).drawn(samples, Usages::empty()).create(gpu);
        self.attachments.take_if(|(depth, _)| depth.texture().size() != size);
        self.attachments.get_or_insert_with(|| (image(DEPTH_FORMAT), (samples > 1).then(|| image(format)))).clone()
    }

    pub(super) fn bytes(&self) -> usize {
        let attachments = self.attachments.iter().flat_map(|(depth, colour)| [depth].into_iter().chain(colour));
        let images = [&self.sky_map, &self.coverage.volume].into_iter().chain(self.shadow_maps.first());
        attachments.chain(images).map(bytes_of).sum()
    }
}
