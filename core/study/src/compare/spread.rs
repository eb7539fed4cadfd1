//! The mean of some runs, and how far it can be trusted.

use serde::Serialize;

use crate::measure::Figure;

/// Student's t for a two-sided 95% interval, from one degree of freedom on.
const T: [f64; 10] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228];

#[derive(Clone, Copy, Serialize)]
pub(super) struct Spread {
    pub(super) mean: f64,
    /// The sample's standard deviation, and half the width of the mean's 95% interval. One run has neither.
    sd: Option<f64>,
    interval: Option<f64>,
    runs: usize,
    /// Whether no seed could change it.
    #[serde(skip)]
    is_certain: bool,
}

impl Spread {
    pub(super) fn of(values: impl Iterator<Item = f64>) -> Option<Self> {
        let values: Vec<f64> = values.collect();
        let count = values.len() as f64;
        let freedom = values.len().checked_sub(1)?;
        // Counted from the first, so that equal values have a spread of exactly nothing.
        let mean = values[0] + values.iter().map(|value| value - values[0]).sum::<f64>() / count;
        let sd = (freedom > 0)
            .then(|| (values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / freedom as f64).sqrt());
        // Past the table, the first terms of its series in 1 / freedom are good to three decimals.
        let t =
            || T.get(freedom - 1).copied().unwrap_or(1.96 + 2.372 / freedom as f64 + 3.0 / (freedom * freedom) as f64);
        Some(Self { mean, sd, interval: sd.map(|sd| t() * sd / count.sqrt()), runs: values.len(), is_certain: false })
    }

    pub(super) fn certain(self) -> Self {
        Self { is_certain: true, ..self }
    }

    /// Whether its interval leaves out zero, and it is large enough to show.
    pub(super) fn is_clear(self, figure: &Figure) -> bool {
        (self.is_certain || self.interval.is_some_and(|interval| self.mean.abs() > interval))
            && figure.show_change(self.mean) != figure.show_change(0.0)
    }

    pub(super) fn show(spread: Option<Self>, figure: &Figure) -> String {
        figure.show(spread.map(|it| it.mean)) + &plus_or_minus(spread.and_then(|it| it.sd), figure)
    }

    pub(super) fn show_change(self, figure: &Figure) -> String {
        figure.show_change(self.mean) + &plus_or_minus(self.interval, figure)
    }
}

fn plus_or_minus(amount: Option<f64>, figure: &Figure) -> String {
    amount.map(|amount| format!(" ± {}", figure.show(Some(amount)).trim_end_matches('%'))).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mean_is_clear_only_when_its_interval_leaves_out_zero() {
        let spread = |values: &[f64]| Spread::of(values.iter().copied()).unwrap();
        let three = spread(&[1.0, 2.0, 3.0]);
        assert!((three.mean, three.sd) == (2.0, Some(1.0)) && (three.interval.unwrap() - 2.484).abs() < 1e-3);
        assert_eq!(
            [&[1.0, 2.0, 3.0][..], &[4.0, 5.0, 6.0], &[9.0], &[0.0, 0.0], &[0.01, 0.01]]
                .map(|it| spread(it).is_clear(Figure::named("residents").unwrap())),
            [false, true, false, false, false]
        );
        let many = spread(&(0..21).map(f64::from).collect::<Vec<_>>());
        assert!((many.interval.unwrap() / many.sd.unwrap() * 21f64.sqrt() - 2.086).abs() < 1e-3);
    }
}
