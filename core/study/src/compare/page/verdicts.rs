//! What each test of the neighbours' light found. A test that was not run has no verdict.

use crate::daylight::DaylightLoss;
use crate::page::{count, counted};
use crate::sun::SunLoss;

pub(in crate::compare) struct Verdict {
    /// With the guidance behind it.
    pub(in crate::compare) test: &'static str,
    pub(in crate::compare) words: String,
    pub(super) is_failed: bool,
}

pub(in crate::compare) fn verdicts(daylight: Option<&DaylightLoss<'_>>, sun: Option<&SunLoss>) -> Vec<Verdict> {
    let of_windows = daylight.into_iter().flat_map(|loss| [of_daylight(loss), of_sunlight(loss)]);
    of_windows.chain(sun.into_iter().flat_map(|loss| [of_gardens(loss), of_homes(loss)])).collect()
}

fn of_daylight(loss: &DaylightLoss<'_>) -> Verdict {
    let harmed = loss.buildings.iter().filter(|it| it.harmed > 0);
    let words = match harmed.min_by(|a, b| a.worst_ratio.total_cmp(&b.worst_ratio)) {
        None if loss.tested == 0 => "no existing window stays here, so none was tested.".into(),
        None => format!("none of the {} windows that stay is harmed.", count(loss.tested as f64)),
        Some(worst) => format!(
            "it harms {} in {}. The worst{} keeps {:.0}% of its light.",
            counted(loss.harmed() as f64, "window"),
            counted(loss.harmed_buildings() as f64, "building"),
            worst.lit.lot.label.title().map(|title| format!(", at {title},")).unwrap_or_default(),
            (100.0 * worst.worst_ratio).floor(),
        ),
    };
    Verdict { test: "Daylight at windows (BRE 209)", words, is_failed: loss.harmed() > 0 }
}

fn of_sunlight(loss: &DaylightLoss<'_>) -> Verdict {
    let words = match loss.sunless() {
        0 => "no window that faces the sun is harmed.".into(),
        windows => format!("it harms {}.", counted(windows as f64, "window")),
    };
    Verdict { test: "Sunlight at windows (after BRE 209)", words, is_failed: loss.sunless() > 0 }
}

fn of_gardens(loss: &SunLoss) -> Verdict {
    let harmed = loss.spaces.iter().filter(|space| space.is_harmed()).count();
    let words = match harmed {
        0 => "no garden, court or park that is known is harmed.".into(),
        spaces => format!("it harms {}.", counted(spaces as f64, "open space")),
    };
    Verdict { test: "Two hours of sun on open ground (BRE 209)", words, is_failed: harmed > 0 }
}

fn of_homes(loss: &SunLoss) -> Verdict {
    let homes = loss.buildings.iter().map(|it| it.homes_lost).sum::<f64>().round();
    let losers = counted(loss.buildings.len() as f64, "existing building");
    let words = match (loss.buildings.len(), homes > 0.0) {
        (0, _) => "no existing building loses a quarter of an hour.".into(),
        (_, false) => format!("it takes sun from {losers}, but no home falls below that."),
        (_, true) => format!("it takes sun from {losers}, and puts {} below that.", counted(homes, "home")),
    };
    Verdict { test: "90 minutes of sun on a home’s best wall", words, is_failed: homes > 0.0 }
}
