//! Finding an adapter and opening it.

use std::sync::{Arc, OnceLock};

use wgpu::util::DeviceExt;

use crate::fault::Fault;

/// What multi-draw needs beyond a WebGL2 adapter.
const MULTI_DRAW: wgpu::Features = wgpu::Features::INDIRECT_FIRST_INSTANCE;

pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first thing that went wrong with the device. wgpu's own handler would panic.
    fault: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Checking indirect draws takes a compute shader, which WebGL2's limits forbid, and these are all made here.
    pub fn without_draw_checks(mut descriptor: wgpu::InstanceDescriptor) -> wgpu::InstanceDescriptor {
        descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
        descriptor
    }

    pub async fn new(instance: &wgpu::Instance, surface: Option<&wgpu::Surface<'_>>) -> Result<Self, Fault> {
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options =
            wgpu::RequestAdapterOptions { power_preference, compatible_surface: surface, ..Default::default() };
        let adapter = instance.request_adapter(&options).await.map_err(Fault::no_adapter)?;
        // WebGL2's limits, so that nothing here comes to depend on more than a browser has.
        let required_limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let is_native =
            matches!(adapter.get_info().backend, wgpu::Backend::Vulkan | wgpu::Backend::Dx12 | wgpu::Backend::Metal);
        let wanted = MULTI_DRAW | wgpu::Features::TIMESTAMP_QUERY;
        let required_features = if is_native { adapter.features() & wanted } else { wgpu::Features::empty() };
        let request = wgpu::DeviceDescriptor { required_limits, required_features, ..Default::default() };
        let (device, queue) = adapter.request_device(&request).await.map_err(Fault::no_adapter)?;
        let fault = Arc::new(OnceLock::new());
        let on_error = fault.clone();
        let on_loss = fault.clone();
        device.on_uncaptured_error(Arc::new(move |error| drop(on_error.set(error.to_string()))));
        device.set_device_lost_callback(move |_, message| drop(on_loss.set(format!("it was lost: {message}"))));
        Ok(Self { adapter, device, queue, fault })
    }

    /// A browser tells a software adapter only by its name.
    pub fn is_software(&self) -> bool {
        let info = self.adapter.get_info();
        info.device_type == wgpu::DeviceType::Cpu || info.name.to_lowercase().contains("swiftshader")
    }

    pub fn check(&self) -> Result<(), Fault> {
        self.fault.get().map_or(Ok(()), |fault| Err(Fault(format!("the graphics device failed: {fault}"))))
    }

    pub(super) fn has_multi_draw(&self) -> bool {
        self.device.features().contains(MULTI_DRAW)
    }

    /// One that can be written to.
    pub(super) fn buffer(&self, usage: wgpu::BufferUsages, size: usize) -> wgpu::Buffer {
        let size = size as u64;
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }

    pub(super) fn buffer_with(&self, usage: wgpu::BufferUsages, items: &[impl bytemuck::NoUninit]) -> wgpu::Buffer {
        let contents = bytemuck::cast_slice(items);
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
    }
}
