//! Draws at a fraction of the size and enlarges the result, because a software adapter pays dearly for each pixel.

use super::textures::Image;
use super::{Gpu, Renderer, Scene};

/// About the most pixels that two cores shade ten times a second.
const PIXELS: f64 = 330_000.0;

pub struct Enlarger {
    blitter: wgpu::util::TextureBlitter,
    small: Option<wgpu::TextureView>,
}

impl Enlarger {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self { blitter: wgpu::util::TextureBlitter::new(&gpu.device, format), small: None }
    }

    pub fn draw(&mut self, gpu: &Gpu, renderer: &mut Renderer, scene: &Scene, screen: &wgpu::TextureView) {
        let size = [screen.texture().width(), screen.texture().height()];
        // A whole factor keeps pixels square.
        let factor = (f64::from(size[0] * size[1]) / PIXELS).sqrt().ceil() as u32;
        let size = size.map(|side| side.div_ceil(factor));
        self.small.take_if(|small| [small.texture().width(), small.texture().height()] != size);
        let image = || Image::new(renderer.format, size).drawn(wgpu::TextureUsages::TEXTURE_BINDING).create(gpu);
        let small = self.small.get_or_insert_with(image);
        renderer.draw(gpu, scene, small);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        self.blitter.copy(&gpu.device, &mut encoder, small, screen);
        gpu.queue.submit([encoder.finish()]);
    }
}
