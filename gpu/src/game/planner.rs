//! The planner's two scenarios, each with its own steps to undo. Both are saved with the world.

use std::sync::Arc;

use borough_core::{InputError, Save, Scenario};
use serde_json::{Value, json};

/// Changes that can be undone.
const HISTORY: usize = 200;
/// The most bytes of history that are saved for a side in each direction, since a browser has little room.
const SAVED_HISTORY: usize = 100_000;
/// What a save keeps them under.
pub const NOTE: &str = "planner";

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Side {
    pub(super) scenario: Arc<Scenario>,
    pub(super) earlier: Vec<Arc<Scenario>>,
    pub(super) undone: Vec<Arc<Scenario>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Planner {
    pub(super) shown: Side,
    pub(super) other: Side,
    /// Whether A is shown. At first B is the scenario that the game started with, and A is that without its drawing.
    pub(super) is_flipped: bool,
    /// Why the last change was refused.
    pub(super) refusal: Option<InputError>,
    /// Where the last change has no effect.
    pub(super) caveats: Vec<String>,
}

impl Planner {
    pub fn new(scenario: Arc<Scenario>) -> Self {
        let today = Arc::new(scenario.without_its_drawing());
        let [shown, other] =
            [scenario, today].map(|scenario| Side { scenario, earlier: Vec::new(), undone: Vec::new() });
        Self { shown, other, is_flipped: false, refusal: None, caveats: Vec::new() }
    }

    /// As `save` has it. `current` is its world's scenario. A world of release 1 gets its first scenario as A.
    pub fn of(save: &Save, current: &Arc<Scenario>) -> Self {
        let noted = || {
            let note: Value = serde_json::from_str(save.note(NOTE)?).ok()?;
            let is_flipped = note["shown"] == "a";
            let [shown, other] =
                if is_flipped { ["a", "b"] } else { ["b", "a"] }.map(|key| Side::read(&note[key], current));
            Some(Self { shown: shown?, other: other?, is_flipped, refusal: None, caveats: Vec::new() })
        };
        noted().unwrap_or_else(|| {
            let mut planner = Self::new(save.first_scenario().map_or_else(|_| current.clone(), Arc::new));
            planner.change(Ok((**current).clone()));
            planner
        })
    }

    pub(super) fn to_note(&self) -> String {
        let [a, b] = if self.is_flipped { [&self.shown, &self.other] } else { [&self.other, &self.shown] };
        json!({ "version": 1, "shown": if self.is_flipped { "a" } else { "b" }, "a": a.write(), "b": b.write() })
            .to_string()
    }

    pub fn current(&self) -> &Arc<Scenario> {
        &self.shown.scenario
    }

    /// Scenario A, which the other is compared with.
    pub(super) fn today(&self) -> &Scenario {
        if self.is_flipped { &self.shown.scenario } else { &self.other.scenario }
    }

    /// Scenario B, which takes all that is drawn.
    pub(super) fn proposal(&self) -> Scenario {
        Scenario::clone(if self.is_flipped { &self.other.scenario } else { &self.shown.scenario })
    }

    /// Whether either side is `scenario`.
    pub fn holds(&self, scenario: &Scenario) -> bool {
        [&self.shown, &self.other].iter().any(|side| *side.scenario == *scenario)
    }

    /// Whether either side is `scenario`, or can get to it by Undo or Redo.
    #[cfg(target_family = "wasm")]
    pub fn remembers(&self, scenario: &Scenario) -> bool {
        let mut steps = [&self.shown, &self.other].into_iter().flat_map(|side| side.earlier.iter().chain(&side.undone));
        self.holds(scenario) || steps.any(|step| **step == *scenario)
    }

    /// Shows `scenario` and destroys nothing: by a flip if the other side has it, or else as a step that can be undone.
    /// Gives what the player should hear of that.
    pub fn show(&mut self, scenario: &Scenario) -> Option<&'static str> {
        if **self.current() == *scenario {
            None
        } else if self.holds(scenario) {
            self.flip();
            Some("This world has another scenario too. Flip in the planner's panel shows it.")
        } else {
            self.change(Ok(scenario.clone()));
            Some("This world's scenario has changed. Undo in the planner's panel brings the last one back.")
        }
    }

    pub(super) fn set(&mut self, key: &str, value: &str) {
        self.change((**self.current()).clone().with_settings(&[format!("{key}={value}")]));
        self.caveats = self.current().overriding(key);
    }

    pub(super) fn change(&mut self, to: Result<Scenario, InputError>) {
        self.refusal = to.as_ref().err().cloned();
        self.caveats = Vec::new();
        if let Ok(scenario) = to {
            self.shown.step_to(Arc::new(scenario));
        }
    }

    /// Makes the other side the same as this one, as a step that can be undone there.
    pub(super) fn copy_over(&mut self) {
        self.other.step_to(self.current().clone());
    }

    pub(super) fn undo(&mut self) {
        let Side { scenario, earlier, undone } = &mut self.shown;
        undone.extend(earlier.pop().map(|earlier| std::mem::replace(scenario, earlier)));
        self.refusal = None;
    }

    pub(super) fn redo(&mut self) {
        let Side { scenario, earlier, undone } = &mut self.shown;
        earlier.extend(undone.pop().map(|later| std::mem::replace(scenario, later)));
    }

    pub(super) fn flip(&mut self) {
        std::mem::swap(&mut self.shown, &mut self.other);
        self.is_flipped = !self.is_flipped;
    }
}

