//! Frames by their work. Runs that stand side by side share their bins.

use std::io::{self, Write};

const BINS: usize = 8;
/// Characters of the longest bar: of a run alone, and of one among others.
const LONGEST_BAR: [usize; 2] = [40, 10];

/// A name, and a cell for each run.
pub(super) fn row(name: &str, cells: impl Iterator<Item = String>) -> String {
    let cells: String = cells.map(|cell| format!(" {cell:>8} {:1$}", "", LONGEST_BAR[1])).collect();
    format!("{name:18}{cells}").trim_end().into()
}

/// From each run's sorted milliseconds.
pub(super) fn write(runs: &[Vec<f64>], out: &mut dyn Write) -> io::Result<()> {
    let step = runs.iter().flat_map(|work| work.last()).copied().fold(0.008, f64::max) / BINS as f64;
    let count = |work: &Vec<f64>| {
        let mut counts = [0usize; BINS];
        for ms in work {
            counts[((ms / step) as usize).min(BINS - 1)] += 1;
        }
        counts
    };
    let counts: Vec<[usize; BINS]> = runs.iter().map(count).collect();
    let width = LONGEST_BAR[usize::from(runs.len() > 1)];
    let most = counts.iter().flatten().copied().max().unwrap_or(1);
    writeln!(out, "\nwork per frame, ms   frames")?;
    for bin in 0..BINS {
        let bar = |counts: &[usize; BINS]| {
            format!(" {:8} {:width$}", counts[bin], "#".repeat((counts[bin] * width).div_ceil(most)))
        };
        let from = step * bin as f64;
        let bars = counts.iter().map(bar).collect::<String>();
        writeln!(out, "{from:7.2} to {:7.2}{}", from + step, bars.trim_end())?;
    }
    Ok(())
}
