//! The instructions, which show on the first start.

use egui::{Align2, Context, RichText};

use super::room::{Spot, fitted};
use super::style::{ACCENT, faint};
use crate::game::builder::Tool;
use crate::game::keys::{self, COMMANDS, Command, Keys};
use crate::game::session::Session;

const MOUSE: [(&str, &str); 3] = [("Mouse", "Look"), ("1 to 0, wheel", "Choose a block"), ("Esc", "Menu and worlds")];
/// The first rows of the key table, which share one line.
const MOVES: usize = 4;
/// Points that one column of keys needs, and two.
const WIDTHS: [f32; 2] = [380.0, 470.0];

const TOUCH: [(&str, &str); 6] = [
    ("Left thumb", "Walk; push far to run"),
    ("Drag", "Look"),
    ("Break, Place", "Act on the block in the middle"),
    ("Map", "See the town from above, and draw"),
    ("Drag, tap", "On the map: pan, go there"),
    ("Two fingers", "On the map: zoom, turn, tilt"),
];

pub(super) fn show(context: &Context, session: &Session) {
    let keys = &session.options.keys;
    let (rows, closing) = if session.has_touch {
        (TOUCH.map(|(gesture, effect)| (gesture.to_owned(), effect)).into(), "Tap anywhere to close this.".into())
    } else {
        (rows_of(keys), format!("Click or walk on to close this. {} brings it back.", keys.label(Command::Help)))
    };
    let columns = if session.has_touch || fitted(context, WIDTHS[1]) < WIDTHS[1] { 1 } else { 2 };
    let width = fitted(context, WIDTHS[columns - 1]);
    Spot::new("help", Align2::LEFT_CENTER).taking_clicks(false).panel(context, width, 1.0, |ui| {
        ui.heading("Welcome to Borough");
        ui.label("Walk, fly and build. Change the city, and watch it rebuild.");
        egui::Grid::new("keys").spacing([14.0, 3.0]).show(ui, |ui| {
            let (left, right) = rows.split_at(rows.len().div_ceil(columns));
            for (index, row) in left.iter().enumerate() {
                for (key, effect) in [row].into_iter().chain(right.get(index)) {
                    ui.label(RichText::new(key).color(ACCENT));
                    ui.label(*effect);
                }
                ui.end_row();
            }
        });
        ui.label(faint(closing));
    });
}

fn rows_of(keys: &Keys) -> Vec<(String, &'static str)> {
    let labels = keys.0.map(keys::label);
    let mut rows = vec![(labels[..MOVES].join(" "), "Move")];
    rows.extend(MOUSE.map(|(key, effect)| (key.to_owned(), effect)));
    // The box tells its own keys while it shows.
    let is_listed = |command: Command| {
        !matches!(command, Command::Build(Tool::Fill | Tool::Clear | Tool::Copy | Tool::Paste | Tool::Redo))
    };
    rows.extend(
        labels.into_iter().zip(COMMANDS).skip(MOVES).filter(|(_, row)| is_listed(row.0)).map(|(key, row)| (key, row.2)),
    );
    rows
}
