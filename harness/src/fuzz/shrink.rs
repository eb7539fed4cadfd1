//! Makes a failing game as short as it can, while it still breaks the same invariant.

use borough_core::{Input, Loading, World};

use super::case::{Case, Step};
use super::invariants::{Stepper, Violation, check};

struct Shrinker {
    case: Case,
    violation: Violation,
    step: Stepper,
}

pub(super) fn shrink(case: Case, violation: Violation, step: Stepper) -> (Case, Violation) {
    let mut shrinker = Shrinker { case, violation, step };
    let failing = shrinker.violation.tick;
    // The state just before the failure stands for all that led to it.
    _ = [1, 10, 100, failing]
        .into_iter()
        .any(|kept| shrinker.attempt(shrinker.between(failing.saturating_sub(kept), failing)));
    shrinker.thin(|case| &mut case.steps);
    shrinker.thin(|case| &mut case.setup.fills);
    for slot in 0..shrinker.case.setup.inventory.slots.len() {
        let mut case = shrinker.case.clone();
        if case.setup.inventory.slots[slot].take().is_some() {
            shrinker.attempt(case);
        }
    }
    (shrinker.case, shrinker.violation)
}

impl Shrinker {
    /// Keeps `case` if it fails alike, and says whether it does.
    fn attempt(&mut self, case: Case) -> bool {
        let violation = check(&case, self.step).filter(|it| it.invariant == self.violation.invariant);
        violation
            .map(|violation| {
                self.case = case;
                self.violation = violation;
            })
            .is_some()
    }

    /// The game that starts after one tick, and ends with another.
    fn between(&self, after: u64, last: u64) -> Case {
        let mut world = World::new(self.case.setup.clone(), Loading::blocks_only(0));
        let mut inputs = self.case.inputs();
        for input in inputs.by_ref().take(after as usize) {
            (self.step)(&mut world, &input);
        }
        let inputs: Vec<Input> = inputs.take((last - after) as usize).collect();
        let steps = inputs.chunk_by(|first, next| first.continued() == *next);
        Case {
            setup: world.setup(),
            is_a_tour: self.case.is_a_tour,
            steps: steps.map(|run| Step { input: run[0].clone(), ticks: run.len() as u64 }).collect(),
        }
    }

    /// Takes out halves of a list, then quarters, and so on down to single items.
    fn thin<T>(&mut self, list: fn(&mut Case) -> &mut Vec<T>) {
        let mut size = list(&mut self.case).len();
        while size > 0 {
            let mut first = 0;
            while first < list(&mut self.case).len() {
                let mut case = self.case.clone();
                let end = list(&mut case).len().min(first + size);
                list(&mut case).drain(first..end);
                if !self.attempt(case) {
                    first = end;
                }
            }
            size /= 2;
        }
    }
}
