//! The picture of scenario A over a part of B, with a handle to drag its edge by.

use egui::{Align2, Color32, ColorImage, Context, FontId, Id, LayerId, Order, Rect, Sense, TextureHandle, pos2, vec2};

use crate::game::session::Session;
use crate::game::session::wipe::{Wipe, WipeStage};

/// In points.
const HANDLE: egui::Vec2 = vec2(64.0, 30.0);

#[derive(Default)]
pub(super) struct Curtain(Option<TextureHandle>);

impl Curtain {
    pub(super) fn show(&mut self, context: &Context, session: &mut Session) {
        let Some(Wipe { stage: WipeStage::Shown(image, _), share, .. }) = &mut session.wipe else {
            self.0 = None;
            return;
        };
        let texture = self.0.get_or_insert_with(|| {
            let image = ColorImage::from_rgb([image.width() as usize, image.height() as usize], image);
            context.load_texture("wipe", image, egui::TextureOptions::LINEAR)
        });
        let window = context.content_rect();
        let painter = context.layer_painter(LayerId::background());
        let edge = pos2(window.left() + *share * window.width(), window.center().y);
        let part = Rect::from_min_max(pos2(0.0, 0.0), pos2(*share, 1.0));
        painter.image(texture.id(), window.with_max_x(edge.x), part, Color32::WHITE);
        painter.vline(edge.x, window.y_range(), (2.0, Color32::WHITE));
        egui::Area::new(Id::unique("wipe")).order(Order::Middle).fixed_pos(edge - HANDLE / 2.0).show(context, |ui| {
            let (rect, response) = ui.allocate_exact_size(HANDLE, Sense::drag());
            ui.painter().rect_filled(rect, HANDLE.y / 2.0, Color32::WHITE);
            ui.painter().text(
                rect.center(),
                Align2::CENTER_CENTER,
                "A  |  B",
                FontId::proportional(15.0),
                Color32::BLACK,
            );
            if let Some(pointer) = response.interact_pointer_pos() {
                *share = ((pointer.x - window.left()) / window.width()).clamp(0.0, 1.0);
            }
        });
    }
}
