//! The twenty slots, and the palette of every block.

use borough_core::{Block, Inventory, Shape, Stack};
use egui::accesskit::Role;
use egui::{Align2, Context, Rect, Vec2, WidgetInfo};

use super::icons::{Icons, SLOT};
use super::room::{Spot, fitted};
use super::style::faint;
use crate::game::launch::STACK;
use crate::game::session::Session;

/// Points across it, where there is room.
const WIDTH: f32 = 698.0;
const SWATCH: f32 = 0.745 * SLOT;
const GAP: f32 = 3.0;

pub(super) fn show(context: &Context, session: &mut Session, icons: &Icons, lifted: &mut Option<usize>) {
    let inventory = *session.play.world.inventory();
    let hand = session.play.world.player().slot;
    let input = &mut session.play.controls.pending;
    let width = fitted(context, WIDTH);
    Spot::new("inventory", Align2::CENTER_CENTER).panel(context, width, 1.0, |ui| {
        ui.heading("Inventory");
        ui.label(faint(if session.has_touch {
            "Tap two slots to swap them, or one twice to empty it. The lower row is the hotbar."
        } else {
            "Click two slots to swap them. Right-click one to empty it. The lower row is the hotbar."
        }));
        egui::Grid::new("slots").spacing([GAP; 2]).min_col_width(0.0).show(ui, |ui| {
            for row in [Inventory::HOTBAR..Inventory::SLOTS, 0..Inventory::HOTBAR] {
                for slot in row {
                    let stack = inventory.slots[slot].filter(|_| *lifted != Some(slot));
                    let response = icons.slot(
                        ui,
                        (width + GAP) / Inventory::HOTBAR as f32 - GAP,
                        stack,
                        !inventory.is_creative,
                        slot == hand,
                    );
                    match (response.clicked(), *lifted) {
                        (true, Some(from)) if from == slot && session.has_touch => {
                            input.discard = Some(slot);
                            *lifted = None;
                        }
                        (true, Some(from)) => {
                            input.swap = Some([from, slot]);
                            *lifted = None;
                        }
                        (true, None) => *lifted = stack.map(|_| slot),
                        _ if response.secondary_clicked() => input.discard = Some(slot),
                        _ => {}
                    }
                }
                ui.end_row();
            }
        });
        ui.add_space(8.0);
        ui.horizontal(|ui| {
            ui.heading("Palette");
            let mut is_creative = inventory.is_creative;
            input.creative =
                ui.checkbox(&mut is_creative, "Endless blocks").changed().then_some(is_creative).or(input.creative);
        });
        let is_full = !inventory.is_creative && inventory.slots.iter().all(Option::is_some);
        ui.label(faint(if is_full {
            "Empty a slot to take a new kind of block."
        } else {
            "Click a block to take a stack of it."
        }));
        let mut blocks: Vec<Block> =
            Block::all().filter(|&block| block != Block::EMPTY && block == block.item()).collect();
        blocks.sort_by_key(|block| (block.is_fitting(), block.shape() == Shape::Slab));
        egui::Grid::new("palette").spacing([GAP; 2]).min_col_width(0.0).show(ui, |ui| {
            for row in blocks.chunks((((width + GAP) / (SWATCH + GAP)) as usize).max(1)) {
                for stack in row.iter().map(|&block| Stack { block, count: STACK }) {
                    let swatch = icons.slot(ui, SWATCH, Some(stack), false, false);
                    swatch.widget_info(|| WidgetInfo::labeled(Role::Button, true, stack.block.name()));
                    if swatch.clicked() {
                        input.give = Some(stack);
                        input.pick = Some(stack.block);
                    }
                }
                ui.end_row();
            }
        });
    });
    if let Some((stack, cursor)) = lifted.and_then(|slot| inventory.slots[slot]).zip(context.pointer_latest_pos()) {
        icons.paint(&context.debug_painter(), stack.block, Rect::from_center_size(cursor, Vec2::splat(SLOT)));
    }
}
