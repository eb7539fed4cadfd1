//! Looks for the designs of a district that no other beats.
//!
//! Designs are proposed in batches, each from the figures of all batches before it. So the result is the same on any number of
//! threads, and a search goes on from a list of what it has tried.

mod aims;
mod breeding;
mod evaluator;
#[cfg(test)]
mod tests;
mod variable;

pub use aims::{Aim, Limit, beats};
use borough_space::document::{InputError, printable};
use borough_space::work::Budget;
use borough_space::{Purpose, Rng};
use borough_town::planning::Town;
use borough_town::scenario::{District, Scenario};
use breeding::{Genes, Parent};
pub use evaluator::Evaluator;
use rustc_hash::FxHashSet;
pub use variable::Variable;
pub(crate) use variable::check_each_is_varied_once;

use crate::measure::Figure;
use crate::sun::SunDay;

/// The designs of one batch, and of those at the start that are drawn at random.
const BATCH: usize = 16;
const AT_RANDOM: usize = 32;
/// Every design has these figures, besides those of the goals and the limits.
const ALWAYS: [&str; 5] = ["new_dwellings", "dwellings_per_ha", "mean_floors", "park_m2_per_resident", "jobs"];

/// What a search is asked.
#[derive(Clone)]
pub struct Question {
    pub base: Scenario,
    pub district: District,
    pub variables: Vec<Variable>,
    pub goals: Vec<Aim>,
    pub limits: Vec<Limit>,
    pub day: SunDay,
    /// Chooses among the ways that the search may go.
    pub seed: u64,
    /// Whether every design is drawn at random, to show what searching gains.
    pub is_random: bool,
}

impl Question {
    /// Many homes, much park and sun, and few windows harmed, by varying whatever the district's brief leaves open.
    pub fn usual(base: Scenario, district: District) -> Result<Self, InputError> {
        if !district.is_laid_out() {
            let cause = if district.is_only_cleared { "is frozen" } else { "lacks `rebuild = true`" };
            return Err(InputError::new(format!(
                "district `{}` {cause}, so it has only one design",
                printable(&district.name)
            )));
        }
        let p = district.over(base.parameters());
        let floors = format!("buildings.max_floors={}..{}", p.min_floors.max(3).min(p.max_floors), p.max_floors);
        let open = ["city.park_share=0.05..0.3", "streets.pattern=grid,organic,cul-de-sac", &floors];
        let open = open.into_iter().filter(|text| text.split('=').next().is_some_and(|key| !district.names(key)));
        let variables =
            ["seed=1..1000"].into_iter().chain(open).map(|text| Variable::parse(text, &base, &district.name));
        let goals = ["new_dwellings", "park_m2_per_resident", "homes_90min_share", "harmed_windows:min"];
        Ok(Self {
            variables: variables.collect::<Result<_, _>>()?,
            goals: goals.into_iter().map(Aim::parse).collect::<Result<_, _>>()?,
            limits: Vec::new(),
            day: SunDay::default(),
            seed: 1,
            is_random: false,
            base,
            district,
        })
    }

    /// Those that each design has: of the goals first.
    pub fn figures(&self) -> Vec<&'static Figure> {
        let asked = self.goals.iter().map(|goal| goal.figure).chain(self.limits.iter().map(|limit| limit.figure));
        let mut seen = FxHashSet::default();
        asked.chain(ALWAYS.into_iter().filter_map(Figure::named)).filter(|figure| seen.insert(&figure.key)).collect()
    }

    /// `town` is that of its scenario.
    pub async fn evaluator(&self, town: Town, budget: &Budget) -> Evaluator {
        Evaluator::new(town, self.district.area.clone(), self.figures(), self.day, budget).await
    }
}

/// One choice of a value for each variable.
#[derive(Clone)]
pub struct Design {
    /// From 1, in the order of trying.
    pub number: usize,
    pub values: Vec<String>,
    /// In the order of [`Search::figures`], once it has been measured. All are `None` if its values cannot stand together.
    pub figures: Vec<Option<f64>>,
    genes: Genes,
}

pub struct Search {
    pub question: Question,
    pub figures: Vec<&'static Figure>,
    pub tried: Vec<Design>,
    /// The rest of the present batch.
    waiting: Vec<Design>,
    proposed: FxHashSet<Genes>,
}

