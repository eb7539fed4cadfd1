//! Blocks as little cubes and models, and the slots that hold them.

use borough_core::{Block, Face, Shape, Stack, TEXTURE_SIDE, texture_layers};
use egui::epaint::Vertex;
use egui::{
    Align2, Color32, ColorImage, Context, FontId, Painter, Rect, Response, Sense, TextureHandle, Ui, Vec2, pos2, vec2,
};
use glam::DVec3;

use super::style::ACCENT;

pub(super) const SLOT: f32 = 48.0;

/// Every layer of the blocks' textures, one under the other.
pub(super) struct Icons(TextureHandle);

impl Icons {
    pub(super) fn new(context: &Context) -> Self {
        let layers = texture_layers();
        let side = TEXTURE_SIDE as usize;
        let image = ColorImage::from_rgba_unmultiplied([side, side * layers.len()], layers.concat().as_flattened());
        Self(context.load_texture("blocks", image, egui::TextureOptions::NEAREST))
    }

    pub(super) fn paint(&self, painter: &Painter, block: Block, rect: Rect) {
        if block.is_fitting() {
            return paint_fitting(painter, block, rect);
        }
        let size = rect.width() * 0.36;
        let height = if block.shape() == Shape::Slab { 0.5 } else { 1.0 };
        let left = vec2(-0.87, -0.5) * size;
        let right = vec2(0.87, -0.5) * size;
        let down = vec2(0.0, height) * size;
        let front = rect.center() + vec2(0.0, 1.0 - height) * size;
        let mut mesh = egui::Mesh::with_texture(self.0.id());
        let layers = self.0.resolution_vec2().y / self.0.resolution_vec2().x;
        for (face, along, across, shade) in
            [(Face::Up, right, left, 255), (Face::West, left, down, 205), (Face::South, right, down, 160)]
        {
            let first = mesh.vertices.len() as u32;
            let rows = if face == Face::Up { 1.0 } else { height };
            mesh.vertices.extend([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]].map(|[u, v]| Vertex {
                pos: front + along * u + across * v,
                uv: pos2(u, (f32::from(block.layer(face)) + 0.01 + 0.98 * v * rows) / layers),
                color: Color32::from_gray(shade),
            }));
            mesh.indices.extend([0, 1, 2, 2, 1, 3].map(|corner| first + corner));
        }
        painter.add(mesh);
    }

    pub(super) fn slot(
        &self,
        ui: &mut Ui,
        side: f32,
        stack: Option<Stack>,
        shows_count: bool,
        is_chosen: bool,
    ) -> Response {
        let (rect, response) = ui.allocate_exact_size(Vec2::splat(side), Sense::CLICK);
        let edge = if is_chosen {
            (2.5, ACCENT)
        } else {
            (1.0, Color32::from_gray(if response.hovered() { 220 } else { 70 }))
        };
        ui.painter().rect(rect, 5, Color32::from_rgb(40, 46, 58), edge, egui::StrokeKind::Inside);
        let Some(Stack { block, count }) = stack else { return response };
        self.paint(ui.painter(), block, rect);
        if shows_count {
            for (offset, colour) in [(vec2(-3.0, -1.0), Color32::BLACK), (vec2(-4.0, -2.0), Color32::WHITE)] {
                let count = if count < 10_000 { count.to_string() } else { format!("{}k", count / 1000) };
                ui.painter().text(
                    rect.right_bottom() + offset,
                    Align2::RIGHT_BOTTOM,
                    count,
                    FontId::proportional(14.0),
                    colour,
                );
            }
        }
        response.on_hover_text(name(block))
    }
}

/// Its model from the front and a little above, as large as fits.
fn paint_fitting(painter: &Painter, block: Block, rect: Rect) {
    const TO_THE_EYE: DVec3 = DVec3::new(0.5, 0.5, -0.87);
    let flat = |at: DVec3| pos2((-0.87 * at.x - 0.5 * at.z) as f32, (0.25 * at.x - 0.43 * at.z - at.y) as f32);
    let mut sides = block.sides();
    sides.sort_by_key(|(side, _)| (side.iter().sum::<DVec3>().dot(TO_THE_EYE) * 1000.0) as i32);
    let bounds = Rect::from_points(&sides.iter().flat_map(|(side, _)| side.map(flat)).collect::<Vec<_>>());
    let scale = 0.8 * rect.width() / bounds.size().max_elem();
    let mut mesh = egui::Mesh::default();
    for (side, material) in sides {
        let normal = (side[2] - side[0]).cross(side[3] - side[1]).normalize_or_zero().abs();
        // Steel would be lost on the slot's own dark ground.
        let shaded = |value: u8| (45.0 + f64::from(value) * normal.dot(DVec3::new(0.6, 0.85, 0.72)).min(0.85)) as u8;
        let [red, green, blue] = material.colour().map(shaded);
        let first = mesh.vertices.len() as u32;
        for corner in side {
            mesh.colored_vertex(
                rect.center() + (flat(corner) - bounds.center()) * scale,
                Color32::from_rgb(red, green, blue),
            );
        }
        mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }
    painter.add(mesh);
}

pub(super) fn name(block: Block) -> String {
    block.item().name().replace('_', " ")
}
