//! A world and a renderer without a window, for pictures, benchmarks and tests.

use borough_core::{Loading, Moment, Setup, World};
use glam::{DVec3, Vec3Swizzles};
use image::RgbImage;

use crate::fault::Fault;
use crate::render::{COLOUR_FORMAT, Camera, DebugViews, Gpu, Quality, Renderer, Scene};

pub struct Offscreen {
    pub gpu: Gpu,
    pub renderer: Renderer,
    pub world: World,
    loading: Loading,
}

impl Offscreen {
    pub fn new(setup: Setup, mut loading: Loading, quality: Quality) -> Result<Self, Fault> {
        let descriptor = Gpu::without_draw_checks(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let gpu = pollster::block_on(Gpu::new(&wgpu::Instance::new(descriptor), None))?;
        loading.light_reach = Some(quality.light_reach());
        loading.fine = quality.fine_reach();
        Ok(Self {
            renderer: Renderer::new(&gpu, COLOUR_FORMAT, quality),
            world: World::new(setup, loading),
            gpu,
            loading,
        })
    }

    /// Loads all that lies around `focus`.
    pub fn load(&mut self, focus: DVec3) {
        self.world.centre_on(focus.xz());
        self.world.load_all(|change| self.renderer.apply(&self.gpu, &change));
    }

    pub fn scene(&self, camera: Camera, focus: DVec3, moment: Moment) -> Scene<'static> {
        Scene {
            camera,
            focus,
            radius: self.loading.radius.unwrap_or(0.0),
            far: self.loading.far,
            to_sun: self.world.scenario().sun(moment),
            hour: moment.hour,
            seconds: 0.0,
            actors: &[],
            swatches: &[],
            target: None,
            is_submerged: self.world.is_under_water(camera.eye),
            is_indoors: self.world.is_indoors(camera.eye),
            is_a_white_model: false,
            is_still: false,
            debug_views: DebugViews::default(),
        }
    }

    pub fn picture(&mut self, scene: &Scene, size: [u32; 2]) -> Result<RgbImage, Fault> {
        let picture = self.renderer.picture(&self.gpu, scene, size)?;
        self.wait()?;
        picture.take().unwrap_or_else(|| Err(Fault("the graphics device did not finish the picture".into())))
    }

    /// Until the GPU has done all that it was given.
    pub fn wait(&self) -> Result<(), Fault> {
        let waited = self.gpu.device.poll(wgpu::PollType::wait_indefinitely());
        self.gpu.check()?;
        waited.map(drop).map_err(|error| Fault(format!("the graphics device failed: {error}")))
    }
}
