//! The planner's scenarios: the one in force, those before it, and another to flip to.

use std::sync::Arc;

use borough_core::{InputError, Scenario};

/// Changes that can be undone.
const HISTORY: usize = 200;

pub(super) struct Planner {
    pub(super) current: Arc<Scenario>,
    /// At first, the one that the game started with.
    pub(super) other: Arc<Scenario>,
    /// Whether a flip has made the other one current.
    pub(super) is_flipped: bool,
    pub(super) undone: Vec<Arc<Scenario>>,
    pub(super) earlier: Vec<Arc<Scenario>>,
    /// Why the last change was refused.
    pub(super) refusal: Option<InputError>,
}

impl Planner {
    pub(super) fn new(current: Arc<Scenario>) -> Self {
        Self {
            other: current.clone(),
            current,
            is_flipped: false,
            undone: Vec::new(),
            earlier: Vec::new(),
            refusal: None,
        }
    }

    pub(super) fn set(&mut self, key: &str, value: &str) {
        self.change((*self.current).clone().with_settings(&[format!("{key}={value}")]));
    }

    pub(super) fn change(&mut self, to: Result<Scenario, InputError>) {
        self.refusal = to.as_ref().err().cloned();
        if let Some(scenario) = to.ok().filter(|scenario| *scenario != *self.current) {
            self.earlier.push(std::mem::replace(&mut self.current, Arc::new(scenario)));
            self.earlier.drain(..self.earlier.len().saturating_sub(HISTORY));
            self.undone.clear();
        }
    }

    pub(super) fn undo(&mut self) {
        self.undone.extend(self.earlier.pop().map(|earlier| std::mem::replace(&mut self.current, earlier)));
        self.refusal = None;
    }

    pub(super) fn redo(&mut self) {
        self.earlier.extend(self.undone.pop().map(|later| std::mem::replace(&mut self.current, later)));
    }

    pub(super) fn flip(&mut self) {
        std::mem::swap(&mut self.current, &mut self.other);
        self.is_flipped = !self.is_flipped;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refused_change_leaves_no_step_to_undo_and_a_flip_comes_back() {
        let (start, mut planner) = (Arc::new(Scenario::default()), Planner::new(Arc::default()));
        planner.set("buildings.max_floors", "12");
        let taller = planner.current.clone();
        planner.set("buildings.min_floors", "13");
        assert!(
            planner.current == taller && planner.refusal.as_ref().is_some_and(|it| it.to_string().contains("is above"))
        );
        let steps: [fn(&mut Planner); 5] = [Planner::flip, Planner::flip, Planner::undo, Planner::undo, Planner::redo];
        let seen = steps.map(|step| (step(&mut planner), planner.current.clone()).1);
        assert_eq!(seen, [&start, &taller, &start, &start, &taller].map(Arc::clone));
    }
}
