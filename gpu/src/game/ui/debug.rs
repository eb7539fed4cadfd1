//! The debug overlay.

use std::time::Duration;

use borough_core::Stage;
use egui::{Align2, Color32, Context, Rect, Sense, Ui, vec2};
use glam::Vec3Swizzles;

use super::FrameStats;
use super::room::Spot;
use super::style::{ACCENT, ALARM, faint};
use crate::game::session::Session;
use crate::render::{Pass, Passes};

pub(super) fn show(context: &Context, session: &mut Session, stats: &FrameStats<'_>) {
    let viewer = session.viewer();
    let drawn = stats.drawn;
    let camera = session.camera();
    let world = &mut session.play.world;
    let ms = |time: Duration| time.as_secs_f64() * 1000.0;
    let mb = |bytes: usize| bytes / 1_000_000;
    let mean = stats.frame_times.iter().sum::<Duration>() / stats.frame_times.len().max(1) as u32;
    let longest = stats.frame_times.iter().max().copied().unwrap_or_default();
    let queues: Vec<String> =
        Stage::QUEUED.iter().map(|&stage| format!("{} {}", stage.name(), world.queued(stage))).collect();
    let rows = [
        ("frame", format!("{:.1} ms, longest {:.1}", ms(mean), ms(longest))),
        ("budget", format!("{:.1} of {:.1} ms", ms(stats.loaded.spent), ms(stats.allowance))),
        ("queues", queues.join(", ")),
        ("chunks", format!("{} drawn, {} culled", drawn.chunks, drawn.culled_chunks)),
        ("quads", format!("{} in {} draws", drawn.sent.quads(), drawn.sent.total().draws)),
        ("far view", format!("{} tiles, {} faces, {} trees", drawn.tiles, drawn.far_faces, drawn.prisms)),
        ("memory", format!("world {} MB, GPU {} MB", mb(world.loaded_bytes()), mb(stats.gpu_bytes))),
        (
            "position",
            format!(
                "{:.1}, {:.1}, {:.1}, yaw {:.0}",
                viewer.position.x, viewer.position.y, viewer.position.z, viewer.yaw
            ),
        ),
        ("biome", world.atlas().land().height_and_biome(viewer.position.xz()).1.name().into()),
    ];
    Spot::new("debug", Align2::LEFT_TOP).taking_clicks(!stats.has_pointer).card(context, 8, |ui| {
        ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
        graph(ui, stats, longest);
        egui::Grid::new("stats").spacing([10.0, 0.0]).show(ui, |ui| {
            for (name, value) in rows {
                ui.label(faint(name));
                ui.label(value);
                ui.end_row();
            }
        });
        ui.set_max_width(2.0 * FrameStats::GRAPH as f32);
        ui.horizontal_wrapped(|ui| {
            let mut is_frozen = session.debug_views.frozen.is_some();
            let debug_views = &mut session.debug_views;
            ui.checkbox(&mut debug_views.wireframe, "Wireframe");
            ui.checkbox(&mut debug_views.borders, "Borders");
            ui.checkbox(&mut debug_views.magenta, "Cracks");
            if ui.checkbox(&mut is_frozen, "Freeze frustum").changed() {
                debug_views.frozen = is_frozen.then_some(camera);
            }
        });
        ui.collapsing("Passes", |ui| ui.horizontal_wrapped(|ui| passes(ui, &mut session.debug_views.left_out, stats)));
        if stats.has_pointer {
            ui.label(faint("Esc frees the pointer."));
        }
    });
}

/// A switch for each that the quality has.
fn passes(ui: &mut Ui, left_out: &mut Passes, stats: &FrameStats<'_>) {
    for (pass, name) in Pass::ALL.into_iter().filter(|(pass, _)| Passes::of(stats.quality).has(*pass)) {
        let mut runs = !left_out.has(pass);
        ui.checkbox(&mut runs, name);
        left_out.set(pass, !runs);
    }
}

/// A bar for each frame, and a line at 60 frames a second.
fn graph(ui: &mut Ui, stats: &FrameStats<'_>, longest: Duration) {
    const SMOOTH: f32 = 1.0 / 60.0;
    let (rect, _) = ui.allocate_exact_size(vec2(2.0 * FrameStats::GRAPH as f32, 44.0), Sense::hover());
    let scale = rect.height() / longest.as_secs_f32().max(2.0 * SMOOTH);
    for (index, seconds) in stats.frame_times.iter().map(Duration::as_secs_f32).enumerate() {
        let foot = rect.left_bottom() + vec2(2.0 * index as f32, 0.0);
        let colour = if seconds > 1.2 * SMOOTH { ALARM } else { ACCENT };
        ui.painter().rect_filled(Rect::from_two_pos(foot, foot + vec2(2.0, -seconds * scale)), 0, colour);
    }
    ui.painter().hline(rect.x_range(), rect.bottom() - SMOOTH * scale, (1.0, Color32::WHITE));
}
