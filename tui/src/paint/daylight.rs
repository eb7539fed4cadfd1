//! The daylight at windows, and the buildings that have least or lose most.

use borough_core::Area;
use borough_core::study::daylight::{Daylight, DaylightBand, DaylightLoss, LitBuilding};
use glam::{DVec2, Vec3Swizzles};

use super::map::{BLANK, BUILDING};
use super::{Row, Sheet};
use crate::ink::Mark;
use crate::view::Projection;

/// The windows within this many metres are shown. Their middle moves in steps of so many.
const RADIUS: f64 = 300.0;
const STRIDE: f64 = 128.0;
/// The most buildings that are named.
const NAMED: usize = 5;

pub(super) fn area_around(point: DVec2) -> Area {
    Area::Disc { centre: (point / STRIDE).round() * STRIDE, radius: RADIUS }
}

/// Each character has the worst of the windows in it.
pub(super) fn paint(daylight: &Daylight, projection: Projection) -> Sheet {
    let mut sheet = Sheet { projection, marks: vec![BLANK; projection.area.area() as usize] };
    let mut windows: Vec<(f64, DVec2, Mark)> = Vec::new();
    for lit in &daylight.buildings {
        if let Some(building) = &lit.lot.building {
            sheet.fill(&building.shape, Mark(BUILDING.0, [120, 122, 126]));
        }
        let mut changes = lit.changes();
        for (window, light) in lit.windows.iter().zip(&lit.lights) {
            let digit = char::from_digit((light.vsc() / 3.0) as u32, 10).unwrap_or('+');
            windows.push(match changes.next().filter(|change| change.is_harmed()) {
                Some(change) => {
                    (change.ratio() - 1.0, window.middle.xz(), Mark('!', DaylightBand::of_loss(change).colour))
                }
                None => (light.vsc(), window.middle.xz(), Mark(digit, DaylightBand::of_light(light.vsc()).colour)),
            });
        }
    }
    windows.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, at, mark) in windows {
        sheet.put(at, mark);
    }
    sheet
}

/// The building at the cursor, and then the worst: those that a drawing harms most, or else the darkest.
pub(super) fn rows(daylight: &Daylight, cursor: DVec2) -> Vec<Row> {
    let mean = |lit: &LitBuilding| lit.lights.iter().map(|light| light.vsc()).sum::<f64>() / lit.lights.len() as f64;
    let name = |lit: &LitBuilding| {
        let place = format!("{:.0},{:.0}", lit.lot.middle.x, lit.lot.middle.y);
        lit.lot.label.title().map_or(place.clone(), |title| format!("{title} at {place}"))
    };
    let mut glazed: Vec<&LitBuilding> = daylight.buildings.iter().filter(|lit| !lit.lights.is_empty()).collect();
    let here = glazed.iter().find(|lit| lit.lot.contains(cursor));
    let mut rows: Vec<Row> = Vec::from_iter(
        here.map(|lit| ("here", format!("{} windows, {:.0}% sky on average", lit.lights.len(), mean(lit)))),
    );
    let loss = DaylightLoss::of(daylight);
    let harmed = loss.buildings.iter().filter(|it| it.harmed > 0).take(NAMED);
    rows.extend(harmed.map(|it| {
        (
            "harmed",
            format!(
                "{}: {} of {} windows, down to {:.2}",
                name(it.lit),
                it.harmed,
                it.lit.lights.len(),
                it.worst_ratio
            ),
        )
    }));
    if loss.harmed() == 0 {
        if daylight.is_of_a_proposal() {
            rows.push(("harmed", "no window, by its vertical sky component".into()));
        }
        glazed.sort_by(|a, b| mean(a).total_cmp(&mean(b)));
        rows.extend(glazed.iter().take(NAMED).map(|lit| ("darkest", format!("{}: {:.0}%", name(lit), mean(lit)))));
    }
    rows
}