impl Search {
    pub fn new(question: Question) -> Result<Self, InputError> {
        check_each_is_varied_once(question.variables.iter().map(|variable| variable.key.as_str()))?;
        Ok(Self {
            figures: question.figures(),
            question,
            tried: Vec::new(),
            waiting: Vec::new(),
            proposed: FxHashSet::default(),
        })
    }

    /// How many different designs there are.
    pub fn possible(&self) -> u64 {
        self.question.variables.iter().map(Variable::count).fold(1, u64::saturating_mul)
    }

    /// Those to be measured next, which may be done side by side. There are none once all have been tried.
    pub fn upcoming(&mut self) -> &[Design] {
        if self.waiting.is_empty() {
            self.waiting = self.next_batch();
        }
        &self.waiting
    }

    /// Takes in the figures of the first of the upcoming designs.
    pub fn record(&mut self, figures: Vec<Option<f64>>) {
        let design = self.waiting.remove(0);
        self.tried.push(Design { figures, ..design });
    }

    /// Each as `KEY=VALUE`.
    pub fn settings_of(&self, design: &Design) -> Vec<String> {
        self.question
            .variables
            .iter()
            .zip(&design.values)
            .map(|(variable, value)| format!("{}={value}", variable.key))
            .collect()
    }

    pub fn scenario_of(&self, design: &Design) -> Result<Scenario, InputError> {
        self.question.base.clone().with_settings(&self.settings_of(design))
    }

    fn value(&self, design: &Design, figure: &Figure) -> Option<f64> {
        design.figures[self.figures.iter().position(|it| it.key == figure.key)?]
    }

    /// One for each goal, unless it lacks a figure.
    pub fn merits_of(&self, design: &Design) -> Option<Vec<f64>> {
        self.question.goals.iter().map(|goal| Some(goal.merit(self.value(design, goal.figure)?))).collect()
    }

    /// 0 if it keeps every limit.
    pub fn miss_of(&self, design: &Design) -> f64 {
        self.question.limits.iter().map(|limit| limit.missed_by(self.value(design, limit.figure))).sum()
    }

    /// Those that keep every limit, and that no other such design beats: first the best on the first goal. Of several with the
    /// same figures, only the earliest counts.
    pub fn front(&self) -> Vec<&Design> {
        let kept = self.tried.iter().filter(|design| self.miss_of(design) == 0.0);
        let mut ranked: Vec<(Vec<f64>, &Design)> = kept.filter_map(|it| Some((self.merits_of(it)?, it))).collect();
        ranked.sort_by(|a, b| b.0.partial_cmp(&a.0).unwrap_or(std::cmp::Ordering::Equal));
        let mut front: Vec<(Vec<f64>, &Design)> = Vec::new();
        for (merits, design) in ranked {
            if front.iter().all(|(better, _)| *better != merits && !beats(better, &merits)) {
                front.push((merits, design));
            }
        }
        front.into_iter().map(|(_, design)| design).collect()
    }

    fn next_batch(&mut self) -> Vec<Design> {
        /// So many offspring that have all been proposed before give way to chance.
        const ATTEMPTS: usize = 20;
        let mut parents: Vec<Parent<'_>> = Vec::new();
        for design in &self.tried {
            let miss = self.miss_of(design);
            parents.extend(self.merits_of(design).map(|merits| Parent { genes: &design.genes, miss, merits }));
        }
        breeding::scale_merits(&mut parents);
        let Question { variables, seed, is_random, .. } = &self.question;
        let breeds = !is_random && self.tried.len() >= AT_RANDOM && !parents.is_empty();
        let mut batch = Vec::new();
        let first = self.tried.len() + 1;
        for number in
            (first..first + BATCH).take_while(|&number| number as u64 <= self.possible()).collect::<Vec<usize>>()
        {
            let mut rng = Rng::new(*seed, Purpose::Search).with(number as u64);
            let mut attempt = 0;
            let genes = loop {
                attempt += 1;
                let genes = if breeds && attempt <= ATTEMPTS {
                    breeding::offspring(variables, &parents, &mut rng)
                } else {
                    breeding::at_random(variables, &mut rng)
                };
                if self.proposed.insert(genes.clone()) {
                    break genes;
                }
            };
            let values = variables.iter().zip(&genes).map(|(variable, &place)| variable.value(place)).collect();
            batch.push(Design { number, values, figures: Vec::new(), genes });
        }
        batch
    }
}
