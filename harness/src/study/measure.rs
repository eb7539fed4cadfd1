//! `measure`: every figure of a disc or a district.

use borough_core::cli::{Failure, WorldFlags};
use borough_core::{Figure, Town};
use serde_json::{Map, Value};

use super::study_area;
use crate::area::AreaFlags;
use crate::report::Report;

pub fn run(place: &AreaFlags, flags: &WorldFlags, report: &mut Report<'_>) -> Result<(), Failure> {
    let scenario = flags.scenario()?;
    let site = study_area(place, std::slice::from_ref(&scenario), flags, None)?;
    let mut town = Town::new(scenario);
    town.plan_area(&site.area, flags.threads(0));
    let study = site.study_in(&mut town);
    if report.is_json {
        let mut figures: Map<String, Value> =
            Figure::all().iter().map(|it| (it.key.clone(), number(it.of(&study)))).collect();
        figures.extend(study.scenario.attribution().map(|credit| ("credit".into(), credit.into())));
        return Ok(report.print(&figures.into())?);
    }
    let guessed = study.figure("guessed_height_share").filter(|&share| share > 0.0);
    let guessed = guessed.map(|share| format!("({:.0}% of heights are guessed)", 100.0 * share)).unwrap_or_default();
    for group in Figure::all().chunk_by(|a, b| a.group == b.group) {
        writeln!(report.out, "{}", group[0].group)?;
        for (figure, value) in group.iter().map(|figure| (figure, figure.of(&study))) {
            let unit = if value.is_some() { figure.shown_unit() } else { "" };
            let caveat = if value.is_some() && figure.rests_on_heights() { &*guessed } else { "" };
            let line = format!("  {:26}{:>11} {unit:10} {caveat}", figure.key, figure.show(value));
            writeln!(report.out, "{}", line.trim_end())?;
        }
    }
    for caveat in &study.caveats() {
        writeln!(report.out, "{caveat}")?;
    }
    if let Some(credit) = &study.scenario.attribution() {
        writeln!(report.out, "Map data {credit}")?;
    }
    Ok(())
}

/// A count is written without a decimal point.
fn number(value: Option<f64>) -> Value {
    value.map_or(Value::Null, |value| if value.fract() == 0.0 { (value as i64).into() } else { value.into() })
}
