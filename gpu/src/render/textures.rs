//! Making and filling textures.

use wgpu::TextureUsages as Usages;
use wgpu::util::DeviceExt;

use super::Gpu;

pub(super) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
pub const COLOUR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

/// The description of a texture. At first it is flat, and made to be filled from here and read by shaders.
pub(super) struct Image(wgpu::TextureDescriptor<'static>);

impl Image {
    pub(super) fn new(format: wgpu::TextureFormat, [width, height]: [u32; 2]) -> Self {
        Self(wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: Usages::TEXTURE_BINDING | Usages::COPY_DST,
            view_formats: &[],
        })
    }

    /// To be drawn into, and used in the `other` ways.
    pub(super) fn drawn(self, other: Usages) -> Self {
        Self(wgpu::TextureDescriptor { usage: Usages::RENDER_ATTACHMENT | other, ..self.0 })
    }

    pub(super) fn layered(mut self, layers: u32) -> Self {
        self.0.size.depth_or_array_layers = layers;
        self
    }

    pub(super) fn deep(self, depth: u32) -> Self {
        Self(wgpu::TextureDescriptor { dimension: wgpu::TextureDimension::D3, ..self.layered(depth).0 })
    }

    pub(super) fn mipmapped(self) -> Self {
        Self(wgpu::TextureDescriptor { mip_level_count: self.0.size.width.ilog2() + 1, ..self.0 })
    }

    pub(super) fn create(self, gpu: &Gpu) -> wgpu::TextureView {
        gpu.device.create_texture(&self.0).create_view(&Default::default())
    }

    pub(super) fn create_with(self, gpu: &Gpu, bytes: &[u8]) -> wgpu::TextureView {
        let order = wgpu::util::TextureDataOrder::LayerMajor;
        gpu.device.create_texture_with_data(&gpu.queue, &self.0, order, bytes).create_view(&Default::default())
    }
}

/// Fills a box of a texture, from its first layer on.
pub(super) fn upload(
    gpu: &Gpu,
    view: &wgpu::TextureView,
    [x, y]: [u32; 2],
    [width, height, depth]: [u32; 3],
    bytes: &[u8],
) {
    let place = wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..view.texture().as_image_copy() };
    let bytes_per_row = Some(bytes.len() as u32 / height / depth);
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: Some(height) };
    gpu.queue.write_texture(place, bytes, layout, wgpu::Extent3d { width, height, depth_or_array_layers: depth });
}

/// Without its mipmaps.
pub(super) fn bytes_of(view: &wgpu::TextureView) -> usize {
    let texture = view.texture();
    let size = view.texture().size();
    let texels = size.width * size.height * size.depth_or_array_layers;
    texels as usize * texture.format().block_copy_size(None).unwrap_or(4) as usize
}

/// OpenGL is told nothing of how a texture will be viewed, so wgpu takes one layer for a flat texture, and any multiple of
/// six for cubes.
pub(super) const fn array_length(layers: usize) -> usize {
    if layers < 2 { 2 } else { layers + layers.is_multiple_of(6) as usize }
}
