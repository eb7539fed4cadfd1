//! The blocks' texture array, and the images that are drawn into.

use borough_core::{TEXTURE_SIDE, texture_layers};
use wgpu::util::DeviceExt;

use super::Gpu;

pub(super) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

fn describe(
    format: wgpu::TextureFormat,
    [width, height]: [u32; 2],
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

/// An image to draw into, which may also be used in the `other` ways.
pub(super) fn attachment(
    gpu: &Gpu,
    format: wgpu::TextureFormat,
    size: [u32; 2],
    sample_count: u32,
    other: wgpu::TextureUsages,
) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        sample_count,
        ..describe(format, size, wgpu::TextureUsages::RENDER_ATTACHMENT | other)
    };
    gpu.device.create_texture(&descriptor).create_view(&Default::default())
}

pub(super) fn block_textures(gpu: &Gpu) -> wgpu::TextureView {
    let (layers, levels) = (texture_layers(), TEXTURE_SIDE.ilog2() + 1);
    let mut descriptor =
        describe(wgpu::TextureFormat::Rgba8UnormSrgb, [TEXTURE_SIDE; 2], wgpu::TextureUsages::TEXTURE_BINDING);
    (descriptor.size.depth_or_array_layers, descriptor.mip_level_count) = (layers.len() as u32, levels);
    let with_mipmaps =
        |layer: Vec<[u8; 4]>| std::iter::successors(Some(layer), |level| (level.len() > 1).then(|| halved(level)));
    let pixels: Vec<[u8; 4]> = layers.into_iter().flat_map(with_mipmaps).flatten().collect();
    let texture = gpu.device.create_texture_with_data(
        &gpu.queue,
        &descriptor,
        wgpu::util::TextureDataOrder::LayerMajor,
        pixels.as_flattened(),
    );
    texture.create_view(&Default::default())
}

/// The next smaller mipmap. Averaging squares comes near to averaging light, so that far walls keep their brightness.
fn halved(pixels: &[[u8; 4]]) -> Vec<[u8; 4]> {
    let side = pixels.len().isqrt();
    let average = |index: usize| {
        let first = index / (side / 2) * 2 * side + index % (side / 2) * 2;
        let four = [first, first + 1, first + side, first + side + 1].map(|i| pixels[i]);
        std::array::from_fn(|channel| {
            (four.iter().map(|pixel| u32::from(pixel[channel]).pow(2)).sum::<u32>() / 4).isqrt() as u8
        })
    };
    (0..pixels.len() / 4).map(average).collect()
}
