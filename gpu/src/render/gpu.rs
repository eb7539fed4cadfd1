//! Finding an adapter and opening it.

use std::sync::{Arc, OnceLock};

use borough_core::cli::Failure;

/// What works where a window or an adapter does not.
pub const WITHOUT_GRAPHICS: &str = "`borough-tui` shows the same world in a terminal, with no graphics at all.";

pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first thing that went wrong with the device. wgpu's own handler would panic.
    fault: Arc<OnceLock<String>>,
}

impl Gpu {
    pub fn headless() -> Result<Self, Failure> {
        Self::new(&wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env()), None)
    }

    pub fn new(instance: &wgpu::Instance, surface: Option<&wgpu::Surface<'_>>) -> Result<Self, Failure> {
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options =
            wgpu::RequestAdapterOptions { power_preference, compatible_surface: surface, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options)).map_err(|error| no_adapter(&error))?;
        // WebGL2's limits, so that nothing here comes to depend on more than a browser has.
        let required_limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let request = adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() });
        let (device, queue) = pollster::block_on(request).map_err(|error| no_adapter(&error))?;
        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error| drop(on_error.set(error.to_string()))));
        device.set_device_lost_callback(move |_, message| drop(on_loss.set(format!("it was lost: {message}"))));
        Ok(Self { adapter, device, queue, fault })
    }

    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    pub fn check(&self) -> Result<(), Failure> {
        self.fault.get().map_or(Ok(()), |fault| Err(Failure::Work(format!("the graphics device failed: {fault}"))))
    }
}

pub fn no_adapter(cause: &dyn std::error::Error) -> Failure {
    Failure::Work(format!(
        "no graphics adapter can be used ({cause}).\n\
         Install your GPU's Vulkan driver, or Mesa's software one: on Debian or Ubuntu, \
         `apt install mesa-vulkan-drivers libvulkan1`.\n{WITHOUT_GRAPHICS}"
    ))
}
