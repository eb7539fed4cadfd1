//! The row of tools in the bird's-eye view.

use borough_core::town::scenario::Subject;
use egui::{Align2, Button, Context, RichText};

use super::room::Spot;
use super::style::{faint, is_cramped, is_narrow};
use super::thumbs::FINGERTIP;
use crate::game::keys::Command;
use crate::game::session::sketch::{TOOLS, Tool};
use crate::game::session::{Panel, Session};

pub(super) fn show(context: &Context, session: &mut Session) {
    let has_one_card = is_cramped(context) && (session.panel.is_some() || session.sketch.selection.is_some());
    if has_one_card || is_narrow(context) && session.panel.is_some() {
        return;
    }
    let has_touch = session.has_touch;
    let place = if session.panel == Some(Panel::Planner) { Align2::LEFT_BOTTOM } else { Align2::CENTER_BOTTOM };
    Spot::new(if session.panel.is_some() { "tools beside the planner" } else { "tools" }, place).card(
        context,
        8,
        |ui| {
            let sketch = &mut session.sketch;
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = 5.0;
                for ((tool, name, _), digit) in TOOLS.into_iter().zip((1..).map(|place| place % 10)) {
                    let button = if has_touch {
                        Button::new(name).min_size([FINGERTIP; 2].into())
                    } else {
                        Button::new(format!("{digit}  {name}"))
                    };
                    if ui.add(button.selected(sketch.tool == tool)).clicked() {
                        sketch.take_up(tool);
                    }
                }
            });
            ui.horizontal_wrapped(|ui| {
                if sketch.tool == Tool::Street {
                    for class in Subject::CLASSES {
                        ui.selectable_value(&mut sketch.class, class, RichText::new(class.name()).small());
                    }
                }
                let click = TOOLS.iter().find(|row| row.0 == sketch.tool).map_or("", |row| row.2);
                let back = session.options.keys.label(Command::Birdseye);
                let hint = match sketch.tool {
                    _ if has_touch && !sketch.corners.is_empty() => "Tap the last corner again to finish".into(),
                    _ if has_touch => format!("{}  ·  drag to pan  ·  pinch to zoom", click.replace("Click", "Tap")),
                    _ if !sketch.corners.is_empty() => {
                        "Click the last corner again, or Enter, to finish  ·  Backspace takes one back  ·  Esc cancels"
                            .into()
                    }
                    Tool::Walk => format!(
                        "{click}  ·  drag to pan  ·  right-drag to orbit  ·  wheel to zoom  ·  {back} to go back"
                    ),
                    _ => format!("{click}  ·  Ctrl-Z undoes"),
                };
                ui.label(faint(hint).small());
            });
        },
    );
}
