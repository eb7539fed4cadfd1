//! The window, its surface and the pointer.

use std::sync::Arc;

use winit::window::{CursorGrabMode, Window};

use crate::fault::Fault;
use crate::render::Gpu;

pub struct Screen {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    /// Whether the surface is set up as `config` says.
    is_configured: bool,
    pub(super) gpu: Gpu,
    instance: wgpu::Instance,
    pub(super) window: Arc<Window>,
    is_grabbing: bool,
}

impl Screen {
    pub(super) async fn open(window: Arc<Window>, descriptor: wgpu::InstanceDescriptor) -> Result<Self, Fault> {
        let instance = wgpu::util::new_instance_with_webgpu_detection(Gpu::without_draw_checks(descriptor)).await;
        let surface = instance.create_surface(window.clone()).map_err(Fault::no_adapter)?;
        let gpu = Gpu::new(&instance, Some(&surface)).await?;
        let config = surface.get_default_config(&gpu.adapter, 1, 1);
        let mut config = config.ok_or_else(|| Fault::no_adapter("it cannot draw to this window"))?;
        match surface.get_capabilities(&gpu.adapter).formats.into_iter().find(wgpu::TextureFormat::is_srgb) {
            Some(format) => config.format = format,
            // WebGPU has sRGB only as a view of its canvas.
            None => config.view_formats.push(config.format.add_srgb_suffix()),
        }
        Ok(Self { surface, config, is_configured: false, gpu, instance, window, is_grabbing: false })
    }

    pub(super) fn format(&self) -> wgpu::TextureFormat {
        self.config.format.add_srgb_suffix()
    }

    /// The pixels that are drawn. A dense screen may have more than a texture can, and is then drawn scaled down.
    pub(super) fn size(&self) -> [u32; 2] {
        let size = self.window.inner_size();
        let largest = self.gpu.device.limits().max_texture_dimension_2d;
        let longest = size.width.max(size.height).max(largest);
        [size.width, size.height].map(|side| (u64::from(side) * u64::from(largest) / u64::from(longest)) as u32)
    }

    pub(super) fn hertz(&self) -> f64 {
        let rate = self.window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
        rate.filter(|&rate| rate >= 20_000).map_or(60.0, |rate| f64::from(rate) / 1000.0)
    }

    pub(super) fn set_vsync(&mut self, is_on: bool) {
        let mode = if is_on { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };
        self.is_configured &= std::mem::replace(&mut self.config.present_mode, mode) == mode;
    }

    /// X11 cannot lock a pointer and macOS cannot confine one, so both are tried. Looking uses raw motion either way.
    pub(super) fn hold_pointer(&mut self, hold: bool) {
        if hold && cfg!(any(windows, target_os = "macos")) {
            // These lock the pointer where it is, which may be outside the window. If it will not move, it is locked there.
            let size = self.window.inner_size();
            drop(self.window.set_cursor_position(winit::dpi::PhysicalPosition::new(size.width / 2, size.height / 2)));
        }
        let modes: &[CursorGrabMode] =
            if hold { &[CursorGrabMode::Locked, CursorGrabMode::Confined] } else { &[CursorGrabMode::None] };
        self.is_grabbing = modes.iter().any(|&mode| self.window.set_cursor_grab(mode).is_ok()) && hold;
        self.window.set_cursor_visible(!self.has_pointer());
    }

    /// A browser grants the pointer later, if at all, and takes it back without a word.
    pub(super) fn has_pointer(&self) -> bool {
        #[cfg(target_family = "wasm")]
        if !crate::page::has_pointer_lock() {
            return false;
        }
        self.is_grabbing
    }

    /// The image for the next frame, which may mean waiting for the display. `None` if there is none to draw into now.
    pub(super) fn next_frame(&mut self) -> Result<Option<wgpu::SurfaceTexture>, Fault> {
        use wgpu::CurrentSurfaceTexture as Outcome;
        self.gpu.check()?;
        let size = self.size();
        // X11 lets a minimised window draw on at its full size. Asking is a round trip, which one in focus is spared.
        if size.contains(&0) || !self.window.has_focus() && self.window.is_minimized() == Some(true) {
            return Ok(None);
        }
        if !std::mem::replace(&mut self.is_configured, true) || size != [self.config.width, self.config.height] {
            [self.config.width, self.config.height] = size;
            self.surface.configure(&self.gpu.device, &self.config);
        }
        match self.surface.get_current_texture() {
            Outcome::Success(frame) => return Ok(Some(frame)),
            Outcome::Suboptimal(frame) => {
                self.is_configured = false;
                return Ok(Some(frame));
            }
            Outcome::Timeout | Outcome::Occluded => return Ok(None),
            Outcome::Outdated | Outcome::Validation => {}
            Outcome::Lost => {
                self.surface = self.instance.create_surface(self.window.clone()).map_err(Fault::no_adapter)?
            }
        }
        self.is_configured = false;
        Ok(None)
    }

    pub(super) fn present(&self, frame: wgpu::SurfaceTexture) {
        self.window.pre_present_notify();
        self.gpu.queue.present(frame);
    }
}
