//! A frame on its way into memory.

use std::sync::mpsc::{Receiver, channel};

use image::{Rgb, RgbImage};

use super::textures::Image;
use super::{Gpu, Renderer, Scene};
use crate::fault::Fault;

pub struct Picture {
    buffer: wgpu::Buffer,
    size: [u32; 2],
    is_bgra: bool,
    mapped: Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl Renderer {
    /// An image to draw into without a window.
    pub fn canvas(&self, gpu: &Gpu, size: [u32; 2]) -> Result<wgpu::TextureView, Fault> {
        let largest = gpu.device.limits().max_texture_dimension_2d;
        if size[0].max(size[1]) > largest {
            return Err(Fault(format!("this adapter draws pictures of at most {largest} pixels a side")));
        }
        Ok(Image::new(self.format, size).drawn(wgpu::TextureUsages::COPY_SRC).create(gpu))
    }

    /// Draws a frame and starts to read it back.
    pub fn picture(&mut self, gpu: &Gpu, scene: &Scene, size: [u32; 2]) -> Result<Picture, Fault> {
        let canvas = self.canvas(gpu, size)?;
        self.draw_still(gpu, scene, &canvas);
        Ok(self.read_back(gpu, &canvas))
    }

    pub(super) fn read_back(&self, gpu: &Gpu, canvas: &wgpu::TextureView) -> Picture {
        let size = super::size_of_image(canvas);
        let buffer = gpu.buffer(wgpu::BufferUsages::MAP_READ, stride(size) as usize * size[1] as usize);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride(size)), ..Default::default() };
        let from = canvas.texture().as_image_copy();
        let to = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(from, to, canvas.texture().size());
        gpu.queue.submit([encoder.finish()]);
        let (done, mapped) = channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |outcome| drop(done.send(outcome)));
        Picture { buffer, size, is_bgra: self.format == wgpu::TextureFormat::Bgra8UnormSrgb, mapped }
    }
}

impl Picture {
    /// The image, once the GPU has got to it.
    pub fn take(&self) -> Option<Result<RgbImage, Fault>> {
        let unreadable = |error: &dyn std::error::Error| Fault(format!("cannot read the picture back: {error}"));
        let mapped = self.mapped.try_recv().ok()?.map_err(|error| unreadable(&error));
        Some(mapped.and_then(|()| self.buffer.get_mapped_range(..).map_err(|error| unreadable(&error))).map(|bytes| {
            RgbImage::from_fn(self.size[0], self.size[1], |x, y| {
                let pixel = &bytes[(y * stride(self.size) + 4 * x) as usize..];
                Rgb(if self.is_bgra { [2, 1, 0] } else { [0, 1, 2] }.map(|channel| pixel[channel]))
            })
        }))
    }
}

fn stride([width, _]: [u32; 2]) -> u32 {
    (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}
