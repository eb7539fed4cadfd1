//! *Find better*: a search that runs in the background, and the designs that no other has beaten so far.

use std::sync::Arc;

use borough_core::space::work::{Budget, Task};
use borough_core::study::search::{Design, Evaluator, Question, Search};
use borough_core::study::small_plan::SmallPlan;
use borough_core::town::scenario::District;
use borough_core::{InputError, Town};

use super::daylight_map::Pacing;

/// It stops after so many designs.
pub(super) const DESIGNS: usize = 200;

enum SearchProgress {
    Prepared(Box<Evaluator>),
    Evaluated(Vec<Option<f64>>, Option<SmallPlan>),
}

pub(super) struct Gallery {
    pub(super) search: Search,
    /// Those of its front, each with its plan.
    pub(super) best: Vec<(Design, SmallPlan)>,
    pub(super) is_paused: bool,
    /// Its town, until the evaluator has been made from that.
    town: Option<Town>,
    evaluator: Option<Arc<Evaluator>>,
    working: Option<Task<SearchProgress>>,
}

impl Gallery {
    pub(super) fn new(town: Town, district: &District) -> Result<Self, InputError> {
        let search = Search::new(Question::usual(town.scenario().clone(), district.clone())?)?;
        Ok(Self { search, best: Vec::new(), is_paused: false, town: Some(town), evaluator: None, working: None })
    }

    pub(super) fn is_done(&self) -> bool {
        self.search.tried.len() >= DESIGNS
    }

    pub(super) fn advance(&mut self, pacing: Pacing<'_>) {
        if self.is_paused || self.is_done() {
            return;
        }
        self.working = self.working.take().or_else(|| self.next_step(pacing.has_workers));
        let Some(step) = self.working.as_mut().and_then(|task| task.advance(pacing.clock, pacing.allowance)) else {
            return;
        };
        self.working = None;
        match step {
            SearchProgress::Prepared(evaluator) => self.evaluator = Some(evaluator.into()),
            SearchProgress::Evaluated(figures, plan) => {
                self.search.record(figures);
                let mut known = std::mem::take(&mut self.best);
                known.extend(self.search.tried.last().cloned().zip(plan));
                let take = |design: &Design| {
                    Some(known.swap_remove(known.iter().position(|it| it.0.number == design.number)?))
                };
                self.best = self.search.front().into_iter().filter_map(take).collect();
            }
        }
    }

    fn next_step(&mut self, has_workers: bool) -> Option<Task<SearchProgress>> {
        if let Some(town) = self.town.take() {
            let question = self.search.question.clone();
            return Some(Task::start(has_workers, async move |budget: &Budget| {
                SearchProgress::Prepared(question.evaluator(town, budget).await.into())
            }));
        }
        let evaluator = self.evaluator.clone()?;
        let design = self.search.upcoming().first()?.clone();
        let scenario = self.search.scenario_of(&design);
        let count = self.search.figures.len();
        Some(Task::start(has_workers, async move |budget: &Budget| {
            let Ok(scenario) = scenario else { return SearchProgress::Evaluated(vec![None; count], None) };
            let mut town = evaluator.town_of(scenario);
            SearchProgress::Evaluated(
                evaluator.figures_in(&mut town, budget).await,
                Some(evaluator.plan_of(&mut town, budget).await),
            )
        }))
    }
}
