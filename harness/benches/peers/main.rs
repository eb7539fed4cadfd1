//! Borough beside its peers and its targets, for the figures of `docs/performance.md`. `scripts/compare` runs it.
//!
//! The sides of each comparison take turns, so that a machine whose speed wanders treats them alike. Figures are medians.

mod costs;
mod life;
mod loading;
mod luanti;
mod meshers;
mod programs;
mod reach;
mod seeking;
mod strokes;
mod towns;

use std::time::Instant;

use borough_core::Scenario;

/// What was measured, beside what, and how that stands to its target.
struct Row {
    work: String,
    ours: String,
    theirs: String,
    /// A figure, its unit, and the bound that it should keep.
    verdict: Option<(f64, &'static str, Target)>,
}

#[derive(Clone, Copy)]
enum Target {
    AtLeast(f64),
    AtMost(f64),
}

impl Row {
    fn new(
        work: impl Into<String>,
        ours: String,
        theirs: String,
        figure: f64,
        unit: &'static str,
        target: Target,
    ) -> Self {
        Self { work: work.into(), ours, theirs, verdict: Some((figure, unit, target)) }
    }

    fn untargeted(work: impl Into<String>, ours: impl Into<String>, theirs: impl Into<String>) -> Self {
        Self { work: work.into(), ours: ours.into(), theirs: theirs.into(), verdict: None }
    }

    fn print(&self) {
        let verdict = self.verdict.map_or("| ".into(), |(figure, unit, target)| {
            let (sign, bound, is_met) = match target {
                Target::AtLeast(bound) => ('≥', bound, figure >= bound),
                Target::AtMost(bound) => ('≤', bound, figure <= bound),
            };
            let decimals = if figure >= 20.0 { 0 } else { 2 };
            format!("{figure:.decimals$}{unit} | {sign} {bound}{unit}{}", if is_met { "" } else { ": **missed**" })
        });
        println!("| {} | {} | {} | {verdict} |", self.work, self.ours, self.theirs);
    }
}

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed().as_secs_f64()
}

/// The median of each figure over some rounds.
fn medians<const N: usize>(rounds: usize, mut round: impl FnMut() -> [f64; N]) -> [f64; N] {
    let rounds: Vec<[f64; N]> = (0..rounds).map(|_| round()).collect();
    std::array::from_fn(|figure| {
        let mut values: Vec<f64> = rounds.iter().map(|round| round[figure]).collect();
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    })
}

fn preset(name: &str) -> Scenario {
    Scenario::preset(name).expect("a preset")
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

fn main() {
    type Part = fn() -> Vec<Row>;
    let parts: [(&str, Part); 12] = [
        ("generation", luanti::rows),
        ("towns", towns::rows),
        ("meshing", meshers::rows),
        ("scaling", programs::scaling),
        ("loading", loading::rows),
        ("strokes", strokes::rows),
        ("life", life::rows),
        ("reach", reach::rows),
        ("seeking", seeking::rows),
        ("costs", costs::rows),
        ("drawing", programs::drawing),
        ("measuring", programs::measuring),
    ];
    let asked: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let processor = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = processor.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": ").map(|it| it.1));
    println!("{} cores of {}, {}\n", cores(), model.unwrap_or(std::env::consts::ARCH), std::env::consts::OS);
    println!("| work | Borough | beside | result | target |\n|---|---|---|---|---|");
    for (_, rows) in parts.iter().filter(|(name, _)| asked.is_empty() || asked.iter().any(|it| it == name)) {
        rows().iter().for_each(Row::print);
    }
}