impl Side {
    fn step_to(&mut self, scenario: Arc<Scenario>) {
        if scenario != self.scenario {
            self.earlier.push(std::mem::replace(&mut self.scenario, scenario));
            self.earlier.drain(..self.earlier.len().saturating_sub(HISTORY));
            self.undone.clear();
        }
    }

    /// Each list begins with its nearest step.
    fn write(&self) -> Value {
        let nearest = |steps: &[Arc<Scenario>]| -> Vec<String> {
            let texts = steps.iter().rev().map(|step| step.to_brief_json());
            let mut bytes = 0;
            let fits = |text: &String| {
                let had_room = bytes < SAVED_HISTORY;
                bytes += text.len();
                had_room
            };
            texts.take_while(fits).collect()
        };
        json!({ "scenario": self.scenario.to_brief_json(), "earlier": nearest(&self.earlier), "undone": nearest(&self.undone) })
    }

    /// All of a world's scenarios are in the town of its `current` one.
    fn read(note: &Value, current: &Scenario) -> Option<Self> {
        let town = |_: &_| current.linked_basemap().cloned().ok_or_else(|| InputError::new("this world has no town"));
        let scenario = |text: &Value| Scenario::from_json_with(text.as_str()?, &town).ok().map(Arc::new);
        let steps = |key: &str| note[key].as_array().into_iter().flatten().rev().filter_map(scenario).collect();
        Some(Self { scenario: scenario(&note["scenario"])?, earlier: steps("earlier"), undone: steps("undone") })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refused_change_leaves_no_step_to_undo_and_a_flip_comes_back() {
        let start = Arc::new(Scenario::default());
        let mut planner = Planner::new(Arc::default());
        planner.set("buildings.max_floors", "12");
        let taller = planner.current().clone();
        planner.set("buildings.min_floors", "13");
        assert!(
            *planner.current() == taller
                && planner.refusal.as_ref().is_some_and(|it| it.to_string().contains("is above"))
        );
        let steps: [fn(&mut Planner); 5] = [Planner::flip, Planner::flip, Planner::undo, Planner::undo, Planner::redo];
        let seen = steps.map(|step| (step(&mut planner), planner.current().clone()).1);
        assert_eq!(seen, [&start, &taller, &start, &start, &taller].map(Arc::clone));
    }

    #[test]
    fn each_side_has_its_own_steps_and_all_of_them_are_saved() {
        let mut planner = Planner::new(Arc::default());
        for floors in ["9", "12", "15"] {
            planner.set("buildings.max_floors", floors);
        }
        planner.undo();
        let b = planner.current().clone();
        planner.flip();
        planner.undo();
        assert_eq!(**planner.current(), Scenario::default());

        let text = json!({ "version": 1, "first_scenario": "", "header": "", "chunks": [], "notes": { NOTE: planner.to_note() } });
        let mut opened = Planner::of(&Save::from_text(&text.to_string()).unwrap(), planner.current());
        assert_eq!(opened, planner);
        assert!(opened.show(&b).is_some() && opened.holds(&Scenario::default()));
        assert!(opened.show(&Scenario::preset("grid").unwrap()).is_some() && opened.shown.earlier.last() == Some(&b));
    }

    #[test]
    fn a_design_starts_with_today_to_flip_to() {
        let today = Scenario::from_toml("version = 3\nseed = 4").unwrap();
        let design = "version = 3\nseed = 4\n[[street]]\npoints = [[0, 0], [50, 0]]";
        let mut planner = Planner::new(Scenario::from_toml(design).unwrap().into());
        planner.flip();
        assert_eq!(**planner.current(), today);
    }
}
