//! Proposes the next design from those that have been tried.
//!
//! Each proposal draws a weight for every goal, and starts from the design that is best by those weights. So all parts of the
//! front get offspring, its gaps and its ends too.

use borough_space::Rng;

use super::variable::Variable;

/// For each variable, the place of a value.
pub(super) type Genes = Vec<u64>;

/// A design that has all its figures.
pub(super) struct Parent<'a> {
    pub(super) genes: &'a Genes,
    /// By how much it misses its limits.
    pub(super) miss: f64,
    /// One for each goal.
    pub(super) merits: Vec<f64>,
}

pub(super) fn at_random(variables: &[Variable], rng: &mut Rng) -> Genes {
    variables.iter().map(|variable| any_of(variable, rng)).collect()
}

fn any_of(variable: &Variable, rng: &mut Rng) -> u64 {
    (rng.unit() * variable.count() as f64) as u64
}

/// Scales each merit so that the parents that keep their limits best run from 0 to 1.
pub(super) fn scale_merits(parents: &mut [Parent<'_>]) {
    let least_miss = parents.iter().map(|parent| parent.miss).fold(f64::INFINITY, f64::min);
    for goal in 0..parents.first().map_or(0, |parent| parent.merits.len()) {
        let merits = || parents.iter().filter(|parent| parent.miss == least_miss).map(|parent| parent.merits[goal]);
        let worst = merits().fold(f64::INFINITY, f64::min);
        let best = merits().fold(f64::NEG_INFINITY, f64::max);
        let span = if best > worst { best - worst } else { 1.0 };
        for parent in parents.iter_mut() {
            parent.merits[goal] = (parent.merits[goal] - worst) / span;
        }
    }
}

/// `parents` is not empty.
pub(super) fn offspring(variables: &[Variable], parents: &[Parent<'_>], rng: &mut Rng) -> Genes {
    /// How often it has two parents.
    const CROSSING: f64 = 0.4;
    let mut genes = chosen_from(parents, rng).clone();
    if rng.happens(CROSSING) {
        for (own, other) in genes.iter_mut().zip(chosen_from(parents, rng)) {
            *own = if rng.happens(0.5) { *other } else { *own };
        }
    }
    let certain = (rng.unit() * variables.len() as f64) as usize;
    for (place, (gene, variable)) in genes.iter_mut().zip(variables).enumerate() {
        if place == certain || rng.happens(0.7 / variables.len() as f64) {
            *gene = if variable.is_gradual() { near(*gene, variable.count(), rng) } else { any_of(variable, rng) };
        }
    }
    genes
}

/// The one that misses its limits least, and of those the one whose worst weighted merit is best.
fn chosen_from<'a>(parents: &[Parent<'a>], rng: &mut Rng) -> &'a Genes {
    /// A little of the sum decides between those that are as good at their worst.
    const SUM: f64 = 0.05;
    let weights: Vec<f64> = parents[0].merits.iter().map(|_| rng.unit()).map(|draw| draw * draw).collect();
    let regret = |parent: &Parent<'_>| {
        let lacks = parent.merits.iter().zip(&weights).map(|(merit, weight)| weight * (1.0 - merit));
        lacks.clone().fold(0.0, f64::max) + SUM * lacks.sum::<f64>()
    };
    // Some are passed over, so that one lucky design does not have all the offspring.
    let entrants = parents.iter().filter(|_| rng.happens(0.7));
    entrants.min_by(|a, b| a.miss.total_cmp(&b.miss).then(regret(a).total_cmp(&regret(b)))).unwrap_or(&parents[0]).genes
}

/// Mostly a small step, and now and then a long one. A step past an end stops there, since the best often lies at one.
fn near(place: u64, count: u64, rng: &mut Rng) -> u64 {
    let draw = rng.between(-1.0, 1.0);
    let step = (draw * draw * 0.6 * count as f64).ceil().copysign(draw);
    (place as f64 + step).clamp(0.0, count as f64 - 1.0) as u64
}
