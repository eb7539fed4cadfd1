//! Drawing on the town from the bird's-eye view. Each finished stroke is one change of the planner's scenario.

mod arranging;
mod files;
mod selection;
mod snap;
mod strokes;
mod taking_over;
mod viewport;

pub(in crate::game) use arranging::{resized, size_of_a_mark};
use borough_core::town::scenario::Mark;
use borough_core::{Lot, StreetClass};
use glam::{DVec2, Vec2};
pub(in crate::game) use selection::{Grip, Selection};
pub(in crate::game) use snap::Snap;
pub(in crate::game) use strokes::{FLOORS, footprint};
pub(in crate::game) use viewport::Viewport;
use winit::keyboard::KeyCode;

use super::Session;
use crate::game::keys::HOTBAR;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::game) enum Tool {
    #[default]
    Walk,
    Select,
    District,
    Street,
    Building,
    Park,
    School,
    Demolish,
    Route,
    Close,
}

/// Each tool in the order of its digit, with its name and what a click does.
pub(in crate::game) const TOOLS: [(Tool, &str, &str); 10] = [
    (Tool::Walk, "Walk", "Click to go there"),
    (Tool::Select, "Select", "Click a building, a street or a district; Ctrl adds more"),
    (Tool::District, "District", "Click the corners of a site to rebuild"),
    (Tool::Street, "Street", "Click along a new street"),
    (Tool::Building, "Building", "Click a building's corners; three make a rectangle"),
    (Tool::Park, "Park", "Click to drop a park"),
    (Tool::School, "School", "Click to drop a school"),
    (Tool::Demolish, "Demolish", "Click a building or a street, or the corners of open ground around many"),
    (Tool::Route, "Bus", "Click the stops of a new route, or drag a stop that is there"),
    (Tool::Close, "Close", "Click a street to close it to cars"),
];

pub(in crate::game) struct Sketch {
    pub(in crate::game) tool: Tool,
    /// That of the next street.
    pub(in crate::game) class: StreetClass,
    /// The corners of the stroke that is under way.
    pub(in crate::game) corners: Vec<DVec2>,
    /// Where a click would put the next, if the pointer is on the ground.
    pub(in crate::game) hover: Option<Snap>,
    pub(in crate::game) selection: Option<Selection>,
    /// The marks that were selected before the selected one, and stay so; and whether the next click adds another.
    pub(in crate::game) also_selected: Vec<Mark>,
    pub(in crate::game) is_adding: bool,
    /// That of the selected building, as it was last planned.
    pub(in crate::game) lot: Option<Lot>,
    /// The handle that is held.
    pub(in crate::game) grip: Option<Grip>,
    /// Where a single click last dropped or demolished something.
    acted_at: Option<DVec2>,
}

impl Default for Sketch {
    fn default() -> Self {
        Self {
            tool: Tool::Walk,
            class: StreetClass::Local,
            corners: Vec::new(),
            hover: None,
            selection: None,
            also_selected: Vec::new(),
            is_adding: false,
            lot: None,
            grip: None,
            acted_at: None,
        }
    }
}

impl Sketch {
    pub(in crate::game) fn take_up(&mut self, tool: Tool) {
        *self = Self {
            tool,
            class: self.class,
            selection: self.selection.take().filter(|_| tool != Tool::Walk),
            ..Self::default()
        };
    }

    /// Gives up the innermost thing that is under way, and says whether there was any.
    fn cancel(&mut self) -> bool {
        let was_busy = self.grip.take().is_some()
            || !std::mem::take(&mut self.corners).is_empty()
            || self.selection.take().is_some();
        was_busy || std::mem::take(&mut self.tool) != Tool::Walk
    }
}

impl Session {
    pub(in crate::game) fn is_drawing(&self) -> bool {
        self.bird.is_some() && self.sketch.tool != Tool::Walk
    }

    /// Takes back the last corner of a stroke that is under way, or else the last change.
    pub(in crate::game) fn undo(&mut self) {
        self.sketch.acted_at = None;
        if self.sketch.corners.pop().is_none() {
            self.planner.undo();
        }
    }

    /// Says whether a key that has no command means something to the tools.
    pub(in crate::game) fn sketch_key(&mut self, key: KeyCode) -> bool {
        match key {
            _ if self.bird.is_none() => return false,
            KeyCode::Escape => return self.sketch.cancel(),
            KeyCode::Enter | KeyCode::NumpadEnter => self.finish_stroke(),
            KeyCode::Backspace | KeyCode::Delete if self.sketch.corners.pop().is_none() => self.delete_selection(),
            _ => {
                for (_, row) in HOTBAR.iter().zip(TOOLS).filter(|(digit, _)| **digit == key) {
                    self.sketch.take_up(row.0);
                }
            }
        }
        true
    }

    /// Follows the pointer, which is at `pixel` unless it is on a panel. Without `snaps` it is taken as it is.
    pub(in crate::game) fn point_at(&mut self, viewport: &Viewport, pixel: Option<Vec2>, snaps: bool) {
        self.keep_selection_current();
        let land = self.play.world.planned().land();
        let ground = pixel.filter(|_| self.is_drawing()).and_then(|pixel| viewport.ground_under(land, pixel));
        self.sketch.hover = ground.map(|ground| {
            let reach = if snaps { f64::from(viewport.reach) * viewport.metres_per_pixel(land, ground) } else { 0.0 };
            self.snapped(ground, reach)
        });
        if let Some(pixel) = pixel {
            self.drag_to(viewport, pixel);
        }
    }
}
