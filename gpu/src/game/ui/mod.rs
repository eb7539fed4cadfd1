//! The panels and overlays, in egui. Each is a function of the [`Session`], which it may change.

mod arranging;
mod building;
mod caption;
mod control_map;
mod debug;
mod figures;
mod find;
mod gallery;
mod help;
mod hud;
mod icons;
mod inventory;
mod menu;
mod panels;
mod planner;
mod preview;
mod room;
mod selection;
mod style;
#[cfg(test)]
mod tests;
mod thumbs;
mod tools;
mod window_sky;
mod wipe;
mod worlds;

use std::collections::VecDeque;
use std::time::Duration;

use borough_core::{Loaded, Loading, Target};
pub use caption::credit;
#[cfg(not(target_family = "wasm"))]
pub use caption::write as caption;
use winit::event::WindowEvent;
use winit::window::Window;

use super::minimap::Minimap;
use super::screen::Screen;
use super::session::Session;
use super::session::sketch::Viewport;
use super::touch::Fingers;
use crate::render::{Drawn, Quality};

/// What the frame in hand has measured and found.
pub(super) struct FrameStats<'a> {
    pub(super) frame_times: &'a VecDeque<Duration>,
    pub(super) allowance: Duration,
    pub(super) loaded: &'a Loaded,
    pub(super) loading: Loading,
    pub(super) drawn: Drawn,
    pub(super) gpu_bytes: usize,
    pub(super) target: Option<Target>,
    /// What a real town calls the thing that is looked or pointed at.
    pub(super) name: Option<String>,
    pub(super) viewport: Viewport,
    pub(super) fingers: &'a Fingers,
    pub(super) has_pointer: bool,
    pub(super) quality: Quality,
}

impl FrameStats<'_> {
    /// Frames in the debug overlay's graph.
    pub(super) const GRAPH: usize = 140;
}

pub(super) struct Ui {
    context: egui::Context,
    input: egui_winit::State,
    painter: egui_wgpu::Renderer,
    panels: panels::Panels,
    control_map: Option<control_map::ControlMap>,
}

impl Ui {
    pub(super) fn new(screen: &Screen) -> Self {
        let context = style::context();
        let window = &*screen.window;
        let device = &screen.gpu.device;
        let largest = device.limits().max_texture_dimension_2d as usize;
        let mut input =
            egui_winit::State::new(context.clone(), egui::ViewportId::ROOT, window, None, None, Some(largest));
        // The window has had its focus since before there was anything to hear of it.
        input.egui_input_mut().focused = true;
        let painter = egui_wgpu::Renderer::new(device, screen.format(), Default::default());
        let control_map = control_map::ControlMap::if_wanted(&context);
        Self { input, painter, control_map, panels: panels::Panels::new(&context), context }
    }

    /// Moves what lies under `point` by `delta`, as a finger does. Both are in points.
    pub(super) fn scroll(&mut self, point: glam::Vec2, delta: f32) {
        let wheel = egui::Event::MouseWheel {
            unit: egui::MouseWheelUnit::Point,
            delta: egui::vec2(0.0, delta),
            phase: egui::TouchPhase::Move,
            source: egui::MouseWheelSource::Trackpad,
            modifiers: Default::default(),
        };
        self.input.egui_input_mut().events.extend([egui::Event::PointerMoved(point.to_array().into()), wheel]);
    }

    pub(super) fn hear(&mut self, window: &Window, event: &WindowEvent) {
        // The game draws every frame, and asks for itself who an event belongs to.
        let _ = self.input.on_window_event(window, event);
    }

    pub(super) fn take_event(&mut self, event: egui::Event) {
        self.input.egui_input_mut().events.push(event);
    }

    pub(super) fn is_typing(&self) -> bool {
        self.context.text_edit_focused()
    }

    pub(super) fn is_dragging(&self) -> bool {
        self.context.egui_is_using_pointer()
    }

    pub(super) fn pixels_per_point(&self) -> f32 {
        self.context.pixels_per_point()
    }

    /// Whether a panel lies under a pixel.
    pub(super) fn covers(&self, pixel: glam::Vec2) -> bool {
        let layer = self.context.layer_id_at(egui::pos2(pixel.x, pixel.y) / self.context.pixels_per_point());
        layer.is_some_and(|layer| layer.order != egui::Order::Background)
    }

    pub(super) fn draw(
        &mut self,
        screen: &Screen,
        view: &wgpu::TextureView,
        session: &mut Session,
        minimap: &mut Minimap,
        stats: &FrameStats<'_>,
    ) {
        let context = self.context.clone();
        let window = screen.window.inner_size().to_logical::<f32>(screen.window.scale_factor());
        context.set_zoom_factor(style::zoom(egui::vec2(window.width, window.height)));
        let input = self.take_input(&screen.window);
        let mut output = context.run_ui(input, |_| self.panels.show(&context, session, minimap, stats));
        #[cfg(target_family = "wasm")]
        crate::page::call("boroughWantsText", self.is_typing().into());
        if let (Some(map), Some(tree)) = (&mut self.control_map, &output.platform_output.accesskit_update)
            && let Err(error) = map.update(tree, output.pixels_per_point.into())
        {
            session.play.trouble = Some(format!("cannot write the file that BOROUGH_CONTROLS names: {error}"));
            self.control_map = None;
        }
        if !stats.has_pointer {
            self.input.handle_platform_output(&screen.window, output.platform_output);
        }

        let device = &screen.gpu.device;
        let queue = &screen.gpu.queue;
        let size = view.texture().size();
        let scale = output.pixels_per_point * size.width as f32 / screen.window.inner_size().width.max(1) as f32;
        let target = egui_wgpu::ScreenDescriptor { size_in_pixels: [size.width, size.height], pixels_per_point: scale };
        for (id, deltas) in output.textures_delta.set.drain() {
            for delta in &deltas {
                self.painter.update_texture(device, queue, id, delta);
            }
        }
        let shapes = context.tessellate(output.shapes, output.pixels_per_point);
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads = self.painter.update_buffers(device, queue, &mut encoder, &shapes, &target);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let color_attachments =
            &[Some(wgpu::RenderPassColorAttachment { view, resolve_target: None, depth_slice: None, ops })];
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
        self.painter.render(&mut pass.forget_lifetime(), &shapes, &target);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        for id in output.textures_delta.free.drain() {
            self.painter.free_texture(&id);
        }
    }

    /// A slider misses a click that begins and ends within one slow frame, so what follows a press waits for the next.
    fn take_input(&mut self, window: &Window) -> egui::RawInput {
        let mut input = self.input.take_egui_input(window);
        if let Some(press) =
            input.events.iter().position(|it| matches!(it, egui::Event::PointerButton { pressed: true, .. }))
        {
            self.input.egui_input_mut().events = input.events.split_off(press + 1);
        }
        input
    }
}
