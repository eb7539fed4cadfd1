//! The window, its surface and the pointer.

use std::sync::Arc;

use borough_core::cli::Failure;
use winit::dpi::LogicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::{CursorGrabMode, Window};

use crate::render::{Gpu, Quality, Renderer, Scene, no_adapter};

pub(super) struct Screen {
    pub(super) renderer: Renderer,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    /// Whether the surface is set up as `config` says.
    is_configured: bool,
    pub(super) gpu: Gpu,
    instance: wgpu::Instance,
    pub(super) window: Arc<Window>,
    pub(super) has_pointer: bool,
}

impl Screen {
    pub(super) fn open(event_loop: &ActiveEventLoop) -> Result<Self, Failure> {
        let attributes =
            Window::default_attributes().with_title("Borough").with_inner_size(LogicalSize::new(1280, 720));
        let window = Arc::new(event_loop.create_window(attributes).map_err(|error| super::no_display(&error))?);
        let display = Box::new(event_loop.owned_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let surface = instance.create_surface(window.clone()).map_err(|error| no_adapter(&error))?;
        let gpu = Gpu::new(&instance, Some(&surface))?;
        let unfit = || no_adapter(&std::io::Error::other("it cannot draw to this window"));
        let mut config = surface.get_default_config(&gpu.adapter, 1, 1).ok_or_else(unfit)?;
        config.format = surface
            .get_capabilities(&gpu.adapter)
            .formats
            .into_iter()
            .find(wgpu::TextureFormat::is_srgb)
            .unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let renderer =
            Renderer::new(&gpu, config.format, if gpu.is_software() { Quality::Plain } else { Quality::Fine });
        Ok(Self { renderer, surface, config, is_configured: false, gpu, instance, window, has_pointer: false })
    }

    pub(super) fn hertz(&self) -> f64 {
        let rate = self.window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
        rate.filter(|&rate| rate >= 20_000).map_or(60.0, |rate| f64::from(rate) / 1000.0)
    }

    /// X11 cannot lock a pointer and macOS cannot confine one, so both are tried. Looking uses raw motion either way.
    pub(super) fn hold_pointer(&mut self, hold: bool) {
        let modes: &[CursorGrabMode] =
            if hold { &[CursorGrabMode::Locked, CursorGrabMode::Confined] } else { &[CursorGrabMode::None] };
        let is_granted = modes.iter().any(|&mode| self.window.set_cursor_grab(mode).is_ok());
        self.has_pointer = hold && is_granted;
        self.window.set_cursor_visible(!self.has_pointer);
    }

    /// The image for the next frame, which may mean waiting for the display. `None` if there is none to draw into now.
    pub(super) fn next_frame(&mut self) -> Result<Option<wgpu::SurfaceTexture>, Failure> {
        use wgpu::CurrentSurfaceTexture as Outcome;
        self.gpu.check()?;
        let (size, largest) = (self.window.inner_size(), self.gpu.device.limits().max_texture_dimension_2d);
        let size = (size.width.min(largest), size.height.min(largest));
        if size.0 == 0 || size.1 == 0 {
            return Ok(None);
        }
        if !std::mem::replace(&mut self.is_configured, true) || size != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = size;
            self.surface.configure(&self.gpu.device, &self.config);
        }
        match self.surface.get_current_texture() {
            Outcome::Success(frame) | Outcome::Suboptimal(frame) => return Ok(Some(frame)),
            Outcome::Timeout | Outcome::Occluded => return Ok(None),
            Outcome::Outdated | Outcome::Validation => {}
            Outcome::Lost => {
                self.surface = self.instance.create_surface(self.window.clone()).map_err(|error| no_adapter(&error))?
            }
        }
        self.is_configured = false;
        Ok(None)
    }

    pub(super) fn draw(&mut self, frame: &wgpu::SurfaceTexture, scene: &Scene) {
        self.renderer.draw(&self.gpu, scene, &frame.texture.create_view(&Default::default()));
    }

    pub(super) fn present(&self, frame: wgpu::SurfaceTexture) {
        self.window.pre_present_notify();
        self.gpu.queue.present(frame);
    }
}
