//! Draws a frame into memory.

use borough_core::cli::Failure;

use super::textures::attachment;
use super::{Gpu, Renderer, Scene};

pub const PICTURE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

/// The frame as sRGB without alpha, row by row from the top.
pub fn picture(gpu: &Gpu, renderer: &mut Renderer, scene: &Scene, size: [u32; 2]) -> Result<Vec<u8>, Failure> {
    let ([width, height], largest) = (size, gpu.device.limits().max_texture_dimension_2d);
    if width.max(height) > largest {
        return Err(Failure::Work(format!("this adapter draws pictures of at most {largest} pixels a side")));
    }
    let view = attachment(gpu, PICTURE_FORMAT, size, 1, wgpu::TextureUsages::COPY_SRC);
    renderer.draw(gpu, scene, &view);
    let stride = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("picture"),
        size: u64::from(stride) * u64::from(height),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
    encoder.copy_texture_to_buffer(
        view.texture().as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        view.texture().size(),
    );
    gpu.queue.submit([encoder.finish()]);
    // If mapping fails, so does reading the range below.
    buffer.map_async(wgpu::MapMode::Read, .., drop);
    let unreadable = |error: &dyn std::error::Error| Failure::Work(format!("cannot read the picture back: {error}"));
    gpu.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| unreadable(&error))?;
    gpu.check()?;
    let bytes = buffer.get_mapped_range(..).map_err(|error| unreadable(&error))?;
    let pixels = bytes.chunks(stride as usize).flat_map(|row| &row.as_chunks::<4>().0[..width as usize]);
    Ok(pixels.flat_map(|&[red, green, blue, _]| [red, green, blue]).collect())
}
