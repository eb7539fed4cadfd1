//! Blocks as little cubes, and the slots that hold them.

use borough_core::{Block, Face, Shape, Stack, TEXTURE_SIDE, texture_layers};
use egui::epaint::Vertex;
use egui::{
    Align2, Color32, ColorImage, Context, FontId, Painter, Rect, Response, Sense, TextureHandle, Ui, Vec2, pos2, vec2,
};

use super::style::ACCENT;

pub(super) const SLOT: f32 = 48.0;

/// Every layer of the blocks' textures, one under the other.
pub(super) struct Icons(TextureHandle);

impl Icons {
    pub(super) fn new(context: &Context) -> Self {
        let (layers, side) = (texture_layers(), TEXTURE_SIDE as usize);
        let image = ColorImage::from_rgba_unmultiplied([side, side * layers.len()], layers.concat().as_flattened());
        Self(context.load_texture("blocks", image, egui::TextureOptions::NEAREST))
    }

    pub(super) fn paint(&self, painter: &Painter, block: Block, rect: Rect) {
        let size = rect.width() * 0.36;
        let height = if block.shape() == Shape::Slab { 0.5 } else { 1.0 };
        let (left, right, down) = (vec2(-0.87, -0.5) * size, vec2(0.87, -0.5) * size, vec2(0.0, height) * size);
        let front = rect.center() + vec2(0.0, 1.0 - height) * size;
        let (mut mesh, layers) =
            (egui::Mesh::with_texture(self.0.id()), self.0.resolution_vec2().y / self.0.resolution_vec2().x);
        for (face, along, across, shade) in
            [(Face::Up, right, left, 255), (Face::West, left, down, 205), (Face::South, right, down, 160)]
        {
            let (first, rows) = (mesh.vertices.len() as u32, if face == Face::Up { 1.0 } else { height });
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
        for (offset, colour) in
            [(vec2(-3.0, -1.0), Color32::BLACK), (vec2(-4.0, -2.0), Color32::WHITE)].into_iter().filter(|_| shows_count)
        {
            let count = if count < 10_000 { count.to_string() } else { format!("{}k", count / 1000) };
            ui.painter().text(
                rect.right_bottom() + offset,
                Align2::RIGHT_BOTTOM,
                count,
                FontId::proportional(14.0),
                colour,
            );
        }
        response.on_hover_text(name(block))
    }
}

pub(super) fn name(block: Block) -> String {
    block.name().replace('_', " ")
}
