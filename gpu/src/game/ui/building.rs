//! What a builder sees over the world: particles, the box and the item in hand.

use egui::{Color32, Context, Painter, Pos2, Rect, Vec2, vec2};
use glam::{BVec3, DVec3, Vec3Swizzles};

use super::icons::Icons;
use super::style::ACCENT;
use crate::game::builder::Tool;
use crate::game::keys::Command;
use crate::game::session::Session;
use crate::game::session::sketch::Viewport;

pub(super) fn show(context: &Context, session: &Session, icons: &Icons, viewport: &Viewport) {
    let painter = context.layer_painter(egui::LayerId::background());
    let play = &session.play;
    let place = |point: DVec3| Some(Pos2::from(viewport.pixel_of(point)?.to_array()) / context.pixels_per_point());
    for particle in play.particles.particles() {
        let side = session.viewer().heading().perp() * particle.size;
        if let Some((middle, aside)) = place(particle.position).zip(place(particle.position + side.extend(0.0).xzy())) {
            let [red, green, blue] = particle.colour;
            let square = Rect::from_center_size(middle, Vec2::splat(middle.distance(aside).min(40.0)));
            painter.rect_filled(square, 0, Color32::from_rgb(red, green, blue));
        }
    }
    if let Some([min, max]) = play.builder.the_box(&play.world) {
        outline(&painter, [min.as_dvec3(), (max + 1).as_dvec3()], place);
    }
    if let Some(stack) = play.world.inventory().slots[play.world.player().slot] {
        let screen = context.content_rect();
        let swing = play.particles.swing() as f32;
        let side = 0.3 * screen.size().min_elem();
        let middle = screen.right_bottom() - vec2(0.75 + 0.3 * swing, 0.3 + 0.16 * swing) * side;
        icons.paint(&painter, stack.block, Rect::from_center_size(middle, Vec2::splat(side * (1.0 - 0.15 * swing))));
    }
}

/// Each edge in pieces, so that only what is behind the eye is lost.
fn outline(painter: &Painter, [min, max]: [DVec3; 2], place: impl Fn(DVec3) -> Option<Pos2>) {
    const PIECES: u32 = 24;
    let corner = |bits: usize| DVec3::select(BVec3::from_array([1, 2, 4].map(|bit| bits & bit != 0)), max, min);
    for (from, bit) in (0..8).flat_map(|from| [1, 2, 4].map(|bit| (from, bit))).filter(|(from, bit)| from & bit == 0) {
        let point = |piece: u32| place(corner(from).lerp(corner(from | bit), f64::from(piece) / f64::from(PIECES)));
        let points: Vec<Pos2> = (0..=PIECES).filter_map(point).collect();
        painter.line(points.clone(), (4.0, Color32::from_black_alpha(130)));
        painter.line(points, (2.0, ACCENT));
    }
}

/// The box's size and its keys, while there is one.
pub(super) fn hint(session: &Session) -> Option<String> {
    let builder = &session.play.builder;
    let key = |tool: Tool| session.options.keys.label(Command::Build(tool));
    let [min, max] = builder.the_box(&session.play.world)?;
    let [x, y, z] = (max - min + 1).to_array();
    let tools = if builder.is_stretching() {
        &[(Tool::Corner, "marks the other corner")][..]
    } else {
        &[
            (Tool::Fill, "fill"),
            (Tool::Clear, "clear"),
            (Tool::Copy, "copy"),
            (Tool::Paste, "paste"),
            (Tool::Undo, "undo"),
            (Tool::Corner, "done"),
        ]
    };
    Some(
        tools.iter().fold(format!("{x} × {z}, {y} high"), |hint, (tool, effect)| {
            format!("{hint}  ·  {} {effect}", key(*tool))
        }),
    )
}
